"""The loop compiled by numba. It does just what the NumPy loop does."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain import arrays as a
from casino._engine.chain.arrays import Arrays, Ints
from casino._engine.chain.walk import Loop
from casino._engine.compiled import compiled

# Unsigned indices spare numba its test for negative ones.
_UNSIGNED = tuple(map(np.uint64, range(a.FIELDS)))


def load(column_type: np.dtype[Any]) -> Loop:
    """The loop for columns of this type. Raises ``NoNumba`` if it cannot be compiled."""
    chain = "int64[::1], int64[::1], int64[:, ::1], UniTuple(int64, 6)"
    signature = f"({chain}, int64[:, ::1], {column_type}[:, ::1], int64, int64, int64[::1])"
    return partial(_advance_with, compiled(_advance, signature))


def _advance_with(
    kernel: Callable[..., tuple[int, int]],
    chain: Arrays,
    lanes: Ints,
    columns: NDArray[Any],
    start: int,
    played: int,
) -> tuple[int, Ints]:
    """See :func:`casino._engine.chain.numpy_loop.advance`."""
    stalled = np.empty(lanes.shape[1], np.int64)
    # The padded array behind the lanes has rows that numba knows to be contiguous.
    tables = chain.slots, chain.cells, chain.choices, tuple(chain.bounds), lanes.base
    row, count = kernel(*tables, np.ascontiguousarray(columns), start, played, stalled)
    return row, stalled[:count]


# Sessions are stepped side by side: one session's look-ups must wait for each other, but
# those of neighbours overlap.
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
    target, floor, last_event, last_hand, trailing, finish_hand = bounds
    node, equity, top, fall = lanes[a.NODE], lanes[a.EQUITY], lanes[a.TOP], lanes[a.FALL]
    hands, wagered, stop = lanes[a.HANDS], lanes[a.WAGERED], lanes[a.STOP]
    net, wager, low, high, following, hand, landing_of, out = _UNSIGNED
    for row in range(start, len(columns)):
        column, events = columns[row], played + row + 1
        time_up = events == last_event and not finish_hand
        overtime = events >= last_event and finish_hand == 1

        # First the common case, in a loop that looks only for the stops that there can be.
        rare = 0
        if time_up or overtime or trailing != a.NEVER:
            for k in range(len(column)):
                move = np.uint64(slots[np.uint64(node[k] + column[k])])
                after, ended = equity[k] + cells[move + net], cells[move + hand]
                fell = (top[k] - after >= trailing) & (stop[k] == 0)
                stops = fell | time_up | (overtime & (ended == 1)) | (hands[k] + ended == last_hand)
                if stops or after < cells[move + low] or after >= cells[move + high]:
                    stalled[rare] = k
                    rare += 1
                    continue
                hands[k] += ended
                node[k], equity[k] = cells[move + following], after
                wagered[k] += cells[move + wager]
        elif last_hand != a.NEVER:
            for k in range(len(column)):
                move = np.uint64(slots[np.uint64(node[k] + column[k])])
                after = equity[k] + cells[move + net]
                stops = hands[k] + cells[move + hand] == last_hand
                if stops or after < cells[move + low] or after >= cells[move + high]:
                    stalled[rare] = k
                    rare += 1
                    continue
                hands[k] += cells[move + hand]
                node[k], equity[k] = cells[move + following], after
                wagered[k] += cells[move + wager]
        else:
            for k in range(len(column)):
                move = np.uint64(slots[np.uint64(node[k] + column[k])])
                after = equity[k] + cells[move + net]
                if after < cells[move + low] or after >= cells[move + high]:
                    stalled[rare] = k
                    rare += 1
                    continue
                node[k], equity[k] = cells[move + following], after
                wagered[k] += cells[move + wager]
        # This loop has no look-ups, so it takes several sessions at a time.
        for k in range(len(column)):
            top[k] = peak = max(top[k], equity[k])
            fall[k] = max(fall[k], peak - equity[k])

        count = 0
        for index in range(rare):
            k = stalled[index]
            move = np.uint64(slots[node[k] + column[k]])
            after, then, why = equity[k] + cells[move + net], cells[move + out], 0
            if stop[k]:
                pass
            elif after >= target:
                why = a.BY_TARGET
            elif after <= floor:
                why = a.BY_FLOOR
            elif top[k] - after >= trailing:
                why = a.BY_TRAILING
            elif time_up or (overtime and cells[move + hand]):
                why = a.BY_EVENTS
            elif hands[k] + cells[move + hand] == last_hand:
                why = a.BY_HANDS
            else:
                landing = cells[move + landing_of]
                key = landing << a.EQUITY_BITS | min(after, (1 << a.EQUITY_BITS) - 1)
                found = np.searchsorted(choices[a.KEY], key, "right") - 1
                then, why = choices[a.THEN, found], choices[a.WHY, found]
                if (
                    choices[a.KEY, found] >> a.EQUITY_BITS != landing
                    or after >= choices[a.UNTIL, found]
                ):
                    then = a.UNKNOWN
            if then == a.UNKNOWN:
                stalled[count] = k
                count += 1
                continue
            node[k], equity[k] = then, after
            wagered[k] += cells[move + wager]
            hands[k] += cells[move + hand]
            top[k] = max(top[k], after)
            fall[k] = max(fall[k], top[k] - after)
            if why:
                stop[k], lanes[a.EVENTS, k], hands[k] = why, events, -1
                lanes[a.PEAK, k], lanes[a.DRAWDOWN, k] = top[k], fall[k]
        if count:
            return row, count
    return len(columns), 0
