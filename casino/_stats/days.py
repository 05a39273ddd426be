"""Carrying the distribution of a player's money from each day of a trip to the next.

Each day adds an independent draw from one distribution: the net result of a session. Where that
distribution comes from a sample, the error of each figure follows by the delta method.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import ceil, gcd, nan, sqrt

import numpy as np

from casino._stats import convolution
from casino._stats.absorbing import Floats
from casino._stats.aggregate import Column
from casino._stats.convolution import Weighted
from casino.core import CasinoError

#: The longest trip.
MOST_DAYS = 1000
#: The most amounts of money that are followed on one day...
MOST_AMOUNTS_A_DAY = 8_000_000
#: ...and over a whole trip, counting each day as the widest. It is tens of seconds of work.
MOST_AMOUNTS = 60_000_000
# Nets, and the differences between them, must fit in 64 bits.
_LARGEST_NET = 1 << 61
# Once she is less likely than this to be still playing, the trip is taken to be over.
_NEGLIGIBLE = 1e-30
# The margin for rounding in a cumulative sum of chances.
_ROUNDING = 1e-12

#: Gives a number for each net, such as 1 for a loss and 0 for any other.
Score = Callable[[Column], Floats]


class Days:
    """The player's net result after each day. Nets are counted in steps of ``unit`` chips.

    :param nets: The chance of each net result of one day, in chips.
    :param days: How many days she means to play.
    :param spare: How many chips she can lose, and still start a day.
    :raises CasinoError: If there are too many days, or too many amounts to follow.
    """

    def __init__(self, nets: Mapping[int, float], days: int, spare: int) -> None:
        if days > MOST_DAYS:
            raise CasinoError(f"a trip may have at most {MOST_DAYS:,} days")
        #: The most chips that divide every net. Stakes of 25 need no place for each cent.
        self.unit = gcd(*nets) or 1
        steps = [net // self.unit for net in nets]
        if days * max(map(abs, steps)) > _LARGEST_NET:
            raise CasinoError("this trip is too large to work out: its amounts pass 18 digits")
        chances = np.array(list(nets.values()))
        self._day = Weighted.merged(np.array(steps, np.int64), chances / chances.sum())
        self._least_to_play = ceil(Fraction(-spare, self.unit))

        # For the start and then for each evening, the nets of those who have come that far.
        self._reached = [Weighted(np.zeros(1, np.int64), np.ones(1))]
        gone_home = []
        for day in range(1, days + 1):
            morning = self._reached[-1]
            can_play = self._can_play(morning)
            gone_home.append(morning.where(~can_play))
            playing = morning.where(can_play)
            if playing.weights.sum() < _NEGLIGIBLE:
                ends = gone_home
                break
            _check_work(convolution.work(playing, self._day), day, days)
            self._reached.append(convolution.add(playing, self._day))
        else:
            ends = [*gone_home, self._reached[-1]]
        self._all_went_home = len(self._reached) <= days

        #: The chance that she cannot start some day.
        self.p_short = min(float(sum(each.weights.sum() for each in gone_home)), 1.0)
        #: The distribution of the net at the end of the trip, short trips included.
        self.final = Weighted.merged(
            np.concatenate([end.values for end in ends]),
            np.concatenate([end.weights for end in ends]),
        )

    @property
    def mean(self) -> float:
        """The mean of the final net."""
        return float(self.final.values @ self.final.weights)

    def quantile(self, share: float) -> int:
        """The least final net that is not passed with at least this chance."""
        index = int(self.final.weights.cumsum().searchsorted(share - _ROUNDING))
        return int(self.final.values[min(index, len(self.final.values) - 1)])

    def stderr_of_p_short(self, n: int) -> float:
        """The standard error of ``p_short``, if a day's chances come from ``n`` sessions."""
        return self._stderr(n, if_short=np.ones_like, if_finished=np.zeros_like)

    def stderr_of(self, score: Score, n: int) -> float:
        """The standard error of the mean ``score`` of the final net, given ``n`` sessions."""
        return self._stderr(n, if_short=score, if_finished=score)

    def _stderr(self, n: int, if_short: Score, if_finished: Score) -> float:
        """The standard error of a trip's mean score.

        The *influence* of a day's result is the derivative of that mean by the result's chance.
        To first order, the estimate varies as the mean influence of the ``n`` sessions does.
        """
        if n == 1:
            return nan
        *mornings, last = self._reached
        last_score = if_short if self._all_went_home else if_finished
        # Going back a day at a time: the mean score of the trip, given each net of that evening.
        outlook = Weighted(last.values, last_score(last.values).astype(float))
        influence = np.zeros(len(self._day.values))
        for morning in reversed(mornings):
            can_play = self._can_play(morning)
            playing = morning.where(can_play)
            influence += convolution.mean_given(self._day, playing, outlook)
            scores = if_short(morning.values).astype(float)
            scores[can_play] = convolution.mean_given(playing, self._day, outlook)
            outlook = Weighted(morning.values, scores)
        deviations = influence - influence @ self._day.weights
        return sqrt(deviations**2 @ self._day.weights / (n - 1))

    def _can_play(self, morning: Weighted) -> Column:
        return morning.values >= self._least_to_play


def _check_work(amounts: int, day: int, days: int) -> None:
    """Refuse the trip as soon as it looks too wide, rather than once the time is spent.

    :param amounts: How many amounts of money this ``day`` has.
    """
    # The spread of a sum grows as the square root of the number of its terms.
    on_last_day = amounts * sqrt(days / day)
    most = min(MOST_AMOUNTS_A_DAY, MOST_AMOUNTS // days)
    if on_last_day > most:
        raise CasinoError(
            f"this trip is too large to work out: over {days:,} days, it needs more than the limit "
            f"of {most:,} amounts of money a day. Try fewer days, a larger chip, or a session "
            "whose results lie closer together"
        )
