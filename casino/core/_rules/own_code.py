"""Telling the library's code from a user's.

The library's rules always give the same answer, so their answers can be cached. A user's code is
asked every time: at a live table it is free to look at a jackpot meter, say.
"""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from types import MemberDescriptorType, NoneType

import attrs

_PLAIN_VALUES = (NoneType, bool, int, str, Decimal, Fraction)


def is_library_class(kind: type) -> bool:
    """Whether a class is defined by this library. A user's subclass of one is not."""
    return kind.__module__.startswith("casino.")


def is_library_value(value: object) -> bool:
    """Whether a value, such as a bet, is made of the library's classes and plain data alone."""
    kind = type(value)
    if kind in _PLAIN_VALUES:
        return True
    if kind.__module__ != "builtins" and not is_library_class(kind):
        return False
    if attrs.has(kind):
        return all(is_library_value(getattr(value, field.name)) for field in attrs.fields(kind))
    if isinstance(value, Mapping):
        return all(map(is_library_value, value.items()))
    if isinstance(value, tuple | frozenset):
        return all(map(is_library_value, value))
    return False


def overridden(game_class: type) -> set[str]:
    """The public methods and options for which a user's subclass has code of its own."""
    library_base = next(base for base in game_class.__mro__ if is_library_class(base))
    names = set()
    for base in game_class.__mro__:
        if is_library_class(base):
            continue
        for name, member in vars(base).items():
            if _is_code(member) and not name.startswith("_") and hasattr(library_base, name):
                names.add(name)
    return names


def _is_code(member: object) -> bool:
    """Whether a member of a class is a method, a property or the like."""
    # A slot has __get__ too, but it holds only a frozen field.
    if isinstance(member, MemberDescriptorType):
        return False
    return callable(member) or hasattr(member, "__get__")
