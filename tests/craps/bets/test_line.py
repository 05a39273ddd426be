"""Pass, come and put, and their don't sides."""

import pytest

POINTS = (4, 5, 6, 8, 9, 10)
WIN, LOSE, PUSH, TRAVEL = ("win", 10), ("lose", -10), ("push", 0), ("travel", 0)
FIRST_ROLL = [(2, LOSE, WIN), (3, LOSE, WIN), (7, WIN, LOSE), (11, WIN, LOSE), (12, LOSE, PUSH)]


@pytest.mark.parametrize(("total", "do", "dont"), FIRST_ROLL)
@pytest.mark.parametrize(("bet", "before"), [("pass", ()), ("come", (4,))])
def test_a_first_roll_decides_both_sides_and_they_come_down(
    table, ann, bet, before, total, do, dont
):
    table.rolls(*before)
    ann.keep({bet: 10, f"dont {bet}": 10})
    assert table.results(total) == {bet: do, f"dont {bet}": dont}
    assert (ann.bets, ann.bankroll) == ({}, 1000 + do[1] + dont[1])


@pytest.mark.parametrize(("total", "result"), [(2, PUSH), (3, WIN), (12, WIN)])
@pytest.mark.parametrize(("bet", "before"), [("dont pass", ()), ("dont come", (4,))])
def test_a_house_may_bar_the_2_instead(sit, bet, before, total, result):
    table, ann = sit(bar=2)
    table.rolls(*before)
    ann.bet(bet, 10)
    assert table.results(total) == {bet: result}


@pytest.mark.parametrize("point", POINTS)
@pytest.mark.parametrize("made", [True, False])
def test_with_a_point_on_only_the_point_or_a_7_decides_the_line(table, ann, point, made):
    ann.keep({"pass": 10, "dont pass": 10})
    for total in (point, *(n for n in range(2, 13) if n not in (point, 7))):
        assert table.results(total) == {}
    assert table.results(point if made else 7) == {
        "pass": WIN if made else LOSE,
        "dont pass": LOSE if made else WIN,
    }


@pytest.mark.parametrize("number", POINTS)
@pytest.mark.parametrize("made", [True, False])
def test_come_bets_travel_and_wait_for_their_own_number(table, ann, number, made):
    table.rolls(6)
    ann.keep({"come": 10, "dont come": 10})
    assert table.results(number) == {"come": TRAVEL, "dont come": TRAVEL}
    assert ann.bets == {f"come {number}": 10, f"dont come {number}": 10}
    assert table.results(2, 3, 11, 12, number if made else 7) == {
        f"come {number}": WIN if made else LOSE,
        f"dont come {number}": LOSE if made else WIN,
    }
    assert [done.placed_as for done in ann.settlements] == ["come", "dont come"]


def test_the_7_that_takes_the_come_bets_on_numbers_wins_the_one_in_the_box(table, ann):
    table.rolls(4)
    for total in (5, 9, 7):
        ann.bet("come", 10)
        results = table.results(total)
    assert results == {"come": WIN, "come 5": LOSE, "come 9": LOSE}


@pytest.mark.parametrize(("bet", "result"), [("come", WIN), ("dont come", LOSE)])
def test_the_bet_on_a_number_is_settled_before_the_next_travels_there(table, ann, bet, result):
    table.rolls(4)
    ann.bet(bet, 10)
    table.rolls(9)
    ann.bet(bet, 25)
    assert table.results(9) == {bet: TRAVEL, f"{bet} 9": result}
    assert ann.bets == {f"{bet} 9": 25}


@pytest.mark.parametrize(
    ("rolls", "bet", "reason"),
    [
        ((4,), "pass", "wrong_time"),
        ((4,), "dont pass", "wrong_time"),
        ((), "come", "wrong_time"),
        ((), "dont come", "wrong_time"),
        ((4,), "come 6", "needs_base_bet"),
        ((4,), "dont come 6", "wrong_time"),
    ],
)
def test_a_line_bet_can_be_started_only_in_its_time(table, ann, rolls, bet, reason):
    table.rolls(*rolls)
    assert ann.refusal(bet, 10).reason == reason


@pytest.fixture
def _under_way(table, ann):
    ann.keep({"pass": 10, "dont pass": 10})
    table.rolls(4)
    ann.keep({"come": 10, "dont come": 10, "put 9": 10})
    table.rolls(6)


@pytest.mark.usefixtures("_under_way")
@pytest.mark.parametrize("bet", ["pass", "come 6", "put 9"])
@pytest.mark.parametrize("amount", [5, None])
def test_a_bet_with_the_dice_may_be_raised_but_never_lowered(ann, refused, bet, amount):
    assert not ann.can_take_down(bet)
    assert refused(ann.take_down, bet, amount) == "contract_bet"
    ann.bet(bet, 5)
    assert ann.bets[bet] == 15


@pytest.mark.usefixtures("_under_way")
@pytest.mark.parametrize("bet", ["dont pass", "dont come 6"])
def test_a_dont_bet_may_be_lowered_but_never_raised(ann, bet):
    ann.take_down(bet, 4)
    assert ann.bets[bet] == 6
    assert ann.refusal(bet, 4).reason == "wrong_time"
    ann.take_down(bet)
    assert bet not in ann.bets


@pytest.mark.parametrize(("bet", "before"), [("pass", ()), ("come", (4,))])
def test_a_line_bet_may_come_down_until_it_has_a_point(table, ann, bet, before):
    table.rolls(*before)
    ann.bet(bet, 10)
    ann.take_down(bet)
    assert (ann.bets, ann.bankroll) == ({}, 1000)


@pytest.mark.parametrize("before", [(), (4,)])
@pytest.mark.parametrize(
    ("total", "results"), [(6, {"put 6": WIN}), (7, {"put 6": LOSE}), (11, {}), (2, {})]
)
def test_a_put_bet_goes_straight_on_its_number_at_any_time(table, ann, before, total, results):
    table.rolls(*before)
    ann.bet("put 6", 10)
    assert table.results(total) == results


@pytest.mark.parametrize("point", [2, 3, 11, 12])
def test_in_crapless_2_3_11_and_12_are_points(sit, point):
    table, ann = sit(crapless=True)
    ann.bet("pass", 10)
    assert (table.results(point), table.point) == ({}, point)
    ann.keep({"come": 10, f"put {point}": 10})
    assert table.results(point) == {"pass": WIN, "come": TRAVEL, f"put {point}": WIN}
    ann.bet("pass", 10)
    assert table.results(7) == {"pass": WIN, f"come {point}": LOSE}


@pytest.mark.parametrize(
    "bet", ["dont pass", "dont come", "dont pass odds", "lay 4", "place to lose 4", "fire"]
)
def test_crapless_has_no_dont_lay_or_fire_bets(sit, bet):
    _, ann = sit(crapless=True)
    assert ann.refusal(bet, 10).reason == "unknown_bet"
