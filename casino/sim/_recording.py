"""The rows of a study, written down as sessions are played at the table."""

from collections.abc import Sequence
from copy import deepcopy
from decimal import Decimal
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino._engine.session_run import SessionRun
from casino.core import Game, Player, RandomEvent, Session
from casino.core._dealer.layout import worth
from casino.core._dealer.state import PlayerState
from casino.core.game import coin_of
from casino.sim.replaying import events_as_shown

#: A study holds at most this many events and notes together.
MOST_ROWS = 2_000_000


# In these rows, money is in chips.


class EventRow(NamedTuple):
    session: int
    event: int
    hand: int
    name: str
    staked: int
    net: int
    equity: int


class HandRow(NamedTuple):
    session: int
    hand: int
    events: int
    net: int


class SessionRow(NamedTuple):
    session: int
    longest_losing: int
    largest_stake: int
    outlay: int
    idle: int


class NoteRow(NamedTuple):
    session: int
    event: int
    label: str
    value: object


_MONEY_COLUMNS = frozenset({"staked", "net", "equity", "largest_stake", "outlay"})


class NotingPlayer(Player):
    """Plays exactly as a ``Player`` does, and adds each note to a list."""

    def __init__(self, player_state: PlayerState, session: int, notes: list[NoteRow]) -> None:
        super().__init__(player_state)
        # A strategy may set attributes on its player, so these have names that cannot clash.
        self.__session = session
        self.__notes = notes

    def note(self, label: str, value: object = None) -> None:
        super().note(label, value)
        next_event = self._table_state.number + 1
        kept = _as_it_is_now(value, self)
        self.__notes.append(NoteRow(self.__session, next_event, str(label), kept))


def _as_it_is_now(value: object, player: Player) -> object:
    """A copy that later changes to the value cannot reach."""
    if value is None or type(value) in (bool, int, float, str, Decimal):
        return value
    # A copy of the player would hold every earlier note, so her repr stands in for her.
    stand_ins = {id(player): repr(player)}
    try:
        return deepcopy(value, stand_ins)
    except Exception:
        # A note never changes play, whatever it holds.
        return repr(value)


class Recorder:
    """Plays the sessions of a run in order, from the first, and keeps their rows."""

    def __init__(self, game: Game, session: Session) -> None:
        self.game = game
        self.bankroll = float(session.bankroll)
        #: Whether a session was left out, since it would have passed :data:`MOST_ROWS`.
        self.is_full = False
        #: For each hand, whether it was played to its end.
        self.hand_ended: list[bool] = []
        self._room = MOST_ROWS
        # Each session's events are kept as columns, which take far less memory than rows.
        self._events: list[dict[str, NDArray[Any]]] = []
        self._hands: list[HandRow] = []
        self._sessions: list[SessionRow] = []
        self._notes: list[NoteRow] = []

    @property
    def session_count(self) -> int:
        """How many sessions have been kept."""
        return len(self._sessions)

    def play(self, session_run: SessionRun, least_events: int) -> None:
        """Play the next session. If it does not fit, keep none of it, and set :attr:`is_full`.

        :param least_events: How long the session is known to be, at the least.
        """
        if least_events > self._room:
            self.is_full = True
            return
        session = self.session_count
        events: list[EventRow] = []
        came: list[RandomEvent] = []
        notes: list[NoteRow] = []
        session_run.player = NotingPlayer(session_run.player_state, session, notes)
        session_run.trace = []
        table_state = session_run.table_state

        bankroll = session_run.equity
        equity = bankroll
        lowest_cash = bankroll
        largest_stake = 0
        hand = 1
        while session_run.play_on(1):
            _, layout, event = session_run.trace.pop()
            came.append(event)
            stakes = [wager.stake for wager in layout.values()]
            largest_stake = max([largest_stake, *stakes])
            lowest_cash = min(lowest_cash, equity - worth(layout), session_run.player_state.cash)
            net = session_run.equity - equity
            equity = session_run.equity
            number = table_state.number
            events.append(EventRow(session, number, hand, event.name, sum(stakes), net, equity))
            if table_state.hand_ended:
                hand += 1
            if len(events) + len(notes) > self._room:
                self.is_full = True
                return

        for each_hand, rows in groupby(events, attrgetter("hand")):
            nets = [row.net for row in rows]
            self._hands.append(HandRow(session, each_hand, len(nets), sum(nets)))
            self.hand_ended.append(each_hand < hand)
        outlay = bankroll - lowest_cash
        idle = sum(row.staked == 0 for row in events)
        self._sessions.append(
            SessionRow(session, _longest_losing(events), largest_stake, outlay, idle)
        )
        columns = self._columns(EventRow._fields, events)
        shown = events_as_shown(session_run)
        if shown:
            # Name the events as the session's replay does.
            columns["name"][:] = [shown[event].name for event in came]
        self._events.append(columns)
        self._notes += notes
        self._room -= len(events) + len(notes)

    def events(self) -> dict[str, NDArray[Any]]:
        """The columns of the events."""
        return {
            name: np.concatenate([columns[name] for columns in self._events])
            for name in EventRow._fields
        }

    def hands(self) -> dict[str, NDArray[Any]]:
        """The columns of the hands."""
        return self._columns(HandRow._fields, self._hands)

    def sessions(self) -> dict[str, NDArray[Any]]:
        """The columns of the sessions."""
        return self._columns(SessionRow._fields, self._sessions)

    def notes(self) -> dict[str, Any]:
        """The columns of the notes. The values stay a list, since they may be of any kind."""
        columns = self._columns(("session", "event", "label"), self._notes)
        return {**columns, "value": [note.value for note in self._notes]}

    def _columns(self, names: Sequence[str], rows: Sequence[object]) -> dict[str, NDArray[Any]]:
        coin = coin_of(self.game)
        columns: dict[str, NDArray[Any]] = {}
        for name in names:
            values = list(map(attrgetter(name), rows))
            if name in _MONEY_COLUMNS:
                columns[name] = np.array(values, np.float64) * coin.digits / coin.scale
            elif name in ("name", "label"):
                columns[name] = np.array(values, object)
            else:
                columns[name] = np.array(values, np.int64)
        return columns


def _longest_losing(events: list[EventRow]) -> int:
    """The most losing events with no winning one between them."""
    longest = 0
    run = 0
    for row in events:
        if row.net > 0:
            run = 0
        elif row.net < 0:
            run += 1
            longest = max(longest, run)
    return longest
