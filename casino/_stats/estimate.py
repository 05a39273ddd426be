"""A figure from a sample, with how far it can be trusted."""

from fractions import Fraction
from math import isfinite, nan, sqrt
from statistics import NormalDist
from typing import Any, Self

_Z = NormalDist().inv_cdf(0.975)


class Estimate(float):
    """A ``value`` with its ``stderr`` and a 95% interval from ``low`` to ``high``.

    It is also a ``float``: its value.
    """

    #: The figure itself.
    value: float
    #: Its standard error: ``nan`` where the sample is too small to give one.
    stderr: float
    #: The lower end of its 95% interval.
    low: float
    #: The upper end of its 95% interval.
    high: float

    def __new__(cls, value: float, stderr: float, low: float, high: float) -> Self:
        estimate = super().__new__(cls, value)
        vars(estimate).update(value=float(value), stderr=stderr, low=low, high=high)
        return estimate

    def to_dict(self) -> dict[str, Any]:
        """The four figures, ready for ``json.dumps``.

        :returns: Each by its name, with ``None`` for one that is undefined.
        """
        return {name: each if isfinite(each) else None for name, each in vars(self).items()}

    def __getnewargs__(self) -> tuple[float, ...]:  # type: ignore[override]
        return self.value, self.stderr, self.low, self.high

    def __repr__(self) -> str:
        return f"Estimate({', '.join(f'{name}={each:.6g}' for name, each in vars(self).items())})"


def normal(value: float, stderr: float) -> Estimate:
    return Estimate(value, stderr, value - _Z * stderr, value + _Z * stderr)


def mean_of(n: int, total: int, squares: int, unit: int | Fraction = 1) -> Estimate:
    """From exact sums, so that the order of adding cannot matter."""
    variance = Fraction(n * squares - total**2, n * n * (n - 1)) if n > 1 else nan
    return normal(float(Fraction(total, n) * unit), sqrt(variance) * unit)


def ratio_of(n: int, top: int, bottom: int, squares: tuple[int, int, int]) -> Estimate:
    """A ratio of two sums, by the delta method. ``squares`` sums top², top * bottom, bottom²."""
    if not bottom:
        return normal(nan, nan)
    ratio = Fraction(top, bottom)
    spread = squares[0] - 2 * ratio * squares[1] + ratio**2 * squares[2]
    return normal(float(ratio), sqrt(spread * n / (n - 1) / bottom**2) if n > 1 else nan)


def chance_of(count: int, n: int) -> Estimate:
    """With Wilson's interval, which stays honest when the count is 0 or ``n``."""
    share = count / n
    middle = (count + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * sqrt(count * (1 - share) + _Z**2 / 4) / (n + _Z**2)
    low, high = middle - reach if count else 0.0, middle + reach if count < n else 1.0
    return Estimate(share, sqrt(share * (1 - share) / n), low, high)


def with_error(estimate: Estimate, form: str = ",.2f") -> str:
    """``12.50 ± 0.31``. One session has no error to give."""
    return f"{estimate:{form}}" + (
        f" ± {estimate.stderr:{form}}" if isfinite(estimate.stderr) else ""
    )
