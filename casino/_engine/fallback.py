"""When a run goes to the table, and what the user is told.

The fast engines call a strategy once for each situation, which is right only if its memory is all
in ``self``. So the first events are played at the table, and what its code can reach outside
``self`` is compared before and after. It is compared again at the end. Any change counts.
"""

from collections.abc import Callable

from casino._engine import slow_reasons
from casino._engine.chain.arrays import TooRich
from casino._engine.job import Job
from casino._engine.memory import faults
from casino._engine.memory.faults import NeedsTable, PlaysDiffer
from casino._engine.ranges import Played, Progress, play_on
from casino._engine.table import TableEngine
from casino.core.strategy import describe


def with_fallback(
    job: Job,
    n: int,
    play: Callable[[Job], Played],
    progress: Progress | None = None,
    *,
    is_shared: bool = False,
    is_known: bool = False,
) -> Played:
    """``play`` a job of ``n`` sessions, or else play it at the table.

    ``is_shared`` says that ``play`` uses workers. ``is_known`` says that an earlier run has
    looked at the strategy's first events.
    """
    if job.engine != "table" and not job.automatic:
        return _warned(job, play(job), faults.changed_by_trials)
    tables = [TableEngine(job, contender) for contender in job.contenders]

    def here_at_the_table(why: str | None) -> Played:
        for table in tables:
            table.job = job._replace(why_table=why if job.automatic else job.why_table)
        return play_on(tables, job, 0, n, progress)

    changes = [] if is_known else [table.look_ahead(n) for table in tables]
    if any(changes) or (job.engine == "table" and not is_shared):
        return _warned(job, here_at_the_table(slow_reasons.OUTSIDE), faults.changed_at_table)
    try:
        played = _play_or_share_at_the_table(job, play)
    except PlaysDiffer as difference:
        played = here_at_the_table(slow_reasons.PLAYS_DIFFER)
        for record, table in zip(played.records, tables, strict=True):
            if table.freezer.name == difference.strategy:
                record.warnings.add(difference.as_warning())
        return _warned(job, played, faults.changed_late)
    changes = [
        record.changed or table.freezer.outside.changed()
        for record, table in zip(played.records, tables, strict=True)
    ]
    if any(changes):
        played = here_at_the_table(slow_reasons.OUTSIDE)
        for record, where in zip(played.records, changes, strict=True):
            record.changed = where or record.changed
    return _warned(job, played, faults.changed_late)


def _play_or_share_at_the_table(job: Job, play: Callable[[Job], Played]) -> Played:
    """A strategy that is sound, but cannot be tabulated, may still be shared among workers."""
    try:
        return play(job)
    except TooRich:
        why = slow_reasons.TOO_RICH
    except NeedsTable as error:
        why = slow_reasons.GAMBLES.format(error.cause)
    return play(job._replace(engine="table", why_table=why))


def _warned(job: Job, played: Played, sentence: Callable[[str, str], str]) -> Played:
    """The same, with a warning for each contender that has changed something outside itself."""
    for record, contender in zip(played.records, job.contenders, strict=True):
        if record.changed:
            record.warnings.add(sentence(describe(contender.strategy), record.changed))
    return played
