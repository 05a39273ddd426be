"""Standard deviations, and losses by the roll and by the hour."""

from math import isnan, sqrt

import pytest

from casino import craps, exact, roulette, sim
from casino.core import Session
from casino.core.progressions import Flat

RED = roulette.Game(), Flat("red", 19), Session(bankroll=10**9, events=20)


def two_ways(chance, win, loss):
    return (win + loss) * sqrt(chance * (1 - chance))


@pytest.mark.parametrize(
    ("game", "bet", "stdev", "per_event"),
    [
        (craps.Game(), "pass", two_ways(244 / 495, 1, 1), 7 / 495 * 165 / 557),
        (craps.Game(), "dont pass", sqrt(35 / 36 - (3 / 220) ** 2), 3 / 220 * 165 / 557),
        (craps.Game(), "place 6", two_ways(5 / 11, 7 / 6, 1), 1 / 216),
        (craps.Game(), "buy 4", two_ways(1 / 3, 39 / 21, 1), 1 / 84),
        (craps.Game(), "lay 4", two_ways(2 / 3, 19 / 41, 1), 1 / 164),
        (craps.Game(commission_on_win=True), "buy 4", two_ways(1 / 3, 39 / 20, 1), 1 / 240),
        (craps.Game(), "put odds 4", sqrt(2), 0),
        (roulette.Game(), "straight 17", 5.762617, 1 / 19),
        (roulette.Game(), "red", 0.998614, 1 / 19),
    ],
)
def test_a_bets_spread_is_on_the_base_of_its_edge(game, bet, stdev, per_event):
    table = exact.odds_table(game, [bet])
    assert table[bet].stdev_at_risk == pytest.approx(stdev)
    shown = dict(zip(*table.rows(), strict=True))
    assert (shown["Stdev"], shown[f"Per {game.event_noun}"]) == (f"{stdev:.2f}", f"{per_event:.3%}")


def test_a_solved_session_has_the_binomial_spread_and_loses_the_edge_each_spin():
    answer = exact.solve(*RED)
    assert answer.stdev == pytest.approx(sqrt(20) * two_ways(18 / 38, 19, 19))
    assert answer.to_dict(pace=30)["loss_per_hour"] == pytest.approx(30, rel=1e-4)
    assert answer.to_dict()["stdev"] == answer.stdev
    for report in str(answer), answer._repr_html_():
        assert "84.85" in report.partition("Final, stdev")[2]
        assert "40.00" in report.partition("Loss per hour")[2]


def test_a_sample_has_its_own_spread_and_loss():
    results = sim.simulate(*RED, n=50, seed=1)
    summary = results.summary()
    assert summary.stdev == pytest.approx(results.final.std(ddof=1))
    assert summary.to_dict()["loss_per_hour"] == pytest.approx((10**9 - results.final).mean() * 2)


def test_one_session_with_no_events_has_neither():
    summary = sim.simulate(*RED[:2], Session(bankroll=1, events=5), n=1).summary()
    assert isnan(summary.stdev)
    assert summary.to_dict()["stdev"] is summary.to_dict()["loss_per_hour"] is None
    assert "nan" not in str(summary)
