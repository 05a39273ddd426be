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
            # They are about styles and extensions, which would matter only to saving it again.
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
                if any(map(str.strip, cells := list(map(_text, *row)))):
                    rows.append(row_of(Line(number, ""), cells))
            yield shown.title, Sheet(rows)


def _cells(sheet: Any) -> Any:
    # Some programs state too small a size, which would cut the log short.
    sheet.reset_dimensions()
    return sheet.iter_rows()


def _text(shown: Any, typed: Any) -> str:
    value = shown.value
    if value is None:
        return UNCALCULATED if typed.data_type == "f" and shown.data_type == "n" else ""
    if isinstance(value, datetime) and shown.number_format in ("d-mmm", "dd-mmm"):
        return f"{value:%d-%b}"  # what Excel makes of 3-4, which must not pass for a heading
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if value == 0 and shown.number_format in ("00", "000"):
        return str(shown.number_format)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
