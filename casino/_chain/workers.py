"""Sharing a run out among processes, and putting their records together."""

import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import ceil
from typing import TYPE_CHECKING

from casino._chain import hindrances
from casino._chain.arrays import TooRich
from casino._chain.engines import Job
from casino._chain.probe import NeedsTable
from casino._chain.ranges import Played, play_range
from casino._chain.walk import NothingRepeats
from casino.core.money import whole

if TYPE_CHECKING:
    from casino._chain.backends import Crew

Progress = Callable[[int], object]


def play_all(
    job: Job, n: int, length: int, workers: int | None, progress: Progress | None
) -> Played:
    """Play ``n`` sessions."""
    return with_fallback(job, lambda job: _gather(job, n, length, workers, progress))


def with_fallback(job: Job, play: Callable[[Job], Played]) -> Played:
    """Play a job: at the table, if the engine was left to us and a chain will not do."""
    try:
        return play(job)
    except (TooRich, NothingRepeats, NeedsTable) as cause:
        if not job.automatic:
            raise
        why = hindrances.TOO_RICH if isinstance(cause, TooRich) else hindrances.MEMORY
        if isinstance(cause, NeedsTable):
            why = hindrances.GAMBLES.format(str(cause).rpartition(": ")[0])
    return play(job._replace(engine="table", why_table=why))


def crew_of(workers: int | None) -> "Crew | None":
    """Who is to do the work, unless it is this process alone."""
    if workers not in (None, -1):
        workers = whole(workers, "workers, if not -1,", 1)
    # Nobody can have configured joblib without importing it.
    if workers == 1 or (workers is None and "joblib" not in sys.modules):
        return None

    from casino._chain.backends import Crew

    crew = Crew(workers)
    return crew if crew.count > 1 or crew.is_cluster else None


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
    if (crew := crew_of(workers)) is None:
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
    for part in crew.share(partial(play_range, job), ranges):
        if progress is not None:
            progress(part.records[0].tally.n)
        yield part
