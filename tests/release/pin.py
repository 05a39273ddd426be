"""Pin a release: write what it does into a new folder here, which the tests then hold us to.

Run it from the root of a checkout of the release, with numba and the lowest NumPy and SciPy that
it allows, since newer ones read their pickles::

    PYTHONPATH=docs/examples python -m tests.release.pin NAME

A pinned folder is never changed afterwards.
"""

import io
import pickle
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from casino import craps, roulette

from . import commands, names, samples, seeded
from .playing import play_on
from .records import record, write


class NotingNames(pickle.Unpickler):
    def __init__(self, data, noted):
        super().__init__(io.BytesIO(data))
        self.noted = noted

    def find_class(self, module, name):
        if module.startswith("casino."):
            self.noted.setdefault(module, set()).add(name)
        return super().find_class(module, name)


def pin_commands(folder):
    usage = {
        name: {"arguments": commands.arguments(name), "flags": list(commands.flags(name))}
        for name in ["", *commands.command_names()]
    }
    write(folder / "commands.json", usage)
    keys = {line: sorted({*commands.key_paths(commands.ask(line))}) for line in commands.REPORTS}
    write(folder / "json-keys.json", keys)
    options = {each["name"]: each["options"] for each in commands.ask("strategies")}
    write(folder / "strategies.json", options)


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
    with ZipFile(folder / "saved.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    write(folder / "saved.json.gz", played)
    write(folder / "pickled-names.json", {key: sorted(noted[key]) for key in sorted(noted)})


def pin(folder):
    samples.write_logs(folder)
    things, instances = samples.everything(folder), samples.instances(folder)
    write(
        folder / "names.json", {each: names.describe(each, instances) for each in names.exported()}
    )
    pin_saved(folder, things)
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
