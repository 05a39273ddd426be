"""Results are the same however the work is shared out."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import joblib
import psutil
import pytest

from casino import craps, roulette, sim
from casino.core import Session
from casino.core.progressions import Flat, Martingale
from casino.craps.strategies import IronCross, PassLine

PROBLEM = craps.Game(odds=2), IronCross(5, odds="max"), Session(bankroll=60, events=20, target=120)
PATIENCE = 120


def everything(results):
    columns = {name: column.tolist() for name, column in results.columns().items()}
    return columns, results.summary().to_dict(), results.p_touch(90).to_dict()


@pytest.mark.parametrize("workers", [3, -1, 2])
def test_any_number_of_workers_gives_the_same_sessions(workers):
    for engine, n in ("numpy", 70_001), ("table", 70), ("numpy", 1):
        alone = sim.simulate(*PROBLEM, n, seed=1, engine=engine, workers=1)
        counts = []
        shared = sim.simulate(
            *PROBLEM, n, 1, engine=engine, workers=workers, progress=counts.append
        )
        assert everything(shared) == everything(alone)
        assert sum(counts) == n


def test_workers_give_the_same_paired_differences_from_summaries_alone():
    game, strategy, session = PROBLEM
    strategies = {"cross": strategy, "line": PassLine(5)}
    alone = sim.compare(game, strategies, session, 3000, seed=1)
    shared = sim.compare(game, strategies, session, 3000, 1, workers=2, per_session=False)
    assert shared.to_dict() == alone.to_dict()


def test_amounts_that_outgrow_64_bits_in_a_worker_are_played_at_the_table():
    problem = roulette.Game(), Flat("red", 10**20), Session(bankroll=10**21, events=5)
    shared = sim.simulate(*problem, n=20, seed=1, workers=2)
    assert shared.engine == "table"
    assert everything(shared) == everything(sim.simulate(*problem, n=20, seed=1))


@pytest.mark.parametrize("bins", [30, 150])
def test_coarsened_counts_do_not_depend_on_how_the_work_is_split(monkeypatch, bins):
    monkeypatch.setattr("casino._chain.tally.MOST_BINS", bins)
    alone = sim.simulate(*PROBLEM, n=900, seed=1, workers=1)
    with joblib.parallel_config(backend="threading"):
        shared = sim.simulate(*PROBLEM, n=900, seed=1, workers=4)
    assert len(set(alone.final)) > bins
    assert everything(shared) == everything(alone)


def test_the_same_call_runs_on_a_dask_cluster():
    from distributed import Client, LocalCluster, get_worker

    def only_on_a_worker(player):
        get_worker()
        player.keep("pass", 5)

    game, _, session = PROBLEM
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # Even with no dashboard the scheduler serves HTTP, by default on a fixed port.
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster), joblib.parallel_config(backend="dask"):
        shared = sim.simulate(*PROBLEM, n=5000, seed=1)
        remote = sim.simulate(game, only_on_a_worker, session, n=100, seed=1)
    assert everything(shared) == everything(sim.simulate(*PROBLEM, n=5000, seed=1))
    assert remote.final.tolist() == sim.simulate(game, PassLine(5), session, 100, 1).final.tolist()


SCRIPT = """
import json
import attrs
from casino import roulette, sim
from casino.core import Session, Strategy

STAKE = 5

def flat(player):
    player.keep("red", STAKE)

@attrs.frozen
class Doubler(Strategy):
    stake: int = STAKE

    def play(self, player):
        stake = self.stake
        for done in player.settlements:
            stake = 2 * stake if done.result == "lose" else STAKE
        player.keep("red", stake)
        return attrs.evolve(self, stake=stake)

session = Session(bankroll=100, events=20)
runs = [sim.simulate(roulette.Game(), it, session, 50, 1, workers=2) for it in (flat, Doubler())]
print(json.dumps([each.final.tolist() for each in runs]))
"""


@pytest.mark.parametrize("arguments", [["script.py"], ["-c", SCRIPT]], ids=["script", "no file"])
def test_strategies_defined_in_main_reach_the_workers(tmp_path, arguments):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run(
        [sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stderr
    session = Session(bankroll=100, events=20)
    assert json.loads(done.stdout) == [
        sim.simulate(roulette.Game(), each, session, 50, 1).final.tolist()
        for each in (Flat("red", 5), Martingale("red", 5))
    ]


ENDLESS = """
import os, pathlib, signal, sys
from casino import craps, sim
from casino.core import Session

def signs_in(player):
    pathlib.Path(f"{os.getpid()}.playing").touch()
    player.keep("pass", 5)

# A test runner in the background may have inherited a deaf ear.
signal.signal(signal.SIGINT, signal.default_int_handler)
session, workers = Session(bankroll=1000, events=200), int(sys.argv[1])
how = {"engine": "numpy", "workers": workers, "per_session": False}
sim.simulate(craps.Game(), signs_in, session, n=10**11, seed=1, **how)
"""


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def is_over(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT for another process")
@pytest.mark.parametrize(("workers", "send"), [(1, "kill"), (2, "kill"), (2, "killpg")])
def test_ctrl_c_ends_a_run_and_leaves_no_process_behind(tmp_path, workers, send):
    # A terminal signals the whole group; a notebook may signal the kernel alone.
    command, log = [sys.executable, "-c", ENDLESS, str(workers)], tmp_path / "log"
    with log.open("w") as errors:
        run = subprocess.Popen(command, cwd=tmp_path, stderr=errors, start_new_session=True)
    children = []
    try:
        assert eventually(lambda: run.poll() or len(list(tmp_path.glob("*.playing"))) == workers)
        assert run.poll() is None, log.read_text()
        children = psutil.Process(run.pid).children(recursive=True)
        getattr(os, send)(run.pid, signal.SIGINT)
        assert run.wait(PATIENCE) != 0
        assert "KeyboardInterrupt" in log.read_text()
        assert eventually(lambda: all(map(is_over, children)))
    finally:
        if run.poll() is None:
            os.killpg(run.pid, signal.SIGKILL)
            run.wait()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
