"""A log that is a plain list: one event to a line or many, and nothing else to choose from."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from casino.core.errors import quote
from casino.history._reading.file_log import LIST_NUMBER, ROW_NUMBER, Row
from casino.history._reading.notation import (
    COMMENT,
    DATE_OR_TIME,
    SUMMARY,
    Notation,
    is_heading,
    is_number,
    numbers_rows,
)
from casino.history._reading.order import counts_down, runs_back
from casino.history._reading.source import Source
from casino.history.lines import Line

# "1. ", "Shooter 2: ", or any name before a run of faces: "Ann: 3-4 2-2".
LABEL = re.compile(
    r"""\d+[.)]\s+(?=\S) | (?:roll|throw|spin|shooter|hand)\ [^:,]{1,30}:\s(?=\s*\S+\d|\s*\d)
        | [^\W\d][^:]{0,30}:\s+(?=\d-\d[\s,;]+\d-\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_COUNTER = re.compile(r"""[\s,;|"'#]*\d+(?:\.0+)?(?:[\s,;|"':]+|$)""")
_REMARK = re.compile(r"\s(?:#|//)\s.*")


def without_label(text: str) -> str:
    label = LABEL.match(text)
    return text[label.end() :] if label else text


class Listing:
    """The lines of ``body`` and those after it. ``names`` has the title, if it names them."""

    def __init__(
        self, source: Source, notation: Notation, body: Sequence[Line], names: list[str]
    ) -> None:
        self.source = source
        self.names = names
        self.chosen = {"event": 0}
        self._notation = notation
        self.start = body[0].number
        self._titles: set[str] = set()
        self._head = [line.text for line in body if not self._is_aside(line.text)]
        texts = list(map(without_label, self._head))
        self._dated = 2 * sum(bool(DATE_OR_TIME.search(text)) for text in texts) > len(texts)
        #: The tokens of the first lines, without their dates and row numbers.
        self.sample = [found for text in texts if (found := notation.split(self._bare(text)))]
        # 1 1, 2 2, 3 3 are three rolls, and "1 red", "2 black" two spins.
        one_event_each = all(map(notation.is_one_event, self.sample))
        self._numbered = (
            not one_event_each
            and len(self.sample) > 1
            and 2 * sum(len(row) > 1 for row in self.sample) > len(self.sample)
            and numbers_rows([row[0] for row in self.sample])
        )
        if self._numbered:
            self.sample = [row[1:] for row in self.sample]
        listed = LIST_NUMBER if LIST_NUMBER.match(f"\n{body[0].text}") else None
        self.row_number = ROW_NUMBER if self._numbered else listed

    def __str__(self) -> str:
        aside = []
        if self._numbered:
            aside.append("row numbers")
        if self._dated:
            aside.append("dates and times")
        return f"in a list with {' and '.join(aside)}" if aside else "in a plain list"

    def check_columns(self) -> None:
        """Refuse a list that may be columns: stakes or hand numbers would pass for events."""
        if self._numbered and len(self.sample) < 3:
            raise self.doubt("the lines begin 1, 2, which may be row numbers")
        if len(self.sample) < 6 or len(set(map(len, self.sample))) > 1:
            return
        if all(map(self._notation.is_one_event, self.sample)):
            return
        columns = [cells for cells in zip(*self.sample, strict=True) if is_number(cells[0])]
        orderly = [cells for cells in columns if _repeats(cells) or numbers_rows(cells)]
        if 0 < len(orderly) < len(columns):
            start = quote(", ".join(orderly[0][:6]))
            raise self.doubt(f"one column runs {start}, which is not like {self._notation.noun}")

    def doubt(self, cause: str) -> Exception:
        return self.source.fault(cause, ways=["column", "all"])

    def backwards(self) -> str | None:
        if self._dated and runs_back(self._head):
            return "its dates or times run"
        starts = [
            LABEL.match(text) or (self._numbered and _COUNTER.match(text)) for text in self._head
        ]
        marks = ["".join(filter(str.isdigit, start[0].split(".")[0])) for start in starts if start]
        return "its row numbers run" if counts_down(marks, by_ones=False) else None

    def rows(self, lines: Iterable[Line], pass_over: Callable[[Line], None]) -> Iterator[Row]:
        titles = self._titles
        for line in lines:
            if line.number < self.start:
                titles.add(line.text[:200])
            if line.number < self.start or line.text in titles or self._is_aside(line.text):
                pass_over(line)
                continue
            text = self._bare(without_label(line.text))
            if self._numbered and (counter := _COUNTER.match(text)):
                text = text[counter.end() :]
            if remark := _REMARK.search(line.text):
                pass_over(line._replace(text=remark[0].strip()))
            if text.strip(" \t,;|"):
                yield line, {"event": text}
            else:
                pass_over(line)

    def _bare(self, text: str) -> str:
        text = _REMARK.sub("", text)
        if self.source.separator:
            text = text.replace(self.source.separator, ",")
        return DATE_OR_TIME.sub(" ", text) if self._dated else text

    def _is_aside(self, text: str) -> bool:
        if text.isdigit():
            return False
        if COMMENT.match(text) or SUMMARY.match(text):
            return True
        # Among the events only a recognised heading is let by: any other word may be a slip.
        start = text[:2000]
        return is_heading(start) and self._notation.is_title(without_label(start))


def _repeats(cells: Sequence[str]) -> bool:
    return sum(a == b for a, b in pairwise(cells)) >= 0.75 * (len(cells) - 1)
