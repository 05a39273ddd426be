"""A trace is a list of the steps of one session, kept so that its wagers can be priced."""

from typing import Any, NamedTuple

from casino.core import RandomEvent
from casino.core._dealer.layout import Layout


class Step(NamedTuple):
    """An event, with the game's state and the player's bets just before it."""

    state: Any
    layout: Layout
    event: RandomEvent
