"""A bet is a rule: when it may be made, within what limits, and what an event does to it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from enum import StrEnum, auto
from fractions import Fraction
from math import lcm
from typing import Any, ClassVar, TypeAlias

import attrs

from casino.core.errors import BadValue, BetRefused, Reason
from casino.core.event import RandomEvent
from casino.core.money import Amount, ratio
from casino.core.outcome import Outcome

#: The least and the most that a bet may hold, in chips. ``None`` is no limit.
Range: TypeAlias = tuple[int, int | None]


class Result(StrEnum):
    """What an event did to a bet."""

    WIN = auto()
    LOSE = auto()
    PUSH = auto()
    TRAVEL = auto()
    RETURNED = auto()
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
    progress: Hashable = None


@attrs.frozen
class Bet(ABC):
    """One place on the layout. Subclass it with ``@attrs.frozen``, and write :meth:`settle`.

    A bet holds no money and never changes. Stakes are in whole chips throughout.
    """

    name: str
    #: What the bet remembers: ``None`` when new, then whatever it gave to :meth:`advance`.
    progress: Any = attrs.field(default=None, kw_only=True)

    #: Whether the player may call it on and off.
    can_be_called: ClassVar[bool] = False

    @abstractmethod
    def settle(self, event: Any, state: Any, /) -> Decision | None:
        """What ``event`` does to the bet, given the state before it. ``None`` is nothing."""

    def win(self, odds: Amount, *, stays_up: bool = False) -> Decision:
        """Pay ``odds`` to one."""
        odds = odds if isinstance(odds, (int, Fraction)) else ratio(odds)
        return Decision(Result.WIN, odds, self.name if stays_up else None)

    def lose(self, share: Amount = 1) -> Decision:
        """Take the stake, or a share of it."""
        share = share if isinstance(share, (int, Fraction)) else ratio(share, "a share")
        return Decision(Result.LOSE, -share)

    def push(self) -> Decision:
        """Give the stake back."""
        return Decision(Result.PUSH)

    def travel(self, name: str) -> Decision:
        """Move the stake to another of the game's bets, which charges nothing in advance."""
        return Decision(Result.TRAVEL, becomes=name)

    def advance(self, progress: Hashable) -> Decision:
        """Stay undecided, and remember ``progress``."""
        return Decision(None, becomes=self.name, progress=progress)

    def refusal(self, state: Any, stake: int, /) -> BetRefused | None:
        """Why chips cannot go on this bet now, if they cannot. ``stake`` is what it holds."""
        if self.progress is not None:
            return BetRefused(Reason.WRONG_TIME, f"{self.name} is under way, and cannot be raised")
        return None

    def only(self, when: str) -> BetRefused:
        """A refusal for the wrong time: ``self.only("on a come-out")``."""
        return BetRefused(Reason.WRONG_TIME, f"{self.name} can be bet only {when}")

    def limits(self, game: Any, state: Any, base: int, /) -> Range:
        """The least and the most of the whole stake. By default, the table's limits.

        ``base`` is the stake on its :attr:`base` bet, if it has one.
        """
        table_limits: Range = game._range
        return table_limits

    def unit(self, game: Any, state: Any, /) -> int:
        """The smallest stake that the next event pays without rounding."""
        decisions = (self.settle(event, state) for event in game.events)
        return lcm(self.parts, *(each.odds.denominator for each in decisions if each))

    def under_way(self, state: Any, /) -> bool:
        """Whether the bet is part-way to its decision. Such a bet is played out after a session."""
        return self.progress is not None

    def is_contract(self, state: Any, /) -> bool:
        """Whether it must stay on the layout. By default, once it is under way."""
        return self.under_way(state)

    def works(self, state: Any, /) -> bool:
        """Whether it is on, when the player has not called it."""
        return True

    def commission(self, stake: int, /) -> int:
        """What the house charges for each decision of this stake."""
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

    def _limited_to(self, most: str, state: Any) -> str:
        return f"{self.name} is limited to {most}"


@attrs.frozen
class OutcomeBet(Bet):
    """A bet that the next event decides: it wins if its outcome is in the event."""

    outcome: Outcome

    def settle(self, event: RandomEvent, state: Any, /) -> Decision:
        if self.outcome in event:
            return self.win(self.outcome.win_amount(event))
        return self.lose()


def _pieces(bets: Iterable[Bet]) -> tuple[Bet, ...]:
    return tuple(bets)


@attrs.frozen
class CompoundBet(Bet):
    """One stake, split evenly over several one-event bets. A piece named twice gets two parts."""

    pieces: tuple[Bet, ...] = attrs.field(converter=_pieces)

    @property
    def parts(self) -> int:
        return len(self.pieces)

    def settle(self, event: RandomEvent, state: Any, /) -> Decision:
        total: int | Fraction = 0
        for piece in self.pieces:
            decision = piece.settle(event, state)
            if decision is None or decision.becomes is not None:
                raise BadValue(f"{piece.name} can outlast an event, so it cannot be in {self.name}")
            total += decision.odds
        return self._by_sign(Fraction(total, self.parts))

    def _by_sign(self, odds: Fraction) -> Decision:
        if odds == 0:
            return self.push()
        return self.win(odds) if odds > 0 else self.lose(-odds)

    def limits(self, game: Any, state: Any, base: int, /) -> Range:
        names = [piece.name for piece in self.pieces]
        leasts, mosts = [], []
        for piece in self.pieces:
            least, most = piece.limits(game, state, base)
            shares = names.count(piece.name)
            leasts.append(-(-least // shares))
            if most is not None:
                mosts.append(most // shares)
        return max(leasts) * self.parts, min(mosts) * self.parts if mosts else None
