"""A plan in use: in sessions, at a live table, and on paper."""

import json
import math
import pickle
import re

import pandas
import pytest
from matplotlib.figure import Figure

from casino import craps, exact, plot, roulette, search, sim
from casino.core import BadValue, Session

DICE, WHEEL = craps.Game(chip=1), roulette.Game(chip=1)
DOUBLE = Session(bankroll=50, target=100)


@pytest.fixture(scope="module")
def plan():
    return search.best_play(DICE, DOUBLE, unit=10)


@pytest.fixture(scope="module")
def red():
    return search.best_play(WHEEL, Session(bankroll=90, target=100), "red", 1)


@pytest.mark.parametrize(
    ("game", "bets", "at_once", "stops"),
    [
        (DICE, ["pass", "pass odds", "field"], 2, {}),
        (DICE, ["pass", "pass odds", "field"], 2, {"run_out": False}),
        (DICE, ["pass", "dont pass", "dont pass odds"], 2, {"events": 4}),
        (DICE, ["come", "come odds"], 1, {"floor": 10}),
        (DICE, ["dont come", "dont come odds"], 1, {"events": 5}),
        (DICE, ["inside", "hard"], 1, {"floor": 10, "hard_floor": True}),
        (DICE, ["buy 4", "lay 10", "horn"], 2, {"events": 3}),
        (DICE, ["small", "any 7"], 1, {"events": 3}),
        (craps.Game(chip=1, minimum=15, odds=2.5, rolls_per_seven=7), None, 1, {}),
        (craps.Game(chip=1, crapless=True), None, 1, {}),
        (roulette.Game.preset("french", chip=1), ["red", "dozen"], 2, {}),
    ],
)
def test_the_strategy_gets_the_value(game, bets, at_once, stops):
    session = Session(bankroll=30, target=60, **stops)
    plan = search.best_play(game, session, bets, 10, at_once)
    got = exact.solve(game, plan.strategy, session).p_final_at_least(60)
    assert got == pytest.approx(plan.value, abs=1e-11)
    assert 0 < got < 1
    assert "does not win" in str(plan)


@pytest.mark.parametrize("options", [{}, {"engine": "numpy"}, {"engine": "table"}, {"workers": 2}])
@pytest.mark.parametrize("events", [None, 6])
def test_the_simulator_agrees(options, events):
    session = Session(bankroll=50, target=100, events=events)
    plan = pickle.loads(pickle.dumps(search.best_play(DICE, session, unit=10)))
    n = 500 if options.get("engine") == "table" else 40_000
    results = sim.simulate(DICE, plan.strategy, session, n, seed=1, **options)
    got = results.summary().p_final_at_least(100)
    assert abs(got - plan.value) < 4 * math.sqrt(0.25 / n)


def test_it_gets_on_with_it(red):
    assert red.columns()["stake"][1:].all()
    assert exact.solve(WHEEL, red.strategy, red.session).mean_events < 3


def test_advice_is_for_the_amount_below(plan):
    tens = search.best_play(roulette.Game(), Session(bankroll=90, target=100), "red", 10)
    assert tens.advice(roulette.Table().add_player("Ann", "79.50")) == {"red": 30}


def test_advice_takes_down_other_bets_and_keeps_contracts(plan):
    table = craps.Table(DICE)
    ann = table.add_player("Ann", 70)
    ann.bet("pass", 15)
    table.roll(2, 2)
    ann.bet({"come": 5, "field": 5})
    table.roll(4, 5)
    ann.bet("place 6", 6)
    before = str(ann)
    advice = plan.advice(ann)
    assert str(ann) == before
    assert (advice["pass"], advice["come 9"]) == (15, 5)
    assert "place 6" not in advice
    plan.strategy.play(ann)
    assert ann.bets == advice


@pytest.mark.parametrize("bankroll", [0, 7, 33, 99, 100, 500])
def test_at_a_table_it_plays_to_the_end_and_leaves(plan, bankroll):
    table = craps.Table(DICE, seed=bankroll)
    ann = table.add_player("Ann", bankroll, plan.strategy)
    for _ in range(300):
        table.roll()
    assert ann.left
    assert not ann.bets
    assert ann.equity < 10 or ann.equity >= 100
    assert bankroll < 100 or ann.equity == bankroll


def test_advice_against_the_clock():
    plan = search.best_play(WHEEL, Session(bankroll=30, target=100, events=5), "red", 10)
    ann = roulette.Table(WHEEL).add_player("Ann", 30)
    assert plan.advice(ann, events_left=2) == {"red": 30}
    assert plan.advice(ann, events_left=1) == plan.advice(ann, events_left=0) == {}
    for wrong in (None, 6, -1):
        with pytest.raises(BadValue, match="events_left"):
            plan.advice(ann, wrong)


def test_advice_is_for_its_own_game_and_session(red):
    with pytest.raises(BadValue, match="she is playing craps"):
        red.advice(craps.Table().add_player("Ann", 30))
    with pytest.raises(BadValue, match="does not count events"):
        red.advice(roulette.Table(WHEEL).add_player("Ann", 30), 3)


def test_the_card_folds_like_amounts(red):
    assert "with 90, bet 10 on red" in str(red)
    assert "1 to 50   all you can on red\n51 to 99  just enough on red to reach 100" in str(red)


def test_the_card_says_what_the_advice_does(plan):
    header, *rows = plan.card(full=True).split("\n\n")[1].splitlines()
    start = header.index("If the point is 4 or 10")
    for row in rows[1:]:
        table = craps.Table(DICE)
        ann = table.add_player("Ann", row.split()[0])
        plan.strategy.play(ann)
        table.roll(2, 2)
        odds = [stake for name, stake in plan.advice(ann).items() if "odds" in name]
        assert re.findall(r"odds (\d+)", row[start : start + 23]) == [*map(str, odds)]
    assert len(rows) > 5


def test_columns_json_csv_and_picture(red, tmp_path):
    frame = pandas.DataFrame(red.columns()).set_index("bankroll")
    assert [*frame.loc[50]] == [pytest.approx(18 / 38), "red", 50]
    red.to_csv(tmp_path / "plan.csv")
    assert pandas.read_csv(tmp_path / "plan.csv")["stake"].tolist() == frame["stake"].tolist()
    assert json.loads(json.dumps(red.to_dict()))["value"] == red.value
    ax = plot.plan(red, Figure().subplots())
    assert [*ax.lines[0].get_ydata()] == frame["value"].tolist()
    with pytest.raises(BadValue, match="best_play"):
        plot.plan(frame)


@pytest.mark.parametrize(
    ("game", "session", "bets", "unit", "at_once", "advised"),
    [
        (roulette.Game(), Session(bankroll=100, target=200), "red", "0.01", 1, "unit"),
        (craps.Game(), Session(bankroll=120, target=300), None, 10, 1, "unit"),
        (WHEEL, Session(bankroll=100, target=200), None, 1, 3, "at_once"),
        (DICE, Session(bankroll=30, target=60), "place", 1, 6, "at_once"),
    ],
)
def test_too_large_a_question_is_told_what_would_fit(game, session, bets, unit, at_once, advised):
    with pytest.raises(exact.TooLarge, match=f"{advised}=") as refusal:
        search.best_play(game, session, bets, unit, at_once)
    advice = re.search(rf"{advised}=([\d.]*\d)", str(refusal.value))[1]
    options = {
        "unit": unit,
        "at_once": at_once,
        advised: advice if advised == "unit" else int(advice),
    }
    assert 0.3 < search.best_play(game, session, bets, **options).value < 0.5


@pytest.mark.parametrize(
    ("stops", "options", "message"),
    [
        ({"hands": 3}, {}, "with hands"),
        ({"trailing": 30}, {}, "with trailing"),
        ({"events": 3, "finish_hand": True}, {}, "with finish_hand"),
        ({"target": None, "events": 3}, {}, "nothing to aim for"),
        ({"target": None, "floor": 3}, {"goal": float}, "without end"),
        ({}, {"goal": 3}, "must be a function"),
        ({}, {"goal": lambda money: math.nan, "unit": 10}, "finite number"),
        ({}, {"bets": "plase 6"}, "did you mean 'place 6'"),
        ({}, {"bets": []}, "at least one"),
        ({}, {"bets": 5}, "list of names"),
        ({}, {"bets": "pass odds"}, "needs a bet on pass"),
        ({}, {"bets": "come odds"}, "needs a bet on come first"),
        ({}, {"unit": 0}, "more than 0"),
        ({}, {"unit": 0.5}, "whole chips"),
        ({}, {"unit": 60}, "none of these bets can be made in units of 60"),
        ({}, {"at_once": 0}, "at_once"),
    ],
)
def test_a_bad_question_names_its_fault(stops, options, message):
    with pytest.raises(BadValue, match=message):
        search.best_play(DICE, Session(**{"bankroll": 50, "target": 100, **stops}), **options)
