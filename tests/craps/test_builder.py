import copy
import pickle
import re
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

from casino import exact
from casino.core import BadValue
from casino.craps import (
    CrapsThrow,
    Dice,
    ElevenThrow,
    Game,
    NaturalThrow,
    Outcome,
    OutcomeField,
    OutcomeHorn,
    PointThrow,
    Table,
    ThrowBuilder,
)

HOW_TO = (Path(__file__).parents[2] / "docs/howto/house-rule.rst").read_text(encoding="utf-8")
DOCUMENTED = re.findall(r"^``(\w+)\(\)`` +``(.+)`` +([\d, ]+)$", HOW_TO, re.M)


class RichHorn(ThrowBuilder):
    def horn(self):
        return OutcomeHorn(two=40, twelve=40)


def net(game, bet, stake, *faces):
    table = Table(game)
    table.add_player("Ann", 100).bet(bet, stake)
    table.roll(*faces)
    return -table.house


def builder_with(method, result):
    return type("Mine", (ThrowBuilder,), {method: lambda self: result})()


@pytest.mark.parametrize(
    "reopen",
    [
        lambda table: table,
        copy.copy,
        lambda table: pickle.loads(pickle.dumps(table)),
        lambda table: Table.loads(table.dumps()),
    ],
)
def test_a_tables_dice_refuse_other_outcomes_and_stay_as_they_were(triple_twelve, reopen):
    table = reopen(Table())
    with pytest.raises(BadValue, match=r"Table\(Game\(builder="):
        triple_twelve.build_throws(table.dice)
    with pytest.raises(BadValue, match="6-6 differs"):
        table.dice.add_throw(CrapsThrow(6, 6))
    with pytest.raises(BadValue, match="1-1 differs"):
        table.dice.load(Dice(crapless=True).throws)
    assert table.dice.throws == table.dice.ways == Dice().throws


def test_a_tables_dice_may_be_rebuilt_alike(triple_twelve):
    table = Table(Game(payouts={"field 12": 3}), seed=3)
    triple_twelve.build_throws(table.dice)
    dice = Dice(seed=3, builder=triple_twelve)
    assert [table.roll().event for _ in range(20)] == [dice.roll() for _ in range(20)]


def test_a_tables_dice_may_be_loaded_with_some_of_its_throws():
    table = Table()
    table.dice.load([table.dice.get_throw(6, 6)])
    assert table.roll().event.total == 12


def test_dice_that_no_table_holds_may_be_changed(triple_twelve):
    for dice in Dice(game=Game()), copy.deepcopy(Table().dice):
        triple_twelve.build_throws(dice)
        assert OutcomeField(twelve=3) in dice.get_throw(6, 6)


@pytest.mark.parametrize("payouts", [{}, {"field 12": 3}, {"number 2": 31}])
def test_a_builders_horn_pays_the_horn_bet(payouts):
    game = Game(builder=RichHorn(), payouts=payouts)
    assert net(game, "horn", 4, 6, 6) == 40 - 3
    assert net(game, "number 12", 1, 6, 6) == 30
    # Of 36 throws, two net 37, four net 12, and thirty lose all 4.
    assert exact.house_edge(game, "horn") == Fraction(30 * 4 - 2 * 37 - 4 * 12, 36 * 4)


@pytest.mark.parametrize("horn", [27, lambda self, odds: odds])
def test_a_builder_may_have_a_horn_that_means_something_else(horn):
    builder = type("Mine", (ThrowBuilder,), {"horn": horn})()
    assert Dice(builder=builder).throws == Dice().throws


def test_a_snapshot_from_when_the_horn_was_ignored_still_opens():
    # Written by release 2bd47fc.
    snapshot = (
        '{"format": "casino table", "version": 2, "game": "craps", "rules": {}, "code": '
        '{"builder": "3f2217e60d9e2330"}, "house": "0", "report": null, "players": [{"name": '
        '"Ann", "bankroll": "96", "left": false, "strategy": null, "bets": {"horn": {"stake": "4", '
        '"call": null, "progress": null}}, "settled": false, "last_bets": {}, "undo": [{"bets": '
        '{}, "cost": "4"}]}], "shooter": "Ann", "cashed_out": [], "recent": [], "random": '
        '"system", "checksum": "8dd7f326cd21b656"}'
    )
    table = Table.loads(snapshot, game=Game(builder=RichHorn()))
    table.roll(6, 6)
    assert table.players["Ann"].equity == 100 + 40 - 3


def test_the_how_to_lists_every_method_that_makes_an_outcome():
    public = {name for name in vars(ThrowBuilder) if not name.startswith("_")}
    assert {method for method, _, _ in DOCUMENTED} == public - {"build_throws"}


@pytest.mark.parametrize(("method", "name", "totals"), DOCUMENTED)
def test_each_method_takes_effect_under_its_documented_name(method, name, totals):
    assert f"``{name}``" in getattr(ThrowBuilder, method).__doc__
    outcome = Outcome(name, 50)
    game = Game(builder=builder_with(method, outcome))
    winners = [throw for throw in game.events if outcome in throw]
    assert {throw.total for throw in winners} == set(map(int, totals.split(",")))
    assert net(game, name, 4, winners[0].d1, winners[0].d2) == 200

    with pytest.raises(BadValue, match=rf"'{name}', in {method}\(\).*'Mine'"):
        Game(builder=builder_with(method, Outcome("Mine", 50)))
    # An older builder may have a horn() of its own that gives something else.
    complaint = partial(pytest.raises, BadValue)
    if method == "horn":
        complaint = partial(pytest.warns, RuntimeWarning)
    with complaint(match=rf"{method}\(\) must return an Outcome, not 50"):
        Game(builder=builder_with(method, 50))


@pytest.mark.parametrize(
    ("kind", "faces", "right"),
    [
        (CrapsThrow, (3, 4), "NaturalThrow"),
        (PointThrow, (3, 4), "NaturalThrow"),
        (NaturalThrow, (5, 6), "ElevenThrow"),
        (ElevenThrow, (2, 2), "PointThrow"),
    ],
)
def test_a_throw_of_the_wrong_class_warns_once(kind, faces, right):
    with pytest.warns(RuntimeWarning, match=f"use {right}") as caught:
        throw = kind(*faces)
    assert [warning.filename for warning in caught] == [__file__]
    assert pickle.loads(pickle.dumps(throw)) == throw
    Dice().add_throw(throw)


def test_twelve_is_a_point_on_crapless_dice_alone():
    Dice(crapless=True).add_throw(PointThrow(6, 6))
    with pytest.warns(RuntimeWarning, match="use CrapsThrow"):
        Dice().add_throw(PointThrow(6, 6))
    with pytest.warns(RuntimeWarning, match="use PointThrow"):
        Dice(crapless=True).add_throw(CrapsThrow(6, 6))


def test_a_subclass_of_a_throw_may_have_any_total():
    class LosingEleven(CrapsThrow):
        pass

    dice = Dice()
    dice.add_throw(LosingEleven(5, 6))
    assert dice.get_throw(5, 6).passes(None) is False
