import json
import random
from itertools import product
from math import comb

import numpy as np
import pytest
from scipy import stats

from casino import craps, roulette
from casino.core.errors import BadValue
from casino.history import Roll, fairness

CRAPS = craps.Game()
AMERICAN = roulette.Game()
EUROPEAN = roulette.Game(wheel="european")
THROWS = [Roll(a + b, (a, b)) for a, b in product(range(1, 7), repeat=2)]
WAYS = {total: 6 - abs(total - 7) for total in range(2, 13)}
POCKETS = [str(number) for number in range(37)]


def totals(*numbers):
    return [Roll(number, None) for number in numbers]


def test_every_throw_once_is_a_perfect_fit():
    report = fairness(CRAPS, iter(THROWS))
    by_total, by_faces = report.fits
    assert {int(each.name): each.expected for each in by_total.counts} == pytest.approx(WAYS)
    assert len(by_faces.counts) == 21
    assert all(each.observed == pytest.approx(each.expected) for each in by_faces.counts)
    assert (report.p_value, report.suspect, report.sevens.ratio) == (1, False, 6)


def test_faces_are_tested_only_if_every_roll_has_them():
    assert [fit.by for fit in fairness(CRAPS, [*THROWS, *totals(7)]).fits] == ["total"]


def test_faces_show_a_bias_that_totals_hide():
    rolls = [Roll(7, (3, 4)) if roll.total == 7 else roll for roll in THROWS] * 10
    by_total, by_faces = fairness(CRAPS, rolls).fits
    assert (by_total.p_value, by_faces.p_value) == (1, 1 / 20_000)


def test_a_long_log_gets_the_chi_square_test():
    rolls = random.Random(1).choices(THROWS, k=300_000)
    seen = np.bincount([roll.total for roll in rolls])[2:]
    known = stats.chisquare(seen, [300_000 * ways / 36 for ways in WAYS.values()])
    fit = fairness(CRAPS, rolls).fits[0]
    assert fit.method == "chi-square"
    assert (fit.statistic, fit.p_value) == pytest.approx((known.statistic, known.pvalue))


def test_a_short_log_gets_the_true_p_value():
    # Three spins fit worst when they are all alike, and next worst when two are.
    fit = fairness(EUROPEAN, ["5", "5", "9"]).fits[0]
    assert fit.method == "Monte Carlo"
    assert fit.p_value == pytest.approx(1 - 36 * 35 / 37**2, abs=0.006)


def test_the_seed_fixes_a_simulated_p_value():
    one, again, other = (fairness(EUROPEAN, ["5", "5", "9"], seed=seed) for seed in (1, 1, 2))
    assert one == again != other


def test_no_sevens_in_twenty_rolls_has_a_closed_form():
    sevens = fairness(CRAPS, totals(*[6, 8] * 10)).sevens
    chances = [comb(20, k) * 5 ** (20 - k) / 6**20 for k in range(21)]
    assert sevens.p_value == pytest.approx(sum(p for p in chances if p <= chances[0]))
    assert (sevens.low, sevens.high) == pytest.approx((0, 1 - 0.025 ** (1 / 20)))
    assert sevens.ratio is None


def test_a_hot_pocket_is_corrected_for_having_looked_at_them_all():
    report = fairness(EUROPEAN, POCKETS * 2 + ["17"] * 4)
    alone = sum(comb(78, k) * 36 ** (78 - k) for k in range(6, 79)) / 37**78
    hot = report.hottest[0]
    assert (hot.name, hot.observed) == ("17", 6)
    assert (hot.p_alone, hot.p_value) == pytest.approx((alone, 37 * alone))
    assert hot.p_alone < 0.05
    assert not report.suspect


def test_a_biased_wheel_is_caught_unless_the_game_has_that_bias():
    spins = POCKETS * 20 + ["17"] * 40
    assert fairness(EUROPEAN, spins).suspect
    assert not fairness(roulette.Game(wheel="european", weights={"17": 3}), spins).suspect


def test_dice_are_tested_against_the_games_weights():
    report = fairness(craps.Game(weights={(3, 4): 5}), THROWS)
    assert report.sevens.chance == pytest.approx(10 / 40)


def test_the_stated_fall_in_sevens_is_caught_four_times_in_five():
    rare = fairness(CRAPS, THROWS * 5).power.detectable
    caught = [k for k in range(30) if stats.binomtest(k, 180, 1 / 6).pvalue <= 0.05 / 3]
    assert stats.binom.pmf(caught, 180, rare).sum() == pytest.approx(0.8)


def test_the_stated_rise_in_a_pocket_is_caught_four_times_in_five():
    often = fairness(EUROPEAN, POCKETS * 10).power.detectable
    counts = np.arange(371)
    caught = counts[stats.binom.sf(counts - 1, 370, 1 / 37) * 37 * 4 <= 0.05]
    assert stats.binom.pmf(caught, 370, often).sum() == pytest.approx(0.8)


def test_a_log_of_the_length_advised_catches_the_small_bias():
    advice = fairness(CRAPS, THROWS).power
    longer = fairness(CRAPS, THROWS * (advice.events_needed // 36)).power
    assert longer.detectable == pytest.approx(advice.small_bias, rel=0.005)


def test_a_missing_double_zero_is_pointed_out():
    assert "has no 00" in fairness(AMERICAN, POCKETS * 5).notes[0]
    assert not fairness(AMERICAN, POCKETS).notes


def test_a_dozen_rolls_are_said_to_be_too_few():
    assert "too short" in fairness(CRAPS, THROWS[:12]).caveat


@pytest.mark.parametrize(
    ("game", "events"),
    [
        (CRAPS, totals(7)),
        (CRAPS, totals(2)),
        (CRAPS, THROWS * 100),
        (AMERICAN, ["00"]),
        (AMERICAN, ["17"] * 300_000),
    ],
    ids=["a seven", "no seven", "fair dice", "one spin", "a stuck wheel"],
)
def test_any_report_prints_within_80_columns_and_is_plain_json(game, events):
    report = fairness(game, events)
    assert max(map(len, str(report).splitlines())) < 80
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False)) == report.to_dict()


@pytest.mark.parametrize(
    ("game", "events", "message"),
    [
        (EUROPEAN, ["17", "00"], "event 2: the european wheel has no pocket '00'"),
        (EUROPEAN, THROWS, "has no pocket Roll"),
        (EUROPEAN, [], "no events"),
        (EUROPEAN, "spins.txt", "read_spins"),
        (roulette.Game(weights={"17": 0}), ["17"], "17, to which .* no chance"),
        (CRAPS, ["17"], "not a Roll"),
        (CRAPS, [[3, 4]], "not a Roll"),
        (CRAPS, totals(13), "not a Roll"),
        (CRAPS, [Roll(8, (3, 4))], "not a Roll"),
        ("craps", THROWS, "craps.Game"),
    ],
)
def test_what_cannot_be_tested_is_refused(game, events, message):
    with pytest.raises(BadValue, match=message):
        fairness(game, events)


def test_a_cold_total_is_corrected_for_being_one_of_eleven():
    counts = {total: 2 * ways for total, ways in WAYS.items()} | {8: 1, 7: 16, 6: 13, 9: 10}
    report = fairness(CRAPS, counts)
    alone = (31 / 36) ** 72 + 72 * (5 / 36) * (31 / 36) ** 71
    cold = report.coldest[0]
    assert (cold.name, cold.observed) == ("8", 1)
    assert (cold.p_alone, cold.p_value) == pytest.approx((alone, 11 * alone))
    assert "the total 8 stands out" in report.verdict


def test_a_hot_total_that_luck_explains_is_not_pointed_out():
    report = fairness(CRAPS, THROWS * 2 + totals(4, 4, 4))
    assert (report.hottest[0].name, report.hottest[0].observed) == ("4", 9)
    assert "stands out" not in report.verdict


@pytest.mark.parametrize(
    ("game", "counts", "pockets"),
    [
        (AMERICAN, {"red": 880, "black": 970, "green": 120}, [18, 18, 2]),
        (EUROPEAN, {"red": 960, "black": 970, "green": 0}, [18, 18, 1]),
        (AMERICAN, {"Red": 88, "Black": 112}, [18, 18]),
    ],
)
def test_a_tally_of_colours_is_tested_by_the_colours_that_it_lists(game, counts, pockets):
    n = sum(counts.values())
    known = stats.chisquare(list(counts.values()), [n * each / sum(pockets) for each in pockets])
    report = fairness(game, counts)
    (fit,) = report.fits
    assert (fit.by, report.count, report.sectors, report.order) == ("colour", n, (), None)
    assert (fit.statistic, fit.p_value) == pytest.approx((known.statistic, known.pvalue))


def test_one_colour_alone_is_refused():
    with pytest.raises(BadValue, match="at least two"):
        fairness(AMERICAN, {"red": 30})
