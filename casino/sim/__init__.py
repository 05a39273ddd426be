"""Many sessions at random, for any game and any strategy.

The files, in reading order:

- ``run``: :func:`simulate` and :func:`compare`, which start a run.
- ``results``: the figures of each session in a run.
- ``summary``: the means, chances and quantiles of a whole run.
- ``comparison``: the results of several strategies, ranked.
- ``replaying``: one session played again, event by event.
- ``study``: the first sessions of a run, with a row for each event.
- ``_recording``: writing down those rows.
"""

from casino._report.costs import Cost, Costs
from casino._stats.estimate import Estimate
from casino._trip import Trip
from casino.sim.comparison import Comparison
from casino.sim.replaying import Replay, replay
from casino.sim.results import Results
from casino.sim.run import compare, simulate
from casino.sim.study import Study
from casino.sim.summary import Summary

__all__ = [
    "Comparison",
    "Cost",
    "Costs",
    "Estimate",
    "Replay",
    "Results",
    "Study",
    "Summary",
    "Trip",
    "compare",
    "replay",
    "simulate",
]
