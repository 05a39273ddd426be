"""Whole sessions, against closed forms."""

import csv
import json
import pickle
from decimal import Decimal, localcontext
from math import comb

import pytest
from chuck_a_luck import ChuckALuck
from scipy.stats import binom

from casino import craps, exact, roulette
from casino.core import Session, Stop
from casino.core.progressions import Flat, Martingale
from casino.craps.strategies import PassLine

CRAPS, WHEEL, RED = craps.Game(), roulette.Game(wheel="european"), Flat("red", 1)
P, Q = 18 / 37, 19 / 37


def close(expected, rel=1e-9):
    return pytest.approx(expected, rel=rel, abs=0)


def reaches(target, start, p):
    """The gambler's chance of reaching a target before ruin, a unit at a time."""
    odds = (1 - p) / p
    return (odds**start - 1) / (odds**target - 1)


@pytest.mark.parametrize(("start", "target"), [(1, 2), (10, 20), (99, 100), (10, 380), (400, 800)])
def test_the_gamblers_ruin_has_its_closed_form_down_to_one_in_a_billion(start, target):
    answer = exact.solve(WHEEL, RED, Session(bankroll=start, target=target))
    wins = reaches(target, start, P)
    assert answer.pmf == close({0: 1 - wins, target: wins})
    assert (answer.p_target, answer.p_profit, answer.p_ruin) == close((wins, wins, 1 - wins))
    assert answer.mean == close(target * wins)
    assert (answer.mean_events, answer.wagered) == close([37 * (start - target * wins)] * 2)
    assert answer.dropped < 1e-14


@pytest.mark.parametrize(("start", "target"), [(3, 6), (30, 60), (20, 700)])
def test_the_pass_line_is_a_gamblers_ruin_with_a_chance_of_244_495(start, target):
    answer = exact.solve(CRAPS, PassLine(10), Session(bankroll=10 * start, target=10 * target))
    wins = reaches(target, start, 244 / 495)
    assert answer.p_target == close(wins, rel=1e-6)
    assert answer.mean_events == close((start - target * wins) * 495 / 7 * 557 / 165)


def test_a_floor_is_ruin_too():
    answer = exact.solve(WHEEL, RED, Session(bankroll=110, floor=100, target=125))
    wins = reaches(25, 10, P)
    assert answer.p_stop == close(dict.fromkeys(Stop, 0) | {"target": wins, "floor": 1 - wins})
    assert answer.p_ruin == close(1 - wins)
    assert answer.held == close({"target": 125, "floor": 100})


def test_a_fair_game_reaches_the_target_in_proportion_to_the_bankroll():
    fair = roulette.Game(wheel="european", weights={"0": 0})
    answer = exact.solve(fair, RED, Session(bankroll=30, target=100))
    assert (answer.p_target, answer.mean_events) == close((0.3, 30 * 70))


def test_with_no_target_ruin_is_certain_and_takes_the_bankroll_over_the_edge():
    answer = exact.solve(CRAPS, Flat("any 7", 1), Session(bankroll=10, floor=0))
    assert (answer.p_ruin, answer.mean_events) == close((1, 10 * 6))


def test_a_martingale_wins_a_unit_unless_it_loses_every_stake_that_it_can_pay():
    answer = exact.solve(WHEEL, Martingale("red", 1), Session(bankroll=2**31 + 4, target=2**31 + 5))
    assert answer.pmf == close({5: Q**31, 2**31 + 5: 1 - Q**31})
    assert [answer.p_lasts(k) for k in (0, 1, 2, 31, 32)] == close([1, 1, Q, Q**30, 0])
    assert answer.bets == {"red": (1, 2**30)}


@pytest.mark.parametrize("stop", ["events", "hands"])
def test_a_count_of_flat_bets_is_binomial_far_into_its_tails(stop):
    answer = exact.solve(WHEEL, RED, Session(bankroll=500, **{stop: 200}))
    for wins in range(50, 150):
        assert answer.pmf[Decimal(300 + 2 * wins)] == close(binom.pmf(wins, 200, P), rel=1e-6)
    assert answer.p_final_at_least(580) == close(binom.sf(139, 200, P))
    assert answer.p_profit == close(binom.sf(100, 200, P))
    assert answer.quantiles == {q: 300 + 2 * binom.ppf(q, 200, P) for q in answer.quantiles}
    assert (answer.mean, answer.mean_events, answer.p_stop[stop]) == close((500 - 200 / 37, 200, 1))
    assert [answer.p_lasts(200), answer.p_lasts(201)] == close([1, 0])


def test_no_chance_is_out_by_more_than_what_was_dropped():
    answer = exact.solve(WHEEL, RED, Session(bankroll=500, events=200))
    assert answer.dropped < 1e-15
    missing = [wins for wins in range(201) if 300 + 2 * wins not in answer.pmf]
    assert binom.pmf(missing, 200, P).sum() <= answer.dropped * (1 + 1e-9)


@pytest.mark.parametrize("stops", [{"target": 200}, {"events": 60}, {"hands": 60}])
def test_the_chance_of_lasting_follows_the_ballot_theorem(stops):
    answer = exact.solve(WHEEL, RED, Session(bankroll=3, **stops))

    def ruined_at(n):
        return 3 / n * comb(n, (n - 3) // 2) * P ** ((n - 3) // 2) * Q ** ((n + 3) // 2)

    for k in (60, 1, 3, 4, 5, 6, 31):
        assert answer.p_lasts(k) == close(1 - sum(map(ruined_at, range(3, k, 2))))
    assert answer.p_lasts(10**9) == 0


def test_a_hand_of_craps_has_its_published_length():
    answer = exact.solve(CRAPS, PassLine(1), Session(bankroll=1000, hands=1))
    assert answer.mean_events == close(1671 / 196)
    assert answer.mean == close(1000 - 7 / 495 * 495 / 196)
    assert answer.p_lasts(3) == close(1 - 24 / 36 * 6 / 36)
    # The record hand of 154 rolls is known as a chance of one in 5.59 billion.
    assert 1 / answer.p_lasts(154) == close(5.59e9, rel=1e-3)


def test_a_run_out_decides_the_bet_that_one_roll_leaves_open():
    answer = exact.solve(CRAPS, PassLine(10), Session(bankroll=10, events=1))
    assert answer.pmf == close({0: 251 / 495, 20: 244 / 495})
    assert (answer.mean_events, answer.wagered) == close((1, 10))
    answer = exact.solve(CRAPS, PassLine(10), Session(bankroll=10, events=1, run_out=False))
    assert answer.pmf == close({0: 4 / 36, 10: 24 / 36, 20: 8 / 36})


def test_a_third_game_is_solved():
    answer = exact.solve(ChuckALuck(), Flat("single 4", 1), Session(bankroll=1, events=1))
    assert answer.pmf == close({0: 125 / 216, 2: 75 / 216, 3: 15 / 216, 4: 1 / 216})


@pytest.mark.parametrize("stops", [{"events": 5}, {"hands": 5}, {"target": 9}])
def test_a_session_that_ends_before_its_first_event_is_solved(stops):
    answer = exact.solve(CRAPS, PassLine(10), Session(bankroll=4, **stops))
    assert (answer.pmf, answer.p_ruin, answer.mean_events, answer.p_lasts(1)) == ({4: 1}, 1, 0, 0)
    assert "could not pay" in str(answer)


@pytest.mark.parametrize("far", [{"events": 10**15}, {"hands": 10**15}, {"max_events": 5}], ids=str)
def test_a_limit_that_plays_no_part_does_not_change_the_answer(far):
    answer = exact.solve(CRAPS, PassLine(100), Session(bankroll=200, target=400, **far))
    assert answer.p_target == close(reaches(4, 2, 244 / 495))


@pytest.fixture(scope="module")
def answer():
    return exact.solve(WHEEL, Flat("red", "2.50"), Session(bankroll=5, target=10))


def test_an_answer_is_plain_json_a_csv_and_a_report(answer, tmp_path):
    wins = P**2 / (P**2 + Q**2)
    figures = json.loads(json.dumps(answer.to_dict(), allow_nan=False))
    assert (figures["p_target"], figures["p_stop"]["short"]) == close((wins, 1 - wins))
    assert figures["pmf"] == close({"0": 1 - wins, "10": wins})
    answer.to_csv(tmp_path / "pmf.csv")
    rows = csv.DictReader((tmp_path / "pmf.csv").read_text().splitlines())
    assert {row["final"]: float(row["chance"]) for row in rows} == figures["pmf"]
    for words in (f"{wins:.2%} reached the target", "red: 2.50", "2.703% of the amount wagered"):
        assert words in str(answer)
        assert words in answer._repr_html_()


def test_an_answer_survives_pickling(answer):
    copy = pickle.loads(pickle.dumps(answer))
    assert copy == answer
    assert copy.p_lasts(5) == close((2 * P * Q) ** 2)


def test_an_answer_does_not_depend_on_the_decimal_context():
    with localcontext(prec=2):
        answer = exact.solve(WHEEL, Flat("red", "1.01"), Session(bankroll="1234.56", events=1))
        assert answer.pmf == close({Decimal("1233.55"): Q, Decimal("1235.57"): P})
        assert answer.p_profit == close(P)


@pytest.mark.parametrize("k", [-1, 2.5, True])
def test_a_length_must_be_a_count(answer, k):
    with pytest.raises(ValueError, match="number of events"):
        answer.p_lasts(k)
