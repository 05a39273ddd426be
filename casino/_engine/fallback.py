"""Sending a run to the table when a strategy cannot be tabulated, and warning the user.

The fast engines call a strategy once for each situation. That is right only if the strategy keeps
all of its memory in ``self``. So the first events of a run are played at the table, and everything
else that the strategy's code can reach is compared before and after. It is compared again at the
end of the run. Any change sends the run to the table.
"""

from collections.abc import Callable

from casino._engine import slow_reasons
from casino._engine.chain.arrays import TooRich
from casino._engine.job import Job
from casino._engine.memory import problems
from casino._engine.memory.problems import NeedsTable, PlaysDiffer
from casino._engine.ranges import Progress, RangeResult, play_range_with
from casino._engine.table import TableEngine
from casino.core.strategy import describe


def with_fallback(
    job: Job,
    n: int,
    play: Callable[[Job], RangeResult],
    progress: Progress | None = None,
    *,
    uses_workers: bool = False,
    skip_look_ahead: bool = False,
) -> RangeResult:
    """Play the ``n`` sessions of a job with ``play`` if that is sound, or else at the table.

    :param uses_workers: Whether ``play`` shares the sessions among workers.
    :param skip_look_ahead: Whether an earlier run has already tried the strategy's first events.
    """
    if job.engine != "table" and not job.automatic:
        # The user named a fast engine, so no other may take its place.
        return _warn_of_changes(job, play(job), problems.changed_by_trials)

    tables = [TableEngine(job, entry) for entry in job.entries]

    def play_at_local_tables(reason: str) -> RangeResult:
        """Play in this process, so that all the sessions see the same outside state."""
        if job.automatic:
            for table in tables:
                table.job = job._replace(why_table=reason)
        return play_range_with(tables, job, 0, n, progress)

    early_changes = []
    if not skip_look_ahead:
        early_changes = [table.look_ahead(n) for table in tables]
    # A run that asks for one table continues the sessions that the look-ahead has started.
    asks_for_one_table = job.engine == "table" and not uses_workers
    if any(early_changes) or asks_for_one_table:
        result = play_at_local_tables(slow_reasons.OUTSIDE)
        return _warn_of_changes(job, result, problems.changed_at_table)

    try:
        result = _play_or_retry_at_the_table(job, play)
    except PlaysDiffer as difference:
        result = play_at_local_tables(slow_reasons.PLAYS_DIFFER)
        for record, table in zip(result.records, tables, strict=True):
            if table.freezer.name == difference.strategy:
                record.warnings.add(difference.as_warning())
        return _warn_of_changes(job, result, problems.changed_late)

    # A worker reports a change in its record. A change in this process shows at the table.
    late_changes = [
        record.outside_change or table.freezer.outside.changed()
        for record, table in zip(result.records, tables, strict=True)
    ]
    if any(late_changes):
        result = play_at_local_tables(slow_reasons.OUTSIDE)
        for record, changed in zip(result.records, late_changes, strict=True):
            if changed:
                record.outside_change = changed
    return _warn_of_changes(job, result, problems.changed_late)


def _play_or_retry_at_the_table(job: Job, play: Callable[[Job], RangeResult]) -> RangeResult:
    """Call ``play``, and call it again with the table engine if a fast engine refuses the job.

    Such a strategy has no outside state, so ``play`` may still share it among workers.
    """
    try:
        return play(job)
    except TooRich:
        reason = slow_reasons.TOO_RICH
    except NeedsTable as error:
        reason = slow_reasons.NEEDS_TABLE.format(error.cause)
    return play(job._replace(engine="table", why_table=reason))


def _warn_of_changes(
    job: Job, result: RangeResult, make_warning: Callable[[str, str], str]
) -> RangeResult:
    """Add a warning for each strategy that changed something outside itself. Returns ``result``."""
    for record, entry in zip(result.records, job.entries, strict=True):
        if record.outside_change:
            record.warnings.add(make_warning(describe(entry.strategy), record.outside_change))
    return result
