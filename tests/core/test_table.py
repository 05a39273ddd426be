import copy
import pickle
import random

import pytest

from casino import craps, roulette
from casino.core import CasinoError, Table
from casino.core._dealer.seats import Seats
from casino.core.progressions import Martingale

KINDS = [craps.Table, roulette.Table]


def events(table, count=30):
    return [table.play().event.name for _ in range(count)]


def test_players_are_settled_apart_in_the_order_that_they_came(table):
    zed, ann = table.add_player("Zed", 100), table.add_player("Ann", 100)
    ann.bet("dont pass", 25)
    zed.bet("pass", 10)
    report = table.roll(3, 4)
    assert [(done.player, done.net) for done in report.settlements] == [("Zed", 10), ("Ann", -25)]
    assert report.settlements == zed.settlements + ann.settlements
    assert (table.players, table.house) == ({"Zed": zed, "Ann": ann}, 15)


def test_bets_and_settlements_come_in_one_order_however_they_were_made(table, ann):
    bob, names = table.add_player("Bob", 200), ["yo", "lay 4", "pass", "field", "big 6"]
    for hers, his in zip(names, reversed(names), strict=True):
        ann.bet(hers, 10)
        bob.bet(his, 10)
    order = list(ann.bets)
    assert list(bob.bets) == order
    assert [done.bet for done in table.roll(3, 4).settlements] == order + order


@pytest.mark.parametrize("name", ["Ann", "", " ", "two\nlines", "x" * 101, 5, None])
def test_a_name_is_printable_text_and_unique(table, ann, name):
    with pytest.raises(ValueError, match=r"name|already") as caught:
        table.add_player(name, 100)
    assert isinstance(caught.value, CasinoError)
    assert table.players == {"Ann": ann}


def test_the_players_are_read_only(table, ann):
    with pytest.raises(TypeError):
        del table.players["Ann"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_repeats_the_events_and_no_global_state_is_used(kind):
    before = random.getstate()
    assert events(kind(seed=0)) == events(kind(rng=random.Random(0))) != events(kind(seed=1))
    assert events(kind()) != events(kind())
    assert random.getstate() == before


def test_the_plain_table_deals_any_game_but_needs_one():
    assert Table(roulette.Game()).play("00").event.event_id == 37
    with pytest.raises(CasinoError, match="needs a Game"):
        Table()


def test_an_event_of_another_game_is_refused(table):
    with pytest.raises(CasinoError, match="not of this game's making"):
        table.play(roulette.Wheel().get_bin(7))
    with pytest.raises(CasinoError, match="no roll of this game is called '7'"):
        table.play("7")


def test_if_a_strategy_raises_the_table_is_left_as_it_was(table, ann):
    ann.strategy = Martingale("field", 10)
    table.roll(2, 3)
    table.add_player("Bob", 100, lambda player: player.bet("pass", 10))
    before = table.dumps()
    with pytest.raises(CasinoError, match="only on a come-out"):
        table.roll()
    assert table.dumps() == before


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))])
def test_a_table_pickles_whole(table, ann, clone):
    ann.strategy = Martingale("field", 10) + craps.strategies.PassLine(10, odds=1)
    ann.buy_chips(10_000)
    events(table, 10)
    ann.legal_bets()
    twin = clone(table)
    assert [twin.roll() for _ in range(50)] == [table.roll() for _ in range(50)]
    assert twin.dumps() == table.dumps()


def test_a_table_on_the_systems_randomness_pickles_too():
    table = roulette.Table(rng=random.SystemRandom())
    saved = pickle.dumps(table)
    assert events(pickle.loads(saved)) != events(pickle.loads(saved))


@pytest.mark.parametrize(
    ("kind", "bet", "same_ending"),
    [(craps.Table, "field", ["1-6"] * 3), (roulette.Table, "red", ["1"] * 3)],
)
def test_memory_does_not_grow_with_the_number_of_events(kind, bet, same_ending):
    table = kind(seed=1)
    table.add_player("Ann", 10**6, Martingale(bet, 1, factor=1))
    bob = table.add_player("Bob", 10**6)

    def size_after(count):
        for _ in range(count):
            bob.refusal(bet, 10**7)
            bob.bet(bet, 1)
            table.play()
        for event in same_ending:
            table.play(event)
        # The scorecard's log has a bound of its own, and its own test, so empty it.
        table._table_state.compact_log([])
        return len(pickle.dumps(table))

    early = size_after(20)
    assert size_after(3000) < early + 100  # larger counts and sums take a few bytes


def test_a_spectator_sees_no_weights_and_no_report_before_the_first_event():
    seen = roulette.Table(roulette.Game(minimum=5, weights={"0": 9})).to_dict()
    assert seen["rules"].keys() == {"minimum"}
    assert seen["report"] is None


def test_a_name_may_have_a_hundred_characters(table):
    assert table.add_player("n" * 100, 5).name == "n" * 100


def test_seating_one_more_player_visits_no_other_seat(monkeypatch):
    table = craps.Table()
    table.add_player("Ann", 100)
    table.add_player("Bob", 100)
    monkeypatch.setattr(Seats, "player_states", lambda seats: pytest.fail("every seat was visited"))
    cy = table.add_player("Cy", 100)
    cy.leave()
    cy.rejoin()
    assert cy.cash_out() == 100
