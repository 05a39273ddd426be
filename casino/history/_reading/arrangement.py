"""A look at the first lines of a log, to tell a grid from a list, and its titles from both."""

import re
from collections.abc import Sequence

from casino.core.errors import no_such, quote
from casino.history._reading.columns import (
    ALL,
    SEPARATORS,
    Column,
    find_header,
    role_of,
    spelling,
    split,
    width,
)
from casino.history._reading.grid import Grid
from casino.history._reading.listing import Listing, without_label
from casino.history._reading.notation import COMMENT, Notation, is_heading
from casino.history._reading.source import Source
from casino.history.lines import Line

#: How many lines decide the arrangement, and how much of each is looked at.
HEAD_LINES = 200
_HEAD_WIDTH = 2000
# pandas numbers the columns that have no name.
_PANDAS_HEADER = re.compile(r",0(,1(,2)?)?")


def find_arrangement(
    source: Source, notation: Notation, wanted: Sequence[Column]
) -> Grid | Listing:
    head = _head(source)
    if not head:
        raise source.fault(f"there are no {notation.noun}: the file is empty")
    separators = source.separator or SEPARATORS
    names = [column for column in wanted if isinstance(column, str)]
    header = find_header(head, separators, notation, names)
    if header and wanted != [ALL]:
        start = header.line.number + 1
        return Grid(
            source, notation, wanted, header=header, separator=header.separator, start=start
        )

    lines = [line for line in head if not COMMENT.match(line.text)]
    if wanted and not names:
        return _headless_grid(source, notation, wanted, lines, separators)
    titles = header.line.number if header else 0
    if len(lines) > 1 and _PANDAS_HEADER.fullmatch(lines[0].text) and lines[1].text[:2] == "0,":
        titles = lines[0].number
    events = (
        place
        for place, line in enumerate(lines)
        if line.number > titles and not _is_title(line.text, notation)
    )
    if (first := next(events, None)) is None:
        raise source.fault(
            f"no {notation.noun} were found in lines such as {quote((lines or head)[-1].text)}",
            ways=["column"],
        )
    above = lines[max(first - 1, 0)]
    if first and above.number > titles and _is_slip(above, lines[first], notation):
        first -= 1
    # A lone name above the events is the header of their one column.
    title = [line.text.strip("\t,;\"'") for line in lines[:first]][-1:]
    for name in names:
        if wanted != [ALL] and list(map(spelling, title)) != [spelling(name)]:
            problem = no_such("column", name, title)
            raise source.fault(problem if title else f"{problem}: there is no header")
    listing = Listing(source, notation, lines[first:], title)
    if wanted != [ALL]:
        listing.check_columns()
    return listing


def _head(source: Source) -> list[Line]:
    head: list[Line] = []
    for number, text in source:
        comment = COMMENT.match(text)
        if comment and len(head) == 1 and COMMENT.match(head[0].text):
            # Of the opening comments only the last is kept: it may be a header, "# d1,d2".
            head.clear()
        if not comment or len(head) < 5:
            head.append(Line(number, text[:_HEAD_WIDTH]))
        if len(head) == HEAD_LINES:
            break
    return head


def _is_title(text: str, notation: Notation) -> bool:
    return notation.is_title(without_label(text)) or role_of(text, notation) is not None


def _is_slip(title: Line, row: Line, notation: Notation) -> bool:
    """Whether a seeming title is a row like the next with one cell spoilt: "oops,4" over "3,4"."""
    above, below = (re.split(r"[,;\t]", line.text.strip(",;\t")) for line in (title, row))
    alike = len(above) == len(below) and any(map(notation.has_event, above))
    return alike and not is_heading(title.text)


def _headless_grid(
    source: Source,
    notation: Notation,
    wanted: Sequence[Column],
    lines: Sequence[Line],
    separators: str,
) -> Grid:
    """A grid whose columns are given by number, and that has no header."""

    def cuts_most_rows(separator: str) -> bool:
        cut = [width(split(line.text, separator)) > 1 for line in lines[len(lines) // 4 :]]
        return 2 * sum(cut) > len(cut)

    # A colon that is part of a time or a pair separates nothing.
    spaced = any(": " in line.text for line in lines[-1:])
    usable = separators if spaced or len(separators) == 1 else separators.replace(":", "")
    separator = next(filter(cuts_most_rows, usable), separators[0])

    def shape(line: Line) -> tuple[int, bool]:
        return width(split(line.text, separator)), _is_title(line.text, notation)

    def holds_event(line: Line) -> bool:
        cells = dict(enumerate(split(line.text, separator), 1))
        return any(notation.is_data(cells.get(int(column), "")) for column in wanted)

    # Rows with words in their other columns read like titles, so compare each with the last.
    rows = (
        line
        for line in lines
        if not _is_title(line.text, notation)
        or shape(line) == shape(lines[-1])
        or (holds_event(line) and not is_heading(line.text))
    )
    if (first := next(rows, None)) is None:
        raise source.fault(f"there are no {notation.noun}, only comments")
    return Grid(source, notation, wanted, header=None, separator=separator, start=first.number)
