"""A place at the table that notes what a strategy asks, so that its answer can be used again."""

from enum import IntEnum
from math import inf
from typing import Any, NamedTuple, NoReturn

from casino._chain.memory import Memory, Mind
from casino.core import Bet, CasinoError, Game, Player, RandomEvent, Settlement, Stop
from casino.core.account import Account
from casino.core.layout import Layout, Ruling
from casino.core.rail import Rail, Scene
from casino.core.session import Stops
from casino.core.sitting import PLAYER, take_session_turn

_HERS = frozenset({"_rail", "_scene", "_game", "_shown"})
_AT_TABLE = 'it cannot be tabulated or solved, so simulate it with engine="table"'


class Position(NamedTuple):
    """All but the cash. With no memory, the session has stopped and its bets are running out."""

    state: Any
    layout: Layout
    memory: Memory | None

    def key(self) -> tuple[Any, ...]:
        """The position as a value that is quick to hash."""
        key = [self.state, self.memory]
        for bet, stake, call in self.layout.values():
            key += bet.name, bet.progress, stake, call
        return tuple(key)

    def shown(self) -> tuple[Any, ...]:
        """What anyone at the table can see of it."""
        return self._replace(memory=None).key()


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


class NeedsTable(CasinoError):
    """The strategy is sound, but only the table can play it."""


def is_asked_twice(plays: int) -> bool:
    """Whether to make this play again, as a check. Sampled sessions seldom reach a rare one."""
    return plays <= 200 or not plays % 50


def impure(mind: Mind) -> CasinoError:
    where = mind.outside.changed_at_all()
    cause = f"changes {where}, so it may have" if where else "has"
    return CasinoError(
        f"{mind.name} {cause} played differently in the same situation. A strategy that is "
        "tabulated must depend only on its own attributes and the player: not on a global, a "
        "counter, random or the clock. Keep its memory in self, and gamble with player.random; "
        'or simulate with engine="table"'
    )


def added_to(player: Player) -> set[str]:
    """The attributes that a strategy has set on its player."""
    return vars(player).keys() - _HERS if len(vars(player)) > len(_HERS) else set()


class Probe(Rail):
    """After :meth:`answer`, the strategy would do the same with any equity from ``low`` up to,
    but not including, ``high``."""

    def __init__(self, game: Game, mind: Mind, stops: Stops) -> None:
        super().__init__(Scene.opening(game), PLAYER, Account(0), reserve=stops.reserve)
        self.mind, self.stops, self.player = mind, stops, Player(self)
        self.reads = Reads.NOTHING
        self.counted = False

    def sit(self, settled: Settled, equity: int) -> None:
        """Be in this situation, having asked nothing yet."""
        scene = self.scene
        position, scene.hand_ended, self.rulings, scene.event, scene.before = settled
        scene.state, self.account = position.state, Account.of(equity, position.layout)
        self.undo_stack, self.unpaid, self.left, self.written_up = [], {}, False, None
        self.low: int = 0
        self.high: int | float = inf

    def answer(self, settled: Settled, equity: int) -> tuple[Position, Stop | None]:
        """Let a copy of the strategy play."""
        mind, memory = self.mind, settled.position.memory
        assert memory is not None
        self.sit(settled, equity)
        self.strategy = mind.thaw(memory)
        stop = take_session_turn(self, self.player, self.stops)
        if mind.outside.after_play(added_to(self.player)):
            raise impure(mind)
        try:
            memory = mind.freeze(self.strategy, memory)
        except RecursionError:
            raise NeedsTable(f"{mind.name} nests its memory too deeply: {_AT_TABLE}") from None
        if mind.has_dice:
            raise NeedsTable(f"{mind.name} keeps a random source of its own: {_AT_TABLE}")
        return Position(self.scene.state, self.account.layout, memory), stop

    def random(self) -> NoReturn:
        raise NeedsTable(f"{self.mind.name} uses player.random: {_AT_TABLE}")

    def covers(self, chips: int) -> bool:
        if chips <= 0:
            return True
        needed = chips + self.account.held + self.reserve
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

    def would_have_won(self, bet: Bet) -> bool:
        self.reads = Reads.EVENT
        return super().would_have_won(bet)

    def settlements(self) -> tuple[Settlement, ...]:
        self.reads = max(self.reads, Reads.SETTLEMENTS)
        return super().settlements()
