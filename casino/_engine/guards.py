"""Warning that a strategy's own guard hides its ruin.

A strategy such as ``if player.has(stake): player.keep(...)`` never runs short. It stands idle
instead, so the session is not counted as ruin. But a strategy that is waiting for a streak stands
idle too. To tell the two apart, the last play is made again with more money. If the player then
stakes more than the real bankroll, it was the lack of money that stopped the betting.
"""

from collections.abc import Iterator
from math import inf

import attrs

from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.probe import Position, Probe, Settled
from casino._engine.session_run import SessionRun
from casino._engine.stream import sessions
from casino.core import Game, Session, Stop
from casino.core._dealer.layout import worth
from casino.core._dealer.scorecard import Count
from casino.core._rules.own_code import is_library_class
from casino.core.session import RUIN
from casino.core.strategy import parts_of

#: The sample has this many sessions, or fewer if they would have too many events.
MOST_SESSIONS = 100
_MOST_EVENTS = 200_000
# A warning is given if more than this share of the sample hides ruin.
_TOO_OFTEN = 0.05
# The money is raised in small steps, since with far more the player might leave as a winner.
_RAISE_FACTOR = 1.25
_MOST_RAISES = 100


class _RicherPlayer(Probe):
    """A probe that has a session's scorecard, whatever money it is given."""

    def __init__(self, freezer: StrategyFreezer, session_run: SessionRun) -> None:
        super().__init__(session_run.table_state.game, freezer, session_run.stops)
        self._real = session_run.player_state

    def count_net(self) -> int:
        return self._real.count_net()

    def score(self, count: Count) -> int:
        return self._real.score(count)


def last_play_if_idle(session_run: SessionRun) -> int | None:
    """If a finished session ended idle, the number of events before its last play.

    A session ended idle if it was neither ruined nor ahead, and its strategy looked at the money
    and then left the table or made no bet.
    """
    player_state = session_run.player_state
    if session_run.stop in RUIN or session_run.equity > session_run.stops.bankroll:
        return None
    if session_run.stop is Stop.LEFT:
        if player_state.looked_at_money or player_state.unpaid:
            return session_run.events
    elif player_state.looked_at_money and not session_run.last_layout:
        # The session's last event came after its last play.
        return session_run.events - 1
    return None


def hidden_ruin(
    game: Game,
    freezer: StrategyFreezer,
    session: Session,
    seed: int,
    n: int,
    mean_events: float,
    idle: dict[int, int] | None = None,
) -> str | None:
    """The warning for a run of ``n`` sessions, if one is due.

    :param mean_events: The mean length of a session, which limits the size of the sample.
    :param idle: The last play of each session that ended idle, if the table has recorded that.
    """
    # The library's own strategies leave only on purpose, and the user could not mend one.
    if all(is_library_class(type(part)) for part in parts_of(freezer.fresh())):
        return None
    sessions_that_fit = int(_MOST_EVENTS / max(mean_events, 1))
    sample = min(n, MOST_SESSIONS, sessions_that_fit)
    # One long session in the sample must not be refused as endless.
    session = attrs.evolve(session, max_events=max(session.max_events, 100 * _MOST_EVENTS))

    def start_sessions() -> Iterator[SessionRun]:
        for number, events in enumerate(sessions(game, seed, 0, sample)):
            yield SessionRun(game, freezer.fresh(), session, events, luck=str((seed, number)))

    if idle is None:
        idle = _find_idle(start_sessions())
    idle_in_sample = [number for number in idle if number < sample]
    if len(idle_in_sample) <= _TOO_OFTEN * sample:
        return None

    hidden = 0
    for number, session_run in enumerate(start_sessions()):
        if number in idle:
            session_run.play_on(idle[number])
            if lacked_the_money(freezer, session_run):
                hidden += 1
    if hidden <= _TOO_OFTEN * sample:
        return None
    return (
        f"{freezer.name} hides ruin: in {hidden} of {sample} sessions sampled, she stopped betting "
        "or left because she could not pay her next stake. That is not counted as ruin, so the "
        "chance of ruin and the bankroll needed are too low. Guard the bet with "
        "player.can_afford(stake) in place of has, bankroll or leave, or let keep refuse it."
    )


def _find_idle(session_runs: Iterator[SessionRun]) -> dict[int, int]:
    """Play these sessions. For each that ends idle, give its number and its last play."""
    idle = {}
    for number, session_run in enumerate(session_runs):
        session_run.play_on()
        last_play = last_play_if_idle(session_run)
        if last_play is not None:
            idle[number] = last_play
    return idle


def lacked_the_money(freezer: StrategyFreezer, session_run: SessionRun) -> bool:
    """Whether the next play, given just enough money to bet, stakes more than the player has."""
    player_state = session_run.player_state
    probe = _RicherPlayer(freezer, session_run)
    equity = player_state.account.equity
    try:
        settled = _situation_of(freezer, session_run)
        for _ in range(_MOST_RAISES):
            after, stop = probe.try_play(settled, equity)
            if after.layout and stop is None:
                newly_staked = worth(after.layout) - player_state.account.held
                return newly_staked > player_state.spendable()
            if probe.high == inf:
                # No larger amount would change the play.
                break
            if probe.read_exact_cash:
                # The strategy read the exact amount, so probe.high is only one chip more.
                equity = int(max(probe.high, equity * _RAISE_FACTOR))
            else:
                equity = int(probe.high)
    except Exception:
        # The strategy was not written for money that it never had, so its errors mean nothing.
        pass
    return False


def _situation_of(freezer: StrategyFreezer, session_run: SessionRun) -> Settled:
    """What the strategy faces at its next play."""
    table_state = session_run.table_state
    player_state = session_run.player_state
    memory = freezer.freeze(player_state.strategy)
    return Settled(
        position=Position(table_state.state, player_state.account.layout, memory),
        hand_ended=table_state.hand_ended,
        rulings=player_state.rulings,
        event=table_state.event,
        before=table_state.before,
    )
