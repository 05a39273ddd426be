"""Packing a job for another process, and its result or its error for the way back.

Each of joblib's backends pickles in its own way, and none can send every strategy. Bytes suit all.
"""

import io
import pickle
import sys
from copy import copy
from functools import cache, cached_property, lru_cache, reduce
from traceback import format_exception
from typing import Any

import cloudpickle

from casino._chain.ranges import play_range
from casino.core import CasinoError

_CACHED_FUNCTION = type(cache(print))


class Failed(Exception):
    """Carries a worker's error, packed, as its one argument."""

    def __str__(self) -> str:
        return "the error above is passed on from the worker"


def pack(value: object) -> bytes:
    file = io.BytesIO()
    try:
        _Packer(file).dump(value)
    except Exception as error:
        raise CasinoError(
            f"this run cannot be sent between processes ({error}): use one worker"
        ) from error
    return file.getvalue()


def unpack(parcel: bytes) -> Any:
    return pickle.loads(parcel)


def play_packed(job: bytes, first: int, last: int) -> bytes:
    """:func:`play_range`, in a worker."""
    try:
        return pack(play_range(unpack(job), first, last))
    except Exception as error:
        try:
            # A copy is rebuilt as a pickle is, which not every exception can be.
            packed = pack(copy(error))
        except Exception:
            packed = pack(CasinoError("".join(format_exception(error))))
        raise Failed(packed) from error


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends functools' caches too, empty."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is _CACHED_FUNCTION and not _can_be_imported(value):
            return _cached, (value.__wrapped__, value.cache_parameters()), vars(value)
        if type(value) is cached_property:
            return cached_property, (value.func,), {"attrname": value.attrname}
        return super().reducer_override(value)


def _cached(function: Any, parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


def _can_be_imported(function: Any) -> bool:
    try:
        found = reduce(getattr, function.__qualname__.split("."), sys.modules[function.__module__])
    except (AttributeError, KeyError):
        return False
    return found is function and function.__module__ != "__main__"
