"""Opening a file, taking it through the steps, and wording a refusal for the user."""

import io
import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import attrs

from casino._report.render import as_columns, escape_controls
from casino.core._saving.files import open_text
from casino.core.errors import BadValue, CasinoError, no_such, quote
from casino.history._reading import json_rows, workbook
from casino.history._reading.cells import (
    BLOCK_SIZE,
    DECLARATION,
    Refusal,
    Row,
    Sheet,
    Text,
    to_plain_text,
)
from casino.history._reading.columns import Column, Layout
from casino.history._reading.events import FileLog, Reading, TallyLog
from casino.history._reading.notation import Notation, Renames, is_number
from casino.history._reading.table import Table
from casino.history._reading.tallies import find_tally
from casino.history.log import Log

MOST_PIPED = 1_000_000_000
# How much of a file a refusal shows.
_ROWS_SHOWN = 5
_COLUMNS_SHOWN = 20
_CHARACTERS_SHOWN = 16
_SHEETS_SHOWN = 20
# What a refusal says of each option. No value is suggested: a wrong column may read without error.
_OPTIONS = {
    "column": "column= chooses a column by its name or number",
    "dice": "column= chooses a column by its name or number, or two for the dice",
    "count column": "column= chooses the column of counts",
    "list": 'column= chooses columns by number, or is "all" for a plain list',
    "form": 'form= says whether they are "faces" or "totals"',
    "events": 'form="events" reads a log',
    "counts": "history.read_counts reads a tally",
    "sheet": "sheet= chooses one by its name",
    "rename": "rename= says what a word or number stands for",
    "newest first": "newest_first=True plays it from the end",
    "oldest first": "newest_first=False plays it as it stands",
    "skip_bad": "skip_bad=True leaves out what cannot be read",
}
# The user needs to see the first rows in order to give one of these.
_OPTIONS_THAT_SHOW_ROWS = {"column", "count column", "list", "form", "events"}


@attrs.frozen
class Options:
    """The keyword arguments of ``read_rolls``, ``read_spins`` and ``read_counts``."""

    column: Column | Sequence[Column] | None = None
    form: str | None = None
    sheet: str | None = None
    rename: Renames | None = None
    skip_bad: bool = False
    newest_first: bool | None = None

    def __attrs_post_init__(self) -> None:
        for name in ("skip_bad", "newest_first"):
            value = getattr(self, name)
            if value not in (True, False, None):
                raise BadValue(f"{name} is True or False, not {quote(value)}")
        if not isinstance(self.sheet, str | None):
            raise BadValue(f"a sheet is given by its name, not as {quote(self.sheet)}")
        if self.rename is not None and not _is_renames(self.rename):
            given = quote(self.rename)
            raise BadValue(f"rename maps what is written to what is meant, not {given}")

    def columns(self, notation: Notation) -> list[Column]:
        """The names and numbers in ``column``. For dice, "2,3" is two of them."""
        given: Any = self.column
        if given is None:
            return []
        if notation.has_dice and isinstance(given, str):
            given = given.split(",")
        wanted = []
        for part in given if isinstance(given, tuple | list) else [given]:
            is_digits = isinstance(part, str) and is_number(part.strip())
            wanted.append(int(part) if is_digits else part)
        if not 0 < len(wanted) <= 2 or not all(map(_is_column, wanted)):
            raise BadValue(f"column= takes a name or a number from 1, not {quote(self.column)}")
        if len(wanted) > 1 and not notation.has_dice:
            raise Refusal(f"column= takes one column for {notation.noun}, not {quote(self.column)}")
        return wanted


def _is_renames(rename: object) -> bool:
    """Whether this maps words or numbers to words or numbers, none of them blank."""
    if not isinstance(rename, Mapping):
        return False
    words = [*rename.keys(), *rename.values()]
    return all(isinstance(word, str | int) and str(word).strip() for word in words)


def _is_column(column: object) -> bool:
    """Whether this is a name, or a number from 1."""
    if type(column) is int:
        return column > 0
    return type(column) is str and bool(column.strip())


@attrs.frozen
class Reader:
    """Opens the logs of one game."""

    notation: Notation
    #: Given the file's layout and the caller's ``form``, chooses the function that parses a row.
    reading: Callable[[Layout, str | None], Reading]

    def open(
        self, path: str | os.PathLike[str], options: Options, tallies: bool = False
    ) -> Log[Any]:
        """The log in a file. It may be a :class:`TallyLog` only if ``tallies`` are wanted."""
        notation = self.notation.renaming(options.rename or {})
        source = Source(path, notation)
        log: Log[Any]
        try:
            name = source.choose(options.sheet)
            table = source.table = Table(source.sheets[name], notation, options.columns(notation))
            if tally := find_tally(table, options.form, allowed=tallies):
                log = TallyLog(table.sheet, tally, options.skip_bad)
            else:
                layout = table.layout()
                reading = self.reading(layout, options.form)
                log = FileLog(layout, reading, source.error, options.skip_bad, options.newest_first)
        except Refusal as refusal:
            raise source.error(refusal) from None
        if name:
            log.form += f", from {quote(name)}"
        return log


class Source:
    """The file that a log is read from. Its format is detected from its content, not its name."""

    def __init__(self, path: str | os.PathLike[str], notation: Notation) -> None:
        if not isinstance(path, str | os.PathLike):
            raise BadValue(f"a log is given by its path, not as {quote(path)}")
        self._name = "standard input" if path == "-" else str(path)
        self._has_dice = notation.has_dice
        #: The table, once it is found. A refusal may show its first rows.
        self.table: Table | None = None
        try:
            if path != "-" and os.path.isdir(path):
                raise BadValue("this is a directory; give one file in it")
            if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
                path = self._copy_of(path)
            #: A workbook's sheets, or a JSON document's lists, by name. Text is one, with no name.
            self.sheets = _sheets(path)
        except BadValue as problem:
            raise self.error(Refusal(problem)) from None

    def choose(self, name: str | None) -> str:
        """The name of the sheet to read: this one, or else the only one that could hold a log."""
        if name is not None:
            if name not in self.sheets:
                raise Refusal(no_such("sheet with data", name, filter(None, self.sheets)))
            return name
        if len(self.sheets) == 1:
            return next(iter(self.sheets))
        numbered = [name for name, sheet in self.sheets.items() if sheet.has_numbers]
        # If no sheet has numbers, the game's events may be words.
        visible = [name for name in numbered or self.sheets if not self.sheets[name].hidden]
        if len(visible) != 1:
            raise Refusal("the log could be in any of these", "sheet")
        return visible[0]

    def error(self, refusal: Refusal) -> BadValue:
        """The error that the user sees. After a blank line, it may show a part of the file."""
        place = f", {refusal.line.place}" if refusal.line else ""
        options = [
            "dice" if self._has_dice and each == "column" else each for each in refusal.options
        ]
        message = "; ".join(
            [f"{self._name}{place}: {refusal}", *(_OPTIONS[each] for each in options)]
        )
        if "sheet" in options:
            message += f"\n\n{_names_shown(self.sheets)}"
        elif self.table and _OPTIONS_THAT_SHOW_ROWS.intersection(refusal.options):
            message += f"\n\n{_rows_shown(self.table.rows_to_show())}"
        return BadValue(message)

    def _copy_of(self, pipe: str | os.PathLike[str]) -> str:
        """Copy a pipe, which can be read only once, to a file that lasts as long as this object."""
        folder = tempfile.mkdtemp(prefix="casino-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        stdin: Any = getattr(sys.stdin, "buffer", sys.stdin or io.BytesIO())
        try:
            with (
                nullcontext(stdin) if pipe == "-" else open(pipe, "rb") as piped,
                open(os.path.join(folder, "log"), "wb") as copy,
            ):
                while chunk := piped.read(1 << 16):
                    copy.write(chunk.encode() if isinstance(chunk, str) else chunk)
                    if copy.tell() > MOST_PIPED:
                        raise BadValue(f"a pipe may bring at most {MOST_PIPED:,} bytes")
        except OSError as error:
            raise CasinoError(f"cannot read {self._name}: {error.strerror or error}") from error
        return copy.name


def _sheets(path: str | os.PathLike[str]) -> dict[str, Sheet]:
    """Step 1: the sheets of a file that are not empty."""
    with open_text(path) as file:
        start = file.read(BLOCK_SIZE).lstrip()
    if start.startswith("PK\x03\x04"):  # a zip archive, as an .xlsx file is
        found = workbook.sheets(path)
    elif not (found := json_rows.sheets(path, start)):
        declared = DECLARATION.search(to_plain_text(start))
        return {"": Text(path, declared[1] if declared else "")}
    return {name: sheet for name, sheet in found.items() if sheet.head} or {"": Sheet([])}


def _names_shown(sheets: dict[str, Sheet]) -> str:
    names = [quote(name) + (" (hidden)" if each.hidden else "") for name, each in sheets.items()]
    return "\n".join(_at_most(names, _SHEETS_SHOWN))


def _rows_shown(rows: list[Row]) -> str:
    """The beginnings of the first rows, under the numbers that ``column=`` gives their cells."""
    rows = rows[:_ROWS_SHOWN]
    places = range(max(row.width for row in rows))
    lines = [["column", *(str(at + 1) for at in places)]]
    for row in rows:
        label = row.line.place if row.line.number else "key"
        lines.append([label, *(_cell_shown(row.cell(at)) for at in places)])
    return as_columns([_at_most(line, 1 + _COLUMNS_SHOWN) for line in lines])


def _cell_shown(cell: str) -> str:
    return "".join(_at_most(list(escape_controls(cell)), _CHARACTERS_SHOWN))


def _at_most(items: list[str], most: int) -> list[str]:
    return items if len(items) <= most else [*items[:most], "..."]
