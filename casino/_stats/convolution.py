"""Adding independent whole numbers, each of which is given by its distribution.

There are two methods, and each call takes the cheaper. To list every pair of values suits a few
values, however far apart. The fast Fourier transform (FFT) suits many values that lie close.
"""

from typing import NamedTuple

import numpy as np

from casino._stats.absorbing import Floats
from casino._stats.aggregate import Column

# So few pairs take no time to list, and listing keeps even the smallest chances.
_FEW_PAIRS = 10_000
# The FFT's rounding error is below this share of the product of its inputs' norms.
_FFT_NOISE = 1e-15


class Weighted(NamedTuple):
    """Whole numbers in rising order, each with a weight, such as its chance."""

    values: Column
    weights: Floats

    @classmethod
    def merged(cls, values: Column, weights: Floats) -> "Weighted":
        """Sort the values, and add up the weights of those that are equal."""
        distinct, indexes = np.unique(values, return_inverse=True)
        return cls(distinct, np.bincount(indexes, weights))

    def where(self, chosen: Column) -> "Weighted":
        """The values that a mask chooses, with their weights."""
        return Weighted(self.values[chosen], self.weights[chosen])

    def at(self, wanted: Column) -> Floats:
        """The weight of each wanted value: 0 for one that is not here."""
        indexes = self.values.searchsorted(wanted).clip(max=len(self.values) - 1)
        return np.where(self.values[indexes] == wanted, self.weights[indexes], 0.0)


def work(first: Weighted, second: Weighted) -> int:
    """How many numbers the cheaper method holds, to add these two."""
    return min(_pairs(first, second), _span(first) + _span(second))


def add(first: Weighted, second: Weighted) -> Weighted:
    """The distribution of the sum. Chances that rounding hides are left out."""
    if _suits_pairs(first, second):
        sums = np.add.outer(first.values, second.values)
        chances = np.outer(first.weights, second.weights)
        total = Weighted.merged(sums.ravel(), chances.ravel())
        return total.where(total.weights > 0)
    size = _span(first) + _span(second) - 1
    chances = _circular_convolution(_dense(first), _dense(second), size)[:size]
    noise = _FFT_NOISE * np.linalg.norm(first.weights) * np.linalg.norm(second.weights)
    (indexes,) = np.nonzero(chances > noise)
    return Weighted(indexes + first.values[0] + second.values[0], chances[indexes])


def mean_given(first: Weighted, second: Weighted, scores: Weighted) -> Floats:
    """For each value of ``first``, the mean score of its sum with ``second``.

    :param scores: The score of each sum, as its weight.
    """
    if _suits_pairs(first, second):
        sums = np.add.outer(first.values, second.values)
        return scores.at(sums) @ second.weights
    size = _span(first) + _span(second) - 1
    dense_scores = np.zeros(size)
    dense_scores[scores.values - first.values[0] - second.values[0]] = scores.weights
    # To convolve with the weights reversed is to correlate with them.
    means = _circular_convolution(dense_scores, _dense(second)[::-1], size)
    indexes: Column = first.values - first.values[0] + _span(second) - 1
    return means[indexes]


def _pairs(first: Weighted, second: Weighted) -> int:
    return len(first.values) * len(second.values)


def _span(numbers: Weighted) -> int:
    """How many whole numbers there are from the least value to the greatest."""
    return int(numbers.values[-1] - numbers.values[0]) + 1


def _suits_pairs(first: Weighted, second: Weighted) -> bool:
    return _pairs(first, second) <= max(work(first, second), _FEW_PAIRS)


def _dense(numbers: Weighted) -> Floats:
    """The weight of every whole number in the span."""
    return np.bincount(numbers.values - numbers.values[0], numbers.weights)


def _circular_convolution(first: Floats, second: Floats, least_size: int) -> Floats:
    # The FFT is fast for a size with small prime factors.
    size = min(factor << (least_size // factor).bit_length() for factor in (1, 3, 5, 9))
    return np.fft.irfft(np.fft.rfft(first, size) * np.fft.rfft(second, size), size)
