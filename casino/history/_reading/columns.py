"""The columns under a header, and which of them hold the events."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from casino.core.errors import no_such, quote
from casino.history._reading.dice_forms import make_total
from casino.history._reading.names import OTHER, may_number_rows, role_of, spelling
from casino.history._reading.notation import Notation, numbers_rows
from casino.history._reading.options import Column
from casino.history._reading.refusal import Refusal
from casino.history._reading.sheet import Row

#: Places of columns, from 0, by role. ``"event"`` holds whole events; ``"first"`` and
#: ``"second"`` are two dice; ``"total"`` and ``"colour"`` are checked against the others.
Chosen = dict[str, int]
CHECKS = ("total", "colour")


class Field(NamedTuple):
    """One column: its place from 0, its name, what that says, and its cells."""

    at: int
    name: str
    role: str | None
    cells: list[str]

    def __str__(self) -> str:
        return quote(self.name) if self.name else str(self.at + 1)


def fields_of(names: Sequence[str], rows: Sequence[Row], notation: Notation) -> list[Field]:
    widest = max((len(row.cells) for row in rows), default=0)
    return [
        Field(at, name, role_of(name, notation), [row.cell(at) for row in rows])
        for at, name in enumerate([*names, *[""] * (widest - len(names))])
    ]


def add_up(first: Field, second: Field, total: Field) -> list[bool]:
    """For each row, whether it has two faces and their total."""
    return list(map(make_total, first.cells, second.cells, total.cells))


def misaligned(row: Row, header: Row) -> str:
    return f"the row has {row.width} cells and the header {header.width}, so they may not line up"


def chosen_by_caller(wanted: Sequence[Column], names: Sequence[str]) -> Chosen:
    places = [_place(column, names) for column in wanted]
    if len(set(places)) < len(places):
        raise Refusal("column= gives the same column for both dice")
    return dict(zip(("event",) if len(places) == 1 else ("first", "second"), places, strict=True))


def _place(column: Column, names: Sequence[str]) -> int:
    if isinstance(column, int):
        return column - 1
    places = [place for place, name in enumerate(names) if spelling(name) == spelling(column)]
    if len(places) > 1:
        raise Refusal(f"several columns are called {quote(column)}", "column")
    if not places:
        raise Refusal(no_such("column", column, filter(None, names)))
    return places[0]


def chosen_by_header(fields: Sequence[Field], notation: Notation) -> Chosen:
    """The columns that their names point to, as far as their first cells bear that out."""
    events = [list(filter(notation.has_event, field.cells)) for field in fields]
    # A "Result" may be red or black.
    colours = [f for f in fields if not events[f.at] and any(map(notation.is_data, f.cells))]
    fields = [
        f._replace(role="colour") if f in colours and f.role == "event" else f for f in fields
    ]

    def having(*roles: str | None) -> list[Field]:
        return [field for field in fields if field.role in roles]

    def holding_events(*roles: str | None) -> list[Field]:
        # "Roll" counts the rows of one file and holds the rolls of another; "Result" may be "won".
        found = [field for field in having(*roles) if events[field.at]]
        rest = [field for field in found if not numbers_rows(events[field.at])]
        return rest or [field for field in found if len(field.cells) < 3 or not may_count(field)]

    def may_count(field: Field) -> bool:
        beside_colours = having("colour") and spelling(field.name).startswith("num")
        return field.role is None or (may_number_rows(field.name) and not beside_colours)

    checks = {role: having(role)[0].at for role in CHECKS if len(having(role)) == 1}
    total = fields[checks["total"]] if "total" in checks else None
    dice = having("first", "second", "die")
    if total and not dice:
        # Two columns of faces that make the total in every row are the dice, by any name.
        dice = next((list(two) for two in pairwise(having(None)) if all(add_up(*two, total))), [])
    if len(dice) == 2:
        first, second = sorted(dice, key=lambda field: field.role == "second")
        return {"first": first.at, "second": second.at, **checks}

    found = holding_events("pocket") or holding_events("event", "total")
    if len(found) == 2 and total in found:
        (other,) = (field for field in found if field is not total)
        if all(notation.is_one_event(notation.split(c)) for c in [*filter(None, other.cells)][:3]):
            return {"event": other.at, **checks}
    if not found and not dice:
        # With no name to go by, a column will do only if no other could.
        found = holding_events(None)
    if not found and not dice and not checks:
        # If the one named column is all unreadable, reading it will say what is wrong and where.
        found = [f for f in having("pocket", "event") if any(f.cells) and not events[f.at]]
    if len(found) == 1 and len(dice) < 2:
        place = found[0].at
        return {"event": place} | {role: at for role, at in checks.items() if at != place}
    if not found and "colour" in checks and not holding_events(OTHER):
        raise Refusal("there are colours but no numbers")
    header = quote(", ".join(field.name for field in fields if field.name))
    raise Refusal(
        f"the header {header} does not say which column holds the {notation.noun}", "column", "all"
    )
