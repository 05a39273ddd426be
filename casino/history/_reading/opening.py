"""The one place that decides what a file's rows mean: a tally, or events one by one."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import islice
from os import PathLike
from typing import Any

import attrs

from casino.core.errors import BadValue, quote
from casino.history._reading.advice import Change, Refusal, advised
from casino.history._reading.columns import SEPARATORS
from casino.history._reading.file_log import FileLog, Plan
from casino.history._reading.notation import Notation, numbers_rows
from casino.history._reading.options import Options
from casino.history._reading.source import Source
from casino.history._reading.tallies import MOST_LINES, Sure, Tally, find_tally, whole_count
from casino.history.log import Log, pass_over, skip

#: How many events an option must read before it is advised.
_TRIED = 5000
_WIDEST_TRIED = 20


class TallyLog(Log[Any]):
    """A tally, read whole. It has ``counts``, and no events in order."""

    def __init__(self, source: Source, tally: Tally, notation: Notation, skip_bad: bool) -> None:
        super().__init__(tally.form, iter(()))
        if tally.problem:
            raise source.fault(f"this is a tally, but {tally.problem}", ways=["column"])
        self.sure = tally.sure
        self.counts: Counter[Any] = Counter()
        faults = []
        # One entry for each session may repeat every event, but a lone repeat is a slip.
        events = [notation.event(key) for _, key, _ in tally.entries]
        repeats_are_slips = len(events) > 5 and len(set(events)) > len(events) - 3
        for line, key, cell in tally.entries:
            event, count = notation.event(key), 0 if cell in ("", "-") else whole_count(cell)
            if count is None:
                faults.append((line, Refusal(f"{quote(cell)} is not a count of {notation.noun}")))
            elif event in self.counts and repeats_are_slips:
                mangled = "; a spreadsheet may have turned 00 into 0" if key == "0" else ""
                faults.append((line, Refusal(f"{quote(key)} is counted twice{mangled}")))
            elif event is not None:
                self.counts[event] += count
                if not cell:
                    pass_over(self, line._replace(text=f"{key} has no count"))
            elif count:
                problem = f"{quote(key)} is counted, but is none of this game's {notation.noun}"
                faults.append((line, Refusal(problem, "rename", word=key)))
        self.count = self.counts.total()
        if tally.total and not faults and whole_count(tally.total[1]) != self.count:
            line, stated = tally.total
            faults.append((line, Refusal(f"the counts add up to {self.count:,}, not {stated}")))
        for line, fault in faults:
            if not skip_bad:
                raise source.fault(fault, line, ["skip_bad"])
            skip(self, line)
        used = {line for line, *_ in tally.entries + faults}
        header = max((line for line in source if line < min(used)), default=None)
        for line in source:
            if line not in used and not (line == header and "counts in" in tally.form):
                pass_over(self, line)


@attrs.frozen
class Reader:
    """One game's ``notation``, and what makes a ``plan`` to read its events."""

    notation: Notation
    plan: Callable[[Source, Notation, Options], Plan]

    def open(self, path: str | PathLike[str], options: Options, tallies: bool = False) -> Log[Any]:
        """The log in a file. It may be a :class:`TallyLog` only if ``tallies`` are wanted."""
        try:
            source = Source(path)
        except Refusal as refusal:
            raise BadValue(str(refusal)) from None

        def advise(refusal: Refusal) -> BadValue:
            def works(change: Change) -> bool:
                return self._works(source, options, change, tallies)

            texts = [line.text for line in islice(source, 20)] if "column" in refusal.ways else []
            gaps = max((sum(map(text.count, SEPARATORS)) for text in texts), default=0)
            width = min(gaps + 1, _WIDEST_TRIED) if gaps < 500 and len(texts) > 1 else 0
            return advised(refusal, list(source.sheets), width, works)

        try:
            log = self._open(source, options, tallies, advise)
        except Refusal as refusal:
            raise advise(refusal) from None
        if source.sheet:
            log.form += f", from {quote(source.sheet)}"
        return log

    def _open(
        self, source: Source, options: Options, tallies: bool, advise: Callable[[Refusal], BadValue]
    ) -> Log[Any]:
        source.choose(options.sheet)
        renamed, usual = options.renamer(), self.notation
        notation = attrs.evolve(
            usual,
            split=(lambda text: usual.split(renamed(text))) if options.rename else usual.split,
            event=cache(lambda text: usual.event(renamed(text))),
        )
        columns = options.columns(pairs="first" in notation.columns)
        tally = None
        if options.form != "events" and len(columns) < 2:
            tally = find_tally(source, notation, columns[0] if columns else None)
        if tally and (tally.sure is Sure.YES or options.form == "counts"):
            if not tallies:
                raise source.fault(
                    f"this is a tally of {notation.noun}, not the {notation.noun} in order"
                )
            return TallyLog(source, tally, notation, options.skip_bad)
        if options.form == "counts":
            raise source.fault(
                f"no tally was found: one has each of the {notation.noun} beside its count, "
                f"in at most {MOST_LINES:,} lines"
            )
        if tally and tally.sure is Sure.PERHAPS and options.form is None:
            if tallies and columns:
                return TallyLog(source, tally, notation, options.skip_bad)
            if not columns:
                doubt = f"this could be a tally, or {notation.noun} one by one"
                raise source.fault(doubt, ways=["events"])
        return FileLog(source, self.plan(source, notation, options), options, advise)

    def _works(self, source: Source, options: Options, change: Change, tallies: bool) -> bool:
        """Whether the file can be read with this change of options, and mostly without skipping."""
        as_tally = change == {"form": "counts"}
        if as_tally and options.form == "counts":
            return False
        if "rename" in change:
            change = change | {"rename": {**(options.rename or {}), **change["rename"]}}
        try:
            tried = attrs.evolve(options, newest_first=None, **change)
            log = self._open(source, tried, tallies or as_tally, lambda refusal: refusal)
            events = list(islice(log, _TRIED))
        except BadValue:
            return False
        finally:
            source.sheet = options.sheet or next(iter(source.sheets), "")
        if isinstance(log, TallyLog):
            return log.count > 0 and (
                not as_tally or len(log.counts) > 4 or log.sure > Sure.IF_TOLD
            )
        if "column" in change and len(events) > 2 and numbers_rows(list(map(str, events))):
            return False
        return len(log.skipped) <= log.count
