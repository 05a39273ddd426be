"""The events of every session. Users publish seeds, so this layout must never change.

Sessions come in blocks of 65,536. Block ``b`` reads the raw 64-bit words of
``PCG64DXSM(SeedSequence(seed, spawn_key=(b,)))`` in rows of one word a session. A word holds a
session's next eight events (fewer where the weights are large), as its lowest digits in base
``total weight``, highest first. A word too large to give every digit the same chance is replaced
by the first fit one of the stream whose key is ``(b, row, session in the block)``.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.random import PCG64DXSM, SeedSequence
from numpy.typing import NDArray

from casino.core import Game, RandomEvent
from casino.core.game import rulebook

BLOCK = 1 << 16
# Up to this total weight, a chain has a column for each digit, which saves a look-up a step.
_MOST_COLUMNS = 64
# Up to this one, a digit's column is looked up in a list, which is far quicker than a search.
_MOST_LISTED = 1 << 20


class Columns:
    """How a game's events map to the columns of a chain."""

    def __init__(self, game: Game) -> None:
        self.events = [event for event, _ in rulebook(game).in_full]
        self.weights = [weight for _, weight in rulebook(game).in_full]
        self.total = sum(self.weights)
        self.by_digit = self.total <= _MOST_COLUMNS
        #: For each column, the index of its event; and for each event, its columns.
        self.event_of = [
            index
            for index, weight in enumerate(self.weights)
            for _ in range(weight if self.by_digit else 1)
        ]
        self.of_event: list[list[int]] = [[] for _ in self.events]
        for column, index in enumerate(self.event_of):
            self.of_event[index].append(column)
        self.per_word = next(n for n in (8, 4, 2, 1) if self.total**n <= 1 << 44)

    def from_words(self, words: NDArray[np.uint64]) -> NDArray[Any]:
        """Rows of words as rows of columns, ``per_word`` times as many."""
        count = self.per_word
        span = np.uint64(self.total**count)
        digits = words - words // span * span
        # Halve each number until it is one digit: narrow integers divide many at a time.
        while count > 1:
            count //= 2
            base = self.total**count
            high = digits // digits.dtype.type(base)
            digits -= high * digits.dtype.type(base)
            halves = np.empty((len(digits), 2, words.shape[1]), np.min_scalar_type(base))
            halves[:, 0], halves[:, 1] = high, digits
            digits = halves.reshape(-1, words.shape[1])
        if self.by_digit:
            return digits
        if self.total <= _MOST_LISTED:
            return self._column_of.take(digits)
        return np.searchsorted(np.cumsum(self.weights), digits.astype(np.int64), side="right")

    @cached_property
    def _column_of(self) -> NDArray[Any]:
        count = len(self.events)
        return np.arange(count, dtype=np.min_scalar_type(count)).repeat(self.weights)


class Stream:
    """The events of ``count`` sessions from ``first`` on, which must lie in one block."""

    def __init__(self, columns: Columns, seed: int, first: int, count: int, row: int = 0) -> None:
        self.columns, self.seed, self.count, self.row = columns, seed, count, row
        self.block, self.offset = divmod(first, BLOCK)
        assert self.offset + count <= BLOCK
        self.bits = self._bits()
        self.bits.advance(row * BLOCK + self.offset)
        self.largest_fit = (1 << 64) - (1 << 64) % columns.total**columns.per_word - 1

    def draw(self, rows: int, lanes: NDArray[np.int64] | None = None) -> NDArray[Any]:
        """The next ``rows`` words of each session, or of some, as ``columns[event, lane]``."""
        words = np.empty((rows, self.count if lanes is None else len(lanes)), np.uint64)
        for row in range(rows):
            raw = self.bits.random_raw(self.count)
            self.bits.advance(BLOCK - self.count)
            words[row] = raw if lanes is None else raw[lanes]
        if int(words.max()) > self.largest_fit:
            for row, index in np.argwhere(words > np.uint64(self.largest_fit)).tolist():
                lane = index if lanes is None else int(lanes[index])
                spares = iter(self._bits(self.row + row, self.offset + lane).random_raw, None)
                words[row, index] = next(word for word in spares if word <= self.largest_fit)
        self.row += rows
        return self.columns.from_words(words)

    def _bits(self, *key: int) -> PCG64DXSM:
        return PCG64DXSM(SeedSequence(self.seed, spawn_key=(self.block, *key)))


def spans(first: int, last: int, size: int) -> Iterator[tuple[int, int]]:
    """Cut a range of sessions into (first, count), at the multiples of ``size``."""
    while first < last:
        count = min(size - first % size, last - first)
        yield first, count
        first += count


def sessions(game: Game, seed: int, first: int, count: int) -> Iterator[Iterator[RandomEvent]]:
    """For a real table: the endless events of each session in turn."""
    columns, rows = Columns(game), 32
    event = [columns.events[index] for index in columns.event_of].__getitem__

    def later(session: int) -> Iterator[int]:
        stream = Stream(columns, seed, session, 1, rows)
        while True:
            yield from stream.draw(rows)[:, 0].tolist()

    for start, width in spans(first, first + count, 256):
        for lane, early in enumerate(Stream(columns, seed, start, width).draw(rows).T):
            yield map(event, chain(early.tolist(), later(start + lane)))
