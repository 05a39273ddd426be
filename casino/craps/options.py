"""Checking the options that only craps has.

Each function is an attrs converter. It takes what the user gave, and returns the value to store
or raises ``BadValue``.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from casino.core import Amount, BadValue, quote
from casino.core.money import ratio
from casino.core.options import choice, limit, list_of
from casino.craps.bets.numbers import ROUNDINGS
from casino.craps.dice import ThrowBuilder
from casino.craps.pay_table import SIDE_BETS


def odds_multiples(value: Amount | Sequence[Amount]) -> tuple[Fraction, ...]:
    """The multiples on 4/10, 5/9 and 6/8, from ``2``, ``(2, 2, 2.5)`` or ``"3-4-5x"``."""
    given: Sequence[object]
    if isinstance(value, str):
        given = value.lower().removesuffix("x").split("-")
    elif isinstance(value, list | tuple):
        given = value
    else:
        given = [value]

    if len(given) == 1:
        multiple = ratio(given[0], "odds")
        return multiple, multiple, multiple
    if len(given) == 3:
        return tuple(ratio(each, "odds") for each in given)
    raise BadValue(f"odds must be one number, or three such as '3-4-5', not {quote(value)}")


def bar(value: object) -> int:
    """The total on which don't bets push."""
    if not isinstance(value, int) or value not in (2, 12):
        raise BadValue(f"bar must be 12 or 2, not {quote(value)}")
    return value


def commission(value: object) -> Fraction:
    """The rate of commission, from ``0.05`` or ``"5%"``."""
    rate = ratio(value, "commission")
    if rate >= 1:
        raise BadValue(f"commission is a share, so it must be below 1 (such as '5%'), not {rate}")
    return rate


def on_win(value: object) -> bool | frozenset[int]:
    """Where commission is paid out of a win: on every number, on none, or on those listed."""
    if isinstance(value, bool):
        return value
    numbers: tuple[int, ...] = list_of(value, "commission_on_win, if not true or false,", int)
    if not numbers:
        return False
    return frozenset(numbers)


def rounding(name: str) -> str:
    """Which way a commission is rounded."""
    return choice(name, "commission_rounding", ROUNDINGS)


def rolls_per_seven(value: Amount | None) -> Decimal | Fraction | None:
    """The mean number of rolls for each 7.

    It is a ``Decimal`` where one can hold it, so that 6.3 is shown and saved as it was written.
    """
    if value is None:
        return None
    rolls = ratio(value, "rolls_per_seven")
    if isinstance(value, float):
        # The float 43 / 7 stands for that fraction.
        rolls = rolls.limit_denominator(10**6)
    if rolls <= 1 or rolls.numerator >= 10**9:
        raise BadValue(
            "rolls_per_seven must be above 1, in at most 9 digits, such as 6.3 or '43/7' "
            f"(6 is fair), not {quote(value)}"
        )
    try:
        return limit(rolls)
    except BadValue:
        # No decimal equals 43/7.
        return rolls


def side_bets(names: Iterable[str]) -> frozenset[str]:
    """The names of optional side bets. ``"repeater"`` stands for all ten repeaters."""
    given: tuple[str, ...] = list_of(names, "side_bets", str)
    known = ["repeater", *SIDE_BETS]
    return frozenset(choice(name, "optional side bet", known) for name in given)


def builder(value: ThrowBuilder | None) -> ThrowBuilder:
    """The builder that was given, or else the standard one."""
    return ThrowBuilder() if value is None else value
