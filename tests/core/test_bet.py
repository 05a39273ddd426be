"""A bet of one's own, added from outside the package: the manual's repeater."""

import pickle

import attrs
import pytest
from repeater import Repeater

from casino import craps
from casino.core import Bet, CasinoError, Limits

THREE_THREES = Repeater("repeater 3", number=3, times=3, odds=50)


@pytest.fixture
def table():
    return craps.Table(craps.Game(chip=1, minimum=10, prop_maximum=25, extra_bets=[THREE_THREES]))


def play(table, rolls):
    return [
        (done.result, done.net) for roll in rolls.split() for done in table.play(roll).settlements
    ]


@pytest.mark.parametrize(
    ("rolls", "results"),
    [
        ("1-2 2-2 2-1 6-6", []),
        ("1-2 2-2 2-1 6-6 1-2", [("win", 100)]),
        ("1-2 1-2 3-4", [("lose", -2)]),
    ],
)
def test_a_repeater_needs_its_number_so_many_times_before_a_7(table, ann, rolls, results):
    ann.bet("Repeater-3", 2)
    assert play(table, rolls) == results


def test_it_gets_limits_and_refusals_for_free(table, ann, refused):
    assert ann.legal_bets()["repeater 3"] == Limits(1, 25, 1)
    assert "did you mean 'repeater 3'" in str(ann.refusal("repeter 3", 1))
    ann.bet("repeater 3", 2)
    table.roll(1, 2)
    assert refused(ann.bet, "repeater 3", 1).reason == "wrong_time"
    assert refused(ann.take_down, "repeater 3").reason == "contract_bet"


def test_each_players_bet_has_its_own_progress(table, ann):
    ann.bet("repeater 3", 2)
    table.roll(1, 2)
    table.add_player("Bob", 100).bet("repeater 3", 1)
    assert play(table, "1-2 1-2") == [("win", 100)]
    assert play(table, "1-2") == [("win", 50)]


def test_its_progress_survives_a_snapshot_and_a_pickle(table, ann):
    ann.bet("repeater 3", 2)
    play(table, "1-2 1-2")
    for twin in (
        craps.Table.loads(table.dumps(), game=table.game),
        pickle.loads(pickle.dumps(table)),
    ):
        assert play(twin, "1-2") == [("win", 100)]


@pytest.mark.parametrize("name", ["Field", "yo"])
def test_its_name_must_be_its_own(name):
    with pytest.raises(CasinoError, match="two bets are called"):
        craps.Game(extra_bets=[Repeater(name, 3, 3, 50)])


def at_a_table(rule):
    @attrs.frozen
    class Mine(Bet):
        def settle(self, throw, state):
            return rule(self)

    table = craps.Table(craps.Game(extra_bets=[Mine("mine")]))
    table.add_player("Ann", 100).keep({"field": 5, "mine": 5})
    return table


def test_a_bet_cannot_take_more_than_its_stake():
    table = at_a_table(lambda bet: bet.lose(2))
    before = table.dumps()
    with pytest.raises(CasinoError, match="cannot lose more than its stake"):
        table.roll(1, 1)
    assert table.dumps() == before


def test_progress_that_json_cannot_hold_is_never_dropped_silently():
    table = at_a_table(lambda bet: bet.advance(1j))
    table.roll()
    with pytest.raises(CasinoError, match="cannot hold 1j"):
        table.dumps()
