"""Results are the same however the work is shared out."""

import gc
import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import joblib
import psutil
import pytest

from casino import craps, roulette, sim
from casino._engine.chain import walk
from casino.core import CasinoError, Session
from casino.core.progressions import Flat, Martingale
from casino.craps.strategies import IronCross, PassLine

PROBLEM = craps.Game(odds=2), IronCross(5, odds="max"), Session(bankroll=60, events=20, target=120)
PATIENCE = 120
CASINO = sys.executable, "-m", "casino"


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
    monkeypatch.setattr("casino._stats.aggregate.MOST_BINS", bins)
    alone = sim.simulate(*PROBLEM, n=900, seed=1, workers=1)
    with joblib.parallel_config(backend="threading"):
        shared = sim.simulate(*PROBLEM, n=900, seed=1, workers=4)
    assert len(set(alone.final)) > bins
    assert everything(shared) == everything(alone)


def test_the_multiprocessing_backend_gives_the_same_sessions(tmp_path):
    # In a process of its own, since this one has threads and should not fork.
    lines = "import joblib", "joblib.parallel_config(backend='multiprocessing')", SCRIPT
    check_script(tmp_path, ["-c", "\n".join(lines)])


@contextmanager
def dask_cluster(workers, threads):
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=threads,
        host="127.0.0.1",
        dashboard_address=None,
        # Even with no dashboard the scheduler serves HTTP, by default on a fixed port.
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        yield client


@pytest.mark.parametrize("workers", [1, 2])
def test_the_same_call_runs_on_a_dask_cluster(workers):
    from distributed import get_worker

    def only_on_a_worker(player):
        with suppress(ValueError):
            get_worker()
            player.keep("pass", 5)

    game, _, session = PROBLEM
    with dask_cluster(workers, threads=1):
        shared = sim.simulate(*PROBLEM, n=5000, seed=1)
        remote = sim.simulate(game, only_on_a_worker, session, n=100, seed=1)
    assert everything(shared) == everything(sim.simulate(*PROBLEM, n=5000, seed=1))
    assert remote.final.tolist() == sim.simulate(game, PassLine(5), session, 100, 1).final.tolist()


def test_workers_limits_how_much_of_a_cluster_is_used():
    def shares(n=40, **how):
        counts = []
        sim.simulate(*PROBLEM, n, seed=1, progress=counts.append, **how)
        return counts

    with dask_cluster(1, threads=4):
        assert shares(workers=2) == [20, 20]
        assert shares(workers=-1) == shares(workers=9) == [10, 10, 10, 10]
        with joblib.parallel_config(backend="dask", n_jobs=2):
            assert shares() == [20, 20]


def test_a_worker_that_lacks_numba_uses_numpy():
    problem = roulette.Game(), Flat("red", 5), Session(bankroll=10, target=20)
    with dask_cluster(1, threads=2) as client:
        client.run(lambda: sys.modules.update(numba=None))
        shared = sim.simulate(*problem, n=7000, seed=1)
        with pytest.raises(CasinoError, match="'fast' extra"):
            sim.simulate(*problem, n=7000, seed=1, engine="numba")
    alone = sim.simulate(*problem, n=7000, seed=1)
    assert (shared.engine, alone.engine) == ("numpy", "numba")
    assert everything(shared) == everything(alone)


def test_a_strategy_that_cannot_be_sent_is_refused_with_the_cause():
    lock = threading.Lock()

    def locked(player):
        with lock:
            player.keep("pass", 5)

    with pytest.raises(CasinoError, match=r"cannot be sent.*lock"):
        sim.simulate(PROBLEM[0], locked, PROBLEM[2], n=10, workers=2)


def test_the_collector_ends_up_on_however_two_threads_take_turns(monkeypatch):
    first = walk.collector_paused()
    look = gc.isenabled

    def look_as_the_first_ends():
        was_on = look()
        first.__exit__(None, None, None)
        return was_on

    first.__enter__()
    monkeypatch.setattr(gc, "isenabled", look_as_the_first_ends)
    try:
        with walk.collector_paused():
            pass
        assert look()
    finally:
        gc.enable()


SCRIPT = """
import functools, json
import attrs
from casino import roulette, sim
from casino.core import Session, Strategy

STAKE = 5

@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

class Sums:
    @functools.cached_property
    def one(self):
        return 1

    @staticmethod
    @functools.lru_cache(maxsize=2)
    def twice(stake):
        return 2 * stake

def flat(player):
    player.keep("red", fibonacci(5) * Sums().one)

class Tired(Exception):
    pass

def tires(player):
    raise Tired

@attrs.frozen
class Doubler(Strategy):
    stake: int = STAKE

    def play(self, player):
        stake = self.stake
        for done in player.settlements:
            stake = Sums.twice(stake) if done.result == "lose" else STAKE
        player.keep("red", stake)
        return attrs.evolve(self, stake=stake)

session = Session(bankroll=100, events=20)
runs = [sim.simulate(roulette.Game(), it, session, 50, 1, workers=2) for it in (flat, Doubler())]
try:
    sim.simulate(roulette.Game(), tires, session, 50, 1, workers=2)
except Tired:
    print(json.dumps([each.final.tolist() for each in runs]))
"""


@pytest.mark.parametrize("arguments", [["script.py"], ["-c", SCRIPT]], ids=["script", "no file"])
def test_strategies_defined_in_main_reach_the_workers(tmp_path, arguments):
    (tmp_path / "script.py").write_text(SCRIPT)
    check_script(tmp_path, arguments)


def test_a_strategy_file_with_cached_helpers_reaches_the_workers(tmp_path):
    (tmp_path / "mine.py").write_text(SCRIPT.partition("session =")[0])
    command = [*CASINO, "simulate", "roulette", "mine.py:flat", "--bankroll", "100", "--json"]
    command += ["--events", "20", "--seed", "1", "--workers"]
    alone, shared = (
        subprocess.check_output([*command, workers], cwd=tmp_path, timeout=PATIENCE)
        for workers in "12"
    )
    assert shared == alone


def check_script(tmp_path, arguments):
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

# A test runner in the background may have been started with Ctrl-C ignored.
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
    command = [sys.executable, "-c", ENDLESS, str(workers)]
    log = tmp_path / "log"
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


# Python runs this as it starts, so a worker can be caught before it has run any of our code.
SLOW_START = """
import os, pathlib, signal, sys, time
if "--process-name" in sys.orig_argv:
    pathlib.Path(f"{os.getpid()}.starting").touch()
    time.sleep(60)
else:
    signal.signal(signal.SIGINT, signal.default_int_handler)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT for another process")
def test_ctrl_c_while_workers_start_is_one_line(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SLOW_START)
    path = os.pathsep.join([str(tmp_path), *sys.path])
    command = [*CASINO, "simulate", "craps", "pass-line", "--bankroll", "100", "--events", "20"]
    with subprocess.Popen(
        [*command, "--workers", "2"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as run:
        try:
            assert eventually(lambda: run.poll() or list(tmp_path.glob("*.starting")))
            os.killpg(run.pid, signal.SIGINT)
            _, errors = run.communicate(timeout=PATIENCE)
        finally:
            if run.poll() is None:
                os.killpg(run.pid, signal.SIGKILL)
    assert (run.returncode, errors.strip()) == (130, "casino: interrupted")
