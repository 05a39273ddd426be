"""The house's side of a table: what it keeps of the game, and of each player.

``Table`` and ``Player`` are the public faces of these two. An engine needs only these.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random, SystemRandom
from typing import Any

import attrs

from casino.core._compat.player_state import current_fields
from casino.core._dealer import dealer
from casino.core._dealer.account import Account, Holdings
from casino.core._dealer.changes import NOT_NOW, Change, work_out
from casino.core._dealer.layout import Layout, Ruling, Wager, arrive, in_order
from casino.core._dealer.orders import Order
from casino.core._dealer.phase import Phase, Turn, occasion_of, phase_of, question_about
from casino.core._dealer.seats import Seats
from casino.core.bet import Bet, Result
from casino.core.errors import BetRefused, Reason
from casino.core.event import RandomEvent
from casino.core.game import Game, coin_of
from casino.core.report import Report, Settlement, write_up

#: What a player could not pay for, when she only asked about an amount.
SOME_BET = "a bet"
#: How many of its last events a table remembers.
MOST_RECENT = 20


@attrs.define(eq=False, getstate_setstate=False)
class TableState:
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
    #: What the rules have said before in this state. It changes with ``state``.
    phase: Phase = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        self.move_to(self.state)

    def move_to(self, state: Any) -> None:
        self.state = state
        self.phase = phase_of(self.game, state)

    def __getstate__(self) -> dict[str, Any]:
        return {
            field.name: getattr(self, field.name)
            for field in attrs.fields(TableState)
            if field.init
        }

    def __setstate__(self, fields: dict[str, Any]) -> None:
        TableState.__init__(self, **fields)

    @classmethod
    def opening(cls, game: Game) -> "TableState":
        return cls(game, game.first_state)

    @classmethod
    def after(cls, game: Game, report: Report | None, house: int) -> "TableState":
        if report is None:
            return cls(game, game.first_state, house=house)
        last = report.event, report.before, report.hand_ended, report.number
        table_state = cls(game, report.after, *last, house)
        table_state.recent.append(report.event)
        return table_state

    def deal(self, event: RandomEvent, player_states: Iterable["PlayerState"]) -> None:
        """Settle an event for these players, and move the game on."""
        occasion = self.phase.occasion(event)
        turn = occasion.turn(self.state)
        # A user's bet may raise, so nobody is paid until all is worked out.
        totals = self.phase.book.totals
        decided = [
            (player_state, occasion.decide(self.state, player_state.wagers, totals))
            for player_state in player_states
        ]
        for player_state, (kept, rulings, travellers) in decided:
            self.house -= player_state.collect(kept, rulings, travellers)
            player_state.note_cleared_bets()
        self.move_on(event, turn)
        self.recent.append(event)

    def move_on(self, event: RandomEvent, turn: Turn) -> None:
        """Go to the state after an event."""
        self.event = event
        self.before = self.state
        self.state, self.phase, self.hand_ended = turn
        self.number += 1

    def report(self, player_states: Iterable["PlayerState"]) -> Report:
        """The report of the event that was just dealt to these players."""
        settlements: tuple[Settlement, ...] = ()
        for player_state in player_states:
            settlements += player_state.settlements()
        last = self.event, self.before, self.state, self.hand_ended
        return Report(self.number, *last, settlements, self.game)


@attrs.define(eq=False, getstate_setstate=False)
class PlayerState:
    """One player's place at the table, named for the rail that holds her chips."""

    table_state: TableState
    name: str
    #: Her chips in hand, her wagers, and what those are worth. The wagers are in the order that
    #: they came, since sorting is slow: :attr:`account` has them in canonical order.
    cash: int
    wagers: Layout = attrs.Factory(dict)
    held: int = 0
    strategy: Any = None
    #: What she had before each action since the last event.
    undo_stack: list[Holdings] = attrs.Factory(list)
    #: The stakes that the last event to clear any took off the layout.
    last_bets: dict[str, int] = attrs.Factory(dict)
    #: What the last event did to her wagers; and the same in money, once that is asked for.
    rulings: Sequence[Ruling] = ()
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
    #: Whether she has ever asked what an event did to her bets.
    saw_settlements: bool = False
    #: The part of her cash that she may not stake: a session's hard floor.
    reserve: int = 0
    #: Whether she has ever asked about her money, other than by trying to spend it.
    looked_at_money: bool = False
    #: What her wagers have cost, each time that they won, lost or pushed.
    wagered: int = 0

    def __getstate__(self) -> dict[str, Any]:
        return attrs.asdict(self, recurse=False)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        # A field that an earlier release lacked gets its default.
        PlayerState.__init__(self, **current_fields(fields))

    @property
    def account(self) -> Account:
        return Account(self.cash, in_order(self.table_state.game, self.wagers), self.held)

    @account.setter
    def account(self, account: Holdings) -> None:
        self.cash, self.wagers, self.held = account

    def earlier_accounts(self) -> Iterator[Account]:
        """Her account before each action that can be undone, the latest first."""
        for cash, wagers, held in reversed(self.undo_stack):
            yield Account(cash, in_order(self.table_state.game, wagers), held)

    # These note what a strategy asks about its cash and the last event.

    def covers(self, chips: int) -> bool:
        """Whether she may spend this much. What costs nothing, as lowering a bet, she may."""
        return chips <= 0 or self.cash - self.reserve >= chips

    def has(self, chips: int) -> bool:
        self.looked_at_money = True
        return self.covers(chips)

    def count_cash(self) -> int:
        self.looked_at_money = True
        return self.cash

    def spendable(self) -> int:
        return max(self.count_cash() - self.reserve, 0)

    def would_have_won(self, bet: Bet) -> bool:
        self.asked_about.add(bet.name)
        table_state = self.table_state
        if table_state.event is None:
            return False
        return occasion_of(table_state.game, table_state.before, table_state.event).would_win(
            table_state.before, bet
        )

    def had(self, result: Result, names: tuple[str, ...]) -> bool:
        """Whether the last event had this result for a bet with one of these names."""
        self.saw_settlements = True
        # A table that has just been loaded has only the settlements.
        for done in self.rulings or self.written_up or ():
            if done.result is result and (done.bet in names or done.placed_as in names):
                return True
        return False

    def settlements(self) -> tuple[Settlement, ...]:
        self.saw_settlements = True
        if self.written_up is None:
            rulings = self.rulings if len(self.rulings) == 1 else self._rulings_in_order()
            self.written_up = write_up(self.table_state.game, self.name, rulings)
        return self.written_up

    def _rulings_in_order(self) -> Sequence[Ruling]:
        book = self.table_state.phase.book
        # With totals they are in order already, after those that were handed back.
        if book.totals:
            return self.rulings
        return sorted(self.rulings, key=lambda ruling: book.order[ruling.bet])

    def random(self) -> Random:
        if self.own_random is None:
            luck = self.table_state.luck
            # The table's stream is read, never drawn from, so that its events stay the same.
            with suppress(NotImplementedError):
                seed = luck if isinstance(luck, str) else luck.rng.getstate()
                self.own_random = Random(f"{seed} {self.table_state.number} {self.name}")
        return self.own_random or SystemRandom()

    def can_pay(self, cost: int, what: str) -> bool:
        """Whether she has this much in hand. If not, it is noted."""
        if not (enough := self.covers(cost)):
            self.unpaid[what] = cost
        return enough

    def change_for(self, order: Order) -> Change:
        """What an order would do, or the dealer's refusal."""
        question = question_about(order, order.depends_on, self.wagers)
        table_state = self.table_state
        change: Change | None = table_state.phase.answers.get(question)
        if change is None or (change.needs and not self.covers(change.needs)):
            change, holds_again = work_out(
                table_state.game, table_state.state, self.wagers, order, self.covers
            )
            if holds_again:
                table_state.phase.book.memo.store(table_state.phase.answers, question, change)
        return change

    def carry_out(self, order: Order) -> bool:
        """Do as an order asks, if she can. Returns whether her bets are now as it asks."""
        wagers = self.wagers
        question = question_about(order, order.depends_on, wagers) if wagers else order
        change = self.table_state.phase.answers.get(question)
        if change is None or change.needs:
            change = self.change_for(order)
        if not change.what:
            return change is not NOT_NOW
        if self.left:
            return False
        cost = change.cost
        if not self.covers(cost):
            self.unpaid[change.what] = cost
            return False
        self.undo_stack.append((self.cash, wagers, self.held))
        self.wagers = {**wagers, **change.wagers} if wagers else change.wagers
        if change.removed:
            self.wagers = {n: each for n, each in self.wagers.items() if n not in change.removed}
        self.cash -= cost
        self.held += cost
        return True

    def put(self, account: Account) -> None:
        """Take the result of any other action."""
        self.undo_stack.append((self.cash, self.wagers, self.held))
        self.cash, self.wagers, self.held = account

    def collect(self, kept: Layout, rulings: Sequence[Ruling], travellers: Sequence[Wager]) -> int:
        """Take an event's result. Returns what she has won by it."""
        self.wagers = arrive(self.table_state.game, kept, travellers) if travellers else kept
        self.rulings = rulings
        if self.undo_stack:
            self.undo_stack = []
        self.written_up = None
        net = 0
        freed = 0
        for ruling in rulings:
            net += ruling.net
            freed += ruling.freed
            self.wagered += ruling.wagered
        self.cash += net + freed
        self.held -= freed
        return net

    def note_cleared_bets(self) -> None:
        """Remember what the last event took off the layout, if it took anything."""
        cleared: dict[str, int] = {}
        for ruling in self._rulings_in_order():
            if ruling.becomes != ruling.bet:
                cleared.setdefault(ruling.placed_as, ruling.wager.stake)
        self.last_bets = cleared or self.last_bets

    def clear(self, *, forfeit: bool = False) -> tuple[Settlement, ...]:
        """Hand back what may come down, and take the rest if it is forfeited."""
        table_state, before = self.table_state, self.account
        after = dealer.clear(table_state.game, table_state.state, before)
        rulings = []
        for name, wager in before.layout.items():
            if name not in after.layout:
                rulings.append(Ruling(wager, Result.RETURNED))
            elif forfeit:
                rulings.append(Ruling(wager, Result.LOSE, -wager.cost))
        if forfeit:
            table_state.house += after.held
            after = Account(after.cash)
        self.account, self.undo_stack = after, []
        return write_up(table_state.game, self.name, rulings)

    def cash_out(self, chips: int) -> None:
        """Take chips off the table. Every account that undo could bring back holds them."""
        if chips > self.cash:
            show = coin_of(self.table_state.game).show
            message = f"{self.name} has {show(self.cash)} in hand, not {show(chips)}"
            raise BetRefused(Reason.INSUFFICIENT_FUNDS, message)
        self.cash -= chips
        self.undo_stack, self.cashed_out = [], True

    def bookmark(self) -> tuple[Any, ...]:
        """All that a strategy's turn can change, for :meth:`go_back`."""
        return (self.cash, self.wagers, self.held), self.undo_stack, self.strategy, self.left

    def go_back(self, bookmark: tuple[Any, ...]) -> None:
        self.account, self.undo_stack, self.strategy, self.left = bookmark

    def take_over(self, other: "PlayerState") -> None:
        """Become what another is."""
        for field in attrs.fields(PlayerState):
            setattr(self, field.name, getattr(other, field.name))
