"""The felt: twelve rows of three, the zeros at its head, and every spot that takes a chip."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from casino.roulette.pockets import RED, WHEELS, ascending

NUMBERS = range(1, 37)
ROWS, COLUMNS = 12, 3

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

# Each zero lies against these numbers of the first row.
_BORDERS = {"european": {"0": "123"}, "american": {"0": "12", "00": "23"}, "triple zero": {}}


class Spot(NamedTuple):
    """A place for a chip: the bet's name, its line of the pay table, and what it covers."""

    name: str
    kind: str
    pockets: tuple[str, ...]

    @property
    def inside(self) -> bool:
        return len(self.pockets) < 12

    @property
    def odds(self) -> int:
        """What would be fair with no zeros, rounded down: the standard payout."""
        return len(NUMBERS) // len(self.pockets) - 1


def spots(wheel: str) -> list[Spot]:
    """Every layout bet of a wheel, the smallest first."""
    straights = [_spot("straight", [pocket]) for pocket in WHEELS[wheel]]
    inside = [*straights, *_blocks(), *_across_zeros(wheel)]
    inside.sort(key=lambda spot: (len(spot.pockets), spot.kind, [*map(ascending, spot.pockets)]))
    return [*inside, *OUTSIDE.values()]


def _spot(kind: str, covered: Iterable[object], name: str | None = None) -> Spot:
    pockets = tuple(sorted(map(str, covered), key=ascending))
    return Spot(name or f"{kind} {'-'.join(pockets)}", kind, pockets)


def _blocks() -> Iterator[Spot]:
    for kind, shapes in _BLOCKS.items():
        for height, width in shapes:
            block = [COLUMNS * down + across for down in range(height) for across in range(width)]
            for row in range(ROWS - height + 1):
                for column in range(COLUMNS - width + 1):
                    yield _spot(kind, [NUMBERS[COLUMNS * row + column + cell] for cell in block])


def _across_zeros(wheel: str) -> Iterator[Spot]:
    zeros = [pocket for pocket in WHEELS[wheel] if pocket.startswith("0")]
    borders = _BORDERS[wheel]
    for zero, numbers in borders.items():
        yield from (_spot("split", [zero, number]) for number in numbers)
        yield from (_spot("trio", [zero, *pair]) for pair in pairwise(numbers))
    for left, right in pairwise(borders):
        yield _spot("split", [left, right])
        yield from (_spot("trio", [left, right, n]) for n in borders[left] if n in borders[right])
    if len(zeros) == 3:
        yield _spot("green", zeros, "green")
    head = "first four" if len(zeros) == 1 else "top line"
    yield _spot(head, [*zeros, *NUMBERS[:COLUMNS]], head)


def _outside() -> Iterator[Spot]:
    for n in range(3):
        yield _spot("dozen", NUMBERS[12 * n : 12 * (n + 1)], f"dozen {n + 1}")
    for n in range(COLUMNS):
        yield _spot("column", NUMBERS[n::COLUMNS], f"column {n + 1}")
    for name, numbers in EVEN_MONEY.items():
        yield _spot(name, numbers, name)


#: The outside bets, which are the same on every wheel.
OUTSIDE = {spot.name: spot for spot in _outside()}
