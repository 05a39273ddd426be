"""Packing a job for another process, and its result or its error for the way back.

Each of joblib's backends pickles in its own way, and none can send every strategy. Bytes suit all.
"""

import io
import pickle
import sys
from copy import copy
from functools import cache, cached_property, lru_cache, reduce
from hashlib import sha256
from traceback import format_exception
from typing import Any

import cloudpickle

from casino._engine.memory.outside import Outside, attributes_of
from casino.core import CasinoError, Game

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


def fingerprint(value: object) -> bytes | None:
    """The same for two values only if they hold the same things in the same order, with the same
    code. ``==`` says less, and nothing of closures. ``None`` if it cannot be told."""
    file = io.BytesIO()
    try:
        _FingerprintPickler(file).dump(value)
    except Exception:
        return None
    return sha256(file.getvalue()).digest()


def work_packed(work: bytes, *arguments: object) -> bytes:
    """Call a packed function, in a worker."""
    try:
        return pack(unpack(work)(*arguments))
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


class _FingerprintPickler(_Packer):
    """Takes all the attributes of a user's object, whatever it leaves out of a pickle."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._outside = Outside(())

    def reducer_override(self, value: Any) -> Any:
        kind, outside = type(value), self._outside
        if outside.is_users(kind) and outside.is_plain(kind) and not isinstance(value, Game):
            return kind, (), attributes_of(value)
        return super().reducer_override(value)


def _cached(function: Any, parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


def _can_be_imported(function: Any) -> bool:
    try:
        found = reduce(getattr, function.__qualname__.split("."), sys.modules[function.__module__])
    except (AttributeError, KeyError):
        return False
    return found is function and function.__module__ != "__main__"
