"""Reading a text or CSV file lazily, as rows of cells."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import starmap
from os import PathLike
from typing import Any

from casino.core._saving.files import open_text
from casino.history._reading.refusal import Refusal
from casino.history._reading.sheet import Row, Sheet, Shortcut, to_plain_text, without_decimal_comma
from casino.history.lines import Line

#: Room for half a million events on one line, each as long as ``17 black, ``.
LONGEST_LINE = 5_000_000
BLOCK_SIZE = 8192
_LONGEST_NOTE = 10_000
#: The likeliest first: a file with tabs or semicolons may have commas in its cells.
DELIMITERS = "\t;,|:~^ "

_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]|^%PDF-")
_SPACED_NAME = re.compile(r"\S+(?: (?:\d|#)(?!\S))?")
#: Excel's way to declare the delimiter.
DECLARATION = re.compile(r'^ *"?sep=(.)"?[,;\t]* *$', re.IGNORECASE | re.MULTILINE)


class Text(Sheet):
    """The rows of a text file. With no ``delimiter``, each line is one cell."""

    def __init__(self, path: str | PathLike[str], delimiter: str) -> None:
        self._path = path
        self.delimiter = delimiter

    @cached_property
    def by_delimiter(self) -> list[Sheet]:
        if self.delimiter:
            return [self]
        seen = {"\t"}.union(*(row.line.text for row in self.head))
        by_delimiter = [Text(self._path, each) for each in DELIMITERS if each in seen]
        for delimited in by_delimiter:
            delimited.head = [delimited.row(row.line) for row in self.head]
        return list(by_delimiter)

    def names(self, row: Row) -> list[str]:
        """Between spaces, ``Die 1`` is one name, and so are words with wider gaps around them."""
        text = row.line.text
        if self.delimiter != " " or '"' in text:
            return row.cells
        if text.startswith("# "):
            text = text.lstrip("# ")
        if "  " in text:
            return [name.strip() for name in text.split("  ") if name.strip()]
        return _SPACED_NAME.findall(text)

    def rows(self, shortcut: Shortcut | None = None) -> Iterator[Any]:
        with open_text(self._path) as file:
            number = 1
            while block := file.read(BLOCK_SIZE) + file.readline(LONGEST_LINE + 1):
                if shortcut and (batch := shortcut(number, block)):
                    yield batch
                else:
                    lines = starmap(self.line, enumerate(block.split("\n"), number))
                    yield from map(self.row, filter(None, lines))
                number += block.count("\n")

    def joined_rows(
        self, start: int, has_event: Callable[[str], bool], shortcut: Shortcut | None
    ) -> Iterator[Any]:
        # The lines so far of a row whose quoted cell has not been closed.
        held: list[Line] = []

        def outside_quotes(number: int, block: str) -> list[Any] | None:
            if shortcut is None or held:
                return None
            return shortcut(number, block)

        for row in self.rows(outside_quotes):
            if isinstance(row, list):
                yield row
                continue
            if held:
                # Give up on a stray quotation mark, or the rows below it would join its cell.
                before_quote = row.line.text.partition('"')[0].split(self.delimiter)
                if any(map(has_event, before_quote)) or len(_as_one(held).text) > _LONGEST_NOTE:
                    yield from map(_unclosed, held)
                    held = []
            whole = row
            if held:
                whole = self.row(_as_one([*held, row.line]))
            if row.line.number >= start and self.is_open(whole):
                held.append(row.line)
            else:
                held = []
                yield whole
        yield from map(_unclosed, held)

    def line(self, number: int, text: str) -> Line | None:
        """A line in plain characters, or ``None`` if it is blank. Binary data is refused."""
        if _BINARY.search(text):
            raise Refusal("this is not a text file; from a spreadsheet, save it as CSV or .xlsx")
        if len(text) > LONGEST_LINE:
            limit = f"longer than the limit of {LONGEST_LINE:,} characters; break it into lines"
            raise Refusal(limit, line=Line(number, ""))
        # Keep tabs, because they may stand for empty cells. Ctrl-Z ends an old DOS file.
        text = to_plain_text(text).strip(" \x1a")
        if DECLARATION.fullmatch(text) or not text.strip(' \t,;|"').strip():
            return None
        return Line(number, text)

    def row(self, line: Line) -> Row:
        """Split a line into cells. If that fails, the row's ``fault`` says why."""
        try:
            return Row(line, self._cells(line.text))
        except csv.Error as error:
            return Row(line, [], f"a quoted row cannot be read: {error}")

    def is_open(self, row: Row) -> bool:
        """Whether a row ends inside a quoted cell."""
        if not self.delimiter or '"' not in row.line.text or row.fault or row.is_comment:
            return False
        # Inside quotes, one more delimiter does not start a new cell.
        longer = self.row(Line(0, f"{row.line.text}{self.delimiter}x"))
        return len(longer.cells) == len(row.cells)

    def _cells(self, text: str) -> list[str]:
        if not self.delimiter:
            return [text]
        if '"' in text:
            cells = next(csv.reader([text], delimiter=self.delimiter, skipinitialspace=True))
        elif self.delimiter == " ":
            cells = text.split()
        else:
            cells = text.split(self.delimiter)
        cells = [cell.strip() for cell in cells]
        if self.delimiter != "," and ",0" in text:
            return list(map(without_decimal_comma, cells))
        return cells


def _as_one(lines: list[Line]) -> Line:
    return Line(lines[0].number, " ".join(line.text for line in lines))


def _unclosed(line: Line) -> Row:
    return Row(line, [], "a quotation mark is opened and never closed")
