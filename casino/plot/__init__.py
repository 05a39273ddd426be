"""Pictures of results. They need matplotlib, which comes with the ``plot`` extra.

Each draws on ``ax``, or on a new figure, and returns the axes.

The files, in reading order:

- ``canvas``: importing matplotlib, and the look that the pictures share.
- ``curves``: the numbers to draw.
- ``pictures``: the pictures of a run, and of a comparison.
- ``sweeps``: the picture of a sweep.
- ``best``: the picture of a best play.
"""

from casino.plot.best import plan
from casino.plot.pictures import comparison, finals, paths, survival
from casino.plot.sweeps import sweep

__all__ = ["comparison", "finals", "paths", "plan", "survival", "sweep"]
