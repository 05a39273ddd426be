"""In every engine a strategy meets ordinary Python values, and behaves as it does at a table."""

import decimal
import re
import subprocess
import sys
from decimal import Decimal
from functools import cache, cached_property
from unittest.mock import patch

import numpy as np
import pytest

from casino import craps, roulette, sim
from casino._engine import compiled
from casino._engine.tree import cells, loop
from casino._engine.tree.recorder import Recorder
from casino.core import CasinoError, Player, Session

DICE = craps.Game()
WHEEL = roulette.Game()
SESSION = Session(bankroll=300, events=30)

# A tree has no record of these. To use one sends the session to a table, or is refused there.
ONLY_AT_A_TABLE = {
    *("strategy", "random", "undo", "to_dict"),
    *("buy_chips", "cash_out", "repeat_bets", "rejoin"),
}
# The counts reach the tree through the recorder's own ``_score``, and a note asks nothing.
INHERITED = {"hits", "misses", "streak", "note"}


def test_the_trees_recorder_has_every_member_of_a_player():
    members = {name for name in vars(Player) if not name.startswith("_")}
    assert members - set(vars(Recorder)) == ONLY_AT_A_TABLE | INHERITED


def catches_its_own_error(player):
    try:
        player.keep("place 6", player.bets["place 6"].quantize(Decimal(1)) % 18 + 6)
    except Exception:
        player.keep("place 6", 6)


def asks_the_type(player):
    player.keep("place 6", 6)
    amounts = [*player.bets.values(), *(done.net for done in player.settlements)]
    player.keep("field", 1 if {type(each) for each in amounts} == {Decimal} else 2)


def uses_the_views(player):
    keys = player.bets.keys()
    player.keep("place 6", 6)
    player.keep("place 8", 12 if keys & {"place 6"} else 6)
    player.keep("field", 1 + (keys == {"place 6", "place 8"}) + len(player.bets.items()) % 2)


@pytest.mark.parametrize("strategy", [catches_its_own_error, asks_the_type, uses_the_views])
def test_amounts_and_views_are_alike_in_every_engine(as_at_the_table, strategy):
    as_at_the_table(DICE, strategy, SESSION, n=40)


def with_a_cached_function():
    stake = cache(lambda: 4)
    return lambda player: player.keep("red", stake())


def with_a_dict():
    known = {}
    return lambda player: player.keep("red", known.setdefault("red", 4))


def with_a_cached_property():
    class Settings:
        stake = cached_property(lambda self: 4)

    settings = Settings()
    return lambda player: player.keep("red", settings.stake)


def with_a_pattern():
    return lambda player: player.keep("red", int(re.match(r"\d", "4 on red")[0]))


@pytest.mark.filterwarnings("ignore:.* is not reset between sessions")
@pytest.mark.parametrize(
    "make", [with_a_cached_function, with_a_dict, with_a_cached_property, with_a_pattern]
)
def test_a_harmless_cache_runs_the_first_time(make):
    assert set(sim.simulate(WHEEL, make(), SESSION, 50, 1).wagered) == {4 * 30}


class KeepsAView:
    def __init__(self):
        self.seen = {"red": 0}
        self.window = self.seen.values()

    def play(self, player):
        self.seen["red"] = 1
        player.keep("red", 1 + sum(self.window))


class KeepsASlice:
    def __init__(self):
        self.seen = np.zeros(4, int)
        self.window = self.seen[:2]

    def play(self, player):
        self.seen[0] = 1
        player.keep("red", 1 + int(self.window.sum()))


@pytest.mark.parametrize("engine", ["auto", "table", "numpy"])
@pytest.mark.parametrize("kind", [KeepsAView, KeepsASlice])
def test_an_attribute_that_cannot_be_copied_whole_is_named(kind, engine):
    with pytest.warns(RuntimeWarning, match="attribute window"):
        sim.simulate(WHEEL, kind(), SESSION, 20, 1, engine=engine)


class FirstOfASet:
    """A set that has shrunk keeps its large table, and so has another order than its copy."""

    def __init__(self, in_order):
        self.in_order = in_order
        self.numbers = set()

    def play(self, player):
        if not self.numbers:
            self.numbers.update(range(1, 37))
            for n in {*range(1, 37)} - {7, 8}:
                self.numbers.discard(n)
        player.keep(f"straight {self.in_order(self.numbers)[0]}", 1)


def test_a_set_that_is_sorted_stays_fast():
    assert sim.simulate(WHEEL, FirstOfASet(sorted), SESSION, 200, 1).engine == "numpy"


def test_a_set_whose_order_matters_is_played_at_the_table_with_a_warning():
    question = WHEEL, FirstOfASet(list), SESSION, 200, 1
    with pytest.warns(RuntimeWarning, match=r"sorted\(the_set\)"):
        results = sim.simulate(*question)
    assert results.final.tolist() == sim.simulate(*question, engine="table").final.tolist()
    with pytest.raises(CasinoError, match=r"sorted\(the_set\)"):
        sim.simulate(*question, engine="numpy")


def test_the_callers_decimal_context_reaches_the_workers():
    def rounds(player):
        player.keep("red", Decimal("2.5").quantize(Decimal(1)))

    with decimal.localcontext(rounding=decimal.ROUND_HALF_UP):
        results = sim.simulate(WHEEL, rounds, SESSION, 50, 1, workers=2)
    assert set(results.wagered) == {3 * 30}


def test_compiled_code_is_cached_under_the_constants_that_it_was_compiled_with():
    def name():
        return compiled._named_for_its_constants(loop.walk).__qualname__

    before = name()
    assert name() == before
    with patch.object(cells, "CASH", cells.CASH + 1):
        assert name() != before


UNDER_A_CAP = """
import resource
from casino import craps, sim
from casino._engine.tree.grower import load_loop
from casino.core import Session

load_loop()
question = craps.Game(), craps.strategies.Press({"across": 32}, ["unit", "full", "half"])
sim.simulate(*question, Session(bankroll=1000, events=200), 10, 1, engine="numba")
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 200_000_000,) * 2)
results = sim.simulate(*question, Session(bankroll=1000, events=200), 3000, 1)
print(results.engine, results.chain_share > 0.99)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_tree_takes_address_space_only_as_it_grows():
    assert subprocess.check_output([sys.executable, "-c", UNDER_A_CAP], text=True) == "numba True\n"
