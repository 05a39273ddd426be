"""A log as numbered lines of plain text, one at a time."""

import os
import re
from collections.abc import Iterator
from functools import partial

from casino.core._saving.files import open_text
from casino.core.errors import BadValue, quote
from casino.history.lines import Line

#: Room for half a million events on one line, each as long as ``17 black, ``.
LONGEST_LINE = 5_000_000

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
_BLANK = re.compile(r"""[\s,;|"]*""")
_EXCEL_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)


class Source:
    """A file that can be read more than once: first for its form, then for its events."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise BadValue(f"a log is given by its path, not as {quote(path)}")
        self.path = path
        #: The separator that the file declares, in Excel's way: ``sep=;``.
        self.separator: str | None = None
        if os.path.isdir(path):
            raise self.fault("this is a directory; give one file in it")
        if os.path.exists(path) and not os.path.isfile(path):
            raise self.fault("a log is read twice, so it cannot be a pipe or a device")

    def __iter__(self) -> Iterator[Line]:
        """The lines that hold something."""
        with open_text(self.path) as file:
            for number, raw in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), 1):
                text = self._cleaned(number, raw.removesuffix("\n"))
                if declared := _EXCEL_SEPARATOR.fullmatch(text):
                    self.separator = declared[1]
                elif not _BLANK.fullmatch(text):
                    yield Line(number, text)

    def fault(self, problem: object, line: int | None = None) -> BadValue:
        """The error to raise: what is wrong, and where."""
        return BadValue(f"{self.path}{f', line {line}' if line else ''}: {problem}")

    def _cleaned(self, number: int, text: str) -> str:
        if _BINARY.search(text):
            raise self.fault("this is not a text file; from a spreadsheet, save it as CSV")
        if len(text) > LONGEST_LINE:
            raise self.fault(
                f"longer than the limit of {LONGEST_LINE:,} characters; break it into lines", number
            )
        # Tabs stay, for they may stand for empty cells. Ctrl-Z ends an old DOS file.
        return (text if text.isascii() else text.translate(_TO_ASCII)).strip(" \x1a")
