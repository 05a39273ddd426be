"""The means, chances and quantiles of many simulated sessions, each with its error."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from math import ceil, sqrt
from typing import Any

import attrs

from casino._engine.job import Job, RunRecord, StrategyEntry
from casino._engine.memory.starting import starting_attributes
from casino._report import render, session_report
from casino._report.printable import Block, PrintableAtAPace
from casino._report.session_report import percent
from casino._stats.aggregate import Aggregate
from casino._stats.estimate import Estimate, chance_of, mean_of, ratio_of, with_error
from casino._stats.sample_warnings import SampleWarnings
from casino.core import CasinoError, Game, Session, Stop
from casino.core.frozen import FrozenDict, default_if_unset, read_only
from casino.core.money import Amount, exact
from casino.core.strategy import describe


@attrs.frozen(kw_only=True, repr=False)
class Summary(PrintableAtAPace):
    """The figures of a run, in currency. Print it for a report."""

    #: The house's rules.
    game: Game
    #: The bankroll, and when to stop.
    session: Session
    #: The strategy's name.
    strategy: str
    #: The least and the most that the strategy had on each bet.
    bets: Mapping[str, tuple[Decimal, Decimal]] = attrs.field(converter=read_only)
    #: The number of sessions.
    n: int
    #: The seed that repeats this run.
    seed: int
    #: Mean final equity.
    mean: Estimate
    #: Loss for each unit wagered.
    edge: Estimate
    #: The chance of ending above the bankroll.
    p_profit: Estimate
    #: The chance of stopping short of money or at the floor, or of ending with too little for
    #: any bet.
    p_ruin: Estimate
    #: The chance of stopping at the target.
    p_target: Estimate
    #: The chance of each reason to stop.
    p_stop: Mapping[Stop, Estimate] = attrs.field(converter=read_only)
    #: Mean final equity, for each reason to stop that came up.
    held: Mapping[Stop, float] = attrs.field(converter=read_only)
    #: Final equity at 1%, 5%, 25%, 50%, 75%, 95% and 99%.
    quantiles: Mapping[float, float] = attrs.field(converter=read_only)
    #: The mean number of events before the stop.
    events: Estimate
    #: The mean of a session's highest equity.
    peak: Estimate
    #: The mean of a session's largest fall from a peak.
    drawdown: Estimate
    #: The mean amount wagered in a session.
    wagered: Estimate
    #: The largest fall from a peak in any session.
    worst_drawdown: float
    #: The least and the most of each cost that the player could not pay, on stopping short.
    unpaid: Mapping[str, tuple[Decimal, Decimal]] = attrs.field(
        default=FrozenDict(), converter=read_only
    )
    # Pickles store the next two fields by name, so their names cannot change.
    _tally: Aggregate = attrs.field(eq=False)
    _doubts: SampleWarnings | None = attrs.field(default=None, eq=False)
    #: The attributes with which the strategy started each session, unless its name shows them.
    starts_with: str = attrs.field(default="", eq=False)

    __getattr__ = default_if_unset

    @property
    def stdev(self) -> float:
        """The standard deviation of a session's final equity: ``nan`` for a single session."""
        return self.mean.stderr * sqrt(self.n)

    @property
    def p_kept_target(self) -> Estimate:
        """The chance of ending with the target, once the bets that were up have run out."""
        if self.session.target is None:
            return chance_of(0, self.n)
        if "kept target" in self._tally.sums:
            return chance_of(self._tally.sums["kept target"], self.n)
        # A summary from an old pickle has no such count.
        return self.p_final_at_least(self.session.target)

    @property
    def warnings(self) -> tuple[str, ...]:
        """Why these figures may mislead, in plain sentences. As a rule there are none."""
        if self._doubts is None:
            return ()
        return self._doubts.sentences

    def p_touch(self, amount: Amount) -> Estimate:
        """The chance that equity was at least this much at some time before the stop.

        :param amount: In currency, the bankroll included.
        :returns: The share of the sessions, with its error.
        :raises BadValue: If ``amount`` is not an amount.
        :raises CasinoError: If the sessions took so many values that only rounder amounts were
            counted.
        """
        return self._at_least("peak", amount)

    def p_final_at_least(self, amount: Amount) -> Estimate:
        """The chance of ending with at least this much.

        :param amount: In currency, the bankroll included.
        :returns: The share of the sessions, with its error.
        :raises BadValue: If ``amount`` is not an amount.
        :raises CasinoError: If the sessions took so many values that only rounder amounts were
            counted.
        """
        return self._at_least("final", amount)

    def quantile(self, share: float) -> float:
        """The least final equity that this share of the sessions did not pass.

        :param share: From 0 to 1: 0.5 gives the median.
        :returns: That equity, in currency.
        :raises BadValue: If ``share`` is outside that range.
        """
        return _quantile(self._tally, session_report.checked_share(share), self.game)

    def to_dict(self, pace: float | None = None) -> dict[str, Any]:
        """The figures, ready for ``json.dumps``.

        :param pace: Events an hour; by default, the game's usual pace.
        :returns: Plain values, by name.
        :raises BadValue: If ``pace`` is not above 0.
        """
        estimates = {}
        for name, value in attrs.asdict(self, recurse=False).items():
            if isinstance(value, Estimate):
                estimates[name] = value.to_dict()
        return {
            **session_report.question_dict(self),
            "n": self.n,
            "seed": self.seed,
            **estimates,
            "p_stop": {stop.value: each.to_dict() for stop, each in self.p_stop.items()},
            **session_report.finals_dict(self),
            "p_kept_target": self.p_kept_target.to_dict(),
            "worst_drawdown": self.worst_drawdown,
            "warnings": list(self.warnings),
            **session_report.pace_dict(self, self.events, pace),
        }

    def _at_least(self, name: str, amount: Amount) -> Estimate:
        """The chance that a session's figure with this ``name`` is at least ``amount``."""
        histogram = self._tally.histograms[name]
        chips = ceil(Fraction(exact(amount), exact(self.game.chip)))
        count = histogram.at_least(max(chips, 0))
        if count is None:
            raise CasinoError(
                f"these sessions took so many values that they are counted to {histogram.digits} "
                f"significant digits: ask for a rounder amount than {amount}"
            )
        return chance_of(count, self.n)

    def _blocks(self, pace: float | None = None) -> list[Block]:
        return [report_rows(self, pace)]


def aggregate_of(summary: Summary) -> Aggregate:
    """The exact counts behind the figures, for comparisons, ledgers and pictures."""
    return summary._tally  # noqa: SLF001 - shared within the library, but not public


def report_rows(summary: Summary, pace: float | None) -> render.Rows:
    """The printed report, with any warnings at its end."""
    sample = f"{summary.n:,} with seed {summary.seed}; ± a standard error, (95% interval)"
    worst = session_report.amount_text(summary.worst_drawdown)
    fall = f"{summary.drawdown:,.2f} from a peak on average; {worst} at worst"
    particulars = session_report.Particulars(
        method=("Sessions", sample),
        mean_events=summary.events,
        edge=summary.edge,
        show_mean=with_error,
        show_chance=_with_interval,
        swings=[("Peak, mean", f"{summary.peak:,.2f}"), ("Largest fall", fall)],
    )
    rows = session_report.session_rows(summary, particulars, pace)
    rows += [("Warning", sentence) for sentence in summary.warnings]
    return rows


def _with_interval(chance: Estimate) -> str:
    return f"{percent(chance)} ({percent(chance.low)} to {percent(chance.high)})"


def _quantile(aggregate: Aggregate, share: float, game: Game) -> float:
    chips = aggregate.histograms["final"].quantile(share)
    return float(chips * exact(game.chip))


def _edge(aggregate: Aggregate) -> Estimate:
    """The total loss divided by the total wagered."""
    n = aggregate.n
    sums = aggregate.sums
    bankroll = aggregate.bankroll
    # The aggregate sums the final equity. Each sum here follows from loss = bankroll - final.
    loss = n * bankroll - sums["final"]
    loss_squared = n * bankroll**2 - 2 * bankroll * sums["final"] + sums["final", "final"]
    loss_times_wagered = bankroll * sums["wagered"] - sums["final", "wagered"]
    squares = (loss_squared, loss_times_wagered, sums["wagered", "wagered"])
    return ratio_of(n, loss, sums["wagered"], squares)


def summarise(job: Job, entry: StrategyEntry, record: RunRecord) -> Summary:
    """Turn an engine's exact sums, which are in chips, into figures in currency."""
    aggregate = record.aggregate
    n = aggregate.n
    sums = aggregate.sums
    chip = exact(job.game.chip)

    def mean(name: str, unit: int | Fraction = chip) -> Estimate:
        return mean_of(n, sums[name], sums[name, name], unit)

    ended = {stop: sums["ended", stop] for stop in Stop}
    held = {}
    for stop, count in ended.items():
        if count:
            held[stop] = float(sums["held", stop] * chip / count)
    return Summary(
        game=job.game,
        session=entry.session,
        strategy=describe(entry.strategy),
        starts_with=starting_attributes(entry.strategy),
        bets=record.seen.in_money(job.game),
        n=n,
        seed=job.seed,
        mean=mean("final"),
        edge=_edge(aggregate),
        p_profit=chance_of(sums["ahead"], n),
        p_ruin=chance_of(sums["ruined"], n),
        p_target=chance_of(ended[Stop.TARGET], n),
        p_stop={stop: chance_of(count, n) for stop, count in ended.items()},
        held=held,
        quantiles={
            share: _quantile(aggregate, share, job.game) for share in session_report.QUANTILES
        },
        events=mean("events", unit=1),
        peak=mean("peak"),
        drawdown=mean("drawdown"),
        wagered=mean("wagered"),
        worst_drawdown=float(aggregate.worst_drawdown * chip),
        unpaid=record.seen.unpaid_in_money(job.game),
        tally=aggregate,
        doubts=SampleWarnings(
            job.game, aggregate, record.traces, record.seen.ranges, record.warnings
        ),
    )
