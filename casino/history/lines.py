"""A line of a log, as a report of what was passed over shows it."""

from typing import NamedTuple

from casino.core.errors import quote


class Line(NamedTuple):
    """A line of a log, counted from 1 as an editor counts."""

    #: Its place in the file.
    number: int
    #: What it says.
    text: str

    def __str__(self) -> str:
        return f"line {self.number}: {quote(self.text)}"
