"""The points of a sweep: listing them, and measuring the user's question at each.

A **point** is one combination of the values that vary. The **question** is the user's function,
which turns a point into a game, a strategy and a session.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from math import isnan, prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from casino import exact
from casino._engine.adaptive import likely_length
from casino._engine.engine_cache import EngineCache, engine_key
from casino._engine.job import Job, StrategyEntry
from casino._stats.figures import FIGURES
from casino._stats.ranking import Score, Scorer
from casino.core import CasinoError, Game, Session
from casino.core._notices import gathering
from casino.core.errors import BadValue, quote
from casino.core.session import Stops
from casino.core.strategy import AnyStrategy, checked
from casino.sim import Results
from casino.sim.run import check_guards, choose_engine

#: A value for each of the names that vary.
Point: TypeAlias = dict[str, Any]
#: Takes a point as keyword arguments.
Question: TypeAlias = Callable[..., tuple[Game, AnyStrategy, Session]]

MOST_POINTS = 100_000
# With more sessions than this, each one's result is kept only if the ranking is by a function.
_MOST_PAIRED = 2_000_000


def checked_values(vary: Mapping[str, Iterable[Any]]) -> dict[str, tuple[Any, ...]]:
    """The user's ``vary`` argument, checked, with each name's values in a tuple."""
    is_by_name = isinstance(vary, Mapping) and all(isinstance(name, str) for name in vary)
    if not is_by_name or not vary:
        raise BadValue(f"give the values by name, as in {{'stake': [10, 25]}}, not {quote(vary)}")
    listed = {}
    for name, values in vary.items():
        if isinstance(values, str | bytes) or not isinstance(values, Iterable):
            raise BadValue(f"give a list of values for {quote(name)}, not {quote(values)}")
        # The values may have no end, so take only enough to show that they are too many.
        listed[name] = tuple(_as_python(value) for value in islice(values, MOST_POINTS + 1))
        if not listed[name]:
            raise BadValue(f"there are no values for {quote(name)}")
    if prod(len(values) for values in listed.values()) > MOST_POINTS:
        raise BadValue(f"a sweep takes at most {MOST_POINTS:,} points: vary less, in larger steps")
    return listed


def _as_python(value: Any) -> Any:
    """Unwrap a NumPy number, which is not an ``int`` and cannot be written as JSON."""
    return value.item() if isinstance(value, np.generic) else value


def points_of(vary: Mapping[str, Sequence[Any]]) -> list[Point]:
    """Every combination, with the last name changing fastest."""
    return [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]


class Measurement(NamedTuple):
    """What is kept of a point that was measured."""

    score: Score
    #: Every figure that can be ranked by, by name.
    figures: dict[str, float]
    has_target: bool
    #: What was wrong with the run itself, in a sentence.
    warning: str | None


#: A point's measurement, or else the message of the error that it raised.
PointResult: TypeAlias = Measurement | str


def scores_of(results: Sequence[PointResult]) -> dict[int, Score]:
    """The score of each point that was measured, by its index."""
    return {
        index: result.score
        for index, result in enumerate(results)
        if isinstance(result, Measurement)
    }


class Scheduled(NamedTuple):
    """A point that is waiting to be measured."""

    point_index: int
    #: Points with the same number here can share an engine.
    engine_group: int


class SweepJob(NamedTuple):
    """All that a process needs to measure any of the points.

    The question is asked afresh for each use, so that no game or strategy is held for long.
    """

    question: Question
    points: list[Point]
    scorer: Scorer
    #: The number of sessions at each point, or ``None`` to solve it.
    n: int | None
    seed: int
    engine: str

    def ask(self, index: int) -> tuple[Game, StrategyEntry]:
        """Call the question at a point, and check what it returns."""
        asked: Any = self.question(**self.points[index])
        if not (isinstance(asked, tuple | list) and len(asked) == 3):
            raise BadValue(
                f"the question must return (game, strategy, session), not {quote(asked)}"
            )
        game, strategy, session = asked
        # This checks the game and the session.
        Stops.of(game, session)
        return game, StrategyEntry(checked(strategy), session)

    def schedule(self) -> list[Scheduled]:
        """All of the points, with those that can share an engine next to each other."""
        indexes_by_key: dict[object, list[int]] = defaultdict(list)
        all_stops = set()
        for index in range(len(self.points)):
            key = None
            # A point's error is reported later, when the point is measured.
            with suppress(Exception):
                game, entry = self.ask(index)
                all_stops.add(Stops.of(game, entry.session))
                key = engine_key(game, entry)
            indexes_by_key[key].append(index)
        if all_stops:
            self.scorer.check(all_stops)

        schedule = []
        for group, indexes in enumerate(indexes_by_key.values()):
            schedule += [Scheduled(index, group) for index in indexes]
        return schedule

    def measure(self, schedule: Sequence[Scheduled]) -> Iterator[tuple[int, PointResult]]:
        """Yield the index and the result of each of these points."""
        engine_cache = EngineCache()
        group_sizes = Counter(group for _, group in schedule)
        for index, group in schedule:
            try:
                yield index, self._measure_point(index, engine_cache, group_sizes[group])
            except CasinoError as error:
                yield index, str(error)
            except Exception as error:
                yield index, f"{type(error).__name__}: {error}"
        engine_cache.forget()

    def measure_all(self, *schedule: Scheduled) -> list[tuple[int, PointResult]]:
        """Like :meth:`measure`, as one task for a worker process."""
        return list(self.measure(schedule))

    def simulate(
        self, index: int, engine_cache: EngineCache, runs: int, *, is_winner: bool = False
    ) -> tuple[Results, str | None]:
        """Play a point's sessions. Return the results, and a warning if there is one.

        :param engine_cache: Keeps an engine from one point to the next.
        :param runs: How many points are expected to share that engine.
        :param is_winner: Whether to check also that the strategy's own guard hides no ruin.
        """
        assert self.n is not None
        game, entry = self.ask(index)
        length = likely_length(Stops.of(game, entry.session))
        engine = choose_engine(self.engine, self.n * len(self.points), length)
        per_session = callable(self.scorer.by) or self.n <= _MOST_PAIRED
        job = Job(game, (entry,), self.seed, engine, self.engine == "auto", per_session)
        (record,), _, engine, numba_error = engine_cache.play(job, self.n, runs)
        if is_winner:
            check_guards(job, entry, record)

        warning = min(record.warnings, default=None)
        if warning is None and numba_error:
            warning = f"{numba_error}, so the numpy engine ran."
        return Results(job._replace(engine=engine), entry, record), warning

    def _solve(self, index: int) -> tuple[exact.Answer, str | None]:
        """Solve a point. Return the answer, and a warning if there is one."""
        game, entry = self.ask(index)
        # The sweep reports the warnings itself, so they are not issued here.
        with gathering():
            answer = exact.solve(game, entry.strategy, entry.session)
        return answer, min(answer.warnings, default=None)

    def _measure_point(self, index: int, engine_cache: EngineCache, runs: int) -> Measurement:
        sampled = self.n is not None
        found: Results | exact.Answer
        if sampled:
            found, warning = self.simulate(index, engine_cache, runs)
        else:
            found, warning = self._solve(index)
        score = self.scorer.score(found, sampled=sampled)
        if isnan(score.value):
            raise CasinoError(f"its {self.scorer.order.name} is undefined")
        figures = {
            name: float(figure.read(found, sampled=sampled))
            for name, figure in FIGURES.items()
            if sampled or figure.solvable
        }
        has_target = found.session.target is not None
        return Measurement(score, figures, has_target, warning)
