"""The simulator and the solver answer one question."""

from math import sqrt
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import binom

from casino import craps, exact, roulette, sim
from casino.core import Session, Stop
from casino.core.progressions import Flat, Martingale, Paroli, ShareOfBankroll
from casino.craps.strategies import DontPass, IronCross, PassLine

N = 4000


def assert_likely(happened, chance):
    count, chance = np.count_nonzero(happened), min(chance, 1)
    assert min(binom.cdf(count, N, chance), binom.sf(count - 1, N, chance)) > 1e-7


def assert_within_error(game, strategy, session, answer):
    results = sim.simulate(game, strategy, session, N, seed=1, engine="numpy")
    pmf = {float(final): chance for final, chance in answer.pmf.items()}
    assert sum(pmf.values()) + answer.dropped == pytest.approx(1, abs=1e-10)
    assert set(results.final) <= set(pmf)
    for stop in Stop:
        assert_likely(results.stop == stop, answer.p_stop[stop])
    assert_likely(results.final > float(session.bankroll), answer.p_profit)
    for final in answer.quantiles.values():
        assert_likely(results.final >= final, answer.p_final_at_least(final))
    for k in (1, 2, 5, 12, 40):
        assert_likely(results.events >= k, answer.p_lasts(k))

    # The solver's own variance, since a sample may have missed a long shot.
    stderr = sqrt(sum(p * (final - answer.mean) ** 2 for final, p in pmf.items()) / N)
    summary = results.summary()
    assert summary.mean == pytest.approx(answer.mean, abs=5 * stderr + 1e-9)
    for estimate, value in (summary.events, answer.mean_events), (summary.wagered, answer.wagered):
        assert estimate == pytest.approx(value, abs=5 * estimate.stderr + value / 500)


@given(data=st.data())
def test_the_simulator_is_within_its_error_of_the_solver(problems, data):
    problem = data.draw(problems)
    try:
        with patch.multiple("casino.exact.limits", MOST_STEPS=6000, MOST_STATES=30_000):
            answer = exact.solve(*problem)
    except exact.TooLarge:
        assume(False)
    assert_within_error(*problem, answer)


@pytest.mark.parametrize("run_out", [True, False])
@pytest.mark.parametrize(
    ("game", "strategy", "stops"),
    [
        (craps.Game(), PassLine(5, odds="max"), {"target": 80}),
        (craps.Game(chip=1), DontPass(5, odds=1), {"target": 70, "floor": 10}),
        (craps.Game(), IronCross(5), {"target": 60, "floor": 25}),
        (craps.Game(), Flat("any 7", 10), {"floor": 0}),
        (roulette.Game(zero_rule="en prison"), Martingale("red", 2), {"target": 60}),
        (roulette.Game(maximum=20), Paroli("odd", 10, at_maximum="leave"), {"floor": 5}),
        (roulette.Game(chip=1), ShareOfBankroll("dozen 1", "25%"), {"target": 100}),
        (craps.Game(), PassLine(4), {"trailing": 12}),
        (
            craps.Game(chip=1),
            PassLine(5, odds="max"),
            {"floor": 12, "hard_floor": True, "target": 70},
        ),
    ],
)
def test_they_agree_on_sessions_with_no_count_of_events_or_hands(game, strategy, stops, run_out):
    session = Session(bankroll=40, run_out=run_out, **stops)
    assert_within_error(game, strategy, session, exact.solve(game, strategy, session))
