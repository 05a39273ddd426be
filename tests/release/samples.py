"""The things that a release saves. Each name starts with its kind, which ``playing`` goes by."""

from contextlib import suppress
from functools import cache
from random import SystemRandom

from chuck_a_luck import ChuckALuck
from repeater import Repeater

from casino import core, craps, exact, history, roulette, search, sim, svg
from casino.core import progressions
from casino.craps import strategies as dice
from casino.roulette import strategies as wheel

from .own_code import Generous, OneMore, RichDozens, gambles, goes_home, red_after_black

# Long enough that fairness needs no simulated logs.
LOGS = {
    "rolls.txt": "Saturday night\n" + "7 5 10 6 5 8 7 2 9 4 11 6 8 3 12 9 7 7\n" * 101,
    "spins.txt": "Table four\n" + (" ".join(map(str, [*range(37), "00", 17])) + "\n") * 50,
    "tally.txt": "Total,Count\n" + "".join(f"{n},{600 - 99 * abs(n - 7)}\n" for n in range(2, 13)),
    "slips.txt": "7 5 10 6 5 8 7 2 9 4 11 6 8 3 12 9 7 7\n" * 101 + "7 13 5\n",
    "records.txt": '[{"roll": 7}, {"roll": 13}, {"roll": 5}, {"roll": 8}]',
}
# The floor is high, so that nobody runs short of money.
SESSION = {"bankroll": 1000, "events": 25, "target": 1100, "floor": 900}
STOPS = {
    "hard floor": {"bankroll": 100, "events": 30, "floor": 55, "hard_floor": True},
    "trailing": {"bankroll": 500, "events": 30, "trailing": 30},
    "finish hand": {"bankroll": 500, "events": 5, "finish_hand": True},
}
SIDE_BETS = [
    *("repeater", "different doubles", "sharp shooter", "ride the line", "replay"),
    *("low dice", "high dice", "under 7", "over 7"),
]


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
        "craps side bets": craps.Game(
            chip=1, side_bets=SIDE_BETS, place_working=True, win_rounding="up",
            rolls_per_seven="43/7", limits={"hard": (5, 100), "pass odds": (20, None)},
            payouts={"field 3": "3:2", "repeater 6": 80},
        ),
        "roulette held": roulette.Game(
            wheel="european", zero_rule="en prison", second_zero="hold", inside_total=15,
            limits={"straight": (1, 100)}, win_rounding="up",
        ),
        "roulette freed": roulette.Game.preset(
            "strip", minimum=5, zero_rule="en prison", second_zero="win"
        ),
        "roulette own builder": roulette.Game(builder=RichDozens()),
    }  # fmt: skip


def code_for(name):
    """What ``loads`` must be given again, beside strategies."""
    if "chuck-a-luck" in name:
        return {"game": games()["chuck-a-luck"]}
    if "own builder" in name:
        return {"game": games()["roulette own builder"]}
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


def systems():
    """Strategies that share a class, and so need names of their own."""
    martingale = progressions.Martingale("black", 5)
    return {
        "craps Press": dice.Press({"across": 96}, ["collect", "unit", "half"], up_to=60),
        "craps Press together": dice.Press(
            {6: 12, 8: 12}, ["full", "power", 18], together=True, repeat=True
        ),
        "craps Press down": dice.Press({"inside": 44}, ["down"]),
        "craps Triggered": progressions.Triggered(progressions.Paroli("field", 5), "field", 1),
        "roulette Triggered": progressions.Triggered(martingale, "red", 2),
        "roulette two bets": progressions.DAlembert({"dozen 1": 5, "dozen 2": 5}),
        "roulette all in": progressions.Martingale("red", 5, when_short="all in"),
        "roulette player.random": progressions.Flat("odd", 5) + gambles,
    }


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


def crowded_table():
    """A table that people have come to and gone from. Also returns one who has gone."""
    table = craps.Table(seed=8)
    ann, bob, cy, dee, eve = (
        table.add_player(name, 500) for name in ("Ann", "Bob", "Cy", "Dee", "Eve")
    )
    table.add_player("Flo", 5000, systems()["craps Press"] + systems()["craps Triggered"])
    table.add_player("Gus", 5000, gambles)
    # More events than a table remembers, and then a seven-out from any state.
    for event in [None] * 20 + ["2-2", "3-4"]:
        table.play(event)
    for player in (ann, bob, cy):
        player.bet("pass", 10)
    eve.bet("field", 5)
    table.play("4-2")
    eve.cash_out()
    eve.leave()
    table.play("5-3")
    # Contracts keep Bob and Cy here after they have left. Dee has no chips, but has not left.
    bob.leave()
    bob.cash_out()
    cy.leave()
    dee.cash_out()
    while table.shooter.name != "Flo":
        table.pass_dice()
    ann.say("20 odds")
    return table, eve


def _short_of_the_total():
    table = roulette.Table(games()["roulette held"], seed=2)
    ann = table.add_player("Ann", 500)
    ann.bet("straight 17", 5)
    table.play("17")
    ann.bet("split 1-2", 5)
    return table


def tables():
    house = games()
    found = {f"table/{name}": busy_table(game, seed=7) for name, game in house.items()}
    found["table/new"] = craps.Table(seed=1)
    found["table/crowded"], _ = crowded_table()
    found["table/short of the total"] = _short_of_the_total()
    for name in ("craps house", "roulette house"):
        found[f"table/{name}, system rng"] = busy_table(house[name], rng=SystemRandom())
    return found


def _raised(call, *arguments, **options):
    try:
        call(*arguments, **options)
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


def _worked_out_on_demand():
    """Each of these is pickled both before and after its costs and warnings are asked for."""
    game, session = craps.Game(), core.Session(**STOPS["hard floor"])
    line, long_shot = dice.PassLine(10, 2), progressions.Flat("fire", 5)
    rolls = core.Session(bankroll=100, events=3)
    return {
        "results/hard floor": sim.simulate(game, line, session, 8, 4, engine="numpy"),
        "results/warned": sim.simulate(game, long_shot, rolls, 20, 2, engine="numpy"),
        "answer/hard floor": exact.solve(
            game, line, core.Session(bankroll=100, events=4, floor=75, hard_floor=True)
        ),
    }


def _costs_and_stops():
    found = _worked_out_on_demand()
    for name, each in _worked_out_on_demand().items():
        found[f"costs/{name}"] = each.by_bet()
        # Printing works out the warnings.
        str(each)
        found[f"{name}, after by_bet"] = each
    game, flat = craps.Game(), progressions.Flat("red", 10)
    trailing, finish = core.Session(**STOPS["trailing"]), core.Session(**STOPS["finish hand"])
    rivals = {"flat": flat, "triggered": systems()["roulette Triggered"]}
    return found | {
        "value/Cost": found["costs/results/hard floor"]["pass"],
        "summary/warned": found["results/warned"].summary(),
        "results/finish hand": sim.simulate(
            game, systems()["craps Press"], finish, 4, 5, engine="numpy"
        ),
        "results/player.random": sim.simulate(game, gambles, trailing, 4, 5, engine="table"),
        "replay/player.random": sim.replay(game, gambles, finish, seed=1, k=0),
        "comparison/by p_profit": sim.compare(
            roulette.Game(), rivals, core.Session(bankroll=50, events=4), 100, 3,
            engine="numpy", by="p_profit",
        ),
        "ledger/hard floor": history.replay(
            roulette.Game(), flat, ["2", "1", "4", "0", "6"], 50,
            floor=25, hard_floor=True, trailing=40, n=20, engine="numpy",
        ),
    }  # fmt: skip


def flat_on_red(stake, events):
    """A question for a sweep. A stake above the maximum makes a point fail."""
    session = core.Session(bankroll=100, events=events, target=130)
    return roulette.Game(maximum=40), progressions.Flat("red", stake), session


def sweeps():
    vary = {"stake": [10, 30, 50], "events": [2, 4]}
    return {
        "sweep/simulated": search.sweep(flat_on_red, vary, "p_target", 100, 6, engine="numpy"),
        "sweep/exact": search.sweep(flat_on_red, vary, "stdev", method="exact"),
    }


def plans():
    to_target = core.Session(bankroll=30, target=80)
    timed = core.Session(bankroll=30, target=60, events=4)
    return {
        "plan/roulette": search.best_play(roulette.Game(), to_target, ["red", "dozen 1"], 10),
        "plan/craps": search.best_play(craps.Game(odds=1), timed, ["pass", "pass odds"], 10),
        "plan/goal": search.best_play(roulette.Game(), timed, "red", 10, goal=lambda x: x**2),
    }


def _logs(folder):
    counts = history.read_counts(folder / "tally.txt", craps.Game())
    records = history.read_rolls(folder / "records.txt", skip_bad=True)
    rolls = list(records)
    # A log that reads its file as it goes cannot be pickled, but all that it gives can.
    return {
        "counts/craps": counts,
        "tally/craps": counts.log,
        "value/rolls": rolls,
        "lines/skipped records": records.skipped,
    }


def _errors(folder):
    game, flat = roulette.Game(), progressions.Flat("red", 10)
    short, long = core.Session(bankroll=100, events=2), core.Session(bankroll=10**9, events=10**9)
    rich = core.Session(bankroll=10**18, events=2)
    return {
        "error/CasinoError": _raised(roulette.Table().pass_dice),
        "error/too large": _raised(exact.solve, game, flat, long),
        "error/too many choices": _raised(
            search.best_play, game, core.Session(bankroll=10**8, target=10**9), "red", 1
        ),
        "error/needs the table": _raised(exact.solve, game, gambles, short),
        "error/too rich": _raised(sim.simulate, game, flat, rich, 2, engine="numpy"),
        "error/bad line": _raised(list, history.read_rolls(folder / "slips.txt")),
    }


def _around_a_table():
    table, eve = crowded_table()
    ann, game, european = table.players["Ann"], table.game, games()["roulette held"]
    cage = core.Randomizer(games()["chuck-a-luck"], seed=4)
    cage.draw()
    return {
        # The player comes first, so that she is unpickled before her table.
        "returning/gone": (eve, table),
        "returning/left": (table.players["Cy"], table),
        "mapping/bets": ann.bets,
        "mapping/legal bets": ann.legal_bets(),
        "value/players' settlements": table.players["Gus"].settlements,
        "value/spread": game.spread("inside", 44),
        "value/limits of a house": games()["craps side bets"].limits,
        "value/Decision": game.bet("pass").win(1),
        "value/refusal": ann.refusal("pass odds", 1000),
        "felt/craps": game.make_felt(table.state, table.report.event),
        "felt/roulette": european.make_felt(None, european.event("17")),
        "picture/wheel": svg.wheel(european, pocket=17),
        "randomizer/cage": cage,
        "dice/of a game": craps.Dice(4, game=games()["craps side bets"]),
        "wheel/of a game": roulette.Wheel(seed=4, game=games()["roulette house"]),
    }


def everything(folder):
    """All that is pickled, by name. ``folder`` holds the logs."""
    house, found = games(), tables()
    found |= {f"game/{name}": game for name, game in house.items()}
    for game, strategy in strategies():
        name = f"strategy/{game} {type(strategy).__name__}"
        found[name] = _with_memory(house[game], strategy)
    for name, strategy in systems().items():
        found[f"system/{name}"] = _with_memory(house[name.split()[0]], strategy)
    for name, stops in STOPS.items():
        found[f"session/{name}"] = core.Session(**stops)
    for name in ("craps own code", "roulette house", "craps side bets"):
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
    found |= _results(folder) | _costs_and_stops() | sweeps() | plans()
    return found | _logs(folder) | _errors(folder) | _around_a_table()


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
        search.sweep(flat_on_red, {"stake": [10], "events": [1]}, method="exact"),
        search.best_play(roulette.Game(), core.Session(bankroll=1, target=2), "red", 1),
    ]
