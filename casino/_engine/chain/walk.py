"""Walking many sessions side by side: a loop takes the known steps, and the chain the rest."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain import arrays as a
from casino._engine.chain.arrays import Arrays, Ints, TooRich
from casino._engine.chain.chain import Chain, Place
from casino._engine.chain.numpy_loop import close
from casino._engine.stream import Stream
from casino._stats.aggregate import STOPS
from casino.core import Stop

Loop: TypeAlias = Callable[[Arrays, Ints, NDArray[Any], int, int], tuple[int, Ints]]
#: Called as an engine learns, with about how many steps the present sessions have taken.
Review: TypeAlias = Callable[[int], None]

#: How many sessions go side by side: enough to keep a loop busy, few enough to stay in cache.
WIDTH = 16384
_EVENTS_AT_ONCE = 1 << 18


class Walk:
    """``count`` sessions from ``first`` on. After :meth:`run`, ``ended`` has their lanes."""

    def __init__(self, chain: Chain, seed: int, first: int, count: int, review: Review) -> None:
        self.chain = chain
        self.first = first
        self._review = review
        self.stream = Stream(chain.columns, seed, first, count)
        self.lanes = a.new_lanes(count)
        self.ended = self.lanes
        #: Which session each lane holds: lanes are dropped as their sessions end.
        self.sessions = np.arange(count)
        #: The session whose step was last worked out, and so the one to blame for an exception.
        self.current = first
        self._off: dict[int, Place] = {}

    def run(self, advance: Loop) -> None:
        chain, stops, played = self.chain, self.chain.stops, 0
        self._begin(*chain.start)
        spare: NDArray[Any] | None = None
        # Events that are drawn but not yet taken belong to the lanes as they now stand.
        while spare is not None or self._drop_ended():
            first_playing = self.lanes[a.STOP].argmin()
            self.current = self.first + int(self.sessions[first_playing])
            room = stops.room_after(played, stopped=bool(self.lanes[a.STOP, first_playing]))
            if (
                self.lanes[a.TOP].max() > a.MOST_IN_ALL
                or self.lanes[a.WAGERED].max() > a.MOST_IN_ALL
            ):
                raise TooRich
            columns, spare = np.split(self._draw(played) if spare is None else spare, [room])
            row, spare = 0, spare if len(spare) else None
            while row < len(columns):
                row, stalled = advance(chain.arrays, self.lanes, columns, row, played)
                if len(stalled):
                    with collector_paused():
                        self._work_out(stalled, columns[row], played + row)
                    row += 1
            played += len(columns)

    def _begin(self, place: Place, stop: Stop | None) -> None:
        if self.chain.stops.bankroll > a.MOST_IN_ALL:
            raise TooRich
        self.lanes[[a.EQUITY, a.TOP]] = self.chain.stops.bankroll
        self.lanes[a.NODE] = place if isinstance(place, int) else self.chain.off
        if not isinstance(place, int):
            self._off = dict.fromkeys(self.sessions.tolist(), place)
        if stop:
            close(self.lanes, self.sessions, STOPS.index(stop), 0)

    def _draw(self, played: int) -> NDArray[Any]:
        """The next events. Few at first, and few in a run-out, where most sessions soon end."""
        per_word, limit = self.chain.columns.per_word, self.chain.stops.events
        wanted = min(_EVENTS_AT_ONCE // len(self.sessions), max(played, 16), 2048)
        if limit is not None:
            wanted = min(wanted, abs(limit - played))
        everyone = len(self.sessions) == self.stream.count
        return self.stream.draw(max(-(-wanted // per_word), 1), None if everyone else self.sessions)

    def _drop_ended(self) -> bool:
        """Put ended sessions away, once they are worth the copy. Returns whether any go on."""
        going = self.lanes[a.NODE] != a.DONE
        left = int(np.count_nonzero(going))
        if left <= 0.75 * len(going):
            if self.lanes is not self.ended:
                self.ended[:, self.sessions] = self.lanes
            lanes, self.lanes, self.sessions = self.lanes, a.new_lanes(left), self.sessions[going]
            self.lanes[:] = lanes.compress(going, axis=1)
        return bool(left)

    def _work_out(self, stalled: Ints, columns: NDArray[Any], events: int) -> None:
        """Take one step for each of these lanes by way of the chain, which learns from it."""
        chain, lanes, sessions = self.chain, self.lanes.data, self.sessions.data
        event_of, column = chain.columns.event_of, columns.data
        for k in stalled.tolist():
            session, node, equity = sessions[k], lanes[a.NODE, k], lanes[a.EQUITY, k]
            self.current = self.first + session
            place = self._off.pop(session) if node == chain.off else node
            net, wagered, hand_ended, place, stop = chain.step(
                place, event_of[column[k]], equity, events, lanes[a.HANDS, k], lanes[a.TOP, k]
            )
            lanes[a.NODE, k] = self._node(session, place)
            lanes[a.EQUITY, k] = equity = equity + net
            lanes[a.HANDS, k] += hand_ended
            lanes[a.WAGERED, k] += wagered
            lanes[a.TOP, k] = top = max(lanes[a.TOP, k], equity)
            lanes[a.FALL, k] = max(lanes[a.FALL, k], top - equity)
            if stop:
                close(self.lanes, k, STOPS.index(stop), events + 1)
        chain.arrays.sort_in_choices()
        self._review(self.stream.count * (events + 1))

    def _node(self, session: int, place: Place) -> int:
        if isinstance(place, int):
            return place
        self._off[session] = place
        return self.chain.off


@contextmanager
def collector_paused() -> Iterator[None]:
    """A growing chain has no garbage, and searching it for some would take a third of the time."""
    # Only a thread that will turn it on again may turn it off.
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
