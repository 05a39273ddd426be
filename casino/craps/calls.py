"""Telling of a throw, aloud or in a report: what came, and what it means for the line."""

from casino.craps.state import State
from casino.craps.throws import HARD_WAYS, CrapsThrow, Throw

_IN_WORDS = {
    2: "two",
    3: "three",
    4: "four",
    5: "five",
    6: "six",
    7: "seven",
    8: "eight",
    9: "nine",
    10: "ten",
    11: "eleven",
    12: "twelve",
}
_NICKNAMES = {2: "aces", 3: "ace deuce", 5: "no field", 9: "center field", 12: "boxcars"}


def stickmans_call(before: State, throw: Throw, after: State) -> str:
    """The call for a throw, given the states around it: "easy six, the point is six"."""
    passes = throw.passes(before.point)
    if passes is False and before.point is not None:
        return f"{_IN_WORDS[throw.total]} out, line away"
    if passes:
        return f"{_name(throw)}, front line winner"
    if passes is not None:
        return f"{_name(throw)}, line away"
    if before.point is None and after.point is not None:
        return f"{_name(throw)}, the point is {_IN_WORDS[after.point]}"
    return _name(throw)


def _name(throw: Throw) -> str:
    """What the stickman calls the throw itself: "hard eight", or "two craps, aces"."""
    name = _IN_WORDS[throw.total]
    if throw.total == 11:
        # Across a noisy table, a bare "eleven" sounds like "seven".
        return "yo eleven"
    if throw.total in HARD_WAYS:
        way = "hard" if throw.hard else "easy"
        return f"{way} {name}"
    if isinstance(throw, CrapsThrow):
        name += " craps"
    if throw.total in _NICKNAMES:
        name += f", {_NICKNAMES[throw.total]}"
    return name


def announcement(before: State, throw: Throw) -> str:
    """A throw as a written report tells it: "3-3 (hard 6), the point is made"."""
    if throw.total not in HARD_WAYS:
        total = str(throw.total)
    elif throw.hard:
        total = f"hard {throw.total}"
    else:
        total = f"easy {throw.total}"
    return f"{throw} ({total}), {_effect_on_the_line(before, throw)}"


def _effect_on_the_line(before: State, throw: Throw) -> str:
    if before.point is None:
        return throw.come_out_call
    passes = throw.passes(before.point)
    if passes is None:
        return f"the point is still {before.point}"
    if passes:
        return "the point is made"
    return "seven out, new shooter"
