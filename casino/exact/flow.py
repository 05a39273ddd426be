"""Probability flowing through a session's states, along one sparse matrix that grows as needed."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import inf, log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain.arrays import Ints
from casino._stats.aggregate import STOPS
from casino.core import CasinoError, Stop
from casino.exact import limits, visits
from casino.exact.forecast import Walk
from casino.exact.states import Floats, States

_AT_ONCE = 50_000
#: The work of making rows, however few.
_LAYER = 150_000
_SETTLED = 200


class Flow:
    """``mass`` is the chance of being in each state now; ``rest`` that of having ended there.

    A state gets its row of the matrix when its chance first passes ``least``. Until then, what
    reaches it is ``dropped``. In ``overtime`` the count of events is up, and the hand goes on.
    """

    def __init__(
        self,
        space: States,
        states: Ints,
        mass: Floats,
        ends: Callable[[Ints], NDArray[np.bool_]],
        least: float,
        work: limits.Work | None = None,
        *,
        overtime: bool = False,
    ) -> None:
        self.space, self.ends, self.least, self.overtime = space, ends, least, overtime
        self.dropped = self.events = self.wagered = 0.0
        self.work = work or limits.Work()
        self.work.spent = self.steps = 0
        self._familiar = False
        #: Whether the forecast may take it that play lasts for all the events.
        self.lasts = False
        self.states = self._sorted = self._numbers = np.empty(0, np.int64)
        # States with no row: those that end the flow, and those that have not needed one.
        self._ended = self._waiting = np.empty(0, np.int64)
        self.rest = np.empty(0)
        # The rows, in the order that they were made. Zeros cost no memory until written.
        self._sources, self._wagers = np.empty(0, np.int64), np.empty(0)
        # For each row, the mass that has left by it, and the events that a step along it takes.
        self._left, self._lengths = np.empty(0), np.empty(0)
        self._at_the_close = Counter[int]()
        self._starts = np.zeros(1, np.int32)
        self._targets = np.zeros(limits.MOST_LINKS, np.int32)
        self._chances = np.zeros(limits.MOST_LINKS)
        self._matrix: Any = None
        self.mass: Floats = np.bincount(self._number(states), mass)
        self._collect()

    def step(self) -> None:
        """One event."""
        wanted = self.mass[self._waiting] > self.least
        self.dropped += float(self.mass[self._waiting[~wanted]].sum())
        self._grow(wanted)
        self._send(self.mass[self._sources])
        self.steps += 1

    def drain(self, events: float = inf, *, and_back: bool = False) -> Iterator[float]:
        """Step until next to nothing is left, giving what is left before each event.

        The forecast of the work is told the most ``events`` that the caller will take, and
        whether it will then run them backwards.
        """
        due, nodes, earlier, since = 0, 0, 0.0, 0
        while (left := float(self.mass.sum())) > 1e4 * self.least:
            yield left
            if self.work.spent > due:
                # While new situations turn up, the next may be the one in which she leaves.
                self._familiar = nodes == len(self.space.chain.positions)
                nodes = len(self.space.chain.positions)
                if self._familiar:
                    hazard = log(earlier / left) / (self.steps - since)
                    self._forecast(events, left, hazard, and_back=and_back)
                due, earlier, since = self.work.spent * 5 // 4, left, self.steps
            self.step()
        self.dropped += left
        self.mass[:] = 0

    def finish(self) -> None:
        """All the events that there may be, at once, by solving for the visits to each state."""
        reach, layers = 100, 0
        while self.mass.any():
            nodes = len(self.space.chain.positions)
            # Look further out each time, until next to nothing gets past the states with rows.
            size, reach = max(3 * len(self._sources), 40_000), 3 * reach
            for _ in range(reach):
                if len(self._sources) >= size or not len(self._waiting):
                    break
                self._grow(np.ones(len(self._waiting), bool))
                layers += 1
                limits.within(len(self._sources), limits.MOST_UNKNOWNS, "unknowns")
            onward = self._onward()
            among = onward[self._sources].T.tocsr()
            among.sum_duplicates()
            _check_way_out(among)
            levels = self.space.equity(self.states[self._sources])
            counts = visits.in_floats(among, self.mass[self._sources], self.work, levels)
            leak = float((onward @ counts)[self._waiting].sum())
            if leak <= 1e6 * self.least:
                self._send(counts)
                self.dropped += leak
                self.mass[:] = 0
            elif nodes == len(self.space.chain.positions):
                deeper, wider = self._walk(counts).search()
                limits.within(len(self._sources) * wider, limits.MOST_UNKNOWNS, "unknowns")
                self.work.expect(layers * max(deeper - 1, 0) * _LAYER)

    def events_in_range(self) -> float:
        """About how many events could be followed, going by those that were."""
        if not self.steps:
            return 0
        # The states grow as this power of the events: equities spread, and hands mount up.
        power = 1.6 if self.space.chain.stops.hands else 0.6
        so_far = self.steps * ((self._cost() - limits.OVERHEAD) / (power + 1))
        by_work = (limits.MOST_WORK / 3 / so_far) ** (1 / (power + 1))
        by_work = min(by_work, limits.MOST_WORK / 3 / (self.steps * limits.OVERHEAD))
        room = min(limits.MOST_STATES / len(self.states), limits.MOST_LINKS / self._starts[-1])
        by_room = (room / 2) ** (1 / power)
        # Of situations that are still turning up, there is no telling how many are to come.
        return self.steps * float(min(by_work, by_room, inf if self._familiar else 0.7))

    def hands_per_event(self) -> float:
        """The pace of the sessions that are still playing, where hands are counted."""
        hands, _ = self.space.hands_and_fall(self.states)
        return float(hands @ self.mass / self.mass.sum()) / max(self.steps, 1)

    def close(self) -> Iterator[tuple[Ints, Floats]]:
        """Take the session's last event, and give the states that it leads to, in parts."""
        (live,) = (self.mass > self.least).nonzero()
        self.dropped += float(self.mass[self.mass <= self.least].sum())
        self.events += float(self.mass[live].sum())
        self._at_the_close = self._by_node(live, self.mass[live])
        for start in range(0, len(live), _AT_ONCE):
            part = live[start : start + _AT_ONCE]
            ways = self.space.ways(self.states[part], last=True)
            mass = self.mass[part][ways.source] * ways.chance
            self.wagered += float((mass * ways.wagered).sum())
            states, which = np.unique(ways.target, return_inverse=True)
            yield states, np.bincount(which, mass)

    def finish_hand(self) -> tuple[list[float], tuple[Ints, Floats]]:
        """Take the last event of the count, and the rest of its hand. Gives what is left before
        each event after the count, and the states where it all stops."""
        live = self.mass > 0
        start = self.states[live], self.mass[live]
        flow = Flow(self.space, *start, self.ends, self.least, overtime=True)
        left = list(flow.drain())
        self.events += flow.events
        self.wagered += flow.wagered
        self.dropped += flow.dropped
        self._at_the_close += flow.visits()
        return left[1:], flow.at_rest()

    def visits(self) -> Counter[int]:
        """The mean number of events that have been taken from each node."""
        return self._by_node(self._sources, self._left * self._lengths) + self._at_the_close

    def _by_node(self, numbers: Ints, mass: Floats) -> Counter[int]:
        width = self.space.chain.width
        sums = np.bincount(self.space.node(self.states[numbers]) // width, mass)
        return Counter({place * width: each for place, each in enumerate(sums.tolist())})

    def at_rest(self) -> tuple[Ints, Floats]:
        return self.states[self._ended], self.rest

    def chance_of(self, ends: Floats, events: int, states: Ints) -> Floats:
        """From each of these states, the chance of being at one of the ``ends`` after so many
        events. This runs the matrix backwards, and so answers for every state at once."""
        chances, backward = ends.astype(float), self._onward().T
        for _ in range(events):
            self.work.spend(backward.nnz)
            chances[self._sources] = backward @ chances
        return chances[self._number(states)]

    def among_rows(self, states: Ints) -> tuple[Any, Floats]:
        """The matrix that takes the mass of the states with rows one event on; and which of
        them are these states."""
        return self._onward()[self._sources], np.isin(self.states[self._sources], states) * 1.0

    def _forecast(self, events: float, left: float, hazard: float, *, and_back: bool) -> None:
        """Refuse now if the events to come are too much work."""
        if not (mass := self.mass[self._sources]).any():
            return
        if (self.space.tag(self.states[self._ended]) == STOPS.index(Stop.LEFT)).any():
            # How fast she leaves of her own accord takes a while to show, and may come in waves.
            if self.steps < _SETTLED:
                return
            hazard = max(hazard, -log(left) / self.steps)
        walk = self._walk(mass)
        fading = inf if self.lasts else walk.events_to_fade(left / (1e4 * self.least), hazard)
        if pace := self.hands_per_event():
            events = min(events, (self.space.chain.stops.hands or inf) / pace)
        more = max(min(events - self.steps, fading), 0)
        # The mean size over those events is at least the size a third of the way through them.
        growth = walk.growth(self.steps, self.steps + more / 3)
        forth = more * (growth * (self._cost() - limits.OVERHEAD) + limits.OVERHEAD)
        back = (self.steps + more) * (growth * int(self._starts[-1]) + limits.OVERHEAD)
        self.work.expect(forth + back * and_back)

    def _walk(self, mass: Floats) -> Walk:
        return Walk.of(self.space, self.states, self._sources, self._onward(), mass)

    def _cost(self) -> int:
        """The work of one event."""
        return int(self._starts[-1]) + 3 * len(self.states) + limits.OVERHEAD

    def _send(self, leaving: Floats) -> None:
        self.work.spend(self._cost() - limits.OVERHEAD)
        self.events += float(leaving.sum())
        self.wagered += float((leaving * self._wagers).sum())
        self._left += leaving
        self.mass = self._onward() @ leaving
        self._collect()

    def _collect(self) -> None:
        self.rest = _padded(self.rest, len(self._ended)) + self.mass[self._ended]
        self.mass[self._ended] = 0

    def _onward(self) -> Any:
        from scipy.sparse import csc_array

        if self._matrix is None:
            links, shape = self._starts[-1], (len(self.states), len(self._sources))
            self._matrix = csc_array(shape)
            # Set the parts directly: the constructor would copy them.
            self._matrix.data, self._matrix.indices = self._chances[:links], self._targets[:links]
            self._matrix.indptr = self._starts
        return self._matrix

    def _grow(self, wanted: NDArray[np.bool_]) -> None:
        """Make the rows of these of the waiting states."""
        new, self._waiting = self._waiting[wanted], self._waiting[~wanted]
        for start in range(0, len(new), _AT_ONCE):
            part = new[start : start + _AT_ONCE]
            ways = self.space.ways(self.states[part], last=self.overtime)
            first = int(self._starts[-1])
            limits.within(last := first + len(ways.source), limits.MOST_LINKS, "links")
            self._targets[first:last] = self._number(ways.target)
            self._chances[first:last] = ways.chance
            ends = first + np.bincount(ways.source).cumsum()
            self._starts = np.concatenate([self._starts, ends], dtype=np.int32)
            self._sources = np.concatenate([self._sources, part])
            wagers = np.bincount(ways.source, ways.chance * ways.wagered)
            self._wagers = np.concatenate([self._wagers, wagers])
            self._left = _padded(self._left, len(self._sources))
            self._lengths = np.concatenate([self._lengths, np.ones(len(part)) * ways.events])
            self._matrix, self.mass = None, _padded(self.mass, len(self.states))
            self.work.spend(50 * len(ways.source) + len(self.states) + _LAYER)

    def _number(self, states: Ints) -> Ints:
        """Each state's number. New ones are given the next."""
        states, which = np.unique(states, return_inverse=True)
        places = self._sorted.searchsorted(states)
        known = places < len(self._sorted)
        known[known] = self._sorted[places[known]] == states[known]
        new = states[~known]
        limits.within(len(self.states) + len(new), limits.MOST_STATES, "states")
        numbers = np.empty_like(states)
        numbers[known] = self._numbers[places[known]]
        numbers[~known] = fresh = np.arange(len(new)) + len(self.states)
        self._sorted = np.insert(self._sorted, places[~known], new)
        self._numbers = np.insert(self._numbers, places[~known], fresh)
        self.states = np.concatenate([self.states, new])
        ends = self.ends(new)
        self._ended = np.concatenate([self._ended, fresh[ends]])
        self._waiting = np.concatenate([self._waiting, fresh[~ends]])
        return numbers[which]


def _padded(values: Floats, size: int) -> Floats:
    return values if len(values) == size else np.concatenate([values, np.zeros(size - len(values))])


def _check_way_out(chances: Any) -> None:
    """Refuse a session that can get into states that it never gets out of."""
    groups, closed = visits.closed_groups(chances)
    closed[groups[chances.sum(axis=1) < 1 - 1e-13]] = False
    if closed.any():
        raise CasinoError("this session may never end: give it events= or hands=")
