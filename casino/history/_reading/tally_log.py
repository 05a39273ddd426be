"""Reading and checking a tally: a file that gives a count for each roll or spin."""

from collections import Counter
from typing import Any

from casino.core.errors import quote
from casino.history._reading.notation import Notation, whole_count
from casino.history._reading.refusal import Refusal, refusal_of_line
from casino.history._reading.sheet import Row, Sheet
from casino.history._reading.tallies import Tally
from casino.history.lines import LeftOut, Line
from casino.history.log import Log, pass_over, skip


class TallyLog(Log[Any]):
    """A tally, read whole. It has ``counts``, and no events in order."""

    # A tally has no order. One that was pickled by an earlier release has no ``left_out``.
    of_colours = False
    reading_order = ""
    order_warning = ""
    left_out = LeftOut(0, 0, "counts")

    def __init__(self, sheet: Sheet, tally: Tally, notation: Notation, skip_bad: bool) -> None:
        super().__init__(tally.form, iter(()))
        if tally.problem:
            raise Refusal(f"this is a tally, but {tally.problem}", "one column")
        if tally.of_colours:
            notation = notation.by_colour()
        #: Whether the keys of ``counts`` are "red", "black" and "green".
        self.of_colours = tally.of_colours
        self.sure = tally.sure
        self.counts: Counter[Any] = Counter()
        self._skip_bad = skip_bad
        # A tally for each session repeats every event, but one or two repeats are a mistake.
        events = [notation.event(entry.cell(0)) for entry in tally.entries]
        refuse_repeats = len(events) > 5 and len(set(events)) > len(events) - 3
        unread = [entry.cell(1) for entry in tally.entries if not entry.cell(1)]
        for entry, event in zip(tally.entries, events, strict=True):
            try:
                self._add(entry, event, notation.noun, refuse_repeats)
            except Refusal as problem:
                self._refuse(problem, entry.line)
                unread += filter(None, [entry.cell(1)])
        self.count = self.counts.total()
        # One count may stand for most of the events, so give the events where they are known.
        lost = list(map(whole_count, unread))
        if None in lost:
            self.left_out = LeftOut(len(lost), len(tally.entries), "counts")
        else:
            number = sum(filter(None, lost))
            self.left_out = LeftOut(number, self.count + number, notation.noun)
        total = tally.total
        if total and not self.skipped and whole_count(total.cell(0)) != self.count:
            sums = f"the counts add up to {self.count:,}, not {total.cell(0)}"
            self._refuse(Refusal(sums), total.line)
        if not self.count:
            raise Refusal("this is a tally, but it has no count above 0")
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
            problem = f"{quote(key)} is counted twice"
            if key == "0":
                problem += "; a spreadsheet may have turned 00 into 0"
            raise Refusal(problem)
        if event is not None:
            self.counts[event] += count
            if not cell:
                pass_over(self, entry.line._replace(text=f"{key} has no count"))
        elif count:
            problem = f"{quote(key)} is counted, but is none of this game's {noun}"
            raise Refusal(problem, "rename", word=key)

    def _refuse(self, problem: Refusal, line: Line) -> None:
        """Raise a problem with its line, or skip the line if the caller asked for that."""
        if not self._skip_bad:
            raise refusal_of_line(problem, line) from None
        skip(self, line)
