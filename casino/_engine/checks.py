"""Playing a few sessions again at the table, to see that a fast engine played them the same way.

A difference means that the strategy depends on something besides its attributes and its player,
such as the clock. Its answers then cannot be stored and reused.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeAlias

import attrs

from casino._engine.chain.chain import Chain
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.probe import Position
from casino._engine.scorekeeper import restarting
from casino._engine.session_run import SessionRun
from casino._stats.aggregate import Batch
from casino._stats.trace import Step
from casino.core import Game, RandomEvent, Session, Stop

#: The events of one session.
Events: TypeAlias = Iterable[RandomEvent]

#: The most events that a check plays.
SAMPLE = 1000
#: The same, for a strategy that keeps a set. A copy of a set may iterate in another order. That
#: seldom changes a play, so it takes more events to notice.
SAMPLE_WITH_SETS = 30_000
#: Starting a session counts as this many events, so that even empty sessions use a sample up.
SESSION_OVERHEAD = 2


def check(chain: Chain, sessions: Iterable[Events], most: int = SAMPLE) -> list[list[Step]]:
    """Play up to ``most`` events both at the table and along the chain, and compare every play.

    :returns: The steps of each session that was played.
    :raises PlaysDiffer: If any play differs.
    """
    return _check_sample(sessions, partial(_check_session, chain), most)


def check_figures(
    game: Game, freezer: StrategyFreezer, session: Session, sessions: Iterable[Events], batch: Batch
) -> list[list[Step]]:
    """Like :func:`check`, but compare only the final figures of each session with a batch's."""
    rows = batch.sessions()

    def check_session(events: Events, most: int) -> list[Step]:
        session_run = SessionRun(game, freezer.fresh(), session, events)
        trace = _play_with_trace(session_run, most)
        in_batch = next(rows)
        at_table = (*session_run.figures(), session_run.stop)
        # A session that the sample cut short has no final figures.
        if session_run.is_over and at_table != in_batch:
            raise freezer.plays_differ()
        return trace

    most = SAMPLE_WITH_SETS if freezer.has_sets else SAMPLE
    return _check_sample(sessions, check_session, most)


def _check_sample(
    sessions: Iterable[Events], check_session: Callable[[Events, int], list[Step]], most: int
) -> list[list[Step]]:
    """Check one session after another, until ``most`` events have been played."""
    traces = []
    events_left = most
    for events in sessions:
        trace = check_session(events, events_left)
        traces.append(trace)
        events_left -= len(trace) + SESSION_OVERHEAD
        if events_left <= 0:
            break
    return traces


def _check_session(chain: Chain, events: Events, most: int) -> list[Step]:
    """Compare the table with the chain after each play of one session."""
    at_table: list[object] = []

    def note_play(session_run: SessionRun) -> None:
        if session_run.stop:
            at_table.append(session_run.stop)
        else:
            layout = session_run.player_state.account.layout
            position = Position(session_run.table_state.state, layout, memory=None)
            at_table.append(position.key())

    session = attrs.evolve(chain.session, max_events=most)
    session_run = SessionRun(chain.game, chain.freezer.fresh(), session, events, note_play)
    trace = _play_with_trace(session_run, most)

    def compare() -> None:
        along_chain = _follow_chain(chain, [step.event for step in trace])
        for real, stored in zip(at_table, along_chain, strict=False):
            if real != stored:
                raise chain.freezer.plays_differ()

    restarting(compare)
    return trace


def _play_with_trace(session_run: SessionRun, most: int) -> list[Step]:
    trace: list[Step] = []
    session_run.trace = trace
    session_run.play_on(most)
    return trace


def _follow_chain(chain: Chain, events: list[RandomEvent]) -> Iterator[Stop | tuple[object, ...]]:
    """After each play along the chain: the session's stop, or else its state and its layout."""
    # Different events may be equal, as 1-2 and 2-1 are, so they are looked up by identity.
    index_of = {id(event): index for index, event in enumerate(chain.columns.events)}
    place, stop = chain.start
    equity = chain.stops.bankroll
    peak = equity
    hands = 0
    for events_played, event in enumerate(events):
        yield stop or chain.position(place).visible_key()
        net, _, hand_ended, place, stop = chain.step(
            place, index_of[id(event)], equity, events_played, hands, peak
        )
        equity += net
        peak = max(peak, equity)
        hands += hand_ended
    yield stop or chain.position(place).visible_key()
