import os
import subprocess
import sys
import threading
from importlib.metadata import version

import pytest

from casino.cli import output

PROGRAM = [sys.executable, "-m", "casino"]


def test_the_version_is_the_packages(casino):
    assert casino("--version").out == f"casino, version {version('casino-games')}\n"


def test_with_no_command_it_helps(casino):
    assert "simulate" in casino("").out


def test_a_seed_repeats_the_rounds(casino):
    one, other, again = (casino(f"rounds --seed {seed}", typed="9\n").out for seed in (1, 2, 1))
    assert one == again != other


def test_rounds_ends_with_a_message_when_the_input_does():
    ran = subprocess.run([*PROGRAM, "rounds"], input="abc\n", capture_output=True, text=True)
    assert ran.returncode == 1
    assert ran.stderr == "The input ended before a number of rounds was given.\n"


@pytest.mark.parametrize("command", ["rounds", "strategies", "--help"])
def test_a_closed_pipe_ends_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run(
        [*PROGRAM, command], input=b"9999\n", stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (141, b"")


def test_a_report_survives_a_plain_ascii_terminal():
    line = [*PROGRAM, "simulate", "craps", "flat", "--sessions", "9"]
    ran = subprocess.run(line, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_the_histogram_is_for_terminals(casino, monkeypatch):
    line = "solve roulette flat --wheel european --events 1"
    assert "\N{FULL BLOCK}" not in casino(line).out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    # 19 and 18 pockets in 37, with the longer bar 50 wide.
    bars = [row.split()[-2:] for row in casino(line).out.splitlines() if "\N{FULL BLOCK}" in row]
    assert bars == [["51.4%", "\N{FULL BLOCK}" * 50], ["48.6%", "\N{FULL BLOCK}" * 47]]


def test_the_progress_bar_is_for_terminals(capsys, monkeypatch):
    with output.progress_bar(10) as progress:
        assert progress is None
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(output, "PATIENCE", 0)
    with output.progress_bar(10) as progress:
        for timer in threading.enumerate():
            if isinstance(timer, threading.Timer):
                timer.join()
        progress(5)
    assert "50%" in capsys.readouterr().err
