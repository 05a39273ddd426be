import copy
import pickle
from itertools import product

import pytest

from casino.core import RandomEvent
from casino.craps import CrapsThrow, Dice, ElevenThrow, NaturalThrow, PointThrow, State

DICE, CRAPLESS = Dice(seed=1), Dice(seed=1, crapless=True)
PAIRS = list(product(range(1, 7), repeat=2))
BY_TOTAL = {
    2: (CrapsThrow, {"Number 2", "Any Craps", "Horn", "Field"}),
    3: (CrapsThrow, {"Number 3", "Any Craps", "Horn", "Field"}),
    4: (PointThrow, {"Field"}),
    5: (PointThrow, set()),
    6: (PointThrow, set()),
    7: (NaturalThrow, {"Any 7"}),
    8: (PointThrow, set()),
    9: (PointThrow, {"Field"}),
    10: (PointThrow, {"Field"}),
    11: (ElevenThrow, {"Number 11", "Horn", "Field"}),
    12: (CrapsThrow, {"Number 12", "Any Craps", "Horn", "Field"}),
}


@pytest.mark.parametrize(("d1", "d2"), PAIRS)
def test_each_pair_of_faces_has_its_class_and_its_outcomes(d1, d2):
    throw = DICE.get_throw(d1, d2)
    assert (type(throw), {outcome.name for outcome in throw}) == BY_TOTAL[d1 + d2]
    assert (throw.d1, throw.d2, throw.total, throw.event_id) == (d1, d2, d1 + d2, d1 + d2)


def test_only_a_paired_4_6_8_or_10_is_hard():
    assert [pair for pair in PAIRS if DICE.get_throw(*pair).hard] == [(n, n) for n in (2, 3, 4, 5)]


def test_in_crapless_all_but_the_7_are_points_with_the_same_outcomes():
    for usual, throw in zip(DICE.throws, CRAPLESS.throws, strict=True):
        assert type(throw) is (NaturalThrow if throw.total == 7 else PointThrow)
        assert set(throw) == set(usual)


def test_a_throw_is_a_frozenset_that_is_true_even_when_empty():
    five = DICE.get_throw(2, 3)
    assert isinstance(five, RandomEvent)
    assert isinstance(five, frozenset)
    assert (len(five), bool(five)) == (0, True)


@pytest.mark.parametrize(
    ("one", "other", "equal"),
    [
        ((1, 2), (2, 1), True),
        ((2, 3), (4, 4), False),
        ((1, 4), (2, 3), False),
        ((2, 2), (1, 3), False),
    ],
)
def test_throws_are_equal_by_their_sorted_faces(one, other, equal):
    one, other = DICE.get_throw(*one), Dice().get_throw(*other)
    assert (one == other, one != other) == (equal, not equal)
    assert len({one, other}) == (1 if equal else 2)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda throw: pickle.loads(pickle.dumps(throw))]
)
def test_throws_survive_pickle_and_copy(clone):
    for throw in DICE.throws:
        twin = clone(throw)
        assert (twin, hash(twin), type(twin)) == (throw, hash(throw), type(throw))
        assert (twin.d1, twin.d2, twin.hard) == (throw.d1, throw.d2, throw.hard)


@pytest.mark.parametrize(
    ("point", "faces", "passes", "next_point"),
    [
        (None, (1, 1), False, None),
        (None, (3, 4), True, None),
        (None, (5, 6), True, None),
        (None, (2, 2), None, 4),
        (4, (1, 1), None, 4),
        (4, (5, 6), None, 4),
        (4, (4, 5), None, 4),
        (4, (1, 3), True, None),
        (4, (3, 4), False, None),
    ],
)
def test_a_throw_moves_the_game_on(point, faces, passes, next_point):
    throw = DICE.get_throw(*faces)
    assert throw.passes(point) is passes
    assert throw.next_state(State(point)).point == next_point
