"""Rearranging a file of counts into a table that has one event and its count on each row.

People also write counts across the page, in blocks side by side, as "7: 35", in a six-by-six
square, or with no labels. Each arrangement that fits the file gives one candidate table.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import zip_longest
from typing import NamedTuple

from casino.history._reading.dice_forms import SIDES
from casino.history._reading.names import is_count_name
from casino.history._reading.notation import Notation, is_number, tokens, whole_count
from casino.history._reading.sheet import Row, Sheet, without_decimal_comma
from casino.history.lines import Line

MOST_LINES = 1000
_MOST_CHARACTERS = 100_000
_STATISTICS = ("mean", "average", "median", "mode", "min", "max")
_SUM = re.compile(r"\W*(?:(?:grand )?totals?|sum|all|n(?!/))\b", re.IGNORECASE)
# "7: 35", "7 x35", "7 (35)", "(3, 4) = 12" or "7 came up 35 times"; but not the time 7:05.
_LABELLED = re.compile(
    r"""(\(\d,[ ]?\d\)|-?\b\d{1,3}(?:-\d)?)["']?(?:[ ]?\(?[a-z]{1,9}\)?)?
        (?:\s*(?::|=>?|->|→)\s*|\s-\s|\sx\s?|\s\((?=\d+\))
            |\s[a-z ]{1,30}\s(?=[\d,]{1,15}\stimes))
        (?!0\d)(\d{1,3}(?:,\d{3})+(?![\d:])|-?[\d.]{0,20}\d%?)""",
    re.VERBOSE | re.IGNORECASE,
)
_NO_HEADER = Row(Line(0, ""), [])


class Sure(IntEnum):
    """How surely a file is a tally."""

    #: It is read as one only if the caller asks for a tally.
    IF_TOLD = 1
    #: It could also be a log of events, so the caller must say which.
    PERHAPS = 2
    YES = 3


class Table(NamedTuple):
    """A candidate tally, with one entry on each row of its body."""

    header: Row
    body: list[Row]
    #: The rows that sum the body.
    sums: Sequence[Row] = ()
    #: What to call it, if its header is not the file's own.
    form: str = ""
    #: The highest confidence allowed, which is lower if the arrangement was guessed.
    at_most: Sure = Sure.YES
    #: Whether its columns are the file's own, which may have the counts first.
    as_written: bool = False
    #: Why it cannot be read.
    problem: str = ""


def tables(sheet: Sheet, header_line: int, notation: Notation) -> Iterator[Table]:
    """Yield each table that a short sheet could be rearranged into."""
    rows = _rows(sheet, header_line, notation)
    if not rows:
        return
    as_written = _table(rows, notation)._replace(as_written=True)
    yield from _by_dice(rows, notation)
    yield _beside_a_log(as_written) or as_written

    rows = _without_empty_columns(rows)
    arrangements = [_by_label, _side_by_side, _across]
    if header_line and sheet.delimiter == ":":
        # These colons are delimiters, and do not mark labels.
        arrangements.remove(_by_label)
    for rearrange in arrangements:
        for rearranged in rearrange(rows):
            yield _table(rearranged, notation)
    yield from _counts_alone(rows, notation)


def _rows(sheet: Sheet, header_line: int, notation: Notation) -> list[Row]:
    """The rows with cleaned cells, without comments and headings. Empty if the sheet is long."""
    rows: list[Row] = []
    size = 0
    for row in sheet.rows():
        number, text = row.line
        size += len(text)
        if len(rows) == MOST_LINES or size > _MOST_CHARACTERS:
            return []
        heading = notation.is_prose_heading(text) and any(map(str.isalpha, text))
        names = number == header_line or (len(rows) < 3 and any(map(is_count_name, row.cells)))
        if names or not (row.is_comment or heading):
            rows.append(row._replace(cells=list(map(_bare, row.cells[:200]))))
    if sheet.delimiter == " ":
        widest = max((row.width for row in rows if _numbers_in(row) > 1), default=2)
        rows = [_spaced(row, sheet.names(row), widest) for row in rows]
    return rows


def _spaced(row: Row, names: list[str], widest: int) -> Row:
    """Regroup a header's words into at most ``widest`` names. A row of numbers is unchanged."""
    if any(map(_starts_with_number, names)):
        return row
    if widest == 2:
        names = [names[0], " ".join(names[1:])]
    if len(names) > widest:
        return Row(row.line, [])
    return Row(row.line, names)


def _bare(cell: str) -> str:
    """A cell without the quotes, punctuation and number formatting around its value."""
    if "e+0" in cell.lower():
        cell = " ".join(tokens(cell))
    return without_decimal_comma(cell.strip(" \"'=:[],;|").removesuffix(".0"))


def _starts_with_number(cell: str) -> bool:
    return cell.lstrip("(-")[:1].isdigit()


def _numbers_in(row: Row) -> int:
    return sum(map(_starts_with_number, row.cells))


def _filled(row: Row) -> Row:
    """A row without its empty cells."""
    return row._replace(cells=list(filter(None, row.cells)))


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    used = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell})
    return [row._replace(cells=[row.cell(at) for at in used]) for row in rows]


def _table(rows: list[Row], notation: Notation) -> Table:
    """Divide rows into a header, entries and sums."""

    def is_entry(row: Row) -> bool:
        cells = _filled(row).cells
        keyed = any(notation.event(cell) is not None for cell in cells[:3])
        counted = sum(map(is_number, cells)) > 1 or not notation.is_title(" ".join(cells))
        return len(cells) > 1 and (keyed or all(map(is_number, cells[:2]))) and counted

    first = next((at for at, row in enumerate(rows[:50]) if is_entry(row)), len(rows[:50]))
    headers = [row for row in rows[:first] if len(_filled(row).cells) > 1]
    counted = [row for row in headers if any(map(is_count_name, row.cells))]
    header = (counted or headers or [_NO_HEADER])[-1]
    if counted:
        # Every row under a header that names the counts is an entry, even one with a typo.
        first = rows.index(header) + 1
    rest = [row for row in rows[first:] if _numbers_in(row) or row.fault]
    rest = [row for row in rest if _filled(row).cell(0).lower() not in _STATISTICS]
    sums = [row for row in rest if _SUM.match(" ".join(row.cells)) and not is_entry(row)]
    if len(rest) > 2 and rest[-1] not in sums and not rest[-1].fault:
        # The last row may be a sum with no label, or with an empty one.
        margin = next(at for at, cell in enumerate([*rest[0].cells, "-"]) if cell)
        if rest[-1].width == margin + 1 and not notation.event(rest[-1].cell(margin)):
            rest[-1] = Row(rest[-1].line, ["", *rest[-1].cells])
        if rest[-1].cell(margin).lower() in ("", "total", "sum", "all"):
            sums.append(rest[-1])
    return Table(header, [row for row in rest if row not in sums], sums)


def _beside_a_log(table: Table) -> Table | None:
    """A short tally that stands to the right of a longer log."""
    names = table.header.cells
    start = next((at - 1 for at, name in enumerate(names) if is_count_name(name)), 0)
    if start < 1:
        return None

    def without_log(row: Row) -> Row:
        return Row(row.line, [""] * start + row.cells[start:])

    header = without_log(table.header)
    body = [without_log(row) for row in table.body if row.cell(start)]
    if len(body) in (0, len(table.body)) or _numbers_in(body[0]) < 2:
        return None
    sums = [row for row in body if _SUM.match(row.cell(start))]
    at_most = Sure.PERHAPS
    # If the tally counts a named column of the log, the file is mainly that log.
    if names[start] and names[start] in names[:start]:
        at_most = Sure.IF_TOLD
    return Table(header, [row for row in body if row not in sums], sums, at_most=at_most)


def _by_label(rows: list[Row]) -> Iterator[list[Row]]:
    """Yield the rows of a tally that is written as labels and counts: "7: 35, 8: 29"."""
    lines = [row.line for row in rows]
    found = [_LABELLED.findall(line.text) for line in lines]
    numbered_spins = all(line.text.lower().startswith("spin ") for line in lines[-2:])
    if numbered_spins or 2 * sum(map(len, found)) < len(lines):
        return
    entries = []
    for line, pairs in zip(lines, found, strict=True):
        before_colon, _, after_colon = line.text.partition(":")
        for label, count in pairs or [(before_colon, after_colon)]:
            entries.append(Row(line, [label.strip(), count.strip()]))
    yield entries


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    """Yield the rows of a tally that is written in blocks, for each width that a block may have."""
    top = next((at for at, row in enumerate(rows[:-1]) if _numbers_in(row) > 3), None)
    if top is None:
        return
    widest = len(rows[0].cells)
    names = rows[top - 1].cells if top else []
    for width in range(2, min(widest // 2 + 1, 6)):
        starts = range(0, widest, width)
        # Each block must repeat the header's first name, or the position of its counts.
        headers = [names[at : at + width] for at in starts if any(names[at : at + width])]
        same_first_name = len({header[0] for header in headers}) < 2
        count_positions = {tuple(map(is_count_name, header)) for header in headers}
        same_counts = len(count_positions) == 1 and any(count_positions.pop())
        if same_first_name or same_counts:
            stacked = [Row(row.line, row.cells[:width]) for row in rows[:top]]
            for at in starts:
                stacked += [Row(row.line, row.cells[at : at + width]) for row in rows[top:]]
            yield stacked


def _across(rows: list[Row]) -> Iterator[list[Row]]:
    """Yield the rows of a tally that runs across the page, with the counts under the events."""
    wide = [row for row in rows if _numbers_in(row) > 2]
    if not 1 < len(wide) < 9:
        return
    # The rows are either bands of two, or all one band.
    for depth in {2, len(wide)}:
        transposed = []
        for at in range(0, len(wide), depth):
            band = wide[at : at + depth]
            for cells in zip_longest(*(row.cells for row in band), fillvalue=""):
                # An error in an entry is reported at the line of its count.
                is_entry = len(band) == 2 and cells[0][:1].isdigit()
                line = band[1].line if is_entry else band[0].line
                transposed.append(Row(line, list(cells)))
        yield transposed


def _by_dice(rows: list[Row], notation: Notation) -> Iterator[Table]:
    """Six rows of six counts, by first die and second, with or without labels and margins."""
    wide = [_filled(row) for row in rows if _numbers_in(row) > 4]
    short = any(0 < _numbers_in(row) == len(_filled(row).cells) < 5 for row in rows)
    if not notation.has_dice or not 6 <= len(wide) <= 8 or short:
        return
    labels = [cell[-1] for cell in wide[0].cells if cell[-1].isdigit()]
    headed = len(wide) > 6 and labels[-6:] == sorted(SIDES)
    top = 1 if headed else 0
    body = wide[top : top + 6]
    margin = wide[top + 6 :]
    if not all(_SUM.match(row.cell(0)) for row in margin):
        return
    labelled = [row.cell(0)[-1] for row in body] == sorted(SIDES)
    if labelled and (headed or all(row.width > 6 for row in body)):
        body = [Row(row.line, row.cells[1:]) for row in body]
    numbers = [[whole_count(cell) or 0 for cell in row.cells] for row in body]
    summed = all(len(each) == 7 and sum(each[:6]) == each[6] for each in numbers)
    if summed or all(row.width == 6 for row in body):
        header = _NO_HEADER
        if headed or summed:
            header = Row(wide[0].line, ["", "Count"])
        entries = []
        for first, row in enumerate(body, 1):
            for second, count in enumerate(row.cells[:6], 1):
                entries.append(Row(row.line, [f"{first}-{second}", count]))
        yield Table(header, entries, form="a tally by first die and second")
    elif headed and labelled and wide[0].width < 8:
        yield Table(_NO_HEADER, [], problem="it needs six counts in each row")


def _counts_alone(rows: list[Row], notation: Notation) -> Iterator[Table]:
    """A count for each total or pocket in turn, with nothing to say which is which."""
    keys = [key for key in map(str, range(37)) if notation.event(key) is not None]
    body = [row for row in rows if _numbers_in(row) and not notation.is_title(row.line.text)]
    cells = [(row.line, cell) for row in body for cell in row.cells if _starts_with_number(cell)]
    counts = [cell for _, cell in cells]
    double_zero = len(counts) == len(keys) + 1 == 38
    if len(keys) < 11 or (len(counts) != len(keys) and not double_zero):
        return
    if _numbers_in(body[0]) in (2, 3):
        return  # These are events beside their counts.
    if [count for count in counts if count != "00"] == keys:
        # These are the events, so anything beside them is likely to be tally marks.
        if any("||" in line.text or not notation.is_data(line.text) for line, _ in cells):
            yield Table(_NO_HEADER, [], problem="its counts are not written as numbers")
        return
    named = any(is_count_name(_filled(row).cell(0)) and not _numbers_in(row) for row in rows[:3])
    # Logged spins are spread from 0 to 36, whereas counts cluster around their mean.
    large = sum((whole_count(count) or 0) >= 20 for count in counts)
    clustered = len(keys) > 30 and 3 < len(set(counts)) < 15 and large < 4
    if double_zero:
        problem = "nothing says which of its 38 counts is that of 00"
        if named:
            at_most = Sure.YES
        elif clustered:
            at_most = Sure.PERHAPS
        else:
            at_most = Sure.IF_TOLD
        yield Table(_NO_HEADER, [], at_most=at_most, problem=problem)
    else:
        yield Table(
            _NO_HEADER,
            [Row(line, [key, cell]) for key, (line, cell) in zip(keys, cells, strict=True)],
            form=f"a tally of {keys[0]} to {keys[-1]} in turn",
            at_most=Sure.YES if named or clustered else Sure.IF_TOLD,
        )
