"""Reading a log that is a table, in which only some of the columns hold the events."""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice
from typing import Any

from casino.core.errors import BadValue
from casino.history._reading.columns import (
    CHECKS,
    Field,
    chosen_by_caller,
    chosen_by_header,
    fields_of,
    misaligned,
)
from casino.history._reading.layout import BLANK, Layout, Texts
from casino.history._reading.names import OTHER, is_counter_name, normalised
from casino.history._reading.notation import Notation, are_row_numbers, is_heading
from casino.history._reading.options import Column
from casino.history._reading.order import counts_down, times_run_backwards
from casino.history._reading.refusal import Refusal
from casino.history._reading.sheet import HEAD_ROWS, UNCALCULATED, Row, Sheet, Shortcut
from casino.history._reading.text import DELIMITERS
from casino.history.lines import Line

# What a row number, a date or a time is written with.
_NUMBERS_AND_TIMES = "0123456789./:+-TZAPMapm "


class Grid(Layout):
    """The rows under a header, and the columns that are read from them.

    :param header: For a table with no header, an empty row just above its first row.
    :param wanted: The columns that the caller gave. If none, they are chosen by the header.
    """

    def __init__(
        self, sheet: Sheet, notation: Notation, header: Row, wanted: Sequence[Column]
    ) -> None:
        names = header.cells[: header.width]
        header_line = header.line.number if names else 0
        super().__init__(sheet, notation, header.line.number + 1, header_line)
        self._header = header
        self.order_in_a_row = (
            f"Some cells hold several {notation.noun}: each cell was read from left to right, "
            "and then the cell below."
        )
        self._normalised_names = list(map(normalised, names))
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
        self._most_cells = None
        if names and not by_number:
            self._most_cells = len(names)
        first_cells = [row.cell(0) for row in sample[:3]]
        self._numbered = 0 not in self._chosen.values() and are_row_numbers(first_cells)
        events = sum(notation.has_event(row.cell(self._needed - 1)) for row in sample)
        if self.names.get("event") and 2 * events > len(sample):
            self.sure_column = str(self._needed)

    def __str__(self) -> str:
        labels = [str(Field(at, self.names[role], role, [])) for role, at in self._chosen.items()]
        if len(labels) == 1:
            return f"in column {labels[0]}"
        return f"in columns {', '.join(labels[:-1])} and {labels[-1]}"

    def rows(self, shortcut: Shortcut | None = None) -> Iterator[Any]:
        return self.sheet.joined_rows(self.start, self.notation.has_event, shortcut)

    def with_row_numbers_as_1(self, block: str) -> str:
        leading_columns = min(self._chosen.values())
        delimiter = self.sheet.delimiter
        if not 0 < leading_columns < 10 or delimiter not in DELIMITERS:
            return block
        characters = re.escape(_NUMBERS_AND_TIMES.replace(delimiter, ""))
        cell = f"[{characters}]+{re.escape(delimiter)}"
        leading_cells = f"\n(?=[0-9])(?:{cell}){{{leading_columns}}}"
        ones = f"1{delimiter}" * leading_columns
        return re.sub(leading_cells, f"\n{ones}", block)

    def times(self) -> list[str]:
        unread = [field for field in self._fields if field.at not in self._chosen.values()]
        # Join the cells of each row, because the date and the time may be in two columns.
        rows = zip(*(field.cells for field in unread), strict=True)
        return [" ".join(cells) for cells in rows]

    def backwards(self) -> str | None:
        unread = [field for field in self._fields if field.at not in self._chosen.values()]
        if times_run_backwards(self.times()):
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
            too_short = self.sheet.delimiter and len(row.cells) < self._needed
            if too_short and not self.notation.is_prose_heading(row.line.text):
                raise BadValue(f"the row has no column {self._needed}")
            is_summary = self._numbered and row.cell(0)[:3].isalpha()
            if is_summary or self.notation.is_prose_heading(row.line.text):
                return self._passed_over(row)
            return {BLANK: row.line.text}
        if self._most_cells and any(map(self.notation.is_data, row.cells[self._most_cells :])):
            raise Refusal(misaligned(row, self._header), "column")
        if UNCALCULATED in texts.values():
            raise BadValue("a formula has no saved value; open the workbook and save it")
        return texts

    def _is_aside(self, row: Row) -> bool:
        repeats_header = 0 < len(self._normalised_names) <= len(row.cells) and all(
            not cell.isdigit() and normalised(cell) == name
            for name, cell in zip(self._normalised_names, row.cells, strict=False)
        )
        return repeats_header or super()._is_aside(row)

    def _has_no_event(self, row: Row, texts: Texts) -> bool:
        """Whether a row has no event on purpose, and so is not an error."""
        if texts.get("colour") and not texts["event"] and sum(map(bool, row.cells)) > 1:
            return True  # a spin that was timed or numbered, but not written down
        label = row.cell(0)
        has_label = self._numbered and label[:3].isalpha()
        if has_label and (self.notation.is_title(label) or self.notation.is_data(label)):
            return True  # "Highest" or "Red", under the row numbers
        if any(map(self.notation.is_data, texts.values())):
            return False
        if not any(texts.values()):
            return True
        # The heading "Saturday, table 3" begins in the events' column. "Saturday,1x" is a typo.
        heading_in_events = 0 in self._chosen.values() and is_heading(row.cell(0))
        may_be_heading = row.width == 1 or heading_in_events
        return may_be_heading and self.notation.is_prose_heading(row.line.text)


def empty_header_above(row: Row) -> Row:
    """An empty header, for a table that has none and begins with this row."""
    return Row(Line(row.line.number - 1, ""), [])
