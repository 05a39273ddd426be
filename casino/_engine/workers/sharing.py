"""Dividing the sessions of a run among worker processes, and merging their results."""

import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import ceil
from typing import TYPE_CHECKING

from casino._engine.fallback import with_fallback
from casino._engine.job import Job
from casino._engine.ranges import Progress, RangeResult, play_range, slowest
from casino.core.money import whole

if TYPE_CHECKING:
    from casino._engine.workers.pool import WorkerPool

# Each task has to fill a chain of its own, so tasks are few: some seconds of work each.
_EVENTS_IN_A_TABLE_TASK = 3_000_000
_EVENTS_IN_A_FAST_TASK = 2_000_000_000
# Only a finished task moves a progress bar, so with a bar the tasks are this many times smaller.
_SMALLER_WITH_PROGRESS = 5


def play_all(
    job: Job, n: int, length: int, workers: int | None, progress: Progress | None
) -> RangeResult:
    """Play the ``n`` sessions of a job. This is the way in to the engines.

    :param length: About how many events a session has, added up over the entries.
    :param workers: As for :func:`worker_pool`.
    """
    pool = worker_pool(workers)
    if progress:
        progress = _capped_progress(progress, n)

    def play(job: Job) -> RangeResult:
        if pool is None:
            return play_range(job, 0, n, progress)
        return _merge(_play_in_tasks(job, n, length, pool, progress))

    return with_fallback(job, n, play, progress, uses_workers=pool is not None)


def worker_pool(workers: int | None) -> "WorkerPool | None":
    """The pool of workers for a run, or ``None`` if this process is to play alone.

    :param workers: How many, or -1 for one on each core. ``None`` leaves it to joblib's settings.
    :raises BadValue: If it is none of those.
    """
    if workers not in (None, -1):
        workers = whole(workers, "workers, if not -1,", 1)
    if workers == 1:
        return None
    # Nobody can have configured joblib without importing it.
    if workers is None and "joblib" not in sys.modules:
        return None

    # joblib is slow to import, so wait until it is needed.
    from casino._engine.workers.pool import WorkerPool

    pool = WorkerPool(workers)
    if pool.count > 1 or pool.is_cluster:
        return pool
    return None


def _capped_progress(progress: Progress, n: int) -> Progress:
    """Report ``n`` sessions at most, even if the run starts again at the table."""
    unreported = n

    def report(count: int) -> None:
        nonlocal unreported
        if unreported:
            count = min(count, unreported)
            progress(count)
            unreported -= count

    return report


def _play_in_tasks(
    job: Job, n: int, length: int, pool: "WorkerPool", progress: Progress | None
) -> Iterator[RangeResult]:
    """Give the pool equal ranges of sessions, and yield their results in order."""
    events_in_a_task = _EVENTS_IN_A_TABLE_TASK if job.engine == "table" else _EVENTS_IN_A_FAST_TASK
    if progress is not None:
        events_in_a_task //= _SMALLER_WITH_PROGRESS
    tasks_per_worker = ceil(Fraction(n * length, pool.count * events_in_a_task))
    tasks = min(pool.count * tasks_per_worker, n)

    boundaries = (n * task // tasks for task in range(tasks + 1))
    for result in pool.share(partial(play_range, job), pairwise(boundaries)):
        if progress is not None:
            progress(result.records[0].aggregate.n)
        yield result


def _merge(results: Iterator[RangeResult]) -> RangeResult:
    """Join the results of consecutive ranges into one."""
    records, products, engine, numba_error = next(results)
    for result in results:
        products.update(result.products)
        for record, later_record in zip(records, result.records, strict=True):
            record.merge(later_record)
        engine = slowest(engine, result.engine)
        numba_error = numba_error or result.numba_error
    return RangeResult(records, products, engine, numba_error)
