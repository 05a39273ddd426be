"""Counting how often sessions take each step of a chain, to find what each bet costs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain import arrays as a
from casino._engine.chain.arrays import Arrays, Ints
from casino._engine.chain.chain import Chain
from casino._engine.chain.walk import Loop, Walk
from casino._stats.census import Census, count, from_rows


def _covering(chain: Chain, counts: Ints) -> Ints:
    """The same counts, with a place for each slot that the chain now has."""
    used = len(chain.positions) * chain.width
    return counts if len(counts) >= used else a.enlarged(counts, used)


class TransitionCounts:
    """How often the walks along one chain took each of its slots, and what they did off it."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._taken = np.zeros(0, np.int64)
        self._off_chain = Census()

    def walk(self, *as_for_a_walk: Any) -> Walk:
        """A walk that is counted here once it has run. One that gives up is not."""
        return _CountedWalk(self, *as_for_a_walk)

    def add(self, taken: Ints, off_chain: Census) -> None:
        self._taken = _covering(self._chain, self._taken)
        used = len(self._chain.positions) * self._chain.width
        self._taken[:used] += _covering(self._chain, taken)[:used]
        self._off_chain.update(off_chain)

    def census(self) -> Census:
        positions, width = self._chain.positions, self._chain.width
        columns = self._chain.columns
        taken = _covering(self._chain, self._taken)[: len(positions) * width].reshape(-1, width)
        rows = ((at.state, at.layout, row) for at, row in zip(positions, taken, strict=True))
        census = from_rows([columns.events[index] for index in columns.event_of], rows)
        census.update(self._off_chain)
        return census


class _CountedWalk(Walk):
    def __init__(self, transition_counts: TransitionCounts, *as_for_a_walk: Any) -> None:
        super().__init__(*as_for_a_walk)
        self._transition_counts = transition_counts

    def run(self, advance: Loop) -> None:
        taken = np.zeros(0, np.int64)
        off_chain = Census()

        def one_event(
            arrays: Arrays, lanes: Ints, columns: NDArray[Any], row: int, played: int
        ) -> tuple[int, Ints]:
            nonlocal taken
            taken = _covering(self.chain, taken)
            np.add.at(taken, lanes[a.NODE] + columns[row], 1)
            self._count_off_chain(off_chain, columns[row])
            return advance(arrays, lanes, columns[: row + 1], row, played)

        super().run(one_event)
        self._transition_counts.add(taken, off_chain)

    def _count_off_chain(self, census: Census, column: NDArray[Any]) -> None:
        columns = self.chain.columns
        for lane in np.flatnonzero(self.lanes[a.NODE] == self.chain.off).tolist():
            state, layout, _ = self.chain.position(self._off[int(self.sessions[lane])])
            count(census, state, layout.values(), columns.events[columns.event_of[column[lane]]])
