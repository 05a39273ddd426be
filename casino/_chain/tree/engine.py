"""Playing sessions along a tree; and at the table, those that a tree cannot hold."""

import numpy as np

from casino._chain.engines import AtTable, Contender, Job, OnChain, Record, blamed_on
from casino._chain.tally import Batch
from casino._chain.tree import cells as c
from casino._chain.tree.grower import WIDTH, TooLazy, Tree

#: A game with more different events than this has rows that take too long to learn.
MOST_COLUMNS = 4096
_FIGURES = [c.EQUITY, c.PEAK, c.DRAWDOWN, c.WAGERED, c.EVENTS, c.STOP]
# A new play takes three times as long as at the table. After so many, at most this share may be new.
_PATIENCE = {20_000: 0.7, 200_000: 0.35}


class OnTree:
    def __init__(self, job: Job, contender: Contender, before: OnChain) -> None:
        self.job, self.seen = job, before.seen
        self.mind, self.stops = before.chain.mind, before.chain.stops
        self.table = AtTable(job, contender)
        self.table.seen = self.seen
        self._plays = self._played = 0
        self._lazy = self._pays = True
        self._check: tuple[int, Batch] | None = None
        self.tree = self._new_tree()

    @property
    def misses(self) -> int:
        return self._plays + self.table.misses

    def play(self, first: int, count: int) -> Batch:
        batches, last = [], first + count
        while first < last:
            # A few at first, to find out soon if nothing repeats.
            width = min(max(self._played, 16), WIDTH, last - first)
            batches.append((self._walk if self._pays else self.table.play)(first, width))
            first, self._played = first + width, self._played + width
        return Batch.join(batches)

    def wind_up(self, record: Record, first: int, last: int) -> None:
        self.tree.felt.report(self.seen, {})

    def _walk(self, first: int, count: int) -> Batch:
        tree, plays = self.tree, self.tree.plays
        try:
            with blamed_on(self.job.seed, lambda: tree.current):
                rows = tree.walk(self.job.seed, first, count)[:, _FIGURES]
        except TooLazy:
            self._lazy, self.tree = False, self._new_tree()
            return self._walk(first, count)
        self._plays += tree.plays - plays
        new = (tree.plays - plays) / max(int(rows[:, -2].sum()), 1)
        self._pays = not any(tree.plays > n and new > most for n, most in _PATIENCE.items())
        for k in np.flatnonzero(rows[:, -1] == 0).tolist():
            figures = np.concatenate(self.table.play(first + k, 1))
            rows = rows.astype(np.result_type(rows, figures), copy=False)
            rows[k] = figures
        if tree.cells.used > 0.9:
            tree.felt.report(self.seen, {})
            self.tree = self._new_tree()
        return Batch(*rows.T[:-1], rows[:, -1].astype(np.int64))

    def _new_tree(self) -> Tree:
        job = self.job
        tree = Tree(
            job.game, self.mind, self.stops, self.seen, share=len(job.contenders), counting=False
        )
        tree.lazy = self._lazy
        return tree
