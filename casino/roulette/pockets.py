"""The pockets of each roulette wheel. A pocket's name is text, because 0 is not 00."""

from functools import cache
from typing import NamedTuple

_AFTER_THE_ZEROS = (
    "32 15 19 4 21 2 25 17 34 6 27 13 36 11 30 8 23 10 "
    "5 24 16 33 1 20 14 31 9 22 18 29 7 28 12 35 3 26"
)
_AMERICAN = (
    "0 28 9 26 30 11 7 20 32 17 5 22 34 15 3 24 36 13 1 "
    "00 27 10 25 29 12 8 19 31 18 6 21 33 16 4 23 35 14 2"
)
#: The pockets of each kind of wheel, clockwise from 0.
WHEELS = {
    "american": tuple(_AMERICAN.split()),
    "european": ("0", *_AFTER_THE_ZEROS.split()),
    "triple zero": ("0", "000", "00", *_AFTER_THE_ZEROS.split()),
}

#: Every zero of any wheel, with what the croupier calls it.
ZEROS = {"0": "zero", "00": "double zero", "000": "triple zero"}

#: Every pocket of any wheel, in the order of the layout, with its ``event_id``.
EVENT_IDS = {"0": 0, "00": 37, "000": 38, **{str(number): number for number in range(1, 37)}}

RED = frozenset({1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36})


class Place(NamedTuple):
    """Where a pocket's number stands on the layout."""

    number: int | None = None
    dozen: int | None = None
    column: int | None = None


@cache
def place_of(event_id: int) -> Place:
    """The place of the pocket with this id. The zeros are in no dozen and no column."""
    if event_id > 36:
        return Place()
    if event_id == 0:
        return Place(number=0)
    return Place(event_id, dozen=(event_id - 1) // 12 + 1, column=(event_id - 1) % 3 + 1)


def colour(pocket: str) -> str:
    """``"red"``, ``"black"`` or ``"green"``."""
    if pocket.startswith("0"):
        return "green"
    return "red" if int(pocket) in RED else "black"


def croupiers_call(pocket: str) -> str:
    """The number, and then the even-money bets that it wins."""
    if pocket in ZEROS:
        return f"{ZEROS[pocket]}, green"
    number = int(pocket)
    parity = "even" if number % 2 == 0 else "odd"
    half = "low" if number <= 18 else "high"
    return f"{number}, {colour(pocket)}, {parity} and {half}"


def ascending(pocket: str) -> tuple[int, int]:
    """A key that sorts pockets as a bet's name lists them: 0, 00, 000, 1, 2 and so on."""
    return int(pocket), len(pocket)


def zeros_of(wheel: str) -> list[str]:
    """The zeros of a kind of wheel, in ascending order."""
    return [zero for zero in ZEROS if zero in WHEELS[wheel]]


def neighbours(wheel: str, pocket: str, reach: int) -> list[str]:
    """A pocket and the ``reach`` pockets on each side of it, clockwise."""
    ring = WHEELS[wheel]
    middle = ring.index(pocket)
    return [ring[(middle + step) % len(ring)] for step in range(-reach, reach + 1)]
