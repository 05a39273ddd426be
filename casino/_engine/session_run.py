"""One session, played event by event with the table's own code."""

import sys
from collections.abc import Callable, Iterable, Iterator
from random import Random

import attrs

from casino._stats.trace import Step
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
    """Let the strategy play, and give the stop that then holds."""
    try:
        let_play(player_state, player)
    except BetRefused as refusal:
        if not _is_the_end(refusal, player_state, stops):
            raise
    return stop_after_play(player_state, stops)


def _is_the_end(error: Exception, player_state: PlayerState, stops: Stops) -> bool:
    """To go all in with next to nothing is no mistake."""
    if (
        not isinstance(error, BetRefused)
        or player_state.wagers
        or player_state.covers(stops.least_to_play)
    ):
        return False
    return error.reason in (Reason.BAD_AMOUNT, Reason.BELOW_MINIMUM)


def stop_after_play(player_state: PlayerState, stops: Stops) -> Stop | None:
    """The stop that holds once her strategy has played, if any does."""
    if player_state.left:
        return Stop.LEFT
    if player_state.wagers or (
        not player_state.unpaid and player_state.covers(stops.least_to_play)
    ):
        return None
    needed = max(min(player_state.unpaid.values(), default=0), stops.least_to_play)
    # If her reserve would have made up the cost, it is the floor that stops her.
    return (
        Stop.FLOOR if stops.reserve and player_state.covers(needed - stops.reserve) else Stop.SHORT
    )


def unpaid_bets(player_state: PlayerState) -> dict[str, int]:
    """What she could not pay for. Amounts that she only asked about count if there is no other."""
    return {
        name: cost for name, cost in player_state.unpaid.items() if name != SOME_BET
    } or player_state.unpaid


class SessionRun:
    """Iterate it for the reports, or call :meth:`play_on`. The figures are in chips.

    It plays the strategy that it is given, not a copy. ``watch`` is called after each play, and
    ``luck`` fixes ``player.random``.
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
        self.equity = self.peak = self.stops.bankroll
        self.drawdown = self.events = self.hands = 0
        self.stop: Stop | None = None
        #: Set this to a list, and it is given each step.
        self.trace: list[Step] | None = None
        #: The wagers that her plays have left up. Whoever reads it may empty it.
        self.staked: set[Wager] = set()
        #: What her last play left on the layout.
        self.last_layout: Layout = {}
        #: Whether the stop came from her play, rather than from an event.
        self.stopped_at_play = False
        self.is_over = False

    def __iter__(self) -> Iterator[Report]:
        while self.play_on(1):
            self.player_state.note_cleared_bets()
            self.table_state.house = self.stops.bankroll - self.equity
            assert self.table_state.event is not None
            self.table_state.recent.append(self.table_state.event)
            yield self.table_state.report([self.player_state])

    def figures(self) -> tuple[int, int, int, int, int]:
        """Equity, peak, drawdown, the amount wagered, and the events before the stop."""
        return self.equity, self.peak, self.drawdown, self.player_state.wagered, self.events

    def table(self) -> Table:
        """A table that stands as the session does."""
        report = self.table_state.report([self.player_state]) if self.table_state.number else None
        # A hard floor belongs to the session: at a table, all her money is hers to stake.
        player_state = attrs.evolve(self.player_state, reserve=0)
        return table_from(Table, Saved(self.table_state, report, [player_state], Random(0)))

    def play_on(self, most: int = sys.maxsize) -> int:
        """Play to the end, or for so many more events. Returns how many there were."""
        before = self.table_state.number
        if self.stop is None:
            self.player_state.in_strategy = True
            try:
                self._play_to_the_stop(most)
            finally:
                self.player_state.in_strategy = False
        while self.table_state.number - before < most and not self.is_over:
            self._run_out_one_event()
        return self.table_state.number - before

    def _play_to_the_stop(self, most: int) -> None:
        """Every event that is simulated at a table passes here, so the loop makes few calls."""
        table_state = self.table_state
        player_state = self.player_state
        player = self.player
        stops = self.stops
        source = self.source
        totals = table_state.phase.book.totals
        least_to_play = stops.least_to_play + stops.reserve
        is_observed = self.watch is not None or self.trace is not None
        # Until this event, no stop can be reached.
        first_stop = (stops.events or 0) if stops.only_counts_events else 0
        longest = stops.room_after(0, stopped=False)

        for number in range(table_state.number + 1, table_state.number + most + 1):
            if player_state.unpaid:
                player_state.unpaid = {}
            try:
                player_state.strategy = take_turn(player_state.strategy, player)
                if totals:
                    check_totals(player_state)
            except Exception as error:
                if not _is_the_end(error, player_state, stops):
                    add_advice(error)
                    raise
            wagers = self.last_layout = player_state.wagers
            if player_state.undo_stack:
                self.staked.update(wagers.values())
                player_state.undo_stack.clear()
            if player_state.left or (
                not wagers and (player_state.unpaid or player_state.cash < least_to_play)
            ):
                self.stop = stop_after_play(player_state, stops)
                if self.stop is not None:
                    self.stopped_at_play = True
                    self._tell_watch()
                    return

            if number > longest:
                stops.room_after(table_state.number, stopped=False)
            event = self._next_observed_event() if is_observed else next(source)
            occasion = table_state.phase.occasions.get(id(event)) or table_state.phase.occasion(
                event
            )
            state = table_state.state
            turn = occasion.known_turn or occasion.turn(state)
            if totals or (wagers and not occasion.untouched.issuperset(wagers.values())):
                kept, rulings, travellers = occasion.decide(state, wagers, totals)
                equity = self.equity = self.equity + player_state.collect(kept, rulings, travellers)
                if equity > self.peak:
                    self.peak = equity
                elif self.peak - equity > self.drawdown:
                    self.drawdown = self.peak - equity
            else:
                player_state.rulings = player_state.written_up = ()

            table_state.event = event
            table_state.before = state
            table_state.state, table_state.phase, table_state.hand_ended = turn
            table_state.number = self.events = number
            self.hands += table_state.hand_ended
            if number >= first_stop:
                counts = number, self.hands, table_state.hand_ended
                self.stop = stops.reached(self.equity, self.peak, *counts)
                if self.stop is not None:
                    return

    def _tell_watch(self) -> None:
        if self.watch is not None:
            self.watch(self)

    def _next_observed_event(self) -> RandomEvent:
        self._tell_watch()
        return self._next_event()

    def _next_event(self) -> RandomEvent:
        event = next(self.source)
        if self.trace is not None:
            self.trace.append(Step(self.table_state.state, self.player_state.account.layout, event))
        return event

    def _run_out_one_event(self) -> None:
        """Once the session has stopped: play on, if any bet is still to be decided."""
        table_state = self.table_state
        player_state = self.player_state
        if self.stops.run_out and table_state.number == self.events:
            player_state.put(
                player_state.account.with_layout(
                    run_out(table_state.game, table_state.state, player_state.wagers)
                )
            )
        if not self.stops.run_out or not player_state.wagers:
            self.is_over = True
            return
        self.stops.room_after(table_state.number, stopped=True)
        event = self._next_event()
        occasion = table_state.phase.occasion(event)
        turn = occasion.turn(table_state.state)
        decided = occasion.decide(
            table_state.state, player_state.wagers, table_state.phase.book.totals
        )
        self.equity += player_state.collect(*decided)
        table_state.move_on(event, turn)
