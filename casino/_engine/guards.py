"""Noticing that a strategy's own guard hides ruin.

``if player.has(stake): player.keep(...)`` never runs short: it stands idle, and the session is
not counted as ruin. To tell that from waiting for a streak, the last play is made again with more
money. If she then stakes more than she really had, it was the money that stopped her.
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
from casino.core._rules.own_code import is_library_class
from casino.core.session import RUIN
from casino.core.strategy import parts_of

#: The sample is this many sessions, or as many as fit in so many events.
MOST_SESSIONS = 100
_MOST_EVENTS = 200_000
# The share of the sample that is worth a warning.
_TOO_OFTEN = 0.05
# Her money is raised by small steps, since with far more she might leave as a winner.
_STEP = 1.25
_MOST_STEPS = 100


def last_play_if_idle(session_run: SessionRun) -> int | None:
    """For a session that is over: the number of events before its last play, if that play looked
    at her money and left her with no bet, and she has won nothing."""
    player_state = session_run.player_state
    if session_run.stop in RUIN or session_run.equity > session_run.stops.bankroll:
        return None
    if session_run.stop is Stop.LEFT:
        return session_run.events if player_state.looked_at_money or player_state.unpaid else None
    return (
        session_run.events - 1
        if player_state.looked_at_money and not session_run.last_layout
        else None
    )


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

    ``idle`` has the last play of each session that ended idle, if the table has played them.
    """
    # The library's own strategies leave only on purpose, and the user could not mend one.
    if all(is_library_class(type(part)) for part in parts_of(freezer.fresh())):
        return None
    sample = min(n, MOST_SESSIONS, int(_MOST_EVENTS / max(mean_events, 1)))
    session = attrs.evolve(session, max_events=max(session.max_events, 100 * _MOST_EVENTS))

    def session_runs() -> Iterator[tuple[int, SessionRun]]:
        for k, events in enumerate(sessions(game, seed, 0, sample)):
            yield k, SessionRun(game, freezer.fresh(), session, events, luck=str((seed, k)))

    if idle is None:
        idle = {}
        for k, session_run in session_runs():
            session_run.play_on()
            if (last_play := last_play_if_idle(session_run)) is not None:
                idle[k] = last_play
    if sum(k < sample for k in idle) <= _TOO_OFTEN * sample:
        return None
    hidden = 0
    for k, session_run in session_runs():
        if k in idle:
            session_run.play_on(idle[k])
            hidden += _lacked_the_money(freezer, session_run)
    if hidden <= _TOO_OFTEN * sample:
        return None
    return (
        f"{freezer.name} hides ruin: in {hidden} of {sample} sessions sampled, she stopped betting "
        "or left because she could not pay her next stake. That is not counted as ruin, so the "
        "chance of ruin and the bankroll needed are too low. Guard the bet with "
        "player.can_afford(stake) in place of has, bankroll or leave, or let keep refuse it."
    )


def _lacked_the_money(freezer: StrategyFreezer, session_run: SessionRun) -> bool:
    """Whether her next play, with the least money that makes her bet, stakes more than she has."""
    table_state = session_run.table_state
    player_state = session_run.player_state
    probe = Probe(table_state.game, freezer, session_run.stops)
    equity = player_state.account.equity
    try:
        position = Position(
            table_state.state, player_state.account.layout, freezer.freeze(player_state.strategy)
        )
        settled = Settled(
            position,
            table_state.hand_ended,
            player_state.rulings,
            table_state.event,
            table_state.before,
        )
        for _ in range(_MOST_STEPS):
            after, stop = probe.answer(settled, equity)
            if after.layout and stop is None:
                return worth(after.layout) - player_state.account.held > player_state.spendable()
            if probe.high == inf:
                break
            # If she read the amount itself, every amount is another situation.
            equity = int(max(probe.high, equity * _STEP if probe.counted else 0))
    except Exception:
        # The strategy was not written for money that it never had.
        pass
    return False
