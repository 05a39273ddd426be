"""A chain of positions as arrays of integers, so that a loop can follow it without Python objects.

A **node** is a position just before an event, and a **column** is a number for one of the events.
A **move** is what one event does at one node. It leads to a **landing**, where the strategy makes
a **choice** that depends on the equity. A step of a session goes like this::

    move = slots[node + column]
    equity += cells[move + NET]
    if cells[move + LOW] <= equity < cells[move + HIGH]:
        node = cells[move + NEXT]

That is the move's **usual case**. In any other case the loop tests the session's stops, and then
searches the sorted ``choices`` for the move's landing.

The constants are plain module-level integers, since numba compiles those in.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino._stats.aggregate import STOPS
from casino.core import CasinoError, Stop
from casino.core.session import Stops

Ints = NDArray[np.int64]

# ---- A move is known by the index in ``cells`` of its first field. Money is in chips. ----

NET = 0  # The change in equity.
MOVE_WAGERED = 1  # The stakes that it decides.
LOW = 2  # The usual case holds from this equity, after the event...
HIGH = 3  # ...up to this one, but not including it.
NEXT = 4  # The next node in the usual case.
MOVE_HAND_ENDED = 5  # 1 if it ends a hand.
LANDING = 6  # The number of its landing.
RUN_OUT = 7  # The node where the run-out begins, if the session stops here.
FIELDS = 8  # A move fills exactly one 64-byte cache line.

# Two special moves.
MISSING = 0  # The move that is not known yet.
IDLE = FIELDS  # The move that does nothing, for a session that is over.

# Two special nodes.
DONE = 0  # The node of a session that is over.
UNKNOWN = -1  # In place of a node that is not known yet.

# ---- The rows of ``choices``, which has a column for each choice, in the order of the keys ----

CHOICE_KEY = 0  # ``landing << EQUITY_BITS | low``, where ``low`` is the least equity for it.
CHOICE_HIGH = 1  # It holds up to this equity, but not including it.
CHOICE_NODE = 2  # The next node.
CHOICE_STOP = 3  # The code of the stop that follows the play, or 0.
EQUITY_BITS = 42

# ---- The rows of ``lanes``. A lane is one column of it: the variables of one session. ----

NODE = 0
EQUITY = 1
RUNNING_PEAK = 2  # The highest equity so far.
RUNNING_DRAWDOWN = 3  # The largest fall from a peak so far.
HANDS = 4  # How many hands have ended. The stop sets it to -1, so that it cannot meet the limit.
WAGERED = 5
# The rest are written once, when the session stops. Its lane then goes on through the run-out.
STOP = 6  # The code of the stop, or 0 until then.
EVENTS = 7
PEAK = 8
DRAWDOWN = 9
_LANE_ROWS = 10

# ---- The codes of the stops ----

BY_LEAVING = STOPS.index(Stop.LEFT)
BY_TARGET = STOPS.index(Stop.TARGET)
BY_FLOOR = STOPS.index(Stop.FLOOR)
BY_TRAILING = STOPS.index(Stop.TRAILING)
BY_EVENTS = STOPS.index(Stop.EVENTS)
BY_HANDS = STOPS.index(Stop.HANDS)

# ---- Overflow ----

# No sum can overflow while each step is within the first bound, and the sums are checked against
# the second at least every 4,096 steps.
MOST_PER_STEP = 1 << 48
MOST_IN_ALL = 1 << 61
#: Stands for infinity: no amount and no count ever reaches it.
NEVER = 1 << 62


class TooRich(CasinoError):
    """The sums would not fit the arrays."""

    def __str__(self) -> str:
        return 'these amounts are too large for 64-bit integers: simulate with engine="table"'


class Bounds(NamedTuple):
    """A session's stops as plain integers. A stop that it lacks gets a value that is never met."""

    target: int
    floor: int
    events: int
    hands: int
    trailing: int
    #: 1 if the count of events runs on to the end of the hand, or else 0.
    finish_hand: int

    @classmethod
    def of(cls, stops: Stops) -> "Bounds":
        return cls(
            target=_upper_bound(stops.target),
            floor=-1 if stops.floor is None else min(stops.floor, NEVER),
            events=_upper_bound(stops.events),
            hands=_upper_bound(stops.hands),
            trailing=_upper_bound(stops.trailing),
            finish_hand=int(stops.finish_hand),
        )


def _upper_bound(limit: int | None) -> int:
    if not limit:
        return NEVER
    return min(limit, NEVER)


def new_lanes(count: int) -> Ints:
    """Lanes of zeros for this many sessions. They are a view of a wider array."""
    # Rows that lie a power of two apart compete for the same lines of the processor's cache. So
    # each row is padded to a multiple of 512 numbers, and then by nine cache lines more.
    padding = -count % 512 + 72
    return np.zeros((_LANE_ROWS, count + padding), np.int64)[:, :count]


def enlarged(array: Ints, least: int) -> Ints:
    """A copy with zeros after it, half as long again as ``least``. It starts on a cache line."""
    padded = np.zeros(least + least // 2 + FIELDS, np.int64)
    address = padded.ctypes.data
    to_next_cache_line = -address // padded.itemsize % FIELDS
    larger = padded[to_next_cache_line:]
    larger[: len(array)] = array
    return larger


class Arrays:
    """The ``slots``, ``cells`` and ``choices`` of one chain.

    Each array is replaced when it grows, so look it up again after adding anything.

    :param width: How many columns the game has, and so how many slots a node has.
    """

    def __init__(self, width: int, bounds: Bounds) -> None:
        self.bounds = bounds
        # At first there are two nodes, DONE and "off the chain", and two moves, MISSING and IDLE.
        self._use_slots(np.zeros(2 * width, np.int64))
        self._use_cells(np.zeros(2 * FIELDS, np.int64))
        # The first choice belongs to no landing, so that every search finds something.
        self.choices = np.array([[-1], [0], [UNKNOWN], [0]], np.int64)
        self._new_choices: list[tuple[int, int, int, int]] = []
        #: Whether any move's usual case has an upper bound.
        self.has_highs = False

        # MISSING has no usual case, and leads to no known node.
        self.cell[MISSING + LOW] = NEVER
        self.cell[MISSING + NEXT] = UNKNOWN
        self.cell[MISSING + RUN_OUT] = UNKNOWN
        # IDLE leads from DONE to DONE, whatever the equity.
        self.cell[IDLE + HIGH] = NEVER
        self.slots[DONE:width] = IDLE

    def make_room_for_slots(self, count: int) -> None:
        """Make sure that there are at least this many slots."""
        if count > len(self.slots):
            self._use_slots(enlarged(self.slots, count))

    def _use_slots(self, slots: Ints) -> None:
        self.slots = slots
        # Python reads and writes single numbers much faster through a memoryview.
        self.slot = slots.data

    def _use_cells(self, cells: Ints) -> None:
        self.cells = cells
        self.cell = cells.data
        #: The same cells as ``moves[field][move]``.
        self.moves = [cells[field:] for field in range(FIELDS)]

    def add_move(self, move: int, net: int, wagered: int, hand_ended: bool, landing: int) -> None:
        """Write a new move, which has no usual case yet."""
        if move + FIELDS > len(self.cells):
            self._use_cells(enlarged(self.cells, move + FIELDS))
        cell = self.cell
        cell[move + NET] = net
        cell[move + MOVE_WAGERED] = wagered
        cell[move + LOW] = NEVER
        cell[move + HIGH] = 0
        cell[move + NEXT] = UNKNOWN
        cell[move + MOVE_HAND_ENDED] = hand_ended
        cell[move + LANDING] = landing
        cell[move + RUN_OUT] = UNKNOWN

    def set_usual(self, move: int, low: int, high: int | float, node: int) -> None:
        """Give a move its usual case, cut off where the session would stop."""
        cell = self.cell
        cell[move + LOW] = min(max(low, self.bounds.floor + 1), NEVER)
        cell[move + HIGH] = int(min(high, self.bounds.target))
        cell[move + NEXT] = node
        if cell[move + HIGH] < NEVER:
            self.has_highs = True

    def set_run_out(self, move: int, node: int) -> None:
        """Give a move of a run-out its next node, which no amount of money changes."""
        cell = self.cell
        cell[move + LOW] = 0
        cell[move + HIGH] = NEVER
        cell[move + NEXT] = node

    def add_choice(self, landing: int, low: int, high: int | float, node: int, stop: int) -> None:
        """Queue a choice for :meth:`sort_in_choices`."""
        # An equity too large for a key is left out. The loops then ask the chain, which has it.
        if low < 1 << EQUITY_BITS:
            key = landing << EQUITY_BITS | low
            self._new_choices.append((key, int(min(high, NEVER)), node, stop))

    def sort_in_choices(self) -> None:
        """Insert the queued choices, once there are enough of them to pay for copying the array."""
        if len(self._new_choices) * 500 >= self.choices.shape[1]:
            new = np.array(sorted(self._new_choices), np.int64).T
            indices = np.searchsorted(self.choices[CHOICE_KEY], new[CHOICE_KEY])
            self.choices = np.ascontiguousarray(np.insert(self.choices, indices, new, axis=1))
            self._new_choices.clear()

    def forget_moves(self, width: int, slots: int) -> None:
        """Drop every choice, and empty the first ``slots`` slots, but for those of ``DONE``."""
        self.slots[width:slots] = MISSING
        self.choices = self.choices[:, :1].copy()
        self._new_choices.clear()
