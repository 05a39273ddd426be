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
        # An editor, a sync folder or an older release knows nothing of our lock.
        if self._read() not in (self.text, None):
            raise CasinoError(
                f"{self.path} was changed by another program, so this table is not saved; "
                "run the command again to resume from the file"
            )
        files.write_text(self.path, text)
        self.text = text

    def _read(self) -> str | None:
        return files.read_text(self.path, snapshot.MOST_CHARACTERS) if self.path.exists() else None


@contextmanager
def claim(path: Path) -> Iterator[SaveFile]:
    """Keep other games off a save. The system lifts the locks if this one crashes."""
    from filelock import FileLock, Timeout

    if files.descriptor_of(path) is not None or (path.exists() and not path.is_file()):
        raise CasinoError(f"cannot save in {path}: a save needs an ordinary file of its own")
    with ExitStack() as held:
        try:
            for lock in _locks(Path(os.path.realpath(path))):
                # The mode lets the next user take a lock that a crash left lying.
                held.enter_context(FileLock(lock, timeout=0, mode=0o666))
                held.callback(_tidy, lock)
        except Timeout:
            raise CasinoError(
                f"{path} is in use by another 'casino play': quit that one, or save elsewhere"
            ) from None
        except OSError as error:
            raise CasinoError(f"cannot write {path}: {error.strerror or error}") from error
        yield SaveFile(path)


def _locks(save: Path) -> Iterator[Path]:
    """The save itself cannot be the lock, since each move replaces it."""
    beside = os.access(save.parent, os.W_OK) or not save.exists()
    if beside:
        yield save.with_name(f".{save.name}.lock")
    if save.exists() and (not beside or save.stat().st_nlink > 1):
        # Such a file is written in place, so its number is the same under every name.
        found = save.stat()
        yield Path(gettempdir(), f"casino-{found.st_dev}-{found.st_ino}.lock")


def _tidy(lock: Path) -> None:
    with suppress(OSError):
        lock.unlink()
