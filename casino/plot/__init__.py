"""Pictures of results. They need matplotlib, which comes with the ``plot`` extra.

Each draws on ``ax``, or on a new figure, and returns the axes.
"""

from casino.plot.best import plan
from casino.plot.pictures import comparison, finals, paths, survival
from casino.plot.sweeps import sweep

__all__ = ["comparison", "finals", "paths", "plan", "survival", "sweep"]
