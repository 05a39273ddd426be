"""``sweep``: one question at many points, and a second look at the winner."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from math import isnan, nan
from typing import Any

import numpy as np

from casino._engine.ranges import Progress
from casino._engine.series import Series
from casino._engine.workers.sharing import crew_of
from casino._report.report import session_text
from casino._stats.estimate import normal
from casino._stats.figures import FIGURES
from casino._stats.ranking import By, Scorer
from casino.core import CasinoError
from casino.core.errors import BadValue, quote
from casino.core.options import choice
from casino.core.strategy import describe
from casino.search.points import Question, Row, Survey, checked_values, points_of
from casino.search.standings import Recount, Sweep
from casino.search.values import point_text
from casino.sim import Results
from casino.sim.run import MOST_KEPT, checked_sample

# A figure that brings no error is given one from the spread of this many runs of the winner.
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
        ``Results`` (its ``Answer``, if solved) and returns a number. Points share what they learn,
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
    values, rule = checked_values(vary), Scorer.of(by, lowest)
    solving = choice(method, "method", ("simulate", "exact")) == "exact"
    n, seed, engine = checked_sample(n, seed, engine)
    if solving and isinstance(rule.by, str) and not FIGURES[rule.by].solvable:
        raise BadValue(f"the solver does not give {rule.by}: simulate, or rank by another figure")
    if callable(by) and n > MOST_KEPT and not solving:
        raise BadValue(f"a function can be given at most {MOST_KEPT:,} sessions, not {n:,}")

    survey = Survey(question, points_of(values), rule, None if solving else n, seed, engine)
    measured = dict(_measured(survey, workers, progress))
    outcomes = [measured[place] for place in range(len(measured))]
    scores = {place: row.score for place, row in enumerate(outcomes) if isinstance(row, Row)}
    if not scores:
        first = point_text(survey.points[0])
        raise CasinoError(f"every point failed. At {first}: {outcomes[0]}")
    winner = rule.order.ranked(scores)[0]
    game, (strategy, session) = survey.ask(winner)
    asked = [("", text) for text in (str(game), describe(strategy), session_text(session))]
    return Sweep(values, rule.order, outcomes, None if solving else _recount(survey, winner), asked)


def _measured(
    survey: Survey, workers: int | None, progress: Progress | None
) -> Iterator[tuple[int, Row | str]]:
    pool, turns = crew_of(workers), survey.in_order()
    parts: Iterable[list[tuple[int, Row | str]]]
    if pool is None:
        parts = ([each] for each in survey.measure(turns))
    else:
        # Each task learns for itself, so tasks are few; but only a finished one shows progress.
        tasks = min(pool.count * (2 if progress is None else 5), len(turns))
        ends = pairwise(len(turns) * task // tasks for task in range(tasks + 1))
        parts = pool.share(survey.measure_all, (tuple(turns[start:end]) for start, end in ends))
    for part in parts:
        yield from part
        if progress is not None:
            progress(len(part))


def _recount(survey: Survey, winner: int) -> Recount:
    """Play the winner on dice that had no part in choosing it."""
    assert survey.n is not None
    seeds = np.random.SeedSequence(survey.seed).generate_state(_REPEATS).tolist()
    series, again, stderr = Series(), nan, nan

    def play(seed: int, *, is_winner: bool = False) -> Results:
        return survey._replace(seed=seed).play(winner, series, 1, is_winner=is_winner)[0]

    warnings: tuple[str, ...] = ()
    try:
        # Only a run that starts from nothing can tell whether it has missed rare results.
        warnings = play(survey.seed, is_winner=True).summary().warnings
        series.forget()
        fresh = play(seeds[0])
        warnings = warnings or fresh.summary().warnings
        again, stderr, _ = survey.rule.score(fresh, sampled=True)
        if isnan(stderr) and survey.n > 1:
            others = [survey.rule.score(play(seed), sampled=True).value for seed in seeds[1:]]
            with np.errstate(invalid="ignore"):
                stderr = float(np.std([again, *others], ddof=1))
    except Exception as error:
        warnings += (f"It could not be measured again: {error}",)
    series.forget()
    return Recount(survey.n, survey.seed, seeds[0], normal(again, stderr), warnings)
