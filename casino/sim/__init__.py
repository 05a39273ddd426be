"""Many sessions at random, for any game and any strategy."""

from casino._report.costs import Cost, Costs
from casino._stats.estimate import Estimate
from casino.sim.comparison import Comparison
from casino.sim.results import Replay, Results, replay
from casino.sim.run import compare, simulate
from casino.sim.summary import Summary

__all__ = [
    "Comparison",
    "Cost",
    "Costs",
    "Estimate",
    "Replay",
    "Results",
    "Summary",
    "compare",
    "replay",
    "simulate",
]
