"""Looking one event ahead (a Bellman update), for every amount of money at once.

Positions that the player can move between freely, before the next event, make a **group**. All of
a group's positions are worth the same. So a table of values has a row for each group, and a column
for each amount of money. A table of choices has the same shape.
"""

from collections.abc import Callable
from graphlib import TopologicalSorter
from math import gcd
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from casino.core.session import Stops
from casino.search._best.positions import PositionGraph

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int32]

#: The choice to clear the layout and go home. Any other choice is the number of a position.
LEAVE = -1
# This many cells are worked on together, since they fit in a processor's cache.
_BLOCK_CELLS = 60_000


class Group(NamedTuple):
    """Positions that the player can move between freely."""

    row: int
    #: The group's positions, from the most costly to the least, in blocks that fit in the cache.
    blocks: list[Ints]
    #: The rows of the groups that the player can move to, but not back from.
    exits: list[int]
    #: Whether the group includes an empty layout.
    may_leave: bool


class Lookahead:
    """The positions as arrays, and the step that finds the best choices from later values.

    :param ceiling: The most that the player can have, and still be playing.
    :param goal: Gives what a final equity, in chips, is worth to the player.
    """

    def __init__(
        self, graph: PositionGraph, stops: Stops, ceiling: int, goal: Callable[[int], float]
    ) -> None:
        self.graph = graph
        self._stops = stops
        self._goal = goal
        self._goal_pages: dict[int, Floats] = {}

        nets = {transition.net for transitions in graph.transitions for transition in transitions}
        # Every equity differs from the bankroll by a multiple of this.
        self._step = gcd(*nets) or 1
        above_floor = 0 if stops.floor is None else stops.floor + 1
        least = above_floor + (stops.bankroll - above_floor) % self._step
        #: The equity of each column: every one with which the player may still be playing.
        self.amounts = range(least, ceiling + 1, self._step)
        self.width = len(self.amounts)

        #: The positions that the player can choose. The graph's others are only for run-outs.
        self.positions = graph.positions[: len(graph.transitions)]
        #: What each position costs.
        self.held = np.array([position.held for position in self.positions], float)
        first_columns = []
        for position in self.positions:
            needed = position.held if position.layout else stops.least_to_play
            first_columns.append(self._first_column_with(needed + stops.reserve))
        #: The first column in which the player can pay for each position.
        self.first_column = np.array(first_columns)

        #: The row of each position; and the groups, each after those that it leads to.
        self.row_of, self.groups = self._find_groups()
        self.shape = len(self.groups), self.width
        self._tabulate_transitions()
        #: What it is worth to leave with each amount.
        self.leaving = self._goals(0, self.width)

    def _tabulate_transitions(self) -> None:
        """Make arrays in which ``[p, t]`` is for transition ``t`` of position ``p``."""
        self._transition_counts = np.array([len(each) for each in self.graph.transitions])
        # A position with fewer transitions than the most is padded with chances of 0.
        is_real = np.arange(self._transition_counts.max()) < self._transition_counts[:, None]
        transitions = [transition for each in self.graph.transitions for transition in each]
        #: The chance of the transition.
        self.chance = np.zeros(is_real.shape)
        self.chance[is_real] = [transition.chance for transition in transitions]
        #: The row that it leads to.
        self.next_row = np.zeros(is_real.shape, np.int32)
        self.next_row[is_real] = self.row_of[[transition.target for transition in transitions]]
        #: How many columns it moves. Any move of a whole width or more leaves the table.
        self.shift = np.zeros(is_real.shape, np.int32)
        width = self.width
        step = self._step
        self.shift[is_real] = [max(-width, min(net // step, width)) for _, _, net in transitions]

    def stopping_values(self, *, last_event: bool = False) -> Floats:
        """For each position and amount, the part of its value that comes from stopping next.

        A transition stops the session if it leaves the table of amounts, or is the last event.
        """
        width = self.width
        step = self._step
        values = np.zeros((len(self.positions), width))
        for number, first in enumerate(self.first_column.tolist()):
            for chance, target, net in self.graph.transitions[number]:
                # Find the columns, from low to high, in which this transition stops the session.
                shift = net // step
                low = first
                high = width
                if not last_event:
                    if shift > 0:
                        low = max(width - shift, first)
                    else:
                        high = min(-shift, width)
                if low >= high:
                    continue
                gains = self.graph.run_out_gains(target) if self._stops.run_out else {0: 1.0}
                for gain, share in gains.items():
                    final_shift = shift + gain // step
                    goals = self._goals(low + final_shift, high + final_shift)
                    values[number, low:high] += chance * share * goals
            # The player cannot choose a position without the money for it.
            values[number, :first] = -np.inf
        return values

    def best(self, later: Floats, stopping: Floats, tie: float) -> tuple[Floats, Ints]:
        """The best value for each group and amount, and the choice that gets it.

        :param later: The table of values one event later.
        :param stopping: From :meth:`stopping_values`.
        :param tie: Between values this close, leaving is preferred to betting, and betting is
            preferred to sitting out.
        """
        width = self.width
        # ``shifted[row, width + n]`` is a row of ``later`` moved n columns, with 0 off the table.
        padded = np.pad(later, ((0, 0), (width, width)))
        shifted = sliding_window_view(padded, width, axis=1)
        best = np.full(self.shape, -np.inf)
        choices = np.full(self.shape, LEAVE, np.int32)

        def keep_the_better(row: int, first: int, values: Floats, candidates: Ints) -> None:
            np.copyto(choices[row, first:], candidates, where=values > best[row, first:] + tie)
            np.maximum(best[row, first:], values, out=best[row, first:])

        for row, blocks, exits, may_leave in self.groups:
            if may_leave:
                best[row] = self.leaving
            for block in blocks:
                first = self.first_column[block].min()
                values = stopping[block, first:]
                for index in range(self._transition_counts[block].max()):
                    rows = self.next_row[block, index]
                    term = shifted[rows, width + self.shift[block, index], first:]
                    term *= self.chance[block, index, None]
                    values += term
                highest = values.max(axis=0)
                # ``argmax`` finds the first position that ties, which has the largest stakes.
                winners = (values >= highest - tie).argmax(axis=0)
                keep_the_better(row, first, highest, block[winners])
            for exit_row in exits:
                keep_the_better(row, 0, best[exit_row], choices[exit_row])
        # A position that costs more than the player has is never reached, so any value will do.
        return np.where(best == -np.inf, self.leaving, best), choices

    def _first_column_with(self, chips: int) -> int:
        """The first column whose amount is at least this; or the width, if there is none."""
        rounded_up = (chips - self.amounts.start + self._step - 1) // self._step
        return min(max(rounded_up, 0), self.width)

    def _goals(self, low: int, high: int) -> Floats:
        """The goal for at most a width of columns, which may lie off the table on either side."""
        width = self.width
        pages = self._goal_pages
        page, start = divmod(low, width)
        end = start + high - low
        if page not in pages:
            pages[page] = self._goal_page(page)
        if end <= width:
            return pages[page][start:end]
        if page + 1 not in pages:
            pages[page + 1] = self._goal_page(page + 1)
        return np.concatenate([pages[page][start:], pages[page + 1][: end - width]])

    def _goal_page(self, page: int) -> Floats:
        """The goal for one width of columns. Page 0 is the table itself."""
        goals = []
        for column in range(page * self.width, (page + 1) * self.width):
            chips = self.amounts.start + column * self._step
            # The user's function is never asked about less than the player can end with.
            goals.append(self._goal(chips) if chips >= self._stops.reserve else 0.0)
        return np.array(goals)

    def _find_groups(self) -> tuple[Ints, list[Group]]:
        """The groups are the strongly connected components of the graph of restakes."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        restakes = self.graph.restakes
        size = len(restakes)
        sources = np.repeat(np.arange(size, dtype=np.int32), [len(each) for each in restakes])
        targets = np.array([target for each in restakes for target in each], np.int32)
        links = csr_array((np.ones(len(targets)), (sources, targets)), shape=(size, size))
        row_count, row_of = connected_components(links, connection="strong")

        exits: dict[int, list[int]] = {row: [] for row in range(row_count)}
        row_links = set(zip(row_of[sources].tolist(), row_of[targets].tolist(), strict=True))
        for row, other_row in sorted(row_links):
            if row != other_row:
                exits[row].append(other_row)

        members: list[list[int]] = [[] for _ in range(row_count)]
        costliest_first = np.argsort(-self.held, kind="stable").tolist()
        for number in costliest_first:
            members[row_of[number]].append(number)

        block_size = max(_BLOCK_CELLS // self.width, 16)
        groups = []
        for row in TopologicalSorter(exits).static_order():
            numbers = np.array(members[row], np.int32)
            block_starts = range(0, len(numbers), block_size)
            blocks = [numbers[start : start + block_size] for start in block_starts]
            cheapest = numbers[-1]
            groups.append(Group(row, blocks, exits[row], may_leave=not self.held[cheapest]))
        return row_of.astype(np.int32), groups
