"""What each line of the pay table pays, and how a house's own lines reach the throws."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import attrs

from casino.core import BadValue, Outcome
from casino.core.money import Number
from casino.craps.dice import Dice, horn_of
from casino.craps.outcomes import FieldByNumber, OutcomeField
from casino.craps.throws import Throw

POINTS = (4, 5, 6, 8, 9, 10)
CRAPLESS_POINTS = (2, 3, *POINTS, 11, 12)
HORN_NUMBERS = (2, 3, 11, 12)

# By the lower of two numbers that are thrown equally often: 4 stands for 4 and 10.
_PLACE = {2: "11:2", 3: "11:4", 4: "9:5", 5: "7:5", 6: "7:6"}
_PLACE_TO_LOSE = {4: "5:11", 5: "5:8", 6: "4:5"}
_HARD = {4: 7, 6: 9}

_OTHERS = {"hop easy": 15, "hop hard": 30, "small": 30, "tall": 30, "all": 150}
_FIRE = {"fire 3": None, "fire 4": 24, "fire 5": 249, "fire 6": 999}
_REPEATER = {2: "40 for 1", 3: "50 for 1", 4: "65 for 1", 5: "80 for 1", 6: "90 for 1"}
_REPLAY = {4: (120, 1000), 5: (95, 500), 6: (70, 100)}

#: The field's other numbers, which pay its usual odds unless ``payouts`` names them.
_EVEN_FIELD = {f"field {total}": total for total in (3, 4, 9, 10, 11)}

# Where each one-roll line is kept: in which outcome, in which of its fields, and for which total.
_IN_THROWS = {
    "field 2": ("Field", "two", 2),
    "field 12": ("Field", "twelve", 12),
    "any 7": ("Any 7", "odds", None),
    "any craps": ("Any Craps", "odds", None),
    **{f"number {total}": (f"Number {total}", "odds", None) for total in HORN_NUMBERS},
}


def mirror_number(number: int) -> int:
    """The lower of this number and the one that is thrown as often."""
    return min(number, 14 - number)


#: The ways to throw a 7, against the ways to throw each number.
TRUE_ODDS = {number: Fraction(6, mirror_number(number) - 1) for number in CRAPLESS_POINTS}


def _tiers(name: str, *odds: int) -> dict[str, object]:
    return {f"{name} {count}": each for count, each in enumerate(odds, start=3)}


#: The bets that ``side_bets`` can offer, each with its lines.
SIDE_BETS: Mapping[str, Mapping[str, object]] = {
    **{f"repeater {n}": {f"repeater {n}": _REPEATER[mirror_number(n)]} for n in CRAPLESS_POINTS},
    "different doubles": _tiers("different doubles", 4, 8, 15, 100),
    "sharp shooter": _tiers("sharp shooter", 5, 9, 19, 29, 49, 99, 199, 299),
    "ride the line": _tiers("ride the line", 1, 2, 3, 4, 10, 15, 20, 30, 150),
    "replay": {
        f"replay {n} x{times}": odds
        for n in POINTS
        for times, odds in enumerate(_REPLAY[mirror_number(n)], start=3)
    },
    "low dice": {"low dice": 1, "low dice 2": 5},
    "high dice": {"high dice": 1, "high dice 12": 5},
    "under 7": {"under 7": 1},
    "over 7": {"over 7": 1},
}


def multiple_on(point: int, multiples: Sequence[Number]) -> Number:
    """Crapless points take the multiple of 4 and 10, except that 3-4-5 goes on down: 2, 1."""
    number = mirror_number(point)
    if number < 4 and tuple(multiples) == (3, 4, 5):
        return number - 1
    return multiples[max(number - 4, 0)]


def outcomes_of(throws: Iterable[Throw]) -> dict[str, Outcome]:
    found: dict[str, Outcome] = {}
    for outcome in frozenset().union(*throws):
        if found.setdefault(outcome.name, outcome) != outcome:
            raise BadValue(f"the builder made two different outcomes called {outcome.name!r}")
    for name in ("Horn", *(name for name, _, _ in _IN_THROWS.values())):
        if name not in found:
            raise BadValue(f"the builder must make an outcome called {name!r}")
    return found


def one_roll_lines(throws: Iterable[Throw]) -> dict[str, Fraction]:
    """The one-roll lines as these throws pay them."""
    by_total = {throw.total: throw for throw in throws}
    outcomes = outcomes_of(by_total.values())
    return {
        line: outcomes[name].win_amount(by_total[total] if total else None)
        for line, (name, _, total) in _IN_THROWS.items()
    }


def other_lines(*, crapless: bool) -> dict[str, object]:
    """The standard lines of the bets that take more than a roll, of the hops, and of the
    field's other numbers."""
    lines: dict[str, object] = {
        **{
            f"place {n}": _PLACE[mirror_number(n)]
            for n in (CRAPLESS_POINTS if crapless else POINTS)
        },
        **{f"hard {n}": _HARD[mirror_number(n)] for n in POINTS if mirror_number(n) in _HARD},
        **_OTHERS,
        **dict.fromkeys(_EVEN_FIELD),
    }
    if not crapless:
        lines |= {f"place to lose {n}": _PLACE_TO_LOSE[mirror_number(n)] for n in POINTS} | _FIRE
    return lines


def repriced(throws: tuple[Throw, ...], payouts: Mapping[str, Fraction]) -> tuple[Throw, ...]:
    """The builder's throws, with the house's ``payouts`` written into their outcomes."""
    lines = payouts.keys() & _IN_THROWS.keys()
    by_number = {total: payouts[line] for line, total in _EVEN_FIELD.items() if line in payouts}
    if not (lines or by_number):
        return throws
    outcomes = outcomes_of(throws)
    built, standard = one_roll_lines(throws), one_roll_lines(Dice(seed=0).throws)
    for line in sorted(lines):
        name, field, _ = _IN_THROWS[line]
        if built[line] != standard[line] or type(outcomes[name]) not in (Outcome, OutcomeField):
            raise BadValue(f"the builder and payouts both change {line!r}; use one of them")
        if not hasattr(outcomes[name], field):
            raise BadValue(f"the builder's {name} has no line {line!r} for payouts to change")
        change: dict[str, Any] = {field: payouts[line]}
        outcomes[name] = attrs.evolve(outcomes[name], **change)
    if by_number:
        outcomes["Field"] = _field_with(outcomes["Field"], by_number)
    outcomes["Horn"] = horn_of(*(outcomes[f"Number {total}"] for total in HORN_NUMBERS))
    return tuple(
        type(throw)(throw.d1, throw.d2, [outcomes[each.name] for each in throw]) for throw in throws
    )


def _field_with(field: Outcome, by_number: Mapping[int, Fraction]) -> Outcome:
    if type(field) is not OutcomeField or field.odds != 1:
        raise BadValue(
            f"the builder and payouts both change 'field {min(by_number)}'; use one of them"
        )
    others = tuple((total, odds) for total, odds in by_number.items() if odds != field.odds)
    return FieldByNumber(two=field.two, twelve=field.twelve, others=others) if others else field
