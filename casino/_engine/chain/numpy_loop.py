"""The loop in NumPy: each operation takes one step for every session at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain import arrays as a
from casino._engine.chain.arrays import Arrays, Ints


def advance(
    chain: Arrays, lanes: Ints, columns: NDArray[Any], start: int, played: int
) -> tuple[int, Ints]:
    """Take the events from row ``start`` on, where row 0 follows ``played`` events.

    Returns at the first row where the chain lacks a step: that row, and the lanes that have not
    taken it. When all rows are taken it returns their number, and no lanes.
    """
    node, equity, top, fall, hands, wagered, stop = lanes[: a.STOP + 1]
    net, wager, low, high, following, hand = chain.moves[: a.HAND + 1]
    move, spare = np.empty((2, len(node)), np.int64)
    rare, also = np.empty((2, len(node)), bool)
    bounds = chain.bounds
    counts_hands = bounds.hands != a.NEVER
    stalled = np.empty(0, np.int64)
    for row in range(start, len(columns)):
        events = played + row + 1
        # "clip" only spares NumPy a copy: no index is ever out of range.
        chain.slots.take(np.add(node, columns[row], out=spare), out=move, mode="clip")
        equity += net.take(move, out=spare, mode="clip")
        wagered += wager.take(move, out=spare, mode="clip")
        np.less(equity, low.take(move, out=spare, mode="clip"), out=rare)
        if chain.has_highs:
            rare |= np.greater_equal(equity, high.take(move, out=spare, mode="clip"), out=also)
        if counts_hands:
            hands += hand.take(move, out=spare, mode="clip")
            rare |= np.equal(hands, bounds.hands, out=also)
        if bounds.trailing != a.NEVER:
            np.greater_equal(np.subtract(top, equity, out=spare), bounds.trailing, out=also)
            rare |= also & (stop == 0)
        if bounds.finish_hand and events >= bounds.events:
            rare |= hand.take(move, out=spare, mode="clip") > 0
        elif events == bounds.events:
            rare |= stop == 0

        (odd,) = rare.nonzero()
        were = node[odd]
        following.take(move, out=node, mode="clip")
        if len(odd):
            these = move[odd], equity[odd], top[odd], hands[odd]
            nodes, why = look_up(chain, *these, events, stop[odd] > 0)
            unknown = nodes == a.UNKNOWN
            node[odd] = np.where(unknown, were, nodes)
            if len(stalled := odd[unknown]):
                taken = move[stalled]
                equity[stalled] -= net[taken]
                wagered[stalled] -= wager[taken]
                hands[stalled] -= hand[taken] * counts_hands

        np.maximum(top, equity, out=top)
        np.maximum(fall, np.subtract(top, equity, out=spare), out=fall)
        if len(odd) and why.any():
            close(lanes, odd[why > 0], why[why > 0], events)
        if len(stalled):
            return row, stalled
    return len(columns), stalled


def look_up(
    chain: Arrays,
    move: Ints,
    equity: Ints,
    peak: Ints,
    hands: Ints,
    events: int,
    over: NDArray[np.bool_],
) -> tuple[Ints, Ints]:
    """The next node and the stop, in full, for sessions that have made these moves."""
    bounds, choices = chain.bounds, chain.choices
    why = np.where(hands == bounds.hands, a.BY_HANDS, 0)
    if bounds.finish_hand and events >= bounds.events:
        why[chain.moves[a.HAND][move] > 0] = a.BY_EVENTS
    elif events == bounds.events:
        why[:] = a.BY_EVENTS
    if bounds.trailing != a.NEVER:
        why[peak - equity >= bounds.trailing] = a.BY_TRAILING
    why[equity <= bounds.floor] = a.BY_FLOOR
    why[equity >= bounds.target] = a.BY_TARGET
    why[over] = 0
    node = chain.moves[a.OUT][move]

    (playing,) = ((why == 0) & ~over).nonzero()
    if len(playing):
        landing, cash = chain.moves[a.LANDING][move[playing]], equity[playing]
        key = landing << a.EQUITY_BITS | np.minimum(cash, (1 << a.EQUITY_BITS) - 1)
        found, until, then, stop = choices[:, choices[a.KEY].searchsorted(key, "right") - 1]
        holds = (found >> a.EQUITY_BITS == landing) & (cash < until)
        node[playing], why[playing] = np.where(holds, then, a.UNKNOWN), stop
    why[node == a.UNKNOWN] = 0
    return node, why


def close(lanes: Ints, which: Ints | int, why: Ints | int, events: int) -> None:
    """Note how these sessions stood when they stopped. Their lanes go on into the run-out."""
    lanes[a.STOP][which], lanes[a.EVENTS][which], lanes[a.HANDS][which] = why, events, -1
    lanes[a.PEAK][which], lanes[a.DRAWDOWN][which] = lanes[a.TOP][which], lanes[a.FALL][which]
