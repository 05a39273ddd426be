"""How much to bring, against closed forms and the exact solver."""

import json
import pickle
from decimal import Decimal
from math import comb

import joblib
import pytest

from casino import exact, roulette, search, sim
from casino.core import BetRefused, CasinoError, Session
from casino.core.errors import BadValue
from casino.core.progressions import Flat, Martingale

WHEEL = roulette.Game(minimum=10, chip=1)
LOSE = 20 / 38


def needed(strategy, events, risk=0.05, game=WHEEL, **more):
    return search.bankroll_needed(
        game, strategy, events, risk, **{"unit": 10, "n": 300, "seed": 1, **more}
    )


@pytest.fixture
def no_solver(monkeypatch):
    monkeypatch.setattr("casino.search.bankroll._MOST_EXACT_WORK", -1)


def at_random(player):
    player.keep(player.random.choice(["red", "black"]), 10)


class Doubler:
    def __init__(self, may_bet):
        self.stake = 10
        self.may_bet = may_bet

    def play(self, player):
        if player.lost("red"):
            self.stake *= 2
        elif player.won("red"):
            self.stake = 10
        if self.may_bet(player, self.stake):
            player.keep("red", self.stake)


def p_falls(units, spins):
    """Gambler's ruin by the hitting-time theorem: the chance of falling so far within the spins."""
    return sum(
        units
        / t
        * comb(t, (t + units) // 2)
        * LOSE ** ((t + units) // 2)
        * (1 - LOSE) ** ((t - units) // 2)
        for t in range(units, spins + 1, 2)
    )


def test_a_flat_bet_is_solved_and_meets_the_gamblers_ruin():
    units = next(units for units in range(1, 30) if p_falls(units, 20) <= 0.05)
    need = needed(Flat("red", 10), 20)
    assert (need.amount, need.is_exact, need.interval) == (10 * units, True, None)
    assert f"{10 * units} (exact)" in str(need)
    assert need.warnings == ()


def test_a_strategy_that_gambles_is_simulated_and_its_interval_holds_the_gamblers_ruin():
    units = next(units for units in range(1, 30) if p_falls(units, 20) <= 0.1)
    need = needed(at_random, 20, 0.1, n=1000)
    low, high = need.interval
    assert not need.is_exact
    assert low <= 10 * units <= high <= low + 20
    assert "simulated; 95% interval" in str(need)
    # She cannot pay for a bet if she has fallen by all that she brought before the last spin.
    units = next(units for units in range(1, 30) if p_falls(units, 19) <= 0.1)
    assert need.in_full_interval[0] <= 10 * units <= need.in_full_interval[1]


def test_a_martingale_in_full_needs_its_whole_ladder(no_solver):
    # Three losses, at 15%, call for the fourth stake. Only four losses, at 8%, lose that too.
    need = needed(Martingale("red", 10), 4, 0.02, n=1000)
    assert need.in_full == 10 + 20 + 40 + 80
    assert need.amount == 150 + 10


def test_the_simulated_amount_is_the_least_that_a_run_with_that_seed_finds_enough(no_solver):
    strategy = Martingale("red", 10)
    need = needed(strategy, 10)

    def p_ruin(bankroll):
        session = Session(bankroll=bankroll, events=10)
        return sim.simulate(WHEEL, strategy, session, 300, 1, engine="table").summary().p_ruin

    assert p_ruin(need.amount) <= 0.05 < p_ruin(need.amount - 10)


def test_the_intervals_hold_the_exact_answer(no_solver):
    strategy = Flat("dozen 1", 10)
    truth = exact.bankroll_needed(WHEEL, strategy, 8, 0.25, unit=10)
    intervals = [needed(strategy, 8, 0.25, n=40, seed=seed).interval for seed in range(10)]
    assert sum(low <= truth <= high for low, high in intervals) >= 9


GUARDS = {
    "has": lambda player, stake: player.has(stake),
    "bankroll": lambda player, stake: player.bankroll >= stake,
    "leave": lambda player, stake: player.bankroll >= stake or player.leave(),
    "random": lambda player, stake: player.random.random() < 2 and player.has(stake),
}


@pytest.mark.parametrize("guard", GUARDS.values(), ids=GUARDS)
def test_ruin_behind_a_guard_is_counted_with_a_warning(guard):
    truth = exact.bankroll_needed(WHEEL, Martingale("red", 10), 6, 0.2, unit=10)
    with pytest.warns(RuntimeWarning, match="hides ruin"):
        need = needed(Doubler(guard), 6, 0.2, n=100)
    assert need.interval[0] <= truth <= need.interval[1]
    assert need.interval[0] >= 70
    assert "hides ruin" in str(need)


def test_can_afford_hides_nothing():
    need = needed(Doubler(lambda player, stake: player.can_afford(stake)), 6, 0.1)
    assert need.is_exact
    assert need.amount == exact.bankroll_needed(WHEEL, Martingale("red", 10), 6, 0.1, unit=10)


def test_deep_pockets_say_nothing_of_a_share_of_the_bankroll():
    # One loss takes 111 to 100, of which a tenth is the minimum.
    need = needed(lambda player: player.keep("red", player.bankroll // 10), 2, unit=1)
    assert need.amount == 111
    assert need.in_full is None
    assert "depends on her bankroll" in str(need)


def test_a_strategy_that_only_measures_from_its_start_has_a_figure_in_full():
    class StopsAtThirtyDown:
        start = None

        def play(self, player):
            if self.start is None:
                self.start = player.bankroll
            if player.bankroll <= self.start - 30:
                player.leave()
            else:
                player.keep("red", 10)

    need = needed(StopsAtThirtyDown(), 6)
    assert (need.amount, need.in_full) == (40, 30)
    assert need.p_left == pytest.approx(p_falls(3, 5), abs=0.08)


def test_too_little_to_start_betting_is_no_answer():
    def stops_below_100(player):
        if 100 <= player.bankroll < 300:
            player.keep("red", 10)
        else:
            player.leave()

    with pytest.warns(RuntimeWarning) as caught:
        need = needed(stops_below_100, 5)
    assert need.amount == 100
    assert any("least with which she bets" in str(each.message) for each in caught)


def test_a_watcher_needs_nothing():
    with pytest.warns(RuntimeWarning, match="makes no bet"):
        assert needed(lambda player: None, 5).amount == 0


def test_more_money_may_be_less_safe(no_solver):
    def bold_when_rich(player):
        if player.has(70):
            player.keep("red", player.bankroll)
        else:
            player.keep("red", 10)

    with pytest.warns(RuntimeWarning, match="not always safer"):
        assert needed(bold_when_rich, 3).amount == 40


def test_no_bankroll_is_enough_to_go_all_in():
    with pytest.raises(CasinoError, match="no bankroll is enough"):
        needed(lambda player: player.keep("red", player.bankroll), 3, 0.2, n=50, unit=10**9)


def test_a_risk_too_small_for_the_sample_is_solved_or_refused():
    need = needed(Flat("red", 10), 3, 1e-6)
    assert (need.amount, need.in_full) == (40, None)
    with pytest.raises(BadValue, match=r"300 sessions are too few .* n=10000 or more"):
        needed(at_random, 3, 0.001)


def test_outside_state_is_simulated_with_a_warning():
    log = []

    def logs(player):
        log.append(1)
        player.keep("red", 10)

    with pytest.warns(RuntimeWarning, match="changes .*log"):
        need = needed(logs, 3)
    assert (need.amount, need.is_exact) == (40, False)


def test_the_strategys_own_error_is_passed_on():
    with pytest.raises(BetRefused, match="did you mean 'red'"):
        needed(lambda player: player.keep("rde", 10), 3)


def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    done = []
    alone = needed(at_random, 10, seed=None, progress=done.append)
    with joblib.parallel_config("threading"):
        assert needed(at_random, 10, seed=alone.seed, workers=2) == alone
    assert sum(done) >= alone.n == 300


def test_the_result_can_be_stored():
    need = needed(Flat("red", 10), 3)
    assert pickle.loads(pickle.dumps(need)) == need
    assert isinstance(need.in_full, Decimal)
    figures = json.loads(json.dumps(need.to_dict()))
    assert (figures["amount"], figures["in_full"], figures["is_exact"]) == (40, 30, True)


@pytest.mark.parametrize(
    "wrong", [{"risk": 0}, {"events": 0}, {"n": 0}, {"workers": 0}, {"unit": 0}]
)
def test_a_bad_argument_is_named(wrong):
    name = "sessions" if "n" in wrong else next(iter(wrong))
    with pytest.raises(BadValue, match=name):
        search.bankroll_needed(WHEEL, at_random, **wrong)


def test_the_solvers_refusal_points_here(monkeypatch):
    monkeypatch.setattr("casino.exact.limits.MOST_STEPS", 10)
    with pytest.raises(exact.TooLarge, match=r"estimate it with search\.bankroll_needed"):
        exact.bankroll_needed(WHEEL, Flat("red", 10))


def test_a_strategy_on_the_scorecard_needs_what_its_twin_does():
    def on_the_card(player):
        losses = max(-player.streak("red"), 0)
        player.keep("red", 10 * 2**losses)

    need = needed(on_the_card, 6, 0.1)
    twin = needed(Martingale("red", 10), 6, 0.1)
    assert (need.amount, need.is_exact, need.in_full) == (twin.amount, True, twin.in_full)


def test_a_stake_past_the_maximum_is_ruin():
    # The fourth stake, of 80, is called for after three losses: 15% of the sessions.
    capped = roulette.Game(minimum=10, maximum=50, chip=1)
    doubler = Doubler(lambda player, stake: True)
    with pytest.warns(RuntimeWarning, match="table refused her stake"):
        assert needed(doubler, 4, 0.2, capped, n=500).amount == 70
    with pytest.raises(CasinoError, match=r"no bankroll is enough.*limited to 50"):
        needed(doubler, 4, 0.05, capped)


def test_a_net_is_measured_from_each_bankroll_that_is_tried():
    def presses_when_ahead(player):
        player.keep("red", 30 if player.net > 0 else 10)

    def p_ruin(bankroll):
        return exact.solve(WHEEL, presses_when_ahead, Session(bankroll=bankroll, events=8)).p_ruin

    need = needed(presses_when_ahead, 8)
    assert need.is_exact
    assert p_ruin(need.amount) <= 0.05 < p_ruin(need.amount - 10)
