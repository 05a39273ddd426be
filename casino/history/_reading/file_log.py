"""Reading a log row by row, and saying which line a fault is on."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from os import PathLike
from typing import Any

from casino.core.errors import BadValue, quote
from casino.history._reading.grid import Grid
from casino.history._reading.listing import Listing
from casino.history.log import Event, Log, pass_over


class FileLog(Log[Event]):
    """A log that knows where in its file it has got to. ``read`` gives the events of a row."""

    def __init__(
        self,
        arrangement: Grid | Listing,
        form: str,
        read: Callable[[dict[str, str]], Iterable[Event]],
    ) -> None:
        super().__init__(f"{form}, {arrangement}", self._read(arrangement, read))
        self._source, self._line = arrangement.source, 0

    def fault(self, problem: BadValue) -> BadValue:
        """The error to raise for a problem with the line last read."""
        return self._source.fault(problem, self._line)

    def _read(
        self, arrangement: Grid | Listing, read: Callable[[dict[str, str]], Iterable[Event]]
    ) -> Iterator[Event]:
        for number, row in arrangement.rows(partial(pass_over, self)):
            self._line = number
            try:
                yield from read(row)
            except BadValue as problem:
                raise self.fault(problem) from None
        if not self.count:
            raise arrangement.source.fault(f"there is nothing to read {arrangement}")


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
                if isinstance(events, FileLog):
                    raise events.fault(problem) from None
                raise BadValue(f"event {number:,}: {problem}") from None
            with suppress(TypeError):
                known[key] = checked
        yield checked
