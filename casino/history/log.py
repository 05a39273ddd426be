"""The events of a file, one by one, with an account of what else was in it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from os import PathLike
from typing import Any, Generic, Self, TypeVar

from casino.core.errors import BadValue, quote
from casino.history.lines import Line
from casino.history.listing import Listing
from casino.history.table import Table

Event = TypeVar("Event")

_MOST_KEPT = 100
_LONGEST_KEPT = 200


class Log(Generic[Event]):
    """An iterator that reads its file as it goes. Its counts are complete once it is used up."""

    def __init__(
        self,
        layout: Table | Listing,
        form: str,
        read: Callable[[dict[str, str]], Iterable[Event]],
    ) -> None:
        #: What the file was found to hold, in plain words.
        self.form = f"{form}, {layout}"
        #: How many events have been read.
        self.count = 0
        #: The first 100 titles, comments and other lines with no event: ``(number, text)``.
        self.passed_over: list[Line] = []
        #: How many such lines there were.
        self.passed_over_count = 0
        self._source, self._line = layout.source, 0
        self._events = self._read(layout, read)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Event:
        event = next(self._events)
        self.count += 1
        return event

    def __repr__(self) -> str:
        return f"<Log of {self.form}: {self.count:,} read>"

    def _read(
        self, layout: Table | Listing, read: Callable[[dict[str, str]], Iterable[Event]]
    ) -> Iterator[Event]:
        for number, row in layout.rows(self._pass_over):
            self._line = number
            try:
                yield from read(row)
            except BadValue as problem:
                raise layout.source.fault(problem, number) from None
        if not self.count:
            raise layout.source.fault(f"there is nothing to read {layout}")

    def _pass_over(self, line: Line) -> None:
        self.passed_over_count += 1
        if len(self.passed_over) < _MOST_KEPT:
            self.passed_over.append(Line(line.number, line.text[:_LONGEST_KEPT].strip(" \t,;")))


def each_checked(events: Iterable[Any], check: Callable[[Any], Event]) -> Iterator[Event]:
    """What ``check`` makes of each event. A fault is placed by its line, if it is in a file."""
    # A path is the likely slip.
    if isinstance(events, str | bytes | PathLike) or not isinstance(events, Iterable):
        raise BadValue(f"give the events, as read_rolls or read_spins does, not {quote(events)}")
    known: dict[tuple[type, object], Event] = {}
    for number, event in enumerate(events, 1):
        key = type(event), event
        try:
            checked = known[key]
        except (KeyError, TypeError):
            try:
                checked = check(event)
            except BadValue as problem:
                if isinstance(events, Log):
                    raise events._source.fault(problem, events._line) from None
                raise BadValue(f"event {number:,}: {problem}") from None
            with suppress(TypeError):
                known[key] = checked
        yield checked
