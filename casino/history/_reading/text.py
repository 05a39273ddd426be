"""A text file as rows of cells, read as it goes."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import starmap
from os import PathLike

from casino.core._saving.files import open_text
from casino.history._reading.refusal import Refusal
from casino.history._reading.sheet import Row, Sheet, Shortcut, plain, without_decimal_comma
from casino.history.lines import Line

#: Room for half a million events on one line, each as long as ``17 black, ``.
LONGEST_LINE = 5_000_000
BLOCK = 8192
_LONGEST_NOTE = 10_000
#: The likeliest first: a file with tabs or semicolons may have commas in its cells.
SEPARATORS = "\t;,|:~^ "

_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]|^%PDF-")
_SPACED_NAME = re.compile(r"\S+(?: (?:\d|#)(?!\S))?")
#: Excel's way to declare the separator.
DECLARATION = re.compile(r'^ *"?sep=(.)"?[,;\t]* *$', re.IGNORECASE | re.MULTILINE)


class Text(Sheet):
    """With no ``separator``, each line is one cell."""

    def __init__(self, path: str | PathLike[str], separator: str) -> None:
        self._path = path
        self.separator = separator

    @cached_property
    def cuts(self) -> list[Sheet]:
        if self.separator:
            return [self]
        seen = {"\t"}.union(*(row.line.text for row in self.head))
        cuts = [Text(self._path, each) for each in SEPARATORS if each in seen]
        for cut in cuts:
            cut.head = [cut.row(row.line) for row in self.head]
        return list(cuts)

    def names(self, row: Row) -> list[str]:
        """Between spaces, ``Die 1`` is one name, and so are words with wider gaps around them."""
        text = row.line.text
        if self.separator != " " or '"' in text:
            return row.cells
        text = text.lstrip("# ") if text.startswith("# ") else text
        if "  " in text:
            return [name.strip() for name in text.split("  ") if name.strip()]
        return _SPACED_NAME.findall(text)

    def rows(self, shortcut: Shortcut | None = None) -> Iterator[Row]:
        with open_text(self._path) as file:
            number = 1
            while block := file.read(BLOCK) + file.readline(LONGEST_LINE + 1):
                if not (shortcut and shortcut(number, block)):
                    lines = starmap(self.line, enumerate(block.split("\n"), number))
                    yield from map(self.row, filter(None, lines))
                number += block.count("\n")

    def joined_rows(
        self, start: int, has_event: Callable[[str], bool], shortcut: Shortcut | None
    ) -> Iterator[Row]:
        held: list[Line] = []

        def outside_quotes(number: int, block: str) -> bool:
            return shortcut is not None and not held and shortcut(number, block)

        for row in self.rows(outside_quotes):
            if held:
                # A stray quotation mark must not swallow the rows under it.
                before_quote = row.line.text.partition('"')[0].split(self.separator)
                if any(map(has_event, before_quote)) or len(_as_one(held).text) > _LONGEST_NOTE:
                    yield from map(_unclosed, held)
                    held = []
            whole = self.row(_as_one([*held, row.line])) if held else row
            if row.line.number >= start and self.is_open(whole):
                held.append(row.line)
            else:
                held = []
                yield whole
        yield from map(_unclosed, held)

    def line(self, number: int, text: str) -> Line | None:
        """A line in plain characters, unless it is blank."""
        if _BINARY.search(text):
            raise Refusal("this is not a text file; from a spreadsheet, save it as CSV or .xlsx")
        if len(text) > LONGEST_LINE:
            limit = f"longer than the limit of {LONGEST_LINE:,} characters; break it into lines"
            raise Refusal(limit, line=Line(number, ""))
        # Tabs stay, for they may stand for empty cells. Ctrl-Z ends an old DOS file.
        text = plain(text).strip(" \x1a")
        blank = DECLARATION.fullmatch(text) or not text.strip(' \t,;|"').strip()
        return None if blank else Line(number, text)

    def row(self, line: Line) -> Row:
        try:
            return Row(line, self._cells(line.text))
        except csv.Error as error:
            return Row(line, [], f"a quoted row cannot be read: {error}")

    def is_open(self, row: Row) -> bool:
        """Whether a row ends inside a quoted cell, which would take in one more separator."""
        if not self.separator or '"' not in row.line.text or row.fault or row.is_comment:
            return False
        longer = self.row(Line(0, f"{row.line.text}{self.separator}x"))
        return len(longer.cells) == len(row.cells)

    def _cells(self, text: str) -> list[str]:
        if not self.separator:
            return [text]
        if '"' in text:
            cells = next(csv.reader([text], delimiter=self.separator, skipinitialspace=True))
        else:
            cells = text.split(None if self.separator == " " else self.separator)
        cells = [cell.strip() for cell in cells]
        if self.separator != "," and ",0" in text:
            return list(map(without_decimal_comma, cells))
        return cells


def _as_one(lines: list[Line]) -> Line:
    return Line(lines[0].number, " ".join(line.text for line in lines))


def _unclosed(line: Line) -> Row:
    return Row(line, [], "a quotation mark is opened and never closed")
