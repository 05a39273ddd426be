"""Step 1: rows of cells, the form that every file is given. Text is cut into cells only here."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from os import PathLike
from typing import NamedTuple

from casino.core._saving.files import open_text
from casino.core.errors import BadValue
from casino.history.lines import Line

#: How many rows decide the layout, and how much of each is looked at.
HEAD_ROWS = 200
_HEAD_WIDTH = 2000
#: Room for half a million events on one line, each as long as ``17 black, ``.
LONGEST_LINE = 5_000_000
BLOCK_SIZE = 8192
_LONGEST_NOTE = 10_000
#: The likeliest first: a file with tabs or semicolons may have commas in its cells.
DELIMITERS = "\t;,|:~^ "
#: Excel's way to declare the delimiter.
DECLARATION = re.compile(r'^ *"?sep=(.)"?[,;\t]* *$', re.IGNORECASE | re.MULTILINE)
#: The cell of a formula whose value was never saved.
UNCALCULATED = "#UNCALCULATED!"

_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]|^%PDF-")
_SPACED_NAME = re.compile(r"\S+(?: (?:\d|#)(?!\S))?")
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

#: The number of a line, and the text of the lines from there on.
Block = tuple[int, str]


class Refusal(BadValue):
    """Why a file cannot be read. The reader adds the file's name, and explains the options.

    :param options: The options that bear on it, such as ``"column"``.
    :param line: The line at fault, if there is one.
    """

    def __init__(self, message: object, *options: str, line: Line | None = None) -> None:
        super().__init__(str(message))
        self.options = options
        self.line = line


class Row(NamedTuple):
    """A line of the file, and its cells."""

    line: Line
    cells: list[str]
    #: Why the line has no cells, if it could not be split.
    fault: str = ""

    def cell(self, at: int) -> str:
        """The cell at a position from 0, or ``""`` beyond the end of the row."""
        return self.cells[at] if at < len(self.cells) else ""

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
    #: Whether it is a sheet that its workbook hides.
    hidden = False

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = rows

    def rows(self) -> Iterator[Row]:
        return iter(self._rows)

    def joined(
        self, rows: Iterator[Row], start: int, is_event: Callable[[str], bool]
    ) -> Iterator[Row]:
        """These rows, joined from line ``start`` on where a quoted cell runs over several lines."""
        return rows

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
    def uncommented_head(self) -> list[Row]:
        return [row for row in self.head if not row.is_comment]

    @property
    def has_numbers(self) -> bool:
        """Whether any of the first rows, other than JSON keys, has a number or a formula."""
        cells = (cell.strip("(' ") for row in self.head if row.line.number for cell in row.cells)
        return any(
            cell[:1].isdigit() or cell[1:].isdigit() or cell == UNCALCULATED for cell in cells
        )


class Text(Sheet):
    """The rows of a text file, read lazily. With no ``delimiter``, each line is one cell."""

    def __init__(self, path: str | PathLike[str], delimiter: str) -> None:
        self._path = path
        self.delimiter = delimiter

    def rows(self) -> Iterator[Row]:
        return self.rows_in(self.blocks())

    def blocks(self) -> Iterator[Block]:
        """Yield the text, many whole lines at a time."""
        with open_text(self._path) as file:
            number = 1
            while block := file.read(BLOCK_SIZE) + file.readline(LONGEST_LINE + 1):
                yield number, block
                number += block.count("\n")

    def rows_in(self, blocks: Iterable[Block]) -> Iterator[Row]:
        """Yield the rows of these blocks that are not blank. Binary data is refused."""
        numbered = (enumerate(block.split("\n"), first) for first, block in blocks)
        for number, text in chain.from_iterable(numbered):
            if _BINARY.search(text):
                raise Refusal(
                    "this is not a text file; from a spreadsheet, save it as CSV or .xlsx"
                )
            if len(text) > LONGEST_LINE:
                limit = f"longer than the limit of {LONGEST_LINE:,} characters; break it into lines"
                raise Refusal(limit, line=Line(number, ""))
            # Keep tabs, because they may stand for empty cells. Ctrl-Z ends an old DOS file.
            text = to_plain_text(text).strip(" \x1a")
            if text.strip(' \t,;|"').strip() and not DECLARATION.fullmatch(text):
                yield self.cut(Line(number, text))

    def joined(
        self, rows: Iterator[Row], start: int, is_event: Callable[[str], bool]
    ) -> Iterator[Row]:
        # The lines so far of a row whose quoted cell has not been closed.
        held: list[Line] = []
        for row in rows:
            if held:
                # Give up on a stray quotation mark, or the rows below it would join its cell.
                before_quote = row.line.text.partition('"')[0].split(self.delimiter)
                if any(map(is_event, before_quote)) or len(_as_one(held).text) > _LONGEST_NOTE:
                    yield from map(_unclosed, held)
                    held = []
            whole = self.cut(_as_one([*held, row.line])) if held else row
            if row.line.number >= start and self._is_open(whole):
                held.append(row.line)
            else:
                held = []
                yield whole
        yield from map(_unclosed, held)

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

    @cached_property
    def by_delimiter(self) -> list[Sheet]:
        if self.delimiter:
            return [self]
        seen = {"\t"}.union(*(row.line.text for row in self.head))
        by_delimiter = [Text(self._path, each) for each in DELIMITERS if each in seen]
        for delimited in by_delimiter:
            delimited.head = [delimited.cut(row.line) for row in self.head]
        return list(by_delimiter)

    def cut(self, line: Line) -> Row:
        """Split a line into cells. If that fails, the row's ``fault`` says why."""
        text = line.text
        if not self.delimiter:
            return Row(line, [text])
        if '"' in text:
            try:
                cells = next(csv.reader([text], delimiter=self.delimiter, skipinitialspace=True))
            except csv.Error as error:
                return Row(line, [], f"a quoted row cannot be read: {error}")
        elif self.delimiter == " ":
            cells = text.split()
        else:
            cells = text.split(self.delimiter)
        cells = [cell.strip() for cell in cells]
        if self.delimiter != "," and ",0" in text:
            cells = list(map(without_decimal_comma, cells))
        return Row(line, cells)

    def _is_open(self, row: Row) -> bool:
        """Whether a row ends inside a quoted cell."""
        if not self.delimiter or '"' not in row.line.text or row.fault or row.is_comment:
            return False
        # Inside quotes, one more delimiter does not start a new cell.
        longer = self.cut(Line(0, f"{row.line.text}{self.delimiter}x"))
        return len(longer.cells) == len(row.cells)


def _as_one(lines: list[Line]) -> Line:
    return Line(lines[0].number, " ".join(line.text for line in lines))


def _unclosed(line: Line) -> Row:
    return Row(line, [], "a quotation mark is opened and never closed")


def row_of(place: Line, cells: Iterable[str]) -> Row:
    """A row from cells that are already separate. The text of its line joins them with tabs."""
    tidy = [without_decimal_comma(" ".join(to_plain_text(cell).split())) for cell in cells]
    return Row(place._replace(text="\t".join(tidy).rstrip("\t") or "(empty)"), tidy)


def to_plain_text(text: str) -> str:
    """The text with typographic spaces, dashes and quotes replaced by ASCII ones."""
    return text if text.isascii() else text.translate(_TO_ASCII)


def without_decimal_comma(cell: str) -> str:
    """``3`` for ``3,0``. A count of ``3,000`` is left as it is."""
    whole, _, fraction = cell.partition(",")
    if whole.isdigit() and set(fraction) == {"0"} and fraction != "000":
        return whole
    return cell
