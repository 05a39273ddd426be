"""Walking many sessions side by side: a loop takes the known steps, and the chain the rest."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from casino._chain import arrays as a
from casino._chain.arrays import Arrays, Ints, TooRich
from casino._chain.chain import Chain, Place
from casino._chain.numpy_loop import close
from casino._chain.stream import Stream

Loop: TypeAlias = Callable[[Arrays, Ints, NDArray[Any], int, int], tuple[int, Ints]]

#: How many sessions go side by side: enough to keep a loop busy, few enough to stay in cache.
WIDTH = 8192
_EVENTS_AT_ONCE = 1 << 18


class Walk:
    """``count`` sessions from ``first`` on. After :meth:`run`, ``ended`` has their lanes."""

    def __init__(self, chain: Chain, seed: int, first: int, count: int) -> None:
        self.chain, self.first = chain, first
        self.stream = Stream(chain.columns, seed, first, count)
        self.lanes = np.zeros((a.DRAWDOWN + 1, count), np.int64)
        self.ended = np.empty_like(self.lanes)
        #: Which session each lane holds: lanes are dropped as their sessions end.
        self.sessions = np.arange(count)
        #: The session whose step was last worked out, and so the one to blame for an exception.
        self.current = first
        self._off: dict[int, Place] = {}

    def run(self, advance: Loop) -> None:
        chain, stops, played = self.chain, self.chain.stops, 0
        self._begin(*chain.start)
        while self._drop_ended():
            self.current = self.first + int(self.sessions[self.lanes[a.NODE].argmax()])
            stops.check_length(played)
            if (
                self.lanes[a.TOP].max() > a.MOST_IN_ALL
                or self.lanes[a.WAGERED].max() > a.MOST_IN_ALL
            ):
                raise TooRich
            columns = self._draw(played)[: (stops.events or 0) + stops.max_events - played]
            row = 0
            while row < len(columns):
                row, stalled = advance(chain.arrays, self.lanes, columns, row, played)
                if len(stalled):
                    self._work_out(stalled, columns[row], played + row)
                    row += 1
            played += len(columns)

    def _begin(self, place: Place, stop: Any) -> None:
        if self.chain.stops.bankroll > a.MOST_IN_ALL:
            raise TooRich
        self.lanes[[a.EQUITY, a.TOP]] = self.chain.stops.bankroll
        self.lanes[a.NODE] = place if isinstance(place, int) else self.chain.off
        if not isinstance(place, int):
            self._off = dict.fromkeys(self.sessions.tolist(), place)
        if stop:
            close(self.lanes, self.sessions, np.full_like(self.sessions, a.STOPS.index(stop)), 0)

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
        left = np.count_nonzero(going)
        if left <= 0.75 * len(going):
            if len(going) == self.stream.count:
                self.ended = self.lanes
            else:
                self.ended[:, self.sessions] = self.lanes
            self.lanes, self.sessions = self.lanes.compress(going, axis=1), self.sessions[going]
        return bool(left)

    def _work_out(self, stalled: Ints, columns: NDArray[Any], events: int) -> None:
        """Take one step for each of these lanes by way of the chain, which learns from it."""
        chain, lanes, steps = self.chain, self.lanes, []
        event_of, off = chain.columns.event_of, chain.off
        for session, node, column, equity, hands in zip(
            self.sessions[stalled].tolist(),
            lanes[a.NODE][stalled].tolist(),
            columns[stalled].tolist(),
            lanes[a.EQUITY][stalled].tolist(),
            lanes[a.HANDS][stalled].tolist(),
            strict=True,
        ):
            self.current = self.first + session
            place = self._off.pop(session) if node == off else node
            net, wagered, hand, place, stop = chain.step(
                place, event_of[column], equity, events, hands
            )
            why = a.STOPS.index(stop) if stop else 0
            steps.append((self._node(session, place), equity + net, hands + hand, wagered, why))
        chain.arrays.sort_in_choices()

        node, equity, hands, wagered, why = np.array(steps, np.int64).T
        lanes[a.NODE][stalled], lanes[a.EQUITY][stalled] = node, equity
        lanes[a.HANDS][stalled] = hands
        lanes[a.WAGERED][stalled] += wagered
        lanes[a.TOP][stalled] = top = np.maximum(lanes[a.TOP][stalled], equity)
        lanes[a.FALL][stalled] = np.maximum(lanes[a.FALL][stalled], top - equity)
        if why.any():
            close(lanes, stalled[why > 0], why[why > 0], events + 1)

    def _node(self, session: int, place: Place) -> int:
        if isinstance(place, int):
            return place
        self._off[session] = place
        return self.chain.off
