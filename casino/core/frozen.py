"""Tools for frozen classes."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import attrs

K = TypeVar("K")
V = TypeVar("V")

_LONGEST_LINE = 400


def listed(parts: Iterable[str], separator: str = ", ") -> str:
    """The parts of a repr: on one line, or on a line each where that would be too long to read."""
    parts = list(parts)
    line = separator.join(parts)
    return line if len(line) <= _LONGEST_LINE else separator.replace(" ", "\n ").join(parts)


class FrozenDict(dict[K, V]):
    """A dict that cannot be changed, and so can be hashed: for a mapping in a frozen class."""

    __slots__ = ()

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("this mapping is read-only")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def __repr__(self) -> str:
        return "{" + listed(f"{key!r}: {value!r}" for key, value in self.items()) + "}"


def read_only(mapping: Mapping[Any, Any]) -> Mapping[Any, Any]:
    return mapping if isinstance(mapping, FrozenDict) else FrozenDict(mapping)


if TYPE_CHECKING:
    yielding_property = property
else:

    class yielding_property:
        """A property that gives way to a field of the same name, however a subclass stores it."""

        def __init__(self, getter: Callable[[Any], Any]) -> None:
            self.fget, self.__doc__ = getter, getter.__doc__

        # Having no __set__, it comes after the instance's own attributes.
        def __get__(self, instance: object, owner: type | None = None) -> Any:
            return self if instance is None else self.fget(instance)


def default_if_unset(instance: Any, name: str) -> Any:
    """A ``__getattr__`` for an attrs class: where an ``instance`` from an old pickle lacks the
    field of this ``name``, it has the default."""
    field = attrs.fields_dict(type(instance)).get(name)
    if field is None or field.default is attrs.NOTHING:
        message = f"{type(instance).__name__!r} object has no attribute {name!r}"
        raise AttributeError(message, name=name, obj=instance)
    return field.default
