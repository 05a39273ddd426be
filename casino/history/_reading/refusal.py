"""Why a file is not read, before its name and the ways out are added."""

from casino.core.errors import BadValue
from casino.history.lines import Line


class Refusal(BadValue):
    """``ways`` are the options that might help, and ``word`` is one that might stand for 00."""

    def __init__(self, message: str, *ways: str, word: str = "", line: Line | None = None) -> None:
        super().__init__(message)
        self.ways = ways
        self.word = word
        self.line = line


def refusal_of_line(problem: BadValue, line: Line) -> Refusal:
    """A problem placed at its line, which might be skipped."""
    cause = problem if isinstance(problem, Refusal) else Refusal(str(problem))
    return Refusal(str(cause), *cause.ways, "skip_bad", word=cause.word, line=line)
