"""The tree: it gives the table's results, and what a strategy does not read does not multiply."""

import json
from collections import Counter
from copy import deepcopy
from fractions import Fraction
from itertools import count
from unittest.mock import patch

import attrs
import pytest
from hypothesis import given, note
from hypothesis import strategies as st

from casino import craps, roulette, sim
from casino._engine import adaptive, switching
from casino._engine.compiled import NoNumba
from casino.core import BetRefused, CasinoError, Session, Strategy
from casino.core.progressions import Flat, Martingale, Progression, ShareOfBankroll, Triggered
from casino.craps.strategies import IronCross, PassLine, Press, ThreePointMolly

CRAPS = craps.Game()
SESSION = Session(bankroll=1000, events=200)
UNITS = {"place 4": 5, "place 5": 5, "place 6": 6, "place 8": 6, "place 9": 5, "place 10": 5}


# Several ways to write a strategy that presses each place bet when it wins.


def from_the_layout(player):
    for name, unit in UNITS.items():
        if name not in player.bets:
            player.keep(name, unit)
        elif player.won(name):
            player.keep(name, player.bets[name] + unit)


def from_the_settlements(player):
    for done in player.settlements:
        if done.net > 0:
            player.keep(done.bet, done.stake + done.net // UNITS[done.bet] * UNITS[done.bet])
    if not player.bets:
        player.keep("across", 32)


def from_the_items(player):
    bets = player.bets
    if player.new_hand:
        player.keep("across", 32)
    for name, stake in bets.items():
        if player.won(name):
            player.keep(name, 2 * stake)


def keeps_every_stake(player):
    bets = player.bets
    for name, unit in UNITS.items():
        player.keep(name, bets.get(name, unit) + unit * player.won(name))


def keeps_them_together(player):
    player.keep({n: player.bets.get(n, unit) + unit * player.won(n) for n, unit in UNITS.items()})


def in_words(player):
    for name, unit in UNITS.items():
        if player.won(name):
            player.press(name, "power", up_to=300)
        elif name not in player.bets:
            player.keep(name, unit)


def side_bets(player):
    for name in "pass", "fire", "small", "tall":
        player.keep(name, 1)


PRESS = Press({"across": 32}, ["collect", "unit", "full", "collect", "half"])
PRESSERS = [from_the_layout, from_the_settlements, in_words, PRESS]
READ_EVERY_STAKE = [from_the_items, keeps_every_stake, keeps_them_together]


@pytest.mark.parametrize("strategy", [*PRESSERS, side_bets])
def test_a_presser_changes_over_by_itself_and_is_seldom_asked(strategy):
    results = sim.simulate(CRAPS, strategy, SESSION, 3000, seed=1)
    real = sim.simulate(CRAPS, strategy, SESSION, 30, seed=1, engine="table")
    assert results.engine == "numba"
    # Along a chain, a tenth of these steps or more are new.
    assert results.chain_share > 0.97
    for name, column in real.columns().items():
        assert getattr(results, name)[:30].tolist() == column.tolist()


@pytest.mark.parametrize("strategy", READ_EVERY_STAKE)
def test_a_presser_that_reads_every_stake_is_told_to_read_fewer(as_at_the_table, strategy):
    as_at_the_table(CRAPS, strategy, Session(bankroll=1000, events=40), n=20)
    with patch("casino.sim.results._SLOW", 1000):
        results = sim.simulate(CRAPS, strategy, SESSION, 200, seed=1)
    assert "Read only those that it acts on" in results.why_slow


@pytest.mark.parametrize("strategy", [PassLine(10, "max"), IronCross(10), ThreePointMolly(10)])
def test_a_strategy_that_fits_a_chain_stays_on_it(strategy):
    assert sim.simulate(CRAPS, strategy, SESSION, 2000, seed=1).engine == "numpy"


def test_a_game_with_a_total_is_never_played_on_a_tree():
    class WithATotal(craps.Game):
        def make_totals(self):
            return {"place bets": (32, UNITS)}

    problem = from_the_layout, Session(bankroll=1000, events=25), 6000, 1
    with patch.object(switching, "load_loop", side_effect=AssertionError):
        assert sim.simulate(WithATotal(), *problem).engine != "numba"


def test_without_numba_a_presser_is_played_all_the_same_and_is_told_what_would_help():
    problem = CRAPS, from_the_layout, SESSION, 2000, 1
    with (
        patch.object(switching, "load_loop", side_effect=NoNumba),
        patch("casino.sim.results._SLOW", 1000),
    ):
        slow = sim.simulate(*problem)
    quick = sim.simulate(*problem)
    assert slow.engine in ("numpy", "table")
    assert quick.engine == "numba"
    assert slow.summary().to_dict() == quick.summary().to_dict()
    assert "'fast' extra" in slow.why_slow
    assert "Slow" in repr(slow)
    assert quick.why_slow is None


class Diarist:
    """Remembers every event, so that its memory never repeats."""

    seen = ()

    def play(self, player):
        self.seen += (str(player.event),)
        player.keep("field", 1)


@pytest.mark.parametrize(
    ("strategy", "engine", "cause"),
    [
        (PassLine(10), "table", "was asked for"),
        (lambda player: player.keep("field", player.random.randint(1, 2)), "auto", "random"),
        (ShareOfBankroll("field", "5%"), "auto", "player.has"),
        (Diarist(), "auto", "memory"),
    ],
)
def test_a_slow_run_says_why(strategy, engine, cause):
    with patch("casino.sim.results._SLOW", 100):
        compared = sim.compare(
            CRAPS, {"it": strategy}, Session(bankroll=999, events=12), 300, 1, engine=engine
        )
    assert cause in compared["it"].why_slow
    assert "Slow" in repr(compared)


# The pieces from which random strategies are written: "if <reading>: <action>", four times over.
NAMES = "pass", "pass odds", "come", "come odds 6", "dont come", "place 6", "buy 4", "inside", "all"
READINGS = [
    "{name!r} in bets",
    "bets.get({name!r}, 0) > 4",
    "not bets.get({name!r})",
    "len(bets) % 2",
    "sum(bets.values()) > 12",
    "bets == player.bets",
    "isinstance(bets, dict) and len(repr(bets)) % 2",
    "hash(str(bets | {{}})) % 2",
    "len(dict(bets)) > 2",
    "any(Fraction(stake) % 4 for _, stake in bets.items())",
    "len(json.dumps(dict(bets), default=str)) % 2",
    "deepcopy(bets) == self.kept",
    "self.kept == player.settlements",
    "any(done.net < 0 for done in player.settlements)",
    "sum(done.net for done in player.settlements) > 3",
    "player.settlements[-1:] and len(str(player.settlements[-1])) % 2",
    "player.won({name!r})",
    "player.lost({name!r})",
    "player.would_have_won({name!r})",
    "player.can_take_down({name!r})",
    "player.can_change({name!r})",
    "player.is_working({name!r})",
    "player.refusal({name!r}, 22)",
    "player.limits({name!r}).most == 30",
    "len(player.legal_bets()) % 2",
    "player.legal_bets([{name!r}, 'pass odds']).get('pass odds')",
    "len(str(player)) % 2",
    "player.has(40)",
    "player.spendable % 2",
    "player.state.point",
    "True",
]
ACTIONS = [
    "player.keep({name!r}, {amount})",
    "player.keep(name={name!r}, amount={amount})",
    "player.keep({{{name!r}: {amount}, 'field': 2}})",
    "player.keep({name!r}, 'max')",
    "player.keep(bets)",
    "player.keep(dict(bets))",
    "player.keep('place 6', 0), player.keep('place 6', bets.get('place 6', 6))",
    "player.keep(Counter({{{name!r}: bets.get({name!r}, 2) + 0}}))",
    "player.bet({name!r}, {amount})",
    "player.press({name!r}, 'power')",
    "player.take_down({name!r})",
    "player.set_working({name!r}, True)",
    "bets = player.bets",
    "self.kept = bets",
    "self.kept = player.settlements",
]
PROGRAM = """\
class Written(Strategy):
    kept = None
    def play(self, player):
        bets = player.bets
"""
STATEMENT = """\
        try:
            if {reading}:
                {action}
        except BetRefused as refusal:
            player.keep("hard 4", len(str(refusal)) % 2)
"""


@pytest.mark.filterwarnings("ignore:.* is never in player.bets", "ignore:.* hides ruin")
@given(rng=st.randoms(use_true_random=True))
def test_whatever_a_strategy_reads_and_does_a_tree_gives_the_tables_results(on_a_tree, rng):
    def fill(text):
        return text.format(name=rng.choice(NAMES), amount=rng.choice([0, 2, 6, 22]))

    def part():
        source = PROGRAM + "".join(
            STATEMENT.format(reading=fill(rng.choice(READINGS)), action=fill(rng.choice(ACTIONS)))
            for _ in range(4)
        )
        note(source)
        tools = BetRefused, Counter, Fraction, Strategy, deepcopy, json
        names = {each.__name__: each for each in tools} | {"__name__": __name__}
        exec(source, names)
        return names["Written"]()

    game = craps.Game(chip=1, maximum=30)
    strategy = part() + ThreePointMolly(2, odds=0) + part()
    problem = game, strategy, Session(bankroll=rng.choice([20, 90]), events=10)
    real = sim.simulate(*problem, 25, seed=1, engine="table")
    assert on_a_tree(*problem, n=25).summary() == real.summary()


class Counts(Strategy):
    """Counts its wins in a list, which another part may share."""

    def __init__(self, name, hits):
        self.name = name
        self.hits = hits

    def play(self, player):
        self.hits[0] = (self.hits[0] + player.won(self.name)) % 3
        player.keep(self.name, 1 + self.hits[0])


def test_parts_that_share_an_object_go_on_sharing_it(as_at_the_table):
    hits = [0]
    both = Counts("red", hits) + Counts("odd", hits)
    as_at_the_table(roulette.Game(), both, Session(bankroll=50, events=20), n=40)


def test_the_memories_of_parts_add_rather_than_multiply(on_a_tree):
    parts = [Counts(f"line {n}-{n + 5}", [0]) for n in range(1, 32, 6)]
    results = on_a_tree(roulette.Game(), sum(parts[1:], parts[0]), SESSION, n=100)
    # Each part has three memories, and sees a win or none.
    assert (1 - results.chain_share) * results.events.sum() < 2 * 6 * 3 * 2 + 1


@pytest.mark.parametrize("room", [10**9, 300_000, 0])
def test_a_tree_counts_what_each_bet_costs_as_the_table_does_however_little_room(on_a_tree, room):
    problem = CRAPS, PRESS + ThreePointMolly(5, odds=1), Session(bankroll=200, events=30)
    real = sim.simulate(*problem, 70, seed=1, engine="table")
    outgrown = patch.object(
        adaptive.ChainEngine, "play", side_effect=adaptive.ChangeEngine(to_a_tree=True)
    )
    with patch("casino._engine.chain.chain.ROOM", room), outgrown:
        results = on_a_tree(*problem, n=70)
        assert results.by_bet() == real.by_bet()
    assert results.summary() == real.summary()


def test_a_strategys_own_error_is_raised_with_its_session(on_a_tree):
    def clumsy(player):
        player.keep("field", 1)
        if player.won("field") and player.event.total == 12:
            raise KeyError("boxcars")

    with pytest.raises(KeyError, match="boxcars") as error:
        on_a_tree(CRAPS, clumsy, SESSION, n=5)
    assert "in session 0" in error.value.__notes__[0]


def test_a_strategy_that_goes_by_the_clock_is_refused(on_a_tree):
    import time

    with patch("time.time", count().__next__), pytest.raises(CasinoError, match="differently"):
        on_a_tree(CRAPS, lambda player: player.keep("field", 1 + time.time() % 2), SESSION, n=5)


def test_a_session_that_never_ends_is_refused(on_a_tree):
    with pytest.raises(CasinoError, match="has not ended after 500"):
        on_a_tree(CRAPS, lambda player: None, Session(bankroll=1, target=2, max_events=500), n=3)


def test_stakes_too_large_for_a_tree_are_played_at_the_table(on_a_tree):
    strategy = Martingale("red", 10**11) + Flat("odd", 1)
    problem = roulette.Game(), strategy, Session(bankroll=10**16, events=60)
    real = sim.simulate(*problem, 30, seed=1, engine="table")
    assert on_a_tree(*problem, n=30).summary() == real.summary()


@attrs.frozen
class Listed(Progression):
    stakes: list = attrs.Factory(lambda: [1, 2, 5])

    def units(self, step):
        return self.stakes[step or 0]

    def after(self, step, net):
        return None if net > 0 else min((step or 0) + 1, 2)


def test_a_users_own_progression_can_wait_behind_a_trigger(as_at_the_table):
    strategy = Triggered(Listed("black", 1), "red", 2)
    as_at_the_table(roulette.Game(), strategy, Session(bankroll=30, events=20), n=30)
