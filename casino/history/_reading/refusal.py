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


def refusal_of_line(problem: BadValue, line: Line, column: str = "") -> Refusal:
    """A problem placed at its line. No other ``column`` is a way out, if the right one is known."""
    cause = problem if isinstance(problem, Refusal) else Refusal(str(problem))
    ways = [f"column {column}" if way == "column" and column else way for way in cause.ways]
    return Refusal(str(cause), *ways, "skip_bad", word=cause.word, line=line)
