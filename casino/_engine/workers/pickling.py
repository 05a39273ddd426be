"""Pickling a task for another process, and its result or its error for the way back.

Each of joblib's backends pickles in its own way, and none can send every strategy. So values are
pickled here, and the backends carry only bytes. The same pickler also gives a value's fingerprint.
"""

import io
import pickle
import sys
from copy import copy
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from traceback import format_exception
from typing import Any

import cloudpickle

from casino._engine.memory.introspection import UserCode, attributes_of
from casino.core import CasinoError, Game

# functools does not export the type of the wrapper that its caches return.
_CACHED_FUNCTION = type(cache(print))


class WorkerError(Exception):
    """Carries an error out of a worker. Its one argument is that error, packed."""

    def __str__(self) -> str:
        return "the error above is passed on from the worker"

    def original(self) -> Exception:
        """The error that the worker raised."""
        error: Exception = unpack(self.args[0])
        return error


def pack(value: object) -> bytes:
    """Pickle a value, with any code that another process could not import.

    :raises CasinoError: If it cannot be pickled.
    """
    file = io.BytesIO()
    try:
        _TaskPickler(file).dump(value)
    except Exception as error:
        raise CasinoError(
            f"this run cannot be sent between processes ({error}): use one worker"
        ) from error
    return file.getvalue()


def unpack(packed: bytes) -> Any:
    """Rebuild a value from :func:`pack`."""
    return pickle.loads(packed)


def call_packed(packed_function: bytes, *arguments: object) -> bytes:
    """Call a packed function, and pack its result. This is what a worker runs.

    :raises WorkerError: If anything goes wrong.
    """
    try:
        function = unpack(packed_function)
        return pack(function(*arguments))
    except Exception as error:
        raise WorkerError(_pack_error(error)) from error


def fingerprint(value: object) -> bytes | None:
    """A digest of a value's contents, their order and its code. ``None`` if it cannot be pickled.

    This tells more values apart than ``==``, which may ignore fields, order and closures.
    """
    file = io.BytesIO()
    try:
        _FingerprintPickler(file).dump(value)
    except Exception:
        return None
    return sha256(file.getvalue()).digest()


def _pack_error(error: Exception) -> bytes:
    """Pack the error itself if possible, or else the text of its traceback."""
    try:
        # Some exceptions can be pickled but not rebuilt. Copying rebuilds one, and so tests that.
        return pack(copy(error))
    except Exception:
        traceback = "".join(format_exception(error))
        return pack(CasinoError(traceback))


class _TaskPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Like cloudpickle, but it also sends functools' caches. They arrive empty."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is _CACHED_FUNCTION and not _can_be_imported(value):
            arguments = (value.__wrapped__, value.cache_parameters())
            return _make_cached_function, arguments, vars(value)
        if type(value) is cached_property:
            return cached_property, (value.func,), {"attrname": value.attrname}
        return super().reducer_override(value)


class _FingerprintPickler(_TaskPickler):
    """Takes every attribute of a user's object, even one that the object omits from its pickle."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._user_code = UserCode()

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        is_users_plain_object = self._user_code.includes(kind) and self._user_code.is_plain(kind)
        if is_users_plain_object and not isinstance(value, Game):
            return kind, (), attributes_of(value)
        return super().reducer_override(value)


def _make_cached_function(function: Any, parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


def _can_be_imported(function: Any) -> bool:
    """Whether another process would find this very function by its module and its name."""
    try:
        found: object = sys.modules[function.__module__]
        for name in function.__qualname__.split("."):
            found = getattr(found, name)
    except (AttributeError, KeyError):
        return False
    return found is function and function.__module__ != "__main__"
