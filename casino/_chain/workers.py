"""Sharing a run out among processes, and putting their records together."""

import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from math import ceil

from casino._chain.arrays import TooRich
from casino._chain.engines import Job, Played, play_elsewhere, play_range
from casino._chain.probe import NeedsTable
from casino._chain.walk import NothingRepeats
from casino.core.money import whole
from casino.core.session import Stops

Progress = Callable[[int], object]


def likely_length(stops: Stops) -> int:
    """A guess, for choosing an engine and for sizing tasks."""
    by_money = None if stops.target is None and stops.floor is None else 10_000
    return min(filter(None, (stops.events, stops.hands and 10 * stops.hands, by_money)))


def play_all(
    job: Job, n: int, length: int, workers: int | None, progress: Progress | None
) -> tuple[Job, Played]:
    """Play ``n`` sessions. The job comes back too, since the table may have taken it over."""
    try:
        return job, _gather(job, n, length, workers, progress)
    except (TooRich, NothingRepeats, NeedsTable):
        if not job.automatic:
            raise
    job = job._replace(engine="table")
    return job, _gather(job, n, length, workers, progress)


def _gather(
    job: Job, n: int, length: int, workers: int | None, progress: Progress | None
) -> Played:
    parts = _share_out(job, n, length, workers, progress)
    records, products = next(parts)
    for others, more in parts:
        products.update(more)
        for record, other in zip(records, others, strict=True):
            record.merge(other)
    return Played(records, products)


def _share_out(
    job: Job, n: int, length: int, workers: int | None, progress: Progress | None
) -> Iterator[Played]:
    if workers not in (None, -1):
        workers = whole(workers, "workers, if not -1,", 1)
    # Nobody can have configured joblib without importing it.
    if workers == 1 or (workers is None and "joblib" not in sys.modules):
        yield play_range(job, 0, n, progress)
        return

    import joblib

    with joblib.Parallel(n_jobs=workers, batch_size=1, return_as="generator") as parallel:
        count = joblib.effective_n_jobs(workers)
        if count == 1:
            yield play_range(job, 0, n, progress)
            return
        # Each task fills a chain of its own, so tasks are few: some seconds of work each.
        per_task = 1_000_000 if job.engine == "table" else 2_000_000_000
        # Only a finished task moves a progress bar.
        if progress is not None:
            per_task //= 5
        tasks_each = ceil(Fraction(n * length, count * per_task))
        tasks = min(count * tasks_each, n)
        ranges = pairwise(n * task // tasks for task in range(tasks + 1))
        for part in parallel(joblib.delayed(play_elsewhere)(job, *each) for each in ranges):
            if progress is not None:
                progress(part.records[0].tally.n)
            yield part
