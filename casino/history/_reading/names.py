"""Recognising column names that any game's log may have, such as "Date", "Stake" or "Count"."""

from itertools import product

from casino.history._reading.notation import Notation


def made_of(*parts: str) -> set[str]:
    """Every name made by joining one word from each part. A dash stands for no word.

    >>> sorted(made_of("- dice", "roll total"))
    ['diceroll', 'dicetotal', 'roll', 'total']
    """
    return {"".join(words).replace("-", "") for words in product(*map(str.split, parts))}


#: The role of a column that is known to hold something else.
OTHER = "other"
# Names that may stand over the events, or over their row numbers.
_ROW_OR_EVENT = ("roll", "throw", "spin")

_COUNTERS = made_of(
    "roll throw spin game round row hand shooter session", "# no nr id count num number"
) | made_of("# no nr id count n index idx row game round hand date time datetime timestamp")
_ALSO_COUNTERS = (*_ROW_OR_EVENT, "seq", "ts", "t", "at", "epoch", "createdat")
_OTHERS = (
    _COUNTERS
    | made_of("table", "- # no nr id count num number")
    | made_of("shooter session wheel dealer player name point day note notes comment comments")
    | made_of("stake bet wager amount win won loss net profit payout balance bankroll")
)
_COUNT = "count counts freq frequency frequencies tally times hits occurrences occurences"
_COUNTS = (
    made_of("- observed actual absolute total hit of numberof noof #of", _COUNT)
    | made_of("- observed total numberof noof #of", "times", "rolled seen hit thrown spun")
    | made_of("numberof noof #of of", "rolls spins throws")
    | made_of("observed obs actual howmany qty quantity")
    | made_of("anzahl häufigkeit fréquence frecuencia frequenza")
)
_SHARE_WORDS = {
    *made_of("% percent pct expect prob theor ways share relative cumul proport"),
    "out of 36",
}


def normalised(name: str) -> str:
    """A column's name without its case, spaces and punctuation. ``Roll #`` is not ``Roll``."""
    kept = name.casefold().removeprefix("#") or name
    return "".join(letter for letter in kept if letter.isalnum() or letter == "#")


def role_of(name: str, notation: Notation) -> str | None:
    """What a column with this name holds, or ``None`` if the name is not known."""
    if name.endswith(")"):  # "Total (2-12)"
        name = name.partition("(")[0]
    key = normalised(name)
    for role, names in {**notation.columns, OTHER: _OTHERS}.items():
        if key in names:
            return role
    return None


def is_counter_name(name: str) -> bool:
    """Whether such a column rises as a log goes on."""
    return normalised(name) in _COUNTERS or normalised(name) in _ALSO_COUNTERS


def may_name_row_numbers(name: str) -> bool:
    """Whether a name for events is as often used for their row numbers."""
    return normalised(name) in (*_ROW_OR_EVENT, "num", "number")


def is_count_name(name: str) -> bool:
    """Whether such a column holds the counts of a tally."""
    return normalised(name.partition("(")[0]) in _COUNTS and not is_share_name(name)


def is_share_name(name: str) -> bool:
    """Whether such a column holds percentages, or the counts that were expected."""
    return normalised(name) == "exp" or any(word in name.lower() for word in _SHARE_WORDS)
