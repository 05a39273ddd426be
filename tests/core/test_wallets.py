"""What a server relies on so that nobody's chips vanish."""

import pickle
from copy import copy
from decimal import Decimal

import pytest

from casino import craps
from casino.core import BadValue, BetRefused, CasinoError, Reason

RESTARTS = [
    pytest.param(lambda table: table, id="same"),
    pytest.param(lambda table: craps.Table.loads(table.dumps()), id="snapshot"),
    pytest.param(lambda table: pickle.loads(pickle.dumps(table)), id="pickle"),
]


# Sitting out.


@pytest.mark.parametrize("restart", RESTARTS)
def test_a_player_who_sits_out_keeps_her_seat_until_she_has_cashed_out_all(table, ann, restart):
    ann.bet("field", 10)
    assert [done.bet for done in ann.sit_out()] == ["field"]
    table.roll()
    table = restart(table)
    assert table.players["Ann"].cash_out(50) == 50
    table = restart(table)
    assert table.players["Ann"].left
    assert table.players["Ann"].cash_out() == 150
    assert not table.players


def test_a_contract_bet_plays_on_while_she_sits_out(table, ann, refused):
    ann.bet("pass", 10)
    table.roll(2, 2)
    ann.bet("pass odds", 20)
    ann.sit_out()
    assert ann.bets == {"pass": 10}
    assert refused(ann.bet, "field", 10).reason == "wrong_time"
    table.roll(2, 2)
    assert table.players["Ann"].bankroll == 210


def test_an_earlier_cash_out_does_not_cost_her_the_seat(table, ann):
    ann.cash_out()
    ann.sit_out()
    assert list(table.players) == ["Ann"]


def test_the_dice_and_her_strategy_wait_for_her_to_rejoin(table, ann, refused):
    bob = table.add_player("Bob", 100)
    ann.strategy = lambda player: player.keep("field", 10)
    ann.bet("place 6", 12)
    ann.sit_out()
    assert table.shooter is bob
    assert not table.roll(3, 4).settlements
    ann.rejoin()
    assert refused(ann.undo).reason == "no_such_bet"
    table.roll(3, 4)
    assert (list(table.players), ann.bankroll) == (["Ann", "Bob"], 190)


def test_the_later_of_leaving_and_sitting_out_holds(table, ann):
    ann.sit_out()
    ann.leave()
    assert not table.players
    ann.sit_out()
    assert table.players["Ann"].bankroll == 200
    assert table.shooter is None


def test_she_cannot_sit_out_in_a_namesakes_seat(table, ann):
    ann.leave()
    namesake = table.add_player("Ann", 5)
    with pytest.raises(BadValue, match="already at the table"):
        ann.sit_out()
    assert table.players == {"Ann": namesake}
    assert ann.cash_out() == 200


def test_a_strategy_may_sit_its_own_player_out(table, ann):
    ann.bet("field", 10)
    ann.strategy = lambda player: player.sit_out()
    table.roll(3, 4)
    assert (table.players["Ann"].left, ann.bankroll) == (True, 200)


@pytest.mark.parametrize(
    "meddle", [lambda ann: ann.sit_out(), lambda ann: ann.buy_chips(5, final=True)]
)
def test_a_strategy_cannot_do_for_another_what_its_failure_would_undo(table, ann, meddle):
    table.add_player("Bob", 100, strategy=lambda _: meddle(ann))
    with pytest.raises(CasinoError, match="a strategy cannot"):
        table.roll()
    assert (ann.left, ann.bankroll) == (False, 200)


# Buying in.


@pytest.mark.parametrize("restart", RESTARTS)
def test_undo_passes_over_a_final_buy_in(table, ann, restart):
    ann.buy_chips(7)
    ann.bet("field", 10)
    ann.buy_chips(100, final=True)
    ann = restart(table).players["Ann"]
    ann.undo()
    assert (ann.bankroll, ann.bets) == (307, {})
    ann.undo()
    with pytest.raises(BetRefused):
        ann.undo()
    assert ann.bankroll == 300


# The shortfall.


@pytest.mark.parametrize(
    ("action", "arguments", "shortfall"),
    [
        ("bet", ("field", 230), 30),
        ("bet", ({"field": 150, "pass": 60},), 10),
        ("bet", ("buy 4", 200), 10),
        ("cash_out", (201,), 1),
        ("say", ("250 on the field and 40 on the pass line",), 90),
        ("say", ("100 each on the hardways",), 200),
        ("say", ("200 on the field and max pass",), 10),
    ],
)
def test_the_shortfall_is_just_what_the_whole_action_lacks(
    ann, refused, action, arguments, shortfall
):
    act = getattr(ann, action)
    assert refused(act, *arguments).shortfall == shortfall
    ann.buy_chips(shortfall)
    act(*arguments)
    assert ann.bankroll == 0


def test_repeating_bets_has_a_shortfall(table, ann, refused):
    ann.bet("field", 130)
    table.roll(3, 4)
    assert refused(ann.repeat_bets).shortfall == 60


def test_the_shortfall_is_in_the_record_and_survives_copying():
    refusal = craps.Table().add_player("Ann", 5).refusal("field", "7.25")
    for same in (refusal, copy(refusal), pickle.loads(pickle.dumps(refusal))):
        assert same.shortfall == Decimal("2.25")
        assert same.to_dict()["shortfall"] == "2.25"


def test_other_refusals_have_no_shortfall(ann):
    refusal = ann.refusal("field", 1)
    assert refusal.shortfall is None
    assert refusal.to_dict() == {"reason": Reason.BELOW_MINIMUM, "message": str(refusal)}
