"""Reading the events of a file row by row, and reporting the line of any error."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from casino.core.errors import BadValue
from casino.history._reading.layout import ASIDE, BLANK, Layout, Texts
from casino.history._reading.notation import list_items
from casino.history._reading.options import Options
from casino.history._reading.order import times_are_shuffled
from casino.history._reading.refusal import Refusal, refusal_of_line
from casino.history._reading.sheet import Row, Shortcut
from casino.history._reading.source import Source
from casino.history._reading.text import Text
from casino.history.lines import LeftOut, Line
from casino.history.log import Event, Log, pass_over, skip

_CACHE_SIZE = 2000
_LONGEST_BLOCK = 20_000
_BATCH_SIZE = 4096


class Reading(NamedTuple):
    """The name of the form that events are written in, and the function that parses a row."""

    form: str
    read: Callable[[Texts], Iterable[Any]]
    #: How many numbers one event is written with.
    numbers_each: int = 1


class FileLog(Log[Event]):
    """A log that is read lazily from a file, and tracks its current line.

    :param explain: Turns a refusal into the error that the user sees, with suggested options.
    """

    def __init__(
        self,
        source: Source,
        layout: Layout,
        reading: Reading,
        options: Options,
        explain: Callable[[Refusal], BadValue],
    ) -> None:
        self._source = source
        self._layout = layout
        self._reading = reading
        self._options = options
        self._explain = explain
        self._line: Line | None = None
        self._rows_read = 0
        self._rows_left_out = 0
        self._events_left_out = 0

        @lru_cache(_CACHE_SIZE)
        def read_cached(texts: tuple[tuple[str, str], ...]) -> list[Event]:
            return list(reading.read(dict(texts)))

        self._read_cached = read_cached

        events = self._read()
        description = [reading.form, str(layout)]
        if options.newest_first:
            events = self._reversed(events)
            description.append("newest first")
        super().__init__(", ".join(filter(None, description)), events)

    def fault(self, problem: object) -> BadValue:
        """The error to raise for a problem with the line last read."""
        return self._source.fault(problem, self._line)

    def check_order(self) -> None:
        """Refuse a log that seems to be newest first, unless the caller has said which it is."""
        if self._options.newest_first is None and (clock := self._layout.backwards()):
            raise self._source.fault(
                f"{clock} backwards; give newest_first=True to play it from the end, or "
                "newest_first=False to play it as it stands"
            )

    @property
    def left_out(self) -> LeftOut:
        """What should have held events and gave none: in rows, or in events if rows hold many."""
        lost = self._events_left_out
        one_to_a_row = self.count == self._rows_read and lost == self._rows_left_out
        unit = "rows" if one_to_a_row else self._layout.notation.noun
        return LeftOut(lost, self.count + lost, unit)

    @property
    def reading_order(self) -> str:
        """A sentence on the order of the events, if a row of a table held several; else ``""``."""
        if self.count <= self._rows_read:
            return ""
        if self._layout.order_in_a_row and self._options.newest_first:
            return f"{self._layout.order_in_a_row[:-1]}; that order was then reversed."
        return self._layout.order_in_a_row

    @property
    def order_warning(self) -> str:
        """A sentence if the times of the first rows both rise and fall; else ``""``."""
        if not times_are_shuffled(self._layout.times()):
            return ""
        return (
            "The times in the file run neither forwards nor backwards, so the "
            f"{self._layout.notation.noun} may not be in the order that they came."
        )

    def batches(self, check: Callable[[Event], Any]) -> Iterator[list[Any]]:
        """Yield ``check(event)`` for the events not yet read, in order, many to a list.

        This is quicker than iterating. ``check`` is called once for each distinct event.

        :raises BadValue: If a check fails. The message gives the line.
        """
        check = cache(check)
        unread: Iterator[Any] = self._events
        if self._line is None and not self._options.newest_first:
            unread = self._events = self._read(self._shortcut(check))
        batch: list[Any] = []
        for item in unread:
            try:
                checked = item if isinstance(item, list) else [check(item)]
            except BadValue as problem:
                raise self.fault(problem) from None
            self.count += len(checked)
            batch += checked
            if len(batch) >= _BATCH_SIZE:
                yield batch
                batch = []
        if batch:
            yield batch

    def _shortcut(self, check: Callable[[Event], Any]) -> Shortcut | None:
        """A long log repeats a few lines, so each distinct line is parsed only once.

        A block with a title, a comment or an error is left to be read row by row.
        """
        layout = self._layout
        sheet = layout.sheet
        if not isinstance(sheet, Text):
            return None
        events_by_line: dict[str, list[Any]] = {}

        def events_of(number: int, text: str) -> Iterable[Event]:
            line = sheet.line(number, text)
            if not line:
                return ()
            row = sheet.row(line)
            if sheet.is_open(row):
                raise BadValue("this line continues on the next")
            texts = layout.texts(row)
            if ASIDE in texts or BLANK in texts:
                raise BadValue("this line must be reported with its number")
            return self._events_in(texts)

        def read_block(number: int, block: str) -> list[Any] | None:
            too_much = len(events_by_line) > _CACHE_SIZE or len(block) > _LONGEST_BLOCK
            if number <= layout.start or too_much:
                return None
            lines = layout.with_row_numbers_as_1(f"\n{block}").split("\n")
            try:
                for text in set(lines) - events_by_line.keys():
                    events_by_line[text] = list(map(check, events_of(number, text)))
            except BadValue:
                return None
            rows = list(filter(None, map(events_by_line.__getitem__, lines)))
            self._rows_read += len(rows)
            return list(chain.from_iterable(rows))

        return read_block

    def _read(self, shortcut: Shortcut | None = None) -> Iterator[Any]:
        """Yield the events, and any lists that ``shortcut`` makes. There must be some."""
        try:
            for row in self._layout.rows(shortcut):
                if isinstance(row, list):
                    yield row
                    continue
                events = self._row(row)
                for first in islice(events, 1):
                    self._rows_read += 1
                    yield first
                yield from events
            if not self._rows_read:
                problem = f"there is nothing to read as {self.form}"
                if self.skipped:
                    problem += f"; every line was skipped, from {self.skipped[0]}"
                raise Refusal(problem)
        except Refusal as refusal:
            raise self._explain(refusal) from None

    def _row(self, row: Row) -> Iterator[Event]:
        """Yield the events of one row. A bad row is refused, or skipped if the caller asked."""
        line = row.line
        self._line = line
        texts: Texts = {}
        try:
            texts = self._layout.texts(row)
            if ASIDE in texts:
                pass_over(self, line._replace(text=texts.pop(ASIDE)))
            if BLANK in texts:
                pass_over(self, line._replace(text=texts.pop(BLANK)))
                self._leave_out("")
            if texts:
                events = self._events_in(texts)
                if self._options.skip_bad:
                    # Parse the whole row first, so that nothing is yielded from a bad one.
                    events = list(events)
                yield from events
        except BadValue as problem:
            if not self._options.skip_bad:
                column = self._layout.sure_column if texts else ""
                raise refusal_of_line(problem, line, column) from None
            if list(texts) == ["event"]:
                yield from self._good_events(line, texts["event"])
            else:
                skip(self, line)
                self._leave_out(texts.get("event", ""))

    def _leave_out(self, text: str, *, rows: int = 1) -> None:
        """Count a text as the events that its numbers would have made, and at least as one."""
        notation = self._layout.notation
        numbers_each = self._reading.numbers_each
        if numbers_each > 1:
            text = text.replace("-", " ")
        numbers = sum(map(notation.has_event, notation.split(text)))
        self._events_left_out += max(1, numbers // numbers_each)
        self._rows_left_out += rows

    def _events_in(self, texts: Texts) -> Iterable[Event]:
        # Only short rows repeat often enough to be worth caching.
        if sum(map(len, texts.values())) < 20:
            return self._read_cached(tuple(texts.items()))
        return self._reading.read(texts)

    def _good_events(self, line: Line, text: str) -> Sequence[Event]:
        """The good events of a line with a few bad ones. Any other bad line is skipped whole."""
        notation = self._layout.notation
        for pieces in (list_items(text), text.split()):
            good: list[Event] = []
            bad = []
            for piece in filter(str.strip, pieces):
                try:
                    good += list(self._events_in({"event": piece}))
                except BadValue:
                    bad.append(piece)
            # A lone colour was split from its number, and the two may have disagreed.
            lone_colour = any(
                notation.is_data(piece) and not notation.has_event(piece) for piece in bad
            )
            if bad and len(good) > len(bad) and not lone_colour:
                for piece in bad:
                    skip(self, line._replace(text=piece))
                    self._leave_out(piece, rows=0)
                return good
        skip(self, line)
        self._leave_out(text)
        return []

    def _reversed(self, events: Iterator[Event]) -> Iterator[Event]:
        """Yield the events last first, keeping the current line in step with them."""
        events_with_lines = [(event, self._line) for event in events]
        for event, line in reversed(events_with_lines):
            self._line = line
            yield event
