"""Grouping the events that have the same effect on a layout.

With only a bet on red, the 18 red numbers all do the same thing. So a fast engine can work out one
of them, and store the result for them all.
"""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from casino._engine.probe import Position
from casino._engine.scorekeeper import Scorekeeper
from casino.core import Bet, Game, RandomEvent
from casino.core._dealer.caches import event_cache
from casino.core._dealer.layout import Layout
from casino.core.game import events_that_matter

#: For each event, the set of events in its class. A set is a bit mask, with a bit for each event.
_Partition: TypeAlias = list[int]

_MOST_MASKS_KEPT = 1_000_000
_ALL_BITS = -1


class _EqualEvents(NamedTuple):
    """Events that no bet can tell apart, such as the throws 1-2 and 2-1."""

    indices: list[int]
    mask: int


class EventClasses:
    """The equivalence classes of a game's events. An event is given by its index in ``events``."""

    def __init__(self, game: Game, events: list[RandomEvent]) -> None:
        self._game = game
        self._events = events
        self._equal_events = _group_equal_events(game, events)
        # For each state of the game: a partition for each bet and its progress, one for each name
        # that the scores watch, and one under None for the game.
        self._partitions: dict[Any, dict[Hashable, _Partition]] = {}
        self._masks_kept = 0

    def equivalent_to(self, position: Position, event: int, scorekeeper: Scorekeeper) -> list[int]:
        """The events that do the same as this one to the state, to every bet, and to the scores.

        Once the cache is full, the answer is this event alone.
        """
        if self._masks_kept > _MOST_MASKS_KEPT:
            return [event]
        mask = _ALL_BITS
        for partition in self._partitions_for(position.state, position.layout):
            mask &= partition[event]
        known = self._partitions[position.state]
        for name in scorekeeper.watched():
            if name not in known:
                known[name] = self._partition_by(partial(scorekeeper.verdict, name), position.state)
            mask &= known[name][event]
        indices = []
        while mask:
            highest = mask.bit_length() - 1
            indices.append(highest)
            mask ^= 1 << highest
        return indices

    def decision_keys(self, state: Any, layout: Layout) -> list[Hashable]:
        """A key for each event. Two keys are equal if their events decide every bet alike."""
        if self._masks_kept > _MOST_MASKS_KEPT:
            self._partitions = {}
            self._masks_kept = 0
        by_bet = self._partitions_for(state, layout)[1:]
        return list(zip(*by_bet, strict=True))

    def _partitions_for(self, state: Any, layout: Layout) -> list[_Partition]:
        """The partition by the game's next state, and then one by the decision of each bet."""
        known = self._partitions.get(state)
        if known is None:
            known = {None: self._partition_by(self._effect_on_game, state)}
            self._partitions[state] = known
        partitions = [known[None]]
        for name, wager in layout.items():
            key = name, wager.bet.progress
            if key not in known:
                known[key] = self._partition_by(partial(_effect_on_bet, wager.bet), state)
            partitions.append(known[key])
        return partitions

    def _partition_by(
        self, effect_of: Callable[[Any, RandomEvent], Hashable], state: Any
    ) -> _Partition:
        """Put two events in one class if they have the same effect in this state."""
        self._masks_kept += len(self._events)
        by_effect: dict[Hashable, list[_EqualEvents]] = {}
        for group in self._equal_events:
            example = self._events[group.indices[0]]
            by_effect.setdefault(effect_of(state, example), []).append(group)

        partition = [0] * len(self._events)
        for groups in by_effect.values():
            mask = sum(group.mask for group in groups)
            for group in groups:
                for index in group.indices:
                    partition[index] = mask
        return partition

    def _effect_on_game(self, state: Any, event: RandomEvent) -> Hashable:
        next_state, _, hand_ended = event_cache(self._game, state, event).turn(state)
        return next_state, hand_ended


def _effect_on_bet(bet: Bet, state: Any, event: RandomEvent) -> Hashable:
    return bet.settle(event, state)


def _group_equal_events(game: Game, events: list[RandomEvent]) -> list[_EqualEvents]:
    # The library's bets cannot tell 1-2 from 2-1, but a user's own code might.
    names_matter = len(events_that_matter(game)) > len(game.events)
    groups: dict[Hashable, list[int]] = {}
    for index, event in enumerate(events):
        key = (event, event.name) if names_matter else event
        groups.setdefault(key, []).append(index)
    return [
        _EqualEvents(indices, mask=sum(1 << index for index in indices))
        for indices in groups.values()
    ]
