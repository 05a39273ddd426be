"""Detecting a tally, and finding which of its columns hold the events and the counts.

A tally lists each roll or spin once, beside how often it came. The cells that say what was
counted are its *keys*.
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
    may_name_row_numbers,
    normalised,
)
from casino.history._reading.notation import Notation, are_row_numbers, is_number, whole_count
from casino.history._reading.options import Column
from casino.history._reading.sheet import Row, Sheet
from casino.history._reading.tally_tables import Sure, Table, tables

# Names that mean a count only beside a full list of the events.
_ALSO_COUNTS = ("n", "total", "wins", "spins", "rolls", "throws", "rolled")
_DICE = ("first", "second", "die", None)


class Tally(NamedTuple):
    """One way to read a file as a tally, and how likely it is to be right."""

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
    #: Whether it counts colours, and not pockets.
    of_colours: bool = False


def find_tally(
    sheets: Iterable[Sheet], header_line: int, notation: Notation, column: Column | None
) -> Tally | None:
    """The likeliest way to read a file as a tally, or ``None`` if there is none.

    :param sheets: The file's sheet, split at each delimiter that it might use.
    :param column: The column of counts, if the caller gave one.
    """

    def rank(tally: Tally) -> tuple[Sure, int]:
        readable_entries = sum(
            notation.event(row.cell(0)) is not None and whole_count(row.cell(1)) is not None
            for row in tally.entries
        )
        return tally.sure, readable_entries

    found = []
    for sheet in sheets:
        for table in tables(sheet, header_line, notation):
            if table.problem:
                found.append(Tally(table.at_most, [], problem=table.problem))
            fields = fields_of(table.header.cells, table.body, notation)
            for keys in _keys(fields, notation, table.as_written):
                if tally := _tally(table, fields, keys, notation, column):
                    found.append(tally)
    return max(found, key=rank, default=None)


def find_tally_of_colours(
    sheets: Iterable[Sheet], header_line: int, notation: Notation, column: Column | None
) -> Tally | None:
    """A tally that has one count each for red and black, and perhaps for green."""
    by_colour = notation.by_colour()
    tally = find_tally(sheets, header_line, by_colour, column)
    if not tally or not 2 <= len(tally.entries) <= 3:
        return None
    if not {"red", "black"} <= {by_colour.event(row.cell(0)) for row in tally.entries}:
        return None
    # "red 32" over "black 17" are two spins, unless a header says that they are counts.
    pockets = sum(notation.event(row.cell(1)) is not None for row in tally.entries)
    named = any(is_count_name(cell) for sheet in sheets for row in sheet.head for cell in row.cells)
    sure = Sure.YES if named or 2 * pockets < len(tally.entries) else Sure.IF_TOLD
    return tally._replace(sure=sure, of_colours=True)


class _Keys:
    """The column that says what was counted, or the two dice that do, and how it lists them."""

    def __init__(self, fields: list[Field], texts: list[str], notation: Notation) -> None:
        self.fields = fields
        self.texts = texts
        events = [event for event in map(notation.event, texts) if event is not None]
        #: Whether no event is listed twice.
        self.once = len(set(events)) == len(events)
        #: Whether the keys are pairs of faces, such as ``3-4``.
        self.pairs = notation.has_dice and "-" in texts[0][1:]
        possible_events = 36 if self.pairs else notation.outcomes
        #: The share of all the events that are listed.
        self.share = len(set(events)) / possible_events
        if self.pairs:
            texts = [text.replace("-", "") for text in texts]
        #: The keys as numbers, to show their order.
        self.ranks = [int(text) for text in texts if is_number(text) and text != "00"]

    def are_sorted_under_event_name(self) -> bool:
        """Whether the keys are sorted under a name for events. Logged events are not sorted."""
        field = self.fields[0]
        ranks = [rank for rank in self.ranks if rank != 0]
        if len(self.texts) < 3 or len(ranks) < 2 or ranks != sorted(set(ranks)):
            return False
        if may_name_row_numbers(field.name) and not self.pairs:
            all_totals = self.texts[0] == "2" and self.texts[-1] == "12"
            whole_wheel = "0" in self.texts and "36" in self.texts
            return all_totals or whole_wheel
        return field.role in ("total", "pocket") or (len(ranks) > 3 and field.role is not None)


def _keys(fields: list[Field], notation: Notation, as_written: bool) -> Iterator[_Keys]:
    """The columns that may say what was counted, the likeliest first."""
    filled = [field for field in fields if any(field.cells)]
    free = [
        field for field in filled if not is_count_name(field.name) and not is_share_name(field.name)
    ]
    if len(free) > 1 and len(filled) > 2 and _is_index(*free[:2]):
        if may_name_row_numbers(free[0].name):
            return  # Rows that are numbered as spins are spins, whatever else they count.
        del free[0]
    dice = [field for field in free if field.role in _DICE and set(field.cells) <= SIDES][:2]
    if notation.has_dice and len(dice) == 2 and len(filled) > 2:
        first, second = dice
        totals = [each for each in free if 2 * sum(add_up(first, second, each)) > len(each.cells)]
        pairs = [f"{one}-{two}" for one, two in zip(first.cells, second.cells, strict=True)]
        yield _Keys(dice + totals, pairs, notation)
        return
    named = [field for field in free if field.role not in (None, OTHER, "colour")]
    named.sort(key=lambda field: field.role == "event")
    unnamed = [field for field in free if field.role is None]
    # Of only two columns either may be the events, whatever it is called.
    if as_written and len(free) == 2:
        candidates = named + unnamed
    else:
        candidates = named[:2] or unnamed[:1]
    for field in candidates:
        texts = field.cells
        if notation.has_dice and set(texts) <= TWO_FACES and not set(texts) <= EITHER:
            texts = list(map("-".join, texts))
        if _mostly(texts, notation.event):
            yield _Keys([field], texts, notation)


def _is_index(first: Field, second: Field) -> bool:
    """Whether the first column only numbers the rows of the second."""
    if not are_row_numbers(first.cells) or first.role in ("total", "pocket"):
        return False
    if not second.name or normalised(second.name) in _ALSO_COUNTS:
        return False
    events = second.role in ("event", "pocket")
    if first.name:
        return events and first.cells[0] == "1"
    # R and pandas give their index column no name.
    once = len(set(second.cells)) == len(second.cells)
    return (events or once) and first.cells[0] in ("0", "1")


def _tally(
    table: Table, fields: list[Field], keys: _Keys, notation: Notation, column: Column | None
) -> Tally | None:
    """The tally that has these keys, or ``None`` if no column could hold their counts."""
    others = [field for field in fields if field not in keys.fields]
    shares = [field for field in others if is_share_name(field.name)]
    numeric = [
        field for field in others if field not in shares and _mostly(field.cells, whole_count)
    ]
    named = [field for field in others if is_count_name(field.name)]
    if not named and keys.are_sorted_under_event_name() and keys.share > 0.5:
        named = [field for field in numeric if normalised(field.name) in _ALSO_COUNTS]
    # Prefer a column that is named as counts, and then any that has no other known meaning.
    likely = [field for field in named if field in numeric] or named
    likely = likely or [field for field in numeric if not _is_something_else(field, notation)]
    likely = [field for field in likely if not are_row_numbers(field.cells)] or likely
    asked = [field for field in numeric if column and _is_called(field, column)]
    candidates = asked or likely or shares
    if not candidates:
        return None
    counts = candidates[0]
    sure = _confidence(keys, counts.cells, table, notation, bool(named))
    if sure is None:
        return None
    if asked and not likely:
        sure = Sure.IF_TOLD
    sure = min(sure, table.at_most)

    problem = ""
    if column and not asked:
        if sure is not Sure.YES or keys.share <= 0.5:
            return None
        problem = "the column that was given does not hold its counts"
    elif counts in shares:
        problem = "it has shares, not counts"
    elif len(candidates) > 1:
        problem = "several columns could hold its counts"
    entries = []
    for row, key in zip(table.body, keys.texts, strict=True):
        fault = row.fault or _split_count_fault(row, table.header, counts)
        entries.append(Row(row.line, [key, row.cell(counts.at)], fault))
    sums = [Row(row.line, [row.cell(counts.at)]) for row in table.sums]
    sums = [row for row in sums if whole_count(row.cell(0))]
    total = sums[0] if len(sums) == 1 else None

    form = table.form or "a tally"
    header_line = 0
    if counts.name and not table.form:
        form = f"a tally, with the counts in {counts}"
        header_line = table.header.line.number
    return Tally(sure, entries, form, header_line, total, problem)


def _confidence(
    keys: _Keys, counts: list[str], table: Table, notation: Notation, named: bool
) -> Sure | None:
    """How surely these are events and their counts. ``named`` is whether a header says so."""
    orderly = _in_order(keys.ranks) or _in_order([whole_count(each) or 0 for each in counts])
    share_needed = 0.5 if orderly or keys.pairs else 0.85
    full = keys.once and keys.share >= share_needed
    if not named and (not keys.once or "00" in counts or _are_totals(keys.texts, counts)):
        return None
    if are_row_numbers(counts) or all(text.endswith(".") for text in keys.texts):
        # One of the two columns numbers the rows.
        if named and full and not keys.pairs:
            return Sure.PERHAPS
        return Sure.IF_TOLD
    if named:
        if keys.once:
            return Sure.YES
        return Sure.PERHAPS

    by_counts = Sure.YES
    if _could_be_events(counts, notation):
        by_counts = Sure.PERHAPS
    if len(keys.ranks) == len(keys.texts) and are_row_numbers(keys.texts):
        if full and _span_the_events(keys, counts, notation):
            return by_counts
    elif full:
        # Only a tally lists half of a wheel's pockets in order.
        if orderly and notation.event("00") is not None:
            return Sure.YES
        return by_counts
    elif len(counts) > 1 and all(map(_is_label, keys.texts, table.body)):
        return by_counts
    if keys.are_sorted_under_event_name():
        return Sure.PERHAPS
    return Sure.IF_TOLD


def _span_the_events(keys: _Keys, counts: list[str], notation: Notation) -> bool:
    """Whether keys that could be row numbers run just from the first event to the last."""
    if min(keys.ranks) <= 1 and notation.event(str(max(keys.ranks) + 1)) is not None:
        return False
    counted = [key for key, count in zip(keys.texts, counts, strict=True) if count != "0"]
    return None not in map(notation.event, counted) or keys.ranks == list(range(38))


def _is_label(key: str, row: Row) -> bool:
    """Whether a key labels its row, as in "7: 35"."""
    return row.line.text.startswith(f"{key}: ")


def _is_called(field: Field, column: Column) -> bool:
    return column == field.at + 1 or normalised(str(column)) == normalised(field.name)


def _is_something_else(field: Field, notation: Notation) -> bool:
    """Whether the name of a numeric column shows that it holds no counts, but stakes or events."""
    if field.role == OTHER:
        return normalised(field.name) not in ("n", "no", "#", "amount") or are_row_numbers(
            field.cells
        )
    return field.role is not None and _could_be_events(field.cells, notation)


def _split_count_fault(row: Row, header: Row, counts: Field) -> str:
    """The fault of a row in which a count such as 1,419 was split at its comma."""
    after = row.cell(counts.at + 1)
    split_in_two = counts.name and row.width > header.width and len(after) == 3 and is_number(after)
    if split_in_two:
        return misaligned(row, header)
    return ""


def _mostly(cells: Sequence[str], read: Callable[[str], object]) -> bool:
    """Whether ``read`` accepts at least two thirds of the cells that are not empty."""
    filled = list(filter(None, cells))
    readable = sum(read(cell) is not None for cell in filled)
    return bool(filled) and 3 * readable >= 2 * len(filled)


def _could_be_events(cells: Sequence[str], notation: Notation) -> bool:
    """Whether these numbers could be events, allowing one typo in eight."""
    if set(cells) <= SIDES:
        return True
    as_pairs = ["-".join(cell) for cell in cells]  # 34 may be 3-4
    for texts in (cells, as_pairs):
        unreadable = sum(notation.event(text) is None for text in texts)
        if 8 * unreadable <= len(cells):
            return True
    return False


def _in_order(values: Sequence[int]) -> bool:
    """Whether the values only rise or only fall, apart from ties."""
    rises = any(before < after for before, after in pairwise(values))
    falls = any(before > after for before, after in pairwise(values))
    return rises != falls


def _are_totals(keys: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether most keys are pairs of faces, with their total in the cell beside them."""
    matches = 0
    for key, cell in zip(keys, cells, strict=True):
        total = sum(int(face) for face in key if is_number(face))
        if len(key) > 2 and cell == str(total):
            matches += 1
    return 2 * matches > len(keys)
