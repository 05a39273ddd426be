"""What the caller says about a log, where the file does not."""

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
    column: Column | Sequence[Column] | None = None
    form: str | None = None
    sheet: str | None = None
    rename: Renames | None = None
    skip_bad: bool = False
    newest_first: bool | None = None

    def __attrs_post_init__(self) -> None:
        for name in ("skip_bad", "newest_first"):
            if (value := getattr(self, name)) not in (True, False, None):
                raise BadValue(f"{name} is True or False, not {quote(value)}")
        if not isinstance(self.sheet, str | None):
            raise BadValue(f"a sheet is given by its name, not as {quote(self.sheet)}")
        rename = {} if self.rename is None else self.rename
        if not isinstance(rename, Mapping) or not all(
            isinstance(word, str | int) and str(word).strip()
            for two in rename.items()
            for word in two
        ):
            raise BadValue(f"rename maps what is written to what is meant, not {quote(rename)}")

    def columns(self, *, pairs: bool) -> list[Column]:
        """The names and numbers in ``column``. ``pairs`` is whether "2,3" means two of them."""
        given = self.column
        if given is None:
            return []
        if pairs and isinstance(given, str):
            given = given.split(",")
        parts = list(given) if isinstance(given, tuple | list) else [given]
        wanted = [int(p) if isinstance(p, str) and is_number(p.strip()) else p for p in parts]
        good = [p for p in wanted if (type(p) is int and p > 0) or (type(p) is str and p.strip())]
        if len(good) != len(wanted) or not 0 < len(good) <= 2:
            raise BadValue(f"column= takes a name or a number from 1, not {quote(self.column)}")
        return good

    def renamer(self) -> Callable[[str], str]:
        """What puts the meant words for the written ones. It changes only whole words."""
        if not self.rename:
            return str
        meant = {str(old).strip().lower(): str(new) for old, new in self.rename.items()}
        words = "|".join(map(re.escape, sorted(meant, key=len, reverse=True)))
        written = re.compile(rf"(?<![\w.-])({words})(?:\.0*)?(?![\w.-])", re.IGNORECASE)
        return lambda text: written.sub(lambda word: meant.get(word[1].lower(), word[0]), text)
