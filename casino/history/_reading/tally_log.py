"""Reading the counts of a tally, and checking them."""

from collections import Counter
from typing import Any

from casino.core.errors import quote
from casino.history._reading.notation import Notation, whole_count
from casino.history._reading.refusal import Refusal, refusal_of_line
from casino.history._reading.sheet import Row, Sheet
from casino.history._reading.tallies import Tally
from casino.history.lines import Line
from casino.history.log import Log, pass_over, skip


class TallyLog(Log[Any]):
    """A tally, read whole. It has ``counts``, and no events in order."""

    def __init__(self, sheet: Sheet, tally: Tally, notation: Notation, skip_bad: bool) -> None:
        super().__init__(tally.form, iter(()))
        if tally.problem:
            raise Refusal(f"this is a tally, but {tally.problem}", "one column")
        self.sure = tally.sure
        self.counts: Counter[Any] = Counter()
        self._skip_bad = skip_bad
        # One entry for each session may repeat every event, but a lone repeat is a slip.
        events = [notation.event(entry.cell(0)) for entry in tally.entries]
        repeats_are_slips = len(events) > 5 and len(set(events)) > len(events) - 3
        for entry, event in zip(tally.entries, events, strict=True):
            try:
                self._add(entry, event, notation.noun, repeats_are_slips)
            except Refusal as problem:
                self._refuse(problem, entry.line)
        self.count = self.counts.total()
        total = tally.total
        if total and not self.skipped and whole_count(total.cell(0)) != self.count:
            sums = f"the counts add up to {self.count:,}, not {total.cell(0)}"
            self._refuse(Refusal(sums), total.line)
        if not self.count:
            raise Refusal("this is a tally, but it has no count above 0")
        used = {line.number for line in [*(entry.line for entry in tally.entries), *self.skipped]}
        used |= {0, tally.header_line}
        for row in sheet.rows():
            if row.line.number not in used:
                pass_over(self, row.line)

    def _add(self, entry: Row, event: object, noun: str, repeats_are_slips: bool) -> None:
        key, cell = entry.cells
        count = 0 if cell in ("", "-") else whole_count(cell)
        if entry.fault:
            raise Refusal(entry.fault)
        if count is None:
            raise Refusal(f"{quote(cell)} is not a count of {noun}")
        if event in self.counts and repeats_are_slips:
            mangled = "; a spreadsheet may have turned 00 into 0" if key == "0" else ""
            raise Refusal(f"{quote(key)} is counted twice{mangled}")
        if event is not None:
            self.counts[event] += count
            if not cell:
                pass_over(self, entry.line._replace(text=f"{key} has no count"))
        elif count:
            problem = f"{quote(key)} is counted, but is none of this game's {noun}"
            raise Refusal(problem, "rename", word=key)

    def _refuse(self, problem: Refusal, line: Line) -> None:
        if not self._skip_bad:
            raise refusal_of_line(problem, line) from None
        skip(self, line)
