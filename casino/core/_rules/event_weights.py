"""The ways that a game's events can happen, and how likely each way is."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, Self

from casino.core import options
from casino.core.event import RandomEvent


class EventWeights(NamedTuple):
    """The events that ``Game.make_events`` gave, with their weights."""

    #: In the order given. Which events a seed draws depends on this order.
    events: tuple[RandomEvent, ...]
    #: Empty if every weight is 1. The event's name is part of the key, since 1-2 equals 2-1.
    weights: Mapping[tuple[str, RandomEvent], int]

    @classmethod
    def read(cls, given: object) -> Self:
        """Read the result of ``make_events``, with or without weights."""
        pairs = options.weighted(given)
        if all(weight == 1 for _, weight in pairs):
            events = tuple(event for event, _ in pairs)
            return cls(events, {})

        # An event that is listed twice becomes one, with the sum of the weights.
        weights: Counter[tuple[str, RandomEvent]] = Counter()
        for event, weight in pairs:
            weights[event.name, event] += weight
        events = tuple(event for _, event in weights)
        return cls(events, dict(weights))

    def weight(self, event: RandomEvent, loading: Mapping[str, int]) -> int:
        """An event's weight, times any factor that the house's ``loading`` has for its name."""
        own_weight = 1
        if self.weights:
            own_weight = self.weights.get((event.name, event), 1)
        return own_weight * loading.get(event.name, 1)
