"""Counting how often sessions take each step of a chain, to find what each bet costs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain import arrays
from casino._engine.chain.arrays import Arrays, Ints
from casino._engine.chain.chain import Chain
from casino._engine.chain.walk import ChainWalk, Loop, Review
from casino._stats.census import Census, count, from_rows


def _slots_in_use(chain: Chain) -> int:
    return len(chain.positions) * chain.width


def _grown_to_fit(chain: Chain, counts: Ints) -> Ints:
    """The same counts, in an array that has an item for each slot that the chain now has."""
    slots = _slots_in_use(chain)
    if len(counts) >= slots:
        return counts
    return arrays.enlarged(counts, slots)


class TransitionCounts:
    """How often the walks along one chain met each event at each node.

    A step from a position that a full chain had no room for goes straight into a census.
    """

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._by_slot = np.zeros(0, np.int64)
        self._off_chain = Census()

    def walk(self, chain: Chain, seed: int, first: int, count: int, review: Review) -> ChainWalk:
        """A walk whose steps are added here once it has run. One that raises adds none."""
        return _CountedWalk(self, chain, seed, first, count, review)

    def add(self, by_slot: Ints, off_chain: Census) -> None:
        """Add the counts of one walk."""
        slots = _slots_in_use(self._chain)
        self._by_slot = _grown_to_fit(self._chain, self._by_slot)
        self._by_slot[:slots] += _grown_to_fit(self._chain, by_slot)[:slots]
        self._off_chain.update(off_chain)

    def census(self) -> Census:
        """How often each wager stood for each event, in all the walks so far."""
        chain = self._chain
        by_slot = _grown_to_fit(chain, self._by_slot)[: _slots_in_use(chain)]
        by_node = by_slot.reshape(-1, chain.width)
        rows = (
            (position.state, position.layout, counts)
            for position, counts in zip(chain.positions, by_node, strict=True)
        )
        events = [chain.columns.events[index] for index in chain.columns.event_of]
        census = from_rows(events, rows)
        census.update(self._off_chain)
        return census


class _CountedWalk(ChainWalk):
    """A walk that gives its loop one event at a time, and counts the lanes' slots before each."""

    def __init__(
        self,
        totals: TransitionCounts,
        chain: Chain,
        seed: int,
        first: int,
        count: int,
        review: Review,
    ) -> None:
        super().__init__(chain, seed, first, count, review)
        self._totals = totals

    def run(self, advance: Loop) -> None:
        by_slot = np.zeros(0, np.int64)
        off_chain = Census()

        def count_and_advance(
            chain_arrays: Arrays, lanes: Ints, columns: NDArray[Any], row: int, played: int
        ) -> tuple[int, Ints]:
            nonlocal by_slot
            by_slot = _grown_to_fit(self.chain, by_slot)
            np.add.at(by_slot, lanes[arrays.NODE] + columns[row], 1)
            self._count_off_chain(off_chain, columns[row])
            return advance(chain_arrays, lanes, columns[: row + 1], row, played)

        super().run(count_and_advance)
        self._totals.add(by_slot, off_chain)

    def _count_off_chain(self, census: Census, column_of_lane: NDArray[Any]) -> None:
        """Count the next event of each lane that is at a position with no node."""
        chain = self.chain
        columns = chain.columns
        is_off_chain = self.lanes[arrays.NODE] == chain.off_chain_node
        for lane in np.flatnonzero(is_off_chain).tolist():
            session = int(self.sessions[lane])
            position = chain.position(self._off_chain_places[session])
            event = columns.events[columns.event_of[column_of_lane[lane]]]
            count(census, position.state, position.layout.values(), event)
