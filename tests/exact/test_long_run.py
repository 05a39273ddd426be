"""What a strategy loses with a bottomless bankroll."""

from fractions import Fraction as F

import attrs
import pytest
from chuck_a_luck import ChuckALuck

from casino import craps, exact, roulette
from casino.core import CasinoError, Strategy
from casino.core.progressions import DAlembert, Flat, Martingale, Paroli, ShareOfBankroll
from casino.craps.strategies import IronCross, PassLine, ThreePointMolly
from casino.roulette.strategies import WaitForStreak

CRAPS, WHEEL = craps.Game(), roulette.Game(wheel="european")


@pytest.mark.parametrize(
    ("game", "bet", "edge"),
    [
        (CRAPS, "pass", "7/495"),
        (CRAPS, "dont pass", "3/220"),
        (CRAPS, "place 6", "1/66"),
        (CRAPS, "buy 4", "1/21"),
        (CRAPS, "lay 5", "1/31"),
        (CRAPS, "hard 8", "1/11"),
        (CRAPS, "world", "2/15"),
        (craps.Game(crapless=True), "pass", "373/6930"),
        (roulette.Game(), "top line", "3/38"),
        (roulette.Game(wheel="european", zero_rule="la partage"), "red", "1/74"),
        (roulette.Game(wheel="european", zero_rule="en prison"), "red", "19/1369"),
        (ChuckALuck(), "single 2", "17/216"),
    ],
)
def test_a_flat_bettor_loses_the_house_edge(game, bet, edge):
    run = exact.long_run(game, Flat(bet, 60))
    assert run.exact_edge == exact.house_edge(game, bet) == F(edge)
    assert run.edge == pytest.approx(float(F(edge)), rel=1e-12)


@pytest.mark.parametrize(
    ("bet", "edge"), [("come", 7 / 495), ("small", 0.18303), ("fire", 0.20763)]
)
def test_so_does_one_whose_bets_have_many_situations(monkeypatch, bet, edge):
    monkeypatch.setattr("casino.exact.steady_state.MOST_EXACT", 1)
    assert exact.long_run(CRAPS, Flat(bet, 1)).edge == pytest.approx(edge, abs=5e-6)


@pytest.mark.parametrize(
    ("odds", "edge"), [(1, "7/825"), (2, "1/165"), ("3-4-5", "7/1870"), (10, "7/3795")]
)
def test_full_odds_thin_the_edge_of_the_pass_line(odds, edge):
    run = exact.long_run(craps.Game(odds=odds), PassLine(10, odds="max"))
    assert run.exact_edge == F(edge)
    assert run.per_event == pytest.approx(10 * 7 / 495 / (557 / 165))


def test_a_pass_decision_takes_557_165_rolls_and_a_hand_1671_196():
    run = exact.long_run(CRAPS, PassLine(10))
    assert run.wagered_per_event == pytest.approx(10 / (557 / 165), rel=1e-12)
    assert run.per_hand / run.per_event == pytest.approx(1671 / 196, rel=1e-12)


def test_a_mix_of_bets_loses_the_sum_of_their_losses():
    # Field and place bets act on the 392 of every 557 rolls that have a point on.
    on_a_point = 5 / 18 + 5 / 25 * 10 / 36 + 2 * 6 / 66 * 11 / 36
    expected = 5 * 7 / 495 * 165 / 557 + on_a_point * 392 / 557
    assert exact.long_run(CRAPS, IronCross(5)).per_event == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    "strategy", [Martingale("red", 1), DAlembert("red", 4), Paroli("dozen 1", 1), WaitForStreak(5)]
)
def test_no_system_changes_the_edge_of_the_wheel(strategy):
    game = roulette.Game(wheel="european", maximum=64)
    assert exact.long_run(game, strategy).exact_edge == F(1, 37)


def test_waiting_for_seven_reds_only_means_betting_seldom():
    run = exact.long_run(WHEEL, WaitForStreak(5))
    assert run.wagered_per_event == pytest.approx(5 * (18 / 37) ** 7)


def test_a_chain_too_large_for_fractions_still_has_its_edge_as_a_float(monkeypatch):
    monkeypatch.setattr("casino.exact.steady_state.MOST_EXACT", 1)
    run = exact.long_run(CRAPS, ThreePointMolly(10, odds=0))
    assert (run.exact_edge, run.edge) == (None, pytest.approx(7 / 495, rel=1e-10))


@attrs.frozen
class Imprinted(Strategy):
    """Bets for ever on what the first spin suggests."""

    bet: str | None = None

    def play(self, player):
        if player.event is None:
            player.keep("straight 1", 1000)
            return None
        bet = self.bet or ("top line" if player.would_have_won("dozen 1") else "red")
        player.keep(bet, 1)
        return Imprinted(bet)


def test_the_start_is_forgotten_but_a_lasting_choice_is_weighed_by_its_chance():
    run = exact.long_run(roulette.Game(), Imprinted())
    assert run.exact_edge == F(12, 38) * F(3, 38) + F(26, 38) * F(1, 19)


def test_there_is_no_loss_per_hand_where_hands_never_end():
    no_sevens = craps.Game(weights={(n, 7 - n): 0 for n in range(1, 7)})
    run = exact.long_run(no_sevens, Flat("field", 1))
    assert (run.exact_edge, run.per_hand) == (F(14 - 14 - 4, 30), None)


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (ShareOfBankroll("red"), "reads its bankroll"),
        (lambda player: player.keep("red", 1 + (player.equity > 0)), "reads its bankroll"),
        (lambda player: player.legal_bets(), "reads its bankroll"),
        (lambda player: player.would_have_won("red") and player.bankroll, "reads its bankroll"),
        (lambda player: player.would_have_won("straight 17") and player.leave(), "leaves"),
        (lambda player: None, "no bet decided"),
        (Martingale("red", 1), r"maximum.*sim\.simulate"),
    ],
)
def test_a_strategy_with_no_long_run_is_refused(strategy, message):
    with pytest.raises(CasinoError, match=message):
        exact.long_run(WHEEL, strategy)
