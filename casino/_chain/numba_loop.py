"""The loop compiled by numba. It does just what the NumPy loop does."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from casino._chain import arrays as a
from casino._chain.arrays import Arrays, Ints


def advance(
    chain: Arrays, lanes: Ints, columns: NDArray[Any], start: int, played: int
) -> tuple[int, Ints]:
    """See :func:`casino._chain.numpy_loop.advance`."""
    stalled = np.empty(lanes.shape[1], np.int64)
    tables = chain.slots, chain.moves, chain.choices
    row, count = _advance(*tables, tuple(chain.bounds), lanes, columns, start, played, stalled)
    return row, stalled[:count]


# Sessions are stepped side by side: one session's look-ups must wait for each other, but
# those of neighbours overlap. Unsigned indices spare numba its test for negative ones.
@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def _advance(
    slots: Ints,
    moves: Ints,
    choices: Ints,
    bounds: tuple[int, int, int, int],
    lanes: Ints,
    columns: NDArray[Any],
    start: int,
    played: int,
    stalled: Ints,
) -> tuple[int, int]:
    target, floor, last_event, last_hand = bounds
    node, equity, top, fall = lanes[a.NODE], lanes[a.EQUITY], lanes[a.TOP], lanes[a.FALL]
    hands, wagered = lanes[a.HANDS], lanes[a.WAGERED]
    net, wager, low, high = moves[a.NET], moves[a.WAGER], moves[a.LOW], moves[a.HIGH]
    following, hand = moves[a.NEXT], moves[a.HAND]
    for row in range(start, len(columns)):
        column, events = columns[row], played + row + 1
        everyone = events == last_event or last_hand != a.NEVER

        # First the common case, in a loop with little else in it.
        rare = 0
        for k in range(len(node)):
            move = np.uint64(slots[np.uint64(node[k] + column[k])])
            after = equity[k] + net[move]
            if after < low[move] or after >= high[move]:
                stalled[rare] = k
                rare += 1
                continue
            if everyone:
                if events == last_event or hands[k] + hand[move] == last_hand:
                    stalled[rare] = k
                    rare += 1
                    continue
                hands[k] += hand[move]
            node[k], equity[k] = following[move], after
            wagered[k] += wager[move]
            top[k] = peak = max(top[k], after)
            fall[k] = max(fall[k], peak - after)

        count = 0
        for index in range(rare):
            k = stalled[index]
            move = slots[node[k] + column[k]]
            after, then, why = equity[k] + net[move], moves[a.OUT, move], 0
            if lanes[a.STOP, k]:
                pass
            elif after >= target:
                why = a.BY_TARGET
            elif after <= floor:
                why = a.BY_FLOOR
            elif events == last_event:
                why = a.BY_EVENTS
            elif hands[k] + hand[move] == last_hand:
                why = a.BY_HANDS
            else:
                spot = moves[a.SPOT, move]
                key = spot << a.EQUITY_BITS | min(after, (1 << a.EQUITY_BITS) - 1)
                found = np.searchsorted(choices[a.KEY], key, "right") - 1
                then, why = choices[a.THEN, found], choices[a.WHY, found]
                if (
                    choices[a.KEY, found] >> a.EQUITY_BITS != spot
                    or after >= choices[a.UNTIL, found]
                ):
                    then = a.UNKNOWN
            if then == a.UNKNOWN:
                stalled[count] = k
                count += 1
                continue
            node[k], equity[k] = then, after
            wagered[k] += wager[move]
            hands[k] += hand[move]
            top[k] = max(top[k], after)
            fall[k] = max(fall[k], top[k] - after)
            if why:
                lanes[a.STOP, k], lanes[a.EVENTS, k], hands[k] = why, events, -1
                lanes[a.PEAK, k], lanes[a.DRAWDOWN, k] = top[k], fall[k]
        if count:
            return row, count
    return len(columns), 0
