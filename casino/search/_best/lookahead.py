"""Looking one event ahead, for every amount of money at once.

Positions that she can move between freely, before the next event, make a *group*: they are all
worth the same. A table of values has a row for each group, and a column for each amount.
"""

from collections.abc import Callable
from graphlib import TopologicalSorter
from math import gcd
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from casino.core.session import Stops
from casino.search._best.positions import Positions

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int32]

#: The choice to clear the layout and go home. Any other is the number of a position.
LEAVE = -1
# So many cells are worked on together: they fit in a processor's cache.
_BLOCK = 60_000


class Group(NamedTuple):
    row: int
    #: Its positions, the boldest first.
    blocks: list[Ints]
    #: The groups that she can move to, but not back from.
    onward: list[int]
    may_leave: bool


class Lookahead:
    """``goal`` gives what a final equity, in chips, is worth to her."""

    def __init__(
        self, positions: Positions, stops: Stops, ceiling: int, goal: Callable[[int], float]
    ) -> None:
        self.positions, self._stops, self._goal = positions, stops, goal
        self._pages: dict[int, Floats] = {}
        outcomes = positions.outcomes
        self._step = step = gcd(*{net for each in outcomes for _, _, net in each}) or 1
        least = 0 if stops.floor is None else stops.floor + 1
        #: Each equity with which she may still be playing.
        self.amounts = range(least + (stops.bankroll - least) % step, ceiling + 1, step)
        self.width = width = len(self.amounts)

        made = positions.all[: len(outcomes)]
        self.held = np.array([position.held for position in made], float)
        needs = ((held if layout else stops.least_to_play) for _, layout, held in made)
        #: The first column in which she can pay for each position.
        self.first = np.array([self._column_of(need + stops.reserve) for need in needs])
        self.group_of, self.groups = self._grouped()
        self.shape = len(self.groups), width

        #: For each position's outcomes: the chance, the row after it, and the columns moved.
        self._counts = np.array([*map(len, outcomes)])
        there = np.arange(self._counts.max()) < self._counts[:, None]
        flat = [outcome for each in outcomes for outcome in each]
        self.chance = np.zeros(there.shape)
        self.row, self.shift = np.zeros((2, *there.shape), np.int32)
        self.chance[there] = [chance for chance, _, _ in flat]
        self.row[there] = self.group_of[[after for _, after, _ in flat]]
        self.shift[there] = [max(-width, min(net // step, width)) for _, _, net in flat]
        #: What it is worth to leave with each amount.
        self.leaving = self._goals(0, width)

    def stopping(self, *, last_event: bool = False) -> Floats:
        """For each position and amount, the worth of the outcomes that stop the session."""
        width, step = self.width, self._step
        worth = np.zeros((len(self.first), width))
        for number, first in enumerate(self.first.tolist()):
            for chance, after, net in self.positions.outcomes[number]:
                shift = net // step
                if last_event:
                    low, high = first, width
                elif shift > 0:
                    low, high = max(width - shift, first), width
                else:
                    low, high = first, min(-shift, width)
                if low < high:
                    gains = self.positions.run_out(after) if self._stops.run_out else {0: 1.0}
                    for gain, share in gains.items():
                        moved = shift + gain // step
                        goals = self._goals(low + moved, high + moved)
                        worth[number, low:high] += chance * share * goals
            # She cannot choose what she cannot pay for.
            worth[number, :first] = -np.inf
        return worth

    def best(self, values: Floats, stopping: Floats, tie: float) -> tuple[Floats, Ints]:
        """The most that can be had from each group and amount, and the choice that gets it, if
        ``values`` is what they are worth an event later. Within ``tie``, she would rather leave
        than bet, and rather bet than sit out."""
        width = self.width
        padded = np.pad(values, ((0, 0), (width, width)))
        shifted = sliding_window_view(padded, width, axis=1)
        best, choices = np.full(self.shape, -np.inf), np.full(self.shape, LEAVE, np.int32)

        def offer(row: int, first: int, worth: Floats, choice: Ints) -> None:
            np.copyto(choices[row, first:], choice, where=worth > best[row, first:] + tie)
            np.maximum(best[row, first:], worth, out=best[row, first:])

        for row, blocks, onward, may_leave in self.groups:
            if may_leave:
                best[row] = self.leaving
            for block in blocks:
                first = self.first[block].min()
                worth = stopping[block, first:]
                for k in range(self._counts[block].max()):
                    later = shifted[self.row[block, k], width + self.shift[block, k], first:]
                    later *= self.chance[block, k, None]
                    worth += later
                most = worth.max(axis=0)
                offer(row, first, most, block[(worth >= most - tie).argmax(axis=0)])
            for other in onward:
                offer(row, 0, best[other], choices[other])
        # Nobody is in a position that costs more than she has, so any value will do there.
        return np.where(best == -np.inf, self.leaving, best), choices

    def _column_of(self, chips: int) -> int:
        return min(max(-((self.amounts.start - chips) // self._step), 0), self.width)

    def _goals(self, low: int, high: int) -> Floats:
        """The goal for these columns, which may lie beyond the table on either side."""
        # It is asked a table's width at a time, and never about less than she can end with.
        width, pages = self.width, self._pages
        for page in range(low // width, (high - 1) // width + 1):
            if page not in pages:
                chips = (self.amounts.start + (page * width + n) * self._step for n in range(width))
                least = self._stops.reserve
                pages[page] = np.array([self._goal(x) if x >= least else 0.0 for x in chips])
        page, start = divmod(low, width)
        if start + high - low <= width:
            return pages[page][start : start + high - low]
        return np.concatenate([pages[page][start:], pages[page + 1][: start + high - low - width]])

    def _grouped(self) -> tuple[Ints, list[Group]]:
        """Each position's row, and the groups, with each after those that it leads to."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        moves = self.positions.moves
        start = np.repeat(np.arange(len(moves), dtype=np.int32), [*map(len, moves)])
        end = np.array([to for each in moves for to in each], np.int32)
        links = csr_array((np.ones(len(end)), (start, end)), shape=(len(moves),) * 2)
        count, rows = connected_components(links, connection="strong")
        onward: dict[int, list[int]] = {row: [] for row in range(count)}
        for row, other in sorted({*zip(rows[start].tolist(), rows[end].tolist(), strict=True)}):
            if row != other:
                onward[row].append(other)
        members: list[list[int]] = [[] for _ in range(count)]
        for number in np.argsort(-self.held, kind="stable").tolist():
            members[rows[number]].append(number)
        size = max(_BLOCK // self.width, 16)
        groups = []
        for row in TopologicalSorter(onward).static_order():
            numbers = np.array(members[row], np.int32)
            blocks = [numbers[at : at + size] for at in range(0, len(numbers), size)]
            groups.append(Group(row, blocks, onward[row], not self.held[numbers[-1]]))
        return rows.astype(np.int32), groups
