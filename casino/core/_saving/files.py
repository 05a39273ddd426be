"""Reading text as editors and spreadsheets save it, and writing it safely."""

import codecs
import csv
import io
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TextIO

from casino.core._saving import drafts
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
    check_writable(path)
    with _naming(path), _writer(Path(path)) as file:
        yield file


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a file that is read-only, even to root, whom the system would allow."""
    with _naming(path):
        if not os.path.isfile(path) or descriptor_of(path) is not None:
            return
        if not os.stat(path).st_mode & 0o222:
            raise CasinoError(f"cannot write {path}: it is read-only")
        # A rename asks only the folder's leave, so ask the file's.
        os.close(os.open(path, os.O_WRONLY))


def descriptor_of(path: str | os.PathLike[str]) -> int | None:
    """The open stream that a path stands for: standard output or error, or ``/dev/fd/N``."""
    for descriptor in (1, 2):
        with suppress(OSError):
            stream = os.fstat(descriptor)
            # On Windows, every pipe and device has the number 0.
            if stream.st_ino and os.path.samestat(stream, os.stat(path)):
                return descriptor
    link = Path(path)
    if not link.exists():
        return None
    while link.parent.resolve() != Path("/dev/fd").resolve():
        if not link.is_symlink():
            return None
        link = link.parent / link.readlink()
    return int(link.name) if link.name.isdigit() else None


@contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CasinoError(f"cannot write {path}: {error.strerror or error}") from error


def _writer(path: Path) -> AbstractContextManager[IO[bytes]]:
    if (descriptor := descriptor_of(path)) is not None:
        # Opened afresh, it would be emptied, and what is printed next would land on top.
        for printed in filter(None, (sys.stdout, sys.stderr)):
            printed.flush()
        return open(descriptor, "wb", closefd=False)
    if path.exists() and not path.is_file():
        # A pipe or a device is written to, never replaced.
        return path.open("wb")
    return drafts.drafting(Path(os.path.realpath(path)))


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
