"""What a zero does to even-money bets, and the inside and outside limits."""

from fractions import Fraction
from itertools import product

import pytest

from casino import roulette
from casino.core import BetRefused, Limits

EVEN_MONEY = ["red", "black", "odd", "even", "low", "high"]


@pytest.mark.parametrize("rule", ["la partage", "surrender"])
@pytest.mark.parametrize("zero", ["0", "00", "000"])
def test_la_partage_gives_half_back_on_even_money_bets_only(sit, rule, zero):
    table, ann = sit(wheel="triple zero", zero_rule=rule)
    ann.keep(dict.fromkeys([*EVEN_MONEY, "dozen 1"], 10))
    halved = dict.fromkeys(EVEN_MONEY, ("lose", -5))
    assert (table.results(zero), ann.bets) == (halved | {"dozen 1": ("lose", -10)}, {})


def test_the_half_that_comes_back_is_rounded_down_to_a_chip(sit):
    table, ann = sit(zero_rule="la partage", chip=1)
    assert ann.limits("red").unit == 2
    ann.bet("red", 5)
    assert table.results(0) == {"red": ("lose", -3)}


@pytest.mark.parametrize("rule", ["la partage", "en prison"])
def test_a_zero_rule_changes_nothing_on_other_numbers(sit, rule):
    table, ann = sit(zero_rule=rule)
    ann.keep({"red": 10, "black": 10})
    assert table.results(1) == {"red": ("win", 10), "black": ("lose", -10)}


@pytest.fixture
def imprisoned(sit):
    table, ann = sit(100, wheel="european", zero_rule="en prison")
    ann.bet("red", 10)
    table.spin(0)
    return table, ann


def test_a_zero_puts_even_money_bets_in_prison(sit):
    table, ann = sit(100, wheel="european", zero_rule="en prison")
    ann.keep(dict.fromkeys([*EVEN_MONEY, "column 1"], 10))
    held = dict.fromkeys(EVEN_MONEY, ("imprisoned", 0))
    assert table.results(0) == held | {"column 1": ("lose", -10)}
    assert ann.bets == {f"prison {name}": 10 for name in EVEN_MONEY}
    assert (ann.bankroll, ann.equity) == (30, 90)


@pytest.mark.parametrize(
    ("pocket", "result", "net"), [(1, "push", 0), (2, "lose", -10), (0, "lose", -10)]
)
def test_a_prisoner_comes_back_with_no_winnings_or_is_lost(imprisoned, pocket, result, net):
    table, ann = imprisoned
    assert table.results(pocket) == {"prison red": (result, net)}
    assert (ann.bets, ann.bankroll, ann.settlements[0].placed_as) == ({}, 100 + net, "red")


def test_a_second_zero_takes_the_old_prisoner_and_holds_the_new(imprisoned):
    table, ann = imprisoned
    ann.bet("red", 25)
    assert table.results(0) == {"red": ("imprisoned", 0), "prison red": ("lose", -10)}
    assert ann.bets == {"prison red": 25}


def test_a_prisoner_cannot_be_touched(imprisoned):
    _, ann = imprisoned
    assert ann.refusal("prison red", 5).reason == "wrong_time"
    assert ann.refusal("prison black", 5).reason == "wrong_time"
    assert ann.keep("prison red", 0) is False
    with pytest.raises(BetRefused) as caught:
        ann.take_down("prison red")
    assert caught.value.reason == "contract_bet"


def test_a_house_cannot_imprison_a_bet_and_exclude_its_prison():
    with pytest.raises(ValueError, match="prison red"):
        roulette.Game(zero_rule="en prison", excluded=["prison red"])


@pytest.mark.parametrize(
    ("wheel", "rule", "edge"),
    [
        ("european", "la partage", "1/74"),
        ("american", "surrender", "1/38"),
        ("european", "en prison", "19/1369"),
    ],
)
def test_zero_rules_have_their_published_edges(sit, wheel, rule, edge):
    table, ann = sit(wheel=wheel, zero_rule=rule)
    pairs = list(product(table.game.events, repeat=2))
    for first, second in pairs:
        ann.bet("red", 2)
        table.play(first)
        table.play(second)
    assert Fraction(table.house) / (2 * len(pairs)) == Fraction(edge)


@pytest.mark.parametrize(
    ("bet", "limits"),
    [
        ("red", Limits(10, 500, 1)),
        ("dozen 1", Limits(10, 500, 1)),
        ("column 3", Limits(10, 500, 1)),
        ("straight 17", Limits(2, 20, 1)),
        ("split 17-20", Limits(2, 40, 1)),
        ("trio 0-1-2", Limits(2, 60, 1)),
        ("first four", Limits(2, 80, 1)),
        ("line 1-2-3-4-5-6", Limits(2, 120, 1)),
        ("neighbours 17", Limits(10, 100, 5)),
        ("tiers", Limits(12, 240, 6)),
        ("orphelins", Limits(10, 100, 5)),  # held by its straight
        ("voisins", Limits(18, 270, 9)),  # held by its trio, which takes two parts of 30
    ],
)
def test_inside_limits_go_by_the_numbers_covered_and_bind_each_part(sit, bet, limits):
    rules = {"minimum": 10, "maximum": 500, "inside_minimum": 2, "inside_maximum": 20}
    _, ann = sit(wheel="european", chip=1, **rules)
    assert ann.limits(bet) == ann.legal_bets()[bet] == limits


def test_the_outside_limits_do_not_bind_inside_bets(sit):
    _, ann = sit(chip=1, minimum=10, maximum=500)
    assert ann.limits("straight 17") == Limits(1, None, 1)


@pytest.mark.parametrize(
    ("payouts", "bet", "win"),
    [
        ({"straight": 34}, "straight 1", 170),
        ({"straight": 34}, "split 1-2", 85),
        ({"straight": 34}, "neighbours 1", 34 - 4),
        ({"top line": 7}, "top line", 35),
        ({"dozen": "9:5"}, "dozen 1", 9),
    ],
)
def test_a_line_of_payouts_changes_a_whole_kind_of_bet(sit, payouts, bet, win):
    table, ann = sit(payouts=payouts)
    ann.bet(bet, 5)
    assert table.results(1) == {bet: ("win", win)}
