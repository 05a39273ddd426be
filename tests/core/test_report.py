"""What happened, for a person to read and for a browser."""

import json

import pytest

from casino import craps, roulette


@pytest.fixture
def report(table, ann):
    ann.keep({"pass": 10, "place 6": 12, "hard 6": 1, "small": 2})
    table.roll(2, 2)
    ann.keep({"come": 15, "field": 10})
    return table.roll(2, 4)


def through_json(record):
    data = record.to_dict()
    assert json.loads(json.dumps(data)) == data
    return data


def test_a_report_reads_as_the_dealer_would_say_it(report):
    assert str(report).splitlines() == [
        "Roll 2: 2-4 (easy 6), the point is still 4",
        "  Ann: come for 15 travels to come 6",
        "  Ann: place 6 for 12 wins 14 and stays up",
        "  Ann: hard 6 for 1 loses 1",
        "  Ann: field for 10 loses 10",
    ]
    assert "place 6 for 12 wins 14" in repr(report)


def test_pushes_returns_and_prisons_read_well_too(table, ann):
    ann.bet("dont pass", 10)
    assert str(*table.roll(6, 6).settlements) == "Ann: dont pass for 10 pushes"
    ann.bet("field", 10)
    assert str(*ann.leave()) == "Ann: field for 10 is returned"
    wheel = roulette.Table(roulette.Game(zero_rule="en prison"))
    wheel.add_player("Bob", 5).bet("red", 2.5)
    assert str(*wheel.spin(0).settlements) == "Bob: red for 2.50 is imprisoned"


def test_tables_and_players_read_well_at_the_prompt(table, ann):
    ann.keep({"pass": 10, "place 6": 12})
    table.add_player("Bob", 50)
    assert str(table).splitlines() == [
        "craps (minimum=10, maximum=500, chip=1) after 0 rolls, coming out",
        "  Ann: 178 in hand; pass 10, place 6 12 (off)",
        "  Bob: 50 in hand; no bets",
    ]
    table.roll(2, 2)
    assert "after 1 roll, the point is 4; players: Ann, Bob" in repr(table)
    assert repr(ann) == "<Player Ann: 178 in hand; pass 10, place 6 12>"


def test_a_report_is_frozen(report):
    with pytest.raises(AttributeError):
        report.number = 3
    with pytest.raises(AttributeError):
        report.settlements[0].net = 100


def test_a_report_goes_to_a_browser_with_its_money_as_strings(report):
    data = through_json(report)
    assert (data["number"], data["hand_ended"], data["event"]["faces"]) == (2, False, [2, 4])
    assert data["before"]["point"] == data["after"]["point"] == 4
    assert data["settlements"][1] == {
        "player": "Ann",
        "bet": "place 6",
        "placed_as": "place 6",
        "result": "win",
        "stake": "12",
        "net": "14",
        "becomes": "place 6",
    }


def test_a_table_goes_to_a_browser_with_all_that_it_needs_to_draw(table, report):
    data = through_json(table)
    assert (data["game"], data["state"]["point"], data["report"]) == ("craps", 4, report.to_dict())
    (ann,) = data["players"]
    assert (ann["name"], ann["bankroll"], ann["equity"]) == ("Ann", "164", "203")
    assert list(ann["bets"]) == ["pass", "come 6", "place 6", "small"]
    assert ann["bets"]["small"] == {
        "stake": "2",
        "working": True,
        "can_take_down": False,
        "progress": [4, 6],
    }


@pytest.mark.parametrize(("kind", "event"), [(craps.Table, "2-2"), (roulette.Table, "17")])
def test_a_browser_learns_nothing_of_the_random_stream(kind, event):
    one, other = kind(seed=1), kind(seed=2)
    assert through_json(one.play(event)) == through_json(other.play(event))
    assert through_json(one) == through_json(other)


def test_limits_print_and_go_to_a_browser(ann):
    assert str(ann.limits("place 6")) == "10 to 500, best in units of 6"
    unlimited = craps.Table().add_player("Bob", 5).limits("place 6")
    assert through_json(unlimited) == {"least": "0.01", "most": None, "unit": "0.06"}
