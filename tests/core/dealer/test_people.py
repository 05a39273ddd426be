"""The shooter, cashing out, coming back, the dealer's call, and the last results."""

import copy
import pickle
from contextlib import suppress

import attrs
import pytest
from chuck_a_luck import ChuckALuck
from hypothesis import given, settings
from hypothesis import strategies as st

from casino import core, craps, roulette, sim
from casino.core import BadValue, CasinoError
from casino.core.progressions import Flat

TWINS = [
    copy.copy,
    copy.deepcopy,
    lambda table: pickle.loads(pickle.dumps(table)),
    lambda table: type(table).loads(table.dumps()),
]


@pytest.fixture
def bob(table, ann):
    return table.add_player("Bob", 200)


@pytest.fixture
def cy(table, bob):
    return table.add_player("Cy", 200)


@pytest.fixture
def _riding(table, ann):
    """Ann has left, with 10 on the pass line and a point of 4."""
    ann.bet("pass", 10)
    table.roll(2, 2)
    ann.leave()


def seven_out(table):
    table.roll(2, 2)
    table.roll(3, 4)
    return table.shooter


def test_the_dice_go_round_at_a_seven_out_and_at_nothing_else(table, ann, bob, cy):
    for throw in ("3-4", "1-1", "2-2", "6-6", "1-3"):
        table.play(throw)
        assert table.shooter is ann
    assert [seven_out(table) for _ in range(4)] == [bob, cy, ann, bob]


def test_an_empty_table_has_no_shooter_and_one_alone_keeps_the_dice(table):
    table.pass_dice()
    assert seven_out(table) is None
    ann = table.add_player("Ann", 0)
    table.pass_dice()
    assert seven_out(table) is ann
    ann.leave()
    assert table.shooter is None


def test_a_shooter_who_leaves_hands_the_dice_to_her_neighbour(table, ann, bob, cy):
    table.pass_dice()
    bob.leave()
    bob.rejoin()
    assert (table.shooter, list(table.players)) == (cy, ["Ann", "Cy", "Bob"])
    assert [seven_out(table), seven_out(table)] == [bob, ann]


def test_one_who_has_left_is_skipped_but_keeps_her_place(table, ann, bob, cy):
    bob.bet("pass", 10)
    table.roll(2, 2)
    bob.leave()
    table.pass_dice()
    bob.rejoin()
    assert (table.shooter, table.point, list(table.players)) == (cy, 4, ["Ann", "Bob", "Cy"])


def test_a_failed_roll_moves_no_dice_and_is_no_result(table, ann, bob):
    def looks_and_fails(player):
        assert table.shooter is bob
        raise ZeroDivisionError

    table.roll(2, 2)
    ann.strategy, bob.strategy = lambda player: player.leave(), looks_and_fails
    with pytest.raises(ZeroDivisionError):
        table.roll(3, 4)
    assert (table.shooter, len(table.recent)) == (ann, 1)


def test_roulette_has_no_shooter():
    table = roulette.Table()
    table.add_player("Ann", 10)
    assert table.shooter is None
    with pytest.raises(CasinoError, match="roulette has no shooter"):
        table.pass_dice()


def test_undo_never_brings_back_what_was_cashed_out(table, ann, refused):
    ann.bet("field", 10)
    assert (ann.cash_out("50"), ann.bankroll) == (50, 140)
    ann.bet("field", 20)
    ann.undo()
    assert "can be undone" in str(refused(ann.undo))
    assert (ann.cash_out(), ann.cash_out(), ann.equity, table.house) == (140, 0, 10, 0)


def test_she_cannot_cash_out_more_than_is_in_her_hand(ann, refused):
    ann.bet("field", 10)
    assert str(refused(ann.cash_out, 191)) == "Ann has 190 in hand, not 191"


@pytest.mark.parametrize("amount", [0, -5, "0.5", "all", True, float("nan")])
def test_a_cash_out_is_whole_chips(ann, amount):
    with pytest.raises(CasinoError):
        ann.cash_out(amount)
    assert ann.bankroll == 200


@pytest.mark.parametrize("action", ["cash_out", "rejoin"])
@pytest.mark.parametrize("whose", ["Ann", "Bob"])
def test_no_strategy_may_cash_out_or_rejoin(table, ann, bob, action, whose):
    table.players[whose].strategy = lambda player: getattr(ann, action)()
    with pytest.raises(CasinoError, match="a strategy cannot"):
        table.roll()
    assert ann.bankroll == 200


def test_nor_may_a_simulated_one():
    with pytest.raises(CasinoError, match="a strategy cannot cash out"):
        sim.simulate(craps.Game(), lambda p: p.cash_out(), core.Session(bankroll=9, events=1), n=2)


@pytest.mark.usefixtures("_riding")
def test_a_win_waits_for_one_who_has_left(table, ann):
    assert ann.cash_out() == 190
    table.roll(2, 2)
    with pytest.raises(BadValue, match=r"has left.*rejoin"):
        table.add_player("Ann", 50)
    assert (table.players["Ann"].cash_out(), table.players) == (20, {})
    assert table.add_player("Ann", 50).bankroll == 50
    with pytest.raises(BadValue, match="already at the table"):
        ann.rejoin()
    assert ann.left


@pytest.mark.usefixtures("_riding")
def test_one_who_cashed_out_is_gone_when_her_last_bet_loses(table, ann):
    ann.cash_out()
    assert [done.net for done in table.roll(3, 4).settlements] == [-10]
    assert table.players == {}


def test_one_who_only_left_stays_even_with_nothing(table, ann):
    ann.bet("pass", 200)
    table.roll(2, 2)
    ann.leave()
    table.roll(3, 4)
    assert table.players == {"Ann": ann}


@pytest.mark.usefixtures("_riding")
def test_she_rejoins_and_backs_her_riding_bet(table, ann):
    ann.rejoin()
    ann.rejoin()
    ann.bet("pass odds", 10)
    table.roll(2, 2)
    assert (ann.left, ann.bankroll, table.shooter) == (False, 200 + 10 + 20, ann)


@pytest.mark.parametrize("rolls_away", [0, 1])
def test_she_comes_back_to_no_stale_win(table, ann, rolls_away):
    ann.bet("field", 10)
    table.roll(1, 2)
    ann.leave()
    for _ in range(rolls_away):
        table.roll(1, 2)
    ann.rejoin()
    assert ann.won("field") is (rolls_away == 0)


ACTIONS = {
    "bet": lambda table, player: player.bet("come" if table.point else "pass", 10),
    "leave": lambda table, player: player.leave(),
    "forfeit": lambda table, player: player.leave(forfeit=True),
    "rejoin": lambda table, player: player.rejoin(),
    "undo": lambda table, player: player.undo(),
    "pass": lambda table, player: table.pass_dice(),
    "four": lambda table, player: table.roll(2, 2),
    "seven": lambda table, player: table.roll(3, 4),
}


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from([*ACTIONS, 10, None])), min_size=25))
def test_no_chip_is_lost_and_the_dice_are_with_someone_who_plays(moves):
    table, taken = craps.Table(seed=1), 0
    people = [table.add_player(name, 50) for name in ("Ann", "Bob", "Cy")]
    for who, move in moves:
        with suppress(core.BetRefused):
            if move in ACTIONS:
                ACTIONS[move](table, people[who])
            else:
                taken += people[who].cash_out(move)
        assert taken + table.house + sum(each.equity for each in people) == 150
        assert table.shooter in ([each for each in people if not each.left] or [None])
        assert all(each.name in table.players for each in people if each.bets or not each.left)
    assert craps.Table.loads(table.dumps()).dumps() == table.dumps()


@pytest.mark.usefixtures("cy", "_riding")
@pytest.mark.parametrize("twin_of", TWINS)
def test_the_people_survive_saving_and_copying(table, ann, twin_of):
    ann.cash_out()
    table.pass_dice()
    table.roll(2, 1)
    twin = twin_of(table)
    assert (twin.shooter.name, [each.name for each in twin.recent]) == ("Cy", ["2-2", "2-1"])
    twin.roll(3, 4)
    bob = twin.shooter
    bob.leave()
    bob.rejoin()
    assert (list(twin.players), list(table.players)) == (["Cy", "Bob"], ["Ann", "Bob", "Cy"])
    assert (table.shooter.name, len(table.recent)) == ("Cy", 2)


@pytest.mark.parametrize("twin_of", TWINS)
def test_a_table_remembers_its_last_twenty_results(twin_of):
    table = roulette.Table()
    assert table.recent == ()
    for pocket in range(30):
        table.spin(pocket)
    table = twin_of(table)
    table.spin(30)
    assert [each.event_id for each in table.recent] == list(range(11, 31))


def test_the_table_of_a_replayed_session_has_its_last_results():
    session = core.Session(bankroll=100, events=5)
    replay = sim.simulate(roulette.Game(), Flat("red", 1), session, n=1, seed=1).replay(0)
    assert replay.table.recent == tuple(report.event for report in replay)


@pytest.mark.parametrize(
    ("throws", "call"),
    [
        ("5-6", "yo eleven, the point is eleven"),
        ("5-6 6-5", "yo eleven, front line winner"),
        ("1-1", "two, aces, the point is two"),
        ("1-1 6-6", "twelve, boxcars"),
        ("1-1 3-4", "seven out, line away"),
    ],
)
def test_a_crapless_stickman_calls_no_craps(throws, call):
    table = craps.Table(craps.Game(crapless=True))
    assert [table.play(throw) for throw in throws.split()][-1].call == call


def test_the_record_is_not_the_call(table):
    table.roll(2, 2)
    report = table.roll(5, 6)
    assert (report.call, report.to_dict()["call"]) == (
        "yo eleven",
        "5-6 (11), the point is still 4",
    )


def test_a_users_game_calls_what_it_announces():
    table = core.Table(ChuckALuck(), seed=1)
    report = table.play()
    assert (report.call, table.recent) == (report.to_dict()["call"], (report.event,))


def test_a_users_own_names_come_first():
    @attrs.frozen(kw_only=True, eq=False)
    class Quiet(craps.Game):
        call_out: bool = False

    class Mine(craps.Table):
        def __init__(self, game, rng=None):
            super().__init__(game, rng=rng)
            self.shooter, self.recent, self._seats = "me", [], 8

        def pass_dice(self):
            raise AssertionError

    table = Mine(Quiet())
    table.add_player("Ann", 10)
    seven_out(table)
    table = Mine.loads(table.dumps(), game=table.game)
    assert (table.shooter, table.recent, table._seats) == ("me", [], 8)
    assert table.report.call == table.report.to_dict()["call"]
