"""Which events do the same to a position, so that working out one does for them all."""

from collections.abc import Callable, Hashable
from typing import Any

from casino._chain.probe import Position
from casino.core import Game, RandomEvent
from casino.core.game import events_that_matter
from casino.core.layout import Layout

_MOST_KEPT = 1_000_000


class Alike:
    """Sets of events are bit masks, with a bit for each event of the game."""

    def __init__(self, game: Game, events: list[RandomEvent]) -> None:
        self.game, self.events = game, events
        self._known: dict[Hashable, list[int]] = {}
        # As a rule, no bet can tell 1-2 from 2-1.
        apart = len(events_that_matter(game)) > len(game.events)
        same: dict[Hashable, list[int]] = {}
        for index, event in enumerate(events):
            same.setdefault((event, apart and event.name), []).append(index)
        self._same = [(each, sum(1 << index for index in each)) for each in same.values()]

    def to(self, position: Position, event: int) -> list[int]:
        """The events that lead to the same state as this one, and decide every bet as it does."""
        game, state = self.game, position.state
        if len(self._known) * len(self.events) > _MOST_KEPT:
            return [event]
        mask = self._masks(
            (state,), lambda e: (game.next_state(state, e), game.ends_hand(state, e))
        )[event]
        for masks in self._by_bet(state, position.layout):
            mask &= masks[event]
        found = []
        while mask:
            found.append(mask.bit_length() - 1)
            mask ^= 1 << found[-1]
        return found

    def kinds(self, state: Any, layout: Layout) -> list[Hashable]:
        """For each event, something that is equal for those that decide every bet alike."""
        if len(self._known) * len(self.events) > _MOST_KEPT:
            self._known.clear()
        return list(zip(*self._by_bet(state, layout), strict=True))

    def _by_bet(self, state: Any, layout: Layout) -> list[list[int]]:
        return [
            self._masks((state, name, bet.progress), lambda e, bet=bet: bet.settle(e, state))  # type: ignore[misc]
            for name, (bet, _, _) in layout.items()
        ]

    def _masks(self, key: Hashable, effect: Callable[[RandomEvent], Hashable]) -> list[int]:
        """For each event, those that have the same effect."""
        if (known := self._known.get(key)) is None:
            groups: dict[Hashable, list[tuple[list[int], int]]] = {}
            for same in self._same:
                groups.setdefault(effect(self.events[same[0][0]]), []).append(same)
            known = self._known[key] = [0] * len(self.events)
            for group in groups.values():
                mask = sum(bits for _, bits in group)
                for indices, _ in group:
                    for index in indices:
                        known[index] = mask
        return known
