import os
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import casino as package
from casino import craps

unix = pytest.mark.skipif(os.name != "posix", reason="a Unix shell, and links")
CASINO = [sys.executable, "-m", "casino"]
SOLVE = "solve roulette flat --events 2"


@pytest.fixture(autouse=True)
def _same_package(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(package.__file__).parents[1]))


@contextmanager
def playing(save):
    """Another process, which has saved and is waiting for a move."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*CASINO, "play", "craps", "--save", save], text=True, **pipes) as game:
        assert any(line.startswith("Player:") for line in game.stdout)
        yield game


def bankroll(save):
    return craps.Table.loads(Path(save).read_text()).players["Player"].bankroll


def test_a_second_game_on_one_save_is_refused(casino):
    with playing("t.json") as first:
        assert "in use" in casino("play craps --save t.json", typed="chips 7\n").error
        Path("t.json").unlink()
        assert "in use" in casino("play craps --save t.json").error
        assert "Saved" in first.communicate("chips 50\n")[0]
    assert bankroll("t.json") == 1050
    assert os.listdir() == ["t.json"]


@unix
@pytest.mark.parametrize("link", [Path.hardlink_to, Path.symlink_to])
def test_a_link_is_the_same_save(casino, link):
    casino("play craps --save t.json")
    link(Path("other.json"), "t.json")
    with playing("t.json"):
        assert "in use" in casino("play craps --save other.json").error


def test_a_crash_leaves_the_save_free(casino):
    with playing("t.json") as first:
        first.kill()
    assert "Saved" in casino("play craps --save t.json", typed="chips 7\n").out
    assert bankroll("t.json") == 1007


@pytest.mark.parametrize("typed", ["chips 50\n", "quit\n"])
def test_what_another_program_wrote_is_kept(casino, typed):
    casino("play craps --bankroll 77 --save theirs.json")
    with playing("t.json") as game:
        Path("theirs.json").replace("t.json")
        out, err = game.communicate(typed)
    assert "changed by another program" in err
    assert "Saved" not in out
    assert bankroll("t.json") == 77


@unix
def test_a_save_cannot_also_take_what_is_printed(casino):
    casino("play craps --save t.json")
    line = f"{shlex.join(CASINO)} play craps --save t.json >> t.json"
    ran = subprocess.run(line, shell=True, input="", capture_output=True, text=True)
    assert "file of its own" in ran.stderr
    assert bankroll("t.json") == 1000


@unix
@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("/dev/stdout > f", "{rows}{report}"),
        ("/dev/stdout >> f", "old{rows}{report}"),
        ("/dev/stdout | cat > f", "{rows}{report}"),
        ("f > f", "{rows}{report}"),
        ("/dev/stderr 2>> f", "old{rows}"),
        ("/dev/fd/3 3>> f", "old{rows}"),
        ("/dev/fd/3 3> f > f", "{rows}{report}"),
        ("/dev/stdin < f", "old"),
    ],
)
def test_rows_and_report_can_share_a_stream(casino, ending, expected):
    report = casino(f"{SOLVE} --out rows.csv").out
    Path("f").write_text("old")
    subprocess.run(f"{shlex.join(CASINO)} {SOLVE} --out {ending}", shell=True, capture_output=True)
    assert Path("f").read_text() == expected.format(
        rows=Path("rows.csv").read_text(), report=report
    )


def test_a_picture_is_not_drawn_over_the_rows(casino):
    assert "both name" in casino(f"{SOLVE} --out f.svg --plot ./f.svg").error


def test_empty_rules_are_refused(casino):
    Path("house.toml").touch()
    assert "house.toml: the rules file is empty" in casino("odds craps --rules house.toml").error
    assert "--rules is empty" in casino("odds craps --rules", "").error
