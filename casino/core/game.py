"""One house's rules: all that a table, the simulator and the solver know of a game."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from os import PathLike
from typing import Any, ClassVar, Self

import attrs

from casino.core import options, rules_file
from casino.core.bet import Bet, OutcomeBet, Range
from casino.core.errors import BadValue, BetRefused, Reason, no_such, quote
from casino.core.event import RandomEvent
from casino.core.frozen import FrozenDict
from casino.core.money import Amount, Coin

#: The most that the weights of a game's events may add up to.
MOST_WEIGHT = 10**12


@attrs.frozen(kw_only=True, eq=False, repr=False, field_transformer=options.named)
class Game(ABC):
    """Frozen, keyword-only house rules. A new game writes :meth:`make_events` and
    :meth:`make_bets`; one with a state adds :attr:`first_state` and :meth:`next_state`.
    """

    #: The least that a bet may hold. ``None`` is one chip.
    minimum: Decimal | None = attrs.field(default=None, converter=options.limit)
    #: The most that a bet may hold. ``None`` is no limit.
    maximum: Decimal | None = attrs.field(default=None, converter=options.limit)
    #: The smallest coin. Wins are rounded down to it.
    chip: Decimal = attrs.field(default=Decimal("0.01"), converter=options.chip)
    #: Names of bets that this house does not offer. Bets that follow from them go too.
    excluded: frozenset[str] = attrs.field(default=frozenset(), converter=options.names)
    #: Bets of your own, offered after the game's.
    extra_bets: tuple[Bet, ...] = attrs.field(default=(), converter=options.bets)
    #: Whole-number weights of events, by name; 1 where none is given.
    weights: Mapping[str, int] = attrs.field(default=FrozenDict(), converter=options.event_weights)
    #: Lines of the pay table that this house changes.
    payouts: Mapping[str, Fraction] = attrs.field(default=FrozenDict(), converter=options.pay_table)

    #: What the game is called, in reports and files.
    name: ClassVar[str] = "game"
    #: What one of its events is called.
    event_noun: ClassVar[str] = "event"
    #: A usual pace, for giving lengths in hours.
    events_per_hour: ClassVar[int] = 60
    #: The state before the first event: any small, hashable value.
    first_state: ClassVar[Any] = None
    #: Named sets of options, for :meth:`preset`.
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = FrozenDict()
    # Options that hold code, which no file can.
    _code_options: ClassVar[tuple[str, ...]] = ("extra_bets",)

    @abstractmethod
    def make_events(self) -> Iterable[RandomEvent]:
        """Every equally likely way that an event can fall. Equal events add up."""

    @abstractmethod
    def make_bets(self) -> Iterable[Bet]:
        """Every bet of the game, in the order that they are listed and settled."""

    def standard_payouts(self) -> Mapping[str, Any]:
        """The lines that ``payouts`` may change, with their usual odds."""
        return {}

    def next_state(self, state: Any, event: Any, /) -> Any:
        """The state after an event."""
        return state

    def ends_hand(self, state: Any, event: Any, /) -> bool:
        """Whether this event, in this state, ends a hand."""
        return True

    def announce(self, state: Any, event: Any, /) -> str:
        """What the dealer calls out."""
        return str(event)

    @cached_property
    def events(self) -> Mapping[RandomEvent, int]:
        """Each different event, with its weight."""
        weights: Counter[RandomEvent] = Counter()
        for event in self._ways:
            weights[event] += self.weights.get(event.name, 1)
        return FrozenDict(weights)

    @cached_property
    def bets(self) -> Mapping[str, Bet]:
        """The bets that this house offers, by canonical name and in canonical order."""
        known = [bet.name for bet in self._all_bets]
        gone = {self._find(name, known).name for name in self.excluded}
        for bet in self._all_bets:
            if gone & {bet.base, bet.placed_as}:
                gone.add(bet.name)
            elif bet.name in gone and bet.placed_as != bet.name:
                raise BadValue(f"excluded: {bet.name} must stay as long as {bet.placed_as} does")
        return FrozenDict({bet.name: bet for bet in self._all_bets if bet.name not in gone})

    @cached_property
    def pay_table(self) -> Mapping[str, Fraction]:
        """The odds on each line, with this house's ``payouts`` applied."""
        lines = self.standard_payouts()
        for line in self.payouts.keys() - lines.keys():
            raise BadValue(no_such("line of this pay table", line, lines))
        usual = {line: odds for line, odds in lines.items() if odds is not None}
        return options.pay_table({**usual, **self.payouts})

    def bet(self, name: str) -> Bet:
        """The bet of this name, whatever its case, apostrophes and hyphens."""
        if isinstance(name, str) and name in self.bets:
            return self.bets[name]
        if (bet := self._find(name, self.bets)).name not in self.bets:
            raise BetRefused(Reason.UNKNOWN_BET, f"this house does not offer {bet.name}")
        return bet

    def event(self, which: object) -> RandomEvent:
        """The event of this name. An event itself is checked, and given back."""
        if isinstance(which, RandomEvent):
            if which in self.events:
                return which
            raise BadValue(f"{which!r} is not of this game's making; use game.event(name)")
        named = self._named.get(options.event_name(which), ())
        if len(named) > 1:
            raise BadValue(f"several events are called {quote(which)}; give the event itself")
        if not named:
            raise BadValue(f"no {self.event_noun} of this game is called {quote(which)}")
        return named[0]

    def chip_range(self, least: Amount | None, most: Amount | None) -> Range:
        """A pair of limits in money, as :meth:`Bet.limits` gives them: in chips."""
        chips = self._coin.chips
        return (
            1 if least is None else chips(least, "a minimum"),
            None if most is None else chips(most, "a maximum"),
        )

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        """A well-known house, with any options changed."""
        return cls(**{**cls.presets[options.choice(name, "preset", cls.presets)], **changes})

    @classmethod
    def from_toml(cls, source: str | PathLike[str], **changes: Any) -> Self:
        """The house in a rules file, given as a path or as its text, with any options changed."""
        return rules_file.read(cls, source, changes)

    def to_toml(self, path: str | PathLike[str] | None = None) -> str:
        """The text of a rules file for this house. It is also written to ``path``, if given."""
        return rules_file.write(self, path)

    def __attrs_post_init__(self) -> None:
        self._check_range("minimum", "maximum")
        for name in self.weights.keys() - self._named.keys():
            raise BadValue(f"weights: no {self.event_noun} of this game is called {quote(name)}")
        if not 0 < sum(self.events.values()) <= MOST_WEIGHT:
            raise BadValue(f"the weights must add up to between 1 and {MOST_WEIGHT:,}")
        try:
            # Build both now, so that an impossible house is refused when it is made.
            _ = self.pay_table, self._spellings, self.bets
        except BetRefused as refusal:
            raise BadValue(f"excluded: {refusal}") from None
        outcomes = frozenset().union(*self.events)
        for bet in self.bets.values():
            if isinstance(bet, OutcomeBet) and bet.outcome not in outcomes:
                raise BadValue(f"{bet.name} could never win: no event holds {bet.outcome}")

    def _check_range(self, low: str, high: str) -> None:
        least, most = self.chip_range(getattr(self, low), getattr(self, high))
        if most is not None and least > most:
            show = self._coin.show
            raise BadValue(f"{low} ({show(least)}) is above {high} ({show(most)})")

    def _find(self, name: object, known: Iterable[str]) -> Bet:
        bet = self._spellings.get(self._spell(name)) if isinstance(name, str) else None
        if bet is None:
            raise BetRefused(Reason.UNKNOWN_BET, no_such("bet", name, known))
        return bet

    def _spell(self, name: str) -> str:
        return options.words(name)

    @cached_property
    def _coin(self) -> Coin:
        return Coin.worth(self.chip)

    @cached_property
    def _range(self) -> Range:
        return self.chip_range(self.minimum, self.maximum)

    @cached_property
    def _ways(self) -> tuple[RandomEvent, ...]:
        return options.several(self.make_events(), "make_events()", RandomEvent)

    @cached_property
    def _named(self) -> dict[str, list[RandomEvent]]:
        """The different events under each name: as a rule, one."""
        named: dict[str, list[RandomEvent]] = {}
        for event in self._ways:
            if event not in named.setdefault(event.name, []):
                named[event.name].append(event)
        return named

    @cached_property
    def _all_bets(self) -> tuple[Bet, ...]:
        return (*options.several(self.make_bets(), "make_bets()", Bet), *self.extra_bets)

    @cached_property
    def _spellings(self) -> dict[str, Bet]:
        found: dict[str, Bet] = {}
        for bet in self._all_bets:
            if (
                bet.base is not None
                and getattr(found.get(self._spell(bet.base)), "name", None) != bet.base
            ):
                raise BadValue(
                    f"the base of {bet.name} must be the canonical name of an earlier bet, "
                    f"not {bet.base!r}"
                )
            for name in (bet.name, *bet.aliases):
                if found.setdefault(self._spell(name), bet) is not bet:
                    raise BadValue(f"two bets are called {name!r}")
        return found

    @cached_property
    def _order(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.bets)}

    @cached_property
    def _unit(self) -> Callable[[Bet, Any], int]:
        # A unit is found by trying every event, and legal_bets() asks for hundreds.
        by_name = lru_cache(4096)(lambda name, state: self.bets[name].unit(self, state))
        return lambda bet, state: by_name(bet.name, state)

    @cached_property
    def _advanced(self) -> Callable[[str, Hashable], Bet]:
        """A bet with some progress. Players share it, as they share the bet itself."""
        keep = lru_cache(4096, typed=True)
        return keep(lambda name, progress: attrs.evolve(self.bets[name], progress=progress))

    def _options(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {
            field.alias or field.name: getattr(self, field.name)
            for field in attrs.fields(type(self))
            if field.init and getattr(self, field.name) != field.default
        }

    def _rules(self) -> Hashable:
        """What games are compared by: what was built, rather than what built it."""
        builders = {"payouts", "weights", "excluded", *self._code_options}
        rest = {name: value for name, value in self._options().items() if name not in builders}
        return FrozenDict(rest), tuple(self.events.items()), self.bets

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._rules() == other._rules()

    def __hash__(self) -> int:
        return hash(self._rules())

    def __repr__(self) -> str:
        shown = (
            f"{name}={value if name in self._code_options else options.plain(value)!r}"
            for name, value in self._options().items()
        )
        return f"{type(self).__name__}({', '.join(shown)})"

    def __str__(self) -> str:
        changed = Game.__repr__(self).partition("(")[2][:-1]
        return f"{self.name} ({changed or 'standard rules'})"


def require_game(game: object) -> None:
    if not isinstance(game, Game):
        raise BadValue(f"game must be a Game, such as craps.Game(), not {quote(game)}")
