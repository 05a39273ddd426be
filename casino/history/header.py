"""Finding the row that names the columns, and telling it from a title."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from casino.core.errors import BadValue
from casino.history.lines import Line
from casino.history.notation import COMMENT, Notation, counts, is_heading

#: The likeliest first: a file with tabs or semicolons may have commas in its cells.
SEPARATORS = "\t;,|:~^ "

#: The role of a column that is known to hold something else.
OTHER = "other"
_OTHER_NAMES = re.compile(
    r"(roll|throw|spin|game|round|row|hand|shooter|session|table)?(#|no|nr|id|count)"
    r"|(roll|throw|spin|game|round|row|hand|shooter|session|table)(num|number)"
    r"|n|index|idx|row|game|round|hand|shooter|session|table|wheel|dealer|player|name|point"
    r"|date|day|time|datetime|timestamp|notes?|comments?"
    r"|stake|bet|wager|amount|win|won|loss|net|profit|payout|balance|bankroll"
)
# Not a name: what starts with a digit (but for "1st die"), or is a slip such as "l7".
_NO_NAME = re.compile(r"\d(?!st|nd)|[lIoO]\d+$")
_SPACED_NAME = re.compile(r"\S+(?: (?:\d|#)(?!\S))?")


class Header(NamedTuple):
    line: Line
    separator: str
    names: list[str]


def split(text: str, separator: str) -> list[str]:
    """The cells of a row."""
    if '"' not in text:
        cells = text.split(None if separator == " " else separator)
    else:
        try:
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise BadValue(f"a quoted row cannot be read: {error}") from None
    return [cell.strip() for cell in cells]


def width(cells: Sequence[str]) -> int:
    """How many cells there are, without the empty ones at the end."""
    return max((place for place, cell in enumerate(cells, 1) if cell), default=0)


def spelling(name: str) -> str:
    """A column's name without its case, spaces and punctuation. ``Roll #`` is not ``Roll``."""
    return re.sub(r"^#(?=.)|[^\w#]|_", "", name.casefold())


def role_of(name: str, notation: Notation) -> str | None:
    key = spelling(re.sub(r"\(.*\)$", "", name))  # "Total (2-12)"
    roles = {**notation.columns, OTHER: _OTHER_NAMES}
    return next((role for role, names in roles.items() if names.fullmatch(key)), None)


def find_header(
    head: Sequence[Line], separators: str, notation: Notation, wanted: Sequence[str]
) -> Header | None:
    """The header among the first lines. ``wanted`` are the names that the caller expects."""
    best, best_score = None, 0
    for place, line in enumerate(head):
        below = [each.text for each in head[place + 1 : place + 9]]
        for separator in separators:
            header = Header(line, separator, _names(line.text, separator))
            if (score := _score(header, below, notation, wanted)) > best_score:
                best, best_score = header, score
        if not (COMMENT.match(line.text) or notation.is_title(line.text)):
            break
    return best


def _names(text: str, separator: str) -> list[str]:
    if separator != " " or '"' in text:
        return split(text, separator)
    text = text.lstrip("# ") if text.startswith("# ") else text
    return re.split(r"\s{2,}", text) if "  " in text else _SPACED_NAME.findall(text)


def _score(header: Header, below: list[str], notation: Notation, wanted: Sequence[str]) -> int:
    """How surely this is a header: 0 for not at all."""
    line, separator, names = header
    if width(names) < 2 or any(_NO_NAME.match(name) or notation.has_event(name) for name in names):
        return 0
    rows = [split(text, separator) for text in below]
    roles = [role_of(name, notation) for name in names]
    known = len(roles) - roles.count(None)
    names_events = any(role not in (None, OTHER) for role in roles)
    as_wide = bool(rows) and width(names) in (width(rows[0]), len(rows[0]))
    if separator == " " and not as_wide and known < len(names):
        return 0
    if wanted and set(map(spelling, wanted)) <= set(map(spelling, names)):
        return 100 + len(names)
    if rows and max(map(len, rows)) < 2:
        return 0
    if separator == " ":
        return 1 + known if names_events and _spaced_columns(roles, rows, notation) else 0
    if names_events and known > 1:
        return 10 + known
    if not rows or COMMENT.match(line.text) or not any(map(notation.is_data, rows[0])):
        return 0
    if all(map(notation.is_data, filter(None, names))):
        return 0
    # "Friday, table 3" has a space after its comma, where the rows under it have none.
    prose = f"{separator} " in line.text and (
        f"{separator} " not in below[0] or (is_heading(line.text) and not known)
    )
    return int(not prose and (names_events or as_wide))


def _spaced_columns(roles: list[str | None], rows: list[list[str]], notation: Notation) -> bool:
    """Any title splits at its spaces, but "Dice rolls" and "Table results" name no columns."""
    firsts = [row[0] for row in rows if row]
    if counts(firsts) and not all(map(notation.is_one_event, rows)):
        return len(roles) - roles.count(None) > 1
    if roles == [OTHER, roles[1]] and all(map(notation.has_event, firsts)):
        return False
    return None not in roles and len(set(roles)) > 1
