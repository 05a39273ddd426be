"""One session, played event by event with the table's own code."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from random import Random
from typing import Any, NamedTuple

import attrs

from casino.core._saving.snapshot import Saved
from casino.core.account import Account
from casino.core.errors import BetRefused, Reason
from casino.core.event import RandomEvent
from casino.core.game import Game
from casino.core.layout import Layout, run_out
from casino.core.player import Player
from casino.core.rail import SOME_BET, Rail, Scene
from casino.core.report import Report
from casino.core.session import Session, Stop, Stops
from casino.core.strategy import AnyStrategy, let_play
from casino.core.table import Table, table_from

#: The name of the player in a session.
PLAYER = "Player"


def take_session_turn(rail: Rail, player: Player, stops: Stops) -> Stop | None:
    """Let the strategy play, and give the stop that then holds."""
    try:
        let_play(rail, player)
    except BetRefused as refusal:
        # To go all in with next to nothing is no mistake: it is the end.
        broke = not rail.account.layout and not rail.covers(stops.least_to_play)
        if not broke or refusal.reason not in (Reason.BAD_AMOUNT, Reason.BELOW_MINIMUM):
            raise
    return stop_after_play(rail, stops)


def stop_after_play(rail: Rail, stops: Stops) -> Stop | None:
    """The stop that holds once her strategy has played, if any does."""
    if rail.left:
        return Stop.LEFT
    if rail.account.layout or (not rail.unpaid and rail.covers(stops.least_to_play)):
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
    """Iterate it for the reports, or :meth:`finish` it. The figures are in chips.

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
        account = Account(self.stops.bankroll)
        self.rail = Rail(self.scene, PLAYER, account, strategy, reserve=self.stops.reserve)
        self.player: Player = Player(self.rail)
        self.source = iter(events)
        self.equity = self.peak = self.stops.bankroll
        self.drawdown = self.wagered = self.events = self.hands = 0
        self.stop: Stop | None = None
        self._longest = self.stops.room_after(0, stopped=False)
        #: Set this to a list, and it is given each step.
        self.trace: list[Step] | None = None

    def __iter__(self) -> Iterator[Report]:
        return (self.scene.report([self.rail]) for _ in self._steps())

    def finish(self, most: int | None = None) -> None:
        """Play to the end, or for so many events, with no reports."""
        for _ in islice(self._steps(), most):
            pass

    def figures(self) -> tuple[int, int, int, int, int]:
        """Equity, peak, drawdown, the amount wagered, and the events before the stop."""
        return self.equity, self.peak, self.drawdown, self.wagered, self.events

    def table(self) -> Table:
        """A table that stands as the session does."""
        report = self.scene.report([self.rail]) if self.scene.number else None
        # A hard floor belongs to the session: at a table, all her money is hers to stake.
        rail = attrs.evolve(self.rail, reserve=0)
        return table_from(Table, Saved(self.scene, report, [rail], Random(0)))

    def _steps(self) -> Iterator[None]:
        """Play, and pause after each event."""
        scene, rail = self.scene, self.rail
        self._play()
        while self.stop is None:
            self._deal()
            self.events += 1
            self.hands += scene.hand_ended
            if self.equity > self.peak:
                self.peak = self.equity
            elif self.peak - self.equity > self.drawdown:
                self.drawdown = self.peak - self.equity
            self.stop = self.stops.reached(
                self.equity, self.peak, self.events, self.hands, scene.hand_ended
            )
            yield
            if self.stop is None:
                self._play()
        if self.stops.run_out:
            rail.put(rail.account.with_layout(run_out(scene.state, rail.account.layout)))
            while rail.account.layout:
                self._deal()
                yield
        assert self.equity == rail.account.equity

    def _play(self) -> None:
        self.stop = take_session_turn(self.rail, self.player, self.stops)
        if self.watch is not None:
            self.watch(self)

    def _deal(self) -> None:
        if self.scene.number >= self._longest:
            self.stops.room_after(self.scene.number, stopped=self.stop is not None)
        event = next(self.source)
        if self.trace is not None:
            self.trace.append(Step(self.scene.state, self.rail.account.layout, event))
        self.scene.deal(event, [self.rail])
        for ruling in self.rail.rulings:
            self.equity += ruling.net
            self.wagered += ruling.wagered
