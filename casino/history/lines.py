"""A line of a log, as a report of what was passed over shows it."""

from typing import NamedTuple

from casino.core.errors import quote


class Line(NamedTuple):
    """A line of a log, counted from 1 as an editor counts."""

    #: Its place in the file.
    number: int
    #: What it says.
    text: str

    @property
    def place(self) -> str:
        """Where it is, in words."""
        return f"line {self.number}"

    def __str__(self) -> str:
        return f"{self.place}: {quote(self.text)}"


class Record(Line):
    """An item of a JSON list, which may take many lines or share one."""

    @property
    def place(self) -> str:
        return f"record {self.number}"
