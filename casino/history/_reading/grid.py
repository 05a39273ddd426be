"""A log in columns, of which only some hold the events."""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice

from casino.core.errors import BadValue
from casino.history._reading.columns import (
    CHECKS,
    Field,
    chosen_by_caller,
    chosen_by_header,
    fields_of,
    misaligned,
)
from casino.history._reading.layout import ASIDE, Layout, Texts
from casino.history._reading.names import OTHER, is_counter_name, spelling
from casino.history._reading.notation import Notation, is_heading, numbers_rows
from casino.history._reading.options import Column
from casino.history._reading.order import counts_down, runs_back
from casino.history._reading.refusal import Refusal
from casino.history._reading.sheet import HEAD_ROWS, UNCALCULATED, Row, Sheet, Shortcut
from casino.history._reading.text import SEPARATORS
from casino.history.lines import Line

# What a row number, a date or a time is written with.
_NUMBERS_AND_TIMES = "0123456789./:+-TZAPMapm "


class Grid(Layout):
    """The rows under ``header``. Where there is none, that is an empty row just above them."""

    def __init__(
        self, sheet: Sheet, notation: Notation, header: Row, wanted: Sequence[Column]
    ) -> None:
        names, number = header.cells[: header.width], header.line.number
        super().__init__(sheet, notation, number + 1, number if names else 0)
        self._header = header
        self._spellings = list(map(spelling, names))
        sample = self._sample()
        self._fields = fields_of(names, sample, notation)
        if wanted:
            self._chosen = chosen_by_caller(wanted, names)
        else:
            self._chosen = chosen_by_header(self._fields[: len(names)], notation)
        self.names = {role: header.cell(at) for role, at in self._chosen.items()}

        self._needed = 1 + max(at for role, at in self._chosen.items() if role not in CHECKS)
        # A row may have too many cells only if the columns are known by their names.
        by_number = wanted and all(isinstance(each, int) for each in wanted)
        self._most_cells = len(names) if names and not by_number else None
        first_cells = [row.cell(0) for row in sample[:3]]
        self._numbered = 0 not in self._chosen.values() and numbers_rows(first_cells)
        events = sum(notation.has_event(row.cell(self._needed - 1)) for row in sample)
        if self.names.get("event") and 2 * events > len(sample):
            self.sure_column = str(self._needed)

    def __str__(self) -> str:
        *most, last = (str(Field(at, self.names[k], k, [])) for k, at in self._chosen.items())
        return f"in columns {', '.join(most)} and {last}" if most else f"in column {last}"

    def rows(self, shortcut: Shortcut | None = None) -> Iterator[Row]:
        return self.sheet.joined_rows(self.start, self.notation.has_event, shortcut)

    def with_row_numbers_as_1(self, block: str) -> str:
        unread, gap = min(self._chosen.values()), self.sheet.separator
        if not 0 < unread < 10 or gap not in SEPARATORS:
            return block
        cell = f"[{re.escape(_NUMBERS_AND_TIMES.replace(gap, ''))}]+{re.escape(gap)}"
        return re.sub(f"\n(?=[0-9])(?:{cell}){{{unread}}}", "\n" + f"1{gap}" * unread, block)

    def backwards(self) -> str | None:
        unread = [field for field in self._fields if field.at not in self._chosen.values()]
        # A date and a time in two columns are one clock.
        if runs_back(list(map(" ".join, zip(*(field.cells for field in unread), strict=True)))):
            return "its dates or times run"
        for field in unread:
            known = is_counter_name(field.name)
            if (known or field.role != OTHER) and counts_down(field.cells, by_ones=not known):
                return f"column {field} runs"
        return None

    def _sample(self) -> list[Row]:
        """The beginnings of the first rows under the header."""
        rows = islice(filterfalse(self._is_aside, self.rows()), HEAD_ROWS)
        sample = [Row(self._header.line, [cell[:200] for cell in row.cells[:200]]) for row in rows]
        if not sample:
            raise Refusal(f"there are no {self.notation.noun} under the header")
        return sample

    def _texts(self, row: Row) -> Texts:
        texts = {role: row.cell(at) for role, at in self._chosen.items()}
        texts |= {role: "" for role in CHECKS if texts.get(role) == UNCALCULATED}
        if self._has_no_event(row, texts):
            cut_short = self.sheet.separator and len(row.cells) < self._needed
            if cut_short and not self.notation.is_prose_heading(row.line.text):
                raise BadValue(f"the row has no column {self._needed}")
            return {ASIDE: row.line.text}
        if self._most_cells and any(map(self.notation.is_data, row.cells[self._most_cells :])):
            raise Refusal(misaligned(row, self._header), "column")
        if UNCALCULATED in texts.values():
            raise BadValue("a formula has no saved value; open the workbook and save it")
        return texts

    def _is_aside(self, row: Row) -> bool:
        said_again = 0 < len(self._spellings) <= len(row.cells) and all(
            not cell.isdigit() and spelling(cell) == name
            for name, cell in zip(self._spellings, row.cells, strict=False)
        )
        return said_again or super()._is_aside(row)

    def _has_no_event(self, row: Row, texts: Texts) -> bool:
        """Whether a row was meant to have none."""
        if texts.get("colour") and not texts["event"] and sum(map(bool, row.cells)) > 1:
            return True  # a spin that was timed or numbered, but not written down
        label = row.cell(0) if self._numbered and row.cell(0)[:3].isalpha() else ""
        if label and (self.notation.is_title(label) or self.notation.is_data(label)):
            return True  # "Highest" or "Red", under the row numbers
        if any(map(self.notation.is_data, texts.values())):
            return False
        # "Saturday, table 3" begins in the events' own column; "Saturday,1x" is a slip.
        heads = row.width == 1 or (0 in self._chosen.values() and is_heading(row.cell(0)))
        return not any(texts.values()) or (heads and self.notation.is_prose_heading(row.line.text))


def above(row: Row) -> Row:
    """The header of a grid that has none, and begins with this row."""
    return Row(Line(row.line.number - 1, ""), [])
