import pytest

# What 30 wins at true odds, taken and laid.
TRUE_ODDS = [(4, 60, 15), (5, 45, 20), (6, 36, 25), (8, 36, 25), (9, 45, 20), (10, 60, 15)]


def back(table, ann, flat, number):
    """Get 10 on a flat bet to this number, with a point on. Returns the name of its odds."""
    if flat.endswith("pass"):
        ann.bet(flat, 10)
        table.rolls(number)
        return f"{flat} odds"
    table.rolls(5 if number == 4 else 4)
    if flat == "put":
        ann.bet(f"put {number}", 10)
    else:
        ann.bet(flat, 10)
        table.rolls(number)
    return f"{flat} odds {number}"


@pytest.mark.parametrize(("number", "taken", "laid"), TRUE_ODDS)
@pytest.mark.parametrize("flat", ["pass", "come", "put", "dont pass", "dont come"])
def test_odds_win_at_true_odds_and_lose_with_their_flat_bet(sit, flat, number, taken, laid):
    winner, loser, win = (7, number, laid) if "dont" in flat else (number, 7, taken)
    for total, result in (winner, ("win", win)), (loser, ("lose", -30)):
        table, ann = sit()
        odds = back(table, ann, flat, number)
        ann.bet(odds, 30)
        assert table.results(2, 11, 12, total)[odds] == result
        assert ann.bets == {}


@pytest.mark.parametrize(
    ("rule", "flat", "mosts"),
    [
        ("3-4-5", "pass", (30, 40, 50)),
        ("3-4-5", "come", (30, 40, 50)),
        ("3-4-5", "put", (30, 40, 50)),
        ("3-4-5", "dont pass", (60, 60, 60)),
        ("3-4-5", "dont come", (60, 60, 60)),
        (2, "pass", (20, 20, 20)),
        (2, "dont pass", (40, 30, 24)),
        ((2, 2, 2.5), "pass", (20, 20, 25)),
        ((2, 2, 2.5), "dont pass", (40, 30, 30)),
    ],
)
def test_odds_are_a_multiple_of_the_flat_bet_and_a_dont_lays_to_win_it(sit, rule, flat, mosts):
    for number, most in zip((4, 5, 6, 8, 9, 10), mosts + mosts[::-1], strict=True):
        table, ann = sit(odds=rule)
        odds = back(table, ann, flat, number)
        ann.bet(odds, most)
        assert ann.limits(odds).most == most
        assert ann.refusal(odds, "0.01").reason == "above_maximum"


@pytest.mark.parametrize(
    ("point", "most", "win"), [(2, 10, 60), (3, 20, 60), (11, 20, 60), (12, 10, 60)]
)
def test_crapless_odds_go_on_down_to_2_and_1_times(sit, point, most, win):
    table, ann = sit(crapless=True)
    back(table, ann, "pass", point)
    assert ann.limits("pass odds").most == most
    ann.bet("pass odds", most)
    assert table.results(point)["pass odds"] == ("win", win)


def test_a_house_with_odds_of_0_takes_none(sit):
    table, ann = sit(odds=0)
    back(table, ann, "pass", 4)
    assert ann.refusal("pass odds", 1).reason == "above_maximum"
    assert "pass odds" not in ann.legal_bets()


@pytest.mark.parametrize("amount", [1, 50])
def test_the_tables_minimum_and_maximum_do_not_bind_odds(sit, amount):
    table, ann = sit(minimum=10, maximum=10)
    assert ann.refusal(back(table, ann, "pass", 6), amount) is None


def test_odds_wait_for_a_point(ann):
    ann.keep({"pass": 10, "dont pass": 10})
    assert ann.refusal("pass odds", 10).reason == "wrong_time"
    assert ann.refusal("dont pass odds", 10).reason == "wrong_time"


@pytest.mark.parametrize(
    "odds", ["pass odds", "dont pass odds", "come odds 6", "dont come odds 6", "put odds 6"]
)
def test_odds_need_their_flat_bet(table, ann, odds):
    table.rolls(6)
    assert ann.refusal(odds, 10).reason == "needs_base_bet"


def test_raising_the_flat_bet_makes_room_for_more_odds(table, ann):
    back(table, ann, "pass", 4)
    ann.bet("pass", 5)
    assert ann.limits("pass odds").most == 45


def test_odds_can_come_down_from_behind_a_contract(table, ann):
    ann.bet(back(table, ann, "pass", 4), 30)
    ann.take_down("pass odds")
    assert (ann.bets, ann.bankroll) == ({"pass": 10}, 990)


@pytest.mark.parametrize("flat", ["come", "put"])
@pytest.mark.parametrize(("total", "result"), [(9, ("win", 10)), (7, ("lose", -10))])
def test_come_and_put_odds_are_off_on_a_come_out_and_go_back(table, ann, flat, total, result):
    odds = back(table, ann, flat, 9)
    ann.bet(odds, 20)
    table.rolls(4)
    assert not ann.is_working(odds)
    assert table.results(total) == {f"{flat} 9": result, odds: ("returned", 0)}
    assert (ann.bets, ann.bankroll) == ({}, 1000 + result[1])


def test_odds_that_are_off_stay_while_their_flat_bet_does(table, ann):
    ann.bet(back(table, ann, "come", 9), 20)
    table.rolls(4)
    ann.bet("pass", 10)
    assert table.results(11) == {"pass": ("win", 10)}
    assert ann.bets == {"come 9": 10, "come odds 9": 20}


@pytest.mark.parametrize(("total", "result"), [(9, ("win", 30)), (7, ("lose", -20))])
def test_come_odds_can_be_called_on_for_a_come_out(table, ann, total, result):
    ann.bet(back(table, ann, "come", 9), 20)
    ann.set_working("come odds 9", True)
    assert table.results(4, total)["come odds 9"] == result


def test_dont_come_odds_work_on_a_come_out(table, ann):
    ann.bet(back(table, ann, "dont come", 9), 30)
    assert table.results(4, 7)["dont come odds 9"] == ("win", 20)


@pytest.mark.parametrize("flat", ["pass", "come", "put", "dont pass", "dont come"])
@pytest.mark.parametrize("total", [9, 7])
def test_odds_called_off_go_back_when_the_flat_bet_is_decided(table, ann, flat, total):
    odds = back(table, ann, flat, 9)
    ann.bet(odds, 30)
    ann.set_working(odds, False)
    assert table.results(total)[odds] == ("returned", 0)


def test_odds_do_not_pass_to_the_next_come_bet_on_that_number(table, ann):
    ann.bet(back(table, ann, "come", 9), 40)
    ann.set_working("come odds 9", False)
    ann.bet("come", 5)
    table.rolls(9)
    assert (ann.bets, ann.equity) == ({"come 9": 5}, 1010)


@pytest.mark.parametrize(
    ("flat", "name"), [("dont pass", "dont pass"), ("dont come", "dont come 9")]
)
@pytest.mark.parametrize(("lowered_by", "stakes"), [(2, [8, 45]), (5, [5, 30]), (10, [])])
def test_lowering_a_dont_bet_returns_the_odds_above_the_limit(
    table, ann, flat, name, lowered_by, stakes
):
    ann.bet(back(table, ann, flat, 9), 45)
    ann.take_down(name, lowered_by)
    assert (list(ann.bets.values()), ann.bankroll) == (stakes, 1000 - sum(stakes))


def test_odds_are_under_way_but_never_a_contract(table, ann):
    ann.bet("pass", 10)
    table.rolls(4)
    odds = table.game.bet("pass odds")
    assert odds.under_way(table.state)
    assert not odds.is_contract(table.state)


def test_the_most_odds_are_rounded_down_to_a_chip(sit):
    table, ann = sit(chip=1, odds=2.5)
    ann.bet("pass", 5)
    table.rolls(6)
    assert ann.limits("pass odds").most == 12
    assert ann.legal_bets()["pass odds"].most == 12
