"""The tree engine: it plays sessions along a decision tree of the strategy's questions.

A session that the tree cannot hold is played at the table instead.
"""

import gc

import numpy as np

from casino._engine import checks, slow_reasons
from casino._engine.chain.walk import Review, collector_paused
from casino._engine.error_notes import note_session_on_error
from casino._engine.job import Job, StrategyEntry
from casino._engine.protocol import ChangeEngine, Findings, RunCosts
from casino._engine.stream import sessions
from casino._engine.switching import table_is_quicker
from casino._engine.table import TableEngine
from casino._engine.tree import cells
from casino._engine.tree.grower import WIDTH, Tree
from casino._stats.aggregate import Batch
from casino._stats.trace import Step
from casino.core.session import Stops

# What learning costs. The unit is the time of one event at the table.
_PLAY_COST = 12
_RESULT_COST = 12
_COUNT_COST = 3
_BYTE_COST = 1 / 100

# A tree is replaced once it has used this share of its cells.
_NEARLY_FULL = 0.9

# The columns of a finished walk that make a batch, in the order of the batch's fields.
_FIGURES = [cells.EQUITY, cells.PEAK, cells.DRAWDOWN, cells.WAGERED, cells.EVENTS, cells.STOP]
_STOP_COLUMN = _FIGURES.index(cells.STOP)


class TreeEngine:
    """An :class:`~casino._engine.protocol.Engine` that looks each play up in a tree.

    :param table: It supplies the job and the strategy, and keeps the stakes seen and the census.
        It also plays the sessions that the tree cannot.
    :param review: Called after some misses. It may raise ``ChangeEngine``.
    """

    name = "numba"
    width = WIDTH

    def __init__(self, table: TableEngine, review: Review) -> None:
        self.job = table.job
        self._table = table
        self._review = review
        self._stops = Stops.of(table.job.game, table.entry.session)
        # The counts of trees that have filled up and been replaced.
        self._earlier_plays = 0
        self._earlier_effort = 0.0
        # The latest reason why a tree could not finish a session.
        self._why_unfinished = ""
        self._looked_at_money = False
        self.tree = self._new_tree()

    @property
    def misses(self) -> int:
        return self._earlier_plays + self.tree.plays

    @property
    def effort(self) -> float:
        tree = self.tree
        learning = tree.plays * _PLAY_COST + tree.questions.learnt * _RESULT_COST
        learning += tree.counts.learnt * _COUNT_COST
        return self._earlier_effort + learning + tree.memory_size * _BYTE_COST

    def play(self, first: int, count: int) -> Batch:
        if self.tree.cells.used > _NEARLY_FULL:
            self._replace_tree()
        tree = self.tree
        with note_session_on_error(self.job.seed, lambda: tree.current_session), collector_paused():
            rows = tree.walk(self.job.seed, first, count, self._review)[:, _FIGURES]
        if tree.fault:
            self._why_unfinished = tree.fault
        if tree.questions.reads_cash or tree.probe.looked_at_money:
            self._looked_at_money = True

        # A session that the tree could not finish has no stop.
        unfinished = np.flatnonzero(rows[:, _STOP_COLUMN] == 0).tolist()
        if self.job.census and unfinished:
            # The tree has counted a part of those sessions, so its counts for the batch are wrong.
            tree.catalog.forget_census()
            return self._table.play(first, count)
        tree.catalog.keep_census()

        for index in unfinished:
            figures = np.concatenate(self._table.play(first + index, 1))
            # The table gives Python integers where an amount outgrows 64 bits.
            rows = rows.astype(np.result_type(rows, figures), copy=False)
            rows[index] = figures
        stop_codes = rows[:, _STOP_COLUMN].astype(np.int64)
        return Batch(*rows.T)._replace(stop=stop_codes)

    def review(self, costs: RunCosts) -> None:
        if table_is_quicker(self.job, costs):
            raise ChangeEngine(to_a_tree=False)

    def conclude(self, first: int, sample: list[Batch]) -> Findings:
        traces = []
        if sample:
            traces = self._check(first, Batch.join(sample))
        self._give_counts_to_table()
        return Findings(traces, self._slow_reason(), self._looked_at_money)

    def reuse_for(self, job: Job, entry: StrategyEntry) -> None:
        self.job = job
        self._stops = Stops.of(job.game, entry.session)
        self.tree.reuse_for(self._stops)

    def release(self) -> None:
        del self.tree
        # A tree refers to itself, so only the garbage collector can free it.
        gc.collect()

    def _check(self, first: int, batch: Batch) -> list[list[Step]]:
        """Play the first of these sessions again at the table, and return their steps."""
        game = self.job.game
        table = self._table
        events = sessions(game, self.job.seed, first, len(batch.final))
        return checks.check_figures(game, table.freezer, table.entry.session, events, batch)

    def _give_counts_to_table(self) -> None:
        self.tree.catalog.report(self._table.seen, self._table.census)

    def _slow_reason(self) -> str:
        if self._why_unfinished and self._table.misses > self.misses:
            return slow_reasons.OFF_THE_TREE.format(self._why_unfinished)
        return slow_reasons.likeliest(self.job.game, self._observed())

    def _observed(self) -> slow_reasons.Observed:
        tree = self.tree
        read = tree.questions.registers_read
        # The probe has answered the method calls, such as ``won``, and the loop the readings.
        return slow_reasons.Observed(
            memories=len(tree.memories),
            reads_bankroll=tree.questions.reads_cash,
            reads_settlements=tree.questions.reads_settlements or tree.probe.saw_settlements,
            reads_events=cells.LAST_COLUMN in read or bool(tree.probe.asked_about),
            scorecard=list(tree.counts.registers),
        )

    def _replace_tree(self) -> None:
        """Start again with an empty tree, and keep the counts of the full one."""
        self._give_counts_to_table()
        self._earlier_plays = self.misses
        self._earlier_effort = self.effort
        self.tree = self._new_tree()
        # The old tree refers to itself. Until it is collected, the two take twice the memory.
        gc.collect()

    def _new_tree(self) -> Tree:
        job = self.job
        table = self._table
        return Tree(job.game, table.freezer, self._stops, table.seen, len(job.entries), job.census)
