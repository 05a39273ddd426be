"""Several strategies on the same events."""

import csv
import json
import pickle

import pytest
from scipy.stats import sem

from casino import craps, sim
from casino.core import Session
from casino.core.progressions import Flat
from casino.craps.strategies import DontPass, PassLine

GAME, SESSION = craps.Game(), Session(bankroll=200, events=30)
RICH = Session(bankroll=900, hands=2)
STRATEGIES = {
    "sevens": (Flat("any 7", 10), RICH),
    "pass": PassLine(10),
    "with odds": PassLine(10, odds=1),
}


@pytest.fixture(scope="module")
def comparison():
    return sim.compare(GAME, STRATEGIES, SESSION, n=2000, seed=1)


def nets(results):
    return results.final - float(results.session.bankroll)


def test_each_strategy_does_just_what_it_would_do_alone(comparison):
    assert list(comparison) == list(STRATEGIES)
    assert [each.session for each in comparison.values()] == [RICH, SESSION, SESSION]
    for results in comparison.values():
        alone = sim.simulate(GAME, results.strategy, results.session, n=2000, seed=1)
        assert results.final.tolist() == alone.final.tolist()
        assert results.summary().to_dict() == alone.summary().to_dict()


@pytest.mark.parametrize("one", STRATEGIES)
@pytest.mark.parametrize("other", STRATEGIES)
def test_a_difference_is_of_net_results_session_by_session(comparison, one, other):
    gaps, difference = (
        nets(comparison[one]) - nets(comparison[other]),
        comparison.difference(one, other),
    )
    assert (difference.value, difference.stderr) == pytest.approx((gaps.mean(), sem(gaps)))


def test_luck_that_both_share_drops_out_of_a_difference():
    strategies = {"plain": PassLine(10), "hedged": PassLine(10) + Flat({"field": "0.01"})}
    comparison = sim.compare(GAME, strategies, SESSION, n=500, seed=1)
    assert (
        comparison.difference(*strategies).stderr < comparison["plain"].summary().mean.stderr / 50
    )


def test_the_ranking_goes_by_net_result_so_a_head_start_is_no_gain(comparison):
    by_net = sorted(comparison, key=lambda name: -nets(comparison[name]).mean())
    assert list(comparison.ranking) == by_net
    assert comparison.ranking[-1] == "sevens"


def test_a_report_tells_a_real_lead_from_luck():
    strategies = {"a": PassLine(10), "twin": PassLine(10), "sevens": Flat("any 7", 10)}
    comparison = sim.compare(GAME, strategies, SESSION, n=500, seed=1)
    figures = json.loads(json.dumps(comparison.to_dict(), allow_nan=False))
    assert [each["within_error"] for each in figures["differences"]] == [True, False]
    text = " ".join(str(comparison).split())
    for words in ("a leads twin by 0.00 ± 0.00: within its error", "more than chance", "any 7: 10"):
        assert words in text


@pytest.mark.parametrize("how", [{"per_session": False}, {"engine": "table"}, {"engine": "numba"}])
def test_a_comparison_does_not_depend_on_how_it_is_run(how):
    usual = sim.compare(GAME, STRATEGIES, SESSION, n=100, seed=1)
    assert sim.compare(GAME, STRATEGIES, SESSION, n=100, seed=1, **how).to_dict() == usual.to_dict()


def test_a_drawn_seed_is_shared():
    comparison = sim.compare(GAME, {"a": PassLine(10), "b": PassLine(10)}, SESSION, n=50)
    assert comparison["a"].final.tolist() == comparison["b"].final.tolist()


def test_one_session_of_one_strategy_or_two_is_still_plain_json():
    for strategies in {"a": PassLine(10)}, {"a": PassLine(10), "b": DontPass(10)}:
        figures = sim.compare(GAME, strategies, SESSION, n=1, seed=1).to_dict()
        assert json.loads(json.dumps(figures, allow_nan=False)) == figures


def test_a_comparison_survives_pickling(comparison):
    assert pickle.loads(pickle.dumps(comparison)).to_dict() == comparison.to_dict()


def test_names_stay_text_in_a_spreadsheet_and_in_a_notebook(tmp_path):
    names = ["=1+1", "@home", '<i>"a", b</i>']
    comparison = sim.compare(GAME, dict.fromkeys(names, PassLine(10)), SESSION, n=2, seed=1)
    comparison.to_csv(tmp_path / "run.csv")
    rows = list(csv.DictReader((tmp_path / "run.csv").read_text().splitlines()))
    assert [(row["strategy"], row["session"]) for row in rows] == [
        (cell, k) for cell in ("'=1+1", "'@home", names[2]) for k in "01"
    ]
    assert "<i>" not in comparison._repr_html_()
    assert "&lt;i&gt;" in comparison._repr_html_()


@pytest.mark.parametrize(
    ("strategies", "session", "message"),
    [
        ({}, SESSION, "by name"),
        ([PassLine(10)], SESSION, "by name"),
        ({"a": PassLine(10)}, None, "'a' needs a session"),
        ({"a": (PassLine(10),)}, SESSION, "'a' needs a session"),
        ({"a": (PassLine(10), DontPass(10))}, SESSION, "must be a Session"),
        ({1: PassLine(10), "1": DontPass(10)}, SESSION, "name"),
    ],
)
def test_an_impossible_comparison_is_refused(strategies, session, message):
    with pytest.raises(ValueError, match=message):
        sim.compare(GAME, strategies, session, n=5)


def test_a_difference_from_an_unknown_strategy_offers_the_nearest(comparison):
    with pytest.raises(ValueError, match="did you mean 'pass'"):
        comparison.difference("pas", "sevens")


def test_a_function_to_rank_by_has_its_column_even_if_another_has_that_title():
    def Hours(results):
        return 123_456

    printed = str(sim.compare(GAME, STRATEGIES, SESSION, n=10, seed=1, by=Hours))
    assert printed.count("123,456") == len(STRATEGIES)
