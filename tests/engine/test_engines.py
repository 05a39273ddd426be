"""Every engine gives the table's results, session by session."""

from unittest.mock import patch

import pytest
from chuck_a_luck import ChuckALuck
from hypothesis import given
from hypothesis import strategies as st
from repeater import Repeater

from casino import craps, roulette
from casino.core import Session
from casino.core.progressions import Flat, Martingale, ShareOfBankroll
from casino.craps.strategies import IronCross, PassLine, ThreePointMolly

ROOM = "casino._engine.chain.chain.ROOM"
seeds = st.integers(0, 2**64)


@given(data=st.data(), seed=seeds)
def test_all_engines_agree_on_any_strategy_house_and_session(problems, as_at_the_table, data, seed):
    as_at_the_table(*data.draw(problems), n=25, seed=seed)


@given(data=st.data(), seed=seeds, room=st.sampled_from([20_000, 0, 2_000, 6_000, 60_000]))
def test_all_engines_agree_when_the_chain_is_full(problems, as_at_the_table, data, seed, room):
    with patch(ROOM, room):
        as_at_the_table(*data.draw(problems), n=20, seed=seed)


def test_the_more_room_a_chain_has_the_more_steps_are_found_in_it(as_at_the_table):
    problem = craps.Game(), ThreePointMolly(5, odds=1), Session(bankroll=60, events=40)
    shares = []
    for room in (0, 100_000, 10**8):
        with patch(ROOM, room):
            shares.append(as_at_the_table(*problem, n=60)[0].chain_share)
    assert 0 == shares[0] < shares[1] < shares[2] < 1


@pytest.mark.parametrize(
    ("game", "strategy", "stops"),
    [
        (craps.Game(), PassLine(10, odds="max"), {"target": 90}),
        (craps.Game(), IronCross(5), {"floor": 20, "target": 75}),
        (craps.Game(), PassLine(5) + Flat({"fire": 1, "all": 1}), {"hands": 2}),
        (
            craps.Game(extra_bets=[Repeater("two sixes", 6, 2, 3)]),
            Flat("two sixes", 9),
            {"hands": 3},
        ),
        (roulette.Game(), Martingale("red", 5), {"target": 100}),
        (roulette.Game(), ShareOfBankroll("red", "30%"), {"target": 80, "floor": 20}),
        (ChuckALuck(), Martingale("single 3", 2), {"events": 30}),
        (craps.Game(), PassLine(5, odds="max"), {"trailing": 20}),
        (craps.Game(), IronCross(5), {"floor": 12, "hard_floor": True, "trailing": 40}),
        (craps.Game(), ThreePointMolly(2, odds=1), {"events": 9, "finish_hand": True}),
        (craps.Game(), PassLine(5), {"events": 9, "finish_hand": True, "hands": 2, "trailing": 10}),
        (roulette.Game(), Martingale("red", 2), {"floor": 30, "hard_floor": True, "target": 70}),
    ],
)
def test_all_engines_agree_on_open_ended_sessions_side_bets_and_a_third_game(
    as_at_the_table, game, strategy, stops
):
    as_at_the_table(game, strategy, Session(bankroll=50, **stops), n=80)


def test_all_engines_agree_on_sessions_of_thousands_of_events(as_at_the_table):
    session = Session(bankroll=200, events=4500)
    results, _ = as_at_the_table(roulette.Game(wheel="european"), Flat("red", 1), session, n=4)
    assert results.events.max() == 4500


def test_all_engines_agree_when_most_sessions_end_long_before_the_last(as_at_the_table):
    session = Session(bankroll=2, target=40)
    results, _ = as_at_the_table(craps.Game(), PassLine(1), session, n=100)
    assert results.events.max() > 20 * sorted(results.events)[50]


def test_a_bet_that_costs_exactly_what_is_in_hand_is_made_and_a_chip_more_is_not(as_at_the_table):
    def all_or_little(player):
        if not player.keep("red", 6):
            player.keep("red", 1)

    session = Session(bankroll=5, events=2)
    results, _ = as_at_the_table(roulette.Game(chip=1), all_or_little, session, n=60)
    # From 5: a win makes 6, which is all bet; a loss makes 4, and 1 is bet.
    assert set(results.final) == {12, 0, 5, 3}
