"""Exact money: ``Decimal`` at the API, whole chips inside, ``Fraction`` for odds.

Nothing here does arithmetic on a ``Decimal``, so the caller's decimal context cannot matter.
"""

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from math import gcd
from numbers import Integral
from typing import TypeAlias

import attrs

from casino.core.errors import BadValue, quote

__all__ = ["Number", "Stake", "exact", "largest", "ratio", "round_down", "show_odds"]

#: Money, in any form that a caller may give it. It is read exactly: the float 0.1 is ten cents.
Amount: TypeAlias = int | float | str | Decimal | Fraction
#: An exact number, for arithmetic on money and odds.
Number: TypeAlias = int | Fraction
#: An amount as a strategy keeps it: an ``int`` where it is whole.
Stake: TypeAlias = int | Decimal

MOST_DIGITS = 100
_TOO_LARGE = 10**MOST_DIGITS


def exact(amount: object, what: str = "an amount") -> Number:
    """Read money for exact arithmetic.

    >>> exact("2.50") * 2
    Fraction(5, 1)

    :param amount: In any form. A float is read by its shortest spelling.
    :param what: What an error should call it.
    :raises BadValue: If it is no finite number, or has over 100 digits.
    """
    # Plain whole amounts are the commonest, so they skip the general conversion.
    if type(amount) is int and -_TOO_LARGE < amount < _TOO_LARGE:
        return amount
    if type(amount) is Decimal and 0 <= amount.adjusted() < 18 and str(amount).isdigit():
        return int(amount)
    terms = _integer_ratio(amount)
    if terms is None:
        raise BadValue(f"{what} must be a finite number, not {quote(amount)}")
    numerator, denominator = terms
    if abs(numerator) >= _TOO_LARGE or denominator >= _TOO_LARGE:
        raise BadValue(f"{what} may have at most {MOST_DIGITS} digits")
    if denominator == 1:
        return numerator
    return Fraction(numerator, denominator)


def _integer_ratio(amount: object) -> tuple[int, int] | None:
    """The numerator and denominator of an amount, or ``None`` if it is no finite number."""
    if isinstance(amount, (float, str)):
        with suppress(ArithmeticError):
            amount = Decimal(str(amount))
    if isinstance(amount, Decimal):
        # Check the size first: 1e999999999 is short to write, and slow to convert.
        if abs(amount.adjusted()) > MOST_DIGITS or len(str(amount)) > 3 * MOST_DIGITS:
            return _TOO_LARGE, 1
        if not amount.is_finite():
            return None
        return amount.as_integer_ratio()
    if isinstance(amount, Fraction):
        return amount.as_integer_ratio()
    if isinstance(amount, Integral) and not isinstance(amount, bool):
        return int(amount), 1
    return None


def as_decimal(amount: object, what: str = "an amount") -> Decimal:
    """An amount in the fewest decimal places that hold it."""
    number = exact(amount, what)
    for places in range(MOST_DIGITS):
        if 10**places % number.denominator == 0:
            return Decimal(f"{number * 10**places}E-{places}")
    raise BadValue(f"{what} must be a decimal number, not {number}")


def positive(amount: object, what: str) -> Decimal:
    """An amount as a ``Decimal``, once it is known to be above zero."""
    money = as_decimal(amount, what)
    if money <= 0:
        raise BadValue(f"{what} must be more than 0, not {money:f}")
    return money


def whole(number: object, what: str, least: int = 0) -> int:
    """A count: a whole number, and no less than ``least``."""
    if type(number) is int and number >= least:
        return number
    if isinstance(number, bool) or not isinstance(number, Integral) or int(number) < least:
        raise BadValue(f"{what} must be a whole number, {least} or more, not {quote(number)}")
    return int(number)


def ratio(value: object, what: str = "odds") -> Fraction:
    """Read odds or a rate.

    :param value: Such as ``3``, ``2.5``, ``"7:6"``, ``"1/20"`` or ``"5%"``.
    :param what: What an error should call it.
    :raises BadValue: If it is none of those, or is below zero.
    """
    terms = [value]
    if isinstance(value, str):
        with_colons = value.replace("%", ":100").replace("/", ":")
        terms = list(with_colons.split(":"))
    if len(terms) == 1:
        terms.append(1)
    if len(terms) == 2:
        with suppress(BadValue, ZeroDivisionError):
            numerator = exact(terms[0])
            denominator = exact(terms[1])
            if numerator >= 0 and denominator >= 0:
                return Fraction(numerator, denominator)
    raise BadValue(f"{what} must be a number or a ratio like '7:6', 0 or more, not {quote(value)}")


def round_down(amount: Number, unit: Number) -> Number:
    """The largest multiple of ``unit`` that is no more than ``amount``."""
    return amount - amount % unit


def largest(fits: Callable[[int], bool], most: int | None = None) -> int:
    """Find how many of something a player can pay for, by binary search.

    A strategy that searches with ``player.has`` is simulated faster than one that reads its
    bankroll, because the same answers hold for many bankrolls.

    >>> largest(lambda units: ann.has(6 * units))
    166

    :param fits: Whether a count will do. It must hold up to some count, and never beyond.
    :param most: The largest count that is wanted, if there is one.
    :returns: The largest count that fits, or 0.
    """
    least = 0
    if most is None:
        # Double until a count is too large.
        most = 1
        while fits(most):
            least = most
            most *= 2
    while least < most:
        middle = (least + most) // 2
        if fits(middle + 1):
            least = middle + 1
        else:
            most = middle
    return least


def show_odds(odds: Number) -> str:
    """The ``odds`` as they stand on the layout, such as ``7:6``."""
    return f"{odds.numerator}:{odds.denominator}"


@attrs.frozen
class Coin:
    """The smallest chip of a house. It turns money into a count of chips, and back."""

    # The chip's value is digits / scale, and the scale is a power of ten: 0.25 is 25 / 100.
    digits: int
    scale: int

    @classmethod
    def worth(cls, value: Decimal) -> "Coin":
        """The coin of this value."""
        _, _, decimals = f"{value:f}".partition(".")
        scale = 10 ** len(decimals)
        return cls(int(exact(value) * scale), scale)

    def chips(self, amount: object, what: str = "an amount") -> int:
        """An amount as a count of chips.

        :raises BadValue: If it is not in whole chips. The message calls the amount ``what``.
        """
        number = exact(amount, what)
        count, remainder = divmod(number.numerator * self.scale, number.denominator * self.digits)
        if remainder:
            raise BadValue(f"{what} must be in whole chips of {self.show(1)}, not {amount}")
        return count

    def chips_in(self, amount: object) -> int:
        """As many whole chips as an amount holds."""
        return exact(amount) * self.scale // self.digits

    @property
    def least_whole(self) -> int:
        """The fewest chips that make whole money: 100 cents, or one chip of 5."""
        return self.scale // gcd(self.scale, self.digits)

    def range(self, least: Amount | None, most: Amount | None) -> tuple[int, int | None]:
        """A minimum and a maximum, in chips. With no minimum, the least is one chip."""
        least_chips = 1 if least is None else self.chips(least, "a minimum")
        most_chips = None if most is None else self.chips(most, "a maximum")
        return least_chips, most_chips

    def money(self, chips: int) -> Decimal:
        """The value of some chips. A whole amount has no decimal places."""
        units, remainder = divmod(chips * self.digits, self.scale)
        if remainder:
            places = len(str(self.scale)) - 1
            return Decimal(f"{chips * self.digits}E-{places}")
        return Decimal(units)

    def show(self, chips: int) -> str:
        """The value of some chips, as text."""
        return f"{self.money(chips):f}"
