"""The ways that a game's events can fall, and how likely each is."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, Self

from casino.core import options
from casino.core.event import RandomEvent


class EventWeights(NamedTuple):
    """What ``make_events`` gave, in its order, which is the order that a seed draws from."""

    events: tuple[RandomEvent, ...]
    #: Their weights, or none if all are 1. The name is in the key, since 1-2 equals 2-1.
    weights: Mapping[tuple[str, RandomEvent], int]

    @classmethod
    def read(cls, given: object) -> Self:
        pairs = options.weighted(given)
        if all(weight == 1 for _, weight in pairs):
            return cls(tuple(event for event, _ in pairs), {})
        weights: Counter[tuple[str, RandomEvent]] = Counter()
        for event, weight in pairs:
            weights[event.name, event] += weight
        return cls(tuple(event for _, event in weights), dict(weights))

    def weight(self, event: RandomEvent, loading: Mapping[str, int]) -> int:
        """That of one way, times what the house's ``loading`` gives its name."""
        own = self.weights.get((event.name, event), 1) if self.weights else 1
        return own * loading.get(event.name, 1)
