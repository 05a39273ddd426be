"""Reading the options that only craps has."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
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


def rolls_per_seven(value: Amount | None) -> Decimal | Fraction | None:
    """A decimal where it is one, so that 6.3 is shown and saved as it was written."""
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
    with suppress(BadValue):
        return limit(rolls)
    return rolls


def side_bets(names: Iterable[str]) -> frozenset[str]:
    given: tuple[str, ...] = list_of(names, "side_bets", str)
    return frozenset(choice(name, "optional side bet", ["repeater", *SIDE_BETS]) for name in given)


def builder(value: ThrowBuilder | None) -> ThrowBuilder:
    return ThrowBuilder() if value is None else value
