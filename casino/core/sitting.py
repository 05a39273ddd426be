"""One session, played event by event with the table's own code."""

import sys
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any, NamedTuple

import attrs

from casino.core._saving.snapshot import Saved
from casino.core.errors import BetRefused, Reason
from casino.core.event import RandomEvent
from casino.core.game import Game
from casino.core.layout import Layout, Wager, run_out
from casino.core.player import Player
from casino.core.rail import SOME_BET, Rail, Scene
from casino.core.report import Report
from casino.core.session import Session, Stop, Stops
from casino.core.strategy import AnyStrategy, add_advice, check_totals, let_play, take_turn
from casino.core.table import Table, table_from

#: The name of the player in a session.
PLAYER = "Player"


def take_session_turn(rail: Rail, player: Player, stops: Stops) -> Stop | None:
    """Let the strategy play, and give the stop that then holds."""
    try:
        let_play(rail, player)
    except BetRefused as refusal:
        if not _is_the_end(refusal, rail, stops):
            raise
    return stop_after_play(rail, stops)


def _is_the_end(error: Exception, rail: Rail, stops: Stops) -> bool:
    """To go all in with next to nothing is no mistake."""
    if not isinstance(error, BetRefused) or rail.wagers or rail.covers(stops.least_to_play):
        return False
    return error.reason in (Reason.BAD_AMOUNT, Reason.BELOW_MINIMUM)


def stop_after_play(rail: Rail, stops: Stops) -> Stop | None:
    """The stop that holds once her strategy has played, if any does."""
    if rail.left:
        return Stop.LEFT
    if rail.wagers or (not rail.unpaid and rail.covers(stops.least_to_play)):
        return None
    needed = max(min(rail.unpaid.values(), default=0), stops.least_to_play)
    # If her reserve would have made up the cost, it is the floor that stops her.
    return Stop.FLOOR if stops.reserve and rail.covers(needed - stops.reserve) else Stop.SHORT


def unpaid_bets(rail: Rail) -> dict[str, int]:
    """What she could not pay for. Amounts that she only asked about count if there is no other."""
    return {name: cost for name, cost in rail.unpaid.items() if name != SOME_BET} or rail.unpaid


class Step(NamedTuple):
    """An event, and how things stood before it."""

    state: Any
    layout: Layout
    event: RandomEvent


class Sitting:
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
        watch: Callable[["Sitting"], object] | None = None,
        luck: str = "",
    ) -> None:
        self.watch = watch
        self.stops = Stops.of(game, session)
        self.scene = Scene(game, game.first_state, luck=luck)
        self.rail = Rail(
            self.scene, PLAYER, self.stops.bankroll, strategy=strategy, reserve=self.stops.reserve
        )
        self.player: Player = Player(self.rail)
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
            self.rail.note_cleared_bets()
            self.scene.house = self.stops.bankroll - self.equity
            assert self.scene.event is not None
            self.scene.recent.append(self.scene.event)
            yield self.scene.report([self.rail])

    def figures(self) -> tuple[int, int, int, int, int]:
        """Equity, peak, drawdown, the amount wagered, and the events before the stop."""
        return self.equity, self.peak, self.drawdown, self.rail.wagered, self.events

    def table(self) -> Table:
        """A table that stands as the session does."""
        report = self.scene.report([self.rail]) if self.scene.number else None
        # A hard floor belongs to the session: at a table, all her money is hers to stake.
        rail = attrs.evolve(self.rail, reserve=0)
        return table_from(Table, Saved(self.scene, report, [rail], Random(0)))

    def play_on(self, most: int = sys.maxsize) -> int:
        """Play to the end, or for so many more events. Returns how many there were."""
        before = self.scene.number
        if self.stop is None:
            self.rail.in_strategy = True
            try:
                self._play_to_the_stop(most)
            finally:
                self.rail.in_strategy = False
        while self.scene.number - before < most and not self.is_over:
            self._run_out_one_event()
        return self.scene.number - before

    def _play_to_the_stop(self, most: int) -> None:
        """Every event that is simulated at a table passes here, so the loop makes few calls."""
        scene = self.scene
        rail = self.rail
        player = self.player
        stops = self.stops
        source = self.source
        totals = scene.phase.book.totals
        least_to_play = stops.least_to_play + stops.reserve
        is_observed = self.watch is not None or self.trace is not None
        # Until this event, no stop can be reached.
        first_stop = (stops.events or 0) if stops.only_counts_events else 0
        longest = stops.room_after(0, stopped=False)

        for number in range(scene.number + 1, scene.number + most + 1):
            if rail.unpaid:
                rail.unpaid = {}
            try:
                rail.strategy = take_turn(rail.strategy, player)
                if totals:
                    check_totals(rail)
            except Exception as error:
                if not _is_the_end(error, rail, stops):
                    add_advice(error)
                    raise
            wagers = self.last_layout = rail.wagers
            if rail.undo_stack:
                self.staked.update(wagers.values())
                rail.undo_stack.clear()
            if rail.left or (not wagers and (rail.unpaid or rail.cash < least_to_play)):
                self.stop = stop_after_play(rail, stops)
                if self.stop is not None:
                    self.stopped_at_play = True
                    self._tell_watch()
                    return

            if number > longest:
                stops.room_after(scene.number, stopped=False)
            event = self._next_observed_event() if is_observed else next(source)
            occasion = scene.phase.occasions.get(id(event)) or scene.phase.occasion(event)
            state = scene.state
            turn = occasion.known_turn or occasion.turn(state)
            if totals or (wagers and not occasion.untouched.issuperset(wagers.values())):
                kept, rulings, travellers = occasion.decide(state, wagers, totals)
                equity = self.equity = self.equity + rail.collect(kept, rulings, travellers)
                if equity > self.peak:
                    self.peak = equity
                elif self.peak - equity > self.drawdown:
                    self.drawdown = self.peak - equity
            else:
                rail.rulings = rail.written_up = ()

            scene.event = event
            scene.before = state
            scene.state, scene.phase, scene.hand_ended = turn
            scene.number = self.events = number
            self.hands += scene.hand_ended
            if number >= first_stop:
                counts = number, self.hands, scene.hand_ended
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
            self.trace.append(Step(self.scene.state, self.rail.account.layout, event))
        return event

    def _run_out_one_event(self) -> None:
        """Once the session has stopped: play on, if any bet is still to be decided."""
        scene = self.scene
        rail = self.rail
        if self.stops.run_out and scene.number == self.events:
            rail.put(rail.account.with_layout(run_out(scene.game, scene.state, rail.wagers)))
        if not self.stops.run_out or not rail.wagers:
            self.is_over = True
            return
        self.stops.room_after(scene.number, stopped=True)
        event = self._next_event()
        occasion = scene.phase.occasion(event)
        turn = occasion.turn(scene.state)
        decided = occasion.decide(scene.state, rail.wagers, scene.phase.book.totals)
        self.equity += rail.collect(*decided)
        scene.move_on(event, turn)
