"""The things that a release saves. Each name starts with its kind, which ``playing`` goes by."""

from contextlib import suppress
from functools import cache
from random import SystemRandom

from chuck_a_luck import ChuckALuck
from repeater import Repeater

from casino import core, craps, exact, history, roulette, sim
from casino.core import progressions
from casino.craps import strategies as dice
from casino.roulette import strategies as wheel

from .own_code import Generous, OneMore, goes_home, red_after_black

# Long enough that fairness needs no simulated logs.
LOGS = {
    "rolls.txt": "Saturday night\n" + "7 5 10 6 5 8 7 2 9 4 11 6 8 3 12 9 7 7\n" * 101,
    "spins.txt": "Table four\n" + (" ".join(map(str, [*range(37), "00", 17])) + "\n") * 50,
}
# The floor is high, so that nobody runs short of money.
SESSION = {"bankroll": 1000, "events": 25, "target": 1100, "floor": 900}


def write_logs(folder):
    for name, text in LOGS.items():
        (folder / name).write_text(text, encoding="utf-8")


@cache
def games():
    return {
        "craps": craps.Game(),
        "craps house": craps.Game(
            minimum=5, maximum=2000, chip=1, odds=2, bar=2, commission="4%",
            commission_rounding="up", commission_on_win=[4, 10], hardways_working=True,
            prop_minimum=1, prop_maximum=200, excluded=["big 8"],
            payouts={"field 12": 3, "hard 6": "19:2"}, weights={(3, 4): 2, (6, 6): 3},
        ),
        "crapless": craps.Game(crapless=True),
        "craps own code": craps.Game(
            builder=Generous(), extra_bets=[Repeater("repeater 6", number=6, times=4, odds=20)]
        ),
        "roulette": roulette.Game(zero_rule="surrender"),
        "roulette house": roulette.Game(
            wheel="european", zero_rule="en prison", minimum=5, maximum=2000, inside_minimum=1,
            inside_maximum=200, payouts={"straight": 34}, weights={"17": 5, "0": 3},
        ),
        "triple zero": roulette.Game(wheel="triple zero"),
        "chuck-a-luck": ChuckALuck(minimum=5),
    }  # fmt: skip


def code_for(name):
    """What ``loads`` must be given again, beside strategies."""
    if "chuck-a-luck" in name:
        return {"game": games()["chuck-a-luck"]}
    return {"game": games()["craps own code"]} if "own code" in name else {}


def table_class(game_name):
    return {"craps": craps.Table, "roulette": roulette.Table}.get(game_name, core.Table)


def _progressions(bet):
    return [
        progressions.Flat(bet, 10),
        progressions.Martingale(bet, 5, 3, at_maximum="hold"),
        progressions.Paroli(bet, 5, 4),
        progressions.DAlembert(bet, 5),
        progressions.Fibonacci(bet, 5),
        progressions.OneThreeTwoSix(bet, 5),
        progressions.Labouchere(bet, 5, (1, 2, 3)),
        progressions.OscarsGrind(bet, 5),
        progressions.ShareOfBankroll(bet, "1%"),
        OneMore(bet, 5),
    ]


def strategies():
    for each in [
        dice.PassLine(10, "max"),
        dice.DontPass(10, 2),
        dice.Come(10, (1, 2, 3), 3),
        dice.DontCome(10, 1),
        dice.Place({6: 12, 8: 12}, skip_point=True),
        dice.PlaceLadder([{6: 12, 8: 12}, {6: 24, 8: 24}, {6: 6}], repeat=True),
        dice.Field(5),
        dice.IronCross(10, 1),
        dice.ThreePointMolly(10),
        dice.ThreePointDolly(10),
        dice.Hammerlock(10),
        dice.SevenCounter(5, 4),
        dice.PassLine(10, 2) + progressions.Martingale("field", 5) + dice.SevenCounter(5),
    ]:
        yield "craps", each
    for each in [
        wheel.FixedBets({"red": 10, "split 17-20": 1}),
        wheel.JamesBond(1),
        wheel.WaitForStreak(10, "odd", 2, "even"),
        progressions.Fibonacci("low", 5) + red_after_black,
        *_progressions("red"),
    ]:
        yield "roulette", each


def _with_memory(game, strategy):
    """The strategy after some play, at a moment when it remembers something, if it ever does."""
    table = core.Table(game, seed=3)
    player = table.add_player("Ann", 100_000, strategy)
    for played in range(60):
        table.play()
        if played > 3 and player.strategy != strategy:
            break
    return player.strategy


def _bet_on_everything(player):
    names = list(player.game.bets)
    if player.game.name == "roulette":
        # It has hundreds of bets, so one of each family will do.
        names = {name.split()[0]: name for name in names}.values()
    for name in names:
        if name not in player.bets:
            # 180 divides into the parts of nearly every bet; odds may have to be smaller.
            for amount in (180, 60, 56):
                with suppress(core.BetRefused):
                    player.bet(name, amount)
                    break


def busy_table(game, **source):
    """A table in mid-hand, with every kind of thing that must be saved."""
    even, events = {
        "craps": ("field", ["2-2", "1-3", "3-3", "4-4", "2-3"]),
        "roulette": ("red", ["17", "2", "0"]),
        "chuck-a-luck": ("big", ["1-2-2", "1-2-4"]),
    }[game.name]
    table = table_class(game.name)(game, **source)
    ann = table.add_player("Ann", 100_000)
    table.add_player("Bob", 5000, progressions.Fibonacci(even, 5))
    if game.name == "craps":
        table.add_player("Cy", 5000, dice.ThreePointMolly(10) + dice.SevenCounter(5))
    zoe = table.add_player("Zoë", 300)
    table.add_player("Dee", 100, goes_home)
    for event in events:
        if event in ("3-3", "0"):
            zoe.bet("pass" if game.name == "craps" else even, 10)
        _bet_on_everything(ann)
        table.play(event)
    if game.name == "craps":
        ann.set_working("place 6", False)
        ann.set_working("hard 10", True)
    _bet_on_everything(ann)
    ann.take_down(even)
    ann.bet(even, 25)
    ann.buy_chips(50)
    ann.bet(even, 5)
    # A contract, or a bet in prison, keeps her at the table after she has left.
    zoe.leave()
    return table


def tables():
    house = games()
    found = {f"table/{name}": busy_table(game, seed=7) for name, game in house.items()}
    found["table/new"] = craps.Table(seed=1)
    for name in ("craps house", "roulette house"):
        found[f"table/{name}, system rng"] = busy_table(house[name], rng=SystemRandom())
    return found


def _raised(call, *arguments):
    try:
        call(*arguments)
    except core.CasinoError as error:
        return error
    raise AssertionError(f"{call} did not raise")


def _results(folder):
    game, european, session = craps.Game(), roulette.Game(wheel="european"), core.Session(**SESSION)
    line, flat = dice.PassLine(10, 2), progressions.Flat("red", 10)
    results = sim.simulate(game, line, session, 20, 1, engine="numpy")
    rivals = {"flat": flat, "paroli": progressions.Paroli("red", 5)}
    rolls, spins = (
        history.read_rolls(folder / "rolls.txt"),
        history.read_spins(folder / "spins.txt"),
    )
    seen = list(rolls)
    return {
        "results/numpy": results,
        "results/table": sim.simulate(european, flat, session, 10, 2, engine="table"),
        "results/summary only": sim.simulate(
            game, line, session, 20, 1, per_session=False, engine="numpy"
        ),
        "summary/craps": results.summary(),
        "value/Estimate": results.summary().mean,
        "comparison/roulette": sim.compare(european, rivals, session, 10, 3, engine="numpy"),
        "replay/craps": sim.replay(game, line, core.Session(bankroll=500, events=5), seed=1, k=2),
        "answer/counted": exact.solve(game, line, core.Session(bankroll=1000, events=6)),
        "answer/endless": exact.solve(
            european, flat, core.Session(bankroll=100, target=150, floor=50)
        ),
        "value/BetOdds": exact.bet_odds(game, "field", 10),
        "odds/craps": exact.odds_table(game, ["pass", "horn", "buy 4"]),
        "value/LongRun": exact.long_run(game, line),
        "ledger/craps": history.replay(game, line, seen[:8], 1000, n=50, engine="numpy"),
        "value/Fairness of dice": history.fairness(game, seen),
        "value/Fairness of a wheel": history.fairness(roulette.Game(), spins),
        "value/Roll": seen[0],
        "value/passed over": rolls.passed_over,
    }


def everything(folder):
    """All that is pickled, by name. ``folder`` holds the logs."""
    house, found = games(), tables()
    found |= {f"game/{name}": game for name, game in house.items()}
    for game, strategy in strategies():
        name = f"strategy/{game} {type(strategy).__name__}"
        found[name] = _with_memory(house[game], strategy)
    for name in ("craps own code", "roulette house"):
        found[f"bets/{name}"] = house[name], list(house[name].bets.values())
        found[f"value/report of {name}"] = found[f"table/{name}"].report
    ann = found["player/Ann"] = found["table/craps house"].players["Ann"]
    found |= {
        "dice/seeded": craps.Dice(4),
        "dice/crapless": craps.Dice(4, crapless=True, builder=Generous()),
        "dice/system rng": craps.Dice(rng=SystemRandom()),
        "wheel/seeded": roulette.Wheel("european", seed=4),
        "wheel/system rng": roulette.Wheel(rng=SystemRandom()),
        "event/throw": craps.Throw(2, 3, [core.Outcome("Five", "3:2")]),
        "event/own": core.RandomEvent([core.Outcome("Heads", 1)], 1, "heads"),
        "event/bin": house["roulette"].event("00"),
        **{f"event/{name}": house["craps"].event(name) for name in ("1-1", "3-4", "5-6", "3-3")},
        "session/events": core.Session(**SESSION),
        "session/hands": core.Session(bankroll="900.50", hands=2, run_out=False, max_events=999),
        "value/Limits": ann.limits("field"),
        "value/State": ann.state,
        "error/BetRefused": _raised(ann.bet, "field", 1_000_000),
        "error/BadValue": _raised(house["craps"].event, "7-7"),
    }
    found["dice/seeded"].roll()
    found["wheel/seeded"].spin()
    return found | _results(folder)


def instances(folder):
    """New objects of the classes that keep attributes on the instance alone."""
    log = history.read_rolls(folder / "rolls.txt")
    session, game = core.Session(bankroll=100, events=1), craps.Game()
    compared = sim.compare(game, {"field": dice.Field(5)}, session, 2, 1, engine="table")
    return [
        *(log, next(log), compared, compared["field"], compared["field"].summary().mean),
        *(game, roulette.Game(), craps.Dice(), roulette.Wheel(), roulette.Game().event("0")),
        *(craps.Throw(1, 2), core.RandomEvent(), *map(game.event, ("1-1", "3-4", "5-6", "3-3"))),
        core.BetRefused(core.Reason.BAD_AMOUNT, "no"),
        exact.odds_table(game, ["field"]),
    ]
