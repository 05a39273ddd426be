"""The memory layout of the tree engine: every kind of record, and the array that holds them.

The tree engine records what a strategy asks and does, so that compiled code can repeat it.
Compiled code cannot use Python objects. So all that the engine learns is kept in one array of
64-bit integers. Each integer is a **cell**. A **record** is a run of cells, like a C struct, and
its **address** is the index of its first cell. A field's constant is its offset in the record, so
``cell[node + NODE_QUESTION]`` means ``node.question``. To hold a record is to hold its address.

The array has five regions::

    | null record | header | undo log | hash buckets | records, in the order made ... | free |
    0             8        UNDO_LOG   BUCKETS                                         NEXT_FREE

Address 0 is the **null record**. It stands for no chips, no move and no answer. Reading a field of
it gives 0, which spares the loop many tests. (``STACK_SEEN`` is the one field written there.)

These terms are used throughout the package:

lane
    The variables of one session, as a row of a second array. Each variable is a **register**.
run-out
    The events after a session's stop, which decide the bets that are part-way.
census
    A count of how often each stack stood for an event, for the report of costs.
column
    A number for one of the events that may come, such as a throw of 3-4.
spot
    A place on the layout for one bet, and for any odds behind that bet.
stack
    The wagers on one spot, such as "pass 10 with odds of 30".
move
    What one event does to one stack.
part
    One of the strategy's independent parts. Each has its own memory, and they play in turn.
play
    One call of a part's code, before an event.
question
    One thing that a play asks of its player. It is either a **reading**, such as
    ``player.state``, or a **method call**, such as ``player.keep("pass", 10)``.
count
    A number of the scorecard that a strategy has asked for, such as ``player.misses("red")``.
id
    An address that only names a Python value, so that the loop can compare values as integers.

The constants are plain module-level integers, since numba compiles those in.
"""

import numpy as np

from casino._engine.chain.arrays import enlarged

# ---- Limits ----

#: The most changes to the layout in one play.
MOST_CHANGES = 1000
#: The most method calls in one turn that may leave the player unable to pay.
MOST_UNPAID = 40
#: The most counts that a strategy may ask for. Each one is advanced after every event.
MOST_COUNTS = 200

# ---- The commands that the loop takes ----

RUN = 0  # Play on, until the events run out or something is missing.
STEP = 1  # Answer the question at the current node, and move to its branch.
REWIND = 2  # Undo the current part's play so far, and go back to its root.

# ---- What the loop returns: the thing that it needs before it can go on ----

NEEDS_NOTHING = 0
NEEDS_PLAY = 1  # It reached a blank node, so the strategy's own code must run.
NEEDS_RESULT = 2  # A method call, or the stop question, has no result for this situation.
NEEDS_TRANSITIONS = 3  # The state record has not been filled in.
NEEDS_ROW = 4  # A stack has no row of moves for this state.
NEEDS_ARRIVAL = 5  # A travelling bet has not met the stack on its new spot before.
TOO_LONG = 6  # The session should have ended long ago.
TOO_MUCH = 7  # The amounts could overflow, or a play has passed one of the limits above.
NEEDS_ROOM = 8  # The array must grow.
NEEDS_COUNT = 9  # A count has not gone on from its present value after such an event.

# ---- The header. These constants are addresses, not offsets. ----

# When a session stops. These six are the fields of ``Bounds``, in the same order.
TARGET = 8
FLOOR = 9
EVENT_LIMIT = 10
HAND_LIMIT = 11
TRAILING = 12
FINISH_HAND = 13

# What the scorecard needs.
BANKROLL = 14  # What each session starts with.
KEEPS_SCORE = 15  # 1 once the strategy has asked for any part of its scorecard.

# When a session is ``TOO_LONG``. The loop relies on these two being neighbours.
MOST_EVENTS = 16  # The most events before the session's stop.
MOST_EVENTS_WITH_RUN_OUT = 17  # The most events in all.

# What Python tells the loop.
COLUMN_COUNT = 18  # How many columns the game has.
PART_COUNT = 19  # How many parts the strategy has.
SPOTS_START = 20  # The first register of the first spot.
SPOTS_END = 21  # The register after the last spot. It grows as new bets are met.
STOP_QUESTION = 22  # The question "does the session stop?", for a player with no bet up.
TAKES_CENSUS = 23  # 1 if the loop is to count how often each stack stands for each event.
DRAWN_BEFORE = 24  # How many events each session had before those that the loop was just given.
FIRST_COUNT = 25  # The head of the list of count records, or 0 if there are none.

# Where the loop has got to, so that it can return to Python and later resume.
NEXT_FREE = 26  # The address for the next new record.
CURRENT_LANE = 27  # The index of the lane being played.
CURRENT_NODE = 28  # The node that the play has reached; 0 between plays.
CALLS_MADE = 29  # How many method calls this play has made.
CHANGES_MADE = 30  # How many changes the undo log holds.
UNPAID_BEFORE = 31  # The lane's ``UNPAID_COUNT`` when this play began.
STEP_ANSWER = 32  # The answer that the last ``STEP`` found.
CELL_TO_FILL = 33  # Where Python is to write the address of the record that is needed.
FREE_LIMIT = 34  # Once ``NEXT_FREE`` is past this, the loop returns ``NEEDS_ROOM``.
COUNT_DUE = 35  # The next count to advance for the last event, or 0 once all are up to date.

# ---- The undo log: each change to the layout in the current play, or the current event ----
# The loop undoes the changes if it has to start again. The log also shows the layout as it was
# earlier in the play, which is what an earlier ``player.bets`` must go on showing.

UNDO_LOG = 40  # The address of the first change.

CHANGE_REGISTER = 0  # The register that was given another stack.
CHANGE_OLD_STACK = 1  # The stack that it held before.
CHANGE_CALLS_MADE = 2  # How many method calls the play had made before this change.
CHANGE_SIZE = 3

# ---- The hash table, with separate chaining. It maps three integers to one. ----
#
#     key 1        key 2                  key 3           value
#     node         answer                 0               the node on that branch
#     question     its context's value    what it sees    its first result
#     state        stack                  0               the row of moves
#     traveller    stack on its new spot  0               the stack after the arrival
#     count        its value              what it sees    a cell that holds its next value
#     number       number                 -1              none: the value's address names the pair

BUCKET_BITS = 17
# The address of the first bucket. A bucket holds its first entry, or 0. The undo log is given twice
# its limit, since the loop checks that limit only between method calls.
BUCKETS = UNDO_LOG + 2 * CHANGE_SIZE * MOST_CHANGES

ENTRY_KEY_1 = 0
ENTRY_KEY_2 = 1
ENTRY_KEY_3 = 2
ENTRY_NEXT = 3  # The next entry of the same bucket, or 0.
ENTRY_VALUE = 4  # 0 until it is written.
ENTRY_SIZE = 5

# ---- A lane's registers. Money is in chips. ----
#
#     | ZERO ... UNPAID_COUNT | unpaid list | a root for each part | spots ... | counts ...
#                             UNPAID_LIST   ROOTS                  SPOTS_START, in the header
#
# There is room for a spot for every bet of the game. The lanes grow by a register for each count.

ZERO = 0  # Always 0: the context of a question that needs none.
PHASE = 1  # One of the four phases below.
PART = 2  # The index of the part that is to play next.
EQUITY = 3  # The cash, and the worth of all stacks.
CASH = 4  # What is not on the layout.
PEAK = 5  # The highest equity before the stop.
DRAWDOWN = 6  # The largest fall from a peak before the stop.
WAGERED = 7  # The total of the stakes that have been decided.
EVENTS = 8  # How many events came before the stop.
HANDS = 9  # How many hands ended before the stop.
STOP = 10  # The code of the session's stop, or 0 if it has not stopped.
DEALT = 11  # How many events have come, with those of the run-out.
STATE = 12  # The game's state.
STATE_BEFORE = 13  # The state before the last event, or 0.
LAST_TRANSITION = 14  # The transition last taken. Its address names both a state and an event.
LAST_COLUMN = 15  # The last event's column plus 1, or 0 before the first event.
HAND_ENDED = 16  # 1 if a new hand is about to begin.
HAS_BETS = 17  # 1 if anything was on the layout after the last change to it.
NET = 18  # What the player has won in the session.
HAND_NET = 19  # What the player has won in this hand.
BEHIND = 20  # How far the equity is below its peak.
UNPAID_COUNT = 21  # How many registers of the unpaid list are in use.
UNPAID_LIST = 22  # The ids of what the player could not pay for in this turn.
ROOTS = UNPAID_LIST + MOST_UNPAID  # For each part, the root node that stands for its memory.

# The phases of a session.
PLAYING = 0  # The strategy is taking its turn.
DEALING = 1  # The next event is due.
CLEARING = 2  # The session has just stopped, and the bets that do not run out must come down.
OVER = 3

# The registers of a spot, as offsets from its first. A spot is known by its first register.
SPOT_STACK = 0  # The stack on it, or 0.
SPOT_MOVE = 1  # The move that the last event made here, or 0.
SPOT_ROW = 2  # The row that this move came from, for the census.
SPOT_SIZE = 3

# ---- A state: one transition for each column. It is all zeros until it is learnt. ----

TRANSITION_STATE = 0  # The state after the event.
TRANSITION_HAND_ENDED = 1  # 1 if the event ends a hand.
TRANSITION_SIZE = 2

# ---- Views: how much of a register a question sees ----
# Stacks and moves both begin with two ids, and a view is the offset of one of them. A strategy that
# reads no amount sees the same id for every amount, so its tree does not branch on amounts.

RAW = -1  # The register's own value, with no record behind it.
WITH_AMOUNTS = 0  # For a stack, the stack itself. For a move, its rulings with stakes and nets.
WITHOUT_AMOUNTS = 1  # For a stack, the names of its bets. For a move, what won, lost or travelled.

# ---- A stack. Its first two fields are the views. ----

STACK_WORTH = 2  # The chips that it holds.
STACK_SEEN = 3  # 1 once a turn has ended with this stack on the layout.
STACK_SPOT = 4  # The spot where it belongs.

# ---- A move. Its first two fields are the views, and field 3 is not used. ----

MOVE_NET = 2  # The change in equity.
MOVE_WAGERED = 4  # The stakes that it decides.
MOVE_STACK_AFTER = 5  # The stack that stays on the spot, or 0.
MOVE_TRAVELLERS = 6  # From here on, a stack for each bet that travels to another spot; then a 0.

# ---- A row: the moves of one stack in one state ----
#
#     | a move for each column | the move that clears it for the run-out | a count for each move |
#
# A move of 0 leaves the stack as it is. The counts are there only if a census is being taken.

# ---- A node of the decision tree. A new node is blank: all zeros. ----
# A node holds the branch that was taken last, as a cache. Its other branches are in the hash table.

NODE_QUESTION = 0  # The question that the strategy asks here, or ``LEAF``.
NODE_LAST_ANSWER = 1
NODE_LAST_BRANCH = 2  # The node that follows that answer.
NODE_SIZE = 3

# A leaf is a node at which the play ends. It uses the other two cells in its own way.
LEAF = -1
LEAF_PLAYER_LEFT = 1  # 1 if the player has left the table.
LEAF_NEXT_ROOT = 2  # The root for the part's memory after this play.

# ---- A question ----
# The answer to a reading is what it sees in its inputs. The answer to a method call is in a result.

QUESTION_IS_METHOD = 0  # 1 for a method call, and 0 for a reading.
QUESTION_AS_OF = 1  # It sees the layout after this many method calls. If ``NEVER``, the latest.
QUESTION_CONTEXT = 2  # One more register that a method's result depends on, such as ``STATE``.
QUESTION_INPUTS = 3  # The list of its inputs.
QUESTION_FAST_REGISTER = 4  # For a reading of one register as it is now, that register; or else 0.
QUESTION_FAST_VIEW = 5  # The view of that register. A method call has no such field.

# An input. A list of inputs ends with a 0.
INPUT_REGISTER = 0
INPUT_VIEW = 1
INPUT_SIZE = 2

# ---- A result: what a method call does, in one situation and for a range of cash ----

RESULT_LOW = 0  # The least cash for which it holds.
RESULT_HIGH = 1  # It holds up to this much cash, but not including it.
RESULT_NEXT = 2  # The result for another range of cash, or 0.
RESULT_ANSWER = 3  # The id of what the method returns or raises. For the stop question, a code.
RESULT_UNPAID = 4  # The id of what the player could not pay for, or 0.
RESULT_WRITES = 5  # From here on, a write for each spot that changes; then a 0.

# A write.
WRITE_REGISTER = 0
WRITE_STACK = 1  # The stack to put in that register.
WRITE_SIZE = 2

# ---- A count of ``hits``, ``misses`` or ``streak``. Its value is in a register of each lane. ----

COUNT_REGISTER = 0
COUNT_INPUTS = 1  # The list of inputs that its next value depends on, besides its present one.
COUNT_NEXT = 2  # The next count in the list, or 0.

# Enough cells for all that one play or one row can add.
_HEADROOM = 1 << 19
_BYTES_PER_CELL = 8


class CellArray:
    """The array of cells, which grows as records are added. No record is ever freed.

    :param room: About how many bytes the tree may take.
    :param margin: The most cells that the loop can add between two checks of ``FREE_LIMIT``.
    """

    def __init__(self, room: int, margin: int) -> None:
        self.array = np.zeros(BUCKETS, np.int64)
        #: The same cells. Python reads and writes single numbers much faster through a memoryview.
        self.cell = self.array.data
        self.cell[NEXT_FREE] = BUCKETS + (1 << BUCKET_BITS)
        self._room = max(room, 1)
        # The bytes of the Python objects that go with the records. This starts below zero, so that
        # the regions of fixed size do not count against the room.
        self._python_bytes = -_BYTES_PER_CELL * self.cell[NEXT_FREE]
        self._margin = margin
        self.make_room()

    def make_room(self) -> None:
        """Grow, if few cells are free. That replaces ``array`` and ``cell``, so keep neither."""
        wanted = self.cell[NEXT_FREE] + _HEADROOM
        if wanted > self.cell[FREE_LIMIT]:
            self.array = enlarged(self.array, wanted + self._margin)
            self.cell = self.array.data
            self.cell[FREE_LIMIT] = len(self.array) - self._margin

    @property
    def used(self) -> float:
        """The share of the room that is taken. It may be more than 1."""
        return (_BYTES_PER_CELL * self.cell[NEXT_FREE] + self._python_bytes) / self._room

    def add(self, *fields: int, zeros: int = 0, python_bytes: int = 0) -> int:
        """Add a record, and return its address.

        :param zeros: How many cells of 0 follow the fields.
        :param python_bytes: About how many bytes Python keeps along with the record.
        :raises MemoryError: If the cells that :meth:`make_room` left free have run out.
        """
        cell = self.cell
        record = cell[NEXT_FREE]
        size = len(fields) + zeros
        if record + size > cell[FREE_LIMIT]:
            raise MemoryError("one play is too large to tabulate")
        cell[NEXT_FREE] += size
        self._python_bytes += python_bytes
        for address, field in enumerate(fields, record):
            cell[address] = field
        return record
