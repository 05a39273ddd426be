from pathlib import Path

import pytest

RED = "sweep roulette flat --events 1 --exact --json"


def nets(ran):
    return {tuple(row["point"].values()): row["net"] for row in ran.json["rows"]}


def test_an_option_of_the_game_the_strategy_and_the_session(casino):
    ran = casino(f"{RED} --vary wheel=american,european --vary stake=10:20:10 --vary events=1,3")
    assert nets(ran) == pytest.approx(
        {
            (wheel, stake, spins): -stake * spins * edge
            for wheel, edge in (("american", 2 / 38), ("european", 1 / 37))
            for stake in (10, 20)
            for spins in (1, 3)
        }
    )


def test_a_range_of_decimals_includes_its_end(casino):
    assert list(nets(casino(f"{RED} --vary stake=0.1:0.3:0.1"))) == [("0.1",), ("0.2",), ("0.3",)]


def test_a_preset_varies_under_the_other_flags(casino):
    ran = casino(f"{RED} --minimum 37 --vary rules=european,french")
    assert nets(ran) == pytest.approx({("european",): -1, ("french",): -0.5})


def test_a_line_of_the_pay_table_takes_odds(casino):
    line = "sweep craps field:stake=36 --events 1 --exact --json --vary"
    ran = casino(line, "payout.field 12=2:1,3:1")
    assert nets(ran) == pytest.approx({("2:1",): -2, ("3:1",): -1})


def test_one_part_of_a_sum_varies_alone(casino):
    ran = casino("sweep roulette flat+flat:bet=odd --events 1 --exact --json --vary 2.stake=9,28")
    assert nets(ran) == pytest.approx({(9,): -1, (28,): -2})


def test_an_option_of_a_users_function_and_a_varied_stop_is_the_only_one(casino):
    Path("mine.py").write_text("def red(player, size=1):\n    player.keep('red', size)\n")
    line = "sweep roulette mine.py:red --bankroll 100 --exact --json --rank p_target"
    found = casino(f"{line} --vary size=1,100 --vary target=200").json
    assert (found["best"]["size"], found["value"]) == (100, pytest.approx(18 / 38))
    assert found["rows"][1]["mean_events"] > 200


def test_the_report_the_csv_and_the_picture(casino):
    line = "sweep craps pass-line --events 9 --sessions 50 --top 2 --out rows.csv --plot map.svg"
    ran = casino(f"{line} --vary stake=10,25 --vary floor=900:1000:50")
    assert "On fresh dice" in ran.out
    assert "stake 10, floor 1000 and 1 more" in ran.out
    assert len(Path("rows.csv").read_text().splitlines()) == 7
    assert "<svg" in Path("map.svg").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--vary odds=1,2", "write game.odds or strategy.odds"),
        ("--vary stak=1,2", "did you mean 'stake'"),
        ("--vary wheel=european", "choose from"),
        ("--vary stake", "write --vary stake=10,25"),
        ("--vary stake=20:10:5", "upwards"),
        ("--vary stake=1:9:0", "upwards"),
        ("--vary stake=1:999999999", "at most 100,000"),
        ("--vary stake=5 --vary strategy.stake=6", "varied twice"),
        ("--vary stake=5 --rank p_target", "give the session a target"),
        ("--vary stake=lots", "every point failed"),
    ],
)
def test_a_bad_sweep_says_why(casino, words, message):
    assert message in casino(f"sweep craps pass-line {words}").error


def test_compare_ranks_by_another_figure(casino):
    line = "compare roulette flat flat:stake=50 --events 5 --sessions 200 --seed 1 --json"
    assert casino(f"{line} --rank stdev").json["ranking"][0] == "flat"
    assert casino(f"{line} --rank stdev --highest").json["ranking"][0] == "flat:stake=50"
