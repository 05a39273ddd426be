"""Whether a counter or a clock runs backwards, as in a log that has the newest first."""

import re
from calendar import month_abbr
from collections.abc import Sequence
from itertools import pairwise

from casino.history._reading.notation import DATE_OR_TIME, is_number, tokens

_MONTHS = [name.lower() for name in month_abbr]
_PART = re.compile(r"\d+|[a-z]+")

Moment = tuple[int, ...]


def counts_down(cells: Sequence[str], *, by_ones: bool) -> bool:
    marks = ("".join(tokens(cell)).strip("#:").partition(".")[0] for cell in cells)
    numbers = [int(mark) for mark in marks if is_number(mark)]
    if by_ones and (len(numbers) < 3 or any(a - b != 1 for a, b in pairwise(numbers))):
        return False
    return _trend([(number,) for number in numbers]) < 0


def runs_back(texts: Sequence[str]) -> bool:
    """Whether the dates and times in these fall, whichever of day and month comes first."""
    stamps = list(filter(None, (DATE_OR_TIME.findall(text.lower()) for text in texts)))
    trends = set()
    for day_first in (True, False):
        moments = [_moment(stamp, day_first) for stamp in stamps]
        if all(moment[1] <= 12 for moment in moments):
            trends.add(_trend(moments))
    return -1 in trends and 1 not in trends


def _moment(stamp: list[str], day_first: bool) -> Moment:
    """Year, month, day, hour, minute, second."""
    date, clock = [0, 0, 0], [0]
    for text in stamp:
        parts = _PART.findall(text)
        numbers = [int(part) for part in parts if is_number(part)]
        months = [_MONTHS.index(part[:3]) for part in parts if part[:3] in _MONTHS]
        if ":" in text:
            clock = numbers[:3]
            if "am" in parts or "pm" in parts:
                clock[0] = clock[0] % 12 + 12 * ("pm" in parts)
        elif months:
            date = [sum(numbers[1:]), months[0], numbers[0]]
        elif numbers[0] > 31:
            date = numbers
        else:
            date = numbers[::-1] if day_first else [numbers[2], *numbers[:2]]
    return (*date, *clock)


def _trend(moments: Sequence[Moment]) -> int:
    """1 if they mostly rise, -1 if they mostly fall, or else 0."""
    ups = downs = 0
    for before, after in pairwise(moments):
        # A clock with no date goes from 23 to 0 at midnight.
        midnight = before[:3] == after[:3] == (0, 0, 0) and abs(before[3] - after[3]) > 12
        if before != after:
            rises = (before < after) != midnight
            ups, downs = ups + rises, downs + (not rises)
    return (ups > 2 * downs) - (downs > 2 * ups)
