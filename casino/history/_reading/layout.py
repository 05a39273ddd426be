"""Where a sheet keeps its events. Whatever the layout, the same lines are no part of the log."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress

from casino.core.errors import BadValue
from casino.history._reading.notation import Notation
from casino.history._reading.sheet import Row, Sheet, Shortcut

#: What a row says, by role: ``"event"``, ``"first"``, ``"total"`` and so on.
Texts = dict[str, str]
#: The role of text that holds no event, and is reported as passed over.
ASIDE = "aside"

_SUMMARY = re.compile(
    r"\W*(?:(?:grand |sub)?totals?|sum|average|mean|median|mode|count)\s*(?:[:,;|\t\"]|$)",
    re.IGNORECASE,
)


class Layout(ABC):
    """The events are in the rows from line ``start`` on. Its ``str`` says where, in words."""

    #: What the columns that are read are called, by role: ``""`` where they are not.
    names: dict[str, str]
    #: The number of the events' column, if the header and the rows agree on it.
    sure_column = ""

    def __init__(self, sheet: Sheet, notation: Notation, start: int, header_line: int = 0) -> None:
        self.sheet = sheet
        self.start = start
        self.notation = notation
        self._header_line = header_line
        self._titles = {row.line.text for row in sheet.head if 0 < row.line.number < start}

    def rows(self, shortcut: Shortcut | None = None) -> Iterator[Row]:
        return self.sheet.rows(shortcut)

    def texts(self, row: Row) -> Texts:
        """What a row says, with its words renamed. A slip is refused."""
        if row.line.number == self._header_line:
            return {}
        if self._is_aside(row):
            return {ASIDE: row.line.text}
        if row.fault:
            raise BadValue(row.fault)
        renamed = self.notation.renamed
        return {k: text if k == ASIDE else renamed(text) for k, text in self._texts(row).items()}

    def events(self) -> Iterator[str]:
        """The text of the events in each row that has some. Slips are left for the reading."""
        for row in self.rows():
            with suppress(BadValue):
                if "event" in (texts := self.texts(row)):
                    yield texts["event"]

    def with_row_numbers_as_1(self, block: str) -> str:
        """These lines with 1 for the numbers and times at their start, so that they repeat."""
        return block

    def backwards(self) -> str | None:
        """The counter or clock that runs backwards, if one does."""
        return None

    @abstractmethod
    def _texts(self, row: Row) -> Texts: ...

    def _is_aside(self, row: Row) -> bool:
        """Whether it is a title, which may be said again, a comment or a summary."""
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
