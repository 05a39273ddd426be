"""Reading a log row by row, and saying which line a fault is on."""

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

_MOST_REMEMBERED = 2000
_LONGEST_BLOCK = 20_000


class Reading(NamedTuple):
    """The form that a game's events are written in, and what ``read``s them from a row."""

    form: str
    read: Callable[[Texts], Iterable[Any]]


class FileLog(Log[Event]):
    """A log that knows where in its file it has got to. ``explain`` adds the ways out."""

    def __init__(
        self,
        source: Source,
        layout: Layout,
        reading: Reading,
        options: Options,
        explain: Callable[[Refusal], BadValue],
    ) -> None:
        self._layout, self._options, self._explain = layout, options, explain
        self._source, self._reading = source, reading
        self._remembered = lru_cache(_MOST_REMEMBERED)(lambda texts: [*reading.read(dict(texts))])
        self._line: Line | None = None
        events = self._read(layout.rows())
        order = "newest first" if options.newest_first else ""
        form = ", ".join(filter(None, (reading.form, str(layout), order)))
        super().__init__(form, self._reversed(events) if order else events)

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
        """As the log is read, put whole blocks of its lines in ``counts`` and leave them out.

        A long log says the same few things again and again, so each different line is read and
        checked once. A block with a title, a comment or a slip is still read row by row.
        """
        layout, sheet = self._layout, self._layout.sheet
        if not isinstance(sheet, Text) or self._line is not None:
            return
        events_by_line: dict[str, list[Any]] = {}

        def events_of(number: int, text: str) -> Iterable[Event]:
            if not (line := sheet.line(number, text)):
                return ()
            if sheet.is_open(row := sheet.row(line)) or ASIDE in (texts := layout.texts(row)):
                raise BadValue("this line must be read in its place")
            return self._events_in(texts)

        def try_to_count(number: int, block: str) -> bool:
            too_much = len(events_by_line) > _MOST_REMEMBERED or len(block) > _LONGEST_BLOCK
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
        found = False
        try:
            for row in rows:
                for event in self._row(row):
                    found = True
                    yield event
            if not found and not self.count:
                first = f"; every line was skipped, from {self.skipped[0]}" if self.skipped else ""
                raise Refusal(f"there is nothing to read as {self.form}{first}")
        except Refusal as refusal:
            raise self._explain(refusal) from None

    def _row(self, row: Row) -> Iterator[Event]:
        self._line = line = row.line
        texts: Texts = {}
        try:
            texts = self._layout.texts(row)
            if ASIDE in texts:
                pass_over(self, line._replace(text=texts.pop(ASIDE)))
            if texts:
                events = self._events_in(texts)
                yield from list(events) if self._options.skip_bad else events
        except BadValue as problem:
            if not self._options.skip_bad:
                column = self._layout.sure_column if texts else ""
                raise refusal_of_line(problem, line, column) from None
            yield from self._salvaged(line, texts["event"] if list(texts) == ["event"] else "")

    def _events_in(self, texts: Texts) -> Iterable[Event]:
        if sum(map(len, texts.values())) < 20:
            return self._remembered(tuple(texts.items()))
        return self._reading.read(texts)

    def _salvaged(self, line: Line, text: str) -> Sequence[Event]:
        """One slip in a long line of events costs only itself. Any other line is lost whole."""
        notation = self._layout.notation
        for pieces in (list_items(text), text.split()):
            good: list[Event] = []
            bad = []
            for piece in filter(str.strip, pieces):
                try:
                    good += list(self._events_in({"event": piece}))
                except BadValue:
                    bad.append(piece)
            # A colour by itself was parted from its number, which it may have belied.
            parted = any(notation.is_data(each) and not notation.has_event(each) for each in bad)
            if bad and len(good) > len(bad) and not parted:
                for piece in bad:
                    skip(self, line._replace(text=piece))
                return good
        skip(self, line)
        return []

    def _reversed(self, events: Iterator[Event]) -> Iterator[Event]:
        for event, self._line in reversed([(event, self._line) for event in events]):
            yield event
