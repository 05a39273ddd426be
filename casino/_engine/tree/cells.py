"""One array of integers holds a whole tree. A record is named by the place where it begins.

Each name here is a field's distance from that place. The record at 0 is all zeros: it stands for
no chips, no ruling and no answer.
"""

import numpy as np

from casino._engine.chain.arrays import enlarged

#: The most changes to the layout, and the most failures to pay, in one play.
MOST_CHANGES, MOST_FAILURES = 1000, 40

# What the loop is told to do; and what it comes back for.
RUN, STEP, REWIND = range(3)
NOTHING, PLAY, RESULT, STATE_ROW, STACK_ROW, ARRIVAL, TOO_LONG, TOO_MUCH, ROOM = range(9)

# The heading: first the session's settings, then where the loop has got to.
TARGET, FLOOR, LAST_EVENT, LAST_HAND, TRAILING, FINISH_HAND = range(8, 14)
#: The most events that a session may take: before its stop, and then in all.
LONGEST = 16
WIDTH, PARTS, FIRST_SPOT, LAST_SPOT, VERDICT, COUNTING, DRAWN = range(18, 25)
FREE, LANE, NODE, CALLS, CHANGES, FAILED_BEFORE, ANSWER, WANTED = range(25, 33)
#: Once ``FREE`` is past this, the loop comes back for more room.
FULL = 33
# Each change to the layout in this play, so that it can be seen as it was.
TRAIL = 40
REGISTER, WAS, WHEN, CHANGE = range(4)
# A hash table. An entry is three keys, the next entry of its bucket, and a value.
BUCKET_BITS = 17
BUCKETS = TRAIL + 2 * CHANGE * MOST_CHANGES
ONWARD, VALUE, ENTRY = 3, 4, 5

# A session's registers. Its memories follow, one for each part, and then its spots.
ZERO, PHASE, PART, EQUITY, CASH, PEAK, DRAWDOWN, WAGERED, EVENTS, HANDS, STOP, DEALT = range(12)
STATE, BEFORE, LAST_STEP, COLUMN, HAND_ENDED, ANY_UP, FAILURES, FAILED = range(12, 20)
MEMORIES = FAILED + MOST_FAILURES
PLAYING, DEALING, CLEARING, OVER = range(4)
# A spot is a bet with any odds behind it. It has a stack of chips, and the last event's move.
STACK, MOVE, ROW, SPOT = range(4)

# A stack or a move can be looked at in full, or in outline: without its amounts.
RAW, IN_FULL, OUTLINE = -1, 0, 1
WORTH, SEEN, HOME = 2, 3, 4
# A move goes on with the stacks that travel from it, up to a 0.
NET, STAKED, AFTER, TRAVELLERS = 2, 4, 5, 6

# A node of the tree has the branch that was taken last. Its others are in the hash table.
QUESTION, LAST_ANSWER, LAST_BRANCH, NODE_SIZE = range(4)
#: In place of a question. The answer is whether she left, and the branch is her next memory.
LEAF = -1
# A question looks at a list of (register, view), up to a 0: as they stood after so many calls.
# If that is one register as it stands now, it is also given as its glance and its view.
IS_CALL, AS_OF, CONTEXT, LOOKS_AT, GLANCE, VIEW = range(6)
# What a call comes to, for a range of cash. It goes on with (register, stack), up to a 0.
LOW, HIGH, OTHERWISE, RETURNS, UNPAID, PUTS = range(6)

# Enough cells for all that one play or one row can add.
_HEADROOM = 1 << 19


class Cells:
    """``margin`` is the most cells that the loop can add between two looks at ``FULL``."""

    def __init__(self, room: int, margin: int) -> None:
        self.array = np.zeros(BUCKETS, np.int64)
        # Python reads and writes single numbers much faster through a memoryview.
        self.at = self.array.data
        self.at[FREE] = BUCKETS + (1 << BUCKET_BITS)
        self._room = max(room, 1)
        self._beside = -8 * self.at[FREE]
        self._margin = margin
        self.make_room()

    def make_room(self) -> None:
        """Grow, if room is short. That replaces ``array`` and ``at``, so nobody may hold them."""
        wanted = self.at[FREE] + _HEADROOM
        if wanted > self.at[FULL]:
            self.array = enlarged(self.array, wanted + self._margin)
            self.at = self.array.data
            self.at[FULL] = len(self.array) - self._margin

    @property
    def used(self) -> float:
        """The share of the room."""
        return (8 * self.at[FREE] + self._beside) / self._room

    def add(self, *fields: int, spare: int = 0, beside: int = 0) -> int:
        """A new record. ``beside`` is about how many bytes Python keeps along with it."""
        at, record = self.at, self.at[FREE]
        if record + len(fields) + spare > at[FULL]:
            raise MemoryError("one play is too large to tabulate")
        at[FREE] += len(fields) + spare
        self._beside += beside
        for place, field in enumerate(fields, record):
            at[place] = field
        return record
