import csv
import json
import pickle
import sys
import weakref
from decimal import Decimal
from itertools import count
from unittest.mock import patch

import attrs
import numpy as np
import pandas as pd
import pytest

from casino import craps, roulette, search, sim
from casino._engine import checks
from casino._engine.chain.engine import ChainEngine
from casino._engine.protocol import ChangeEngine
from casino.core import CasinoError, Session
from casino.core.progressions import Flat, Martingale
from casino.craps.strategies import IronCross, Press
from casino.roulette.strategies import FixedBets

WHEEL, RED = roulette.Game(), 18 / 38
STAKE = 10


def doubling(stake, target=200):
    return WHEEL, Flat("red", stake), Session(bankroll=100, target=target)


def ruin_formula(stake):
    ratio = (1 - RED) / RED
    return (1 - ratio ** (100 // stake)) / (1 - ratio ** (200 // stake))


def assert_as_alone(question, vary, n=150, **options):
    """Every session of every point is that of a run of its own."""

    def digest(results):
        return hash(tuple(tuple(column.tolist()) for column in results.columns().values())) % 10**9

    found = search.sweep(question, vary, digest, n, seed=5, **options)
    assert not found.failed
    swept = dict(zip(map(str, found.ranking), sorted(found.grid().flat)[::-1], strict=True))
    for point in found.ranking:
        assert swept[str(point)] == digest(sim.simulate(*question(**point), n, seed=5)), point


@pytest.fixture(autouse=True)
def short_checks(monkeypatch):
    monkeypatch.setattr(checks, "SAMPLE", 60)
    monkeypatch.setattr(checks.check, "__defaults__", (60,))


SESSIONS = [
    Session(bankroll=200, events=30),
    Session(bankroll=200, events=40, target=230, floor=150),
    Session(bankroll=90, events=40, target=400, floor=20),
    Session(bankroll=200, events=30, floor=150, hard_floor=True),
    Session(bankroll=200, events=30, floor=100, hard_floor=True),
    Session(bankroll=200, events=10, finish_hand=True, trailing=60),
    Session(bankroll=300, hands=2),
    Session(bankroll=200, events=30, run_out=False),
    Session(bankroll=0, events=3),
]


@pytest.mark.parametrize("engine", ["numpy", "numba"])
def test_a_shared_chain_gives_each_point_its_own_sessions(engine):
    pytest.importorskip(engine)
    vary = {"session": SESSIONS, "strategy": [IronCross(10), Martingale("pass", 10)]}
    assert_as_alone(
        lambda session, strategy: (craps.Game(), strategy, session), vary, engine=engine
    )


@pytest.mark.parametrize("on_chain", [0, 2])
def test_a_shared_tree_gives_each_point_its_own_sessions(on_chain):
    pytest.importorskip("numba")
    presser, play, calls = Press({"across": 64}, ["full", "half"]), ChainEngine.play, count()

    def outgrow(self, *span):
        if self.job.engine == "numba" and next(calls) >= on_chain:
            raise ChangeEngine(to_a_tree=True)
        return play(self, *span)

    with patch.object(ChainEngine, "play", outgrow):
        vary = {"session": SESSIONS}
        assert_as_alone(lambda session: (craps.Game(), presser, session), vary, 40, engine="numba")


def test_strategies_that_are_equal_and_yet_differ_share_nothing():
    @attrs.frozen
    class Hidden:
        stake: int = attrs.field(eq=False)

        def __getstate__(self):
            return {}

        def play(self, player):
            player.keep("red", self.stake)

    both = [FixedBets({"red": 20, "odd": 15}), FixedBets({"odd": 15, "red": 20})]
    vary = {"strategy": [*both, Hidden(5), Hidden(10)]}
    assert_as_alone(lambda strategy: (WHEEL, strategy, Session(bankroll=30, events=9)), vary)


def by_global(player):
    player.keep("red", STAKE)


def test_a_question_may_change_a_global_or_its_one_strategy(monkeypatch):
    class Mine:
        def play(self, player):
            player.keep("odd", self.stake)

    mine = Mine()

    def question(stake, own):
        monkeypatch.setitem(globals(), "STAKE", stake)
        mine.stake = stake
        return WHEEL, mine if own else by_global, Session(bankroll=100, events=9)

    assert_as_alone(question, {"stake": [5, 10], "own": [True, False]})


def test_closures_that_are_alike_are_learnt_once_whatever_the_order():
    def question(target, stake):
        def play(player):
            player.keep("red", stake)

        return roulette.Game(), play, Session(bankroll=100, target=target, events=20)

    vary = {"target": [120, 140, 160, 180], "stake": [5, 10]}
    assert_as_alone(question, vary)
    with patch.object(checks, "check", wraps=checks.check) as check:
        search.sweep(question, vary, n=100)
    # One for each stake, and two for the winner.
    assert check.call_count == 4


def test_a_strategy_that_gambles_is_played_at_the_table():
    def moody(player):
        player.keep(player.random.choice(["red", "odd"]), 10)

    assert_as_alone(lambda k: (WHEEL, moody, Session(bankroll=50, events=k)), {"k": [2, 3]}, 10)


def test_solved_points_follow_the_gamblers_ruin():
    stakes = [10, 50, 20, 100]
    found = search.sweep(doubling, {"stake": stakes}, "p_target", method="exact")
    assert list(found.grid()) == pytest.approx(list(map(ruin_formula, stakes)))
    assert [point["stake"] for point in found.ranking] == [100, 50, 20, 10]
    assert (found.ties, found.again, found.seed) == ([], None, None)


def test_a_risk_ranks_lowest_first_unless_told():
    def best(**options):
        return search.sweep(
            doubling, {"stake": [10, 100]}, "p_ruin", method="exact", **options
        ).best

    assert (best(), best(lowest=False)) == ({"stake": 100}, {"stake": 10})


def test_the_winner_among_equals_is_flattered_and_fresh_dice_say_so():
    def question(number):
        return WHEEL, Flat(f"straight {number}", 1), Session(bankroll=100, events=20)

    found = search.sweep(question, {"number": range(1, 37)}, n=1000, seed=1)
    truth = -20 * 2 / 38
    assert found.value > truth + found.again.stderr
    assert found.again.low < truth < found.again.high
    assert len(found.ties) >= 33
    seed = found.to_dict()["again"]["seed"]
    assert found.again == sim.simulate(*question(**found.best), 1000, seed).summary().mean - 100


def test_shared_luck_drops_out_of_a_difference():
    found = search.sweep(
        lambda target: doubling(10, target), {"target": [200, 210]}, "p_target", 600, 1
    )
    (near, far), errors = found.grid(), found.grid("stderr")
    assert near - far < 1.96 * np.hypot(*errors)
    assert found.ties == []


@pytest.mark.parametrize("by", ["net", "p_ruin", "p_profit", "p_kept_target", "edge", "events"])
def test_a_pairs_error_is_near_that_of_its_sessions_differences(by):
    session = Session(bankroll=100, target=150, floor=20, events=30)
    both = {"a": Flat("red", 10), "b": Flat("red", 20)}
    compared = sim.compare(WHEEL, both, session, 4000, seed=1, by=by, lowest=by == "net")
    part = {
        "net": lambda r: r.final,
        "p_ruin": lambda r: 1.0 * (r.final <= 20),
        "p_profit": lambda r: 1.0 * (r.final > 100),
        "p_kept_target": lambda r: 1.0 * (r.final >= 150),
        "edge": lambda r: (100 - r.final - r.wagered / 19) / r.wagered.mean(),
        "events": lambda r: r.events,
    }[by]
    error = (part(compared["a"]) - part(compared["b"])).std() / 4000**0.5
    assert compared.to_dict()["differences"][0]["stderr"] == pytest.approx(error, rel=0.25)


def test_compare_ranks_by_a_figure_or_a_function():
    both, session = (
        {"timid": Flat("red", 10), "watch": Flat("red", 1)},
        Session(bankroll=100, events=9),
    )
    assert sim.compare(WHEEL, both, session, 500, 1).ranking == ("watch", "timid")
    by_peak = sim.compare(WHEEL, both, session, 500, 1, by="peak")
    assert by_peak.ranking == ("timid", "watch")
    assert f"{by_peak['timid'].summary().peak:.2f}" in str(by_peak)
    by_least = sim.compare(WHEEL, both, session, 500, 1, by=lambda r: r.final.min(), lowest=True)
    assert pickle.loads(pickle.dumps(by_least)).ranking == ("timid", "watch")
    with pytest.raises(CasinoError, match="give the session a target"):
        sim.compare(WHEEL, both, session, by="p_target")


def test_a_plain_number_gets_its_error_from_repeats_and_no_results_are_kept():
    seen = []

    def share(results):
        assert sum(each() is not None for each in seen) <= 1
        seen.append(weakref.ref(results))
        return (results.final >= 200).mean()

    found = search.sweep(doubling, {"stake": [10, 20, 50, 100]}, share, 1000, seed=1)
    assert not found.failed
    assert found.again.stderr == pytest.approx((RED * (1 - RED) / 1000) ** 0.5, rel=0.5)
    assert {"stake": 10} not in found.ties


def test_a_winner_that_has_missed_its_rare_losses_is_flagged():
    def question(events):
        return WHEEL, Martingale("red", 1), Session(bankroll=10**6, events=events, target=10**6 + 1)

    found = search.sweep(question, {"events": [1, 30]}, n=200, seed=1)
    assert found.best == {"events": 30}
    assert "missed rare, large" in found.warnings[0]
    assert "missed rare, large" in str(found)


@pytest.mark.parametrize("method", ["simulate", "exact"])
def test_a_point_that_fails_is_reported_and_the_rest_go_on(method):
    def question(target):
        def play(player):
            player.keep("red", 50 // (target != 250))

        return WHEEL, play, Session(bankroll=100, target=target)

    found = search.sweep(question, {"target": [50, 150, 250, 200]}, n=100, method=method)
    (low, why), (buggy, bug) = found.failed
    assert (low, buggy, len(found.ranking)) == ({"target": 50}, {"target": 250}, 2)
    assert "above the bankroll" in why
    assert "ZeroDivisionError" in bug


def test_workers_change_nothing_and_progress_counts_points():
    def question(stake, target):
        return roulette.Game(), Flat("red", stake), Session(bankroll=100, target=target)

    vary, done = {"stake": [25, 50], "target": [50, 150, 200]}, []
    shared = search.sweep(question, vary, n=200, seed=1, workers=2, progress=done.append)
    assert shared.to_dict() == search.sweep(question, vary, n=200, seed=1).to_dict()
    assert sum(done) == 6


def test_the_rows_go_into_pandas_csv_json_and_a_pickle(tmp_path):
    vary = {"rank": ["=1+1", "\x1b[2J"], "stake": [Decimal(50), *np.array([-1, 25])]}
    found = search.sweep(lambda rank, stake: doubling(stake), vary, n=100, seed=1)
    frame = pd.DataFrame(found.columns())
    assert list(frame.stake) == [50, -1, 25] * 2
    assert list(frame.rank_.isna()) == [False, True, False] * 2
    found.to_csv(tmp_path / "rows.csv")
    first, failed, *_ = csv.DictReader((tmp_path / "rows.csv").read_text().splitlines())
    assert (first["rank"], failed["stake"], failed["net"]) == ("'=1+1", "-1", "")
    assert float(first["net"]) == frame.net[0]
    assert len(json.loads(json.dumps(found.to_dict(), allow_nan=False))["rows"]) == 4
    assert "\x1b" not in str(found)
    assert str(pickle.loads(pickle.dumps(found))) == str(found)


@pytest.mark.parametrize(
    ("vary", "options", "message"),
    [
        ({}, {}, "give the values by name"),
        ({"stake": "10"}, {}, "give a list"),
        ({"stake": []}, {}, "no values"),
        ({"stake": range(sys.maxsize)}, {}, "at most 100,000"),
        ({"steak": [10]}, {}, "every point failed.*steak"),
        ({"stake": [50]}, {"by": "p_targte"}, "did you mean 'p_target'"),
        ({"stake": [50]}, {"by": lambda results: "a"}, "must return a number"),
        ({"stake": [50]}, {"by": "peak", "method": "exact"}, "solver does not give peak"),
        ({"stake": [50]}, {"method": "guess"}, "no method"),
    ],
)
def test_a_bad_sweep_is_refused(vary, options, message):
    with pytest.raises(CasinoError, match=message):
        search.sweep(doubling, vary, n=10, **options)
