"""The pockets and sectors that stand out in a log, allowing for how many were looked at."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from casino.history.report import ColdPocket, Fit, HotPocket, Sector
from casino.history.significance import at_least, at_most

Pocket = TypeVar("Pocket", HotPocket, ColdPocket)

_MOST_SHOWN = 3
# From a worn fret or two, to the low half of a tilted wheel.
_SECTOR_WIDTHS = 3, 5, 9, 18


def hottest(fit: Fit) -> tuple[HotPocket, ...]:
    pockets = [hot for hot in _each_pocket(HotPocket, at_least, fit) if hot.observed]
    pockets.sort(key=lambda hot: (hot.p_alone, hot.expected - hot.observed))
    return tuple(pockets[:_MOST_SHOWN])


def coldest(fit: Fit) -> tuple[ColdPocket, ...]:
    pockets = list(_each_pocket(ColdPocket, at_most, fit))
    pockets.sort(key=lambda cold: (cold.p_alone, cold.observed - cold.expected))
    return tuple(pockets[:_MOST_SHOWN])


def _each_pocket(
    kind: type[Pocket], tail: Callable[[int, int, float], float], fit: Fit
) -> Iterator[Pocket]:
    n, looks = sum(count.observed for count in fit.counts), len(fit.counts)
    for count in fit.counts:
        alone = tail(count.observed, n, count.expected / n)
        yield kind(count.name, count.observed, count.expected, alone, min(1.0, alone * looks))


def sectors(wheel: Sequence[str], spins: Counter[str], weights: Counter[str]) -> tuple[Sector, ...]:
    """The hottest sector of each width, hottest first. ``wheel`` has the pockets in their order."""
    n, whole_wheel = spins.total(), weights.total()
    looks = len(wheel) * len(_SECTOR_WIDTHS)
    twice_round = (*wheel, *wheel)

    def sector(first: int, width: int) -> Sector:
        pockets = twice_round[first : first + width]
        hits = sum(spins[name] for name in pockets)
        chance = sum(weights[name] for name in pockets) / whole_wheel
        alone = at_least(hits, n, chance)
        return Sector(pockets, hits, n * chance, alone, min(1.0, alone * looks))

    def rank(sector: Sector) -> tuple[float, float]:
        return sector.p_alone, sector.expected - sector.observed

    starts = range(len(wheel))
    best = [min((sector(first, width) for first in starts), key=rank) for width in _SECTOR_WIDTHS]
    return tuple(sorted(best, key=rank))
