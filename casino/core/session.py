"""A visit to the casino: the money brought, and when to stop."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from enum import StrEnum, auto
from typing import NamedTuple

import attrs

from casino.core import options
from casino.core.errors import BadValue, CasinoError, quote
from casino.core.event import RandomEvent
from casino.core.game import Game, require_game
from casino.core.layout import run_out
from casino.core.money import Amount, as_decimal
from casino.core.report import Report
from casino.core.strategy import AnyStrategy, checked, unshared
from casino.core.table import Table

#: The name of the player in a session.
PLAYER = "Player"


class Stop(StrEnum):
    """Why a session ended."""

    LEFT = auto()
    SHORT = auto()
    TARGET = auto()
    FLOOR = auto()
    EVENTS = auto()
    HANDS = auto()


def _floor(value: Amount | None) -> Decimal | None:
    return None if value is None else as_decimal(value, "floor")


@attrs.frozen(kw_only=True, repr=False, field_transformer=options.named)
class Session:
    """A bankroll, and at least one of ``events``, ``hands``, ``target`` and ``floor``."""

    bankroll: Decimal = attrs.field(converter=as_decimal)
    #: Stop after this many rolls or spins.
    events: int | None = attrs.field(default=None, converter=options.count_or_none)
    #: Stop after this many hands: shooters in craps, spins in roulette.
    hands: int | None = attrs.field(default=None, converter=options.count_or_none)
    #: Stop when equity is at or above this.
    target: Decimal | None = attrs.field(default=None, converter=options.limit)
    #: Stop when equity is at or below this.
    floor: Decimal | None = attrs.field(default=None, converter=_floor)
    #: Whether bets that are part-way play to their decision after the stop.
    run_out: bool = attrs.field(default=True, converter=options.flag)
    #: With no ``events``, a simulated session that would pass this many raises.
    max_events: int = attrs.field(default=1_000_000, converter=options.count)

    def __attrs_post_init__(self) -> None:
        if self.bankroll < 0:
            raise BadValue(f"bankroll must be 0 or more, not {self.bankroll:f}")
        if (self.events, self.hands, self.target, self.floor) == (None,) * 4:
            raise BadValue("a session needs at least one of events, hands, target and floor")
        if self.target is not None and self.target <= self.bankroll:
            raise BadValue(
                f"target ({self.target:f}) is a total, so it must be above "
                f"the bankroll ({self.bankroll:f})"
            )
        if self.floor is not None and not 0 <= self.floor < self.bankroll:
            raise BadValue(
                f"floor ({self.floor:f}) must be 0 or more, and below "
                f"the bankroll ({self.bankroll:f})"
            )

    def _settings(self) -> dict[str, object]:
        return attrs.asdict(self, filter=lambda field, value: value != field.default)

    def __repr__(self) -> str:
        settings = (f"{name}={options.plain(value)!r}" for name, value in self._settings().items())
        return f"Session({', '.join(settings)})"


class Stops(NamedTuple):
    """A session in one game's chips."""

    bankroll: int
    target: int | None
    floor: int | None
    events: int | None
    hands: int | None
    run_out: bool
    max_events: int

    @classmethod
    def of(cls, game: Game, session: Session) -> "Stops":
        require_game(game)
        if not isinstance(session, Session):
            raise BadValue(f"session must be a Session, not {quote(session)}")
        chips = game._coin.chips
        return cls(
            chips(session.bankroll, "bankroll"),
            None if session.target is None else chips(session.target, "target"),
            None if session.floor is None else chips(session.floor, "floor"),
            session.events,
            session.hands,
            session.run_out,
            session.max_events,
        )

    def reached(self, equity: int, events: int, hands: int) -> Stop | None:
        """The first stop that holds after an event."""
        if self.target is not None and equity >= self.target:
            return Stop.TARGET
        if self.floor is not None and equity <= self.floor:
            return Stop.FLOOR
        if events == self.events:
            return Stop.EVENTS
        return Stop.HANDS if hands == self.hands else None

    def room_after(self, events: int, *, stopped: bool) -> int:
        """How many more events there may be. If none, the session should be over long ago."""
        most = (self.events or self.max_events) + (max(self.max_events, 10_000) if stopped else 0)
        if events < most:
            return most - events
        if stopped:
            raise CasinoError(f"a run-out has not ended after {events:,} events: use run_out=False")
        raise CasinoError(
            f"a session has not ended after {events:,} events: "
            "give it events=, or a larger max_events="
        )


def walks_away(left: bool, unpaid: object, layout: object) -> Stop | None:
    """The stop that holds once a strategy has played."""
    if left:
        return Stop.LEFT
    return Stop.SHORT if unpaid and not layout else None


class Sitting:
    """One session at a real table. Iterate it for the reports; the figures are in chips.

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
        self.table = Table(game, seed=0)
        self.player = self.table.add_player(PLAYER, session.bankroll, unshared(checked(strategy)))
        self.source = iter(events)
        self.equity = self.peak = self.stops.bankroll
        self.drawdown = self.wagered = self.events = self.hands = 0
        self.stop: Stop | None = None

    def _play(self) -> None:
        player = self.player
        player._play()
        self.stop = walks_away(player.left, player._unpaid, player._layout)
        if self.watch is not None:
            self.watch(self)

    def __iter__(self) -> Iterator[Report]:
        self._play()
        while self.stop is None:
            report = self._deal()
            self.events += 1
            self.hands += report.hand_ended
            self.peak = max(self.peak, self.equity)
            self.drawdown = max(self.drawdown, self.peak - self.equity)
            self.stop = self.stops.reached(self.equity, self.events, self.hands)
            yield report
            if self.stop is None:
                self._play()
        if self.stops.run_out:
            self.player._put(run_out(self.table.state, self.player._layout))
            while self.player._layout:
                yield self._deal()
        assert self.equity == self.player._cash + self.player._held

    def _deal(self) -> Report:
        last = self.table.report
        self.stops.room_after(0 if last is None else last.number, stopped=self.stop is not None)
        report, rulings = self.table._deal(next(self.source))
        for ruling in rulings:
            self.equity += ruling.net
            self.wagered += ruling.wagered
        return report
