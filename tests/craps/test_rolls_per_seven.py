"""A dice setter's dice: the table, the simulator, the solver and the test of fairness agree."""

import pickle
from collections import Counter
from fractions import Fraction

import attrs
import pytest

from casino import craps, exact, history, sim
from casino.core import BadValue, Session
from casino.core.progressions import Flat

ONE_ROLL = Flat("any 7", 1), Session(bankroll=1, events=1)


def chances(game):
    totals = Counter()
    for throw, weight in game.events.items():
        totals[throw.total] += Fraction(weight, sum(game.events.values()))
    return totals


def rolls(table, count=50):
    return [table.roll().event for _ in range(count)]


@pytest.mark.parametrize("written", ["43/7", "43:7", Fraction(43, 7), 43 / 7])
def test_place_6_breaks_even_at_43_rolls_to_7_sevens(written):
    assert exact.house_edge(craps.Game(rolls_per_seven=written), "place 6") == 0


def test_the_other_throws_keep_their_proportions_under_any_weights():
    totals = chances(craps.Game(rolls_per_seven=6.3, weights={(1, 1): 5, (3, 4): 0}))
    assert (totals[7], totals[2] / totals[12], totals[6] / totals[12]) == (Fraction(10, 63), 5, 5)


def test_every_part_of_the_library_throws_the_same_dice():
    game, n = craps.Game(rolls_per_seven=2), 2000
    half = pytest.approx(0.5, abs=0.05)
    totals = [throw.total for throw in rolls(craps.Table(game, seed=1), n)]
    dice = craps.Dice(seed=1, game=game)
    assert totals.count(7) / n == half
    assert sum(dice.roll().total == 7 for _ in range(n)) / n == half
    assert sim.simulate(game, *ONE_ROLL, n, seed=1).summary().p_profit == half
    assert exact.solve(game, *ONE_ROLL).p_profit == pytest.approx(0.5)
    assert not history.fairness(game, totals).suspect
    assert history.fairness(craps.Game(), totals).suspect


def test_six_is_the_fair_game_seed_for_seed():
    six, fair = craps.Game(rolls_per_seven=6), craps.Game()
    assert six == fair != craps.Game(rolls_per_seven=6.01)
    assert rolls(craps.Table(six, seed=1)) == rolls(craps.Table(fair, seed=1))
    finals = [sim.simulate(game, *ONE_ROLL, 200, seed=1).final.tolist() for game in (six, fair)]
    assert finals[0] == finals[1]


@pytest.mark.parametrize(("written", "saved"), [(6.3, '"6.3"'), ("43/7", '"43:7"'), (7, "7")])
def test_it_is_saved_with_the_rules_but_hidden_from_a_spectator(written, saved):
    game = craps.Game(rolls_per_seven=written)
    assert f"rolls_per_seven = {saved}" in game.to_toml()
    assert craps.Game.from_toml(game.to_toml()) == pickle.loads(pickle.dumps(game)) == game
    table = craps.Table(game, seed=1)
    assert rolls(craps.Table.loads(table.dumps())) == rolls(table)
    assert table.to_dict()["rules"] == {}


@pytest.mark.parametrize("value", [1, 0, -6, "1:6", "often", True, float("inf"), "6.12345678901"])
def test_an_impossible_ratio_is_refused_by_name(value):
    with pytest.raises(BadValue, match="rolls_per_seven"):
        craps.Game(rolls_per_seven=value)


def test_it_cannot_make_sevens_of_dice_that_have_none():
    with pytest.raises(BadValue, match="allow a 7"):
        craps.Game(rolls_per_seven=7, weights={(face, 7 - face): 0 for face in range(1, 7)})


def test_a_subclass_keeps_its_own_option_of_that_name():
    @attrs.frozen(kw_only=True, eq=False)
    class Mine(craps.Game):
        rolls_per_seven: str = "my own business"

    with pytest.warns(RuntimeWarning, match="hides the game's option"):
        game = Mine()
    assert chances(game)[7] == Fraction(1, 6)
