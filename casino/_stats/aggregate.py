"""Sums and counts over sessions, in constant memory. They are exact, so they merge in any order."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino.core.session import RUIN, Stop, Stops

Column = NDArray[Any]

#: A stop's code is its place here.
STOPS = (None, *Stop)

#: A histogram with more different values than this keeps fewer significant digits.
MOST_BINS = 200_000


class Batch(NamedTuple):
    """Some sessions, with money in chips: 64-bit integers, or Python's where those overflow."""

    final: Column
    peak: Column
    drawdown: Column
    wagered: Column
    events: Column
    stop: Column

    @classmethod
    def join(cls, batches: list["Batch"]) -> "Batch":
        return cls(*map(np.concatenate, zip(*batches, strict=True)))

    def sessions(self) -> Iterator[tuple[Any, ...]]:
        """A row for each session, in Python's integers, with its :class:`Stop` last."""
        for *figures, code in zip(*(column.tolist() for column in self), strict=True):
            yield *figures, STOPS[code]

    def packed(self) -> "Batch":
        """For keeping: each column in the narrowest type that holds it."""
        return Batch(*(column.astype(np.min_scalar_type(column.max())) for column in self))


def stop_names(codes: Column) -> Column:
    """A batch's ``stop`` column, in words."""
    return np.array([stop or "" for stop in STOPS], str)[codes]


def dot(left: Column, right: Column) -> int:
    """The sum of the products of two columns that are never negative, without overflow."""
    if int(left.max()) * int(right.max()) * len(left) >= 1 << 63:
        left, right = left.astype(object), right.astype(object)
    return int(left @ right)


class Histogram:
    """How often each value came. Past ``MOST_BINS``, values are cut to ``digits`` digits."""

    def __init__(self) -> None:
        self.values: Column = np.empty(0, np.int64)
        self.counts: Column = np.empty(0, np.int64)
        self.digits: int | None = None

    def add(self, values: Column, counts: Column, digits: int | None = None) -> None:
        values, counts = (
            np.concatenate([self.values, values]),
            np.concatenate([self.counts, counts]),
        )
        self.digits = min(filter(None, [self.digits, digits]), default=None)
        while True:
            self.values, bins = np.unique(self.cut(values), return_inverse=True)
            if len(self.values) <= MOST_BINS:
                break
            self.digits = (self.digits or len(str(self.values[-1]))) - 1
        self.counts = np.zeros(len(self.values), np.int64)
        np.add.at(self.counts, bins, counts)

    def cut(self, values: Column) -> Column:
        if self.digits is None:
            return values
        length = len(str(values.max()))
        powers = np.array([10**place for place in range(length)], values.dtype)
        step = powers[np.maximum(powers.searchsorted(values, "right") - self.digits, 0)]
        return values - values % step  # type: ignore[no-any-return]

    def at_least(self, value: int) -> int | None:
        """How many were at least this; ``None`` if the digits that were kept cannot say."""
        if self.digits is not None and len(str(value).rstrip("0")) > self.digits:
            return None
        return int(self.counts[self.values >= value].sum())

    def around(self, value: int) -> list[int]:
        """How many were below this, level with it, and above it, to the digits kept."""
        level = int(self.cut(np.array([value], object))[0])
        sides = self.values < level, self.values == level, self.values > level
        return [int(self.counts[side].sum()) for side in sides]

    def quantile(self, share: float) -> int:
        """The least value that this share of them did not pass."""
        below = self.counts.cumsum()
        return int(self.values[below.searchsorted(round(share * int(below[-1]), 6))])


class Aggregate:
    def __init__(self, stops: Stops) -> None:
        self.bankroll, self.broke, self.target = stops.bankroll, stops.broke, stops.target
        self.n = 0
        #: Sums of columns, of products of two, and of ``final`` for each stop.
        self.sums: Counter[Any] = Counter()
        self.histograms = {name: Histogram() for name in ("final", "peak", "events")}
        self.worst_drawdown = 0

    def add(self, batch: Batch) -> None:
        self.n += len(batch.final)
        ones = np.ones(len(batch.final), np.int64)
        for name in Batch._fields[:-1]:
            column = getattr(batch, name)
            self.sums[name] += dot(column, ones)
            self.sums[name, name] += dot(column, column)
        self.sums["final", "wagered"] += dot(batch.final, batch.wagered)
        self.sums["ahead"] += int(np.count_nonzero(batch.final > self.bankroll))
        stopped_ruined = np.isin(batch.stop, [STOPS.index(stop) for stop in RUIN])
        self.sums["ruined"] += int(np.count_nonzero(stopped_ruined | (batch.final < self.broke)))
        if self.target is not None:
            self.sums["kept target"] += int(np.count_nonzero(batch.final >= self.target))
        for code, count in enumerate(np.bincount(batch.stop).tolist()):
            if count:
                self.sums["ended", STOPS[code]] += count
                self.sums["held", STOPS[code]] += dot(batch.final, ones * (batch.stop == code))
        for name, histogram in self.histograms.items():
            histogram.add(*np.unique(getattr(batch, name), return_counts=True))
        self.worst_drawdown = max(self.worst_drawdown, int(batch.drawdown.max()))

    def merge(self, other: "Aggregate") -> None:
        self.n += other.n
        self.sums.update(other.sums)
        for name, theirs in other.histograms.items():
            self.histograms[name].add(theirs.values, theirs.counts, theirs.digits)
        self.worst_drawdown = max(self.worst_drawdown, other.worst_drawdown)
