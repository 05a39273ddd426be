"""Forecasts of the solver's work, so that a hopeless problem is refused before it is worked on.

Over many events, a player's equity is like a random walk with a drift. It moves between two
**barriers**: the equities at which the session stops, or the strategy plays differently.

Each forecast errs on the low side, because one that is too high would refuse a solvable problem.
"""

from math import inf, log, pi, sqrt
from typing import NamedTuple

import numpy as np

from casino._engine.chain import arrays
from casino._engine.chain.arrays import Ints
from casino._engine.chain.chain import Chain, Place
from casino._stats.absorbing import Floats, Sparse
from casino.exact import limits
from casino.exact.states import StateSpace

# The share of a forecast that is relied on, since the random walk is only a model.
_TRUSTED = 0.7
# Equities are followed to at least this many standard deviations from the mean.
_DEVIATIONS = 8
# A stake that is still growing after a losing run of this many nodes is taken to have no cap.
_LONGEST_RUN = 12_000
# A strategy may remember its last few results, so a shorter losing run than this shows nothing.
_SHORTEST_RUN = 500


class DriftModel(NamedTuple):
    """The player's equity as a random walk. All of the amounts are in chips."""

    #: The mean change in one event.
    drift: float
    #: The mean square of that change.
    variance: float
    #: The distances from the mean equity to the barriers.
    below: float
    above: float
    #: The width of the range of equities met so far.
    span: float
    #: How far that range reaches from the start, in the direction of the drift.
    covered: float
    #: How much further it is to the barrier in that direction.
    to_go: float

    @classmethod
    def fit(
        cls, space: StateSpace, states: Ints, expanded: Ints, matrix: Sparse, mass: Floats
    ) -> "DriftModel":
        """Measure the walk.

        :param expanded: The indexes of the ``states`` whose transitions are known.
        :param matrix: The chance of going to each state (a row) from each of those (a column).
        :param mass: The weight to give to each of those.
        """
        shares = mass / mass.sum()
        equity = space.equity(states).astype(float)
        mean_equity = float(shares @ equity[expanded])
        # From here on, equities are measured from their mean.
        equity -= mean_equity
        before = equity[expanded]
        mean_after = matrix.T @ equity
        mean_square_change = matrix.T @ equity**2 - 2 * before * mean_after + before**2
        drift = float(shares @ (mean_after - before))
        variance = float(shares @ mean_square_change)

        low, high = _barriers(space.chain) or (mean_equity, mean_equity)
        below = max(mean_equity - low, 0)
        above = max(high - mean_equity, 0)
        span = np.ptp(before)
        trailing = space.chain.stops.trailing
        if trailing:
            # A trailing stop rises with the equity, so a barrier is never further off than this.
            below = min(below, trailing)
            above = min(above, trailing)
            span = min(span, 2 * trailing)

        start = before[0]
        if drift < 0:
            furthest = before.min()
            to_go = below + furthest
        else:
            furthest = before.max()
            to_go = above - furthest
        return cls(drift, variance, below, above, span, abs(start - furthest), max(to_go, 0))

    def events_to_fade(self, factor: float, hazard: float) -> float:
        """The events that it takes for the chance of still playing to fall by ``factor``.

        :param hazard: The share by which that chance now falls at each event.
        """
        if self.variance <= 0 or not self.span:
            return 0
        # The rate at which a walk ends between two barriers, were they as close as they can be.
        rate = self.drift**2 / (2 * self.variance) + self.variance * (pi / self.span) ** 2 / 2
        between_barriers = log(factor) / max(rate, hazard)

        ahead, _ = self._ahead_and_behind()
        by_drift = ahead / abs(self.drift) if self.drift else 0
        # Luck may reach either barrier long before the drift would reach one.
        by_luck = min(self.below, self.above) ** 2 / self.variance
        # Some strategies leave after a run of luck, at any equity, without meeting a barrier.
        by_leaving = log(factor) / hazard if hazard > 0 else inf
        return _TRUSTED * max(between_barriers, min(by_drift, by_luck, by_leaving))

    def growth(self, events_now: float, events_later: float) -> float:
        """How many times as many equities will have been met later as now."""
        width_now = max(self._width(events_now), self.span, 1)
        return max(self._width(events_later) / width_now, 1)

    def search_growth(self) -> tuple[float, float]:
        """How much a breadth-first search must grow, to reach the barrier that the walk drifts to.

        :returns: The factor for its layers, and the factor for its states.
        """
        if not self.covered or self.variance <= 0:
            return 1, 1
        layers = 1 + self.to_go / self.covered
        searched_width = min(layers * self.span, self.below + self.above)
        width = max(searched_width, self._width(events=1e30))
        return _TRUSTED * layers, _TRUSTED * width / self.span

    def _ahead_and_behind(self) -> tuple[float, float]:
        """The distances to the barrier that the walk drifts to, and to the other one."""
        if self.drift < 0:
            return self.below, self.above
        return self.above, self.below

    def _width(self, events: float) -> float:
        """The width of the range of equities that must be followed for this many events."""
        spread = _DEVIATIONS * sqrt(max(self.variance, 0))
        speed = abs(self.drift)
        lucky_events = events
        if speed:
            # After this many events, luck gains no more ground against the drift.
            lucky_events = min(events, (spread / (2 * speed)) ** 2)
        with_drift = spread * sqrt(events) + speed * events
        against_drift = spread * sqrt(lucky_events) - speed * lucky_events
        ahead, behind = self._ahead_and_behind()
        return min(ahead, with_drift) + min(behind, against_drift)


def _barriers(chain: Chain) -> tuple[float, float] | None:
    """The equities between which play is known to go on as it has, if there are any."""
    # Each move of the chain has a usual next node, for equities from its low to its high.
    lows = chain.arrays.moves[arrays.LOW][:: arrays.FIELDS]
    highs = chain.arrays.moves[arrays.HIGH][:: arrays.FIELDS]
    has_usual = lows < highs
    if chain.probe.read_exact_cash or not has_usual.any():
        return None
    low = max(int(lows[has_usual].max()), chain.stops.floor or 0)
    high = min(int(highs[has_usual].min()), chain.stops.target or inf)
    return low, high


def has_no_end(chain: Chain, nodes: list[int], explored: int) -> bool:
    """Whether a breadth-first search would pass the limit on steps.

    A losing run is followed from the newest node, which costs far less than searching the layers
    that it crosses. If the run never repeats a node, those layers are taken to stay half as wide
    as the present one.

    :param nodes: The nodes that the search has found.
    :param explored: How many of them it has explored.
    """
    steps_so_far = chain.misses + chain.plays
    affordable_nodes = explored * (limits.MOST_STEPS / steps_so_far - 1)
    layer_width = max(len(nodes) - explored, 1)
    affordable_layers = max(2 * affordable_nodes / layer_width, _SHORTEST_RUN)

    events = [event for event, weight in enumerate(chain.columns.weights) if weight]
    place: Place | None = nodes[-1]
    stake_at: dict[int, int] = {}
    while len(stake_at) < min(affordable_layers, _LONGEST_RUN):
        if not isinstance(place, int) or place in stake_at:
            return False
        next_place, stake = _after_a_loss(chain, place, events)
        stake_at[place] = stake
        place = next_place

    stakes = list(stake_at.values())
    if len(stakes) >= affordable_layers:
        return True
    # The stake is still growing if its highest is in the last tenth of the run.
    earlier_stakes = stakes[: len(stakes) * 9 // 10]
    return max(stakes) > max(earlier_stakes)


def _after_a_loss(chain: Chain, node: int, events: list[int]) -> tuple[Place | None, int]:
    """Where a loss leads, and its stake. If nothing can lose now, where another event leads, and 0.

    The event that loses is moved to the front of ``events``, since it is likely to lose again.
    """
    elsewhere = None
    for event in events:
        net, wagered, _, place, stop = chain.step(node, event, chain.stops.bankroll, 0, 0)
        if net < 0:
            events.remove(event)
            events.insert(0, event)
            if stop:
                return None, wagered
            return place, wagered
        if place != node and not stop:
            elsewhere = place
    return elsewhere, 0
