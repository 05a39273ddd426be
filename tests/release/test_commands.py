"""A script that calls a release's command line still runs, and still finds its keys."""

from functools import cache

import pytest

from . import commands
from .records import Keys, differences, each_pinned


@pytest.fixture(scope="module")
def options():
    return {each["name"]: each["options"] for each in commands.ask("strategies")}


# Releases share most of their reports, and each need be made only once.
@cache
def keys_of(line):
    return set(commands.key_paths(commands.ask(line)))


@each_pinned("commands.json")
def test_a_command_keeps_its_arguments_and_flags(release, name, pinned):
    old, new = pinned["arguments"], commands.arguments(name)
    assert len(new) >= len(old)
    for was, now in zip(old, new, strict=False):
        assert now in (was, f"[{was}]", f"{was}...", f"[{was}]...")
    assert all(added.startswith("[") for added in new[len(old) :])
    assert not set(pinned["flags"]) - set(commands.flags(name))


@each_pinned("strategies.json")
def test_a_built_in_strategy_keeps_its_options(release, name, pinned, options):
    assert not list(differences(pinned, Keys(options[name])))


@each_pinned("json-keys.json")
def test_json_keeps_its_keys(release, name, pinned, logs, monkeypatch):
    monkeypatch.chdir(logs)
    assert not set(pinned) - keys_of(name)
