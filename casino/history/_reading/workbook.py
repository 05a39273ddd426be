"""The sheets of an .xlsx workbook as rows of cells."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from os import PathLike
from typing import IO, Any

from casino.core.errors import BadValue, CasinoError
from casino.history._reading.sheet import UNCALCULATED, Sheet, row_of
from casino.history.lines import Line

MOST_UNPACKED = 100_000_000
MOST_CELLS = 5_000_000


def sheets(path: str | PathLike[str]) -> dict[str, Sheet]:
    """The sheets, by name."""
    try:
        with open(path, "rb") as file, warnings.catch_warnings():
            # openpyxl warns about styles and extensions, which matter only when saving.
            warnings.simplefilter("ignore")
            with zipfile.ZipFile(file) as packed:
                if sum(part.file_size for part in packed.infolist()) > MOST_UNPACKED:
                    raise BadValue(f"it unpacks to more than the limit of {MOST_UNPACKED:,} bytes")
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


def _read(file: IO[bytes]) -> Iterator[tuple[str, Sheet]]:
    """Yield the name and the rows of each sheet.

    The workbook is opened twice, because openpyxl gives either saved values or formulas. Both are
    needed to tell an empty cell from a formula that was never calculated.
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
            for number, row in enumerate(zip(_cells(shown), _cells(typed), strict=True), 1):
                cells_left -= len(row[0]) or 1
                if cells_left < 0:
                    raise BadValue(f"it has more than the limit of {MOST_CELLS:,} cells")
                cells = list(map(_text, *row))
                if any(map(str.strip, cells)):
                    rows.append(row_of(Line(number, ""), cells))
            yield shown.title, Sheet(rows)


def _cells(sheet: Any) -> Any:
    # Some programs state too small a size, which would cut the log short.
    sheet.reset_dimensions()
    return sheet.iter_rows()


def _text(shown: Any, typed: Any) -> str:
    """The text of a cell, from its saved value (``shown``) and its formula (``typed``)."""
    value = shown.value
    if value is None:
        if typed.data_type == "f" and shown.data_type == "n":
            return UNCALCULATED
        return ""

    if isinstance(value, datetime):
        if shown.number_format in ("d-mmm", "dd-mmm"):
            # Excel turns 3-4 into such a date. Written in full, it would be taken for a heading.
            return f"{value:%d-%b}"
        if value.time() == time():
            return str(value.date())
    if value == 0 and shown.number_format in ("00", "000"):
        return str(shown.number_format)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
