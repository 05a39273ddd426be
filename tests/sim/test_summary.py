"""Summaries, against NumPy and SciPy on the sessions' own figures, and against closed forms."""

import json
import math
from decimal import Decimal, localcontext

import numpy as np
import pytest
from chuck_a_luck import ChuckALuck
from scipy import stats

from casino import craps, roulette, sim
from casino.core import CasinoError, Session, Stop
from casino.core.progressions import Flat, Martingale
from casino.craps.strategies import IronCross, PassLine

WHEEL = roulette.Game(wheel="european")


def figures(estimate):
    return estimate.value, estimate.stderr, estimate.low, estimate.high


def assert_chance(estimate, happened):
    interval = stats.binomtest(int(happened.sum()), len(happened)).proportion_ci(method="wilson")
    expected = happened.mean(), happened.std() / math.sqrt(len(happened)), *interval
    assert figures(estimate) == pytest.approx(expected, abs=1e-12)


@pytest.fixture(scope="module")
def results():
    session = Session(bankroll=100, events=30, hands=4, target=160, floor=7)
    return sim.simulate(craps.Game(), IronCross(8, odds=1), session, n=3000, seed=1)


@pytest.mark.parametrize("name", ["final", "events", "peak", "drawdown", "wagered"])
def test_a_mean_comes_with_its_standard_error_and_a_95_percent_interval(results, name):
    column, estimate = (
        getattr(results, name),
        getattr(results.summary(), name.replace("final", "mean")),
    )
    mean, stderr = column.mean(), stats.sem(column)
    assert figures(estimate) == pytest.approx(
        (mean, stderr, *stats.norm.interval(0.95, mean, stderr))
    )


def test_the_edge_is_all_that_was_lost_over_all_that_was_wagered(results):
    loss, wagered = 100 - results.final, results.wagered
    edge = loss.sum() / wagered.sum()
    stderr = stats.sem(loss - edge * wagered) / wagered.mean()
    assert figures(results.summary().edge)[:2] == pytest.approx((edge, stderr))


def test_chances_are_shares_of_the_sessions_with_wilsons_interval(results):
    summary = results.summary()
    assert set(results.stop) == set(Stop) - {"left", "trailing"}
    assert_chance(summary.p_profit, results.final > 100)
    assert_chance(summary.p_ruin, np.isin(results.stop, ["short", "floor"]))
    assert_chance(summary.p_target, results.stop == "target")
    for stop in Stop:
        assert_chance(summary.p_stop[stop], results.stop == stop)


def test_a_summary_says_how_much_was_held_for_each_reason_that_occurred(results):
    held = {stop: results.final[results.stop == stop].mean() for stop in set(results.stop)}
    assert results.summary().held == pytest.approx(held)
    assert results.summary().worst_drawdown == results.drawdown.max()


@pytest.mark.parametrize("share", [0, 0.01, 0.05, 0.25, 1 / 3, 0.5, 0.75, 0.95, 0.99, 1])
def test_a_quantile_is_a_final_equity_that_occurred(results, share):
    expected, summary = np.quantile(results.final, share, method="inverted_cdf"), results.summary()
    assert summary.quantile(share) == summary.quantiles.get(share, expected) == expected


@pytest.mark.parametrize("share", [-0.1, 50, math.nan, "half"])
def test_a_quantile_outside_0_to_1_is_refused(results, share):
    with pytest.raises(ValueError, match="quantile"):
        results.summary().quantile(share)


@pytest.mark.parametrize("amount", [-5, 0, 100, "100.001", 108, Decimal("131.2"), 160, 10**30])
def test_ever_having_an_amount_and_leaving_with_it_are_separate_questions(results, amount):
    assert_chance(results.p_touch(amount), results.peak >= float(amount))
    assert_chance(results.p_final_at_least(amount), results.final >= float(amount))


def test_a_chance_that_never_or_always_happened_still_has_an_interval():
    session = Session(bankroll=100, events=5, target=200)
    summary = sim.simulate(WHEEL, Flat("red", 1), session, n=100, seed=1).summary()
    reach = 1.959964**2 / (100 + 1.959964**2)
    assert figures(summary.p_target) == (0, 0, 0, pytest.approx(reach))
    assert figures(summary.p_stop["events"]) == (1, 0, pytest.approx(1 - reach), 1)


def assert_near(estimate, value):
    assert abs(estimate - value) < 4 * estimate.stderr


def test_flat_betting_follows_the_binomial_law():
    session = Session(bankroll=100, events=50)
    summary = sim.simulate(WHEEL, Flat("red", 1), session, n=40_000, seed=1).summary()
    assert_near(summary.mean, 100 - 50 / 37)
    assert_near(summary.edge, 1 / 37)
    assert_near(summary.p_profit, stats.binom.sf(25, 50, 18 / 37))
    assert summary.mean.stderr == pytest.approx(math.sqrt(50 * (1 - 37**-2) / 40_000), rel=0.02)


def test_touching_a_level_before_ruin_follows_the_gamblers_ruin():
    results = sim.simulate(WHEEL, Flat("red", 1), Session(bankroll=5, target=12), 40_000, seed=1)
    for level in (6, 9, 12):
        assert_near(results.p_touch(level), ((19 / 18) ** 5 - 1) / ((19 / 18) ** level - 1))


def test_a_shooter_lasts_1671_196_rolls_and_the_pass_line_loses_7_495():
    session = Session(bankroll=1000, hands=1)
    summary = sim.simulate(craps.Game(), PassLine(1), session, n=200_000, seed=1).summary()
    assert_near(summary.events, 1671 / 196)
    assert_near(summary.edge, 7 / 495)


def test_a_third_game_is_simulated_at_its_known_edge():
    session = Session(bankroll=100, events=50)
    summary = sim.simulate(ChuckALuck(), Flat("single 6", 1), session, 5000, seed=1).summary()
    assert_near(summary.edge, 17 / 216)
    assert "50.0 shakes" in str(summary)


def test_one_session_has_a_mean_but_no_standard_error():
    results = sim.simulate(WHEEL, Flat("red", 1), Session(bankroll=9, events=3), n=1, seed=1)
    mean = json.loads(json.dumps(results.summary().to_dict(), allow_nan=False))["mean"]
    assert mean == {"value": results.final[0], "stderr": None, "low": None, "high": None}
    assert "nan" not in str(results)


def test_a_player_who_never_bets_has_no_edge():
    summary = sim.simulate(WHEEL, lambda _: None, Session(bankroll=9, events=3), 5, 1).summary()
    assert figures(summary.mean) == (9, 0, 9, 9)
    assert json.loads(json.dumps(summary.to_dict(), allow_nan=False))["edge"]["value"] is None
    assert "edge" not in str(summary)
    assert "Bets made none" in " ".join(str(summary).split())


def test_a_summary_is_the_same_without_the_sessions(results):
    alone = sim.simulate(
        results.game, results.strategy, results.session, 3000, 1, per_session=False
    )
    assert alone.summary() == results.summary()
    assert alone.summary().to_dict() == results.summary().to_dict()
    assert figures(alone.p_touch(131)) == figures(results.p_touch(131))


def test_a_summary_does_not_depend_on_the_decimal_context(results):
    with localcontext(prec=2):
        again = sim.simulate(results.game, results.strategy, results.session, 3000, 1)
        assert again.summary().to_dict() == results.summary().to_dict()


@pytest.mark.parametrize("per_session", [True, False])
def test_too_many_different_amounts_are_counted_to_fewer_digits(monkeypatch, per_session):
    strategy = Flat({"red": "1.37", "dozen 1": "2.11", "line 1-6": "0.93"})
    problem = WHEEL, strategy, Session(bankroll=1000, events=6)
    whole = sim.simulate(*problem, n=70_000, seed=1)
    monkeypatch.setattr("casino._stats.aggregate.MOST_BINS", 100)
    coarse = sim.simulate(*problem, n=70_000, seed=1, per_session=per_session).summary()
    assert len(set(whole.final)) > 100
    assert figures(coarse.mean) == figures(whole.summary().mean)
    assert_chance(coarse.p_profit, whole.final > 1000)
    assert_chance(coarse.p_final_at_least(1010), whole.final >= 1010)
    assert_chance(coarse.p_touch(1010), whole.peak >= 1010)
    assert coarse.quantiles == pytest.approx(whole.summary().quantiles, rel=0.01)
    assert coarse == sim.simulate(*problem, n=70_000, seed=1).summary()
    if not per_session:
        with pytest.raises(CasinoError, match="rounder amount"):
            coarse.p_final_at_least("1010.37")


def test_a_report_shows_the_bets_made_and_why_sessions_ended():
    all_black = roulette.Game(wheel="european", weights={str(n): int(n == 2) for n in range(37)})
    results = sim.simulate(all_black, Martingale("red", 5), Session(bankroll=300, events=9), 4, 77)
    assert results.summary().bets == {"red": (5, 80)}
    text = " ".join(str(results.summary()).split())
    for words in (
        "red: 5 to 80",
        "seed 77",
        "100.00% could not pay",
        "holding 145.00",
        "5.0 spins",
    ):
        assert words in text


def test_a_length_is_also_given_in_hours_at_any_pace():
    summary = sim.simulate(WHEEL, Flat("red", 1), Session(bankroll=99, events=60), 2, 1).summary()
    assert summary.to_dict(pace=30)["hours"] == 2
    assert "2.0 hours at 30 an hour" in summary.to_text(pace=30)
    with pytest.raises(ValueError, match="pace"):
        summary.to_text(pace=0)
