"""What the bets, the wheel and the felt may ask about a roulette game.

A game builds its bets, so the game's module imports theirs. They describe the game with this
protocol, so that they need not import the game in return.
"""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Protocol

from casino.core import Amount, Bet, Range


class HouseRules(Protocol):
    """A read-only view of :class:`casino.roulette.Game`, which explains each of these members."""

    # The wheel, and its zeros.
    @property
    def wheel(self) -> str: ...
    @property
    def zero_rule(self) -> str | None: ...

    # Limits.
    @property
    def inside_minimum(self) -> Decimal | None: ...
    @property
    def inside_maximum(self) -> Decimal | None: ...
    def chip_range(self, least: Amount | None, most: Amount | None) -> Range: ...

    # The bins, and the bets on offer.
    @property
    def events(self) -> Mapping[Any, int]: ...
    @property
    def bets(self) -> Mapping[str, Bet]: ...
