"""Tests of counts against chances, and their power. NumPy and SciPy are imported on use."""

from bisect import bisect_left
from collections.abc import Sequence
from math import sqrt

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
    import numpy as np
    from scipy import stats

    n = sum(observed)
    expected = n * np.array(chances)
    statistic = float(((np.array(observed) - expected) ** 2 / expected).sum())
    if expected.min() >= _SAFE_EXPECTED:
        return statistic, float(stats.chi2.sf(statistic, len(chances) - 1)), "chi-square"
    # Drawing whole tables of counts costs the same however long the log is.
    tables = np.random.default_rng(seed).multinomial(n, chances, size=_SIMULATED_LOGS)
    simulated = ((tables - expected) ** 2 / expected).sum(axis=1)
    # Ties count, whatever rounding did to them, and so does the real log: p is never 0.
    as_far = int((simulated >= statistic * (1 - 1e-9)).sum())
    return statistic, (as_far + 1) / (_SIMULATED_LOGS + 1), "Monte Carlo"


def binomial(hits: int, n: int, chance: float) -> tuple[float, float, float]:
    """The exact two-sided p-value, and the ends of the Clopper-Pearson interval."""
    from scipy import stats

    test = stats.binomtest(hits, n, chance)
    interval = test.proportion_ci(1 - LEVEL)
    return float(test.pvalue), float(interval.low), float(interval.high)


def at_least(hits: int, n: int, chance: float) -> float:
    """The chance of this many hits or more."""
    from scipy import stats

    return float(stats.binom.sf(hits - 1, n, chance))


def detectable_fall(n: int, chance: float, level: float) -> float | None:
    """The highest chance below this one that :func:`binomial` would catch, if there is any."""
    from scipy import stats

    # Counts below this one are rejected.
    least = bisect_left(
        range(int(n * chance) + 1), True, key=lambda k: stats.binomtest(k, n, chance).pvalue > level
    )
    # A binomial tail is a beta distribution in the chance, so no search is needed.
    return float(stats.beta.ppf(1 - POWER, least, n - least + 1)) if least else None


def detectable_rise(n: int, chance: float, level: float) -> float | None:
    """The lowest chance above this one that :func:`at_least` would catch, if there is any."""
    from scipy import stats

    least = bisect_left(range(n + 1), True, key=lambda k: at_least(k, n, chance) <= level)
    return float(stats.beta.ppf(POWER, least, n - least + 1)) if least <= n else None


def events_needed(chance: float, biased: float, tail: float) -> int:
    """How many events tell these two chances apart, to two figures (a normal approximation)."""
    from scipy import stats

    spread = stats.norm.isf(tail) * sqrt(chance * (1 - chance))
    spread += stats.norm.ppf(POWER) * sqrt(biased * (1 - biased))
    return max(1, round(float(f"{(spread / (biased - chance)) ** 2:.2g}")))
