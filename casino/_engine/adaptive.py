"""Changing engines in the middle of a run: from the chain to the tree, or to the table.

A step along a chain is some thirty times quicker than one along a tree, but a chain has far more
to learn where several bets vary at once. Where even a tree learns more than it saves, the table is
quickest. The choice is made from counts, never from the clock, and changes no result.
"""

from collections import defaultdict
from collections.abc import Hashable
from math import prod

from casino._engine import checks, slow_reasons
from casino._engine.chain.chain import Chain
from casino._engine.chain.engine import ChainEngine
from casino._engine.chain.walk import WIDTH
from casino._engine.compiled import NoNumba
from casino._engine.job import ChangeEngine, Contender, Job, RunRecord
from casino._engine.table import TableEngine
from casino._engine.tree.engine import MOST_COLUMNS, TreeEngine
from casino._engine.tree.grower import load_loop
from casino._stats.aggregate import Batch
from casino._stats.trace import Step
from casino.core import Stop
from casino.core.game import rulebook
from casino.core.session import Stops

# A few sessions go first, so that thousands do not all stop at the same gaps.
_FIRST_BATCH = 64
# Fewer still show how long a session is, and so how much learning the run can repay.
_SESSIONS_TO_MEASURE = 16
# Costs are counted in events played at the table.
_TREE_STEP_COST = 1 / 30
_GROWING_A_TREE = 70_000
_LOADING_NUMBA = 140_000
# Learning may cost this share of the whole run, beyond what it has saved; or else this much.
_ALLOWANCE = 0.12
_LEAST_ALLOWANCE = 30_000
# The effort at which a tree is first thought of.
_FIRST_LOOK = 7000
# Past this effort, or so many nodes, a strategy's rare stakes make it look more varied than it is.
_EARLY_EFFORT = 112_000
_EARLY_NODES = 8000


def likely_length(stops: Stops) -> int:
    """A guess, for choosing an engine and for sizing tasks."""
    by_money = None if (stops.target, stops.floor, stops.trailing) == (None,) * 3 else 10_000
    return min(filter(None, (stops.events, stops.hands and 10 * stops.hands, by_money)))


class AdaptiveEngine:
    """Plays a contender's sessions on the best engine so far. ``sessions`` are expected in all."""

    width = WIDTH

    def __init__(self, job: Job, contender: Contender, sessions: int) -> None:
        self._table = TableEngine(job, contender)
        self.freezer = self._table.freezer
        self.seen = self._table.seen
        #: ``None`` once the table has taken over.
        self.fast: ChainEngine | TreeEngine | None = ChainEngine(self._table, self._review)
        self._sessions_wanted = sessions
        self._sessions_played = 0
        self._events_played = 0
        self._length = likely_length(Stops.of(job.game, contender.session))
        self._batch_size = _FIRST_BATCH
        # What is left of the fast engines that have been dropped.
        self._earlier_misses = 0
        self._earlier_effort = 0.0
        self._looked_at_money = False
        self._slow_reason: str | None = None
        # The present engine's first sessions, until they have been checked against the table.
        self._unchecked: list[Batch] | None = []
        self._first_unchecked = 0
        self._traces: list[list[Step]] = []
        self._wanted_a_tree = False
        self._next_look: float = _FIRST_LOOK
        self._last_look = 0.0, 0

    @property
    def name(self) -> str:
        return (self.fast or self._table).name

    @property
    def misses(self) -> int:
        return self._earlier_misses + self._table.misses + (self.fast.misses if self.fast else 0)

    def turn_to(self, job: Job, contender: Contender) -> None:
        """Go on to another seed or session. The game, the strategy and the terms are the same."""
        self._table.job = job
        self._table.contender = contender
        if self.fast is not None:
            self.fast.turn_to(job, contender)
        self._earlier_misses -= self.misses

    def play(self, first: int, count: int) -> Batch:
        batches = []
        last = first + count
        while first < last:
            engine = self.fast or self._table
            most = self._batch_size if self._sessions_played else _SESSIONS_TO_MEASURE
            size = min(most, engine.width, last - first)
            try:
                batches.append(self._play_batch(first, size))
                first += size
                self._review(0)
            except ChangeEngine as change:
                self._change_engine(change.to_a_tree)
        return Batch.join(batches)

    def wind_up(self, record: RunRecord) -> None:
        """Complete the record of a run. An engine is checked once, however many runs it serves."""
        self._table.wind_up(record)
        if self.fast is not None and self._unchecked is not None:
            self._close(self.fast)
        record.traces = self._traces or record.traces
        record.slow_reason = self._slow_reason
        if self._looked_at_money or record.aggregate.sums["ended", Stop.LEFT]:
            record.idle = None

    def _play_batch(self, first: int, size: int) -> Batch:
        effort_before = self._effort()
        batch = (self.fast or self._table).play(first, size)
        events = int(batch.events.sum())
        self._sessions_played += size
        self._events_played += events
        self._length = self._events_played // self._sessions_played
        # A batch that is given up half-way is lost, so batches grow only while they pay.
        if self._effort() - effort_before <= events + size:
            self._batch_size = min(4 * self._batch_size, WIDTH)
        if self._unchecked is not None and self.fast is not None:
            if not self._unchecked:
                self._first_unchecked = first
            if sum(each.events.sum() for each in self._unchecked) < checks.SAMPLE_WITH_SETS:
                self._unchecked.append(batch)
        return batch

    def _effort(self) -> float:
        """What the run has cost so far."""
        return self._earlier_effort + self._table.misses + (self.fast.effort if self.fast else 0)

    def _review(self, events_in_batch: int) -> None:
        """Raises ``ChangeEngine`` if it is time to."""
        if self.fast is None:
            return
        effort = self._effort()
        events = self._events_played + events_in_batch
        expected = self._sessions_wanted * self._length
        if (
            effort >= self._next_look
            and isinstance(self.fast, ChainEngine)
            and self._prefers_a_tree(self.fast.chain, effort, events, expected)
        ):
            raise ChangeEngine(to_a_tree=True)
        allowance = max(_ALLOWANCE * expected, _LEAST_ALLOWANCE)
        if self._table.job.automatic and effort - events > allowance:
            raise ChangeEngine(to_a_tree=False)

    def _prefers_a_tree(self, chain: Chain, effort: float, events: int, expected: int) -> bool:
        job = self._table.job
        effort_then, events_then = self._last_look
        self._last_look = effort, events
        self._next_look = 2 * effort
        # A tree follows one bet at a time, so it cannot add several up to a total.
        if self._wanted_a_tree or rulebook(chain.game).totals or chain.width > MOST_COLUMNS:
            return False
        to_come = max(expected - events, 0)
        at_this_rate = to_come * (effort - effort_then) / max(events - events_then, 1)
        tree = _GROWING_A_TREE + to_come * _TREE_STEP_COST
        if job.engine != "numba":
            tree += _LOADING_NUMBA
        variety = _variety(chain)
        will_multiply = effort <= _EARLY_EFFORT and effort * prod(variety[:-1]) ** 2 > tree
        has_multiplied = effort > tree and len(variety) > 1
        chain_or_table = min(at_this_rate / 2, to_come) if job.automatic else at_this_rate / 2
        self._wanted_a_tree = chain_or_table > tree and (will_multiply or has_multiplied)
        if not self._wanted_a_tree or not (job.automatic or job.engine == "numba"):
            return False
        try:
            load_loop()
        except NoNumba:
            return False
        return True

    def _change_engine(self, to_a_tree: bool) -> None:
        assert self.fast is not None
        self._close(self.fast)
        self._earlier_misses += self.fast.misses
        self._earlier_effort += self.fast.effort
        self.fast = None
        if to_a_tree:
            self._wanted_a_tree = False
            self._batch_size = _FIRST_BATCH
            self._unchecked = []
            self.fast = TreeEngine(self._table, self._review)

    def _close(self, engine: ChainEngine | TreeEngine) -> None:
        """Check a fast engine against the table, and take what the record needs from it."""
        if self._unchecked:
            traces = engine.check(self._first_unchecked, Batch.join(self._unchecked))
            self._traces = self._traces or traces
        self._unchecked = None
        engine.hand_in(self._table.census)
        self._looked_at_money |= engine.looked_at_money
        self._slow_reason = slow_reasons.NO_TREE if self._wanted_a_tree else engine.slow_reason()


def _variety(chain: Chain) -> list[int]:
    """How many different wagers each bet has had, from the least to the most."""
    wagers: dict[str, set[Hashable]] = defaultdict(set)
    for position in chain.positions[:_EARLY_NODES]:
        for name, wager in position.layout.items():
            wagers[name].add((wager.bet.progress, wager.stake))
    return sorted(map(len, wagers.values()))
