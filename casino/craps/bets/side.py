"""The standard side bets, which follow a run of rolls: fire, small, tall and all.

Such a bet remembers how far it has got in its ``progress``, which is ``None`` when the bet is new.
A *tier* is a count that earns an award, such as four different points.
"""

from collections.abc import Iterable, Iterator, Mapping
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

BELOW_SEVEN = (2, 3, 4, 5, 6)
ABOVE_SEVEN = (8, 9, 10, 11, 12)


@attrs.frozen
class SideBet(Bet[State, Throw]):
    """A :class:`~casino.core.Bet` held to ``prop_minimum`` and ``prop_maximum``."""

    # As in ``Bet``, the game is ``Any``, so that a user's subclass may give it a narrower type.
    def limits(self, game: Any, state: State, base: int) -> Range:
        return prop_limits(game)


@attrs.frozen
class OnAHand(SideBet):
    """A side bet on a shooter's whole hand."""

    #: When it may be made, in words.
    when: ClassVar[str] = "before a shooter's first point"

    def refusal(self, state: State, stake: int) -> BetRefused | None:
        if state.point_was_set:
            return self.allowed_only(self.when)
        return Bet.refusal(self, state, stake)

    def under_way(self, state: State) -> bool:
        # A natural can count before any point is set.
        return state.point_was_set or self.progress is not None


@attrs.frozen
class BeforeASeven(SideBet):
    """A side bet on the rolls from one 7 to the next."""

    #: When it may be made, in words.
    when: ClassVar[str] = "before the first roll, or right after a 7"

    def refusal(self, state: State, stake: int) -> BetRefused | None:
        if self.under_way(state):
            return self.allowed_only(self.when)
        return None

    def under_way(self, state: State) -> bool:
        return not state.after_seven


def award(bet: Bet, tiers: Mapping[int, Fraction], count: int) -> Decision:
    """Pay the highest tier that a ``count`` has reached. Below them all, the bet loses."""
    reached = [tier for tier in tiers if tier <= count]
    if not reached:
        return bet.lose()
    return bet.win(tiers[max(reached)])


def unit_for(awards: Iterable[Fraction]) -> int:
    """The smallest stake on which each of these odds pays whole chips."""
    return lcm(*(odds.denominator for odds in awards))


def tiers_in_words(tiers: Mapping[int, Fraction]) -> str:
    """The awards as a list: "24:1 for 4, 249:1 for 5"."""
    return ", ".join(f"{show_odds(odds)} for {count}" for count, odds in tiers.items())


@attrs.frozen
class Fire(OnAHand):
    """Pays by how many different points the shooter makes. Its progress is those points."""

    #: The odds, by the number of different points made.
    tiers: Mapping[int, Fraction]

    def settle(self, throw: Throw, state: State) -> Decision | None:
        if state.point is None:
            return None
        passes = throw.passes(state.point)
        if passes is None:
            return None
        made = self.progress or frozenset()
        if passes:
            made |= {state.point}
            if len(made) < len(POINTS):
                return self.advance(made)
        # The shooter has sevened out, or has made all six points.
        return award(self, self.tiers, len(made))

    def unit(self, game: Any, state: State) -> int:
        return unit_for(self.tiers.values())

    def in_words(self, game: HouseRules) -> str:
        return (
            "Made before a shooter's first point is set. "
            f"Wins by how many different points the shooter makes: {tiers_in_words(self.tiers)}."
        )


@attrs.frozen
class MakeThemAll(BeforeASeven):
    """Every one of its numbers before any 7. Its progress is those that have shown."""

    #: Their order is ignored when bets are compared.
    numbers: tuple[int, ...] = attrs.field(eq=frozenset)
    odds: Fraction

    def settle(self, throw: Throw, state: State) -> Decision | None:
        if throw.total == 7:
            return self.lose()
        shown = self.progress or frozenset()
        if throw.total in shown or throw.total not in self.numbers:
            return None
        shown |= {throw.total}
        if shown.issuperset(self.numbers):
            return self.win(self.odds)
        return self.advance(shown)

    def unit(self, game: Any, state: State) -> int:
        return self.odds.denominator

    def in_words(self, game: HouseRules) -> str:
        numbers = ", ".join(map(str, self.numbers))
        odds = show_odds(self.odds)
        return f"Made {self.when}. Wins if all of {numbers} come before any 7, at {odds}."


def side_bets(game: HouseRules) -> Iterator[Bet]:
    """Fire, if the house's pay table has lines for it, and then small, tall and all."""
    pays = game.pay_table
    fire_tiers = {}
    for count in (3, 4, 5, 6):
        if f"fire {count}" in pays:
            fire_tiers[count] = pays[f"fire {count}"]
    if fire_tiers:
        yield Fire("fire", FrozenDict(fire_tiers))

    yield MakeThemAll("small", BELOW_SEVEN, pays["small"])
    yield MakeThemAll("tall", ABOVE_SEVEN, pays["tall"])
    yield MakeThemAll("all", BELOW_SEVEN + ABOVE_SEVEN, pays["all"])
