"""Playing sessions along a tree; and at the table, those that a tree cannot hold."""

import gc

import numpy as np

from casino._engine import checks, slow_reasons
from casino._engine.chain.walk import Review, collector_paused
from casino._engine.job import Contender, Job, blamed_on
from casino._engine.stream import sessions
from casino._engine.table import TableEngine
from casino._engine.tree import cells as c
from casino._engine.tree.grower import WIDTH, Tree
from casino._stats.aggregate import Batch
from casino._stats.census import Census
from casino._stats.trace import Step
from casino.core.session import Stops

#: A game with more different events than this has rows that take too long to learn.
MOST_COLUMNS = 4096
_FIGURES = [c.EQUITY, c.PEAK, c.DRAWDOWN, c.WAGERED, c.EVENTS, c.STOP]
# What learning costs, in events played at the table.
_PLAY_COST = 12
_RESULT_COST = 12
_BYTE_COST = 1 / 100


class TreeEngine:
    """The ``table`` plays the sessions that the tree cannot, and keeps the census."""

    name = "numba"
    width = WIDTH

    def __init__(self, table: TableEngine, review: Review) -> None:
        self.job = table.job
        self._table = table
        self._review = review
        self._stops = Stops.of(table.job.game, table.contender.session)
        # The figures of trees that have filled up and been replaced.
        self._earlier_plays = 0
        self._earlier_effort = 0.0
        self._fault = ""
        self.looked_at_money = False
        self.tree = self._new_tree()

    @property
    def misses(self) -> int:
        return self._earlier_plays + self.tree.plays

    @property
    def effort(self) -> float:
        tree = self.tree
        learning = tree.plays * _PLAY_COST + tree.questions.learnt * _RESULT_COST
        return self._earlier_effort + learning + tree.memory_size * _BYTE_COST

    def turn_to(self, job: Job, contender: Contender) -> None:
        self.job = job
        self._stops = Stops.of(job.game, contender.session)
        self.tree.turn_to(self._stops)

    def play(self, first: int, count: int) -> Batch:
        if self.tree.cells.used > 0.9:
            self._replace_tree()
        tree = self.tree
        with blamed_on(self.job.seed, lambda: tree.current), collector_paused():
            rows = tree.walk(self.job.seed, first, count, self._review)[:, _FIGURES]
        self._fault = tree.fault or self._fault
        self.looked_at_money |= tree.questions.reads_cash or tree.probe.looked_at_money
        unfinished = np.flatnonzero(rows[:, -1] == 0).tolist()
        if self.job.census and unfinished:
            # The tree has counted a part of those sessions, so none of its counts can stand.
            tree.felt.forget_counts()
            return self._table.play(first, count)
        tree.felt.keep_counts()
        for k in unfinished:
            figures = np.concatenate(self._table.play(first + k, 1))
            rows = rows.astype(np.result_type(rows, figures), copy=False)
            rows[k] = figures
        return Batch(*rows.T)._replace(stop=rows[:, -1].astype(np.int64))

    def check(self, first: int, batch: Batch) -> list[list[Step]]:
        """Compare its first sessions with the table's. Returns their steps."""
        table = self._table
        sample = sessions(self.job.game, self.job.seed, first, len(batch.final))
        return checks.check_figures(
            self.job.game, table.freezer, table.contender.session, sample, batch
        )

    def hand_in(self, census: Census) -> None:
        self.tree.felt.report(self._table.seen, census)

    def slow_reason(self) -> str:
        if self._fault and self._table.misses > self.misses:
            return slow_reasons.OFF_THE_TREE.format(self._fault)
        return slow_reasons.of(self.tree.questions.reads_cash, len(self.tree.memories))

    def _replace_tree(self) -> None:
        self.hand_in(self._table.census)
        self._earlier_plays = self.misses
        self._earlier_effort = self.effort
        self.tree = self._new_tree()
        # A tree refers to itself, and two at once would take twice the memory.
        gc.collect()

    def _new_tree(self) -> Tree:
        job = self.job
        table = self._table
        return Tree(
            job.game, table.freezer, self._stops, table.seen, len(job.contenders), job.census
        )
