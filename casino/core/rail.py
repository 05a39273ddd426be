"""The house's side of a table: what it keeps of the game, and of each player.

``Table`` and ``Player`` are the public faces of these two. An engine needs only these.
"""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from random import Random, SystemRandom
from typing import Any

import attrs

from casino.core import dealer
from casino.core.account import Account
from casino.core.bet import Bet, Result
from casino.core.errors import BetRefused, Reason
from casino.core.event import RandomEvent
from casino.core.game import Game, coin_of, rulebook
from casino.core.layout import Ruling, would_win
from casino.core.report import Report, Settlement, write_up
from casino.core.seats import Seats

#: What a player could not pay for, when she only asked about an amount.
SOME_BET = "a bet"
#: How many of its last events a table remembers.
MOST_RECENT = 20


@attrs.define(eq=False)
class Scene:
    """How the game stands: the same for everyone at the table."""

    game: Game
    state: Any
    #: The last event, the state before it, whether it ended a hand, and how many there have been.
    event: RandomEvent | None = None
    before: Any = None
    hand_ended: bool = True
    number: int = 0
    #: What the house has won, in chips.
    house: int = 0
    #: What the players' own random sources are made from: some text, or the table's randomizer.
    luck: Any = ""
    recent: deque[RandomEvent] = attrs.Factory(lambda: deque(maxlen=MOST_RECENT))
    seats: Seats = attrs.Factory(Seats)

    @classmethod
    def opening(cls, game: Game) -> "Scene":
        return cls(game, game.first_state)

    @classmethod
    def after(cls, game: Game, report: Report | None, house: int) -> "Scene":
        if report is None:
            return cls(game, game.first_state, house=house)
        last = report.event, report.before, report.hand_ended, report.number
        scene = cls(game, report.after, *last, house)
        scene.recent.append(report.event)
        return scene

    def deal(self, event: RandomEvent, rails: Iterable["Rail"]) -> None:
        """Settle an event for these players, and move the game on."""
        game, state = self.game, self.state
        after, hand_ended = rulebook(game).turn(state, event)
        # A user's bet may raise, so nobody is paid until all is worked out.
        settled = [(rail, *rail.account.settled(game, state, event)) for rail in rails]
        for rail, account, rulings in settled:
            for ruling in rulings:
                self.house -= ruling.net
            rail.collect(account, rulings)
        self.event, self.before, self.state, self.hand_ended = event, state, after, hand_ended
        self.number += 1
        self.recent.append(event)

    def report(self, rails: Iterable["Rail"]) -> Report:
        """The report of the event that was just dealt to these players."""
        settlements: tuple[Settlement, ...] = ()
        for rail in rails:
            settlements += rail.settlements()
        last = self.event, self.before, self.state, self.hand_ended
        return Report(self.number, *last, settlements, self.game)


@attrs.define(eq=False)
class Rail:
    """One player's place at the table, named for the rail that holds her chips."""

    scene: Scene
    name: str
    account: Account
    strategy: Any = None
    #: Her account before each action since the last event.
    undo_stack: list[Account] = attrs.Factory(list)
    #: The stakes that the last event to clear any took off the layout.
    last_bets: dict[str, int] = attrs.Factory(dict)
    #: What the last event did to her wagers; and the same in money, once that is asked for.
    rulings: Iterable[Ruling] = ()
    written_up: tuple[Settlement, ...] | None = ()
    #: What she could not pay for since her strategy last began to play, with the costs.
    unpaid: dict[str, int] = attrs.Factory(dict)
    #: She makes no more bets; and, once she has none left, she is gone.
    left: bool = False
    gone: bool = False
    #: How many events there had been when the table forgot her.
    gone_at: int | None = None
    #: She has cashed out, so once she has left and has nothing here, the table need not wait.
    cashed_out: bool = False
    in_strategy: bool = False
    own_random: Random | None = None
    #: Whether she has ever looked at an event, and the bets that she has asked about one.
    saw_event: bool = False
    asked_about: set[str] = attrs.Factory(set)
    #: The part of her cash that she may not stake: a session's hard floor.
    reserve: int = 0

    # All that a strategy can learn of its cash and of the last event passes through these.

    def covers(self, chips: int) -> bool:
        """Whether she may spend this much. What costs nothing, as lowering a bet, she may."""
        return chips <= 0 or self.account.cash - self.reserve >= chips

    def count_cash(self) -> int:
        return self.account.cash

    def spendable(self) -> int:
        return max(self.count_cash() - self.reserve, 0)

    def last_event(self) -> RandomEvent | None:
        self.saw_event = True
        return self.scene.event

    def would_have_won(self, bet: Bet) -> bool:
        self.asked_about.add(bet.name)
        return self.scene.event is not None and would_win(bet, self.scene.event, self.scene.before)

    def settlements(self) -> tuple[Settlement, ...]:
        if self.written_up is None:
            self.written_up = write_up(self.scene.game, self.name, self.rulings)
        return self.written_up

    def random(self) -> Random:
        if self.own_random is None:
            luck = self.scene.luck
            # The table's stream is read, never drawn from, so that its events stay the same.
            with suppress(NotImplementedError):
                seed = luck if isinstance(luck, str) else luck.rng.getstate()
                self.own_random = Random(f"{seed} {self.scene.number} {self.name}")
        return self.own_random or SystemRandom()

    def can_pay(self, cost: int, what: str) -> bool:
        """Whether she has this much in hand. If not, it is noted."""
        if not (enough := self.covers(cost)):
            self.unpaid[what] = cost
        return enough

    def put(self, account: Account) -> None:
        """Take an action's result."""
        self.undo_stack.append(self.account)
        self.account = account

    def collect(self, account: Account, rulings: list[Ruling]) -> None:
        """Take an event's result."""
        self.account, self.rulings, self.undo_stack = account, rulings, []
        self.written_up = None if rulings else ()
        cleared: dict[str, int] = {}
        for (bet, stake, _), _, _, becomes in rulings:
            if becomes != bet.name:
                cleared.setdefault(bet.placed_as, stake)
        self.last_bets = cleared or self.last_bets

    def clear(self, *, forfeit: bool = False) -> tuple[Settlement, ...]:
        """Hand back what may come down, and take the rest if it is forfeited."""
        scene, before = self.scene, self.account
        after = dealer.clear(scene.game, scene.state, before)
        rulings = []
        for name, wager in before.layout.items():
            if name not in after.layout:
                rulings.append(Ruling(wager, Result.RETURNED))
            elif forfeit:
                rulings.append(Ruling(wager, Result.LOSE, -wager.cost))
        if forfeit:
            scene.house += after.held
            after = Account(after.cash)
        self.account, self.undo_stack = after, []
        return write_up(scene.game, self.name, rulings)

    def cash_out(self, chips: int) -> None:
        """Take chips off the table. Every account that undo could bring back holds them."""
        if chips > self.account.cash:
            show = coin_of(self.scene.game).show
            message = f"{self.name} has {show(self.account.cash)} in hand, not {show(chips)}"
            raise BetRefused(Reason.INSUFFICIENT_FUNDS, message)
        self.account = self.account._replace(cash=self.account.cash - chips)
        self.undo_stack, self.cashed_out = [], True

    def bookmark(self) -> tuple[Any, ...]:
        """All that a strategy's turn can change, for :meth:`go_back`."""
        return self.account, self.undo_stack, self.strategy, self.left

    def go_back(self, bookmark: tuple[Any, ...]) -> None:
        self.account, self.undo_stack, self.strategy, self.left = bookmark

    def take_over(self, other: "Rail") -> None:
        """Become what another is."""
        for field in attrs.fields(Rail):
            setattr(self, field.name, getattr(other, field.name))
