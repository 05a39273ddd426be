"""Tests of counts against chances, and their power.

NumPy and SciPy are imported on use. ``scipy.stats`` is slow to import, so the tails come from
``scipy.special``: a binomial tail is an incomplete beta function of the chance.
"""

from bisect import bisect_left
from collections.abc import Sequence
from math import ceil, floor, lgamma, log, log1p, sqrt
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: How often fair dice may be called biased, and how often a bias must be caught to count.
LEVEL = 0.05
POWER = 0.8

# The usual rule asks for 5, but the far tail needs more.
_SAFE_EXPECTED = 50
_SIMULATED_LOGS = 19_999


def goodness_of_fit(
    observed: Sequence[int], chances: Sequence[float], seed: int
) -> tuple[float, float, str]:
    """Pearson's statistic, its p-value, and the method that gave the p-value."""
    from scipy.special import chdtrc

    n = sum(observed)
    statistic = float(_pearson(observed, n, chances))
    if n * min(chances) >= _SAFE_EXPECTED:
        return statistic, float(chdtrc(len(chances) - 1, statistic)), "chi-square"
    # Ties count, whatever rounding did to them, and so does the real log: p is never 0.
    as_far = int((fair_statistics(n, tuple(chances), seed) >= statistic * (1 - 1e-9)).sum())
    return statistic, (as_far + 1) / (_SIMULATED_LOGS + 1), "Monte Carlo"


def fair_statistics(n: int, chances: tuple[float, ...], seed: int) -> "NDArray[Any]":
    """Pearson's statistic for each of many fair logs of this length."""
    from numpy.random import PCG64, RandomState

    # NumPy promises never to change what RandomState draws. It makes no such promise of Generator.
    source = RandomState(PCG64(seed))
    # Drawing whole tables of counts costs the same however long the log is.
    return _pearson(source.multinomial(n, chances, size=_SIMULATED_LOGS), n, chances)


def _pearson(
    counts: "Sequence[int] | NDArray[Any]", n: int, chances: Sequence[float]
) -> "NDArray[Any]":
    import numpy as np

    expected = n * np.array(chances)
    return np.asarray(((counts - expected) ** 2 / expected).sum(axis=-1))


def at_least(hits: int, n: int, chance: float) -> float:
    """The chance of this many hits or more."""
    from scipy.special import betainc

    if not 0 < hits <= n:
        return float(hits <= 0)
    return float(betainc(hits, n - hits + 1, chance))


def at_most(hits: int, n: int, chance: float) -> float:
    """The chance of this many hits or fewer."""
    return at_least(n - hits, n, 1 - chance)


def either_way(hits: int, n: int, chance: float) -> float:
    """The exact two-sided p-value: the chance of a count that is no likelier than this one."""

    def log_chance(k: int) -> float:
        # Without the term for n!, which is the same for every count.
        return k * log(chance) + (n - k) * log1p(-chance) - lgamma(k + 1) - lgamma(n - k + 1)

    def is_likelier(k: int) -> bool:
        # Ties are not, whatever rounding did to them.
        return log_chance(k) > log_chance(hits) + 1e-7

    # The chances rise up to the mean, and fall after it.
    mean = n * chance
    if hits < mean:
        above = bisect_left(range(n + 1), True, ceil(mean), key=lambda k: not is_likelier(k))
        return min(1.0, at_most(hits, n, chance) + at_least(above, n, chance))
    below = bisect_left(range(floor(mean) + 1), True, key=is_likelier) - 1
    return min(1.0, at_most(below, n, chance) + at_least(hits, n, chance))


def interval(hits: int, n: int) -> tuple[float, float]:
    """The Clopper-Pearson interval for the chance of a hit."""
    low = _chance_that_gives(hits, n, LEVEL / 2) if hits else 0.0
    high = _chance_that_gives(hits + 1, n, 1 - LEVEL / 2) if hits < n else 1.0
    return low, high


def detectable_fall(n: int, chance: float, level: float) -> float | None:
    """The highest chance below this one that :func:`either_way` would catch, if there is any."""
    # Counts below this one are rejected.
    least = bisect_left(
        range(int(n * chance) + 1), True, key=lambda k: either_way(k, n, chance) > level
    )
    return _chance_that_gives(least, n, 1 - POWER) if least else None


def detectable_rise(n: int, chance: float, level: float) -> float | None:
    """The lowest chance above this one that :func:`at_least` would catch, if there is any."""
    least = bisect_left(range(n + 1), True, key=lambda k: at_least(k, n, chance) <= level)
    return _chance_that_gives(least, n, POWER) if least <= n else None


def _chance_that_gives(hits: int, n: int, how_often: float) -> float:
    """The chance of a hit at which :func:`at_least` is ``how_often``."""
    from scipy.special import betaincinv

    return float(betaincinv(hits, n - hits + 1, how_often))


def events_needed(chance: float, biased: float, tail: float) -> int:
    """How many events tell these two chances apart, to two figures (a normal approximation)."""
    quantile = NormalDist().inv_cdf
    spread = quantile(1 - tail) * sqrt(chance * (1 - chance))
    spread += quantile(POWER) * sqrt(biased * (1 - biased))
    return max(1, round(float(f"{(spread / (biased - chance)) ** 2:.2g}")))
