"""Sharing a run out among processes, and putting their records together."""

import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from math import ceil

from casino._chain import hindrances
from casino._chain.arrays import TooRich
from casino._chain.engines import Job
from casino._chain.probe import NeedsTable
from casino._chain.ranges import Played, play_range
from casino._chain.walk import NothingRepeats
from casino.core.money import whole

Progress = Callable[[int], object]


def play_all(
    job: Job, n: int, length: int, workers: int | None, progress: Progress | None
) -> Played:
    """Play ``n`` sessions, at the table if the engine was left to us and a chain will not do."""
    try:
        return _gather(job, n, length, workers, progress)
    except (TooRich, NothingRepeats, NeedsTable) as cause:
        if not job.automatic:
            raise
        why = hindrances.TOO_RICH if isinstance(cause, TooRich) else hindrances.MEMORY
        if isinstance(cause, NeedsTable):
            why = hindrances.GAMBLES.format(str(cause).rpartition(": ")[0])
    return _gather(job._replace(engine="table", why_table=why), n, length, workers, progress)


def _gather(
    job: Job, n: int, length: int, workers: int | None, progress: Progress | None
) -> Played:
    parts = _share_out(job, n, length, workers, progress)
    records, products, engine, numba_fault = next(parts)
    for part in parts:
        products.update(part.products)
        for record, other in zip(records, part.records, strict=True):
            record.merge(other)
        # Workers differ only in whether they have numba.
        if part.engine != engine:
            engine = "numpy"
        numba_fault = numba_fault or part.numba_fault
    return Played(records, products, engine, numba_fault)


def _share_out(
    job: Job, n: int, length: int, workers: int | None, progress: Progress | None
) -> Iterator[Played]:
    if workers not in (None, -1):
        workers = whole(workers, "workers, if not -1,", 1)
    # Nobody can have configured joblib without importing it.
    if workers == 1 or (workers is None and "joblib" not in sys.modules):
        yield play_range(job, 0, n, progress)
        return

    from casino._chain.backends import Crew

    crew = Crew(workers)
    if crew.count == 1 and not crew.is_cluster:
        yield play_range(job, 0, n, progress)
        return
    # Each task fills a chain of its own, so tasks are few: some seconds of work each.
    per_task = 1_000_000 if job.engine == "table" else 2_000_000_000
    # Only a finished task moves a progress bar.
    if progress is not None:
        per_task //= 5
    tasks_each = ceil(Fraction(n * length, crew.count * per_task))
    tasks = min(crew.count * tasks_each, n)
    ranges = pairwise(n * task // tasks for task in range(tasks + 1))
    for part in crew.play(job, ranges):
        if progress is not None:
            progress(part.records[0].tally.n)
        yield part
