"""Reading a text file in any common encoding, and writing a file all at once or not at all."""

import codecs
import csv
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TextIO

from casino.core._saving import drafts, workbook
from casino.core.errors import BadValue, CasinoError

_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
    "cp1252",
)
#: How many bytes are examined to find an encoding.
_SAMPLE_SIZE = 1 << 16
# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")
_ANY_WRITE_PERMISSION = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_STDOUT = 1
_STDERR = 2


# Reading.


def encoding_of(start: bytes) -> str:
    """The encoding of a text that begins with these bytes: UTF-8, -16 or -32, or Windows-1252."""
    import chardet

    found = chardet.detect(start, include_encodings=_ENCODINGS, max_bytes=_SAMPLE_SIZE)["encoding"]
    # A text that starts in ASCII may go on in UTF-8. None means many control characters.
    if found is None or found == "ascii":
        return "utf-8"
    return found


@contextmanager
def open_text(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """Stream a text file, whatever its encoding and line ends. A bad byte reads as U+FFFD."""
    try:
        # The buffer is longer than the sample, so chardet can tell that the text goes on.
        with open(os.fspath(path), "rb", buffering=2 * _SAMPLE_SIZE) as raw:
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


# Writing.


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Open a file to write. Any old file is replaced only if the block ends without an error."""
    check_writable(path)
    with _as_casino_error(path), _writer(Path(path)) as file:
        yield file


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a read-only file. The system would let root write to one, but this does not."""
    with _as_casino_error(path):
        if not os.path.isfile(path) or descriptor_of(path) is not None:
            return
        if not os.stat(path).st_mode & _ANY_WRITE_PERMISSION:
            raise CasinoError(f"cannot write {path}: it is read-only")
        # Renaming checks only the directory's permissions, so check the file's too.
        os.close(os.open(path, os.O_WRONLY))


def descriptor_of(path: str | os.PathLike[str]) -> int | None:
    """The file descriptor of a path that is standard output, standard error or ``/dev/fd/N``."""
    for descriptor in (_STDOUT, _STDERR):
        with suppress(OSError):
            stream = os.fstat(descriptor)
            # On Windows, every pipe and device has the inode number 0, so they all look the same.
            if stream.st_ino and os.path.samestat(stream, os.stat(path)):
                return descriptor
    link = Path(path)
    if not link.exists():
        return None
    # Follow symbolic links one at a time, to see whether one of them is in /dev/fd.
    while link.parent.resolve() != Path("/dev/fd").resolve():
        if not link.is_symlink():
            return None
        link = link.parent / link.readlink()
    return int(link.name) if link.name.isdigit() else None


@contextmanager
def _as_casino_error(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn a failure to write into a ``CasinoError`` that names the file."""
    try:
        yield
    except BrokenPipeError:
        # The reader has stopped reading, as head does. That is no fault of the file's.
        raise
    except OSError as error:
        raise CasinoError(f"cannot write {path}: {error.strerror or error}") from error


def _writer(path: Path) -> AbstractContextManager[IO[bytes]]:
    """The right way to write to a path: an open stream, a device, or an ordinary file."""
    descriptor = descriptor_of(path)
    if descriptor is not None:
        # Opening the path again would empty it, and later printing would overwrite this output.
        for stream in (sys.stdout, sys.stderr):
            if stream:
                stream.flush()
        return open(descriptor, "wb", closefd=False)
    if path.exists() and not path.is_file():
        # A pipe or a device is written to, never replaced.
        return path.open("wb")
    return drafts.drafting(Path(os.path.realpath(path)))


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write a whole file, in UTF-8."""
    with replacing(path) as file:
        file.write(text.encode())


@dataclass(frozen=True)
class WorkbookPath:
    """A path that asks :func:`writing_csv` for the same rows as a workbook. A name never does."""

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)


@contextmanager
def writing_csv(path: str | os.PathLike[str]) -> Iterator[Any]:
    """A CSV writer for a whole file, in UTF-8. Pass a user's text through :func:`text_cell`."""
    if isinstance(path, WorkbookPath):
        with replacing(path.path) as file, workbook.writing(file) as sheet:
            yield sheet
    else:
        with replacing(path) as file:
            yield csv.writer(codecs.getwriter("utf-8")(file))


def text_cell(text: str) -> str:
    """A user's text for :func:`writing_csv`, such that no spreadsheet runs it as a formula."""
    if text.lstrip().startswith(_FORMULA_STARTS) or text[:1].isspace():
        cell = workbook.TextCell("'" + text)
    else:
        cell = workbook.TextCell(text)
    cell.original = text
    return cell
