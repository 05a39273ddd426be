"""Well-known systems, written as a player first would: each keeps its own books."""

from collections import Counter, deque

from casino import craps, roulette
from casino.core import Session

BOX_NUMBERS = 4, 5, 6, 8, 9, 10


class RegressThenPress:
    """220 inside, then 110, then 44. Once the shooter has paid 150, half-press each hit."""

    LEVELS = 50, 25, 10

    def __init__(self):
        self.level = 0
        self.won = 0.0

    def play(self, player):
        if player.new_hand:
            self.level = 0
            self.won = 0.0
        else:
            self.won += sum(float(done.net) for done in player.settlements)
        if player.state.point is None:
            return
        paid = [number for number in (5, 6, 8, 9) if player.won(f"place {number}")]
        if self.won >= 150:
            for number in paid:
                player.press(f"place {number}", "half")
            return
        if paid:
            self.level = min(self.level + 1, 2)
        five = self.LEVELS[self.level]
        six = five * 6 // 5
        player.keep({"place 5": five, "place 6": six, "place 8": six, "place 9": five})


class FiveCount:
    """Two come bets with double odds, once a shooter has outlasted the five-count."""

    def __init__(self):
        self.counted = 0

    def play(self, player):
        if player.new_hand:
            self.counted = 0
        elif self.counted not in (0, 4) or player.event.total in BOX_NUMBERS:
            self.counted += 1
        travelled = [number for number in BOX_NUMBERS if f"come {number}" in player.bets]
        for number in travelled:
            player.keep(f"come odds {number}", 20)
        if self.counted > 4 and len(travelled) <= 1:
            player.keep("come", 10)


class IronCrossWithLock:
    """The Iron Cross. From a profit of 100, she leaves on giving back half of her best."""

    def __init__(self):
        self.bought_in = None
        self.lock = 0

    def play(self, player):
        if self.bought_in is None:
            self.bought_in = player.bankroll
        ahead = player.equity - self.bought_in
        if ahead >= 100:
            self.lock = max(ahead / 2, self.lock)
        if self.lock and ahead <= self.lock:
            player.leave()
        elif player.state.point is not None:
            player.keep({"place 5": 15, "place 6": 18, "place 8": 18, "field": 10})


class Randall:
    """The middle of the layout: a unit more when all three bets lose, and one at a new high."""

    def __init__(self):
        self.units = 1
        self.best = 0

    def play(self, player):
        if player.bankroll > self.best:
            self.best = player.bankroll
            self.units = 1
        elif player.settlements and not any(done.net >= 0 for done in player.settlements):
            self.units += 1
        player.keep(dict.fromkeys(("dozen 2", "column 2", "line 13-18"), 5 * self.units))


class SleepingDozen:
    """Chase a dozen that has missed five spins, along the Fibonacci numbers."""

    STAKES = 5, 5, 10, 15, 25, 40, 65, 105, 170, 275

    def __init__(self):
        self.dozens = []
        self.chasing = None
        self.tries = 0

    def play(self, player):
        if player.event is not None:
            self.dozens.append((int(player.event.name) + 11) // 12)
        if self.chasing:
            self.tries += 1
            if player.won(f"dozen {self.chasing}") or self.tries == len(self.STAKES):
                self.chasing = None
                self.tries = 0
        if not self.chasing and len(self.dozens) >= 5:
            lately = self.dozens[-5:]
            self.chasing = next((dozen for dozen in (1, 2, 3) if dozen not in lately), None)
        if self.chasing:
            player.keep(f"dozen {self.chasing}", self.STAKES[self.tries])


class HotNumbers:
    """The five numbers that came most often in the last 36 spins."""

    def __init__(self):
        self.board = deque(maxlen=36)

    def play(self, player):
        if player.event is not None:
            self.board.append(player.event.name)
        if len(self.board) == 36:
            for name, _ in Counter(self.board).most_common(5):
                player.keep(name, 5)


class Cancellation:
    """A Labouchère on black, from 1-2-3-4-5, in a list."""

    def __init__(self):
        self.line = []
        self.staked = 0

    def play(self, player):
        if player.lost("black"):
            self.line.append(self.staked)
        elif player.won("black"):
            self.line = self.line[1:-1]
        self.line = self.line or [1, 2, 3, 4, 5]
        ends = self.line[0] if len(self.line) == 1 else self.line[0] + self.line[-1]
        self.staked = min(ends, 100)
        player.keep("black", 5 * self.staked)


DICE = craps.Game(minimum=10, maximum=1000, chip=1)
WHEEL = roulette.Game(minimum=5, maximum=500, inside_minimum=1, chip=1)
EVENING = Session(bankroll=1000, events=200)

SYSTEMS = {
    "Regress, then press": (DICE, RegressThenPress(), Session(bankroll=2000, events=200)),
    "Five-count": (DICE, FiveCount(), EVENING),
    "Iron Cross with a lock": (DICE, IronCrossWithLock(), EVENING),
    "Randall": (WHEEL, Randall(), EVENING),
    "Sleeping dozen": (WHEEL, SleepingDozen(), EVENING),
    "Hot numbers": (WHEEL, HotNumbers(), EVENING),
    "Cancellation, in a list": (WHEEL, Cancellation(), EVENING),
}
