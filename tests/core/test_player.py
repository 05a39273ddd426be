"""What a player can do: keep, undo, repeat, buy chips and leave."""

import pytest

from casino import roulette
from casino.core import CasinoError


def summary(settlements):
    return {done.bet: (done.result, done.net) for done in settlements}


def test_keep_brings_a_bet_up_or_down_or_off(ann):
    for amount in (12, 12, 30, 18, 0, 0):
        assert ann.keep("place 6", amount) is True
        assert (ann.bets.get("place 6", 0), ann.bankroll) == (amount, 200 - amount)
    assert ann.bets == {}


@pytest.mark.parametrize(
    "spread",
    [{"come": 10}, {"come odds 6": 10}, {"field": 101}, {"field": 50, "place 8": 51}],
    ids=["wrong time", "no base bet", "too dear", "too dear together"],
)
def test_keep_is_all_or_nothing_and_says_when_it_is_nothing(ann, spread):
    assert ann.keep({"place 6": 100} | spread) is False
    assert (ann.bets, ann.bankroll) == ({}, 200)


def test_keep_pays_for_one_bet_with_what_comes_down_from_another(ann):
    ann.bet("place 8", 200)
    assert ann.keep({"place 6": 200, "place 8": 0})
    assert ann.bets == {"place 6": 200}


def test_keep_makes_a_base_bet_before_its_odds(ann):
    assert ann.keep({"put odds 4": 30, "put 4": 10})
    assert ann.bets == {"put 4": 10, "put odds 4": 30}


@pytest.mark.parametrize("bet", ["pass", "dont pass", "come 6", "dont come 6", "fire", "all"])
def test_keep_never_changes_a_bet_that_is_under_way(table, ann, bet):
    ann.keep(dict.fromkeys(["pass", "dont pass", "fire", "all"], 20))
    table.roll(2, 2)
    ann.keep({"come": 20, "dont come": 20})
    table.roll(3, 3)
    assert [ann.keep(bet, amount) for amount in (0, 10, 20, 30)] == [False, False, True, False]
    assert ann.bets[bet] == 20


def test_keep_does_change_odds(table, ann):
    ann.bet("pass", 10)
    table.roll(2, 2)
    assert [ann.keep("pass odds", amount) for amount in (20, 30, 10, 0)] == [True] * 4
    assert ann.bets == {"pass": 10}


@pytest.mark.parametrize(
    ("bet", "amount", "reason"),
    [
        ("feild", 0, "unknown_bet"),
        ("horn", 5, "bad_amount"),
        ("field", 9, "below_minimum"),
        ("field", 501, "above_maximum"),
    ],
)
def test_keep_raises_on_a_programmers_mistake(ann, refused, bet, amount, reason):
    assert refused(ann.keep, {"pass": 10, bet: amount}).reason == reason


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(({"yo": 1, "number 11": 2},), "twice"), (({"field": 10}, 10), "mapping alone")],
)
def test_keep_refuses_an_ambiguous_spread(ann, arguments, message):
    with pytest.raises(CasinoError, match=message):
        ann.keep(*arguments)


def test_a_call_is_true_false_or_none(ann):
    ann.bet("place 6", 12)
    with pytest.raises(ValueError, match="True, False or None"):
        ann.set_working("place 6", "off")


def test_undo_takes_back_each_action_in_turn(table, ann, refused):
    ann.keep({"pass": 10, "dont pass": 20})
    table.roll(2, 2)
    actions = [
        (ann.bet, "pass", 5),
        (ann.bet, "put 6", 10),
        (ann.buy_chips, 100),
        (ann.keep, {"buy 4": 40, "dont pass odds": 120}),
        (ann.set_working, "buy 4", False),
        (ann.take_down, "dont pass", 10),
    ]
    history = []
    for action, *arguments in actions:
        history.append(ann.to_dict())
        action(*arguments)
    for before in reversed(history):
        ann.undo()
        assert ann.to_dict() == before
    assert refused(ann.undo).reason == "no_such_bet"


def test_nothing_can_be_undone_once_the_dice_are_thrown(table, ann, refused):
    ann.bet("place 6", 12)
    table.roll(1, 1)
    assert "nothing since the last roll" in str(refused(ann.undo))


def test_a_refused_action_is_not_one_to_undo(ann, refused):
    ann.bet("pass", 10)
    refused(ann.bet, "field", 5)
    ann.keep("come", 10)
    ann.undo()
    assert ann.bets == {}


def test_buying_chips_adds_to_the_bankroll_and_wins_the_house_nothing(table, ann):
    ann.buy_chips(50)
    assert (ann.bankroll, table.house) == (250, 0)


def test_repeat_bets_makes_the_last_spins_bets_again_as_one_action():
    table = roulette.Table()
    ann = table.add_player("Ann", 100)
    bets = {"straight 17": 1, "red": 10, "black": 5}
    ann.keep(bets)
    table.spin(17)
    table.spin(1)
    assert ann.repeat_bets() == ann.repeat_bets() == {}
    assert ann.bets == bets
    ann.undo()
    assert ann.bets == {}


def test_repeat_bets_gives_back_those_that_must_wait_and_makes_them_later(table, ann, refused):
    ann.keep({"pass": 10, "place 6": 12})
    table.roll(2, 2)
    ann.keep({"pass odds": 30, "come": 15})
    table.roll(3, 4)
    waiting = {name: refusal.reason for name, refusal in ann.repeat_bets().items()}
    assert waiting == {"pass odds": "wrong_time", "come": "wrong_time"}
    assert ann.bets == {"pass": 10, "place 6": 12}
    assert refused(ann.repeat_bets).reason == "wrong_time"
    table.roll(2, 3)
    assert ann.repeat_bets() == {}
    assert ann.bets == {"pass": 10, "pass odds": 30, "come": 15, "place 6": 12}


def test_repeat_bets_needs_something_to_repeat_and_the_money_for_it_all(table, ann, refused):
    assert refused(ann.repeat_bets).reason == "no_such_bet"
    ann.keep({"field": 60, "any 7": 60})
    table.roll(2, 3)
    assert refused(ann.repeat_bets).reason == "insufficient_funds"


def test_a_player_leaves_with_what_can_come_down(table, ann):
    ann.keep({"pass": 10, "buy 4": 40})
    assert summary(ann.leave()) == dict.fromkeys(["pass", "buy 4"], ("returned", 0))
    assert (ann.bankroll, ann.left, table.players) == (200, True, {})


def test_a_dont_bet_leaves_with_its_odds(table, ann):
    ann.bet("dont pass", 10)
    table.roll(2, 2)
    ann.bet("dont pass odds", 60)
    assert summary(ann.leave()) == dict.fromkeys(["dont pass", "dont pass odds"], ("returned", 0))
    assert (ann.bankroll, ann.bets, table.players) == (200, {}, {})


@pytest.fixture
def _a_contract_with_odds(table, ann):
    ann.bet("pass", 10)
    table.roll(2, 2)
    ann.bet("pass odds", 30)


@pytest.mark.usefixtures("_a_contract_with_odds")
def test_a_contract_bet_plays_on_for_a_player_who_has_left(table, ann):
    assert summary(ann.leave()) == {"pass odds": ("returned", 0)}
    assert summary(table.roll(1, 3).settlements) == {"pass": ("win", 10)}
    assert (ann.leave(), ann.bankroll, table.players) == ((), 210, {})


@pytest.mark.usefixtures("_a_contract_with_odds")
def test_a_contract_bet_can_be_forfeited_but_never_silently(table, ann):
    assert summary(ann.leave(forfeit=True)) == {"pass": ("lose", -10), "pass odds": ("returned", 0)}
    assert (ann.equity, table.house, table.players) == (190, 10, {})


@pytest.mark.usefixtures("_a_contract_with_odds")
def test_a_player_who_has_left_bets_no_more(ann, refused):
    ann.leave()
    assert (ann.legal_bets(), ann.keep("field", 10)) == ({}, False)
    for call in (ann.bet, "field", 10), (ann.buy_chips, 10), (ann.undo,):
        assert "has left" in str(refused(*call))


def test_leaving_twice_does_not_unseat_a_namesake(table, ann):
    ann.leave()
    namesake = table.add_player("Ann", 50)
    ann.leave()
    assert table.players == {"Ann": namesake}


def test_a_forfeit_adds_to_what_the_house_has_won(table, ann):
    ann.keep({"pass": 10, "field": 15})
    table.roll(2, 4)
    ann.leave(forfeit=True)
    assert table.house == 15 + 10


def test_a_strategy_that_leaves_does_not_forfeit_a_contract_bet(table):
    def leaves_on_a_point(player):
        if player.state.point is None:
            player.keep("pass", 10)
        else:
            player.leave()

    bob = table.add_player("Bob", 100, leaves_on_a_point)
    table.roll(2, 2)
    assert summary(table.roll(2, 2).settlements) == {"pass": ("win", 10)}
    assert (bob.left, bob.bankroll) == (True, 110)
    assert "has left" in str(bob)


def test_repeat_bets_makes_a_base_bet_before_its_odds(table, ann):
    table.roll(2, 2)
    ann.keep({"put 6": 10, "put odds 6": 20})
    table.roll(3, 3)
    assert ann.repeat_bets() == {}
    assert ann.bets == {"put 6": 10, "put odds 6": 20}


def test_she_can_act_by_hand_again_once_her_strategy_has_played(table):
    bob = table.add_player("Bob", 100, lambda player: player.bet("field", 10))
    table.roll(3, 4)
    bob.buy_chips(50)
    assert bob.bankroll == 100 - 10 + 50
