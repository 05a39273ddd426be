"""A game: one house's events, bets and options.

The ``Game`` class is all that a table, the simulator and the solver know of any game. Its methods
come in three groups: those that a new game writes, those that users call, and private ones that
build and compare games.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self

import attrs
from typing_extensions import TypeVar

from casino.core import options
from casino.core._compat import own_names
from casino.core._compat.missing_fields import default_if_unset
from casino.core._rules.event_weights import EventWeights
from casino.core._rules.rulebook import Rulebook
from casino.core._saving import rules_file
from casino.core.bet import Bet, CompoundBet, OutcomeBet, Range, rebind_compound_pieces
from casino.core.errors import BadValue, BetRefused, Reason, no_such, quote
from casino.core.event import EventT, RandomEvent, StateT
from casino.core.felt import Felt
from casino.core.frozen import FrozenDict
from casino.core.money import Amount, Coin

#: The most that the weights of a game's events may add up to.
MOST_WEIGHT = 10**12
_OPTIONAL_DECIMAL = Decimal | None


def _extra_bets(bets: Iterable[Bet]) -> tuple[Bet, ...]:
    return options.list_of(bets, "extra_bets", Bet)


@attrs.frozen(kw_only=True, eq=False, repr=False, field_transformer=options.name_in_errors)
class Game(ABC, Generic[StateT, EventT]):
    """The rules of one house. A game never changes, and takes its options by keyword.

    Every game has the options below.

    >>> game = craps.Game(minimum=10, chip=1, payouts={"field 12": 3}, excluded=["big 6"])
    >>> game.pay_table["field 12"]
    Fraction(3, 1)
    >>> "big 6" in game.bets
    False

    To write a new game, subclass this, and write :meth:`make_events` and :meth:`make_bets`.
    A game with a state, such as the point in craps, adds :attr:`first_state` and
    :meth:`next_state`.

    :param minimum: The least that a bet may hold. The default, ``None``, is one chip.
    :param maximum: The most that a bet may hold. The default, ``None``, is no limit.
    :param chip: The value of the smallest chip; by default, 0.01. Wins are rounded to it.
    :param excluded: Names of bets that this house does not offer. Bets that follow from them,
        such as their odds, go too.
    :param extra_bets: Bets of your own, offered after the game's.
    :param weights: Whole-number weights of events, by name, for loaded dice or a biased wheel.
        An event that is not named has a weight of 1.
    :param payouts: The lines of :attr:`pay_table` that this house changes, with their odds:
        ``3``, ``"7:6"`` or ``"30 for 1"``.
    :param limits: The least and the most of a family of bets or of one bet, in place of the
        general limits: ``{"hard": (5, 500), "pass odds": (10, None)}``. ``None`` keeps the usual
        limit.
    :param win_rounding: Whether a win is rounded ``"down"`` (the default) or ``"up"`` to a chip.
    :raises BadValue: If an option is impossible.
    """

    minimum: Decimal | None = attrs.field(default=None, converter=options.limit)
    maximum: Decimal | None = attrs.field(default=None, converter=options.limit)
    chip: Decimal = attrs.field(default=Decimal("0.01"), converter=options.chip)
    excluded: frozenset[str] = attrs.field(default=frozenset(), converter=options.names)
    extra_bets: tuple[Bet, ...] = attrs.field(default=(), converter=_extra_bets)
    weights: Mapping[str, int] = attrs.field(default=FrozenDict(), converter=options.event_weights)
    payouts: Mapping[str, Fraction] = attrs.field(default=FrozenDict(), converter=options.pay_table)
    # "later" marks an option that the first release lacked: see _compat/own_names.py.
    limits: Mapping[str, tuple[Decimal | None, Decimal | None]] = attrs.field(
        default=FrozenDict(), converter=options.bet_limits, repr=False, metadata={"later": True}
    )
    win_rounding: str = attrs.field(
        default="down", converter=options.win_rounding, repr=False, metadata={"later": True}
    )

    #: What the game is called, in reports and files.
    name: ClassVar[str] = "game"
    #: What one of its events is called.
    event_noun: ClassVar[str] = "event"
    #: A usual pace, for giving lengths in hours.
    events_per_hour: ClassVar[int] = 60
    #: Whether the players take turns to make the events, a hand each. See :attr:`Table.shooter`.
    has_shooter: ClassVar[bool] = False
    #: The state before the first event: any small, hashable value.
    first_state: ClassVar[Any] = None
    #: Named sets of options, for :meth:`preset`.
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = FrozenDict()
    #: The options that hold code, which no rules file can. Games are compared by what it built.
    #: A field whose default stands for some usual code says so: ``metadata={"stands_for": code}``.
    code_options: ClassVar[tuple[str, ...]] = ("extra_bets",)
    #: The options that :meth:`make_weights` reads. A spectator is not shown them, and games are
    #: compared by the resulting weights.
    weight_options: ClassVar[tuple[str, ...]] = ("weights",)

    # These hooks serve earlier releases. A type checker must not see __getattr__, or it would
    # accept any attribute.
    if not TYPE_CHECKING:
        __getattr__ = default_if_unset

        def __init_subclass__(cls, **settings):
            super().__init_subclass__(**settings)
            own_names.remember(cls)

        def __attrs_pre_init__(self):
            own_names.shield(type(self))

    # What a new game writes.

    @abstractmethod
    def make_events(self) -> Iterable[EventT | tuple[EventT, int]]:
        """Every equally likely way that an event can fall. Equal events add up.

        If some are likelier, give whole weights: pairs ``(event, weight)``, or a mapping. The
        house's ``weights`` multiply them. Throws need pairs, because 1-2 and 2-1 are equal, and
        so would be one key of a mapping.
        """

    @abstractmethod
    def make_bets(self) -> Iterable[Bet[StateT, EventT]]:
        """Every bet of the game, in the order that they are listed and settled."""

    def make_weights(self) -> Mapping[str, int]:
        """The weights that events are drawn, priced and tested by. By default, ``weights``.

        A game that has another option for loading its events overrides this method, and adds that
        option to :attr:`weight_options`.
        """
        return self.weights

    def make_spreads(self) -> Mapping[str, Mapping[str, int]]:
        """Names for several bets at once, each with its bets' shares of the total, in whole
        numbers: ``{"edges": {"single 1": 1, "single 6": 1}}``. By default, none.

        If a bet and a spread have the same name, the name means the bet. A house that lacks one of
        a spread's bets does not offer the spread.
        """
        return {}

    def make_felt(self, state: StateT, event: EventT | None, /) -> Felt:
        """How the table looks in this ``state``, after this ``event`` (``None`` before the first).

        A bet that the felt leaves out is drawn in a strip below. An area whose bet this house does
        not offer is left blank. By default the felt is empty, which gives a plain grid of the bets.
        """
        return Felt()

    def make_nicknames(self) -> Mapping[str, str | tuple[str, ...]]:
        """What else players call bets and spreads: ``{"trips": "triple"}``. By default, nothing.

        Give a tuple for a word that could mean any of several bets. The word is refused with those
        choices, unless :meth:`Player.say` finds just one of them up.

        A real name wins over a nickname. A nickname is ignored if the house lacks its bet. This
        method may be called before :attr:`bets` is ready.
        """
        return {}

    def make_totals(self) -> Mapping[str, tuple[Amount, Iterable[str]]]:
        """Minimums for several bets together: ``{"singles": (5, ["single 1", "single 2"])}``.
        By default, none.

        If a player's stakes on those bets add up to less, they are handed back when the event
        comes. A strategy that leaves less gets :class:`BetRefused`.
        """
        return {}

    def standard_payouts(self) -> Mapping[str, Any]:
        """The lines of the pay table that ``payouts`` may change, with their usual odds.

        A line whose odds are ``None`` exists only at a house whose ``payouts`` gives it.
        """
        return {}

    def next_state(self, state: StateT, event: EventT, /) -> StateT:
        """The state after ``event``, given the ``state`` before it. By default, the same."""
        return state

    def ends_hand(self, state: StateT, event: EventT, /) -> bool:
        """Whether ``event`` ends a hand, given the ``state`` before it. By default, each does."""
        return True

    def announce(self, state: StateT, event: EventT, /) -> str:
        """How a report tells of ``event``, given the ``state`` before it."""
        return str(event)

    def call_out(self, state: StateT, event: EventT, /) -> str:
        """What the dealer says aloud of ``event``, given the ``state`` before it, for
        :attr:`Report.call`. By default, what :meth:`announce` gives."""
        return self.announce(state, event)

    def spell_bet(self, name: str, /) -> str:
        """The form in which a bet's ``name`` is looked up. Names of the same form are one bet."""
        return options.words(name)

    # What users call.

    @cached_property
    def events(self) -> Mapping[EventT, int]:
        """Each different event, with its weight."""
        weights: Counter[Any] = Counter()
        for event in self._ways.events:
            weights[event] += self._ways.weight(event, self._way_weights)
        return FrozenDict(weights)

    @cached_property
    def bets(self) -> Mapping[str, Bet[StateT, EventT]]:
        """The bets that this house offers, by canonical name and in canonical order."""
        return ByBet(self._rulebook.bets, self)

    @cached_property
    def pay_table(self) -> Mapping[str, Fraction]:
        """The odds on each line of :meth:`standard_payouts`, with this house's ``payouts``."""
        lines = self.standard_payouts()
        unknown = sorted(self.payouts.keys() - lines.keys())
        if unknown:
            raise BadValue(no_such("line of this pay table", unknown[0], lines))
        usual = {line: odds for line, odds in lines.items() if odds is not None}
        return options.pay_table({**usual, **self.payouts})

    def bet(self, name: str) -> Bet[StateT, EventT]:
        """Look a bet up.

        :param name: Its name or an alias, whatever the case, apostrophes and hyphens.
        :raises BetRefused: If there is no such bet, or this house does not offer it.
        """
        book = self._rulebook
        if isinstance(name, str) and name in book.bets:
            return book.bets[name]
        spread = book.spread_named(name)
        if spread:
            members = ", ".join(book.members(spread))
            message = f"{spread} is a spread, and one bet is needed here: {members}"
            raise BetRefused(Reason.UNKNOWN_BET, message)
        bet = book.find(name)
        if bet.name not in book.bets:
            raise book.unknown(bet.name)
        return bet

    def spread(self, name: str, amount: Amount) -> dict[str, Decimal]:
        """Divide a total among the bets that a name stands for.

        >>> craps.Game().spread("hop 10", 4)
        {'hop 4-6': Decimal('2'), 'hop 5-5': Decimal('2')}

        :param name: A spread. A single bet gets it all.
        :param amount: The total.
        :returns: The stake on each bet, by canonical name.
        :raises BetRefused: If this house has no such spread, or the total does not divide into
            its parts in whole chips.
        """
        stakes = self._rulebook.spread(name).split(self._coin, amount)
        return {bet.name: self._coin.money(chips) for bet, chips in stakes}

    def describe(self, name: str) -> str:
        """Explain a bet to a player.

        >>> print(craps.Game().describe("any 7"))
        Made at any time, for one roll. Wins on 7 at 4:1.

        :param name: The bet, or a spread.
        :returns: A sentence or two: when it is made, what wins, and what this house pays.
        :raises BetRefused: If this house has no such bet.
        """
        if self._rulebook.spread_named(name):
            return self._rulebook.spread(name).in_words()
        bet = self.bet(name)
        sentences = [bet.in_words(self)]
        sentences.extend(self._rulebook.limits_in_words(bet, self._coin))
        return " ".join(sentences)

    def event(self, which: object) -> EventT:
        """Look an event up.

        :param which: Its name, such as ``"3-4"`` or ``17``. An event is checked, and given back.
        :raises BadValue: If this game has no such event, or several of that name.
        """
        if isinstance(which, RandomEvent):
            if which not in self.events:
                raise BadValue(f"{which!r} is not of this game's making; use game.event(name)")
            return which  # type: ignore[return-value]
        found: list[Any] = self._rulebook.events_named.get(options.event_name(which), [])
        if len(found) > 1:
            raise BadValue(f"several events are called {quote(which)}; give the event itself")
        if not found:
            raise BadValue(f"no {self.event_noun} of this game is called {quote(which)}")
        event: EventT = found[0]
        return event

    def chip_range(self, least: Amount | None, most: Amount | None) -> Range:
        """A pair of limits in money, as :meth:`Bet.limits` gives them: in chips.

        :param least: ``None`` is one chip.
        :param most: ``None`` is no limit.
        :raises BadValue: If either is not in whole chips.
        """
        # This runs at every change of a stake. The limits are nearly always the game's own
        # options, which are Decimals or None, so those answers are cached.
        if isinstance(least, _OPTIONAL_DECIMAL) and isinstance(most, _OPTIONAL_DECIMAL):
            return self._ranges(least, most)
        return self._coin.range(least, most)

    def bet_range(self, bet: Bet, state: StateT, base: int = 0) -> Range:
        """The least and the most of a bet, in chips: :meth:`Bet.limits`, with ``limits`` applied.

        >>> game = craps.Game(chip=1, maximum=500, limits={"place": (5, None)})
        >>> game.bet_range(game.bet("place 6"), game.first_state)
        (5, 500)

        :param bet: The bet itself, not its name.
        :param state: The game's state now.
        :param base: The stake on its base bet, if it has one.
        """
        usual = bet.limits(self, state, base)
        given = self._rulebook.bounds.get(bet.name)
        if given is None:
            return usual
        usual_least, usual_most = usual
        given_least, given_most = given
        least = given_least or usual_least
        most = given_most or usual_most
        # Odds still keep to their multiple, and each piece of a compound bet to its own limits.
        if bet.base is not None or isinstance(bet, CompoundBet):
            least = max(least, usual_least)
            if most is not None and usual_most is not None:
                most = min(most, usual_most)
        return least, most

    def check_limits(self, low: str, high: str) -> None:
        """For ``__attrs_post_init__``: check two options that are a minimum and a maximum.

        :param low: The name of the minimum.
        :param high: The name of the maximum.
        :raises BadValue: If they are the wrong way round, or not in whole chips.
        """
        least, most = self.chip_range(getattr(self, low), getattr(self, high))
        if most is not None and least > most:
            show = self._coin.show
            raise BadValue(f"{low} ({show(least)}) is above {high} ({show(most)})")

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        """A well-known house.

        :param name: One of :attr:`presets`.
        :param changes: Options that differ from it.
        :raises BadValue: If there is no such preset.
        """
        preset_name = options.choice(name, "preset", cls.presets)
        settings = {**cls.presets[preset_name], **changes}
        return cls(**settings)

    @classmethod
    def from_toml(cls, source: str | PathLike[str], **changes: Any) -> Self:
        """The house in a rules file.

        :param source: The file's path, or its text.
        :param changes: Options that differ from it.
        :raises CasinoError: If the file cannot be read, or its rules are not this game's.
        """
        game: Self = rules_file.read(cls, source, changes)
        return game

    def to_toml(self, path: str | PathLike[str] | None = None) -> str:
        """Write this house's rules down.

        :param path: A file to write them to, if any.
        :returns: The text of a rules file.
        :raises BadValue: If the game holds code, such as ``extra_bets``.
        """
        return rules_file.write(self, path)

    # Building and comparing games.

    def __attrs_post_init__(self) -> None:
        # Build everything now, so that an impossible house is refused when it is made.
        # Reading a cached property builds it, and runs its checks.
        self.check_limits("minimum", "maximum")
        _check_weights(self, self._ways, self._way_weights)
        _ = self.pay_table
        _check_each_outcome_can_win(self, self._ways)
        self._rulebook.check_limits(self._coin)
        _ = self._rulebook.totals

    @cached_property
    def _coin(self) -> Coin:
        return Coin.worth(self.chip)

    @cached_property
    def _ranges(self) -> Callable[[Decimal | None, Decimal | None], Range]:
        """``Coin.range``, with a cache."""
        return lru_cache(self._coin.range)

    @cached_property
    def _ways(self) -> EventWeights:
        """Each way that an event can fall, before the house's weights. 1-2 and 2-1 are two."""
        return EventWeights.read(self.make_events())

    @cached_property
    def _way_weights(self) -> Mapping[str, int]:
        """The house's weights, by the name of the way."""
        return options.event_weights(self.make_weights())

    @cached_property
    def _rulebook(self) -> Rulebook:
        """The index of this house's bets."""
        made: tuple[Bet, ...] = options.list_of(self.make_bets(), "make_bets()", Bet)
        bets = (*rebind_compound_pieces(made, self.extra_bets), *self.extra_bets)
        return Rulebook(
            self,
            self._ways,
            self._way_weights,
            bets,
            self.excluded,
            self.spell_bet,
            self._other_rulebooks,
        )

    def _other_houses(self) -> Iterable[tuple[str, "Game"]]:
        """Houses whose bets a player may ask for here, each with the options that this one lacks.

        They tell a bet that is not offered from a misspelling. The first that has the bet is named.
        """
        return ()

    def _other_rulebooks(self) -> Iterable[tuple[str, Rulebook]]:
        for lacking, house in self._other_houses():
            yield lacking, rulebook(house)

    def _rules(self) -> Hashable:
        """What games are compared by: their events, their bets and their remaining options.

        Options that only serve to build the events and the bets are left out. So two games that
        reach the same rules by different options are equal.
        """
        building_options = {"payouts", "excluded", *self.weight_options, *self.code_options}
        eq_keys = {field.alias: field.eq_key for field in attrs.fields(type(self))}
        other_options = {}
        for name, value in options.changed(self).items():
            if name not in building_options:
                eq_key = eq_keys[name]
                other_options[name] = eq_key(value) if eq_key else value
        return FrozenDict(other_options), tuple(self.events.items()), self.bets

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._rules() == other._rules()

    def __hash__(self) -> int:
        return hash(self._rules())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({_changed_options_as_text(self)})"

    def __str__(self) -> str:
        rules = _changed_options_as_text(self) or "standard rules"
        return f"{self.name} ({rules})"


def _check_weights(game: Game, ways: EventWeights, weights: Mapping[str, int]) -> None:
    """Refuse weights for events that the game lacks, and a total weight that is out of range."""
    names = {way.name for way in ways.events}
    unknown = sorted(weights.keys() - names)
    if unknown:
        raise BadValue(f"weights: no {game.event_noun} of this game is called {quote(unknown[0])}")
    if not 0 < sum(game.events.values()) <= MOST_WEIGHT:
        raise BadValue(f"the weights must add up to between 1 and {MOST_WEIGHT:,}")


def _check_each_outcome_can_win(game: Game, ways: EventWeights) -> None:
    """Refuse a bet on an outcome that is in no event."""
    outcomes = frozenset().union(*ways.events)
    for bet in game.bets.values():
        if isinstance(bet, OutcomeBet) and bet.outcome not in outcomes:
            raise BadValue(f"{bet.name} could never win: no event holds {bet.outcome}")


def _changed_options_as_text(game: Game) -> str:
    """The options that differ from their defaults, as in ``minimum=5, chip=1``."""
    shown = []
    for name, value in options.changed(game).items():
        if name not in game.code_options:
            value = options.as_data(value)
        shown.append(f"{name}={value!r}")
    return ", ".join(shown)


GameT = TypeVar("GameT", bound=Game, default=Any)
V = TypeVar("V")


class ByBet(FrozenDict[str, V]):
    """A read-only dict keyed by bets' canonical names. A look-up takes any spelling of a name."""

    __slots__ = ("_game",)

    def __init__(self, values: Mapping[str, V], game: Game | None = None) -> None:
        # The game is optional because attrs and dataclasses copy a dict by calling its class
        # with the items alone.
        super().__init__(values)
        self._game = game

    def _key(self, name: Any) -> Any:
        """The canonical form of a name."""
        if self._game is None:
            return name
        return rulebook(self._game).canonical(name)

    def __contains__(self, name: object) -> bool:
        return dict.__contains__(self, name) or dict.__contains__(self, self._key(name))

    def __missing__(self, name: str) -> V:
        if name not in self:
            raise KeyError(name)
        return self[self._key(name)]

    def get(self, name: str, default: Any = None) -> Any:
        if not dict.__contains__(self, name):
            name = self._key(name)
        return dict.get(self, name, default)

    def __reduce__(self) -> tuple[Any, ...]:
        return ByBet, (dict(self), self._game)


def rulebook(game: Game) -> Rulebook:
    """The index of a game's bets, spreads and limits, built from its options."""
    return game._rulebook  # noqa: SLF001 - a public name could clash with a user's own option


def has_hands(game: Game) -> bool:
    """Whether a game has its own rule for ending a hand. If not, each event is a hand."""
    return type(game).ends_hand is not Game.ends_hand


def coin_of(game: Game) -> Coin:
    """What turns this house's money into chips, and back."""
    return game._coin  # noqa: SLF001 - a user's game may well have a coin of its own


def events_that_matter(game: Game) -> list[tuple[RandomEvent, int]]:
    """The events and weights by which to price bets.

    The library's bets treat equal events, such as 1-2 and 2-1, alike, so those are merged. A
    user's code might tell them apart, so a game that has such code gets each way by itself.
    """
    book = rulebook(game)
    if book.has_own_code:
        return book.weighted_events
    return list(game.events.items())


def require_game(game: object) -> None:
    """Raise :class:`BadValue` unless this is a game."""
    if not isinstance(game, Game):
        raise BadValue(f"game must be a Game, such as craps.Game(), not {quote(game)}")
