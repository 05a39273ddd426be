"""The chain engine's loop, compiled by numba. It steps many sessions along the chain's arrays.

It takes the same steps as the NumPy loop. Its speed depends on the order of the memory accesses,
so time any change.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain import arrays
from casino._engine.chain.arrays import Arrays, Ints
from casino._engine.chain.walk import Loop
from casino._engine.compiled import compiled

# The offsets of a move's fields. An unsigned index spares numba its test for a negative one.
_NET = np.uint64(arrays.NET)
_WAGERED = np.uint64(arrays.MOVE_WAGERED)
_LOW = np.uint64(arrays.LOW)
_HIGH = np.uint64(arrays.HIGH)
_NEXT = np.uint64(arrays.NEXT)
_HAND_ENDED = np.uint64(arrays.MOVE_HAND_ENDED)
_LANDING = np.uint64(arrays.LANDING)
_RUN_OUT = np.uint64(arrays.RUN_OUT)


def load(column_type: np.dtype[Any]) -> Loop:
    """The loop for columns of this type.

    :raises NoNumba: If it cannot be compiled.
    """
    argument_types = [
        "int64[::1]",  # slots
        "int64[::1]",  # cells
        "int64[:, ::1]",  # choices
        "UniTuple(int64, 6)",  # bounds
        "int64[:, ::1]",  # lanes
        f"{column_type}[:, ::1]",  # columns
        "int64",  # start
        "int64",  # played
        "int64[::1]",  # stalled
    ]
    signature = f"({', '.join(argument_types)})"
    return partial(_advance_with, compiled(_advance, signature))


def _advance_with(
    kernel: Callable[..., tuple[int, int]],
    chain: Arrays,
    lanes: Ints,
    columns: NDArray[Any],
    start: int,
    played: int,
) -> tuple[int, Ints]:
    """Call the compiled kernel as :func:`casino._engine.chain.numpy_loop.advance` is called."""
    stalled = np.empty(lanes.shape[1], np.int64)
    row, stalled_count = kernel(
        chain.slots,
        chain.cells,
        chain.choices,
        tuple(chain.bounds),
        # The padded array behind the lanes has rows that numba knows to be contiguous.
        lanes.base,
        np.ascontiguousarray(columns),
        start,
        played,
        stalled,
    )
    return row, stalled[:stalled_count]


def _advance(
    slots: Ints,
    cells: Ints,
    choices: Ints,
    bounds: tuple[int, int, int, int, int, int],
    lanes: Ints,
    columns: NDArray[Any],
    start: int,
    played: int,
    stalled: Ints,
) -> tuple[int, int]:
    """The kernel. It returns a row, and how many lanes it has listed in ``stalled``.

    Every lane takes one event before any takes the next. One session's look-ups must wait for each
    other, but the processor can overlap those of different sessions.
    """
    target, floor, event_limit, hand_limit, trailing, finish_hand = bounds
    node = lanes[arrays.NODE]
    equity = lanes[arrays.EQUITY]
    peak = lanes[arrays.RUNNING_PEAK]
    drawdown = lanes[arrays.RUNNING_DRAWDOWN]
    hands = lanes[arrays.HANDS]
    wagered = lanes[arrays.WAGERED]
    stop = lanes[arrays.STOP]
    for row in range(start, len(columns)):
        column = columns[row]
        events = played + row + 1
        is_last_event = events == event_limit and not finish_hand
        is_last_hand = events >= event_limit and finish_hand == 1

        # First pass: step each lane that is in its move's usual case, and list the others in
        # ``stalled``. There are three versions, so that each tests only the stops that can occur.
        # The usual case already excludes the target and the floor.
        unusual_count = 0
        if is_last_event or is_last_hand or trailing != arrays.NEVER:
            for lane in range(len(column)):
                move = np.uint64(slots[np.uint64(node[lane] + column[lane])])
                after = equity[lane] + cells[move + _NET]
                hand_ended = cells[move + _HAND_ENDED]
                # Unlike "and" and "or", the operators & and | need no branch.
                fell_too_far = (peak[lane] - after >= trailing) & (stop[lane] == 0)
                may_stop = (
                    fell_too_far
                    | is_last_event
                    | (is_last_hand & (hand_ended == 1))
                    | (hands[lane] + hand_ended == hand_limit)
                )
                if may_stop or after < cells[move + _LOW] or after >= cells[move + _HIGH]:
                    stalled[unusual_count] = lane
                    unusual_count += 1
                    continue
                hands[lane] += hand_ended
                node[lane] = cells[move + _NEXT]
                equity[lane] = after
                wagered[lane] += cells[move + _WAGERED]
        elif hand_limit != arrays.NEVER:
            for lane in range(len(column)):
                move = np.uint64(slots[np.uint64(node[lane] + column[lane])])
                after = equity[lane] + cells[move + _NET]
                may_stop = hands[lane] + cells[move + _HAND_ENDED] == hand_limit
                if may_stop or after < cells[move + _LOW] or after >= cells[move + _HIGH]:
                    stalled[unusual_count] = lane
                    unusual_count += 1
                    continue
                hands[lane] += cells[move + _HAND_ENDED]
                node[lane] = cells[move + _NEXT]
                equity[lane] = after
                wagered[lane] += cells[move + _WAGERED]
        else:
            for lane in range(len(column)):
                move = np.uint64(slots[np.uint64(node[lane] + column[lane])])
                after = equity[lane] + cells[move + _NET]
                if after < cells[move + _LOW] or after >= cells[move + _HIGH]:
                    stalled[unusual_count] = lane
                    unusual_count += 1
                    continue
                node[lane] = cells[move + _NEXT]
                equity[lane] = after
                wagered[lane] += cells[move + _WAGERED]

        # Second pass. It has no look-ups, so the compiler can vectorize it.
        for lane in range(len(column)):
            new_peak = max(peak[lane], equity[lane])
            peak[lane] = new_peak
            drawdown[lane] = max(drawdown[lane], new_peak - equity[lane])

        # Third pass: the unusual lanes. Only those whose step is unknown stay in ``stalled``.
        stalled_count = 0
        for index in range(unusual_count):
            lane = stalled[index]
            move = np.uint64(slots[node[lane] + column[lane]])
            after = equity[lane] + cells[move + _NET]
            next_node = cells[move + _RUN_OUT]
            new_stop = 0
            # The stops are tested in the same order as in ``Stops.reached``.
            if stop[lane]:
                pass  # The session is already in its run-out.
            elif after >= target:
                new_stop = arrays.BY_TARGET
            elif after <= floor:
                new_stop = arrays.BY_FLOOR
            elif peak[lane] - after >= trailing:
                new_stop = arrays.BY_TRAILING
            elif is_last_event or (is_last_hand and cells[move + _HAND_ENDED]):
                new_stop = arrays.BY_EVENTS
            elif hands[lane] + cells[move + _HAND_ENDED] == hand_limit:
                new_stop = arrays.BY_HANDS
            else:
                # The strategy plays. Find the last choice whose key is not above this lane's.
                landing = cells[move + _LANDING]
                key = landing << arrays.EQUITY_BITS | min(after, (1 << arrays.EQUITY_BITS) - 1)
                choice = np.searchsorted(choices[arrays.CHOICE_KEY], key, "right") - 1
                next_node = choices[arrays.CHOICE_NODE, choice]
                new_stop = choices[arrays.CHOICE_STOP, choice]
                if (
                    choices[arrays.CHOICE_KEY, choice] >> arrays.EQUITY_BITS != landing
                    or after >= choices[arrays.CHOICE_HIGH, choice]
                ):
                    next_node = arrays.UNKNOWN
            if next_node == arrays.UNKNOWN:
                stalled[stalled_count] = lane
                stalled_count += 1
                continue

            node[lane] = next_node
            equity[lane] = after
            wagered[lane] += cells[move + _WAGERED]
            hands[lane] += cells[move + _HAND_ENDED]
            peak[lane] = max(peak[lane], after)
            drawdown[lane] = max(drawdown[lane], peak[lane] - after)
            if new_stop:
                # This is what ``numpy_loop.record_stop`` does.
                stop[lane] = new_stop
                lanes[arrays.EVENTS, lane] = events
                hands[lane] = -1
                final_peak = peak[lane]
                final_drawdown = drawdown[lane]
                lanes[arrays.PEAK, lane] = final_peak
                lanes[arrays.DRAWDOWN, lane] = final_drawdown
        if stalled_count:
            return row, stalled_count
    return len(columns), 0
