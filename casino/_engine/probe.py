"""Trying one play of a strategy, and recording what the play depended on.

A fast engine stores a play so that it can be reused. Most strategies look at their money only
through questions such as "can the player pay 10?". The answers to those questions are the same over
a whole interval of equity, so one trial play serves for every amount in that interval.
"""

from collections.abc import Sequence
from enum import IntEnum
from math import inf
from typing import Any, NamedTuple, NoReturn

from casino._engine.memory.freezer import Memory, StrategyFreezer
from casino._engine.memory.problems import NeedsTable
from casino._engine.scorekeeper import NewCount, Scorekeeper, Scores
from casino._engine.session_run import PLAYER, take_session_turn
from casino.core import Game, Player, RandomEvent, Stop
from casino.core._dealer import scorecard
from casino.core._dealer.account import Account
from casino.core._dealer.layout import Layout, Ruling
from casino.core._dealer.scorecard import Count, Member
from casino.core._dealer.state import PlayerState, TableState
from casino.core.session import Stops

# The attributes that the library itself sets on a Player.
_PLAYER_ATTRIBUTES = frozenset({"_player_state", "_table_state", "_game", "_shown"})

# The first trial plays are all made twice. After those, one in every so many is.
_PLAYS_ALWAYS_REPEATED = 200
_REPEAT_EVERY = 50


class Position(NamedTuple):
    """Where a session stands, apart from the player's cash."""

    #: The state of the game, such as the point in craps.
    state: Any
    layout: Layout
    #: The strategy's memory. It is ``None`` once the session has stopped, while its bets run out.
    memory: Memory | None
    #: The counts of the scorecard that the strategy asks for. There are none once it has stopped.
    scores: Scores = ()

    def key(self) -> tuple[Any, ...]:
        """The position as a value that is quick to hash."""
        return self.state, self.memory, self.scores, *[wager.key for wager in self.layout.values()]

    def visible_key(self) -> tuple[Any, ...]:
        """Like :meth:`key`, with only the game's state and the layout."""
        return Position(self.state, self.layout, memory=None).key()


class Settled(NamedTuple):
    """The position after an event and before the strategy plays, with what led to it."""

    position: Position
    hand_ended: bool = True
    #: What the event did to the player's bets.
    rulings: Sequence[Ruling] = ()
    #: It is ``None`` before the first play of a session.
    event: RandomEvent | None = None
    #: The state of the game before the event.
    before: Any = None


class Reads(IntEnum):
    """How much a strategy has asked about the last event. Each level includes those before it."""

    NOTHING = 0
    SETTLEMENTS = 1
    EVENT = 2


def should_repeat_play(plays: int) -> bool:
    """Whether to repeat the trial play with this number, to see that it comes out the same.

    The sessions that are checked at the table seldom reach a rare situation, but this does.
    """
    return plays <= _PLAYS_ALWAYS_REPEATED or plays % _REPEAT_EVERY == 0


def attribute_added_to(player: Player) -> str | None:
    """The name of an attribute that a strategy has set on its player, if it has set any."""
    return min(vars(player).keys() - _PLAYER_ATTRIBUTES, default=None)


class Probe(PlayerState):
    """A player's state that records the questions that a strategy asks about money.

    After :meth:`try_play`, the strategy would play the same way with any equity from ``low`` up to,
    but not including, ``high``.
    """

    def __init__(self, game: Game, freezer: StrategyFreezer, stops: Stops) -> None:
        super().__init__(TableState.opening(game), PLAYER, 0, reserve=stops.reserve)
        self.freezer = freezer
        self.stops = stops
        self.player = Player(self)
        #: Whether any play has read the exact amount of cash, or a net that follows from it.
        self.read_exact_cash = False
        self.scorekeeper = Scorekeeper(game)
        #: The members of the scorecard that any play has read with no ``up_to``.
        self.uncapped: set[Member] = set()
        #: What every session starts with, so that the net follows from the equity. If sessions
        #: start with different amounts it is ``None``, and the net joins the position.
        self.bankroll: int | None = stops.bankroll
        self._scores: Scores = ()
        self._has_new_count = False
        self._used_random = False

    def set_situation(self, settled: Settled, equity: int) -> None:
        """Set up a situation, and forget the last play's actions and its interval."""
        table_state = self.table_state
        position, hand_ended, rulings, event, before = settled
        table_state.hand_ended = hand_ended
        table_state.event = event
        table_state.before = before
        table_state.move_to(position.state)
        self.account = Account.of(equity, position.layout)
        self._scores = position.scores
        self.rulings = rulings
        self.written_up = None
        self.undo_stack = []
        self.unpaid = {}
        self.left = False
        self.low: int = 0
        self.high: int | float = inf

    def try_play(self, settled: Settled, equity: int) -> tuple[Position, Stop | None]:
        """Let a copy of the strategy play in this situation, with this much money.

        :returns: The position after the play, and the stop if the play has ended the session.
        :raises NeedsTable: If the play cannot be stored and reused.
        :raises NewCount: If it asks for a count that the position lacks.
        """
        freezer = self.freezer
        memory = settled.position.memory
        assert memory is not None
        self.set_situation(settled, equity)
        self.strategy = freezer.thaw(memory)
        try:
            stop = take_session_turn(self, self.player, self.stops)
        finally:
            # Raise it here too, in case the strategy has caught it.
            if self._has_new_count:
                self._has_new_count = False
                raise NewCount

        if self._used_random:
            # The strategy has caught the error, so raise it again.
            self.random()
        attribute = attribute_added_to(self.player)
        if attribute:
            raise NeedsTable.because(f"{freezer.name} keeps memory in player.{attribute}")

        memory = freezer.freeze(self.strategy, memory)
        # If no bet has changed, return the same layout object. Callers test it by identity.
        layout = settled.position.layout
        if self.wagers is not layout:
            layout = self.account.layout
        return Position(self.table_state.state, layout, memory, self._scores), stop

    def random(self) -> NoReturn:
        """Refuse ``player.random``, since a play that depends on chance cannot be reused."""
        self._used_random = True
        raise NeedsTable.because(f"{self.freezer.name} uses player.random")

    def covers(self, chips: int) -> bool:
        """Whether the player can pay. The interval shrinks to where the answer is the same."""
        if chips <= 0:
            return True
        equity_needed = chips + self.held + self.reserve
        enough = super().covers(chips)
        if enough:
            self.low = max(self.low, equity_needed)
        else:
            self.high = min(self.high, equity_needed)
        return enough

    def count_cash(self) -> int:
        """The exact cash. The interval shrinks to this one amount."""
        self._read_equity()
        return super().count_cash()

    def count_net(self) -> int:
        """The net: from the exact equity where possible, since that adds no positions."""
        if self.bankroll is None:
            return self.score(scorecard.NET)
        self.uncapped.add(Member.NET)
        return self._read_equity() - self.bankroll

    def score(self, count: Count) -> int:
        """A count, from the position. If the position lacks it, the play is abandoned."""
        if count.up_to is None:
            self.uncapped.add(count.member)
        index = self.scorekeeper.index_of(count)
        if index is None:
            self.scorekeeper.keep(count)
            self._has_new_count = True
        if index is None or self._has_new_count:
            raise NewCount
        return scorecard.capped(self._scores[index], count.up_to)

    def _read_equity(self) -> int:
        equity = self.cash + self.held
        self.low = equity
        self.high = equity + 1
        self.read_exact_cash = True
        return equity

    @property
    def reads(self) -> Reads:
        """The most that any play so far has asked about the last event."""
        if self.saw_event or self.asked_about:
            return Reads.EVENT
        if self.saw_settlements:
            return Reads.SETTLEMENTS
        return Reads.NOTHING
