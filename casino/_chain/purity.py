"""Checking a chain against a real table, which catches a strategy that is not a pure function."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeAlias

import attrs

from casino._chain.chain import Chain
from casino._chain.memory import Mind
from casino._chain.probe import Position
from casino._chain.tally import Batch
from casino.core import Game, RandomEvent, Session, Stop
from casino.core.sitting import Sitting, Step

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
    game: Game, mind: Mind, session: Session, sessions: Iterable[Events], batch: Batch
) -> list[list[Step]]:
    """As :func:`check`, for an engine that shows only how each session of a batch came out."""
    rows = batch.sessions()

    def check_one(events: Events, most: int) -> list[Step]:
        sitting = Sitting(game, mind.fresh(), session, events)
        trace: list[Step] = []
        sitting.trace = trace
        sitting.play_on(most)
        if (*sitting.figures(), sitting.stop) != next(rows) and sitting.is_over:
            raise mind.plays_differ()
        return trace

    return _sample(sessions, check_one, SAMPLE_WITH_SETS if mind.has_sets else SAMPLE)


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

    def watch(sitting: Sitting) -> None:
        position = Position(sitting.scene.state, sitting.rail.account.layout, None)
        at_table.append(sitting.stop or position.key())

    session = attrs.evolve(chain.session, max_events=most)
    sitting = Sitting(chain.game, chain.mind.fresh(), session, events, watch)
    trace: list[Step] = []
    sitting.trace = trace
    sitting.play_on(most)
    for real, kept in zip(at_table, _follow(chain, [step.event for step in trace]), strict=False):
        if real != kept:
            raise chain.mind.plays_differ()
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
