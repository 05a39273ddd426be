"""Hypothesis writes strategies, as people do. Every engine and the solver must match a table."""

import warnings
from collections import Counter
from itertools import product
from math import prod
from textwrap import indent

import pytest
from hypothesis import given, note
from hypothesis import strategies as st

from casino import craps, exact, roulette, sim
from casino.core import CasinoError, Session

# These strategies ask ``has`` before they bet.
pytestmark = pytest.mark.filterwarnings("ignore:.* hides ruin")

IMPORTS = """\
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from decimal import Decimal
from types import SimpleNamespace
import attrs
from casino.core import BetRefused, Strategy
"""
# Ways to keep a number from 0 to 3 in ``{m}``: how it starts, is read, and is set to ``n``.
MEMORIES = [
    ("0", "{m}", "{m} = n"),
    ("[0]", "{m}[0]", "{m}[0] = n"),
    ("[]", "len({m})", "{m}[:] = [None] * n"),
    ("{'n': [0]}", "{m}['n'][0]", "{m}['n'][0] = n"),
    ("Counter()", "{m}['n']", "{m}['n'] += n - {m}['n']"),
    ("defaultdict(int)", "{m}['n']", "{m}['n'] = n"),
    ("deque([0, 0], maxlen=2)", "{m}[1]", "{m}.append(n)"),
    ("set()", "len({m})", "{m}.clear(); {m}.update(range(n))"),
    ("SimpleNamespace(n=0)", "{m}.n", "{m}.n = n"),
    ("[[0]] * 2", "{m}[0][0]", "{m}[1][0] = n"),
    ("1", "['1', 'True', '1.0', '2'].index(repr({m}))", "{m} = [1, True, 1.0, 2][n]"),
    ("dict.fromkeys(range(4))", "next(iter({m}))", "{m} = dict.fromkeys([n, *range(4)])"),
]
INIT = "    def __init__(self):\n        self.memory = {start}\n"
PLAY = "    def play(self, player):\n{body}\n"
FIELD = "    memory: object = field(default_factory=lambda: {start}, compare=False)\n"
OBJECTS = [
    "class S:\n" + INIT + PLAY + "strategy = S()",
    "class S:\n" + INIT + PLAY + "strategy = S().play",
    "class S:\n" + INIT + PLAY + "    __call__ = play\n    del play\nstrategy = S()",
    "class S:\n    __slots__ = ('memory',)\n" + INIT + PLAY + "strategy = S()",
    "class S(Strategy):\n" + INIT + PLAY + "strategy = S() + (lambda player: None)",
    "@dataclass\nclass S:\n" + FIELD + PLAY + "strategy = S()",
    "@dataclass(unsafe_hash=True, slots=True)\nclass S(Strategy):\n"
    + FIELD
    + PLAY
    + "strategy = S()",
    "@attrs.define\nclass S(Strategy):\n"
    "    memory: object = attrs.field(factory=lambda: {start}, eq=False)\n"
    + PLAY
    + "strategy = (lambda player: None) + S()",
]
# Where else it may be kept: what the body calls it, and the program.
OUTSIDE = [
    ("stash", "stash = {start}\ndef strategy(player):\n        global stash\n{body}"),
    (
        "stash",
        "def make():\n    stash = {start}\n    def play(player):\n        nonlocal stash\n{body}\n"
        "    return play\nstrategy = make()",
    ),
    ("stash[0]", "def strategy(player, stash=[{start}]):\n{body}"),
    ("S.stash", "class S:\n    stash = {start}\n" + PLAY + "strategy = S()"),
    ("strategy.stash", "def strategy(player):\n{body}\nstrategy.stash = {start}"),
    (
        "player.stash",
        "def strategy(player):\n        if not hasattr(player, 'stash'):\n"
        "            player.stash = {start}\n{body}",
    ),
]
QUESTIONS = [
    "any(done.result == 'lose' for done in player.settlements)",
    "any(done.net > 0 for done in player.settlements)",
    "player.would_have_won({bet!r})",
    "player.event and player.event.event_id % 2",
    "player.has(12)",
    "player.equity < 10",
    "player.new_hand",
    "{bet!r} in player.bets",
]
ANSWERS = ["0", "n", "(n + 1) % 4", "min(n + 1, 3)", "max(n - 1, 0)", "3 - n"]

# Three events each, so that every sequence can be played.
POCKETS, THROWS = {"0": 1, "1": 3, "20": 4}, {(3, 4): 3, (2, 2): 2, (1, 5): 1}
WHEEL = {str(n): POCKETS.get(str(n), 0) for n in range(37)}
DICE = {faces: THROWS.get(faces, 0) for faces in product(range(1, 7), repeat=2)}
HOUSES = [
    (roulette.Table, roulette.Game(chip=1, wheel="european", weights=WHEEL), ["red", "dozen 2"]),
    (craps.Table, craps.Game(chip=1, weights=DICE), ["pass", "don't pass", "field", "hard 4"]),
]


def write(rng, bets, memory, program, *, must_change=False):
    """A program that makes a ``strategy``. It never asks for a bet that it cannot pay for."""
    start, read, store = rng.choice(MEMORIES)
    bet, stakes = rng.choice(bets), [rng.randint(0, 5) for _ in range(4)]
    question = rng.choice(QUESTIONS).format(bet=bet)
    yes, no = rng.sample(ANSWERS, 2)
    lines = [
        f"n = {read.format(m=memory)}",
        "n = (n + 1) % 4" if must_change else f"n = {yes} if {question} else {no}",
        store.format(m=memory),
        f"stake = {stakes}[{read.format(m=memory)}]",
        f"if n == 3 and {rng.choice(QUESTIONS).format(bet=bet)} and {rng.random() < 0.4}:",
        "    player.leave()",
        "elif player.has(stake):",
        f"    player.keep({bet!r}, stake)",
    ]
    source = program.format(start=start, body=indent("\n".join(lines), " " * 8))
    note(source)
    return compile(IMPORTS + source, "<written>", "exec")


def made_by(code):
    names = {"__name__": __name__}
    exec(code, names)
    return names["strategy"]


def at_a_live_table(table, strategy, bankroll, events):
    """The player's equity on leaving, or when the events run out."""
    ann = table.add_player("Ann", bankroll, strategy)
    for event in events:
        equity = ann.equity
        table.play(event)
        if ann.left:
            return equity
    return ann.equity


# Hypothesis favours the first of a list and near repeats; a plain shuffle covers more.
shuffles = st.randoms(use_true_random=True)


@pytest.mark.parametrize("house", HOUSES, ids=["roulette", "craps"])
@given(rng=shuffles)
def test_every_engine_plays_an_object_as_a_live_table_does(on_a_tree, house, rng):
    table, game, bets = house
    code = write(rng, bets, "self.memory", rng.choice(OBJECTS))
    session = Session(bankroll=rng.randint(4, 20), events=rng.randint(3, 12), run_out=False)
    seed, n, strategy = rng.randrange(1000), 8, made_by(code)
    finals = []
    for k in range(n):
        watched = sim.replay(game, lambda player: None, session, seed=seed, k=k)
        events = [report.event for report in watched]
        finals.append(at_a_live_table(table(game), made_by(code), session.bankroll, events))

    for engine in "auto", "numpy", "numba", "table":
        results = sim.simulate(game, strategy, session, n, seed, engine=engine)
        assert results.final.tolist() == finals, engine
        assert results.replay(n - 1).final == finals[-1], engine
    assert on_a_tree(game, strategy, session, n=n, seed=seed).final.tolist() == finals


@pytest.mark.parametrize("house", HOUSES, ids=["roulette", "craps"])
@given(rng=shuffles)
def test_the_solver_finds_what_a_live_table_gives_for_every_sequence(house, rng):
    table, game, bets = house
    code = write(rng, bets, "self.memory", rng.choice(OBJECTS))
    session = Session(bankroll=rng.randint(4, 14), events=4, run_out=False)
    total = sum(game.events.values())
    chances = {event: weight / total for event, weight in game.events.items() if weight}
    pmf = Counter()
    for events in product(chances, repeat=session.events):
        final = at_a_live_table(table(game), made_by(code), session.bankroll, events)
        pmf[final] += prod(chances[event] for event in events)
    assert exact.solve(game, made_by(code), session).pmf == pytest.approx(dict(pmf))


@given(rng=shuffles)
def test_the_same_memory_kept_outside_is_named(on_a_tree, rng):
    _, game, bets = rng.choice(HOUSES)
    code = write(rng, bets, *rng.choice(OUTSIDE), must_change=True)
    session = Session(bankroll=20, events=6)
    with pytest.warns(RuntimeWarning, match="stash"):
        assert sim.simulate(game, made_by(code), session, 8, seed=1).engine == "table"
    # The count goes round, so it may be back where it began when it is looked at.
    told = (CasinoError, RuntimeWarning)
    cause = "stash|differently"
    for engine in "numpy", "numba":
        with pytest.raises(told, match=cause):
            sim.simulate(game, made_by(code), session, 8, seed=1, engine=engine)
    with pytest.raises(told, match=cause):
        on_a_tree(game, made_by(code), session, n=8)
    with pytest.raises(told, match=cause):
        exact.solve(game, made_by(code), session)


ORDINARY = """\
log = []
class S:
    def __init__(self):
        self.hot, self.book, self.n = set(), {{"n": 0}}, 0
    def play(self, player):
        bets = player.bets
{body}
strategy = S()
"""
CONDITIONS = [
    "True",
    "player.new_hand",
    "player.won({bet!r})",
    "bets.keys() == {{{bet!r}}}",
    "bets.keys() & {{{bet!r}, 'field'}}",
    "({bet!r}, 6) in bets.items()",
    "6 in bets.values()",
    "list(reversed(bets))[:1] == [{bet!r}]",
    "type(bets.get({bet!r})) is Decimal",
    "any(type(done.net) is Decimal and done.net > 0 for done in player.settlements)",
    "isinstance(bets, dict) and len(bets.keys()) > 1",
    "len(self.hot) > 1",
    "self.book['n'] == 2",
    "len(log) % 3 == 1",
    # These are rare.
    "player.event and player.event.total == 12 and self.n == 2",
    "player.equity > 330",
]
STATEMENTS = [
    "player.keep({bet!r}, 6)",
    "player.keep({bet!r}, min(bets.get({bet!r}, 0) + 6, 24))",
    "try:\n    player.keep({bet!r}, bets[{bet!r}] % 18 + 6)\nexcept KeyError:\n    self.n = 1",
    "try:\n    bets.get({bet!r}, 1) * 0.5\nexcept Exception:\n    player.keep('field', 2)",
    "try:\n    player.take_down({bet!r})\nexcept BetRefused:\n    self.n = 2",
    "self.n = (self.n + 1) % 3",
    "self.book['n'] = sum(bets.values()) // 6 % 3",
    "self.hot.add({bet!r})",
    "self.hot ^= {{{bet!r}}}",
    "self.hot = set(bets.keys() - {{'pass'}})",
    "for name in sorted(self.hot)[:1]:\n    player.keep(name, 12)",
    "for name in list(self.hot)[:1]:\n    player.keep(name, 12)",
    "log.append(player.equity)",
]


@given(rng=shuffles)
def test_for_ordinary_python_the_default_engine_equals_the_table_or_warns(rng):
    def fill(texts):
        return rng.choice(texts).format(bet=rng.choice(["pass", "field", "place 6", "place 8"]))

    branches = [f"if {fill(CONDITIONS)}:\n" + indent(fill(STATEMENTS), "    ") for _ in range(5)]
    body = "\n".join([*branches, "player.keep('pass', 6)"])
    source = IMPORTS + ORDINARY.format(body=indent(body, " " * 8))
    note(source)

    def run(engine):
        question = craps.Game(), made_by(source), Session(bankroll=300, events=25), 150, 1
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            results = sim.simulate(*question, engine=engine)
        sessions = {name: column.tolist() for name, column in results.columns().items()}
        return sessions, " ".join(str(each.message) for each in caught)

    sessions, said = run("auto")
    # Only a run that was played again may differ, since its log holds trial plays.
    assert sessions == run("table")[0] or "showed only late" in said
    if "log.append" not in source and "list(self.hot)" not in source:
        assert not said
