"""Craps and Roulette. Start with :mod:`casino.craps` or :mod:`casino.roulette`."""

#: The release.
__version__ = "0.1.0"

__all__ = ["__version__"]
