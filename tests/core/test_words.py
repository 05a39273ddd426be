"""won, lost, press, "max", and several bets under one name."""

from decimal import Decimal

import attrs
import pytest
from chuck_a_luck import ChuckALuck

from casino import core, craps, roulette, sim
from casino.core import BadValue, Reason, Session
from casino.core.game import rulebook
from casino.craps.strategies import DontPass, PassLine


def seat(bankroll=1000, **rules):
    table = craps.Table(craps.Game(**rules))
    return table, table.add_player("Ann", bankroll)


def test_won_and_lost_go_by_a_bets_name_or_the_name_it_was_placed_as(table, ann):
    assert not ann.won("pass")
    table.roll(2, 2)
    ann.bet({"come": 10, "inside": 44, "field": 10})
    table.roll(1, 5)
    assert (ann.won("come"), ann.lost("come")) == (False, False)
    assert (ann.won("Place-6"), ann.won("inside"), ann.lost("field")) == (True, True, True)
    assert (ann.won("place 8"), ann.won("outside"), ann.won("field")) == (False, False, False)
    table.roll(1, 5)
    assert (ann.won("come"), ann.won("come 6"), ann.won("come 8")) == (True, True, False)
    with pytest.raises(core.BetRefused, match="did you mean 'across'"):
        ann.won("accross")


@pytest.mark.parametrize("chip", ["0.01", "0.25", 1])
@pytest.mark.parametrize(
    ("name", "stake", "by", "up_to", "after"),
    [
        ("place 6", 18, "unit", None, 24),
        ("place 5", 15, "unit", None, 20),
        ("place 6", 18, "half", None, 24),
        ("place 6", 19, "half", None, 24),
        ("place 6", 18, "full", None, 36),
        ("place 6", 36, "power", None, 78),
        ("place 8", 36, "power", None, 36),
        ("place 6", 18, 13.5, None, 30),
        ("place 6", 18, "full", 35, 30),
        ("place 6", 60, "full", 30, 60),
        ("place 6", 60, "full", None, 96),
        ("place 6", 10, 1, None, 10),
        ("hard 8", 5, "half", None, 7),
    ],
)
def test_a_press_is_capped_and_rounded_down_to_whole_money(chip, name, stake, by, up_to, after):
    table, ann = seat(chip=chip, maximum=100)
    table.roll(2, 2)
    ann.bet(name, stake)
    table.roll(1, 5)
    assert ann.press(name, by, up_to=up_to)
    assert ann.bets == {name: after}


def test_a_press_in_chips_of_five_is_paid_in_them():
    _, ann = seat(chip=5)
    ann.bet("place 6", 30)
    assert ann.press("place 6", "unit")
    assert ann.bets["place 6"] == 60


def test_a_press_of_a_spread_is_for_the_bets_that_are_up_and_all_or_nothing(ann, refused):
    assert not ann.press("across")
    ann.bet({"place 5": 30, "place 6": 30})
    assert ann.press("across")
    assert not ann.press("across")
    assert ann.press("inside", 22)
    assert ann.bets == {"place 5": 65, "place 6": 66}
    assert "'half'" in str(refused(ann.press, "place 8", "hlaf"))
    assert refused(ann.press, "place 6", -6).reason is Reason.BAD_AMOUNT
    assert refused(ann.press, "inside", 23).reason is Reason.BAD_AMOUNT


@pytest.mark.parametrize(
    ("bankroll", "kept", "odds"), [(1000, True, 50), (33.5, True, 23), (10.5, False, None)]
)
def test_max_is_the_limit_or_what_she_can_afford(bankroll, kept, odds):
    table, ann = seat(bankroll)
    assert not ann.keep("pass odds", "max")
    ann.bet("pass", 10)
    assert not ann.keep("pass odds", "max")
    table.roll(3, 3)
    assert (ann.keep("pass odds", "max"), ann.keep("pass odds", "MAX")) == (kept, kept)
    assert ann.bets.get("pass odds") == odds


def test_max_in_a_mapping_comes_after_the_amounts_and_counts_commission():
    _, ann = seat(50, chip=1)
    assert ann.keep({"put odds 6": "max", "put 6": 10, "field": 7})
    assert ann.bets == {"put 6": 10, "put odds 6": 30, "field": 7}
    _, ann = seat(104, chip=1)
    assert ann.keep("buy 4", "max")
    assert (ann.bets["buy 4"], ann.bankroll) == (80, 20)


def test_max_on_a_spread_keeps_its_proportions():
    bob = roulette.Table(roulette.Game(wheel="european", inside_maximum=5)).add_player("Bob", 500)
    assert bob.keep("complete 17", "max")
    assert (bob.bankroll, bob.bets["17"], bob.bets["line 13-18"]) == (300, 5, 30)


@pytest.mark.parametrize(("line", "built_in"), [("pass", PassLine), ("dont pass", DontPass)])
def test_max_is_what_the_built_in_strategies_mean_by_it(line, built_in):
    def mine(player):
        player.keep(line, 10)
        player.keep(f"{line} odds", "max")

    game, session = craps.Game(), Session(bankroll=95, events=40)
    runs = [sim.simulate(game, each, session, 100, 1) for each in (mine, built_in(10, "max"))]
    assert list(runs[0].final) == list(runs[1].final)


@pytest.mark.parametrize(
    ("name", "total", "stakes"),
    [
        ("inside", 44, {"place 5": 10, "place 6": 12, "place 8": 12, "place 9": 10}),
        ("Outside", 20, {f"place {n}": 5 for n in (4, 5, 9, 10)}),
        ("across", 96, {f"place {n}": 18 if n in (6, 8) else 15 for n in (4, 5, 6, 8, 9, 10)}),
        ("hardways", 4, {f"hard {n}": 1 for n in (4, 6, 8, 10)}),
        ("hop-7", 3, {"hop 1-6": 1, "hop 2-5": 1, "hop 3-4": 1}),
        ("hop 10", 1, {"hop 4-6": Decimal("0.5"), "hop 5-5": Decimal("0.5")}),
        ("yo", 3, {"number 11": 3}),
    ],
)
def test_the_spreads_of_craps(name, total, stakes):
    table, ann = seat()
    ann.bet(name, total)
    assert table.game.spread(name, total) == ann.bets == stakes
    assert rulebook(table.game).members(name) == tuple(stakes)


@pytest.mark.parametrize(
    ("name", "spots"),
    [
        ("snake", "1 5 9 12 14 16 19 23 27 30 32 34"),
        ("neighbours 17 by 3", "21 2 25 17 34 6 27"),
        ("neighbors 0 by 1", "26 0 32"),
        ("final 5-8", "5-8 15-18 25-28 35"),
        ("final 9-8", "8-9 18 19 28-29"),
        ("final 7-10", "7-10 17-20 27-30"),
    ],
)
def test_the_spreads_of_roulette(name, spots):
    stakes = {f"{'split' if '-' in each else 'straight'} {each}": 1 for each in spots.split()}
    assert roulette.Game(wheel="european", chip=1).spread(name, len(stakes)) == stakes


@pytest.mark.parametrize(("pocket", "cost", "win"), [(17, 40, 392), (34, 18, 198), (0, 17, 235)])
def test_a_complete_bet_wins_what_the_croupiers_table_says(pocket, cost, win):
    table = roulette.Table(roulette.Game(wheel="european", chip=1))
    table.add_player("Bob", 100).bet(f"complete {pocket}", cost)
    assert sum(done.net for done in table.spin(pocket).settlements) == win


def test_several_bets_are_made_all_or_nothing_and_undone_as_one(ann, refused):
    assert refused(ann.bet, "across", 100).reason is Reason.BAD_AMOUNT
    assert refused(ann.bet, "across", 32).reason is Reason.BELOW_MINIMUM
    assert refused(ann.bet, "across", 224).reason is Reason.INSUFFICIENT_FUNDS
    assert refused(ann.bet, {"pass": 10, "come": 10}).reason is Reason.WRONG_TIME
    assert ann.refusal({"pass": 150, "field": 51}).reason is Reason.INSUFFICIENT_FUNDS
    assert ann.refusal("inside", 44) is None
    ann.bet({"put odds 4": 10, "put 4": 10, "inside": 44, "place 6": 6})
    assert (ann.bets["place 6"], ann.bankroll) == (18, 130)
    ann.undo()
    assert (ann.bets, ann.bankroll) == ({}, 200)
    with pytest.raises(BadValue, match="twice: place 6"):
        ann.keep({"inside": 44, "place 6": 6})


def test_a_spread_is_called_and_taken_down(ann, refused):
    assert refused(ann.take_down, "inside").reason is Reason.NO_SUCH_BET
    assert ann.keep("inside", 88)
    assert not ann.is_working("inside")
    ann.set_working("across", True)
    assert all(map(ann.is_working, ann.bets))
    assert refused(ann.take_down, "inside", 66).reason is Reason.BELOW_MINIMUM
    assert refused(ann.take_down, "across", 32).reason is Reason.BAD_AMOUNT
    ann.take_down("inside", 44)
    assert ann.can_take_down("outside")
    ann.take_down("outside")
    assert ann.bets == {"place 6": 12, "place 8": 12}
    assert "is a spread" in str(refused(ann.limits, "inside"))


def test_a_house_that_lacks_a_part_does_not_offer_the_spread():
    with pytest.raises(core.BetRefused, match=r"not offer across.*place 4"):
        craps.Game(excluded=["place 4"]).spread("across", 32)
    assert "top line" in roulette.Game().spread("complete 00", 18)
    assert "top line" not in roulette.Game(excluded=["top line"]).spread("complete 00", 13)


def test_a_users_bet_keeps_its_name():
    mine = core.OutcomeBet("Inside", craps.Game().bet("field").outcome)
    assert craps.Game(extra_bets=[mine]).spread("inside", 5) == {"Inside": 5}


def test_a_users_game_has_spreads():
    @attrs.frozen(kw_only=True)
    class Cage(ChuckALuck):
        def make_spreads(self):
            return {"edges": {"Single 6": 2, "single 1": 1}, "odd": {"big": 0.5}}

    assert Cage().spread("edges", 6) == {"single 1": 2, "single 6": 4}
    assert "2 on single 6" in Cage().describe("edges")
    with pytest.raises(BadValue, match="the share of big in odd"):
        Cage().spread("odd", 1)
