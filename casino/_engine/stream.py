"""The random events of every session. Users publish seeds, so this layout must never change.

The events of a session depend only on the seed and the session's number. So they are the same on
every engine, and however a run is divided among workers.

- Sessions come in **blocks** of 65,536. Block ``b`` reads the raw 64-bit **words** of
  ``PCG64DXSM(SeedSequence(seed, spawn_key=(b,)))``.
- The words are read in **rows**. A row has one word for each session of the block.
- A word holds a session's next eight events, or fewer where the weights are large. They are its
  lowest **digits** in base ``total weight``, with the highest of those digits first.
- A word may be too large to give every digit the same chance. It is then replaced by the first word
  that is small enough in the stream whose key is ``(b, row, session in the block)``.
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

#: The number of sessions in a block.
BLOCK = 1 << 16
_DIFFERENT_WORDS = 1 << 64
# The digits take at most 44 of a word's 64 bits, so fewer than one word in a million is replaced.
_MOST_DIGIT_COMBINATIONS = 1 << 44

# Up to this total weight, there is a column for each digit, which saves a look-up in every step.
_MOST_COLUMNS = 64
# Up to this total weight, a digit's column is looked up in a list. That is quicker than a search.
_MOST_LISTED = 1 << 20

# For the table, events are drawn for this many sessions and this many rows at a time.
_SESSIONS_AT_ONCE = 256
_ROWS_AT_ONCE = 32


class Columns:
    """How a game's events are numbered. A fast engine's look-up tables have a column for each.

    If the total weight is small, a column is simply a digit, so an event of weight 2 has two
    columns. Otherwise each event has one column.
    """

    def __init__(self, game: Game) -> None:
        weighted_events = rulebook(game).weighted_events
        self.events = [event for event, _ in weighted_events]
        self.weights = [weight for _, weight in weighted_events]
        self.total = sum(self.weights)
        #: Whether there is a column for each digit.
        self.by_digit = self.total <= _MOST_COLUMNS
        #: How many events one word holds.
        self.per_word = next(n for n in (8, 4, 2, 1) if self.total**n <= _MOST_DIGIT_COMBINATIONS)

        #: For each column, the index of its event.
        self.event_of: list[int] = []
        #: For each event, its columns.
        self.of_event: list[list[int]] = []
        for index, weight in enumerate(self.weights):
            first = len(self.event_of)
            count = weight if self.by_digit else 1
            self.event_of += [index] * count
            self.of_event.append(list(range(first, first + count)))

    def from_words(self, words: NDArray[np.uint64]) -> NDArray[Any]:
        """Turn each row of words into ``per_word`` rows of column numbers."""
        session_count = words.shape[1]
        digits_in_each = self.per_word
        modulus = np.uint64(self.total**digits_in_each)
        # This is words % modulus. NumPy is quicker at dividing than at taking a remainder.
        numbers = words - words // modulus * modulus

        # Split each number into its high half and its low half, until each is a single digit.
        # The halves fit in narrower integers, of which a processor divides many at a time.
        while digits_in_each > 1:
            digits_in_each //= 2
            base = self.total**digits_in_each
            high = numbers // numbers.dtype.type(base)
            numbers -= high * numbers.dtype.type(base)
            halves = np.empty((len(numbers), 2, session_count), np.min_scalar_type(base))
            halves[:, 0] = high
            halves[:, 1] = numbers
            numbers = halves.reshape(-1, session_count)

        digits = numbers
        if self.by_digit:
            return digits
        if self.total <= _MOST_LISTED:
            return self._column_of_digit.take(digits)
        return np.searchsorted(np.cumsum(self.weights), digits.astype(np.int64), side="right")

    @cached_property
    def _column_of_digit(self) -> NDArray[Any]:
        count = len(self.events)
        return np.arange(count, dtype=np.min_scalar_type(count)).repeat(self.weights)


class Stream:
    """The events of ``count`` sessions from ``first`` on, which must lie in one block.

    :param row: The row of words at which to start.
    """

    def __init__(self, columns: Columns, seed: int, first: int, count: int, row: int = 0) -> None:
        self.count = count
        self._columns = columns
        self._seed = seed
        self._row = row
        self._block, self._offset = divmod(first, BLOCK)
        assert self._offset + count <= BLOCK
        self._generator = self._make_generator()
        self._generator.advance(row * BLOCK + self._offset)
        # Up to this word, every combination of digits occurs equally often.
        combinations = columns.total**columns.per_word
        self._largest_fair_word = _DIFFERENT_WORDS - _DIFFERENT_WORDS % combinations - 1

    def draw(self, rows: int, lanes: NDArray[np.int64] | None = None) -> NDArray[Any]:
        """The events in the next ``rows`` words of each session.

        :param lanes: The sessions that are wanted, counted from ``first``. By default, all are.
        :returns: Column numbers. The first index is the step, and the second is the session.
        """
        wanted = self.count if lanes is None else len(lanes)
        words = np.empty((rows, wanted), np.uint64)
        for row in range(rows):
            raw = self._generator.random_raw(self.count)
            # Skip the words of the block's other sessions.
            self._generator.advance(BLOCK - self.count)
            words[row] = raw if lanes is None else raw[lanes]
        if int(words.max()) > self._largest_fair_word:
            self._replace_unfair_words(words, lanes)
        self._row += rows
        return self._columns.from_words(words)

    def _replace_unfair_words(
        self, words: NDArray[np.uint64], lanes: NDArray[np.int64] | None
    ) -> None:
        """Replace each from a generator of its own, so that no other word has to move."""
        is_unfair = words > np.uint64(self._largest_fair_word)
        for row, index in np.argwhere(is_unfair).tolist():
            lane = index if lanes is None else int(lanes[index])
            spares = self._make_generator(self._row + row, self._offset + lane)
            word = spares.random_raw()
            while word > self._largest_fair_word:
                word = spares.random_raw()
            words[row, index] = word

    def _make_generator(self, *key: int) -> PCG64DXSM:
        return PCG64DXSM(SeedSequence(self._seed, spawn_key=(self._block, *key)))


def spans(first: int, last: int, size: int) -> Iterator[tuple[int, int]]:
    """Cut a range of sessions at the multiples of ``size``. Each piece is ``(first, count)``."""
    while first < last:
        to_next_multiple = size - first % size
        count = min(to_next_multiple, last - first)
        yield first, count
        first += count


def sessions(game: Game, seed: int, first: int, count: int) -> Iterator[Iterator[RandomEvent]]:
    """For each of ``count`` sessions from ``first`` on, an endless iterator of its events."""
    columns = Columns(game)
    event_in_column = [columns.events[index] for index in columns.event_of].__getitem__

    def later_columns(session: int) -> Iterator[int]:
        stream = Stream(columns, seed, session, count=1, row=_ROWS_AT_ONCE)
        while True:
            yield from stream.draw(_ROWS_AT_ONCE)[:, 0].tolist()

    # The first rows are drawn for many sessions at once. A long session then draws its own.
    for start, width in spans(first, first + count, _SESSIONS_AT_ONCE):
        first_rows = Stream(columns, seed, start, width).draw(_ROWS_AT_ONCE)
        for lane, early_columns in enumerate(first_rows.T):
            all_columns = chain(early_columns.tolist(), later_columns(start + lane))
            yield map(event_in_column, all_columns)
