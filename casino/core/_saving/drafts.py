"""Putting a finished draft in a file's place, so that only the contents change.

A rename is safest, since no crash can leave it half done. But it makes a new file: where that
could not pass for the old one, the draft is copied over the old one instead.
"""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile
from typing import IO

#: How the system says that a folder's entries may not be changed, though its files may.
FORBIDDEN = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY)
_FRESH = os.O_CREAT | os.O_TRUNC


@contextmanager
def drafting(target: Path) -> Iterator[IO[bytes]]:
    """A draft to write to, which becomes ``target`` if nothing goes wrong."""
    draft = target.with_name(f".{token_hex(8)}.part")
    with ExitStack() as cleanup:
        try:
            file = draft.open("xb")
        except OSError as error:
            if error.errno not in FORBIDDEN or not target.exists():
                raise
            elsewhere = cleanup.enter_context(TemporaryFile())
        else:
            cleanup.callback(draft.unlink, missing_ok=True)
            with file:
                alike = not target.exists() or _make_alike(draft, target)
                yield file
                _sync(file)
            if not (alike and _rename(draft, target)):
                _overwrite(target, cleanup.enter_context(draft.open("rb")))
            return
        yield elsewhere
        _overwrite(target, elsewhere)


def _make_alike(draft: Path, target: Path) -> bool:
    """Give the draft the target's owner and permissions. Can it now pass for the target?"""
    old, new = target.stat(), draft.stat()
    try:
        # The file may be private, and the rest may fail.
        draft.chmod(0o600)
        if old.st_nlink > 1:
            return False
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            shutil.chown(draft, old.st_uid, old.st_gid)
        shutil.copystat(target, draft)
    except OSError:
        return False
    return True


def _rename(draft: Path, target: Path) -> bool:
    try:
        draft.replace(target)
    except OSError as error:
        if error.errno not in FORBIDDEN or not target.exists():
            raise
        return False
    return True


def _overwrite(target: Path, draft: IO[bytes]) -> None:
    """Copy the draft into the file itself, and put the old contents back if that fails."""
    if not os.access(target, os.R_OK):
        _copy(draft, target)
        return
    with TemporaryFile() as backup:
        with target.open("rb") as old:
            shutil.copyfileobj(old, backup)
        backup.flush()
        try:
            _copy(draft, target)
        except BaseException:
            _copy(backup, target)
            raise


def _copy(source: IO[bytes], target: Path) -> None:
    source.seek(0)
    # The file is not emptied first, so even a full disk has room to put the old one back.
    with open(target, "wb", opener=lambda name, flags: os.open(name, flags & ~_FRESH)) as file:
        shutil.copyfileobj(source, file)
        file.truncate()
        _sync(file)


def _sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
