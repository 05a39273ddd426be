"""What a sweep found: as a report, as columns, and as plain values."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import isnan, nan
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino._report import render, report
from casino._report.printable import Block, Columns, Printable, text_of
from casino._stats.estimate import with_error
from casino._stats.figures import FIGURES
from casino._stats.ranking import Ordering
from casino.core._saving import files
from casino.core.frozen import FrozenDict
from casino.core.money import whole
from casino.core.options import choice
from casino.search.points import Point, Row, points_of
from casino.search.values import as_cell, as_column, as_json, point_text, value_text
from casino.sim import Estimate

_BESIDE = "net", "p_profit", "p_ruin", "p_target", "mean_events"
_MOST_FAILURES = 3


class Recount(NamedTuple):
    """A sweep's sample, and what its winner did on fresh dice."""

    n: int
    seed: int
    fresh_seed: int
    again: Estimate
    warnings: tuple[str, ...]


class Sweep(Printable):
    """A run of :func:`sweep`. A **point** is a dict, with a value for each name that varied."""

    def __init__(
        self,
        vary: Mapping[str, tuple[Any, ...]],
        order: Ordering,
        outcomes: Sequence[Row | str],
        recount: Recount | None,
        asked: render.Rows,
    ) -> None:
        """``asked`` says what the question was at the best point."""
        points = points_of(vary)
        rows = {place: each for place, each in enumerate(outcomes) if isinstance(each, Row)}
        scores = {place: row.score for place, row in rows.items()}
        if recount is not None:
            # A figure with no error of its own is taken to be as noisy as the winner's.
            for place, score in scores.items():
                if isnan(score.stderr):
                    scores[place] = score._replace(stderr=recount.again.stderr)
        ranked = order.ranked(scores)
        best = scores[ranked[0]]
        tied = {place for place in ranked if order.tied(best, scores[place], len(ranked) - 1)}

        #: The values that were tried, by name.
        self.vary: Mapping[str, tuple[Any, ...]] = FrozenDict(vary)
        #: The name of the figure that was ranked.
        self.by: str = order.name
        #: Whether the least of it was the best.
        self.lowest: bool = order.lowest
        #: The number of sessions at each point: ``None`` if they were solved.
        self.n: int | None = recount and recount.n
        #: The seed that repeats this sweep: ``None`` if it was solved.
        self.seed: int | None = recount and recount.seed
        #: The best point.
        self.best: dict[str, Any] = points[ranked[0]]
        #: Its figure, which is flattered if it was sampled: the best of many was also lucky.
        self.value: float = best.value
        #: Its figure on fresh dice, which is the one to quote: ``None`` if it was solved.
        self.again: Estimate | None = recount and recount.again
        #: Why the winner's figures may mislead, in plain sentences. As a rule there are none.
        self.warnings: tuple[str, ...] = tuple(
            dict.fromkeys(
                [
                    *(recount.warnings if recount else ()),
                    *(r.amiss for r in rows.values() if r.amiss),
                ]
            )
        )
        self._asked = asked
        self._points, self._order, self._recount = points, order, recount
        self._ranked, self._has_target = ranked, any(row.has_target for row in rows.values())

        ranks = {place: rank for rank, place in enumerate(ranked, 1)}
        numbers: dict[str, Mapping[int, float]] = {
            "rank": ranks,
            "value": {place: score.value for place, score in scores.items()},
            "stderr": {place: score.stderr for place, score in scores.items()},
        }
        for name in rows[ranked[0]].figures:
            numbers[name] = {place: row.figures[name] for place, row in rows.items()}
        places = range(len(points))
        self._table: dict[str, NDArray[Any]] = {
            **{
                name: np.array([each.get(k, nan) for k in places]) for name, each in numbers.items()
            },
            "tied": np.array([place in tied for place in places]),
            "error": np.array([each if isinstance(each, str) else "" for each in outcomes], object),
        }

    @property
    def ranking(self) -> list[dict[str, Any]]:
        """The points that were measured, from the best to the worst."""
        return [self._points[place] for place in self._ranked]

    @property
    def ties(self) -> list[dict[str, Any]]:
        """The other points that cannot be told from the best, in order. Nineteen times in twenty,
        or more, the one that is truly the best is :attr:`best` or is among them."""
        return [self._points[place] for place in self._ranked[1:] if self._table["tied"][place]]

    @property
    def failed(self) -> list[tuple[dict[str, Any], str]]:
        """Each point that could not be asked, played or solved, with the reason."""
        errors = zip(self._points, self._table["rank"], self._table["error"], strict=True)
        return [(point, error) for point, rank, error in errors if isnan(rank)]

    def columns(self) -> dict[str, NDArray[Any]]:
        """A row for each point, in the order of ``vary``, as ``pandas.DataFrame`` takes them.

        :returns: Each name that varied; ``rank``, from 1; the ranked ``value`` and its ``stderr``;
            each figure that can be ranked by; ``tied``, for the best and its :attr:`ties`; and
            ``error``, for a point that failed, whose figures are ``nan``. One of these that is
            also the name of something varied has ``_`` added.
        """
        columns = {name: as_column([point[name] for point in self._points]) for name in self.vary}
        for name, column in self._table.items():
            while name in columns:
                name += "_"
            columns[name] = column.copy()
        return columns

    def grid(self, column: str = "value") -> NDArray[Any]:
        """One of the results in :meth:`columns`, with an axis for each name that varied.

        :param column: Its name.
        :returns: An array in which ``[i, j]`` is for the first name's value ``i`` and the
            second's value ``j``.
        :raises BadValue: If there is no such column.
        """
        shape = [len(values) for values in self.vary.values()]
        return self._table[choice(column, "column", self._table)].reshape(shape).copy()

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write :meth:`columns`.

        :param path: The file, which is replaced if it exists.
        :raises CasinoError: If it cannot be written.
        """
        results = zip(*(column.tolist() for column in self._table.values()), strict=True)
        with files.writing_csv(path) as table:
            table.writerow(map(files.text_cell, self.columns()))
            for point, row in zip(self._points, results, strict=True):
                table.writerow(map(as_cell, [*point.values(), *row]))

    def to_dict(self) -> dict[str, Any]:
        """The winner, every row from the best to the worst, and the failures, for ``json.dumps``.

        :returns: Plain values, by name.
        """

        def plain(point: Point) -> Point:
            return {name: as_json(value) for name, value in point.items()}

        def row(rank: int, place: int) -> dict[str, Any]:
            cells = {name: column[place] for name, column in self._table.items()}
            figures = {
                k: report.defined(float(x)) for k, x in cells.items() if isinstance(x, float)
            }
            point, tied = plain(self._points[place]), bool(cells["tied"])
            return {"point": point, **figures, "rank": rank, "tied": tied}

        recount = self._recount
        return {
            "method": "simulate" if recount else "exact",
            "n": self.n,
            "seed": self.seed,
            "by": self.by,
            "lowest": self.lowest,
            "best": plain(self.best),
            "value": report.defined(self.value),
            "again": recount and {**recount.again.to_dict(), "seed": recount.fresh_seed},
            "warnings": list(self.warnings),
            "rows": [row(*each) for each in enumerate(self._ranked, 1)],
            "failed": [{"point": plain(point), "error": error} for point, error in self.failed],
        }

    def to_text(self, top: int = 10) -> str:
        """The report that ``print`` gives.

        :param top: How many rows to show, from the best.
        :returns: Its lines, with no newline at the end.
        :raises BadValue: If ``top`` is not a whole number from 1.
        """
        return text_of(self._blocks(whole(top, "top", 1)))

    def _heading(self) -> render.Rows:
        sizes = " by ".join(f"{len(values):,} of {name}" for name, values in self.vary.items())
        method = "Method", "exact"
        if self._recount:
            method = "Sessions", f"{self.n:,} at each point, all with seed {self.seed}"
        points = f"{len(self._points):,}: {sizes}"
        return [("Points", points), method, ("Ranked by", str(self._order))]

    def _top(self, top: int) -> list[list[str]]:
        order, table, places = self._order, self._table, self._ranked[:top]
        ranks = [f"{rank} =" if table["tied"][k] else str(rank) for rank, k in enumerate(places, 1)]
        columns = [["Rank", "1", *ranks[1:]]]
        columns += [
            [name, *(value_text(self._points[k][name]) for k in places)] for name in self.vary
        ]
        columns.append([order.title, *map(order.show, table["value"][places])])
        if self._recount:
            columns.append(["±", *map(order.show, table["stderr"][places])])
        for name in _BESIDE:
            if name != self.by and (name != "p_target" or self._has_target):
                figure = FIGURES[name]
                columns.append([figure.title, *(f"{x:{figure.form}}" for x in table[name][places])])
        return [list(row) for row in zip(*columns, strict=True)]

    def _notes(self) -> render.Rows:
        order, ties, others = self._order, len(self.ties), len(self._ranked) - 1
        notes = [("Best", f"{point_text(self.best)}: {order.show(self.value)}")]
        notes += self._asked
        if self._recount and not isnan(self._recount.again):
            again, seed = with_error(self._recount.again, order.form), self._recount.fresh_seed
            notes.append(("On fresh dice", f"{again} with seed {seed}: the figure to quote"))
        if ties:
            notes.append(("Ties (=)", f"{ties:,} of the other {others:,} cannot be told from it"))
        elif others:
            notes.append(("Ties (=)", "none: every other point is worse"))
        notes += [("Warning", sentence) for sentence in self.warnings]
        return notes + self._failures()

    def _failures(self) -> render.Rows:
        by_error = defaultdict(list)
        for point, error in self.failed:
            by_error[error].append(point)
        lines = []
        for error, (first, *rest) in list(by_error.items())[:_MOST_FAILURES]:
            lines.append(f"{point_text(first)}{f' and {len(rest):,} more' * bool(rest)}: {error}")
        if more := sum(map(len, list(by_error.values())[_MOST_FAILURES:])):
            lines.append(f"and {more:,} more, for other reasons")
        return [("" if index else "Failed", line) for index, line in enumerate(lines)]

    def _blocks(self, top: int = 10) -> list[Block]:
        return [self._heading(), Columns(self._top(top)), self._notes()]
