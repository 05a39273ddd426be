"""Replacing a file with a finished draft, so that only the file's contents change.

Renaming the draft is safest, since a crash cannot leave a rename half done. But the result is a
new file. If it could not have the old file's owner, permissions and hard links, the draft is
copied into the old file instead.
"""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile
from typing import IO

# The errors that mean a directory's entries may not be changed, though its files may be.
_DIRECTORY_LOCKED = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY)


@contextmanager
def drafting(target: Path) -> Iterator[IO[bytes]]:
    """A draft to write to, which becomes ``target`` if the block ends without an error."""
    draft = target.with_name(f".{token_hex(8)}.part")
    file = _create(draft, target)
    if file is None:
        with TemporaryFile() as elsewhere:
            yield elsewhere
            _overwrite(target, elsewhere)
        return

    try:
        with file:
            may_rename = not target.exists() or _make_alike(draft, target)
            yield file
            _sync(file)
        if may_rename and _rename(draft, target):
            return
        with draft.open("rb") as finished:
            _overwrite(target, finished)
    finally:
        draft.unlink(missing_ok=True)


def _create(draft: Path, target: Path) -> IO[bytes] | None:
    """Open a new draft beside the target, or return ``None`` if the directory forbids it."""
    try:
        return draft.open("xb")
    except OSError as error:
        if error.errno in _DIRECTORY_LOCKED and target.exists():
            return None
        raise


def _make_alike(draft: Path, target: Path) -> bool:
    """Give the draft the target's owner and permissions. Returns whether a rename will do."""
    old = target.stat()
    new = draft.stat()
    try:
        # Make the draft private first: the target may be private, and the later steps may fail.
        draft.chmod(0o600)
        if old.st_nlink > 1:
            # After a rename, the target's other hard links would still have the old contents.
            return False
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            shutil.chown(draft, old.st_uid, old.st_gid)
        shutil.copystat(target, draft)
    except OSError:
        return False
    return True


def _rename(draft: Path, target: Path) -> bool:
    """Rename the draft to the target. Returns ``False`` if the directory forbids it."""
    try:
        draft.replace(target)
    except OSError as error:
        if error.errno in _DIRECTORY_LOCKED and target.exists():
            return False
        raise
    return True


def _overwrite(target: Path, draft: IO[bytes]) -> None:
    """Copy the draft into the file itself, and put the old contents back if that fails."""
    if not os.access(target, os.R_OK):
        # A file that cannot be read cannot be backed up.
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
    """Write all of ``source`` over the contents of an existing file."""
    source.seek(0)
    # The file is not emptied first, so even a full disk has room to put the old contents back.
    with open(target, "wb", opener=_open_without_emptying) as file:
        shutil.copyfileobj(source, file)
        file.truncate()
        _sync(file)


def _open_without_emptying(path: str, flags: int) -> int:
    return os.open(path, flags & ~(os.O_CREAT | os.O_TRUNC))


def _sync(file: IO[bytes]) -> None:
    """Wait until what was written is on the disk."""
    file.flush()
    os.fsync(file.fileno())
