"""Which way is best."""

from casino.search.best import best_play
from casino.search.plan import Plan
from casino.search.standings import Sweep
from casino.search.sweeping import sweep

__all__ = ["Plan", "Sweep", "best_play", "sweep"]
