"""Compiling with numba, which may be missing, or installed and of no use."""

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
    """A plain function as machine code, for arguments such as ``"(int64[::1], float64)"``.

    It is compiled now, so that no fault of numba's is left to turn up half-way through a run.

    :raises NoNumba: If it cannot be, even without a cache.
    """
    require_numba()
    return cast(Function, _compile(function, signature))


@cache
def _compile(function: Callable[..., Any], signature: str) -> object:
    try:
        from numba import njit

        function = _named_for_its_constants(function)
        with suppress(Exception):
            return njit(signature, nogil=True, cache=True)(function)
        with suppress(Exception):
            # The cache may be damaged. With nothing yet to recompile, this only empties it.
            njit(cache=True)(function).recompile()
            return njit(signature, nogil=True, cache=True)(function)
        return njit(signature, nogil=True)(function)
    except Exception as error:
        raise _broken(error) from error


def _named_for_its_constants(function: Callable[..., Any]) -> FunctionType:
    """A copy whose name changes with the constants of the modules that it uses.

    numba compiles those constants in, but its cache watches only the function's own file.
    """
    modules = [each for each in function.__globals__.values() if isinstance(each, ModuleType)]
    constants = [
        (name, value)
        for module in modules
        if module.__name__.startswith("casino.")
        for name, value in vars(module).items()
        if type(value) is int
    ]
    copy = FunctionType(function.__code__, function.__globals__)
    copy.__qualname__ += "_" + sha256(repr(constants).encode()).hexdigest()[:12]
    return copy


def _broken(error: Exception) -> BrokenNumba:
    return BrokenNumba(f"numba is installed but does not work ({type(error).__name__}: {error})")
