"""What many sessions come to."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from math import ceil
from typing import Any

import attrs

from casino.core import CasinoError, Game, Session, Stop, sheet
from casino.core.frozen import read_only
from casino.core.money import Amount, exact
from casino.core.sheet import percent
from casino.core.strategy import describe
from casino.sim.engines import Entry, Job, Record
from casino.sim.estimate import Estimate, chance_of, mean_of, ratio_of, with_error
from casino.sim.tally import Tally


@attrs.frozen(kw_only=True, repr=False)
class Summary:
    """The figures of a run, in currency. Print it for a report."""

    game: Game
    session: Session
    #: The strategy's name, and the least and most that it had on each bet.
    strategy: str
    bets: Mapping[str, tuple[Decimal, Decimal]] = attrs.field(converter=read_only)
    n: int
    seed: int
    #: Mean final equity.
    mean: Estimate
    #: Loss for each unit wagered.
    edge: Estimate
    #: The chances of ending above the bankroll; short or at the floor; and at the target.
    p_profit: Estimate
    p_ruin: Estimate
    p_target: Estimate
    #: The chance of each reason to stop, and the mean final equity of those that occurred.
    p_stop: Mapping[Stop, Estimate] = attrs.field(converter=read_only)
    held: Mapping[Stop, float] = attrs.field(converter=read_only)
    #: Final equity at 1%, 5%, 25%, 50%, 75%, 95% and 99%.
    quantiles: Mapping[float, float] = attrs.field(converter=read_only)
    #: The means of the length, the peak, the largest fall from a peak, and the amount wagered.
    events: Estimate
    peak: Estimate
    drawdown: Estimate
    wagered: Estimate
    #: The largest fall from a peak in any session.
    worst_drawdown: float
    _tally: Tally = attrs.field(eq=False)

    def p_touch(self, amount: Amount) -> Estimate:
        """The chance that equity was at least this much at some time before the stop."""
        return self._at_least("peak", amount)

    def p_final_at_least(self, amount: Amount) -> Estimate:
        """The chance of ending with at least this much."""
        return self._at_least("final", amount)

    def quantile(self, share: float) -> float:
        """The least final equity that this share of the sessions did not pass."""
        return _quantile(self._tally, sheet.share_of(share), self.game)

    def to_dict(self, pace: float | None = None) -> dict[str, Any]:
        """The figures, ready for ``json.dumps``. ``pace`` is in events an hour."""
        pace = sheet.pace_of(self.game, pace)
        figures = attrs.asdict(self, recurse=False).items()
        return {
            **sheet.question_dict(self),
            "n": self.n,
            "seed": self.seed,
            **{name: each.to_dict() for name, each in figures if isinstance(each, Estimate)},
            "p_stop": {stop.value: each.to_dict() for stop, each in self.p_stop.items()},
            "held": {stop.value: each for stop, each in self.held.items()},
            "quantiles": {str(share): each for share, each in self.quantiles.items()},
            "worst_drawdown": self.worst_drawdown,
            "pace": pace,
            "hours": self.events / pace,
        }

    def to_text(self, pace: float | None = None) -> str:
        """The report that ``print`` gives, at another ``pace`` in events an hour."""
        return sheet.as_text(self._rows(pace))

    def _rows(self, pace: float | None) -> sheet.Rows:
        def chance(estimate: Estimate) -> str:
            return f"{percent(estimate)} ({percent(estimate.low)} to {percent(estimate.high)})"

        net = self.mean - float(self.session.bankroll)
        edge = f"{with_error(self.edge, '.3%')} of the amount wagered"
        worst = sheet.amount(self.worst_drawdown)
        fall = f"{self.drawdown:,.2f} from a peak on average; {worst} at worst"
        return [
            *sheet.question_rows(self),
            ("Sessions", f"{self.n:,} with seed {self.seed}; ± a standard error, (95% interval)"),
            ("Final, mean", f"{with_error(self.mean)} (net {net:+,.2f})"),
            sheet.quantile_row(self.quantiles),
            ("Chance of profit", chance(self.p_profit)),
            ("Chance of ruin", chance(self.p_ruin)),
            *([("Chance of target", chance(self.p_target))] if self.session.target else []),
            *sheet.stop_rows(self.game, self.p_stop, self.held),
            sheet.length_row(self.game, self.events, pace),
            ("Peak, mean", f"{self.peak:,.2f}"),
            ("Largest fall", fall),
            ("Wagered, mean", f"{self.wagered:,.2f}"),
            *([("House edge", edge)] if self.wagered else []),
        ]

    def _at_least(self, name: str, amount: Amount) -> Estimate:
        histogram = self._tally.histograms[name]
        count = histogram.at_least(max(ceil(Fraction(exact(amount), exact(self.game.chip))), 0))
        if count is None:
            raise CasinoError(
                f"these sessions took so many values that they are counted to {histogram.digits} "
                f"significant digits: ask for a rounder amount than {amount}"
            )
        return chance_of(count, self.n)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return sheet.as_html(self._rows(None))


def _quantile(tally: Tally, share: float, game: Game) -> float:
    return float(tally.histograms["final"].quantile(share) * exact(game.chip))


def summarise(job: Job, entry: Entry, record: Record) -> Summary:
    tally, chip = record.tally, exact(job.game.chip)
    n, sums, bankroll = tally.n, tally.sums, tally.bankroll

    def mean(name: str, unit: int | Fraction = chip) -> Estimate:
        return mean_of(n, sums[name], sums[name, name], unit)

    # The sums are of the final equity; those of the loss follow from them.
    squares = (
        n * bankroll**2 - 2 * bankroll * sums["final"] + sums["final", "final"],
        bankroll * sums["wagered"] - sums["final", "wagered"],
        sums["wagered", "wagered"],
    )
    ended = {stop: sums["ended", stop] for stop in Stop}
    return Summary(
        game=job.game,
        session=entry.session,
        strategy=describe(entry.strategy),
        bets=record.seen.in_money(job.game),
        n=n,
        seed=job.seed,
        mean=mean("final"),
        edge=ratio_of(n, n * bankroll - sums["final"], sums["wagered"], squares),
        p_profit=chance_of(sums["ahead"], n),
        p_ruin=chance_of(ended[Stop.SHORT] + ended[Stop.FLOOR], n),
        p_target=chance_of(ended[Stop.TARGET], n),
        p_stop={stop: chance_of(count, n) for stop, count in ended.items()},
        held={
            stop: float(sums["held", stop] * chip / count) for stop, count in ended.items() if count
        },
        quantiles={share: _quantile(tally, share, job.game) for share in sheet.QUANTILES},
        events=mean("events", 1),
        peak=mean("peak"),
        drawdown=mean("drawdown"),
        wagered=mean("wagered"),
        worst_drawdown=float(tally.worst_drawdown * chip),
        tally=tally,
    )
