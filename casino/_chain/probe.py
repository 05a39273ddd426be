"""A place at the table that notes what a strategy asks, so that its answer can be used again."""

from enum import IntEnum
from math import inf
from typing import Any, NamedTuple

from casino.core import CasinoError, Game, Player, RandomEvent, Settlement, Stop
from casino.core.account import Account
from casino.core.layout import Layout, Ruling
from casino.core.rail import Rail, Scene
from casino.core.sitting import PLAYER, walks_away
from casino.core.strategy import AnyStrategy, describe, let_play


class Position(NamedTuple):
    """All but the cash. With no strategy, the session has stopped and its bets are running out."""

    state: Any
    layout: Layout
    strategy: AnyStrategy | None

    def key(self) -> tuple[Any, ...]:
        """The position as a value that is quick to hash."""
        key = [self.state, self.strategy]
        for bet, stake, call in self.layout.values():
            key += bet.name, bet.progress, stake, call
        return tuple(key)

    def shown(self) -> tuple[Any, ...]:
        """What anyone at the table can see of it."""
        return self._replace(strategy=None).key()


class Settled(NamedTuple):
    """The position after an event and before the strategy plays, with what led to it."""

    position: Position
    hand_ended: bool = True
    rulings: list[Ruling] | tuple[()] = ()
    event: RandomEvent | None = None
    before: Any = None


class Reads(IntEnum):
    """How much a strategy has asked about the last event."""

    NOTHING = 0
    SETTLEMENTS = 1
    EVENT = 2


def impure(strategy: AnyStrategy) -> CasinoError:
    return CasinoError(
        f"{describe(strategy)} played differently in the same situation. A strategy that is "
        "tabulated must depend only on its fields and the player: not on a global, a counter, "
        "random or the clock. Keep its memory in the fields of an @attrs.frozen Strategy, "
        'or simulate with engine="table"'
    )


class Probe(Rail):
    """After :meth:`answer`, the strategy would do the same with any equity from ``low`` up to,
    but not including, ``high``."""

    def __init__(self, game: Game) -> None:
        super().__init__(Scene.opening(game), PLAYER, Account(0))
        self.player: Player = Player(self)
        self.reads = Reads.NOTHING
        self.counted = False

    def answer(self, settled: Settled, equity: int) -> tuple[Position, Stop | None]:
        """Let the strategy play."""
        scene = self.scene
        position, scene.hand_ended, self.rulings, scene.event, scene.before = settled
        scene.state, layout, self.strategy = position
        self.account, self.undo_stack = Account.of(equity, layout), []
        self.left, self.written_up = False, None
        self.low: int = 0
        self.high: int | float = inf
        let_play(self, self.player)
        return Position(scene.state, self.account.layout, self.strategy), walks_away(self)

    def covers(self, chips: int) -> bool:
        needed = chips + self.account.held
        if enough := super().covers(chips):
            self.low = max(self.low, needed)
        else:
            self.high = min(self.high, needed)
        return enough

    def count_cash(self) -> int:
        self.low, self.high, self.counted = self.account.equity, self.account.equity + 1, True
        return super().count_cash()

    def last_event(self) -> RandomEvent | None:
        self.reads = Reads.EVENT
        return super().last_event()

    def settlements(self) -> tuple[Settlement, ...]:
        self.reads = max(self.reads, Reads.SETTLEMENTS)
        return super().settlements()
