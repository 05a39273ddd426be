"""The least bankroll for a given risk of running short."""

from decimal import Decimal
from itertools import count
from math import comb

import pytest

from casino import craps, exact, roulette
from casino.core import CasinoError, Session
from casino.core.progressions import Flat, Martingale
from casino.craps.strategies import PassLine

WHEEL = roulette.Game(wheel="european")
P, Q = 18 / 37, 19 / 37


def runs_short(units, events):
    """By the ballot theorem. Going broke on the last spin counts too."""
    return sum(
        units / n * comb(n, (n - units) // 2) * P ** ((n - units) // 2) * Q ** ((n + units) // 2)
        for n in range(units, events + 1, 2)
    )


@pytest.mark.parametrize(
    ("events", "risk"), [(1, 0.05), (2, 0.5), (2, 0.6), (30, 0.25), (60, 1e-9)]
)
def test_a_flat_bettor_needs_what_the_ballot_theorem_says(events, risk):
    units = next(n for n in count(1) if runs_short(n, events) <= risk)
    needed = exact.bankroll_needed(WHEEL, Flat("red", 5), events=events, risk=risk, unit=5)
    assert (needed, type(needed)) == (5 * units, Decimal)


def test_the_default_is_a_risk_of_5_percent_in_200_events():
    units = next(n for n in count(1) if runs_short(n, 200) <= 0.05)
    assert exact.bankroll_needed(WHEEL, Flat("red", 1)) == units


@pytest.mark.parametrize(("unit", "needed"), [(None, 8), ("0.01", "7.51"), (2, 8), (25, 25)])
def test_the_bankroll_is_rounded_up_to_the_unit(unit, needed):
    assert exact.bankroll_needed(WHEEL, Flat("red", "2.50"), 3, 0.01, unit) == Decimal(needed)


def test_a_martingale_that_must_not_fail_needs_every_stake_in_hand_and_one_over():
    assert exact.bankroll_needed(WHEEL, Martingale("red", 5), events=6, risk=0.01) == 5 * 63 + 1


def test_a_risk_that_is_met_exactly_is_allowed():
    assert exact.bankroll_needed(WHEEL, Flat("red", 1), events=2, risk="19/37") == 1


def test_a_player_who_never_bets_needs_nothing():
    assert exact.bankroll_needed(WHEEL, lambda player: None, events=5) == 0


@pytest.mark.parametrize(
    ("game", "strategy", "events", "risk"),
    [
        (craps.Game(), PassLine(2), 12, 0.1),
        # Odds are taken only by those who can pay for them, so more money can mean more risk.
        (craps.Game(), PassLine(1, odds=3), 8, 0.05),
    ],
)
def test_no_smaller_bankroll_would_do(game, strategy, events, risk):
    def short(bankroll):
        return exact.solve(game, strategy, Session(bankroll=bankroll, events=events)).p_ruin

    least = next(bankroll for bankroll in count() if short(bankroll) <= risk)
    assert exact.bankroll_needed(game, strategy, events, risk) == least


def test_a_strategy_for_which_no_bankroll_is_enough_is_refused():
    def all_in(player):
        player.keep("red", player.bankroll or 1)

    with pytest.raises(CasinoError):
        exact.bankroll_needed(WHEEL, all_in, events=2)


@pytest.mark.parametrize(
    "wrong",
    [
        {"risk": 0},
        {"risk": 1},
        {"risk": 5},
        {"risk": -0.1},
        {"events": 0},
        {"unit": 0},
        {"unit": "0.001"},
    ],
    ids=str,
)
def test_an_impossible_question_is_refused_by_name(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        exact.bankroll_needed(WHEEL, Flat("red", 1), **wrong)


def test_to_leave_with_nothing_is_ruin():
    def stops_three_down(player):
        if player.net <= -3:
            player.leave()
        else:
            player.keep("red", 1)

    assert exact.bankroll_needed(WHEEL, stops_three_down, events=10) == 3 + 1
