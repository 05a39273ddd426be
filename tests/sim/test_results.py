"""Asking for a run, and what can be done with its results."""

import csv
import json
import pickle
from decimal import Decimal
from itertools import accumulate

import numpy as np
import pandas as pd
import pytest
from chuck_a_luck import ChuckALuck
from repeater import Repeater

from casino import craps, roulette, sim
from casino.core import CasinoError, Session
from casino.core.progressions import Flat
from casino.craps.strategies import IronCross, PassLine

GAME, STRATEGY = craps.Game(), IronCross("5.25", odds=1)
SESSION = Session(bankroll=60, events=20, target=100)
COLUMNS = ["final", "peak", "drawdown", "wagered", "events", "stop"]


def simulate(**changes):
    usual = {"game": GAME, "strategy": STRATEGY, "session": SESSION, "n": 50, "seed": 1}
    return sim.simulate(**usual | changes)


@pytest.fixture(scope="module")
def results():
    return simulate()


def test_results_have_an_entry_for_each_session_with_money_in_currency(results):
    kinds = {name: (each.shape, each.dtype.kind) for name, each in results.columns().items()}
    assert kinds == {name: ((50,), kind) for name, kind in zip(COLUMNS, "ffffiU", strict=True)}
    assert (results.n, results.seed, results.final.dtype) == (50, 1, np.float64)


@pytest.mark.parametrize("chip", ["0.01", "0.25", 1, 5])
def test_the_size_of_the_chip_does_not_change_the_currency(chip):
    game, session = roulette.Game(chip=chip), Session(bankroll=50, events=1)
    results = simulate(game=game, strategy=Flat("red", 10), session=session)
    assert (set(results.final), results.summary().wagered) == ({40, 60}, 10)


def test_a_replay_shows_the_session_that_was_counted(results):
    for k in range(results.n):
        replay = results.replay(k)
        nets = [sum(done.net for done in report.settlements) for report in replay]
        path = list(accumulate(nets, initial=Decimal(60)))
        before = np.array(path[: replay.events + 1])
        assert (replay.stop, replay.events) == (results.stop[k], results.events[k])
        assert float(path[-1]) == float(replay.final) == results.final[k]
        assert float(before.max()) == results.peak[k]
        assert float((np.maximum.accumulate(before) - before).max()) == results.drawdown[k]
        assert [report.number for report in replay] == list(range(1, len(replay) + 1))


def test_a_replay_needs_only_the_seed_and_the_sessions_number(results):
    replay = sim.replay(GAME, STRATEGY, SESSION, seed=1, k=17)
    assert replay == results.replay(np.int64(17)) == simulate(per_session=False).replay(17)
    assert replay.table.players["Player"].equity == replay.final
    assert f"The session stops: {replay.stop}" in str(replay)


@pytest.mark.parametrize("k", [-1, 50, 1.5, True, "3"])
def test_a_session_that_was_not_played_cannot_be_replayed(results, k):
    with pytest.raises(ValueError, match="session"):
        results.replay(k)


def test_with_no_seed_one_is_drawn_and_reported():
    one, other = simulate(seed=None), simulate(seed=None)
    assert one.seed != other.seed
    assert f"seed {one.seed}" in str(one)
    assert simulate(seed=one.seed).final.tolist() == one.final.tolist()


def test_a_seed_of_0_is_a_seed():
    assert simulate(seed=0).seed == 0


def test_a_run_leaves_the_global_random_state_alone():
    before = pickle.dumps(np.random.get_state())
    simulate(seed=None)
    assert pickle.dumps(np.random.get_state()) == before


@pytest.mark.parametrize("engine", ["table", "numpy"])
def test_progress_counts_every_session_once(engine):
    counts = []
    simulate(n=150, engine=engine, progress=counts.append)
    assert sum(counts) == 150


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"n": 0}, "number of sessions"),
        ({"n": 2.5}, "number of sessions"),
        ({"n": True}, "number of sessions"),
        ({"seed": -1}, "seed"),
        ({"seed": "1"}, "seed"),
        ({"engine": "nunba"}, "numba"),
        ({"workers": 0}, "workers"),
        ({"workers": 1.5}, "workers"),
        ({"per_session": "no"}, "per_session"),
        ({"game": craps.Game}, "must be a Game"),
        ({"strategy": PassLine}, "is a class"),
        ({"strategy": "pass"}, "function or a Strategy"),
        ({"session": 200}, "must be a Session"),
        ({"session": Session(bankroll="0.001", events=1)}, "bankroll must be in whole chips"),
        ({"n": 10**9}, r"at most [\d,]+ sessions can be kept.*per_session=False"),
    ],
)
def test_an_impossible_run_is_refused_by_name(changes, message):
    with pytest.raises(ValueError, match=message) as caught:
        simulate(**changes)
    assert isinstance(caught.value, CasinoError)


def test_the_limit_on_kept_sessions_counts_every_strategy_and_spares_a_summary(monkeypatch):
    monkeypatch.setattr("casino.sim.run.MOST_SESSIONS_KEPT", 50)
    assert (simulate(n=50).n, simulate(n=51, per_session=False).n) == (50, 51)
    with pytest.raises(ValueError, match="at most 50 sessions"):
        simulate(n=51)
    with pytest.raises(ValueError, match="at most 50 sessions"):
        sim.compare(GAME, {"a": STRATEGY, "b": STRATEGY}, SESSION, n=26)


def test_without_numba_the_default_is_numpy_and_asking_for_it_names_the_extra(monkeypatch):
    monkeypatch.setattr("casino._engine.compiled.find_spec", lambda name: None)
    assert simulate(session=Session(bankroll=5, events=10**9, target=10)).engine == "numpy"
    with pytest.raises(CasinoError, match="'fast' extra"):
        simulate(engine="numba")


def test_sessions_that_were_not_kept_cannot_be_read_and_overwrite_no_file(tmp_path):
    results, path = simulate(per_session=False), tmp_path / "old.csv"
    path.write_text("old")
    for read in (lambda: results.final, results.columns, lambda: results.to_csv(path)):
        with pytest.raises(CasinoError, match="per_session=False"):
            read()
    assert path.read_text() == "old"


def test_a_csv_has_a_row_for_each_session_with_exact_amounts(results, tmp_path):
    results.to_csv(tmp_path / "run.csv")
    heading, *rows = csv.reader((tmp_path / "run.csv").read_text().splitlines())
    assert heading == ["session", *COLUMNS]
    assert [(int(row[0]), Decimal(row[1])) for row in rows] == [
        (k, results.replay(k).final) for k in range(50)
    ]


def test_pandas_takes_the_columns_and_reads_the_same_from_the_csv(results, tmp_path):
    results.to_csv(tmp_path / "run.csv")
    read = pd.read_csv(tmp_path / "run.csv").drop(columns="session")
    pd.testing.assert_frame_equal(pd.DataFrame(results.columns()), read, check_dtype=False)


def test_results_survive_pickling(results):
    copy = pickle.loads(pickle.dumps(results))
    assert copy.summary().to_dict() == results.summary().to_dict()
    assert copy.p_touch(80) == results.p_touch(80)
    assert copy.final.tolist() == results.final.tolist()
    assert copy.replay(3) == results.replay(3)


class TripleTwelve(craps.ThrowBuilder):
    def field(self):
        return craps.OutcomeField(twelve=3)


@pytest.mark.parametrize(
    ("game", "bet"),
    [
        (craps.Game(odds=(2, 2, 2.5), weights={(3, 4): 2}, payouts={"hard 6": "19:2"}), "hard 6"),
        (craps.Game(builder=TripleTwelve()), "field"),
        (craps.Game(extra_bets=[Repeater("two sixes", 6, 2, 3)]), "two sixes"),
        (roulette.Game(excluded=["top line"]), "red"),
        (ChuckALuck(), "big"),
    ],
)
def test_a_summary_of_any_house_is_plain_json(game, bet):
    figures = simulate(game=game, strategy=Flat(bet, "2.50")).summary().to_dict()
    assert json.loads(json.dumps(figures, allow_nan=False)) == figures
    assert (figures["game"], figures["n"], figures["seed"]) == (game.name, 50, 1)
    assert Decimal(figures["bets"][bet]["most"]) == Decimal("2.5")


def test_a_strategys_name_is_shown_as_text_in_a_notebook_and_a_terminal():
    def strategy(player):
        player.keep("field", 1)

    strategy.__name__ = "<b>$5 & $6</b>\x1b[2J"
    results = simulate(strategy=strategy)
    assert "<b>" not in results._repr_html_()
    assert "&lt;b&gt;" in results._repr_html_()
    assert "<b>$5 & $6</b>\\x1b[2J" in str(results)
