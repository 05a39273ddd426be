"""A player who notes what a strategy asks, so that its answer can be used again."""

from enum import IntEnum
from math import inf
from typing import Any, NamedTuple

from casino.core import CasinoError, Game, Player, RandomEvent, Settlement, Stop, Table
from casino.core.layout import Layout, Ruling, worth
from casino.core.report import write_up
from casino.core.session import PLAYER, walks_away
from casino.core.strategy import AnyStrategy, describe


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


class Curiosity(IntEnum):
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


class Probe(Player):
    """After :meth:`answer`, the strategy would do the same with any cash from ``low`` up to,
    but not including, ``high``."""

    def __init__(self, game: Game) -> None:
        super().__init__(Table(game, seed=0), PLAYER, 0)
        self.curiosity = Curiosity.NOTHING
        self.counted = False
        self.written: tuple[Settlement, ...] | None = None

    def answer(self, settled: Settled, equity: int) -> tuple[Position, Stop | None]:
        """Let the strategy play. ``low`` and ``high`` are left in terms of equity."""
        self.settled, self.written = settled, None
        state, self._layout, self._strategy = settled.position
        self._table._state, self._left, self._slips = state, False, []
        self._held = worth(self._layout)
        self._cash = equity - self._held
        self.low: int = 0
        self.high: int | float = inf
        self._play()
        stop = walks_away(self._left, self._unpaid, self._layout)
        return Position(state, self._layout, self._strategy), stop

    def _covers(self, chips: int) -> bool:
        needed = chips + self._held
        if self._cash >= chips:
            self.low = max(self.low, needed)
            return True
        self.high = min(self.high, needed)
        return False

    def _count_cash(self) -> int:
        self.low = self._cash + self._held
        self.high, self.counted = self.low + 1, True
        return self._cash

    def _last_event(self) -> tuple[Any, Any] | None:
        self.curiosity = Curiosity.EVENT
        return None if self.settled.event is None else (self.settled.event, self.settled.before)

    @property
    def event(self) -> Any:
        self.curiosity = Curiosity.EVENT
        return self.settled.event

    @property
    def new_hand(self) -> bool:
        return self.settled.hand_ended

    @property
    def settlements(self) -> tuple[Settlement, ...]:
        self.curiosity = self.curiosity or Curiosity.SETTLEMENTS
        if self.written is None:
            self.written = write_up(self._game, PLAYER, self.settled.rulings)
        return self.written


# To a strategy it is a player like any other, in its error messages too.
Probe.__name__ = "Player"
