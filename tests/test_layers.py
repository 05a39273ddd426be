import importlib
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGES = "core", "craps", "roulette", "sim", "exact", "history", "plot", "cli"


def loaded_by(code, **options):
    script = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {code}"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stderr
    return set(ran.stdout.splitlines()[-1].split())


def test_imports_point_down_and_siblings_do_not_know_each_other():
    linter = Path(sys.executable).with_name("lint-imports")
    root = Path(__file__).parents[1]
    ran = subprocess.run([linter, "--no-cache"], cwd=root, capture_output=True, encoding="utf-8")
    assert ran.returncode == 0, ran.stdout
    assert "2 kept, 0 broken" in ran.stdout


@pytest.mark.parametrize(("game", "sibling"), [("craps", "roulette"), ("roulette", "craps")])
def test_a_game_loads_only_core_and_attrs(game, sibling):
    loaded = loaded_by(f"import casino.{game}")
    assert {"casino.core", "attrs"} <= loaded
    assert not loaded & {f"casino.{sibling}", "numpy", "click", "rich", "tomli_w"}


@pytest.mark.parametrize("command", ["--help", "rounds"])
def test_the_quick_commands_start_without_numpy(command):
    loaded = loaded_by(f"from casino.cli import main; main([{command!r}])", input="1\n")
    assert "click" in loaded
    assert "numpy" not in loaded


def test_the_heavy_libraries_are_imported_on_use():
    loaded = loaded_by("import casino.sim, casino.exact, casino.history, casino.plot")
    assert "numpy" in loaded
    assert not loaded & {"scipy", "joblib", "numba", "matplotlib"}


@pytest.mark.parametrize("name", PACKAGES)
def test_each_package_has_all_that_it_lists(name):
    package = importlib.import_module(f"casino.{name}")
    assert package.__all__
    assert [each for each in package.__all__ if not hasattr(package, each)] == []
