import ast
import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

from casino import core, craps

SOURCE = Path(core.__file__).parents[1]

PACKAGES = "core", "craps", "roulette", "sim", "exact", "history", "search", "plot", "svg", "cli"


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


def imports_of(path):
    """Every module or name that a file imports from the package, for typing too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("casino"):
            yield from ((node.module, alias.name) for alias in node.names)


def test_core_has_no_circle_of_imports_beyond_a_pair():
    files = {
        ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts): path
        for path in (SOURCE / "core").rglob("*.py")
        if path.stem != "__init__"
    }
    reach = {
        name: {each for pair in imports_of(path) for each in (pair[0], ".".join(pair))} & set(files)
        for name, path in files.items()
    }
    for middle in files:
        for reached in reach.values():
            if middle in reached:
                reached |= reach[middle]
    circles = {frozenset(b for b in reach[a] if a in reach[b]) for a in files}
    assert max(map(len, circles)) == 2


@pytest.mark.parametrize("part", ["craps/**/*.py", "roulette/*.py", "core/progressions.py"])
def test_what_is_built_in_uses_only_what_core_exports(part):
    used = {pair for path in SOURCE.glob(part) for pair in imports_of(path)}
    assert used
    for module, name in used:
        if module.startswith("casino.core"):
            assert name in getattr(importlib.import_module(module), "__all__", ()), module
    texts = "".join(path.read_text(encoding="utf-8") for path in SOURCE.glob(part))
    assert set(re.findall(r"(?<![\w.])options\.(\w+)", texts)) <= {
        *core.options.__all__,
        *vars(craps.options),
    }
