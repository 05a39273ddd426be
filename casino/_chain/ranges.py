"""Playing a range of sessions in this process, and adding them up."""

from collections import Counter
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from casino._chain.changeover import Quickest
from casino._chain.compiled import BrokenNumba, NoNumba
from casino._chain.engines import AtTable, Contender, Job, Record, loop_for
from casino._chain.stream import BLOCK, spans
from casino._chain.tally import Batch, Tally, dot
from casino._chain.tree.engine import OnTree
from casino.core.session import Stops


class Played(NamedTuple):
    """What a range of sessions came to."""

    #: One for each contender.
    records: list[Record]
    #: For each pair of contenders, the sum of the products of their finals.
    products: Counter[tuple[int, int]]
    #: The engine that played them.
    engine: str
    #: Why numba, though chosen and installed, did not.
    numba_fault: str | None


def play_range(
    job: Job,
    first: int,
    last: int,
    progress: Callable[[int], object] | None = None,
    quickest: Callable[[Job, Contender, int], Quickest] = Quickest,
) -> Played:
    """Play the sessions from ``first`` up to ``last``, for every contender."""
    job, numba_fault = _as_playable_here(job)
    engines = [
        AtTable(job, contender) if job.engine == "table" else quickest(job, contender, last - first)
        for contender in job.contenders
    ]
    records = [
        Record(Tally(Stops.of(job.game, contender.session)), engine.seen)
        for contender, engine in zip(job.contenders, engines, strict=True)
    ]
    products: Counter[tuple[int, int]] = Counter()
    for start, count in spans(first, last, BLOCK):
        pieces = []
        for span in spans(start, start + count, engines[0].width):
            pieces.append([engine.play(*span) for engine in engines])
            if progress is not None:
                progress(span[1])
        batches = [Batch.join(list(each)) for each in zip(*pieces, strict=True)]
        for engine, record, batch in zip(engines, records, batches, strict=True):
            record.tally.add(batch)
            record.misses = engine.misses
            if job.per_session:
                record.batches.append(batch.packed())
        for one, other in combinations(range(len(batches)), 2):
            products[one, other] += dot(batches[one].final, batches[other].final)
    for engine, record in zip(engines, records, strict=True):
        engine.wind_up(record, first, last)
    on_tree = any(isinstance(getattr(each, "engine", None), OnTree) for each in engines)
    return Played(records, products, "numba" if on_tree else job.engine, numba_fault)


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
