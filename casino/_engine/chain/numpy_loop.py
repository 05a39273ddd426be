"""The chain engine's loop in NumPy: each operation takes one step for every session at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain import arrays
from casino._engine.chain.arrays import Arrays, Ints


def advance(
    chain: Arrays, lanes: Ints, columns: NDArray[Any], start: int, played: int
) -> tuple[int, Ints]:
    """Step the lanes through rows of events, until the chain lacks a step that some lane needs.

    :param columns: The events, as ``columns[row, lane]``.
    :param start: The first row to take.
    :param played: How many events each session had before row 0.
    :returns: The row that was reached, and the **stalled** lanes: those that have not taken that
        row. If every row was taken, the number of rows and no lanes.
    """
    node, equity, peak, drawdown, hands, wagered, stop = lanes[: arrays.STOP + 1]
    net_of, wager_of, low_of, high_of, next_of, hand_of = chain.moves[: arrays.MOVE_HAND_ENDED + 1]
    # The operations write into these buffers, so that the usual case allocates nothing.
    move, scratch = np.empty((2, len(node)), np.int64)
    is_unusual, flags = np.empty((2, len(node)), bool)
    bounds = chain.bounds
    counts_hands = bounds.hands != arrays.NEVER
    stalled = np.empty(0, np.int64)
    for row in range(start, len(columns)):
        events = played + row + 1

        # Make every lane's move. Read ``x.take(move, ...)`` as ``x[move]``. The mode "clip" only
        # spares NumPy a copy: no index is ever out of range.
        slot = np.add(node, columns[row], out=scratch)
        chain.slots.take(slot, out=move, mode="clip")
        equity += net_of.take(move, out=scratch, mode="clip")
        wagered += wager_of.take(move, out=scratch, mode="clip")

        # Mark the lanes that are outside their move's usual case, or that may have to stop.
        low = low_of.take(move, out=scratch, mode="clip")
        np.less(equity, low, out=is_unusual)
        if chain.has_highs:
            high = high_of.take(move, out=scratch, mode="clip")
            is_unusual |= np.greater_equal(equity, high, out=flags)
        if counts_hands:
            hands += hand_of.take(move, out=scratch, mode="clip")
            is_unusual |= np.equal(hands, bounds.hands, out=flags)
        if bounds.trailing != arrays.NEVER:
            below_peak = np.subtract(peak, equity, out=scratch)
            fell_too_far = np.greater_equal(below_peak, bounds.trailing, out=flags)
            is_unusual |= fell_too_far & (stop == 0)
        if bounds.finish_hand and events >= bounds.events:
            is_unusual |= hand_of.take(move, out=scratch, mode="clip") > 0
        elif events == bounds.events:
            is_unusual |= stop == 0

        # Send every lane to its usual next node, and then correct the unusual ones.
        (unusual,) = is_unusual.nonzero()
        old_nodes = node[unusual]
        next_of.take(move, out=node, mode="clip")
        if len(unusual):
            next_nodes, new_stops = look_up(
                chain,
                move[unusual],
                equity[unusual],
                peak[unusual],
                hands[unusual],
                events,
                stop[unusual] > 0,
            )
            is_unknown = next_nodes == arrays.UNKNOWN
            node[unusual] = np.where(is_unknown, old_nodes, next_nodes)
            stalled = unusual[is_unknown]
            if len(stalled):
                # Undo the moves of the stalled lanes, which will take this row again.
                undone = move[stalled]
                equity[stalled] -= net_of[undone]
                wagered[stalled] -= wager_of[undone]
                if counts_hands:
                    hands[stalled] -= hand_of[undone]

        np.maximum(peak, equity, out=peak)
        below_peak = np.subtract(peak, equity, out=scratch)
        np.maximum(drawdown, below_peak, out=drawdown)
        if len(unusual) and new_stops.any():
            stopping = new_stops > 0
            record_stop(lanes, unusual[stopping], new_stops[stopping], events)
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
    already_stopped: NDArray[np.bool_],
) -> tuple[Ints, Ints]:
    """What follows for sessions that have just made these moves, in the usual case or any other.

    ``equity``, ``hands`` and ``events`` include the move.

    :returns: For each session, its next node or ``UNKNOWN``; and the code of its new stop, or 0.
    """
    bounds = chain.bounds
    choices = chain.choices

    # Each stop overwrites those before it, so this is the order of ``Stops.reached``, reversed.
    stop = np.where(hands == bounds.hands, arrays.BY_HANDS, 0)
    if bounds.finish_hand and events >= bounds.events:
        stop[chain.moves[arrays.MOVE_HAND_ENDED][move] > 0] = arrays.BY_EVENTS
    elif events == bounds.events:
        stop[:] = arrays.BY_EVENTS
    if bounds.trailing != arrays.NEVER:
        stop[peak - equity >= bounds.trailing] = arrays.BY_TRAILING
    stop[equity <= bounds.floor] = arrays.BY_FLOOR
    stop[equity >= bounds.target] = arrays.BY_TARGET
    stop[already_stopped] = 0
    node = chain.moves[arrays.RUN_OUT][move]

    # In the other sessions the strategy plays. Find the last choice whose key is not above theirs.
    (playing,) = ((stop == 0) & ~already_stopped).nonzero()
    if len(playing):
        landing = chain.moves[arrays.LANDING][move[playing]]
        their_equity = equity[playing]
        most_in_a_key = (1 << arrays.EQUITY_BITS) - 1
        key = landing << arrays.EQUITY_BITS | np.minimum(their_equity, most_in_a_key)
        found = choices[arrays.CHOICE_KEY].searchsorted(key, "right") - 1
        choice_key, choice_high, choice_node, choice_stop = choices[:, found]
        holds = (choice_key >> arrays.EQUITY_BITS == landing) & (their_equity < choice_high)
        node[playing] = np.where(holds, choice_node, arrays.UNKNOWN)
        stop[playing] = choice_stop
    stop[node == arrays.UNKNOWN] = 0
    return node, stop


def record_stop(lanes: Ints, which: Ints | int, stop: Ints | int, events: int) -> None:
    """Note how these lanes stood when their sessions stopped. They go on into the run-out."""
    lanes[arrays.STOP][which] = stop
    lanes[arrays.EVENTS][which] = events
    lanes[arrays.HANDS][which] = -1
    lanes[arrays.PEAK][which] = lanes[arrays.RUNNING_PEAK][which]
    lanes[arrays.DRAWDOWN][which] = lanes[arrays.RUNNING_DRAWDOWN][which]
