"""Step 4: turning cells into events (``FileLog``) or into counts (``TallyLog``)."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from casino.core.errors import BadValue, quote
from casino.history._reading.cells import UNCALCULATED, Block, Refusal, Row, Sheet, Text
from casino.history._reading.columns import ASIDE, BLANK, Layout, Texts
from casino.history._reading.notation import (
    list_items,
    times_are_shuffled,
    times_run_backwards,
    whole_count,
)
from casino.history._reading.tallies import Tally
from casino.history._reading.workbook import RECALCULATE, Worksheet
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


def in_batches(items: Iterator[Any]) -> Iterator[list[Any]]:
    """Yield the items in order, many to a list."""
    while batch := list(islice(items, _BATCH_SIZE)):
        yield batch


def _skippable(problem: BadValue, line: Line) -> Refusal:
    """A problem with one line, which the caller may choose to skip."""
    options = problem.options if isinstance(problem, Refusal) else ()
    return Refusal(problem, *options, "skip_bad", line=line)


class FileLog(Log[Event]):
    """A log that is read lazily from a file, and tracks its current line.

    :param error: Turns a refusal into the error that the user sees.
    """

    def __init__(
        self,
        layout: Layout,
        reading: Reading,
        error: Callable[[Refusal], BadValue],
        skip_bad: bool,
        newest_first: bool | None,
    ) -> None:
        self._layout = layout
        self._reading = reading
        self._error = error
        self._skip_bad = skip_bad
        self._newest_first = newest_first
        self._line: Line | None = None
        self._rows_read = 0
        self._rows_left_out = 0
        self._events_left_out = 0
        self._read_cached = lru_cache(_CACHE_SIZE)(lambda texts: list(reading.read(dict(texts))))

        events = self._with_user_errors(self._read(layout.rows()))
        description = [reading.form, layout.place]
        if newest_first:
            events = self._reversed(events)
            description.append("newest first")
        super().__init__(", ".join(filter(None, description)), events)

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
        order = self._layout.order_in_a_row
        if not order or self.count <= self._rows_read:
            return ""
        return f"{order}; that order was then reversed." if self._newest_first else f"{order}."

    @property
    def order_warning(self) -> str:
        """A sentence if the times of the first rows both rise and fall; else ``""``."""
        if not times_are_shuffled(self._layout.times):
            return ""
        return (
            "The times in the file run neither forwards nor backwards, so the "
            f"{self._layout.notation.noun} may not be in the order that they came."
        )

    def check_order(self) -> None:
        """Refuse a log that seems to be newest first, unless the caller has said which it is."""
        clock = self._layout.falling_counter()
        if times_run_backwards(self._layout.times):
            clock = "its dates or times run"
        if clock and self._newest_first is None:
            raise self._error(Refusal(f"{clock} backwards", "newest first", "oldest first"))

    def batches(self, check: Callable[[Event], Any]) -> Iterator[list[Any]]:
        """Yield ``check(event)`` for the events not yet read, in order, many to a list.

        This is quicker than iterating. ``check`` is called once for each distinct event.

        :raises BadValue: If a check fails. The message gives the line.
        """
        check = cache(check)
        sheet = self._layout.sheet
        if isinstance(sheet, Text) and self._line is None and not self._newest_first:
            self._events = iter(())
            batches = self._with_user_errors(self._batches_by_block(sheet, check))
        else:
            batches = self._batches_of(self._events, check)
        for batch in filter(None, batches):
            self.count += len(batch)
            yield batch

    def _batches_of(
        self, events: Iterator[Event], check: Callable[[Event], Any]
    ) -> Iterator[list[Any]]:
        def checked(event: Event) -> Any:
            try:
                return check(event)
            except BadValue as problem:
                raise self._error(Refusal(problem, line=self._line)) from None

        return in_batches(map(checked, events))

    def _batches_by_block(self, sheet: Text, check: Callable[[Event], Any]) -> Iterator[list[Any]]:
        """A long log repeats a few lines, so parse each distinct line only once.

        A block with a title, a comment or an error is read row by row, to report the line.
        """
        layout = self._layout
        known: dict[str, list[Any]] = {}
        blocks = sheet.blocks()
        for number, block in blocks:
            lines = layout.with_row_numbers_as_1(f"\n{block}").split("\n")
            new_lines = set(lines) - known.keys()
            if number > layout.start and len(known) < _CACHE_SIZE and len(block) < _LONGEST_BLOCK:
                with suppress(BadValue):
                    for line in new_lines:
                        events = self._plain_events(sheet.rows_in([(number, line)]))
                        known[line] = list(map(check, events))
            if known.keys() >= new_lines:
                events_by_row = list(filter(None, map(known.__getitem__, lines)))
                self._rows_read += len(events_by_row)
                yield list(chain.from_iterable(events_by_row))
                continue
            unread: Iterable[Block] = [(number, block)]
            if '"' in block and any(row.fault for row in layout.rows(sheet.rows_in(unread))):
                # A quoted cell may run on into the next block, so read all the rest row by row.
                unread = chain(unread, blocks)
            yield from self._batches_of(self._read(layout.rows(sheet.rows_in(unread))), check)

    def _plain_events(self, lines: Iterator[Row]) -> Iterator[Event]:
        """Yield the events of lines that have nothing to report. Any other line is refused."""
        for texts in map(self._layout.texts, self._layout.rows(lines)):
            if ASIDE in texts or BLANK in texts:
                raise BadValue("this line must be reported with its number")
            yield from self._events_in(texts)

    def _with_user_errors(self, reading: Iterator[Any]) -> Iterator[Any]:
        """Yield from a reading of the whole file. Word its refusals, and refuse an empty one."""
        try:
            yield from reading
            if not self._rows_read:
                problem = f"there is nothing to read as {self.form}"
                if self.skipped:
                    problem += f"; every line was skipped, from {self.skipped[0]}"
                raise Refusal(problem, "column")
        except Refusal as refusal:
            raise self._error(refusal) from None

    def _read(self, rows: Iterable[Row]) -> Iterator[Event]:
        for row in rows:
            self._line = row.line
            for place, event in enumerate(self._read_row(row)):
                if place == 0:
                    self._rows_read += 1
                yield event

    def _read_row(self, row: Row) -> Iterator[Event]:
        """Yield the events of one row. A bad row is refused, or skipped if the caller asked."""
        line = row.line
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
                # To skip a bad row, parse all of it before any of it is yielded.
                yield from list(events) if self._skip_bad else events
        except BadValue as problem:
            if self._skip_bad:
                yield from self._skip_bad_part(line, texts)
            elif any(UNCALCULATED in text for text in texts.values()):
                raise Refusal(f"a formula has no saved value; {RECALCULATE}", line=line) from None
            elif self._layout.in_doubt:
                raise Refusal(problem, "column", line=line) from None
            else:
                raise _skippable(problem, line) from None

    def _events_in(self, texts: Texts) -> Iterable[Event]:
        # Only short rows repeat often enough to be worth caching.
        if sum(map(len, texts.values())) < 20:
            return self._read_cached(tuple(texts.items()))
        return self._reading.read(texts)

    def _skip_bad_part(self, line: Line, texts: Texts) -> list[Event]:
        """The good events of a line with a few bad ones. Any other bad line is skipped whole."""
        notation = self._layout.notation
        text = texts.get("event", "")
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
            if len(texts) == 1 and len(good) > len(bad) > 0 and not lone_colour:
                for piece in bad:
                    skip(self, line._replace(text=piece))
                    if notation.split(piece):  # A lone bracket stood for no event.
                        self._leave_out(piece, rows=0)
                return good
        skip(self, line)
        self._leave_out(text)
        return []

    def _leave_out(self, text: str, *, rows: int = 1) -> None:
        """Count a text as the events that its numbers would have made, and at least as one."""
        notation = self._layout.notation
        numbers_each = self._reading.numbers_each
        if numbers_each > 1:
            text = text.replace("-", " ")
        numbers = sum(map(notation.has_event, notation.split(text)))
        self._events_left_out += max(1, numbers // numbers_each)
        self._rows_left_out += rows

    def _reversed(self, events: Iterator[Event]) -> Iterator[Event]:
        """Yield the events last first, keeping the current line in step with them."""
        for event, line in reversed([(event, self._line) for event in events]):
            self._line = line
            yield event


class TallyLog(Log[Any]):
    """A tally, read whole. It has ``counts``, and no events in order."""

    reading_order = ""
    order_warning = ""
    # This default serves a tally that an earlier release pickled.
    left_out = LeftOut(0, 0, "counts")

    def __init__(self, sheet: Sheet, tally: Tally, skip_bad: bool) -> None:
        super().__init__(tally.form, iter(()))
        noun = tally.notation.noun
        self.counts: Counter[Any] = Counter()
        # A tally for each session repeats every event, but one or two repeats are a mistake.
        events = [tally.notation.event(entry.cell(0)) for entry in tally.entries]
        refuse_repeats = len(events) > 5 and len(set(events)) > len(events) - 3
        # The counts that were left out. One that is blank or unreadable is None.
        lost: list[int | None] = []
        for entry, event in zip(tally.entries, events, strict=True):
            try:
                self._add(entry, event, noun, refuse_repeats)
            except Refusal as problem:
                self._skip_or_refuse(problem, entry.line, skip_bad)
                lost.append(whole_count(entry.cell(1)))
                continue
            if not entry.cell(1):
                lost.append(None)
        self.count = self.counts.total()
        # One count may stand for most of the events, so give the events where they are known.
        if None in lost:
            self.left_out = LeftOut(len(lost), len(events), "counts")
        else:
            number = sum(filter(None, lost))
            self.left_out = LeftOut(number, self.count + number, noun)

        total = tally.total
        if total and not self.skipped and whole_count(total.cell(0)) != self.count:
            sums = f"the counts add up to {self.count:,}, not {total.cell(0)}"
            self._skip_or_refuse(Refusal(sums), total.line, skip_bad)
        if not self.count:
            cause = f"; if they are formulas, {RECALCULATE}" if isinstance(sheet, Worksheet) else ""
            raise Refusal(f"this is a tally, but it has no count above 0{cause}")
        used = {0, tally.header_line}
        used.update(entry.line.number for entry in tally.entries)
        used.update(line.number for line in self.skipped)
        for row in sheet.rows():
            if row.line.number not in used:
                pass_over(self, row.line)

    def _add(self, entry: Row, event: object, noun: str, refuse_repeats: bool) -> None:
        """Add one entry to the counts. ``event`` is ``None`` if the entry names no event."""
        key, cell = entry.cells
        count = 0 if cell in ("", "-") else whole_count(cell)
        if entry.fault:
            raise Refusal(entry.fault)
        if count is None:
            raise Refusal(f"{quote(cell)} is not a count of {noun}")
        if event in self.counts and refuse_repeats:
            cause = "; a spreadsheet may have turned 00 into 0" if key == "0" else ""
            raise Refusal(f"{quote(key)} is counted twice{cause}")
        if event is not None:
            self.counts[event] += count
            if not cell:
                pass_over(self, entry.line._replace(text=f"{key} has no count"))
        elif count:
            raise Refusal(f"{quote(key)} is counted, but is none of this game's {noun}", "rename")

    def _skip_or_refuse(self, problem: Refusal, line: Line, skip_bad: bool) -> None:
        if not skip_bad:
            raise _skippable(problem, line) from None
        skip(self, line)
