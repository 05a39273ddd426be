from fractions import Fraction

import pytest

from casino.craps import Dice, OutcomeField, OutcomeHorn

DICE = Dice(seed=1)


@pytest.mark.parametrize(
    ("outcome", "faces", "odds"),
    [
        (OutcomeField(), (1, 1), 2),
        (OutcomeField(), (1, 2), 1),
        (OutcomeField(), (4, 6), 1),
        (OutcomeField(), (6, 6), 2),
        (OutcomeField(twelve=3), (1, 1), 2),
        (OutcomeField(twelve=3), (6, 6), 3),
        (OutcomeField(two=3), (1, 1), 3),
        (OutcomeHorn(), (1, 1), Fraction(27, 4)),
        (OutcomeHorn(), (1, 2), 3),
        (OutcomeHorn(), (5, 6), 3),
        (OutcomeHorn(), (6, 6), Fraction(27, 4)),
    ],
)
def test_the_field_and_the_horn_pay_by_the_throw(outcome, faces, odds):
    throw = DICE.get_throw(*faces)
    assert outcome.win_amount(throw) == odds
    assert outcome.win_amount(throw, amount=4) == 4 * odds


def test_with_no_throw_they_pay_their_own_odds():
    assert OutcomeField().win_amount() == 1
    assert OutcomeHorn().win_amount() == 3


@pytest.mark.parametrize(
    ("outcome", "text"),
    [
        (OutcomeField(), "Field (1:1, 2 and 12 2:1)"),
        (OutcomeField(twelve=3), "Field (1:1, 2 2:1, 12 3:1)"),
        (OutcomeHorn(), "Horn (27:4, 3:1)"),
    ],
)
def test_they_print_all_their_odds(outcome, text):
    assert str(outcome) == text


def test_they_are_equal_when_they_pay_alike():
    assert len({OutcomeField(), OutcomeField(), OutcomeField(twelve=3)}) == 2
    assert OutcomeField() in DICE.get_throw(1, 1)
    assert OutcomeField(twelve=3) not in DICE.get_throw(1, 1)
