"""Every spot on a roulette layout that takes a chip, and the pockets that each covers.

The numbers are in twelve rows of three, with the zeros at their head::

       0  |  00
     1 |  2 |  3
     4 |  5 |  6
         ...
    34 | 35 | 36

An *inside* bet lies on the numbers or on the lines between them. An *outside* bet, such as red or
a dozen, has a box of its own.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from casino.roulette.pockets import RED, WHEELS, ascending, zeros_of

NUMBERS = range(1, 37)
ROWS = 12
COLUMNS = 3

#: The numbers that each even-money bet covers.
EVEN_MONEY = {
    "red": RED,
    "black": set(NUMBERS) - RED,
    "odd": NUMBERS[0::2],
    "even": NUMBERS[1::2],
    "low": NUMBERS[:18],
    "high": NUMBERS[18:],
}

# An inside bet among 1-36 is a block of the grid: so many rows by so many columns.
_BLOCKS = {"split": [(1, 2), (2, 1)], "street": [(1, 3)], "corner": [(2, 2)], "line": [(2, 3)]}

# For each wheel: the numbers of the first row that each zero shares an edge with.
_BORDERS: dict[str, dict[str, tuple[int, ...]]] = {
    "european": {"0": (1, 2, 3)},
    "american": {"0": (1, 2), "00": (2, 3)},
    "triple zero": {},
}


class Spot(NamedTuple):
    """A place for a chip."""

    #: The name of the bet that is made here: ``"split 17-20"``.
    name: str
    #: Its line of the pay table: ``"split"``.
    kind: str
    #: The pockets that it covers, in ascending order.
    pockets: tuple[str, ...]

    @property
    def inside(self) -> bool:
        """Whether it is an inside bet. Every outside bet covers at least twelve numbers."""
        return len(self.pockets) < 12

    @property
    def odds(self) -> int:
        """What would be fair with no zeros, rounded down: the standard payout."""
        return len(NUMBERS) // len(self.pockets) - 1


def spots(wheel: str) -> list[Spot]:
    """Every spot of a wheel's layout: the inside ones, smallest first, and then the outside."""
    straights = [_spot("straight", [pocket]) for pocket in WHEELS[wheel]]
    inside = [*straights, *_blocks(), *_spots_on_zeros(wheel)]
    inside.sort(key=_listing_order)
    return [*inside, *OUTSIDE.values()]


def _listing_order(spot: Spot) -> tuple[int, str, list[tuple[int, int]]]:
    return len(spot.pockets), spot.kind, [ascending(pocket) for pocket in spot.pockets]


def _spot(kind: str, covered: Iterable[object], name: str | None = None) -> Spot:
    """The spot that covers these pockets. By default it is named by its kind and its pockets."""
    pockets = tuple(sorted(map(str, covered), key=ascending))
    if name is None:
        name = f"{kind} {'-'.join(pockets)}"
    return Spot(name, kind, pockets)


def _blocks() -> Iterator[Spot]:
    """The splits, streets, corners and lines among 1 to 36: each shape, wherever it fits."""
    for kind, shapes in _BLOCKS.items():
        for height, width in shapes:
            for top in range(ROWS - height + 1):
                for left in range(COLUMNS - width + 1):
                    yield _spot(kind, _numbers_in_block(top, left, height, width))


def _numbers_in_block(top: int, left: int, height: int, width: int) -> Iterator[int]:
    for row in range(top, top + height):
        for column in range(left, left + width):
            yield NUMBERS[COLUMNS * row + column]


def _spots_on_zeros(wheel: str) -> Iterator[Spot]:
    """The spots that cover a zero and at least one other pocket."""
    borders = _BORDERS[wheel]
    # One zero, with one or two of the numbers that it touches.
    for zero, numbers in borders.items():
        for number in numbers:
            yield _spot("split", [zero, number])
        for pair in pairwise(numbers):
            yield _spot("trio", [zero, *pair])

    # Two zeros, alone or with the number that they both touch.
    for left, right in pairwise(borders):
        yield _spot("split", [left, right])
        for number in borders[left]:
            if number in borders[right]:
                yield _spot("trio", [left, right, number])

    # All of the zeros, alone or with the first row.
    zeros = zeros_of(wheel)
    if len(zeros) == 3:
        yield _spot("green", zeros, name="green")
    name = "first four" if len(zeros) == 1 else "top line"
    yield _spot(name, [*zeros, 1, 2, 3], name=name)


def _outside() -> Iterator[Spot]:
    for index in range(3):
        first = 12 * index
        yield _spot("dozen", NUMBERS[first : first + 12], name=f"dozen {index + 1}")
    for index in range(COLUMNS):
        yield _spot("column", NUMBERS[index::COLUMNS], name=f"column {index + 1}")
    for name, numbers in EVEN_MONEY.items():
        yield _spot(name, numbers, name=name)


#: The outside bets, which are the same on every wheel.
OUTSIDE = {spot.name: spot for spot in _outside()}
