"""Best chances that were found by other programs, or follow from a theorem."""

from fractions import Fraction

import pytest

from casino import craps, exact, roulette, search
from casino.core import Session

WHEEL = roulette.Game(chip=1)


def test_bold_play_is_best_on_red():
    # Dubins and Savage. From 9/10, bold play comes round to 4/5 again after four more spins.
    p, q = Fraction(18, 38), Fraction(20, 38)
    four_fifths = (p + q * p) / (1 - q * q * p * p)
    plan = search.best_play(WHEEL, Session(bankroll=90, target=100), "red", 1)
    assert abs(plan.value - (p + q * four_fifths)) <= plan.error < 1e-12
    assert round(plan.value, 6) == 0.879425
    ruin = ((q / p) ** 90 - 1) / ((q / p) ** 100 - 1)
    assert plan.yardsticks == pytest.approx(
        {"flat bets of 1 on red": float(ruin), "bold play on red": plan.value}
    )


def test_under_a_maximum_bold_play_is_not_best():
    game = roulette.Game(chip=1, maximum=30)
    plan = search.best_play(game, Session(bankroll=57, target=100), ["red"], 1)
    assert round(plan.value, 6) == 0.521579
    assert round(plan.yardsticks["bold play on red"], 6) == 0.521185


@pytest.mark.parametrize(("spins", "chance"), [(2, 0.224377), (5, 0.250874), (10, 0.267334)])
def test_against_the_clock(spins, chance):
    plan = search.best_play(WHEEL, Session(bankroll=30, target=100, events=spins), "red", 1)
    assert round(plan.value, 6) == chance


@pytest.mark.parametrize(("bets", "chance"), [(None, 0.479820), ("straight", 0.454674)])
def test_doubling_at_roulette(bets, chance):
    plan = search.best_play(WHEEL, Session(bankroll=100, target=200), bets)
    assert (round(plan.value, 6), plan.unit) == (chance, 1)


@pytest.mark.parametrize(
    ("bets", "chance"),
    [
        (["pass", "pass odds"], 0.496575),
        (["don't pass", "don't pass odds"], 0.496688),
        (None, 0.496912),
    ],
)
def test_doubling_300_at_craps(bets, chance):
    game, session = craps.Game(chip=1), Session(bankroll=300, target=600)
    plan = search.best_play(game, session, bets, 10)
    assert round(plan.value, 6) == chance
    got = exact.solve(game, plan.strategy, session).p_final_at_least(600)
    assert got == pytest.approx(plan.value, abs=1e-12)


def test_one_who_wants_only_money_goes_home():
    plan = search.best_play(WHEEL, Session(bankroll=20, target=40), goal=lambda money: money)
    assert plan.value == 20
    assert not plan.columns()["stake"].any()


def test_on_a_wheel_in_her_favour_timid_play_is_best():
    game = roulette.Game(chip=1, weights={"1": 5})
    plan = search.best_play(game, Session(bankroll=5, target=20), "red", 1)
    against = Fraction(20, 22)
    assert plan.value == pytest.approx((against**5 - 1) / (against**20 - 1), abs=1e-13)


def test_a_weighted_pocket_is_not_like_the_others():
    game = roulette.Game(chip=1, weights={"17": 2})
    plan = search.best_play(game, Session(bankroll=1, target=36), "straight", 1)
    assert plan.value == pytest.approx(2 / 39)
    assert plan.columns()["bet"][1] == "straight 17"


def test_a_long_grind_is_solved_to_its_end():
    game = roulette.Game(chip=1, maximum=1, weights={"1": 3})
    plan = search.best_play(game, Session(bankroll=100, target=1000), "red")
    assert abs(plan.value - 0.1) <= plan.error < 1e-8
