"""Questions whose answers a seed fixes. A record holds their names: add more, but change none."""

from functools import cache, partial
from random import Random

from casino import core, craps, exact, history, roulette, sim
from casino.core.progressions import Flat, Martingale, Paroli
from casino.craps.strategies import IronCross, PassLine

from . import commands
from .own_code import gambles
from .playing import columns, positions
from .records import Keys
from .samples import SESSION, STOPS, games, plans, sweeps, systems, table_class

PLAYS = {
    "craps": PassLine(10, 2),
    "craps house": IronCross(10, 1),
    "roulette": Martingale("red", 5),
    "roulette house": Paroli("red", 10),
    "chuck-a-luck": Flat("single 4", 10),
}
HOUSE_FLAGS = "--minimum 5 --maximum 500 --chip 1 --odds 2 --bar 2 --commission-on-win 4,10"
WITH_OPTIONS = [
    "craps pass-line:stake=5,odds=max+place:6=12,8=12,skip-point=yes " + HOUSE_FLAGS,
    "craps place-ladder:numbers=5-9,stakes=10-20-0,repeat=true",
    "roulette fixed-bets:red=10,dozen-1=5 --rules french",
    "roulette labouchere:bet=odd,stake=5,line=1-2-3",
    "craps press:across=96,schedule=collect-full,up-to=60 --place-working --rolls-per-seven 6.3",
    "craps flat:bet=low-dice --rules bubble --limit field=5-50 --win-rounding up --trailing 20",
    "craps flat:bet=repeater-6 --side-bet repeater --finish-hand",
    "roulette triggered:bet=black,watch=red,length=1,system=paroli --floor 99985 --hard-floor",
    "roulette fixed-bets:red=15,17=15 --rules strip --zero-rule en-prison --second-zero hold",
]
RULES_FILE = """
game = "craps"
preset = "strip"
rolls_per_seven = 6.3
side_bets = ["sharp shooter"]
win_rounding = "up"

[limits]
hard = [5, 500]
"""
ROLLS = [7, 5, 10, 6, 5, 8, 7, 2, 9, 4, 11, 6, 8, 3, 12, 9, 7, 7]
SPINS = ["17", "2", "17", "0", "32", "15", "17", "19", "4", "00", "21", "2"]


def _table(name, source):
    game = games()[name]
    table = table_class(game.name)(game, **source())
    return " ".join(table.play().event.name for _ in range(100))


def _draws(make, draw):
    source = make()
    return " ".join(draw(source).name for _ in range(100))


def _simulate(name, engine):
    session = core.Session(**SESSION)
    return columns(sim.simulate(games()[name], PLAYS[name], session, 20, 42, engine=engine))


def _far_into_a_run():
    """Sessions beyond the first batch, and events beyond the first that are drawn at once."""
    game, line = craps.Game(), PassLine(10)
    many = sim.simulate(
        game, line, core.Session(bankroll=1000, hands=1), 20_000, 2**70, engine="numpy"
    )
    long = sim.simulate(
        game, line, core.Session(bankroll=100_000, events=3000), 2, 0, engine="numpy"
    )
    return [many.final[::997], many.events[::997], many.final.sum(), long.final, long.wagered]


def _compare():
    rivals = {"line": PassLine(10), "cross": IronCross(10)}
    compared = sim.compare(craps.Game(), rivals, core.Session(**SESSION), 20, 42, engine="numpy")
    return [compared.ranking, columns(compared), compared.difference("line", "cross").value]


def _solve(name, **stops):
    answer = exact.solve(games()[name], PLAYS[name], core.Session(bankroll=1000, **stops))
    return [answer.pmf, answer.p_stop, answer.mean_events, answer.wagered]


def _stopped(stops, engine):
    session = core.Session(**STOPS[stops])
    return columns(sim.simulate(craps.Game(), IronCross(10, 1), session, 10, 42, engine=engine))


def _solve_stopped(**stops):
    answer = exact.solve(craps.Game(), PassLine(10, 1), core.Session(bankroll=100, **stops))
    return [answer.pmf, answer.p_stop, answer.mean_events, Keys(answer.by_bet())]


def _system(name):
    game, session = games()[name.split()[0]], core.Session(bankroll=300, events=20)
    engine = "table" if "player.random" in name else "numpy"
    results = sim.simulate(game, systems()[name], session, 6, 42, engine=engine)
    return [columns(results), Keys(results.by_bet())]


def _on_the_tree():
    """Pressing six numbers has so many layouts that a run this long changes over to the tree."""
    session = core.Session(bankroll=1000, events=60, floor=700, hard_floor=True, trailing=400)
    results = sim.simulate(
        craps.Game(), systems()["craps Press"], session, 5000, 42, engine="numba"
    )
    return Keys(
        first=results.final[:10],
        last=results.final[-10:],
        sums=[results.final.sum(), results.peak.sum(), results.wagered.sum(), results.events.sum()],
    )


def _gamblers():
    table = craps.Table(seed=42)
    table.add_player("Ann", 1000, gambles)
    table.add_player("Bob", 1000, gambles)
    return [table.play() and positions(table) for _ in range(5)]


def _sweeps():
    return [
        [each.ranking, each.ties, each.value, each.again, each.grid()[:2]]
        for each in sweeps().values()
    ]


def _plans():
    # Plays of equal value may be chosen differently by another NumPy, so only values are held.
    return [[each.value, each.columns()["value"]] for each in plans().values()]


def _fairness(name, events):
    verdict = history.fairness(games()[name], events, seed=42)
    return [verdict.p_value, [[fit.method, fit.statistic, fit.p_value] for fit in verdict.fits]]


def _ledger(name, events, **stops):
    ledger = history.replay(games()[name], PLAYS[name], events, 200, n=50, seed=42, **stops)
    equities = [entry.equity for entry in ledger.entries]
    return [equities, ledger.stop, ledger.final, ledger.luck, ledger.random.mean]


def _rules_file():
    game = craps.Game.from_toml(RULES_FILE)
    return [game, _draws(lambda: craps.Dice(42, game=game), craps.Dice.roll)]


def _command(line):
    question = "--bankroll 100000 --events 12 --sessions 3 --seed 9 --engine table"
    answer = commands.ask(f"simulate {line} {question}")
    return [answer[name]["value"] for name in ("mean", "wagered", "peak")]


# Releases share most of their questions, and each need be answered only once.
@cache
def answer(name):
    kind, _, line = name.partition(": ")
    return _command(line) if kind == "casino simulate" else QUESTIONS[name]()


def question_names():
    built_in = [f"{game} {name}" for game, name, _ in commands.built_in_strategies()]
    return [*QUESTIONS, *(f"casino simulate: {line}" for line in built_in + WITH_OPTIONS)]


QUESTIONS = {
    **{f"table: {name}": partial(_table, name, lambda: {"seed": 42}) for name in games()},
    "table: a given stream": partial(_table, "craps", lambda: {"rng": Random(5)}),
    "dice": partial(_draws, lambda: craps.Dice(42), craps.Dice.roll),
    "dice: crapless": partial(_draws, lambda: craps.Dice(0, crapless=True), craps.Dice.roll),
    **{
        f"wheel: {kind}": partial(
            _draws, partial(roulette.Wheel, kind, seed=42), roulette.Wheel.spin
        )
        for kind in ("american", "european", "triple zero")
    },
    **{
        f"simulate: {name}, {engine}": partial(_simulate, name, engine)
        for name in PLAYS
        for engine in ("table", "numpy", "numba")
    },
    "simulate: far into a run": _far_into_a_run,
    "compare": _compare,
    "solve: craps": partial(_solve, "craps", events=6),
    "solve: roulette house": partial(_solve, "roulette house", events=5),
    "solve: to a target": partial(_solve, "chuck-a-luck", target=1050, floor=950),
    **{
        f"stop: {stops}, {engine}": partial(_stopped, stops, engine)
        for stops in STOPS
        for engine in ("table", "numpy", "numba")
    },
    "solve: hard floor": partial(_solve_stopped, events=5, floor=75, hard_floor=True),
    "solve: trailing": partial(_solve_stopped, events=5, trailing=20),
    "solve: finish hand": partial(_solve_stopped, events=2, finish_hand=True, target=140),
    **{f"system: {name}": partial(_system, name) for name in systems()},
    "pressing on the tree, numba": _on_the_tree,
    "table: player.random": _gamblers,
    "sweeps": _sweeps,
    "best plays": _plans,
    "fairness: dice": partial(_fairness, "craps", ROLLS),
    "fairness: wheel": partial(_fairness, "roulette", SPINS),
    "ledger: craps": partial(_ledger, "craps", ROLLS, trailing=60),
    "ledger: roulette": partial(_ledger, "roulette", SPINS, floor=170, hard_floor=True),
    "rules file": _rules_file,
    "casino rounds": lambda: commands.run("rounds --seed 42", "12\n").splitlines(),
}
