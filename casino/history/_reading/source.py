"""Loading a file or a pipe as rows of cells, whether it holds text, JSON or a workbook."""

import io
import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable

from casino.core._saving.files import open_text
from casino.core.errors import BadValue, CasinoError, no_such, quote
from casino.history._reading import json_rows, workbook
from casino.history._reading.refusal import Refusal
from casino.history._reading.sheet import Sheet, to_plain_text
from casino.history._reading.text import BLOCK_SIZE, DECLARATION, Text
from casino.history.lines import Line

MOST_PIPED = 1_000_000_000


class Source:
    """The file that a log is read from. Its format is detected from its content, not its name."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise BadValue(f"a log is given by its path, not as {quote(path)}")
        self._name = "standard input" if path == "-" else str(path)
        if path != "-" and os.path.isdir(path):
            raise self.fault("this is a directory; give one file in it")
        try:
            if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
                path = self._copy_of(path)
            #: A workbook's sheets, or a JSON document's lists, by name. Text is one, with no name.
            self.sheets = _sheets(path)
        except BadValue as problem:
            raise self.fault(problem) from None

    def choose(self, name: str | None) -> str:
        """The name of the sheet to read: this one, or the only one."""
        if name is not None and name not in self.sheets:
            raise Refusal(no_such("sheet with numbers", name, filter(None, self.sheets)))
        if name is None and len(self.sheets) > 1:
            names = ", ".join(map(quote, list(self.sheets)[:10]))
            raise Refusal(f"a log could be in any of {names}", "sheet")
        return name or next(iter(self.sheets))

    def fault(self, problem: object, line: Line | None = None) -> BadValue:
        """The error that the user sees: the file, the line if it is known, and the problem."""
        if line:
            return BadValue(f"{self._name}, {line.place}: {problem}")
        return BadValue(f"{self._name}: {problem}")

    def _copy_of(self, pipe: str | os.PathLike[str]) -> str:
        """Copy a pipe, which can be read only once, to a file that lasts as long as this object."""
        folder = tempfile.mkdtemp(prefix="casino-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        try:
            with open(os.path.join(folder, "log"), "wb") as copy:
                if pipe == "-":
                    stdin = sys.stdin or io.BytesIO()
                    _copy(getattr(stdin, "buffer", stdin).read, copy)
                else:
                    with open(pipe, "rb") as piped:
                        _copy(piped.read, copy)
        except OSError as error:
            raise CasinoError(f"cannot read {self._name}: {error.strerror or error}") from error
        return copy.name


def _copy(read: Callable[[int], bytes | str], copy: io.BufferedWriter) -> None:
    while chunk := read(1 << 16):
        if isinstance(chunk, str):
            chunk = chunk.encode()
        copy.write(chunk)
        if copy.tell() > MOST_PIPED:
            raise BadValue(f"a pipe may bring at most {MOST_PIPED:,} bytes")


def _sheets(path: str | os.PathLike[str]) -> dict[str, Sheet]:
    with open_text(path) as file:
        start = file.read(BLOCK_SIZE).lstrip()
    if start.startswith("PK\x03\x04"):  # a zip archive, as an .xlsx file is
        return _with_numbers(workbook.sheets(path))
    if found := json_rows.sheets(path, start):
        return _with_numbers(found)
    declared = DECLARATION.search(to_plain_text(start))
    delimiter = declared[1] if declared else ""
    return {"": Text(path, delimiter)}


def _with_numbers(sheets: dict[str, Sheet]) -> dict[str, Sheet]:
    """The sheets that hold numbers; or else any that hold words, as a game's events may be."""
    filled = {name: sheet for name, sheet in sheets.items() if sheet.head}
    numbers = {name: sheet for name, sheet in filled.items() if sheet.has_numbers}
    return numbers or filled or {"": Sheet([])}
