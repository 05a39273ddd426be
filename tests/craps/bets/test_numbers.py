"""Place, place to lose, buy, lay, big and hard bets."""

from decimal import Decimal
from fractions import Fraction

import pytest

# The bet, a stake, its net win, and the commission paid in advance.
RACES = [
    ("place", (4, 10), 5, 9, 0),
    ("place", (5, 9), 5, 7, 0),
    ("place", (6, 8), 6, 7, 0),
    ("big", (6, 8), 5, 5, 0),
    ("buy", (4, 10), 20, 39, 1),
    ("buy", (5, 9), 20, 29, 1),
    ("buy", (6, 8), 20, 23, 1),
    ("place to lose", (4, 10), 11, 5, 0),
    ("place to lose", (5, 9), 8, 5, 0),
    ("place to lose", (6, 8), 5, 4, 0),
    ("lay", (4, 10), 40, 19, 1),
    ("lay", (5, 9), 30, 19, 1),
    ("lay", (6, 8), 24, 19, 1),
]
CRAPLESS_RACES = [
    ("place", (2, 12), 2, 11, 0),
    ("place", (3, 11), 4, 11, 0),
    ("buy", (2, 12), 20, 119, 1),
    ("buy", (3, 11), 20, 59, 1),
]


@pytest.mark.parametrize(("kind", "numbers", "stake", "win", "fee"), RACES + CRAPLESS_RACES)
def test_a_winner_is_paid_and_stays_up_until_it_loses(sit, kind, numbers, stake, win, fee):
    for number in numbers:
        table, ann = sit(crapless=min(numbers) < 4)
        bet = f"{kind} {number}"
        winner, loser = (7, number) if kind in ("lay", "place to lose") else (number, 7)
        table.rolls(5 if 4 in numbers else 4)
        ann.bet(bet, stake)
        assert (ann.bankroll, ann.equity) == (1000 - stake - fee, 1000)
        assert table.results(14 - number) == {}
        assert (table.results(winner), ann.bets) == ({bet: ("win", win)}, {bet: stake})
        assert ann.bankroll == 1000 - stake - fee + win
        assert (table.results(loser), ann.bets) == ({bet: ("lose", -stake - fee)}, {})


@pytest.mark.parametrize(("number", "odds"), [(4, 7), (6, 9), (8, 9), (10, 7)])
@pytest.mark.parametrize("easy", [True, False])
def test_a_hardway_wins_on_the_pair_and_loses_the_easy_way_or_to_a_7(
    table, ann, number, odds, easy
):
    bet, half = f"hard {number}", number // 2
    table.rolls(5)
    ann.bet(bet, 5)
    assert table.results((7 - half, 7 - half)) == {}
    assert (table.results((half, half)), ann.bets) == ({bet: ("win", 5 * odds)}, {bet: 5})
    assert table.results(number if easy else 7) == {bet: ("lose", -5)}


@pytest.mark.parametrize(
    ("bet", "works"),
    [
        ("place 6", False),
        ("buy 6", False),
        ("hard 6", False),
        ("big 6", True),
        ("lay 6", True),
        ("place to lose 6", True),
    ],
)
@pytest.mark.parametrize("faces", [(3, 3), (3, 4)])
@pytest.mark.parametrize("call", [None, True, False])
def test_on_a_come_out_place_buy_and_hard_bets_are_off_unless_called(
    table, ann, bet, works, faces, call
):
    ann.bet(bet, 30)
    ann.set_working(bet, call)
    working = works if call is None else call
    assert ann.is_working(bet) is working
    assert (bet in table.results(faces)) is working


def test_a_house_may_have_hardways_working_on_a_come_out(sit):
    table, ann = sit(hardways_working=True)
    ann.keep({"hard 6": 5, "place 6": 6})
    assert table.results((3, 3)) == {"hard 6": ("win", 45)}


def test_a_call_holds_through_wins_raises_and_shooters_until_called_otherwise(table, ann):
    ann.keep({"place 6": 6, "place 8": 6})
    ann.set_working("place 6", True)
    ann.set_working("place 8", False)
    ann.keep({"place 6": 12, "place 8": 12})
    table.rolls(6, 8, 6)
    assert (table.point, ann.equity) == (None, 1028)
    assert table.results(6, 7) == {"place 6": ("lose", -12)}
    ann.set_working("place 8", None)
    assert table.results(8) == {}
    assert table.results(8) == {"place 8": ("win", 14)}


def test_a_call_ends_with_its_bet(table, ann):
    ann.bet("place 6", 6)
    ann.set_working("place 6", True)
    table.rolls(7)
    ann.bet("place 6", 6)
    assert not ann.is_working("place 6")


@pytest.mark.parametrize("bet", ["pass", "dont pass", "put 6", "field", "horn", "hop 1-2", "fire"])
def test_no_other_bet_can_be_called(ann, refused, bet):
    ann.bet(bet, 4)
    assert refused(ann.set_working, bet, False) == "always_working"
    assert ann.is_working(bet)


@pytest.mark.parametrize(("chip", "win"), [("0.01", "11.66"), ("0.25", "11.50"), (1, 11), (5, 10)])
def test_a_win_is_rounded_down_to_a_chip(sit, chip, win):
    table, ann = sit(chip=chip)
    ann.bet("place 6", 10)
    assert table.results(4, 6) == {"place 6": ("win", Decimal(win))}


@pytest.mark.parametrize(
    ("stake", "down", "nearest", "up"),
    [(5, 1, 1, 1), (20, 1, 1, 1), (29, 1, 1, 2), (30, 1, 2, 2), (50, 2, 3, 3), (59, 2, 3, 3)],
)
def test_commission_is_rounded_to_a_chip_and_is_one_at_least(sit, stake, down, nearest, up):
    for rounding, fee in {"down": down, "nearest": nearest, "up": up}.items():
        _, ann = sit(chip=1, commission_rounding=rounding)
        ann.keep({"buy 4": stake, "lay 10": 2 * stake})  # the lay bet wins as much as the buy holds
        assert ann.bankroll == 1000 - 3 * stake - 2 * fee


@pytest.mark.parametrize(("rate", "fee"), [(0, 0), ("4%", 4), (0.1, 10), (Fraction(1, 50), 2)])
def test_a_house_sets_its_own_commission(sit, rate, fee):
    table, ann = sit(commission=rate)
    ann.bet("buy 4", 100)
    assert table.results(6, 4) == {"buy 4": ("win", 200 - fee)}


def test_commission_is_on_the_whole_stake_and_comes_back_with_it(sit):
    _, ann = sit(chip=1)
    ann.bet("buy 4", 10)
    ann.bet("buy 4", 10)
    assert ann.bankroll == 1000 - 20 - 1
    ann.bet("buy 4", 40)
    assert ann.bankroll == 1000 - 60 - 3
    ann.take_down("buy 4", 20)
    assert ann.bankroll == 1000 - 40 - 2
    ann.take_down("buy 4")
    assert ann.bankroll == 1000


def test_commission_in_advance_must_be_affordable_too(sit):
    _, ann = sit(41, chip=1)
    assert ann.refusal("buy 4", 40).reason == "insufficient_funds"
    assert ann.legal_bets()["buy 4"].most == 39


def test_commission_on_a_win_is_paid_only_then(sit):
    table, ann = sit(commission_on_win=True)
    ann.keep({"buy 4": 20, "lay 10": 40})
    assert ann.bankroll == 940
    assert table.results(6, 4) == {"buy 4": ("win", 39)}
    assert table.results(7) == {"buy 4": ("lose", -20), "lay 10": ("win", 19)}
    assert table.results(10) == {"lay 10": ("lose", -40)}


def test_commission_on_a_win_may_hold_for_some_numbers_only(sit):
    table, ann = sit(commission_on_win=(4, 10))
    ann.keep({"buy 4": 20, "buy 5": 20})
    assert table.results(6, 7) == {"buy 4": ("lose", -20), "buy 5": ("lose", -21)}


@pytest.mark.parametrize(
    ("bet", "most"), [("lay 4", 200), ("lay 5", 150), ("lay 6", 120), ("place to lose 4", 100)]
)
def test_the_maximum_caps_a_lay_bets_win_not_its_stake(sit, bet, most):
    _, ann = sit(maximum=100)
    assert ann.refusal(bet, most) is None
    assert ann.refusal(bet, most + 1).reason == "above_maximum"


@pytest.mark.parametrize(
    ("bet", "odds", "throw", "win"),
    [("hard 6", "19:2", (3, 3), 95), ("place 4", 2, 4, 20), ("place to lose 4", "1:2", 7, 5)],
)
def test_a_house_may_change_a_line_of_the_pay_table(sit, bet, odds, throw, win):
    table, ann = sit(payouts={bet: odds})
    ann.bet(bet, 10)
    assert table.results(5, throw) == {bet: ("win", win)}


@pytest.mark.parametrize(("stake", "fee"), [(79, 1), (80, 2)])
def test_a_lay_bets_commission_is_on_the_whole_chips_that_it_would_win(sit, stake, fee):
    table, ann = sit(chip=1)
    ann.bet("lay 4", stake)  # 79 wins 39, not 40, and 5% of 39 is under 2
    assert ann.bankroll == 1000 - stake - fee
    assert table.results(7) == {"lay 4": ("win", stake // 2 - fee)}


@pytest.mark.parametrize(("stake", "net", "bets"), [(1, -1, {}), (2, 0, {"lay 4": 2})])
def test_a_bet_stays_up_only_if_its_win_pays_the_next_commission(sit, stake, net, bets):
    table, ann = sit(stake + 1, chip=1)
    ann.bet("lay 4", stake)  # and 1 of commission; 1 wins nothing, and 2 wins 1
    assert table.results(7) == {"lay 4": ("win", net)}
    assert ann.bets == bets
    assert ann.equity == stake + 1 + net


def test_with_no_commission_a_unit_is_what_true_odds_pay_in_full(sit):
    _, ann = sit(chip=1, commission=0)
    units = {"buy 4": 1, "buy 5": 2, "buy 6": 5, "lay 4": 2, "lay 5": 3, "lay 6": 6}
    assert {bet: ann.limits(bet).unit for bet in units} == units


@pytest.mark.parametrize("bet", ["buy 4", "lay 4"])
def test_no_stake_owes_no_commission(table, bet):
    assert table.game.bet(bet).commission(0) == 0
