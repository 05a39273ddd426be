"""The tree engine's compiled loop, which plays sessions from an array of integers.

The loop knows no rule of any game. When it lacks a record, it saves its place in the header and
returns a code for what it needs. Python adds the record, and calls the loop again.

In every function, ``tree`` is the array and ``lane`` is one session's registers. ``cells`` gives
the layout of both. The speed depends on the order of the memory accesses, so time any change.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from casino._engine.chain import arrays
from casino._engine.chain.arrays import Ints
from casino._engine.tree import cells

SIGNATURE = "(int64[::1], int64[:, ::1], uint16[:, ::1], int64)"

# A multiplicative hash: each key has a large odd factor, and the top bits of the sum are kept.
_HASH_FACTORS = (
    np.uint64(0x9E3779B97F4A7C15),
    np.uint64(0xC2B2AE3D27D4EB4F),
    np.uint64(0x165667B19E3779F9),
)
_HASH_SHIFT = np.uint64(64 - cells.BUCKET_BITS)

# ``tree[_at(i)]`` is ``tree[i]``. An unsigned index spares numba its test for a negative one.
_at = np.uint64

_Function = TypeVar("_Function")
# These helpers make no arrays, so numba's reference counting, which is slow, is turned off.
_inlined: Callable[[_Function], _Function] = register_jitable(_nrt=False, forceinline=True)


def walk(tree: Ints, lanes: Ints, columns: NDArray[Any], command: int) -> int:
    """Play each lane in turn, from the current one, until it is over or has used its events.

    :param columns: For each lane, the columns of its next events.
    :param command: ``RUN``, ``STEP`` or ``REWIND``. The last two act on the current lane only.
    :returns: The code of what the loop needs, or ``NEEDS_NOTHING``.
    """
    # A row has one more move than there are columns: the one that clears a stack for the run-out.
    clearing_column = tree[cells.COLUMN_COUNT]
    for lane_index in range(tree[cells.CURRENT_LANE], len(lanes)):
        lane = lanes[lane_index]
        tree[cells.CURRENT_LANE] = lane_index
        if command == cells.REWIND:
            _undo_changes(tree, lane)
            _shorten_unpaid_list(tree, lane, tree[cells.UNPAID_BEFORE])
            tree[cells.CURRENT_NODE] = lane[cells.ROOTS + lane[cells.PART]]
            tree[cells.CALLS_MADE] = 0
            break

        while lane[cells.PHASE] != cells.OVER:
            if tree[cells.NEXT_FREE] > tree[cells.FREE_LIMIT]:
                return cells.NEEDS_ROOM

            # The strategy's turn.
            if lane[cells.PHASE] == cells.PLAYING:
                if tree[cells.COUNT_DUE]:
                    if _advance_count(tree, lane):
                        return cells.NEEDS_COUNT
                    continue
                if lane[cells.PART] < tree[cells.PART_COUNT]:
                    need = _play_parts(tree, lane, command)
                else:
                    # Every part has played, and the loop is resuming at the stop question.
                    need = cells.NEEDS_NOTHING
                if need or command == cells.STEP:
                    return need
                if _end_turn(tree, lane):
                    return cells.NEEDS_RESULT

            # The table's turn: deal the next event, or clear the layout for the run-out.
            column = clearing_column
            if lane[cells.PHASE] == cells.DEALING:
                if lane[cells.STOP] and lane[cells.CASH] == lane[cells.EQUITY]:
                    # No bet is left to run out.
                    lane[cells.PHASE] = cells.OVER
                    break
                # After the stop, this reads the next cell: MOST_EVENTS_WITH_RUN_OUT.
                if lane[cells.DEALT] >= tree[_at(cells.MOST_EVENTS + (lane[cells.STOP] > 0))]:
                    return cells.TOO_LONG
                if lane[cells.DEALT] - tree[cells.DRAWN_BEFORE] == columns.shape[1]:
                    # This lane must wait for more events to be drawn.
                    break
                if max(lane[cells.EQUITY], lane[cells.WAGERED]) > arrays.MOST_IN_ALL:
                    return cells.TOO_MUCH
                if not tree[_at(lane[cells.STATE])]:
                    return cells.NEEDS_TRANSITIONS
                events_used = lane[cells.DEALT] - tree[cells.DRAWN_BEFORE]
                column = np.int64(columns[lane_index, _at(events_used)])
            need = _settle(tree, lane, column)
            if need:
                return need
            if column == clearing_column:
                lane[cells.PHASE] = cells.DEALING
            else:
                _finish_event(tree, lane, column)
    return cells.NEEDS_NOTHING


# ---- Records, the hash table and the undo log ----


@_inlined
def _allocate(tree: Ints, size: int) -> Any:
    """The address of a new record, which is all zeros."""
    tree[cells.NEXT_FREE] += size
    return tree[cells.NEXT_FREE] - size


@_inlined
def _value_address(tree: Ints, key_1: int, key_2: int, key_3: int) -> Any:
    """Where the hash table keeps the value for these keys. New keys get an entry with a 0."""
    hashed = (
        _at(key_1) * _HASH_FACTORS[0]
        + _at(key_2) * _HASH_FACTORS[1]
        + _at(key_3) * _HASH_FACTORS[2]
    )
    # A link is the address of a cell that holds the address of a record, or 0.
    link = cells.BUCKETS + np.int64(hashed >> _HASH_SHIFT)
    while tree[_at(link)]:
        entry = tree[_at(link)]
        keys = (
            tree[_at(entry + cells.ENTRY_KEY_1)],
            tree[_at(entry + cells.ENTRY_KEY_2)],
            tree[_at(entry + cells.ENTRY_KEY_3)],
        )
        if keys == (key_1, key_2, key_3):
            return entry + cells.ENTRY_VALUE
        link = entry + cells.ENTRY_NEXT
    entry = _allocate(tree, cells.ENTRY_SIZE)
    tree[link] = entry
    tree[entry + cells.ENTRY_KEY_1] = key_1
    tree[entry + cells.ENTRY_KEY_2] = key_2
    tree[entry + cells.ENTRY_KEY_3] = key_3
    return entry + cells.ENTRY_VALUE


@_inlined
def _put_stack(tree: Ints, lane: Ints, register: int, stack: int) -> None:
    """Replace a spot's stack, pay the difference out of the cash, and log the change."""
    change = cells.UNDO_LOG + cells.CHANGE_SIZE * tree[cells.CHANGES_MADE]
    old_stack = lane[_at(register)]
    tree[_at(change + cells.CHANGE_REGISTER)] = register
    tree[_at(change + cells.CHANGE_OLD_STACK)] = old_stack
    tree[_at(change + cells.CHANGE_CALLS_MADE)] = tree[cells.CALLS_MADE]
    tree[cells.CHANGES_MADE] += 1
    lane[cells.CASH] += (
        tree[_at(lane[_at(register)] + cells.STACK_WORTH)] - tree[_at(stack + cells.STACK_WORTH)]
    )
    lane[cells.HAS_BETS] = lane[cells.CASH] != lane[cells.EQUITY]
    lane[_at(register)] = stack


@_inlined
def _undo_changes(tree: Ints, lane: Ints) -> None:
    """Undo every change in the log, newest first, and empty the log."""
    for index in range(tree[cells.CHANGES_MADE] - 1, -1, -1):
        change = cells.UNDO_LOG + cells.CHANGE_SIZE * index
        register = tree[_at(change + cells.CHANGE_REGISTER)]
        old_stack = tree[_at(change + cells.CHANGE_OLD_STACK)]
        lane[cells.CASH] += (
            tree[_at(lane[register] + cells.STACK_WORTH)] - tree[_at(old_stack + cells.STACK_WORTH)]
        )
        lane[register] = old_stack
    lane[cells.HAS_BETS] = lane[cells.CASH] != lane[cells.EQUITY]
    tree[cells.CHANGES_MADE] = 0


# ---- The strategy's turn ----


@_inlined
def _advance_count(tree: Ints, lane: Ints) -> int:
    """Bring the count that is due up to date with the last event."""
    count = tree[cells.COUNT_DUE]
    register = tree[_at(count + cells.COUNT_REGISTER)]
    seen = _read_inputs(tree, lane, tree[_at(count + cells.COUNT_INPUTS)], arrays.NEVER)
    link = _value_address(tree, count, lane[_at(register)], seen)
    if not tree[_at(link)]:
        tree[cells.CELL_TO_FILL] = link
        return cells.NEEDS_COUNT
    lane[_at(register)] = tree[_at(tree[_at(link)])]
    tree[cells.COUNT_DUE] = tree[_at(count + cells.COUNT_NEXT)]
    return cells.NEEDS_NOTHING


@_inlined
def _seen_by(tree: Ints, lane: Ints, question: int) -> Any:
    """One number that stands for all that a question sees in this lane."""
    inputs = tree[_at(question + cells.QUESTION_INPUTS)]
    return _read_inputs(tree, lane, inputs, tree[_at(question + cells.QUESTION_AS_OF)])


@_inlined
def _read_inputs(tree: Ints, lane: Ints, inputs: int, as_of: int) -> Any:
    """One number that stands for a list of inputs, as they were after so many method calls."""
    seen = 0
    item = inputs
    while tree[_at(item + cells.INPUT_REGISTER)]:
        register = tree[_at(item + cells.INPUT_REGISTER)]
        value = lane[_at(register)]
        view = tree[_at(item + cells.INPUT_VIEW)]
        if as_of != arrays.NEVER:
            # Go back through the undo log, to what the register held at that time.
            for index in range(tree[cells.CHANGES_MADE] - 1, -1, -1):
                change = cells.UNDO_LOG + cells.CHANGE_SIZE * index
                if (
                    tree[_at(change + cells.CHANGE_REGISTER)] == register
                    and tree[_at(change + cells.CHANGE_CALLS_MADE)] >= as_of
                ):
                    value = tree[_at(change + cells.CHANGE_OLD_STACK)]
        if view != cells.RAW:
            value = tree[_at(value + view)]
        # Empty spots are skipped, so the number stays the same when a list gains a new spot.
        if value:
            # Each pair of numbers has its own address in the hash table, which names the pair.
            seen = _value_address(tree, seen, value, -1) if seen else value
        item += cells.INPUT_SIZE
    return seen


@_inlined
def _find_result(tree: Ints, lane: Ints, question: int, seen: int) -> Any:
    """The result of a method call for this lane's cash. If none, 0, and CELL_TO_FILL is set."""
    context = lane[_at(tree[_at(question + cells.QUESTION_CONTEXT)])]
    link = _value_address(tree, question, context, seen)
    while tree[_at(link)]:
        result = tree[_at(link)]
        low = tree[_at(result + cells.RESULT_LOW)]
        if low <= lane[cells.CASH] < tree[_at(result + cells.RESULT_HIGH)]:
            return result
        link = result + cells.RESULT_NEXT
    tree[cells.CELL_TO_FILL] = link
    return 0


@_inlined
def _follow_branch(tree: Ints, node: int, answer: int) -> Any:
    """The node that follows this answer. If there is none yet, a new blank one."""
    if (
        tree[_at(node + cells.NODE_LAST_ANSWER)] == answer
        and tree[_at(node + cells.NODE_LAST_BRANCH)]
    ):
        return tree[_at(node + cells.NODE_LAST_BRANCH)]
    branch = 0
    if tree[_at(node + cells.NODE_LAST_BRANCH)]:
        # The node's own branch is about to be replaced, so save it in the hash table.
        saved_at = _value_address(tree, node, tree[_at(node + cells.NODE_LAST_ANSWER)], 0)
        tree[_at(saved_at)] = tree[_at(node + cells.NODE_LAST_BRANCH)]
        branch = tree[_at(_value_address(tree, node, answer, 0))]
    if not branch:
        branch = _allocate(tree, cells.NODE_SIZE)
    tree[_at(node + cells.NODE_LAST_ANSWER)] = answer
    tree[_at(node + cells.NODE_LAST_BRANCH)] = branch
    return branch


@_inlined
def _play_parts(tree: Ints, lane: Ints, command: int) -> int:
    """Follow each part's tree from its root to a leaf, resuming where the loop left off."""
    node = tree[cells.CURRENT_NODE]
    part_count = tree[cells.PART_COUNT]
    while True:
        if not node:
            # Begin the next part's play.
            tree[cells.CALLS_MADE] = 0
            tree[cells.CHANGES_MADE] = 0
            tree[cells.UNPAID_BEFORE] = lane[cells.UNPAID_COUNT]
            node = lane[_at(cells.ROOTS + lane[cells.PART])]
        question = tree[_at(node + cells.NODE_QUESTION)]

        # The fast path: most questions read one register as it is now.
        while (
            question > 0
            and tree[_at(question + cells.QUESTION_FAST_REGISTER)]
            and command == cells.RUN
        ):
            answer = lane[_at(tree[_at(question + cells.QUESTION_FAST_REGISTER)])]
            view = tree[_at(question + cells.QUESTION_FAST_VIEW)]
            if view != cells.RAW:
                answer = tree[_at(answer + view)]
            node = _follow_branch(tree, node, answer)
            question = tree[_at(node + cells.NODE_QUESTION)]
            if tree[cells.NEXT_FREE] > tree[cells.FREE_LIMIT]:
                break
        if tree[cells.NEXT_FREE] > tree[cells.FREE_LIMIT]:
            tree[cells.CURRENT_NODE] = node
            return cells.NEEDS_ROOM

        if question == cells.LEAF:
            lane[_at(cells.ROOTS + lane[cells.PART])] = tree[_at(node + cells.LEAF_NEXT_ROOT)]
            lane[cells.PART] += 1
            if tree[_at(node + cells.LEAF_PLAYER_LEFT)]:
                # The remaining parts do not play.
                lane[cells.STOP] = arrays.BY_LEAVING
                lane[cells.PART] = part_count
            if lane[cells.PART] == part_count:
                tree[cells.CURRENT_NODE] = 0
                return cells.NEEDS_NOTHING
            node = 0
            continue
        if not question:
            return cells.NEEDS_PLAY

        answer = _seen_by(tree, lane, question)
        if tree[_at(question + cells.QUESTION_IS_METHOD)]:
            result = _find_result(tree, lane, question, answer)
            if not result:
                tree[cells.CURRENT_NODE] = node
                return cells.NEEDS_RESULT
            if (
                tree[cells.CHANGES_MADE] > cells.MOST_CHANGES
                or lane[cells.UNPAID_COUNT] == cells.MOST_UNPAID
            ):
                return cells.TOO_MUCH
            # Do what the method did.
            answer = tree[_at(result + cells.RESULT_ANSWER)]
            write = result + cells.RESULT_WRITES
            while tree[_at(write + cells.WRITE_REGISTER)]:
                register = tree[_at(write + cells.WRITE_REGISTER)]
                _put_stack(tree, lane, register, tree[_at(write + cells.WRITE_STACK)])
                write += cells.WRITE_SIZE
            if tree[_at(result + cells.RESULT_UNPAID)]:
                unpaid = tree[_at(result + cells.RESULT_UNPAID)]
                lane[cells.UNPAID_LIST + lane[cells.UNPAID_COUNT]] = unpaid
                lane[cells.UNPAID_COUNT] += 1
            tree[cells.CALLS_MADE] += 1
        node = _follow_branch(tree, node, answer)
        if command == cells.STEP:
            tree[cells.CURRENT_NODE] = node
            tree[cells.STEP_ANSWER] = answer
            return cells.NEEDS_NOTHING


@_inlined
def _shorten_unpaid_list(tree: Ints, lane: Ints, length: int) -> None:
    """Drop all but the first ``length`` items of the lane's unpaid list."""
    while lane[cells.UNPAID_COUNT] > length:
        lane[cells.UNPAID_COUNT] -= 1
        lane[cells.UNPAID_LIST + lane[cells.UNPAID_COUNT]] = 0


@_inlined
def _end_turn(tree: Ints, lane: Ints) -> int:
    """After every part has played: see whether the session stops, and enter the next phase."""
    if lane[cells.CASH] == lane[cells.EQUITY] and not lane[cells.STOP]:
        # The player has no bet up, and may be unable to pay for one.
        question = tree[cells.STOP_QUESTION]
        result = _find_result(tree, lane, question, _seen_by(tree, lane, question))
        if not result:
            return cells.NEEDS_RESULT
        lane[cells.STOP] = tree[_at(result + cells.RESULT_ANSWER)]
    for spot in range(tree[cells.SPOTS_START], tree[cells.SPOTS_END], cells.SPOT_SIZE):
        stack = lane[_at(spot + cells.SPOT_STACK)]
        tree[_at(stack + cells.STACK_SEEN)] = 1
    _shorten_unpaid_list(tree, lane, 0)
    lane[cells.PHASE] = cells.CLEARING if lane[cells.STOP] else cells.DEALING
    lane[cells.PART] = 0
    return cells.NEEDS_NOTHING


# ---- The table's turn ----


@_inlined
def _settle(tree: Ints, lane: Ints, column: int) -> int:
    """Make every stack's move for this column. If a record is missing, no stack is changed."""
    net = 0
    wagered = 0
    any_travellers = 0
    tree[cells.CHANGES_MADE] = 0
    for spot in range(tree[cells.SPOTS_START], tree[cells.SPOTS_END], cells.SPOT_SIZE):
        stack = lane[_at(spot + cells.SPOT_STACK)]
        row = 0
        move = 0
        if stack:
            link = _value_address(tree, lane[cells.STATE], stack, 0)
            row = tree[_at(link)]
            if not row:
                tree[cells.CELL_TO_FILL] = link
                _undo_changes(tree, lane)
                return cells.NEEDS_ROW
            move = tree[_at(row + column)]
            if move:
                net += tree[_at(move + cells.MOVE_NET)]
                wagered += tree[_at(move + cells.MOVE_WAGERED)]
                any_travellers |= tree[_at(move + cells.MOVE_TRAVELLERS)]
                stack_after = tree[_at(move + cells.MOVE_STACK_AFTER)]
                if stack_after != stack:
                    _put_stack(tree, lane, spot + cells.SPOT_STACK, stack_after)
        lane[_at(spot + cells.SPOT_MOVE)] = move
        lane[_at(spot + cells.SPOT_ROW)] = row

    # Bets travel last, since the bet that is already on the new spot must be settled first.
    # With no travellers, the range is empty.
    for spot in range(
        tree[cells.SPOTS_START], tree[cells.SPOTS_END] if any_travellers else 0, cells.SPOT_SIZE
    ):
        item = lane[spot + cells.SPOT_MOVE] + cells.MOVE_TRAVELLERS
        while tree[_at(item)]:
            traveller = tree[_at(item)]
            new_spot = tree[_at(traveller + cells.STACK_SPOT)]
            link = _value_address(tree, traveller, lane[new_spot + cells.SPOT_STACK], 0)
            if not tree[_at(link)]:
                tree[cells.CELL_TO_FILL] = link
                _undo_changes(tree, lane)
                return cells.NEEDS_ARRIVAL
            _put_stack(tree, lane, new_spot + cells.SPOT_STACK, tree[_at(link)])
            item += 1

    # Count this column in each stack's row. With no census, the range is empty.
    for spot in range(
        tree[cells.SPOTS_START], tree[cells.SPOTS_END] * tree[cells.TAKES_CENSUS], cells.SPOT_SIZE
    ):
        if lane[spot + cells.SPOT_ROW]:
            counts = lane[spot + cells.SPOT_ROW] + tree[cells.COLUMN_COUNT] + 1
            tree[counts + column] += 1

    lane[cells.EQUITY] += net
    lane[cells.CASH] += net
    lane[cells.WAGERED] += wagered
    return cells.NEEDS_NOTHING


@_inlined
def _finish_event(tree: Ints, lane: Ints, column: int) -> None:
    """After the bets are settled: go to the game's next state, and test the session's stops."""
    transition = lane[cells.STATE] + cells.TRANSITION_SIZE * column
    equity = lane[cells.EQUITY]
    lane[cells.STATE_BEFORE] = lane[cells.STATE]
    lane[cells.LAST_TRANSITION] = transition
    lane[cells.LAST_COLUMN] = column + 1
    next_state = tree[_at(transition + cells.TRANSITION_STATE)]
    hand_ended = tree[_at(transition + cells.TRANSITION_HAND_ENDED)]
    lane[cells.STATE] = next_state
    lane[cells.HAND_ENDED] = hand_ended
    lane[cells.DEALT] += 1
    if lane[cells.STOP]:
        # An event of the run-out adds to none of the figures below.
        return

    lane[cells.EVENTS] += 1
    lane[cells.HANDS] += lane[cells.HAND_ENDED]
    lane[cells.PEAK] = max(lane[cells.PEAK], equity)
    lane[cells.DRAWDOWN] = max(lane[cells.DRAWDOWN], lane[cells.PEAK] - equity)
    # The stops are tested in the same order as in ``Stops.reached``.
    if equity >= tree[cells.TARGET]:
        lane[cells.STOP] = arrays.BY_TARGET
    elif equity <= tree[cells.FLOOR]:
        lane[cells.STOP] = arrays.BY_FLOOR
    elif lane[cells.DRAWDOWN] >= tree[cells.TRAILING]:
        lane[cells.STOP] = arrays.BY_TRAILING
    elif lane[cells.EVENTS] >= tree[cells.EVENT_LIMIT] and (
        lane[cells.HAND_ENDED] or not tree[cells.FINISH_HAND]
    ):
        lane[cells.STOP] = arrays.BY_EVENTS
    elif lane[cells.HANDS] == tree[cells.HAND_LIMIT]:
        lane[cells.STOP] = arrays.BY_HANDS
    lane[cells.PHASE] = cells.CLEARING if lane[cells.STOP] else cells.PLAYING
    if tree[cells.KEEPS_SCORE] and not lane[cells.STOP]:
        _keep_score(tree, lane)


@_inlined
def _keep_score(tree: Ints, lane: Ints) -> None:
    """After an event: bring the scorecard's amounts up to date, and make its other counts due."""
    net = lane[cells.EQUITY] - tree[cells.BANKROLL]
    lane[cells.HAND_NET] += net - lane[cells.NET]
    if lane[cells.HAND_ENDED]:
        lane[cells.HAND_NET] = 0
    lane[cells.NET] = net
    lane[cells.BEHIND] = lane[cells.PEAK] - lane[cells.EQUITY]
    tree[cells.COUNT_DUE] = tree[cells.FIRST_COUNT]
