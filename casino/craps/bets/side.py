"""Side bets, which follow a shooter's run: fire, small, tall and all."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import lcm
from typing import TYPE_CHECKING, Any

import attrs

from casino.core import Bet, BetRefused, Decision
from casino.core.bet import Range
from casino.core.frozen import FrozenDict
from casino.craps.pay_table import POINTS
from casino.craps.state import State
from casino.craps.throws import Throw

if TYPE_CHECKING:
    from casino.craps.game import Game


@attrs.frozen
class SideBet(Bet):
    """A :class:`~casino.core.Bet` held to ``prop_minimum`` and ``prop_maximum``."""

    def limits(self, game: "Game", state: State, base: int) -> Range:
        return game._prop_range


@attrs.frozen
class Fire(SideBet):
    """Pays by how many different points the shooter makes. Its progress is those points."""

    tiers: Mapping[int, Fraction]

    def settle(self, throw: Throw, state: State) -> Decision | None:
        if state.point is None or (passes := throw.passes(state.point)) is None:
            return None
        made = self.progress or frozenset()
        if passes:
            made |= {state.point}
            if len(made) < len(POINTS):
                return self.advance(made)
        reached = [count for count in self.tiers if count <= len(made)]
        return self.win(self.tiers[max(reached)]) if reached else self.lose()

    def refusal(self, state: State, stake: int) -> BetRefused | None:
        return self.only("before a shooter's first point") if self.under_way(state) else None

    def under_way(self, state: State) -> bool:
        return state.point_was_set

    def unit(self, game: Any, state: State) -> int:
        return lcm(*(odds.denominator for odds in self.tiers.values()))


@attrs.frozen
class MakeThemAll(SideBet):
    """Every one of its numbers before any 7. Its progress is those that have shown."""

    numbers: frozenset[int]
    odds: Fraction

    def settle(self, throw: Throw, state: State) -> Decision | None:
        if throw.total == 7:
            return self.lose()
        shown = self.progress or frozenset()
        if throw.total in shown or throw.total not in self.numbers:
            return None
        shown |= {throw.total}
        return self.win(self.odds) if shown == self.numbers else self.advance(shown)

    def refusal(self, state: State, stake: int) -> BetRefused | None:
        if self.under_way(state):
            return self.only("before the first roll, or right after a 7")
        return None

    def under_way(self, state: State) -> bool:
        return not state.after_seven

    def unit(self, game: Any, state: State) -> int:
        return self.odds.denominator


def side_bets(game: "Game") -> Iterator[Bet]:
    pays = game.pay_table
    if tiers := {n: pays[f"fire {n}"] for n in range(3, 7) if f"fire {n}" in pays}:
        yield Fire("fire", FrozenDict(tiers))
    small, tall = frozenset(range(2, 7)), frozenset(range(8, 13))
    for name, numbers in {"small": small, "tall": tall, "all": small | tall}.items():
        yield MakeThemAll(name, numbers, pays[name])
