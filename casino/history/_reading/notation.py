"""Recognising the text in a log: numbers, column names, titles, a game's events, and times."""

import re
from calendar import month_abbr
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import pairwise, product
from typing import Any

import attrs

#: As ``rename=``: what the file says, and what that stands for.
Renames = Mapping[Any, str | int]
SIDES = frozenset("123456")
TWO_FACES = frozenset(first + second for first in SIDES for second in SIDES)
#: Tokens that could be a total, or two faces run together.
EITHER = frozenset({"11", "12"})

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE_OR_TIME = re.compile(
    rf"""\b(?: \d{{4}}[-/.]\d\d?[-/.]\d\d?T? | \d\d?[-/.]\d\d?[-/.]\d{{4}}
            | \d\d?[/.]\d\d?[/.]\d\d\b | \d\d?-{_MONTH}-\d{{2,4}}
            | (?:{_DAY}\ {_MONTH} | {_MONTH}\ {_DAY})\b(?:,?\ \d{{4}})? )
        | (?<![\d:])\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?!\d)(?:\ ?[ap]m\b|Z|[-+]\d\d:?\d\d)?""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_HEADING = re.compile(
    r"\W*(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:new |next )?"
    r"(?:shooter|session|table|dealer|wheel|day|hand|page)|end|exported|generated)\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]{3,}|[^\W\x00-\u024f]")
# Words for events and missing values. A line of these is unreadable data, not a title.
_EVENT_WORDS = {
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "double", "hard", "easy", "out", "nan", "inf", "null", "none"),
}

_PUNCTUATION = str.maketrans(dict.fromkeys(",;|()[]{}\"'=", " "))
_NO_FRACTION = re.compile(r"(?<=\w)\.0*(?![\w.])")
_EXPONENT = re.compile(r"\b\d(?:\.\d+)?e\+0[01]\b", re.IGNORECASE)  # as numpy.savetxt writes
_DASHED_LIST = re.compile(r"\d+(?: ?- ?\d+){3,}+")
_WHOLE = re.compile(r"([1-9]\d{0,2}(?:[, ']\d{3})+)|(\d{1,15})(?:[.,]00?)?")


def tokens(text: str) -> list[str]:
    """The words and numbers of a text, without the quotes and ``.0`` of a spreadsheet."""
    if "+" in text:
        text = _EXPONENT.sub(lambda number: str(float(number[0])), text)
    if "." in text:
        text = _NO_FRACTION.sub("", text)
    if _DASHED_LIST.fullmatch(text):
        text = text.replace("-", " ")
    return text.translate(_PUNCTUATION).split()


def list_items(text: str) -> list[str]:
    """The parts of a line between its commas, semicolons and tabs."""
    return text.replace(";", ",").replace("\t", ",").split(",")


def is_number(token: str) -> bool:
    """Whether a token is a whole number, in at most 15 ASCII digits."""
    return token.isascii() and token.isdigit() and len(token) < 16


def whole_count(cell: str) -> int | None:
    """The count in a cell such as ``1419``, ``1,419`` or ``1419.0``, or else ``None``."""
    match = _WHOLE.fullmatch(cell)
    if not match:
        return None
    return int("".join(filter(str.isdigit, match[1] or match[2])))


def is_total_of(one: str, two: str, total: str) -> bool:
    """Whether these are two faces and their total."""
    return {one, two} <= SIDES and total == str(int(one) + int(two))


def are_row_numbers(cells: Sequence[str]) -> bool:
    """Whether these cells are row numbers, rising or falling, with few gaps and restarts."""
    marks = ["".join(tokens(cell)).strip("#:") for cell in cells]
    numbers = [int(mark) for mark in marks if is_number(mark)]
    if not numbers or len(numbers) < 0.8 * len(cells):
        return False
    if len(numbers) < 6:
        # So short a run could be chance, unless it starts or ends where counting does.
        if len(numbers) > 2 and numbers[-1] == 1:
            numbers.reverse()
        return numbers[0] <= 1 and all(after == before + 1 for before, after in pairwise(numbers))

    steps = list(pairwise(numbers))
    rises = sum(after == before + 1 for before, after in steps)
    falls = sum(after == before - 1 for before, after in steps)
    restarts = sum(after == 1 and before > 1 for before, after in steps)
    regular_steps = max(rises + min(restarts, rises // 2), falls)
    return regular_steps >= len(steps) - len(steps) // 8


def is_only_a_date(text: str) -> bool:
    """Whether a text has a date or a time, and nothing else."""
    return bool(tokens(text)) and not tokens(DATE_OR_TIME.sub(" ", text))


def is_heading(text: str) -> bool:
    """Whether a line begins as the heading of a session does: a day, a table, a shooter."""
    return bool(_HEADING.match(text)) or not tokens(DATE_OR_TIME.sub(" ", text))


# The names of columns.


def made_of(*parts: str) -> set[str]:
    """Every name made by joining one word from each part. A dash stands for no word.

    >>> sorted(made_of("- dice", "roll total"))
    ['diceroll', 'dicetotal', 'roll', 'total']
    """
    return {"".join(words).replace("-", "") for words in product(*map(str.split, parts))}


#: The role of a column that is known to hold something else.
OTHER = "other"
#: Names that may stand over the events, or over their row numbers.
ROW_NUMBER_NAMES = ("roll", "throw", "spin", "num", "number")
_COUNTERS = made_of(
    "roll throw spin game round row hand shooter session", "# no nr id count num number"
) | made_of("# no nr id count n index idx row game round hand date time datetime timestamp")
#: Names of columns that rise as a log goes on.
COUNTER_NAMES = _COUNTERS | made_of("roll throw spin seq ts t at epoch createdat")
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
_SHARE = re.compile("%|percent|pct|expect|prob|theor|ways|share|relative|cumul|proport|out of 36")


def normalised(name: str) -> str:
    """A column's name without its case, spaces and punctuation. ``Roll #`` is not ``Roll``."""
    kept = name.casefold().removeprefix("#") or name
    return "".join(letter for letter in kept if letter.isalnum() or letter == "#")


def is_count_name(name: str) -> bool:
    """Whether such a column holds the counts of a tally."""
    return normalised(name.partition("(")[0]) in _COUNTS and not is_share_name(name)


def is_share_name(name: str) -> bool:
    """Whether such a column holds percentages, or the counts that were expected."""
    return normalised(name) == "exp" or bool(_SHARE.search(name.lower()))


# A game's events.


@attrs.frozen(kw_only=True)
class Notation:
    """How one game's events are written down, and what their columns are called."""

    #: ``"rolls"`` or ``"spins"``.
    noun: str
    #: Splits a text into tokens.
    split: Callable[[str], list[str]]
    #: Whether a token is written like an event or a part of one, even an impossible one.
    is_value: Callable[[str], object]
    #: The colour that each word stands for. A near miss of a colour is a typo, not a title.
    colours: Mapping[str, str] = {}
    #: Whether these tokens are just one event.
    is_one_event: Callable[[list[str]], bool]
    #: The one event that a cell names, or ``None``.
    event: Callable[[str], object]
    #: How many events a full tally lists.
    outcomes: int
    #: For each role, the names of a column that has it, in lower case and without spaces.
    columns: Mapping[str, set[str]]
    #: Whether the events are words, as titles are.
    by_name: bool = False
    #: Applies the caller's ``rename=`` to a text.
    renamed: Callable[[str], str] = str

    @property
    def has_dice(self) -> bool:
        return "first" in self.columns

    def renaming(self, rename: Renames) -> "Notation":
        """This notation, for one file in which some whole words stand for others."""
        meant = {str(old).strip().lower(): str(new) for old, new in rename.items()}
        words = "|".join(map(re.escape, sorted(meant, key=len, reverse=True)))
        written = re.compile(rf"(?<![\w.-])({words})(?:\.0*)?(?![\w.-])", re.IGNORECASE)

        def renamed(text: str) -> str:
            if not meant:
                return text
            return written.sub(lambda word: meant.get(word[1].lower(), word[0]), text)

        return attrs.evolve(
            self,
            renamed=renamed,
            split=lambda text: self.split(renamed(text)),
            event=cache(lambda text: self.event(renamed(text))),
        )

    def by_colour(self) -> "Notation":
        """The notation of a tally whose only events are the colours."""
        return attrs.evolve(
            self,
            event=lambda text: self.colours.get(" ".join(self.split(text))),
            outcomes=len(set(self.colours.values())),
            columns={"event": self.columns["colour"] | self.columns["event"]},
        )

    def role_of(self, name: str) -> str | None:
        """What a column with this name holds, or ``None`` if the name is not known."""
        if name.endswith(")"):  # "Total (2-12)"
            name = name.partition("(")[0]
        key = normalised(name)
        roles = {**self.columns, OTHER: _OTHERS}
        return next((role for role, names in roles.items() if key in names), None)

    def is_data(self, text: str) -> bool:
        """Whether a text has tokens, and each is an event or a part of one."""
        found = self.split(text)
        return bool(found) and all(map(self.is_value, found))

    def has_event(self, text: str) -> bool:
        """Whether a text is data, and more than a colour."""
        return self.is_data(text) and (
            not self.colours or any(map(str.isdigit, "".join(self.split(text))))
        )

    def is_title(self, text: str) -> bool:
        """Whether a line is prose. A line of events with a typo in it is not."""
        found = self.split(DATE_OR_TIME.sub(" ", text))
        values = [token for token in found if self.is_value(token)]
        words = [token for token in found if not self.is_value(token) and self._is_prose(token)]
        if not words:
            return not found
        # "100 rolls at home" is a title, but "17 new dealer" may be a spin with a note.
        starts_with_event = found[0] in values and re.match(r"\d\d?(?!\d)", found[0])
        has_faces = any("-" in value for value in values)
        return not starts_with_event and not has_faces and len(values) <= len(words)

    def is_prose_heading(self, text: str) -> bool:
        """Whether a line begins as a session's heading does, and is prose throughout."""
        return is_heading(text) and self.is_title(text[:2000])

    def _is_prose(self, token: str) -> bool:
        """Whether a token is an ordinary word, and not a failed attempt at an event."""
        word = token.lower()
        spreadsheet_error = word[0] == "#" and word[-1] in "!?"  # such as #DIV/0!
        if word in _EVENT_WORDS or spreadsheet_error or word[0].isdigit():
            return False
        misspelt = get_close_matches(word, set(self.colours.values()), 1, cutoff=0.8)
        return bool(_WORD.search(word)) and not misspelt


# The order of counters and times.

#: Year, month and day (0 if there is no date), then the time.
Moment = tuple[int, ...]
_MONTHS = [name.lower() for name in month_abbr]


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
    """The dates and times of one line, as a tuple that sorts."""
    date = [0, 0, 0]
    clock = [0]
    for text in stamp:
        parts = re.findall(r"\d+|[a-z]+", text)
        numbers = [int(part) for part in parts if is_number(part)]
        months = [_MONTHS.index(part[:3]) for part in parts if part[:3] in _MONTHS]
        if ":" in text:
            clock = numbers[:3]
            if "am" in parts or "pm" in parts:
                clock[0] = clock[0] % 12 + (12 if "pm" in parts else 0)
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
    steps: Counter[bool] = Counter()
    for before, after in pairwise(moments):
        # A clock with no date goes from 23 to 0 at midnight.
        midnight = before[:3] == after[:3] == (0, 0, 0) and abs(before[3] - after[3]) > 12
        if before != after:
            rose = before > after if midnight else before < after
            steps[rose] += 1
    if steps[True] > 2 * steps[False]:
        return 1
    return -1 if steps[False] > 2 * steps[True] else 0
