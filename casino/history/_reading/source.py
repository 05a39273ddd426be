"""Any log as numbered lines of plain text: a text file, JSON, a workbook or a pipe."""

import io
import os
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from casino.core._saving.files import open_text
from casino.core.errors import BadValue, CasinoError, no_such, quote
from casino.history._reading import json_rows, workbook
from casino.history._reading.advice import Refusal
from casino.history.lines import Line, Record

#: Room for half a million events on one line, each as long as ``17 black, ``.
LONGEST_LINE = 5_000_000
MOST_PIPED = 1_000_000_000
_BLOCK = 8192

# What word processors and web pages put in place of the plain characters.
_TO_ASCII = str.maketrans(
    dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", "")
    | {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full width
)
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]|^%PDF-")
_EXCEL_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)

Rows = Iterable[tuple[int, Sequence[str]]]


class Source:
    """A file that can be read more than once: first for its form, then for its events.

    The cells of JSON and of workbooks come with tabs between them, so one set of rules reads all.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise BadValue(f"a log is given by its path, not as {quote(path)}")
        self.name = "standard input" if path == "-" else str(path)
        #: The separator that the file declares, in Excel's way: ``sep=;``.
        self.separator: str | None = None
        #: A workbook's sheets, or the lists in a JSON document, that hold numbers.
        self.sheets: Mapping[str, Rows] = {}
        #: The one of those that is read.
        self.sheet = ""
        self._kind = Line
        self._path = path
        if path != "-" and os.path.isdir(path):
            raise self.fault("this is a directory; give one file in it")
        try:
            if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
                self._keep_a_copy()
            self._find_sheets()
        except BadValue as problem:
            raise self.fault(problem) from None

    def choose(self, sheet: str | None) -> None:
        """Turn to this sheet, or to the only one."""
        if sheet is not None and sheet not in self.sheets:
            raise self.fault(no_such("sheet with numbers", sheet, self.sheets))
        if sheet is None and len(self.sheets) > 1:
            names = ", ".join(map(quote, list(self.sheets)[:10]))
            raise self.fault(f"there are numbers in each of {names}", ways=["sheet"])
        self.sheet = sheet or next(iter(self.sheets), "")

    def __iter__(self) -> Iterator[Line]:
        return self.lines(lambda number, block: False)

    def lines(self, shortcut: Callable[[int, str], bool]) -> Iterator[Line]:
        """The lines that hold something, less the blocks of text that ``shortcut`` takes."""
        if self.sheets:
            yield from self._tabbed(self.sheets[self.sheet])
            return
        with open_text(self._path) as file:
            number = 1
            while block := file.read(_BLOCK) + file.readline(LONGEST_LINE + 1):
                if not shortcut(number, block):
                    raw = enumerate(block.split("\n"), number)
                    yield from filter(None, (self.line(*each) for each in raw))
                number += block.count("\n")

    def line(self, number: int, text: str) -> Line | None:
        """A line in plain characters, unless it is blank."""
        if _BINARY.search(text):
            raise self.fault("this is not a text file; from a spreadsheet, save it as CSV or .xlsx")
        if len(text) > LONGEST_LINE:
            raise self.fault(
                f"longer than the limit of {LONGEST_LINE:,} characters; break it into lines",
                self._kind(number, ""),
            )
        # Tabs stay, for they may stand for empty cells. Ctrl-Z ends an old DOS file.
        text = (text if text.isascii() else text.translate(_TO_ASCII)).strip(" \x1a")
        if declared := _EXCEL_SEPARATOR.fullmatch(text):
            self.separator = declared[1]
            return None
        return self._kind(number, text) if text.strip(' \t,;|"').strip() else None

    def fault(self, problem: object, line: Line | None = None, ways: Sequence[str] = ()) -> Refusal:
        """The error to raise: what is wrong, where, and which options might help."""
        ways = [*(problem.ways if isinstance(problem, Refusal) else ()), *ways]
        where = f", {line.place}" if line else ""
        word = problem.word if isinstance(problem, Refusal) else ""
        return Refusal(f"{self.name}{where}: {problem}", *ways, word=word)

    def _tabbed(self, rows: Rows) -> Iterator[Line]:
        try:
            for number, cells in rows:
                plain = (" ".join(cell.replace('"', "'").split()) for cell in cells)
                if line := self.line(number, "\t".join(plain).rstrip("\t")):
                    yield line
        except json_rows.BadRecord as problem:
            raise self.fault(problem) from None

    def _find_sheets(self) -> None:
        with open_text(self._path) as file:
            start = file.read(_BLOCK).lstrip()
        if start.startswith("PK\x03\x04"):
            self.sheets = workbook.sheets(self._path)
        elif json_rows.is_json_lines(start):
            self.sheets = {"": json_rows.JsonLines(self._path)}
        elif start.startswith(("[", "{")):
            self.sheets = json_rows.lists(self._path)
            self._kind = Record if self.sheets else Line
        self.separator = "\t" if self.sheets else None

    def _keep_a_copy(self) -> None:
        """A pipe can be read only once, so it goes to a file that lasts as long as this does."""
        folder = tempfile.mkdtemp(prefix="casino-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        piped, self._path = self._path, os.path.join(folder, "log")
        try:
            with open(self._path, "wb") as copy:
                if piped == "-":
                    _copy(getattr(sys.stdin, "buffer", sys.stdin or io.BytesIO()).read, copy)
                else:
                    with open(piped, "rb") as pipe:
                        _copy(pipe.read, copy)
        except OSError as error:
            raise CasinoError(f"cannot read {self.name}: {error.strerror or error}") from error


def _copy(read: Callable[[int], bytes | str], copy: io.BufferedWriter) -> None:
    while chunk := read(1 << 16):
        copy.write(chunk.encode() if isinstance(chunk, str) else chunk)
        if copy.tell() > MOST_PIPED:
            raise BadValue(f"a pipe may bring at most {MOST_PIPED:,} bytes")
