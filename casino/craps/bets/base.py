"""What the bets of craps have in common."""

import attrs

from casino.core import Bet, Range
from casino.craps.house_rules import HouseRules
from casino.craps.state import State
from casino.craps.throws import Throw


@attrs.frozen
class CrapsBet(Bet[State, Throw]):
    """A bet that throws decide."""

    @property
    def label(self) -> str:
        return self.name.replace("dont", "don't").capitalize()


def prop_limits(game: HouseRules) -> Range:
    """The limits of hardways, side bets, and every one-roll bet but the field, in chips."""
    return game.chip_range(game.prop_minimum, game.prop_maximum or game.maximum)
