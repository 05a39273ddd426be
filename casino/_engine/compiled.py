"""Compiling the engines' loops with numba, which may be missing, or installed but broken."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast

from casino.core import CasinoError

Function = TypeVar("Function", bound=Callable[..., Any])


class NoNumba(CasinoError):
    """numba is not installed."""


class BrokenNumba(NoNumba):
    """numba is installed, but cannot be imported or cannot compile."""


def require_numba() -> None:
    """Import numba, or raise :class:`NoNumba` with the reason why not."""
    try:
        if find_spec("numba") is None:
            raise NoNumba(
                "the numba engine needs numba: install casino-games with its 'fast' extra"
            )
        import numba
    except NoNumba:
        raise
    except Exception as error:
        raise _broken(error) from error
    if numba.config.DISABLE_JIT:
        raise BrokenNumba("numba is switched off by NUMBA_DISABLE_JIT")


def compiled(function: Function, signature: str) -> Function:
    """Compile a plain function to machine code.

    It is compiled at once, so that no fault in numba can turn up half-way through a run.

    :param signature: The types of its arguments, such as ``"(int64[::1], float64)"``.
    :raises NoNumba: If it cannot be compiled, even without a cache.
    """
    require_numba()
    return cast(Function, _compile(function, signature))


@cache
def _compile(function: Callable[..., Any], signature: str) -> object:
    """Try with numba's cache on disk, then with that cache emptied, and then without it."""
    try:
        from numba import njit

        function = _named_for_its_constants(function)
        with suppress(Exception):
            return njit(signature, nogil=True, cache=True)(function)
        with suppress(Exception):
            # The cache may be damaged. Nothing has been compiled yet, so recompile only empties it.
            njit(cache=True)(function).recompile()
            return njit(signature, nogil=True, cache=True)(function)
        return njit(signature, nogil=True)(function)
    except Exception as error:
        raise _broken(error) from error


def _named_for_its_constants(function: Callable[..., Any]) -> FunctionType:
    """A copy of a function, whose name has a digest of the constants in the modules that it uses.

    numba compiles those constants in, but its cache watches only the function's own file. The
    cache is keyed by name, so a new name keeps stale code from being loaded.
    """
    constants = []
    for imported in function.__globals__.values():
        if isinstance(imported, ModuleType) and imported.__name__.startswith("casino."):
            members = vars(imported).items()
            constants += [(name, value) for name, value in members if type(value) is int]
    digest = sha256(repr(constants).encode()).hexdigest()
    copy = FunctionType(function.__code__, function.__globals__)
    copy.__qualname__ += f"_{digest[:12]}"
    return copy


def _broken(error: Exception) -> BrokenNumba:
    return BrokenNumba(f"numba is installed but does not work ({type(error).__name__}: {error})")
