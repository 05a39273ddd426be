"""Step 3 for a tally: telling it from a log, and finding its events and its counts.

A tally lists each roll or spin once, beside how often it came. The cells that say what was
counted are its *keys*. People write one down the page, across it, in blocks side by side, as
"7: 35", in a six-by-six square, or with no keys. Each arrangement that fits the file is turned
into a *candidate* with one key and count to a row, and the surest candidate is read.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import pairwise, zip_longest
from typing import NamedTuple

from casino.history._reading.cells import Refusal, Row, Sheet, without_decimal_comma
from casino.history._reading.columns import Column, Field, add_up, fields_of, misaligned
from casino.history._reading.notation import (
    EITHER,
    OTHER,
    ROW_NUMBER_NAMES,
    SIDES,
    TWO_FACES,
    Notation,
    are_row_numbers,
    is_count_name,
    is_number,
    is_share_name,
    normalised,
    tokens,
    whole_count,
)
from casino.history._reading.table import Table
from casino.history.lines import Line

MOST_LINES = 1000
_MOST_CHARACTERS = 100_000
_STATISTICS = ("mean", "average", "median", "mode", "min", "max")
_SUM = re.compile(r"\W*(?:(?:grand )?totals?|sum|all|n(?!/))\b", re.IGNORECASE)
# "7: 35", "7 x35", "7 (35)", "(3, 4) = 12" or "7 came up 35 times"; but not the time 7:05.
_LABELLED = re.compile(
    r"""(\(\d,[ ]?\d\)|-?\b\d{1,3}(?:-\d)?)["']?(?:[ ]?\(?[a-z]{1,9}\)?)?
        (?:\s*(?::|=>?|->|→)\s*|\s-\s|\sx\s?|\s\((?=\d+\))
            |\s[a-z ]{1,30}\s(?=[\d,]{1,15}\stimes))
        (?!0\d)(\d{1,3}(?:,\d{3})+(?![\d:])|-?[\d.]{0,20}\d%?)""",
    re.VERBOSE | re.IGNORECASE,
)
# Names that mean a count only beside a full list of the events.
_ALSO_COUNTS = ("n", "total", "wins", "spins", "rolls", "throws", "rolled")
_DICE = ("first", "second", "die", None)
_NO_HEADER = Row(Line(0, ""), [])


class Sure(IntEnum):
    """How surely a file is a tally."""

    #: It is read as one only if the caller asks for a tally.
    IF_TOLD = 1
    #: It could also be a log of events, so the caller must say which.
    PERHAPS = 2
    YES = 3


class Tally(NamedTuple):
    """One way to read a file as a tally, and how likely it is to be right."""

    sure: Sure
    notation: Notation
    #: Each entry has two cells: a key and its count, as they are written.
    entries: list[Row]
    #: Where the counts are, in plain words.
    form: str = ""
    header_line: int = 0
    #: The row that gives the sum of the counts, in its one cell.
    total: Row | None = None
    #: Why it cannot be read, though it is a tally.
    problem: str = ""


class _Candidate(NamedTuple):
    """The file's rows, rearranged to have one entry on each row of the body."""

    header: Row
    body: list[Row]
    #: The rows that sum the body.
    sums: Sequence[Row] = ()
    #: What to call it, if its header is not the file's own.
    form: str = ""
    #: The highest confidence allowed, which is lower if the arrangement was guessed.
    at_most: Sure = Sure.YES
    #: Whether its columns are the file's own, which may have the counts first.
    as_written: bool = False
    #: Why it cannot be read.
    problem: str = ""


def find_tally(table: Table, form: str | None, *, allowed: bool) -> Tally | None:
    """The tally that a table is, or ``None`` if it is to be read as a log.

    :param form: The caller's ``form``.
    :param allowed: Whether the caller accepts counts, and not only events in order.
    :raises Refusal: If it is a tally that is not allowed or cannot be read, or if it may be one.
    """
    noun = table.notation.noun
    tally = None
    if form != "events" and len(table.wanted) < 2:
        found = [_surest(table, table.notation), _of_colours(table)]
        tally = max(filter(None, found), key=lambda each: each.sure, default=None)
    if tally is None:
        if form == "counts":
            what = f"each of the {noun} beside its count, in at most {MOST_LINES:,} lines"
            raise Refusal(f"no tally was found: one has {what}")
        return None
    if form == "counts" or tally.sure is Sure.YES:
        if not allowed:
            raise Refusal(f"this is a tally of {noun}, not the {noun} in order", "counts")
    elif tally.sure is Sure.IF_TOLD or form is not None:
        return None
    elif not table.wanted:
        raise Refusal(f"this could be a tally, or {noun} one by one", "counts", "events", "column")
    elif not allowed:
        return None
    if tally.problem:
        raise Refusal(f"this is a tally, but {tally.problem}", "count column")
    return tally


def _surest(table: Table, notation: Notation) -> Tally | None:
    """The likeliest way to read a table as a tally of these events."""

    def rank(tally: Tally) -> tuple[Sure, int]:
        readable_entries = sum(
            notation.event(row.cell(0)) is not None and whole_count(row.cell(1)) is not None
            for row in tally.entries
        )
        return tally.sure, readable_entries

    column = table.wanted[0] if table.wanted else None
    found: list[Tally | None] = []
    for sheet in table.splits_for_a_tally():
        for candidate in _candidates(sheet, table.header_line, notation):
            if candidate.problem:
                found.append(Tally(candidate.at_most, notation, [], problem=candidate.problem))
            fields = fields_of(candidate.header.cells, candidate.body, notation)
            for keys in _keys(fields, notation, candidate.as_written):
                found.append(_tally(candidate, fields, keys, notation, column))
    return max(filter(None, found), key=rank, default=None)


def _of_colours(table: Table) -> Tally | None:
    """A tally that has one count each for red and black, and perhaps for green."""
    if not table.notation.colours:
        return None
    tally = _surest(table, table.notation.by_colour())
    if not tally:
        return None
    counts = {tally.notation.event(row.cell(0)): row.cell(1) for row in tally.entries}
    if not {"red", "black"} <= counts.keys() or not len(counts) == len(tally.entries) <= 3:
        return None
    # "red 32" over "black 17" are two spins, unless a header says that they are counts.
    named = table.header and any(map(is_count_name, table.header.cells))
    may_be_spins = any(table.notation.event(counts[colour]) for colour in ("red", "black"))
    sure = Sure.YES if named or not (may_be_spins or tally.problem) else Sure.IF_TOLD
    return tally._replace(sure=sure)


# Choosing the columns of a candidate.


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
        if normalised(field.name) in ROW_NUMBER_NAMES and not self.pairs:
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
        if normalised(free[0].name) in ROW_NUMBER_NAMES:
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
    either_of_two = as_written and len(free) == 2
    for field in named + unnamed if either_of_two else named[:2] or unnamed[:1]:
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
    candidate: _Candidate,
    fields: list[Field],
    keys: _Keys,
    notation: Notation,
    column: Column | None,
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
    possible = asked or likely or shares
    if not possible:
        return None
    counts = possible[0]
    sure = _confidence(keys, counts.cells, candidate, notation, bool(named))
    if sure is None:
        return None
    if asked and not likely:
        sure = Sure.IF_TOLD
    sure = min(sure, candidate.at_most)

    problem = ""
    if column and not asked:
        if sure is not Sure.YES or keys.share <= 0.5:
            return None
        problem = "the column that was given does not hold its counts"
    elif counts in shares:
        problem = "it has shares, not counts"
    elif len(possible) > 1:
        problem = "several columns could hold its counts"
    entries = []
    for row, key in zip(candidate.body, keys.texts, strict=True):
        fault = row.fault or _split_count_fault(row, candidate.header, counts)
        entries.append(Row(row.line, [key, row.cell(counts.at)], fault))
    sums = [Row(row.line, [row.cell(counts.at)]) for row in candidate.sums]
    sums = [row for row in sums if whole_count(row.cell(0))]
    total = sums[0] if len(sums) == 1 else None

    form = candidate.form or "a tally"
    header_line = 0
    if counts.name and not candidate.form:
        form = f"a tally, with the counts in {counts}"
        header_line = candidate.header.line.number
    return Tally(sure, notation, entries, form, header_line, total, problem)


def _confidence(
    keys: _Keys, counts: list[str], candidate: _Candidate, notation: Notation, named: bool
) -> Sure | None:
    """How surely these are events and their counts. ``named`` is whether a header says so."""
    orderly = _in_order(keys.ranks) or _in_order([whole_count(each) or 0 for each in counts])
    share_needed = 0.5 if orderly or keys.pairs else 0.85
    full = keys.once and keys.share >= share_needed
    if not named and (not keys.once or "00" in counts or _are_totals(keys.texts, counts)):
        return None
    if are_row_numbers(counts) or all(text.endswith(".") for text in keys.texts):
        # One of the two columns numbers the rows.
        return Sure.PERHAPS if named and full and not keys.pairs else Sure.IF_TOLD
    if named:
        return Sure.YES if keys.once else Sure.PERHAPS

    by_counts = Sure.PERHAPS if _could_be_events(counts, notation) else Sure.YES
    if len(keys.ranks) == len(keys.texts) and are_row_numbers(keys.texts):
        if full and _span_the_events(keys, counts, notation):
            return by_counts
    elif full:
        # Only a tally lists half of a wheel's pockets in order.
        if orderly and notation.event("00") is not None:
            return Sure.YES
        return by_counts
    elif len(counts) > 1 and all(map(_is_label, keys.texts, candidate.body)):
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
        may_name_counts = normalised(field.name) in ("n", "no", "#", "amount")
        return not may_name_counts or are_row_numbers(field.cells)
    return field.role is not None and _could_be_events(field.cells, notation)


def _split_count_fault(row: Row, header: Row, counts: Field) -> str:
    """The fault of a row in which a count such as 1,419 was split at its comma."""
    after = row.cell(counts.at + 1)
    split_in_two = counts.name and row.width > header.width and len(after) == 3 and is_number(after)
    return misaligned(row, header) if split_in_two else ""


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


# Rearranging the rows into candidates.


def _candidates(sheet: Sheet, header_line: int, notation: Notation) -> Iterator[_Candidate]:
    """Yield each candidate that a short sheet could be rearranged into."""
    rows = _rows(sheet, header_line, notation)
    if not rows:
        return
    as_written = _divided(rows, notation)._replace(as_written=True)
    yield from _by_dice(rows, notation)
    yield _beside_a_log(as_written) or as_written

    rows = _without_empty_columns(rows)
    arrangements = [_by_label, _side_by_side, _across]
    if header_line and sheet.delimiter == ":":
        # These colons are delimiters, and do not mark labels.
        arrangements.remove(_by_label)
    for rearrange in arrangements:
        for rearranged in rearrange(rows):
            yield _divided(rearranged, notation)
    yield from _counts_alone(rows, notation)
    yield from _colours_in_turn(rows, notation)


def _rows(sheet: Sheet, header_line: int, notation: Notation) -> list[Row]:
    """The rows with cleaned cells, without comments and headings. Empty if the sheet is long."""
    rows: list[Row] = []
    size = 0
    for row in sheet.rows():
        number, text = row.line
        size += len(text)
        if len(rows) == MOST_LINES or size > _MOST_CHARACTERS:
            return []
        heading = notation.is_prose_heading(text) and any(map(str.isalpha, text))
        names = number == header_line or (len(rows) < 3 and any(map(is_count_name, row.cells)))
        if names or not (row.is_comment or heading):
            rows.append(row._replace(cells=list(map(_bare, row.cells[:200]))))
    if sheet.delimiter == " ":
        widest = max((row.width for row in rows if _numbers_in(row) > 1), default=2)
        rows = [_spaced(row, sheet.names(row), widest) for row in rows]
    return rows


def _spaced(row: Row, names: list[str], widest: int) -> Row:
    """Regroup a header's words into at most ``widest`` names. A row of numbers is unchanged."""
    if any(map(_starts_with_number, names)):
        return row
    if widest == 2:
        names = [names[0], " ".join(names[1:])]
    if len(names) > widest:
        return Row(row.line, [])
    return Row(row.line, names)


def _bare(cell: str) -> str:
    """A cell without the quotes, punctuation and number formatting around its value."""
    if "e+0" in cell.lower():
        cell = " ".join(tokens(cell))
    return without_decimal_comma(cell.strip(" \"'=:[],;|").removesuffix(".0"))


def _starts_with_number(cell: str) -> bool:
    return cell.lstrip("(-")[:1].isdigit()


def _numbers_in(row: Row) -> int:
    return sum(map(_starts_with_number, row.cells))


def _filled(row: Row) -> Row:
    """A row without its empty cells."""
    return row._replace(cells=list(filter(None, row.cells)))


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    used = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell})
    return [row._replace(cells=[row.cell(at) for at in used]) for row in rows]


def _divided(rows: list[Row], notation: Notation) -> _Candidate:
    """Divide rows into a header, entries and sums."""

    def is_entry(row: Row) -> bool:
        cells = _filled(row).cells
        keyed = any(notation.event(cell) is not None for cell in cells[:3])
        counted = sum(map(is_number, cells)) > 1 or not notation.is_title(" ".join(cells))
        return len(cells) > 1 and (keyed or all(map(is_number, cells[:2]))) and counted

    first = next((at for at, row in enumerate(rows[:50]) if is_entry(row)), len(rows[:50]))
    headers = [row for row in rows[:first] if len(_filled(row).cells) > 1]
    counted = [row for row in headers if any(map(is_count_name, row.cells))]
    header = (counted or headers or [_NO_HEADER])[-1]
    if counted:
        # Every row under a header that names the counts is an entry, even one with a typo.
        first = rows.index(header) + 1
    rest = [row for row in rows[first:] if _numbers_in(row) or row.fault]
    rest = [row for row in rest if _filled(row).cell(0).lower() not in _STATISTICS]
    sums = [row for row in rest if _SUM.match(" ".join(row.cells)) and not is_entry(row)]
    if len(rest) > 2 and rest[-1] not in sums and not rest[-1].fault:
        # The last row may be a sum with no label, or with an empty one.
        margin = next(at for at, cell in enumerate([*rest[0].cells, "-"]) if cell)
        if rest[-1].width == margin + 1 and not notation.event(rest[-1].cell(margin)):
            rest[-1] = Row(rest[-1].line, ["", *rest[-1].cells])
        if rest[-1].cell(margin).lower() in ("", "total", "sum", "all"):
            sums.append(rest[-1])
    return _Candidate(header, [row for row in rest if row not in sums], sums)


def _beside_a_log(table: _Candidate) -> _Candidate | None:
    """A short tally that stands to the right of a longer log."""
    names = table.header.cells
    start = next((at - 1 for at, name in enumerate(names) if is_count_name(name)), 0)
    if start < 1:
        return None

    def without_log(row: Row) -> Row:
        return Row(row.line, [""] * start + row.cells[start:])

    header = without_log(table.header)
    body = [without_log(row) for row in table.body if row.cell(start)]
    if len(body) in (0, len(table.body)) or _numbers_in(body[0]) < 2:
        return None
    sums = [row for row in body if _SUM.match(row.cell(start))]
    at_most = Sure.PERHAPS
    # If the tally counts a named column of the log, the file is mainly that log.
    if names[start] and names[start] in names[:start]:
        at_most = Sure.IF_TOLD
    return _Candidate(header, [row for row in body if row not in sums], sums, at_most=at_most)


def _by_label(rows: list[Row]) -> Iterator[list[Row]]:
    """Yield the rows of a tally that is written as labels and counts: "7: 35, 8: 29"."""
    lines = [row.line for row in rows]
    found = [_LABELLED.findall(line.text) for line in lines]
    numbered_spins = all(line.text.lower().startswith("spin ") for line in lines[-2:])
    if numbered_spins or 2 * sum(map(len, found)) < len(lines):
        return
    entries = []
    for line, pairs in zip(lines, found, strict=True):
        before_colon, _, after_colon = line.text.partition(":")
        for label, count in pairs or [(before_colon, after_colon)]:
            entries.append(Row(line, [label.strip(), count.strip()]))
    yield entries


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    """Yield the rows of a tally that is written in blocks, for each width that a block may have."""
    top = next((at for at, row in enumerate(rows[:-1]) if _numbers_in(row) > 3), None)
    if top is None:
        return
    widest = len(rows[0].cells)
    names = rows[top - 1].cells if top else []
    for width in range(2, min(widest // 2 + 1, 6)):
        starts = range(0, widest, width)
        # Each block must repeat the header's first name, or the position of its counts.
        headers = [names[at : at + width] for at in starts if any(names[at : at + width])]
        same_first_name = len({header[0] for header in headers}) < 2
        count_positions = {tuple(map(is_count_name, header)) for header in headers}
        same_counts = len(count_positions) == 1 and any(count_positions.pop())
        if same_first_name or same_counts:
            stacked = [Row(row.line, row.cells[:width]) for row in rows[:top]]
            for at in starts:
                stacked += [Row(row.line, row.cells[at : at + width]) for row in rows[top:]]
            yield stacked


def _across(rows: list[Row]) -> Iterator[list[Row]]:
    """Yield the rows of a tally that runs across the page, with the counts under the events."""
    wide = [row for row in rows if _numbers_in(row) > 2]
    if not 1 < len(wide) < 9:
        return
    # The rows are either bands of two, or all one band.
    for depth in {2, len(wide)}:
        transposed = []
        for at in range(0, len(wide), depth):
            band = wide[at : at + depth]
            for cells in zip_longest(*(row.cells for row in band), fillvalue=""):
                # An error in an entry is reported at the line of its count.
                is_entry = len(band) == 2 and cells[0][:1].isdigit()
                line = band[1].line if is_entry else band[0].line
                transposed.append(Row(line, list(cells)))
        yield transposed


def _by_dice(rows: list[Row], notation: Notation) -> Iterator[_Candidate]:
    """Six rows of six counts, by first die and second, with or without labels and margins."""
    wide = [_filled(row) for row in rows if _numbers_in(row) > 4]
    short = any(0 < _numbers_in(row) == len(_filled(row).cells) < 5 for row in rows)
    if not notation.has_dice or not 6 <= len(wide) <= 8 or short:
        return
    labels = [cell[-1] for cell in wide[0].cells if cell[-1].isdigit()]
    headed = len(wide) > 6 and labels[-6:] == sorted(SIDES)
    top = 1 if headed else 0
    body = wide[top : top + 6]
    margin = wide[top + 6 :]
    if not all(_SUM.match(row.cell(0)) for row in margin):
        return
    labelled = [row.cell(0)[-1] for row in body] == sorted(SIDES)
    if labelled and (headed or all(row.width > 6 for row in body)):
        body = [Row(row.line, row.cells[1:]) for row in body]
    numbers = [[whole_count(cell) or 0 for cell in row.cells] for row in body]
    summed = all(len(each) == 7 and sum(each[:6]) == each[6] for each in numbers)
    if summed or all(row.width == 6 for row in body):
        header = _NO_HEADER
        if headed or summed:
            header = Row(wide[0].line, ["", "Count"])
        entries = []
        for first, row in enumerate(body, 1):
            for second, count in enumerate(row.cells[:6], 1):
                entries.append(Row(row.line, [f"{first}-{second}", count]))
        yield _Candidate(header, entries, form="a tally by first die and second")
    elif headed and labelled and wide[0].width < 8:
        yield _Candidate(_NO_HEADER, [], problem="it needs six counts in each row")


def _counts_alone(rows: list[Row], notation: Notation) -> Iterator[_Candidate]:
    """A count for each total or pocket in turn, with nothing to say which is which."""
    keys = [key for key in map(str, range(37)) if notation.event(key) is not None]
    body = [row for row in rows if _numbers_in(row) and not notation.is_title(row.line.text)]
    cells = [(row.line, cell) for row in body for cell in row.cells if _starts_with_number(cell)]
    counts = [cell for _, cell in cells]
    double_zero = len(counts) == len(keys) + 1 == 38
    if len(keys) < 11 or (len(counts) != len(keys) and not double_zero):
        return
    if _numbers_in(body[0]) in (2, 3):
        return  # These are events beside their counts.
    if [count for count in counts if count != "00"] == keys:
        # These are the events, so anything beside them is likely to be tally marks.
        if any("||" in line.text or not notation.is_data(line.text) for line, _ in cells):
            yield _Candidate(_NO_HEADER, [], problem="its counts are not written as numbers")
        return
    named = any(is_count_name(_filled(row).cell(0)) and not _numbers_in(row) for row in rows[:3])
    # Logged spins are spread from 0 to 36, whereas counts cluster around their mean.
    large = sum((whole_count(count) or 0) >= 20 for count in counts)
    clustered = len(keys) > 30 and 3 < len(set(counts)) < 15 and large < 4
    if double_zero:
        problem = "nothing says which of its 38 counts is that of 00"
        unnamed = Sure.PERHAPS if clustered else Sure.IF_TOLD
        yield _Candidate(_NO_HEADER, [], at_most=Sure.YES if named else unnamed, problem=problem)
    else:
        yield _Candidate(
            _NO_HEADER,
            [Row(line, [key, cell]) for key, (line, cell) in zip(keys, cells, strict=True)],
            form=f"a tally of {keys[0]} to {keys[-1]} in turn",
            at_most=Sure.YES if named or clustered else Sure.IF_TOLD,
        )


def _colours_in_turn(rows: list[Row], notation: Notation) -> Iterator[_Candidate]:
    """Colours and as many counts, in one row or two: "red 88, black 97", or a JSON object."""
    found = [(row.line, token) for row in rows[-2:] for token in notation.split(row.line.text)]
    colours = [token for _, token in found if token in notation.colours]
    counts = [(line, token) for line, token in found if is_number(token)]
    if colours and len(colours) == len(counts) and not any(map(_numbers_in, rows[:-2])):
        pairs = zip(colours, counts, strict=True)
        yield _Candidate(_NO_HEADER, [Row(line, [key, count]) for key, (line, count) in pairs])
