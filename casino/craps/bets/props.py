"""One-roll bets: the field, the propositions in the middle of the table, and the hops."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

import attrs

from casino.core import Bet, CompoundBet, Decision, Outcome, OutcomeBet, Range
from casino.craps.bets.base import CrapsBet, prop_limits
from casino.craps.house_rules import HouseRules
from casino.craps.pay_table import HORN_NUMBERS, outcomes_of
from casino.craps.state import State
from casino.craps.throws import FACES, Throw

_NICKNAMES = {
    "number 2": ("aces", "snake eyes"),
    "number 3": ("ace deuce",),
    "number 11": ("yo",),
    "number 12": ("boxcars", "midnight"),
    "any 7": ("big red", "any seven"),
    "world": ("whirl",),
    "c and e": ("c & e", "c&e"),
}


@attrs.frozen
class Proposition(OutcomeBet[State, Throw]):
    """One of the throws' own outcomes, at the limits for propositions."""

    def limits(self, game: HouseRules, state: State, base: int) -> Range:
        return prop_limits(game)

    @property
    def aliases(self) -> tuple[str, ...]:
        return _NICKNAMES.get(self.name, ())


@attrs.frozen
class Spread(CompoundBet[State, Throw]):
    """Several propositions under one name."""

    def made_of(self, pieces: tuple[Bet, ...]) -> Bet:
        # Even a horn becomes a plain spread: the throws' own horn knows nothing of these pieces.
        return Spread(self.name, pieces)

    @property
    def aliases(self) -> tuple[str, ...]:
        return _NICKNAMES.get(self.name, ())


@attrs.frozen
class Horn(Spread):
    """Four parts for its limits, but paid by the throws' own horn."""

    outcome: Outcome

    def settle(self, throw: Throw, state: State) -> Decision:
        if self.outcome in throw:
            return self.win_or_lose(self.outcome.win_amount(throw))
        return self.lose()


@attrs.frozen
class Hop(CrapsBet):
    """These two faces, on the next roll."""

    low: int
    high: int
    odds: Fraction

    def settle(self, throw: Throw, state: State) -> Decision:
        return self.win(self.odds) if {throw.d1, throw.d2} == {self.low, self.high} else self.lose()

    def limits(self, game: HouseRules, state: State, base: int) -> Range:
        return prop_limits(game)

    @property
    def aliases(self) -> tuple[str, ...]:
        return (f"hop {self.high}-{self.low}",)


def prop_bets(game: HouseRules, throws: Iterable[Throw]) -> Iterator[Bet]:
    outcomes = outcomes_of(throws)
    number = {n: Proposition(f"number {n}", outcomes[f"Number {n}"]) for n in HORN_NUMBERS}
    any_7 = Proposition("any 7", outcomes["Any 7"])
    any_craps = Proposition("any craps", outcomes["Any Craps"])
    horn = tuple(number.values())

    yield OutcomeBet("field", outcomes["Field"])
    yield from (*horn, any_7, any_craps)
    yield Horn("horn", horn, outcomes["Horn"])
    yield from (Spread(f"horn high {n}", (*horn, number[n])) for n in HORN_NUMBERS)
    yield Spread("world", (*horn, any_7))
    yield Spread("c and e", (any_craps, number[11]))
    yield Spread("hi lo", (number[2], number[12]))
    for low, high in combinations_with_replacement(FACES, 2):
        line = "hop hard" if low == high else "hop easy"
        yield Hop(f"hop {low}-{high}", low, high, game.pay_table[line])
