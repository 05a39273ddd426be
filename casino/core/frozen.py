"""A read-only, hashable dict for frozen classes, and a way to wrap a long repr."""

from collections.abc import Iterable, Mapping
from typing import Any, NoReturn, TypeVar

# Pickles that hold a whole class, as cloudpickle's do, look for this function here.
from casino.core._compat.missing_fields import default_if_unset as default_if_unset

K = TypeVar("K")
V = TypeVar("V")

_LONGEST_LINE = 400


def listed(parts: Iterable[str], separator: str = ", ") -> str:
    """Join the parts of a repr on one line, or on a line each if one line would be too long."""
    parts = list(parts)
    line = separator.join(parts)
    if len(line) <= _LONGEST_LINE:
        return line
    line_break = separator.replace(" ", "\n ")
    return line_break.join(parts)


class FrozenDict(dict[K, V]):
    """A dict that cannot be changed, and so can be hashed. Use it in a frozen class.

    Each method that would change it raises ``TypeError``.
    """

    __slots__ = ()

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("this mapping is read-only")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        # By default, pickle would fill the dict item by item, which is refused.
        return type(self), (dict(self),)

    def __repr__(self) -> str:
        items = [f"{key!r}: {value!r}" for key, value in self.items()]
        return "{" + listed(items) + "}"


def read_only(mapping: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """The mapping as a :class:`FrozenDict`. It is copied only if it is not one already."""
    if isinstance(mapping, FrozenDict):
        return mapping
    return FrozenDict(mapping)
