"""What the stickman calls: the throw, and then what it means for the line."""

from casino.craps.state import State
from casino.craps.throws import HARD_WAYS, CrapsThrow, Throw

_WORDS = (
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
)
_NUMBERS = dict(enumerate(_WORDS, start=2))
_NICKNAMES = {2: "aces", 3: "ace deuce", 5: "no field", 9: "center field", 12: "boxcars"}


def stickmans_call(before: State, throw: Throw, after: State) -> str:
    passes = throw.passes(before.point)
    if passes is False and before.point is not None:
        return f"{_NUMBERS[throw.total]} out, line away"
    if passes is not None:
        return f"{_name(throw)}, {'front line winner' if passes else 'line away'}"
    if before.point is None and after.point is not None:
        return f"{_name(throw)}, the point is {_NUMBERS[after.point]}"
    return _name(throw)


def _name(throw: Throw) -> str:
    number = _NUMBERS[throw.total]
    if throw.total == 11:
        # Across a noisy table, a bare "eleven" sounds like "seven".
        return "yo eleven"
    if throw.total in HARD_WAYS:
        return f"{'hard' if throw.hard else 'easy'} {number}"
    if isinstance(throw, CrapsThrow):
        number += " craps"
    return f"{number}, {_NICKNAMES[throw.total]}" if throw.total in _NICKNAMES else number
