"""Pass, come and put, and their don't sides: even money on whether the dice pass."""

from abc import abstractmethod
from collections.abc import Iterator

import attrs

from casino.core import BetRefused, Decision, Reason
from casino.craps.bets.base import CrapsBet
from casino.craps.house_rules import HouseRules
from casino.craps.state import State
from casino.craps.throws import Throw


@attrs.frozen
class LineBet(CrapsBet):
    """With the dice, or against them if ``dont``; a don't bet pushes on the ``bar``."""

    dont: bool = attrs.field(default=False, kw_only=True)
    bar: int | None = attrs.field(default=None, kw_only=True)

    @abstractmethod
    def point(self, state: State) -> int | None:
        """The number that this bet is waiting for, if it has one."""

    def settle(self, throw: Throw, state: State) -> Decision | None:
        point = self.point(state)
        passes = throw.passes(point)
        if passes is None:
            return None
        if point is None and throw.total == self.bar:
            return self.push()
        return self.win(1) if passes != self.dont else self.lose()

    def under_way(self, state: State) -> bool:
        return self.point(state) is not None

    def is_contract(self, state: State) -> bool:
        # Once it has a point a don't bet is the favourite, so the house is glad to let it go.
        return self.under_way(state) and not self.dont

    def _from_a_come_out(self, roll: str, game: HouseRules) -> str:
        """The rule in words. ``roll`` names the roll on which this bet comes out."""
        naturals = "7" if game.crapless else "7 or 11"
        if self.dont:
            return (
                f"On {roll} it wins on craps, but pushes on {self.bar}, and loses on {naturals}; "
                "after that it wins if a 7 comes before the point. Pays 1:1."
            )
        craps = "" if game.crapless else " and loses on 2, 3 or 12"
        return (
            f"On {roll} it wins on {naturals}{craps}; "
            "after that it wins if the point comes before a 7. Pays 1:1."
        )


@attrs.frozen
class Pass(LineBet):
    """Pass and don't pass, whose point is the table's."""

    def point(self, state: State) -> int | None:
        return state.point

    def refusal(self, state: State, stake: int) -> BetRefused | None:
        if state.point is None:
            return None
        # With a point on, a pass bet that is already up may still be raised.
        if stake and not self.dont:
            return None
        return self.allowed_only("on a come-out")

    @property
    def aliases(self) -> tuple[str, ...]:
        return (f"{self.name} line",)

    def in_words(self, game: HouseRules) -> str:
        return f"Made on a come-out. {self._from_a_come_out('that roll', game)}"


@attrs.frozen
class Come(LineBet):
    """Come and don't come, in the box: the next roll is their own come-out."""

    def point(self, state: State) -> None:
        return None

    def settle(self, throw: Throw, state: State) -> Decision:
        decision = super().settle(throw, state)
        if decision is None:
            return self.travel(f"{self.name} {throw.total}")
        return decision

    def refusal(self, state: State, stake: int) -> BetRefused | None:
        if state.point is None:
            return self.allowed_only("with a point on")
        return None

    def in_words(self, game: HouseRules) -> str:
        return f"Made with a point on. {self._from_a_come_out('the next roll', game)}"


@attrs.frozen
class OnNumber(LineBet):
    """A line bet that has a point of its own."""

    number: int

    def point(self, state: State) -> int:
        return self.number

    def in_words(self, game: HouseRules) -> str:
        made = "at any time" if self.placed_as == self.name else f"by way of {self.placed_as}"
        if self.dont:
            return f"Made {made}. Wins if 7 comes before {self.number}, at 1:1."
        return f"Made {made}. Wins if {self.number} comes before 7, at 1:1."


@attrs.frozen
class Put(OnNumber):
    """A come bet set straight on its number."""


@attrs.frozen
class ComePoint(OnNumber):
    """A come or don't come bet that has travelled to its number."""

    def refusal(self, state: State, stake: int) -> BetRefused | None:
        if self.dont:
            return self.allowed_only("by way of dont come, and never raised")
        if not stake:
            message = f"{self.name} needs a come bet to travel there; try put {self.number}"
            return BetRefused(Reason.NEEDS_BASE_BET, message)
        return None

    @property
    def placed_as(self) -> str:
        return "dont come" if self.dont else "come"


def line_bets(game: HouseRules) -> Iterator[LineBet]:
    """The line bets that a house offers. A crapless table has no don't side."""
    yield Pass("pass")
    if not game.crapless:
        yield Pass("dont pass", dont=True, bar=game.bar)
    yield Come("come")
    for number in game.points:
        yield ComePoint(f"come {number}", number)
    if not game.crapless:
        yield Come("dont come", dont=True, bar=game.bar)
        for number in game.points:
            yield ComePoint(f"dont come {number}", number, dont=True)
    for number in game.points:
        yield Put(f"put {number}", number)
