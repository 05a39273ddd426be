import csv
import json
import sys
from pathlib import Path

import pytest

from casino import craps, sim
from casino.cli.built_ins import BUILT_IN
from casino.core import Session

SMALL = "--sessions 50 --events 30 --seed 1 --json"


@pytest.mark.parametrize("engine", ["auto", "table"])
def test_simulate_asks_the_library_the_same_question(casino, engine):
    line = "simulate craps pass-line --bankroll 300 --events 200 --sessions 100 --seed 1 --json"
    session = Session(bankroll=300, events=200)
    results = sim.simulate(craps.Game(), craps.strategies.PassLine(10), session, 100, 1)
    assert casino(line, "--engine", engine).json["mean"]["value"] == results.final.mean()


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_listed_strategy_bets_with_its_defaults(casino, name):
    assert name in [each["name"] for each in casino("strategies --json").json]
    for game in [BUILT_IN[name].game] if BUILT_IN[name].game else ["craps", "roulette"]:
        assert casino(f"simulate {game} {name} --sessions 50 --seed 1 --json").json["bets"]


@pytest.mark.parametrize(
    ("line", "bets"),
    [
        ("craps pass-line:stake=5,odds=2", {"pass": "5", "pass odds": "10"}),
        ("craps pass-line --minimum 25", {"pass": "25"}),
        ("craps field:stake=2.50+place:6=18", {"place 6": "18", "field": "2.50"}),
        ("craps place-ladder:numbers=5,stakes=10-15-0", {"place 5": "15"}),
        ("roulette fixed-bets:red=3,split-17-20=1", {"split 17-20": "1", "red": "3"}),
        ("craps press:6=18,schedule=collect-full,up-to=40", {"place 6": "36"}),
        ("roulette triggered:system=paroli,wins=2,length=1,bet=odd", {"odd": "20"}),
        ("roulette flat:bet=00", {"straight 00": "10"}),
        ("roulette martingale:bet=odd,at-maximum=hold --maximum 30", {"odd": "30"}),
    ],
)
def test_a_strategy_takes_options(casino, line, bets):
    made = casino(f"simulate {line} {SMALL}").json["bets"]
    assert {name: stakes["most"] for name, stakes in made.items()} == bets


MINE = """
import attrs
from casino.core import Strategy

def dark(player):
    player.keep("dont pass", 7)

@attrs.frozen
class Sized(Strategy):
    stake: int = 3
    def play(self, player):
        player.keep("field", self.stake)

def broken(player):
    if player.state.point:
        1 / 0

def factory(stake=5):
    print("making one")
    return lambda player: player.keep("yo", stake)

def sized(player, stake=10):
    player.keep("big 6", stake)
"""


@pytest.mark.parametrize(
    ("name", "bet", "stake"),
    [("dark", "dont pass", "7"), ("Sized", "field", "3"), ("Sized:stake=4", "field", "4")],
)
@pytest.mark.parametrize("workers", [1, 2])
def test_a_strategy_comes_from_the_users_file(casino, name, bet, stake, workers):
    Path("mine.py").write_text(MINE)
    made = casino(f"simulate craps mine.py:{name} {SMALL} --workers {workers}").json["bets"]
    assert made == {bet: {"least": stake, "most": stake}}


@pytest.mark.parametrize("workers", [1, 2])
def test_a_fault_in_the_users_file_is_one_line_with_its_place(casino, workers):
    Path("mine.py").write_text(MINE)
    error = casino(f"simulate craps mine.py:broken {SMALL} --workers {workers}").error
    assert "ZeroDivisionError" in error
    assert ", line 16)" in error
    assert "with seed 1" in error


@pytest.mark.parametrize(
    ("name", "bet", "stake"),
    [
        ("factory", "number 11", "5"),
        ("factory:stake=6", "number 11", "6"),
        ("sized:stake=20", "big 6", "20"),
    ],
)
def test_a_function_takes_options_and_what_it_prints_stays_out_of_the_json(
    casino, name, bet, stake
):
    Path("mine.py").write_text(MINE)
    made = json.loads(casino(f"simulate craps mine.py:{name} {SMALL}").out)["bets"]
    assert made == {bet: {"least": stake, "most": stake}}
    assert "did you mean 'stake'" in casino("simulate craps mine.py:Sized:stak=1").error


def test_solve_gives_the_gamblers_ruin(casino):
    answer = casino("solve roulette flat --bankroll 100 --target 200 --json").json
    assert answer["p_target"] == pytest.approx(1 / (1 + (20 / 18) ** 10))


def test_solve_takes_the_arguments_of_simulate(casino):
    answer = casino(f"solve craps field {SMALL} --workers 2 --out pmf.csv").json
    assert answer["mean"] == pytest.approx(1000 - 30 * 10 / 18)
    with open("pmf.csv", newline="") as file:
        assert sum(float(row["chance"]) for row in csv.DictReader(file)) == pytest.approx(1)


def test_compare_ranks_and_says_what_may_be_luck(casino):
    line = "compare roulette flat:bet=red flat:bet=black flat:stake=100 --bankroll 20000 --seed 1"
    compared = casino(line, "--json").json
    assert compared["ranking"][-1] == "flat:stake=100"
    assert [each["within_error"] for each in compared["differences"]] == [True, False]
    assert "within its error" in " ".join(casino(line).out.split())


def test_out_has_a_row_for_each_session(casino):
    summary = casino(f"simulate craps field {SMALL} --out s.csv").json
    with open("s.csv", newline="") as file:
        finals = [float(row["final"]) for row in csv.DictReader(file)]
    assert len(finals) == 50
    assert sum(finals) / 50 == summary["mean"]["value"]


def test_the_pace_sets_the_hours(casino):
    assert casino(f"simulate craps field {SMALL} --pace 60").json["hours"] == 0.5


@pytest.mark.parametrize(
    ("line", "edge"),
    [
        ("craps field", "1/18"),
        ("craps field --payout field-12=3", "1/36"),
        ("craps field --rules downtown --payout field-2=3", "0"),
        ("craps pass --crapless", "373/6930"),
        ("craps buy-4 --commission-on-win yes", "1/60"),
        ("craps place-6 --chip 1 --amount 5", "1/11"),
        ("craps any-7 --weight 3-4=2 --weight 4-3=2", "-1/19"),
        ("roulette red --rules atlantic-city", "1/38"),
        ("roulette red --rules french --zero-rule en-prison", "19/1369"),
        ("roulette red --rules house.toml", "1/13"),
    ],
)
def test_odds_follow_the_chosen_rules(casino, line, edge):
    Path("house.toml").write_text('wheel = "triple zero"\r\n', encoding="utf-16")
    assert casino(f"odds {line} --json").json["bets"][0]["exact_edge"] == edge


def test_the_whole_table_of_odds_is_printed(casino):
    rows = [line.split() for line in casino("odds roulette").out.splitlines()]
    assert ["top", "line", "6:1", "13.16%", "7.895%", "3/38", "1.00", "7.895%", "2.37"] in rows


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate poker flat", "'poker' is not one of"),
        ("simulate craps pas-line", "did you mean 'pass-line'"),
        ("simulate roulette pass-line", "for craps, not for roulette"),
        ("simulate craps pass-line:stak=5", "did you mean 'stake'"),
        ("simulate craps pass-line:5", "as in stake=10"),
        ("simulate craps pass-line:stake=-5", "more than 0"),
        ("simulate craps pass-line:stake=5 --minimum 10", "needs at least 10"),
        ("simulate craps nowhere.py:f", "no file nowhere.py"),
        ("simulate craps flat --bankroll lots", "bankroll must be a finite number"),
        ("simulate craps flat --target 5", "above the bankroll"),
        ("simulate craps flat --wheel european", "--wheel is not a rule of craps"),
        ("simulate craps flat --rules stripp", "did you mean 'strip'"),
        ("simulate craps flat --rules none.toml", "cannot read none.toml"),
        ("simulate craps flat --out no/s.csv", "no folder no"),
        ("simulate craps flat --plot p.gif", ".png"),
        ("simulate craps flat --pace 0", "--pace must be more than 0"),
        ("simulate craps flat --sessions 99000000 --out s.csv", "leave out --out"),
        ("simulate craps flat --floor 0 --max-events 20", "a larger --max-events"),
        ("compare craps flat flat", "two or more different"),
        ("odds craps plase-6", "did you mean 'place 6'"),
    ],
)
def test_an_error_is_one_line_that_names_its_cause(casino, line, cause):
    assert cause in casino(line).error


@pytest.mark.parametrize(
    "command", ["simulate craps flat", "solve craps flat", "compare craps flat field"]
)
@pytest.mark.parametrize(("name", "start"), [("p.png", b"\x89PNG"), ("p.svg", b"<?xml")])
def test_plot_writes_a_picture(casino, command, name, start):
    assert casino(f"{command} {SMALL} --plot {name}").status == 0
    assert Path(name).read_bytes().startswith(start)


def test_plot_without_matplotlib_says_what_to_install(casino, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "pip install matplotlib" in casino("simulate craps flat --plot p.png").error
