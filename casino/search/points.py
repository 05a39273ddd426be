"""The points of a sweep: listing them, asking the question at each, and measuring it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from math import isnan, prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from casino import exact
from casino._engine.adaptive import likely_length
from casino._engine.job import Contender, Job
from casino._engine.series import Series, kind_of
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
Question: TypeAlias = Callable[..., tuple[Game, AnyStrategy, Session]]

MOST_POINTS = 100_000
# Past this, a point's sessions are kept only for a function that may want them.
_MOST_PAIRED = 2_000_000


def checked_values(vary: Mapping[str, Iterable[Any]]) -> dict[str, tuple[Any, ...]]:
    if not (isinstance(vary, Mapping) and vary and all(isinstance(name, str) for name in vary)):
        raise BadValue(f"give the values by name, as in {{'stake': [10, 25]}}, not {quote(vary)}")
    listed = {}
    for name, values in vary.items():
        if isinstance(values, str | bytes) or not isinstance(values, Iterable):
            raise BadValue(f"give a list of values for {quote(name)}, not {quote(values)}")
        # A NumPy array's own numbers are neither ints nor JSON.
        plain = (each.item() if isinstance(each, np.generic) else each for each in values)
        listed[name] = tuple(islice(plain, MOST_POINTS + 1))
        if not listed[name]:
            raise BadValue(f"there are no values for {quote(name)}")
    if prod(map(len, listed.values())) > MOST_POINTS:
        raise BadValue(f"a sweep takes at most {MOST_POINTS:,} points: vary less, in larger steps")
    return listed


def points_of(vary: Mapping[str, Sequence[Any]]) -> list[Point]:
    """Every combination, with the last name changing fastest."""
    return [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]


class Row(NamedTuple):
    """What is kept of a point that was measured."""

    score: Score
    figures: dict[str, float]
    has_target: bool
    #: What was amiss with the run itself, in a sentence.
    amiss: str | None


class Survey(NamedTuple):
    """All that a process needs to measure any of the points.

    The question is asked afresh for each use, so that no game or strategy is held for long.
    """

    question: Question
    points: list[Point]
    rule: Scorer
    #: The sessions at each point, or ``None`` to solve it.
    n: int | None
    seed: int
    engine: str

    def ask(self, place: int) -> tuple[Game, Contender]:
        asked: Any = self.question(**self.points[place])
        if not (isinstance(asked, tuple | list) and len(asked) == 3):
            raise BadValue(
                f"the question must return (game, strategy, session), not {quote(asked)}"
            )
        game, strategy, session = asked
        Stops.of(game, session)
        return game, Contender(checked(strategy), session)

    def in_order(self) -> list[tuple[int, int]]:
        """The place of each point, next to those that can share an engine, and their group."""
        groups: dict[object, list[int]] = defaultdict(list)
        stops = set()
        for place in range(len(self.points)):
            kind = None
            # Its error is reported when its turn comes.
            with suppress(Exception):
                game, contender = self.ask(place)
                stops.add(Stops.of(game, contender.session))
                kind = kind_of(game, contender)
            groups[kind].append(place)
        if stops:
            self.rule.check(stops)
        return [(place, group) for group, places in enumerate(groups.values()) for place in places]

    def measure(self, turns: Sequence[tuple[int, int]]) -> Iterator[tuple[int, Row | str]]:
        """For each of these points: its place, and its row or else why it has none."""
        series, sizes = Series(), Counter(group for _, group in turns)
        for place, group in turns:
            try:
                yield place, self._row(place, series, sizes[group])
            except Exception as error:
                ours = isinstance(error, CasinoError)
                yield place, str(error) if ours else f"{type(error).__name__}: {error}"
        series.forget()

    def measure_all(self, *turns: tuple[int, int]) -> list[tuple[int, Row | str]]:
        return list(self.measure(turns))

    def play(
        self, place: int, series: Series, runs: int, *, is_winner: bool = False
    ) -> tuple[Results, str | None]:
        """A point's results, with anything that was amiss."""
        assert self.n is not None
        game, contender = self.ask(place)
        length = likely_length(Stops.of(game, contender.session))
        engine = choose_engine(self.engine, self.n * len(self.points), length)
        per_session = callable(self.rule.by) or self.n <= _MOST_PAIRED
        job = Job(game, (contender,), self.seed, engine, self.engine == "auto", per_session)
        (record,), _, engine, fault = series.play(job, self.n, runs)
        if is_winner:
            check_guards(job, contender, record)
        amiss = min(record.warnings, default=fault and f"{fault}, so the numpy engine ran.")
        return Results(job._replace(engine=engine), contender, record), amiss

    def _row(self, place: int, series: Series, runs: int) -> Row:
        found: Any
        if self.n is None:
            game, contender = self.ask(place)
            with gathering():
                found = exact.solve(game, *contender)
            amiss = min(found.warnings, default=None)
        else:
            found, amiss = self.play(place, series, runs)
        score = self.rule.score(found, sampled=self.n is not None)
        if isnan(score.value):
            raise CasinoError(f"its {self.rule.order.name} is undefined")
        figures = {
            name: float(figure.read(found, sampled=self.n is not None))
            for name, figure in FIGURES.items()
            if figure.solvable or self.n is not None
        }
        return Row(score, figures, found.session.target is not None, amiss)
