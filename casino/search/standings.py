"""The result of ``sweep``: the points in order, as a report, as columns and as plain values."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import isnan, nan
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino._report import render, session_report
from casino._report.printable import Block, Columns, Printable, text_of
from casino._stats.estimate import with_error
from casino._stats.figures import FIGURES
from casino._stats.ranking import Ordering, Score
from casino.core._saving import files
from casino.core.frozen import FrozenDict
from casino.core.money import whole
from casino.core.options import choice
from casino.search.points import Measurement, Point, PointResult, points_of, scores_of
from casino.search.values import as_cell, as_column, as_json, point_text, value_text
from casino.sim import Estimate

# The figures that the report shows beside the ranked one.
_OTHER_FIGURES = "net", "p_profit", "p_ruin", "p_target", "mean_events"
# The report gives at most this many different errors.
_MOST_FAILURES = 3


class Recount(NamedTuple):
    """A sweep's sample, and what its winner did on fresh dice."""

    #: The number of sessions at each point.
    n: int
    #: The seed of the sweep, and the seed of the fresh dice.
    seed: int
    fresh_seed: int
    #: The winner's figure on the fresh dice.
    again: Estimate
    warnings: tuple[str, ...]


class Sweep(Printable):
    """A run of :func:`sweep`. A **point** is a dict, with a value for each name that varied."""

    def __init__(
        self,
        vary: Mapping[str, tuple[Any, ...]],
        order: Ordering,
        results: Sequence[PointResult],
        recount: Recount | None,
        asked: render.Rows,
    ) -> None:
        """``asked`` says what the question was at the best point."""
        measurements = [result for result in results if isinstance(result, Measurement)]
        scores = scores_of(results)
        if recount is not None:
            # A figure with no standard error of its own is taken to be as noisy as the winner's.
            for index, score in scores.items():
                if isnan(score.stderr):
                    scores[index] = score._replace(stderr=recount.again.stderr)

        self._points = points_of(vary)
        self._order = order
        self._recount = recount
        self._asked = asked
        self._has_target = any(measurement.has_target for measurement in measurements)
        # The indexes of the points that were measured, from the best to the worst.
        self._ranked = order.ranked(scores)
        self._table = _tabulate(results, scores, self._ranked, order)
        winner = self._ranked[0]

        #: The values that were tried, by name.
        self.vary: Mapping[str, tuple[Any, ...]] = FrozenDict(vary)
        #: The name of the figure that was ranked.
        self.by: str = order.name
        #: Whether the least of it was the best.
        self.lowest: bool = order.lowest
        #: The number of sessions at each point: ``None`` if they were solved.
        self.n: int | None = None if recount is None else recount.n
        #: The seed that repeats this sweep: ``None`` if it was solved.
        self.seed: int | None = None if recount is None else recount.seed
        #: The best point.
        self.best: dict[str, Any] = self._points[winner]
        #: Its figure, which is flattered if it was sampled: the best of many was also lucky.
        self.value: float = scores[winner].value
        #: Its figure on fresh dice, which is the one to quote: ``None`` if it was solved.
        self.again: Estimate | None = None if recount is None else recount.again
        #: Why the winner's figures may mislead, in plain sentences. As a rule there are none.
        self.warnings: tuple[str, ...] = _distinct_warnings(recount, measurements)

    @property
    def ranking(self) -> list[dict[str, Any]]:
        """The points that were measured, from the best to the worst."""
        return [self._points[index] for index in self._ranked]

    @property
    def ties(self) -> list[dict[str, Any]]:
        """The other points that cannot be told from the best, in order.

        Nineteen times in twenty, or more, the one that is truly the best is :attr:`best` or is
        among them.
        """
        is_tied = self._table["tied"]
        return [self._points[index] for index in self._ranked[1:] if is_tied[index]]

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
        name = choice(column, "column", self._table)
        return self._table[name].reshape(shape).copy()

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
        again = None
        if self._recount is not None:
            again = {**self._recount.again.to_dict(), "seed": self._recount.fresh_seed}
        failed = [{"point": _plain(point), "error": error} for point, error in self.failed]
        return {
            "method": "exact" if self._recount is None else "simulate",
            "n": self.n,
            "seed": self.seed,
            "by": self.by,
            "lowest": self.lowest,
            "best": _plain(self.best),
            "value": session_report.finite_or_none(self.value),
            "again": again,
            "warnings": list(self.warnings),
            "rows": [self._row_dict(rank, index) for rank, index in enumerate(self._ranked, 1)],
            "failed": failed,
        }

    def _row_dict(self, rank: int, index: int) -> dict[str, Any]:
        row: dict[str, Any] = {"point": _plain(self._points[index])}
        for name, column in self._table.items():
            if isinstance(column[index], float):
                row[name] = session_report.finite_or_none(float(column[index]))
        row["rank"] = rank
        row["tied"] = bool(self._table["tied"][index])
        return row

    def to_text(self, top: int = 10) -> str:
        """The report that ``print`` gives.

        :param top: How many rows to show, from the best.
        :returns: Its lines, with no newline at the end.
        :raises BadValue: If ``top`` is not a whole number from 1.
        """
        return text_of(self._blocks(whole(top, "top", 1)))

    def _blocks(self, top: int = 10) -> list[Block]:
        return [self._heading(), Columns(self._leaders(top)), self._notes()]

    def _heading(self) -> render.Rows:
        sizes = " by ".join(f"{len(values):,} of {name}" for name, values in self.vary.items())
        rows = [("Points", f"{len(self._points):,}: {sizes}")]
        if self._recount is None:
            rows.append(("Method", "exact"))
        else:
            rows.append(("Sessions", f"{self.n:,} at each point, all with seed {self.seed}"))
        rows.append(("Ranked by", str(self._order)))
        return rows

    def _leaders(self, top: int) -> list[list[str]]:
        """The table of the best few points. It is built by columns, each starting with a title."""
        order = self._order
        table = self._table
        indexes = self._ranked[:top]

        ranks = ["Rank"]
        for rank, index in enumerate(indexes, 1):
            ties_with_best = rank > 1 and table["tied"][index]
            ranks.append(f"{rank} =" if ties_with_best else str(rank))
        columns = [ranks]
        for name in self.vary:
            values = [value_text(self._points[index][name]) for index in indexes]
            columns.append([name, *values])
        columns.append([order.title, *map(order.show, table["value"][indexes])])
        if self._recount is not None:
            columns.append(["±", *map(order.show, table["stderr"][indexes])])
        for name in _OTHER_FIGURES:
            if name == self.by or (name == "p_target" and not self._has_target):
                continue
            figure = FIGURES[name]
            values = [format(value, figure.form) for value in table[name][indexes]]
            columns.append([figure.title, *values])
        return [list(row) for row in zip(*columns, strict=True)]

    def _notes(self) -> render.Rows:
        """What goes below the table."""
        notes = [("Best", f"{point_text(self.best)}: {self._order.show(self.value)}")]
        notes += self._asked
        if self._recount is not None and not isnan(self._recount.again):
            again = with_error(self._recount.again, self._order.form)
            seed = self._recount.fresh_seed
            notes.append(("On fresh dice", f"{again} with seed {seed}: the figure to quote"))

        ties = len(self.ties)
        others = len(self._ranked) - 1
        if ties:
            notes.append(("Ties (=)", f"{ties:,} of the other {others:,} cannot be told from it"))
        elif others:
            notes.append(("Ties (=)", "none: every other point is worse"))
        notes += [("Warning", sentence) for sentence in self.warnings]

        label = "Failed"
        for line in self._failures():
            notes.append((label, line))
            label = ""
        return notes

    def _failures(self) -> list[str]:
        """A line for each of the first few errors, and a count of the points with other errors."""
        points_by_error = defaultdict(list)
        for point, error in self.failed:
            points_by_error[error].append(point)
        errors = list(points_by_error.items())

        lines = []
        for error, points in errors[:_MOST_FAILURES]:
            where = point_text(points[0])
            if len(points) > 1:
                where += f" and {len(points) - 1:,} more"
            lines.append(f"{where}: {error}")
        not_shown = sum(len(points) for _, points in errors[_MOST_FAILURES:])
        if not_shown:
            lines.append(f"and {not_shown:,} more, for other reasons")
        return lines


def _tabulate(
    results: Sequence[PointResult], scores: Mapping[int, Score], ranked: list[int], order: Ordering
) -> dict[str, NDArray[Any]]:
    """The columns of results, with an entry for each point. A failed point's figures are nan."""
    # Each numeric column, by the indexes of the points that were measured.
    numbers: dict[str, dict[int, float]] = defaultdict(dict)
    best = scores[ranked[0]]
    tied = np.zeros(len(results), bool)
    for rank, index in enumerate(ranked, 1):
        score = scores[index]
        numbers["rank"][index] = rank
        numbers["value"][index] = score.value
        numbers["stderr"][index] = score.stderr
        tied[index] = order.tied(best, score, rivals=len(ranked) - 1)

    errors = []
    for index, result in enumerate(results):
        if isinstance(result, Measurement):
            errors.append("")
            for name, value in result.figures.items():
                numbers[name][index] = value
        else:
            errors.append(result)

    table = {}
    for name, by_index in numbers.items():
        table[name] = np.array([by_index.get(index, nan) for index in range(len(results))])
    table["tied"] = tied
    table["error"] = np.array(errors, object)
    return table


def _distinct_warnings(recount: Recount | None, measurements: list[Measurement]) -> tuple[str, ...]:
    """The winner's warnings, and then those of the runs, with no repeats."""
    warnings: list[str] = []
    if recount is not None:
        warnings += recount.warnings
    warnings += [each.warning for each in measurements if each.warning]
    return tuple(dict.fromkeys(warnings))


def _plain(point: Point) -> Point:
    """A point as JSON can hold it."""
    return {name: as_json(value) for name, value in point.items()}
