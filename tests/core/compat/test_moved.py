"""A module of an earlier release can still be imported by the path that it had."""

import subprocess
import sys
from importlib import import_module
from inspect import ismodule
from pkgutil import resolve_name

import pytest

from casino.core._compat import moved


@pytest.mark.parametrize(("old", "new"), moved.NAMES.items())
def test_a_renamed_class_answers_to_its_old_name(old, new):
    assert resolve_name(old) is resolve_name(new)


@pytest.mark.parametrize(("old", "new"), moved.MODULES.items())
def test_a_moved_module_shows_all_that_its_successor_has(old, new):
    for name, each in vars(import_module(new)).items():
        if not name.startswith("_") and not ismodule(each):
            assert getattr(import_module(old), name) is each
    assert not hasattr(import_module(old), "no_such_name")


@pytest.mark.parametrize(
    "statement",
    [
        "from casino.core.layout import Wager",
        "from casino.core import dealer; dealer.restake",
        "import casino.sim.estimate; casino.sim.estimate.Estimate",
    ],
)
def test_an_old_path_works_as_the_first_import(statement):
    assert subprocess.run([sys.executable, "-c", statement], check=False).returncode == 0


def test_a_path_that_never_was_is_not_found():
    with pytest.raises(ModuleNotFoundError):
        import_module("casino.core.croupier")
