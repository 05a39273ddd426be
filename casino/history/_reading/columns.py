"""Finding the header of a log, and the columns that hold its events."""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from casino.core.errors import BadValue, no_such, quote
from casino.history._reading.advice import Refusal
from casino.history._reading.notation import COMMENT, Notation, is_heading, is_number, numbers_rows
from casino.history.lines import Line

Column = str | int
#: Places of columns, from 0, by role. ``"event"`` holds whole events; ``"first"`` and
#: ``"second"`` are two dice; ``"total"`` and ``"colour"`` are checked against the others.
Chosen = dict[str, int]

#: As ``column=``: every cell of every row is an event.
ALL = "all"

#: The likeliest first: a file with tabs or semicolons may have commas in its cells.
SEPARATORS = "\t;,|:~^ "

#: The role of a column that is known to hold something else.
OTHER = "other"
#: The names of columns that rise as a log goes on.
COUNTERS = re.compile(
    r"(roll|throw|spin|game|round|row|hand|shooter|session)?(#|no|nr|id|count)"
    r"|(roll|throw|spin|game|round|row|hand|shooter|session)(num|number)"
    r"|n|index|idx|row|game|round|hand|date|time|datetime|timestamp"
)
_OTHER_NAMES = re.compile(
    rf"{COUNTERS.pattern}|table(#|no|nr|id|count|num|number)?|shooter|session|wheel|dealer|player"
    r"|name|point|day|notes?|comments?|record"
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
    if numbers_rows(firsts) and not all(map(notation.is_one_event, rows)):
        return len(roles) - roles.count(None) > 1
    if roles == [OTHER, roles[1]] and all(map(notation.has_event, firsts)):
        return False
    return None not in roles and len(set(roles)) > 1


def parse_column(column: Column | Sequence[Column] | None) -> list[Column]:
    """The caller's ``column=``, as names and numbers."""
    if column is None:
        return []
    parts = list(column) if isinstance(column, tuple | list) else [column]
    wanted = [int(p) if isinstance(p, str) and is_number(p.strip()) else p for p in parts]
    good = [p for p in wanted if (type(p) is int and p > 0) or (type(p) is str and p.strip())]
    if len(good) != len(wanted) or not 0 < len(good) <= 2:
        raise BadValue(f"column= takes a name or a number from 1, not {quote(column)}")
    return good


def chosen_by_caller(wanted: Sequence[Column], names: Sequence[str]) -> Chosen:
    places = [_place(column, names) for column in wanted]
    if len(set(places)) < len(places):
        raise BadValue("column= gives the same column for both dice")
    return dict(zip(("event",) if len(places) == 1 else ("first", "second"), places, strict=True))


def _place(column: Column, names: Sequence[str]) -> int:
    if isinstance(column, int):
        return column - 1
    places = [place for place, name in enumerate(names) if spelling(name) == spelling(column)]
    if len(places) > 1:
        raise Refusal(f"several columns are called {quote(column)}", "column")
    if not places:
        raise BadValue(no_such("column", column, filter(None, names)))
    return places[0]


def chosen_by_header(
    names: Sequence[str], rows: Sequence[Sequence[str]], notation: Notation
) -> Chosen:
    """The columns that the header points to. ``rows`` are the first few under it."""
    cells = [[row[at] for row in rows if at < len(row) and row[at]] for at in range(len(names))]
    numeric = [list(filter(notation.has_event, column)) for column in cells]
    roles = [role_of(name, notation) for name in names]
    for at, column in enumerate(cells):
        if roles[at] == "event" and not numeric[at] and any(map(notation.is_data, column)):
            roles[at] = "colour"  # a "Result" of red or black

    def having(*wanted: str | None) -> list[int]:
        return [at for at, role in enumerate(roles) if role in wanted]

    def holding_events(places: list[int]) -> list[int]:
        # "Roll" counts the rows of one file and holds the rolls of another; "Result" may be "won".
        places = [at for at in places if numeric[at]]
        rest = [at for at in places if not numbers_rows(numeric[at])]
        return rest or [at for at in places if len(rows) < 3 or not may_count(at)]

    def may_count(at: int) -> bool:
        counters = ("roll", "throw", "spin") + ("num",) * ("colour" not in roles)
        return roles[at] is None or spelling(names[at]).removesuffix("ber") in counters

    checks = {role: having(role)[0] for role in ("total", "colour") if len(having(role)) == 1}
    dice = having("first", "second", "die")
    if not dice and "total" in checks:
        dice = _adding_up(having(None), checks["total"], rows)
    if len(dice) == 2:
        first, second = sorted(dice, key=lambda at: roles[at] == "second")
        return {"first": first, "second": second, **checks}

    found = holding_events(having("pocket")) or holding_events(having("event", "total"))
    if len(found) == 2 and checks.get("total") in found:
        (other,) = set(found) - {checks["total"]}
        if all(notation.is_one_event(notation.split(cell)) for cell in cells[other][:3]):
            return {"event": other, **checks}
    if not found and not dice:
        # With no name to go by, a column will do only if no other could.
        found = holding_events(having(None))
    if not found and not dice and not checks:
        # If the one named column is all unreadable, reading it will say what is wrong and where.
        found = [at for at in having("pocket", "event") if cells[at] and not numeric[at]]
    if len(found) == 1 and len(dice) < 2:
        return {"event": found[0]} | {role: at for role, at in checks.items() if at not in found}
    if not found and "colour" in checks and not holding_events(having(OTHER)):
        raise BadValue("there are colours but no numbers")
    header = quote(", ".join(filter(None, names)))
    raise Refusal(
        f"the header {header} does not say which column holds the {notation.noun}", "column", "all"
    )


def _adding_up(places: list[int], total: int, rows: Sequence[Sequence[str]]) -> list[int]:
    """Two columns of faces that make the total in every row are the dice, by any name."""
    faces = {str(face): face for face in range(1, 7)}
    cells = [dict(enumerate(row)) for row in rows]
    for pair in pairwise(places):
        dice = ([faces.get(row.get(at, ""), 99) for at in pair] for row in cells)
        if all(str(sum(two)) == row.get(total) for two, row in zip(dice, cells, strict=True)):
            return list(pair)
    return []
