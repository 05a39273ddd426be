"""Sharing a run out among processes, and putting their records together."""

import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import ceil
from typing import TYPE_CHECKING

from casino._engine.fallback import with_fallback
from casino._engine.job import Job
from casino._engine.ranges import Played, Progress, play_range, slowest
from casino.core.money import whole

if TYPE_CHECKING:
    from casino._engine.workers.pool import WorkerPool


def play_all(
    job: Job, n: int, length: int, workers: int | None, progress: Progress | None
) -> Played:
    """Play ``n`` sessions."""
    pool = crew_of(workers)
    progress = progress and _up_to(n, progress)

    def play(job: Job) -> Played:
        if pool is None:
            return play_range(job, 0, n, progress)
        return _merged(_share_out(job, n, length, pool, progress))

    return with_fallback(job, n, play, progress, is_shared=pool is not None)


def _up_to(n: int, progress: Progress) -> Progress:
    """A run that starts again at the table must not report more sessions than it has."""
    left = n

    def report(count: int) -> None:
        nonlocal left
        if left:
            progress(min(count, left))
            left -= min(count, left)

    return report


def crew_of(workers: int | None) -> "WorkerPool | None":
    """Who is to do the work, unless it is this process alone."""
    if workers not in (None, -1):
        workers = whole(workers, "workers, if not -1,", 1)
    # Nobody can have configured joblib without importing it.
    if workers == 1 or (workers is None and "joblib" not in sys.modules):
        return None

    from casino._engine.workers.pool import WorkerPool

    pool = WorkerPool(workers)
    return pool if pool.count > 1 or pool.is_cluster else None


def _merged(parts: Iterator[Played]) -> Played:
    records, products, engine, numba_fault = next(parts)
    for part in parts:
        products.update(part.products)
        for record, other in zip(records, part.records, strict=True):
            record.merge(other)
        engine = slowest(engine, part.engine)
        numba_fault = numba_fault or part.numba_fault
    return Played(records, products, engine, numba_fault)


def _share_out(
    job: Job, n: int, length: int, pool: "WorkerPool", progress: Progress | None
) -> Iterator[Played]:
    # Each task fills a chain of its own, so tasks are few: some seconds of work each.
    per_task = 3_000_000 if job.engine == "table" else 2_000_000_000
    # Only a finished task moves a progress bar.
    if progress is not None:
        per_task //= 5
    tasks_each = ceil(Fraction(n * length, pool.count * per_task))
    tasks = min(pool.count * tasks_each, n)
    ranges = pairwise(n * task // tasks for task in range(tasks + 1))
    for part in pool.share(partial(play_range, job), ranges):
        if progress is not None:
            progress(part.records[0].aggregate.n)
        yield part
