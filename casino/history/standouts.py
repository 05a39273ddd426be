"""Finding the pockets and sectors of a wheel whose counts are furthest from what is expected.

Some pocket is always the hottest, even on a fair wheel. So each result has two p-values: one as if
the pocket had been named beforehand, and one corrected for the number of pockets examined. The
totals of dice are examined in the same way.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from casino.history.report import ColdPocket, Fit, HotPocket, Sector
from casino.history.significance import at_least, at_most, bonferroni

Pocket = TypeVar("Pocket", HotPocket, ColdPocket)

_POCKETS_SHOWN = 3
# A worn divider favours a few pockets, and a tilt favours the lower half of the wheel.
_SECTOR_WIDTHS = (3, 5, 9, 18)


def hottest(fit: Fit) -> tuple[HotPocket, ...]:
    """The pockets that came most surprisingly often, hottest first."""
    pockets = [pocket for pocket in _test_each_pocket(fit, HotPocket, at_least) if pocket.observed]
    pockets.sort(key=_hottest_first)
    return tuple(pockets[:_POCKETS_SHOWN])


def coldest(fit: Fit) -> tuple[ColdPocket, ...]:
    """The pockets that came most surprisingly seldom, coldest first."""
    pockets = _test_each_pocket(fit, ColdPocket, at_most)
    pockets.sort(key=_coldest_first)
    return tuple(pockets[:_POCKETS_SHOWN])


def sectors(
    wheel: Sequence[str],
    spins: Counter[str],
    weights: Counter[str],
    widths: Sequence[int] = _SECTOR_WIDTHS,
) -> tuple[Sector, ...]:
    """The hottest sector of each width, hottest first.

    :param wheel: The names of the pockets, clockwise.
    :param spins: How often each pocket came.
    :param weights: The game's weight for each pocket.
    """
    n = spins.total()
    total_weight = weights.total()
    sectors_examined = len(wheel) * len(widths)
    # With the wheel listed twice, a slice can run past the last pocket and on to the first.
    twice_round = (*wheel, *wheel)

    def test_sector(start: int, width: int) -> Sector:
        pockets = twice_round[start : start + width]
        hits = sum(spins[name] for name in pockets)
        chance = sum(weights[name] for name in pockets) / total_weight
        p_alone = at_least(hits, n, chance)
        return Sector(pockets, hits, n * chance, p_alone, bonferroni(p_alone, sectors_examined))

    hottest_by_width = []
    for width in widths:
        candidates = [test_sector(start, width) for start in range(len(wheel))]
        hottest_by_width.append(min(candidates, key=_hottest_first))
    return tuple(sorted(hottest_by_width, key=_hottest_first))


def _test_each_pocket(
    fit: Fit, result_class: type[Pocket], tail: Callable[[int, int, float], float]
) -> list[Pocket]:
    """A result for every pocket. ``tail`` gives the probability of a count as extreme."""
    n = sum(count.observed for count in fit.counts)
    results = []
    for count in fit.counts:
        p_alone = tail(count.observed, n, count.expected / n)
        p_value = bonferroni(p_alone, len(fit.counts))
        results.append(result_class(count.name, count.observed, count.expected, p_alone, p_value))
    return results


def _hottest_first(result: HotPocket | Sector) -> tuple[float, float]:
    """A sort key: the smallest p-value, and among equals the largest excess."""
    return result.p_alone, result.expected - result.observed


def _coldest_first(result: ColdPocket) -> tuple[float, float]:
    """A sort key: the smallest p-value, and among equals the largest shortfall."""
    return result.p_alone, result.observed - result.expected
