"""One session of one strategy, played event by event with the same rules as a live table.

The strategy plays, an event is drawn, and the bets are settled. That repeats until a **stop**, such
as the target or the last event. Then comes the **run-out**, if the session asks for one: bets that
are part-way play on until they are decided, without the strategy.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from random import Random

import attrs

from casino._stats.trace import Step
from casino.core._dealer.event_log import COMPACT_EVERY
from casino.core._dealer.layout import Layout, Wager, run_out
from casino.core._dealer.state import SOME_BET, PlayerState, TableState
from casino.core._saving.snapshot import Saved
from casino.core.errors import BetRefused, Reason
from casino.core.event import RandomEvent
from casino.core.game import Game
from casino.core.player import Player
from casino.core.report import Report
from casino.core.session import Session, Stop, Stops
from casino.core.strategy import AnyStrategy, add_advice, check_totals, let_play, take_turn
from casino.core.table import Table, table_from

#: The name of the player in a session.
PLAYER = "Player"


def take_session_turn(player_state: PlayerState, player: Player, stops: Stops) -> Stop | None:
    """Let the strategy play, and return the stop if that play has ended the session."""
    try:
        let_play(player_state, player)
    except BetRefused as refusal:
        if not _is_out_of_money(refusal, player_state, stops):
            raise
    return stop_after_play(player_state, stops)


def _is_out_of_money(error: Exception, player_state: PlayerState, stops: Stops) -> bool:
    """Whether an error shows only that the money has run out, rather than a bug in the strategy.

    A strategy that bets all it has will in the end offer less than the table's minimum.
    """
    if not isinstance(error, BetRefused):
        return False
    if player_state.wagers or player_state.covers(stops.least_to_play):
        return False
    return error.reason in (Reason.BAD_AMOUNT, Reason.BELOW_MINIMUM)


def stop_after_play(player_state: PlayerState, stops: Stops) -> Stop | None:
    """The stop, if the play that was just made has ended the session."""
    if player_state.left:
        return Stop.LEFT
    if player_state.wagers:
        return None
    if not player_state.unpaid and player_state.covers(stops.least_to_play):
        # The player could bet, and is only sitting this event out.
        return None

    cheapest_unpaid = min(player_state.unpaid.values(), default=0)
    needed = max(cheapest_unpaid, stops.least_to_play)
    # If the reserve would have made up the cost, it is the hard floor that ends the session.
    if stops.reserve and player_state.covers(needed - stops.reserve):
        return Stop.FLOOR
    return Stop.SHORT


def unpaid_bets(player_state: PlayerState) -> dict[str, int]:
    """The cost of each bet that the player could not pay for.

    An amount that the strategy only asked about is included only if no real bet was unpaid.
    """
    real_bets = {name: cost for name, cost in player_state.unpaid.items() if name != SOME_BET}
    return real_bets or player_state.unpaid


class SessionRun:
    """A session in progress. Call :meth:`play_on`, or iterate it for a report of each event.

    All of its figures are in chips.

    :param strategy: This very object plays, not a copy.
    :param watch: Called after each play.
    :param luck: The seed of ``player.random``.
    """

    def __init__(
        self,
        game: Game,
        strategy: AnyStrategy,
        session: Session,
        events: Iterable[RandomEvent],
        watch: Callable[["SessionRun"], object] | None = None,
        luck: str = "",
    ) -> None:
        self.watch = watch
        self.stops = Stops.of(game, session)
        self.table_state = TableState(game, game.first_state, luck=luck)
        self.player_state = PlayerState(
            self.table_state,
            PLAYER,
            self.stops.bankroll,
            strategy=strategy,
            reserve=self.stops.reserve,
        )
        self.player: Player = Player(self.player_state)
        self.source = iter(events)
        self.equity = self.stops.bankroll
        #: The highest equity, and the largest fall from a peak. The run-out changes neither.
        self.peak = self.equity
        self.drawdown = 0
        #: The events and the hands before the stop.
        self.events = 0
        self.hands = 0
        self.stop: Stop | None = None
        #: If this is set to a list, each step is appended to it.
        self.trace: list[Step] | None = None
        #: The wagers that the plays have left on the layout. A caller may empty or replace the set.
        self.staked: set[Wager] = set()
        #: What the last play left on the layout.
        self.last_layout: Layout = {}
        #: Whether the stop came from a play, rather than from an event.
        self.stopped_at_play = False
        #: Whether the session has stopped and its run-out has finished too.
        self.is_over = False

    def __iter__(self) -> Iterator[Report]:
        table_state = self.table_state
        while self.play_on(1):
            # The main loop skips this bookkeeping, for speed.
            self.player_state.note_cleared_bets()
            table_state.house = self.stops.bankroll - self.equity
            assert table_state.event is not None
            table_state.recent.append(table_state.event)
            yield table_state.report([self.player_state])

    def figures(self) -> tuple[int, int, int, int, int]:
        """Equity, peak, drawdown, the amount wagered, and the events before the stop."""
        return self.equity, self.peak, self.drawdown, self.player_state.wagered, self.events

    def table(self) -> Table:
        """A live table in the same state as the session."""
        report = None
        if self.table_state.number:
            report = self.table_state.report([self.player_state])
        # A hard floor belongs to the session. At a live table, the player may stake everything.
        player_state = attrs.evolve(self.player_state, reserve=0)
        return table_from(Table, Saved(self.table_state, report, [player_state], Random(0)))

    def play_on(self, most: int = sys.maxsize) -> int:
        """Play to the end, or for ``most`` more events. Returns how many events were played."""
        before = self.table_state.number
        left_to_play = most
        while self.stop is None and left_to_play > 0:
            if len(self.table_state.log.latest) >= COMPACT_EVERY:
                self.table_state.compact_log([self.player_state])
            self.player_state.in_strategy = True
            try:
                self._play_to_the_stop(min(left_to_play, COMPACT_EVERY))
            finally:
                self.player_state.in_strategy = False
            left_to_play -= COMPACT_EVERY
        while self.table_state.number - before < most and not self.is_over:
            self._run_out_one_event()
        return self.table_state.number - before

    def _play_to_the_stop(self, most: int) -> None:
        """Play until a stop, or for ``most`` events.

        Every event that is simulated at a table passes through this loop. To save calls, it repeats
        the work of :func:`take_session_turn` and ``TableState.move_on`` inline.
        """
        table_state = self.table_state
        player_state = self.player_state
        player = self.player
        stops = self.stops
        source = self.source
        log = table_state.log.latest
        totals = table_state.cache.book.totals
        least_to_play = stops.least_to_play + stops.reserve
        is_observed = self.watch is not None or self.trace is not None
        # The stops need not be tested before the event with this number.
        first_stop = 0
        if stops.only_counts_events and stops.events:
            first_stop = stops.events
        longest = stops.room_after(0, stopped=False)

        for number in range(table_state.number + 1, table_state.number + most + 1):
            # The strategy plays.
            if player_state.unpaid:
                player_state.unpaid = {}
            try:
                player_state.strategy = take_turn(player_state.strategy, player)
                if totals:
                    check_totals(player_state)
            except Exception as error:
                if not _is_out_of_money(error, player_state, stops):
                    add_advice(error)
                    raise
            wagers = player_state.wagers
            self.last_layout = wagers
            if player_state.undo_stack:
                # The play has changed some bet.
                self.staked.update(wagers.values())
                player_state.undo_stack.clear()

            # The play may have ended the session. A quick test comes before the full one.
            if player_state.left or (
                not wagers and (player_state.unpaid or player_state.cash < least_to_play)
            ):
                self.stop = stop_after_play(player_state, stops)
                if self.stop is not None:
                    self.stopped_at_play = True
                    self._call_watch()
                    return

            # An event is drawn.
            if number > longest:
                # This raises the error for a session that seems endless.
                stops.room_after(table_state.number, stopped=False)
            event = self._next_observed_event() if is_observed else next(source)
            state_cache = table_state.cache
            event_cache = state_cache.event_caches.get(id(event)) or state_cache.for_event(event)
            state = table_state.state
            turn = event_cache.known_turn or event_cache.turn(state)
            next_state, next_cache, hand_ended = turn

            # The bets are settled, unless this event is known to leave them all alone.
            if totals or (wagers and not event_cache.untouched.issuperset(wagers.values())):
                kept, rulings, travellers = event_cache.decide(state, wagers, totals)
                equity = self.equity + player_state.collect(kept, rulings, travellers, hand_ended)
                self.equity = equity
                if equity > self.peak:
                    self.peak = equity
                elif self.peak - equity > self.drawdown:
                    self.drawdown = self.peak - equity
            else:
                player_state.rulings = ()
                player_state.written_up = ()
                if hand_ended:
                    player_state.hand_net = 0
                    player_state.hand_wins.clear()

            # The game moves to its next state.
            log.append(event_cache.entry)
            table_state.event = event
            table_state.before = state
            table_state.state = next_state
            table_state.cache = next_cache
            table_state.hand_ended = hand_ended
            table_state.number = number
            self.events = number
            if hand_ended:
                self.hands += 1

            # The event may have ended the session.
            if number >= first_stop:
                self.stop = stops.reached(self.equity, self.peak, number, self.hands, hand_ended)
                if self.stop is not None:
                    return

    def _call_watch(self) -> None:
        if self.watch is not None:
            self.watch(self)

    def _next_observed_event(self) -> RandomEvent:
        self._call_watch()
        return self._next_event()

    def _next_event(self) -> RandomEvent:
        """Draw an event, and add it to the trace if there is one."""
        event = next(self.source)
        if self.trace is not None:
            self.trace.append(Step(self.table_state.state, self.player_state.account.layout, event))
        return event

    def _run_out_one_event(self) -> None:
        """After the stop, play one more event. If no bet is waiting for one, end the session."""
        table_state = self.table_state
        player_state = self.player_state
        state = table_state.state
        has_just_stopped = table_state.number == self.events
        if self.stops.run_out and has_just_stopped:
            # Take down every bet that is not part-way.
            staying_up = run_out(table_state.game, state, player_state.wagers)
            player_state.put(player_state.account.with_layout(staying_up))
        if not self.stops.run_out or not player_state.wagers:
            self.is_over = True
            return

        # This raises an error if the run-out seems endless.
        self.stops.room_after(table_state.number, stopped=True)
        event = self._next_event()
        event_cache = table_state.cache.for_event(event)
        turn = event_cache.turn(state)
        totals = table_state.cache.book.totals
        kept, rulings, travellers = event_cache.decide(state, player_state.wagers, totals)
        _, _, hand_ended = turn
        self.equity += player_state.collect(kept, rulings, travellers, hand_ended)
        table_state.move_on(event_cache, turn)
