"""The benchmark: ``nox -s benchmark``, or ``nox -s benchmark -- engines solver`` for some parts.

Every figure is a ratio to something timed in the same run. Rivals take turns, and each keeps its
best of three, so that a busy moment on the machine does not fall on one alone.
"""

import csv
import math
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from importlib import import_module
from importlib.metadata import version
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import attrs
import release
import workloads
from recipes import recipes
from systems import SYSTEMS
from workloads import COMMON, HARD, PRESSING, SESSION, crapssim_sessions

from casino import craps, exact, history, roulette, search, sim
from casino._engine.tree.grower import load_loop
from casino._report.render import as_columns
from casino.core import Session

sys.path.append(str(release.ROOT / "docs" / "examples"))
scorecard_systems = import_module("scorecard_systems")

MILLION = 1_000_000
# Each of the systems that keep their own books, and its class among the manual's examples.
ON_THE_SCORECARD = {
    "Regress, then press": "RegressThenPress",
    "Randall": "Randall",
    "Sleeping dozen": "SleepingDozen",
}


def rolls_of(strategy, n, game=None, **options):
    """Simulate from nothing, and return the number of events before the stops."""
    results = sim.simulate(game or craps.Game(), strategy, SESSION, n, seed=1, **options)
    return round(results.summary().events * n)


def race(*runners, rounds=3):
    """Each runner's best time, with what it returned."""
    best = [(float("inf"), None)] * len(runners)
    for _ in range(rounds):
        for index, runner in enumerate(runners):
            start = time.perf_counter()
            answer = runner()
            best[index] = min(best[index][0], time.perf_counter() - start), answer
    return best


def speeds(*runners):
    return [count / seconds for seconds, count in race(*runners)]


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    if cores:
        os.sched_setaffinity(0, {min(cores)})
    yield
    if cores:
        os.sched_setaffinity(0, cores)


def alone(function, *arguments, **options):
    """Call in a new process. Returns the time, the answer, and the process's peak in megabytes."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measured, partial(function, *arguments, **options)).result()


def _measured(runner):
    rolls_of(craps.strategies.PassLine(10), 10, engine="numba")
    load_loop()
    ((seconds, answer),) = race(runner, rounds=1)
    # getrusage would count the peak of the process that started this one.
    status = Path("/proc/self/status")
    peak = int(status.read_text().split("VmHWM:")[1].split()[0]) if status.exists() else math.nan
    return seconds, answer, peak / 1000


def engines():
    yield "Workload", "crapssim, rolls/s", "numba", "numpy", "table", "live table"
    for name, (ours, theirs) in COMMON.items():
        assert workloads.same_bets(ours, theirs), name
        peer, *mine = speeds(
            partial(crapssim_sessions, theirs, 100),
            partial(rolls_of, ours, MILLION, engine="numba"),
            partial(rolls_of, ours, MILLION, engine="numpy"),
            partial(rolls_of, ours, 500, engine="table"),
            partial(workloads.live_sessions, ours, 100),
        )
        ratios = (each / peer for each in mine)
        yield name, f"{peer:,.0f}", *(f"{x:,.0f}x" if x > 50 else f"{x:.2f}x" for x in ratios)


def table():
    yield "System", "Table, to the release", "Live, to the release", "Default, to the table"
    ratios = []
    with release.timers() as (then, now):
        # Compiling is left out.
        now("simulated", "Press, six numbers", 3000, "auto")
        for name in release.EVERY_SYSTEM:
            jobs = ("simulated", name, 500, "table"), ("live", name, 100)
            row = [release.times_as_fast(partial(then, *job), partial(now, *job)) for job in jobs]
            engines = (partial(now, "simulated", name, 3000, each) for each in ("table", "auto"))
            row.append(release.times_as_fast(*engines, rounds=2))
            ratios.append(row)
            yield name, *(f"{ratio:.1f}x" for ratio in row)
        yield "Median", *(f"{statistics.median(each):.1f}x" for each in zip(*ratios, strict=True))
        houses = (partial(now, "house", is_subclass, 1000) for is_subclass in (False, True))
        yield "An empty subclass of Game, to Game", f"{release.times_as_fast(*houses):.2f}x", "", ""


def _growth(timer, job):
    """The time for 5,000 players, as a multiple of the time for 500."""
    rounds = [(timer(job, 500)[0], timer(job, 5000)[0]) for _ in range(3)]
    few, many = map(min, zip(*rounds, strict=True))
    return f"{many / few:.1f}x"


def agents():
    yield "Table", "copy(), to deepcopy", "legal_bets(names), to legal_bets()"
    with release.timers() as (then, now):
        for game, events in product(release.HANDFULS, (0, 10_000)):
            ratios = []
            for job in "copies", "masks":
                old = partial(then, job, game, events, 200, True)
                new = partial(now, job, game, events, 200, False)
                ratios.append(f"{release.times_as_fast(old, new):.1f}x")
            yield f"{game}, after {events:,} events", *ratios
        yield "Time for ten times the players", "This source", "The release"
        for job in "add_player", "loads":
            yield job, _growth(now, job), _growth(then, job)


def _pressing_case(name, n):
    results = sim.simulate(craps.Game(), PRESSING[name], SESSION, n, seed=1)
    return results.events.sum(), results.chain_share


def pressing():
    yield "System", "crapssim, rolls/s", "Ours", "Looked up", "Peak MB", "table"
    assert workloads.same_bets(workloads.press_a_unit, workloads.TheirPresser)
    for name, ours in PRESSING.items():
        peer, table = speeds(
            partial(crapssim_sessions, workloads.TheirPresser, 100),
            partial(rolls_of, ours, 500, engine="table"),
        )
        seconds, (rolls, share), peak = alone(_pressing_case, name, 100_000)
        ratios = f"{rolls / seconds / peer:,.0f}x", f"{table / peer:.1f}x"
        yield name, f"{peer:,.0f}", ratios[0], f"{share:.2%}", f"{peak:.0f}", ratios[1]


def _scorecard_case(name, n, by_hand=False):
    game, strategy, session = SYSTEMS[name]
    if not by_hand:
        strategy = getattr(scorecard_systems, ON_THE_SCORECARD[name])()
    results = sim.simulate(game, strategy, session, n, seed=1)
    return results.events.sum(), results.chain_share


def scorecard():
    yield "System", "crapssim, rolls/s", "On the scorecard", "Looked up", "Peak MB", "By hand"
    for name in ON_THE_SCORECARD:
        (peer,) = speeds(partial(crapssim_sessions, workloads.TheirPresser, 100))
        seconds, (events, share), peak = alone(_scorecard_case, name, 100_000)
        ours = events / seconds / peer
        # Some of these finish at the table, where more sessions would only take longer.
        seconds, (events, _), _ = alone(_scorecard_case, name, 20_000, by_hand=True)
        by_hand = events / seconds / peer
        ratios = f"{ours:,.0f}x", f"{by_hand:,.0f}x"
        yield name, f"{peer:,.0f}", ratios[0], f"{share:.2%}", f"{peak:.0f}", ratios[1]


def compiled():
    yield "Pass line", "Millions of rolls/s"
    plain, ours = speeds(
        lambda: workloads.pass_line_only(MILLION)[0],
        partial(rolls_of, COMMON["Pass line"][0], MILLION, engine="numba"),
    )
    yield "a plain numba loop", f"{plain / 1e6:.0f}"
    yield "engine numba", f"{ours / 1e6:.0f} ({ours / plain:.1f}x)"


def _hard_case(name):
    results = sim.simulate(*HARD[name], SESSION, 20_000, seed=1)
    return results.events.sum(), results.chain_share


def hard():
    yield "Case", "In the chain", "Times the table", "Peak MB", "At 1,000 sessions"
    for name, (game, strategy) in HARD.items():
        seconds, (rolls, share), peak = alone(_hard_case, name)
        small = partial(rolls_of, strategy, 1000, game)
        table, default = (n / t for t, n in race(partial(small, engine="table"), small, rounds=1))
        ratios = f"{rolls / seconds / table:.1f}x", f"{default / table:.1f}x"
        yield name, f"{share:.1%}", ratios[0], f"{peak:.0f}", ratios[1]


def scale():
    yield "Iron Cross", "Figure"
    run = partial(rolls_of, COMMON["Iron Cross"][0], engine="numba")
    lean = partial(run, per_session=False)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        one, two, apart = speeds(
            *(partial(lean, 20 * MILLION, workers=count) for count in (1, 2)),
            lambda: sum(pool.map(lean, [10 * MILLION] * 2)),
        )
    yield "two workers against one, 20 million sessions", f"{two / one:.2f}x"
    yield "two unrelated processes against one", f"{apart / one:.2f}x"
    (short, _), (long, _) = race(partial(run, MILLION), partial(run, 10 * MILLION))
    yield "time for 10 million sessions against 1 million", f"{long / short:.1f}x"
    yield "peak MB at 10 million, per_session=False", f"{alone(lean, 10 * MILLION)[2]:.0f}"
    presser = partial(rolls_of, workloads.press_a_unit)
    (short, _), (long, _) = race(partial(presser, 100_000), partial(presser, MILLION), rounds=1)
    yield "a presser: time for a million sessions against 100,000", f"{long / short:.1f}x"
    small = partial(rolls_of, COMMON["Iron Cross"][0], 1000)
    table, default = speeds(partial(small, engine="table"), small)
    yield "default engine against the table, 1,000 sessions", f"{default / table:.0f}x"


def _stops(target, floor):
    session = attrs.evolve(SESSION, target=target, floor=floor)
    return craps.Game(), COMMON["Iron Cross"][0], session


def _stakes(stake, target):
    session = attrs.evolve(SESSION, target=target)
    return craps.Game(), craps.strategies.IronCross(stake), session


def _swept(question, **vary):
    return search.sweep(question, vary, "p_target", 10_000, seed=1).best


def sweep():
    yield "Iron Cross, 10,000 sessions a point", "Figure"
    targets, floors = range(1050, 2001, 50), range(0, 901, 100)
    (swept, _), (apart, _), (plain, _), (middling, _) = race(
        partial(_swept, _stops, target=targets, floor=floors),
        lambda: [sim.simulate(*_stops(t, f), seed=1).n for t in targets for f in floors],
        partial(rolls_of, COMMON["Iron Cross"][0], 2 * MILLION),
        lambda: sim.simulate(*_stops(1500, 500), 2 * MILLION, seed=1).n,
        rounds=2,
    )
    yield "200 targets and floors, against one run of two million", f"{swept / plain:.1f}x"
    yield "the same, where that run has a target and a floor", f"{swept / middling:.1f}x"
    yield "200 separate runs, against one of two million", f"{apart / plain:.1f}x"
    for count in 20, 800:
        peak = alone(_swept, _stops, target=range(1050, 1050 + count // 10), floor=floors)[2]
        yield f"peak MB at {count} points that share an engine", f"{peak:.0f}"
    for count in 10, 100:
        peak = alone(_swept, _stakes, stake=range(5, 5 + count), target=[1500])[2]
        yield f"peak MB at {count} points that share nothing", f"{peak:.0f}"


def solver():
    yield "Question", "Seconds", "In crapssim's time for", "Share of it"

    def against(question, ours, workload, sessions):
        sample = min(sessions, 200)
        theirs = partial(crapssim_sessions, COMMON[workload][1], sample)
        (mine, _), (peer, _) = race(ours, theirs)
        budget = f"{sessions * workloads.ROLLS:,} rolls of {workload.lower()}"
        return question, f"{mine:.3f}", budget, f"{mine / (peer * sessions / sample):.0%}"

    yield against("edge of pass", lambda: exact.house_edge(craps.Game(), "pass"), "Pass line", 50)
    yield against("every bet", lambda: exact.odds_table(craps.Game()), "Pass line", 5000)
    for name in ("Pass, 3-4-5 odds", "Iron Cross"):
        solve = partial(exact.solve, craps.Game(), COMMON[name][0], SESSION)
        yield against(f"solve: {name.lower()}", solve, name, 200)


def _best_value(game, bankroll, unit):
    session = Session(bankroll=bankroll, target=2 * bankroll)
    return search.best_play(game, session, unit=unit).value


def best():
    yield "Question", "Chance", "Seconds", "Share of a million pass-line rolls", "Peak MB"
    theirs = partial(crapssim_sessions, COMMON["Pass line"][1], 500)
    for name, question in {
        "craps, 300 to 600 in tens": (craps.Game(chip=1), 300, 10),
        "roulette, 100 to 200": (roulette.Game(chip=1), 100, 1),
    }.items():
        (mine, value), (seconds, rolls) = race(partial(_best_value, *question), theirs)
        share, peak = mine / (seconds * MILLION / rolls), alone(_best_value, *question)[2]
        yield name, f"{value:.6f}", f"{mine:.2f}", f"{share:.1%}", f"{peak:.0f}"


def _counted_by_csv(path):
    with open(path, newline="") as file:
        return Counter(map(tuple, csv.reader(file)))


def _tested(path):
    return history.fairness(craps.Game(), history.read_rolls(path)).count


def logs():
    yield "A million rolls", "csv and Counter, s", "fairness()", "The command", "Peak MB"
    rng = random.Random(1)
    dice = [(rng.randint(1, 6), rng.randint(1, 6)) for _ in range(MILLION)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rolls.csv")
        command = [sys.executable, "-m", "casino", "fairness", "craps", path]
        for name, top, each in (
            ("totals", "", "{3}\n"),
            ("two faces", "", "{1},{2}\n"),
            ("numbered totals", "", "{0},{3}\n"),
            ("header, number and faces", "Roll,Die 1,Die 2\n", "{0},{1},{2}\n"),
            ("header, time and faces", "Time,Die 1,Die 2\n", "17{0:08}.5,{1},{2}\n"),
        ):
            rows = (each.format(n, a, b, a + b) for n, (a, b) in enumerate(dice, 1))
            path.write_text(top + "".join(rows))
            (peer, _), (ours, count), (whole, _) = race(
                partial(_counted_by_csv, path),
                partial(_tested, path),
                partial(subprocess.run, command, check=True, capture_output=True),
            )
            assert count == MILLION
            tracemalloc.start()
            _tested(path)
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            yield name, f"{peer:.2f}", f"{ours / peer:.1f}x", f"{whole / peer:.1f}x", f"{peak:.1f}"


PARTS = {
    part.__name__: part
    for part in (
        engines,
        table,
        agents,
        pressing,
        scorecard,
        compiled,
        hard,
        scale,
        sweep,
        solver,
        best,
        logs,
        recipes,
    )
}

if __name__ == "__main__":
    packages = ", ".join(f"{name} {version(name)}" for name in ("crapssim", "numpy", "numba"))
    print(f"Python {platform.python_version()}, {packages}; {os.cpu_count()} cores")
    for name in sys.argv[1:] or PARTS:
        with nullcontext() if name == "scale" else one_core():
            print(f"\n{as_columns(list(PARTS[name]()))}", flush=True)
