"""A log in columns, of which only some hold the events."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from casino.core.errors import BadValue, quote
from casino.history._reading.advice import Refusal
from casino.history._reading.columns import (
    COUNTERS,
    OTHER,
    Chosen,
    Column,
    Header,
    chosen_by_caller,
    chosen_by_header,
    role_of,
    spelling,
    split,
    width,
)
from casino.history._reading.file_log import ROW_NUMBER, Row
from casino.history._reading.notation import COMMENT, SUMMARY, Notation, is_heading
from casino.history._reading.order import counts_down, runs_back
from casino.history._reading.source import LONGEST_LINE, Source
from casino.history._reading.workbook import UNCALCULATED
from casino.history.lines import Line

_DECIMAL_COMMA = re.compile(r"(\d+),0+")
_ALSO_COUNTERS = ("roll", "throw", "spin", "seq", "ts", "t", "at", "epoch", "createdat")


class Grid:
    """The rows from line ``start`` on, cut at ``separator``. ``header`` may be ``None``."""

    def __init__(
        self,
        source: Source,
        notation: Notation,
        wanted: Sequence[Column],
        *,
        header: Header | None,
        separator: str,
        start: int,
    ) -> None:
        self.source = source
        self._notation = notation
        self._header = header
        self._separator = separator
        self.start = start
        self._names = header.names[: width(header.names)] if header else []
        self._by_number = bool(wanted) and all(isinstance(each, int) for each in wanted)
        self._titles: set[str] = set()
        records = islice(self._records(source, lambda line: None), 200)
        sample = [[cell[:200] for cell in cells[:200]] for _, cells in records]
        if not sample:
            raise source.fault(f"there are no {notation.noun} under the header")
        try:
            self.chosen: Chosen = (
                chosen_by_caller(wanted, self._names)
                if wanted
                else chosen_by_header(self._names, sample, notation)
            )
        except BadValue as problem:
            raise source.fault(problem) from None
        self._sample = sample
        self.row_number = None if 0 in self.chosen.values() else ROW_NUMBER

    @property
    def names(self) -> list[str]:
        """What the header calls the chosen columns: ``""`` where it does not."""
        return ["".join(self._names[at : at + 1]) for at in self.chosen.values()]

    def __str__(self) -> str:
        places = zip(self.names, self.chosen.values(), strict=True)
        *most, last = [quote(name) if name else str(at + 1) for name, at in places]
        return f"in columns {', '.join(most)} and {last}" if most else f"in column {last}"

    def rows(self, lines: Iterable[Line], pass_over: Callable[[Line], None]) -> Iterator[Row]:
        needed = max(at for role, at in self.chosen.items() if role not in ("total", "colour"))
        for line, cells in self._records(lines, pass_over):
            row = {role: self._cell(cells, at) for role, at in self.chosen.items()}
            for role in ("total", "colour"):
                if row.get(role) == UNCALCULATED:
                    row[role] = ""
            if row.get("colour") and not row["event"] and sum(map(bool, cells)) > 1:
                pass_over(line)  # a spin that was timed or numbered, but not written down
            elif not any(map(self._notation.is_data, row.values())) and self._is_aside(line, row):
                if len(cells) <= needed and not self._is_prose(line) and not self.source.sheets:
                    yield line, BadValue(f"the row has no column {needed + 1}")
                else:
                    pass_over(line)
            elif self._overflows(cells):
                sizes = f"the row has {width(cells)} cells and the header {len(self._names)}"
                yield line, Refusal(f"{sizes}, so they may not line up", "column")
            elif UNCALCULATED in row.values():
                yield line, BadValue("a formula has no saved value; open the workbook and save it")
            else:
                yield line, row

    def backwards(self) -> str | None:
        columns = list(zip_longest(*self._sample, fillvalue=""))
        unread = [at for at in range(len(columns)) if at not in self.chosen.values()]
        # A date and a time in two columns are one clock.
        if runs_back([" ".join(columns[at][n] for at in unread) for n in range(len(self._sample))]):
            return "its dates or times run"
        for at in unread:
            name = "".join(self._names[at : at + 1])
            known = bool(COUNTERS.fullmatch(spelling(name))) or spelling(name) in _ALSO_COUNTERS
            possible = known or role_of(name, self._notation) != OTHER
            if possible and counts_down(columns[at], by_ones=not known):
                return f"column {quote(name) if name else at + 1} runs"
        return None

    def _cell(self, cells: list[str], at: int) -> str:
        cell = cells[at] if at < len(cells) else ""
        whole = self._separator != "," and "," in cell and _DECIMAL_COMMA.fullmatch(cell)
        return whole[1] if whole else cell

    def _is_aside(self, line: Line, row: dict[str, str]) -> bool:
        """Whether a row without an event was meant to have none."""
        alone = width(split(line.text, self._separator)) == 1
        return not any(row.values()) or (self._is_prose(line) and (alone or self._is_first(row)))

    def _is_first(self, row: dict[str, str]) -> bool:
        # "Saturday, table 3" begins in the events' own column; "Saturday,1x" is a slip.
        return any(at == 0 and is_heading(row[role]) for role, at in self.chosen.items())

    def _is_prose(self, line: Line) -> bool:
        return is_heading(line.text) and self._notation.is_title(line.text[:2000])

    def _overflows(self, cells: list[str]) -> bool:
        extra = cells[len(self._names) :] if self._names and not self._by_number else ()
        return any(map(self._notation.is_data, extra))

    def _records(
        self, given: Iterable[Line], pass_over: Callable[[Line], None]
    ) -> Iterator[tuple[Line, list[str]]]:
        """The rows under the header, less comments, summaries and the header said again."""
        titles = self._titles
        header = list(map(spelling, self._names))
        lines = iter(given)
        for line in lines:
            if self._header and line.number == self._header.line.number:
                continue
            if line.number < self.start:
                titles.add(line.text[:200])
                pass_over(line)
            elif line.text in titles or COMMENT.match(line.text) or SUMMARY.match(line.text):
                pass_over(line)
            else:
                cells = self._cells(line, lines)
                repeated = (
                    header and all(map(_spelt_as, header, cells)) and len(cells) >= len(header)
                )
                if repeated:
                    pass_over(line)
                else:
                    yield line, cells

    def _cells(self, line: Line, following: Iterator[Line]) -> list[str]:
        text = line.text
        try:
            # A quoted cell may run over several lines.
            while self._has_open_quote(text):
                more = next(following, None)
                if more is None or self._is_whole_row(more) or len(text) > LONGEST_LINE // 500:
                    raise BadValue("a quotation mark is opened and never closed")
                text = f"{text} {more.text}"
            return split(text, self._separator)
        except BadValue as problem:
            raise self.source.fault(problem, line) from None

    def _has_open_quote(self, text: str) -> bool:
        if '"' not in text:
            return False
        # An open cell takes in one more separator, where a closed one would be followed by it.
        longer = f"{text}{self._separator}x"
        return len(split(longer, self._separator)) == len(split(text, self._separator))

    def _is_whole_row(self, line: Line) -> bool:
        # A stray quotation mark must not swallow the rows under it.
        before_quote = line.text.partition('"')[0]
        return any(map(self._notation.is_data, before_quote.split(self._separator)))


def _spelt_as(key: str, cell: str) -> bool:
    return not cell.isdigit() and key == spelling(cell)
