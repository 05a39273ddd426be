"""The events of a file, one by one, with an account of what else was in it."""

from collections.abc import Iterator
from typing import Any, Generic, Self, TypeVar

from casino.history.lines import Line

Event = TypeVar("Event")

_MOST_KEPT = 100
_LONGEST_KEPT = 200


class Log(Generic[Event]):
    """An iterator that reads its file as it goes. Its counts are complete once it is used up."""

    def __init__(self, form: str, events: Iterator[Event]) -> None:
        #: What the file was found to hold, in plain words.
        self.form = form
        #: How many events have been read.
        self.count = 0
        #: The first 100 titles, comments and other lines with no event: ``(number, text)``.
        self.passed_over: list[Line] = []
        #: How many such lines there were.
        self.passed_over_count = 0
        #: Every line that ``skip_bad`` left out: ``(number, text)``.
        self.skipped: list[Line] = []
        self._events = events

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Event:
        event = next(self._events)
        self.count += 1
        return event

    def __repr__(self) -> str:
        return f"<Log of {self.form}: {self.count:,} read>"


def pass_over(log: Log[Any], line: Line) -> None:
    """Note a line that holds no event."""
    log.passed_over_count += 1
    if len(log.passed_over) < _MOST_KEPT:
        log.passed_over.append(_shortened(line))


def skip(log: Log[Any], line: Line) -> None:
    """Note a line that could not be read."""
    log.skipped.append(_shortened(line))


def _shortened(line: Line) -> Line:
    return line._replace(text=line.text[:_LONGEST_KEPT].strip(" \t,;"))
