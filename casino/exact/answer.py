"""What the solver says of a session."""

from bisect import bisect_left
from collections.abc import Mapping
from decimal import Decimal
from itertools import accumulate
from math import fsum
from os import PathLike
from typing import Any, Self

import attrs
import numpy as np

from casino._chain.arrays import Ints
from casino.core import Game, Session, Stop, files, sheet
from casino.core.frozen import read_only
from casino.core.money import Amount, exact, whole
from casino.core.report import jsonable
from casino.core.sheet import percent
from casino.exact import limits
from casino.exact.states import Floats


class Survival:
    """The chance of at least 1, 2, 3... events. Given a matrix, it is worked out on demand."""

    def __init__(self, onward: Any = None, mass: Floats | None = None) -> None:
        self.chances: list[float] = []
        self._onward, self._mass = onward, mass

    def at_least(self, events: int) -> float:
        work = limits.Work()
        while self._mass is not None and len(self.chances) < events:
            work.spend(self._onward.nnz)
            self.chances.append(float(self._mass.sum()))
            self._mass = self._onward @ self._mass if self.chances[-1] > 1e-30 else None
        return (
            1.0 if not events else self.chances[events - 1] if events <= len(self.chances) else 0.0
        )


@attrs.frozen(kw_only=True, repr=False)
class Answer:
    """How a session ends, in currency. Print it for a report."""

    game: Game
    session: Session
    #: The strategy's name, and the least and most that it can have on each bet.
    strategy: str
    bets: Mapping[str, tuple[Decimal, Decimal]] = attrs.field(converter=read_only)
    #: The chance of each final equity, in rising order.
    pmf: Mapping[Decimal, float] = attrs.field(converter=read_only)
    #: The chance of each reason to stop, and the mean final equity of those that can occur.
    p_stop: Mapping[Stop, float] = attrs.field(converter=read_only)
    held: Mapping[Stop, float] = attrs.field(converter=read_only)
    #: The means of the length and of the amount wagered.
    mean_events: float
    wagered: float
    #: The chance of the paths that were too unlikely to follow. Rounding aside, no chance in
    #: this answer is out by more.
    dropped: float
    _survival: Survival = attrs.field(eq=False)

    @classmethod
    def _of(cls, ends: Mapping[Stop, tuple[Ints, Floats]], game: Game, **known: Any) -> Self:
        """From the final equities in chips, and their chances, for each stop."""
        equities, masses = map(np.concatenate, zip(*ends.values(), strict=True))
        finals, which = np.unique(equities, return_inverse=True)
        chances = np.bincount(which, masses).tolist()
        return cls(
            game=game,
            pmf=dict(zip(map(game._coin.money, finals.tolist()), chances, strict=True)),
            p_stop={stop: fsum(ends[stop][1]) if stop in ends else 0.0 for stop in Stop},
            held={
                stop: float(np.average(equity, weights=mass)) * float(game.chip)
                for stop, (equity, mass) in ends.items()
            },
            **known,
        )

    @property
    def mean(self) -> float:
        """Mean final equity."""
        return fsum(float(final) * chance for final, chance in self.pmf.items())

    @property
    def p_profit(self) -> float:
        """The chance of ending above the bankroll."""
        return fsum(chance for final, chance in self.pmf.items() if final > self.session.bankroll)

    @property
    def p_ruin(self) -> float:
        """The chance of stopping short of money, or at the floor."""
        return self.p_stop[Stop.SHORT] + self.p_stop[Stop.FLOOR]

    @property
    def p_target(self) -> float:
        """The chance of stopping at the target."""
        return self.p_stop[Stop.TARGET]

    @property
    def quantiles(self) -> Mapping[float, float]:
        """Final equity at 1%, 5%, 25%, 50%, 75%, 95% and 99%."""
        return {share: self.quantile(share) for share in sheet.QUANTILES}

    def quantile(self, share: float) -> float:
        """The least final equity that is not passed with at least this chance."""
        finals = list(self.pmf)
        index = bisect_left(list(accumulate(self.pmf.values())), sheet.share_of(share) - 1e-12)
        return float(finals[min(index, len(finals) - 1)])

    def p_final_at_least(self, amount: Amount) -> float:
        """The chance of ending with at least this much."""
        least = exact(amount)
        return fsum(chance for final, chance in self.pmf.items() if exact(final) >= least)

    def p_lasts(self, k: int) -> float:
        """The chance that the session has at least ``k`` events."""
        return self._survival.at_least(whole(k, "a number of events"))

    def columns(self) -> dict[str, Floats]:
        """The ``pmf`` as arrays, as ``pandas.DataFrame`` takes them."""
        return {"final": np.array([*self.pmf], float), "chance": np.array([*self.pmf.values()])}

    def to_dict(self, pace: float | None = None) -> dict[str, Any]:
        """The figures, ready for ``json.dumps``. ``pace`` is in events an hour."""
        pace = sheet.pace_of(self.game, pace)
        names = "mean", "p_profit", "p_ruin", "p_target", "mean_events", "wagered", "dropped"
        return {
            **sheet.question_dict(self),
            **{name: getattr(self, name) for name in names},
            **{name: jsonable(getattr(self, name)) for name in ("p_stop", "held", "quantiles")},
            "pace": pace,
            "hours": self.mean_events / pace,
            "pmf": {f"{final:f}": chance for final, chance in self.pmf.items()},
        }

    def to_text(self, pace: float | None = None) -> str:
        """The report that ``print`` gives, at another ``pace`` in events an hour."""
        return sheet.as_text(self._rows(pace))

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write a row for each final equity, with its chance."""
        with files.writing_csv(path) as table:
            table.writerow(["final", "chance"])
            table.writerows([f"{final:f}", chance] for final, chance in self.pmf.items())

    def _rows(self, pace: float | None) -> sheet.Rows:
        net = self.mean - float(self.session.bankroll)
        rare = f", but for paths with a chance of {self.dropped:.1g} in all"
        edge = (
            [("House edge", f"{-net / self.wagered:.3%} of the amount wagered")]
            if self.wagered
            else []
        )
        return [
            *sheet.question_rows(self),
            ("Method", "exact" + rare * bool(self.dropped)),
            ("Final, mean", f"{self.mean:,.2f} (net {net:+,.2f})"),
            sheet.quantile_row(self.quantiles),
            ("Chance of profit", percent(self.p_profit)),
            ("Chance of ruin", percent(self.p_ruin)),
            *([("Chance of target", percent(self.p_target))] if self.session.target else []),
            *sheet.stop_rows(self.game, self.p_stop, self.held),
            sheet.length_row(self.game, self.mean_events, pace),
            ("Wagered, mean", f"{self.wagered:,.2f}"),
            *edge,
        ]

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return sheet.as_html(self._rows(None))
