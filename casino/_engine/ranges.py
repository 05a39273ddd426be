"""Playing a range of sessions in this process, and adding up their figures."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple, Protocol, TypeAlias

from casino._engine.adaptive import AdaptiveEngine
from casino._engine.chain.engine import loop_for
from casino._engine.compiled import BrokenNumba, NoNumba
from casino._engine.job import Job, RunRecord, StrategyEntry
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.stake_ranges import StakeRanges
from casino._engine.stream import BLOCK, spans
from casino._engine.table import TableEngine
from casino._stats.aggregate import Aggregate, Batch, dot
from casino.core._notices import gathering
from casino.core.session import Stops

#: Called with the number of sessions that have just finished.
Progress: TypeAlias = Callable[[int], object]

_SLOWEST_FIRST = ("table", "numpy", "numba")


class Runner(Protocol):
    """Plays one entry for a whole run: a ``TableEngine`` alone, or an ``AdaptiveEngine``.

    Its name, width, misses and ``play`` mean what they do in an ``Engine``.
    """

    freezer: StrategyFreezer
    seen: StakeRanges
    width: int

    @property
    def name(self) -> str: ...

    @property
    def misses(self) -> int: ...

    def play(self, first: int, count: int) -> Batch: ...

    def complete_record(self, record: RunRecord) -> None: ...


class RangeResult(NamedTuple):
    """The results of a range of sessions."""

    #: One for each entry.
    records: list[RunRecord]
    #: For each pair of entries, the sum of the products of their final bankrolls.
    #: A comparison needs it for the covariance of the two.
    products: Counter[tuple[int, int]]
    #: The name of the engine that played.
    engine: str
    #: Why numba did not play, if it was chosen and is installed.
    numba_error: str | None


def slowest(*engines: str) -> str:
    """The engine to report for a run in which entries or workers used different engines."""
    return min(engines, key=_SLOWEST_FIRST.index)


def play_range(
    job: Job,
    first: int,
    last: int,
    progress: Progress | None = None,
    make_adaptive: Callable[[Job, StrategyEntry, int], AdaptiveEngine] = AdaptiveEngine,
) -> RangeResult:
    """Play the sessions from ``first`` up to but not including ``last``, for every entry.

    :param make_adaptive: Gives the engine for an entry, unless the job asks for the table.
    """
    job, numba_error = _without_unusable_numba(job)
    runners: list[Runner] = []
    for entry in job.entries:
        if job.engine == "table":
            runners.append(TableEngine(job, entry))
        else:
            runners.append(make_adaptive(job, entry, last - first))
    result = play_range_with(runners, job, first, last, progress)
    return result._replace(numba_error=numba_error)


def play_range_with(
    runners: Sequence[Runner], job: Job, first: int, last: int, progress: Progress | None
) -> RangeResult:
    """Like :func:`play_range`, given a runner for each entry."""
    records = []
    for entry, runner in zip(job.entries, runners, strict=True):
        stops = Stops.of(job.game, entry.session)
        records.append(RunRecord(Aggregate(stops), runner.seen))
    products: Counter[tuple[int, int]] = Counter()

    for start, count in spans(first, last, BLOCK):
        batches = _play_block(runners, records, start, count, progress)
        for record, batch in zip(records, batches, strict=True):
            record.aggregate.add(batch)
            if job.per_session:
                record.batches.append(batch.packed())
        for one, other in combinations(range(len(batches)), 2):
            products[one, other] += dot(batches[one].final, batches[other].final)

    for runner, record in zip(runners, records, strict=True):
        _complete_record(runner, record)
    engine = slowest(*(runner.name for runner in runners))
    return RangeResult(records, products, engine, numba_error=None)


def _play_block(
    runners: Sequence[Runner],
    records: list[RunRecord],
    first: int,
    count: int,
    progress: Progress | None,
) -> list[Batch]:
    """Play some sessions that lie in one block of the stream. Returns a batch for each runner."""
    pieces: list[list[Batch]] = [[] for _ in runners]
    for start, size in spans(first, first + count, runners[0].width):
        for runner, record, its_pieces in zip(runners, records, pieces, strict=True):
            with gathering() as notices:
                its_pieces.append(runner.play(start, size))
            record.warnings.update(notices)
        if progress is not None:
            progress(size)
    return [Batch.join(its_pieces) for its_pieces in pieces]


def _complete_record(runner: Runner, record: RunRecord) -> None:
    # The misses are read first, since checking a fast engine may add to them.
    record.misses = runner.misses
    # The check repeats plays whose warnings are already in the record, so drop its own.
    with gathering():
        runner.complete_record(record)
    record.outside_change = runner.freezer.outside.changed()
    record.warnings.update(runner.freezer.warnings())


def _without_unusable_numba(job: Job) -> tuple[Job, str | None]:
    """Change an automatic job to NumPy if numba cannot be used. Each process asks for itself.

    :returns: The job, and what is wrong with numba if it is installed but does not work.
    :raises NoNumba: If the user asked for numba by name, and it cannot be used.
    """
    if job.engine != "numba":
        return job, None
    try:
        loop_for(job)
    except NoNumba as error:
        if not job.automatic:
            raise
        message = str(error) if isinstance(error, BrokenNumba) else None
        return job._replace(engine="numpy"), message
    return job, None
