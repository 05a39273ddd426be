import ast
import importlib
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import casino
from casino import core, craps, roulette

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
    settings = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    contracts = settings["tool"]["importlinter"]["contracts"]
    assert f"{len(contracts)} kept, 0 broken" in ran.stdout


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


def test_the_top_package_imports_each_of_the_others_on_first_use():
    loaded = loaded_by("import casino; dir(casino); casino.craps.Table()")
    assert "casino.craps" in loaded
    assert not loaded & {"casino.roulette", "casino.sim", "casino.cli", "numpy"}


def test_the_top_package_lists_every_public_package():
    folders = {path.parent.name for path in SOURCE.glob("[a-z]*/__init__.py")}
    assert folders == set(PACKAGES)
    loaded_by(f"import casino; assert set(dir(casino)) >= {folders}")
    with pytest.raises(AttributeError, match="no attribute 'crabs'"):
        _ = casino.crabs


@pytest.mark.parametrize("game", [craps, roulette])
def test_a_game_exports_the_outcome_and_the_refusal(game):
    assert game.Outcome is core.Outcome
    assert game.BetRefused is core.BetRefused


def imports_of(path):
    """Every module or name that a file imports from the package, for typing too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("casino"):
            yield from ((node.module, alias.name) for alias in node.names)


def import_graph(package):
    """Each module of a package, with the modules of that package that it imports."""
    paths = {}
    for path in (SOURCE / package).rglob("*.py"):
        parts = path.relative_to(SOURCE.parent).with_suffix("").parts
        paths[".".join(parts).removesuffix(".__init__")] = path

    graph = {}
    for importer, path in paths.items():
        graph[importer] = set()
        for module, name in imports_of(path):
            if f"{module}.{name}" in paths:
                graph[importer].add(f"{module}.{name}")
            elif module in paths:
                graph[importer].add(module)
    return graph


def circles_in(graph):
    """The groups of modules in which each imports every other, directly or not."""
    # Warshall's algorithm: whatever reaches a module also reaches all that the module does.
    reaches = {module: set(imported) for module, imported in graph.items()}
    for middle in graph:
        for reached in reaches.values():
            if middle in reached:
                reached |= reaches[middle]

    circles = set()
    for module, reached in reaches.items():
        if module in reached:
            circles.add(frozenset(other for other in reached if module in reaches[other]))
    return circles


def test_a_circle_is_found_without_the_modules_that_only_lead_to_it():
    graph = {"a": {"b"}, "b": {"c"}, "c": {"d"}, "d": {"b", "e"}, "e": set()}
    assert circles_in(graph) == {frozenset("bcd")}


@pytest.mark.parametrize("game", ["craps", "roulette"])
def test_a_game_has_no_circle_of_imports(game):
    graph = import_graph(game)
    assert f"casino.{game}.game" in graph[f"casino.{game}.table"]
    assert not circles_in(graph)


def test_core_has_no_circle_of_imports_beyond_a_pair():
    for circle in circles_in(import_graph("core")):
        assert len(circle) <= 2, sorted(circle)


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
