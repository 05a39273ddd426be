"""Which events do the same to a position, so that working out one does for them all."""

from collections.abc import Callable, Hashable
from typing import Any

from casino._chain.probe import Position
from casino.core import Game, RandomEvent

_MOST_KEPT = 1_000_000


class Alike:
    """Sets of events are bit masks, with a bit for each event of the game."""

    def __init__(self, game: Game, events: list[RandomEvent]) -> None:
        self.game, self.events = game, events
        self._by_state: dict[Any, tuple[list[int], dict[tuple[str, Any], list[int]]]] = {}
        self._kept = 0

    def to(self, position: Position, event: int) -> list[int]:
        """The events that lead to the same state as this one, and decide every bet as it does."""
        game, state = self.game, position.state
        if self._kept > _MOST_KEPT:
            return [event]
        if (known := self._by_state.get(state)) is None:
            masks = self._masks(
                lambda each: (game.next_state(state, each), game.ends_hand(state, each))
            )
            known = self._by_state[state] = masks, {}
        mask, by_bet = known[0][event], known[1]
        for bet, _, _ in position.layout.values():
            key = bet.name, bet.progress
            if key not in by_bet:
                by_bet[key] = self._masks(lambda each, bet=bet: bet.settle(each, state))  # type: ignore[misc]
            mask &= by_bet[key][event]
        found = []
        while mask:
            found.append(mask.bit_length() - 1)
            mask ^= 1 << found[-1]
        return found

    def _masks(self, effect: Callable[[RandomEvent], Hashable]) -> list[int]:
        """For each event, those that have the same effect."""
        self._kept += len(self.events)
        effects = [effect(event) for event in self.events]
        masks: dict[Hashable, int] = {}
        for index, each in enumerate(effects):
            masks[each] = masks.get(each, 0) | 1 << index
        return [masks[each] for each in effects]
