"""Every example in the README, the manual and the docstrings is run.

A page is run in an empty folder. A code block with a file's name as its caption is written there
first; then its ``>>>`` examples and its ``console`` blocks are checked, with ``...`` for anything.
"""

import doctest
import importlib
import os
import pkgutil
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import matplotlib.pyplot
import pytest

import casino
from casino import craps

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.rst", *sorted((ROOT / "docs").rglob("*.rst"))]
BLOCK = re.compile(
    r"^\.\. code(?:-block)?:: (\w+)\n(?: +:caption: (.+)\n)?\n((?: +.*\n|\n)+)", re.M
)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(language, name, dedent(body).rstrip() + "\n") for language, name, body in found]


def commands(page):
    consoles = "".join(body for language, _, body in blocks(page) if language == "console")
    return [each.split("\n", 1) for each in re.split(r"^\$ ", consoles, flags=re.M)[1:]]


def pages(keep):
    return [pytest.param(page, id=str(page.relative_to(ROOT))) for page in PAGES if keep(page)]


@pytest.fixture
def folder(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for _, name, body in blocks(page):
        if name:
            Path(name).write_text(body, encoding="utf-8")
    matplotlib.use("agg")
    yield
    matplotlib.pyplot.close("all")


@pytest.mark.parametrize("page", pages(lambda page: ">>>" in page.read_text(encoding="utf-8")))
@pytest.mark.usefixtures("folder")
def test_python_examples_give_what_they_show(page):
    failed, tried = doctest.testfile(str(page), False, optionflags=FLAGS, encoding="utf-8")
    assert tried
    assert not failed


@pytest.mark.parametrize("page", pages(commands))
@pytest.mark.usefixtures("folder")
def test_commands_print_what_they_show(page):
    for command, shown in commands(page):
        ran = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8")
        assert (ran.returncode, ran.stderr) == (0, "")
        assert doctest.OutputChecker().check_output(shown, ran.stdout, FLAGS), ran.stdout


def test_the_readmes_test_command_is_the_one_that_ci_runs():
    shell = "".join(body for language, _, body in blocks(PAGES[0]) if language == "sh")
    (command,) = (line for line in shell.splitlines() if "nox -s tests" in line)
    assert command in (ROOT / ".ci/run").read_text()


def scene():
    """What the examples in docstrings take for granted."""
    table = craps.Table()
    return {"craps": craps, "table": table, "ann": table.add_player("Ann", 1000)}


def test_docstring_examples_give_what_they_show():
    names = (module.name for module in pkgutil.walk_packages(casino.__path__, "casino."))
    results = [doctest.testmod(importlib.import_module(name), extraglobs=scene()) for name in names]
    assert sum(result.attempted for result in results)
    assert not any(result.failed for result in results)
