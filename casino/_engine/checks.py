"""Checking a chain against a real table, which catches a strategy that is not a pure function."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeAlias

import attrs

from casino._engine.chain.chain import Chain
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.probe import Position
from casino._engine.session_run import SessionRun
from casino._stats.aggregate import Batch
from casino._stats.trace import Step
from casino.core import Game, RandomEvent, Session, Stop

Events: TypeAlias = Iterable[RandomEvent]

#: The most events that a check plays.
SAMPLE = 1000
#: A copy of a set may come out in another order. That seldom matters, so it takes more to see.
SAMPLE_WITH_SETS = 30_000
SETTING_UP = 2


def check(chain: Chain, sessions: Iterable[Events], most: int = SAMPLE) -> list[list[Step]]:
    """Play up to ``most`` events of these sessions at a table, and along the chain.

    Returns the steps of each.
    """
    return _sample(sessions, partial(_check_session, chain), most)


def check_figures(
    game: Game, freezer: StrategyFreezer, session: Session, sessions: Iterable[Events], batch: Batch
) -> list[list[Step]]:
    """As :func:`check`, for an engine that shows only how each session of a batch came out."""
    rows = batch.sessions()

    def check_one(events: Events, most: int) -> list[Step]:
        session_run = SessionRun(game, freezer.fresh(), session, events)
        trace: list[Step] = []
        session_run.trace = trace
        session_run.play_on(most)
        if (*session_run.figures(), session_run.stop) != next(rows) and session_run.is_over:
            raise freezer.plays_differ()
        return trace

    return _sample(sessions, check_one, SAMPLE_WITH_SETS if freezer.has_sets else SAMPLE)


def _sample(
    sessions: Iterable[Events],
    check_one: Callable[[Events, int], list[Step]],
    most: int,
) -> list[list[Step]]:
    traces = []
    for events in sessions:
        traces.append(check_one(events, most))
        # Even a session that ends at once takes time to set up.
        most -= len(traces[-1]) + SETTING_UP
        if most <= 0:
            break
    return traces


def _check_session(chain: Chain, events: Iterable[RandomEvent], most: int) -> list[Step]:
    at_table: list[object] = []

    def watch(session_run: SessionRun) -> None:
        position = Position(
            session_run.table_state.state, session_run.player_state.account.layout, None
        )
        at_table.append(session_run.stop or position.key())

    session = attrs.evolve(chain.session, max_events=most)
    session_run = SessionRun(chain.game, chain.freezer.fresh(), session, events, watch)
    trace: list[Step] = []
    session_run.trace = trace
    session_run.play_on(most)
    for real, kept in zip(at_table, _follow(chain, [step.event for step in trace]), strict=False):
        if real != kept:
            raise chain.freezer.plays_differ()
    return trace


def _follow(chain: Chain, events: list[RandomEvent]) -> Iterator[Stop | tuple[object, ...]]:
    """Where the chain has a session after each play."""
    index = {id(event): place for place, event in enumerate(chain.columns.events)}
    place, stop = chain.start
    equity, peak, hands = chain.stops.bankroll, chain.stops.bankroll, 0
    for count, event in enumerate(events):
        yield stop or chain.position(place).shown()
        net, _, hand_ended, place, stop = chain.step(
            place, index[id(event)], equity, count, hands, peak
        )
        equity, hands = equity + net, hands + hand_ended
        peak = max(peak, equity)
    yield stop or chain.position(place).shown()
