"""What each bet costs: the same from every engine, and in all what the solver says is lost."""

import pickle
from math import isnan

import attrs
import joblib
import pytest

from casino import craps, exact, roulette, sim
from casino.core import Bet, CasinoError, Session
from casino.core.progressions import Flat, Martingale
from casino.craps.strategies import Come, DontPass, Field, PassLine, Place

CRAPS = craps.Game()
SHORT = Session(bankroll=500, events=8)
MIXED = PassLine(10, odds=2) + Come(10, 2, 1) + Place({6: 12}) + Field(5)


@attrs.frozen
class FirstDie(Bet):
    """It tells 1-2 from 2-1, and has no hash."""

    faces: list

    def settle(self, throw, state):
        return self.win(4) if throw.d1 in self.faces else self.lose()


def fickle(player):
    """Raises, calls off and takes down bets that are part-way."""
    if player.state.point is None:
        player.keep("dont pass", 10)
    elif player.event.total == 9 and "dont pass" in player.bets:
        player.take_down("dont pass")
    player.keep("hard 8", 3 if player.state.point == 8 else 1)
    player.set_working("hard 8", player.state.point != 6)


def keeping(stakes):
    def keeps(player):
        for name, stake in stakes.items():
            player.keep(name, stake)

    return keeps


LOADED = craps.Game(weights={"3-4": 3, "2-2": 2, "1-1": 0})
QUESTIONS = {
    "mixed": (CRAPS, MIXED, SHORT),
    "no run-out": (CRAPS, MIXED, attrs.evolve(SHORT, run_out=False)),
    "loaded dice": (LOADED, MIXED, SHORT),
    "take-downs": (CRAPS, fickle, SHORT),
    "commissions": (
        craps.Game(commission_on_win=[4]),
        keeping({"buy 4": 20, "buy 5": 20, "lay 10": 40}),
        SHORT,
    ),
    "rounding": (craps.Game(chip=1), PassLine(5, odds=1) + Place({6: 5}), SHORT),
    "rounding up": (craps.Game(chip=1, win_rounding="up"), PassLine(5, 1) + Place({6: 5}), SHORT),
    "side bets": (CRAPS, keeping({"fire": 1, "small": 1}), Session(bankroll=9, events=4)),
    "a side bet left": (CRAPS, keeping({"small": 1}), attrs.evolve(SHORT, run_out=False)),
    "hands": (CRAPS, DontPass(10, 1), Session(bankroll=40, hands=2)),
    "no count": (CRAPS, PassLine(10) + Field(10), Session(bankroll=40, target=80)),
    "prison": (roulette.Game(wheel="european", zero_rule="en prison"), Martingale("red", 5), SHORT),
    "own bet": (craps.Game(extra_bets=[FirstDie("first", [1])]), Flat("first", 6), SHORT),
}


@pytest.mark.parametrize("case", QUESTIONS)
def test_the_parts_add_up_to_the_solvers_mean_loss(case):
    answer = exact.solve(*QUESTIONS[case])
    total = answer.by_bet().total
    assert total.loss == pytest.approx(float(answer.session.bankroll) - answer.mean, rel=1e-9)
    assert total.wagered == pytest.approx(answer.wagered, rel=1e-9)


@pytest.mark.parametrize("case", QUESTIONS)
def test_the_table_and_the_chain_count_alike(case):
    at_table, on_chain = (
        sim.simulate(*QUESTIONS[case], n=150, seed=1, engine=engine, per_session=False)
        for engine in ("table", "numpy")
    )
    assert at_table.by_bet() == on_chain.by_bet()
    assert on_chain.by_bet().total.wagered == pytest.approx(on_chain.summary().wagered)


@pytest.mark.parametrize("case", ["no run-out", "loaded dice", "take-downs", "own bet"])
def test_a_sample_comes_close_to_the_solver(case):
    solved = exact.solve(*QUESTIONS[case]).by_bet()
    sampled = sim.simulate(*QUESTIONS[case], n=50_000, seed=1).by_bet()
    for name, cost in sampled.items():
        assert cost.loss == pytest.approx(solved[name].loss, rel=0.05, abs=0.03)


@pytest.mark.parametrize("ask", [exact.solve, lambda *each: sim.simulate(*each, n=200, seed=1)])
def test_each_bet_has_its_published_edge_and_odds_cost_nothing(ask):
    costs = ask(CRAPS, MIXED + keeping({"buy 4": 20}), SHORT).by_bet()
    edges = {"pass": 7 / 495, "come": 7 / 495, "place 6": 1 / 66, "field": 1 / 18, "buy 4": 1 / 21}
    assert {name: costs[name].edge for name in edges} == pytest.approx(edges)
    assert [repr(cost.loss) for name, cost in costs.items() if "odds" in name] == ["0.0"] * 7
    assert "come 6" not in costs
    assert costs["Pass_Line"] is costs["pass"]
    losses = [cost.loss for cost in costs.values()]
    assert losses == sorted(losses, reverse=True)


@pytest.mark.parametrize("stake", [30, 60, 90, 210, 3330, 30 * 7**6])
def test_odds_cost_nothing_at_any_stake(stake):
    both = PassLine(stake, odds=1) + DontPass(stake, odds=1)
    costs = exact.solve(CRAPS, both, Session(bankroll=stake * 50, events=3)).by_bet()
    assert costs["pass odds"].loss == costs["dont pass odds"].loss == 0


def test_odds_that_are_rounded_down_do_cost():
    # A point of 5 or 9 comes 8 times in 36, wins 2 times in 5, and is paid 7 for 7.50.
    answer = exact.solve(craps.Game(chip=1), PassLine(5, odds=1), Session(bankroll=99, events=2))
    assert answer.by_bet()["pass odds"].loss == pytest.approx(8 / 36 * 2 / 5 * 0.5)


def test_fires_jackpot_is_priced_in_though_the_sample_has_none():
    results = sim.simulate(CRAPS, keeping({"fire": 1}), SHORT, n=5, seed=1)
    assert results.final.max() < 500
    assert results.by_bet()["fire"].edge == pytest.approx(0.2076, abs=5e-5)


def test_a_bet_that_is_never_on_has_no_edge():
    def always_off(player):
        player.keep("place 6", 6)
        player.set_working("place 6", False)

    cost = exact.solve(CRAPS, always_off, SHORT).by_bet()["place 6"]
    assert isnan(cost.edge)
    assert cost.to_dict() == {"wagered": 0, "loss": 0, "edge": None}
    assert not sim.simulate(CRAPS, lambda player: None, SHORT, n=2).by_bet()


def test_numba_workers_and_a_full_chain_change_nothing(monkeypatch):
    def costs(**how):
        return sim.simulate(CRAPS, MIXED, SHORT, n=600, seed=1, **how).by_bet()

    usual = costs(engine="numpy")
    assert costs(engine="numba") == usual
    with joblib.parallel_config("loky"):
        assert costs(workers=2) == usual
    monkeypatch.setattr("casino._engine.chain.chain.ROOM", 30_000)
    assert costs(engine="numpy") == usual


def test_the_run_is_played_again_only_on_demand_and_only_once():
    results = sim.simulate(CRAPS, MIXED, SHORT, n=10, seed=1)
    played = []
    assert results.by_bet(progress=played.append) is results.by_bet(progress=played.append)
    assert sum(played) == 10


def test_a_run_that_cannot_be_repeated_is_refused():
    stakes = {"field": 5}
    results = sim.simulate(CRAPS, keeping(stakes), SHORT, n=10, seed=1)
    stakes["field"] = 10
    with pytest.raises(CasinoError, match="would not match its run"):
        results.by_bet()


def test_an_answer_pickles_with_its_costs_whatever_its_strategy():
    answer = exact.solve(CRAPS, lambda player: player.keep("field", 9), SHORT)
    assert pickle.loads(pickle.dumps(answer)).by_bet()["field"].loss == pytest.approx(4)
    assert pickle.loads(pickle.dumps(answer.by_bet()))["Field"].wagered == pytest.approx(72)
