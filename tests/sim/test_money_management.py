"""A hard floor, a trailing stop, and finishing the hand: against the rules and closed forms."""

from fractions import Fraction
from unittest.mock import patch

import pytest

from casino import craps, exact, history, roulette, sim
from casino._engine.session_run import SessionRun
from casino.core import BetRefused, CasinoError, Session, Stop
from casino.core.progressions import Flat, Martingale, ShareOfBankroll
from casino.craps.strategies import PassLine

WHEEL, DICE = roulette.Game(), craps.Game()
HARD = {"bankroll": 500, "floor": 400, "hard_floor": True}
NO_SEVENS = craps.Game(weights={(face, 7 - face): 0 for face in range(1, 7)})


def played(game, strategy, log, **session):
    sitting = SessionRun(game, strategy, Session(run_out=False, **session), map(game.event, log))
    sitting.play_on()
    return sitting


@pytest.mark.parametrize(
    ("floor", "stop", "final"),
    [
        (400, Stop.FLOOR, 430),  # 10, 20 and 40 are lost, and 80 would reach below the floor
        (430, Stop.FLOOR, 430),
        (431, Stop.FLOOR, 470),
        (100, Stop.SHORT, 190),  # she lacks 320, floor or no floor
    ],
)
def test_a_martingale_stops_before_the_bet_that_would_break_a_hard_floor(floor, stop, final):
    sitting = played(WHEEL, Martingale("red", 10), "00000", **HARD | {"floor": floor})
    assert (sitting.stop, sitting.player.equity) == (stop, final)


def test_she_stops_at_a_hard_floor_when_less_than_the_minimum_is_above_it():
    sitting = played(
        roulette.Game(minimum=150, inside_minimum=150), lambda player: None, "", **HARD
    )
    assert sitting.stop is Stop.FLOOR


def test_the_money_below_a_hard_floor_is_shown_but_cannot_be_staked():
    def play(player):
        assert (player.bankroll, player.equity, player.spendable) == (500, 500, 100)
        assert (player.has(100), player.has("100.01"), player.can_afford(101)) == (
            True,
            False,
            False,
        )
        assert player.legal_bets()["red"].most == 100
        with pytest.raises(BetRefused, match="has 100 above the hard floor of 400"):
            player.bet("red", 101)
        assert [player.keep("red", stake) for stake in (101, 100, 60)] == [False, True, True]

    sitting = played(WHEEL, play, "0", events=1, **HARD)
    assert sitting.player.equity == 440
    assert sitting.table().players["Player"].spendable == 440


def test_full_odds_are_cut_to_what_is_above_a_hard_floor():
    sitting = played(DICE, PassLine(40, odds="max"), ["2-2", "3-4"], **HARD)
    assert (sitting.stop, sitting.player.equity) == (Stop.FLOOR, 400)


def test_a_share_of_the_bankroll_is_cut_to_what_is_above_a_hard_floor():
    # 15% of 500 is 75; of the 425 that is left, only 25 may be staked.
    sitting = played(WHEEL, ShareOfBankroll("red", "15%"), "00", **HARD)
    assert (sitting.events, sitting.player.equity) == (2, 400)


@pytest.mark.parametrize(
    ("stops", "stop"),
    [({}, Stop.TRAILING), ({"events": 4}, Stop.TRAILING), ({"floor": 90}, Stop.FLOOR)],
)
def test_a_trailing_stop_follows_the_peak_and_comes_between_floor_and_events(stops, stop):
    sitting = played(WHEEL, Flat("red", 10), "1000", bankroll=100, trailing=30, **stops)
    assert sitting.stop is stop
    assert sitting.events == (3 if stop is Stop.FLOOR else 4)


def test_a_trailing_stop_alone_has_the_length_and_mean_of_its_closed_form():
    # The fall from the peak is a walk that is held at 0. From k to k + 1 takes t(k) spins on
    # average, where t(k) = (1 + p t(k - 1)) / q. Wald's identity then gives the mean.
    p, q, steps = Fraction(18, 38), Fraction(20, 38), [0]
    for _ in range(5):
        steps.append((1 + p * steps[-1]) / q)
    answer = exact.solve(WHEEL, Flat("red", 10), Session(bankroll=1000, trailing=50))
    assert answer.mean_events == pytest.approx(float(sum(steps)))
    assert answer.mean == pytest.approx(float(1000 + 10 * (p - q) * sum(steps)))
    assert (answer.p_stop[Stop.TRAILING], answer.p_ruin) == (pytest.approx(1), 0)
    assert "100.00% fell too far from the peak" in str(answer)
    assert answer.to_dict()["session"]["trailing"] == "50"


def test_a_long_count_of_events_is_solved_when_a_trailing_stop_comes_long_before_it():
    session = Session(bankroll=100_000, trailing=50, events=1_000_000)
    assert exact.solve(WHEEL, Flat("red", 10), session).p_stop[Stop.TRAILING] == pytest.approx(1)


def test_a_trailing_stop_that_is_too_much_to_solve_is_named_in_the_refusal():
    session = Session(bankroll=1000, trailing=500, events=200)
    with patch("casino.exact.limits.MOST_STATES", 2000), pytest.raises(exact.TooLarge) as caught:
        exact.solve(DICE, PassLine(10), session)
    assert "a smaller trailing stop" in str(caught.value)


@pytest.mark.parametrize(("events", "length"), [(1, 3), (3, 3), (4, 7)])
def test_the_count_of_events_runs_on_to_the_seven_out(events, length):
    rolls = ["3-4", "2-2", "3-4", "3-3", "3-3", "4-4", "3-4"]
    sitting = played(DICE, PassLine(10), rolls, bankroll=100, events=events, finish_hand=True)
    assert (sitting.stop, sitting.events) == (Stop.EVENTS, length)


def test_one_roll_and_the_rest_of_its_hand_is_a_shooters_mean_of_1671_over_196_rolls():
    answer = exact.solve(DICE, PassLine(10), Session(bankroll=5000, events=1, finish_hand=True))
    assert answer.mean_events == pytest.approx(1671 / 196)
    assert answer.mean == pytest.approx(5000 - 10 * 7 / 495 * 495 / 196)
    # The published chance of the record hand, of 154 rolls, is 1 in 5.59 billion.
    assert 1 / answer.p_lasts(154) == pytest.approx(5.59e9, rel=1e-3)


@pytest.mark.parametrize("engine", ["table", "numpy", "numba"])
def test_a_hand_that_never_ends_is_an_error(engine):
    session = Session(bankroll=10, events=5, finish_hand=True, max_events=1)
    with pytest.raises(CasinoError, match="last hand has not ended after 10,005 events"):
        sim.simulate(NO_SEVENS, lambda player: None, session, n=1, engine=engine)


def test_the_solver_refuses_a_hand_that_never_ends():
    session = Session(bankroll=10, events=5, finish_hand=True)
    with pytest.raises(CasinoError, match="finish_hand=False"):
        exact.solve(NO_SEVENS, PassLine(1), session)


def test_a_log_is_replayed_with_a_hard_floor_or_a_trailing_stop():
    question = WHEEL, Martingale("red", 10), ["1", "0", "0", "0", "0", "0"], 500
    ledger = history.replay(*question, floor=400, hard_floor=True, n=50)
    assert (ledger.stop, ledger.final, ledger.unpaid) == (Stop.FLOOR, 440, {"red": 80})
    assert "had too little above the floor to go on: red (80)" in str(ledger)
    ledger = history.replay(*question, trailing=30, n=50)
    assert (ledger.stop, ledger.final) == (Stop.TRAILING, 480)
