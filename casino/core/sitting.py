"""One session, played event by event with the table's own code."""

from collections.abc import Callable, Iterable, Iterator
from random import Random

from casino.core._saving.snapshot import Saved
from casino.core.account import Account
from casino.core.event import RandomEvent
from casino.core.game import Game
from casino.core.layout import run_out
from casino.core.player import Player
from casino.core.rail import Rail, Scene
from casino.core.report import Report
from casino.core.session import Session, Stop, Stops
from casino.core.strategy import AnyStrategy, checked, let_play, unshared
from casino.core.table import Table, table_from

#: The name of the player in a session.
PLAYER = "Player"


def walks_away(rail: Rail) -> Stop | None:
    """The stop that holds once a strategy has played."""
    if rail.left:
        return Stop.LEFT
    return Stop.SHORT if rail.unpaid and not rail.account.layout else None


class Sitting:
    """Iterate it for the reports, or :meth:`finish` it. The figures are in chips.

    ``watch`` is called each time that the strategy has played.
    """

    def __init__(
        self,
        game: Game,
        strategy: AnyStrategy,
        session: Session,
        events: Iterable[RandomEvent],
        watch: Callable[["Sitting"], object] | None = None,
    ) -> None:
        self.watch = watch
        self.stops = Stops.of(game, session)
        self.scene = Scene.opening(game)
        account = Account(self.stops.bankroll)
        self.rail = Rail(self.scene, PLAYER, account, unshared(checked(strategy)))
        self.player: Player = Player(self.rail)
        self.source = iter(events)
        self.equity = self.peak = self.stops.bankroll
        self.drawdown = self.wagered = self.events = self.hands = 0
        self.stop: Stop | None = None

    def __iter__(self) -> Iterator[Report]:
        return (self.scene.report([self.rail]) for _ in self._steps())

    def finish(self) -> None:
        """Play to the end, with no reports."""
        for _ in self._steps():
            pass

    def table(self) -> Table:
        """A table that stands as the session does."""
        report = self.scene.report([self.rail]) if self.scene.number else None
        return table_from(Table, Saved(self.scene, report, [self.rail], Random(0)))

    def _steps(self) -> Iterator[None]:
        """Play, and pause after each event."""
        scene, rail = self.scene, self.rail
        self._play()
        while self.stop is None:
            self._deal()
            self.events += 1
            self.hands += scene.hand_ended
            self.peak = max(self.peak, self.equity)
            self.drawdown = max(self.drawdown, self.peak - self.equity)
            self.stop = self.stops.reached(self.equity, self.events, self.hands)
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
        let_play(self.rail, self.player)
        self.stop = walks_away(self.rail)
        if self.watch is not None:
            self.watch(self)

    def _deal(self) -> None:
        self.stops.room_after(self.scene.number, stopped=self.stop is not None)
        self.scene.deal(next(self.source), [self.rail])
        for ruling in self.rail.rulings:
            self.equity += ruling.net
            self.wagered += ruling.wagered
