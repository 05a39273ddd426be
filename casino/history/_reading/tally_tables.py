"""The ways a tally is laid out, each turned into one table that runs down."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from casino.core.errors import BadValue
from casino.history._reading.columns import split
from casino.history._reading.notation import is_number, tokens
from casino.history.lines import Line

# "7: 35", "(3, 4) = 12" or "7 came up 35 times".
_LABELLED = re.compile(
    r"""(\(\d,[ ]?\d\)|-?\b\d{1,3}(?:-\d)?)["']?(?:[ ]?\(?[a-z]{1,9}\)?)?
        (?:\s*(?::|=>?|->|→)\s*|\s[-x]\s|\s[a-z ]{1,30}\s(?=[\d,]{1,15}\stimes))
        (\d{1,3}(?:,\d{3})+(?![\d:])|-?[\d.]{0,20}\d%?)""",
    re.VERBOSE | re.IGNORECASE,
)


class Cells(NamedTuple):
    line: Line
    cells: list[str]

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""


def cut(line: Line, separator: str) -> list[str]:
    try:
        cells = split(line.text, separator)
    except BadValue:
        return [line.text]
    if separator == " " and "  " in line.text and not line.text[0].isdigit():
        cells = [cell for cell in line.text.split("  ") if cell.strip()]
        cells = cells if not any(map(is_number, line.text.split()[-2:])) else line.text.split()
    cells = [" ".join(tokens(cell)) if "e+0" in cell.lower() else cell for cell in cells]
    return [cell.strip(" \"'=:[]").removesuffix(".0").removesuffix(",0") for cell in cells]


def rows_of(lines: Sequence[Line], declared: str | None) -> list[Cells]:
    """The cells of each line, without the columns that are empty throughout."""
    common = (s for s in "\t;|,~^" if 2 * sum(s in line.text for line in lines) > len(lines))
    separator = declared or next(common, " ")
    parted = [cut(line, separator)[:200] for line in lines]
    used = sorted({at for cells in parted for at, cell in enumerate(cells) if cell})
    return [
        Cells(line, [cells[at] for at in used if at < len(cells)])
        for line, cells in zip(lines, parted, strict=True)
    ]


def numbers_in(row: Cells) -> int:
    return sum(cell.lstrip("(-")[:1].isdigit() for cell in row.cells)


def tables(rows: list[Cells], lines: list[Line]) -> Iterator[tuple[str, list[Cells]]]:
    """Each way to see the rows as a table that runs down."""
    yield "down", rows
    if all(len(row.cells) == numbers_in(row) == 2 for row in rows):
        yield "counts first", [Cells(row.line, row.cells[::-1]) for row in rows]
    labelled = [(line, _LABELLED.findall(line.text)) for line in lines]
    by_spin = all(line.text.lower().startswith("spin ") for line in lines[-2:])
    if 2 * sum(bool(found) for _, found in labelled) >= len(lines) and not by_spin:
        table = []
        for line, found in labelled:
            pairs = found or [line.text.partition(":")[::2]]
            table += [Cells(line, [cell.strip() for cell in pair]) for pair in pairs]
        yield "by label", table
    widest = max((len(row.cells) for row in rows), default=0)
    for step in range(2, min(widest // 2 + 1, 6)):
        blocks = range(0, widest, step)
        folded = [Cells(row.line, row.cells[at : at + step]) for at in blocks for row in rows]
        yield "side by side", [row for row in folded if any(row.cells)]
    wide = [row for row in rows if numbers_in(row) > 2]
    if 1 < len(wide) < 9:
        for depth in {2, len(wide)}:
            bands = [wide[at : at + depth] for at in range(0, len(wide), depth)]
            yield "across", [row for band in bands for row in _turned(band)]


def _turned(band: list[Cells]) -> Iterator[Cells]:
    for cells in zip_longest(*(row.cells for row in band), fillvalue=""):
        yield Cells(band[-1].line if len(band) == 2 else band[0].line, list(cells))
