"""Choosing which columns of a table hold the rolls or spins, by the caller or by the header."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from casino.core.errors import no_such, quote
from casino.history._reading.dice_forms import is_total_of
from casino.history._reading.names import OTHER, may_name_row_numbers, normalised, role_of
from casino.history._reading.notation import Notation, are_row_numbers
from casino.history._reading.options import Column
from casino.history._reading.refusal import Refusal
from casino.history._reading.sheet import Row

#: The position of each column that is read, from 0, by role. ``"event"`` holds whole events.
#: ``"first"`` and ``"second"`` are two dice. ``"total"`` and ``"colour"`` are only checked.
Chosen = dict[str, int]
CHECKS = ("total", "colour")


class Field(NamedTuple):
    """One column: its position from 0, its name, the role that the name suggests, and its cells."""

    at: int
    name: str
    role: str | None
    cells: list[str]

    def __str__(self) -> str:
        if self.name:
            return quote(self.name)
        return str(self.at + 1)


def fields_of(names: Sequence[str], rows: Sequence[Row], notation: Notation) -> list[Field]:
    """The columns of these rows. A column beyond the last name has the name ``""``."""
    widest = max((len(row.cells) for row in rows), default=0)
    padding = [""] * (widest - len(names))
    fields = []
    for at, name in enumerate([*names, *padding]):
        cells = [row.cell(at) for row in rows]
        fields.append(Field(at, name, role_of(name, notation), cells))
    return fields


def add_up(first: Field, second: Field, total: Field) -> list[bool]:
    """For each row, whether it has two faces and their total."""
    return list(map(is_total_of, first.cells, second.cells, total.cells))


def misaligned(row: Row, header: Row) -> str:
    """The message for a row that is wider than its header."""
    return f"the row has {row.width} cells and the header {header.width}, so they may not line up"


def chosen_by_caller(wanted: Sequence[Column], names: Sequence[str]) -> Chosen:
    """The columns given as ``column=``: one of events, or one for each die."""
    positions = [_position_of(column, names) for column in wanted]
    if len(set(positions)) < len(positions):
        raise Refusal("column= gives the same column for both dice")
    if len(positions) == 1:
        return {"event": positions[0]}
    first, second = positions
    return {"first": first, "second": second}


def _position_of(column: Column, names: Sequence[str]) -> int:
    """The position from 0 of a column that is given by name, or by number from 1."""
    if isinstance(column, int):
        return column - 1
    places = [place for place, name in enumerate(names) if normalised(name) == normalised(column)]
    if len(places) > 1:
        raise Refusal(f"several columns are called {quote(column)}", "column")
    if not places:
        raise Refusal(no_such("column", column, filter(None, names)))
    return places[0]


def chosen_by_header(fields: Sequence[Field], notation: Notation) -> Chosen:
    """Choose columns by their names, provided that their first cells agree with the names."""
    events = [list(filter(notation.has_event, field.cells)) for field in fields]

    def with_true_role(field: Field) -> Field:
        # A column called "Result" may hold only red and black.
        only_colours = not events[field.at] and any(map(notation.is_data, field.cells))
        if field.role == "event" and only_colours:
            return field._replace(role="colour")
        return field

    fields = [with_true_role(field) for field in fields]

    def having(*roles: str | None) -> list[Field]:
        return [field for field in fields if field.role in roles]

    def holding_events(*roles: str | None) -> list[Field]:
        # "Roll" counts the rows of one file and holds the rolls of another; "Result" may be "won".
        found = [field for field in having(*roles) if events[field.at]]
        not_row_numbers = [field for field in found if not are_row_numbers(events[field.at])]
        if not_row_numbers:
            return not_row_numbers
        return [field for field in found if len(field.cells) < 3 or not may_be_row_numbers(field)]

    def may_be_row_numbers(field: Field) -> bool:
        beside_colours = having("colour") and normalised(field.name).startswith("num")
        return field.role is None or (may_name_row_numbers(field.name) and not beside_colours)

    checks = {role: having(role)[0].at for role in CHECKS if len(having(role)) == 1}
    total = None
    if "total" in checks:
        total = fields[checks["total"]]
    dice = having("first", "second", "die")
    if total and not dice:
        # Two columns of faces that make the total in every row are the dice, by any name.
        for pair in pairwise(having(None)):
            if all(add_up(*pair, total)):
                dice = list(pair)
                break
    if len(dice) == 2:
        first, second = sorted(dice, key=lambda field: field.role == "second")
        return {"first": first.at, "second": second.at, **checks}

    found = holding_events("pocket") or holding_events("event", "total")
    if len(found) == 2 and total in found:
        (other,) = (field for field in found if field is not total)
        sample = [cell for cell in other.cells if cell][:3]
        if all(notation.is_one_event(notation.split(cell)) for cell in sample):
            return {"event": other.at, **checks}
    if not found and not dice:
        # A column with an unknown name is chosen only if no other column holds events.
        found = holding_events(None)
    if not found and not dice and not checks:
        # If the one named column is all unreadable, reading it will say what is wrong and where.
        named = having("pocket", "event")
        found = [field for field in named if any(field.cells) and not events[field.at]]
    if len(found) == 1 and len(dice) < 2:
        place = found[0].at
        return {"event": place} | {role: at for role, at in checks.items() if at != place}
    if not found and "colour" in checks and not holding_events(OTHER):
        raise Refusal("there are colours but no numbers")
    header = quote(", ".join(field.name for field in fields if field.name))
    raise Refusal(
        f"the header {header} does not say which column holds the {notation.noun}", "column", "all"
    )
