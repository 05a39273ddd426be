"""Which events do the same to a position, so that working out one does for them all."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from casino._engine.probe import Position
from casino.core import Bet, Game, RandomEvent
from casino.core._dealer.layout import Layout
from casino.core._dealer.phase import occasion_of
from casino.core.game import events_that_matter

_MOST_KEPT = 1_000_000


class EventClasses:
    """Sets of events are bit masks, with a bit for each event of the game."""

    def __init__(self, game: Game, events: list[RandomEvent]) -> None:
        self.game, self.events = game, events
        self._by_state: dict[Any, dict[Hashable, list[int]]] = {}
        self._kept = 0
        # As a rule, no bet can tell 1-2 from 2-1.
        apart = len(events_that_matter(game)) > len(game.events)
        same: dict[Hashable, list[int]] = {}
        for index, event in enumerate(events):
            same.setdefault((event, apart and event.name), []).append(index)
        self._same = [(each, sum(1 << index for index in each)) for each in same.values()]

    def to(self, position: Position, event: int) -> list[int]:
        """The events that lead to the same state as this one, and decide every bet as it does."""
        if self._kept > _MOST_KEPT:
            return [event]
        mask = -1
        for masks in self._all_masks(position.state, position.layout):
            mask &= masks[event]
        found = []
        while mask:
            found.append(mask.bit_length() - 1)
            mask ^= 1 << found[-1]
        return found

    def kinds(self, state: Any, layout: Layout) -> list[Hashable]:
        """For each event, something that is equal for those that decide every bet alike."""
        if self._kept > _MOST_KEPT:
            self._by_state, self._kept = {}, 0
        return list(zip(*self._all_masks(state, layout)[1:], strict=True))

    def _all_masks(self, state: Any, layout: Layout) -> list[list[int]]:
        """Those for the game's next state, and then those for each bet."""
        if (known := self._by_state.get(state)) is None:
            known = self._by_state[state] = {None: self._masks(self._turn, state)}
        found = [known[None]]
        for name, wager in layout.items():
            if (key := (name, wager.bet.progress)) not in known:
                known[key] = self._masks(partial(_decision, wager.bet), state)
            found.append(known[key])
        return found

    def _turn(self, state: Any, event: RandomEvent) -> Hashable:
        after, _, hand_ended = occasion_of(self.game, state, event).turn(state)
        return after, hand_ended

    def _masks(self, effect: Callable[[Any, RandomEvent], Hashable], state: Any) -> list[int]:
        """For each event, those that have the same effect."""
        self._kept += len(self.events)
        groups: dict[Hashable, list[tuple[list[int], int]]] = {}
        for same in self._same:
            groups.setdefault(effect(state, self.events[same[0][0]]), []).append(same)
        masks = [0] * len(self.events)
        for group in groups.values():
            mask = sum(bits for _, bits in group)
            for indices, _ in group:
                for index in indices:
                    masks[index] = mask
        return masks


def _decision(bet: Bet, state: Any, event: RandomEvent) -> Hashable:
    return bet.settle(event, state)
