"""Telling a tally from a log of events, and finding its counts.

A tally lists events, each once, beside numbers that are not events themselves.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from casino.history._reading.columns import Field, add_up, fields_of, misaligned
from casino.history._reading.dice_forms import EITHER, SIDES, TWO_FACES
from casino.history._reading.names import (
    OTHER,
    is_count_name,
    is_share_name,
    may_number_rows,
    spelling,
)
from casino.history._reading.notation import Notation, is_number, numbers_rows, whole_count
from casino.history._reading.options import Column
from casino.history._reading.sheet import Row, Sheet
from casino.history._reading.tally_tables import Sure, Table, tables

# Names that are counts' only beside a full list of the events.
_ALSO_COUNTS = ("n", "total", "wins", "spins", "rolls", "throws", "rolled")
_DICE = ("first", "second", "die", None)


class Tally(NamedTuple):
    sure: Sure
    #: Each entry has two cells: an event and its count, as they are written.
    entries: list[Row]
    #: Where the counts are, in plain words.
    form: str = ""
    header_line: int = 0
    #: The row that gives the sum of the counts, in its one cell.
    total: Row | None = None
    #: Why it cannot be read, though it is a tally.
    problem: str = ""


def find_tally(
    cuts: Iterable[Sheet], header_line: int, notation: Notation, column: Column | None
) -> Tally | None:
    """The likeliest way to read a sheet, cut in any of these ways, as a tally."""

    def merit(tally: Tally) -> tuple[Sure, int]:
        entries = [(notation.event(row.cell(0)), whole_count(row.cell(1))) for row in tally.entries]
        return tally.sure, sum(None not in entry for entry in entries)

    found: list[Tally | None] = []
    for table in (table for sheet in cuts for table in tables(sheet, header_line, notation)):
        if table.problem:
            found.append(Tally(table.at_most, [], problem=table.problem))
        fields = fields_of(table.header.cells, table.body, notation)
        for keys in _keys(fields, notation, table.as_written):
            found.append(_tally(table, fields, keys, notation, column))
    return max(filter(None, found), key=merit, default=None)


class _Keys:
    """The column that says what was counted, or the two dice that do, and how it lists them."""

    def __init__(self, fields: list[Field], texts: list[str], notation: Notation) -> None:
        self.fields, self.texts = fields, texts
        events = [event for event in map(notation.event, texts) if event is not None]
        self.once = len(set(events)) == len(events)
        self.pairs = notation.has_dice and "-" in texts[0][1:]
        #: The share of all the events that are listed.
        self.share = len(set(events)) / (36 if self.pairs else notation.outcomes)
        digits = (text.replace("-", "") if self.pairs else text for text in texts)
        self.ranks = [int(text) for text in digits if is_number(text) and text != "00"]

    def are_headed(self) -> bool:
        """Whether they are sorted under a name for events, which come in no order."""
        field, ranks = self.fields[0], list(filter(None, self.ranks))
        if len(self.texts) < 3 or len(ranks) < 2 or ranks != sorted(set(ranks)):
            return False
        if may_number_rows(field.name) and not self.pairs:
            return (self.texts[0], self.texts[-1]) == ("2", "12") or {"0", "36"} <= {*self.texts}
        return field.role in ("total", "pocket") or (len(ranks) > 3 and field.role is not None)


def _keys(fields: list[Field], notation: Notation, as_written: bool) -> Iterator[_Keys]:
    """The columns that may say what was counted, the likeliest first."""
    filled = [field for field in fields if any(field.cells)]
    free = [f for f in filled if not is_count_name(f.name) and not is_share_name(f.name)]
    if len(free) > 1 and len(filled) > 2 and _is_index(*free[:2]):
        if may_number_rows(free[0].name):
            return  # Rows that are numbered as spins are spins, whatever else they count.
        del free[0]
    dice = [field for field in free if field.role in _DICE and set(field.cells) <= SIDES][:2]
    if notation.has_dice and len(dice) == 2 and len(filled) > 2:
        first, second = dice
        totals = [each for each in free if 2 * sum(add_up(first, second, each)) > len(each.cells)]
        yield _Keys(dice + totals, list(map("{}-{}".format, first.cells, second.cells)), notation)
        return
    named = [field for field in free if field.role not in (None, OTHER, "colour")]
    named.sort(key=lambda field: field.role == "event")
    unnamed = [field for field in free if field.role is None]
    # Of only two columns either may be the events, whatever it is called.
    either = as_written and len(free) == 2
    for field in (named + unnamed) if either else (named[:2] or unnamed[:1]):
        texts = field.cells
        if notation.has_dice and set(texts) <= TWO_FACES and not set(texts) <= EITHER:
            texts = list(map("-".join, texts))
        if _mostly(texts, notation.event):
            yield _Keys([field], texts, notation)


def _is_index(first: Field, second: Field) -> bool:
    """Whether the first only numbers the rows of the second."""
    if not numbers_rows(first.cells) or first.role in ("total", "pocket"):
        return False
    if not second.name or spelling(second.name) in _ALSO_COUNTS:
        return False
    events = second.role in ("event", "pocket")
    if first.name:
        return events and first.cells[0] == "1"
    # R and pandas give theirs no name.
    once = len(set(second.cells)) == len(second.cells)
    return (events or once) and first.cells[0] in ("0", "1")


def _tally(
    table: Table, fields: list[Field], keys: _Keys, notation: Notation, column: Column | None
) -> Tally | None:
    others = [field for field in fields if field not in keys.fields]
    shares = [field for field in others if is_share_name(field.name)]
    numeric = [f for f in others if f not in shares and _mostly(f.cells, whole_count)]
    named = [field for field in others if is_count_name(field.name)]
    if not named and keys.are_headed() and keys.share > 0.5:
        named = [field for field in numeric if spelling(field.name) in _ALSO_COUNTS]
    # The counts are in a column that is called so, or else in one that is nothing else.
    likely = [field for field in named if field in numeric] or named
    likely = likely or [field for field in numeric if not _is_something_else(field, notation)]
    likely = [field for field in likely if not numbers_rows(field.cells)] or likely
    asked = [field for field in numeric if column and _is_called(field, column)]
    if not (candidates := asked or likely or shares):
        return None
    counts = candidates[0]
    sure = _sureness(keys, counts.cells, table, notation, bool(named))
    if sure is None:
        return None
    ceiling = Sure.IF_TOLD if asked and not likely else table.at_most
    sure = min(sure, ceiling)

    problem = ""
    if column and not asked:
        if sure is not Sure.YES or keys.share <= 0.5:
            return None
        problem = "the column that was given does not hold its counts"
    elif counts in shares:
        problem = "it has shares, not counts"
    elif len(candidates) > 1:
        problem = "several columns could hold its counts"
    entries = [
        Row(row.line, [key, row.cell(counts.at)], row.fault or _overflow(row, table.header, counts))
        for row, key in zip(table.body, keys.texts, strict=True)
    ]
    sums = [Row(row.line, [row.cell(counts.at)]) for row in table.sums]
    sums = [row for row in sums if whole_count(row.cell(0))]
    form = table.form or (f"a tally, with the counts in {counts}" if counts.name else "a tally")
    header_line = table.header.line.number if counts.name and not table.form else 0
    return Tally(sure, entries, form, header_line, sums[0] if len(sums) == 1 else None, problem)


def _sureness(
    keys: _Keys, counts: list[str], table: Table, notation: Notation, named: bool
) -> Sure | None:
    """How surely these are events and their counts. ``named`` is whether a header says so."""
    orderly = _in_order(keys.ranks) or _in_order([whole_count(each) or 0 for each in counts])
    full = keys.once and keys.share >= (0.5 if orderly or keys.pairs else 0.85)
    if not named and (not keys.once or "00" in counts or _are_totals(keys.texts, counts)):
        return None
    if numbers_rows(counts) or all(text.endswith(".") for text in keys.texts):
        # One of the two columns numbers the rows.
        return Sure.PERHAPS if named and full and not keys.pairs else Sure.IF_TOLD
    if named:
        return Sure.YES if keys.once else Sure.PERHAPS

    by_counts = Sure.PERHAPS if _could_be_events(counts, notation) else Sure.YES
    if len(keys.ranks) == len(keys.texts) and numbers_rows(keys.texts):
        if full and _span_the_events(keys, counts, notation):
            return by_counts
    elif full:
        # Nothing else lists half a wheel in order.
        return Sure.YES if orderly and notation.event("00") is not None else by_counts
    elif len(counts) > 1 and all(map(_is_label, keys.texts, table.body)):
        return by_counts
    return Sure.PERHAPS if keys.are_headed() else Sure.IF_TOLD


def _span_the_events(keys: _Keys, counts: list[str], notation: Notation) -> bool:
    """Whether keys that could be row numbers run just from the first event to the last."""
    if min(keys.ranks) <= 1 and notation.event(str(max(keys.ranks) + 1)) is not None:
        return False
    counted = [key for key, count in zip(keys.texts, counts, strict=True) if count != "0"]
    return None not in map(notation.event, counted) or keys.ranks == list(range(38))


def _is_label(key: str, row: Row) -> bool:
    return row.line.text.startswith(f"{key}: ")


def _is_called(field: Field, column: Column) -> bool:
    return column == field.at + 1 or spelling(str(column)) == spelling(field.name)


def _is_something_else(field: Field, notation: Notation) -> bool:
    """Whether a column of numbers is by its name a stake, say, or the events themselves."""
    if field.role == OTHER:
        return spelling(field.name) not in ("n", "no", "#", "amount") or numbers_rows(field.cells)
    return field.role is not None and _could_be_events(field.cells, notation)


def _overflow(row: Row, header: Row, counts: Field) -> str:
    """The fault of a row in which a count such as 1,419 was cut in two."""
    after = row.cell(counts.at + 1)
    cut_in_two = counts.name and row.width > header.width and len(after) == 3 and is_number(after)
    return misaligned(row, header) if cut_in_two else ""


def _mostly(cells: Sequence[str], read: Callable[[str], object]) -> bool:
    filled = list(filter(None, cells))
    return 3 * sum(read(cell) is not None for cell in filled) >= 2 * len(filled) > 0


def _could_be_events(cells: Sequence[str], notation: Notation) -> bool:
    """Whether these numbers could be events, but for a slip or two."""
    ways = [list(cells), ["-".join(cell) for cell in cells]]  # 34 may be 3-4
    faces = set(cells) <= SIDES
    return faces or any(8 * [*map(notation.event, way)].count(None) <= len(cells) for way in ways)


def _in_order(values: Sequence[int]) -> bool:
    steps = [(a < b) - (b < a) for a, b in pairwise(values)]
    return len(set(steps) - {0}) == 1


def _are_totals(keys: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether these are pairs of faces, each beside its total."""
    sums = (sum(map(int, filter(is_number, key))) if len(key) > 2 else None for key in keys)
    return 2 * sum(str(each) == cell for each, cell in zip(sums, cells, strict=True)) > len(keys)
