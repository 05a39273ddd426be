"""Playing sessions along a tree; and at the table, those that a tree cannot hold."""

import gc

import numpy as np

from casino._chain import hindrances, purity
from casino._chain.engines import AtTable, Contender, Job, OnChain, Record, blamed_on
from casino._chain.stream import sessions
from casino._chain.tally import Batch
from casino._chain.tree import cells as c
from casino._chain.tree.grower import WIDTH, TooLazy, Tree
from casino._chain.walk import collector_paused
from casino.core.session import Stops

#: A game with more different events than this has rows that take too long to learn.
MOST_COLUMNS = 4096
_FIGURES = [c.EQUITY, c.PEAK, c.DRAWDOWN, c.WAGERED, c.EVENTS, c.STOP]
# A new play takes twice as long as at the table, or more. So after this many of them, at most
# this share of the plays may be new.
_PATIENCE = {20_000: 0.7, 200_000: 0.35}


class OnTree:
    def __init__(self, job: Job, contender: Contender, before: OnChain) -> None:
        self.job, self.seen = job, before.seen
        self.mind, self.stops = before.chain.mind, before.chain.stops
        self.table = AtTable(job, contender)
        self.table.seen = self.seen
        self._plays = self._played = 0
        self._lazy, self._pays, self._fault = True, True, ""
        self.tree = self._new_tree()
        # Both of them add to the one census.
        self.table.census = before.census()

    @property
    def misses(self) -> int:
        return self._plays + self.table.misses

    def turn_to(self, job: Job, contender: Contender) -> None:
        self.job, self.stops = job, Stops.of(job.game, contender.session)
        self.table.job, self.table.contender = job, contender
        self.tree.turn_to(self.stops)

    def play(self, first: int, count: int) -> Batch:
        batches, last = [], first + count
        while first < last:
            # A few at first, to find out soon if nothing repeats.
            width = min(max(self._played, 16), WIDTH, last - first)
            if self.tree.cells.used > 0.9:
                self._replace_tree()
            batches.append((self._walk if self._pays else self.table.play)(first, width))
            first, self._played = first + width, self._played + width
        return Batch.join(batches)

    def wind_up(self, record: Record, first: int, first_batch: Batch) -> None:
        """Check the first sessions against the table."""
        game, tree = self.job.game, self.tree
        sample = sessions(game, self.job.seed, first, len(first_batch.final))
        session = self.table.contender.session
        record.traces = purity.check_figures(game, self.mind, session, sample, first_batch)
        tree.felt.report(self.seen, self.table.census)
        record.census = self.table.census
        record.hindrance = hindrances.of(tree.questions.reads_cash, len(tree.memories))
        if self._pays and self.table.misses > self._plays:
            record.hindrance = hindrances.OFF_THE_TREE.format(self._fault)

    def _walk(self, first: int, count: int) -> Batch:
        tree, plays = self.tree, self.tree.plays
        try:
            with blamed_on(self.job.seed, lambda: tree.current), collector_paused():
                rows = tree.walk(self.job.seed, first, count)[:, _FIGURES]
        except TooLazy:
            self._lazy = False
            self._replace_tree()
            return self._walk(first, count)
        plays = tree.plays - plays
        self._plays, self._fault = self._plays + plays, tree.fault or self._fault
        new = plays / max(int(rows[:, -2].sum()), 1)
        self._pays = not any(self._plays > n and new > most for n, most in _PATIENCE.items())
        unfinished = np.flatnonzero(rows[:, -1] == 0).tolist()
        if self.job.census and unfinished:
            # The tree has counted a part of those sessions, so none of its counts can stand.
            tree.felt.forget_counts()
            return self.table.play(first, count)
        tree.felt.keep_counts()
        for k in unfinished:
            figures = np.concatenate(self.table.play(first + k, 1))
            rows = rows.astype(np.result_type(rows, figures), copy=False)
            rows[k] = figures
        return Batch(*rows.T)._replace(stop=rows[:, -1].astype(np.int64))

    def _replace_tree(self) -> None:
        self.tree.felt.report(self.seen, self.table.census)
        self.tree = self._new_tree()
        # A tree refers to itself, and two at once would take twice the memory.
        gc.collect()

    def _new_tree(self) -> Tree:
        job = self.job
        share, census = len(job.contenders), job.census
        return Tree(job.game, self.mind, self.stops, self.seen, share, census, lazy=self._lazy)
