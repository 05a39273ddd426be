"""Sums and histograms over any number of sessions, in bounded memory.

All money is in whole chips. So the sums are exact, and may be merged in any order.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino.core.session import RUIN, Stop, Stops

#: One figure for each of several sessions.
Column = NDArray[Any]

#: A stop's code is its index here. The code 0 means no stop.
STOPS = (None, *Stop)

#: A histogram with more different values than this keeps fewer significant digits.
MOST_BINS = 200_000


class Batch(NamedTuple):
    """The figures of some sessions. Each column has 64-bit integers, or Python's if it must."""

    final: Column
    peak: Column
    drawdown: Column
    wagered: Column
    events: Column
    #: The code of each session's stop.
    stop: Column

    @classmethod
    def join(cls, batches: list["Batch"]) -> "Batch":
        """One batch with the sessions of all these, in order."""
        return cls(*(np.concatenate(pieces) for pieces in zip(*batches, strict=True)))

    def sessions(self) -> Iterator[tuple[Any, ...]]:
        """A row for each session, in Python's integers, with its :class:`Stop` last."""
        columns = [column.tolist() for column in self]
        for *figures, code in zip(*columns, strict=True):
            yield *figures, STOPS[code]

    def packed(self) -> "Batch":
        """A copy that takes less memory: each column has the narrowest type that holds it."""
        return Batch(*(column.astype(np.min_scalar_type(column.max())) for column in self))


def stop_names(codes: Column) -> Column:
    """A batch's ``stop`` column, in words."""
    names = np.array([stop or "" for stop in STOPS], str)
    return names[codes]


def dot(left: Column, right: Column) -> int:
    """The sum of the products of two columns that are never negative, without overflow."""
    upper_bound = int(left.max()) * int(right.max()) * len(left)
    if upper_bound >= 1 << 63:
        # Python's integers are slow, but have no limit.
        left = left.astype(object)
        right = right.astype(object)
    return int(left @ right)


class Histogram:
    """How often each value came. Past ``MOST_BINS`` values, it rounds them down to fewer digits."""

    def __init__(self) -> None:
        #: The different values, in ascending order.
        self.values: Column = np.empty(0, np.int64)
        #: How often each of them came.
        self.counts: Column = np.empty(0, np.int64)
        #: How many significant digits the values keep, or ``None`` if they are exact.
        self.digits: int | None = None

    def add(self, values: Column, counts: Column, digits: int | None = None) -> None:
        """Count more values. Give ``digits`` if they have already been rounded to that many."""
        values = np.concatenate([self.values, values])
        counts = np.concatenate([self.counts, counts])
        if digits and (self.digits is None or digits < self.digits):
            self.digits = digits
        # Drop one digit at a time, until the values fit.
        while True:
            self.values, bins = np.unique(self.cut(values), return_inverse=True)
            if len(self.values) <= MOST_BINS:
                break
            if self.digits is None:
                self.digits = len(str(self.values[-1]))
            self.digits -= 1
        self.counts = np.zeros(len(self.values), np.int64)
        np.add.at(self.counts, bins, counts)

    def cut(self, values: Column) -> Column:
        """The values, rounded down to the significant digits that are kept."""
        if self.digits is None:
            return values
        most_digits = len(str(values.max()))
        powers_of_ten = np.array([10**power for power in range(most_digits)], values.dtype)
        lengths = powers_of_ten.searchsorted(values, "right")
        digits_dropped = np.maximum(lengths - self.digits, 0)
        rounded: Column = values - values % powers_of_ten[digits_dropped]
        return rounded

    def at_least(self, value: int) -> int | None:
        """How many were at least this; ``None`` if the digits that were kept cannot say."""
        if self.digits is not None:
            significant_digits = len(str(value).rstrip("0"))
            if significant_digits > self.digits:
                return None
        return int(self.counts[self.values >= value].sum())

    def around(self, value: int) -> list[int]:
        """How many were below this, level with it, and above it, to the digits kept."""
        level = int(self.cut(np.array([value], object))[0])
        sides = [self.values < level, self.values == level, self.values > level]
        return [int(self.counts[side].sum()) for side in sides]

    def quantile(self, share: float) -> int:
        """The least value that this share of the values did not exceed."""
        cumulative = self.counts.cumsum()
        total = int(cumulative[-1])
        # Rounding removes the error of floats, as in 0.07 * 100 = 7.000000000000001.
        rank = round(share * total, 6)
        return int(self.values[cumulative.searchsorted(rank)])


class Aggregate:
    """All that a summary needs to know of some sessions, which all have these ``stops``.

    The keys of ``sums`` are:

    - a column's name, such as ``"final"``: the sum of that column;
    - a name twice, or ``("final", "wagered")``: the sum of the products of those two columns;
    - ``"ahead"``, ``"ruined"`` and ``"kept target"``: how many sessions ended so;
    - ``("ended", stop)``: how many sessions had that stop;
    - ``("held", stop)``: the sum of ``final`` for those sessions.
    """

    def __init__(self, stops: Stops) -> None:
        self.bankroll = stops.bankroll
        self.broke = stops.broke
        self.target = stops.target
        #: How many sessions have been added.
        self.n = 0
        self.sums: Counter[Any] = Counter()
        self.histograms = {name: Histogram() for name in ("final", "peak", "events")}
        self.worst_drawdown = 0

    def add(self, batch: Batch) -> None:
        """Include the sessions of a batch."""
        self.n += len(batch.final)
        self._add_sums(batch)
        self._add_endings(batch)
        for name, histogram in self.histograms.items():
            values, counts = np.unique(getattr(batch, name), return_counts=True)
            histogram.add(values, counts)
        self.worst_drawdown = max(self.worst_drawdown, int(batch.drawdown.max()))

    def merge(self, other: "Aggregate") -> None:
        """Include the sessions of another aggregate."""
        self.n += other.n
        self.sums.update(other.sums)
        for name, histogram in other.histograms.items():
            self.histograms[name].add(histogram.values, histogram.counts, histogram.digits)
        self.worst_drawdown = max(self.worst_drawdown, other.worst_drawdown)

    def _add_sums(self, batch: Batch) -> None:
        """Add the sums from which means and variances are worked out."""
        # The dot product with ones is a sum that cannot overflow.
        ones = np.ones(len(batch.final), np.int64)
        for name in ("final", "peak", "drawdown", "wagered", "events"):
            column = getattr(batch, name)
            self.sums[name] += dot(column, ones)
            self.sums[name, name] += dot(column, column)
        self.sums["final", "wagered"] += dot(batch.final, batch.wagered)

    def _add_endings(self, batch: Batch) -> None:
        """Count the ways in which the sessions ended."""
        self.sums["ahead"] += int(np.count_nonzero(batch.final > self.bankroll))
        stopped_by_ruin = np.isin(batch.stop, [STOPS.index(stop) for stop in RUIN])
        ended_broke = batch.final < self.broke
        self.sums["ruined"] += int(np.count_nonzero(stopped_by_ruin | ended_broke))
        if self.target is not None:
            self.sums["kept target"] += int(np.count_nonzero(batch.final >= self.target))
        for code, count in enumerate(np.bincount(batch.stop).tolist()):
            if count:
                has_this_stop = (batch.stop == code).astype(np.int64)
                self.sums["ended", STOPS[code]] += count
                self.sums["held", STOPS[code]] += dot(batch.final, has_this_stop)
