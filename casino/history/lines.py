"""A numbered line of a log file, for error messages and for lists of the lines left out."""

from typing import NamedTuple

from casino.core.errors import quote


class Line(NamedTuple):
    """A line of a log, with its number."""

    #: The line's place in the file, counted from 1.
    number: int
    #: What the line says.
    text: str

    @property
    def place(self) -> str:
        """Where the line is, such as ``line 3``."""
        return f"line {self.number}"

    def __str__(self) -> str:
        return f"{self.place}: {quote(self.text)}"


class LeftOut(NamedTuple):
    """How much of a file should have held events and gave none: 3 of 200 rows."""

    number: int
    out_of: int
    #: What both figures count, in the plural: ``"rows"``, ``"spins"``, or a tally's ``"counts"``.
    unit: str


class Record(Line):
    """An item of a JSON list. Items are numbered by their place in the list, not by line."""

    @property
    def place(self) -> str:
        return f"record {self.number}"
