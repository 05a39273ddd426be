import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from casino.core import CasinoError, Outcome
from casino.craps import Dice, OutcomeField, ThrowBuilder

# The ways to throw each of the 15 kinds, by total and whether it is hard.
WAYS = {(2, False): 1, (3, False): 2, (4, False): 2, (4, True): 1, (5, False): 4}
WAYS |= {(6, False): 4, (6, True): 1, (7, False): 6}
WAYS |= {(14 - total, hard): ways for (total, hard), ways in WAYS.items()}


def faces(dice, count=30):
    return [(throw.d1, throw.d2) for throw in (dice.roll() for _ in range(count))]


def test_the_dice_hold_all_36_throws():
    throws = Dice().throws
    assert [(throw.d1, throw.d2) for throw in throws] == list(product(range(1, 7), repeat=2))
    assert Counter((throw.total, throw.hard) for throw in throws) == WAYS


def test_the_15_kinds_of_throw_come_as_often_as_their_ways():
    dice = Dice(seed=1)
    seen = Counter((throw.total, throw.hard) for throw in (dice.roll() for _ in range(36_000)))
    assert len(seen) == 15
    chi_squared = sum((seen[kind] - 1000 * n) ** 2 / (1000 * n) for kind, n in WAYS.items())
    assert chi_squared < 36.12  # the 0.1% point for 14 degrees of freedom


def test_there_are_eight_outcomes_each_one_shared_object():
    outcomes = {id(outcome): outcome for throw in Dice().throws for outcome in throw}
    assert sorted(map(str, outcomes.values())) == [
        "Any 7 (4:1)",
        "Any Craps (7:1)",
        "Field (1:1, 2 and 12 2:1)",
        "Horn (27:4, 3:1)",
        "Number 11 (15:1)",
        "Number 12 (30:1)",
        "Number 2 (30:1)",
        "Number 3 (15:1)",
    ]


def test_a_builder_refills_the_dice(triple_twelve):
    dice = Dice()
    triple_twelve.build_throws(dice)
    assert len(dice.throws) == 36
    assert OutcomeField(twelve=3) in dice.get_throw(6, 6)
    assert OutcomeField() not in dice.get_throw(6, 6)


def test_the_horn_follows_the_builders_numbers():
    class Generous(ThrowBuilder):
        def number_2(self):
            return Outcome("Number 2", 32)

    aces = Dice(builder=Generous()).get_throw(1, 1)
    (horn,) = (outcome for outcome in aces if outcome.name == "Horn")
    assert horn.win_amount(aces) == Fraction(32 - 3, 4)


def test_a_builder_must_make_every_throw():
    class Idle(ThrowBuilder):
        def build_throws(self, dice):
            pass

    with pytest.raises(CasinoError, match="not all 36"):
        Dice(builder=Idle())


def test_a_seed_repeats_the_rolls():
    assert faces(Dice(seed=5)) == faces(Dice(seed=5)) == faces(Dice(rng=random.Random(5)))
    assert faces(Dice(seed=5)) != faces(Dice(seed=6))


def test_dice_leave_the_global_random_state_alone():
    before = random.getstate()
    faces(Dice())
    assert random.getstate() == before


def test_pickled_dice_roll_on_alike():
    dice = Dice(seed=5)
    dice.roll()
    assert faces(pickle.loads(pickle.dumps(dice))) == faces(dice)


@pytest.mark.parametrize("die", [0, 7, -1, 2.0, "3", True, None])
def test_a_die_shows_1_to_6(die):
    with pytest.raises(ValueError, match="from 1 to 6") as caught:
        Dice().get_throw(die, 3)
    assert isinstance(caught.value, CasinoError)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": 1, "rng": random.Random(1)}, "not both"),
        ({"seed": 1.5}, "seed"),
        ({"rng": 5}, "random.Random"),
        ({"builder": ThrowBuilder}, "an instance"),
    ],
)
def test_impossible_dice_are_refused(arguments, message):
    with pytest.raises(CasinoError, match=message):
        Dice(**arguments)
