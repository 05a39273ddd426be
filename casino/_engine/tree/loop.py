"""The compiled loop. It knows no rule of any game: it comes back for whatever it lacks."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from casino._engine.chain import arrays as a
from casino._engine.chain.arrays import Ints
from casino._engine.tree import cells as c

SIGNATURE = "(int64[::1], int64[:, ::1], uint16[:, ::1], int64)"

_MIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F), np.uint64(0x165667B19E3779F9)
_SHIFT = np.uint64(64 - c.BUCKET_BITS)
# Unsigned indices spare numba its test for negative ones.
_at = np.uint64
_F = TypeVar("_F")
# A step makes no arrays, and counting references to those that it is given is slow.
_step: Callable[[_F], _F] = register_jitable(_nrt=False, forceinline=True)


def walk(cells: Ints, lanes: Ints, columns: NDArray[Any], order: int) -> int:
    """Play each lane to the end of its columns. Returns what is lacking, if anything is."""
    width = cells[c.WIDTH]
    for k in range(cells[c.LANE], len(lanes)):
        cells[c.LANE], lane = k, lanes[k]
        if order == c.REWIND:
            _take_back(cells, lane)
            _forget_failures(cells, lane, cells[c.FAILED_BEFORE])
            cells[c.NODE], cells[c.CALLS] = lane[c.MEMORIES + lane[c.PART]], 0
            break
        while lane[c.PHASE] != c.OVER:
            if cells[c.FREE] > cells[c.FULL]:
                return c.ROOM
            if lane[c.PHASE] == c.PLAYING:
                lack = _play(cells, lane, order) if lane[c.PART] < cells[c.PARTS] else c.NOTHING
                if lack or order == c.STEP:
                    return lack
                if _end_play(cells, lane):
                    return c.RESULT

            # One more column than there are events says what stays up for the run-out.
            column = width
            if lane[c.PHASE] == c.DEALING:
                if lane[c.STOP] and lane[c.CASH] == lane[c.EQUITY]:
                    lane[c.PHASE] = c.OVER
                    break
                if lane[c.DEALT] >= cells[_at(c.LONGEST + (lane[c.STOP] > 0))]:
                    return c.TOO_LONG
                if lane[c.DEALT] - cells[c.DRAWN] == columns.shape[1]:
                    break
                if max(lane[c.EQUITY], lane[c.WAGERED]) > a.MOST_IN_ALL:
                    return c.TOO_MUCH
                if not cells[_at(lane[c.STATE])]:
                    return c.STATE_ROW
                column = np.int64(columns[k, _at(lane[c.DEALT] - cells[c.DRAWN])])
            lack = _settle(cells, lane, column)
            if lack:
                return lack
            if column == width:
                lane[c.PHASE] = c.DEALING
            else:
                _move_on(cells, lane, column)
    return c.NOTHING


@_step
def _new(cells: Ints, size: int) -> Any:
    cells[c.FREE] += size
    return cells[c.FREE] - size


@_step
def _entry(cells: Ints, one: int, two: int, three: int) -> Any:
    """Where the value for these keys is kept. It is 0 until it is written."""
    mixed = _at(one) * _MIX[0] + _at(two) * _MIX[1] + _at(three) * _MIX[2]
    link = c.BUCKETS + np.int64(mixed >> _SHIFT)
    while cells[_at(link)]:
        found = cells[_at(link)]
        keys = cells[_at(found)], cells[_at(found + 1)], cells[_at(found + 2)]
        if keys == (one, two, three):
            return found + c.VALUE
        link = found + c.ONWARD
    cells[link] = found = _new(cells, c.ENTRY)
    cells[found], cells[found + 1], cells[found + 2] = one, two, three
    return found + c.VALUE


@_step
def _put(cells: Ints, lane: Ints, register: int, stack: int) -> None:
    change = c.TRAIL + c.CHANGE * cells[c.CHANGES]
    cells[_at(change + c.REGISTER)], cells[_at(change + c.WAS)] = register, lane[_at(register)]
    cells[_at(change + c.WHEN)] = cells[c.CALLS]
    cells[c.CHANGES] += 1
    lane[c.CASH] += cells[_at(lane[_at(register)] + c.WORTH)] - cells[_at(stack + c.WORTH)]
    lane[c.ANY_UP] = lane[c.CASH] != lane[c.EQUITY]
    lane[_at(register)] = stack


@_step
def _take_back(cells: Ints, lane: Ints) -> None:
    for index in range(cells[c.CHANGES] - 1, -1, -1):
        change = c.TRAIL + c.CHANGE * index
        register, stack = cells[_at(change + c.REGISTER)], cells[_at(change + c.WAS)]
        lane[c.CASH] += cells[_at(lane[register] + c.WORTH)] - cells[_at(stack + c.WORTH)]
        lane[register] = stack
    lane[c.ANY_UP] = lane[c.CASH] != lane[c.EQUITY]
    cells[c.CHANGES] = 0


@_step
def _look(cells: Ints, lane: Ints, question: int) -> Any:
    """One number for all that a question looks at."""
    seen, item, as_of = 0, cells[_at(question + c.LOOKS_AT)], cells[_at(question + c.AS_OF)]
    while cells[_at(item)]:
        register = cells[_at(item)]
        value, view = lane[_at(register)], cells[_at(item + 1)]
        if as_of != a.NEVER:
            for index in range(cells[c.CHANGES] - 1, -1, -1):
                change = c.TRAIL + c.CHANGE * index
                if (
                    cells[_at(change + c.REGISTER)] == register
                    and cells[_at(change + c.WHEN)] >= as_of
                ):
                    value = cells[_at(change + c.WAS)]
        if view != c.RAW:
            value = cells[_at(value + view)]
        if value:
            seen = _entry(cells, seen, value, -1) if seen else value
        item += 2
    return seen


@_step
def _result_of(cells: Ints, lane: Ints, question: int, seen: int) -> Any:
    link = _entry(cells, question, lane[_at(cells[_at(question + c.CONTEXT)])], seen)
    while cells[_at(link)]:
        result = cells[_at(link)]
        if cells[_at(result + c.LOW)] <= lane[c.CASH] < cells[_at(result + c.HIGH)]:
            return result
        link = result + c.OTHERWISE
    cells[c.WANTED] = link
    return 0


@_step
def _branch(cells: Ints, node: int, answer: int) -> Any:
    """The node that follows this answer. If there is none yet, a blank one."""
    if cells[_at(node + c.LAST_ANSWER)] == answer and cells[_at(node + c.LAST_BRANCH)]:
        return cells[_at(node + c.LAST_BRANCH)]
    branch = 0
    if cells[_at(node + c.LAST_BRANCH)]:
        was = _entry(cells, node, cells[_at(node + c.LAST_ANSWER)], 0)
        cells[_at(was)] = cells[_at(node + c.LAST_BRANCH)]
        branch = cells[_at(_entry(cells, node, answer, 0))]
    if not branch:
        branch = _new(cells, c.NODE_SIZE)
    cells[_at(node + c.LAST_ANSWER)], cells[_at(node + c.LAST_BRANCH)] = answer, branch
    return branch


@_step
def _play(cells: Ints, lane: Ints, order: int) -> int:
    """Walk the tree of each part of the strategy, from where the loop left off."""
    node, parts = cells[c.NODE], cells[c.PARTS]
    while True:
        if not node:
            cells[c.CALLS] = cells[c.CHANGES] = 0
            cells[c.FAILED_BEFORE] = lane[c.FAILURES]
            node = lane[_at(c.MEMORIES + lane[c.PART])]
        question = cells[_at(node + c.QUESTION)]
        # Most questions are a glance at one register, and these have a short loop of their own.
        while question > 0 and cells[_at(question + c.GLANCE)] and order == c.RUN:
            answer, view = lane[_at(cells[_at(question + c.GLANCE)])], cells[_at(question + c.VIEW)]
            answer = answer if view == c.RAW else cells[_at(answer + view)]
            node = _branch(cells, node, answer)
            question = cells[_at(node + c.QUESTION)]
            if cells[c.FREE] > cells[c.FULL]:
                break
        if cells[c.FREE] > cells[c.FULL]:
            cells[c.NODE] = node
            return c.ROOM
        if question == c.LEAF:
            lane[_at(c.MEMORIES + lane[c.PART])] = cells[_at(node + c.LAST_BRANCH)]
            lane[c.PART] += 1
            if cells[_at(node + c.LAST_ANSWER)]:
                lane[c.STOP], lane[c.PART] = a.BY_LEAVING, parts
            if lane[c.PART] == parts:
                cells[c.NODE] = 0
                return c.NOTHING
            node = 0
            continue
        if not question:
            return c.PLAY
        answer = _look(cells, lane, question)
        if cells[_at(question + c.IS_CALL)]:
            result = _result_of(cells, lane, question, answer)
            if not result:
                cells[c.NODE] = node
                return c.RESULT
            if cells[c.CHANGES] > c.MOST_CHANGES or lane[c.FAILURES] == c.MOST_FAILURES:
                return c.TOO_MUCH
            answer, item = cells[_at(result + c.RETURNS)], result + c.PUTS
            while cells[_at(item)]:
                _put(cells, lane, cells[_at(item)], cells[_at(item + 1)])
                item += 2
            if cells[_at(result + c.UNPAID)]:
                lane[c.FAILED + lane[c.FAILURES]] = cells[_at(result + c.UNPAID)]
                lane[c.FAILURES] += 1
            cells[c.CALLS] += 1
        node = _branch(cells, node, answer)
        if order == c.STEP:
            cells[c.NODE], cells[c.ANSWER] = node, answer
            return c.NOTHING


@_step
def _forget_failures(cells: Ints, lane: Ints, kept: int) -> None:
    while lane[c.FAILURES] > kept:
        lane[c.FAILURES] -= 1
        lane[c.FAILED + lane[c.FAILURES]] = 0


@_step
def _end_play(cells: Ints, lane: Ints) -> int:
    if lane[c.CASH] == lane[c.EQUITY] and not lane[c.STOP]:
        verdict = cells[c.VERDICT]
        result = _result_of(cells, lane, verdict, _look(cells, lane, verdict))
        if not result:
            return c.RESULT
        lane[c.STOP] = cells[_at(result + c.RETURNS)]
    for spot in range(cells[c.FIRST_SPOT], cells[c.LAST_SPOT], c.SPOT):
        cells[_at(lane[_at(spot + c.STACK)] + c.SEEN)] = 1
    _forget_failures(cells, lane, 0)
    lane[c.PHASE], lane[c.PART] = c.CLEARING if lane[c.STOP] else c.DEALING, 0
    return c.NOTHING


@_step
def _settle(cells: Ints, lane: Ints, column: int) -> int:
    """Move every stack as this column of its row says; or none of them."""
    net = staked = travelling = cells[c.CHANGES] = 0
    for spot in range(cells[c.FIRST_SPOT], cells[c.LAST_SPOT], c.SPOT):
        stack = lane[_at(spot + c.STACK)]
        row = move = 0
        if stack:
            link = _entry(cells, lane[c.STATE], stack, 0)
            row = cells[_at(link)]
            if not row:
                cells[c.WANTED] = link
                _take_back(cells, lane)
                return c.STACK_ROW
            move = cells[_at(row + column)]
            if move:
                net += cells[_at(move + c.NET)]
                staked += cells[_at(move + c.STAKED)]
                travelling |= cells[_at(move + c.TRAVELLERS)]
                if cells[_at(move + c.AFTER)] != stack:
                    _put(cells, lane, spot + c.STACK, cells[_at(move + c.AFTER)])
        lane[_at(spot + c.MOVE)], lane[_at(spot + c.ROW)] = move, row
    for spot in range(cells[c.FIRST_SPOT], cells[c.LAST_SPOT] if travelling else 0, c.SPOT):
        item = lane[spot + c.MOVE] + c.TRAVELLERS
        while cells[_at(item)]:
            traveller = cells[_at(item)]
            home = cells[_at(traveller + c.HOME)]
            link = _entry(cells, traveller, lane[home], 0)
            if not cells[_at(link)]:
                cells[c.WANTED] = link
                _take_back(cells, lane)
                return c.ARRIVAL
            _put(cells, lane, home, cells[_at(link)])
            item += 1
    for spot in range(cells[c.FIRST_SPOT], cells[c.LAST_SPOT] * cells[c.COUNTING], c.SPOT):
        if lane[spot + c.ROW]:
            cells[lane[spot + c.ROW] + cells[c.WIDTH] + 1 + column] += 1
    lane[c.EQUITY] += net
    lane[c.CASH] += net
    lane[c.WAGERED] += staked
    return c.NOTHING


@_step
def _move_on(cells: Ints, lane: Ints, column: int) -> None:
    """After an event: the game's next state, and the session's stops."""
    step, equity = lane[c.STATE] + 2 * column, lane[c.EQUITY]
    lane[c.BEFORE], lane[c.LAST_STEP], lane[c.COLUMN] = lane[c.STATE], step, column + 1
    lane[c.STATE], lane[c.HAND_ENDED] = cells[_at(step)], cells[_at(step + 1)]
    lane[c.DEALT] += 1
    if lane[c.STOP]:
        return
    lane[c.EVENTS] += 1
    lane[c.HANDS] += lane[c.HAND_ENDED]
    lane[c.PEAK] = max(lane[c.PEAK], equity)
    lane[c.DRAWDOWN] = max(lane[c.DRAWDOWN], lane[c.PEAK] - equity)
    if equity >= cells[c.TARGET]:
        lane[c.STOP] = a.BY_TARGET
    elif equity <= cells[c.FLOOR]:
        lane[c.STOP] = a.BY_FLOOR
    elif lane[c.DRAWDOWN] >= cells[c.TRAILING]:
        lane[c.STOP] = a.BY_TRAILING
    elif lane[c.EVENTS] >= cells[c.LAST_EVENT] and (lane[c.HAND_ENDED] or not cells[c.FINISH_HAND]):
        lane[c.STOP] = a.BY_EVENTS
    elif lane[c.HANDS] == cells[c.LAST_HAND]:
        lane[c.STOP] = a.BY_HANDS
    lane[c.PHASE] = c.CLEARING if lane[c.STOP] else c.PLAYING
