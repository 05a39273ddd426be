"""Which columns hold the events: those that the caller gives, or that the header names."""

from collections.abc import Sequence

from casino.core.errors import BadValue, no_such, quote
from casino.history.header import OTHER, role_of, spelling
from casino.history.notation import Notation, counts, is_number

Column = str | int
#: Places of columns, from 0, by role. ``"event"`` holds whole events; ``"first"`` and
#: ``"second"`` are two dice; ``"total"`` and ``"colour"`` are checked against the others.
Chosen = dict[str, int]

#: As ``column=``: every cell of every row is an event.
ALL = "all"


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


def given(wanted: Sequence[Column], names: Sequence[str]) -> Chosen:
    places = [_place(column, names) for column in wanted]
    if len(set(places)) < len(places):
        raise BadValue("column= gives the same column for both dice")
    return dict(zip(("event",) if len(places) == 1 else ("first", "second"), places, strict=True))


def _place(column: Column, names: Sequence[str]) -> int:
    if isinstance(column, int):
        return column - 1
    places = [place for place, name in enumerate(names) if spelling(name) == spelling(column)]
    if len(places) > 1:
        raise BadValue(f"several columns are called {quote(column)}; give column= a number")
    if not places:
        raise BadValue(no_such("column", column, filter(None, names)))
    return places[0]


def named(names: Sequence[str], rows: Sequence[Sequence[str]], notation: Notation) -> Chosen:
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
        rest = [at for at in places if not counts(numeric[at])]
        return rest or [at for at in places if len(rows) < 3 or not may_count(at)]

    def may_count(at: int) -> bool:
        counters = ("roll", "throw", "spin") + ("num",) * ("colour" not in roles)
        return roles[at] is None or spelling(names[at]).removesuffix("ber") in counters

    checks = {role: having(role)[0] for role in ("total", "colour") if len(having(role)) == 1}
    dice = having("first", "second", "die")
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
        raise BadValue("there are colours but no numbers; if a column has them, give column=")
    raise BadValue(
        f"the header {quote(', '.join(filter(None, names)))} does not say which column holds the "
        f"{notation.noun}; {how_to_choose(notation)}"
    )


def how_to_choose(notation: Notation) -> str:
    pair = ', or two for the dice (column="2,3")' if "first" in notation.columns else ""
    return f'give column= a name or a number{pair}, or column="{ALL}" to read every cell'
