"""Multiplier roulette: a straight pays less as a rule, and now and then far more."""

from itertools import product

import attrs

from casino import core, roulette

#: In 1,000 spins, how often the number that comes pays each of these odds.
BOOSTS = {29: 940, 49: 30, 99: 20, 299: 10}


class Boosted(core.RandomEvent):
    """A pocket and the odds that it drew, called ``17@49``."""

    @property
    def odds(self):
        return int(self.name.partition("@")[2])


@attrs.frozen
class BoostedStraight(core.OutcomeBet):
    """It pays the odds that the spin drew."""

    def settle(self, spin, state):
        return self.win(spin.odds) if self.outcome in spin else self.lose()

    @property
    def aliases(self):
        return (self.name.removeprefix("straight "),)


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Multiplier(roulette.Game):
    name = "multiplier roulette"

    def make_events(self):
        for bin, odds in product(super().make_events(), BOOSTS):
            yield Boosted(bin, bin.event_id, f"{bin}@{odds}"), BOOSTS[odds]

    def make_bets(self):
        for bet in super().make_bets():
            yield BoostedStraight(bet.name, bet.outcome) if bet.family == "straight" else bet


european = Multiplier(wheel="european")
