"""A strategy that is not a pure function is never tabulated in silence."""

import random
from itertools import count

import pytest

from casino import exact, roulette, sim
from casino.core import CasinoError, Session
from casino.core.progressions import Flat

GAME = roulette.Game()
SESSION = Session(bankroll=500, events=40)
calls = 0


def global_counter():
    def play(player):
        global calls
        calls += 1
        player.keep("red", 1 + calls % 7)

    return play


def coin_tosser():
    choose = random.Random(1).choice
    return lambda player: player.keep(choose(["red", "black"]), 5)


def martingale_in_a_closure():
    stake = 1

    def play(player):
        nonlocal stake
        for done in player.settlements:
            stake = min(2 * stake, 8) if done.result == "lose" else 1
        player.keep("red", stake)

    return play


def tires_after_a_while():
    spins = count()
    return lambda player: player.keep("red", 5 if next(spins) < 30 else 1)


IMPURE = [
    global_counter,
    coin_tosser,
    martingale_in_a_closure,
    tires_after_a_while,
]
WAYS = {
    "numpy": lambda strategy: sim.simulate(GAME, strategy, SESSION, 200, 1, engine="numpy"),
    "numba": lambda strategy: sim.simulate(GAME, strategy, SESSION, 200, 1, engine="numba"),
    "solve": lambda strategy: exact.solve(GAME, strategy, SESSION),
    "long_run": lambda strategy: exact.long_run(GAME, strategy),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("impure", IMPURE)
def test_an_impure_strategy_is_caught_with_the_cause_and_the_way_out(impure, way):
    with pytest.raises(CasinoError, match=r'a global, a counter, random.*engine="table"'):
        WAYS[way](impure())


@pytest.mark.parametrize("n", [1, 200])
@pytest.mark.parametrize("impure", IMPURE)
def test_the_default_engine_plays_an_impure_strategy_at_the_table(impure, n):
    with pytest.warns(RuntimeWarning, match="Keep its memory in self"):
        assert sim.simulate(GAME, impure(), SESSION, n, 1).engine == "table"
    with pytest.warns(RuntimeWarning, match="Keep its memory in self"):
        sim.compare(GAME, {"a": Flat("odd", 1), "b": impure()}, SESSION, n + 1, 1)


@pytest.mark.parametrize("impure", IMPURE)
def test_an_impure_strategy_is_given_no_bankroll(impure):
    with pytest.raises(CasinoError, match="played differently"):
        exact.bankroll_needed(GAME, impure(), events=40, risk=0.4)


def test_a_counter_that_turns_while_the_solver_is_at_work_is_caught():
    plays = count()

    def raises_late(player):
        player.keep("red", min(player.bankroll, 1 if next(plays) < 2500 else 2))

    with pytest.raises(CasinoError, match="played differently"):
        exact.solve(GAME, raises_late, Session(bankroll=1500, target=3000, floor=2))


def test_an_impure_part_of_a_sum_is_caught():
    with pytest.raises(CasinoError, match="played differently"):
        WAYS["numpy"](Flat("odd", 1) + coin_tosser())


def test_the_table_engine_calls_an_impure_strategy_once_before_each_event():
    stakes = count(1)
    session = Session(bankroll=500, events=3)
    with pytest.warns(RuntimeWarning, match="not reset between sessions"):
        results = sim.simulate(
            GAME, lambda player: player.keep("red", next(stakes)), session, 2, 1, engine="table"
        )
    assert results.wagered.tolist() == [1 + 2 + 3, 4 + 5 + 6]


def test_a_pure_strategy_is_called_for_each_situation_and_not_for_each_event(capsys):
    def prints(player):
        print(player.keep("red", 1))  # noqa: T201

    results = sim.simulate(GAME, prints, SESSION, 10_000, 1)
    assert capsys.readouterr().out.count("True") < results.events.sum() / 100
    assert results.chain_share > 0.99
