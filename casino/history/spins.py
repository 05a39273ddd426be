"""Logs of roulette: pockets, with or without their colours."""

import re
from collections.abc import Iterator
from contextlib import suppress
from os import PathLike

from casino.core.errors import BadValue, quote
from casino.core.options import choice
from casino.history._reading.cells import Refusal
from casino.history._reading.columns import Column, Texts
from casino.history._reading.events import Reading
from casino.history._reading.notation import Notation, Renames, made_of, tokens
from casino.history._reading.reader import Options, Reader
from casino.history.log import Log
from casino.roulette.pockets import EVENT_IDS, colour

_COLOUR_WORDS = {
    "red": "r red rouge rot rojo rosso",
    "black": "b blk black n noir schwarz negro nero",
    "green": "g grn green v vert grün verde",
}
_COLOURS = {word: name for name, words in _COLOUR_WORDS.items() for word in words.split()}
_ANY_COLOUR = "|".join(_COLOURS)
_SPIN = re.compile(rf"({_ANY_COLOUR})?([0-9]{{1,15}})({_ANY_COLOUR})?")
_JOINED = re.compile(r"(?<=\d) ?[-/:] ?(?=[a-z])|(?<=[a-z])(?:[-/:]| - |: )(?=\d)")
# What a colour column may hold beside a zero.
_NO_COLOUR = ("", "-", "0", "none", "zero")


def _split(text: str) -> list[str]:
    return [text] if text.isdigit() else tokens(_JOINED.sub(" ", text.lower()))


def _is_one_spin(found: list[str]) -> bool:
    return sum(token not in _COLOURS for token in found) == 1


def _one_spin(cell: str) -> str | None:
    with suppress(BadValue):
        if len(pockets := list(_pockets(_split(cell)))) == 1:
            return pockets[0]
    return None


_NOTATION = Notation(
    noun="spins",
    split=_split,
    is_value=lambda token: token in _COLOURS or _SPIN.fullmatch(token),
    event=_one_spin,
    outcomes=37,
    colours=_COLOURS,
    is_one_event=_is_one_spin,
    columns={
        "pocket": made_of("winning drawn landed", "number numbers num no pocket")
        | made_of("pocket", "- number", "- s"),
        "event": made_of("- spin roulette", "result outcome value", "- s")
        | made_of("number num spin slot ball", "- s"),
        "colour": made_of("- winning", "colour color", "- s"),
    },
)


def read_spins(
    path: str | PathLike[str],
    *,
    column: Column | None = None,
    form: str | None = None,
    sheet: str | None = None,
    rename: Renames | None = None,
    skip_bad: bool = False,
    newest_first: bool | None = None,
) -> Log[str]:
    """The pockets in a log. Any colours beside them are checked.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from casino import history
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "log.txt")
    ...     _ = path.write_text("17 black, 00, 32 red")
    ...     list(history.read_spins(path))
    ['17', '00', '32']

    :param path: A text, CSV, JSON or .xlsx file, or a pipe; ``"-"`` is standard input.
    :param column: A name in the header, a number from 1, or ``"all"``. By default it is worked out
        from the file.
    :param form: ``"events"``, for a log that could be a tally.
    :param sheet: The sheet of a workbook, or the key of a JSON list, where there are several.
    :param rename: What the file says, and what that stands for: ``{"-1": "00"}``.
    :param skip_bad: Leave out the lines that cannot be read. The log's ``skipped`` lists them.
    :param newest_first: ``True`` gives the events from the end of the file. ``False`` tells
        :func:`replay` that the order is right, though a counter or clock runs backwards.
    :returns: An iterator of the pockets' names, which reads the file as it goes.
    :raises BadValue: If the file could be read in two ways, is a tally, or has no events. A line
        that cannot be read is refused, by its number, when it is reached.
    :raises CasinoError: If the file cannot be opened.
    """
    if form is not None:
        form = choice(form, "form", ("events",))
    return SPINS.open(path, Options(column, form, sheet, rename, skip_bad, newest_first))


SPINS = Reader(_NOTATION, lambda layout, form: Reading("pocket numbers", _read))


def _read(row: Texts) -> Iterator[str]:
    found = _split(row["event"])
    if not found:
        raise BadValue("the number is missing")
    stated = " ".join(_split(row.get("colour", "")))
    for pocket in _pockets(found):
        if stated not in _NO_COLOUR:
            _check(pocket, stated)
        yield pocket


def _pockets(found: list[str]) -> Iterator[str]:
    # A colour goes with the number before it, unless the line begins "red 32" or "0, red 32".
    opening = next((token for token in found if token.strip("0")), "")
    leads = opening in _COLOURS and (found[0] == opening or _COLOURS[opening] != "green")
    step = 1 if leads and found[-1] not in _COLOURS else -1
    for place, token in enumerate(found):
        if token not in _COLOURS:
            yield _pocket(token)
        elif 0 <= place + step < len(found) and found[place + step] not in _COLOURS:
            _check(_pocket(found[place + step]), token)
        elif all(each in _COLOURS for each in found):
            raise BadValue("there are colours but no numbers")
        else:
            raise BadValue(f"the colour {quote(token)} has no number")


def _pocket(token: str) -> str:
    if token in EVENT_IDS:
        return token
    if not (spin := _SPIN.fullmatch(token)):
        raise Refusal(f"{quote(token)} is not a spin, and a comment starts with #", "rename")
    before, digits, after = spin.groups()
    pocket = digits.lstrip("0") or digits
    if pocket not in EVENT_IDS:
        raise Refusal(f"no wheel has a pocket {digits}", "rename")
    for word in filter(None, (before, after)):
        _check(pocket, word)
    return pocket


def _check(pocket: str, word: str) -> None:
    if _COLOURS.get(word) != colour(pocket):
        said = _COLOURS.get(word) or quote(word)
        raise BadValue(f"{pocket} is {colour(pocket)}, not {said}")
