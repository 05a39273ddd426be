"""Checking a chain against a real table, which catches a strategy that is not a pure function."""

from collections.abc import Iterable, Iterator
from itertools import islice

import attrs

from casino._chain.chain import Chain
from casino._chain.probe import Position, impure
from casino.core import RandomEvent, Stop
from casino.core.sitting import Sitting

#: The most events that a check plays.
SAMPLE = 1500


def check(chain: Chain, sessions: Iterable[Iterable[RandomEvent]], most: int = SAMPLE) -> None:
    """Play up to ``most`` events of these sessions at a table, and along the chain."""
    for events in sessions:
        # Even a session that ends at once takes time to set up.
        most -= _check_session(chain, events, most) + 5
        if most <= 0:
            return


def _check_session(chain: Chain, events: Iterable[RandomEvent], most: int) -> int:
    at_table: list[object] = []

    def watch(sitting: Sitting) -> None:
        player = sitting.player
        position = Position(player.state, sitting.rail.account.layout, player.strategy)
        at_table.append(sitting.stop or position.shown())

    session = attrs.evolve(chain.session, max_events=most)
    sitting = Sitting(chain.game, chain.strategy, session, events, watch)
    played = [report.event for report in islice(sitting, most)]
    for real, kept in zip(at_table, _follow(chain, played), strict=False):
        if real != kept:
            raise impure(chain.strategy)
    return len(played)


def _follow(chain: Chain, events: list[RandomEvent]) -> Iterator[Stop | tuple[object, ...]]:
    """Where the chain has a session after each play."""
    index = {event: place for place, event in enumerate(chain.columns.events)}
    place, stop = chain.start
    equity, hands = chain.stops.bankroll, 0
    for count, event in enumerate(events):
        yield stop or chain.position(place).shown()
        net, _, hand_ended, place, stop = chain.step(place, index[event], equity, count, hands)
        equity, hands = equity + net, hands + hand_ended
    yield stop or chain.position(place).shown()
