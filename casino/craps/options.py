"""Reading the options that only craps has."""

from collections.abc import Sequence
from fractions import Fraction

from casino.core import Amount, BadValue, quote
from casino.core.money import ratio
from casino.core.options import choice, list_of
from casino.craps.bets.numbers import ROUNDINGS
from casino.craps.dice import ThrowBuilder


def odds_multiples(value: Amount | Sequence[Amount]) -> tuple[Fraction, ...]:
    """The multiples on 4/10, 5/9 and 6/8, from ``2``, ``(2, 2, 2.5)`` or ``"3-4-5x"``."""
    given: object = value.lower().removesuffix("x").split("-") if isinstance(value, str) else value
    multiples = list(given) if isinstance(given, list | tuple) else [given]
    if len(multiples) not in (1, 3):
        raise BadValue(f"odds must be one number, or three such as '3-4-5', not {quote(value)}")
    return tuple(ratio(each, "odds") for each in multiples) * (3 // len(multiples))


def bar(value: object) -> int:
    if not isinstance(value, int) or value not in (2, 12):
        raise BadValue(f"bar must be 12 or 2, not {quote(value)}")
    return value


def commission(value: object) -> Fraction:
    rate = ratio(value, "commission")
    if rate >= 1:
        raise BadValue(f"commission is a share, so it must be below 1 (such as '5%'), not {rate}")
    return rate


def on_win(value: object) -> bool | frozenset[int]:
    if isinstance(value, bool):
        return value
    return frozenset(list_of(value, "commission_on_win, if not true or false,", int)) or False


def rounding(name: str) -> str:
    return choice(name, "commission_rounding", ROUNDINGS)


def builder(value: ThrowBuilder | None) -> ThrowBuilder:
    return ThrowBuilder() if value is None else value
