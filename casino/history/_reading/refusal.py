"""The error for a file that cannot be read, with the options that might make it readable."""

from casino.core.errors import BadValue
from casino.history.lines import Line


class Refusal(BadValue):
    """Why a file cannot be read. The file's name and any advice are added later.

    :param remedies: The kinds of option that might help, such as ``"column"``.
    :param word: The text that could not be read, in case it stands for 00.
    :param line: The line at fault, if there is one.
    """

    def __init__(
        self, message: str, *remedies: str, word: str = "", line: Line | None = None
    ) -> None:
        super().__init__(message)
        self.remedies = remedies
        self.word = word
        self.line = line


def refusal_of_line(problem: BadValue, line: Line, column: str = "") -> Refusal:
    """Attach a line to a problem, and offer to skip that line.

    :param column: The events' column, if it is known. No other column is then suggested.
    """
    if isinstance(problem, Refusal):
        cause = problem
    else:
        cause = Refusal(str(problem))
    remedies = []
    for remedy in cause.remedies:
        if remedy == "column" and column:
            remedy = f"column {column}"
        remedies.append(remedy)
    return Refusal(str(cause), *remedies, "skip_bad", word=cause.word, line=line)
