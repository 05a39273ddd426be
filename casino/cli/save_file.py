"""The file of ``casino play --save``, which one game at a time may use."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir

from casino.core import CasinoError
from casino.core._saving import files, snapshot


class SaveFile:
    """A save that is never written over what another program has put there."""

    def __init__(self, path: Path) -> None:
        self.path = path
        #: What this game last read or wrote; ``None`` if there is no file yet.
        self.text = self._read()

    def write(self, text: str) -> None:
        """Replace the save, unless another program has changed it since this game last did."""
        # The lock does not stop an editor, a sync folder or an older release.
        if self._read() not in (self.text, None):
            raise CasinoError(
                f"{self.path} was changed by another program, so this table is not saved; "
                "run the command again to resume from the file"
            )
        files.write_text(self.path, text)
        self.text = text

    def _read(self) -> str | None:
        if not self.path.exists():
            return None
        return files.read_text(self.path, snapshot.MOST_CHARACTERS)


@contextmanager
def claim(path: Path) -> Iterator[SaveFile]:
    """Lock a save against other games. The operating system unlocks it if this game crashes."""
    from filelock import FileLock, Timeout

    is_open_stream = files.descriptor_of(path) is not None
    is_special_file = path.exists() and not path.is_file()
    if is_open_stream or is_special_file:
        raise CasinoError(f"cannot save in {path}: a save needs an ordinary file of its own")
    with ExitStack() as held:
        try:
            for lock in _locks(Path(os.path.realpath(path))):
                # The mode lets the next user take a lock file that was left by a crash.
                held.enter_context(FileLock(lock, timeout=0, mode=0o666))
                held.callback(_remove_lock, lock)
        except Timeout:
            raise CasinoError(
                f"{path} is in use by another 'casino play': quit that one, or save elsewhere"
            ) from None
        except OSError as error:
            raise CasinoError(f"cannot write {path}: {error.strerror or error}") from error
        yield SaveFile(path)


def _locks(save: Path) -> Iterator[Path]:
    """The lock files for a save. The save cannot be its own lock, since each move replaces it."""
    can_lock_beside = os.access(save.parent, os.W_OK) or not save.exists()
    if can_lock_beside:
        yield save.with_name(f".{save.name}.lock")
    if not save.exists():
        return
    status = save.stat()
    has_hard_links = status.st_nlink > 1
    if has_hard_links or not can_lock_beside:
        # Such a save is written in place, so its inode number identifies it under every name.
        yield Path(gettempdir(), f"casino-{status.st_dev}-{status.st_ino}.lock")


def _remove_lock(lock: Path) -> None:
    with suppress(OSError):
        lock.unlink()
