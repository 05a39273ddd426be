"""What a player is told of a bet that the house lacks, and of a spread's bad total."""

import re

import pytest

from casino import craps, exact, roulette
from casino.core import BetRefused

CRAPS = craps.Game()
CRAPLESS = craps.Game(crapless=True)
AMERICAN = roulette.Game()
EUROPEAN = roulette.Game(wheel="european")


def sit(game):
    kind = craps if game.name == "craps" else roulette
    return kind.Table(game).add_player("Ann", 100_000)


@pytest.mark.parametrize(
    ("game", "name", "option"),
    [
        (CRAPLESS, "lay 4", "crapless=False"),
        (CRAPLESS, "lay 12", "crapless=False"),
        (CRAPLESS, "Don't Pass", "crapless=False"),
        (CRAPLESS, "dont", "crapless=False"),
        (CRAPLESS, "fire", "crapless=False"),
        (CRAPLESS, "replay", "side_bets=['replay'] and crapless=False"),
        (CRAPS, "place 2", "crapless=True"),
        (CRAPS, "buy the twelve", "crapless=True"),
        (CRAPS, "over 7", "side_bets=['over 7']"),
        (CRAPS, "repeater 6", "side_bets=['repeater']"),
        (craps.Game(excluded=["field"]), "field", "excluded"),
        (craps.Game(excluded=["place 4"]), "across", "excluded"),
        (EUROPEAN, "00", "wheel='american'"),
        (EUROPEAN, "top line", "wheel='american'"),
        (EUROPEAN, "complete 00", "wheel='american'"),
        (AMERICAN, "voisins", "wheel='european'"),
        (AMERICAN, "triple zero", "wheel='triple zero'"),
    ],
)
def test_a_bet_that_is_not_offered_says_so_however_it_is_asked_for(game, name, option):
    ann = sit(game)
    requests = [
        lambda: ann.bet(name, 10),
        lambda: ann.keep(name, 10),
        lambda: ann.say(name),
        lambda: ann.say(f"$10 on {name}"),
        lambda: ann.say(f"{name} for 10"),
        lambda: exact.house_edge(game, name),
    ]
    for request in requests:
        with pytest.raises(BetRefused) as refused:
            request()
        assert refused.value.reason == "unknown_bet"
        assert str(refused.value).startswith("this house does not offer")
        assert "=" not in str(refused.value)
        assert option in refused.value.__notes__[0]


@pytest.mark.parametrize("phrase", ["lay 40 on the four", "5 on field and 5 on dont come"])
def test_a_bet_that_is_not_offered_is_found_inside_a_phrase(phrase):
    with pytest.raises(BetRefused, match="does not offer"):
        sit(CRAPLESS).say(phrase)


def test_no_option_is_named_for_a_bet_that_a_subclass_left_out():
    class Short(craps.Game):
        def make_bets(self):
            return [bet for bet in super().make_bets() if bet.name != "field"]

    refusal = sit(Short()).refusal("field", 5)
    assert str(refusal) == "this house does not offer field"
    assert not hasattr(refusal, "__notes__")


def test_green_is_the_zeros_of_each_wheel():
    assert EUROPEAN.bet("green").name == "straight 0"
    assert roulette.Game(wheel="triple zero").bet("green").name == "green"


def offers(refusal):
    return re.findall(r"[\d.]+", str(refusal).partition("such as")[2])


@pytest.mark.parametrize(
    ("game", "name", "total", "nearest"),
    [
        (CRAPS, "inside", 40, ["22", "44"]),
        (CRAPS, "inside", 5, ["22"]),
        (CRAPS, "across", 50, ["32", "64"]),
        (CRAPS, "hop 7", 10, ["9", "12"]),
        (CRAPS, "horn", "4.01", ["4", "8"]),
        (craps.Game(chip=5), "inside", 150, ["110", "220"]),
        (craps.Game(minimum=15), "inside", 40, ["66"]),
        (craps.Game(minimum=15), "inside", 44, ["66"]),
        (craps.Game(maximum=20), "inside", 70, ["66"]),
        (craps.Game(maximum=20), "inside", 88, ["66"]),
        (craps.Game(maximum=3), "inside", 40, ["11"]),
        (AMERICAN, "snake", 20, ["12", "24"]),
        (EUROPEAN, "voisins", 10, ["9", "18"]),
        (roulette.Game(inside_minimum=5), "neighbours 17 by 3", 10, ["35"]),
    ],
)
def test_a_bad_total_is_answered_with_the_nearest_that_are_accepted(game, name, total, nearest):
    ann = sit(game)
    assert offers(ann.refusal(name, total)) == nearest
    with pytest.raises(BetRefused) as refused:
        ann.keep(name, total)
    assert offers(refused.value) == nearest
    for amount in nearest:
        assert ann.refusal(name, amount) is None


def test_the_totals_offered_allow_for_what_is_up():
    ann = sit(craps.Game(minimum=15, maximum=30))
    ann.bet("inside", 66)
    assert offers(ann.refusal("inside", 40)) == ["22", "44"]
    assert offers(ann.refusal("inside", 60)) == ["44"]
