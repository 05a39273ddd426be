"""Side bets, which follow a shooter's run: fire, small, tall and all."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import lcm
from typing import Any, ClassVar

import attrs

from casino.core import Bet, BetRefused, Decision, FrozenDict, Range
from casino.core.money import show_odds
from casino.craps.bets.base import prop_limits
from casino.craps.house_rules import HouseRules
from casino.craps.pay_table import POINTS
from casino.craps.state import State
from casino.craps.throws import Throw


@attrs.frozen
class SideBet(Bet[State, Throw]):
    """A :class:`~casino.core.Bet` held to ``prop_minimum`` and ``prop_maximum``."""

    # As in ``Bet``, the game is ``Any``, so that a user's subclass may give it a narrower type.
    def limits(self, game: Any, state: State, base: int) -> Range:
        return prop_limits(game)


@attrs.frozen
class OnAHand(SideBet):
    """A side bet on a shooter's whole hand."""

    when: ClassVar[str] = "before a shooter's first point"

    def refusal(self, state: State, stake: int) -> BetRefused | None:
        return self.allowed_only(self.when) if state.point_was_set else Bet.refusal(self, state, 0)

    def under_way(self, state: State) -> bool:
        # A natural can count before any point is set.
        return state.point_was_set or self.progress is not None


@attrs.frozen
class BeforeASeven(SideBet):
    """A side bet on the rolls from one 7 to the next."""

    when: ClassVar[str] = "before the first roll, or right after a 7"

    def refusal(self, state: State, stake: int) -> BetRefused | None:
        return self.allowed_only(self.when) if self.under_way(state) else None

    def under_way(self, state: State) -> bool:
        return not state.after_seven


def award(bet: Bet, tiers: Mapping[int, Fraction], count: int) -> Decision:
    """Pay the highest tier that a ``count`` has reached. Below them all, the bet loses."""
    reached = [tier for tier in tiers if tier <= count]
    return bet.win(tiers[max(reached)]) if reached else bet.lose()


def tiers_in_words(tiers: Mapping[int, Fraction]) -> str:
    return ", ".join(f"{show_odds(odds)} for {count}" for count, odds in tiers.items())


@attrs.frozen
class Fire(OnAHand):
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
        return award(self, self.tiers, len(made))

    def unit(self, game: Any, state: State) -> int:
        return lcm(*(odds.denominator for odds in self.tiers.values()))

    def in_words(self, game: HouseRules) -> str:
        return (
            "Made before a shooter's first point is set. "
            f"Wins by how many different points the shooter makes: {tiers_in_words(self.tiers)}."
        )


@attrs.frozen
class MakeThemAll(BeforeASeven):
    """Every one of its numbers before any 7. Its progress is those that have shown."""

    numbers: tuple[int, ...] = attrs.field(eq=frozenset)
    odds: Fraction

    def settle(self, throw: Throw, state: State) -> Decision | None:
        if throw.total == 7:
            return self.lose()
        shown = self.progress or frozenset()
        if throw.total in shown or throw.total not in self.numbers:
            return None
        shown |= {throw.total}
        return self.win(self.odds) if shown.issuperset(self.numbers) else self.advance(shown)

    def unit(self, game: Any, state: State) -> int:
        return self.odds.denominator

    def in_words(self, game: HouseRules) -> str:
        return (
            f"Made {self.when}. Wins if all of "
            f"{', '.join(map(str, self.numbers))} come before any 7, at {show_odds(self.odds)}."
        )


def side_bets(game: HouseRules) -> Iterator[Bet]:
    pays = game.pay_table
    if tiers := {n: pays[f"fire {n}"] for n in range(3, 7) if f"fire {n}" in pays}:
        yield Fire("fire", FrozenDict(tiers))
    small, tall = tuple(range(2, 7)), tuple(range(8, 13))
    for name, numbers in {"small": small, "tall": tall, "all": small + tall}.items():
        yield MakeThemAll(name, numbers, pays[name])
