"""Caches of what a game's rules have answered, so that dealing is mostly a matter of look-ups.

A :class:`StateCache` holds the answers for one state of the game. An :class:`EventCache` holds
those for one event in that state. Neither has a rule of its own: on a miss, each asks the game and
its bets. An answer that involves a user's code is never cached.

The methods take the state as an argument, although the cache already stands for it. A user's
states may be equal and yet differ, as 1 and True do, and the user's code must see the real one.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeAlias

from casino.core._dealer.event_log import Entry
from casino.core._dealer.layout import (
    Fate,
    Layout,
    Ruling,
    Wager,
    arrive,
    fate_of,
    hand_back,
    travel,
)
from casino.core._rules.limits import Total
from casino.core._rules.own_code import is_library_class
from casino.core.bet import Bet, Decision, Result, checked_decision
from casino.core.event import RandomEvent
from casino.core.game import Game, rulebook

#: The state after an event, that state's cache, and whether the event ended a hand.
Turn: TypeAlias = tuple[Any, "StateCache", bool]
#: What an event does to a layout: see :meth:`EventCache.decide`.
Decided: TypeAlias = tuple[Layout, Sequence[Ruling], Sequence[Wager]]
# What the caches of equal events share: the fates, untouched wagers and decisions.
_SharedAnswers: TypeAlias = tuple[dict[Wager, Fate], set[Wager], dict[Hashable, Decision | None]]


def state_cache(game: Game, state: Any) -> "StateCache":
    """The cache for a state of a game."""
    memo = rulebook(game).memo
    caches = memo.state_caches
    return caches.get(state) or memo.store(caches, state, StateCache(game, state))


def event_cache(game: Game, state: Any, event: RandomEvent) -> "EventCache":
    """The cache for an event in a state of a game."""
    return state_cache(game, state).for_event(event)


def cache_key(subject: Hashable, names: Iterable[str], layout: Layout) -> Hashable:
    """A key for ``StateCache.answers``: the ``subject``, and the wagers on ``names``."""
    key = subject
    for name in names:
        if name in layout:
            # Nested pairs are the quickest key to build.
            key = key, layout[name]
    return key


class StateCache:
    """The cached answers for one state of a game."""

    __slots__ = ("_shared_answers", "_state", "answers", "book", "event_caches")

    def __init__(self, game: Game, state: Any) -> None:
        self.book = rulebook(game)
        self._state = state
        #: The dealer's answers to players. :func:`cache_key` makes the keys.
        self.answers: dict[Hashable, Any] = {}
        #: The cache for each event, by the ``id`` of the event, since an event is slow to hash.
        self.event_caches: dict[int, EventCache] = {}
        self._shared_answers: dict[RandomEvent, _SharedAnswers] = {}

    def for_event(self, event: RandomEvent) -> "EventCache":
        """The cache for an event in this state."""
        known = self.event_caches.get(id(event))
        if known:
            return known
        memo = self.book.memo
        # No bet of the library's can tell 1-2 from 2-1, so equal events share their answers.
        shared = self._shared_answers.get(event)
        if shared is None:
            shared = memo.store(self._shared_answers, event, ({}, set(), {}))
        cache = EventCache(self.book.game, self._state, event, shared)
        # The cache keeps the event alive, so no other object can take its id.
        return memo.store(self.event_caches, id(event), cache)


class EventCache:
    """What one event, in one state, does to the game and to each wager."""

    __slots__ = (
        "_book",
        "_decisions",
        "_fates",
        "_is_library_event",
        "entry",
        "event",
        "known_turn",
        "untouched",
    )

    def __init__(self, game: Game, state: Any, event: RandomEvent, shared: _SharedAnswers) -> None:
        fates, untouched, decisions = shared
        self.event = event
        #: What a table's log holds for this event.
        self.entry = Entry(state, event)
        #: The result of :meth:`turn`, once it is cached.
        self.known_turn: Turn | None = None
        #: The wagers that this event is known to leave as they are.
        self.untouched = untouched
        # What the event does to each wager, and to each bet whatever its stake.
        self._fates = fates
        self._decisions = decisions
        self._book = rulebook(game)
        self._is_library_event = is_library_class(type(event))

    def turn(self, state: Any) -> Turn:
        """What the event does to the game."""
        if self.known_turn is not None:
            return self.known_turn
        game = self._book.game
        after = game.next_state(state, self.event)
        turn = after, state_cache(game, after), game.ends_hand(state, self.event)
        if self._is_library_event and self._book.has_library_turns:
            self.known_turn = turn
        return turn

    def decision(self, state: Any, bet: Bet) -> Decision | None:
        """What the event does to a working bet."""
        if not self._may_cache(bet):
            return checked_decision(bet, self.event, state)
        key = (bet.name, bet.progress)
        if key in self._decisions:
            return self._decisions[key]
        return self._book.memo.store(self._decisions, key, bet.settle(self.event, state))

    def would_win(self, state: Any, bet: Bet) -> bool:
        """Whether a new, working bet wins the event."""
        return self.result_if_new(state, bet) is Result.WIN

    def result_if_new(self, state: Any, bet: Bet) -> Result | None:
        """The event's result for a new, working bet, if it has one."""
        # Odds that could not have been made in this state cannot win or lose.
        if bet.base is not None and bet.refusal(state, 0):
            return None
        decision = self.decision(state, bet)
        if decision is None:
            return None
        return decision.result

    def decide(self, state: Any, layout: Layout, totals: Sequence[Total] = ()) -> Decided:
        """Apply the event to a layout.

        :param totals: Minimums for several bets together. Wagers that fall short of one are
            handed back first.
        :returns: The wagers that stay where they are, the rulings, and the wagers that travel.
        """
        kept = {}
        rulings: list[Ruling] = []
        travellers = []
        if totals:
            layout, rulings = hand_back(self._book.game, totals, state, layout)
        fates = self._fates
        for name, wager in layout.items():
            staying, ruling = fates.get(wager) or self._work_out_fate(state, wager)
            if ruling is not None:
                rulings.append(ruling)
            if staying is None:
                if ruling is not None and ruling.becomes:
                    travellers.append(travel(self._book.game, wager, ruling.becomes))
            elif staying.base is None or staying.base in kept:
                kept[name] = staying
            else:
                # Odds cannot stay once their base bet has gone.
                rulings.append(Ruling(staying, Result.RETURNED))
        return kept, rulings, travellers

    def settle(
        self, state: Any, layout: Layout, totals: Sequence[Total] = ()
    ) -> tuple[Layout, Sequence[Ruling]]:
        """The layout after the event, and a ruling on each wager that it decided or moved."""
        kept, rulings, travellers = self.decide(state, layout, totals)
        if travellers:
            kept = arrive(self._book.game, kept, travellers)
        return kept, rulings

    def _work_out_fate(self, state: Any, wager: Wager) -> Fate:
        """What the event does to a wager that is not yet in the cache."""
        bet = wager.bet
        if bet.progress is None:
            decision = self.decision(state, bet)
        else:
            # A bet with progress is seldom met at a second stake, so its decision is not cached.
            decision = bet.settle(self.event, state)
        fate = fate_of(self._book.game, state, wager, decision)
        if self._may_cache(bet):
            self._book.memo.store(self._fates, wager, fate)
            if fate == (wager, None):
                self.untouched.add(wager)
        return fate

    def _may_cache(self, bet: Bet) -> bool:
        return self._is_library_event and bet.name in self._book.library_bets
