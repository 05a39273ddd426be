"""The chain engine: thousands of sessions, walked side by side along one chain."""

import numpy as np

from casino._engine import checks, slow_reasons
from casino._engine.chain import arrays as a
from casino._engine.chain import numba_loop, numpy_loop
from casino._engine.chain.chain import Chain
from casino._engine.chain.transition_counts import TransitionCounts
from casino._engine.chain.walk import WIDTH, Loop, Review, Walk
from casino._engine.job import Contender, Job, blamed_on
from casino._engine.stream import Columns, sessions
from casino._engine.table import TableEngine
from casino._stats.aggregate import Batch
from casino._stats.census import Census
from casino._stats.trace import Step

# What learning costs, in events played at the table.
_MOVE_COST = 7
_PLAY_COST = 7
_BYTE_COST = 1 / 100


class ChainEngine:
    """It plays the same job and strategy as the ``table``, and adds to the stakes seen there."""

    width = WIDTH

    def __init__(self, table: TableEngine, review: Review) -> None:
        self.job = job = table.job
        self.chain = Chain(
            job.game, table.freezer, table.contender.session, table.seen, len(job.contenders)
        )
        self._review = review
        self._advance = loop_for(job)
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

    @property
    def looked_at_money(self) -> bool:
        return self.chain.probe.looked_at_money

    def turn_to(self, job: Job, contender: Contender) -> None:
        self.job = job
        self._advance = loop_for(job)
        self.chain.turn_to(contender.session)

    def play(self, first: int, count: int) -> Batch:
        new_walk = Walk if self._transition_counts is None else self._transition_counts.walk
        walk = new_walk(self.chain, self.job.seed, first, count, self._review)
        with blamed_on(self.job.seed, lambda: walk.current):
            walk.run(self._advance)
        rows = a.EQUITY, a.PEAK, a.DRAWDOWN, a.WAGERED, a.EVENTS, a.STOP
        return Batch(*(walk.ended[row] for row in rows))

    def check(self, first: int, batch: Batch) -> list[list[Step]]:
        """Compare its first sessions with the table's. Returns their steps."""
        chain = self.chain
        where = chain.game, self.job.seed, first, len(batch.final)
        if chain.freezer.has_sets:
            checks.check_figures(chain.game, chain.freezer, chain.session, sessions(*where), batch)
        return checks.check(chain, sessions(*where))

    def hand_in(self, census: Census) -> None:
        if self._transition_counts is not None:
            census.update(self._transition_counts.census())

    def slow_reason(self) -> str:
        memories = {position.memory for position in self.chain.positions}
        return slow_reasons.of(self.chain.probe.counted, len(memories))


def loop_for(job: Job) -> Loop:
    if job.engine == "numpy":
        return numpy_loop.advance
    return numba_loop.load(Columns(job.game).from_words(np.zeros((1, 1), np.uint64)).dtype)
