"""Reading a log that is a plain list, with one or many events on each line."""

import re
from collections.abc import Sequence
from itertools import pairwise

from casino.core.errors import quote
from casino.history._reading.layout import ASIDE, BLANK, Layout, Texts
from casino.history._reading.notation import (
    DATE_OR_TIME,
    Notation,
    are_row_numbers,
    is_heading,
    is_number,
    list_items,
)
from casino.history._reading.order import counts_down, times_run_backwards
from casino.history._reading.sheet import Row, Sheet

# "1. ", R's "[1] ", "Shooter 2: ", or any name before a run of faces: "Ann: 3-4 2-2".
_LABEL = re.compile(
    r"""\d+[.)]\s+(?=\S) | \[\d+\]\s+(?=[\d"])
        | (?:roll|throw|spin|shooter|hand)\ [^:,]{1,30}:\s(?=\s*\S+\d|\s*\d)
        | [^\W\d][^:]{0,30}:\s+(?=\d-\d[\s,;]+\d-\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_ROW_NUMBER = re.compile(r"\n[0-9]+(?=[,;\t ]|[.):] )")
_LIST_NUMBER = re.compile(r"\n[0-9]+(?=[.)] [0-9])")
_COUNTER = re.compile(r"""[\s,;|"'#]*\d+(?:\.0+)?(?:[\s,;|"':]+|$)""")
_REMARK = re.compile(r"\s(?:#|//)\s.*")


def without_label(text: str) -> str:
    """A line without a leading label such as "1. " or "Shooter 2: "."""
    if label := _LABEL.match(text):
        return text[label.end() :]
    return text


class Listing(Layout):
    """Every cell from line ``start`` on, except labels, dates and row numbers.

    :param name: The title just above the list, which serves as the name of its one column.
    """

    def __init__(
        self, sheet: Sheet, notation: Notation, start: int, name: str, all_columns: bool
    ) -> None:
        super().__init__(sheet, notation, start)
        self.names = {"event": name}
        self._head = ["\t".join(row.cells) for row in sheet.head if not self._is_aside(row)]
        texts = list(map(without_label, self._head))
        dated_lines = sum(bool(DATE_OR_TIME.search(text)) for text in texts)
        self._dated = 2 * dated_lines > len(texts)
        # The tokens of the first lines, without their dates and row numbers.
        sample = [found for text in texts if (found := notation.split(self._bare(text)))]
        self._numbered = (
            # 1 1, 2 2, 3 3 are three rolls, and "1 red", "2 black" two spins.
            not all(map(notation.is_one_event, sample))
            and 2 * sum(len(found) > 1 for found in sample) > len(sample) > 1
            and are_row_numbers([found[0] for found in sample])
        )
        if self._numbered:
            sample = [found[1:] for found in sample]
        self._sample = sample
        widths = [len(list_items(text)) for text in self._head[:2]]
        if all_columns or (len(widths) == 2 and widths[0] == widths[1] > 1):
            self.order_in_a_row = (
                f"The {notation.noun} come from several columns: each row was read from left to "
                "right, and then the row below."
            )

    def __str__(self) -> str:
        extras = []
        if self._numbered:
            extras.append("row numbers")
        if self._dated:
            extras.append("dates and times")
        if extras:
            return f"in a list with {' and '.join(extras)}"
        return "in a plain list"

    def table_evidence(self) -> str | None:
        """A reason to think that the list is really a table, or ``None``.

        A table's stakes or hand numbers would be misread as events.
        """
        sample = self._sample
        notation = self.notation
        if self._numbered and len(sample) < 3:
            return "the lines begin 1, 2, which may be row numbers"
        even = len(sample) > 5 and len(set(map(len, sample))) == 1
        if even and not all(map(notation.is_one_event, sample)):
            columns = [cells for cells in zip(*sample, strict=True) if is_number(cells[0])]
            orderly = [cells for cells in columns if _repeats(cells) or are_row_numbers(cells)]
            if 0 < len(orderly) < len(columns):
                start = quote(", ".join(orderly[0][:6]))
                return f"one column runs {start}, which is not like {notation.noun}"
        numbers = {sum(map(is_number, found)) for found in sample}
        if len(sample) > 2 and numbers == {2} and not notation.has_dice:
            return f"every line has two numbers, and one may not be a {notation.noun[:-1]}"
        return None

    def with_row_numbers_as_1(self, block: str) -> str:
        if self._numbered:
            return _ROW_NUMBER.sub("\n1", block)
        return _LIST_NUMBER.sub("\n1", block)

    def times(self) -> list[str]:
        return self._head if self._dated else []

    def backwards(self) -> str | None:
        if self._dated and times_run_backwards(self._head):
            return "its dates or times run"
        row_numbers = []
        for text in self._head:
            start = _LABEL.match(text)
            if not start and self._numbered:
                start = _COUNTER.match(text)
            if start:
                whole_part = start[0].partition(".")[0]
                row_numbers.append("".join(filter(str.isdigit, whole_part)))
        if counts_down(row_numbers, by_ones=False):
            return "its row numbers run"
        return None

    def _texts(self, row: Row) -> Texts:
        whole = "\t".join(row.cells)
        text = self._bare(without_label(whole))
        if self._numbered and (counter := _COUNTER.match(text)):
            text = text[counter.end() :]
        if not text.strip(" \t,;|"):
            return {BLANK: row.line.text}
        remark = _REMARK.search(whole)
        if remark:
            return {"event": text, ASIDE: remark[0].strip()}
        return {"event": text}

    def _bare(self, text: str) -> str:
        """A line without its trailing comment, and without dates if the list has them."""
        text = _REMARK.sub("", text)
        if self._dated:
            return DATE_OR_TIME.sub(" ", text)
        return text

    def _is_aside(self, row: Row) -> bool:
        if super()._is_aside(row):
            return True
        # Among the events, ignore only a recognised heading: any other word may be a typo.
        text = row.line.text[:2000]
        if text.isdigit() or not is_heading(text):
            return False
        return self.notation.is_title(without_label(text))


def _repeats(cells: Sequence[str]) -> bool:
    """Whether most cells equal the one before, as stakes do and events do not."""
    repeats = sum(before == after for before, after in pairwise(cells))
    return repeats >= 0.75 * (len(cells) - 1)
