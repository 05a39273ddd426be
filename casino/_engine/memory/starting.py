"""Describing the memory with which a strategy starts, for a report.

A strategy object that has already played at a live table has changed, and every session then
starts from those changed attributes. Showing them lets the user notice.
"""

import reprlib

from casino._engine.memory.introspection import attributes_of
from casino.core._rules.own_code import is_library_class
from casino.core.strategy import AnyStrategy, describe, parts_of

_MOST_SHOWN = 12


def starting_attributes(strategy: AnyStrategy) -> str:
    """The attributes that the strategy's name does not show, such as ``stake=40, losses=2``."""
    shown = []
    for part in parts_of(strategy):
        if hasattr(part, "play"):
            for name, value in _attributes_not_in_name(part).items():
                shown.append(f"{name}={_short_repr(value)}")
    left_out = len(shown) - _MOST_SHOWN
    if left_out > 0:
        shown = shown[:_MOST_SHOWN]
        shown.append(f"and {left_out} more")
    return ", ".join(shown)


def _attributes_not_in_name(strategy: AnyStrategy) -> dict[str, object]:
    if is_library_class(type(strategy)):
        return {}
    attributes = attributes_of(strategy)
    # The name may come from the user's own __repr__, so only its text can say what it shows.
    description = describe(strategy)
    return {name: value for name, value in attributes.items() if f"{name}=" not in description}


def _short_repr(value: object) -> str:
    """A value in a few words, on one line."""
    # The repr of these has an address, which would make the report differ from run to run.
    if type(value).__repr__ is object.__repr__ or callable(value):
        return getattr(value, "__name__", type(value).__name__)
    return " ".join(reprlib.repr(value).split())
