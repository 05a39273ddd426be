"""The side bets that a house offers only if its ``side_bets`` name them."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import lcm
from typing import Any

import attrs

from casino.core import Bet, Decision, FrozenDict
from casino.core.money import show_odds
from casino.core.options import built_in
from casino.craps.bets.side import BeforeASeven, OnAHand, SideBet, award, tiers_in_words
from casino.craps.house_rules import HouseRules
from casino.craps.pay_table import SIDE_BETS, mirror_number
from casino.craps.state import State
from casino.craps.throws import Throw


@attrs.frozen
class Repeater(BeforeASeven):
    """Its number so many times before any 7. Its progress is the count."""

    number: int
    times: int
    odds: Fraction

    def settle(self, throw: Throw, state: State) -> Decision | None:
        if throw.total == 7:
            return self.lose()
        if throw.total != self.number:
            return None
        seen = (self.progress or 0) + 1
        return self.win(self.odds) if seen == self.times else self.advance(seen)

    def unit(self, game: Any, state: State) -> int:
        return self.odds.denominator

    def in_words(self, game: HouseRules) -> str:
        return (
            f"Made {self.when}. Wins if {self.number} comes {self.times} times before any 7, "
            f"at {show_odds(self.odds)}."
        )


@attrs.frozen
class DifferentDoubles(BeforeASeven):
    """Pays by how many different pairs come before any 7. Its progress is their faces."""

    tiers: Mapping[int, Fraction]

    def settle(self, throw: Throw, state: State) -> Decision | None:
        shown = self.progress or frozenset()
        if throw.total == 7:
            return award(self, self.tiers, len(shown))
        if throw.d1 != throw.d2 or throw.d1 in shown:
            return None
        shown |= {throw.d1}
        return self.win(self.tiers[len(shown)]) if len(shown) == 6 else self.advance(shown)

    def unit(self, game: Any, state: State) -> int:
        return lcm(*(odds.denominator for odds in self.tiers.values()))

    def in_words(self, game: HouseRules) -> str:
        return (
            f"Made {self.when}. Wins by how many different pairs come before any 7: "
            f"{tiers_in_words(self.tiers)}."
        )


@attrs.frozen
class LineWins(OnAHand):
    """Pays by the shooter's wins on the pass line: points, and perhaps ``naturals``.

    Its progress is the count. It is paid at the seven-out, or on reaching its top tier.
    """

    tiers: Mapping[int, Fraction]
    naturals: bool

    def settle(self, throw: Throw, state: State) -> Decision | None:
        wins, passes = self.progress or 0, throw.passes(state.point)
        if state.point is not None and passes is False:
            return award(self, self.tiers, wins)
        if not passes or (state.point is None and not self.naturals):
            return None
        wins += 1
        return self.win(self.tiers[wins]) if wins == max(self.tiers) else self.advance(wins)

    def unit(self, game: Any, state: State) -> int:
        return lcm(*(odds.denominator for odds in self.tiers.values()))

    def in_words(self, game: HouseRules) -> str:
        counted = "points the shooter makes, repeats too"
        if self.naturals:
            counted = "times the shooter wins on the pass line, naturals too"
        return f"Made {self.when}. Wins by how many {counted}: {tiers_in_words(self.tiers)}."


@attrs.frozen
class Replay(OnAHand):
    """One point made three times in a hand, or four. Its progress is the points made."""

    #: By a point, and the times that it is made.
    awards: Mapping[tuple[int, int], Fraction]

    def settle(self, throw: Throw, state: State) -> Decision | None:
        if state.point is None or (passes := throw.passes(state.point)) is None:
            return None
        made = self.progress or ()
        if not passes:
            best = max((self._earned(point, made) for point in set(made)), default=0)
            return self.win(best) if best else self.lose()
        made = sorted([*made, state.point] if made.count(state.point) < 4 else made)
        leader = max(made, key=lambda point: self._earned(point, made))
        best = self._earned(leader, made)
        if best == max(self.awards.values()):
            return self.win(best)
        # Forget the points that cannot better the best award: the solver has far less to follow.
        return self.advance(tuple(n for n in made if n == leader or self._top(n) > best))

    def _earned(self, point: int, made: list[int] | tuple[int, ...]) -> Fraction | int:
        return max((self.awards[point, n] for n in range(3, made.count(point) + 1)), default=0)

    def _top(self, point: int) -> Fraction:
        return max(self.awards[point, 3], self.awards[point, 4])

    def unit(self, game: Any, state: State) -> int:
        return lcm(*(odds.denominator for odds in self.awards.values()))

    def in_words(self, game: HouseRules) -> str:
        pays = ", ".join(
            f"{show_odds(self.awards[n, 3])} or {show_odds(self.awards[n, 4])} on {n}"
            for n in game.points
        )
        return (
            f"Made {self.when}. Wins if the shooter makes one point three times, or four: "
            f"{pays}. Only the best award is paid."
        )


@attrs.frozen
class OnTotals(SideBet):
    """One of several totals, each at its own ``odds``, on the next roll."""

    odds: Mapping[int, Fraction]

    def settle(self, throw: Throw, state: State) -> Decision:
        return self.win(self.odds[throw.total]) if throw.total in self.odds else self.lose()

    def in_words(self, game: HouseRules) -> str:
        pays = ", ".join(f"{show_odds(odds)} on {total}" for total, odds in self.odds.items())
        return f"Made at any time, for one roll. Wins {pays}."


def offered(game: HouseRules) -> list[str]:
    """The bets that its ``side_bets`` stand for. A user's own bet keeps its name."""
    asked = built_in(game, "side_bets")
    taken = {game.spell_bet(name) for bet in game.extra_bets for name in (bet.name, *bet.aliases)}
    # The first word of a repeater stands for all ten.
    names = (name for name in SIDE_BETS if name in asked or name.split()[0] in asked)
    return [name for name in names if game.spell_bet(name) not in taken]


def optional_bets(game: HouseRules) -> Iterator[Bet]:
    pays = game.pay_table
    for name in offered(game):
        lines = {line.removeprefix(name).strip(): pays[line] for line in SIDE_BETS[name]}
        yield _make(name, lines)


def _make(name: str, lines: Mapping[str, Fraction]) -> Bet:
    """``lines`` are by what follows the bet's name: ``"3"`` for ``sharp shooter 3``."""
    tiers = FrozenDict({int(line): odds for line, odds in lines.items() if line.isdigit()})
    match name.split():
        case ["repeater", number]:
            return Repeater(name, int(number), mirror_number(int(number)), lines[""])
        case ["different", "doubles"]:
            return DifferentDoubles(name, tiers)
        case ["sharp", "shooter"] | ["ride", "the", "line"]:
            return LineWins(name, tiers, naturals=name == "ride the line")
        case ["replay"]:
            split = ((line.partition(" x"), odds) for line, odds in lines.items())
            return Replay(name, FrozenDict({(int(n), int(k)): odds for (n, _, k), odds in split}))
        case _:
            totals = range(2, 7) if name in ("low dice", "under 7") else range(8, 13)
            return OnTotals(name, FrozenDict({n: tiers.get(n, lines[""]) for n in totals}))
