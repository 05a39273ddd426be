"""What is timed: our strategies, the same bets in crapssim, and a hand-written compiled loop."""

import crapssim
import numpy as np
from crapssim import bet as their_bets
from crapssim import strategy as theirs
from crapssim.strategy.odds import ComeOddsMultiplier
from numba import njit

from casino import craps, roulette
from casino.core import Session
from casino.core.progressions import Labouchere, ShareOfBankroll
from casino.craps.strategies import IronCross, PassLine, Press, ThreePointMolly

BANKROLL, ROLLS = 1000, 200
SESSION = Session(bankroll=BANKROLL, events=ROLLS)


def their_pass_with_odds():
    return theirs.BetPassLine(10) + theirs.PassLineOddsMultiplier()


def their_iron_cross():
    places = theirs.BetPlace({5: 10, 6: 12, 8: 12}, skip_point=False)
    return theirs.BetPassLine(10) + places + theirs.AddIfPointOn(their_bets.Field(10))


def their_molly():
    comes = theirs.CountStrategy(their_bets.Come, 2, their_bets.Come(10))
    return their_pass_with_odds() + comes + ComeOddsMultiplier()


COMMON = {
    "Pass line": (PassLine(10), lambda: theirs.BetPassLine(10)),
    "Pass, 3-4-5 odds": (PassLine(10, odds="max"), their_pass_with_odds),
    "Iron Cross": (IronCross(10), their_iron_cross),
    "Three Point Molly": (ThreePointMolly(10), their_molly),
}

UNITS = {"place 4": 10, "place 5": 10, "place 6": 12, "place 8": 12, "place 9": 10, "place 10": 10}


def press_a_unit(player):
    """Place all six numbers, and press each by a unit whenever it hits."""
    if player.state.point is not None:
        bets = player.bets
        hits = {done.bet for done in player.settlements if done.result == "win"}
        for name, unit in UNITS.items():
            if name in hits or name not in bets:
                player.keep(name, bets.get(name, 0) + unit)


class TheirPresser(theirs.Strategy):
    """The same bets as ``press_a_unit``."""

    def __init__(self):
        self.stakes = {}

    def completed(self, player):
        return player.bankroll < 10 and not player.bets

    def after_roll(self, player):
        if player.table.point.status == "On":
            total = player.table.dice.total
            if total == 7:
                self.stakes = {}
            elif total in self.stakes and total != player.table.point.number:
                self.stakes[total] += UNITS[f"place {total}"]

    def update_bets(self, player):
        if player.table.point.status == "On":
            up = {bet.number: bet.amount for bet in player.bets}
            for number in 4, 5, 6, 8, 9, 10:
                stake = self.stakes.setdefault(number, UNITS[f"place {number}"])
                if stake > up.get(number, 0):
                    player.add_bet(their_bets.Place(number, stake - up.get(number, 0)))


def place_what_is_down(player):
    if player.state.point is not None:
        for name, unit in UNITS.items():
            if name not in player.bets:
                player.keep(name, unit)


def press_half(player):
    for name in UNITS:
        if player.won(name):
            player.press(name, "half")
    place_what_is_down(player)


def press_the_win(player):
    for done in player.settlements:
        if done.net > 0:
            unit = UNITS[done.bet] // 2
            player.keep(done.bet, done.stake + done.net // unit * unit)
    place_what_is_down(player)


def press_only_the_win(player):
    """The same bets as ``press_the_win``, but it takes no amount from a bet that lost."""
    for done in player.settlements:
        if done.result == "win":
            unit = UNITS[done.bet] // 2
            player.keep(done.bet, done.stake + done.net // unit * unit)
    place_what_is_down(player)


def side_bettor(player):
    player.keep("pass", 10)
    for name in ("fire", "small", "tall", "all"):
        player.keep(name, 1)


class Counters:
    """Counts the hits on each number, up to a level, and stakes a unit for each."""

    def __init__(self, levels):
        self.top, self.hits = levels - 1, (0,) * 6

    def play(self, player):
        won = {done.bet for done in player.settlements if done.result == "win"}
        hits = (min(n + (name in won), self.top) for n, name in zip(self.hits, UNITS, strict=True))
        self.hits = (0,) * 6 if player.new_hand else tuple(hits)
        if player.state.point is not None:
            for n, (name, unit) in zip(self.hits, UNITS.items(), strict=True):
                player.keep(name, (n + 1) * unit)


PRESSING = {
    "A unit a hit, from the layout": press_a_unit,
    "Half press, with won and press": press_half,
    "All of each win, from its settlement": press_the_win,
    "The same, asking for the result first": press_only_the_win,
    "Pass, fire, small, tall and all": side_bettor,
    "Press, six numbers": Press({"across": 64}, ["collect", "full", "collect", "half"]),
    "Six counters of three levels": Counters(3),
    "Six counters of seven levels": Counters(7),
}

HARD = {
    "Labouchere on red": (roulette.Game(), Labouchere("red", 10)),
    "5% of the bankroll on pass": (craps.Game(), ShareOfBankroll("pass", "5%")),
    "5% of the bankroll on red": (roulette.Game(), ShareOfBankroll("red", "5%")),
}


def crapssim_sessions(make_strategy, sessions):
    """Play them, and return the number of rolls."""
    rolls = 0
    for seed in range(sessions):
        table = crapssim.Table(seed=seed)
        table.add_player(BANKROLL, strategy=make_strategy())
        table.run(max_rolls=ROLLS, verbose=False)
        rolls += table.dice.n_rolls
    return rolls


def live_sessions(strategy, sessions):
    game = craps.Game()
    for seed in range(sessions):
        table = craps.Table(game, seed)
        table.add_player("Ann", BANKROLL, strategy)
        for _ in range(ROLLS):
            table.roll()
    return sessions * ROLLS


def same_bets(strategy, make_strategy):
    """Whether both libraries end with the same money after the same thousand rolls."""
    ours, rich = craps.Table(seed=1), 10**6
    ann = ours.add_player("Ann", rich, strategy)
    throws = [ours.roll().event for _ in range(1000)]
    table = crapssim.Table()
    player = table.add_player(rich, strategy=make_strategy())
    table.fixed_run([(throw.d1, throw.d2) for throw in throws], verbose=False)
    return abs(player.total_player_cash - float(ann.equity)) < 0.005


@njit(cache=True)
def pass_line_only(sessions):
    """The obvious compiled simulator: it knows one bet, and keeps only the final bankroll."""
    finals, rolls, bits = np.empty(sessions, np.int64), 0, np.uint64(1)
    for session in range(sessions):
        cash, point = BANKROLL, 0
        for _ in range(ROLLS):
            if cash < 10:
                break
            rolls += 1
            # A bare congruential generator, since numba's own would take most of the time.
            bits = bits * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            throw = np.int64((bits >> np.uint64(32)) * np.uint64(36) >> np.uint64(32))
            total = throw // 6 + throw % 6 + 2
            if point:
                if total == point or total == 7:
                    cash += 10 if total == point else -10
                    point = 0
            elif total == 7 or total == 11:
                cash += 10
            elif total == 2 or total == 3 or total == 12:
                cash -= 10
            else:
                point = total
        finals[session] = cash
    return rolls, finals
