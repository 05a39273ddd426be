"""Logs of craps: the faces of two dice, or only their totals."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import partial
from os import PathLike
from typing import NamedTuple

from casino.core.errors import BadValue, quote
from casino.core.options import choice
from casino.craps.throws import FACES
from casino.history._reading.cells import Refusal
from casino.history._reading.columns import Column, Layout, Texts
from casino.history._reading.events import Reading
from casino.history._reading.notation import (
    EITHER,
    SIDES,
    TWO_FACES,
    Notation,
    Renames,
    is_number,
    is_total_of,
    made_of,
    tokens,
)
from casino.history._reading.reader import Options, Reader
from casino.history.log import Log


class Roll(NamedTuple):
    """One roll of a log."""

    #: From 2 to 12.
    total: int
    #: The two dice, or ``None`` where only the total was written down.
    faces: tuple[int, int] | None


# How a roll is written.

_BRACKETED = re.compile(r"[(\[] ?([1-6])[,; ]+([1-6]) ?[)\]]")
_JOINED = re.compile(r"(?<=\d)(?:[+/:&x]| [-+/&x] | and )(?=\d)")
# "3,4 2,2" or "3 4, 2 2": one gap within a roll, and another between rolls.
_GROUPED = re.compile(r"\W*[1-6](\W+)[1-6](?!\1\d)\W+[1-6]\1[1-6](?!\1?\d)")
_ONLY_TOTALS = frozenset({"7", "8", "9", "10"})
# Detection stops after this many rows, if any gave evidence. A later misfit is then an error.
_ENOUGH_ROWS = 500


class Form(StrEnum):
    """A way to write a roll. The value is how a log describes itself."""

    FACES = "faces"
    TOTALS = "totals"
    RUN_TOGETHER = "faces run together"
    TOTAL_LAST = "faces and their total"
    TOTAL_FIRST = "a total and its faces"


def _split(text: str) -> list[str]:
    """Tokens, in which faces that are written as a pair have become ``3-4``."""
    if text.isdigit():
        return [text]
    return tokens(_JOINED.sub("-", _BRACKETED.sub(r" \1-\2 ", text)))


def _unpaired(found: list[str]) -> list[str]:
    """The tokens, with each pair such as ``3-4`` split into its faces."""
    return [part for token in found for part in token.split("-")]


def _is_one_roll(found: list[str]) -> bool:
    """Whether these are the faces of one roll, with their total or without."""
    parts = _unpaired(found)
    if len(parts) == 1:
        return parts[0] in TWO_FACES
    if len(parts) == 2:
        return SIDES.issuperset(parts)
    return len(parts) == 3 and _form_of_triple(parts) is not None


def _one_roll(cell: str) -> Roll | None:
    found = _unpaired(_split(cell))
    with suppress(BadValue):
        if len(found) == 1:
            return _total(found[0])
        if len(found) == 2:
            return _roll(*found)
    return None


_DIE = "die dice d face"
_NOTATION = Notation(
    noun="rolls",
    split=_split,
    is_value=re.compile(r"[0-9]{1,15}(-[0-9])?").fullmatch,
    event=_one_roll,
    outcomes=11,
    is_one_event=_is_one_roll,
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


# Detecting the form that a file's rolls are written in.


def _reading(layout: Layout, asked: str | None) -> Reading:
    if "first" in layout.names:
        if asked != Form.TOTALS:
            return Reading(Form.FACES, _read_two_columns)
        if "total" not in layout.names:
            raise Refusal(f"there are faces {layout.place}, not totals", "form", "column")
        return Reading(Form.TOTALS, _read_totals_of_two_columns)
    faces = asked == Form.FACES
    named_totals = [_NOTATION.role_of(name) for name in layout.names.values()] == ["total"]
    if asked == Form.TOTALS or (named_totals and not faces):
        form = Form.TOTALS
    else:
        form = _detect(layout.events(), faces=faces)
    return Reading(form, partial(_read_one_column, _READERS[form]), _NUMBERS_EACH.get(form, 1))


ROLLS = Reader(_NOTATION, _reading)


def _detect(texts: Iterable[str], *, faces: bool) -> Form:
    """The form that most of these rows are written in.

    The majority decides only which line to blame: a value that does not fit is refused later.

    :param faces: Whether the caller has ruled out totals.
    :raises Refusal: If the rows could be read in two ways.
    """
    votes: Counter[Form] = Counter()
    shapes: Counter[Form | None] = Counter()
    for text in texts:
        found = _split(text)
        shapes[_shape(found)] += 1
        votes += _votes(text, found)
        if votes and shapes.total() >= _ENOUGH_ROWS:
            break
    for shape in (Form.TOTAL_LAST, Form.TOTAL_FIRST):
        if shapes[shape] and 2 * shapes[shape] >= shapes.total():
            if faces or shapes[shape] > 2 or votes[Form.FACES]:
                return shape
            either = "two faces and their total, or three totals"
            raise Refusal(f"three numbers could be {either}", "form")
    if shapes[Form.FACES] == shapes.total():
        return Form.FACES
    if faces:
        if votes[Form.RUN_TOGETHER] >= votes[Form.FACES]:
            return Form.RUN_TOGETHER
        return Form.FACES
    if not votes:
        raise Refusal("11 and 12, or a row of numbers up to 6, could be totals or faces", "form")
    return max(Form, key=votes.__getitem__)


def _form_of_triple(parts: list[str]) -> Form | None:
    """Whether three numbers have their total last or first. ``None`` if they do not add up."""
    first, middle, last = parts
    if is_total_of(first, middle, last):
        return Form.TOTAL_LAST
    if is_total_of(middle, last, first):
        return Form.TOTAL_FIRST
    return None


def _shape(found: list[str]) -> Form | None:
    """The form that a row has by its arrangement alone."""
    parts = _unpaired(found[:60])
    if len(found) == len(parts) == 2:
        return Form.FACES if all(len(part) == 1 for part in parts) else None
    # Pairs that are all joined have no totals among them, whatever adds up.
    if not parts or len(parts) % 3 or all("-" in token for token in found[:60]):
        return None
    forms = {_form_of_triple(parts[at : at + 3]) for at in range(0, len(parts), 3)}
    return forms.pop() if len(forms) == 1 else None


def _votes(text: str, found: list[str]) -> Counter[Form]:
    """The evidence that one row gives for each form. ``found`` are the tokens of ``text``."""
    seen = Counter(found)
    small = sum(seen[digit] for digit in SIDES)
    votes: Counter[Form] = Counter()
    for token, times in seen.items():
        if "-" in token or token == "1":
            votes[Form.FACES] += times
        elif token in _ONLY_TOTALS:
            votes[Form.TOTALS] += times
        elif token in TWO_FACES and token not in EITHER:
            votes[Form.RUN_TOGETHER] += times
    if small == len(found) == 2 or (_GROUPED.match(text) and len(found) % 2 == 0):
        votes[Form.FACES] += len(found) // 2
    elif not votes and (small % 2 or (small and EITHER & seen.keys())):
        votes[Form.TOTALS] += 1
    elif not votes and not all(is_number(token) and int(token) in range(2, 13) for token in seen):
        # No form can read this row. Choose any, so that reading reports the line.
        votes[Form.TOTALS] += 1
    return votes


# Reading a row in each form.


def _read_two_columns(row: Texts) -> Iterator[Roll]:
    first, second, total = (_bare(row.get(role, "")) for role in ("first", "second", "total"))
    only_total = total and not first and not second
    yield _total(total) if only_total else _checked(_roll(first, second), total)


def _read_totals_of_two_columns(row: Texts) -> Iterator[Roll]:
    return (Roll(roll.total, None) for roll in _read_two_columns(row))


def _read_one_column(read: Callable[[list[str]], Iterator[Roll]], row: Texts) -> Iterator[Roll]:
    found, total = _split(row["event"]), _bare(row.get("total", ""))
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
            yield _roll(found[at], "".join(found[at + 1 : at + 2]), "form")
        return
    for token in found:
        if token in EITHER:
            raise BadValue(f"{token} could be a total or faces; write its faces as 5-6 or 1-1")
        yield _pair(token)


def _run_together(found: list[str]) -> Iterator[Roll]:
    return _faces([f"1-{token[1]}" if token in EITHER else token for token in found])


def _with_totals(found: list[str], *, total_at: int) -> Iterator[Roll]:
    parts = _unpaired(found)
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
    return " ".join(_split(cell))


def _pair(token: str) -> Roll:
    faces = token.split("-") if "-" in token or "0" in token else list(token)
    if len(faces) == 2 and all(map(str.isdecimal, faces)):
        return _roll(*faces)
    raise BadValue(f"{_number(token)} is not a pair of faces, as the other rolls are")


def _roll(first: str, second: str, *options: str) -> Roll:
    for die in (first, second):
        if not die:
            raise Refusal("one die of the two is missing", *options)
        if _number(die) not in FACES:
            raise Refusal(f"a die of {die} is impossible", *options)
    return Roll(int(first) + int(second), (int(first), int(second)))


def _total(token: str) -> Roll:
    if len(token) == 3 and _is_one_roll([token]):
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
    raise BadValue(f"{quote(token)} is not a roll, and a comment starts with #")
