"""The standard odds of the bets of craps.

A pay table has one *line* for each price that a house may change, such as ``"place 6"`` or
``"fire 4"``. A line whose odds are ``None`` exists only where a house gives odds for it.
The lines of the propositions, and of the field's 2 and 12, are not here: the throws hold those.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from casino.core.money import Number
from casino.craps.throws import HARD_WAYS

POINTS = (4, 5, 6, 8, 9, 10)
CRAPLESS_POINTS = (2, 3, *POINTS, 11, 12)
HORN_NUMBERS = (2, 3, 11, 12)
#: The field's numbers other than 2 and 12. They pay its usual odds unless a house names them.
PLAIN_FIELD_NUMBERS = (3, 4, 9, 10, 11)


def mirror_number(number: int) -> int:
    """The lower of this number and the one that is thrown as often: 4, for both 4 and 10."""
    return min(number, 14 - number)


def _ways_to_throw(total: int) -> int:
    return mirror_number(total) - 1


#: The fair odds on each number: the ways to throw a 7, against the ways to throw the number.
TRUE_ODDS = {
    number: Fraction(_ways_to_throw(7), _ways_to_throw(number)) for number in CRAPLESS_POINTS
}

# These tables are keyed by mirror number, so 4 stands for 4 and 10.
_PLACE = {2: "11:2", 3: "11:4", 4: "9:5", 5: "7:5", 6: "7:6"}
_PLACE_TO_LOSE = {4: "5:11", 5: "5:8", 6: "4:5"}
_HARD = {4: 7, 6: 9}
_REPEATER = {2: "40 for 1", 3: "50 for 1", 4: "65 for 1", 5: "80 for 1", 6: "90 for 1"}
# For a point that is made three times, and for one that is made four times.
_REPLAY = {4: (120, 1000), 5: (95, 500), 6: (70, 100)}

_HOPS = {"hop easy": 15, "hop hard": 30}
_MAKE_THEM_ALL = {"small": 30, "tall": 30, "all": 150}
_FIRE = {"fire 3": None, "fire 4": 24, "fire 5": 249, "fire 6": 999}


def standard_lines(*, crapless: bool) -> dict[str, object]:
    """The lines of the place, hard, hop and standard side bets, and of the plain field numbers."""
    lines: dict[str, object] = {}
    points = CRAPLESS_POINTS if crapless else POINTS
    for number in points:
        lines[f"place {number}"] = _PLACE[mirror_number(number)]
    for number in HARD_WAYS:
        lines[f"hard {number}"] = _HARD[mirror_number(number)]
    lines.update(_HOPS)
    lines.update(_MAKE_THEM_ALL)
    for number in PLAIN_FIELD_NUMBERS:
        lines[f"field {number}"] = None
    if not crapless:
        for number in POINTS:
            lines[f"place to lose {number}"] = _PLACE_TO_LOSE[mirror_number(number)]
        lines.update(_FIRE)
    return lines


def _repeaters() -> dict[str, dict[str, object]]:
    """The ten repeater bets, each with its one line."""
    bets: dict[str, dict[str, object]] = {}
    for number in CRAPLESS_POINTS:
        name = f"repeater {number}"
        bets[name] = {name: _REPEATER[mirror_number(number)]}
    return bets


def _tiers(name: str, *odds: int) -> dict[str, object]:
    """The lines of a bet that pays by a count. The odds are for a count of 3, 4, 5 and so on."""
    return {f"{name} {count}": each for count, each in enumerate(odds, start=3)}


def _replay_lines() -> dict[str, object]:
    lines: dict[str, object] = {}
    for point in POINTS:
        three_times, four_times = _REPLAY[mirror_number(point)]
        lines[f"replay {point} x3"] = three_times
        lines[f"replay {point} x4"] = four_times
    return lines


#: The bets that the ``side_bets`` option can offer, each with its lines.
SIDE_BETS: Mapping[str, Mapping[str, object]] = {
    **_repeaters(),
    "different doubles": _tiers("different doubles", 4, 8, 15, 100),
    "sharp shooter": _tiers("sharp shooter", 5, 9, 19, 29, 49, 99, 199, 299),
    "ride the line": _tiers("ride the line", 1, 2, 3, 4, 10, 15, 20, 30, 150),
    "replay": _replay_lines(),
    "low dice": {"low dice": 1, "low dice 2": 5},
    "high dice": {"high dice": 1, "high dice 12": 5},
    "under 7": {"under 7": 1},
    "over 7": {"over 7": 1},
}


def multiple_on(point: int, multiples: Sequence[Number]) -> Number:
    """The multiple of odds on a point, given the three ``multiples`` for 4/10, 5/9 and 6/8."""
    number = mirror_number(point)
    if number >= 4:
        return multiples[number - 4]
    # The extra points of a crapless table take the multiple of 4 and 10. The exception is 3-4-5,
    # whose pattern goes on down: 2 on a 3 or an 11, and 1 on a 2 or a 12.
    if tuple(multiples) == (3, 4, 5):
        return number - 1
    return multiples[0]
