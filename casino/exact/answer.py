"""The result of ``solve``: the chance of each way for a session to end."""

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
from casino._report import session_report
from casino._report.costs import Costs
from casino._report.printable import Block, PrintableAtAPace
from casino._report.session_report import percent
from casino._stats import census
from casino._stats.absorbing import Floats, Sparse
from casino._trip import Trip
from casino.core import CasinoError, Game, Session, Stop
from casino.core._saving import files
from casino.core.frozen import FrozenDict, default_if_unset, read_only
from casino.core.game import coin_of, rulebook
from casino.core.money import Amount, exact, whole
from casino.core.session import RUIN
from casino.exact import limits

# Once a session is less likely than this to be still going, it is taken to be over.
_NEGLIGIBLE = 1e-30


class Survival:
    """The chance that a session has at least 1, 2, 3... events.

    Either the solver fills in ``chances``, or it gives what is needed to find them on demand.

    :param onward: The matrix that takes the chance of each state one event on.
    :param mass: The chance of each state before the first event.
    """

    def __init__(self, onward: Sparse = None, mass: Floats | None = None) -> None:
        self.chances: list[float] = []
        self._onward = onward
        self._mass = mass

    def at_least(self, events: int) -> float:
        """The chance of at least this many events."""
        if events == 0:
            return 1.0
        self._extend_to(events)
        if events > len(self.chances):
            return 0.0
        return self.chances[events - 1]

    def _extend_to(self, events: int) -> None:
        budget = limits.WorkBudget()
        while self._mass is not None and len(self.chances) < events:
            with limits.advising(lambda: f"at most {limits.rounded(len(self.chances))} events"):
                budget.spend(self._onward.nnz)
            still_playing = float(self._mass.sum())
            self.chances.append(still_playing)
            if still_playing > _NEGLIGIBLE:
                self._mass = self._onward @ self._mass
            else:
                self._mass = None


class Visits:
    """The mean number of events that a session spends with each layout. It is priced on demand."""

    def __init__(self, chain: Chain, by_node: Mapping[int, float]) -> None:
        self._game = chain.game
        self._layouts = []
        for node, events in by_node.items():
            # The strategy's memory is not kept, since it may not pickle.
            position = chain.position(node)
            self._layouts.append((position.state, position.layout, events))

    @cached_property
    def costs(self) -> Costs:
        game = self._game
        expected = census.expected(game, self._layouts)
        return Costs(game, census.priced(game, expected))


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
    #: The least and the most of each cost that the player cannot pay on stopping short.
    unpaid: Mapping[str, tuple[Decimal, Decimal]] = attrs.field(
        default=FrozenDict(), converter=read_only
    )
    _survival: Survival = attrs.field(eq=False)
    # The chance of ending with too little for any bet, having stopped for another reason.
    _broke: float = 0.0
    # None only in a pickle from the first release.
    _visits: Visits | None = attrs.field(default=None, eq=False)
    #: The attributes with which the strategy starts, unless its name shows them.
    starts_with: str = attrs.field(default="", eq=False)
    #: Why these figures may mislead, in plain sentences. As a rule there are none.
    warnings: tuple[str, ...] = attrs.field(default=(), eq=False)

    # For pickles from earlier releases: a field that they lack takes its default.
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
        if self.session.target is None:
            return 0.0
        return self.p_final_at_least(self.session.target)

    @property
    def quantiles(self) -> Mapping[float, float]:
        """Final equity at 1%, 5%, 25%, 50%, 75%, 95% and 99%."""
        return {share: self.quantile(share) for share in session_report.QUANTILES}

    def quantile(self, share: float) -> float:
        """The least final equity that is not passed with at least this chance.

        :param share: From 0 to 1: 0.5 gives the median.
        :returns: That equity, in currency.
        :raises BadValue: If ``share`` is outside that range.
        """
        finals = list(self.pmf)
        cumulative = list(accumulate(self.pmf.values()))
        # The margin allows for rounding in the cumulative sums.
        index = bisect_left(cumulative, session_report.checked_share(share) - 1e-12)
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

    def trip(self, days: int, bankroll: Amount | None = None) -> Trip:
        """Play this session once a day, for as long as the money for it lasts.

        :param days: How many days, from 1 to 1,000.
        :param bankroll: The money for the whole trip; by default, the session's for each day.
        :returns: The chance of running short, and how much she takes home.
        :raises BadValue: If ``days`` is not a whole number above 0, or ``bankroll`` is below 0
            or not in whole chips.
        :raises CasinoError: If there are too many days, or too many amounts to follow.
        """
        coin = coin_of(self.game)
        finals = {coin.chips(final): chance for final, chance in self.pmf.items()}
        return Trip(self, finals, days, bankroll, warnings=self.warnings)

    def columns(self) -> dict[str, Floats]:
        """The ``pmf`` as arrays, as ``pandas.DataFrame`` takes them.

        :returns: ``final`` and ``chance``.
        """
        return {
            "final": np.array(list(self.pmf), float),
            "chance": np.array(list(self.pmf.values())),
        }

    def to_dict(self, pace: float | None = None) -> dict[str, Any]:
        """The figures, ready for ``json.dumps``.

        :param pace: Events an hour; by default, the game's usual pace.
        :returns: Plain values, by name.
        :raises BadValue: If ``pace`` is not above 0.
        """
        return {
            **session_report.question_dict(self),
            "mean": self.mean,
            "p_profit": self.p_profit,
            "p_ruin": self.p_ruin,
            "p_target": self.p_target,
            "mean_events": self.mean_events,
            "wagered": self.wagered,
            "dropped": self.dropped,
            "p_kept_target": self.p_kept_target,
            "p_stop": {stop.value: chance for stop, chance in self.p_stop.items()},
            **session_report.finals_dict(self),
            "warnings": list(self.warnings),
            **session_report.pace_dict(self, self.mean_events, pace),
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

    def _blocks(self, pace: float | None = None) -> list[Block]:
        net = self.mean - float(self.session.bankroll)
        method = "exact"
        if self.dropped:
            method += f", but for paths with a chance of {self.dropped:.1g} in all"
        particulars = session_report.Particulars(
            method=("Method", method),
            mean_events=self.mean_events,
            edge=-net / self.wagered if self.wagered else nan,
            show_mean=format,
            show_chance=percent,
        )
        rows = session_report.session_rows(self, particulars, pace)
        warnings = [("Warning", warning) for warning in self.warnings]
        return [rows + warnings]


def answer_from(ends: Mapping[Stop, tuple[Ints, Floats]], game: Game, **fields: Any) -> Answer:
    """Build an answer.

    :param ends: For each reason to stop, the final equities in chips, and their chances.
    :param fields: The answer's other fields.
    """
    cheapest_bet = rulebook(game).cheapest
    p_stop = dict.fromkeys(Stop, 0.0)
    held = {}
    p_broke = []
    for stop, (equities, chances) in ends.items():
        p_stop[stop] = fsum(chances)
        held[stop] = float(np.average(equities, weights=chances)) * float(game.chip)
        if stop not in RUIN:
            p_broke.append(fsum(chances[equities < cheapest_bet]))

    all_equities = np.concatenate([equities for equities, _ in ends.values()])
    all_chances = np.concatenate([chances for _, chances in ends.values()])
    finals, final_indexes = np.unique(all_equities, return_inverse=True)
    amounts = map(coin_of(game).money, finals.tolist())
    p_finals = np.bincount(final_indexes, all_chances).tolist()
    pmf = dict(zip(amounts, p_finals, strict=True))
    return Answer(game=game, pmf=pmf, p_stop=p_stop, held=held, broke=fsum(p_broke), **fields)
