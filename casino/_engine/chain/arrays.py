"""A chain as integer arrays, for the loops.

``slots[node + column]`` is the move for an event at a node. A move's ``NEXT`` node holds while
equity is in ``[LOW, HIGH)``: that is the common case, and takes one look-up. Otherwise the loop
looks for a stop, and then among the sorted ``choices`` of the move's landing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino._stats.aggregate import STOPS
from casino.core import CasinoError, Stop
from casino.core.session import Stops

Ints = NDArray[np.int64]

# A move is the place in ``cells`` where its fields begin; they fill one cache line. ``OUT`` is
# the node where the run-out begins, if the session stops here.
FIELDS = 8
NET, WAGER, LOW, HIGH, NEXT, HAND, LANDING, OUT = range(FIELDS)
# The rows of ``choices``. Its keys are ``landing << EQUITY_BITS | low``.
KEY, UNTIL, THEN, WHY = range(4)
EQUITY_BITS = 42
# The rows of ``lanes``, which has a column for each session that is being walked.
NODE, EQUITY, TOP, FALL, HANDS, WAGERED, STOP, EVENTS, PEAK, DRAWDOWN = range(10)

#: The node of a session that is over; and the mark of a node that is not known yet.
DONE, UNKNOWN = 0, -1
#: The move that is not known yet, and the one that does nothing.
MISSING, IDLE = 0, FIELDS

BY_LEAVING = STOPS.index(Stop.LEFT)
BY_TARGET, BY_FLOOR, BY_TRAILING, BY_EVENTS, BY_HANDS = (
    STOPS.index(stop) for stop in (Stop.TARGET, Stop.FLOOR, Stop.TRAILING, Stop.EVENTS, Stop.HANDS)
)

# No sum can overflow while each step is within one bound, and sums are checked against the
# other at least every 4,096 steps.
MOST_PER_STEP, MOST_IN_ALL = 1 << 48, 1 << 61
NEVER = 1 << 62


class TooRich(CasinoError):
    """The sums would not fit the arrays."""

    def __str__(self) -> str:
        return 'these amounts are too large for 64-bit integers: simulate with engine="table"'


class Bounds(NamedTuple):
    """A session's stops as plain integers: one that it lacks is never reached."""

    target: int
    floor: int
    events: int
    hands: int
    trailing: int
    #: 1 if the count of events runs on to the end of the hand, or else 0.
    finish_hand: int

    @classmethod
    def of(cls, stops: Stops) -> "Bounds":
        limits = stops.target, stops.events, stops.hands, stops.trailing
        target, events, hands, trailing = (min(limit or NEVER, NEVER) for limit in limits)
        floor = -1 if stops.floor is None else min(stops.floor, NEVER)
        return cls(target, floor, events, hands, trailing, int(stops.finish_hand))


def new_lanes(count: int) -> Ints:
    """Rows that lie a power of two apart fight over the cache, so these are padded."""
    return np.zeros((DRAWDOWN + 1, count + -count % 512 + 72), np.int64)[:, :count]


def enlarged(array: Ints, least: int) -> Ints:
    """A copy with zeros after it, half as long again as ``least``. It starts on a cache line."""
    padded = np.zeros(least + least // 2 + FIELDS, np.int64)
    larger = padded[-padded.ctypes.data // 8 % FIELDS :]
    larger[: len(array)] = array
    return larger


class Arrays:
    """``slots`` and ``cells`` are replaced as they grow, so look them up again after adding."""

    def __init__(self, width: int, bounds: Bounds) -> None:
        self.bounds = bounds
        self._use_slots(np.zeros(2 * width, np.int64))
        self._use_cells(np.zeros(2 * FIELDS, np.int64))
        # The first choice belongs to no landing, so that every search finds something.
        self.choices = np.array([[-1], [0], [UNKNOWN], [0]], np.int64)
        self._new_choices: list[tuple[int, int, int, int]] = []
        self.cell[MISSING + NEXT] = self.cell[MISSING + OUT] = UNKNOWN
        self.cell[MISSING + LOW] = self.cell[IDLE + HIGH] = NEVER
        #: Whether any move's common case has an upper bound.
        self.has_highs = False
        self.slots[DONE:width] = IDLE

    def make_room_for_slots(self, count: int) -> None:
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
        if move + FIELDS > len(self.cells):
            self._use_cells(enlarged(self.cells, move + FIELDS))
        self.cell[move + NET], self.cell[move + WAGER] = net, wagered
        self.cell[move + HAND] = hand_ended
        self.cell[move + LOW], self.cell[move + HIGH], self.cell[move + NEXT] = NEVER, 0, UNKNOWN
        self.cell[move + LANDING], self.cell[move + OUT] = landing, UNKNOWN

    def set_usual(self, move: int, low: int, high: int | float, node: int) -> None:
        """Give a move its common case, cut off where the session would stop."""
        self.cell[move + LOW] = min(max(low, self.bounds.floor + 1), NEVER)
        self.cell[move + HIGH] = int(min(high, self.bounds.target))
        self.cell[move + NEXT] = node
        self.has_highs |= self.cell[move + HIGH] < NEVER

    def set_run_out(self, move: int, node: int) -> None:
        """Give a move of a run-out its next node, which no amount of money changes."""
        self.cell[move + LOW], self.cell[move + HIGH], self.cell[move + NEXT] = 0, NEVER, node

    def add_choice(self, landing: int, low: int, high: int | float, node: int, stop: int) -> None:
        # A choice too rich for a key is still known to the chain, which the loops fall back on.
        if low < 1 << EQUITY_BITS:
            self._new_choices.append(
                (landing << EQUITY_BITS | low, int(min(high, NEVER)), node, stop)
            )

    def sort_in_choices(self) -> None:
        """Show the loops the new choices, once there are enough to pay for the copy."""
        if len(self._new_choices) * 500 >= self.choices.shape[1]:
            new = np.array(sorted(self._new_choices), np.int64).T
            places = np.searchsorted(self.choices[KEY], new[KEY])
            self.choices = np.ascontiguousarray(np.insert(self.choices, places, new, axis=1))
            self._new_choices.clear()

    def forget_moves(self, width: int, slots: int) -> None:
        self.slots[width:slots] = MISSING
        self.choices = self.choices[:, :1].copy()
        self._new_choices.clear()
