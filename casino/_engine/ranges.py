"""Playing a range of sessions in this process, and adding them up."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

from casino._engine.adaptive import AdaptiveEngine
from casino._engine.chain.engine import loop_for
from casino._engine.compiled import BrokenNumba, NoNumba
from casino._engine.job import Contender, Job, RunRecord
from casino._engine.stream import BLOCK, spans
from casino._engine.table import TableEngine
from casino._stats.aggregate import Aggregate, Batch, dot
from casino.core._notices import gathering
from casino.core.session import Stops

Progress: TypeAlias = Callable[[int], object]
# Where engines differ, between contenders or between workers, the first of these is reported.
_SLOWEST_FIRST = "table", "numpy", "numba"


class Played(NamedTuple):
    """What a range of sessions came to."""

    #: One for each contender.
    records: list[RunRecord]
    #: For each pair of contenders, the sum of the products of their finals.
    products: Counter[tuple[int, int]]
    #: The engine that played them.
    engine: str
    #: Why numba, though chosen and installed, did not.
    numba_fault: str | None


def slowest(*engines: str) -> str:
    return min(engines, key=_SLOWEST_FIRST.index)


def play_range(
    job: Job,
    first: int,
    last: int,
    progress: Progress | None = None,
    quickest: Callable[[Job, Contender, int], AdaptiveEngine] = AdaptiveEngine,
) -> Played:
    """Play the sessions from ``first`` up to ``last``, for every contender."""
    job, numba_fault = _as_playable_here(job)
    engines = [
        TableEngine(job, contender)
        if job.engine == "table"
        else quickest(job, contender, last - first)
        for contender in job.contenders
    ]
    return play_on(engines, job, first, last, progress)._replace(numba_fault=numba_fault)


def play_on(
    engines: Sequence[TableEngine | AdaptiveEngine],
    job: Job,
    first: int,
    last: int,
    progress: Progress | None,
) -> Played:
    """The same, with an engine for each contender."""
    records = [
        RunRecord(Aggregate(Stops.of(job.game, contender.session)), engine.seen)
        for contender, engine in zip(job.contenders, engines, strict=True)
    ]
    products: Counter[tuple[int, int]] = Counter()
    for start, count in spans(first, last, BLOCK):
        pieces: list[list[Batch]] = [[] for _ in engines]
        for span in spans(start, start + count, engines[0].width):
            for engine, record, its_pieces in zip(engines, records, pieces, strict=True):
                with gathering() as notices:
                    its_pieces.append(engine.play(*span))
                record.warnings.update(notices)
            if progress is not None:
                progress(span[1])
        batches = [Batch.join(each) for each in pieces]
        for record, batch in zip(records, batches, strict=True):
            record.aggregate.add(batch)
            if job.per_session:
                record.batches.append(batch.packed())
        for one, other in combinations(range(len(batches)), 2):
            products[one, other] += dot(batches[one].final, batches[other].final)
    for engine, record in zip(engines, records, strict=True):
        record.misses = engine.misses
        with gathering():
            engine.wind_up(record)
        record.changed = engine.freezer.outside.changed()
        record.warnings.update(engine.freezer.warnings())
    return Played(records, products, slowest(*(engine.name for engine in engines)), None)


def _as_playable_here(job: Job) -> tuple[Job, str | None]:
    """Each process finds out for itself whether it has numba. Also returns any fault in it."""
    try:
        if job.engine == "numba":
            loop_for(job)
    except NoNumba as error:
        if not job.automatic:
            raise
        return job._replace(engine="numpy"), str(error) if isinstance(error, BrokenNumba) else None
    return job, None
