"""Detecting how a log writes its rolls: as totals (7), faces (3-4 or 34), or both."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from casino.history._reading.notation import is_number, tokens
from casino.history._reading.refusal import Refusal

_BRACKETED = re.compile(r"[(\[] ?([1-6])[,; ]+([1-6]) ?[)\]]")
_JOINED = re.compile(r"(?<=\d)(?:[+/:&x]| [-+/&x] | and )(?=\d)")
# "3,4 2,2" or "3 4, 2 2": one gap within a roll, and another between rolls.
_GROUPED = re.compile(r"\W*[1-6](\W+)[1-6](?!\1\d)\W+[1-6]\1[1-6](?!\1?\d)")
SIDES = frozenset("123456")
TWO_FACES = frozenset(first + second for first in SIDES for second in SIDES)
#: Tokens that could be a total, or two faces run together.
EITHER = frozenset({"11", "12"})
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


def split_rolls(text: str) -> list[str]:
    """Tokens, in which faces that are written as a pair have become ``3-4``."""
    if text.isdigit():
        return [text]
    return tokens(_JOINED.sub("-", _BRACKETED.sub(r" \1-\2 ", text)))


def unpaired(found: list[str]) -> list[str]:
    """The tokens, with each pair such as ``3-4`` split into its faces."""
    return [part for token in found for part in token.split("-")]


def is_one_roll(found: list[str]) -> bool:
    """Whether these are the faces of one roll, with their total or without."""
    parts = unpaired(found)
    if len(parts) == 1:
        return parts[0] in TWO_FACES
    if len(parts) == 2:
        return SIDES.issuperset(parts)
    return len(parts) == 3 and _form_of_triple(parts) is not None


def is_total_of(one: str, two: str, total: str) -> bool:
    """Whether these are two faces and their total."""
    return {one, two} <= SIDES and total == str(int(one) + int(two))


def detect(texts: Iterable[str], *, faces: bool) -> Form:
    """The form that most of these rows are written in.

    The majority decides only which line to blame: a value that does not fit is refused later.

    :param faces: Whether the caller has ruled out totals.
    :raises Refusal: If the rows could be read in two ways.
    """
    votes: Counter[Form] = Counter()
    shapes: Counter[Form | None] = Counter()
    for text in texts:
        found = split_rolls(text)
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
    parts = unpaired(found[:60])
    if len(found) == len(parts) == 2:
        if all(len(part) == 1 for part in parts):
            return Form.FACES
        return None
    # Pairs that are all joined have no totals among them, whatever adds up.
    if not parts or len(parts) % 3 or all("-" in token for token in found[:60]):
        return None
    forms = {_form_of_triple(parts[at : at + 3]) for at in range(0, len(parts), 3)}
    if len(forms) == 1:
        return forms.pop()
    return None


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
