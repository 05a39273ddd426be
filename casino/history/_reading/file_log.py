"""Reading the events of a file row by row, and reporting the line of any error."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from casino.core.errors import BadValue
from casino.history._reading.layout import ASIDE, Layout, Texts
from casino.history._reading.notation import list_items
from casino.history._reading.options import Options
from casino.history._reading.refusal import Refusal, refusal_of_line
from casino.history._reading.sheet import Row
from casino.history._reading.source import Source
from casino.history._reading.text import Text
from casino.history.lines import Line
from casino.history.log import Event, Log, pass_over, skip

_CACHE_SIZE = 2000
_LONGEST_BLOCK = 20_000


class Reading(NamedTuple):
    """The name of the form that events are written in, and the function that parses a row."""

    form: str
    read: Callable[[Texts], Iterable[Any]]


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

        @lru_cache(_CACHE_SIZE)
        def read_cached(texts: tuple[tuple[str, str], ...]) -> list[Event]:
            return list(reading.read(dict(texts)))

        self._read_cached = read_cached

        events = self._read(layout.rows())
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

    def count_plain_blocks(self, check: Callable[[Event], Any], counts: Counter[Any]) -> None:
        """Make the log add whole blocks of lines to ``counts``, instead of yielding their events.

        This is for speed. A long log repeats a few lines, so each distinct line is parsed and
        passed to ``check`` once. A block with a title, a comment or an error is read row by row.
        """
        layout = self._layout
        sheet = layout.sheet
        if not isinstance(sheet, Text) or self._line is not None:
            return
        events_by_line: dict[str, list[Any]] = {}

        def events_of(number: int, text: str) -> Iterable[Event]:
            line = sheet.line(number, text)
            if not line:
                return ()
            row = sheet.row(line)
            if sheet.is_open(row):
                raise BadValue("this line continues on the next")
            texts = layout.texts(row)
            if ASIDE in texts:
                raise BadValue("this line must be reported with its number")
            return self._events_in(texts)

        def try_to_count(number: int, block: str) -> bool:
            too_much = len(events_by_line) > _CACHE_SIZE or len(block) > _LONGEST_BLOCK
            if number <= layout.start or too_much:
                return False
            lines = Counter(layout.with_row_numbers_as_1(f"\n{block}").split("\n"))
            try:
                for text in lines.keys() - events_by_line.keys():
                    events_by_line[text] = list(map(check, events_of(number, text)))
            except BadValue:
                return False
            for text, times in lines.items():
                self.count += times * len(events_by_line[text])
                for event in events_by_line[text]:
                    counts[event] += times
            return True

        self._events = self._read(layout.rows(try_to_count))

    def _read(self, rows: Iterable[Row]) -> Iterator[Event]:
        """Yield the events of these rows. It is an error if there are none."""
        found = False
        try:
            for row in rows:
                for event in self._row(row):
                    found = True
                    yield event
            if not found and not self.count:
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
                return good
        skip(self, line)
        return []

    def _reversed(self, events: Iterator[Event]) -> Iterator[Event]:
        """Yield the events last first, keeping the current line in step with them."""
        events_with_lines = [(event, self._line) for event in events]
        for event, line in reversed(events_with_lines):
            self._line = line
            yield event
