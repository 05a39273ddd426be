"""Timing this source beside an earlier release, which is taken from the git history.

Each plays in a process of its own, which runs this file and is sent the names of ``JOBS``.
"""

import io
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
import zlib
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import cache
from pathlib import Path

import attrs
from systems import SYSTEMS
from workloads import COMMON, HARD, PRESSING, SESSION

from casino import craps, roulette, sim
from casino.core import BetRefused

RELEASE = "2bd47fc"
ROOT = Path(__file__).parents[2]

EVERY_SYSTEM = {
    **SYSTEMS,
    **{name: (craps.Game(), ours, SESSION) for name, (ours, _) in COMMON.items()},
    **{name: (craps.Game(), ours, SESSION) for name, ours in PRESSING.items()},
    **{name: (game, ours, SESSION) for name, (game, ours) in HARD.items()},
}
# The bets that an agent chooses from. It has the first one up.
HANDFULS = {
    "craps": ["field", "pass", "pass odds", "place 6", "place 8"],
    "roulette": ["red", "black", "even", "dozen 1", "17"],
}


class MyGame(craps.Game):
    pass


def simulated(name, n, engine):
    """Returns a checksum of the sessions. The game is new, so that it has learnt nothing."""
    game, strategy, session = EVERY_SYSTEM[name]
    results = sim.simulate(attrs.evolve(game), strategy, session, n, seed=1, engine=engine)
    return zlib.crc32(repr([results.final.tolist(), results.events.tolist()]).encode())


def live(name, n):
    """So many sessions, each at a live table of its own."""
    game, strategy, session = EVERY_SYSTEM[name]
    game = attrs.evolve(game)
    kind = craps.Table if isinstance(game, craps.Game) else roulette.Table
    total = 0
    for seed in range(n):
        table = kind(game, seed)
        ann = table.add_player("Ann", session.bankroll, deepcopy(strategy))
        # A system may outgrow the table's limits, where a session would have stopped it.
        with suppress(BetRefused):
            for _ in range(session.events):
                table.play()
        total += ann.equity
    return str(total)


def house(is_subclass, n):
    game = MyGame() if is_subclass else craps.Game()
    results = sim.simulate(game, COMMON["Iron Cross"][0], SESSION, n, seed=1, engine="table")
    return results.final.tolist()


@cache
def played_table(game, events):
    """A table after so many events. It is cached, so that the best round leaves out making it."""
    table = {"craps": craps, "roulette": roulette}[game].Table(seed=1)
    ann = table.add_player("Ann", 1_000_000)
    bet = HANDFULS[game][0]
    for _ in range(events):
        ann.keep(bet, 10)
        table.play()
    ann.keep(bet, 10)
    return table


def copies(game, events, n, is_release):
    """Returns the copy's next event, and what the player then has."""
    table = played_table(game, events)
    for _ in range(n):
        branch = deepcopy(table) if is_release else table.copy()
    return str(branch.play().event), str(branch.players["Ann"].equity)


def masks(game, events, n, is_release):
    """Returns the limits of those of the handful that are legal."""
    ann = played_table(game, events).players["Ann"]
    names = HANDFULS[game]
    for _ in range(n):
        legal = ann.legal_bets() if is_release else ann.legal_bets(names)
    return {name: legal[name].to_dict() for name in names if name in legal}


def crowded_table(players):
    table = craps.Table(seed=1)
    for number in range(players):
        table.add_player(f"Player {number}", 100)
    return table


@cache
def crowded_snapshot(players):
    return crowded_table(players).dumps()


def add_player(players):
    return len(crowded_table(players).players)


def loads(players):
    return len(craps.Table.loads(crowded_snapshot(players)).players)


JOBS = {job.__name__: job for job in (simulated, live, house, copies, masks, add_player, loads)}


class Timer:
    """A process that has imported ``casino`` from one folder."""

    def __init__(self, process):
        self.process = process

    def __call__(self, job, *arguments):
        """The seconds that a job takes there, and its answer."""
        print(json.dumps([job, *arguments]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


@contextmanager
def timer_in(folder):
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-Wignore", __file__], env=environment, **pipes) as run:
        yield Timer(run)


@contextmanager
def timers():
    """One for the release, and one for this source."""
    archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASE], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        with timer_in(folder) as then, timer_in(ROOT) as now:
            yield then, now


def times_as_fast(slow, quick, rounds=3):
    """Each takes turns and keeps its best. Both must give the same answer."""
    runs = [(slow(), quick()) for _ in range(rounds)]
    assert all(one[1] == other[1] for one, other in runs)
    return min(one[0] for one, _ in runs) / min(other[0] for _, other in runs)


if __name__ == "__main__":
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        start = time.process_time()
        answer = JOBS[name](*arguments)
        print(json.dumps([time.process_time() - start, answer]), flush=True)
