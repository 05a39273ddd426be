"""The options for reading a log, such as its column or sheet, and their validation."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from casino.core.errors import BadValue, quote
from casino.history._reading.notation import is_number

Column = str | int
#: As ``column=``: every cell of every row is an event.
ALL = "all"
#: As ``rename=``: what the file says, and what that stands for.
Renames = Mapping[Any, str | int]


@attrs.frozen
class Options:
    """The keyword arguments of ``read_rolls``, ``read_spins`` and ``read_counts``."""

    column: Column | Sequence[Column] | None = None
    form: str | None = None
    sheet: str | None = None
    rename: Renames | None = None
    skip_bad: bool = False
    newest_first: bool | None = None

    def __attrs_post_init__(self) -> None:
        for name in ("skip_bad", "newest_first"):
            value = getattr(self, name)
            if value not in (True, False, None):
                raise BadValue(f"{name} is True or False, not {quote(value)}")
        if not isinstance(self.sheet, str | None):
            raise BadValue(f"a sheet is given by its name, not as {quote(self.sheet)}")
        if self.rename is not None and not _is_renames(self.rename):
            given = quote(self.rename)
            raise BadValue(f"rename maps what is written to what is meant, not {given}")

    def columns(self, *, pairs: bool) -> list[Column]:
        """The names and numbers in ``column``. ``pairs`` is whether "2,3" means two of them."""
        given = self.column
        if given is None:
            return []
        if pairs and isinstance(given, str):
            given = given.split(",")
        parts: list[Any] = [given]
        if isinstance(given, tuple | list):
            parts = list(given)
        wanted: list[Column] = []
        for part in parts:
            if isinstance(part, str) and is_number(part.strip()):
                wanted.append(int(part))
            else:
                wanted.append(part)
        if not 0 < len(wanted) <= 2 or not all(map(_is_column, wanted)):
            raise BadValue(f"column= takes a name or a number from 1, not {quote(self.column)}")
        return wanted

    def renamer(self) -> Callable[[str], str]:
        """A function that applies ``rename`` to a text. It changes only whole words."""
        if not self.rename:
            return str
        meant = {str(old).strip().lower(): str(new) for old, new in self.rename.items()}
        words = "|".join(map(re.escape, sorted(meant, key=len, reverse=True)))
        written = re.compile(rf"(?<![\w.-])({words})(?:\.0*)?(?![\w.-])", re.IGNORECASE)
        return lambda text: written.sub(lambda word: meant.get(word[1].lower(), word[0]), text)


def _is_renames(rename: object) -> bool:
    """Whether this maps words or numbers to words or numbers, none of them blank."""
    if not isinstance(rename, Mapping):
        return False
    words = [*rename.keys(), *rename.values()]
    return all(isinstance(word, str | int) and str(word).strip() for word in words)


def _is_column(column: object) -> bool:
    """Whether this is a name, or a number from 1."""
    if type(column) is int:
        return column > 0
    return type(column) is str and bool(column.strip())
