"""Three well-known systems, which leave their bookkeeping to the player's scorecard."""


class RegressThenPress:
    """220 inside, then 110, then 44. Once this shooter has paid 150, half-press each hit."""

    INSIDE = 220, 110, 44

    def play(self, player):
        if player.state.point is None:
            return
        if player.hand_net < 150:
            hits = player.hits("inside", up_to=2)
            player.keep("inside", self.INSIDE[hits])
            return
        for name in "place 5", "place 6", "place 8", "place 9":
            if player.won(name):
                player.press(name, "half")


class Randall:
    """The middle of the layout: a unit more when all three bets lose, and one again at a high."""

    BETS = "dozen 2", "column 2", "line 13-18"

    def __init__(self):
        self.units = 1

    def play(self, player):
        if all(player.lost(name) for name in self.BETS):
            self.units += 1
        elif player.behind == 0:
            self.units = 1
        player.keep(dict.fromkeys(self.BETS, 5 * self.units))


class SleepingDozen:
    """Chase a dozen that has missed five spins, along the Fibonacci numbers."""

    DOZENS = "dozen 1", "dozen 2", "dozen 3"
    STAKES = 5, 5, 10, 15, 25, 40, 65, 105, 170, 275

    def __init__(self):
        self.chasing = None
        self.tries = 0

    def play(self, player):
        if self.chasing:
            self.tries += 1
            if player.won(self.chasing) or self.tries == len(self.STAKES):
                self.chasing = None
                self.tries = 0
        for dozen in self.DOZENS:
            if not self.chasing and player.misses(dozen, up_to=5) == 5:
                self.chasing = dozen
        if self.chasing:
            player.keep(self.chasing, self.STAKES[self.tries])
