"""Short sessions, against playing every sequence of events at a real table."""

from collections import Counter
from fractions import Fraction

import pytest

from casino import craps, exact, roulette
from casino._engine.session_run import SessionRun
from casino.core import Session, Stop
from casino.core.progressions import Flat, Labouchere, Martingale, ShareOfBankroll
from casino.craps.strategies import Hammerlock, IronCross, PassLine, PlaceLadder, ThreePointMolly
from casino.roulette.strategies import WaitForStreak


class Unfinished(Exception):
    pass


def then_more(events):
    yield from events
    raise Unfinished


def every_session(game, strategy, session, events=(), chance=Fraction(1)):
    sitting = SessionRun(game, strategy, session, then_more(events))
    try:
        list(sitting)
    except Unfinished:
        total = sum(game.events.values())
        for event, weight in game.events.items():
            if weight:
                longer = (*events, event), chance * weight / total
                yield from every_session(game, strategy, session, *longer)
    else:
        yield sitting, chance


def dice(weights, **rules):
    """Few enough throws that every sequence can be tried."""
    faces = range(1, 7)
    weights = {(a, b): weights.get((a, b), 0) for a in faces for b in faces}
    return craps.Game(chip=1, weights=weights, **rules)


def wheel(**rules):
    weights = {str(n): {0: 1, 1: 3, 20: 4}.get(n, 0) for n in range(37)}
    return roulette.Game(chip=1, wheel="european", weights=weights, **rules)


def reads_everything(player):
    if player.event and not player.can_afford(12):
        player.keep("dozen 2", 1 + player.event.event_id % 3)
    elif player.bankroll > 24 and any(done.result == "win" for done in player.settlements):
        player.leave()
    else:
        player.keep("red", 5)


FOUR_THROWS = dice({(3, 4): 3, (2, 2): 1, (1, 5): 2, (6, 6): 1})
# Every throw decides a point of 4, so a run-out has an end.
FOURS_AND_SEVENS = dice({(3, 4): 3, (2, 2): 1, (1, 3): 2})


@pytest.mark.parametrize(
    ("game", "strategy", "stops"),
    [
        (craps.Game(chip=1), IronCross(5), {"events": 2, "run_out": False}),
        (FOUR_THROWS, IronCross(5, odds="max"), {"events": 5, "target": 40, "run_out": False}),
        (FOUR_THROWS, Hammerlock(2), {"events": 4, "hands": 1, "floor": 12, "run_out": False}),
        (FOUR_THROWS, PlaceLadder([{6: 6}, {6: 12, 4: 5}]), {"events": 5, "hands": 2}),
        (FOURS_AND_SEVENS, ThreePointMolly(4), {"events": 4, "target": 45}),
        (FOURS_AND_SEVENS, PassLine(3) + Flat({"hard 4": 2, "buy 4": 10}), {"events": 5}),
        (wheel(zero_rule="en prison"), Martingale("red", 3), {"events": 5, "target": 26}),
        (wheel(zero_rule="la partage"), Labouchere("red", 1), {"hands": 5, "floor": 6}),
        (wheel(maximum=8), Martingale("red", 3, at_maximum="leave"), {"events": 5, "hands": 4}),
        (wheel(), ShareOfBankroll("dozen 2", "40%"), {"events": 5}),
        (wheel(), WaitForStreak(15, length=1), {"events": 5, "hands": 5}),
        (wheel(zero_rule="en prison"), reads_everything, {"events": 5}),
        (wheel(), Martingale("red", 2), {"events": 5, "floor": 9, "hard_floor": True}),
        (wheel(), ShareOfBankroll("red", "40%"), {"events": 5, "floor": 9, "hard_floor": True}),
        (wheel(zero_rule="en prison"), Martingale("red", 2), {"hands": 5, "trailing": 6}),
        (FOURS_AND_SEVENS, PassLine(3, odds=1), {"events": 6, "hands": 2, "trailing": 7}),
        # Each 4 or 7 takes her nearer to a stop, so the last hand has an end.
        (FOURS_AND_SEVENS, Flat("any craps", 2), {"events": 3, "finish_hand": True, "floor": 6}),
        (
            FOURS_AND_SEVENS,
            Flat("any craps", 3),
            {"events": 2, "finish_hand": True, "trailing": 15},
        ),
    ],
)
def test_the_solver_finds_what_trying_every_sequence_finds(game, strategy, stops):
    session = Session(bankroll=20, **stops)
    pmf, p_stop, held, lengths, wagered = Counter(), Counter(), Counter(), Counter(), 0
    for sitting, chance in every_session(game, strategy, session):
        pmf[sitting.equity] += chance
        p_stop[sitting.stop] += chance
        held[sitting.stop] += chance * sitting.equity
        lengths[sitting.events] += chance
        wagered += chance * sitting.player_state.wagered

    def close(expected):
        return pytest.approx(expected, rel=1e-12, abs=0)

    answer = exact.solve(game, strategy, session)
    assert list(answer.pmf) == sorted(pmf)
    assert answer.pmf == close(dict(pmf))
    assert answer.p_stop == close({stop: p_stop[stop] for stop in Stop})
    assert answer.held == close({stop: held[stop] / p_stop[stop] for stop in held})
    assert answer.wagered == close(wagered)
    assert answer.mean_events == close(sum(k * chance for k, chance in lengths.items()))
    for k in range(7):
        assert answer.p_lasts(k) == close(sum(p for length, p in lengths.items() if length >= k))
