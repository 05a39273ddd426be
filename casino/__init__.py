"""Craps and Roulette. Start with :mod:`casino.craps` or :mod:`casino.roulette`.

After ``import casino``, each package is imported when it is first used.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from casino.core._compat import moved as _moved

_moved.install()

#: The release.
__version__ = "0.1.0"

__all__ = ["__version__"]

_PACKAGES = frozenset(
    {"cli", "core", "craps", "exact", "history", "plot", "roulette", "search", "sim", "svg"}
)

# A type checker gets plain imports, since it would accept any name from a __getattr__.
if TYPE_CHECKING:
    from casino import cli as cli
    from casino import core as core
    from casino import craps as craps
    from casino import exact as exact
    from casino import history as history
    from casino import plot as plot
    from casino import roulette as roulette
    from casino import search as search
    from casino import sim as sim
    from casino import svg as svg
else:

    def __getattr__(name):
        if name not in _PACKAGES:
            raise AttributeError(f"module 'casino' has no attribute {name!r}")
        return _import_module(f"casino.{name}")

    def __dir__():
        return sorted({*globals(), *_PACKAGES})
