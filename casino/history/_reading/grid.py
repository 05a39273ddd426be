"""A log in columns, of which only some hold the events."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from casino.core.errors import BadValue, quote
from casino.history._reading.columns import (
    Chosen,
    Column,
    Header,
    chosen_by_caller,
    chosen_by_header,
    spelling,
    split,
    width,
)
from casino.history._reading.notation import COMMENT, SUMMARY, Notation, is_heading
from casino.history._reading.source import LONGEST_LINE, Source
from casino.history.lines import Line

#: A line's number, and the text in it that holds events, by role.
Row = tuple[int, dict[str, str]]

_DECIMAL_COMMA = re.compile(r"(\d+),0+")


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
        self._start = start
        self._names = header.names[: width(header.names)] if header else []
        self._by_number = bool(wanted) and all(isinstance(each, int) for each in wanted)
        records = islice(self._records(lambda line: None), 200)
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

    @property
    def names(self) -> list[str]:
        """What the header calls the chosen columns: ``""`` where it does not."""
        return ["".join(self._names[at : at + 1]) for at in self.chosen.values()]

    def __str__(self) -> str:
        places = zip(self.names, self.chosen.values(), strict=True)
        *most, last = [quote(name) if name else str(at + 1) for name, at in places]
        return f"in columns {', '.join(most)} and {last}" if most else f"in column {last}"

    def rows(self, pass_over: Callable[[Line], None]) -> Iterator[Row]:
        needed = max(at for role, at in self.chosen.items() if role not in ("total", "colour"))
        for line, cells in self._records(pass_over):
            row = {role: self._cell(cells, at) for role, at in self.chosen.items()}
            if not any(map(self._notation.is_data, row.values())) and self._is_aside(line, row):
                if len(cells) <= needed and not self._is_prose(line):
                    raise self.source.fault(f"the row has no column {needed + 1}", line.number)
                pass_over(line)
                continue
            if self._overflows(cells):
                raise self.source.fault(
                    f"the row has {width(cells)} cells and the header {len(self._names)}, so "
                    "they may not line up; mend the row, or give column= a number",
                    line.number,
                )
            yield line.number, row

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

    def _records(self, pass_over: Callable[[Line], None]) -> Iterator[tuple[Line, list[str]]]:
        """The rows under the header, less comments, summaries and the header said again."""
        titles = set()
        header = list(map(spelling, self._names))
        lines = iter(self.source)
        for line in lines:
            if self._header and line.number == self._header.line.number:
                continue
            if line.number < self._start:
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
            raise self.source.fault(problem, line.number) from None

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
