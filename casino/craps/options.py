"""Reading the options that only craps has."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

from casino.core.errors import BadValue, quote
from casino.core.money import ratio
from casino.core.options import choice, several
from casino.craps.bets.numbers import ROUNDINGS
from casino.craps.dice import ThrowBuilder
from casino.craps.pay_table import twin

Multiple = TypeVar("Multiple")


def odds_multiples(value: object) -> tuple[Fraction, ...]:
    """The multiples on 4/10, 5/9 and 6/8, from ``2``, ``(2, 2, 2.5)`` or ``"3-4-5x"``."""
    given = value.lower().removesuffix("x").split("-") if isinstance(value, str) else value
    multiples = list(given) if isinstance(given, list | tuple) else [given]
    if len(multiples) not in (1, 3):
        raise BadValue(f"odds must be one number, or three such as '3-4-5', not {quote(value)}")
    return tuple(ratio(each, "odds") for each in multiples) * (3 // len(multiples))


def multiple_on(point: int, multiples: Sequence[Multiple]) -> Multiple | Fraction:
    """Crapless points take the multiple of 4 and 10, except that 3-4-5 goes on down: 2, 1."""
    number = twin(point)
    if number < 4 and tuple(multiples) == (3, 4, 5):
        return Fraction(number - 1)
    return multiples[max(number - 4, 0)]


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
    return frozenset(several(value, "commission_on_win, if not true or false,", int)) or False


def rounding(name: str) -> str:
    return choice(name, "commission_rounding", ROUNDINGS)


def builder(given: ThrowBuilder | None) -> ThrowBuilder:
    return ThrowBuilder() if given is None else given
