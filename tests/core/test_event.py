import copy
import pickle

import pytest

from casino.core import CasinoError, Outcome, RandomEvent

RED, ODD = Outcome("Red", 1), Outcome("Odd", 1)


def test_an_event_is_a_frozenset_of_outcomes_with_an_id():
    event = RandomEvent([RED, ODD, RED], event_id=3)
    assert isinstance(event, frozenset)
    assert (set(event), event.event_id, str(event)) == ({RED, ODD}, 3, "3")


def test_an_event_with_no_outcomes_is_still_true():
    assert bool(RandomEvent()) is True


def test_events_are_equal_by_their_outcomes_and_their_id():
    events = [RandomEvent([RED], 3), RandomEvent([RED], 5), RandomEvent([ODD], 3)]
    assert [RandomEvent([RED], 3) != each for each in events] == [False, True, True]
    assert len({RandomEvent([RED], 3), *events}) == 3


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda event: pickle.loads(pickle.dumps(event))]
)
def test_an_event_survives_pickle_and_copy(clone):
    twin = clone(RandomEvent([RED], 3, "three"))
    assert (set(twin), twin.event_id, twin.name) == ({RED}, 3, "three")


def test_an_event_cannot_be_changed():
    event = RandomEvent([RED], 3)
    with pytest.raises(AttributeError):
        event.event_id = 4
    with pytest.raises(AttributeError):
        del event.event_id


@pytest.mark.parametrize(
    ("arguments", "message"), [((["Red"], 1), "holds outcomes"), (([RED], "1"), "event_id")]
)
def test_an_impossible_event_is_refused(arguments, message):
    with pytest.raises(CasinoError, match=message):
        RandomEvent(*arguments)
