import csv
from pathlib import Path

import pytest

from casino import exact, sim

RUN = "simulate roulette flat --events 9 --sessions 30 --seed 1"
TRIP = "--bankroll 10 --events 1 --days 3 --trip-bankroll 20"
# She is short only if she loses on both of the first two days.
P_SHORT = (20 / 38) ** 2


@pytest.mark.parametrize(("which", "rank"), [("worst", 0), ("Typical", 14), ("best", 29)])
def test_the_shown_session_is_the_one_in_the_rows(casino, which, rank):
    shown = casino(f"{RUN} --show {which} --out rows.csv --json").json["shown"]
    finals = [row["final"] for row in csv.DictReader(Path("rows.csv").read_text().splitlines())]
    assert shown["final"] == finals[shown["session"]] == sorted(finals, key=float)[rank]
    assert shown["explanation"][-1] == f"Final equity: {shown['final']}"


@pytest.mark.parametrize("which", ["0", "29", "worst"])
def test_a_session_is_shown_below_the_same_report(casino, which):
    report = casino(RUN).out
    printed = casino(f"{RUN} --show {which}").out
    assert printed.startswith(report)
    assert printed.count("bets 10 on red") == 9


def test_a_strategy_that_logs_to_a_global_is_shown_without_a_python_warning(casino):
    Path("mine.py").write_text(
        "seen = []\ndef logs(player):\n    seen.append(1)\n    player.keep('red', 10)\n"
    )
    ran = casino("simulate roulette mine.py:logs --events 2 --sessions 3 --engine table --show 0")
    assert (ran.status, ran.err) == (0, "")
    assert "Session number 0" in ran.out


def test_a_solved_trip_has_its_closed_form(casino):
    trip = casino(f"solve roulette flat {TRIP} --json").json["trip"]
    assert trip["p_short"] == pytest.approx(P_SHORT)


def test_a_simulated_trip_is_near_its_closed_form(casino):
    short = casino(f"simulate roulette flat {TRIP} --seed 1 --json").json["trip"]["p_short"]
    assert short["value"] == pytest.approx(P_SHORT, abs=4 * short["stderr"])


def test_each_strategy_in_a_comparison_has_its_own_trip(casino):
    ran = casino(f"compare roulette flat flat:bet=17 {TRIP} --seed 1 --json")
    short = {name: each["trip"]["p_short"] for name, each in ran.json["strategies"].items()}
    assert short["flat"]["value"] == pytest.approx(P_SHORT, abs=0.02)
    assert short["flat:bet=17"]["value"] == pytest.approx((37 / 38) ** 2, abs=0.02)


def test_by_default_she_brings_a_bankroll_for_each_day(casino):
    trip = casino("solve roulette flat --bankroll 10 --events 1 --days 3 --json").json["trip"]
    assert (trip["bankroll"], trip["p_short"]) == ("30", 0)
    assert trip["mean"] == pytest.approx(30 * 36 / 38)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{RUN} --show 30", "from 0 to 29"),
        (f"{RUN} --show -1", "worst, typical, best"),
        (f"{RUN} --show median", "worst, typical, best"),
        (f"{RUN} --show best --sessions 20000001", "at most 20,000,000"),
        (f"{RUN} --days 0", "--days"),
        (f"{RUN} --days 1001", "at most 1,000"),
        (f"{RUN} --trip-bankroll 2000", "needs --days"),
        (f"{RUN} --days 2 --trip-bankroll lots", "--trip-bankroll must be a finite number"),
        ("solve roulette flat --days 2 --trip-bankroll 2000.001", "whole chips"),
        ("compare roulette flat paroli --days 2 --trip-bankroll 999", "less than one day's"),
    ],
)
def test_a_bad_value_is_refused_before_the_run(casino, monkeypatch, line, cause):
    monkeypatch.setattr(sim, "simulate", None)
    monkeypatch.setattr(sim, "compare", None)
    monkeypatch.setattr(exact, "solve", None)
    assert cause in casino(line).error
