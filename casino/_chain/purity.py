"""Checking a chain against a real table, which catches a strategy that is not a pure function."""

from collections.abc import Iterable, Iterator

import attrs

from casino._chain.chain import Chain
from casino._chain.probe import Position, impure
from casino.core import RandomEvent, Stop
from casino.core.sitting import Sitting, Step

#: The most events that a check plays.
SAMPLE = 1000
SETTING_UP = 2


def check(
    chain: Chain, sessions: Iterable[Iterable[RandomEvent]], most: int = SAMPLE
) -> list[list[Step]]:
    """Play up to ``most`` events of these sessions at a table, and along the chain.

    Returns the steps of each.
    """
    traces = []
    for events in sessions:
        traces.append(_check_session(chain, events, most))
        # Even a session that ends at once takes time to set up.
        most -= len(traces[-1]) + SETTING_UP
        if most <= 0:
            break
    if chain.mind.outside.changed():
        raise impure(chain.mind)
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
    sitting.finish(most)
    for real, kept in zip(at_table, _follow(chain, [step.event for step in trace]), strict=False):
        if real != kept:
            raise impure(chain.mind)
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
