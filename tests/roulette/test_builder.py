import pickle
import re
from fractions import Fraction
from pathlib import Path

import attrs
import pytest

from casino import exact, roulette
from casino.core import BadValue, Outcome
from casino.roulette import BinBuilder, Game, Wheel


class Lucky17(BinBuilder):
    def make_outcome(self, name, odds):
        return Outcome(name, 37 if name == "Straight 17" else odds)


def test_games_are_equal_by_what_was_built():
    short = Game(builder=BinBuilder({"straight": 34}))
    assert short == Game(payouts={"straight": 34}) != Game()
    assert short.pay_table["straight"] == 34
    assert repr(Game(builder=BinBuilder())) == repr(Game(builder=None)) == "Game()"


def test_payouts_change_the_lines_that_a_builder_leaves():
    game = Game(builder=Lucky17(), payouts={"split": 16})
    assert exact.house_edge(game, "17") == 0
    assert exact.house_edge(game, "split 17-20") == Fraction(4, 38)
    assert exact.house_edge(game, "neighbours 17") == Fraction(4, 5) * Fraction(2, 38)
    assert pickle.loads(pickle.dumps(game)) == game
    with pytest.raises(BadValue, match="both change 'straight'"):
        Game(builder=Lucky17(), payouts={"straight": 30})


def test_no_file_holds_a_builder():
    game = Game(builder=Lucky17())
    with pytest.raises(BadValue, match="holds no code"):
        game.to_toml()
    with pytest.raises(BadValue, match="builder"):
        Game.from_toml('builder = "x"\n')
    saved = roulette.Table(game).dumps()
    assert roulette.Table.loads(saved, game=Game(builder=Lucky17())).game == game
    for other in (None, Game(), Game(builder=BinBuilder({"red": 2}))):
        with pytest.raises(BadValue, match="builder"):
            roulette.Table.loads(saved, game=other)


def test_a_bad_builder_is_refused():
    class Renames(BinBuilder):
        def make_outcome(self, name, odds):
            return Outcome(name.replace("Red", "Rouge"), odds)

    with pytest.raises(BadValue, match="must make an outcome called 'Red'"):
        Game(builder=Renames())
    with pytest.raises(BadValue, match="instance of BinBuilder"):
        Game(builder=Lucky17)


def test_a_subclass_keeps_its_own_option_called_builder():
    @attrs.frozen(kw_only=True, eq=False, repr=False)
    class Branded(Game):
        builder: str = "Huxley"

    assert Branded.from_toml(Branded(builder="Cammegh").to_toml()).builder == "Cammegh"


def test_a_wheel_gives_its_outcomes_by_name():
    assert Wheel(builder=Lucky17()).get_outcome("straight 17") == Outcome("Straight 17", 37)
    with pytest.raises(BadValue, match="Black"):
        Wheel().get_outcome("blak")


def test_a_tables_wheel_refuses_other_outcomes_and_stays_as_it_was():
    wheel = roulette.Table().wheel
    with pytest.raises(BadValue, match=r"17 differs.*Table\(Game\(builder="):
        Lucky17().build_bins(wheel)
    with pytest.raises(BadValue, match="5 differs"):
        wheel.add_bin(roulette.Bin(5, wheel.get_bin(5) | {Outcome("Bonus", 9)}))
    assert wheel.bins == wheel.ways == roulette.Wheel().bins


def test_a_tables_wheel_may_be_rebuilt_alike():
    table = roulette.Table(Game(builder=Lucky17()), seed=3)
    Lucky17().build_bins(table.wheel)
    wheel = roulette.Wheel(seed=3, builder=Lucky17())
    assert [table.spin().event for _ in range(20)] == [wheel.spin() for _ in range(20)]


def test_a_builder_must_return_an_outcome():
    class Forgets(BinBuilder):
        def make_outcome(self, name, odds):
            return None

    with pytest.raises(BadValue, match="must return an Outcome for 'Straight 0', not None"):
        Game(builder=Forgets())


def test_a_payout_for_no_kind_of_bet_warns():
    with pytest.warns(RuntimeWarning, match="ignores the payout for 'single'.*straight"):
        BinBuilder({"single": 34, "first four": 7})


def test_the_how_to_has_a_real_name_for_every_kind_of_outcome():
    text = (Path(__file__).parents[2] / "docs/howto/house-rule.rst").read_text(encoding="utf-8")
    table = text[text.index("Inside, by pockets") : text.index("A table keeps its rules")]
    listed = set(re.findall("``(.+?)``", table))
    wheels = [roulette.Wheel(kind) for kind in ("american", "european", "triple zero")]
    names = {outcome.name for wheel in wheels for bin in wheel.bins for outcome in bin}
    assert listed <= names
    assert {name.split()[0] for name in listed} == {name.split()[0] for name in names}
