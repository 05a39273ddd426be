"""Defaults for the fields that an object lacks because an earlier release pickled it."""

from typing import Any

import attrs


def default_if_unset(instance: Any, name: str) -> Any:
    """A ``__getattr__`` for an attrs class, which lets old pickles survive a new field.

    Write ``__getattr__ = default_if_unset`` in the class.

    :param instance: An object that may have been pickled before its class had the field.
    :param name: The attribute that Python could not find.
    :returns: The default of the field of that name.
    :raises AttributeError: If there is no such field, or the field has no default.
    """
    field = attrs.fields_dict(type(instance)).get(name)
    if field is None or field.default is attrs.NOTHING:
        message = f"{type(instance).__name__!r} object has no attribute {name!r}"
        raise AttributeError(message, name=name, obj=instance)
    return field.default
