"""Dealing by look-up: what the rules have said in each state of a game is kept, and used again.

A ``Phase`` holds the answers for one state of the game. An ``Occasion`` holds those for one event
in that state. Neither has a rule of its own: each answer is learnt from the bets, and from the
functions in ``layout``. An answer that involves a user's code is never kept.

Methods are given the state although the phase stands for it. A user's states may be equal and yet
differ, as 1 and True do, and her code must see the real one.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeAlias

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
from casino.core.bet import Bet, Decision, Result
from casino.core.event import RandomEvent
from casino.core.game import Game, rulebook

#: The state after an event, its phase, and whether the event ended a hand.
Turn: TypeAlias = tuple[Any, "Phase", bool]
#: What an event does to a layout: see :meth:`Occasion.decide`.
Decided: TypeAlias = tuple[Layout, Sequence[Ruling], Sequence[Wager]]
# What one event does to each wager, the wagers that it leaves alone, and what it does to each bet.
_Answers: TypeAlias = tuple[dict[Wager, Fate], set[Wager], dict[Hashable, Decision | None]]


def phase_of(game: Game, state: Any) -> "Phase":
    memo = rulebook(game).memo
    return memo.phases.get(state) or memo.store(memo.phases, state, Phase(game))


def occasion_of(game: Game, state: Any, event: RandomEvent) -> "Occasion":
    return phase_of(game, state).occasion(event)


def question_about(subject: Hashable, names: Iterable[str], layout: Layout) -> Hashable:
    """The key to a phase's ``answers``: what is asked, and the wagers that bear on it."""
    question = subject
    for name in names:
        if name in layout:
            # Nested pairs are the quickest key to build.
            question = question, layout[name]
    return question


class Phase:
    """The answers that have been given in one state of a game."""

    __slots__ = ("_by_value", "answers", "book", "occasions")

    def __init__(self, game: Game) -> None:
        self.book = rulebook(game)
        #: The dealer's answers to players, by what was asked and the wagers that bear on it.
        self.answers: dict[Hashable, Any] = {}
        #: By the ``id`` of the event, since an event is slow to hash.
        self.occasions: dict[int, Occasion] = {}
        self._by_value: dict[RandomEvent, _Answers] = {}

    def occasion(self, event: RandomEvent) -> "Occasion":
        if known := self.occasions.get(id(event)):
            return known
        memo = self.book.memo
        # No bet of the library's can tell 1-2 from 2-1, so equal events share their answers.
        answers = self._by_value.get(event) or memo.store(self._by_value, event, ({}, set(), {}))
        occasion = Occasion(self.book.game, event, answers)
        # The occasion holds the event, so no other object can take its id.
        return memo.store(self.occasions, id(event), occasion)


class Occasion:
    """What one event, in one state, does to the game and to each wager."""

    __slots__ = (
        "_book",
        "_decisions",
        "_fates",
        "_is_library_event",
        "event",
        "known_turn",
        "untouched",
    )

    def __init__(self, game: Game, event: RandomEvent, answers: _Answers) -> None:
        self.event = event
        self.known_turn: Turn | None = None
        self._book = rulebook(game)
        self._is_library_event = is_library_class(type(event))
        self._fates, self.untouched, self._decisions = answers

    def turn(self, state: Any) -> Turn:
        """What the event does to the game."""
        if self.known_turn is not None:
            return self.known_turn
        game = self._book.game
        after = game.next_state(state, self.event)
        turn = after, phase_of(game, after), game.ends_hand(state, self.event)
        if self._is_library_event and self._book.has_library_turns:
            self.known_turn = turn
        return turn

    def decision(self, state: Any, bet: Bet) -> Decision | None:
        """What the event does to a working bet."""
        if not self._may_keep(bet):
            return bet.settle(self.event, state)
        key = (bet.name, bet.progress)
        if key in self._decisions:
            return self._decisions[key]
        return self._book.memo.store(self._decisions, key, bet.settle(self.event, state))

    def would_win(self, state: Any, bet: Bet) -> bool:
        """Whether a new, working bet wins the event."""
        if bet.base is not None and bet.refusal(state, 0):
            return False
        decision = self.decision(state, bet)
        return decision is not None and decision.result is Result.WIN

    def decide(self, state: Any, layout: Layout, totals: Sequence[Total] = ()) -> Decided:
        """The wagers that stay where they are, the rulings, and the wagers that travel.

        Wagers that fall short of one of the ``totals`` are first handed back.
        """
        kept = {}
        rulings: list[Ruling] = []
        travellers = []
        if totals:
            layout, rulings = hand_back(self._book.game, totals, state, layout)
        fates = self._fates
        for name, wager in layout.items():
            stays, ruling = fates.get(wager) or self._learn(state, wager)
            if ruling is not None:
                rulings.append(ruling)
            if stays is None:
                if ruling is not None and ruling.becomes:
                    travellers.append(travel(self._book.game, wager, ruling.becomes))
            elif stays.base is None or stays.base in kept:
                kept[name] = stays
            else:
                rulings.append(Ruling(stays, Result.RETURNED))
        return kept, rulings, travellers

    def settle(
        self, state: Any, layout: Layout, totals: Sequence[Total] = ()
    ) -> tuple[Layout, Sequence[Ruling]]:
        """The layout after the event, and a ruling on each wager that it decided or moved."""
        kept, rulings, travellers = self.decide(state, layout, totals)
        return arrive(self._book.game, kept, travellers) if travellers else kept, rulings

    def _learn(self, state: Any, wager: Wager) -> Fate:
        bet = wager.bet
        # A bet with progress is seldom met at a second stake, so its decision is not worth keeping.
        is_new = bet.progress is None
        decision = self.decision(state, bet) if is_new else bet.settle(self.event, state)
        fate = fate_of(self._book.game, state, wager, decision)
        if self._may_keep(bet):
            self._book.memo.store(self._fates, wager, fate)
            if fate == (wager, None):
                self.untouched.add(wager)
        return fate

    def _may_keep(self, bet: Bet) -> bool:
        return self._is_library_event and bet.name in self._book.library_bets
