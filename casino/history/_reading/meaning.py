"""Deciding what the rows of a file are: counts of events, a table of columns, or a plain list."""

from collections.abc import Sequence

from casino.core.errors import no_such, quote
from casino.history._reading.grid import Grid, empty_header_above
from casino.history._reading.header import Header, find_header
from casino.history._reading.layout import Layout, Names
from casino.history._reading.listing import Listing, without_label
from casino.history._reading.names import normalised, role_of
from casino.history._reading.notation import Notation, is_heading, list_items
from casino.history._reading.options import ALL, Column, Options
from casino.history._reading.refusal import Refusal
from casino.history._reading.sheet import Row, Sheet
from casino.history._reading.tallies import Tally, find_tally, find_tally_of_colours
from casino.history._reading.tally_tables import MOST_LINES, Sure

# pandas numbers the columns that have no name.
_PANDAS_HEADERS = (",0", ",0,1", ",0,1,2")


def detect_format(
    sheet: Sheet, notation: Notation, options: Options, tallies: bool
) -> Tally | Layout:
    """Decide the format of a sheet.

    :param tallies: Whether the caller accepts counts, and not only events in order.
    :raises Refusal: If the sheet has no events, or could be read in two ways.
    """
    wanted = options.columns(pairs=notation.has_dice)
    if len(wanted) > 1 and not notation.has_dice:
        raise Refusal(f"column= takes one column for {notation.noun}, not {quote(options.column)}")
    if not sheet.head:
        raise Refusal(f"there are no {notation.noun}: the file is empty")
    names = [column for column in wanted if isinstance(column, str)]
    header = find_header(sheet, notation, names)

    tally = None
    if options.form != "events" and len(wanted) < 2:
        header_line = header.row.line.number if header else 0
        column = wanted[0] if wanted else None
        splits = _splits_for_a_tally(sheet, header)
        tally = find_tally(splits, header_line, notation, column)
        if not tally and notation.colours:
            tally = find_tally_of_colours(splits, header_line, notation, column)
    if tally and _should_read_as_tally(tally, notation.noun, options, tallies):
        return tally
    if options.form == "counts":
        raise Refusal(
            f"no tally was found: one has each of the {notation.noun} beside its count, "
            f"in at most {MOST_LINES:,} lines"
        )
    # Events that are words cannot be told from a title or a header, so read every line.
    if notation.by_name and not wanted and sheet.head[0].line.number:
        return Names(sheet, notation)
    if header and wanted != [ALL]:
        return Grid(header.sheet, notation, header.row, wanted)
    if wanted and not names:
        delimited = _likely_splits(sheet)[0]
        return Grid(
            delimited, notation, empty_header_above(_first_row(delimited, notation, wanted)), wanted
        )
    return _listing(sheet, header, notation, wanted)


def _should_read_as_tally(tally: Tally, noun: str, options: Options, tallies: bool) -> bool:
    """Whether to read the file as this tally. An unwanted or ambiguous tally is refused."""
    if options.form == "counts" or tally.sure is Sure.YES:
        if not tallies:
            raise Refusal(f"this is a tally of {noun}, not the {noun} in order")
        return True
    if tally.sure is Sure.PERHAPS and options.form is None:
        if options.column is None:
            raise Refusal(f"this could be a tally, or {noun} one by one", "events")
        return tallies
    return False


def _splits_for_a_tally(sheet: Sheet, header: Header | None) -> list[Sheet]:
    """The sheet split at each delimiter that a tally in it might use."""
    if header:
        # Words between spaces may be a title and no header, so try other delimiters too.
        if header.sheet.delimiter == " ":
            return list(dict.fromkeys([header.sheet, *_likely_splits(sheet)]))
        return [header.sheet]
    candidates = _likely_splits(sheet)
    # A comma may only mark the thousands in a count.
    if candidates[0].delimiter == ",":
        return candidates
    return candidates[:1]


def _likely_splits(sheet: Sheet) -> list[Sheet]:
    """The sheet split at each delimiter that divides most of its rows, the likeliest first."""

    def splits_most_rows(delimited: Sheet) -> bool:
        rows = _uncommented(delimited)
        # A colon that is part of a time or a pair separates nothing.
        if delimited.delimiter == ":" and not any(": " in row.line.text for row in rows[-1:]):
            return False
        parted = [row.width > 1 for row in rows[len(rows) // 4 :]]
        return 2 * sum(parted) > len(parted)

    return list(filter(splits_most_rows, sheet.by_delimiter)) or sheet.by_delimiter[:1]


def _first_row(sheet: Sheet, notation: Notation, wanted: Sequence[Column]) -> Row:
    """Where a grid begins that has no header, and whose columns are given by number."""
    rows = _uncommented(sheet)
    # Rows with words in their other columns read like titles, so compare each with the last.
    last_has_words = bool(rows) and _is_title(rows[-1], notation)
    for row in rows:
        text = row.line.text
        like_last = last_has_words and row.width == rows[-1].width
        has_event = any(notation.is_data(row.cell(int(column) - 1)) for column in wanted)
        if like_last or not _is_title(row, notation) or (has_event and not is_heading(text)):
            return row
    raise Refusal(f"there are no {notation.noun}, only comments")


def _listing(
    sheet: Sheet, header: Header | None, notation: Notation, wanted: Sequence[Column]
) -> Listing:
    """The sheet as a plain list. It is refused if it looks like a table, or has no events."""
    rows = _uncommented(sheet)
    header_line = header.row.line.number if header else 0
    first = _first_of_list(rows, header_line, notation)
    if first is None:
        last = quote((rows or sheet.head)[-1].line.text)
        raise Refusal(f"no {notation.noun} were found in lines such as {last}", "column")
    # A lone name above the events is the header of their one column.
    name = ""
    if first > 0:
        name = rows[first - 1].line.text.strip("\t,;\"'")
    listing = Listing(sheet, notation, rows[first].line.number, name, wanted == [ALL])
    if wanted == [ALL]:
        return listing
    for column in map(str, wanted):
        if not first:
            raise Refusal(f"{no_such('column', column, [])}: there is no header")
        if normalised(column) != normalised(name):
            raise Refusal(no_such("column", column, [name]))
    if table_evidence := listing.table_evidence():
        raise Refusal(table_evidence, "column", "all")
    return listing


def _first_of_list(rows: list[Row], header_line: int, notation: Notation) -> int | None:
    """The index of the first row that is neither a header nor a title."""
    if len(rows) > 1 and rows[0].line.text in _PANDAS_HEADERS and rows[1].line.text[:2] == "0,":
        header_line = rows[0].line.number
    for at, row in enumerate(rows):
        if row.line.number > header_line and not _is_title(row, notation):
            under_title = at > 0 and rows[at - 1].line.number > header_line
            if under_title and _is_mistyped_row(rows[at - 1], row, notation):
                return at - 1
            return at
    return None


def _uncommented(sheet: Sheet) -> list[Row]:
    return [row for row in sheet.head if not row.is_comment]


def _is_title(row: Row, notation: Notation) -> bool:
    text = row.line.text
    return notation.is_title(without_label(text)) or role_of(text, notation) is not None


def _is_mistyped_row(title: Row, row: Row, notation: Notation) -> bool:
    """Whether a seeming title is really a row of events with a typo: "oops,4" above "3,4"."""
    upper_cells = list_items(title.line.text.strip(",;\t"))
    lower_cells = list_items(row.line.text.strip(",;\t"))
    alike = len(upper_cells) == len(lower_cells) and any(map(notation.has_event, upper_cells))
    return alike and not is_heading(title.line.text)
