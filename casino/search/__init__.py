"""Which way to play is best: among some that you list, or among all. And how much to bring.

The files, in reading order:

- ``sweeping``: :func:`sweep`, which asks one question at many points.
- ``points``: listing those points, and measuring each.
- ``standings``: the result of a sweep. ``values`` shows the values that were tried.
- ``best``: :func:`best_play`, which finds the best strategy for a goal. The work is in ``_best``.
- ``plan``: the result of that search.
- ``bankroll``: :func:`bankroll_needed`, which finds how much money a strategy needs.
- ``pockets``: playing the same sessions from many bankrolls. ``need`` is the result.
"""

from casino.search.bankroll import bankroll_needed
from casino.search.best import best_play
from casino.search.need import Need
from casino.search.plan import Plan
from casino.search.standings import Sweep
from casino.search.sweeping import sweep

__all__ = ["Need", "Plan", "Sweep", "bankroll_needed", "best_play", "sweep"]
