"""What is played out after a session of craps or roulette, and what counts as wagered."""

import pytest

from casino import craps, roulette
from casino._engine.session_run import SessionRun
from casino.core import Session
from casino.core.progressions import Flat
from casino.craps.strategies import Come, DontPass, PassLine

CRAPS = craps.Game(chip=1)
PRISON = roulette.Game(chip=1, wheel="european", zero_rule="en prison")


def sit(game, strategy, before, after, **settings):
    """The net and the amount wagered. The session stops after ``before``, and needs ``after``."""
    events = iter([game.event(name) for name in f"{before} {after}".split()])
    session = Session(bankroll=1000, events=len(before.split()), **settings)
    sitting = SessionRun(game, strategy, session, events)
    reports = list(sitting)
    assert len(reports) == session.events + len(after.split())
    assert sitting.events == session.events
    return sitting.equity - 1000, sitting.player_state.wagered


@pytest.mark.parametrize(
    ("strategy", "before", "after", "net", "wagered"),
    [
        (PassLine(10, odds=2), "2-2 1-4", "3-3 1-3", 10 + 40, 10 + 20),
        (PassLine(10, odds=2), "2-2", "3-4", -10, 10),
        (DontPass(10, odds=1), "2-2 1-4", "3-4", 10 + 10, 10 + 20),
        (PassLine(10) + Flat("place 6", 12), "2-2", "3-3 3-4", -10, 10),
        (Flat({"place 6": 12, "hard 8": 5, "buy 4": 20, "lay 10": 40}), "1-4", "", 0, 0),
        (Flat("small", 1), "1-1 1-2", "2-2 1-4 3-3", 30, 1),
        (Flat("fire", 1), "2-2 2-2", "3-4 1-4 3-4", -1, 1),
        (Flat("fire", 1), "5-6", "", 0, 0),
    ],
    ids=[
        "pass plays on with its odds",
        "no odds are taken after the stop",
        "dont pass plays on though it could come down",
        "a place bet comes down while pass plays on",
        "number bets come down with their commission",
        "a side bet plays on",
        "fire outlives a come-out 7",
        "a side bet that has not begun comes down",
    ],
)
def test_bets_that_are_part_way_play_to_their_decision_and_the_rest_come_down(
    strategy, before, after, net, wagered
):
    assert sit(CRAPS, strategy, before, after) == (net, wagered)


def test_come_odds_work_in_a_run_out_even_on_a_come_out():
    assert sit(CRAPS, Come(10, odds=2, most=1), "2-2 3-3 2-2", "3-4") == (-30, 30)


def test_odds_that_were_called_off_work_in_a_run_out():
    def calls_off(player):
        if "pass odds" in player.bets:
            player.set_working("pass odds", False)

    assert sit(CRAPS, PassLine(10, odds=1) + calls_off, "2-2 1-4", "2-2") == (30, 20)


def test_an_imprisoned_bet_gets_its_second_spin():
    assert sit(PRISON, Flat("red", 10), "0", "1") == (0, 10)
    assert sit(PRISON, Flat("red", 10), "0", "2") == (-10, 10)


def test_without_a_run_out_stakes_count_at_face_value():
    strategy = PassLine(10, odds=2) + Flat("buy 4", 20)
    assert sit(CRAPS, strategy, "3-3 1-4", "", run_out=False) == (0, 0)
    assert sit(PRISON, Flat("red", 10), "0", "", run_out=False) == (0, 0)


@pytest.mark.parametrize(
    ("strategy", "throws", "net", "wagered"),
    [
        (Flat("place 6", 12), "2-2 3-3 2-4 3-4", 14 + 14 - 12, 36),
        (Flat("buy 4", 20), "3-3 2-2 3-4", 40 - 1 - 21, 42),
        (DontPass(10), "6-6", 0, 10),
        (Come(10, odds=2, most=1), "2-2 3-3 2-2 3-4", -10, 10),
    ],
    ids=["each decision", "commission paid in advance", "a push", "not odds that were returned"],
)
def test_a_stake_is_wagered_each_time_that_it_is_decided(strategy, throws, net, wagered):
    assert sit(CRAPS, strategy, throws, "") == (net, wagered)
