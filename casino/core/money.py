"""Exact money: ``Decimal`` at the API, whole chips inside, ``Fraction`` for odds.

Nothing here does arithmetic on a ``Decimal``, so the caller's decimal context cannot matter.
"""

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import TypeAlias

import attrs

from casino.core.errors import BadValue, quote

Amount: TypeAlias = int | float | str | Decimal | Fraction

MOST_DIGITS = 100
_TOO_LARGE = 10**MOST_DIGITS


def exact(amount: object, what: str = "an amount") -> int | Fraction:
    """Any form of amount as an exact number. A float is read by its shortest spelling."""
    if type(amount) is int and -_TOO_LARGE < amount < _TOO_LARGE:
        return amount
    terms = _terms(amount)
    if terms is None:
        raise BadValue(f"{what} must be a finite number, not {quote(amount)}")
    top, bottom = terms
    if abs(top) >= _TOO_LARGE or bottom >= _TOO_LARGE:
        raise BadValue(f"{what} may have at most {MOST_DIGITS} digits")
    return top if bottom == 1 else Fraction(top, bottom)


def _terms(amount: object) -> tuple[int, int] | None:
    if isinstance(amount, (float, str)):
        with suppress(ArithmeticError):
            amount = Decimal(str(amount))
    if isinstance(amount, Decimal):
        # Look before expanding: 1e999999999 is short to write and slow to convert.
        if abs(amount.adjusted()) > MOST_DIGITS or len(str(amount)) > 3 * MOST_DIGITS:
            return _TOO_LARGE, 1
        return amount.as_integer_ratio() if amount.is_finite() else None
    if isinstance(amount, Fraction):
        return amount.as_integer_ratio()
    return (
        (int(amount), 1) if isinstance(amount, Integral) and not isinstance(amount, bool) else None
    )


def as_decimal(amount: object, what: str = "an amount") -> Decimal:
    """An amount in the fewest decimal places that hold it."""
    number = exact(amount, what)
    for places in range(MOST_DIGITS):
        if 10**places % number.denominator == 0:
            return Decimal(f"{number * 10**places}E-{places}")
    raise BadValue(f"{what} must be a decimal number, not {number}")


def positive(amount: object, what: str) -> Decimal:
    """An amount above zero."""
    money = as_decimal(amount, what)
    if money <= 0:
        raise BadValue(f"{what} must be more than 0, not {money:f}")
    return money


def whole(number: object, what: str, least: int = 0) -> int:
    """A count: a whole number, and no less than ``least``."""
    if isinstance(number, bool) or not isinstance(number, Integral) or int(number) < least:
        raise BadValue(f"{what} must be a whole number, {least} or more, not {quote(number)}")
    return int(number)


def ratio(value: object, what: str = "odds") -> Fraction:
    """Odds or a rate, none below zero: ``3``, ``2.5``, ``"7:6"``, ``"1/20"`` or ``"5%"``."""
    terms = [value, 1]
    if isinstance(value, str):
        terms = [*value.replace("%", ":100").replace("/", ":").split(":"), 1]
    with suppress(BadValue, ZeroDivisionError):
        top, bottom = exact(terms[0]), exact(terms[1])
        if len(terms) <= 3 and top >= 0 and bottom >= 0:
            return Fraction(top, bottom)
    raise BadValue(f"{what} must be a number or a ratio like '7:6', 0 or more, not {quote(value)}")


def show_odds(odds: int | Fraction) -> str:
    """Odds as they stand on the layout: ``7:6``."""
    return f"{odds.numerator}:{odds.denominator}"


@attrs.frozen
class Coin:
    """The smallest chip of a house. It turns money into a count of chips, and back."""

    # Its value is digits / scale, and the scale is a power of ten.
    digits: int
    scale: int

    @classmethod
    def worth(cls, value: Decimal) -> "Coin":
        scale = 10 ** len(f"{value:f}".partition(".")[2])
        return cls(int(exact(value) * scale), scale)

    def chips(self, amount: object, what: str = "an amount") -> int:
        number = exact(amount, what)
        count, over = divmod(number.numerator * self.scale, number.denominator * self.digits)
        if over:
            raise BadValue(f"{what} must be in whole chips of {self.show(1)}, not {amount}")
        return count

    def money(self, chips: int) -> Decimal:
        units, over = divmod(chips * self.digits, self.scale)
        if over:
            return Decimal(f"{chips * self.digits}E-{len(str(self.scale)) - 1}")
        return Decimal(units)

    def show(self, chips: int) -> str:
        return f"{self.money(chips):f}"
