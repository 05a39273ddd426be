"""Reading text as editors and spreadsheets save it, and writing it safely."""

import codecs
import csv
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import IO, Any, TextIO

from casino.core.errors import BadValue, CasinoError

# UTF-32's mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SNIFFED = 1 << 16


def encoding_of(start: bytes) -> str:
    """The encoding of a file that begins so: UTF-8, -16 or -32, or else Windows' own."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    for zeros, encoding in ((start[1:40:2], "utf-16-le"), (start[0:40:2], "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2:
            return encoding
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8-sig"


@contextmanager
def open_text(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """Stream a text file, whatever its encoding and line ends. A bad byte reads as U+FFFD."""
    try:
        with open(os.fspath(path), "rb", buffering=_SNIFFED) as raw:
            assert isinstance(raw, io.BufferedReader)
            with io.TextIOWrapper(raw, encoding_of(raw.peek()), errors="replace") as text:
                yield text
    except OSError as error:
        raise CasinoError(f"cannot read {path}: {error.strerror or error}") from error


def read_text(path: str | os.PathLike[str], most: int) -> str:
    """A whole text file of at most ``most`` characters."""
    with open_text(path) as file:
        text = file.read(most + 1)
    if len(text) > most:
        raise BadValue(f"{path} is longer than the limit of {most:,} characters")
    return text


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Write a file all at once or not at all: until the end, the old one stands."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{token_hex(8)}.part")
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A pipe or a device is written to, never replaced.
            with open(path, "wb") as file:
                yield file
            return
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CasinoError(f"cannot write {path}: {error.strerror or error}") from error


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


@contextmanager
def writing_csv(path: str | os.PathLike[str]) -> Iterator[Any]:
    with replacing(path) as file:
        yield csv.writer(codecs.getwriter("utf-8")(file))


def text_cell(text: str) -> str:
    """A user's text for a CSV, such that no spreadsheet runs it as a formula."""
    return (
        "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) or text[:1].isspace() else text
    )
