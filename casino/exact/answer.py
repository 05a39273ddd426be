"""What the solver says of a session."""

from bisect import bisect_left
from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from math import fsum, nan, sqrt
from os import PathLike
from typing import Any

import attrs
import numpy as np

from casino._engine.chain.arrays import Ints
from casino._engine.chain.chain import Chain
from casino._report import render, report
from casino._report.costs import Costs
from casino._report.printable import Block, PrintableAtAPace
from casino._report.report import percent
from casino._stats import census
from casino.core import CasinoError, Game, Session, Stop
from casino.core._saving import files
from casino.core.frozen import FrozenDict, default_if_unset, read_only
from casino.core.game import coin_of, rulebook
from casino.core.money import Amount, exact, whole
from casino.core.session import RUIN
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
            with limits.advising(lambda: f"at most {limits.rounded(len(self.chances))} events"):
                work.spend(self._onward.nnz)
            self.chances.append(float(self._mass.sum()))
            self._mass = self._onward @ self._mass if self.chances[-1] > 1e-30 else None
        if not events:
            return 1.0
        return self.chances[events - 1] if events <= len(self.chances) else 0.0


class Visits:
    """The mean number of events that each layout stands for. It is priced on demand."""

    def __init__(self, chain: Chain, by_node: Mapping[int, float]) -> None:
        self._game = chain.game
        # The strategy's memory is left behind, since it may not pickle.
        positions = zip(map(chain.position, by_node), by_node.values(), strict=True)
        self._layouts = [(at.state, at.layout, events) for at, events in positions]

    @cached_property
    def costs(self) -> Costs:
        game = self._game
        return Costs(game, census.priced(game, census.expected(game, self._layouts)))


@attrs.frozen(kw_only=True, repr=False)
class Answer(PrintableAtAPace):
    """How a session ends, in currency. Print it for a report."""

    #: The house's rules.
    game: Game
    #: The bankroll, and when to stop.
    session: Session
    #: The strategy's name.
    strategy: str
    #: The least and the most that the strategy can have on each bet.
    bets: Mapping[str, tuple[Decimal, Decimal]] = attrs.field(converter=read_only)
    #: The chance of each final equity, in rising order.
    pmf: Mapping[Decimal, float] = attrs.field(converter=read_only)
    #: The chance of each reason to stop.
    p_stop: Mapping[Stop, float] = attrs.field(converter=read_only)
    #: Mean final equity, for each reason to stop that can occur.
    held: Mapping[Stop, float] = attrs.field(converter=read_only)
    #: The mean number of events before the stop.
    mean_events: float
    #: The mean amount wagered in a session.
    wagered: float
    #: The chance of the paths that were too unlikely to follow. Rounding aside, no chance in
    #: this answer is out by more.
    dropped: float
    #: The least and the most of each cost that she cannot pay when she stops short.
    unpaid: Mapping[str, tuple[Decimal, Decimal]] = attrs.field(
        default=FrozenDict(), converter=read_only
    )
    _survival: Survival = attrs.field(eq=False)
    # The chance of ending with too little for any bet, having stopped for another reason.
    _broke: float = 0.0
    _visits: Visits | None = attrs.field(default=None, eq=False)
    #: The attributes with which the strategy starts, unless its name shows them.
    starts_with: str = attrs.field(default="", eq=False)
    #: Why these figures may mislead, in plain sentences. As a rule there are none.
    warnings: tuple[str, ...] = attrs.field(default=(), eq=False)

    __getattr__ = default_if_unset

    @property
    def mean(self) -> float:
        """Mean final equity."""
        return fsum(float(final) * chance for final, chance in self.pmf.items())

    @property
    def stdev(self) -> float:
        """The standard deviation of the final equity."""
        # Measured from one of the finals, so that a large bankroll costs no precision.
        middle = max(self.pmf, key=self.pmf.__getitem__)
        gaps = [(float(final - middle), chance) for final, chance in self.pmf.items()]
        mean = fsum(gap * chance for gap, chance in gaps)
        return sqrt(fsum((gap - mean) ** 2 * chance for gap, chance in gaps))

    @property
    def p_profit(self) -> float:
        """The chance of ending above the bankroll."""
        return fsum(chance for final, chance in self.pmf.items() if final > self.session.bankroll)

    @property
    def p_ruin(self) -> float:
        """The chance of stopping short or at the floor, or ending with too little for any bet."""
        return sum(self.p_stop[stop] for stop in RUIN) + self._broke

    @property
    def p_target(self) -> float:
        """The chance of stopping at the target."""
        return self.p_stop[Stop.TARGET]

    @property
    def p_kept_target(self) -> float:
        """The chance of ending with the target, once the bets that were up have run out."""
        return 0.0 if self.session.target is None else self.p_final_at_least(self.session.target)

    @property
    def quantiles(self) -> Mapping[float, float]:
        """Final equity at 1%, 5%, 25%, 50%, 75%, 95% and 99%."""
        return {share: self.quantile(share) for share in report.QUANTILES}

    def quantile(self, share: float) -> float:
        """The least final equity that is not passed with at least this chance.

        :param share: From 0 to 1: 0.5 gives the median.
        :returns: That equity, in currency.
        :raises BadValue: If ``share`` is outside that range.
        """
        finals = list(self.pmf)
        index = bisect_left(
            list(accumulate(self.pmf.values())), report.checked_share(share) - 1e-12
        )
        return float(finals[min(index, len(finals) - 1)])

    def p_final_at_least(self, amount: Amount) -> float:
        """The chance of ending with at least this much.

        :param amount: In currency, the bankroll included.
        :returns: A chance from 0 to 1.
        :raises BadValue: If ``amount`` is not an amount.
        """
        least = exact(amount)
        return fsum(chance for final, chance in self.pmf.items() if exact(final) >= least)

    def p_lasts(self, k: int) -> float:
        """The chance that the session has at least ``k`` events.

        :param k: A number of events, not counting the run-out.
        :returns: A chance from 0 to 1.
        :raises BadValue: If ``k`` is not a whole number from 0.
        :raises TooLarge: If it is too much work to follow the session that far.
        """
        return self._survival.at_least(whole(k, "a number of events"))

    def by_bet(self) -> Costs:
        """What each bet costs in a session. The losses add up to the bankroll less :attr:`mean`.

        >>> from casino import craps, exact
        >>> from casino.core import Session
        >>> field, session = craps.strategies.Field(9), Session(bankroll=500, events=20)
        >>> exact.solve(craps.Game(), field, session).by_bet()["Field"]
        Cost(wagered=180, loss=10, edge=0.0555556)

        :returns: The amount wagered, the expected loss and the edge of each bet that can be made.
        :raises CasinoError: If the answer was pickled by a version that did not keep its bets.
        """
        if self._visits is None:
            raise CasinoError(
                "this answer was saved by an earlier version, without what by_bet needs: "
                "solve it again"
            )
        return self._visits.costs

    def columns(self) -> dict[str, Floats]:
        """The ``pmf`` as arrays, as ``pandas.DataFrame`` takes them.

        :returns: ``final`` and ``chance``.
        """
        return {"final": np.array([*self.pmf], float), "chance": np.array([*self.pmf.values()])}

    def to_dict(self, pace: float | None = None) -> dict[str, Any]:
        """The figures, ready for ``json.dumps``.

        :param pace: Events an hour; by default, the game's usual pace.
        :returns: Plain values, by name.
        :raises BadValue: If ``pace`` is not above 0.
        """
        names = "mean", "p_profit", "p_ruin", "p_target", "mean_events", "wagered", "dropped"
        return {
            **report.question_dict(self),
            **{name: getattr(self, name) for name in names},
            "p_kept_target": self.p_kept_target,
            "p_stop": {stop.value: chance for stop, chance in self.p_stop.items()},
            **report.finals_dict(self),
            "warnings": list(self.warnings),
            **report.pace_dict(self, self.mean_events, pace),
            "pmf": {f"{final:f}": chance for final, chance in self.pmf.items()},
        }

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write a row for each final equity, with its chance.

        :param path: The file, which is replaced if it exists.
        :raises CasinoError: If it cannot be written.
        """
        with files.writing_csv(path) as table:
            table.writerow(["final", "chance"])
            table.writerows([f"{final:f}", chance] for final, chance in self.pmf.items())

    def _rows(self, pace: float | None) -> render.Rows:
        net = self.mean - float(self.session.bankroll)
        method = "exact"
        if self.dropped:
            method += f", but for paths with a chance of {self.dropped:.1g} in all"
        own = report.Particulars(
            method=("Method", method),
            mean_events=self.mean_events,
            edge=-net / self.wagered if self.wagered else nan,
            show_mean=format,
            show_chance=percent,
        )
        return report.session_rows(self, own, pace) + [("Warning", each) for each in self.warnings]

    def _blocks(self, pace: float | None = None) -> list[Block]:
        return [self._rows(pace)]


def answer_from(ends: Mapping[Stop, tuple[Ints, Floats]], game: Game, **known: Any) -> Answer:
    """From the final equities in chips, and their chances, for each stop."""
    equities, masses = map(np.concatenate, zip(*ends.values(), strict=True))
    finals, which = np.unique(equities, return_inverse=True)
    chances = np.bincount(which, masses).tolist()
    return Answer(
        game=game,
        pmf=dict(zip(map(coin_of(game).money, finals.tolist()), chances, strict=True)),
        p_stop={stop: fsum(ends[stop][1]) if stop in ends else 0.0 for stop in Stop},
        held={
            stop: float(np.average(equity, weights=mass)) * float(game.chip)
            for stop, (equity, mass) in ends.items()
        },
        broke=fsum(
            fsum(mass[equity < rulebook(game).cheapest])
            for stop, (equity, mass) in ends.items()
            if stop not in RUIN
        ),
        **known,
    )
