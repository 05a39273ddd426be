"""Estimating when another engine would finish a run sooner.

A step along a chain is some thirty times quicker than a step along a tree. But a chain has far
more to learn where several bets vary at once. Where even a tree spends more on learning than it
saves, the table is quickest.

The choice is made from counts, never from the clock, and it changes no result. Every cost here is
in one unit: the time that the table takes to play one event.
"""

from collections import defaultdict
from collections.abc import Hashable
from math import prod

from casino._engine.chain.chain import Chain
from casino._engine.compiled import NoNumba
from casino._engine.job import Job
from casino._engine.protocol import RunCosts
from casino._engine.tree.grower import load_loop
from casino.core.game import rulebook

_TREE_STEP_COST = 1 / 30
_TREE_GROWING_COST = 70_000
_NUMBA_LOADING_COST = 140_000
# With more different events than this, the rows of a tree take too long to learn.
_MOST_TREE_COLUMNS = 4096

# Learning may cost this much more than it has saved: a share of the whole run, with a minimum.
_ALLOWANCE_SHARE = 0.12
_LEAST_ALLOWANCE = 30_000

# The effort at which a tree is first considered.
_FIRST_LOOK = 7000
# Past this effort, or this many nodes, rare stakes make a strategy look more varied than it is.
_EARLY_EFFORT = 112_000
_EARLY_NODES = 8000


def table_is_quicker(job: Job, costs: RunCosts) -> bool:
    """Whether a fast engine has lost so much time on learning that the table should take over."""
    if not job.automatic:
        return False
    # The table would have spent one unit on each event.
    time_lost = costs.effort - costs.events_played
    allowance = max(_ALLOWANCE_SHARE * costs.events_expected, _LEAST_ALLOWANCE)
    return time_lost > allowance


class TreeForecast:
    """Follows the growth of a chain, and says when a tree should take over from it."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        #: Whether a tree was found to be quicker, but could not be used.
        self.tree_unavailable = False
        self._next_look: float = _FIRST_LOOK
        self._last_costs = RunCosts(effort=0.0, events_played=0, events_expected=0)

    def should_switch(self, job: Job, costs: RunCosts) -> bool:
        """Whether to switch now. The estimate is made only when the effort has doubled."""
        if costs.effort < self._next_look:
            return False
        self._next_look = 2 * costs.effort
        earlier_costs = self._last_costs
        self._last_costs = costs

        if self.tree_unavailable or not self._game_suits_a_tree():
            return False
        if not self._tree_is_quicker(job, costs, earlier_costs):
            return False
        self.tree_unavailable = not _can_use_numba(job)
        return not self.tree_unavailable

    def _game_suits_a_tree(self) -> bool:
        # A tree follows one bet at a time, so it cannot add several up to a total.
        if rulebook(self._chain.game).totals:
            return False
        return self._chain.width <= _MOST_TREE_COLUMNS

    def _tree_is_quicker(self, job: Job, costs: RunCosts, earlier: RunCosts) -> bool:
        """Compare the cost of the rest of the run on a tree with its cost without one."""
        events_left = max(costs.events_expected - costs.events_played, 0)

        with_a_tree = _TREE_GROWING_COST + events_left * _TREE_STEP_COST
        if job.engine != "numba":
            with_a_tree += _NUMBA_LOADING_COST

        recent_effort = costs.effort - earlier.effort
        recent_events = max(costs.events_played - earlier.events_played, 1)
        at_this_rate = events_left * recent_effort / recent_events
        # A chain misses less often as it fills.
        without_a_tree = at_this_rate / 2
        if job.automatic:
            # At the worst, the table will take over.
            without_a_tree = min(without_a_tree, events_left)

        return without_a_tree > with_a_tree and self._bets_multiply(costs.effort, with_a_tree)

    def _bets_multiply(self, effort: float, tree_cost: float) -> bool:
        """Whether the chain grows by combining several bets, which is what a tree avoids."""
        variety = _wagers_per_bet(self._chain)
        # Bets that are never up together do not combine.
        early_positions = self._chain.positions[:_EARLY_NODES]
        most_at_once = max(len(position.layout) for position in early_positions)
        # The most varied bet is left out, since a tree must learn that one too.
        combinations = prod(variety[-most_at_once:-1])
        will_multiply = effort <= _EARLY_EFFORT and effort * combinations**2 > tree_cost
        # The scorecard's counts combine as bets do.
        counts = self._chain.probe.scorekeeper.counts
        has_multiplied = effort > tree_cost and len(variety) + len(counts) > 1
        return will_multiply or has_multiplied


def _can_use_numba(job: Job) -> bool:
    """Whether the user allows numba, and the tree's loop compiles."""
    if not job.automatic and job.engine != "numba":
        return False
    try:
        load_loop()
    except NoNumba:
        return False
    return True


def _wagers_per_bet(chain: Chain) -> list[int]:
    """How many different wagers each bet has had, from the least to the most."""
    wagers: dict[str, set[Hashable]] = defaultdict(set)
    for position in chain.positions[:_EARLY_NODES]:
        for name, wager in position.layout.items():
            wagers[name].add((wager.bet.progress, wager.stake))
    return sorted(len(different) for different in wagers.values())
