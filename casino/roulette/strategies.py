"""Roulette strategies. The progressions, in :mod:`casino.core.progressions`, suit any game."""

from collections.abc import Mapping
from typing import Self

import attrs

from casino.core import Player, stakes
from casino.core.money import exact
from casino.core.options import count, named
from casino.core.stakes import Stake

__all__ = ["FixedBets", "JamesBond", "WaitForStreak"]


@attrs.frozen(repr=False)
class FixedBets(stakes.Described):
    """The same bets on every spin: ``FixedBets({"red": 10, "split 17-20": 1})``.

    Short of money for them all, it makes none.
    """

    bets: Mapping[str, Stake] = attrs.field(converter=stakes.spread)

    def play(self, player: Player) -> None:
        player.keep(self.bets)


@attrs.frozen(repr=False)
class JamesBond(stakes.Described):
    """Twenty times ``stake`` a spin: fourteen on high, five on 13 to 18, and one on 0.

    Short of money for them all, it makes none.
    """

    stake: Stake = attrs.field(converter=stakes.stake)

    def play(self, player: Player) -> None:
        unit = exact(self.stake)
        player.keep({"high": 14 * unit, "line 13-18": 5 * unit, "straight 0": unit})


@attrs.frozen(repr=False, field_transformer=named)
class WaitForStreak(stakes.Described):
    """Once ``watch`` has won ``length`` spins running, bet on ``bet`` until the streak ends.

    By default: seven reds, then black. Short of money, it bets nothing.
    """

    stake: Stake = attrs.field(converter=stakes.stake)
    watch: str = "red"
    length: int = attrs.field(default=7, converter=count)
    bet: str = "black"
    streak: int = attrs.field(default=0, kw_only=True)

    def play(self, player: Player) -> Self | None:
        streak = min(self.streak + 1, self.length) if player.would_have_won(self.watch) else 0
        if streak == self.length:
            player.keep(self.bet, self.stake)
        return None if streak == self.streak else attrs.evolve(self, streak=streak)
