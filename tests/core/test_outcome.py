from decimal import Decimal
from fractions import Fraction

import pytest

from casino.core import CasinoError, Outcome, RandomEvent

PLACE = Outcome("Place 6", Fraction(7, 6))


def test_an_outcome_prints_its_name_and_odds():
    assert (str(Outcome("Red", 1)), str(PLACE)) == ("Red (1:1)", "Place 6 (7:6)")


def test_a_plain_outcome_pays_the_same_with_or_without_an_event():
    assert PLACE.win_amount() == PLACE.win_amount(RandomEvent([PLACE], 6)) == Fraction(7, 6)


@pytest.mark.parametrize("amount", [0.1, "0.1", Decimal("0.10"), Fraction(1, 10)])
def test_any_form_of_amount_wins_an_unrounded_fraction(amount):
    won = PLACE.win_amount(amount=amount)
    assert (won, type(won)) == (Fraction(7, 60), Fraction)


def test_a_stake_in_the_events_place_is_told_to_use_amount():
    with pytest.raises(TypeError, match="amount=10"):
        PLACE.win_amount(10)


def test_outcomes_are_frozen_and_equal_by_value():
    assert len({Outcome("Red", 1), Outcome("Red", Fraction(1)), Outcome("Red", 2)}) == 2
    with pytest.raises(AttributeError):
        PLACE.odds = 2


@pytest.mark.parametrize("odds", [-1, "7:0", "1:2:3", "evens", None, True, float("nan")])
def test_impossible_odds_are_refused(odds):
    with pytest.raises(CasinoError, match="odds"):
        Outcome("Red", odds)


def test_odds_may_be_to_less_than_one():
    assert Outcome("Half", "3:0.5").odds == 6


def test_odds_that_depend_on_the_event_are_read_exactly():
    class Tenth(Outcome):
        def odds_on(self, event):
            return 0.1

    assert Tenth("Tenth", 1).win_amount(RandomEvent(), 3) == Fraction(3, 10)
