"""Telling the library's code from a user's.

The library's rules always give the same answer, so their answers can be kept. A user's code is
asked every time: at a live table it is free to look at a jackpot meter, say.
"""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from types import MemberDescriptorType, NoneType

import attrs

_PLAIN_VALUES = (NoneType, bool, int, str, Decimal, Fraction)


def is_library_class(kind: type) -> bool:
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
    return isinstance(value, tuple | frozenset) and all(map(is_library_value, value))


def overridden(game_class: type) -> set[str]:
    """The public methods and options for which a user's subclass has code of its own."""
    ours = [base for base in game_class.__mro__ if is_library_class(base)]
    theirs = [base for base in game_class.__mro__ if not is_library_class(base)]
    return {
        name
        for base in theirs
        for name, member in vars(base).items()
        if _is_code(member) and not name.startswith("_") and hasattr(ours[0], name)
    }


def _is_code(member: object) -> bool:
    # A slot has __get__ too, but holds only a frozen field.
    is_slot = isinstance(member, MemberDescriptorType)
    return (callable(member) or hasattr(member, "__get__")) and not is_slot
