"""Telling a tally from a log of events, and finding its counts.

A tally lists events, each once, beside numbers that are not events themselves.
"""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from itertools import pairwise, product, zip_longest
from typing import NamedTuple

from casino.core.errors import quote
from casino.history._reading.columns import OTHER, Column, role_of, spelling
from casino.history._reading.notation import COMMENT, Notation, is_number, numbers_rows
from casino.history._reading.source import Source
from casino.history._reading.tally_tables import Cells, cut, numbers_in, rows_of, tables
from casino.history.lines import Line

MOST_LINES = 1000
_MOST_CHARACTERS = 100_000
_SIDES = list("123456")
_COUNT = re.compile(
    r"(observed|actual|absolute|total|hit|(number|no|#)?of)?"
    r"(counts?|freq(uency|uencies)?|tally|times(rolled|seen|hit|thrown|spun)?|hits|occurr?ences)"
    r"|observed|obs|actual|howmany|qty|quantity|(number|no|#)of(rolls|spins|throws)"
    r"|anzahl|häufigkeit|fréquence|frecuencia|frequenza"
)
_SHARE = re.compile(r"%|percent|pct|expect|^exp\b|prob|theor|ways|share|relative|cumul|proport")
_SUM = re.compile(r"\W*(?:(?:grand )?totals?|sum|all|n)\b", re.IGNORECASE)
_STATISTICS = ("mean", "average", "median", "mode", "min", "max")
# Names that are counts' only beside a full list of the events.
_ALSO_COUNTS = ("n", "total", "wins", "spins", "rolls", "throws", "rolled")
_WHOLE = re.compile(r"[1-9]\d{0,2}(?:[, ']\d{3})+|\d{1,15}(?:[.,]00?)?")


class Sure(IntEnum):
    """How surely a file is a tally."""

    IF_TOLD = 1
    PERHAPS = 2
    YES = 3


class Tally(NamedTuple):
    sure: Sure
    #: The event and the count of each entry, as they are written.
    entries: list[tuple[Line, str, str]]
    #: Where the counts are, in plain words.
    form: str
    #: The line that gives the sum of the counts, and that sum.
    total: tuple[Line, str] | None = None
    #: Why it cannot be read, though it is a tally.
    problem: str = ""


def whole_count(cell: str) -> int | None:
    if not _WHOLE.fullmatch(cell):
        return None
    digits = cell if len(cell) > 4 and cell[-4] in ", '" else cell.replace(",", ".").split(".")[0]
    return int("".join(filter(str.isdigit, digits)))


def is_count_name(name: str) -> bool:
    return bool(_COUNT.fullmatch(spelling(name.partition("(")[0]))) and "%" not in name


def find_tally(source: Source, notation: Notation, column: Column | None) -> Tally | None:
    """The likeliest way to read the file as a tally, if there is any."""
    lines: list[Line] = []
    size = 0
    for line in source:
        size += len(line.text)
        if len(lines) == MOST_LINES or size > _MOST_CHARACTERS:
            return None
        if not COMMENT.match(line.text) or (not lines and any(map(is_count_name, cut(line, ",")))):
            lines.append(line)
    rows = rows_of(lines, source.separator)
    judged = [_by_dice(rows, notation)]
    judged += [_judged(table, way, notation, column) for way, table in tables(rows, lines)]
    judged.append(_counts_alone(rows, notation))
    return max(filter(None, judged), key=lambda each: (each.sure, len(each.entries)), default=None)


def _parts(
    table: list[Cells], way: str, notation: Notation
) -> tuple[list[str], list[Cells], list[Cells]]:
    """The names in a table's header, its entries, and the rows that sum them."""

    def is_entry(row: Cells) -> bool:
        keyed = any(notation.event(cell) is not None for cell in row.cells[:3])
        counted = numbers_in(row) > 1 or not notation.is_title(" ".join(row.cells))
        return len(row.cells) > 1 and ((keyed and counted) or all(map(is_number, row.cells[:2])))

    first = next((at for at, row in enumerate(table[:50]) if is_entry(row)), None)
    if first is None:
        return [], [], []
    headers = [row for row in table[:first] if sum(map(bool, row.cells)) > 1]
    headers.sort(key=lambda row: any(map(is_count_name, row.cells)))
    names = headers[-1].cells if headers else []
    counted = list(map(is_count_name, names))
    if any(counted):
        # What stands under such a header is an entry, even with a slip in it.
        first = table.index(headers[-1]) + 1
    if way == "side by side" and headers:
        # The header must be said again over each block.
        over = [row.cells for row in table if row.line == headers[-1].line]
        alike = any(counted) and all(list(map(is_count_name, each)) == counted for each in over)
        if not alike and any(each != names for each in over):
            return [], [], []
    above = set() if way == "across" else {row.line for row in table[:first]}
    rest = [row for row in table[first:] if row.line not in above and numbers_in(row)]
    rest = [row for row in rest if row.cell(0).lower() not in _STATISTICS]
    if len(rest) > 2 and len(rest[-1].cells) == 1 and not notation.event(rest[-1].cell(0)):
        rest[-1] = Cells(rest[-1].line, ["", *rest[-1].cells])  # a sum with no label
    sums = [row for row in rest if _SUM.match(" ".join(row.cells)) and not is_entry(row)]
    sums += [row for row in rest[-1:] if row.cell(0).lower() in ("", "total", "sum", "all")]
    return names, [row for row in rest if row not in sums], sums


def _judged(
    table: list[Cells], way: str, notation: Notation, column: Column | None
) -> Tally | None:
    names, body, sums = _parts(table, way, notation)
    if summary := _summary(names, body, notation):
        return summary._replace(sure=Sure.PERHAPS) if column is None else None
    columns = [list(each) for each in zip_longest(*(row.cells for row in body), fillvalue="")]
    names = [*names, *[""] * len(columns)][: len(columns)]
    if not (found := _keys(names, columns, notation)):
        return None
    key_places, keys = found
    others = [at for at in range(len(names)) if at not in key_places]
    shares = [at for at in others if _SHARE.search(names[at].lower())]
    whole = [at for at in others if at not in shares and _mostly(columns[at], whole_count)]
    named = [at for at in others if at not in shares and is_count_name(names[at])]
    loose = [at for at in whole if not _is_something_else(names[at], columns[at], notation)]
    # Events come in no order, so a sorted column that is called after them lists keys.
    key_name = names[key_places[0]]
    listed = (
        len(keys) > 2
        and _is_sorted(keys)
        and (
            role_of(key_name, notation) in ("total", "pocket")
            or (spelling(key_name) == "number" and keys[0] == "0" and "36" in keys)
        )
    )
    if listed and 2 * len(keys) > notation.outcomes:
        named = named or [at for at in whole if spelling(names[at]) in _ALSO_COUNTS]
    asked = [at for at in whole if column == at + 1 or spelling(str(column)) == spelling(names[at])]
    places = asked or [at for at in named if at in whole] or named or loose
    if not (named or loose or shares or asked):
        return None
    at = (places or shares)[0]
    sure = _sureness(keys, columns[at], notation, named=bool(named))
    if sure is None:
        return None
    if sure is Sure.IF_TOLD and len(keys) > 1 and not numbers_rows(columns[at]):
        labels = all(row.line.text.startswith(f"{row.cell(0)}: ") for row in body)
        if labels and not numbers_rows(keys):
            sure = Sure.PERHAPS if _could_be(columns[at], notation) else Sure.YES
        elif listed:
            sure = Sure.PERHAPS
    if asked and not (named or loose):
        sure = Sure.IF_TOLD

    if column is not None and not asked:
        problem = "the column that was given does not hold its counts"
        full = sure is Sure.YES and 2 * len(keys) > notation.outcomes
        return Tally(sure, [], way, problem=problem) if full else None
    if len(places) != 1:
        problem = "several columns could hold its counts" if places else "it has shares, not counts"
        return Tally(sure, [], way, problem=problem)
    entries = [(row.line, key, row.cell(at)) for row, key in zip(body, keys, strict=True)]
    stated = [(row.line, row.cell(at)) for row in sums if whole_count(row.cell(at))]
    name = f", with the counts in {quote(names[at])}" if names[at] else ""
    return Tally(sure, entries, f"a tally{name}", stated[-1] if len(set(stated)) == 1 else None)


def _summary(names: list[str], body: list[Cells], notation: Notation) -> Tally | None:
    """A short tally that stands to the right of a longer log."""
    start = next((at - 1 for at, name in enumerate(names) if is_count_name(name)), 0)
    rows = [Cells(row.line, row.cells[start:]) for row in body if any(row.cells[start:])]
    if start < 1 or len(rows) == len(body):
        return None
    return _judged([Cells(Line(0, ""), names[start:]), *rows], "down", notation, None)


def _sureness(keys: list[str], counts: list[str], notation: Notation, named: bool) -> Sure | None:
    """How surely these are events and their counts. ``named`` is whether a header says so."""
    events = [event for event in map(notation.event, keys) if event is not None]
    once = len(set(events)) == len(events)
    ranks = [int(key) for key in keys if is_number(key) and key != "00"]
    orderly = _in_order(ranks) or _in_order([whole_count(each) or 0 for each in counts])
    pairs = "-" in keys[0][1:]
    full = once and len(events) >= (18 if pairs else notation.outcomes * (0.5 if orderly else 0.85))
    if numbers_rows(counts) or all(key.endswith(".") for key in keys):
        # One of the two columns numbers the rows.
        return Sure.PERHAPS if named and full and not pairs else Sure.IF_TOLD
    if named:
        return Sure.YES if once else Sure.PERHAPS
    if not once or _adds_up(keys, counts):
        return None
    if not full:
        return Sure.IF_TOLD
    if len(ranks) == len(keys) and numbers_rows(keys):
        # They may be row numbers, unless they run just from the first event to the last.
        short = min(ranks) <= 1 and notation.event(str(max(ranks) + 1)) is not None
        strays = any(
            notation.event(k) is None and n != "0" for k, n in zip(keys, counts, strict=True)
        )
        if short or (strays and ranks != list(range(38))):
            return Sure.IF_TOLD
    elif orderly and notation.event("00") is not None:
        return Sure.YES
    return Sure.PERHAPS if _could_be(counts, notation) else Sure.YES


def _keys(
    names: list[str], columns: list[list[str]], notation: Notation
) -> tuple[list[int], list[str]] | None:
    """The places of the one or two columns that say what was counted, and what they say."""
    free = [at for at, name in enumerate(names) if not is_count_name(name)]
    dice = [at for at in free if set(columns[at]) <= set(_SIDES)]
    if len(dice) > 1 and len(names) > 2 and notation.event("1-1") is not None:
        places = dice[:2]
        totals = [at for at in free if role_of(names[at], notation) == "total"]
        keys = list(map("{}-{}".format, *(columns[at] for at in places)))
        return places + [at for at in totals if _adds_up(keys, columns[at])], keys
    named = [at for at in free if role_of(names[at], notation) not in (None, OTHER, "colour")]
    named.sort(key=lambda at: role_of(names[at], notation) == "event")
    for at in named or [at for at in free if role_of(names[at], notation) != OTHER][:1]:
        keys = columns[at]
        if notation.event("1-1") and all(len(k) == 2 and set(k) <= set(_SIDES) for k in keys):
            keys = keys if set(keys) <= {"11", "12"} else ["-".join(key) for key in keys]
        if _mostly(keys, notation.event):
            return [at], keys
    return None


def _is_something_else(name: str, cells: list[str], notation: Notation) -> bool:
    """Whether a column of numbers is by its name a stake, say, or the events themselves."""
    role = role_of(name, notation)
    if role == OTHER:
        return spelling(name) not in ("n", "no", "#", "amount") or numbers_rows(cells)
    return role is not None and _could_be(cells, notation)


def _mostly(cells: Sequence[str], read: Callable[[str], object]) -> bool:
    filled = list(filter(None, cells))
    return 3 * sum(read(cell) is not None for cell in filled) >= 2 * len(filled) > 0


def _could_be(cells: Sequence[str], notation: Notation) -> bool:
    """Whether these numbers could be events, but for a slip or two."""
    ways = [list(cells), ["-".join(cell) for cell in cells]]  # 34 may be 3-4
    faces = set(cells) <= set(_SIDES)
    return faces or any(8 * [*map(notation.event, way)].count(None) <= len(cells) for way in ways)


def _is_sorted(keys: Sequence[str]) -> bool:
    ranks = [int(key) for key in keys if is_number(key) and key.strip("0")]
    return len(ranks) > 1 and ranks == sorted(set(ranks))


def _in_order(values: Sequence[int]) -> bool:
    steps = [(a < b) - (b < a) for a, b in pairwise(values)]
    return len(set(steps) - {0}) == 1


def _adds_up(keys: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether these are faces, each beside its total."""
    sums = (sum(map(int, filter(is_number, key))) if len(key) > 2 else None for key in keys)
    return 2 * sum(str(each) == cell for each, cell in zip(sums, cells, strict=True)) > len(keys)


def _by_dice(rows: list[Cells], notation: Notation) -> Tally | None:
    """Six rows of six counts, by first die and second, with or without labels and margins."""
    wide = [Cells(row.line, list(filter(None, row.cells))) for row in rows if numbers_in(row) > 4]
    if notation.event("1-1") is None or not 6 <= len(wide) <= 8:
        return None
    if any(0 < numbers_in(row) == sum(map(bool, row.cells)) < 5 for row in rows):
        return None
    labels = [cell[-1] for cell in wide[0].cells if cell[-1].isdigit()]
    headed = len(wide) > 6 and labels[-6:] == _SIDES
    body, margin = wide[headed : headed + 6], wide[headed + 6 :]
    if all(len(row.cells) > 6 for row in body) and [row.cells[0][-1] for row in body] == _SIDES:
        body = [Cells(row.line, row.cells[1:]) for row in body]
    margins = all(
        len(row.cells) == 7
        and sum(whole_count(c) or 0 for c in row.cells[:6]) == whole_count(row.cells[6])
        for row in body
    )
    if any(not _SUM.match(row.cells[0]) for row in margin):
        return None
    if not margins and any(len(row.cells) != 6 for row in body):
        problem = "it needs six counts in each row"
        return (
            Tally(Sure.YES, [], "", problem=problem)
            if headed and len(wide[0].cells) < 8 and [row.cells[0] for row in wide[1:7]] == _SIDES
            else None
        )
    entries = [
        (body[a].line, f"{a + 1}-{b + 1}", body[a].cells[b]) for a, b in product(range(6), repeat=2)
    ]
    counts = [count for _, _, count in entries]
    if not _mostly(counts, whole_count):
        return None
    sure = Sure.PERHAPS if _could_be(counts, notation) and not (headed or margins) else Sure.YES
    return Tally(sure, entries, "a tally by first die and second")


def _counts_alone(rows: list[Cells], notation: Notation) -> Tally | None:
    """A count for each total or pocket in turn, with nothing to say which is which."""
    cells = [(row.line, cell) for row in rows for cell in row.cells if is_number(cell)]
    keys = [key for key in map(str, range(37)) if notation.event(key) is not None]
    named = any(is_count_name(row.cell(0)) and not numbers_in(row) for row in rows[:3])
    counts = [cell for _, cell in cells]
    if len(keys) < 11 or len(cells) not in (len(keys), 38 if len(keys) == 37 else 0):
        return None
    if len(cells) > 30:
        # Spins spread over the wheel, where counts huddle round their mean.
        huddled = 3 < len(set(counts)) < 15 and sorted(map(int, counts))[-4] < 20
        named = named or (huddled and "00" not in counts)
    sure = Sure.PERHAPS if named else Sure.IF_TOLD
    if named and not _could_be(counts, notation):
        sure = Sure.YES
    if len(cells) != len(keys):
        return Tally(sure, [], "", problem="nothing says which of its 38 counts is that of 00")
    entries = [(line, key, cell) for key, (line, cell) in zip(keys, cells, strict=True)]
    return Tally(sure, entries, f"a tally of {keys[0]} to {keys[-1]} in turn")
