"""Craps and Roulette. Start with :mod:`casino.craps` or :mod:`casino.roulette`."""

from casino.core._compat import moved as _moved

_moved.install()

#: The release.
__version__ = "0.1.0"

__all__ = ["__version__"]
