"""Changing engines in the middle of a run: from the chain to the tree, or to the table.

Sessions are played in batches. During each batch and after it, the active engine is told what the
run has cost, and may give way to another. A batch that was cut short is then played again.
"""

from casino._engine import checks
from casino._engine.chain.engine import ChainEngine
from casino._engine.chain.walk import WIDTH
from casino._engine.job import Job, RunRecord, StrategyEntry
from casino._engine.protocol import ChangeEngine, Engine, RunCosts
from casino._engine.table import TableEngine
from casino._engine.tree.engine import TreeEngine
from casino._stats.aggregate import Batch
from casino._stats.trace import Step
from casino.core import Stop
from casino.core.session import Stops

# The very first batch shows how long a session is, and so how much learning the run can repay.
_SESSIONS_TO_MEASURE = 16
# Batches start small, so that thousands of sessions do not all stall at the same missing steps.
_FIRST_BATCH = 64
_BATCH_GROWTH = 4

_LIKELY_EVENTS_IN_A_HAND = 10
_LIKELY_EVENTS_TO_A_MONEY_STOP = 10_000


def likely_length(stops: Stops) -> int:
    """A guess at the number of events in a session, for choosing an engine and sizing tasks."""
    guesses = []
    if stops.events:
        guesses.append(stops.events)
    if stops.hands:
        guesses.append(stops.hands * _LIKELY_EVENTS_IN_A_HAND)
    money_stops = (stops.target, stops.floor, stops.trailing)
    if any(stop is not None for stop in money_stops):
        guesses.append(_LIKELY_EVENTS_TO_A_MONEY_STOP)
    return min(guesses)


class AdaptiveEngine:
    """Plays one entry's sessions on whichever engine seems quickest so far.

    :param sessions: How many sessions it can expect to play in all.
    """

    width = WIDTH

    def __init__(self, job: Job, entry: StrategyEntry, sessions: int) -> None:
        self._table = TableEngine(job, entry)
        self.freezer = self._table.freezer
        self.seen = self._table.seen
        # A stack, whose top engine plays. The table stays at the bottom for the whole run.
        self._engines: list[Engine] = [self._table, ChainEngine(self._table, self._review)]

        self._sessions_wanted = sessions
        self._sessions_played = 0
        self._events_played = 0
        self._session_length = likely_length(Stops.of(job.game, entry.session))
        self._batch_size = _FIRST_BATCH

        # The counts of engines that have been dropped.
        self._earlier_misses = 0
        self._earlier_effort = 0.0

        # The active engine's first batches are kept, to be checked against the table.
        self._needs_check = True
        self._sample: list[Batch] = []
        self._first_in_sample = 0

        # The findings of the engines that have been checked.
        self._traces: list[list[Step]] = []
        self._slow_reason: str | None = None
        self._may_hide_ruin = False

    @property
    def name(self) -> str:
        """The name of the engine that is playing."""
        return self._active.name

    @property
    def misses(self) -> int:
        """The misses of all its engines, in the present run."""
        return self._earlier_misses + sum(engine.misses for engine in self._engines)

    def play(self, first: int, count: int) -> Batch:
        """Play ``count`` sessions, from the one numbered ``first``."""
        batches = []
        end = first + count
        while first < end:
            size = min(self._next_batch_size(), end - first)
            try:
                batches.append(self._play_batch(first, size))
                first += size
                self._review(events_in_batch=0)
            except ChangeEngine as change:
                self._change_engine(change.to_a_tree)
        return Batch.join(batches)

    def complete_record(self, record: RunRecord) -> None:
        """Add all that is known at the end of a run, apart from the figures of its sessions."""
        self._table.complete_record(record)
        # An engine is checked once, however many runs it serves.
        if self._needs_check:
            self._conclude_active_engine()
        if self._traces:
            record.traces = self._traces
        record.slow_reason = self._slow_reason
        if self._may_hide_ruin or record.aggregate.sums["ended", Stop.LEFT]:
            record.idle = None

    def reuse_for(self, job: Job, entry: StrategyEntry) -> None:
        """Go on to another run, as :meth:`Engine.reuse_for` does."""
        for engine in self._engines:
            engine.reuse_for(job, entry)
        # The new run counts its misses from zero.
        self._earlier_misses -= self.misses

    def release(self) -> None:
        """Free the engines' memory now.

        They refer back to this object, so otherwise only the garbage collector would free them.
        """
        while self._engines:
            self._engines.pop().release()

    @property
    def _active(self) -> Engine:
        return self._engines[-1]

    def _effort(self) -> float:
        """What the run has cost so far."""
        effort = self._earlier_effort
        for engine in self._engines:
            effort += engine.effort
        return effort

    def _next_batch_size(self) -> int:
        if self._sessions_played == 0:
            return _SESSIONS_TO_MEASURE
        return min(self._batch_size, self._active.width)

    def _play_batch(self, first: int, size: int) -> Batch:
        effort_before = self._effort()
        batch = self._active.play(first, size)
        effort_spent = self._effort() - effort_before

        events = int(batch.events.sum())
        self._sessions_played += size
        self._events_played += events
        self._session_length = self._events_played // self._sessions_played

        # A batch that is given up half-way is lost, so batches grow only while they beat the table.
        if effort_spent <= events + size:
            self._batch_size = min(_BATCH_GROWTH * self._batch_size, WIDTH)
        if self._needs_check:
            self._add_to_sample(first, batch)
        return batch

    def _add_to_sample(self, first: int, batch: Batch) -> None:
        """Keep the batch, unless there are already enough events for the longest check."""
        if not self._sample:
            self._first_in_sample = first
        events_in_sample = sum(each.events.sum() for each in self._sample)
        if events_in_sample < checks.SAMPLE_WITH_SETS:
            self._sample.append(batch)

    def _review(self, events_in_batch: int) -> None:
        """Let the active engine decide whether to carry on. The fast engines call this too.

        :param events_in_batch: About how many events an unfinished batch has played.
        :raises ChangeEngine: If it gives way.
        """
        costs = RunCosts(
            effort=self._effort(),
            events_played=self._events_played + events_in_batch,
            events_expected=self._sessions_wanted * self._session_length,
        )
        self._active.review(costs)

    def _change_engine(self, to_a_tree: bool) -> None:
        """Drop the active engine. The table is then on top, unless a tree is started."""
        self._conclude_active_engine()
        self._earlier_misses += self._active.misses
        self._earlier_effort += self._active.effort
        self._engines.pop()
        if to_a_tree:
            self._engines.append(TreeEngine(self._table, self._review))
            self._batch_size = _FIRST_BATCH
            self._needs_check = True

    def _conclude_active_engine(self) -> None:
        """Check the active engine against the table, and keep its findings."""
        findings = self._active.conclude(self._first_in_sample, self._sample)
        self._needs_check = False
        self._sample = []
        if not self._traces:
            self._traces = findings.traces
        self._slow_reason = findings.slow_reason
        self._may_hide_ruin |= findings.may_hide_ruin
