"""Writing rows to an .xlsx workbook, with numbers as numbers and text as text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from importlib.util import find_spec
from io import BytesIO
from math import isfinite
from typing import IO, Any

from casino.core.errors import CasinoError

#: The rows that a sheet holds, below its heading.
MOST_ROWS = 1_048_575
_MOST_CHARACTERS = 32_767
_MOST_DIGITS = 15
_WAY_OUT = "end the file's name in .csv"

_AMOUNT = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
# The characters that XML cannot hold, and an underscore that would be read as starting an escape.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


class TextCell(str):
    """A user's text as a CSV shows it. A workbook shows the ``original``, which is safe there."""

    original: str


def check_installed() -> None:
    """Refuse if the library that writes workbooks is missing."""
    if find_spec("openpyxl") is None:
        raise CasinoError(f"to write a workbook, pip install 'casino-games[xlsx]', or {_WAY_OUT}")


def check_fits(rows: int) -> None:
    """Refuse more rows than a sheet holds."""
    if rows > MOST_ROWS:
        raise CasinoError(
            f"a workbook's sheet holds {MOST_ROWS:,} rows of results, and this needs more: "
            f"ask for fewer, or {_WAY_OUT}"
        )


class SheetWriter:
    """Takes the rows that a ``csv.writer`` would, and adds them to a sheet."""

    def __init__(self, sheet: Any) -> None:
        from openpyxl.cell import WriteOnlyCell

        self._new_cell = WriteOnlyCell
        self._sheet = sheet
        self._rows_written = 0

    def writerow(self, row: Iterable[object]) -> None:
        """Add a row. The first is the heading."""
        check_fits(self._rows_written)
        self._sheet.append([self._cell(value) for value in row])
        self._rows_written += 1

    def writerows(self, rows: Iterable[Iterable[object]]) -> None:
        """Add each of the rows."""
        for row in rows:
            self.writerow(row)

    def _cell(self, value: object) -> object:
        if value is None or value == "":
            return None
        if isinstance(value, TextCell):
            return self._text_cell(value.original)
        if isinstance(value, float) and isfinite(value):
            return value
        # What is left is the library's own: a word, a count, or an amount written in full.
        text = str(value)
        if _is_amount_that_fits(text):
            return Decimal(text)
        return self._text_cell(text)

    def _text_cell(self, text: str) -> object:
        escaped = _NEEDS_ESCAPE.sub(_escape, text)
        if len(escaped) > _MOST_CHARACTERS:
            raise CasinoError(
                f"a workbook's cell holds {_MOST_CHARACTERS:,} characters, and this needs "
                f"{len(escaped):,}: {_WAY_OUT}"
            )
        cell = self._new_cell(self._sheet, escaped)
        # Otherwise openpyxl takes =1+1 for a formula, and #N/A for an error.
        cell.data_type = "s"
        return cell


def _is_amount_that_fits(text: str) -> bool:
    """Whether the text is an amount, and one that a spreadsheet would not round."""
    if not _AMOUNT.fullmatch(text):
        return False
    return len(Decimal(text).as_tuple().digits) <= _MOST_DIGITS


def _escape(found: re.Match[str]) -> str:
    """A character in the format's own escape, which a spreadsheet turns back: ``_x001B_``."""
    return f"_x{ord(found[0]):04X}_"


@contextmanager
def writing(file: IO[bytes]) -> Iterator[SheetWriter]:
    """A writer for one sheet. The workbook goes to ``file`` if the block ends without an error."""
    from openpyxl import Workbook

    # In this mode, the rows wait in a temporary file rather than in memory.
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"
    try:
        yield SheetWriter(sheet)
    finally:
        sheet.close()
    # If a write fails, openpyxl leaves its archive open, and Python later prints a traceback.
    packed = BytesIO()
    book.save(packed)
    file.write(packed.getvalue())
