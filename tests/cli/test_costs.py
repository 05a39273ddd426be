import pytest

ASKED = "--events 10 --sessions 50 --seed 1 --by-bet"
FIELD = {"field": pytest.approx({"wagered": 90, "loss": 5, "edge": 1 / 18})}


@pytest.mark.parametrize("command", ["simulate", "solve"])
def test_by_bet_adds_a_table(casino, command):
    line = f"{command} craps field:stake=9 {ASKED}"
    assert casino(line, "--json").json["by_bet"] == FIELD
    assert "field 90.00 5.00 5.556%" in " ".join(casino(line).out.split())
    assert "by_bet" not in casino(line.removesuffix("--by-bet"), "--json").json


def test_a_comparison_has_a_table_for_each_strategy(casino):
    line = f"compare craps field:stake=9 pass-line {ASKED}"
    strategies = casino(line, "--json").json["strategies"]
    assert strategies["field:stake=9"]["by_bet"] == FIELD
    assert list(strategies["pass-line"]["by_bet"]) == ["pass"]
    assert "\npass-line\nBet " in casino(line).out


def test_the_long_run_has_a_command(casino):
    found = casino("long-run roulette flat:stake=19 --pace 30 --json").json
    assert (found["exact_edge"], found["per_event"], found["loss_per_hour"]) == ("1/19", 1, 30)
    assert "40.00 at 40 spins an hour" in casino("long-run roulette flat:stake=19").out


@pytest.mark.parametrize("strategy", ["martingale", "share-of-bankroll"])
def test_what_has_no_long_run_is_sent_to_another_command(casino, strategy):
    assert "casino solve" in casino(f"long-run roulette {strategy}").error
