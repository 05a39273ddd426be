"""What the name of a column says about it. Each game's own names are in its notation."""

import re

from casino.history._reading.notation import Notation

#: The role of a column that is known to hold something else.
OTHER = "other"
#: Names that may stand over the events, or over their row numbers.
ROW_OR_EVENT = ("roll", "throw", "spin")

_COUNTERS = re.compile(
    r"(roll|throw|spin|game|round|row|hand|shooter|session)?(#|no|nr|id|count)"
    r"|(roll|throw|spin|game|round|row|hand|shooter|session)(num|number)"
    r"|n|index|idx|row|game|round|hand|date|time|datetime|timestamp"
)
_ALSO_COUNTERS = (*ROW_OR_EVENT, "seq", "ts", "t", "at", "epoch", "createdat")
_OTHERS = re.compile(
    rf"{_COUNTERS.pattern}|table(#|no|nr|id|count|num|number)?|shooter|session|wheel|dealer|player"
    r"|name|point|day|notes?|comments?"
    r"|stake|bet|wager|amount|win|won|loss|net|profit|payout|balance|bankroll"
)
_COUNTS = re.compile(
    r"(observed|actual|absolute|total|hit|(number|no|#)?of)?"
    r"(counts?|freq(uency|uencies)?|tally|times(rolled|seen|hit|thrown|spun)?|hits|occurr?ences)"
    r"|observed|obs|actual|howmany|qty|quantity|(number|no|#)of(rolls|spins|throws)"
    r"|anzahl|häufigkeit|fréquence|frecuencia|frequenza"
)
_SHARES = re.compile(r"%|percent|pct|expect|^exp\b|prob|theor|ways|share|relative|cumul|proport")


def spelling(name: str) -> str:
    """A column's name without its case, spaces and punctuation. ``Roll #`` is not ``Roll``."""
    kept = name.casefold().removeprefix("#") or name
    return "".join(letter for letter in kept if letter.isalnum() or letter == "#")


def role_of(name: str, notation: Notation) -> str | None:
    key = spelling(name.partition("(")[0] if name.endswith(")") else name)  # "Total (2-12)"
    roles = {**notation.columns, OTHER: _OTHERS}
    return next((role for role, names in roles.items() if names.fullmatch(key)), None)


def is_counter_name(name: str) -> bool:
    """Whether such a column rises as a log goes on."""
    return bool(_COUNTERS.fullmatch(spelling(name))) or spelling(name) in _ALSO_COUNTERS


def is_count_name(name: str) -> bool:
    """Whether such a column holds the counts of a tally."""
    return bool(_COUNTS.fullmatch(spelling(name.partition("(")[0]))) and not is_share_name(name)


def is_share_name(name: str) -> bool:
    """Whether such a column holds percentages, or the counts that were expected."""
    return bool(_SHARES.search(name.lower()))
