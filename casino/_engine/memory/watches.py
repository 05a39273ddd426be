"""Watches: each remembers what a variable or an object held, and says whether that has changed."""

import operator
from collections.abc import Callable, Mapping
from numbers import Number
from types import NoneType
from typing import Any

#: The types that are compared by value. Anything else but a tuple is compared by identity.
VALUE_TYPES = (NoneType, Number, str, bytes)
#: Stands for a variable or an attribute that is not set.
MISSING = object()


class ContentsWatch:
    """Watches a list of values, such as a container's items. ``read`` gives them as they are."""

    def __init__(self, name: str, read: Callable[[], list[Any]]) -> None:
        self._name = name
        self._read = read
        self._before = read()

    def changed(self) -> str | None:
        """The watch's name if the values have changed, or else ``None``."""
        now = self._read()
        if len(now) != len(self._before):
            return self._name
        # Testing identity alone is far quicker, and is usually enough.
        if all(map(operator.is_, now, self._before)) or all(map(_same, now, self._before)):
            return None
        return self._name


class AttributeWatch:
    """Watches the attributes of an object, a class or a function. ``read`` gives them by name."""

    def __init__(self, name: str, read: Callable[[], Mapping[str, Any]]) -> None:
        self._name = name
        self._read = read
        self._before = dict(read())

    def changed(self) -> str | None:
        """The full name of an attribute that was added, removed or changed, or else ``None``."""
        now = self._read()
        for key in [*now, *self._before]:
            # Python itself adds some special names to a class as it is used.
            if str(key).startswith("__"):
                continue
            if not _same(now.get(key, MISSING), self._before.get(key, MISSING)):
                return f"{self._name}.{key}"
        return None


def _same(one: object, other: object) -> bool:
    """Whether replacing one with the other is no change.

    Replacing a container is a change even if the new one is equal, since nothing watches it.
    """
    if one is other:
        return True
    if type(one) is not type(other):
        return False
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    # Comparing the text makes NaN the same as itself, and tells Decimal("1.0") from Decimal("1").
    return isinstance(one, VALUE_TYPES) and str(one) == str(other)
