"""The chain engine: thousands of sessions, stepped side by side through one state machine."""

import numpy as np

from casino._engine import checks, slow_reasons
from casino._engine.chain import arrays, numba_loop, numpy_loop
from casino._engine.chain.chain import Chain
from casino._engine.chain.transition_counts import TransitionCounts
from casino._engine.chain.walk import WIDTH, ChainWalk, Loop, Review
from casino._engine.error_notes import note_session_on_error
from casino._engine.job import Job, StrategyEntry
from casino._engine.protocol import ChangeEngine, Findings, RunCosts
from casino._engine.scorekeeper import restarting
from casino._engine.stream import Columns, sessions
from casino._engine.switching import TreeForecast, table_is_quicker
from casino._engine.table import TableEngine
from casino._stats.aggregate import Batch
from casino._stats.trace import Step
from casino.core._dealer import scorecard

# What learning costs. The unit is the time of one event at the table.
_MOVE_COST = 7
_PLAY_COST = 7
_BYTE_COST = 1 / 100

# The rows of a finished walk that make a batch, in the order of the batch's fields.
_FIGURES = (arrays.EQUITY, arrays.PEAK, arrays.DRAWDOWN, arrays.WAGERED, arrays.EVENTS, arrays.STOP)


class ChainEngine:
    """An :class:`~casino._engine.protocol.Engine` that looks each step up in a chain.

    :param table: It supplies the job and the strategy, and keeps the stakes seen and the census.
    :param review: Called after some misses. It may raise ``ChangeEngine``.
    """

    width = WIDTH

    def __init__(self, table: TableEngine, review: Review) -> None:
        job = table.job
        self.job = job
        self.chain = Chain(
            job.game, table.freezer, table.entry.session, table.seen, len(job.entries)
        )
        self._census = table.census
        self._review = review
        self._advance = loop_for(job)
        self._tree_forecast = TreeForecast(self.chain)
        self._transition_counts = TransitionCounts(self.chain) if job.census else None

    @property
    def name(self) -> str:
        return self.job.engine

    @property
    def misses(self) -> int:
        return self.chain.misses

    @property
    def effort(self) -> float:
        chain = self.chain
        return chain.misses * _MOVE_COST + chain.plays * _PLAY_COST + chain.memory_size * _BYTE_COST

    def play(self, first: int, count: int) -> Batch:
        walk = restarting(lambda: self._walk(first, count))
        return Batch(*(walk.ended[row] for row in _FIGURES))

    def review(self, costs: RunCosts) -> None:
        if self._tree_forecast.should_switch(self.job, costs):
            raise ChangeEngine(to_a_tree=True)
        if table_is_quicker(self.job, costs):
            raise ChangeEngine(to_a_tree=False)

    def conclude(self, first: int, sample: list[Batch]) -> Findings:
        traces = []
        if sample:
            traces = self._check(first, Batch.join(sample))
        if self._transition_counts is not None:
            self._census.update(self._transition_counts.census())
        return Findings(traces, self._slow_reason(), self.chain.probe.looked_at_money)

    def reuse_for(self, job: Job, entry: StrategyEntry) -> None:
        self.job = job
        self._advance = loop_for(job)
        self.chain.reuse_for(entry.session)

    def release(self) -> None:
        """A chain is freed as soon as its engine is dropped."""

    def _walk(self, first: int, count: int) -> ChainWalk:
        """Play these sessions to their ends."""
        seed = self.job.seed
        if self._transition_counts is None:
            walk = ChainWalk(self.chain, seed, first, count, self._review)
        else:
            walk = self._transition_counts.walk(self.chain, seed, first, count, self._review)
        with note_session_on_error(seed, lambda: walk.current_session):
            walk.run(self._advance)
        return walk

    def _check(self, first: int, batch: Batch) -> list[list[Step]]:
        """Play the first of these sessions again at the table, and return their steps."""
        chain = self.chain
        count = len(batch.final)
        if chain.freezer.has_sets:
            events = sessions(chain.game, self.job.seed, first, count)
            checks.check_figures(chain.game, chain.freezer, chain.session, events, batch)
        return checks.check(chain, sessions(chain.game, self.job.seed, first, count))

    def _slow_reason(self) -> str:
        if self._tree_forecast.tree_unavailable:
            return slow_reasons.NO_TREE
        memories = {position.memory for position in self.chain.positions}
        probe = self.chain.probe
        asked = list(probe.scorekeeper.counts)
        # The probe gets the net from the exact cash, though the strategy has not read that itself.
        reads_net = scorecard.Member.NET in probe.uncapped
        if reads_net:
            asked.append(scorecard.NET)
        observed = slow_reasons.Observed(
            memories=len(memories),
            reads_bankroll=probe.read_exact_cash and not reads_net,
            reads_settlements=probe.saw_settlements,
            reads_events=probe.saw_event or bool(probe.asked_about),
            scorecard=asked,
        )
        return slow_reasons.likeliest(self.job.game, observed)


def loop_for(job: Job) -> Loop:
    """The function that takes the steps that a chain already knows, in NumPy or in numba.

    :raises NoNumba: If the job asks for numba, and numba cannot be used.
    """
    if job.engine == "numpy":
        return numpy_loop.advance
    # The loop is compiled for one type of integer. Decoding a word shows which the game needs.
    one_word = np.zeros((1, 1), np.uint64)
    return numba_loop.load(Columns(job.game).from_words(one_word).dtype)
