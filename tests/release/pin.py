"""Pin a release: write what it does into a new folder here, which the tests then hold us to.

Run it from the root of a checkout of the release, with Flask, numba and the lowest NumPy and
SciPy that it allows, since newer ones read their pickles::

    PYTHONPATH=docs/examples python -m tests.release.pin NAME

A pinned folder is never changed afterwards.
"""

import io
import pickle
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from casino import craps, roulette

from . import commands, names, samples, saved_games, seeded, web
from .playing import play_on
from .records import record, write

ASK_FOR_NUMBA = """
from casino import core, craps, sim
try:
    session = core.Session(bankroll=10, events=1)
    sim.simulate(craps.Game(), craps.strategies.Field(1), session, 2, engine="numba")
except core.CasinoError as error:
    sys.stdout.buffer.write(pickle.dumps(error))
"""


class NotingNames(pickle.Unpickler):
    def __init__(self, data, noted):
        super().__init__(io.BytesIO(data))
        self.noted = noted

    def find_class(self, module, name):
        if module.startswith("casino."):
            self.noted.setdefault(module, set()).add(name)
        return super().find_class(module, name)


def flags(command):
    """Leave out a default that the help describes in a phrase, since that may be reworded."""
    return [each for each in commands.flags(command) if not re.search(r"defaults to \S+ ", each)]


def write_zip(path, files):
    with ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)


def pin_commands(folder):
    usage = {
        name: {"arguments": commands.arguments(name), "flags": flags(name)}
        for name in ["", *commands.command_names()]
    }
    write(folder / "commands.json", usage)
    keys = {line: sorted({*commands.key_paths(commands.ask(line))}) for line in commands.REPORTS}
    write(folder / "json-keys.json", keys)
    options = {each["name"]: each["options"] for each in commands.ask("strategies")}
    write(folder / "strategies.json", options)


def numba_error(first_line):
    """The error for a numba that cannot be used. It needs a process that has not loaded numba."""
    code = f"import os, pickle, sys\n{first_line}\n{ASK_FOR_NUMBA}"
    return pickle.loads(subprocess.check_output([sys.executable, "-c", code]))


def pin_saved(folder, things):
    files, played, noted = {}, {}, {}
    for name, thing in things.items():
        data = files[f"{name}.pickle"] = pickle.dumps(thing)
        played[name] = record(play_on(name, NotingNames(data, noted).load()))
        if name.startswith("table/"):
            # A snapshot must play on as the pickle does, so the two share a record.
            files[f"{name}.json"] = thing.dumps()
            strategies = {
                key: each.strategy for key, each in thing.players.items() if each.strategy
            }
            files[f"{name}.strategies.pickle"] = pickle.dumps(strategies)
        if name.startswith("game/") and not samples.code_for(name):
            files[f"{name}.toml"] = thing.to_toml()
    write_zip(folder / "saved.zip", files)
    write(folder / "saved.json.gz", played)
    write(folder / "pickled-names.json", {key: sorted(noted[key]) for key in sorted(noted)})


def pin_programs(folder):
    """The files of ``casino play`` and of the web table, and how each plays on."""
    files, resumed, served = {}, {}, {}
    with TemporaryDirectory() as scratch, chdir(scratch):
        for name in saved_games.GAMES:
            data = files[f"play/{name}.json"] = saved_games.begin(name)
            resumed[name] = record(saved_games.resume(name, data))
        for game in web.MOVES:
            data, cookies = web.begin(game)
            files[f"web/{game}.sqlite"] = data
            served[game] = {"cookies": cookies, "seen": record(web.resume(game, data, cookies))}
    write_zip(folder / "programs.zip", files)
    write(folder / "saved-games.json", resumed)
    write(folder / "web-table.json", served)


def pin(folder):
    samples.write_logs(folder)
    with chdir(folder):
        # An error about a log names its file, which must not give away where this was run.
        things, instances = samples.everything(Path()), samples.instances(Path())
    write(
        folder / "names.json", {each: names.describe(each, instances) for each in names.exported()}
    )
    things["error/no numba"] = numba_error("sys.modules['numba'] = None")
    things["error/broken numba"] = numba_error("os.environ['NUMBA_DISABLE_JIT'] = '1'")
    pin_saved(folder, things)
    pin_programs(folder)
    with chdir(folder):
        pin_commands(folder)
    presets = {
        f"{kind.name}/{name}": record(kind.preset(name))
        for kind in (craps.Game, roulette.Game)
        for name in kind.presets
    }
    write(folder / "presets.json", presets)
    answers = {name: record(seeded.answer(name)) for name in seeded.question_names()}
    write(folder / "seeded.json", answers)


if __name__ == "__main__":
    (release,) = sys.argv[1:]
    with TemporaryDirectory() as scratch:
        pin(Path(scratch))
        shutil.copytree(
            scratch, Path(__file__).parent / release, ignore=shutil.ignore_patterns("*.txt")
        )
