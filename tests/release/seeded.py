"""Questions whose answers a seed fixes. A record holds their names: add more, but change none."""

from functools import partial
from random import Random

from casino import core, craps, exact, roulette, sim
from casino.core.progressions import Flat, Martingale, Paroli
from casino.craps.strategies import IronCross, PassLine

from . import commands
from .playing import columns
from .samples import SESSION, games, table_class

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
]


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


def _command(line):
    question = "--bankroll 100000 --events 12 --sessions 3 --seed 9 --engine table"
    answer = commands.ask(f"simulate {line} {question}")
    return [answer[name]["value"] for name in ("mean", "wagered", "peak")]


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
    "casino rounds": lambda: commands.run("rounds --seed 42", "12\n").splitlines(),
}
