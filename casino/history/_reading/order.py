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
    """Whether the numbers in these cells mostly fall. With ``by_ones``, each must fall by 1."""
    marks = ("".join(tokens(cell)).strip("#:").partition(".")[0] for cell in cells)
    numbers = [int(mark) for mark in marks if is_number(mark)]
    if by_ones:
        steps = {after - before for before, after in pairwise(numbers)}
        if len(numbers) < 3 or steps != {-1}:
            return False
    return _trend([(number,) for number in numbers]) < 0


def times_run_backwards(texts: Sequence[str]) -> bool:
    """Whether the dates and times in these fall, whichever of day and month comes first."""
    trends = set(map(_trend, _timelines(texts)))
    return -1 in trends and 1 not in trends


def times_are_shuffled(texts: Sequence[str]) -> bool:
    """Whether the dates and times in these both rise and fall, however the dates are read."""
    directions = [
        {before < after for before, after in pairwise(moments) if _shows_order(before, after)}
        for moments in _timelines(texts)
    ]
    return bool(directions) and all(len(each) == 2 for each in directions)


def _shows_order(before: Moment, after: Moment) -> bool:
    """A tie shows no order. Nor does a clock that passes midnight, or goes from 12 to 1."""
    if before[:3] != after[:3]:
        return True
    hours = {before[3], after[3]}
    return before != after and max(hours) - min(hours) <= 12 and hours != {12, 1}


def _timelines(texts: Sequence[str]) -> list[list[Moment]]:
    """The moments in these texts, with the day first and with the month first, where possible."""
    stamps = list(filter(None, (DATE_OR_TIME.findall(text.lower()) for text in texts)))
    both = ([_moment(stamp, day_first) for stamp in stamps] for day_first in (True, False))
    return [moments for moments in both if all(moment[1] <= 12 for moment in moments)]


def _moment(stamp: list[str], day_first: bool) -> Moment:
    """The dates and times of one line as a sortable tuple: year, month, day, then the time."""
    date = [0, 0, 0]
    clock = [0]
    for text in stamp:
        parts = _PART.findall(text)
        numbers = [int(part) for part in parts if is_number(part)]
        months = [_MONTHS.index(part[:3]) for part in parts if part[:3] in _MONTHS]
        if ":" in text:
            clock = numbers[:3]
            if "am" in parts or "pm" in parts:
                clock[0] %= 12
                if "pm" in parts:
                    clock[0] += 12
        elif months:
            date = [sum(numbers[1:]), months[0], numbers[0]]
        elif numbers[0] > 31:  # the year is first
            date = numbers
        elif day_first:
            date = numbers[::-1]
        else:
            date = [numbers[2], numbers[0], numbers[1]]
    return (*date, *clock)


def _trend(moments: Sequence[Moment]) -> int:
    """1 if the moments mostly rise, -1 if they mostly fall, or else 0."""
    rises = 0
    falls = 0
    for before, after in pairwise(moments):
        if before == after:
            continue
        rose = before < after
        # A clock with no date goes from 23 to 0 at midnight.
        undated = before[:3] == after[:3] == (0, 0, 0)
        if undated and abs(before[3] - after[3]) > 12:
            rose = not rose
        if rose:
            rises += 1
        else:
            falls += 1
    if rises > 2 * falls:
        return 1
    if falls > 2 * rises:
        return -1
    return 0
