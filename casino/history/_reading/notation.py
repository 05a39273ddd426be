"""Recognising the text in a log: numbers, dates, titles, row numbers and a game's events."""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import pairwise

import attrs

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
    written = match[1] or match[2]
    return int("".join(filter(str.isdigit, written)))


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


@attrs.frozen(kw_only=True)
class Notation:
    """How one game's events are written down, and what their columns are called."""

    #: ``"rolls"`` or ``"spins"``.
    noun: str
    #: Splits a text into tokens.
    split: Callable[[str], list[str]]
    #: Whether a token is written like an event or a part of one, even an impossible one.
    is_value: Callable[[str], object]
    #: Words that are part of an event. A near miss is a typo, not a title.
    words: Sequence[str] = ()
    #: The colour that each word stands for.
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

    def renaming(self, renamed: Callable[[str], str]) -> "Notation":
        """This notation, for one file whose words are to be ``renamed`` first."""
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
            outcomes=len(self.words),
            columns={"event": self.columns["colour"] | self.columns["event"]},
        )

    def is_data(self, text: str) -> bool:
        """Whether a text has tokens, and each is an event or a part of one."""
        found = self.split(text)
        return bool(found) and all(map(self.is_value, found))

    def has_event(self, text: str) -> bool:
        """Whether a text is data, and more than a colour."""
        return self.is_data(text) and (
            not self.words or any(map(str.isdigit, "".join(self.split(text))))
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
        misspelt = get_close_matches(word, self.words, 1, cutoff=0.8)
        return bool(_WORD.search(word)) and not misspelt
