"""The tests of a log's order."""

import json
import sys
import tracemalloc
from collections import Counter
from importlib import import_module
from itertools import pairwise, permutations
from math import comb
from pathlib import Path
from random import Random

import pytest
from scipy import stats

from casino import craps, roulette
from casino.history import fairness, read_spins

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
verdicts = import_module("order_verdicts")

CRAPS = craps.Game()
EUROPEAN = roulette.Game(wheel="european")
WHEEL = list(verdicts.WHEEL)


def named(game, events, name):
    (test,) = (test for test in fairness(game, events).order.tests if test.name == name)
    return test


def test_a_tally_has_no_order_and_equals_its_log():
    rolls = Random(1).choices(verdicts.TOTALS, k=100)
    of_log, of_tally = fairness(CRAPS, rolls), fairness(CRAPS, Counter(rolls))
    assert (of_tally.order, of_tally.to_dict()["order"]) == (None, None)
    assert of_log == of_tally


def test_the_order_has_its_own_verdict():
    found = fairness(CRAPS, sorted(verdicts.TOTALS * 5))
    assert (found.suspect, found.order.suspect) == (False, True)
    assert found.order.p_value == 3 * min(test.p_value for test in found.order.tests)
    assert "does not look random" in str(found)
    as_json = json.loads(json.dumps(found.to_dict()))["order"]
    assert (as_json["suspect"], as_json["p_value"]) == (True, found.order.p_value)
    assert [test["name"] for test in as_json["tests"]] == [
        "dependence by total",
        "echo",
        "repeated run",
    ]


def test_a_short_logs_dependence_is_the_share_of_its_shuffles_that_are_as_extreme():
    def squares(log):
        return sum(times**2 for times in Counter(pairwise(log)).values())

    log = (6, 8) * 5
    shuffles = set(permutations(log[:-1]))
    shuffles = {(*each[:at], 8, *each[at:]) for each in shuffles for at in range(10)}
    share = sum(squares(each) >= squares(log) for each in shuffles) / comb(10, 5)
    assert named(CRAPS, log, "dependence by total").p_value == pytest.approx(share, abs=0.006)


def test_a_long_logs_dependence_is_the_chi_square_test_of_all_its_pairs():
    rolls = Random(2).choices(verdicts.TOTALS, k=60_000)
    table = stats.contingency.crosstab(rolls[:-1], rolls[1:]).count
    known = stats.chi2_contingency(table).pvalue
    assert named(CRAPS, rolls, "dependence by total").p_value == pytest.approx(known)


def test_colours_that_alternate_are_caught():
    random = Random(3)
    # Round the wheel from 0, the pockets are red and black in turn.
    spins = [random.choice(WHEEL[1 + at % 2 :: 2]) for at in range(50)]
    assert named(EUROPEAN, spins, "dependence by colour").p_value == 1 / 2000


def test_a_signature_is_measured_clockwise():
    spins = [WHEEL[5 * at % 37] for at in range(37)]
    test = named(EUROPEAN, spins, "signature")
    assert test.finding.startswith("36 of 36 spins landed 5 pockets clockwise")
    # With each pocket once, a shuffle makes each of the 36 other distances as likely.
    assert test.p_value == pytest.approx(37 * 5 / 36**36, rel=1e-6, abs=0)


def test_a_pasted_run_is_found_whole_with_its_places():
    spins = [*WHEEL, *WHEEL[20:26]]
    test = named(EUROPEAN, spins, "repeated run")
    assert test.finding == "A run of 6 is there twice, from 21 and from 38"
    placings = sum(second >= first + 6 for first in range(38) for second in range(38))
    assert test.p_value == pytest.approx(placings * (6 / comb(43, 2)) ** 6, rel=1e-6, abs=0)


def test_a_whole_log_pasted_twice_is_not_just_called_biased():
    spins = Random(4).choices(WHEEL, k=3000) * 3
    found = fairness(EUROPEAN, spins)
    assert "A run of 3,000 is there twice" in str(found)
    assert "written twice" in found.verdict


def test_a_sliding_window_echoes_at_one_less_than_its_width():
    spins = [WHEEL[row + column] for row in range(20) for column in range(4)]
    assert named(EUROPEAN, spins, "echo").finding.startswith("57 of 77 equal the one 3 before")


@pytest.mark.parametrize("events", [["5"], ["5", "9"], ["5"] * 200, ["5"] * 60_000])
def test_a_log_that_every_shuffle_leaves_alike_shows_nothing(events):
    assert not fairness(EUROPEAN, events).order.suspect


def test_a_file_is_tested_in_its_order(saved):
    spins = Random(5).choices(WHEEL, k=12_000)
    lines = [f"{number},{pocket}" for number, pocket in enumerate(spins, 1)]
    lines[7000:7000] = ["# a new dealer"]
    path = saved("\n".join(["Spin,Result", *lines]))
    assert fairness(EUROPEAN, read_spins(path)).order == fairness(EUROPEAN, spins).order
    backwards = read_spins(path, newest_first=True)
    assert fairness(EUROPEAN, backwards).order == fairness(EUROPEAN, spins[::-1]).order


def test_memory_does_not_grow_with_a_long_log():
    def peak(length):
        random = Random(6)
        tracemalloc.start()
        try:
            found = fairness(EUROPEAN, (random.choice(WHEEL) for _ in range(length)))
            assert "Only the first 50,000 were searched" in str(found)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    fairness(EUROPEAN, WHEEL)
    assert peak(240_000) < 1.1 * peak(60_000)


@pytest.mark.parametrize("name", verdicts.HONEST)
def test_logs_in_random_order_are_seldom_suspect(name):
    share = verdicts.share_suspect(*verdicts.HONEST[name], length=60, logs=60)
    assert share <= stats.binom.ppf(0.99, 60, 0.05) / 60


@pytest.mark.parametrize("name", verdicts.PATTERNED)
def test_each_kind_of_pattern_is_caught(name):
    assert verdicts.share_suspect(*verdicts.PATTERNED[name], length=2000, logs=2) == 1
