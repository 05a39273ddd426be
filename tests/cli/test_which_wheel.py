"""With no wheel named, ``fairness`` tests the one that the log shows."""

from pathlib import Path

import pytest

POCKETS = [str(number) for number in range(37)]


def write(spins):
    Path("log.txt").write_text("\n".join(spins))


@pytest.mark.parametrize(
    ("zeros", "wheel"), [([], "european"), (["00"], "american"), (["00", "000"], "triple zero")]
)
def test_an_even_log_of_any_wheel_is_fair(casino, zeros, wheel):
    write((POCKETS + zeros) * 60)
    answer = casino("fairness roulette log.txt --json").json
    assert (answer["wheel_shown"]["wheel"], answer["suspect"]) == (wheel, False)
    (note,) = answer["wheel_shown"]["notes"]
    assert "spreadsheets turn 00 into 0" in note
    assert casino("fairness roulette log.txt").out.startswith(note[:40])


@pytest.mark.parametrize(
    "house",
    ["roulette --wheel american", "roulette --rules strip", "roulette --rules a.toml", "a.py:game"],
)
def test_a_named_wheel_is_tested_whatever_the_log_shows(casino, house):
    write(POCKETS * 60)
    Path("a.toml").write_text('game = "roulette"')
    Path("a.py").write_text("from casino import roulette\ngame = roulette.Game()")
    answer = casino(f"fairness {house} log.txt --json").json
    assert "wheel_shown" not in answer
    assert answer["suspect"]
    assert "00 never came" in answer["notes"][0]


def test_other_options_are_kept_and_may_need_a_larger_wheel(casino):
    write(POCKETS * 60 + ["17"] * 60)
    assert not casino("fairness roulette log.txt --weight 17=2 --json").json["suspect"]
    out = casino("fairness roulette log.txt --weight 00=2").out
    assert out.startswith("Testing the American wheel, because the other options need it")


def test_a_short_log_cannot_tell_the_wheel(casino):
    write(POCKETS)
    assert f"{(37 / 38) ** 37:.0%} of American logs" in casino("fairness roulette log.txt").out


def test_a_doubled_zero_is_pointed_out_with_a_way_to_test_it(casino):
    write([*POCKETS, "0"] * 60)
    answer = casino("fairness roulette log.txt --json").json
    assert answer["suspect"]
    flags = answer["wheel_shown"]["notes"][-1].partition("give ")[2].rstrip(".")
    assert casino(f"fairness roulette log.txt {flags} --json").json["p_value"] == 1
