import pandas
import pytest

from casino import exact, roulette, sim
from casino.core import Session
from casino.core.progressions import Flat

GAME, ONE_SPIN = roulette.Game(), Session(bankroll=100, events=1)


def test_a_comparison_is_one_long_table():
    compared = sim.compare(GAME, {"a": Flat("red", 1), "long": Flat("red", 5)}, ONE_SPIN, 2, 1)
    rows = pandas.DataFrame(compared.columns())[["strategy", "session", "wagered"]]
    assert rows.values.tolist() == [["a", 0, 1], ["a", 1, 1], ["long", 0, 5], ["long", 1, 5]]


def test_an_answer_is_a_table_of_its_chances():
    table = pandas.DataFrame(exact.solve(GAME, Flat("red", 5), ONE_SPIN).columns())
    assert list(table.final) == [95, 105]
    assert list(table.chance) == pytest.approx([20 / 38, 18 / 38])
