"""Step 1 for an .xlsx workbook, and the signs that a spreadsheet has spoilt its events."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from os import PathLike
from typing import IO, Any

from casino.core.errors import BadValue, CasinoError
from casino.history._reading.cells import UNCALCULATED, Refusal, Row, Sheet, row_of
from casino.history._reading.notation import Notation
from casino.history.lines import Line

MOST_UNPACKED = 100_000_000
MOST_CELLS = 5_000_000
RECALCULATE = "open the workbook in a spreadsheet, have it recalculate, and save it"

# The namespace of Excel's "Strict Open XML Spreadsheet", in which openpyxl finds no sheets.
_STRICT = b"http://purl.oclc.org/ooxml/"
# What a number format shows as it stands: "text", \x and [$-409].
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^]]*\]')
_PAIR = re.compile(r"[1-6] ?[-/] ?[1-6]")


class ZeroFormula(str):
    """The cell of a formula that was saved as 0, as XlsxWriter saves every formula."""


class DateLikeRoll(str):
    """The cell of a date that a spreadsheet could have made of a roll such as 3-4."""


class Worksheet(Sheet):
    """A sheet whose cells may be of the two classes above."""


def sheets(path: str | PathLike[str]) -> dict[str, Sheet]:
    """The sheets, by name."""
    try:
        with open(path, "rb") as file, warnings.catch_warnings():
            # openpyxl warns about styles and extensions, which matter only when saving.
            warnings.simplefilter("ignore")
            _check_archive(file)
            return dict(_read(file))
    except CasinoError:
        raise
    except ImportError:
        raise CasinoError(
            f"{path} is a workbook: pip install 'casino-games[xlsx]', or save it as CSV"
        ) from None
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise BadValue(
            f"this is no .xlsx workbook that can be read ({type(error).__name__}); save it as CSV"
        ) from error


def check_events(rows: list[Row], notation: Notation) -> None:
    """Refuse a sheet whose events are lost. These rows have only the cells that are read."""
    events = [cell for row in rows for cell in row.cells if notation.has_event(cell)]
    if events and all(isinstance(cell, ZeroFormula) for cell in events):
        cause = f"all of the {notation.noun} are formulas saved as 0, which were never calculated"
        raise Refusal(f"{cause}; {RECALCULATE}")
    if not notation.has_dice:
        return
    # A real date has a column of its own, or stands among rolls that are not written as 3-4.
    columns_of_pairs = {
        at for row in rows for at, cell in enumerate(row.cells) if _PAIR.fullmatch(cell)
    }
    one_row_of_pairs = columns_of_pairs and len(rows) == 1
    for row in rows:
        for at, cell in enumerate(row.cells):
            among_rolls = at in columns_of_pairs or (one_row_of_pairs and at > 0) or not events
            if isinstance(cell, DateLikeRoll) and among_rolls:
                raise Refusal(
                    f"the date {cell} stands among the rolls, and a spreadsheet turns 3-4 into "
                    "such a date; format the cells as text and enter those rolls again, or show "
                    "a real date with its year",
                    line=row.line,
                )


def _check_archive(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file) as packed:
        if sum(part.file_size for part in packed.infolist()) > MOST_UNPACKED:
            raise BadValue(f"it unpacks to more than the limit of {MOST_UNPACKED:,} bytes")
        if "xl/workbook.xml" in packed.namelist() and _STRICT in packed.read("xl/workbook.xml"):
            raise BadValue(
                'this is a "Strict Open XML Spreadsheet", which cannot be read; save it as an '
                'ordinary "Excel Workbook (.xlsx)", or as CSV'
            )


def _read(file: IO[bytes]) -> Iterator[tuple[str, Sheet]]:
    """Yield the name and the rows of each sheet.

    The workbook is opened twice, because openpyxl gives either saved values or formulas. Both are
    needed to tell an empty cell, or a 0, from a formula that was never calculated.
    """
    import defusedxml  # noqa: F401  # openpyxl refuses XML entities only if this is installed
    from openpyxl import load_workbook

    cells_left = MOST_CELLS
    with (
        closing(load_workbook(file, read_only=True, data_only=True)) as values,
        closing(load_workbook(file, read_only=True)) as formulas,
    ):
        for shown, typed in zip(values.worksheets, formulas.worksheets, strict=True):
            rows = []
            for number, both in enumerate(zip(_cells(shown), _cells(typed), strict=True), 1):
                cells_left -= len(both[0]) or 1
                if cells_left < 0:
                    raise BadValue(f"it has more than the limit of {MOST_CELLS:,} cells")
                texts = list(map(_text, *both))
                if any(map(str.strip, texts)):
                    row = row_of(Line(number, ""), texts)
                    rows.append(Row(row.line, list(map(_marked, row.cells, *both))))
            sheet = Worksheet(rows)
            sheet.hidden = shown.sheet_state != "visible"
            yield shown.title, sheet


def _cells(sheet: Any) -> Any:
    # Some programs state too small a size, which would cut the log short.
    sheet.reset_dimensions()
    return sheet.iter_rows()


def _text(shown: Any, typed: Any) -> str:
    """The text of a cell, from its saved value (``shown``) and its formula (``typed``)."""
    value = shown.value
    if value is None:
        return UNCALCULATED if typed.data_type == "f" and shown.data_type == "n" else ""
    if isinstance(value, datetime):
        if shown.number_format in ("d-mmm", "dd-mmm"):
            # Excel turns 3-7 into such a date. Written in full, it would be taken for a heading.
            return f"{value:%d-%b}"
        if value.time() == time():
            return str(value.date())
    if value == 0 and shown.number_format in ("00", "000"):
        return str(shown.number_format)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def _marked(text: str, shown: Any, typed: Any) -> str:
    """The text of a cell, in the class that says why it may not be what it seems."""
    value = shown.value
    if typed.data_type == "f" and value == 0:
        return ZeroFormula(text)
    if isinstance(value, datetime) and max(value.day, value.month) <= 6:
        codes = set(_LITERAL.sub("", shown.number_format).lower())
        shows_year_or_time = codes & set("yhs")
        if "d" in codes and not shows_year_or_time:
            return DateLikeRoll(text)
    return text
