"""A bet is a rule: when it may be made, within what limits, and what an event does to it."""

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
from casino.core.errors import BadValue, BetRefused, Reason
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
    """A bet's answer to an event, for any stake. Make one with :meth:`Bet.win` and its kin."""

    #: ``None`` for a bet that has only made progress.
    result: Result | None
    #: The gain for each chip staked: -1 is the loss of it all.
    odds: int | Fraction = 0
    #: The name under which the stake is still on the layout, if it is.
    becomes: str | None = None
    #: What a bet that stays undecided is to remember.
    progress: Hashable = None


@attrs.frozen
class Bet(ABC, Generic[StateT, EventT]):
    """One place on the layout. Subclass it with ``@attrs.frozen``, and write :meth:`settle`.

    A bet holds no money and never changes. Stakes are in whole chips throughout.
    """

    #: Its canonical name, such as ``place 6``.
    name: str
    #: What the bet remembers: ``None`` when new, then whatever it gave to :meth:`advance`.
    progress: Any = attrs.field(default=None, kw_only=True)

    #: Whether the player may call it on and off.
    can_be_called: ClassVar[bool] = False

    @abstractmethod
    def settle(self, event: EventT, state: StateT, /) -> Decision | None:
        """What ``event`` does to the bet, given the ``state`` before it. ``None`` is nothing."""

    def win(self, odds: Amount, *, stays_up: bool = False) -> Decision:
        """Pay ``odds`` to one. With ``stays_up``, the stake is left on the layout."""
        odds = odds if isinstance(odds, (int, Fraction)) else ratio(odds)
        return Decision(Result.WIN, odds, self.name if stays_up else None)

    def lose(self, share: Amount = 1) -> Decision:
        """Take the stake, or a ``share`` of it."""
        share = share if isinstance(share, (int, Fraction)) else ratio(share, "a share")
        return Decision(Result.LOSE, -share)

    def push(self) -> Decision:
        """Give the stake back."""
        return Decision(Result.PUSH)

    def win_or_lose(self, net: int | Fraction) -> Decision:
        """Win, push or lose, by the sign of the ``net`` gain for each chip staked."""
        if net == 0:
            return self.push()
        return self.win(net) if net > 0 else self.lose(-net)

    def travel(self, name: str) -> Decision:
        """Move the stake to the bet of this ``name``, which must charge nothing in advance."""
        return Decision(Result.TRAVEL, becomes=name)

    def advance(self, progress: Hashable) -> Decision:
        """Stay undecided, and remember ``progress``."""
        return Decision(None, becomes=self.name, progress=progress)

    def refusal(self, state: StateT, stake: int, /) -> BetRefused | None:
        """Why chips cannot go on it in this ``state``, or ``None``. ``stake`` is what it holds."""
        if self.progress is not None:
            return BetRefused(Reason.WRONG_TIME, f"{self.name} is under way, and cannot be raised")
        return None

    def allowed_only(self, when: str) -> BetRefused:
        """A refusal that says ``when`` it may be made: ``self.allowed_only("on a come-out")``."""
        return BetRefused(Reason.WRONG_TIME, f"{self.name} can be bet only {when}")

    def only(self, when: str) -> BetRefused:
        """A short name for :meth:`allowed_only`, with the same ``when``."""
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
        decisions = (self.settle(event, state) for event in game.events)
        return lcm(self.parts, *(each.odds.denominator for each in decisions if each))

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
        """Other names that it answers to."""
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
        return tuple(int(n) for word in _NUMBERS.findall(self.name) for n in word.split("-"))

    def in_words(self, game: Any, /) -> str:
        """What :meth:`Game.describe` says of it, at this ``game``.

        By default: the opening of its class's docstring, and what the first event can pay.
        """
        kind = type(self)
        decisions = {event: self.settle(event, game.first_state) for event in game.events}
        wins = {e: each.odds for e, each in decisions.items() if each and each.result is Result.WIN}
        sentences = [wording.opening(kind)]
        if all(each and not each.becomes for each in decisions.values()):
            when = "Made at any time," if kind.refusal is Bet.refusal else "Made"
            parts = f", in {self.parts} equal parts" if self.parts > 1 else ""
            sentences.append(f"{when} for one {game.event_noun}{parts}.")
        sentences.append(wording.wins(wins, game.events, game.event_noun))
        return " ".join(filter(None, sentences))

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
        """What it becomes where ``make_bets`` has other bets under its pieces' names.

        By default it stays as it is. The games' own, such as the horn, take those ``pieces``.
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
        leasts, mosts = [], []
        for piece in self.pieces:
            least, most = game.bet_range(piece, state, base)
            shares = names.count(piece.name)
            leasts.append(ceil(Fraction(least, shares)))
            if most is not None:
                mosts.append(most // shares)
        return max(leasts) * self.parts, min(mosts) * self.parts if mosts else None


def rebind_compound_pieces(bets: tuple[Bet, ...], extra: tuple[Bet, ...]) -> Iterator[Bet]:
    """These bets, with each compound told of the pieces that a subclass has replaced."""
    called = {name: bet for bet in (*bets, *extra) for name in (bet.name, *bet.aliases)}

    def houses_own(piece: Bet) -> Bet:
        return next((called[n] for n in (piece.name, *piece.aliases) if n in called), piece)

    for bet in bets:
        if isinstance(bet, CompoundBet) and (own := (*map(houses_own, bet.pieces),)) != bet.pieces:
            yield bet.made_of(own)
        else:
            yield bet
