"""Finding the row of column names in a file, and with it the delimiter between cells."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from casino.history._reading.names import OTHER, normalised, role_of
from casino.history._reading.notation import Notation, are_row_numbers, is_heading
from casino.history._reading.sheet import Row, Sheet

# Not a column name: text that starts with a digit (except "1st die"), or a typo such as "l7".
_NOT_A_NAME = re.compile(r"\d(?!st|nd)|[lIoO]\d+$")
# Base scores for a row that may be the header. The highest score wins.
_ASKED_FOR = 100
_KNOWN_NAMES = 10
_PLAUSIBLE = 1


class Header(NamedTuple):
    #: The sheet, split at the header's delimiter.
    sheet: Sheet
    row: Row


def find_header(sheet: Sheet, notation: Notation, wanted: Sequence[str]) -> Header | None:
    """The likeliest header among the opening lines, or ``None``.

    :param wanted: The column names that the caller expects.
    """
    if sheet.head[0].line.number == 0:  # the keys of JSON records
        return Header(sheet, sheet.head[0])
    best = None
    best_score = 0
    for at, row in enumerate(sheet.head):
        for delimited in sheet.by_delimiter:
            header = Header(delimited, Row(row.line, delimited.names(delimited.head[at])))
            below = delimited.head[at + 1 : at + 9]
            score = _score(header, below, notation, wanted)
            if score > best_score:
                best = header
                best_score = score
        if not (row.is_comment or notation.is_title(row.line.text)):
            break
    return best


def _score(header: Header, below: list[Row], notation: Notation, wanted: Sequence[str]) -> int:
    """How likely a row is to be the header of the rows ``below``. 0 means that it is not."""
    row = header.row
    names = row.cells
    spaced = header.sheet.delimiter == " "
    if row.width < 2 or any(_NOT_A_NAME.match(name) or notation.has_event(name) for name in names):
        return 0
    roles = [role_of(name, notation) for name in names]
    known = len(roles) - roles.count(None)
    names_events = any(role not in (None, OTHER) for role in roles)
    as_wide = bool(below) and row.width in (below[0].width, len(below[0].cells))
    if spaced and not as_wide and known < len(names):
        return 0
    if wanted and set(map(normalised, wanted)) <= set(map(normalised, names)):
        return _ASKED_FOR + len(names)
    if below and all(len(each.cells) < 2 for each in below):
        return 0
    if spaced:
        if names_events and _are_columns(roles, below, notation):
            return _PLAUSIBLE + known
        return 0
    if names_events and known > 1:
        return _KNOWN_NAMES + known
    over_events = bool(below) and any(map(notation.is_data, below[0].cells))
    only_colours = all(map(notation.is_data, filter(None, names)))
    if not over_events or only_colours or row.is_comment:
        return 0
    if _is_prose(header, below, notation, known):
        return 0
    if names_events or as_wide:
        return _PLAUSIBLE
    return 0


def _is_prose(header: Header, below: list[Row], notation: Notation, known: int) -> bool:
    """Whether the delimiter is only punctuation, as in "Friday, table 3" or "Name: Ann"."""
    text = header.row.line.text
    gap = f"{header.sheet.delimiter} "
    if not header.sheet.delimiter or gap not in text:
        return False
    if gap == ": " and len(below[-1].cells) == 1 and notation.is_data(below[-1].cell(0)):
        return True
    return gap not in below[0].line.text or (is_heading(text) and not known)


def _are_columns(roles: list[str | None], below: list[Row], notation: Notation) -> bool:
    """Whether words between spaces name columns, unlike a title such as "Dice rolls"."""
    firsts = [row.cell(0) for row in below]
    if are_row_numbers(firsts) and not all(notation.is_one_event(row.cells) for row in below):
        return len(roles) - roles.count(None) > 1
    if len(roles) == 2 and roles[0] == OTHER and all(map(notation.has_event, firsts)):
        return False
    return None not in roles and len(set(roles)) > 1
