"""All that a table stores: how the game stands, and what each player has.

The public ``Table`` and ``Player`` wrap the two classes here. A simulation needs only these two.
Their field names are stored in users' pickles, so the names must not change.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random, SystemRandom
from typing import Any

import attrs

from casino.core._compat.player_state import current_fields
from casino.core._dealer import dealer, scorecard
from casino.core._dealer.account import Account, Holdings
from casino.core._dealer.caches import (
    EventCache,
    StateCache,
    Turn,
    cache_key,
    event_cache,
    state_cache,
)
from casino.core._dealer.changes import NOT_NOW, Change, work_out
from casino.core._dealer.event_log import COMPACT_EVERY, EventLog
from casino.core._dealer.layout import Layout, Ruling, Wager, arrive, in_order
from casino.core._dealer.orders import Order
from casino.core._dealer.scorecard import Count, Member
from casino.core._dealer.seats import Seats
from casino.core.bet import Bet, Result
from casino.core.errors import BetRefused, Reason
from casino.core.event import RandomEvent
from casino.core.game import Game, coin_of
from casino.core.report import Report, Settlement, write_up

#: The key in ``PlayerState.unpaid`` when the player asked about an amount, and named no bet.
SOME_BET = "a bet"
#: How many of its last events a table remembers.
MOST_RECENT = 20


@attrs.define(eq=False, getstate_setstate=False)
class TableState:
    """How the game stands: the same for everyone at the table."""

    game: Game
    #: The game's own state, such as the point in craps.
    state: Any
    #: The last event.
    event: RandomEvent | None = None
    #: The game's state before the last event.
    before: Any = None
    #: Whether the last event ended a hand.
    hand_ended: bool = True
    #: How many events there have been.
    number: int = 0
    #: What the house has won, in chips.
    house: int = 0
    #: What seeds the players' own random sources: some text, or the table's randomizer.
    luck: Any = ""
    recent: deque[RandomEvent] = attrs.Factory(lambda: deque(maxlen=MOST_RECENT))
    seats: "Seats[PlayerState]" = attrs.Factory(Seats)
    log: EventLog = attrs.Factory(EventLog)
    #: The cached answers for ``state``. The two fields always change together.
    cache: StateCache = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        self.move_to(self.state)

    @classmethod
    def opening(cls, game: Game) -> "TableState":
        """The state of a new table."""
        return cls(game, game.first_state)

    @classmethod
    def after(cls, game: Game, report: Report | None, house: int) -> "TableState":
        """The state of a table whose last report was this one. ``None`` means no event yet."""
        if report is None:
            return cls(game, game.first_state, house=house)
        table_state = cls(
            game,
            state=report.after,
            event=report.event,
            before=report.before,
            hand_ended=report.hand_ended,
            number=report.number,
            house=house,
        )
        table_state.recent.append(report.event)
        return table_state

    def deal(self, event: RandomEvent, player_states: Sequence["PlayerState"]) -> None:
        """Settle an event for these players, and move the game on."""
        cache = self.cache.for_event(event)
        turn = cache.turn(self.state)
        totals = self.cache.book.totals
        # A user's bet may raise, so nobody is paid until every wager has been decided.
        decided = [
            (player_state, cache.decide(self.state, player_state.wagers, totals))
            for player_state in player_states
        ]
        _, _, hand_ended = turn
        for player_state, (kept, rulings, travellers) in decided:
            self.house -= player_state.collect(kept, rulings, travellers, hand_ended)
            player_state.note_cleared_bets()
        self.move_on(cache, turn)
        self.recent.append(event)
        if len(self.log.latest) >= COMPACT_EVERY:
            self.compact_log(player_states)

    def compact_log(self, player_states: Iterable["PlayerState"]) -> None:
        """Shorten the log to what these players need."""
        marks = {player_state.sat_down for player_state in player_states}
        self.log.compact(marks, names_matter=self.cache.book.has_own_code)

    def move_on(self, cache: EventCache, turn: Turn) -> None:
        """Go to the state that follows the event of this cache."""
        self.log.latest.append(cache.entry)
        self.event = cache.event
        self.before = self.state
        self.state, self.cache, self.hand_ended = turn
        self.number += 1

    def move_to(self, state: Any) -> None:
        """Go straight to a state, with no event."""
        self.state = state
        self.cache = state_cache(self.game, state)

    def report(self, player_states: Iterable["PlayerState"]) -> Report:
        """The report of the event that was just dealt to these players."""
        settlements: list[Settlement] = []
        for player_state in player_states:
            settlements += player_state.settlements()
        last_turn = self.event, self.before, self.state, self.hand_ended
        return Report(self.number, *last_turn, tuple(settlements), self.game)

    def __getstate__(self) -> dict[str, Any]:
        # The cache is not saved, since __init__ finds it again.
        names = [field.name for field in attrs.fields(TableState) if field.init]
        return {name: getattr(self, name) for name in names}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        TableState.__init__(self, **fields)


@attrs.define(eq=False, getstate_setstate=False)
class PlayerState:
    """What one player has at a table, and what the player has asked about. Amounts are in chips."""

    table_state: TableState
    name: str
    #: The chips in hand.
    cash: int
    #: The wagers, in the order that they were made, since sorting is slow.
    #: :attr:`account` has them in canonical order.
    wagers: Layout = attrs.Factory(dict)
    #: What the wagers are worth.
    held: int = 0
    strategy: Any = None
    #: What the player had before each action since the last event.
    undo_stack: list[Holdings] = attrs.Factory(list)
    #: The stakes that most recently came off the layout in an event, by the bet's name.
    last_bets: dict[str, int] = attrs.Factory(dict)
    #: What the last event did to the wagers.
    rulings: Sequence[Ruling] = ()
    #: The same rulings in money, or ``None`` until :meth:`settlements` works them out.
    written_up: tuple[Settlement, ...] | None = ()
    #: What the player could not pay for since the strategy's turn began, with each cost.
    unpaid: dict[str, int] = attrs.Factory(dict)
    #: Whether the player has stopped betting. Some wagers may still be up.
    left: bool = False
    #: Whether the player has left and has no wager up, so that the seat can be freed.
    gone: bool = False
    #: How many events there had been when the seat was freed.
    gone_at: int | None = None
    #: Whether the player has cashed out. If so, a player who has left with nothing loses the seat.
    cashed_out: bool = False
    #: Whether the player's strategy is running at this moment.
    in_strategy: bool = False
    own_random: Random | None = None
    #: Whether the player has ever looked at an event.
    saw_event: bool = False
    #: The bets that have been given to :meth:`would_have_won`.
    asked_about: set[str] = attrs.Factory(set)
    #: Whether the player has ever asked what an event did to the wagers.
    saw_settlements: bool = False
    #: The part of the cash that may not be staked: a session's hard floor.
    reserve: int = 0
    #: Whether the player has ever asked about money, other than by trying to spend it.
    looked_at_money: bool = False
    #: The cost of the wagers, added up each time that one won, lost or pushed.
    wagered: int = 0

    # The scorecard.

    #: What the player has won since sitting down.
    net: int = 0
    #: The highest that :attr:`net` has been.
    highest_net: int = 0
    #: What the player has won in this hand.
    hand_net: int = 0
    #: For the names that won together in some event of this hand, how often they did.
    hand_wins: dict[tuple[str, ...], int] = attrs.Factory(dict)
    #: The mark in the table's log at which the player sat down.
    sat_down: int = 0
    #: Each count that has been taken from the log, by member and name: its mark, and its value.
    counted: dict[tuple[Member, str | None], tuple[int, int]] = attrs.Factory(dict)

    @property
    def account(self) -> Account:
        """The cash and the wagers, with the wagers in canonical order."""
        return Account(self.cash, in_order(self.table_state.game, self.wagers), self.held)

    @account.setter
    def account(self, account: Holdings) -> None:
        self.cash, self.wagers, self.held = account

    def earlier_accounts(self) -> Iterator[Account]:
        """The account before each action that can be undone, the latest first."""
        for cash, wagers, held in reversed(self.undo_stack):
            yield Account(cash, in_order(self.table_state.game, wagers), held)

    # Questions about money. The engines override ``covers`` and ``count_cash`` to see what a
    # strategy asks, so every question must go through one of those two.

    def covers(self, chips: int) -> bool:
        """Whether the player may spend this much. A cost of 0 or less is always covered."""
        return chips <= 0 or self.cash - self.reserve >= chips

    def count_cash(self) -> int:
        """The chips in hand, for a player who asks."""
        self.looked_at_money = True
        return self.cash

    def has(self, chips: int) -> bool:
        """Like :meth:`covers`, for a player who asks."""
        self.looked_at_money = True
        return self.covers(chips)

    def spendable(self) -> int:
        """The chips in hand that may be staked."""
        return max(self.count_cash() - self.reserve, 0)

    def can_pay(self, cost: int, what: str) -> bool:
        """Like :meth:`covers`, but a cost that is not covered is recorded in :attr:`unpaid`."""
        enough = self.covers(cost)
        if not enough:
            self.unpaid[what] = cost
        return enough

    # Questions about the last event. Each records that it was asked, for the engines.

    def would_have_won(self, bet: Bet) -> bool:
        """Whether a new, working wager on this bet would have won the last event."""
        self.asked_about.add(bet.name)
        table_state = self.table_state
        if table_state.event is None:
            return False
        cache = event_cache(table_state.game, table_state.before, table_state.event)
        return cache.would_win(table_state.before, bet)

    def had(self, result: Result, names: tuple[str, ...]) -> bool:
        """Whether the last event had this result for a bet with one of these names."""
        self.saw_settlements = True
        # A table that has just been loaded has the settlements, but not the rulings.
        for ruling in self.rulings or self.written_up or ():
            if ruling.result is result and (ruling.bet in names or ruling.placed_as in names):
                return True
        return False

    def settlements(self) -> tuple[Settlement, ...]:
        """What the last event did to the wagers, in money."""
        self.saw_settlements = True
        if self.written_up is None:
            rulings = self.rulings
            if len(rulings) > 1:
                rulings = self._rulings_in_order()
            self.written_up = write_up(self.table_state.game, self.name, rulings)
        return self.written_up

    def _rulings_in_order(self) -> Sequence[Ruling]:
        book = self.table_state.cache.book
        # A house with totals has sorted them already, with the wagers that it handed back first.
        if book.totals:
            return self.rulings
        return sorted(self.rulings, key=lambda ruling: book.order[ruling.bet])

    # Questions about the scorecard. The engines override ``count_net`` and ``score``.

    def count_net(self) -> int:
        """What the player has won since sitting down, for a player who asks."""
        return self.net

    def score(self, count: Count) -> int:
        """The value of a count, for a player who asks."""
        member, name, up_to = count
        if member in scorecard.EVENT_RULES:
            return scorecard.capped(self._count_in_log(member, name), up_to)
        if name is not None:
            return scorecard.capped(self._hits(name), up_to)
        if member is Member.BEHIND:
            return self.highest_net - self.net
        return self.hand_net

    def _hits(self, name: str) -> int:
        members = self.table_state.cache.book.spread(name).members
        hits = 0
        for winners, times in self.hand_wins.items():
            if any(winner in members for winner in winners):
                hits += times
        return hits

    def _count_in_log(self, member: Member, name: str | None) -> int:
        """Bring a count up to date, by the events since it was last asked for."""
        game = self.table_state.game
        log = self.table_state.log
        mark, count = self.counted.get((member, name), (self.sat_down, 0))
        if mark < log.compacted_at:
            # The log no longer has that mark, so start again.
            mark = self.sat_down
            count = 0
        spread = self.table_state.cache.book.spread(name)
        rule = scorecard.EVENT_RULES[member]
        for entry, times in log.since(mark):
            result = None
            if entry.event is not None:
                cache = event_cache(game, entry.state, entry.event)
                result = scorecard.verdict(cache, entry.state, spread)
            count = rule(count, result, times)
        self.counted[member, name] = log.mark(), count
        return count

    def random(self) -> Random:
        """The player's own random source, which is seeded on first use."""
        if self.own_random is None:
            luck = self.table_state.luck
            # A source such as SystemRandom has no state to read, and raises.
            with suppress(NotImplementedError):
                # Read the table's source without drawing from it, so its events stay the same.
                seed = luck if isinstance(luck, str) else luck.rng.getstate()
                self.own_random = Random(f"{seed} {self.table_state.number} {self.name}")
        return self.own_random or SystemRandom()

    # The player's actions.

    def change_for(self, order: Order) -> Change:
        """What an order would do, from the cache where possible. Nothing is changed.

        :raises BetRefused: If the order breaks a rule.
        """
        table_state = self.table_state
        cache = table_state.cache
        key = cache_key(order, order.depends_on, self.wagers)
        cached: Change | None = cache.answers.get(key)
        # A cached answer to "max" is right only for a player with enough cash.
        if cached is not None and (not cached.needs or self.covers(cached.needs)):
            return cached
        change, may_be_cached = work_out(
            table_state.game, table_state.state, self.wagers, order, self.covers
        )
        if may_be_cached:
            cache.book.memo.store(cache.answers, key, change)
        return change

    def carry_out(self, order: Order) -> bool:
        """Do what an order asks, if possible. Returns whether the bets now stand as it asks."""
        # This runs for nearly every bet, so the usual cases of change_for, can_pay and put are
        # written out here to save the calls.
        wagers = self.wagers
        key = cache_key(order, order.depends_on, wagers) if wagers else order
        change = self.table_state.cache.answers.get(key)
        if change is None or change.needs:
            change = self.change_for(order)
        if not change.what:
            # Either the bets are as asked already, or it is not the time.
            return change is not NOT_NOW
        if self.left:
            return False
        cost = change.cost
        if not self.covers(cost):
            self.unpaid[change.what] = cost
            return False

        self.undo_stack.append((self.cash, wagers, self.held))
        wagers = {**wagers, **change.wagers} if wagers else change.wagers
        if change.removed:
            wagers = {name: wager for name, wager in wagers.items() if name not in change.removed}
        self.wagers = wagers
        self.cash -= cost
        self.held += cost
        return True

    def put(self, account: Account) -> None:
        """Replace the account with the result of an action, which can then be undone."""
        self.undo_stack.append((self.cash, self.wagers, self.held))
        self.cash, self.wagers, self.held = account

    def clear(self, *, forfeit: bool = False) -> tuple[Settlement, ...]:
        """Hand back every wager that may come down. With ``forfeit``, the house takes the rest."""
        table_state = self.table_state
        before = self.account
        after = dealer.clear(table_state.game, table_state.state, before)
        rulings = []
        for name, wager in before.layout.items():
            if name not in after.layout:
                rulings.append(Ruling(wager, Result.RETURNED))
            elif forfeit:
                rulings.append(Ruling(wager, Result.LOSE, -wager.cost))
        if forfeit:
            table_state.house += after.held
            self.net -= after.held
            if not table_state.hand_ended:
                self.hand_net -= after.held
            after = Account(after.cash)
        self.account = after
        self.undo_stack = []
        return write_up(table_state.game, self.name, rulings)

    def add_chips_for_good(self, chips: int) -> None:
        """Add chips to the cash, and to every earlier account, so that no undo removes them."""
        self.cash += chips
        self.undo_stack = [(cash + chips, wagers, held) for cash, wagers, held in self.undo_stack]

    def cash_out(self, chips: int) -> None:
        """Take chips away from the table."""
        if chips > self.cash:
            coin = coin_of(self.table_state.game)
            message = f"{self.name} has {coin.show(self.cash)} in hand, not {coin.show(chips)}"
            shortfall = coin.money(chips - self.cash)
            raise BetRefused(Reason.INSUFFICIENT_FUNDS, message, shortfall=shortfall)
        self.cash -= chips
        self.cashed_out = True
        # Every earlier account includes these chips, so an undo would bring them back.
        self.undo_stack = []

    # What the table does to the player.

    def collect(
        self, kept: Layout, rulings: Sequence[Ruling], travellers: Sequence[Wager], hand_ended: bool
    ) -> int:
        """Apply an event's result, as ``EventCache.decide`` gives it. Returns the player's gain."""
        if travellers:
            kept = arrive(self.table_state.game, kept, travellers)
        self.wagers = kept
        self.rulings = rulings
        self.written_up = None
        if self.undo_stack:
            self.undo_stack = []
        net = 0
        freed = 0
        winners: tuple[str, ...] = ()
        for ruling in rulings:
            net += ruling.net
            freed += ruling.freed
            self.wagered += ruling.wagered
            winners += ruling.won_as
        self.cash += net + freed
        self.held -= freed

        # This runs for most events, so it does the work of the scorecard's rules without calls.
        self.net += net
        if net > 0 and self.net > self.highest_net:
            self.highest_net = self.net
        if hand_ended:
            self.hand_net = 0
            if self.hand_wins:
                self.hand_wins = {}
        else:
            self.hand_net += net
            if winners:
                self.hand_wins[winners] = self.hand_wins.get(winners, 0) + 1
        return net

    def note_cleared_bets(self) -> None:
        """Remember what the last event took off the layout, if it took anything."""
        cleared: dict[str, int] = {}
        for ruling in self._rulings_in_order():
            if ruling.becomes != ruling.bet:
                cleared.setdefault(ruling.placed_as, ruling.wager.stake)
        if cleared:
            self.last_bets = cleared

    def lose_seat(self) -> None:
        """Record when the table freed this player's seat."""
        self.gone_at = self.table_state.number

    def regain_seat(self) -> None:
        """If there have been events since the seat was freed, forget the events before those."""
        if self.gone_at != self.table_state.number:
            self.collect(self.wagers, [], [], hand_ended=True)
            self.sit_down()

    def sit_down(self) -> None:
        """Count misses and streaks from now."""
        self.sat_down = self.table_state.log.mark()
        self.counted = {}

    # Saving and restoring.

    def bookmark(self) -> tuple[Any, ...]:
        """All that a strategy's turn can change, for :meth:`go_back`."""
        holdings = self.cash, self.wagers, self.held
        return holdings, self.undo_stack, self.strategy, self.left, self.cashed_out

    def go_back(self, bookmark: tuple[Any, ...]) -> None:
        """Restore what :meth:`bookmark` saved."""
        self.account, self.undo_stack, self.strategy, self.left, self.cashed_out = bookmark

    def with_more_cash(self, chips: int) -> "PlayerState":
        """A richer stand-in with no seat, on which an action can be tried without any effect."""
        stand_in = PlayerState(self.table_state, self.name, self.cash)
        stand_in.take_over(self)
        stand_in.cash += chips
        stand_in.undo_stack = list(self.undo_stack)
        stand_in.unpaid = {}
        return stand_in

    def take_over(self, other: "PlayerState") -> None:
        """Copy every field from another player's state."""
        for field in attrs.fields(PlayerState):
            setattr(self, field.name, getattr(other, field.name))

    def __getstate__(self) -> dict[str, Any]:
        return attrs.asdict(self, recurse=False)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        # Going through __init__ gives a default to any field that the pickle lacks.
        PlayerState.__init__(self, **current_fields(fields))
