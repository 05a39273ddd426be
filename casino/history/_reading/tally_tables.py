"""The ways a tally is laid out, each turned into a table that runs down: an entry to a row."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import product, zip_longest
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

    IF_TOLD = 1
    PERHAPS = 2
    YES = 3


class Table(NamedTuple):
    header: Row
    body: list[Row]
    #: The rows that sum the body.
    sums: Sequence[Row] = ()
    #: What to call it, if its header is not the file's own.
    form: str = ""
    #: How sure it can be, where the table had to be guessed at.
    at_most: Sure = Sure.YES
    #: Whether its columns are the file's own, which may have the counts first.
    as_written: bool = False
    #: Why it cannot be read.
    problem: str = ""


def tables(sheet: Sheet, header_line: int, notation: Notation) -> Iterator[Table]:
    """Each way to see a short sheet as a tally."""
    if not (rows := _rows(sheet, header_line, notation)):
        return
    down = _table(rows, notation)
    yield from _by_dice(rows, notation)
    yield _beside_a_log(down) or down._replace(as_written=True)
    rows = _without_empty_columns(rows)
    # Under a header that is cut at colons, they part cells and mark no labels.
    labelled = () if header_line and sheet.separator == ":" else (_by_label,)
    for turn in (*labelled, _side_by_side, _across):
        yield from (_table(turned, notation) for turned in turn(rows))
    yield from _counts_alone(rows, notation)


def _rows(sheet: Sheet, header_line: int, notation: Notation) -> list[Row]:
    """The rows with bare cells, less comments and headings; or none, if there are too many."""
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
    if sheet.separator == " ":
        widest = max((row.width for row in rows if _numbers_in(row) > 1), default=2)
        rows = [_spaced(row, sheet.names(row), widest) for row in rows]
    return rows


def _spaced(row: Row, names: list[str], widest: int) -> Row:
    """A row of words between spaces, as the names of that many columns, if they can be told."""
    if any(map(_starts_with_number, names)):
        return row
    if widest == 2:
        names = [names[0], " ".join(names[1:])]
    return Row(row.line, names if len(names) <= widest else [])


def _bare(cell: str) -> str:
    cell = " ".join(tokens(cell)) if "e+0" in cell.lower() else cell
    return without_decimal_comma(cell.strip(" \"'=:[],;|").removesuffix(".0"))


def _starts_with_number(cell: str) -> bool:
    return cell.lstrip("(-")[:1].isdigit()


def _numbers_in(row: Row) -> int:
    return sum(map(_starts_with_number, row.cells))


def _filled(row: Row) -> Row:
    return row._replace(cells=list(filter(None, row.cells)))


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    used = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell})
    return [row._replace(cells=[row.cell(at) for at in used]) for row in rows]


def _table(rows: list[Row], notation: Notation) -> Table:
    """Rows that run down, parted into header, entries and sums."""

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
        # What stands under such a header is an entry, even with a slip in it.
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
    header, *body = (
        Row(row.line, [""] * start + row.cells[start:]) for row in [table.header, *table.body]
    )
    body = [row for row in body if row.cell(start)]
    if len(body) in (0, len(table.body)) or _numbers_in(body[0]) < 2:
        return None
    sums = [row for row in body if _SUM.match(row.cell(start))]
    # If it counts a column of the log by name, then the log is what the file is for.
    at_most = Sure.IF_TOLD if names[start] in filter(None, names[:start]) else Sure.PERHAPS
    return Table(header, [row for row in body if row not in sums], sums, at_most=at_most)


def _by_label(rows: list[Row]) -> Iterator[list[Row]]:
    lines = [row.line for row in rows]
    found = [_LABELLED.findall(line.text) for line in lines]
    by_spin = all(line.text.lower().startswith("spin ") for line in lines[-2:])
    if 2 * sum(map(len, found)) >= len(lines) and not by_spin:
        yield [
            Row(line, [cell.strip() for cell in pair])
            for line, pairs in zip(lines, found, strict=True)
            for pair in pairs or [line.text.partition(":")[::2]]
        ]


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    top = next((at for at, row in enumerate(rows[:-1]) if _numbers_in(row) > 3), None)
    if top is None:
        return
    widest, names = len(rows[0].cells), rows[top - 1].cells if top else []
    for step in range(2, min(widest // 2 + 1, 6)):
        starts = range(0, widest, step)
        # A header must be said again over each block: its first name, or that of the counts.
        over = [names[at : at + step] for at in starts if any(names[at : at + step])]
        counted = {tuple(map(is_count_name, each)) for each in over}
        if len({each[0] for each in over}) < 2 or (len(counted) == 1 and any(*counted)):
            parts = [*product([0], rows[:top]), *product(starts, rows[top:])]
            yield [Row(row.line, row.cells[at : at + step]) for at, row in parts]


def _across(rows: list[Row]) -> Iterator[list[Row]]:
    wide = [row for row in rows if _numbers_in(row) > 2]
    for depth in {2, len(wide)} if 1 < len(wide) < 9 else ():
        bands = [wide[at : at + depth] for at in range(0, len(wide), depth)]
        yield [
            Row(band[-1 if len(band) == 2 and cells[0][:1].isdigit() else 0].line, list(cells))
            for band in bands
            for cells in zip_longest(*(row.cells for row in band), fillvalue="")
        ]


def _by_dice(rows: list[Row], notation: Notation) -> Iterator[Table]:
    """Six rows of six counts, by first die and second, with or without labels and margins."""
    wide = [_filled(row) for row in rows if _numbers_in(row) > 4]
    short = any(0 < _numbers_in(row) == len(_filled(row).cells) < 5 for row in rows)
    if not notation.has_dice or not 6 <= len(wide) <= 8 or short:
        return
    labels = [cell[-1] for cell in wide[0].cells if cell[-1].isdigit()]
    headed = len(wide) > 6 and labels[-6:] == sorted(SIDES)
    body, margin = wide[headed : headed + 6], wide[headed + 6 :]
    if not all(_SUM.match(row.cell(0)) for row in margin):
        return
    labelled = [row.cell(0)[-1] for row in body] == sorted(SIDES)
    if labelled and (headed or all(row.width > 6 for row in body)):
        body = [Row(row.line, row.cells[1:]) for row in body]
    numbers = [[whole_count(cell) or 0 for cell in row.cells] for row in body]
    summed = all(len(each) == 7 and sum(each[:6]) == each[6] for each in numbers)
    if summed or all(row.width == 6 for row in body):
        pairs = product(range(6), repeat=2)
        yield Table(
            Row(wide[0].line, ["", "Count"]) if headed or summed else _NO_HEADER,
            [Row(body[a].line, [f"{a + 1}-{b + 1}", body[a].cells[b]]) for a, b in pairs],
            form="a tally by first die and second",
        )
    elif headed and labelled and wide[0].width < 8:
        yield Table(_NO_HEADER, [], problem="it needs six counts in each row")


def _counts_alone(rows: list[Row], notation: Notation) -> Iterator[Table]:
    """A count for each total or pocket in turn, with nothing to say which is which."""
    keys = [key for key in map(str, range(37)) if notation.event(key) is not None]
    body = [row for row in rows if _numbers_in(row) and not notation.is_title(row.line.text)]
    cells = [(row.line, c) for row in body for c in row.cells if _starts_with_number(c)]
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
    # Spins spread over the wheel, where counts huddle round their mean.
    large = sum((whole_count(count) or 0) >= 20 for count in counts)
    huddled = len(keys) > 30 and 3 < len(set(counts)) < 15 and large < 4
    if double_zero:
        problem = "nothing says which of its 38 counts is that of 00"
        at_most = Sure.YES if named else Sure.PERHAPS if huddled else Sure.IF_TOLD
        yield Table(_NO_HEADER, [], at_most=at_most, problem=problem)
    else:
        yield Table(
            _NO_HEADER,
            [Row(line, [key, cell]) for key, (line, cell) in zip(keys, cells, strict=True)],
            form=f"a tally of {keys[0]} to {keys[-1]} in turn",
            at_most=Sure.YES if named or huddled else Sure.IF_TOLD,
        )
