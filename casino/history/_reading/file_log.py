"""Reading a log row by row, and saying which line a fault is on."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, Protocol

from casino.core.errors import BadValue
from casino.history._reading.advice import Refusal
from casino.history._reading.options import Options
from casino.history._reading.source import Source
from casino.history.lines import Line
from casino.history.log import Event, Log, pass_over, skip

#: A line, and the text in it that holds events, by role; or else why it has none.
Row = tuple[Line, dict[str, str] | BadValue]

_MOST_REMEMBERED = 2000
#: A number that starts a line, before a separator or before the dot of a numbered list.
ROW_NUMBER = re.compile(r"\n[0-9]+(?=[,;\t ]|[.):] )")
LIST_NUMBER = re.compile(r"\n[0-9]+(?=[.)] [0-9])")


class Arrangement(Protocol):
    """Where a file keeps its events."""

    #: The number of the first line that may hold one.
    start: int
    #: What starts each line and is no event, if anything.
    row_number: re.Pattern[str] | None

    def rows(self, lines: Iterable[Line], pass_over: Callable[[Line], None]) -> Iterator[Row]: ...

    def backwards(self) -> str | None:
        """The counter or clock that runs backwards, if one does."""


class Plan(NamedTuple):
    """How to read a file. ``read`` gives the events of a row."""

    form: str
    arrangement: Arrangement
    read: Callable[[dict[str, str]], Iterable[Any]]


class FileLog(Log[Event]):
    """A log that knows where in its file it has got to. ``advise`` adds the ways out to a fault."""

    def __init__(
        self, source: Source, plan: Plan, options: Options, advise: Callable[[Refusal], BadValue]
    ) -> None:
        self._source, self._plan, self._options, self._advise = source, plan, options, advise
        self._renamed = options.renamer()
        self._line: Line | None = None
        events = self._read(source)
        order = ", newest first" if options.newest_first else ""
        super().__init__(plan.form + order, self._reversed(events) if order else events)

    def fault(self, problem: object) -> BadValue:
        """The error to raise for a problem with the line last read."""
        return BadValue(str(self._source.fault(problem, self._line)))

    def check_order(self) -> None:
        """Refuse a log that seems to be newest first, unless the caller has said which it is."""
        if self._options.newest_first is None and (clock := self._plan.arrangement.backwards()):
            raise BadValue(
                f"{self._source.name}: {clock} backwards; give newest_first=True to play it from "
                "the end, or newest_first=False to play it as it stands"
            )

    def counted(self, check: Callable[[Event], Any]) -> Counter[Any]:
        """Use the log up, and count what ``check`` makes of its events.

        A long log says the same few things again and again, so each block of lines is counted as
        text. Only a block with something to report is read line by line.
        """
        counts: Counter[Any] = Counter()
        known: dict[str, list[Any]] = {}
        arrangement = self._plan.arrangement

        def shortcut(number: int, block: str) -> bool:
            if number <= arrangement.start or len(known) > _MOST_REMEMBERED or len(block) > 20_000:
                return False
            if arrangement.row_number:
                block = arrangement.row_number.sub("\n1", f"\n{block}")
            texts = Counter(block.split("\n"))
            try:
                for text in texts.keys() - known.keys():
                    known[text] = [check(event) for event in self._events_in(number, text)]
            except BadValue:
                return False
            for text, times in texts.items():
                self.count += times * len(known[text])
                for event in known[text]:
                    counts[event] += times
            return True

        if self._line is None:
            self._events = self._read(self._source.lines(shortcut))
        for event in self:
            try:
                counts[check(event)] += 1
            except BadValue as problem:
                raise self.fault(problem) from None
        return counts

    def _events_in(self, number: int, text: str) -> Iterator[Event]:
        def decline(line: Line) -> None:
            raise BadValue("this line must be reported")

        lines = filter(None, [self._source.line(number, text)])
        for _, row in self._plan.arrangement.rows(lines, decline):
            yield from self._events_of(row)

    def _events_of(self, row: dict[str, str] | BadValue) -> Iterable[Event]:
        if isinstance(row, BadValue):
            raise row
        if self._options.rename:
            row = {role: self._renamed(text) for role, text in row.items()}
        return self._plan.read(row)

    def _read(self, lines: Iterable[Line]) -> Iterator[Event]:
        found = False
        try:
            for line, row in self._plan.arrangement.rows(lines, partial(pass_over, self)):
                self._line = line
                for event in self._row(line, row):
                    found = True
                    yield event
            if not found and not self.count:
                first = f"; every line was skipped, from {self.skipped[0]}" if self.skipped else ""
                raise self._source.fault(f"there is nothing to read as {self.form}{first}")
        except Refusal as refusal:
            raise self._advise(refusal) from None

    def _row(self, line: Line, row: dict[str, str] | BadValue) -> Iterator[Event]:
        try:
            events = self._events_of(row)
            yield from list(events) if self._options.skip_bad else events
        except BadValue as problem:
            if not self._options.skip_bad:
                raise self._source.fault(problem, line, ["skip_bad"]) from None
            yield from self._salvaged(line, row)

    def _salvaged(self, line: Line, row: dict[str, str] | BadValue) -> Sequence[Event]:
        """One slip in a long line of events costs only itself. Any other line is lost whole."""
        text = row["event"] if isinstance(row, dict) and list(row) == ["event"] else ""
        for pieces in (text.replace(";", ",").split(","), text.split()):
            good: list[Event] = []
            bad = []
            for piece in filter(str.strip, pieces):
                events = None
                with suppress(BadValue):
                    events = list(self._events_of({"event": piece}))
                good += events or []
                bad += [piece] if events is None else []
            if bad and len(good) > len(bad):
                for piece in bad:
                    skip(self, line._replace(text=piece))
                return good
        skip(self, line)
        return []

    def _reversed(self, events: Iterator[Event]) -> Iterator[Event]:
        for event, self._line in reversed([(event, self._line) for event in events]):
            yield event
