"""What is refused, for which reason, and in which words."""

import json
import pickle

import pytest

from casino.core import CasinoError, Reason


@pytest.fixture(autouse=True)
def _a_point_of_4(table, ann):
    """Ann has 10 on the line, 12 on the 6, and 178 in hand."""
    ann.keep({"pass": 10, "place 6": 12})
    table.roll(2, 2)


def test_the_reasons_are_in_their_order_of_precedence():
    assert " ".join(Reason) == (
        "unknown_bet no_such_bet bad_amount wrong_time needs_base_bet below_minimum "
        "above_maximum insufficient_funds contract_bet always_working"
    )


@pytest.mark.parametrize(
    ("action", "arguments", "reason"),
    [
        ("bet", ("plase 6", -1), "unknown_bet"),
        ("bet", (6, 12), "unknown_bet"),
        ("bet", (["field"], 12), "unknown_bet"),
        ("take_down", ("plase 6", -1), "unknown_bet"),
        ("take_down", ("place 8", -1), "no_such_bet"),
        ("set_working", ("field", True), "no_such_bet"),
        ("is_working", ("place 8",), "no_such_bet"),
        ("bet", ("dont pass", 0), "bad_amount"),
        ("take_down", ("pass", 11), "bad_amount"),
        ("take_down", ("place 6", 0), "bad_amount"),
        ("bet", ("dont pass", 1), "wrong_time"),
        ("bet", ("dont pass", 9999), "wrong_time"),
        ("bet", ("come 6", 1), "needs_base_bet"),
        ("bet", ("come odds 6", 9999), "needs_base_bet"),
        ("take_down", ("pass", 1), "below_minimum"),
        ("take_down", ("place 6", 3), "below_minimum"),
        ("bet", ("field", 501), "above_maximum"),
        ("bet", ("place 6", 489), "above_maximum"),
        ("bet", ("field", 179), "insufficient_funds"),
        ("take_down", ("pass",), "contract_bet"),
        ("set_working", ("pass", False), "always_working"),
    ],
)
def test_the_first_reason_that_applies_is_given_and_nothing_changes(
    ann, refused, action, arguments, reason
):
    refusal = refused(getattr(ann, action), *arguments)
    assert refusal.reason == reason
    if action == "bet":
        assert ann.refusal(*arguments).to_dict() == refusal.to_dict()


def test_the_minimum_comes_before_a_lack_of_funds(table):
    assert table.add_player("Bob", 0).refusal("field", 5).reason == "below_minimum"


def test_limits_apply_to_a_bets_total(ann):
    ann.bet("place 6", 1)
    ann.take_down("place 6", 3)
    assert ann.bets["place 6"] == 10


@pytest.mark.parametrize(
    ("name", "amount", "words"),
    [
        ("plase 6", 12, "no bet is called 'plase 6'; did you mean 'place 6'"),
        ("place 8", 6, "place 8 needs at least 10; you asked for 6"),
        ("place 6", 500, "place 6 is limited to 500; you asked for 512 in all"),
        ("pass odds", 50, "odds on 4 are limited to 30 behind a pass bet of 10; you asked for 50"),
        ("dont pass", 10, "only on a come-out"),
        ("come odds 6", 10, "needs a bet on come 6"),
        ("horn", 6, "a multiple of 4"),
        ("field", 10.5, "whole chips of 1"),
        ("buy 4", 175, "buy 4 would cost 183, and Ann has 178"),
    ],
)
def test_a_refusal_says_what_would_be_allowed(ann, name, amount, words):
    assert words in str(ann.refusal(name, amount))


def test_a_refusal_does_not_echo_a_long_or_unprintable_name(ann):
    message = str(ann.refusal("\x1b[2J" + "x" * 10_000, 10))
    assert (message.isprintable(), len(message) < 200) == (True, True)


def test_a_refusal_is_an_error_that_goes_to_a_browser_or_another_process(ann):
    refusal = pickle.loads(pickle.dumps(ann.refusal("field", 5)))
    assert isinstance(refusal, CasinoError)
    assert json.loads(json.dumps(refusal.to_dict())) == {
        "reason": "below_minimum",
        "message": "field needs at least 10; you asked for 5",
    }
