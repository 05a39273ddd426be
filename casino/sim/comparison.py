"""The results of several strategies that played the same events, ranked from the best."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from math import isnan
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino._report import render, session_report
from casino._report.printable import Block, Columns, PrintableAtAPace
from casino._stats.aggregate import Batch
from casino._stats.estimate import Estimate, mean_of, with_error
from casino._stats.ranking import Scorer
from casino.core import Stop
from casino.core._saving import files
from casino.core.errors import BadValue, no_such
from casino.core.money import exact
from casino.sim.results import Results, csv_rows
from casino.sim.summary import Summary, aggregate_of

_BY_NET = Scorer.of("net", None).order


class _Column(NamedTuple):
    """A column of the printed table."""

    title: str
    #: The text for each strategy, in the order of the ranking.
    cells: list[str]
    #: The figure that the column shows, if strategies can be ranked by it.
    figure: str | None = None


class Comparison(PrintableAtAPace, Mapping[str, Results]):
    """A run of :func:`compare`: a mapping of each name to its :class:`Results`."""

    # A comparison from an old pickle has no ordering of its own, and was ranked by net result.
    _order = _BY_NET

    def __init__(
        self, results: dict[str, Results], products: Mapping[tuple[int, int], int], scorer: Scorer
    ):
        self._results = results
        # For each pair of strategies, by index: the sum over the sessions of final * final.
        self._products = products
        self._order = scorer.order
        self._scores = {name: scorer.score(each, sampled=True) for name, each in results.items()}
        #: The names, from the best to the worst: by mean net result, unless ``by`` was given.
        self.ranking: tuple[str, ...] = tuple(self._order.ranked(self._scores))

    def difference(self, one: str, other: str) -> Estimate:
        """How much more ``one`` nets than ``other`` in a session.

        Sessions are paired, so luck that both share drops out of the error.

        :param one: A strategy's name.
        :param other: The name of the strategy to measure it against.
        :returns: The mean difference in currency, with its error.
        :raises BadValue: If either name is not in the comparison.
        """
        names = list(self)
        for name in one, other:
            if name not in names:
                raise BadValue(no_such("strategy in this comparison", name, names))
        first = aggregate_of(self[one].summary())
        second = aggregate_of(self[other].summary())
        if one == other:
            products = first.sums["final", "final"]
        else:
            earlier, later = sorted([names.index(one), names.index(other)])
            products = self._products[earlier, later]

        # The sum, and the sum of squares, of the difference in final equity in each session.
        total = first.sums["final"] - second.sums["final"]
        squares = first.sums["final", "final"] - 2 * products + second.sums["final", "final"]

        # A larger bankroll is not a gain, so take that head start off each difference.
        n = first.n
        head_start = first.bankroll - second.bankroll
        net_total = total - n * head_start
        net_squares = squares - 2 * head_start * total + n * head_start**2
        return mean_of(n, net_total, net_squares, exact(self[one].game.chip))

    def columns(self) -> dict[str, NDArray[Any]]:
        """Every strategy's sessions, one after another, as ``pandas.DataFrame`` takes them.

        :returns: ``strategy``, ``session``, and the arrays of :meth:`Results.columns`.
        :raises CasinoError: If the run had ``per_session=False``.
        """
        tables = []
        for name, results in self.items():
            labels = {"strategy": np.full(results.n, name), "session": np.arange(results.n)}
            tables.append(labels | results.columns())
        return {key: np.concatenate([table[key] for table in tables]) for key in tables[0]}

    def to_dict(self, pace: float | None = None) -> dict[str, Any]:
        """The summaries, and the step from each place to the next, ready for ``json.dumps``.

        :param pace: Events an hour; by default, the game's usual pace.
        :returns: Plain values, by name.
        :raises BadValue: If ``pace`` is not above 0.
        """
        return {
            "by": self._order.name,
            "lowest": self._order.lowest,
            "ranking": list(self.ranking),
            "values": {
                name: session_report.finite_or_none(self._value(name)) for name in self.ranking
            },
            "strategies": {name: self[name].summary().to_dict(pace) for name in self.ranking},
            "differences": [
                {"better": one, "worse": other, "within_error": not gap.low > 0, **gap.to_dict()}
                for one, other, gap in self._gaps()
            ],
        }

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write a row for each session of each strategy, with exact amounts.

        :param path: The file, which is replaced if it exists.
        :raises CasinoError: If it cannot be written, or the run had ``per_session=False``.
        """
        with files.writing_csv(path) as table:
            table.writerow(["strategy", "session", *Batch._fields])
            for name, results in self.items():
                cell = files.text_cell(name)
                table.writerows([cell, *row] for row in csv_rows(results))

    def __getitem__(self, name: str) -> Results:
        return self._results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def _value(self, name: str) -> float:
        """A strategy's value of the figure that is ranked."""
        # The net is read from the summary, since an old pickle has no scores.
        if self._order == _BY_NET:
            return _mean_net(self[name].summary())
        return self._scores[name].value

    def _gaps(self) -> Iterator[tuple[str, str, Estimate]]:
        """Each strategy, the next one down in the ranking, and the lead of the first."""
        for one, other in pairwise(self.ranking):
            if self._order == _BY_NET:
                yield one, other, self.difference(one, other)
            else:
                yield one, other, self._order.lead(self._scores[one], self._scores[other])

    # The printed report.

    def _blocks(self, pace: float | None = None) -> list[Block]:
        summaries = {name: self[name].summary() for name in self.ranking}
        pace = session_report.pace_of(self[self.ranking[0]].game, pace)
        return [
            self._heading(summaries, pace),
            self._table(summaries, pace),
            self._notes(summaries),
        ]

    def _heading(self, summaries: Mapping[str, Summary], pace: float) -> render.Rows:
        best = summaries[self.ranking[0]]
        noun = best.game.event_noun
        rows = [("Game", str(best.game))]
        if _share_a_session(summaries):
            rows.append(("Session", session_report.session_text(best.session)))
        rows.append(("Sessions", f"{best.n:,} with seed {best.seed}, the same {noun}s for each"))
        rows.append(("Pace", f"{pace:g} {noun}s an hour"))
        if self._order != _BY_NET:
            rows.append(("Ranked by", str(self._order)))
        return rows

    def _table(self, summaries: Mapping[str, Summary], pace: float) -> Columns:
        columns = _usual_columns(summaries, pace)
        if not any(column.figure == self._order.name for column in columns):
            cells = [self._order.show(self._value(name)) for name in self.ranking]
            columns.insert(1, _Column(self._order.title, cells))
        titles = [column.title for column in columns]
        rows = zip(*(column.cells for column in columns), strict=True)
        return Columns([titles, *rows])

    def _notes(self, summaries: Mapping[str, Summary]) -> render.Rows:
        notes = session_report.under_one_label("Bets made", _bets_made(summaries))
        if any(summary.p_stop[Stop.FLOOR] for summary in summaries.values()):
            notes.append(("Ruin", "counts the sessions that stopped at the floor"))
        if _any_kept_differs(summaries):
            notes.append(("Kept", "left with the target, once the bets that were up had run out"))

        differences = []
        for one, other, gap in self._gaps():
            lead = with_error(gap, self._order.form)
            differences.append(f"{one} leads {other} by {lead}: {_verdict(gap)}")
        notes += session_report.under_one_label("Differences", differences)

        for name, summary in summaries.items():
            notes += [("Warning", f"{name}: {sentence}") for sentence in summary.warnings]
        for name, results in self.items():
            if results.why_slow:
                notes.append(("Slow", f"{name}: {results.why_slow}"))
        return notes


def _usual_columns(summaries: Mapping[str, Summary], pace: float) -> list[_Column]:
    """The columns that the table has, whichever figure is ranked."""

    def column(title: str, cell: Callable[[Summary], str], figure: str | None = None) -> _Column:
        return _Column(title, [cell(summary) for summary in summaries.values()], figure)

    def hourly_loss(summary: Summary) -> str:
        return session_report.money_text(
            session_report.loss_per_hour(summary, summary.events, pace)
        )

    columns = [
        _Column("Strategy", list(summaries)),
        column("Mean net", lambda each: f"{_mean_net(each):+,.2f}", "net"),
        column("±", lambda each: session_report.money_text(each.mean.stderr)),
        column("Stdev", lambda each: session_report.money_text(each.stdev), "stdev"),
        column("Profit", lambda each: session_report.percent(each.p_profit), "p_profit"),
        column("Ruin", lambda each: session_report.percent(each.p_ruin), "p_ruin"),
    ]
    if any(summary.session.target for summary in summaries.values()):
        columns.append(column("Target", _target_cell, "p_target"))
    if _any_kept_differs(summaries):
        columns.append(column("Kept", _kept_cell, "p_kept_target"))
    columns += [
        column("Wagered", lambda each: f"{each.wagered:,.0f}", "wagered"),
        column("Hours", lambda each: f"{each.events / pace:,.1f}"),
        column("Loss/hour", hourly_loss, "loss_per_hour"),
    ]
    return columns


def _target_cell(summary: Summary) -> str:
    return session_report.percent(summary.p_target) if summary.session.target else ""


def _kept_cell(summary: Summary) -> str:
    return session_report.percent(summary.p_kept_target) if summary.session.target else ""


def _bets_made(summaries: Mapping[str, Summary]) -> list[str]:
    """A line for each strategy. It names the session too, unless all have the same one."""
    shared = _share_a_session(summaries)
    lines = []
    for name, summary in summaries.items():
        label = name
        if not shared:
            label += f" ({session_report.session_text(summary.session)})"
        lines.append(f"{label}: {session_report.bets_made(summary)}")
    return lines


def _verdict(gap: Estimate) -> str:
    if isnan(gap.stderr):
        return "its error is not known"
    if gap.low > 0:
        return "more than chance"
    return "within its error, so it may be luck"


def _mean_net(summary: Summary) -> float:
    return summary.mean - float(summary.session.bankroll)


def _share_a_session(summaries: Mapping[str, Summary]) -> bool:
    sessions = [summary.session for summary in summaries.values()]
    return all(session == sessions[0] for session in sessions)


def _any_kept_differs(summaries: Mapping[str, Summary]) -> bool:
    return any(session_report.kept_differs(summary) for summary in summaries.values())
