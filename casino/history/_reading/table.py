"""Step 2: finding the table in a sheet: its delimiter, its header and its first row."""

import re
from collections.abc import Callable
from functools import cached_property

from casino.core.errors import no_such
from casino.history._reading import workbook
from casino.history._reading.cells import Refusal, Row, Sheet
from casino.history._reading.columns import Column, Grid, Layout, Listing, Names, without_label
from casino.history._reading.notation import (
    OTHER,
    Notation,
    are_row_numbers,
    is_heading,
    list_items,
    normalised,
)

#: As ``column=``: every cell of every row is an event.
ALL = "all"
# Not a column name: text that starts with a digit (except "1st die"), or a typo such as "l7".
_NOT_A_NAME = re.compile(r"\d(?!st|nd)|[lIoO]\d+$")
# pandas numbers the columns that have no name.
_PANDAS_HEADERS = (",0", ",0,1", ",0,1,2")
# Base scores for a row that may be the header. The highest score wins.
_ASKED_FOR = 100
_KNOWN_NAMES = 10
_PLAUSIBLE = 1


class Table:
    """What the head of a sheet shows about the table in it.

    :param wanted: The columns that the caller gave.
    """

    def __init__(self, sheet: Sheet, notation: Notation, wanted: list[Column]) -> None:
        if not sheet.head:
            raise Refusal(f"there are no {notation.noun}: the file is empty")
        self.sheet = sheet
        self.notation = notation
        self.wanted = wanted
        self._wanted_names = [column for column in wanted if isinstance(column, str)]
        #: The row of column names, if there is one.
        self.header: Row | None
        #: The sheet, split at the delimiter of the header, or else at the likeliest.
        self.split: Sheet
        self.split, self.header = self._find_header() or (self._likely_splits[0], None)
        self.header_line = self.header.line.number if self.header else 0

    def layout(self) -> Layout:
        """Where the events are. It is refused if there are none, or if that is in doubt."""
        layout: Layout
        # Events that are words cannot be told from a title or a header, so read every line.
        if self.notation.by_name and not self.wanted and self.sheet.head[0].line.number:
            layout = Names(self.sheet, self.notation, start=1)
        elif self.header and self.wanted != [ALL]:
            layout = Grid(self.split, self.notation, self.header_line + 1, self.header, self.wanted)
        elif self.wanted and not self._wanted_names:
            rows = self.split.uncommented_head
            start = rows[self._first_row(rows, self._is_like_last)].line.number
            layout = Grid(self.split, self.notation, start, None, self.wanted)
        else:
            layout = self._listing()
        if isinstance(self.sheet, workbook.Worksheet):
            workbook.check_events(layout.cells_read(), self.notation)
        if isinstance(layout, Listing) and self.wanted != [ALL]:
            layout.refuse_a_table()
        return layout

    def rows_to_show(self) -> list[Row]:
        """The first rows, from the header on, or else from the first that has several cells."""
        rows = self.split.uncommented_head or self.split.head
        if self.header:
            return [self.header, *(row for row in rows if row.line.number > self.header_line)]
        return rows[next((at for at, row in enumerate(rows) if row.width > 1), 0) :]

    def splits_for_a_tally(self) -> list[Sheet]:
        """The sheet split at each delimiter that a tally in it might use."""
        # Words between spaces may be a title and no header. A comma may only mark thousands.
        doubtful_delimiter = " " if self.header else ","
        if self.split.delimiter == doubtful_delimiter:
            return list(dict.fromkeys([self.split, *self._likely_splits]))
        return [self.split]

    @cached_property
    def _likely_splits(self) -> list[Sheet]:
        """The sheet split at each delimiter that divides most of its rows, the likeliest first."""
        splits = self.sheet.by_delimiter
        return list(filter(_divides_most_rows, splits)) or splits[:1]

    def _find_header(self) -> tuple[Sheet, Row] | None:
        """The likeliest header among the opening lines, and the sheet split at its delimiter."""
        head = self.sheet.head
        if head[0].line.number == 0:  # the keys of JSON records
            return self.sheet, head[0]
        best = None
        best_score = 0
        for at, row in enumerate(head):
            for split in self.sheet.by_delimiter:
                header = Row(row.line, split.names(split.head[at]))
                score = self._score(header, split.head[at + 1 : at + 9], split.delimiter)
                if score > best_score:
                    best = split, header
                    best_score = score
            if not (row.is_comment or self.notation.is_title(row.line.text)):
                break
        return best

    def _score(self, row: Row, below: list[Row], delimiter: str) -> int:
        """How likely a row is to be the header of the rows ``below``. 0 means that it is not."""
        notation = self.notation
        names = row.cells
        if row.width < 2 or any(
            _NOT_A_NAME.match(name) or notation.has_event(name) for name in names
        ):
            return 0
        roles = list(map(notation.role_of, names))
        known = len(roles) - roles.count(None)
        names_events = any(role not in (None, OTHER) for role in roles)
        as_wide = bool(below) and row.width in (below[0].width, len(below[0].cells))
        if delimiter == " " and not as_wide and known < len(names):
            return 0
        wanted = set(map(normalised, self._wanted_names))
        if wanted and wanted <= set(map(normalised, names)):
            return _ASKED_FOR + len(names)
        if below and all(len(each.cells) < 2 for each in below):
            return 0
        if delimiter == " ":
            return _PLAUSIBLE + known if names_events and self._are_columns(roles, below) else 0
        if names_events and known > 1:
            return _KNOWN_NAMES + known
        over_events = bool(below) and any(map(notation.is_data, below[0].cells))
        only_colours = all(map(notation.is_data, filter(None, names)))
        if not over_events or only_colours or row.is_comment or not (names_events or as_wide):
            return 0
        return 0 if self._is_prose(row.line.text, below, delimiter, known) else _PLAUSIBLE

    def _is_prose(self, text: str, below: list[Row], delimiter: str, known: int) -> bool:
        """Whether the delimiter is only punctuation, as in "Friday, table 3" or "Name: Ann"."""
        gap = f"{delimiter} "
        if not delimiter or gap not in text:
            return False
        if gap == ": " and len(below[-1].cells) == 1 and self.notation.is_data(below[-1].cell(0)):
            return True
        return gap not in below[0].line.text or (is_heading(text) and not known)

    def _are_columns(self, roles: list[str | None], below: list[Row]) -> bool:
        """Whether words between spaces name columns, unlike a title such as "Dice rolls"."""
        notation = self.notation
        firsts = [row.cell(0) for row in below]
        if are_row_numbers(firsts) and not all(notation.is_one_event(row.cells) for row in below):
            return len(roles) - roles.count(None) > 1
        if len(roles) == 2 and roles[0] == OTHER and all(map(notation.has_event, firsts)):
            return False
        return None not in roles and len(set(roles)) > 1

    def _first_row(self, rows: list[Row], has_events: Callable[[list[Row], int], bool]) -> int:
        """The index of the first row that is neither a header nor a title.

        :param has_events: Whether the row at an index, which reads like a title, is not one.
        """
        for at, row in enumerate(rows):
            under_header = row.line.number > self.header_line
            if under_header and (not self._is_title(row) or has_events(rows, at)):
                return at
        if isinstance(self.sheet, workbook.Worksheet):
            workbook.check_events(list(self.sheet.rows()), self.notation)
        raise Refusal(f"no {self.notation.noun} were found", "column")

    def _listing(self) -> Listing:
        """The sheet as a plain list."""
        rows = self.sheet.uncommented_head
        if len(rows) > 1 and rows[0].line.text in _PANDAS_HEADERS and rows[1].line.text[:2] == "0,":
            first = 1 + self._first_row(rows[1:], self._is_mistyped)
        else:
            first = self._first_row(rows, self._is_mistyped)
        # A lone name above the events is the header of their one column.
        name = rows[first - 1].line.text.strip("\t,;\"'") if first else ""
        all_columns = self.wanted == [ALL]
        for column in map(str, self.wanted):
            if not all_columns and not (first and normalised(column) == normalised(name)):
                problem = no_such("column", column, filter(None, [name]))
                raise Refusal(problem if first else f"{problem}: there is no header", "column")
        return Listing(self.sheet, self.notation, rows[first].line.number, name, all_columns)

    def _is_title(self, row: Row) -> bool:
        text = row.line.text
        return (
            self.notation.is_title(without_label(text)) or self.notation.role_of(text) is not None
        )

    def _is_mistyped(self, rows: list[Row], at: int) -> bool:
        """Whether a row is like the events below it, but for a typo: "oops,4" above "3,4"."""
        if at + 1 == len(rows) or self._is_title(rows[at + 1]) or is_heading(rows[at].line.text):
            return False
        upper, lower = (list_items(row.line.text.strip(",;\t")) for row in rows[at : at + 2])
        return len(upper) == len(lower) and any(map(self.notation.has_event, upper))

    def _is_like_last(self, rows: list[Row], at: int) -> bool:
        """Whether a row has words in its other columns, as the last has, or a wanted event."""
        row = rows[at]
        if self._is_title(rows[-1]) and row.width == rows[-1].width:
            return True
        cells = [row.cell(int(column) - 1) for column in self.wanted]
        return any(map(self.notation.is_data, cells)) and not is_heading(row.line.text)


def _divides_most_rows(split: Sheet) -> bool:
    rows = split.uncommented_head
    # A colon that is part of a time or a pair separates nothing.
    if split.delimiter == ":" and not any(": " in row.line.text for row in rows[-1:]):
        return False
    parted = [row.width > 1 for row in rows[len(rows) // 4 :]]
    return 2 * sum(parted) > len(parted)
