"""How much a flow has still to do, so that a hopeless question is refused before it is worked on.

From afar, a player's equity is a random walk with a drift. Each forecast here errs on the low
side: too high a one would refuse a question that has an answer.
"""

from math import inf, log, pi, sqrt
from typing import Any, NamedTuple

import numpy as np

from casino._engine.chain import arrays as a
from casino._engine.chain.arrays import Ints
from casino._engine.chain.chain import Chain, Place
from casino.exact import limits
from casino.exact.states import Floats, States

#: The share of a forecast that is relied on, since the walk is only a model.
_TRUSTED = 0.7
#: Equities are followed to at least this many standard deviations from the mean.
_DEVIATIONS = 8
#: A stake that has grown over so many situations in a row is taken to have no cap.
_MOST_RUNGS = 12_000
#: A strategy may remember its last few results: a shorter run of losses shows nothing.
_LEAST_RUNGS = 500


class Walk(NamedTuple):
    """What one event does to the equity, and the room that there is for it. All are in chips."""

    drift: float
    variance: float
    #: How far it can fall or rise before the session stops or the strategy plays otherwise.
    below: float
    above: float
    #: The width of the equities met so far.
    span: float
    #: The way of the drift, how far they have come from the start, and have still to go.
    come: float
    to_go: float

    @classmethod
    def of(cls, space: States, states: Ints, sources: Ints, onward: Any, mass: Floats) -> "Walk":
        """From the matrix ``onward``, whose ``sources`` among the ``states`` have this ``mass``."""
        share, equity = mass / mass.sum(), space.equity(states).astype(float)
        here = float(share @ equity[sources])
        equity -= here
        before, after = equity[sources], onward.T @ equity
        square = onward.T @ equity**2 - 2 * before * after + before**2
        low, high = _bounds(space) or (here, here)
        drift, variance = float(share @ (after - before)), float(share @ square)
        below, above = max(here - low, 0), max(high - here, 0)
        span = np.ptp(before)
        if trailing := space.chain.stops.trailing:
            # The stop follows her up, so she is always within this of a wall.
            below, above, span = min(below, trailing), min(above, trailing), min(span, 2 * trailing)
        lead, room = (-before.min(), below) if drift < 0 else (before.max(), above)
        come = abs(before[0] - (-lead if drift < 0 else lead))
        return cls(drift, variance, below, above, span, come, max(room - lead, 0))

    def events_to_fade(self, factor: float, hazard: float) -> float:
        """Until the chance of still playing, which now falls by ``hazard`` an event, has fallen
        by ``factor``."""
        if self.variance <= 0 or not self.span:
            return 0
        # The rate at which a walk dies out between two walls, were they as close as they can be.
        walls = self.drift**2 / (2 * self.variance) + self.variance * (pi / self.span) ** 2 / 2
        fading = log(factor) / max(walls, hazard)
        room = self.below if self.drift < 0 else self.above
        crossing = room / abs(self.drift) if self.drift else 0
        # A wall on either side may be met by luck, long before the drift would reach one.
        luck = min(self.below, self.above) ** 2 / self.variance
        # Some leave after a run of luck, wherever they are: no wall need be met for that.
        leaving = log(factor) / hazard if hazard > 0 else inf
        return _TRUSTED * max(fading, min(crossing, luck, leaving))

    def growth(self, now: float, then: float) -> float:
        """How many times as many equities will have been met after ``then`` events as ``now``."""
        return max(self._width(then) / max(self._width(now), self.span, 1), 1)

    def search(self) -> tuple[float, float]:
        """How many times as many layers, and as many states, a search outwards needs in order
        to take in the wall that the walk drifts to."""
        if not self.come or self.variance <= 0:
            return 1, 1
        layers = 1 + self.to_go / self.come
        width = max(min(layers * self.span, self.below + self.above), self._width(1e30))
        return _TRUSTED * layers, _TRUSTED * width / self.span

    def _width(self, events: float) -> float:
        spread, speed = _DEVIATIONS * sqrt(max(self.variance, 0)), abs(self.drift)
        ahead, behind = (self.below, self.above) if self.drift < 0 else (self.above, self.below)
        # Against the drift, luck gains no more ground after this many events.
        lucky = min(events, (spread / (2 * speed)) ** 2) if speed else events
        with_drift = min(ahead, spread * sqrt(events) + speed * events)
        return with_drift + min(behind, spread * sqrt(lucky) - speed * lucky)


def _bounds(space: States) -> tuple[float, float] | None:
    """The equities between which play is known to go on as it has."""
    chain = space.chain
    lows, highs = (chain.arrays.moves[field][:: a.FIELDS] for field in (a.LOW, a.HIGH))
    usual = lows < highs
    if chain.probe.counted or not usual.any():
        return None
    low = max(int(lows[usual].max()), chain.stops.floor or 0)
    return low, min(int(highs[usual].min()), chain.stops.target or inf)


def has_no_end(chain: Chain, nodes: list[int], explored: int) -> bool:
    """Would a breadth-first search that has ``explored`` some of these nodes pass the limit?

    A run of losses is followed on from the newest, which costs far less than the layers that it
    crosses. If it never repeats itself, they are taken to stay half as wide as the present one.
    """
    affordable = explored * (limits.MOST_STEPS / (chain.misses + chain.plays) - 1)
    layers = max(2 * affordable / max(len(nodes) - explored, 1), _LEAST_RUNGS)
    events = [event for event, weight in enumerate(chain.columns.weights) if weight]
    place: Place | None = nodes[-1]
    stakes: dict[int, int] = {}
    while len(stakes) < min(layers, _MOST_RUNGS):
        if not isinstance(node := place, int) or node in stakes:
            return False
        place, stakes[node] = _after_a_loss(chain, node, events)
    run = list(stakes.values())
    return len(run) >= layers or max(run) > max(run[: len(run) * 9 // 10])


def _after_a_loss(chain: Chain, node: int, events: list[int]) -> tuple[Place | None, int]:
    """Where a loss leads, and its stake; or, if nothing can lose now, where another event does."""
    onward = None
    for event in events:
        net, wagered, _, place, stop = chain.step(node, event, chain.stops.bankroll, 0, 0)
        if net < 0:
            # What lost here is likely to lose there, so it is tried first.
            events.remove(event)
            events.insert(0, event)
            return None if stop else place, wagered
        if place != node and not stop:
            onward = place
    return onward, 0
