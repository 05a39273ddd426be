"""What the built-in strategies share: reading their stakes, and fitting them to a table."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

import attrs

from casino.core.errors import BadValue, BetRefused, quote
from casino.core.frozen import FrozenDict
from casino.core.money import exact, positive
from casino.core.player import Player
from casino.core.strategy import Strategy

Stake: TypeAlias = int | Decimal
Number: TypeAlias = int | Fraction


class Described(Strategy):
    """A strategy whose repr is the call that makes it, without the defaults."""

    __slots__ = ()

    def __repr__(self) -> str:
        shown = (
            ("" if field.default is attrs.NOTHING else f"{field.name}=") + repr(value)
            for field in attrs.fields(type(self))  # type: ignore[arg-type]
            if (value := getattr(self, field.name)) != field.default
        )
        return f"{type(self).__name__}({', '.join(shown)})"


def stake(amount: object) -> Stake:
    """An amount above 0, as an ``int`` where it is whole."""
    number = exact(amount, "a stake")
    return number if isinstance(number, int) and number > 0 else positive(number, "a stake")


def optional_stake(amount: object) -> Stake | None:
    return None if amount is None else stake(amount)


def name_or_spread(bets: object) -> str | FrozenDict[str, Stake]:
    return bets if isinstance(bets, str) else spread(bets)


def spread(bets: object) -> FrozenDict[str, Stake]:
    """A stake for each of several bets."""
    if not (isinstance(bets, Mapping) and bets and all(isinstance(name, str) for name in bets)):
        raise BadValue(f"give stakes by name, as in {{'red': 5}}, not {quote(bets)}")
    return FrozenDict({name: stake(amount) for name, amount in bets.items()})


def in_chips(player: Player, name: str, stake: Number, times: Number) -> Number:
    """A multiple of a stake, rounded down to whole chips if the multiple is a fraction."""
    amount = stake * times
    if times.denominator == 1:
        return amount
    parts: int = player.game.bet(name).parts
    return amount - amount % (exact(player.game.chip) * parts)


def is_open(player: Player, name: str) -> bool:
    """Whether ``keep`` could change this bet now, given the money."""
    bet = player.game.bet(name)
    if bet.name in player.bets:
        free = bet.base is not None or not bet.under_way(player.state)
        return free and player.can_take_down(name)
    try:
        player.limits(name)
    except BetRefused:
        return False
    return True
