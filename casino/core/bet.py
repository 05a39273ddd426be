"""A bet is a rule: when it may be made, within what limits, and what an event does to it.

A bet holds no money. It answers each event with a ``Decision``, such as "win at 7:6", and the
dealer applies that decision to each player's stake.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from enum import StrEnum, auto
from fractions import Fraction
from math import ceil, lcm
from typing import Any, ClassVar, Generic, TypeAlias

import attrs

from casino.core._compat.own_names import yielding_property
from casino.core._rules import wording
from casino.core.errors import BadValue, BetRefused, Reason, quote
from casino.core.event import EventT, StateT
from casino.core.money import Amount, ratio
from casino.core.outcome import Outcome

#: The least and the most that a bet may hold, in chips. ``None`` is no limit.
Range: TypeAlias = tuple[int, int | None]

# A word of a name that is all numbers: the "6" of "place 6", or the "17-20" of a split.
_NUMBERS = re.compile(r" ([0-9]+(?:-[0-9]+)*)(?![^ ])")


class Result(StrEnum):
    """What an event did to a bet."""

    #: It was paid.
    WIN = auto()
    #: The house took it, or a part of it.
    LOSE = auto()
    #: It was decided, and nobody won.
    PUSH = auto()
    #: It moved to another bet, as a come bet goes to its number.
    TRAVEL = auto()
    #: It was handed back undecided.
    RETURNED = auto()
    #: A zero put it in prison.
    IMPRISONED = auto()


@attrs.frozen
class Decision:
    """What an event does to a bet, whatever the stake.

    Make one with a method of the bet, such as :meth:`Bet.win` or :meth:`Bet.lose`.
    """

    #: What happened. ``None`` for a bet that has only made progress.
    result: Result | None
    #: The gain for each chip staked. A loss of the whole stake is -1.
    odds: int | Fraction = 0
    #: The name under which the stake is still on the layout, if it is.
    becomes: str | None = None
    #: What a bet that stays undecided is to remember.
    progress: Hashable = None


@attrs.frozen
class Bet(ABC, Generic[StateT, EventT]):
    """One place on the layout. Subclass it with ``@attrs.frozen``, and write :meth:`settle`.

    A bet holds no money and never changes. Stakes are in whole chips throughout.

    >>> import attrs
    >>> from casino import craps
    >>> @attrs.frozen
    ... class High(Bet):
    ...     def settle(self, throw, state):
    ...         if throw.total > 7:
    ...             return self.win(1)
    ...         return self.lose()
    >>> house = craps.Game(extra_bets=[High("high")])
    """

    #: Its canonical name, such as ``place 6``.
    name: str
    #: What the bet remembers: ``None`` when new, then whatever it gave to :meth:`advance`.
    progress: Any = attrs.field(default=None, kw_only=True)

    #: Whether the player may call it on and off.
    can_be_called: ClassVar[bool] = False

    @abstractmethod
    def settle(self, event: EventT, state: StateT, /) -> Decision | None:
        """What ``event`` does to the bet, given the ``state`` before it.

        :returns: A decision, such as ``self.win(2)`` or ``self.lose()``. ``None`` leaves the bet
            up, undecided.
        """

    def win(self, odds: Amount, *, stays_up: bool = False) -> Decision:
        """Pay ``odds`` to one. With ``stays_up``, the stake is left on the layout."""
        if not isinstance(odds, (int, Fraction)):
            odds = ratio(odds)
        becomes = self.name if stays_up else None
        return Decision(Result.WIN, odds, becomes)

    def lose(self, share: Amount = 1) -> Decision:
        """Take the stake, or a ``share`` of it."""
        if not isinstance(share, (int, Fraction)):
            share = ratio(share, "a share")
        return Decision(Result.LOSE, -share)

    def push(self) -> Decision:
        """Give the stake back."""
        return Decision(Result.PUSH)

    def win_or_lose(self, net: int | Fraction) -> Decision:
        """Win, push or lose, by the sign of the ``net`` gain for each chip staked."""
        if net == 0:
            return self.push()
        if net > 0:
            return self.win(net)
        return self.lose(-net)

    def travel(self, name: str) -> Decision:
        """Move the stake to the bet of this ``name``, which must charge nothing in advance."""
        return Decision(Result.TRAVEL, becomes=name)

    def advance(self, progress: Hashable) -> Decision:
        """Stay undecided, and remember ``progress``."""
        return Decision(None, becomes=self.name, progress=progress)

    def refusal(self, state: StateT, stake: int, /) -> BetRefused | None:
        """Why chips cannot go on the bet now.

        :param state: The game's state.
        :param stake: What the player already has on the bet.
        :returns: The refusal, not raised; or ``None`` if chips may go on it.
        """
        if self.progress is not None:
            return BetRefused(Reason.WRONG_TIME, f"{self.name} is under way, and cannot be raised")
        return None

    def allowed_only(self, when: str) -> BetRefused:
        """A refusal that says ``when`` it may be made: ``self.allowed_only("on a come-out")``."""
        return BetRefused(Reason.WRONG_TIME, f"{self.name} can be bet only {when}")

    def only(self, when: str) -> BetRefused:
        """A short name for :meth:`allowed_only`, with the same ``when``."""
        # Not self.allowed_only, which may be a field of a user's bet.
        return Bet.allowed_only(self, when)

    def limits(self, game: Any, state: StateT, base: int, /) -> Range:
        """The least and the most of the whole stake. By default, the table's limits.

        :param game: The house. Its :meth:`Game.chip_range` turns limits in money into chips.
        :param state: The game's state now.
        :param base: The stake on its :attr:`base` bet, if it has one.
        """
        table_limits: Range = game.chip_range(game.minimum, game.maximum)
        return table_limits

    def unit(self, game: Any, state: StateT, /) -> int:
        """The smallest stake that this ``game`` pays without rounding, in this ``state``."""
        decisions = (checked_decision(self, event, state) for event in game.events)
        denominators = [decision.odds.denominator for decision in decisions if decision]
        return lcm(self.parts, *denominators)

    def under_way(self, state: StateT, /) -> bool:
        """Whether it is part-way to a decision in this ``state``, and so outlasts a session."""
        return self.progress is not None

    def is_contract(self, state: StateT, /) -> bool:
        """Whether it must stay on the layout in this ``state``. By default, once under way."""
        return self.under_way(state)

    def works(self, state: StateT, /) -> bool:
        """Whether it is on in this ``state``, when the player has not called it."""
        return True

    def commission(self, stake: int, /) -> int:
        """What the house charges for each decision of this ``stake``."""
        return 0

    @property
    def prepaid(self) -> bool:
        """Whether the commission is paid in advance, rather than out of a win."""
        return False

    @property
    def base(self) -> str | None:
        """The bet that this one stands behind, as odds stand behind a line bet."""
        return None

    @property
    def placed_as(self) -> str:
        """The bet that a player makes to get here: ``come``, for ``come 6``."""
        return self.name

    @property
    def parts(self) -> int:
        """The number of equal parts that a stake must divide into."""
        return 1

    @property
    def aliases(self) -> tuple[str, ...]:
        """Other names by which the bet can be looked up."""
        return ()

    @yielding_property
    def family(self) -> str:
        """Its name without its numbers: ``place``, ``come odds``, ``straight``."""
        return _NUMBERS.sub("", self.name)

    @yielding_property
    def label(self) -> str:
        """Its name as a heading has it: ``Place 6``."""
        return self.name[:1].upper() + self.name[1:]

    @yielding_property
    def numbers(self) -> Any:
        """A tuple of the numbers in its name: ``(6,)``. In roulette, the pockets it covers."""
        numbers: list[int] = []
        for word in _NUMBERS.findall(self.name):
            numbers.extend(map(int, word.split("-")))
        return tuple(numbers)

    def in_words(self, game: Any, /) -> str:
        """What :meth:`Game.describe` says of it, at this ``game``.

        By default: the opening of its class's docstring, and what the first event can pay.
        """
        kind = type(self)
        decisions = {event: self.settle(event, game.first_state) for event in game.events}
        wins = {
            event: decision.odds
            for event, decision in decisions.items()
            if decision and decision.result is Result.WIN
        }
        lasts_one_event = all(decision and not decision.becomes for decision in decisions.values())

        sentences = [wording.opening(kind)]
        if lasts_one_event:
            is_never_refused = kind.refusal is Bet.refusal
            when = "Made at any time," if is_never_refused else "Made"
            sentence = f"{when} for one {game.event_noun}"
            if self.parts > 1:
                sentence += f", in {self.parts} equal parts"
            sentences.append(f"{sentence}.")
        sentences.append(wording.wins(wins, game.events, game.event_noun))
        return " ".join(sentence for sentence in sentences if sentence)

    def maximum_in_words(self, most: str, state: StateT, /) -> str:
        """How a refusal says that it may hold no more than ``most`` in this ``state``."""
        return f"{self.name} is limited to {most}"


@attrs.frozen
class OutcomeBet(Bet[StateT, EventT]):
    """A bet that the next event decides: it wins if its outcome is in the event."""

    #: What must be in the event. It says what is paid.
    outcome: Outcome

    def settle(self, event: EventT, state: StateT, /) -> Decision:
        if self.outcome in event:
            return self.win(self.outcome.win_amount(event))
        return self.lose()


def _pieces(bets: Iterable[Bet]) -> tuple[Bet, ...]:
    return tuple(bets)


def _names(bets: Iterable[Bet]) -> str:
    """A short repr of some bets: their names alone."""
    return f"<{', '.join(bet.name for bet in bets)}>"


@attrs.frozen
class CompoundBet(Bet[StateT, EventT]):
    """One stake, split evenly over several one-event bets. A piece named twice gets two parts."""

    #: The bets that the stake is split over.
    pieces: tuple[Bet, ...] = attrs.field(converter=_pieces, repr=_names)

    @property
    def parts(self) -> int:
        return len(self.pieces)

    def made_of(self, pieces: tuple[Bet, ...], /) -> Bet:
        """This bet, at a house whose ``make_bets`` has replaced some of its pieces.

        By default it stays as it is. The built-in compounds, such as the horn, take the new pieces.

        :param pieces: The house's bets that have the names of this bet's pieces.
        """
        return self

    def settle(self, event: EventT, state: StateT, /) -> Decision:
        total: int | Fraction = 0
        for piece in self.pieces:
            decision = piece.settle(event, state)
            if decision is None or decision.becomes is not None:
                raise BadValue(f"{piece.name} can outlast an event, so it cannot be in {self.name}")
            total += decision.odds
        return self.win_or_lose(Fraction(total, self.parts))

    def limits(self, game: Any, state: StateT, base: int, /) -> Range:
        names = [piece.name for piece in self.pieces]
        # A piece that is named twice holds two parts, so each part gets half of its limits.
        minimums_per_part = []
        maximums_per_part = []
        for piece in self.pieces:
            least, most = game.bet_range(piece, state, base)
            shares = names.count(piece.name)
            minimums_per_part.append(ceil(Fraction(least, shares)))
            if most is not None:
                maximums_per_part.append(most // shares)

        minimum = max(minimums_per_part) * self.parts
        if not maximums_per_part:
            return minimum, None
        return minimum, min(maximums_per_part) * self.parts


def rebind_compound_pieces(bets: tuple[Bet, ...], extra: tuple[Bet, ...]) -> Iterator[Bet]:
    """The ``bets``, with each compound bet offered the house's own versions of its pieces.

    A subclass of a game may replace ``number 2``, say. The horn should then pay the new odds.

    :param extra: More bets in which to look for pieces.
    """
    by_name = {}
    for bet in (*bets, *extra):
        for name in (bet.name, *bet.aliases):
            by_name[name] = bet

    def house_version(piece: Bet) -> Bet:
        for name in (piece.name, *piece.aliases):
            if name in by_name:
                return by_name[name]
        return piece

    for bet in bets:
        if isinstance(bet, CompoundBet):
            pieces = tuple(map(house_version, bet.pieces))
            if pieces != bet.pieces:
                bet = bet.made_of(pieces)
        yield bet


def checked_decision(bet: Bet, event: Any, state: Any) -> Decision | None:
    """Call ``bet.settle``, and refuse an answer such as ``True``, which is no decision."""
    decision = bet.settle(event, state)
    if not isinstance(decision, Decision | None):
        raise BadValue(
            f"{type(bet).__name__}.settle must return self.win(odds), self.lose(), another "
            f"Decision or None, not {quote(decision)}"
        )
    return decision
