import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from casino.core import CasinoError
from casino.core._saving import files

unix = pytest.mark.skipif(os.name != "posix", reason="Unix permissions")
root = pytest.mark.skipif(os.name != "posix" or os.getuid(), reason="only root can change owners")
NOBODY = 65534
AS_A_USER = f"""
import os, resource, sys
from casino.core._saving import files
if os.getuid() == 0:
    os.setgroups([]); os.setgid({NOBODY}); os.setuid({NOBODY})
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
files.write_text(*sys.argv[1:])
"""


@pytest.fixture
def path():
    """A file in a folder that, unlike ``tmp_path``, another user can reach."""
    with TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        path = Path(folder, "rows.csv")
        path.write_text("old rows")
        path.chmod(0o666)
        yield path


def write_as_a_user(path, text):
    command = [sys.executable, "-c", AS_A_USER, path, text]
    return subprocess.run(command, capture_output=True, text=True).stderr


def identity(path):
    found = path.stat()
    return found.st_uid, found.st_gid, found.st_mode, found.st_nlink


def test_a_read_only_file_is_refused(path):
    path.chmod(0o444)
    with pytest.raises(CasinoError, match=r"rows\.csv: it is read-only"):
        files.write_text(path, "new")
    assert path.read_text() == "old rows"


@root
def test_a_file_that_only_its_owner_may_write_is_refused(path):
    path.chmod(0o644)
    assert "Permission denied" in write_as_a_user(path, "new")
    assert path.read_text() == "old rows"


@root
def test_root_leaves_a_file_with_its_owner(path):
    os.chown(path, NOBODY, NOBODY - 1)
    path.chmod(0o640)
    before = identity(path)
    files.write_text(path, "new")
    assert (identity(path), path.read_text()) == (before, "new")


@unix
@pytest.mark.parametrize("mode", [0o666, 0o622])
@pytest.mark.parametrize("folder", [0o777, 0o1777, 0o555])
def test_a_writable_file_is_saved_whole_or_not_at_all_in_any_folder(path, folder, mode):
    path.chmod(mode)
    path.parent.chmod(folder)
    before = identity(path)
    assert "File too large" in write_as_a_user(path, "x" * 2000)
    assert path.read_text() == "old rows"
    assert write_as_a_user(path, "new") == ""
    assert (identity(path), path.read_text()) == (before, "new")
    assert list(path.parent.iterdir()) == [path]


@unix
@pytest.mark.parametrize("link", [Path.hardlink_to, Path.symlink_to])
def test_links_survive(path, link):
    link(other := path.with_name("other.csv"), path)
    files.write_text(other, "new")
    assert path.read_text() == "new"
    assert other.samefile(path)


@pytest.mark.parametrize("new", ["new", "many more new rows"])
def test_a_copy_that_fails_is_taken_back(path, monkeypatch, new):
    path.with_name("other.csv").hardlink_to(path)

    def full_disk(descriptor):
        if path.read_text() == new:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(CasinoError, match="No space left"):
        files.write_text(path, new)
    assert path.read_text() == "old rows"
