"""Statistical tests of counts against chances, and the size of bias that each test can detect.

Throughout, ``n`` is the number of events in a log. ``hits`` is how many of them were of one kind,
such as sevens, and ``chance`` is the probability of that kind in a fair game.

NumPy and SciPy are slow to import, so each function imports what it needs. ``scipy.stats`` is the
slowest, so binomial tails are computed with the incomplete beta function of ``scipy.special``.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import ceil, floor, lgamma, log, log1p, sqrt
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: The significance level: how often a fair game may be called biased.
LEVEL = 0.05
#: A bias counts as detectable if a test finds it this often.
POWER = 0.8

# The chi-square distribution is used only if every expected count is at least this. The usual
# rule asks for 5, but very small p-values need more.
_MIN_EXPECTED_FOR_CHI_SQUARE = 50
_SIMULATED_LOGS = 19_999
_MOST_SHUFFLES = 1999
# Once this many shuffles are as extreme as the log, its p-value is known well enough.
_ENOUGH_AS_EXTREME = 50
# A tie counts as extreme. A statistic is multiplied by this, so that rounding breaks no tie.
_JUST_BELOW = 1 - 1e-9


def bonferroni(p_value: float, comparisons: int) -> float:
    """Correct a p-value that was picked as the smallest of several."""
    return min(1.0, p_value * comparisons)


def goodness_of_fit(
    observed: Sequence[int], chances: Sequence[float], seed: int
) -> tuple[float, float, str]:
    """Pearson's statistic, its p-value, and the name of the method that gave the p-value."""
    from scipy.special import chdtrc

    n = sum(observed)
    statistic = float(_pearson(observed, n, chances))
    if n * min(chances) >= _MIN_EXPECTED_FOR_CHI_SQUARE:
        degrees_of_freedom = len(chances) - 1
        p_value = float(chdtrc(degrees_of_freedom, statistic))
        return statistic, p_value, "chi-square"

    simulated = fair_statistics(n, tuple(chances), seed)
    as_extreme = int((simulated >= statistic * _JUST_BELOW).sum())
    # The real log counts as one more sample, so the p-value is never 0.
    p_value = (as_extreme + 1) / (_SIMULATED_LOGS + 1)
    return statistic, p_value, "Monte Carlo"


def fair_statistics(n: int, chances: tuple[float, ...], seed: int) -> "NDArray[Any]":
    """Pearson's statistic for each of many simulated fair logs of ``n`` events."""
    from numpy.random import PCG64, RandomState

    # NumPy promises never to change what RandomState draws. It makes no such promise of Generator.
    source = RandomState(PCG64(seed))
    # Draw the counts and not the events, so that the cost does not depend on the log's length.
    counts = source.multinomial(n, chances, size=_SIMULATED_LOGS)
    return _pearson(counts, n, chances)


def _pearson(
    counts: "Sequence[int] | NDArray[Any]", n: int, chances: Sequence[float]
) -> "NDArray[Any]":
    """Pearson's statistic for one list of counts, or for each row of an array of counts."""
    import numpy as np

    expected = n * np.array(chances)
    terms = (counts - expected) ** 2 / expected
    return np.asarray(terms.sum(axis=-1))


def dependence_by_shuffling(sequence: Sequence[int], seed: int) -> tuple[float, float]:
    """Pearson's statistic for the pairs of neighbours in a log, and its p-value.

    :param sequence: The class of each event, numbered from 0.
    """
    import numpy as np

    events = np.array(sequence)
    counts = np.bincount(events)
    pairs_in_all = len(events) - 1
    if not pairs_in_all:
        return 0.0, 1.0

    def sum_of_squares() -> float:
        """The sum of observed squared over expected, for the log in its present order."""
        pairs, observed = np.unique(events[:-1] * len(counts) + events[1:], return_counts=True)
        before, after = np.divmod(pairs, len(counts))
        expected = pairs_in_all * counts[before] * counts[after] / len(events) ** 2
        return float((observed**2 / expected).sum())

    real = sum_of_squares()
    statistic = max(0.0, real - pairs_in_all)
    source = np.random.RandomState(np.random.PCG64(seed))
    as_extreme = 0
    for shuffles in range(1, _MOST_SHUFFLES + 1):
        source.shuffle(events)
        as_extreme += sum_of_squares() >= real * _JUST_BELOW
        # Stopping early like this gives a valid p-value (Besag and Clifford, 1991).
        if as_extreme == _ENOUGH_AS_EXTREME:
            return statistic, as_extreme / shuffles
    return statistic, (as_extreme + 1) / (_MOST_SHUFFLES + 1)


def dependence_by_chi_square(pairs: Mapping[tuple[int, int], int]) -> tuple[float, float]:
    """The same for a long log, from how often each class was followed by each other."""
    from scipy.special import chdtrc

    rows: Counter[int] = Counter()
    columns: Counter[int] = Counter()
    for (before, after), observed in pairs.items():
        rows[before] += observed
        columns[after] += observed
    degrees_of_freedom = (len(rows) - 1) * (len(columns) - 1)
    if not degrees_of_freedom:
        return 0.0, 1.0

    n = rows.total()
    sum_of_squares = 0.0
    for (before, after), observed in pairs.items():
        expected = rows[before] * columns[after] / n
        sum_of_squares += observed**2 / expected
    statistic = max(0.0, sum_of_squares - n)
    return statistic, float(chdtrc(degrees_of_freedom, statistic))


def at_least(hits: int, n: int, chance: float) -> float:
    """The probability of this many hits or more."""
    from scipy.special import betainc

    if hits <= 0:
        return 1.0
    if hits > n:
        return 0.0
    return float(betainc(hits, n - hits + 1, chance))


def at_most(hits: int, n: int, chance: float) -> float:
    """The probability of this many hits or fewer."""
    misses = n - hits
    return at_least(misses, n, 1 - chance)


def either_way(hits: int, n: int, chance: float) -> float:
    """The exact two-sided p-value: the probability of a count that is no likelier than ``hits``."""

    def log_probability(k: int) -> float:
        # The term for n! is left out, because it is the same for every count.
        return k * log(chance) + (n - k) * log1p(-chance) - lgamma(k + 1) - lgamma(n - k + 1)

    def is_likelier(k: int) -> bool:
        # The tolerance stops rounding error from breaking a tie.
        return log_probability(k) > log_probability(hits) + 1e-7

    # Probabilities rise up to the mean and fall after it. One tail begins at `hits`, and a
    # search on the other side of the mean finds where the other tail begins.
    mean = n * chance
    if hits < mean:
        lower_tail_end = hits
        upper_tail_start = _first_count(lambda k: not is_likelier(k), ceil(mean), n)
    else:
        lower_tail_end = _first_count(is_likelier, 0, floor(mean)) - 1
        upper_tail_start = hits
    both_tails = at_most(lower_tail_end, n, chance) + at_least(upper_tail_start, n, chance)
    return min(1.0, both_tails)


def interval(hits: int, n: int) -> tuple[float, float]:
    """The Clopper-Pearson confidence interval for the chance of a hit."""
    low = 0.0
    if hits > 0:
        low = _chance_that_gives(hits, n, LEVEL / 2)
    high = 1.0
    if hits < n:
        high = _chance_that_gives(hits + 1, n, 1 - LEVEL / 2)
    return low, high


def detectable_fall(n: int, chance: float, level: float) -> float | None:
    """The highest chance below ``chance`` that :func:`either_way` detects, if there is one."""
    fewest_accepted = _first_count(lambda k: either_way(k, n, chance) > level, 0, int(n * chance))
    if fewest_accepted == 0:
        return None
    return _chance_that_gives(fewest_accepted, n, 1 - POWER)


def detectable_rise(n: int, chance: float, level: float) -> float | None:
    """The lowest chance above ``chance`` that :func:`at_least` detects, if there is one."""
    fewest_rejected = _first_count(lambda k: at_least(k, n, chance) <= level, 0, n)
    if fewest_rejected > n:
        return None
    return _chance_that_gives(fewest_rejected, n, POWER)


def events_needed(chance: float, biased: float, tail: float) -> int:
    """About how many events it takes to tell the chance ``biased`` from the fair ``chance``.

    This is a normal approximation, rounded to two significant figures.

    :param tail: The significance level on the side of the bias.
    """
    quantile = NormalDist().inv_cdf
    fair_margin = quantile(1 - tail) * sqrt(chance * (1 - chance))
    biased_margin = quantile(POWER) * sqrt(biased * (1 - biased))
    events = ((fair_margin + biased_margin) / (biased - chance)) ** 2
    two_figures = float(f"{events:.2g}")
    return max(1, round(two_figures))


def _first_count(condition: Callable[[int], bool], low: int, high: int) -> int:
    """The first count from ``low`` to ``high`` that meets a condition, or else ``high + 1``.

    This is a binary search, so every later count must meet the condition too.
    """
    return bisect_left(range(high + 1), True, lo=low, key=condition)


def _chance_that_gives(hits: int, n: int, probability: float) -> float:
    """The chance of a hit at which :func:`at_least` returns ``probability``."""
    from scipy.special import betaincinv

    return float(betaincinv(hits, n - hits + 1, probability))
