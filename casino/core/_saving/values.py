"""Values as JSON: for a browser to show, or for a snapshot to read back with their types."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

import attrs

from casino.core.errors import CasinoError, quote
from casino.core.money import exact


def jsonable(value: object) -> Any:
    """A value for a browser: money as text, records as dicts."""
    match value:
        case None | bool() | int() | float():
            return value
        case Decimal():
            return f"{value:f}"
        case _ if attrs.has(type(value)):
            return jsonable(attrs.asdict(value, recurse=False))  # type: ignore[arg-type]
        case dict():
            return {str(key): jsonable(each) for key, each in value.items()}
        case tuple() | list():
            return [jsonable(each) for each in value]
        case frozenset():
            return sorted((jsonable(each) for each in value), key=repr)
        case _:
            return str(value)


def encode(value: Any, like: object = None) -> Any:
    """``like`` is a value of the one record class that may occur: the game's first state."""
    kind = type(value)
    if value is None or kind in (bool, int, str):
        return value
    if kind is tuple:
        return {"tuple": [encode(each, like) for each in value]}
    if kind is frozenset:
        return {"set": sorted((encode(each, like) for each in value), key=repr)}
    if kind is Fraction:
        return {"fraction": [value.numerator, value.denominator]}
    if kind is Decimal:
        return {"decimal": str(value)}
    if kind is type(like) and isinstance(value, tuple) and hasattr(value, "_asdict"):
        return {"state": {name: encode(each, like) for name, each in value._asdict().items()}}
    if kind is type(like) and attrs.has(kind):
        fields = (field for field in attrs.fields(kind) if field.init)
        return {"state": {each.alias: encode(getattr(value, each.name), like) for each in fields}}
    raise CasinoError(
        f"a snapshot cannot hold {quote(value)}: keep state and progress to None, bool, int, "
        "str, Decimal, Fraction, tuple and frozenset, or pickle the table"
    )


def decode(data: Any, like: Any = None) -> Any:
    match data:
        case None | bool() | int() | str():
            return data
        case {"tuple": list(items)}:
            return tuple(decode(each, like) for each in items)
        case {"set": list(items)}:
            return frozenset(decode(each, like) for each in items)
        case {"fraction": [int(top), int(bottom)]}:
            return Fraction(top, bottom)
        case {"decimal": str(digits)}:
            exact(digits)
            return Decimal(digits)
        case {"state": dict(fields)} if attrs.has(type(like)) or hasattr(like, "_asdict"):
            return type(like)(**{name: decode(each, like) for name, each in fields.items()})
    raise ValueError(f"{quote(data)} is no saved value")
