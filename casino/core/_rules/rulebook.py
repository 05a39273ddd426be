"""A house's bets and events, indexed so that the dealer finds them at once."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

import attrs

from casino.core._rules import limits
from casino.core._rules.event_weights import EventWeights
from casino.core._rules.memo import Memo
from casino.core._rules.nicknames import Nicknames
from casino.core._rules.own_code import is_library_class, is_library_value, overridden
from casino.core._rules.spread import Spread
from casino.core.bet import Bet, Range
from casino.core.errors import BadValue, BetRefused, Reason, quote
from casino.core.event import RandomEvent
from casino.core.money import Coin, whole
from casino.core.options import built_in, changed

_LONGEST_REMEMBERED = 100
# The methods of a game that have no part in whether a stake is allowed.
_NOT_ABOUT_LIMITS = frozenset({"announce", "call_out", "ends_hand", "next_state"})


class Rulebook:
    """For one ``game``. ``spell`` reduces a bet's name to the form in which it is looked up."""

    def __init__(
        self,
        game: Any,
        ways: EventWeights,
        weights: Mapping[str, int],
        bets: Iterable[Bet],
        excluded: Iterable[str],
        spell: Callable[[str], str],
    ) -> None:
        #: The ways that an event can fall, and the different events of each name: as a rule, one.
        self.ways = ways
        self.events_called: dict[str, list[RandomEvent]] = {}
        for event in ways.events:
            if event not in self.events_called.setdefault(event.name, []):
                self.events_called[event.name].append(event)

        #: What the house multiplies each way's weight by, by name; 1 where none is given.
        self.weights = weights
        self.game, self._spell = game, spell
        self._spellings: dict[str, Bet] = {}
        self.memo = Memo()
        self.coin = Coin.worth(game.chip)
        every = list(bets)
        for bet in every:
            self._enter(bet)
        self._every = {bet.name: bet for bet in every}
        #: The bets on offer, in canonical order, and the place of each in that order.
        self.bets = self._without(every, excluded)
        self.order = {name: place for place, name in enumerate(self.bets)}
        #: What the house's ``limits`` say of each bet.
        self.bounds = limits.by_bet(game, every, self.canonical)
        self.rounds_up = built_in(game, "win_rounding") == "up"

        # A unit is found by trying every event, and legal_bets() asks for hundreds.
        @lru_cache(4096)
        def unit(name: str, state: Any) -> int:
            return self.bets[name].unit(game, state)

        # Players share a bet with some progress, as they share the bet itself.
        @lru_cache(4096, typed=True)
        def advanced(name: str, progress: Hashable) -> Bet:
            return attrs.evolve(self.bets[name], progress=progress)

        self.unit, self.advanced = unit, advanced
        self.has_own_code = bool(changed(game).keys() & game.code_options) or (
            not is_library_class(type(game))
        )
        hooks = overridden(type(game))
        #: Whether the library's code alone says what state follows an event.
        self.has_library_turns = not hooks & {"next_state", "ends_hand"}
        #: The bets that the library's code alone settles; and those that it alone limits too.
        self.library_bets = frozenset(
            name for name, bet in self.bets.items() if is_library_value(bet)
        )
        self.library_limits = self.library_bets
        if any(not name.startswith("make_") for name in hooks - _NOT_ABOUT_LIMITS):
            self.library_limits = frozenset()

    def money(self, chips: int) -> Decimal:
        """As ``Coin.money``, for the amounts that come again and again."""
        amounts = self.memo.amounts
        if chips in amounts:
            return amounts[chips]  # type: ignore[no-any-return]
        return self.memo.store(amounts, chips, self.coin.money(chips))

    def stacks_of(self, names: list[str]) -> tuple[str, ...]:
        """These bets, with their bases and all that stands behind those, in canonical order."""
        if len(names) == 1:
            return self._stacks[names[0]]
        members = {member for name in names for member in self._stacks[name]}
        return tuple(sorted(members, key=self.order.__getitem__))

    @cached_property
    def _stacks(self) -> dict[str, tuple[str, ...]]:
        stacks: dict[str, list[str]] = {}
        for name, bet in self.bets.items():
            stacks[name] = [] if bet.base is None else stacks[bet.base]
            stacks[name].append(name)
        return {name: tuple(stack) for name, stack in stacks.items()}

    @cached_property
    def in_full(self) -> list[tuple[RandomEvent, int]]:
        """The game's events and weights, with equal events apart if their names differ: 1-2 and
        2-1. They stand side by side, so a seed draws the same events from either list."""
        apart: dict[RandomEvent, dict[str, tuple[RandomEvent, int]]] = {}
        for way in self.ways.events:
            names = apart.setdefault(way, {})
            event, weight = names.get(way.name, (way, 0))
            names[way.name] = event, weight + self.ways.weight(way, self.weights)
        return [pair for names in apart.values() for pair in names.values()]

    @cached_property
    def totals(self) -> tuple[limits.Total, ...]:
        """The house's minimums for several bets together."""
        return limits.totals(self.game, self.canonical)

    @cached_property
    def cheapest(self) -> int:
        """The fewest chips with which a player who has nothing up can make some bet."""
        costs = []
        for name, bet in self.bets.items():
            if bet.base is None and bet.placed_as == name:
                least, _ = self.range_alone(bet, self.game.first_state)
                least = max(least + -least % bet.parts, bet.parts)
                costs.append(least + bet.commission(least) * bet.prepaid)
        return min(costs, default=0)

    def range_alone(self, bet: Bet, state: Any, base: int = 0) -> Range:
        """The limits of a bet that must make up any total by itself."""
        least, most = self.game.bet_range(bet, state, base)
        return max([least, *(each.least for each in self.totals if bet.name in each.bets)]), most

    def check_limits(self, coin: Coin) -> None:
        """Refuse ``limits`` that leave some bet no stake at all."""
        for name, bet in self.bets.items() if self.bounds else ():
            # What odds may hold depends on their base bet.
            least, most = (
                self.bounds.get(name, (None, None))
                if bet.base
                else self.game.bet_range(bet, self.game.first_state)
            )
            if least and most is not None and least > most:
                raise BadValue(
                    f"limits: the least for {name} ({coin.show(least)}) "
                    f"is above its most ({coin.show(most)})"
                )

    def limits_in_words(self, bet: Bet, coin: Coin) -> Iterator[str]:
        """Sentences on the limits that this bet has, beyond the general ones."""
        ends = zip(("at least", "at most"), self.bounds.get(bet.name, ()), strict=False)
        if given := [f"{word} {coin.show(chips)}" for word, chips in ends if chips]:
            yield f"It takes {' and '.join(given)}."
        for name, least, bets in self.totals:
            if bet.name in bets:
                yield f"Your {name} must add up to {coin.show(least)}."
        if self.rounds_up:
            yield "A win is rounded up."

    def canonical(self, name: object) -> str | None:
        """The name of the bet that answers to this one, if any does."""
        if name in self.bets:
            return name
        if not isinstance(name, str):
            return None
        if len(name) > _LONGEST_REMEMBERED:
            return self._bet_called(name)
        names = self.memo.names
        if name in names:
            return names[name]  # type: ignore[no-any-return]
        return self.memo.store(names, name, self._bet_called(name))

    def meaning(self, name: object) -> str | tuple[str, ...]:
        """The name of the bet or else the spread that answers to this one, offered or not.
        Failing that, the choices that it leaves, if any."""
        if not isinstance(name, str):
            return ()
        if bet := self._spellings.get(spelt := self._spell(name)):
            return bet.name
        return self._spread_spellings.get(spelt) or self._nicknames.meaning(name)

    def find(self, name: object) -> Bet:
        """The bet that answers to a name, offered or not."""
        if not isinstance(name, str) or (known := self.canonical(name)) is None:
            raise self.unknown(name)
        return self._every[known]

    def unknown(self, name: object) -> BetRefused:
        """The refusal for a name that nothing answers to, with suggestions."""
        return BetRefused(Reason.UNKNOWN_BET, self._nicknames.no_such(name, self.names()))

    def names(self) -> Iterator[str]:
        """Those of the bets on offer, and then of the spreads."""
        yield from self.bets
        yield from self.shares

    def members(self, name: object) -> tuple[str, ...]:
        """The canonical names of the bets that a name stands for: its own, or a spread's."""
        return self.spread(name).members

    def spread(self, name: object) -> Spread:
        """What a name stands for, or the refusal if this house offers no such thing."""
        try:
            return self.memo.spreads[name]  # type: ignore[no-any-return]
        except (KeyError, TypeError):
            spreads = self.memo.spreads
        if called := self.spread_called(name):
            return self.memo.store(spreads, name, self._make_spread(called))
        bet = self.game.bet(name)
        return self.memo.store(spreads, name, self._spread_of(bet.name, [(bet, 1)]))

    def spread_called(self, name: object) -> str | None:
        """The name of the spread that answers to this one. A bet that does comes first."""
        meant = self.meaning(name)
        return meant if isinstance(meant, str) and meant not in self._every else None

    @cached_property
    def families(self) -> Mapping[str, tuple[str, ...]]:
        """The names of the bets of each family, such as ``place``."""
        found: dict[str, tuple[str, ...]] = {}
        for name, bet in self.bets.items():
            if isinstance(bet.family, str):
                found[bet.family] = *found.get(bet.family, ()), name
        return found

    @cached_property
    def shares(self) -> Mapping[str, Mapping[str, int]]:
        """The game's spreads, as it gives them. Roulette has over a thousand, seldom wanted."""
        spreads = self.game.make_spreads()
        if not (isinstance(spreads, Mapping) and all(isinstance(name, str) for name in spreads)):
            raise BadValue(f"make_spreads() must give a mapping by name, not {quote(spreads)}")
        return spreads

    @cached_property
    def _spread_spellings(self) -> dict[str, str]:
        return {self._spell(name): name for name in self.shares}

    @cached_property
    def _nicknames(self) -> Nicknames:
        return self._nicknames_with(self.shares)

    @cached_property
    def _bet_nicknames(self) -> Nicknames:
        """Without the spreads, which a game makes by looking its bets up."""
        return self._nicknames_with(())

    def _nicknames_with(self, spreads: Iterable[str]) -> Nicknames:
        names = [(spelling, bet.name) for spelling, bet in self._spellings.items()]
        names += [(name, name) for name in spreads if self._spell(name) not in self._spellings]
        return Nicknames(names, self.game.make_nicknames(), self._spell)

    def _make_spread(self, name: str) -> Spread:
        given, shares = self.shares[name], dict[str, int]()
        if not (isinstance(given, Mapping) and given):
            raise BadValue(f"the spread {name} must map bets to their shares, not {quote(given)}")
        for part, share in given.items():
            bet = self.canonical(part)
            if bet is None or bet not in self.bets:
                message = f"this house does not offer {name}, since it has no bet {quote(part)}"
                raise BetRefused(Reason.UNKNOWN_BET, message)
            shares[bet] = shares.get(bet, 0) + whole(share, f"the share of {bet} in {name}", 1)
        in_order = sorted(shares, key=self.order.__getitem__)
        return self._spread_of(name, [(self.bets[bet], shares[bet]) for bet in in_order])

    def _spread_of(self, name: str, shares: list[tuple[Bet, int]]) -> Spread:
        depends_on = self.stacks_of([bet.name for bet, _ in shares])
        return Spread(name, tuple(shares), depends_on, self.library_limits.issuperset(depends_on))

    def _enter(self, bet: Bet) -> None:
        if bet.base is not None:
            base = self._spellings.get(self._spell(bet.base))
            if base is None or base.name != bet.base:
                raise BadValue(
                    f"the base of {bet.name} must be the canonical name of an earlier bet, "
                    f"not {bet.base!r}"
                )
        for name in (bet.name, *bet.aliases):
            if self._spellings.setdefault(self._spell(name), bet) is not bet:
                raise BadValue(f"two bets are called {name!r}")

    def _excluded(self, name: str) -> str:
        if (known := self._bet_called(name)) is None:
            raise BadValue(f"excluded: {self._bet_nicknames.no_such(name, self._every)}")
        return known

    def _bet_called(self, name: str) -> str | None:
        bet = self._spellings.get(self._spell(name))
        meant = self._bet_nicknames.meaning(name) if bet is None else bet.name
        return meant if isinstance(meant, str) else None

    def _without(self, bets: list[Bet], excluded: Iterable[str]) -> dict[str, Bet]:
        gone = {self._excluded(name) for name in excluded}
        for bet in bets:
            if gone & {bet.base, bet.placed_as}:
                gone.add(bet.name)
            elif bet.name in gone and bet.placed_as != bet.name:
                raise BadValue(f"excluded: {bet.name} must stay as long as {bet.placed_as} does")
        return {bet.name: bet for bet in bets if bet.name not in gone}
