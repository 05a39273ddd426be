"""Playing a range of sessions in this process: at a real table, or along a chain."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from importlib import import_module
from itertools import combinations
from traceback import format_exception
from typing import NamedTuple

import attrs
import numpy as np

from casino._chain import arrays as a
from casino._chain import purity
from casino._chain.chain import Chain
from casino._chain.seen import StakesSeen
from casino._chain.stream import BLOCK, sessions, spans
from casino._chain.tally import Batch, Tally, dot
from casino._chain.walk import WIDTH, Walk
from casino.core import CasinoError, Game, Session
from casino.core.session import Stops
from casino.core.sitting import Sitting
from casino.core.strategy import AnyStrategy

_SCOUTS = 256


class Contender(NamedTuple):
    """One of the strategies in a run."""

    strategy: AnyStrategy
    session: Session


class Job(NamedTuple):
    game: Game
    contenders: tuple[Contender, ...]
    seed: int
    engine: str
    #: Whether the engine was left to us, so that the table may take over.
    automatic: bool
    per_session: bool


@attrs.define
class Record:
    """What one contender did in some sessions."""

    tally: Tally
    seen: StakesSeen = attrs.Factory(StakesSeen)
    batches: list[Batch] = attrs.Factory(list)
    #: Steps before a stop that the chain did not have.
    misses: int = 0

    def merge(self, other: "Record") -> None:
        self.tally.merge(other.tally)
        self.seen.merge(other.seen)
        self.batches += other.batches
        self.misses += other.misses


class Played(NamedTuple):
    """What a range of sessions came to."""

    #: One for each contender.
    records: list[Record]
    #: For each pair of contenders, the sum of the products of their finals.
    products: Counter[tuple[int, int]]


class AtTable:
    width = 64

    def __init__(self, job: Job, contender: Contender) -> None:
        self.job, self.contender, self.seen = job, contender, StakesSeen()
        self.misses = 0

    def play(self, first: int, count: int) -> Batch:
        rows = []
        for k, events in enumerate(sessions(self.job.game, self.job.seed, first, count), first):
            with blamed_on(self.job.seed, lambda k=k: k):  # type: ignore[misc]
                sitting = Sitting(self.job.game, *self.contender, events, self._watch)
                sitting.finish()
            rows.append(
                (
                    sitting.equity,
                    sitting.peak,
                    sitting.drawdown,
                    sitting.wagered,
                    sitting.events,
                    a.STOPS.index(sitting.stop),
                )
            )
            self.misses += sitting.events
        columns = zip(*rows, strict=True)
        return Batch(
            *(np.array(each, np.int64 if max(each) < a.NEVER else object) for each in columns)
        )

    def check(self, first: int, count: int, events: int) -> None:
        """The table is the reference: there is nothing to check it against."""

    def _watch(self, sitting: Sitting) -> None:
        self.seen.note(sitting.rail.account.layout)


class OnChain:
    width = WIDTH

    def __init__(self, job: Job, contender: Contender) -> None:
        self.job, self.chain = job, Chain(job.game, *contender, share=len(job.contenders))
        self.seen = self.chain.seen
        self.advance = import_module(f"casino._chain.{job.engine}_loop").advance

    @property
    def misses(self) -> int:
        return self.chain.misses

    def play(self, first: int, count: int) -> Batch:
        if count > 2 * _SCOUTS and not self.chain.plays:
            # A few go ahead, so that thousands do not all stop at the same gaps in the chain.
            return Batch.join(
                [self.play(first, _SCOUTS), self.play(first + _SCOUTS, count - _SCOUTS)]
            )
        walk = Walk(self.chain, self.job.seed, first, count, self.job.automatic)
        with blamed_on(self.job.seed, lambda: walk.current):
            walk.run(self.advance)
        rows = a.EQUITY, a.PEAK, a.DRAWDOWN, a.WAGERED, a.EVENTS, a.STOP
        return Batch(*(walk.ended[row] for row in rows))

    def check(self, first: int, count: int, events: int) -> None:
        """Check a sample that is small beside the run itself."""
        most = min(max(events // 25, 400), purity.SAMPLE)
        purity.check(self.chain, sessions(self.job.game, self.job.seed, first, count), most)


@contextmanager
def blamed_on(seed: int, session: Callable[[], int]) -> Iterator[None]:
    try:
        yield
    except a.TooRich:
        raise
    except Exception as error:
        error.add_note(
            f"This was in session {session()} with seed {seed}. To see it again: "
            f"sim.replay(game, strategy, session, seed={seed}, k={session()})"
        )
        raise


def play_range(
    job: Job, first: int, last: int, progress: Callable[[int], object] | None = None
) -> Played:
    """Play the sessions from ``first`` up to ``last``, for every contender."""
    kind = AtTable if job.engine == "table" else OnChain
    engines = [kind(job, contender) for contender in job.contenders]
    records = [
        Record(Tally(Stops.of(job.game, contender.session).bankroll), engine.seen)
        for contender, engine in zip(job.contenders, engines, strict=True)
    ]
    products: Counter[tuple[int, int]] = Counter()
    for start, count in spans(first, last, BLOCK):
        pieces = []
        for span in spans(start, start + count, kind.width):
            pieces.append([engine.play(*span) for engine in engines])
            if progress is not None:
                progress(span[1])
        batches = [Batch.join(list(each)) for each in zip(*pieces, strict=True)]
        for engine, record, batch in zip(engines, records, batches, strict=True):
            record.tally.add(batch)
            record.misses = engine.misses
            if job.per_session:
                record.batches.append(batch.packed())
            if start == first:
                engine.check(first, count, record.tally.sums["events"])
        for one, other in combinations(range(len(batches)), 2):
            products[one, other] += dot(batches[one].final, batches[other].final)
    return Played(records, products)


def play_elsewhere(job: Job, first: int, last: int) -> Played:
    """:func:`play_range`, in a worker, from which an exception has to travel."""
    try:
        return play_range(job, first, last)
    except Exception as error:
        try:
            # A copy is rebuilt as a pickle is, which not every exception can be.
            copy(error)
        except Exception:
            raise CasinoError("".join(format_exception(error))) from None
        raise
