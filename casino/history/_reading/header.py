"""Finding the header of a sheet, which also shows where its cells part."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from casino.history._reading.names import OTHER, role_of, spelling
from casino.history._reading.notation import Notation, is_heading, numbers_rows
from casino.history._reading.sheet import Row, Sheet

# Not a name: what starts with a digit (but for "1st die"), or is a slip such as "l7".
_NO_NAME = re.compile(r"\d(?!st|nd)|[lIoO]\d+$")


class Header(NamedTuple):
    #: The sheet, cut as the header is.
    sheet: Sheet
    row: Row


def find_header(sheet: Sheet, notation: Notation, wanted: Sequence[str]) -> Header | None:
    """The likeliest among the titles. ``wanted`` are the names that the caller expects."""
    if sheet.head[0].line.number == 0:
        return Header(sheet, sheet.head[0])
    best, best_score = None, 0
    for place, row in enumerate(sheet.head):
        for cut in sheet.cuts:
            header = Header(cut, Row(row.line, cut.names(cut.head[place])))
            below = cut.head[place + 1 : place + 9]
            if (score := _score(header, below, notation, wanted)) > best_score:
                best, best_score = header, score
        if not (row.is_comment or notation.is_title(row.line.text)):
            break
    return best


def _score(header: Header, below: list[Row], notation: Notation, wanted: Sequence[str]) -> int:
    """How surely this is a header: 0 for not at all."""
    row, names, spaced = header.row, header.row.cells, header.sheet.separator == " "
    if row.width < 2 or any(_NO_NAME.match(name) or notation.has_event(name) for name in names):
        return 0
    roles = [role_of(name, notation) for name in names]
    known = len(roles) - roles.count(None)
    names_events = any(role not in (None, OTHER) for role in roles)
    as_wide = bool(below) and row.width in (below[0].width, len(below[0].cells))
    if spaced and not as_wide and known < len(names):
        return 0
    if wanted and set(map(spelling, wanted)) <= set(map(spelling, names)):
        return 100 + len(names)
    if below and all(len(each.cells) < 2 for each in below):
        return 0
    if spaced:
        return 1 + known if names_events and _are_columns(roles, below, notation) else 0
    if names_events and known > 1:
        return 10 + known
    if not below or row.is_comment or not any(map(notation.is_data, below[0].cells)):
        return 0
    if all(map(notation.is_data, filter(None, names))):
        return 0
    # "Friday, table 3" has a space after its comma, where the rows under it have none.
    gap = f"{header.sheet.separator} "
    prose = header.sheet.separator and gap in row.line.text
    if prose and (gap not in below[0].line.text or (is_heading(row.line.text) and not known)):
        return 0
    return int(names_events or as_wide)


def _are_columns(roles: list[str | None], below: list[Row], notation: Notation) -> bool:
    """Any title splits at its spaces, but "Dice rolls" and "Table results" name no columns."""
    firsts = [row.cell(0) for row in below]
    if numbers_rows(firsts) and not all(notation.is_one_event(row.cells) for row in below):
        return len(roles) - roles.count(None) > 1
    if roles == [OTHER, roles[1]] and all(map(notation.has_event, firsts)):
        return False
    return None not in roles and len(set(roles)) > 1
