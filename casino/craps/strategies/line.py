"""Line bets, with odds."""

from bisect import bisect_left
from typing import TypeAlias

import attrs

from casino.core import Player, stakes
from casino.core.money import exact
from casino.core.options import count, named
from casino.core.stakes import Number, Stake
from casino.craps.options import multiple_on, odds_multiples
from casino.craps.pay_table import TRUE_ODDS

Multiple: TypeAlias = str | Number | tuple[Number, ...]


def multiple(odds: object) -> Multiple:
    if isinstance(odds, str) and odds.lower() == "max":
        return "max"
    multiples = tuple(map(exact, odds_multiples(odds)))
    return multiples if len(set(multiples)) > 1 else multiples[0]


@attrs.frozen(repr=False)
class WithOdds(stakes.Described):
    """A flat stake, and the odds to take or lay behind it."""

    stake: Stake = attrs.field(converter=stakes.stake)
    odds: Multiple = attrs.field(default=0, converter=multiple)

    def _line(self, player: Player, name: str) -> None:
        point = player.state.point
        if point is None:
            player.keep(name, self.stake)
        elif self.odds and name in (bets := player.bets) and f"{name} odds" not in bets:
            self._back(player, name, f"{name} odds", point)

    def _come(self, player: Player, name: str, most: int) -> None:
        bets = player.bets
        numbers = [int(bet[len(name) :]) for bet in bets if bet.rpartition(" ")[0] == name]
        for number in numbers:
            if self.odds and (odds := f"{name} odds {number}") not in bets:
                self._back(player, f"{name} {number}", odds, number)
        if len(numbers) < most and player.state.point is not None:
            player.keep(name, self.stake)

    def _back(self, player: Player, flat: str, odds: str, point: int) -> None:
        """Take or lay odds behind a flat bet that has none."""
        limits = player.limits(odds)
        most = exact(limits.most)
        if not isinstance(self.odds, str):
            times = multiple_on(point, self.odds) if isinstance(self.odds, tuple) else self.odds
            times *= TRUE_ODDS[point] if flat.startswith("dont") else 1
            wanted = stakes.in_chips(player, odds, exact(player.bets[flat]), times)
            player.keep(odds, min(wanted, most))
        elif not player.keep(odds, most):
            unit = exact(limits.unit)
            unit = unit.numerator if isinstance(self.stake, int) else unit
            # Asking, rather than reading the bankroll, lets one answer serve many bankrolls.
            counts = range(1, most // unit + 1)
            units = bisect_left(counts, True, key=lambda n: not player.can_afford(n * unit))
            player.keep(odds, units * unit)


@attrs.frozen(repr=False)
class PassLine(WithOdds):
    """``stake`` on the pass line at every come-out, with ``odds``.

    Short of money for the flat bet, it bets nothing.
    """

    def play(self, player: Player) -> None:
        self._line(player, "pass")


@attrs.frozen(repr=False)
class DontPass(WithOdds):
    """``stake`` on don't pass at every come-out, laying ``odds``.

    Short of money for the flat bet, it bets nothing.
    """

    def play(self, player: Player) -> None:
        self._line(player, "dont pass")


@attrs.frozen(repr=False, field_transformer=named)
class Come(WithOdds):
    """A come bet on every roll that takes one, until ``most`` are on numbers, with ``odds``.

    Short of money, it backs the bets that it has before it makes another.
    """

    most: int = attrs.field(default=2, converter=count)

    def play(self, player: Player) -> None:
        self._come(player, "come", self.most)


@attrs.frozen(repr=False, field_transformer=named)
class DontCome(WithOdds):
    """A don't come bet on every roll that takes one, until ``most`` are on numbers.

    Short of money, it lays ``odds`` on the bets that it has before it makes another.
    """

    most: int = attrs.field(default=2, converter=count)

    def play(self, player: Player) -> None:
        self._come(player, "dont come", self.most)
