"""Odds behind a line bet: the one bet that the house pays fairly."""

from collections.abc import Iterator
from fractions import Fraction
from typing import ClassVar

import attrs

from casino.core import BetRefused, Decision, Range, Result
from casino.core.money import show_odds
from casino.craps.bets.base import CrapsBet
from casino.craps.bets.line import LineBet, OnNumber, Pass
from casino.craps.house_rules import HouseRules
from casino.craps.pay_table import TRUE_ODDS, multiple_on
from casino.craps.state import State
from casino.craps.throws import Throw


@attrs.frozen
class Odds(CrapsBet):
    """Wins and loses with its ``flat`` bet, at true odds."""

    flat: LineBet

    can_be_called: ClassVar[bool] = True

    def settle(self, throw: Throw, state: State) -> Decision | None:
        point = self.flat.point(state)
        if point is None:
            return None
        decision = self.flat.settle(throw, state)
        if decision is None:
            return None
        if decision.result is Result.WIN:
            return self.win(self._odds(point))
        return self.lose()

    def refusal(self, state: State, stake: int) -> BetRefused | None:
        if self.flat.under_way(state):
            return None
        return self.allowed_only("with a point on")

    def limits(self, game: HouseRules, state: State, base: int) -> Range:
        point = self.flat.point(state)
        if point is None:
            # An empty range: no stake is allowed.
            return 1, 0
        multiple = multiple_on(point, game.odds)
        if self.flat.dont:
            # A don't bettor may lay enough to win the multiple.
            multiple = multiple * TRUE_ODDS[point]
        most = base * multiple.numerator // multiple.denominator
        return 1, most

    def works(self, state: State) -> bool:
        # Odds that are taken are off on a come-out. Odds that are laid always work.
        return state.point is not None or self.flat.dont

    def under_way(self, state: State) -> bool:
        return True

    def is_contract(self, state: State) -> bool:
        return False

    @property
    def base(self) -> str:
        return self.flat.name

    def _odds(self, point: int) -> Fraction:
        """What it pays on this point."""
        if self.flat.dont:
            return 1 / TRUE_ODDS[point]
        return TRUE_ODDS[point]

    def maximum_in_words(self, most: str, state: State) -> str:
        return f"{self.family} on {self.flat.point(state)} are limited to {most}"

    def in_words(self, game: HouseRules) -> str:
        # A pass bet has no number in its name, and may have any point.
        points = self.flat.numbers or game.points
        pays = ", ".join(f"{show_odds(self._odds(point))} on {point}" for point in points)
        return f"Made behind {self.base} once it has a point, and wins with it: {pays}."


def odds_bets(flat: LineBet) -> Iterator[Odds]:
    """The odds behind a line bet. A come bet that is still in the box takes none."""
    if isinstance(flat, Pass):
        yield Odds(f"{flat.name} odds", flat)
    elif isinstance(flat, OnNumber):
        yield Odds(f"{flat.family} odds {flat.number}", flat)
