"""Noticing that a strategy's own guard hides ruin.

``if player.has(stake): player.keep(...)`` never runs short: it stands idle, and the session is
not counted as ruin. To tell that from waiting for a streak, the last play is made again with more
money. If she then stakes more than she really had, it was the money that stopped her.
"""

from collections.abc import Iterator
from math import inf

import attrs

from casino._chain.memory import Mind
from casino._chain.probe import Position, Probe, Settled
from casino._chain.stream import sessions
from casino.core import Game, Session, Stop
from casino.core.layout import worth
from casino.core.own_code import is_library_class
from casino.core.session import RUIN
from casino.core.sitting import Sitting
from casino.core.strategy import parts_of

#: The sample is this many sessions, or as many as fit in so many events.
MOST_SESSIONS = 100
_MOST_EVENTS = 200_000
# The share of the sample that is worth a warning.
_TOO_OFTEN = 0.05
# Her money is raised by small steps, since with far more she might leave as a winner.
_STEP = 1.25
_MOST_STEPS = 100


def last_play_if_idle(sitting: Sitting) -> int | None:
    """For a session that is over: the number of events before its last play, if that play looked
    at her money and left her with no bet, and she has won nothing."""
    rail = sitting.rail
    if sitting.stop in RUIN or sitting.equity > sitting.stops.bankroll:
        return None
    if sitting.stop is Stop.LEFT:
        return sitting.events if rail.looked_at_money or rail.unpaid else None
    return sitting.events - 1 if rail.looked_at_money and not sitting.last_layout else None


def hidden_ruin(
    game: Game,
    mind: Mind,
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
    if all(is_library_class(type(part)) for part in parts_of(mind.fresh())):
        return None
    sample = min(n, MOST_SESSIONS, int(_MOST_EVENTS / max(mean_events, 1)))
    session = attrs.evolve(session, max_events=max(session.max_events, 100 * _MOST_EVENTS))

    def sittings() -> Iterator[tuple[int, Sitting]]:
        for k, events in enumerate(sessions(game, seed, 0, sample)):
            yield k, Sitting(game, mind.fresh(), session, events, luck=str((seed, k)))

    if idle is None:
        idle = {}
        for k, sitting in sittings():
            sitting.play_on()
            if (last_play := last_play_if_idle(sitting)) is not None:
                idle[k] = last_play
    if sum(k < sample for k in idle) <= _TOO_OFTEN * sample:
        return None
    hidden = 0
    for k, sitting in sittings():
        if k in idle:
            sitting.play_on(idle[k])
            hidden += _lacked_the_money(mind, sitting)
    if hidden <= _TOO_OFTEN * sample:
        return None
    return (
        f"{mind.name} hides ruin: in {hidden} of {sample} sessions sampled, she stopped betting or "
        "left because she could not pay her next stake. That is not counted as ruin, so the chance "
        "of ruin and the bankroll needed are too low. Guard the bet with player.can_afford(stake) "
        "in place of has, bankroll or leave, or let keep refuse it."
    )


def _lacked_the_money(mind: Mind, sitting: Sitting) -> bool:
    """Whether her next play, with the least money that makes her bet, stakes more than she has."""
    scene = sitting.scene
    rail = sitting.rail
    probe = Probe(scene.game, mind, sitting.stops)
    equity = rail.account.equity
    try:
        position = Position(scene.state, rail.account.layout, mind.freeze(rail.strategy))
        settled = Settled(position, scene.hand_ended, rail.rulings, scene.event, scene.before)
        for _ in range(_MOST_STEPS):
            after, stop = probe.answer(settled, equity)
            if after.layout and stop is None:
                return worth(after.layout) - rail.account.held > rail.spendable()
            if probe.high == inf:
                break
            # If she read the amount itself, every amount is another situation.
            equity = int(max(probe.high, equity * _STEP if probe.counted else 0))
    except Exception:
        # The strategy was not written for money that it never had.
        pass
    return False
