import pickle
from decimal import Decimal

import pytest

from casino.core import CasinoError, Session


@pytest.mark.parametrize(
    "stop", [{"events": 1}, {"hands": 1}, {"target": 301}, {"floor": 0}, {"trailing": 50}]
)
def test_any_one_stop_is_enough_and_bets_run_out_by_default(stop):
    session = Session(bankroll=300, **stop)
    assert {name: getattr(session, name) for name in stop} == stop
    assert session.run_out is True


def test_a_session_is_a_frozen_keyword_only_value():
    session = Session(bankroll=300.1, events=200, target="600")
    assert (session.bankroll, session.target) == (Decimal("300.1"), 600)
    assert len({session, eval(repr(session)), pickle.loads(pickle.dumps(session))}) == 1
    with pytest.raises(AttributeError):
        session.events = 5
    with pytest.raises(TypeError):
        Session(300, 200)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"events": None}, "at least one of events, hands, target and floor"),
        ({"bankroll": -1}, "bankroll"),
        ({"bankroll": float("nan")}, "bankroll"),
        ({"bankroll": True}, "bankroll"),
        ({"events": 0}, "events"),
        ({"events": 2.5}, "events"),
        ({"events": True}, "events"),
        ({"hands": -1}, "hands"),
        ({"target": 300}, "above the bankroll"),
        ({"target": "lots"}, "target"),
        ({"floor": 300}, "below the bankroll"),
        ({"floor": -1}, "floor"),
        ({"hard_floor": True}, "hard_floor needs a floor"),
        ({"hard_floor": 200, "floor": 200}, "hard_floor must be true or false"),
        ({"trailing": 0}, "trailing"),
        ({"events": None, "hands": 2, "finish_hand": True}, "finish_hand needs events"),
        ({"run_out": "no"}, "run_out"),
        ({"max_events": 0}, "max_events"),
    ],
)
def test_an_impossible_session_is_refused_by_name(changes, message):
    with pytest.raises(ValueError, match=message) as caught:
        Session(**{"bankroll": 300, "events": 200} | changes)
    assert isinstance(caught.value, CasinoError)


@pytest.mark.parametrize("bankroll", ["0", "0.5"])
def test_a_bankroll_may_be_as_small_as_nothing(bankroll):
    assert Session(bankroll=bankroll, events=1).bankroll == Decimal(bankroll)
