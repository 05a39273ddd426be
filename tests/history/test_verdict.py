"""Cold pockets, sectors, and how often the whole verdict is wrong."""

import sys
from importlib import import_module
from math import comb
from pathlib import Path

import pytest
from scipy import stats

from casino import roulette
from casino.history import fairness, significance

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
verdicts = import_module("verdicts")

EUROPEAN = roulette.Game(wheel="european")
POCKETS = [str(number) for number in range(37)]
AROUND_ZERO = ("3", "26", "0", "32", "15")


def test_a_pocket_that_never_comes_is_caught():
    report = fairness(EUROPEAN, POCKETS[1:] * 10)
    cold = report.coldest[0]
    assert (cold.name, cold.observed) == ("0", 0)
    assert (cold.p_alone, cold.p_value) == pytest.approx(((36 / 37) ** 360, 37 * (36 / 37) ** 360))
    assert report.p_value == pytest.approx(4 * cold.p_value)
    assert report.suspect
    assert "Coldest" in str(report)


def test_a_sector_is_found_across_the_zero_though_no_pocket_stands_out():
    report = fairness(EUROPEAN, POCKETS * 10 + [*AROUND_ZERO] * 8)
    alone = sum(comb(410, k) * 5**k * 32 ** (410 - k) for k in range(90, 411)) / 37**410
    sector = report.sectors[0]
    assert (sector.pockets, sector.observed) == (AROUND_ZERO, 90)
    assert (sector.p_alone, sector.p_value) == pytest.approx((alone, 37 * 4 * alone))
    assert min(report.fits[0].p_value, report.hottest[0].p_value) > 0.5
    assert report.suspect
    assert "3 to 15 (5 pockets)" in str(report)


def test_neighbours_are_those_of_the_games_wheel():
    spins = [*POCKETS, "00"] * 10 + ["1", "00", "27"] * 12
    assert fairness(roulette.Game(), spins).sectors[0].pockets == ("1", "00", "27")


@pytest.mark.parametrize("weight", [0, 2])
def test_sectors_are_held_to_the_games_weights(weight):
    game = roulette.Game(wheel="european", weights=dict.fromkeys(AROUND_ZERO, weight))
    spins = [name for name in POCKETS for _ in range(20 * game.weights.get(name, 1))]
    report = fairness(game, spins)
    assert [each.expected for each in report.sectors] == pytest.approx(
        [each.observed for each in report.sectors]
    )
    assert (len(report.sectors), report.p_value) == (4, 1)


def test_a_game_with_only_some_of_the_pockets_has_no_sectors():
    class Mini(roulette.Game):
        def make_events(self):
            return [each for each in super().make_events() if each.event_id <= 12]

        def make_bets(self):
            return []

        def make_spreads(self):
            return {}

        def make_nicknames(self):
            return {}

    report = fairness(Mini(), POCKETS[:13])
    assert report.sectors == ()
    assert "3 tests" in report.verdict


@pytest.mark.parametrize("chance", [1 / 6, 0.5, 0.001, 0.97])
@pytest.mark.parametrize("n", [1, 2, 11, 36, 1_000_000])
def test_the_binomial_tests_agree_with_scipys(n, chance):
    near = (round(n * chance) + step for step in (-900, -3, -1, 0, 1, 2, 5, 700))
    for hits in {0, n, *(k for k in near if 0 <= k <= n)}:
        known = stats.binomtest(hits, n, chance)
        assert significance.either_way(hits, n, chance) == pytest.approx(known.pvalue)
        assert significance.interval(hits, n) == pytest.approx(tuple(known.proportion_ci()))


def test_a_seed_gives_the_p_value_that_it_was_released_with():
    assert fairness(EUROPEAN, POCKETS[:20] * 2, seed=7).fits[0].p_value == 0.59895


@pytest.mark.parametrize("length", [30, 400])
@pytest.mark.parametrize("name", verdicts.HONEST)
def test_honest_logs_are_seldom_suspect(name, length):
    found = verdicts.reports(*verdicts.HONEST[name], length, logs=200)
    assert verdicts.suspect(found) <= stats.binom.ppf(0.99, 200, 0.05) / 200


def test_sectors_catch_a_bias_that_the_other_tests_miss():
    found = verdicts.reports(verdicts.favouring(7, 1.3), verdicts.named(EUROPEAN), 1000, logs=200)
    assert verdicts.suspect(found) > 1.5 * verdicts.suspect(found, sectors=())
