"""Fire, small, tall and all."""

import pytest

SMALL, TALL = (2, 3, 4, 5, 6), (8, 9, 10, 11, 12)


def making(*points):
    return [total for point in points for total in (point, point)]


@pytest.mark.parametrize(
    ("made", "result"),
    [
        ((), ("lose", -1)),
        ((4, 5, 6), ("lose", -1)),
        ((4, 5, 6, 6, 4), ("lose", -1)),
        ((4, 5, 6, 8), ("win", 24)),
        ((4, 5, 6, 8, 9), ("win", 249)),
    ],
)
def test_fire_is_paid_at_the_seven_out_for_the_different_points_made(table, ann, made, result):
    ann.bet("fire", 1)
    assert table.results(*making(*made), 10, 7) == {"fire": result}
    assert (ann.bets, ann.bankroll) == ({}, 1000 + result[1])


def test_fire_is_paid_at_once_on_the_sixth_point(table, ann):
    ann.bet("fire", 1)
    assert table.results(*making(10, 9, 8, 6, 5, 4)) == {"fire": ("win", 999)}
    assert ann.refusal("fire", 1).reason == "wrong_time"


def test_fire_outlives_a_come_out_7(table, ann):
    ann.bet("fire", 1)
    assert table.results(7, *making(4, 5), 7, *making(6, 8), 9, 7) == {"fire": ("win", 24)}


def test_a_house_may_pay_fire_from_three_points(sit):
    table, ann = sit(payouts={"fire 3": 6})
    ann.bet("fire", 1)
    assert table.results(*making(4, 5, 6), 8, 7) == {"fire": ("win", 6)}


@pytest.mark.parametrize(
    ("bet", "numbers", "odds"),
    [("small", SMALL, 30), ("tall", TALL, 30), ("all", SMALL + TALL, 150)],
)
def test_small_tall_and_all_are_paid_on_the_roll_that_completes_them(
    table, ann, bet, numbers, odds
):
    ann.bet(bet, 2)
    table.rolls(*numbers[1:], *numbers[1:])
    assert ann.equity == 1000
    assert (table.results(numbers[0]), ann.bets) == ({bet: ("win", 2 * odds)}, {})


@pytest.mark.parametrize("before", [(), (2, 12), (4,), (4, 4)])
def test_small_tall_and_all_lose_to_any_7(table, ann, before):
    ann.keep({"small": 1, "tall": 1, "all": 1})
    assert table.results(*before, 7) == dict.fromkeys(["small", "tall", "all"], ("lose", -1))


def test_a_new_side_bet_starts_from_nothing(table, ann):
    ann.bet("small", 1)
    table.rolls(2, 3, 4, 5, 7)
    ann.bet("small", 1)
    assert table.results(6) == {}


def test_a_house_may_change_what_they_pay(sit):
    table, ann = sit(payouts={"small": 34, "tall": 33, "all": 175})
    ann.keep({"small": 1, "tall": 1, "all": 1})
    table.rolls(*SMALL, *TALL)
    assert ann.bankroll == 1000 + 34 + 33 + 175


@pytest.mark.parametrize(
    ("rolls", "open_bets"),
    [
        ((), "fire small tall all"),
        ((7,), "fire small tall all"),
        ((11,), "fire"),
        ((2, 3), "fire"),
        ((4,), ""),
        ((4, 4), ""),
        ((4, 4, 7), "small tall all"),
        ((4, 7), "fire small tall all"),
    ],
)
def test_side_bets_can_be_made_only_in_their_time(table, ann, rolls, open_bets):
    table.rolls(*rolls)
    for bet in ("fire", "small", "tall", "all"):
        reason = getattr(ann.refusal(bet, 1), "reason", None)
        assert reason == (None if bet in open_bets.split() else "wrong_time")


@pytest.mark.parametrize(("bet", "total"), [("fire", 4), ("small", 2), ("small", 9), ("all", 11)])
def test_they_can_be_raised_or_taken_down_only_while_they_could_be_made(
    table, ann, refused, bet, total
):
    ann.bet(bet, 5)
    ann.take_down(bet, 3)
    ann.bet(bet, 1)
    table.rolls(total)
    assert refused(ann.bet, bet, 1) == "wrong_time"
    assert refused(ann.take_down, bet) == "contract_bet"
    assert ann.bets == {bet: 3}
