"""Users publish seeds, so the events of a session must never change."""

from itertools import count, islice

import numpy as np
import pytest
from chuck_a_luck import ChuckALuck
from numpy.random import PCG64DXSM, SeedSequence
from scipy.stats import chisquare

from casino import craps, roulette, sim
from casino.core import Session
from casino.core.progressions import Flat
from casino.craps.strategies import Field, IronCross, PassLine

BLOCK = 65_536


def raw(seed, *key):
    return PCG64DXSM(SeedSequence(seed, spawn_key=key))


def reference(game, seed, k):
    """The events of session ``k``, as the documented layout gives them, in plain Python."""
    total = sum(game.events.values())
    digits = max(n for n in (1, 2, 4, 8) if total**n <= 2**44)
    fit = 2**64 // total**digits * total**digits
    block, lane = divmod(k, BLOCK)
    for row in count():
        word = int(raw(seed, block).advance(row * BLOCK + lane).random_raw())
        spares = raw(seed, block, row, lane)
        while word >= fit:
            word = int(spares.random_raw())
        for place in reversed(range(digits)):
            ticket = word // total**place % total
            for event, weight in game.events.items():
                ticket -= weight
                if ticket < 0:
                    yield event
                    break


def watches(player):
    pass


def dealt(game, seed, k, events):
    session = Session(bankroll=0, events=events)
    return [report.event for report in sim.replay(game, watches, session, seed=seed, k=k)]


def field_result(throws):
    """What 1 on the field for each of these throws nets."""
    pays = {2: 2, 12: 2, 3: 1, 4: 1, 9: 1, 10: 1, 11: 1}
    return sum(pays.get(throw.total, -1) for throw in throws)


GAMES = {
    "craps": craps.Game(),
    "american": roulette.Game(),
    "european": roulette.Game(wheel="european"),
    "chuck-a-luck": ChuckALuck(),
    "small weights": craps.Game(weights={(3, 4): 3, (1, 1): 0}),
    "64 in all": craps.Game(weights={(2, 2): 29}),
    "65 in all": craps.Game(weights={(2, 2): 31, (1, 1): 0}),
    "256 in all": craps.Game(weights={(2, 2): 110, (3, 4): 112}),
    "two a word": craps.Game(weights={(3, 4): 10**5, (5, 5): 10**5, (6, 6): 0}),
    "one a word": craps.Game(weights={(3, 4): 4 * 10**11, (5, 5): 5 * 10**11}),
}


@pytest.mark.parametrize(
    ("game", "seed", "k", "names"),
    [
        ("craps", 1, 0, "3-5 2-5 1-4 1-2 3-6 3-6 2-6 1-4 2-4 4-6"),
        ("craps", 1, 17, "2-6 5-5 5-6 4-5 2-5 2-5 4-5 4-5 1-5 1-5"),
        ("craps", 2024, 70000, "2-3 2-5 1-1 1-2 4-5 3-4 3-3 1-6 1-3 4-6"),
        ("american", 1, 0, "12 6 26 11 9 22 15 00 18 36"),
        ("european", 7, 3, "18 13 3 15 21 10 32 18 27 27"),
    ],
)
def test_a_published_seed_gives_the_same_events_for_ever(game, seed, k, names):
    assert [event.name for event in dealt(GAMES[game], seed, k, 10)] == names.split()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("seed", "k"), [(0, 0), (1, 300), (1, BLOCK - 1), (1, BLOCK), (2**70, 10**12)]
)
def test_a_session_has_the_events_that_the_layout_describes(game, seed, k):
    game = GAMES[game]
    assert dealt(game, seed, k, 300) == list(islice(reference(game, seed, k), 300))


@pytest.mark.parametrize("engine", ["numpy", "numba", "table"])
@pytest.mark.parametrize("game", [name for name in GAMES if isinstance(GAMES[name], craps.Game)])
def test_every_engine_plays_those_events(game, engine):
    game, session = GAMES[game], Session(bankroll=100, events=37)
    results = sim.simulate(game, Field(1), session, n=6, seed=5, engine=engine)
    expected = [100 + field_result(islice(reference(game, 5, k), 37)) for k in range(6)]
    assert results.final.tolist() == expected


@pytest.mark.parametrize("engine", ["numpy", "numba"])
def test_a_run_crosses_from_one_block_of_sessions_to_the_next(engine):
    game, session = craps.Game(), Session(bankroll=100, events=20)
    results = sim.simulate(game, Field(1), session, n=BLOCK + 3, seed=2, engine=engine)
    for k in (8191, 8192, *range(BLOCK - 3, BLOCK + 3)):
        assert results.final[k] == 100 + field_result(islice(reference(game, 2, k), 20))


# Found by search: with these dice and this seed, one session's word in this row is too large.
UNFIT_SEED, UNFIT_ROW, UNFIT_K = 8, 5, 1857
UNFIT_GAME = craps.Game(weights={(3, 4): 5, (5, 5): 6})


def test_a_word_that_would_favour_some_events_is_replaced():
    word = raw(UNFIT_SEED, 0).advance(UNFIT_ROW * BLOCK + UNFIT_K).random_raw()
    assert word >= 2**64 // 45**8 * 45**8
    events = 8 * (UNFIT_ROW + 2)
    expected = list(islice(reference(UNFIT_GAME, UNFIT_SEED, UNFIT_K), events))
    assert dealt(UNFIT_GAME, UNFIT_SEED, UNFIT_K, events) == expected


@pytest.mark.parametrize("engine", ["numpy", "numba"])
def test_that_word_is_replaced_alike_after_other_sessions_have_ended(engine):
    session = Session(bankroll=4, events=8 * (UNFIT_ROW + 2))
    results = sim.simulate(UNFIT_GAME, Field(1), session, UNFIT_K + 40, UNFIT_SEED, engine=engine)
    assert np.mean(results.events < 16) > 0.25
    throws = islice(reference(UNFIT_GAME, UNFIT_SEED, UNFIT_K), session.events)
    assert results.events[UNFIT_K] == session.events
    assert results.final[UNFIT_K] == 4 + field_result(throws)


def test_a_longer_run_begins_with_the_sessions_of_a_shorter_one():
    problem = craps.Game(), IronCross(5), Session(bankroll=50, events=30)
    longest = sim.simulate(*problem, n=9000, seed=3)
    for n in (1, 257):
        assert sim.simulate(*problem, n=n, seed=3).final.tolist() == longest.final[:n].tolist()


def test_the_events_do_not_depend_on_the_strategy_the_stops_or_the_pay_table():
    game, session = craps.Game(payouts={"field 12": 3}, odds=10), Session(bankroll=99, hands=3)
    replay = sim.replay(game, PassLine(5, odds=2), session, seed=4, k=7)
    names = [event.name for event in dealt(craps.Game(), 4, 7, len(replay))]
    assert [report.event.name for report in replay] == names


def test_neighbouring_seeds_and_sessions_have_different_events():
    runs = {tuple(dealt(craps.Game(), seed, k, 16)) for seed in range(4) for k in (0, 1, BLOCK)}
    assert len(runs) == 12


def test_events_come_as_often_as_their_weights_say():
    game = GAMES["small weights"]
    events = dealt(game, 1, 0, 8000)
    possible = {event: weight for event, weight in game.events.items() if weight}
    assert set(events) == set(possible)
    expected = [8000 * weight / 37 for weight in possible.values()]
    assert chisquare([events.count(event) for event in possible], expected).pvalue > 0.001


def test_a_wheel_with_one_live_pocket_always_shows_it():
    game = roulette.Game(wheel="european", weights={str(n): int(n == 17) for n in range(37)})
    results = sim.simulate(game, Flat("straight 17", 1), Session(bankroll=1, events=9), 3, seed=1)
    assert results.final.tolist() == [1 + 9 * 35] * 3
