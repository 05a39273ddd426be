"""The questions that a player can ask."""

import pytest

from casino import craps
from casino.core import CasinoError, Limits


@pytest.mark.parametrize(
    ("bet", "limits"),
    [
        ("pass", Limits(10, 500, 1)),
        ("place 4", Limits(10, 500, 5)),
        ("place 6", Limits(10, 500, 6)),
        ("place to lose 4", Limits(10, 500, 11)),
        ("buy 4", Limits(10, 500, 20)),
        ("lay 4", Limits(10, 1000, 40)),
        ("lay 6", Limits(10, 600, 24)),
        ("horn", Limits(4, 2000, 4)),
    ],
)
def test_limits_go_by_the_rules_alone_and_give_the_unit_paid_without_rounding(ann, bet, limits):
    assert ann.limits(bet) == limits


def test_the_most_is_none_where_nothing_limits_a_bet():
    assert craps.Table().add_player("Ann", 5).limits("field").most is None


def test_the_limits_of_odds_follow_the_point(table, ann, refused):
    ann.keep({"pass": 10, "dont pass": 10})
    assert refused(ann.limits, "pass odds").reason == "wrong_time"
    table.roll(2, 3)
    assert ann.limits("pass odds") == Limits(1, 40, 2)
    assert ann.limits("dont pass odds") == Limits(1, 60, 3)
    assert ann.limits("dont pass") == Limits(10, 10, 1)


def test_legal_bets_are_what_she_may_add_and_can_pay_for(table, ann):
    ann.keep({"pass": 10, "place 6": 12})
    table.roll(2, 2)
    ann.bet("pass odds", 21)
    legal = ann.legal_bets()
    assert legal["pass odds"] == Limits(1, 9, 1)
    assert legal["place 6"] == Limits(1, 157, 6)
    assert legal["place 8"] == Limits(10, 157, 6)
    assert legal["buy 4"] == Limits(10, 150, 20)  # and 7 of commission
    assert legal["world"] == Limits(5, 155, 5)
    assert not legal.keys() & {"dont pass", "come 6", "come odds 6", "fire", "small"}


def test_with_less_than_the_minimum_only_props_are_legal(table):
    legal = table.add_player("Bob", 3).legal_bets()
    assert {"any 7", "hard 6", "hi lo", "fire"} <= legal.keys()
    assert not legal.keys() & {"pass", "field", "horn"}
    assert table.add_player("Cy", 0).legal_bets() == {}


def test_equity_is_bankroll_stakes_and_commission_paid_in_advance(ann):
    ann.keep({"pass": 10, "buy 4": 40})
    assert (ann.bankroll, ann.equity) == (148, 200)


def test_bets_are_read_only_and_under_their_canonical_names(ann):
    ann.bet("Don't-Pass", 10)
    ann.bet("dont_pass", 5)
    assert ann.bets == {"dont pass": 15}
    with pytest.raises(TypeError):
        ann.bets["field"] = 10


def test_can_afford_asks_about_the_chips_in_hand(ann):
    ann.bet("pass", 50)
    assert [ann.can_afford(n) for n in (0, 150, 150.5, 200)] == [True, True, False, False]
    with pytest.raises(CasinoError, match="0 or more"):
        ann.can_afford(-1)


def test_a_bet_that_is_not_there_cannot_come_down(ann):
    assert ann.can_take_down("field") is False


def test_before_the_first_event_there_is_a_new_hand_and_nothing_else(ann):
    assert (ann.event, ann.new_hand, ann.settlements) == (None, True, ())
    assert ann.would_have_won("field") is False


@pytest.mark.parametrize(
    ("rolls", "winners"),
    [
        (["3-4"], {"pass", "lay 4"}),
        (["6-6"], {"field"}),
        (["2-2"], {"field", "hard 4"}),
        (["2-2", "1-3"], {"pass", "pass odds", "field"}),
        (["2-2", "3-4"], {"dont pass", "lay 4"}),
    ],
)
def test_would_have_won_judges_the_last_event_in_the_state_before_it(table, ann, rolls, winners):
    for roll in rolls:
        table.play(roll)
    asked = ["pass", "pass odds", "dont pass", "field", "hard 4", "lay 4"]
    assert {name for name in asked if ann.would_have_won(name)} == winners
    assert ann.event.name == rolls[-1]


def test_a_last_chip_can_be_bet_but_cannot_also_pay_a_commission(table):
    bob = table.add_player("Bob", 12)
    bob.bet("place 6", 11)
    assert bob.legal_bets()["place 6"] == Limits(1, 1, 6)
    cy = table.add_player("Cy", 41)
    cy.bet("buy 4", 39)  # and 1 of commission, which would be 2 on 40
    assert "buy 4" not in cy.legal_bets()


def test_what_she_may_add_to_a_compound_bet_is_in_whole_parts(table):
    bob = table.add_player("Bob", 15)
    bob.bet("horn", 4)
    assert bob.legal_bets()["horn"] == Limits(4, 8, 4)


@pytest.mark.parametrize(
    ("names", "legal"),
    [
        (["Field", "come", "Pass Line", "pass"], ["field", "pass"]),
        ("field", ["field"]),
        (iter(["field"]), ["field"]),
        (["inside"], ["place 5", "place 6", "place 8", "place 9"]),
        ([], []),
    ],
)
def test_legal_bets_looks_only_at_the_names_given(ann, names, legal):
    assert list(ann.legal_bets(names)) == legal


@pytest.mark.parametrize("names", ["feild", ["field", "feild"], 6, [None], [["field"]]])
def test_legal_bets_refuses_an_unknown_name(ann, refused, names):
    assert refused(ann.legal_bets, names).reason == "unknown_bet"


def test_legal_bets_leaves_out_what_the_house_does_not_offer():
    ann = craps.Table(craps.Game(excluded=["field"])).add_player("Ann", 5)
    assert list(ann.legal_bets(["field", "pass"])) == ["pass"]


def test_legal_bets_follows_the_cash_the_layout_and_the_point(table, ann):
    names = ["pass odds", "buy 4"]
    ann.bet("pass", 10)
    assert "pass odds" not in ann.legal_bets(names)
    table.roll(2, 2)
    assert ann.legal_bets(names)["pass odds"] == Limits(1, 30, 1)
    ann.bet("pass odds", 12)
    assert ann.legal_bets(names)["pass odds"] == Limits(1, 18, 1)
    ann.cash_out(173)
    assert ann.legal_bets(names) == {"pass odds": Limits(1, 5, 1)}
    ann.sit_out()
    assert not ann.legal_bets(names)
