"""Step 3 for a log: choosing the columns, and taking the text of the events from each row.

A ``Grid`` has its events in some of its columns. A ``Listing`` has them in every column.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import filterfalse, islice, pairwise
from typing import NamedTuple

from casino.core.errors import BadValue, no_such, quote
from casino.history._reading.cells import DELIMITERS, HEAD_ROWS, UNCALCULATED, Refusal, Row, Sheet
from casino.history._reading.notation import (
    COUNTER_NAMES,
    DATE_OR_TIME,
    OTHER,
    ROW_NUMBER_NAMES,
    Notation,
    are_row_numbers,
    counts_down,
    is_heading,
    is_number,
    is_only_a_date,
    is_total_of,
    list_items,
    normalised,
)

#: A column's name, or its number from 1.
Column = str | int
#: The text of a row, by role. ``"event"`` holds whole events, and ``"first"`` and ``"second"`` are
#: two dice. The other four roles follow.
Texts = dict[str, str]
#: The roles that are only checked against the events.
_CHECKS = ("total", "colour")
#: The role of text that is passed over: a title, a comment or a summary.
ASIDE = "aside"
#: The role of a row that is passed over too, but that should have held an event.
BLANK = "blank"

_SUMMARY = re.compile(
    r"\W*(?:(?:grand |sub)?totals?|sum|average|mean|median|mode|count)\s*(?:[:,;|\t\"]|$)",
    re.IGNORECASE,
)
# "1. ", R's "[1] ", "Shooter 2: ", or any name before a run of faces: "Ann: 3-4 2-2".
_LABEL = re.compile(
    r"""\d+[.)]\s+(?=\S) | \[\d+\]\s+(?=[\d"])
        | (?:roll|throw|spin|shooter|hand)\ [^:,]{1,30}:\s(?=\s*\S+\d|\s*\d)
        | [^\W\d][^:]{0,30}:\s+(?=\d-\d[\s,;]+\d-\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_COUNTER = re.compile(r"""[\s,;|"'#]*\d+(?:\.0+)?(?:[\s,;|"':]+|$)""")
_REMARK = re.compile(r"\s(?:#|//)\s.*")


class Field(NamedTuple):
    """One column: its position from 0, its name, the role that the name suggests, and its cells."""

    at: int
    name: str
    role: str | None
    cells: list[str]

    def __str__(self) -> str:
        return quote(self.name) if self.name else str(self.at + 1)


def fields_of(names: Sequence[str], rows: Sequence[Row], notation: Notation) -> list[Field]:
    """The columns of these rows. A column beyond the last name has the name ``""``."""
    widest = max((len(row.cells) for row in rows), default=0)
    padded = [*names, *[""] * (widest - len(names))]
    return [
        Field(at, name, notation.role_of(name), [row.cell(at) for row in rows])
        for at, name in enumerate(padded)
    ]


def add_up(first: Field, second: Field, total: Field) -> list[bool]:
    """For each row, whether it has two faces and their total."""
    return list(map(is_total_of, first.cells, second.cells, total.cells))


def misaligned(row: Row, header: Row) -> str:
    """The message for a row that is wider than its header."""
    return f"the row has {row.width} cells and the header {header.width}, so they may not line up"


def without_label(text: str) -> str:
    """A line without a leading label such as "1. " or "Shooter 2: "."""
    label = _LABEL.match(text)
    return text[label.end() :] if label else text


class Layout:
    """Where the events are in each row, from line ``start`` on. This class takes the whole line."""

    #: Where they are, in plain words, such as "in column 2".
    place = ""
    #: In which order the events of one row are read. An ordinary list needs no such sentence.
    order_in_a_row = ""
    #: Whether a row that cannot be read points to a wrong layout, and not to a slip.
    in_doubt = False

    def __init__(self, sheet: Sheet, notation: Notation, start: int) -> None:
        self.sheet = sheet
        self.notation = notation
        self.start = start
        #: The names of the columns that are read, by role. A column with no name has ``""``.
        self.names: dict[str, str] = {}
        #: For each of the first rows, the text that may have its date and time.
        self.times: list[str] = []
        self._titles = {row.line.text for row in sheet.head if 0 < row.line.number < start}

    def rows(self, lines: Iterator[Row] | None = None) -> Iterator[Row]:
        """The rows of the whole sheet, or of these lines of it."""
        return self.sheet.joined(lines or self.sheet.rows(), self.start, self.notation.has_event)

    def texts(self, row: Row) -> Texts:
        """The text of a row by role, after the caller's renames. A malformed row is refused."""
        if row.line.number == 0:  # the keys of JSON records
            return {}
        if self._is_aside(row):
            return self._passed_over(row)
        if row.fault:
            raise BadValue(row.fault)
        texts = self._texts(row)
        for role in texts.keys() - {ASIDE, BLANK}:
            texts[role] = self.notation.renamed(texts[role])
        return texts

    def events(self) -> Iterator[str]:
        """Yield the text of each row's events. Bad rows are left out here, and reported later."""
        for row in self.rows():
            with suppress(BadValue):
                if "event" in (texts := self.texts(row)):
                    yield texts["event"]

    def cells_read(self) -> list[Row]:
        """The rows that may hold events, with only the cells that may."""
        rows: list[Row] = []
        for row in self.rows():
            if not self._is_aside(row) or is_only_a_date(row.line.text):
                rows.append(Row(row.line, self._cells_read(row)))
            elif row.line.number < self.start:
                rows.clear()  # A date above a header is a title.
        return rows

    def with_row_numbers_as_1(self, block: str) -> str:
        """Replace leading row numbers and times with 1, so that lines with equal events match."""
        return block

    def falling_counter(self) -> str | None:
        """Words for the counter that runs backwards, if one does."""
        return None

    def _texts(self, row: Row) -> Texts:
        return {"event": row.line.text}

    def _cells_read(self, row: Row) -> list[str]:
        return row.cells

    def _is_aside(self, row: Row) -> bool:
        """Whether a row is a title, a repeat of a title, a comment or a summary."""
        number, text = row.line
        return (
            number < self.start
            or text in self._titles
            or row.is_comment
            or bool(_SUMMARY.match(text))
        )

    def _passed_over(self, row: Row) -> Texts:
        """A date among rolls is counted as left out, because a spreadsheet turns 3-4 into one."""
        number, text = row.line
        if self.notation.has_dice and number >= self.start and is_only_a_date(text):
            return {BLANK: text}
        return {ASIDE: text}


class Names(Layout):
    """Every line holds the names of events, unless ``#`` starts it."""

    def _is_aside(self, row: Row) -> bool:
        return row.line.text.startswith("#") and not self.notation.is_value(row.line.text)


class Listing(Layout):
    """Every cell, except labels, dates and row numbers.

    :param name: The title just above the list, which serves as the name of its one column.
    :param all_columns: Whether the caller has said that every cell is an event.
    """

    def __init__(
        self, sheet: Sheet, notation: Notation, start: int, name: str, all_columns: bool
    ) -> None:
        super().__init__(sheet, notation, start)
        self.names = {"event": name}
        self._head = ["\t".join(row.cells) for row in sheet.head if not self._is_aside(row)]
        texts = list(map(without_label, self._head))
        if 2 * sum(bool(DATE_OR_TIME.search(text)) for text in texts) > len(texts):
            self.times = self._head
        # The tokens of the first lines, without their dates and row numbers.
        sample = [found for text in texts if (found := notation.split(self._bare(text)))]
        self._numbered = (
            # 1 1, 2 2, 3 3 are three rolls, and "1 red", "2 black" two spins.
            not all(map(notation.is_one_event, sample))
            and 2 * sum(len(found) > 1 for found in sample) > len(sample) > 1
            and are_row_numbers([found[0] for found in sample])
        )
        self._sample = [found[1:] for found in sample] if self._numbered else sample

        extras = ["row numbers"] if self._numbered else []
        if self.times:
            extras.append("dates and times")
        self.place = f"in a list with {' and '.join(extras)}" if extras else "in a plain list"
        widths = [len(list_items(text)) for text in self._head[:2]]
        if all_columns or (len(widths) == 2 and widths[0] == widths[1] > 1):
            self.order_in_a_row = (
                f"The {notation.noun} come from several columns: each row was read from left to "
                "right, and then the row below"
            )
        # Words on most lines, beside numbers, are another column.
        mixed = [
            found for found in sample if len(found) > 1 and not all(map(notation.is_value, found))
        ]
        self.in_doubt = bool(self.order_in_a_row) and len(mixed) > max(1, len(sample) // 2)

    def refuse_a_table(self) -> None:
        """Refuse a list that seems to be a table, whose stakes or hands would be read as events."""
        sample = self._sample
        notation = self.notation
        if self._numbered and len(sample) < 3:
            raise Refusal("the lines begin 1, 2, which may be row numbers", "list")
        even = len(sample) > 5 and len(set(map(len, sample))) == 1
        if even and not all(map(notation.is_one_event, sample)):
            columns = [cells for cells in zip(*sample, strict=True) if is_number(cells[0])]
            orderly = [cells for cells in columns if _repeats(cells) or are_row_numbers(cells)]
            if 0 < len(orderly) < len(columns):
                start = quote(", ".join(orderly[0][:6]))
                raise Refusal(
                    f"one column runs {start}, which is not like {notation.noun}", "column"
                )
        numbers = {sum(map(is_number, found)) for found in sample}
        if len(sample) > 2 and numbers == {2} and not notation.has_dice:
            raise Refusal(
                f"every line has two numbers, and one may not be a {notation.noun[:-1]}", "list"
            )

    def with_row_numbers_as_1(self, block: str) -> str:
        after_number = r"[,;\t ]|[.):] " if self._numbered else r"[.)] [0-9]"
        return re.sub(rf"\n[0-9]+(?={after_number})", "\n1", block)

    def falling_counter(self) -> str | None:
        row_numbers = []
        for text in self._head:
            if start := _LABEL.match(text) or (self._numbered and _COUNTER.match(text)):
                whole_part = start[0].partition(".")[0]
                row_numbers.append("".join(filter(str.isdigit, whole_part)))
        return "its row numbers run" if counts_down(row_numbers, by_ones=False) else None

    def _texts(self, row: Row) -> Texts:
        whole = "\t".join(row.cells)
        text = self._bare(without_label(whole))
        if self._numbered and (counter := _COUNTER.match(text)):
            text = text[counter.end() :]
        if not text.strip(" \t,;|"):
            return {BLANK: row.line.text}
        if remark := _REMARK.search(whole):
            return {"event": text, ASIDE: remark[0].strip()}
        return {"event": text}

    def _cells_read(self, row: Row) -> list[str]:
        numbers = [at for at, cell in enumerate(row.cells) if is_number(cell)]
        return row.cells[numbers[0] + 1 :] if self._numbered and numbers else row.cells

    def _bare(self, text: str) -> str:
        """A line without its trailing comment, and without dates if the list has them."""
        text = _REMARK.sub("", text)
        return DATE_OR_TIME.sub(" ", text) if self.times else text

    def _is_aside(self, row: Row) -> bool:
        # Among the events, ignore only a recognised heading: any other word may be a typo.
        text = row.line.text[:2000]
        may_be_heading = not text.isdigit() and is_heading(text)
        return super()._is_aside(row) or (
            may_be_heading and self.notation.is_title(without_label(text))
        )


def _repeats(cells: Sequence[str]) -> bool:
    """Whether most cells equal the one before, as stakes do and events do not."""
    repeats = sum(before == after for before, after in pairwise(cells))
    return repeats >= 0.75 * (len(cells) - 1)


class Grid(Layout):
    """Some columns of a table: those that are ``wanted``, or else those that its header names."""

    def __init__(
        self, sheet: Sheet, notation: Notation, start: int, header: Row | None, wanted: list[Column]
    ) -> None:
        super().__init__(sheet, notation, start)
        names = header.cells[: header.width] if header else []
        self._header = header
        self._normalised_names = list(map(normalised, names))
        rows = islice(filterfalse(self._is_aside, self.rows()), HEAD_ROWS)
        sample = [
            Row(row.line._replace(text=""), [cell[:200] for cell in row.cells[:200]])
            for row in rows
        ]
        if not sample:
            raise Refusal(f"there are no {notation.noun} under the header")
        fields = fields_of(names, sample, notation)
        if wanted:
            self._chosen = _chosen_by_caller(wanted, names)
        else:
            self._chosen = _chosen_by_header(fields[: len(names)], notation)
        self._of_events = [at for role, at in self._chosen.items() if role not in _CHECKS]
        # A row may have too many cells only if the columns are known by their names.
        self._by_name = not wanted or any(isinstance(each, str) for each in wanted)
        self._unread = [field for field in fields if field.at not in self._chosen.values()]
        first_cells = [row.cell(0) for row in sample[:3]]
        self._numbered = 0 not in self._chosen.values() and are_row_numbers(first_cells)

        self.names = {role: header.cell(at) if header else "" for role, at in self._chosen.items()}
        # Join the cells of each row, because the date and the time may be in two columns.
        self.times = list(map(" ".join, zip(*(field.cells for field in self._unread), strict=True)))
        *labels, last = [
            str(Field(at, self.names[role], role, [])) for role, at in self._chosen.items()
        ]
        self.place = f"in columns {', '.join(labels)} and {last}" if labels else f"in column {last}"
        self.order_in_a_row = (
            f"Some cells hold several {notation.noun}: each cell was read from left to right, and "
            "then the cell below"
        )

    def texts(self, row: Row) -> Texts:
        if self._header and row.line.number == self._header.line.number:
            return {}
        return super().texts(row)

    def with_row_numbers_as_1(self, block: str) -> str:
        leading_columns = min(self._chosen.values())
        delimiter = self.sheet.delimiter
        if not 0 < leading_columns < 10 or delimiter not in DELIMITERS:
            return block
        # What a row number, a date or a time is written with.
        characters = re.escape("0123456789./:+-TZAPMapm ".replace(delimiter, ""))
        cell = f"[{characters}]+{re.escape(delimiter)}"
        ones = f"1{delimiter}" * leading_columns
        return re.sub(f"\n(?=[0-9])(?:{cell}){{{leading_columns}}}", f"\n{ones}", block)

    def falling_counter(self) -> str | None:
        for field in self._unread:
            known = normalised(field.name) in COUNTER_NAMES
            if (known or field.role != OTHER) and counts_down(field.cells, by_ones=not known):
                return f"column {field} runs"
        return None

    def _texts(self, row: Row) -> Texts:
        notation = self.notation
        texts = {role: row.cell(at) for role, at in self._chosen.items()}
        texts |= {role: "" for role in _CHECKS if texts.get(role) == UNCALCULATED}
        if self._has_no_event(row, texts):
            if notation.is_prose_heading(row.line.text):
                return self._passed_over(row)
            if self.sheet.delimiter and len(row.cells) <= max(self._of_events):
                raise BadValue(f"the row has no column {max(self._of_events) + 1}")
            return {ASIDE if self._is_labelled(row) else BLANK: row.line.text}
        header = self._header
        beyond_names = row.cells[len(self._normalised_names) :]
        if header and self._by_name and any(map(notation.is_data, beyond_names)):
            raise Refusal(misaligned(row, header), "column")
        return texts

    def _cells_read(self, row: Row) -> list[str]:
        return [] if self._is_labelled(row) else list(map(row.cell, self._of_events))

    def _is_aside(self, row: Row) -> bool:
        repeats_header = 0 < len(self._normalised_names) <= len(row.cells) and all(
            not cell.isdigit() and normalised(cell) == name
            for name, cell in zip(self._normalised_names, row.cells, strict=False)
        )
        return repeats_header or super()._is_aside(row)

    def _is_labelled(self, row: Row) -> bool:
        """Whether a row is a summary, with a word such as "Highest" or "Red" for its row number."""
        label = row.cell(0)
        is_word = self._numbered and label[:3].isalpha()
        return is_word and (self.notation.is_title(label) or self.notation.is_data(label))

    def _has_no_event(self, row: Row, texts: Texts) -> bool:
        """Whether a row has no event on purpose, and so is not an error."""
        if texts.get("colour") and not texts["event"] and sum(map(bool, row.cells)) > 1:
            return True  # a spin that was timed or numbered, but not written down
        if self._is_labelled(row) or not any(texts.values()):
            return True
        if any(map(self.notation.is_data, texts.values())):
            return False
        # The heading "Saturday, table 3" begins in the events' column. "Saturday,1x" is a typo.
        heading_in_events = 0 in self._chosen.values() and is_heading(row.cell(0))
        may_be_heading = row.width == 1 or heading_in_events
        return may_be_heading and self.notation.is_prose_heading(row.line.text)


def _chosen_by_caller(wanted: Sequence[Column], names: Sequence[str]) -> dict[str, int]:
    """The position from 0, by role, of the columns given: one of events, or one for each die."""
    positions = [_position_of(column, names) for column in wanted]
    if len(positions) == 1:
        return {"event": positions[0]}
    first, second = positions
    if first == second:
        raise Refusal("column= gives the same column for both dice")
    return {"first": first, "second": second}


def _position_of(column: Column, names: Sequence[str]) -> int:
    if isinstance(column, int):
        return column - 1
    places = [place for place, name in enumerate(names) if normalised(name) == normalised(column)]
    if len(places) > 1:
        raise Refusal(f"several columns are called {quote(column)}", "column")
    if not places:
        raise Refusal(no_such("column", column, filter(None, names)))
    return places[0]


def _chosen_by_header(fields: Sequence[Field], notation: Notation) -> dict[str, int]:
    """Choose columns by their names, provided that their first cells agree with the names."""
    events = [list(filter(notation.has_event, field.cells)) for field in fields]

    def role_of(field: Field) -> str | None:
        # A column called "Result" may hold only red and black.
        only_colours = not events[field.at] and any(map(notation.is_data, field.cells))
        return "colour" if field.role == "event" and only_colours else field.role

    def having(*roles: str | None) -> list[Field]:
        return [field for field in fields if role_of(field) in roles]

    def holding_events(*roles: str | None) -> list[Field]:
        # "Roll" counts the rows of one file and holds the rolls of another; "Result" may be "won".
        found = [field for field in having(*roles) if events[field.at]]
        not_row_numbers = [field for field in found if not are_row_numbers(events[field.at])]
        if not_row_numbers:
            return not_row_numbers
        return [field for field in found if len(field.cells) < 3 or not may_be_row_numbers(field)]

    def may_be_row_numbers(field: Field) -> bool:
        name = normalised(field.name)
        beside_colours = having("colour") and name.startswith("num")
        return field.role is None or (name in ROW_NUMBER_NAMES and not beside_colours)

    checks = {role: having(role)[0].at for role in _CHECKS if len(having(role)) == 1}
    total = fields[checks["total"]] if "total" in checks else None
    dice = having("first", "second", "die")
    if total and not dice:
        # Two columns of faces that make the total in every row are the dice, by any name.
        dice = next((list(two) for two in pairwise(having(None)) if all(add_up(*two, total))), [])
    if len(dice) == 2:
        first, second = sorted(dice, key=lambda field: field.role == "second")
        return {"first": first.at, "second": second.at, **checks}

    found = holding_events("pocket") or holding_events("event", "total")
    if len(found) == 2 and total in found:
        (other,) = (field for field in found if field is not total)
        sample = [cell for cell in other.cells if cell][:3]
        if all(notation.is_one_event(notation.split(cell)) for cell in sample):
            return {"event": other.at, **checks}
    if not found and not dice:
        # A column with an unknown name is chosen only if no other column holds events.
        found = holding_events(None)
    if not found and not dice and not checks:
        # If the one named column is all unreadable, reading it will say what is wrong and where.
        named = having("pocket", "event")
        found = [field for field in named if any(field.cells) and not events[field.at]]
    if len(found) == 1 and len(dice) < 2:
        place = found[0].at
        return {"event": place} | {role: at for role, at in checks.items() if at != place}
    if not found and "colour" in checks and not holding_events(OTHER):
        raise Refusal("there are colours but no numbers")
    raise Refusal(f"the header does not say which column holds the {notation.noun}", "column")
