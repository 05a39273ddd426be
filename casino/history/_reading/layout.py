"""The base class for where a file keeps its events, and the lines that every format ignores.

Those lines are titles, comments and summaries such as "Total: 120".
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from casino.core.errors import BadValue
from casino.history._reading.notation import Notation, is_only_a_date
from casino.history._reading.sheet import Row, Sheet, Shortcut

#: The text of a row, by role: ``"event"``, ``"first"``, ``"total"`` and so on.
Texts = dict[str, str]
#: The role of text that holds no event, and is reported as passed over.
ASIDE = "aside"
#: The role of a row that is passed over too, but that should have held an event.
BLANK = "blank"

_SUMMARY = re.compile(
    r"\W*(?:(?:grand |sub)?totals?|sum|average|mean|median|mode|count)\s*(?:[:,;|\t\"]|$)",
    re.IGNORECASE,
)


class Layout(ABC):
    """Finds the text of the events in each row, from line ``start`` on.

    Its ``str`` says where they are, such as "in column 2".
    """

    #: The names of the columns that are read, by role. A column with no name has ``""``.
    names: dict[str, str]
    #: The number of the events' column, if the header and the rows agree on it.
    sure_column = ""
    #: In which order the events of one row are read. An ordinary list needs no such sentence.
    order_in_a_row = ""

    def __init__(self, sheet: Sheet, notation: Notation, start: int, header_line: int = 0) -> None:
        self.sheet = sheet
        self.start = start
        self.notation = notation
        self._header_line = header_line
        self._titles = {row.line.text for row in sheet.head if 0 < row.line.number < start}

    def rows(self, shortcut: Shortcut | None = None) -> Iterator[Any]:
        return self.sheet.rows(shortcut)

    def texts(self, row: Row) -> Texts:
        """The text of a row by role, after the caller's renames.

        :raises BadValue: If the row is malformed.
        """
        if row.line.number == self._header_line:
            return {}
        if self._is_aside(row):
            return self._passed_over(row)
        if row.fault:
            raise BadValue(row.fault)
        texts = self._texts(row)
        for role, text in texts.items():
            if role not in (ASIDE, BLANK):
                texts[role] = self.notation.renamed(text)
        return texts

    def events(self) -> Iterator[str]:
        """Yield the text of each row's events. Bad rows are left out here, and reported later."""
        for row in self.rows():
            with suppress(BadValue):
                if "event" in (texts := self.texts(row)):
                    yield texts["event"]

    def with_row_numbers_as_1(self, block: str) -> str:
        """Replace leading row numbers and times with 1, so that lines with equal events match."""
        return block

    def backwards(self) -> str | None:
        """A phrase for the counter or clock that runs backwards, or ``None`` if none does."""
        return None

    def times(self) -> list[str]:
        """For each of the first rows, the text that may have its date and time."""
        return []

    def _passed_over(self, row: Row) -> Texts:
        """A date among rolls is counted as left out, because a spreadsheet turns 3-4 into one."""
        number, text = row.line
        if self.notation.has_dice and number >= self.start and is_only_a_date(text):
            return {BLANK: text}
        return {ASIDE: text}

    @abstractmethod
    def _texts(self, row: Row) -> Texts: ...

    def _is_aside(self, row: Row) -> bool:
        """Whether a row is a title, a repeat of a title, a comment or a summary."""
        number, text = row.line
        if number < self.start or text in self._titles:
            return True
        return row.is_comment or bool(_SUMMARY.match(text))


class Names(Layout):
    """Every line holds the names of events, unless ``#`` starts it."""

    def __init__(self, sheet: Sheet, notation: Notation) -> None:
        super().__init__(sheet, notation, start=1)

    def __str__(self) -> str:
        return ""

    def _texts(self, row: Row) -> Texts:
        return {"event": row.line.text}

    def _is_aside(self, row: Row) -> bool:
        return row.line.text.startswith("#") and not self.notation.is_value(row.line.text)
