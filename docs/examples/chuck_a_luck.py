"""Chuck-a-luck: three dice in a cage."""

from itertools import product

import attrs

from casino import core


class Shake(core.RandomEvent):
    """Three faces. Their order does not matter, so equal shakes add up to one weight."""

    @property
    def faces(self):
        return [int(face) for face in self.name.split("-")]


@attrs.frozen
class Single(core.Outcome):
    """A number pays once for each die that shows it."""

    number: int

    def odds_on(self, event):
        return self.odds * event.faces.count(self.number)


@attrs.frozen(kw_only=True)
class ChuckALuck(core.Game):
    name = "chuck-a-luck"
    event_noun = "shake"

    def standard_payouts(self):
        return {"single": 1, "triple": 30, "big": 1, "small": 1}

    def outcomes(self):
        pays = self.pay_table
        singles = [Single(f"single {number}", pays["single"], number) for number in range(1, 7)]
        others = [core.Outcome(name, pays[name]) for name in ("triple", "big", "small")]
        return {outcome.name: outcome for outcome in singles + others}

    def make_events(self):
        outcomes = self.outcomes()
        for faces in product(range(1, 7), repeat=3):
            winners = {f"single {face}" for face in faces}
            if len(winners) == 1:
                winners.add("triple")
            else:
                winners.add("big" if sum(faces) >= 11 else "small")
            name = "-".join(map(str, sorted(faces)))
            yield Shake([outcomes[each] for each in winners], event_id=sum(faces), name=name)

    def make_bets(self):
        return [core.OutcomeBet(name, outcome) for name, outcome in self.outcomes().items()]
