"""Yes and no are spelt in the same ways wherever the command takes them."""

import pytest

SPELLINGS = [("yes", "no"), ("true", "false"), ("Yes", "NO"), ("TRUE", "False")]


@pytest.mark.parametrize(("yes", "no"), SPELLINGS)
def test_in_a_rule(casino, yes, no):
    def odds(word):
        return casino(f"odds craps buy-4 --commission-on-win {word} --json").json

    assert odds(yes) == odds("yes") != odds(no) == odds("no")


@pytest.mark.parametrize(("yes", "no"), SPELLINGS)
def test_in_an_option_of_a_strategy(casino, yes, no):
    def strategy(word):
        return casino(f"solve craps place:skip-point={word} --events 1 --json").json["strategy"]

    assert strategy(yes) == strategy("yes") != strategy(no) == strategy("no")


@pytest.mark.parametrize(("yes", "no"), SPELLINGS)
def test_in_a_sweep(casino, yes, no):
    def sweep(words):
        return casino(f"sweep craps field --events 1 --exact --vary run-out={words} --json").json

    assert sweep(f"{yes},{no}") == sweep("yes,no")
