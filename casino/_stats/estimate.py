"""A figure measured from a sample, with its standard error and its 95% interval."""

from fractions import Fraction
from math import isfinite, nan, sqrt
from statistics import NormalDist
from typing import Any, Self

# A 95% interval reaches this many standard errors to each side: about 1.96.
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
        estimate.value = float(value)
        estimate.stderr = stderr
        estimate.low = low
        estimate.high = high
        return estimate

    def to_dict(self) -> dict[str, Any]:
        """The four figures, ready for ``json.dumps``.

        :returns: Each by its name, with ``None`` for one that is undefined.
        """
        return {name: each if isfinite(each) else None for name, each in vars(self).items()}

    def __getnewargs__(self) -> tuple[float, ...]:  # type: ignore[override]
        return self.value, self.stderr, self.low, self.high

    def __repr__(self) -> str:
        figures = ", ".join(f"{name}={each:.6g}" for name, each in vars(self).items())
        return f"Estimate({figures})"


def normal(value: float, stderr: float) -> Estimate:
    """An estimate whose error is normally distributed."""
    return Estimate(value, stderr, value - _Z * stderr, value + _Z * stderr)


def mean_of(n: int, total: int, squares: int, unit: int | Fraction = 1) -> Estimate:
    """The mean of ``n`` whole numbers, each of which counts in units of ``unit``.

    The sum (``total``) and the sum of ``squares`` are exact, so the order of adding cannot matter.
    """
    mean = float(Fraction(total, n) * unit)
    if n == 1:
        return normal(mean, nan)
    variance_of_mean = Fraction(n * squares - total**2, n * n * (n - 1))
    return normal(mean, sqrt(variance_of_mean) * unit)


def ratio_of(n: int, top: int, bottom: int, squares: tuple[int, int, int]) -> Estimate:
    """The ratio of two sums over ``n`` sessions, with its error by the delta method.

    ``squares`` holds three more sums over the sessions: of top², of top * bottom, and of bottom².
    """
    if not bottom:
        return normal(nan, nan)
    ratio = Fraction(top, bottom)
    if n == 1:
        return normal(float(ratio), nan)
    top_squares, products, bottom_squares = squares
    # The sum over the sessions of (top - ratio * bottom)².
    residual_squares = top_squares - 2 * ratio * products + ratio**2 * bottom_squares
    variance = residual_squares * n / (n - 1) / bottom**2
    return normal(float(ratio), sqrt(variance))


def chance_of(count: float, n: float) -> Estimate:
    """The chance of something that happened ``count`` times in ``n``.

    The interval is Wilson's, which does not shrink to a point when the count is 0 or ``n``.
    """
    share = count / n
    stderr = sqrt(share * (1 - share) / n)
    middle = (count + _Z**2 / 2) / (n + _Z**2)
    half_width = _Z * sqrt(count * (1 - share) + _Z**2 / 4) / (n + _Z**2)
    # At the two extremes, rounding would leave the end of the interval just off 0 or 1.
    low = 0.0 if count == 0 else middle - half_width
    high = 1.0 if count >= n else middle + half_width
    return Estimate(share, stderr, low, high)


def with_error(estimate: Estimate, form: str = ",.2f") -> str:
    """The value and its standard error: ``12.50 ± 0.31``. An unknown error is left out."""
    if not isfinite(estimate.stderr):
        return f"{estimate:{form}}"
    return f"{estimate:{form}} ± {estimate.stderr:{form}}"
