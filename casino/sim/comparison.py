"""Several strategies on the same events."""

from collections.abc import Iterator, Mapping
from itertools import compress, pairwise
from math import isnan
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._report import render, report
from casino._report.printable import Block, Columns, PrintableAtAPace
from casino._stats.aggregate import Batch
from casino._stats.estimate import Estimate, mean_of, with_error
from casino._stats.ranking import Scorer
from casino.core import Stop
from casino.core._saving import files
from casino.core.errors import BadValue, no_such
from casino.core.money import exact
from casino.sim.results import Results, csv_rows
from casino.sim.summary import aggregate_of

_TITLES = (
    *("Strategy", "Mean net", "±", "Stdev"),
    *("Profit", "Ruin", "Target", "Kept"),
    *("Wagered", "Hours", "Loss/hour"),
)
_BY_NET = Scorer.of("net", None).order


class Comparison(PrintableAtAPace, Mapping[str, Results]):
    """A run of :func:`compare`: a mapping of each name to its :class:`Results`."""

    # An old pickle has no rule of its own.
    _order = _BY_NET

    def __init__(
        self, results: dict[str, Results], products: Mapping[tuple[int, int], int], rule: Scorer
    ):
        self._results, self._products, self._order = results, products, rule.order
        self._scores = {name: rule.score(each, sampled=True) for name, each in results.items()}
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
        if unknown := [name for name in (one, other) if name not in names]:
            raise BadValue(no_such("strategy in this comparison", unknown[0], names))
        first, second = (aggregate_of(self[name].summary()) for name in (one, other))
        low, high = sorted(map(names.index, (one, other)))
        product = self._products[low, high] if low != high else first.sums["final", "final"]
        total = first.sums["final"] - second.sums["final"]
        squares = first.sums["final", "final"] - 2 * product + second.sums["final", "final"]
        # Bankrolls may differ, and a head start is no gain.
        n, start = first.n, first.bankroll - second.bankroll
        squares += n * start**2 - 2 * start * total
        return mean_of(n, total - n * start, squares, exact(self[one].game.chip))

    def columns(self) -> dict[str, NDArray[Any]]:
        """Every strategy's sessions, one after another, as ``pandas.DataFrame`` takes them.

        :returns: ``strategy``, ``session``, and the arrays of :meth:`Results.columns`.
        :raises CasinoError: If the run had ``per_session=False``.
        """
        tables = [
            {"strategy": np.full(each.n, name), "session": np.arange(each.n), **each.columns()}
            for name, each in self.items()
        ]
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
            "values": {name: report.defined(self._value(name)) for name in self.ranking},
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

    def _net(self, name: str) -> float:
        return self[name].summary().mean - float(self[name].session.bankroll)

    def _value(self, name: str) -> float:
        return self._net(name) if self._order == _BY_NET else self._scores[name].value

    def _gaps(self) -> Iterator[tuple[str, str, Estimate]]:
        for one, other in pairwise(self.ranking):
            if self._order == _BY_NET:
                yield one, other, self.difference(one, other)
            else:
                yield one, other, self._order.lead(self._scores[one], self._scores[other])

    def _parts(self, pace: float | None) -> tuple[render.Rows, list[list[str]], render.Rows]:
        summaries = {name: self[name].summary() for name in self.ranking}
        best = summaries[self.ranking[0]]
        pace = report.pace_of(best.game, pace)
        shared = all(each.session == best.session for each in summaries.values())
        heading = [
            ("Game", str(best.game)),
            *([("Session", report.session_text(best.session))] if shared else []),
            (
                "Sessions",
                f"{best.n:,} with seed {best.seed}, the same {best.game.event_noun}s for each",
            ),
            ("Pace", f"{pace:g} {best.game.event_noun}s an hour"),
        ]
        table = [list(_TITLES)]
        notes: render.Rows = []
        for name, each in summaries.items():
            chances = [report.percent(each.p_profit), report.percent(each.p_ruin)]
            for chance in each.p_target, each.p_kept_target:
                chances.append(report.percent(chance) if each.session.target else "")
            net = f"{self._net(name):+,.2f}", with_error(each.mean).partition("± ")[2]
            stdev, hourly = map(
                report.figure, (each.stdev, report.loss_per_hour(each, each.events, pace))
            )
            length = f"{each.wagered:,.0f}", f"{each.events / pace:,.1f}"
            table.append([name, *net, stdev, *chances, *length, hourly])
            own = "" if shared else f" ({report.session_text(each.session)})"
            notes.append(("" if notes else "Bets made", f"{name}{own}: {report.bets_made(each)}"))
        wanted = {
            "Target": any(each.session.target for each in summaries.values()),
            "Kept": any(map(report.kept_differs, summaries.values())),
        }
        shown = [wanted.get(title, True) for title in table[0]]
        table = [list(compress(row, shown)) for row in table]
        if self._order != _BY_NET:
            heading.append(("Ranked by", str(self._order)))
            if self._order.title not in table[0]:
                values = (self._order.show(self._value(name)) for name in self.ranking)
                for row, cell in zip(table, [self._order.title, *values], strict=True):
                    row.insert(1, cell)
        if any(each.p_stop[Stop.FLOOR] for each in summaries.values()):
            notes.append(("Ruin", "counts the sessions that stopped at the floor"))
        if wanted["Kept"]:
            notes.append(("Kept", "left with the target, once the bets that were up had run out"))
        for place, (one, other, gap) in enumerate(self._gaps()):
            verdict = "more than chance" if gap.low > 0 else "within its error, so it may be luck"
            if isnan(gap.stderr):
                verdict = "its error is not known"
            text = f"{one} leads {other} by {with_error(gap, self._order.form)}: {verdict}"
            notes.append(("" if place else "Differences", text))
        for name, each in summaries.items():
            notes += [("Warning", f"{name}: {sentence}") for sentence in each.warnings]
        notes += [
            ("Slow", f"{name}: {each.why_slow}") for name, each in self.items() if each.why_slow
        ]
        return heading, table, notes

    def __getitem__(self, name: str) -> Results:
        return self._results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def _blocks(self, pace: float | None = None) -> list[Block]:
        heading, table, notes = self._parts(pace)
        return [heading, Columns(table), notes]
