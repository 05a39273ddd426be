"""The memory with which a strategy starts, for a report.

One that has been tried at a table has changed, and every session then starts from that.
"""

import reprlib

from casino._engine.memory.outside import attributes_of
from casino.core._rules.own_code import is_library_class
from casino.core.strategy import AnyStrategy, describe, parts_of

_MOST_SHOWN = 12


def starting_attributes(strategy: AnyStrategy) -> str:
    """Those that its name does not show, such as ``stake=40, losses=2``."""
    shown = [
        f"{name}={_short(value)}"
        for part in parts_of(strategy)
        if hasattr(part, "play")
        for name, value in _not_in_name(part).items()
    ]
    if len(shown) > _MOST_SHOWN:
        shown[_MOST_SHOWN:] = [f"and {len(shown) - _MOST_SHOWN} more"]
    return ", ".join(shown)


def _not_in_name(strategy: AnyStrategy) -> dict[str, object]:
    if is_library_class(type(strategy)):
        return {}
    attributes = attributes_of(strategy)
    description = describe(strategy)
    return {name: value for name, value in attributes.items() if f"{name}=" not in description}


def _short(value: object) -> str:
    # An address would make the report differ from one run to the next.
    if type(value).__repr__ is object.__repr__ or callable(value):
        return getattr(value, "__name__", type(value).__name__)
    return " ".join(reprlib.repr(value).split())
