"""A side bet: a number must come so many times before any 7."""

import attrs

from casino import craps


@attrs.frozen
class Repeater(craps.SideBet):
    """The number must come so many times before any 7."""

    number: int
    times: int
    odds: int

    def settle(self, throw, state):
        if throw.total == 7:
            return self.lose()
        if throw.total != self.number:
            return None
        seen = (self.progress or 0) + 1
        return self.win(self.odds) if seen == self.times else self.advance(seen)
