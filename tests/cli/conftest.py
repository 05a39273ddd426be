import io
import json
from typing import NamedTuple

import pytest

from casino.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert (self.status, self.err) == (0, "")
        return json.loads(self.out)

    @property
    def error(self):
        """The message of a command that failed as it should: one line, and a non-zero status."""
        assert self.status
        assert self.err.startswith("casino: ")
        assert self.err.count("\n") == 1
        return self.err


@pytest.fixture
def casino(capsys, monkeypatch, tmp_path):
    """Run the command in an empty folder. The first argument is split at its spaces."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def run(line, *more, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as ended:
            main([*line.split(), *more])
        return Ran(ended.value.code, *capsys.readouterr())

    return run
