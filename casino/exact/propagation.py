"""Carrying the chance of each state of a session forward, from one event to the next.

A **position** is the game's state, the bets on the layout and the strategy's memory. A **node** is
a position's number. A **state** is a node together with the player's money.

The chances are a vector, called the **mass**. One event multiplies the mass by a sparse matrix of
transitions. The states are not known in advance, so the matrix grows as the mass spreads. A state
is given a number when it is first reached, and is then of one of three kinds:

- *ended*: the mass that reaches it stays there;
- *waiting*: its transitions have not been needed yet;
- *expanded*: its transitions are a column of the matrix.

A **link** is one entry of the matrix. When all the events are taken at once, the **unknowns** are
the visits to each expanded state. **Work** is an estimate of time, in multiplications by one link.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from math import inf, log

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain.arrays import Ints
from casino._stats import absorbing
from casino._stats.absorbing import Floats, Sparse
from casino.core import CasinoError, Stop
from casino.exact import limits
from casino.exact.forecast import DriftModel
from casino.exact.states import StateSpace

# Transitions are found for at most this many states at a time, to bound the memory.
_BATCH_SIZE = 50_000
# The fixed work of expanding a batch of states, however few.
_BATCH_WORK = 150_000
# The work of finding one new link.
_NEW_LINK_WORK = 50
# The mass that may be left over, as a multiple of the cutoff: after stepping, and after solving.
_LEFT_BY_STEPPING = 1e4
_LEFT_BY_SOLVING = 1e6
# A round of solving may always expand this many states.
_LEAST_ROUND = 40_000
# After this many events, the rate at which the player chooses to leave can be trusted.
_WARM_UP_EVENTS = 200


class Propagator:
    """The chance of each state of a session, as the events go by.

    :param states: The states to start from.
    :param mass: The chance of each of them.
    :param is_end: Tells which of some states are ends.
    :param cutoff: A state is expanded when its chance first passes this. Until then, the mass that
        reaches it is dropped.
    :param overtime: Whether the count of events is up, and only the hand is being finished.
    """

    def __init__(
        self,
        space: StateSpace,
        states: Ints,
        mass: Floats,
        is_end: Callable[[Ints], NDArray[np.bool_]],
        cutoff: float,
        budget: limits.WorkBudget | None = None,
        *,
        overtime: bool = False,
    ) -> None:
        self.space = space
        self.cutoff = cutoff
        self._is_end = is_end
        self._overtime = overtime
        # Stepping stops when no more than this is left.
        self._negligible = _LEFT_BY_STEPPING * cutoff
        self._budget = budget or limits.WorkBudget()
        self._budget.start_pass()

        #: How many steps have been taken.
        self.steps = 0
        #: The mean number of events, and the mean amount wagered, so far.
        self.events = 0.0
        self.wagered = 0.0
        #: The mass that was too small to follow.
        self.dropped = 0.0
        #: Whether the forecast may assume that play lasts for all the events.
        self.lasts_all_events = False
        # Whether no new position was found between the last two forecasts.
        self._positions_are_known = False

        #: Every state that has been reached. A state's number is its index here.
        self.states = np.empty(0, np.int64)
        # The same states in rising order, and their numbers, for binary search.
        self._sorted_states = np.empty(0, np.int64)
        self._sorted_numbers = np.empty(0, np.int64)

        # The numbers of the states of each kind. The expanded ones are in the order of the columns.
        self._ended = np.empty(0, np.int64)
        self._waiting = np.empty(0, np.int64)
        self._expanded = np.empty(0, np.int64)
        # For each ended state, the mass that has reached it.
        self._ended_mass = np.empty(0)
        # For each expanded state: the mean amount wagered in a step from it, the mean number of
        # events in that step, and all the mass that has left it.
        self._step_wagers = np.empty(0)
        self._step_events = np.empty(0)
        self._departures = np.empty(0)
        # The visits to each node that were made without the matrix, when the count of events ended.
        self._last_visits: Counter[int] = Counter()

        # The matrix, in compressed sparse column form. Zeros take no memory until they are written.
        self._column_starts = np.zeros(1, np.int32)
        self._targets = np.zeros(limits.MOST_LINKS, np.int32)
        self._chances = np.zeros(limits.MOST_LINKS)
        self._cached_matrix: Sparse = None

        # For each state that has not ended, the chance of being in it now.
        self._mass: Floats = np.bincount(self._numbers_of(states), mass)
        self._collect_ended()

    # Going forwards.

    def each_event(self, events: float = inf, *, and_back: bool = False) -> Iterator[float]:
        """Step until almost no mass is left. Before each event, yield the mass that is left.

        Both arguments are only for the forecast of the work.

        :param events: The most events that the caller will take.
        :param and_back: Whether the caller will then go through them backwards.
        """
        next_forecast = 0
        # How things stood at the last forecast.
        old_positions = 0
        old_remaining = 0.0
        old_steps = 0

        remaining = float(self._mass.sum())
        while remaining > self._negligible:
            yield remaining
            if self._budget.spent > next_forecast:
                # While new positions are being found, the next may be one where the player leaves.
                positions = len(self.space.chain.positions)
                self._positions_are_known = positions == old_positions
                if self._positions_are_known:
                    hazard = log(old_remaining / remaining) / (self.steps - old_steps)
                    self._forecast(events, remaining, hazard, and_back=and_back)
                next_forecast = self._budget.spent * 5 // 4
                old_positions = positions
                old_remaining = remaining
                old_steps = self.steps
            self._step()
            remaining = float(self._mass.sum())
        self._drop_the_rest(remaining)

    def step_to_the_end(self) -> None:
        """Step until almost no mass is left."""
        for _ in self.each_event():
            pass

    def solve_to_the_end(self) -> None:
        """Take all the events that there may be at once, by solving for the visits to each state.

        Each round expands more states, until almost no mass gets past the expanded ones.
        """
        most_layers = 100
        layers = 0
        while self._mass.any():
            positions = len(self.space.chain.positions)
            most_layers *= 3
            most_states = max(3 * len(self._expanded), _LEAST_ROUND)
            layers += self._expand_outwards(most_layers, most_states)
            visits = self._solve_for_visits()
            escaped = float((self._matrix() @ visits)[self._waiting].sum())
            if escaped <= _LEFT_BY_SOLVING * self.cutoff:
                self._move(visits)
                self._drop_the_rest(escaped)
            elif positions == len(self.space.chain.positions):
                # No position is new, so the rest can be forecast: how many times more layers and
                # states are needed. If that is too many, refuse now.
                deeper, wider = self._drift_model(visits).search_growth()
                limits.check(len(self._expanded) * wider, limits.MOST_UNKNOWNS, "unknowns")
                self._budget.expect(layers * max(deeper - 1, 0) * _BATCH_WORK)

    def last_event(self) -> Iterator[tuple[Ints, Floats]]:
        """Take the session's last event. Yield the states after it and their mass, in batches."""
        (live,) = (self._mass > self.cutoff).nonzero()
        self.dropped += float(self._mass[self._mass <= self.cutoff].sum())
        self.events += float(self._mass[live].sum())
        self._last_visits = self._sum_by_node(live, self._mass[live])
        for batch in _batches(live):
            transitions = self.space.transitions(self.states[batch], last=True)
            mass = self._mass[batch][transitions.source] * transitions.chance
            self.wagered += float((mass * transitions.wagered).sum())
            states, state_indexes = np.unique(transitions.target, return_inverse=True)
            yield states, np.bincount(state_indexes, mass)

    def finish_hand(self) -> tuple[list[float], tuple[Ints, Floats]]:
        """Take the last event of the count, and the rest of its hand.

        :returns: The mass that is left before each event after the count; and the states in which
            the session stops, with their mass.
        """
        live = self._mass > 0
        states = self.states[live]
        mass = self._mass[live]
        overtime = Propagator(self.space, states, mass, self._is_end, self.cutoff, overtime=True)
        remaining = list(overtime.each_event())
        self.events += overtime.events
        self.wagered += overtime.wagered
        self.dropped += overtime.dropped
        self._last_visits += overtime.visits()
        return remaining[1:], overtime.ended()

    def _step(self) -> None:
        """Take one event."""
        is_likely = self._mass[self._waiting] > self.cutoff
        self.dropped += float(self._mass[self._waiting[~is_likely]].sum())
        self._expand(is_likely)
        self._move(self._mass[self._expanded])
        self.steps += 1

    def _move(self, leaving: Floats) -> None:
        """Send this much mass from each expanded state along its transitions."""
        self._budget.spend(self._work_per_step())
        self.events += float(leaving.sum())
        self.wagered += float((leaving * self._step_wagers).sum())
        self._departures += leaving
        self._mass = self._matrix() @ leaving
        self._collect_ended()

    def _collect_ended(self) -> None:
        """Take the mass that has just reached an end out of play."""
        self._ended_mass = _padded(self._ended_mass, len(self._ended)) + self._mass[self._ended]
        self._mass[self._ended] = 0

    def _drop_the_rest(self, remaining: float) -> None:
        self.dropped += remaining
        self._mass[:] = 0

    def _solve_for_visits(self) -> Floats:
        """The mean number of visits to each expanded state, from now on."""
        chances = self._matrix()[self._expanded].T.tocsr()
        chances.sum_duplicates()
        if not absorbing.always_ends(chances):
            raise CasinoError("this session may never end: give it events= or hands=")
        start = self._mass[self._expanded]
        equities = self.space.equity(self.states[self._expanded])
        return absorbing.visits_by_iteration(chances, start, self._budget.spend, equities)

    # Reading the results.

    def ended(self) -> tuple[Ints, Floats]:
        """The ended states, and the chance of having ended in each."""
        return self.states[self._ended], self._ended_mass

    def visits(self) -> Counter[int]:
        """The mean number of events that have been taken from each node of the chain."""
        events = self._departures * self._step_events
        return self._sum_by_node(self._expanded, events) + self._last_visits

    def mean_after(self, values: Floats, events: int, starts: Ints) -> Floats:
        """From each of ``starts``, the mean value of the state that is reached after ``events``.

        ``values`` has an entry for each of ``self.states``. The matrix is applied backwards, which
        answers for every start at once.
        """
        means = values.astype(float)
        backward = self._matrix().T
        for _ in range(events):
            self._budget.spend(backward.nnz)
            means[self._expanded] = backward @ means
        return means[self._numbers_of(starts)]

    def transient_part(self, starts: Ints) -> tuple[Sparse, Floats]:
        """The matrix among the expanded states alone, and a mass of 1 on each of ``starts``."""
        is_start = np.isin(self.states[self._expanded], starts)
        return self._matrix()[self._expanded], is_start.astype(float)

    def _sum_by_node(self, numbers: Ints, amounts: Floats) -> Counter[int]:
        """Add up an amount for each of these states, by the state's node."""
        width = self.space.chain.width
        nodes = self.space.node(self.states[numbers])
        # Nodes are multiples of the width. Dividing keeps the array of sums small.
        sums = np.bincount(nodes // width, amounts).tolist()
        return Counter({index * width: total for index, total in enumerate(sums)})

    # Forecasting the work.

    def affordable_events(self) -> float:
        """About how many events could be followed within the limits, going by those that were."""
        if not self.steps:
            return 0
        # The states grow as this power of the events: equities spread, and hands mount up.
        power = 1.6 if self.space.chain.stops.hands else 0.6

        # Each limit allows some multiple of the steps so far.
        allowed_work = limits.MOST_WORK / 3
        work_so_far = self.steps * (self._work_per_step() / (power + 1))
        by_work = (allowed_work / work_so_far) ** (1 / (power + 1))
        by_overhead = allowed_work / (self.steps * limits.OVERHEAD)
        room = min(limits.MOST_STATES / len(self.states), limits.MOST_LINKS / self._link_count())
        by_memory = (room / 2) ** (1 / power)
        multiple = min(by_work, by_overhead, by_memory)
        if not self._positions_are_known:
            # There is no telling how many more positions are to come.
            multiple = min(multiple, 0.7)
        return self.steps * float(multiple)

    def hands_per_event(self) -> float:
        """The pace of the sessions that are still playing. It is 0 unless hands are counted."""
        hands, _ = self.space.hands_and_fall(self.states)
        mean_hands = float(hands @ self._mass / self._mass.sum())
        return mean_hands / max(self.steps, 1)

    def _forecast(self, events: float, remaining: float, hazard: float, *, and_back: bool) -> None:
        """Refuse the problem now, if the events to come are too much work.

        :param remaining: The mass that is still playing.
        :param hazard: The share of that mass that has lately been ending at each event.
        """
        mass = self._mass[self._expanded]
        if not mass.any():
            return
        if self.space.stopped_by(Stop.LEFT, self.states[self._ended]).any():
            # How often the player chooses to leave takes a while to show, and may come in waves.
            if self.steps < _WARM_UP_EVENTS:
                return
            mean_hazard = -log(remaining) / self.steps
            hazard = max(hazard, mean_hazard)

        model = self._drift_model(mass)
        pace = self.hands_per_event()
        if pace:
            events = min(events, (self.space.chain.stops.hands or inf) / pace)
        to_come = events - self.steps
        if not self.lasts_all_events:
            to_come = min(to_come, model.events_to_fade(remaining / self._negligible, hazard))
        to_come = max(to_come, 0)

        # The mean size over those events is at least the size a third of the way through them.
        growth = model.growth(self.steps, self.steps + to_come / 3)
        work = to_come * (growth * self._work_per_step() + limits.OVERHEAD)
        if and_back:
            work += (self.steps + to_come) * (growth * self._link_count() + limits.OVERHEAD)
        self._budget.expect(work)

    def _drift_model(self, mass: Floats) -> DriftModel:
        return DriftModel.fit(self.space, self.states, self._expanded, self._matrix(), mass)

    def _work_per_step(self) -> int:
        """The work of one event, apart from the fixed overhead."""
        return self._link_count() + 3 * len(self.states)

    # Building the matrix.

    def _link_count(self) -> int:
        return int(self._column_starts[-1])

    def _matrix(self) -> Sparse:
        """The chance of going to each state (a row) from each expanded state (a column)."""
        from scipy.sparse import csc_array

        if self._cached_matrix is None:
            links = self._link_count()
            matrix: Sparse = csc_array((len(self.states), len(self._expanded)))
            # Set the parts directly, because the constructor would copy them.
            matrix.data = self._chances[:links]
            matrix.indices = self._targets[:links]
            matrix.indptr = self._column_starts
            self._cached_matrix = matrix
        return self._cached_matrix

    def _expand_outwards(self, most_layers: int, enough_states: int) -> int:
        """Expand every waiting state, layer after layer. Return the number of layers."""
        layers = 0
        while layers < most_layers and len(self._expanded) < enough_states and len(self._waiting):
            self._expand(np.ones(len(self._waiting), bool))
            layers += 1
            limits.check(len(self._expanded), limits.MOST_UNKNOWNS, "unknowns")
        return layers

    def _expand(self, chosen: NDArray[np.bool_]) -> None:
        """Add a column to the matrix for each of the waiting states that is chosen."""
        numbers = self._waiting[chosen]
        self._waiting = self._waiting[~chosen]
        for batch in _batches(numbers):
            transitions = self.space.transitions(self.states[batch], last=self._overtime)
            start = self._link_count()
            end = start + len(transitions.source)
            limits.check(end, limits.MOST_LINKS, "links")
            self._targets[start:end] = self._numbers_of(transitions.target)
            self._chances[start:end] = transitions.chance
            column_ends = start + np.bincount(transitions.source).cumsum()
            self._column_starts = np.concatenate([self._column_starts, column_ends], dtype=np.int32)
            self._cached_matrix = None

            wagers = np.bincount(transitions.source, transitions.chance * transitions.wagered)
            events = np.ones(len(batch)) * transitions.events
            self._expanded = np.concatenate([self._expanded, batch])
            self._step_wagers = np.concatenate([self._step_wagers, wagers])
            self._step_events = np.concatenate([self._step_events, events])
            self._departures = _padded(self._departures, len(self._expanded))
            self._mass = _padded(self._mass, len(self.states))
            link_work = _NEW_LINK_WORK * len(transitions.source)
            self._budget.spend(link_work + len(self.states) + _BATCH_WORK)

    def _numbers_of(self, states: Ints) -> Ints:
        """The number of each state. A state that is new is given the next free number."""
        distinct, distinct_indexes = np.unique(states, return_inverse=True)
        indexes = self._sorted_states.searchsorted(distinct)
        # A state is known if the search stopped inside the array, and on that very state.
        is_known = indexes < len(self._sorted_states)
        is_known[is_known] = self._sorted_states[indexes[is_known]] == distinct[is_known]
        is_new = ~is_known

        numbers = np.empty_like(distinct)
        numbers[is_known] = self._sorted_numbers[indexes[is_known]]
        numbers[is_new] = self._add_states(distinct[is_new], indexes[is_new])
        return numbers[distinct_indexes]

    def _add_states(self, states: Ints, sorted_indexes: Ints) -> Ints:
        """Number some new states. ``sorted_indexes`` says where they go in the sorted arrays."""
        limits.check(len(self.states) + len(states), limits.MOST_STATES, "states")
        numbers = np.arange(len(states)) + len(self.states)
        self.states = np.concatenate([self.states, states])
        self._sorted_states = np.insert(self._sorted_states, sorted_indexes, states)
        self._sorted_numbers = np.insert(self._sorted_numbers, sorted_indexes, numbers)
        is_end = self._is_end(states)
        self._ended = np.concatenate([self._ended, numbers[is_end]])
        self._waiting = np.concatenate([self._waiting, numbers[~is_end]])
        return numbers


def _batches(numbers: Ints) -> Iterator[Ints]:
    for start in range(0, len(numbers), _BATCH_SIZE):
        yield numbers[start : start + _BATCH_SIZE]


def _padded(values: Floats, size: int) -> Floats:
    """The values, with zeros added to make up the size."""
    if len(values) == size:
        return values
    return np.concatenate([values, np.zeros(size - len(values))])
