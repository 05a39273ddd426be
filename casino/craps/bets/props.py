"""One-roll bets: the field, the propositions in the middle of the table, and the hops."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

import attrs

from casino.core import Bet, CompoundBet, Decision, Outcome, OutcomeBet, Range
from casino.craps.bets.base import CrapsBet, prop_limits
from casino.craps.house_rules import HouseRules
from casino.craps.one_roll_odds import outcomes_of
from casino.craps.pay_table import HORN_NUMBERS
from casino.craps.state import State
from casino.craps.throws import FACES, Throw

_ALIASES = {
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
    """A bet that the next throw holds an outcome, within the limits for propositions."""

    def limits(self, game: HouseRules, state: State, base: int) -> Range:
        return prop_limits(game)

    @property
    def aliases(self) -> tuple[str, ...]:
        return _ALIASES.get(self.name, ())


@attrs.frozen
class Spread(CompoundBet[State, Throw]):
    """One bet whose stake is split over several propositions, such as the world."""

    def made_of(self, pieces: tuple[Bet, ...]) -> Bet:
        # Even a Horn becomes a plain Spread, since its outcome would ignore the new pieces' odds.
        return Spread(self.name, pieces)

    @property
    def aliases(self) -> tuple[str, ...]:
        return _ALIASES.get(self.name, ())


@attrs.frozen
class Horn(Spread):
    """A quarter each on 2, 3, 11 and 12. Its pieces set its limits, and its outcome pays it."""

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
        if {throw.d1, throw.d2} == {self.low, self.high}:
            return self.win(self.odds)
        return self.lose()

    def limits(self, game: HouseRules, state: State, base: int) -> Range:
        return prop_limits(game)

    @property
    def aliases(self) -> tuple[str, ...]:
        return (f"hop {self.high}-{self.low}",)


def prop_bets(game: HouseRules, throws: Iterable[Throw]) -> Iterator[Bet]:
    """The one-roll bets. All but the hops are paid by the outcomes that the ``throws`` hold."""
    outcomes = outcomes_of(throws)
    on_total = {}
    for total in HORN_NUMBERS:
        on_total[total] = Proposition(f"number {total}", outcomes[f"Number {total}"])
    horn_pieces = tuple(on_total.values())
    any_7 = Proposition("any 7", outcomes["Any 7"])
    any_craps = Proposition("any craps", outcomes["Any Craps"])

    yield OutcomeBet("field", outcomes["Field"])
    yield from horn_pieces
    yield any_7
    yield any_craps

    yield Horn("horn", horn_pieces, outcomes["Horn"])
    for total in HORN_NUMBERS:
        yield Spread(f"horn high {total}", (*horn_pieces, on_total[total]))
    yield Spread("world", (*horn_pieces, any_7))
    yield Spread("c and e", (any_craps, on_total[11]))
    yield Spread("hi lo", (on_total[2], on_total[12]))

    for low, high in combinations_with_replacement(FACES, 2):
        line = "hop hard" if low == high else "hop easy"
        yield Hop(f"hop {low}-{high}", low, high, game.pay_table[line])
