from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("line", "events"),
    [
        ("craps pass-line --hours 0.5", 50),
        ("roulette flat --hours 1.5", 60),
        ("CRAPS pass-line --hours 0.1 --pace 120", 12),
        ("roulette flat --hours 0.001", 1),
        ("roulette flat --trailing 30", None),
    ],
)
def test_hours_are_events_at_the_pace_and_a_trailing_stop_needs_none(casino, line, events):
    assert casino(f"solve {line} --json").json["session"]["events"] == events


def test_the_flags_reach_the_session_and_the_game(casino):
    flags = "--floor 900 --hard-floor --trailing 50 --finish-hand --rolls-per-seven 6.3"
    found = casino(f"simulate craps pass-line --events 9 --sessions 20 {flags} --json").json
    wanted = {"hard_floor": True, "trailing": "50", "finish_hand": True}
    assert found["session"].items() >= wanted.items()
    assert found["rules"] == {"rolls_per_seven": "6.3"}


def test_a_replay_takes_a_hard_floor_and_a_trailing_stop(casino):
    Path("spins.txt").write_text("1\n2\n2\n2\n2\n")
    line = "replay roulette martingale spins.txt --sessions 20 --json"
    assert casino(f"{line} --floor 950 --hard-floor").json["final"] == "980"
    assert casino(f"{line} --trailing 10").json["stop"] == "trailing"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--hours 2 --events 5", "--hours or --events"),
        ("--hours 0", "--hours must be more than 0"),
        ("--hours long", "--hours"),
        ("--hard-floor", "needs a floor"),
        ("--finish-hand --target 2000", "needs events"),
        ("--trailing 0.001", "trailing must be in whole chips"),
        ("--rolls-per-seven 7", "not a rule of roulette"),
    ],
)
def test_a_flag_that_makes_no_sense_is_named(casino, flags, message):
    assert message in casino(f"solve roulette flat {flags}").error
