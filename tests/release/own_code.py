"""A user's own classes. Stored pickles name them, so they stay here as they are."""

from casino import core, craps, roulette
from casino.core.progressions import Progression


class AcesBonus(core.Outcome):
    def odds_on(self, throw):
        return 9 if throw.total == 2 else self.odds


class Generous(craps.ThrowBuilder):
    def any_craps(self):
        return AcesBonus("Any Craps", 7)


class OneMore(Progression):
    def units(self, losses):
        return 1 + (losses or 0)

    def after(self, losses, net):
        return ((losses or 0) + 1) % 5 if net < 0 else None


def red_after_black(player):
    if player.would_have_won("black"):
        player.keep("red", 10)


def goes_home(player):
    player.leave()


class RichDozens(roulette.BinBuilder):
    def make_outcome(self, name, odds):
        return super().make_outcome(name, "5:2" if name.startswith("Dozen") else odds)


def gambles(player):
    bet = "field" if player.game.name == "craps" else "red"
    player.keep(bet, player.random.randrange(5, 50))
