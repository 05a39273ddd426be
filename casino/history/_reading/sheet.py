"""Rows of text cells: the common form into which text, JSON and workbooks are all loaded."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from casino.history.lines import Line

#: How many rows decide the layout, and how much of each is looked at.
HEAD_ROWS = 200
_HEAD_WIDTH = 2000
#: The cell of a formula whose value was never saved.
UNCALCULATED = "#UNCALCULATED!"

# Neither a spreadsheet's #N/A or #REF!, nor a numbered line such as "#1 17", is a comment.
_COMMENT = re.compile(
    r'\s*"?(?://|#(?!N/A|[A-Z/0]+[!?]|\d+[\s,;:]+\d|\d+[,;\t]\S))|[-=_*~+|:\s]{3,}$|```'
)
# What word processors and web pages put in place of the plain characters.
_TO_ASCII = str.maketrans(
    dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", "")
    | {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full width
)

#: Called with the number of a block's first line, and the block's text. If it returns a list,
#: that list is yielded in place of the block's rows.
Shortcut = Callable[[int, str], list[Any] | None]


class Row(NamedTuple):
    """A line of the file, and its cells."""

    line: Line
    cells: list[str]
    #: Why the line has no cells, if it could not be split.
    fault: str = ""

    def cell(self, at: int) -> str:
        """The cell at a position from 0, or ``""`` beyond the end of the row."""
        if at < len(self.cells):
            return self.cells[at]
        return ""

    @property
    def width(self) -> int:
        """How many cells there are, without the empty ones at the end."""
        return max((place for place, cell in enumerate(self.cells, 1) if cell), default=0)

    @property
    def is_comment(self) -> bool:
        return bool(_COMMENT.match(self.line.text))


class Sheet:
    """Rows that can be iterated many times. The keys of JSON records are row 0."""

    #: The character between cells, for a text file that has been split.
    delimiter = ""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = rows

    def rows(self, shortcut: Shortcut | None = None) -> Iterator[Any]:
        """Every row, except those in the blocks of text that ``shortcut`` deals with."""
        return iter(self._rows)

    def joined_rows(
        self, start: int, has_event: Callable[[str], bool], shortcut: Shortcut | None
    ) -> Iterator[Any]:
        """The rows, joined where a quoted cell runs over several lines, from line ``start`` on."""
        return self.rows()

    def names(self, row: Row) -> list[str]:
        """The cells of a row, if it is a header."""
        return row.cells

    @cached_property
    def by_delimiter(self) -> "list[Sheet]":
        """This sheet split at each possible delimiter, the likeliest first. Only text has many."""
        return [self]

    @cached_property
    def head(self) -> list[Row]:
        """The beginnings of the first rows, with few of their comments."""
        head: list[Row] = []
        for row in self.rows():
            if row.is_comment and len(head) == 1 and head[0].is_comment:
                # Of the opening comments only the last is kept: it may be a header, "# d1,d2".
                head.clear()
            if not row.is_comment or len(head) < 5:
                line = row.line._replace(text=row.line.text[:_HEAD_WIDTH])
                head.append(Row(line, [cell[:_HEAD_WIDTH] for cell in row.cells[:_HEAD_WIDTH]]))
            if len(head) == HEAD_ROWS:
                break
        return head

    @property
    def has_numbers(self) -> bool:
        """Whether any of the first rows, other than JSON keys, has a number or a formula."""
        cells = (cell.strip("(' ") for row in self.head if row.line.number for cell in row.cells)
        return any(
            cell[:1].isdigit() or cell[1:].isdigit() or cell == UNCALCULATED for cell in cells
        )


def row_of(place: Line, cells: Iterable[str]) -> Row:
    """A row from cells that are already separate. The text of its line joins them with tabs."""
    tidy = [without_decimal_comma(" ".join(to_plain_text(cell).split())) for cell in cells]
    return Row(place._replace(text="\t".join(tidy).rstrip("\t") or "(empty)"), tidy)


def to_plain_text(text: str) -> str:
    """The text with typographic spaces, dashes and quotes replaced by ASCII ones."""
    if text.isascii():
        return text
    return text.translate(_TO_ASCII)


def without_decimal_comma(cell: str) -> str:
    """``3`` for ``3,0``. A count of ``3,000`` is left as it is."""
    whole, _, fraction = cell.partition(",")
    if whole.isdigit() and set(fraction) == {"0"} and fraction != "000":
        return whole
    return cell
