"""What the bets of craps have in common."""

from typing import TYPE_CHECKING

import attrs

from casino.core import Bet, Range
from casino.craps.state import State
from casino.craps.throws import Throw

if TYPE_CHECKING:
    from casino.craps.game import Game


@attrs.frozen
class CrapsBet(Bet[State, Throw]):
    """A bet that throws decide."""

    @property
    def label(self) -> str:
        return self.name.replace("dont", "don't").capitalize()


def prop_limits(game: "Game") -> Range:
    """The limits of hardways, side bets, and one-roll bets but the field."""
    return game.chip_range(game.prop_minimum, game.prop_maximum or game.maximum)
