"""Logs of craps: the faces of two dice, or only their totals."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from os import PathLike
from typing import NamedTuple

from casino.core.errors import BadValue, quote
from casino.core.options import choice
from casino.craps.throws import FACES
from casino.history._reading.dice_forms import (
    EITHER,
    Form,
    detect,
    is_one_roll,
    split_rolls,
    unpaired,
)
from casino.history._reading.file_log import Reading
from casino.history._reading.layout import Layout, Texts
from casino.history._reading.names import made_of, role_of
from casino.history._reading.notation import Notation, is_number
from casino.history._reading.options import Column, Options, Renames
from casino.history._reading.reader import Reader
from casino.history._reading.refusal import Refusal
from casino.history.log import Log


class Roll(NamedTuple):
    """One roll of a log."""

    #: From 2 to 12.
    total: int
    #: The two dice, or ``None`` where only the total was written down.
    faces: tuple[int, int] | None


def _one_roll(cell: str) -> Roll | None:
    found = unpaired(split_rolls(cell))
    with suppress(BadValue):
        if len(found) == 1:
            return _total(found[0])
        if len(found) == 2:
            return _roll(*found)
    return None


_DIE = "die dice d face"
_NOTATION = Notation(
    noun="rolls",
    split=split_rolls,
    is_value=re.compile(r"[0-9]{1,15}(-[0-9])?").fullmatch,
    event=_one_roll,
    outcomes=11,
    is_one_event=is_one_roll,
    columns={
        "first": made_of(_DIE, "1 #1 one a")
        | made_of("roll", "1 #1")
        | made_of("first 1st left", f"- {_DIE}"),
        "second": made_of(_DIE, "2 #2 two b")
        | made_of("roll", "2 #2")
        | made_of("second 2nd right", f"- {_DIE}"),
        "die": {"die"}
        | made_of(f"{_DIE} roll", "3 #3")
        | made_of("red white blue green black", _DIE),
        "total": made_of("- dice roll throw", "total sum", "- s")
        | made_of("total sum", "- of", "dice rolled"),
        "event": made_of("- dice", "roll throw", "- s")
        | made_of("- dice roll throw", "result outcome value", "- s")
        | made_of("dice faces rolled numberrolled number numbers"),
    },
)
# A spreadsheet takes 3-4 for a date.
_MANGLED = re.compile(r"(?i)\d+-[a-z]{3}|[a-z]{3}-\d+|\d+-\d+-\d{4}|\d{4}-\d+-\d+")


def read_rolls(
    path: str | PathLike[str],
    *,
    column: Column | Sequence[Column] | None = None,
    form: str | None = None,
    sheet: str | None = None,
    rename: Renames | None = None,
    skip_bad: bool = False,
    newest_first: bool | None = None,
) -> Log[Roll]:
    """The rolls in a log.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from casino import history
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "log.txt")
    ...     _ = path.write_text("3-4 6-6")
    ...     list(history.read_rolls(path))
    [Roll(total=7, faces=(3, 4)), Roll(total=12, faces=(6, 6))]

    :param path: A text, CSV, JSON or .xlsx file, or a pipe; ``"-"`` is standard input.
    :param column: A name in the header, a number from 1, or ``"all"``; or two columns, one for each
        die: ``(2, 3)`` or ``"2,3"``. By default it is worked out from the file.
    :param form: ``"faces"`` or ``"totals"``, for a log that could be either; ``"events"`` for
        one that could be a tally.
    :param sheet: The sheet of a workbook, or the key of a JSON list, where there are several.
    :param rename: What the file says, and what that stands for: ``{"yo": "11"}``.
    :param skip_bad: Leave out the lines that cannot be read. The log's ``skipped`` lists them.
    :param newest_first: ``True`` gives the events from the end of the file. ``False`` tells
        :func:`replay` that the order is right, though a counter or clock runs backwards.
    :returns: An iterator of the rolls, which reads the file as it goes.
    :raises BadValue: If the file could be read in two ways, is a tally, or has no events. A line
        that cannot be read is refused, by its number, when it is reached.
    :raises CasinoError: If the file cannot be opened.
    """
    if form is not None:
        form = choice(form, "form", ("faces", "totals", "events"))
    return ROLLS.open(path, Options(column, form, sheet, rename, skip_bad, newest_first))


def _reading(layout: Layout, options: Options) -> Reading:
    if "first" in layout.names:
        if options.form != Form.TOTALS:
            return Reading(Form.FACES, _read_two_columns)
        if "total" not in layout.names:
            raise Refusal(f"there are faces {layout}, not totals", "form", "column")
        return Reading(Form.TOTALS, _read_totals_of_two_columns)
    faces = options.form == Form.FACES
    named_totals = [role_of(name, _NOTATION) for name in layout.names.values()] == ["total"]
    if options.form == Form.TOTALS or (named_totals and not faces):
        form = Form.TOTALS
    else:
        form = detect(layout.events(), faces=faces)
    return Reading(form, partial(_read_one_column, _READERS[form]), _NUMBERS_EACH.get(form, 1))


ROLLS = Reader(_NOTATION, _reading)


def _read_two_columns(row: Texts) -> Iterator[Roll]:
    first, second, total = (_bare(row.get(role, "")) for role in ("first", "second", "total"))
    try:
        only_total = total and not first and not second
        yield _total(total) if only_total else _checked(_roll(first, second), total)
    except Refusal as slip:
        # The dice are known, so no other column would be a way out.
        raise BadValue(str(slip)) from None


def _read_totals_of_two_columns(row: Texts) -> Iterator[Roll]:
    return (Roll(roll.total, None) for roll in _read_two_columns(row))


def _read_one_column(read: Callable[[list[str]], Iterator[Roll]], row: Texts) -> Iterator[Roll]:
    found, total = split_rolls(row["event"]), _bare(row.get("total", ""))
    if not found:
        yield _total(total)
    for roll in read(found):
        yield _checked(roll, total)


def _totals(found: list[str]) -> Iterator[Roll]:
    return map(_total, found)


def _faces(found: list[str]) -> Iterator[Roll]:
    loose = 2 * sum(len(token) == 1 for token in found) >= len(found)
    if loose and not any("-" in token[1:] for token in found):
        for at in range(0, len(found), 2):
            yield _roll(found[at], "".join(found[at + 1 : at + 2]), "totals")
        return
    for token in found:
        if token in EITHER:
            raise BadValue(f"{token} could be a total or faces; write its faces as 5-6 or 1-1")
        yield _pair(token)


def _run_together(found: list[str]) -> Iterator[Roll]:
    return _faces([f"1-{token[1]}" if token in EITHER else token for token in found])


def _with_totals(found: list[str], *, total_at: int) -> Iterator[Roll]:
    parts = unpaired(found)
    if len(parts) % 3:
        raise BadValue(f"{quote(' '.join(found))} is not two faces and their total")
    for at in range(0, len(parts), 3):
        three = parts[at : at + 3]
        total = three.pop(total_at)
        yield _checked(_roll(*three), total)


_READERS: Mapping[Form, Callable[[list[str]], Iterator[Roll]]] = {
    Form.TOTALS: _totals,
    Form.FACES: _faces,
    Form.RUN_TOGETHER: _run_together,
    Form.TOTAL_LAST: partial(_with_totals, total_at=2),
    Form.TOTAL_FIRST: partial(_with_totals, total_at=0),
}
_NUMBERS_EACH = {Form.FACES: 2, Form.TOTAL_LAST: 3, Form.TOTAL_FIRST: 3}


def _bare(cell: str) -> str:
    return " ".join(split_rolls(cell))


def _pair(token: str) -> Roll:
    faces = token.split("-") if "-" in token or "0" in token else list(token)
    if len(faces) == 2 and all(map(str.isdecimal, faces)):
        return _roll(*faces)
    raise BadValue(f"{_number(token)} is not a pair of faces, as the other rolls are")


def _roll(first: str, second: str, *remedies: str) -> Roll:
    for die in (first, second):
        if not die:
            raise Refusal("one die of the two is missing", *remedies)
        if _number(die) not in FACES:
            raise Refusal(f"a die of {die} is impossible", *remedies)
    return Roll(int(first) + int(second), (int(first), int(second)))


def _total(token: str) -> Roll:
    if len(token) == 3 and is_one_roll([token]):
        raise BadValue(f"{token} is a pair of faces, but this log is read as totals")
    if not 2 <= _number(token) <= 12:
        raise BadValue(f"a total of {token} is impossible with two dice")
    return Roll(int(token), None)


def _checked(roll: Roll, total: str) -> Roll:
    if total and _number(total) != roll.total:
        faces = "-".join(map(str, roll.faces or [roll.total]))
        raise BadValue(f"the faces and the total disagree: {faces} is not {total}")
    return roll


def _number(token: str) -> int:
    if is_number(token):
        return int(token)
    if _MANGLED.fullmatch(token):
        raise BadValue(
            f"{quote(token)} is a date, not a roll; a spreadsheet turns 3-4 into one unless the "
            "cell is formatted as text"
        )
    raise Refusal(f"{quote(token)} is not a roll, and a comment starts with #", "column")
