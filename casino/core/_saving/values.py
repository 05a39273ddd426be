"""Python values as JSON, in two forms.

:func:`jsonable` is for display, and loses the types. :func:`encode` tags each value with its type,
so that :func:`decode` can rebuild it exactly.
"""

from decimal import Decimal
from fractions import Fraction
from typing import Any

import attrs

from casino.core.errors import CasinoError, quote
from casino.core.money import exact


def jsonable(value: object) -> Any:
    """A value in a form for a browser to show: money as text, and records as dicts."""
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
    """A game's state or a bet's progress, as JSON that keeps its types.

    :param like: An example of the one record class that may occur: the game's first state.
    :raises CasinoError: If the value holds any other type.
    """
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
        return _encode_record(value._asdict(), like)
    if kind is type(like) and attrs.has(kind):
        fields = [field for field in attrs.fields(kind) if field.init]
        arguments = {field.alias: getattr(value, field.name) for field in fields}
        return _encode_record(arguments, like)
    raise CasinoError(
        f"a snapshot cannot hold {quote(value)}: keep state and progress to None, bool, int, "
        "str, Decimal, Fraction, tuple and frozenset, or pickle the table"
    )


def _encode_record(arguments: dict[str, Any], like: object) -> dict[str, Any]:
    """A named tuple or an attrs object, from the arguments that would build it again."""
    return {"state": {name: encode(value, like) for name, value in arguments.items()}}


def decode(data: Any, like: Any = None) -> Any:
    """The value that :func:`encode` was given. Raises ``ValueError`` for any other data."""
    match data:
        case None | bool() | int() | str():
            return data
        case {"tuple": list(items)}:
            return tuple(decode(each, like) for each in items)
        case {"set": list(items)}:
            return frozenset(decode(each, like) for each in items)
        case {"fraction": [int(numerator), int(denominator)]}:
            return Fraction(numerator, denominator)
        case {"decimal": str(digits)}:
            # This refuses NaN, and a number too large to work with.
            exact(digits)
            return Decimal(digits)
        case {"state": dict(fields)} if attrs.has(type(like)) or hasattr(like, "_asdict"):
            return type(like)(**{name: decode(each, like) for name, each in fields.items()})
    raise ValueError(f"{quote(data)} is no saved value")
