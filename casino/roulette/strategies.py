"""Roulette strategies. The progressions, in :mod:`casino.core.progressions`, suit any game."""

from collections.abc import Mapping
from typing import Self

import attrs

from casino.core import Player, Strategy, options
from casino.core.money import Stake, exact

__all__ = ["FixedBets", "JamesBond", "WaitForStreak"]


@attrs.frozen(repr=False)
class FixedBets(Strategy):
    """The same bets on every spin: ``FixedBets({"red": 10, "split 17-20": 1})``.

    Short of money for them all, it makes none.
    """

    #: The stake on each bet.
    bets: Mapping[str, Stake] = attrs.field(converter=options.stakes_by_bet)

    def play(self, player: Player) -> None:
        player.keep(self.bets)


@attrs.frozen(repr=False)
class JamesBond(Strategy):
    """Twenty times ``stake`` a spin: fourteen on high, five on 13 to 18, and one on 0.

    Short of money for them all, it makes none.
    """

    #: The unit.
    stake: Stake = attrs.field(converter=options.stake)

    def play(self, player: Player) -> None:
        unit = exact(self.stake)
        player.keep({"high": 14 * unit, "line 13-18": 5 * unit, "straight 0": unit})


@attrs.frozen(repr=False, field_transformer=options.name_in_errors)
class WaitForStreak(Strategy):
    """Once ``watch`` has won ``length`` spins running, bet on ``bet`` until the streak ends.

    By default: seven reds, then black. Short of money, it bets nothing.
    """

    #: What it bets.
    stake: Stake = attrs.field(converter=options.stake)
    #: The bet whose wins it counts.
    watch: str = "red"
    #: How many of them in a row it waits for.
    length: int = attrs.field(default=7, converter=options.count)
    #: The bet that it then makes.
    bet: str = "black"
    #: Its memory: the wins in a row so far.
    streak: int = attrs.field(default=0, kw_only=True)

    def play(self, player: Player) -> Self | None:
        if player.would_have_won(self.watch):
            # The count stops at ``length``, so that the strategy has only a few different states.
            streak = min(self.streak + 1, self.length)
        else:
            streak = 0
        if streak == self.length:
            player.keep(self.bet, self.stake)
        if streak == self.streak:
            return None
        return attrs.evolve(self, streak=streak)
