"""What the bets, the dice and the felt may ask about a craps game.

A game builds its bets, so the game's module imports theirs. They describe the game with this
protocol, so that they need not import the game in return.
"""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Protocol

from casino.core import Amount, Bet, Range
from casino.craps.state import State
from casino.craps.throws import Throw


class HouseRules(Protocol):
    """A read-only view of :class:`casino.craps.Game`, which explains each of these members."""

    # The line.
    @property
    def crapless(self) -> bool: ...
    @property
    def points(self) -> tuple[int, ...]: ...
    @property
    def bar(self) -> int: ...
    @property
    def odds(self) -> tuple[Fraction, ...]: ...

    # Buy, lay and hard bets.
    @property
    def commission(self) -> Fraction: ...
    @property
    def commission_rounding(self) -> str: ...
    @property
    def commission_on_win(self) -> bool | frozenset[int]: ...
    @property
    def hardways_working(self) -> bool: ...

    # Limits.
    @property
    def maximum(self) -> Decimal | None: ...
    @property
    def prop_minimum(self) -> Decimal | None: ...
    @property
    def prop_maximum(self) -> Decimal | None: ...
    def chip_range(self, least: Amount | None, most: Amount | None) -> Range: ...

    # The throws, the bets on offer, and what they pay.
    @property
    def events(self) -> Mapping[Throw, int]: ...
    @property
    def bets(self) -> Mapping[str, Bet[State, Throw]]: ...
    @property
    def extra_bets(self) -> tuple[Bet, ...]: ...
    @property
    def pay_table(self) -> Mapping[str, Fraction]: ...
    def spell_bet(self, name: str, /) -> str: ...
