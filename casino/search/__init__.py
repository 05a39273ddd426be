"""Which way is best."""

from casino.search.standings import Sweep
from casino.search.sweeping import sweep

__all__ = ["Sweep", "sweep"]
