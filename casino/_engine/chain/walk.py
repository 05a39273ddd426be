"""Playing many sessions side by side along a chain, as random walks.

Each session has a **lane**: one column of an array, which holds the session's variables. A fast
loop takes the steps that the chain already knows. A lane that needs any other step **stalls**, and
Python then works out that step, which the chain keeps.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain import arrays
from casino._engine.chain.arrays import Arrays, Ints, TooRich
from casino._engine.chain.chain import Chain, Place
from casino._engine.chain.numpy_loop import record_stop
from casino._engine.stream import Stream
from casino._stats.aggregate import STOPS
from casino.core import Stop

#: A function with the contract of :func:`casino._engine.chain.numpy_loop.advance`.
Loop: TypeAlias = Callable[[Arrays, Ints, NDArray[Any], int, int], tuple[int, Ints]]
#: Called as an engine learns, with about how many steps the present sessions have taken.
Review: TypeAlias = Callable[[int], None]

#: How many sessions go side by side: enough to keep a loop busy, few enough to stay in cache.
WIDTH = 16384
# How many events to draw at once: at most this many for all the sessions together...
_EVENTS_AT_ONCE = 1 << 18
# ...and for each session, as many as it has had so far, within these limits.
_SMALLEST_DRAW = 16
_LARGEST_DRAW = 2048
# Ended lanes are dropped once no more than this share of the lanes go on.
_WORTH_COMPACTING = 0.75


class ChainWalk:
    """One batch of sessions on a chain: ``count`` of them, from session ``first`` on."""

    def __init__(self, chain: Chain, seed: int, first: int, count: int, review: Review) -> None:
        self.chain = chain
        self.first = first
        self._review = review
        self.stream = Stream(chain.columns, seed, first, count)
        #: The lanes that are being played.
        self.lanes = arrays.new_lanes(count)
        #: After :meth:`run`, the final lane of every session. At first it is the same array.
        self.ended = self.lanes
        #: Which session each lane holds, counted from ``first``. Lanes are dropped as they end.
        self.sessions = np.arange(count)
        #: The session whose step was last worked out, and so the one to blame for an exception.
        self.current_session = first
        # The position of each session that is at ``chain.off_chain_node``.
        self._off_chain_places: dict[int, Place] = {}

    def run(self, advance: Loop) -> None:
        """Play every session to its end.

        :raises TooRich: If the amounts could overflow.
        """
        chain = self.chain
        self._begin(*chain.start)
        played = 0
        # Events that were drawn but not taken. They match the lanes as they now stand, so no lane
        # may be dropped until they are used.
        left_over: NDArray[Any] | None = None
        while left_over is not None or self._drop_ended():
            allowed = self._events_allowed(played)
            self._check_for_overflow()
            drawn = self._draw(played) if left_over is None else left_over
            columns = drawn[:allowed]
            left_over = drawn[allowed:] if len(drawn) > allowed else None
            row = 0
            while row < len(columns):
                row, stalled = advance(chain.arrays, self.lanes, columns, row, played)
                if len(stalled):
                    with collector_paused():
                        self._step_stalled(stalled, columns[row], played + row)
                    row += 1
            played += len(columns)

    def _begin(self, place: Place, stop: Stop | None) -> None:
        """Put every session where its first play leaves it."""
        bankroll = self.chain.stops.bankroll
        if bankroll > arrays.MOST_IN_ALL:
            raise TooRich
        self.lanes[[arrays.EQUITY, arrays.RUNNING_PEAK]] = bankroll
        if isinstance(place, int):
            self.lanes[arrays.NODE] = place
        else:
            self.lanes[arrays.NODE] = self.chain.off_chain_node
            self._off_chain_places = dict.fromkeys(self.sessions.tolist(), place)
        if stop:
            record_stop(self.lanes, self.sessions, STOPS.index(stop), 0)

    def _events_allowed(self, played: int) -> int:
        """How many more events there may be. Raises if a session should have ended long ago."""
        # A session that has not stopped has the lower limit. Its code is 0, the least of all.
        stop_codes = self.lanes[arrays.STOP]
        lane = stop_codes.argmin()
        self.current_session = self.first + int(self.sessions[lane])
        return self.chain.stops.room_after(played, stopped=bool(stop_codes[lane]))

    def _check_for_overflow(self) -> None:
        if self.lanes[arrays.RUNNING_PEAK].max() > arrays.MOST_IN_ALL:
            raise TooRich
        if self.lanes[arrays.WAGERED].max() > arrays.MOST_IN_ALL:
            raise TooRich

    def _draw(self, played: int) -> NDArray[Any]:
        """The next events. Few at first, and few in a run-out, where most sessions soon end."""
        wanted = min(max(played, _SMALLEST_DRAW), _LARGEST_DRAW)
        wanted = min(wanted, _EVENTS_AT_ONCE // len(self.sessions))
        limit = self.chain.stops.events
        if limit is not None:
            # Before the limit, draw no further than it. After it, double the run-out so far.
            wanted = min(wanted, abs(limit - played))
        words = max(ceil(wanted / self.chain.columns.per_word), 1)
        if len(self.sessions) == self.stream.count:
            return self.stream.draw(words)
        return self.stream.draw(words, self.sessions)

    def _drop_ended(self) -> bool:
        """Drop the lanes of ended sessions, if that is worth a copy. Returns whether any go on."""
        goes_on = self.lanes[arrays.NODE] != arrays.DONE
        remaining = int(np.count_nonzero(goes_on))
        if remaining <= _WORTH_COMPACTING * len(goes_on):
            old_lanes = self.lanes
            if old_lanes is not self.ended:
                self.ended[:, self.sessions] = old_lanes
            self.lanes = arrays.new_lanes(remaining)
            self.lanes[:] = old_lanes.compress(goes_on, axis=1)
            self.sessions = self.sessions[goes_on]
        return remaining > 0

    def _step_stalled(self, stalled: Ints, columns: NDArray[Any], played: int) -> None:
        """Have the chain take one step for each of these lanes, and learn from it."""
        chain = self.chain
        event_of = chain.columns.event_of
        # Python reads and writes single numbers much faster through a memoryview.
        lanes = self.lanes.data
        sessions = self.sessions.data
        column_of_lane = columns.data
        for lane in stalled.tolist():
            session = sessions[lane]
            self.current_session = self.first + session
            place: Place = lanes[arrays.NODE, lane]
            if place == chain.off_chain_node:
                place = self._off_chain_places.pop(session)
            event = event_of[column_of_lane[lane]]
            equity = lanes[arrays.EQUITY, lane]
            hands = lanes[arrays.HANDS, lane]
            peak = lanes[arrays.RUNNING_PEAK, lane]

            net, wagered, hand_ended, place, stop = chain.step(
                place, event, equity, played, hands, peak
            )

            if isinstance(place, int):
                lanes[arrays.NODE, lane] = place
            else:
                lanes[arrays.NODE, lane] = chain.off_chain_node
                self._off_chain_places[session] = place
            equity += net
            peak = max(peak, equity)
            drawdown = max(lanes[arrays.RUNNING_DRAWDOWN, lane], peak - equity)
            lanes[arrays.EQUITY, lane] = equity
            lanes[arrays.HANDS, lane] = hands + hand_ended
            lanes[arrays.WAGERED, lane] += wagered
            lanes[arrays.RUNNING_PEAK, lane] = peak
            lanes[arrays.RUNNING_DRAWDOWN, lane] = drawdown
            if stop:
                record_stop(self.lanes, lane, STOPS.index(stop), played + 1)
        chain.arrays.sort_in_choices()
        self._review(self.stream.count * (played + 1))


@contextmanager
def collector_paused() -> Iterator[None]:
    """Turn off Python's garbage collector for a while.

    A growing chain has no garbage, and searching it for some would take a third of the time.
    """
    # If another thread has turned the collector off, that thread will turn it on again.
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
