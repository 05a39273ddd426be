"""Several strategies on the same events."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino.core import files, sheet
from casino.core.errors import BadValue, no_such
from casino.core.money import exact
from casino.sim.estimate import Estimate, mean_of, with_error
from casino.sim.results import Results
from casino.sim.tally import Batch


class Comparison(Mapping[str, Results]):
    """A run of :func:`compare`: a mapping of each name to its :class:`Results`."""

    def __init__(self, results: dict[str, Results], products: Mapping[tuple[int, int], int]):
        self._results, self._products = results, products
        #: The names, from the best mean net result to the worst.
        self.ranking: tuple[str, ...] = tuple(sorted(results, key=lambda name: -self._net(name)))

    def difference(self, one: str, other: str) -> Estimate:
        """How much more ``one`` nets than ``other`` in a session.

        Sessions are paired, so luck that both share drops out of the error.
        """
        names = list(self)
        for name in {one, other}.difference(names):
            raise BadValue(no_such("strategy in this comparison", name, names))
        first, second = (self[name].summary()._tally for name in (one, other))
        low, high = sorted(map(names.index, (one, other)))
        product = self._products[low, high] if low != high else first.sums["final", "final"]
        total = first.sums["final"] - second.sums["final"]
        squares = first.sums["final", "final"] - 2 * product + second.sums["final", "final"]
        # Bankrolls may differ, and a head start is no gain.
        n, start = first.n, first.bankroll - second.bankroll
        squares += n * start**2 - 2 * start * total
        return mean_of(n, total - n * start, squares, exact(self[one].game.chip))

    def columns(self) -> dict[str, NDArray[Any]]:
        """Every strategy's sessions, one after another, as ``pandas.DataFrame`` takes them."""
        tables = [
            {"strategy": np.full(each.n, name), "session": np.arange(each.n), **each.columns()}
            for name, each in self.items()
        ]
        return {key: np.concatenate([table[key] for table in tables]) for key in tables[0]}

    def to_dict(self, pace: float | None = None) -> dict[str, Any]:
        """The summaries, and the step from each place to the next, ready for ``json.dumps``."""
        return {
            "ranking": list(self.ranking),
            "strategies": {name: self[name].summary().to_dict(pace) for name in self.ranking},
            "differences": [
                {"better": one, "worse": other, "within_error": not gap.low > 0, **gap.to_dict()}
                for one, other, gap in self._gaps()
            ],
        }

    def to_text(self, pace: float | None = None) -> str:
        """The report that ``print`` gives, at another ``pace`` in events an hour."""
        heading, table, notes = self._parts(pace)
        return "\n\n".join([sheet.as_text(heading), sheet.as_columns(table), sheet.as_text(notes)])

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write a row for each session of each strategy, with exact amounts."""
        with files.writing_csv(path) as table:
            table.writerow(["strategy", "session", *Batch._fields])
            for name, results in self.items():
                cell = files.text_cell(name)
                table.writerows([cell, *row] for row in results._rows())

    def _net(self, name: str) -> float:
        return self[name].summary().mean - float(self[name].session.bankroll)

    def _gaps(self) -> Iterator[tuple[str, str, Estimate]]:
        return ((one, other, self.difference(one, other)) for one, other in pairwise(self.ranking))

    def _parts(self, pace: float | None) -> tuple[sheet.Rows, list[list[str]], sheet.Rows]:
        summaries = {name: self[name].summary() for name in self.ranking}
        best = summaries[self.ranking[0]]
        pace = sheet.pace_of(best.game, pace)
        shared = all(each.session == best.session for each in summaries.values())
        heading = [
            ("Game", str(best.game)),
            *([("Session", sheet.session_text(best.session))] if shared else []),
            (
                "Sessions",
                f"{best.n:,} with seed {best.seed}, the same {best.game.event_noun}s for each",
            ),
            ("Pace", f"{pace:g} {best.game.event_noun}s an hour"),
        ]
        table = [["Strategy", "Mean net", "±", "Profit", "Ruin", "Target", "Wagered", "Hours"]]
        notes: sheet.Rows = []
        for name, each in summaries.items():
            chances = map(sheet.percent, (each.p_profit, each.p_ruin, each.p_target))
            net = f"{self._net(name):+,.2f}", with_error(each.mean).partition("± ")[2]
            table.append(
                [name, *net, *chances, f"{each.wagered:,.0f}", f"{each.events / pace:,.1f}"]
            )
            own = "" if shared else f" ({sheet.session_text(each.session)})"
            notes.append(
                ("" if notes else "Bets made", f"{name}{own}: {sheet.bets_made(each.bets)}")
            )
        if not any(each.session.target for each in summaries.values()):
            table = [row[:5] + row[6:] for row in table]
        for place, (one, other, gap) in enumerate(self._gaps()):
            verdict = "more than chance" if gap.low > 0 else "within its error, so it may be luck"
            text = f"{one} leads {other} by {with_error(gap)}: {verdict}"
            notes.append(("" if place else "Differences", text))
        return heading, table, notes

    def __getitem__(self, name: str) -> Results:
        return self._results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return "".join(sheet.as_html(rows) for rows in self._parts(None))
