"""``sweep``: measure a question at many points, rank them, and measure the winner again.

A **question** is a function that returns a game, a strategy and a session. A **point** is one
combination of its arguments.
"""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from math import isnan, nan
from typing import Any

import numpy as np

from casino._engine.engine_cache import EngineCache
from casino._engine.ranges import Progress
from casino._engine.workers.sharing import worker_pool
from casino._report.session_report import session_text
from casino._stats.estimate import normal
from casino._stats.figures import FIGURES
from casino._stats.ranking import By, Scorer
from casino.core import CasinoError
from casino.core.errors import BadValue, quote
from casino.core.options import choice
from casino.core.strategy import describe
from casino.search.points import (
    PointResult,
    Question,
    SweepJob,
    checked_values,
    points_of,
    scores_of,
)
from casino.search.standings import Recount, Sweep
from casino.search.values import point_text
from casino.sim import Results
from casino.sim.run import MOST_SESSIONS_KEPT, checked_sample

# A figure with no standard error of its own gets one from this many runs of the winner.
_REPEATS = 12


def sweep(
    question: Question,
    vary: Mapping[str, Iterable[Any]],
    by: By = "net",
    n: int = 10_000,
    seed: int | None = None,
    *,
    lowest: bool | None = None,
    method: str = "simulate",
    workers: int | None = None,
    engine: str = "auto",
    progress: Progress | None = None,
) -> Sweep:
    """Ask a question at every combination of some values, and rank the answers.

    Each point has the figures that :func:`~casino.sim.simulate` gives it with this seed. One that
    raises an error is reported in :attr:`Sweep.failed`, and the rest go on.

    >>> from casino import roulette, search
    >>> from casino.core import Session
    >>> from casino.core.progressions import Flat
    >>> def question(stake):
    ...     return roulette.Game(), Flat("red", stake), Session(bankroll=100, target=200)
    >>> search.sweep(question, {"stake": [25, 50, 100]}, by="p_target", method="exact").best
    {'stake': 100}

    :param question: Takes a value for each name in ``vary``, and returns
        ``(game, strategy, session)``. It is called more than once for a point.
    :param vary: The values to try, by name: up to 100,000 combinations.
    :param by: What to rank by. The highest is best of ``"net"``, ``"mean"``, ``"median"``,
        ``"p_profit"``, ``"p_target"``, ``"p_kept_target"``, ``"wagered"``, ``"events"`` and
        ``"peak"``; and the lowest of ``"p_ruin"``, ``"stdev"``, ``"edge"``, ``"loss_per_hour"``,
        ``"drawdown"`` and ``"worst_drawdown"``. Or a function, which is given a point's
        ``Results`` (its ``Answer``, if solved) and returns a number. Points share an engine,
        so the ``bets``, ``unpaid`` and ``warnings`` of that summary are not the point's own.
    :param n: How many sessions at each point.
    :param seed: The same for every point. With none, one is drawn, and reported.
    :param lowest: Whether the least is the best, if not as above. For a function, it is not.
    :param method: ``"exact"`` solves each point, and has no use for ``n``, ``seed`` or ``engine``.
    :param workers: How many processes share the points, as for :func:`~casino.sim.simulate`.
    :param engine: As for :func:`~casino.sim.simulate`.
    :param progress: Called with the number of points just finished, now and then.
    :returns: A row for each point, and the best of them.
    :raises BadValue: If an argument is out of range, or the figure cannot be had by this method.
    :raises CasinoError: If every point fails.
    """
    if not callable(question):
        raise BadValue(f"the question must be a function, not {quote(question)}")
    values = checked_values(vary)
    scorer = Scorer.of(by, lowest)
    solving = choice(method, "method", ("simulate", "exact")) == "exact"
    n, seed, engine = checked_sample(n, seed, engine)
    if solving and isinstance(scorer.by, str) and not FIGURES[scorer.by].solvable:
        raise BadValue(f"the solver does not give {scorer.by}: simulate, or rank by another figure")
    if callable(by) and n > MOST_SESSIONS_KEPT and not solving:
        raise BadValue(
            f"a function can be given at most {MOST_SESSIONS_KEPT:,} sessions, not {n:,}"
        )

    job = SweepJob(question, points_of(values), scorer, None if solving else n, seed, engine)
    results = _measure_every_point(job, workers, progress)
    scores = scores_of(results)
    if not scores:
        raise CasinoError(f"every point failed. At {point_text(job.points[0])}: {results[0]}")

    winner = scorer.order.ranked(scores)[0]
    game, (strategy, session) = job.ask(winner)
    asked = [("", str(game)), ("", describe(strategy)), ("", session_text(session))]
    recount = None if solving else _recount(job, winner)
    return Sweep(values, scorer.order, results, recount, asked)


def _measure_every_point(
    job: SweepJob, workers: int | None, progress: Progress | None
) -> list[PointResult]:
    """The result of each point, in the order of the points."""
    pool = worker_pool(workers)
    schedule = job.schedule()
    batches: Iterable[list[tuple[int, PointResult]]]
    if pool is None:
        batches = ([result] for result in job.measure(schedule))
    else:
        # Each task builds its own engines, so few tasks are best. But progress is shown only when
        # a task finishes, and that needs more of them.
        tasks_per_worker = 2 if progress is None else 5
        task_count = min(pool.count * tasks_per_worker, len(schedule))
        bounds = [len(schedule) * task // task_count for task in range(task_count + 1)]
        tasks = (tuple(schedule[start:end]) for start, end in pairwise(bounds))
        batches = pool.share(job.measure_all, tasks)

    by_index: dict[int, PointResult] = {}
    for batch in batches:
        by_index.update(batch)
        if progress is not None:
            progress(len(batch))
    return [by_index[index] for index in range(len(by_index))]


def _recount(job: SweepJob, winner: int) -> Recount:
    """Play the winner again, on dice that had no part in choosing it."""
    assert job.n is not None
    fresh_seed, *more_seeds = np.random.SeedSequence(job.seed).generate_state(_REPEATS).tolist()
    engine_cache = EngineCache()

    def play(seed: int, *, is_winner: bool = False) -> Results:
        results, _ = job._replace(seed=seed).simulate(winner, engine_cache, 1, is_winner=is_winner)
        return results

    value = nan
    stderr = nan
    warnings: tuple[str, ...] = ()
    try:
        # First play the sweep's own seed again, only for its warnings. The engine that the points
        # shared cannot tell which rare results this one point missed.
        warnings = play(job.seed, is_winner=True).summary().warnings
        engine_cache.forget()
        fresh = play(fresh_seed)
        if not warnings:
            warnings = fresh.summary().warnings
        value, stderr, _ = job.scorer.score(fresh, sampled=True)
        if isnan(stderr) and job.n > 1:
            repeats = [job.scorer.score(play(seed), sampled=True).value for seed in more_seeds]
            with np.errstate(invalid="ignore"):
                stderr = float(np.std([value, *repeats], ddof=1))
    except Exception as error:
        warnings += (f"It could not be measured again: {error}",)
    engine_cache.forget()
    return Recount(job.n, job.seed, fresh_seed, normal(value, stderr), warnings)
