"""A place at the table that notes what a strategy asks, so that its answer can be used again."""

from collections.abc import Sequence
from enum import IntEnum
from math import inf
from typing import Any, NamedTuple, NoReturn

from casino._engine.memory.faults import NeedsTable
from casino._engine.memory.freezer import Memory, StrategyFreezer
from casino._engine.session_run import PLAYER, take_session_turn
from casino.core import Game, Player, RandomEvent, Stop
from casino.core._dealer.account import Account
from casino.core._dealer.layout import Layout, Ruling
from casino.core._dealer.state import PlayerState, TableState
from casino.core.session import Stops

_HERS = frozenset({"_player_state", "_table_state", "_game", "_shown"})


class Position(NamedTuple):
    """All but the cash. With no memory, the session has stopped and its bets are running out."""

    state: Any
    layout: Layout
    memory: Memory | None

    def key(self) -> tuple[Any, ...]:
        """The position as a value that is quick to hash."""
        return self.state, self.memory, *[wager.key for wager in self.layout.values()]

    def shown(self) -> tuple[Any, ...]:
        """What anyone at the table can see of it."""
        return self._replace(memory=None).key()


class Settled(NamedTuple):
    """The position after an event and before the strategy plays, with what led to it."""

    position: Position
    hand_ended: bool = True
    rulings: Sequence[Ruling] = ()
    event: RandomEvent | None = None
    before: Any = None


class Reads(IntEnum):
    """How much a strategy has asked about the last event."""

    NOTHING = 0
    SETTLEMENTS = 1
    EVENT = 2


def is_asked_twice(plays: int) -> bool:
    """Whether to make this play again, as a check. Sampled sessions seldom reach a rare one."""
    return plays <= 200 or not plays % 50


def added_to(player: Player) -> str | None:
    """An attribute that a strategy has set on its player, if it has set any."""
    return min(vars(player).keys() - _HERS, default=None)


class Probe(PlayerState):
    """After :meth:`answer`, the strategy would do the same with any equity from ``low`` up to,
    but not including, ``high``."""

    def __init__(self, game: Game, freezer: StrategyFreezer, stops: Stops) -> None:
        super().__init__(TableState.opening(game), PLAYER, 0, reserve=stops.reserve)
        self.freezer, self.stops, self.player = freezer, stops, Player(self)
        self.counted = False
        self._gambled = False

    def sit(self, settled: Settled, equity: int) -> None:
        """Be in this situation, having asked nothing yet."""
        table_state = self.table_state
        position, table_state.hand_ended, self.rulings, table_state.event, table_state.before = (
            settled
        )
        table_state.move_to(position.state)
        self.account = Account.of(equity, position.layout)
        self.undo_stack, self.unpaid, self.left, self.written_up = [], {}, False, None
        self.low: int = 0
        self.high: int | float = inf

    def answer(self, settled: Settled, equity: int) -> tuple[Position, Stop | None]:
        """Let a copy of the strategy play."""
        freezer, memory = self.freezer, settled.position.memory
        assert memory is not None
        self.sit(settled, equity)
        self.strategy = freezer.thaw(memory)
        stop = take_session_turn(self, self.player, self.stops)
        if self._gambled:
            # The strategy has caught the error.
            self.random()
        if name := added_to(self.player):
            raise NeedsTable.because(f"{freezer.name} keeps memory in player.{name}")
        memory = freezer.freeze(self.strategy, memory)
        layout = settled.position.layout
        if self.wagers is not layout:
            layout = self.account.layout
        return Position(self.table_state.state, layout, memory), stop

    def random(self) -> NoReturn:
        self._gambled = True
        raise NeedsTable.because(f"{self.freezer.name} uses player.random")

    def covers(self, chips: int) -> bool:
        if chips <= 0:
            return True
        needed = chips + self.held + self.reserve
        if enough := super().covers(chips):
            self.low = max(self.low, needed)
        else:
            self.high = min(self.high, needed)
        return enough

    def count_cash(self) -> int:
        self.low = self.cash + self.held
        self.high = self.low + 1
        self.counted = True
        return super().count_cash()

    @property
    def reads(self) -> Reads:
        if self.saw_event or self.asked_about:
            return Reads.EVENT
        return Reads.SETTLEMENTS if self.saw_settlements else Reads.NOTHING
