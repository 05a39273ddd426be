"""An index of one game's bets and events, so that the dealer finds each by one look-up.

A bet has one *canonical name*, such as ``pass``, and may have many spellings, such as
``Pass Line``. The *canonical order* of the bets is the order in which the game lists them.
A *spread* is one name for several bets, such as ``inside``.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

import attrs

from casino.core._rules import limits
from casino.core._rules.event_weights import EventWeights
from casino.core._rules.memo import Memo
from casino.core._rules.nicknames import Meaning, Nicknames, bare
from casino.core._rules.own_code import is_library_class, is_library_value, overridden
from casino.core._rules.spread import Spread
from casino.core.bet import Bet, Range
from casino.core.errors import BadValue, BetRefused, Reason, quote
from casino.core.event import RandomEvent
from casino.core.money import Coin, whole
from casino.core.options import built_in, changed

# A longer name is not cached, so that odd input cannot fill the memory.
_LONGEST_CACHED_NAME = 100
# The methods of a game that have no part in whether a stake is allowed.
_NOT_ABOUT_LIMITS = frozenset({"announce", "call_out", "ends_hand", "next_state"})


class Rulebook:
    """The index for one game.

    :param ways: The ways that an event can happen.
    :param weights: The house's factor for the weight of each event, by name. The default is 1.
    :param bets: All the game's bets, in canonical order.
    :param excluded: The names of the bets that this house does not offer.
    :param spell: Reduces a name to the form in which it is looked up.
    :param other_houses: Gives the rulebooks of other houses, each with the options that make it.
    """

    def __init__(
        self,
        game: Any,
        ways: EventWeights,
        weights: Mapping[str, int],
        bets: Iterable[Bet],
        excluded: Iterable[str],
        spell: Callable[[str], str],
        other_houses: Callable[[], Iterable[tuple[str, "Rulebook"]]],
    ) -> None:
        self.game = game
        self.memo = Memo()
        self.coin = Coin.worth(game.chip)
        self._spell = spell
        self._other_houses = other_houses

        self.ways = ways
        self.weights = weights
        #: The different events that have each name. As a rule there is one.
        self.events_named = _events_by_name(ways.events)

        all_bets = list(bets)
        self._spellings: dict[str, Bet] = {}
        for bet in all_bets:
            self._add_spellings(bet)
        self._all_bets = {bet.name: bet for bet in all_bets}
        #: The bets on offer, in canonical order.
        self.bets = self._offered(all_bets, excluded)
        #: The place of each bet in that order.
        self.order = {name: place for place, name in enumerate(self.bets)}
        #: What the house's ``limits`` option says of each bet.
        self.bounds = limits.by_bet(game, all_bets, self.canonical)
        self.rounds_up = built_in(game, "win_rounding") == "up"

        # Finding a unit means trying every event, and legal_bets() asks for hundreds of units.
        @lru_cache(4096)
        def unit(name: str, state: Any) -> int:
            """The least stake on a bet that is paid without rounding."""
            return self.bets[name].unit(game, state)

        @lru_cache(4096, typed=True)
        def advanced(name: str, progress: Hashable) -> Bet:
            """A bet with some progress. Players share the object, as they share the new bet."""
            return attrs.evolve(self.bets[name], progress=progress)

        self.unit = unit
        self.advanced = advanced

        # Only answers that come from the library's code alone may be cached.
        overrides = overridden(type(game))
        has_code_option = bool(changed(game).keys() & game.code_options)
        #: Whether the game is a user's subclass, or has a user's code among its options.
        self.has_own_code = has_code_option or not is_library_class(type(game))
        #: Whether the library's code alone says what state follows an event.
        self.has_library_turns = overrides.isdisjoint({"next_state", "ends_hand"})
        #: The bets that the library's code alone settles.
        self.library_bets = frozenset(
            name for name, bet in self.bets.items() if is_library_value(bet)
        )
        #: Of those, the bets whose limits also come from the library's code alone.
        self.library_limits = self.library_bets
        if any(map(_may_affect_limits, overrides)):
            self.library_limits = frozenset()

    # Building the index.

    def _add_spellings(self, bet: Bet) -> None:
        """Index a bet by its name and its aliases, and check that its base comes before it."""
        if bet.base is not None:
            base = self._spellings.get(self._spell(bet.base))
            if base is None or base.name != bet.base:
                raise BadValue(
                    f"the base of {bet.name} must be the canonical name of an earlier bet, "
                    f"not {bet.base!r}"
                )
        for name in (bet.name, *bet.aliases):
            owner = self._spellings.setdefault(self._spell(name), bet)
            if owner is not bet:
                raise BadValue(f"two bets are called {name!r}")

    def _offered(self, bets: list[Bet], excluded: Iterable[str]) -> dict[str, Bet]:
        """The bets that are left without the ``excluded`` ones, and those that depend on them."""
        gone = set()
        for name in excluded:
            canonical = self._look_up_bet(name)
            if canonical is None:
                raise BadValue(f"excluded: {self._bet_nicknames.no_such(name, self._all_bets)}")
            gone.add(canonical)
        for bet in bets:
            if bet.base in gone or bet.placed_as in gone:
                gone.add(bet.name)
            elif bet.name in gone and bet.placed_as != bet.name:
                # A come bet, say, must have a number to travel to.
                raise BadValue(f"excluded: {bet.name} must stay as long as {bet.placed_as} does")
        return {bet.name: bet for bet in bets if bet.name not in gone}

    # Events and money.

    @cached_property
    def weighted_events(self) -> list[tuple[RandomEvent, int]]:
        """The game's events with their weights, keeping apart equal events such as 1-2 and 2-1.

        Equal events stand side by side, so a seed draws the same events from this list as from
        ``game.events``.
        """
        groups: dict[RandomEvent, dict[str, tuple[RandomEvent, int]]] = {}
        for way in self.ways.events:
            by_name = groups.setdefault(way, {})
            event, weight = by_name.get(way.name, (way, 0))
            weight += self.ways.weight(way, self.weights)
            by_name[way.name] = event, weight
        return [pair for by_name in groups.values() for pair in by_name.values()]

    def money(self, chips: int) -> Decimal:
        """Like ``Coin.money``, but cached, for the amounts that come again and again."""
        amounts = self.memo.amounts
        if chips in amounts:
            return amounts[chips]  # type: ignore[no-any-return]
        return self.memo.store(amounts, chips, self.coin.money(chips))

    # Names.

    def names(self) -> Iterator[str]:
        """The names of the bets on offer, and then of the spreads."""
        yield from self.bets
        yield from self.shares

    def canonical(self, name: object) -> str | None:
        """The canonical name of the bet that ``name`` means, offered or not; or else ``None``."""
        if name in self.bets:
            return name
        if not isinstance(name, str):
            return None
        if len(name) > _LONGEST_CACHED_NAME:
            return self._look_up_bet(name)
        cache = self.memo.names
        if name in cache:
            return cache[name]  # type: ignore[no-any-return]
        return self.memo.store(cache, name, self._look_up_bet(name))

    def find(self, name: object) -> Bet:
        """The bet that a name means, offered or not. Raises ``BetRefused`` if there is none."""
        canonical = self.canonical(name) if isinstance(name, str) else None
        if canonical is None:
            raise self.unknown(name)
        return self._all_bets[canonical]

    def meaning(self, name: object) -> Meaning:
        """The canonical name of the bet, or else of the spread, that ``name`` means.

        The bet need not be on offer. If the name is ambiguous, the result is a tuple of the
        choices. If it is unknown, the tuple is empty.
        """
        if not isinstance(name, str):
            return ()
        spelling = self._spell(name)
        bet = self._spellings.get(spelling)
        if bet:
            return bet.name
        return self._spread_spellings.get(spelling) or self._nicknames.meaning(name)

    def unknown(self, name: object) -> BetRefused:
        """The refusal for a name that is no bet here: it is not offered, or else is misspelt."""
        refusal = self.not_offered(name)
        if refusal:
            return refusal
        return BetRefused(Reason.UNKNOWN_BET, self._nicknames.no_such(name, self.names()))

    def not_offered(self, name: object) -> BetRefused | None:
        """The refusal for a name that means bets, none of which this house offers; else ``None``.

        Its message is for a player. Its note tells a programmer which option offers them.
        """
        if not (isinstance(name, str) and name):
            return None
        meant = self.candidates(name)
        if any(each in self.bets or each not in self._all_bets for each in meant):
            return None
        if meant:
            return _not_offered(name, meant, "The game's excluded bets leave it out.")
        for options, other in self._other_houses():
            meant = other.candidates(name)
            if meant:
                note = f"A game with {options} offers it." if options else ""
                return _not_offered(name, meant, note)
        # No house has a "lay 12", but one without lay bets should say that it has none.
        family, _, number = bare(name).rpartition(" ")
        if number.isdigit() and not family[-1:].isdigit():
            return self.not_offered(family)
        return None

    def candidates(self, name: str) -> tuple[str, ...]:
        """The bets or spreads, offered or not, that a name or the word for a family could mean."""
        meant = self.meaning(name)
        if isinstance(meant, str):
            return (meant,)
        word = bare(name)
        families = (word, word.removesuffix("s"))
        return meant or tuple(bet.name for bet in self._all_bets.values() if bet.family in families)

    def has_suggestion(self, name: object) -> bool:
        """Whether :meth:`unknown` has a likely name to suggest in place of this one."""
        return self._nicknames.has_suggestion(name, self.names())

    @cached_property
    def families(self) -> Mapping[str, tuple[str, ...]]:
        """The names of the bets in each family, such as ``place``."""
        families: dict[str, list[str]] = {}
        for name, bet in self.bets.items():
            if isinstance(bet.family, str):
                families.setdefault(bet.family, []).append(name)
        return {family: tuple(names) for family, names in families.items()}

    def _look_up_bet(self, name: str) -> str | None:
        """Like :meth:`canonical`, without the cache."""
        bet = self._spellings.get(self._spell(name))
        if bet is not None:
            return bet.name
        meant = self._bet_nicknames.meaning(name)
        return meant if isinstance(meant, str) else None

    @cached_property
    def _nicknames(self) -> Nicknames:
        """The nicknames of bets and spreads."""
        return self._nicknames_with(self.shares)

    @cached_property
    def _bet_nicknames(self) -> Nicknames:
        """The nicknames of bets alone. A game needs these while it is making its spreads."""
        return self._nicknames_with(spreads=())

    def _nicknames_with(self, spreads: Iterable[str]) -> Nicknames:
        names = [(spelling, bet.name) for spelling, bet in self._spellings.items()]
        names += [(name, name) for name in spreads if self._spell(name) not in self._spellings]
        return Nicknames(names, self.game.make_nicknames(), self._spell)

    # Spreads.

    @cached_property
    def shares(self) -> Mapping[str, Mapping[str, int]]:
        """Each spread's bets and their shares, as the game gives them.

        They are made on first use: roulette has over a thousand, which are seldom wanted.
        """
        spreads = self.game.make_spreads()
        if not (isinstance(spreads, Mapping) and all(isinstance(name, str) for name in spreads)):
            raise BadValue(f"make_spreads() must give a mapping by name, not {quote(spreads)}")
        return spreads

    def spread(self, name: object) -> Spread:
        """The bets that a name stands for. A bet's own name gives a spread of one.

        :raises BetRefused: If this house offers no such thing.
        """
        try:
            return self.memo.spreads[name]  # type: ignore[no-any-return]
        except (KeyError, TypeError):
            pass
        spread_name = self.spread_named(name)
        if spread_name:
            spread = self._read_spread(spread_name)
        else:
            bet = self.game.bet(name)
            spread = self._spread_of(bet.name, [(bet, 1)])
        return self.memo.store(self.memo.spreads, name, spread)

    def members(self, name: object) -> tuple[str, ...]:
        """The canonical names of the bets that a name stands for: its own, or a spread's."""
        return self.spread(name).members

    def spread_named(self, name: object) -> str | None:
        """The name of the spread that ``name`` means, or ``None``. A bet's name comes first."""
        meant = self.meaning(name)
        if isinstance(meant, str) and meant not in self._all_bets:
            return meant
        return None

    @cached_property
    def _spread_spellings(self) -> dict[str, str]:
        return {self._spell(name): name for name in self.shares}

    def _read_spread(self, name: str) -> Spread:
        """Check one of the game's spreads, and find its bets."""
        given = self.shares[name]
        if not (isinstance(given, Mapping) and given):
            raise BadValue(f"the spread {name} must map bets to their shares, not {quote(given)}")
        shares: dict[str, int] = {}
        for part, share in given.items():
            bet = self.canonical(part)
            if bet is None or bet not in self.bets:
                message = f"this house does not offer {name}, since it has no bet {quote(part)}"
                refusal = BetRefused(Reason.UNKNOWN_BET, message)
                for note in getattr(self.not_offered(part), "__notes__", ()):
                    refusal.add_note(note)
                raise refusal
            shares[bet] = shares.get(bet, 0) + whole(share, f"the share of {bet} in {name}", 1)
        in_order = sorted(shares, key=self.order.__getitem__)
        return self._spread_of(name, [(self.bets[bet], shares[bet]) for bet in in_order])

    def _spread_of(self, name: str, shares: list[tuple[Bet, int]]) -> Spread:
        depends_on = self.stacks_of([bet.name for bet, _ in shares])
        may_be_cached = self.library_limits.issuperset(depends_on)
        return Spread(name, tuple(shares), depends_on, may_be_cached)

    # Stacks. A stack is a base bet and all that stands behind it, such as pass and pass odds.

    def stacks_of(self, names: list[str]) -> tuple[str, ...]:
        """All the bets in the stacks that these bets belong to, in canonical order."""
        if len(names) == 1:
            return self._stacks[names[0]]
        members = {member for name in names for member in self._stacks[name]}
        return tuple(sorted(members, key=self.order.__getitem__))

    @cached_property
    def _stacks(self) -> dict[str, tuple[str, ...]]:
        stacks: dict[str, list[str]] = {}
        for name, bet in self.bets.items():
            if bet.base is None:
                stacks[name] = []
            else:
                # The bets of one stack share one list, so each of them sees the later ones too.
                stacks[name] = stacks[bet.base]
            stacks[name].append(name)
        return {name: tuple(stack) for name, stack in stacks.items()}

    # Limits.

    def opening_range(self, bet: Bet) -> Range:
        """The limits of a bet before the first event, for advice that has no table to look at."""
        return self.game.bet_range(bet, self.game.first_state)  # type: ignore[no-any-return]

    @cached_property
    def totals(self) -> tuple[limits.Total, ...]:
        """The house's minimums for several bets together."""
        return limits.totals(self.game, self.canonical)

    def range_alone(self, bet: Bet, state: Any, base: int = 0) -> Range:
        """The limits of a bet that must reach any total by itself."""
        least, most = self.game.bet_range(bet, state, base)
        for total in self.totals:
            if bet.name in total.bets:
                least = max(least, total.least)
        return least, most

    @cached_property
    def cheapest(self) -> int:
        """The fewest chips with which a player who has nothing up can make some bet."""
        costs = []
        for name, bet in self.bets.items():
            # Odds need another bet first, and some bets can only be reached by travelling.
            if bet.base is not None or bet.placed_as != name:
                continue
            least, _ = self.range_alone(bet, self.game.first_state)
            rounded_up = least + -least % bet.parts
            stake = max(rounded_up, bet.parts)
            commission = bet.commission(stake) if bet.prepaid else 0
            costs.append(stake + commission)
        return min(costs, default=0)

    def check_limits(self, coin: Coin) -> None:
        """Refuse a ``limits`` option that leaves some bet with no legal stake."""
        if not self.bounds:
            return
        for name, bet in self.bets.items():
            if bet.base:
                # The usual limits of odds depend on the base bet, so check only those given.
                least, most = self.bounds.get(name, (None, None))
            else:
                least, most = self.game.bet_range(bet, self.game.first_state)
            if least and most is not None and least > most:
                raise BadValue(
                    f"limits: the least for {name} ({coin.show(least)}) "
                    f"is above its most ({coin.show(most)})"
                )

    def limits_in_words(self, bet: Bet, coin: Coin) -> Iterator[str]:
        """Sentences on the limits that this bet has, beyond the table's general ones."""
        least, most = self.bounds.get(bet.name, (None, None))
        clauses = []
        if least:
            clauses.append(f"at least {coin.show(least)}")
        if most:
            clauses.append(f"at most {coin.show(most)}")
        if clauses:
            yield f"It takes {' and '.join(clauses)}."
        for total in self.totals:
            if bet.name in total.bets:
                yield f"Your {total.name} must add up to {coin.show(total.least)}."
        if self.rounds_up:
            yield "A win is rounded up."


def _not_offered(said: str, meant: tuple[str, ...], note: str) -> BetRefused:
    what = meant[0]
    if len(meant) > 1:
        what = f"any {quote(bare(said))} bet"
    refusal = BetRefused(Reason.UNKNOWN_BET, f"this house does not offer {what}")
    if note:
        refusal.add_note(note)
    return refusal


def _events_by_name(events: Iterable[RandomEvent]) -> dict[str, list[RandomEvent]]:
    by_name: dict[str, list[RandomEvent]] = {}
    for event in events:
        namesakes = by_name.setdefault(event.name, [])
        if event not in namesakes:
            namesakes.append(event)
    return by_name


def _may_affect_limits(method: str) -> bool:
    """Whether a user's override of this method of a game could change a limit during play."""
    # A make_ method gives the game's fixed parts, such as its bets and its events.
    return method not in _NOT_ABOUT_LIMITS and not method.startswith("make_")
