"""An iterator over the events in a file, which also records the lines that gave no event."""

from collections.abc import Iterator
from typing import Any, Generic, Self, TypeVar

from casino.history.lines import Line

Event = TypeVar("Event")

# These limits keep the record of a long file small.
_MAX_PASSED_OVER_KEPT = 100
_MAX_CHARACTERS_KEPT = 200


class Log(Generic[Event]):
    """The events in a file, as :func:`read_rolls` and :func:`read_spins` return them.

    A log is an iterator. It reads the file as events are asked for, and can be used only once.
    Its counts and lists of lines are complete when the last event has been read.
    """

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
    """Record a line that is not meant to hold an event, such as a title."""
    log.passed_over_count += 1
    if len(log.passed_over) < _MAX_PASSED_OVER_KEPT:
        log.passed_over.append(_shortened(line))


def skip(log: Log[Any], line: Line) -> None:
    """Record a line that should hold an event, but could not be read."""
    log.skipped.append(_shortened(line))


def _shortened(line: Line) -> Line:
    text = line.text[:_MAX_CHARACTERS_KEPT].strip(" \t,;")
    return line._replace(text=text)
