"""A trip of several days, worked out from how one session ends: simulated, or solved."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from math import isnan, nan
from typing import Any

from casino._report import render, session_report
from casino._report.printable import Block, Printable
from casino._report.session_report import Question, amount_text, percent
from casino._stats.aggregate import Aggregate
from casino._stats.days import Days
from casino._stats.estimate import Estimate, chance_of, normal, with_error
from casino.core._saving.values import jsonable
from casino.core.errors import BadValue
from casino.core.game import coin_of
from casino.core.money import Amount, exact, whole
from casino.core.session import Stops


class Trip(Printable):
    """Several days of one session, as ``results.trip`` and ``answer.trip`` give. Print it for a
    report.

    Each day the player sits down with the session's bankroll, and the rest of her money stays
    in her room. The strategy starts afresh. If she lacks that bankroll before some day, she is
    *short*, and goes home.

    From a simulation, each figure is an :class:`~casino.sim.Estimate`. From a solved session, it
    is a plain ``float``.

    >>> from casino import exact, roulette
    >>> from casino.core import Session
    >>> def on_red(player):
    ...     player.keep("red", 10)
    >>> answer = exact.solve(roulette.Game(), on_red, Session(bankroll=10, events=1))
    >>> round(answer.trip(days=3, bankroll=20).p_short * 38**2)
    400
    """

    def __init__(
        self,
        asked: Question,
        finals: Mapping[int, float],
        days: int,
        bankroll: Amount | None,
        *,
        warnings: Iterable[str],
        n: int | None = None,
    ) -> None:
        # ``finals`` has the chance of each final equity of a session, in chips. ``n`` is the
        # number of sessions that those chances come from, or None if they are exact.
        coin = coin_of(asked.game)
        stops = Stops.of(asked.game, asked.session)
        #: How many days she means to play.
        self.days: int = whole(days, "days", 1)
        brought = self.days * stops.bankroll
        if bankroll is not None:
            brought = coin.chips(bankroll, "a trip's bankroll")
        if brought < 0:
            raise BadValue(f"a trip's bankroll must be 0 or more, not {bankroll}")
        #: The money for the whole trip.
        self.bankroll: Decimal = coin.money(brought)
        #: Why these figures may mislead, in plain sentences. Those of the session are included.
        self.warnings: tuple[str, ...] = tuple(warnings)

        spare = brought - stops.bankroll
        if spare < 0:
            self.warnings += (
                f"The trip's bankroll of {self.bankroll:f} is less than the session's, of "
                f"{asked.session.bankroll:f}, so she cannot play even the first day.",
            )
        nets = {final - stops.bankroll: chance for final, chance in finals.items()}
        self._asked = asked
        self._n = n
        self._nets = Days(nets, self.days, spare)
        self._unit = self._nets.unit * exact(asked.game.chip)

        #: The chance that before some day she lacks the session's bankroll.
        self.p_short: float = self._nets.p_short
        #: The mean of her final money, short trips included.
        self.mean: float = self._money(0) + self._nets.mean * self._unit
        if n is not None:
            most_lost_before_last_day = (self.days - 1) * (stops.bankroll - stops.reserve)
            if 0 <= spare < most_lost_before_last_day:
                self.p_short = self._estimate_p_short(n)
            else:
                # She is sure to be short, or sure not to be, whatever the sample holds.
                self.p_short = normal(self.p_short, 0.0)
            self.mean = normal(self.mean, self._nets.stderr_of(lambda net: net, n) * self._unit)

    def quantile(self, share: float) -> float:
        """The least final money that is not passed with at least this chance, short trips included.

        :param share: From 0 to 1: 0.5 gives the median.
        :returns: That money, in currency. A sample gives no error for a share of 0 or 1.
        :raises BadValue: If ``share`` is outside that range.
        """
        share = session_report.checked_share(share)
        net = self._nets.quantile(share)
        if self._n is None:
            return self._money(net)
        if self._n == 1 or share in (0, 1):
            return normal(self._money(net), nan)
        # Woodruff's interval: the quantiles at the ends of an interval for the share. Much of the
        # chance may lie on this very net, so each side has an error of its own.
        below = normal(share, self._nets.stderr_of(lambda other: other < net, self._n))
        above = normal(share, self._nets.stderr_of(lambda other: other > net, self._n))
        low = self._money(self._nets.quantile(below.low))
        high = self._money(self._nets.quantile(above.high))
        standard = normal(0, 1)
        stderr = (high - low) / (standard.high - standard.low)
        return Estimate(self._money(net), stderr, low, high)

    def to_dict(self) -> dict[str, Any]:
        """The figures, ready for ``json.dumps``.

        :returns: Plain values, by name. An estimate of ``p_short`` or ``mean`` is a dictionary.
        """
        return {
            **session_report.question_dict(self._asked),
            "days": self.days,
            "bankroll": jsonable(self.bankroll),
            "p_short": _plain(self.p_short),
            "mean": _plain(self.mean),
            "quantiles": {str(share): money for share, money in self._quantiles().items()},
            "warnings": list(self.warnings),
        }

    def _money(self, net: int) -> float:
        """What she has after a net of so many units, in currency."""
        return float(exact(self.bankroll) + net * self._unit)

    def _quantiles(self) -> dict[float, float]:
        shares = session_report.QUANTILES
        return {share: self._money(self._nets.quantile(share)) for share in shares}

    def _estimate_p_short(self, n: int) -> Estimate:
        chance = self._nets.p_short
        stderr = self._nets.stderr_of_p_short(n)
        if isnan(stderr):
            return Estimate(chance, stderr, 0.0, 1.0)
        low = chance
        high = chance
        if stderr**2 > 0 and 0 < chance < 1:
            # Wilson's interval, for as many independent trips as would give the same error.
            trips = chance * (1 - chance) / stderr**2
            wilson = chance_of(chance * trips, trips)
            low = wilson.low
            high = wilson.high
        # The sample may have missed a rare result, and one such day may decide the trip.
        p_none_missed = (1 - chance_of(0, n).high) ** (self.days - 1)
        return Estimate(chance, stderr, min(low, p_none_missed), max(high, 1 - p_none_missed))

    def _blocks(self) -> list[Block]:
        days = "1 day" if self.days == 1 else f"{self.days:,} days"
        method = "exact"
        short = percent(self.p_short)
        mean = f"{self.mean:,.2f}"
        if isinstance(self.p_short, Estimate) and isinstance(self.mean, Estimate):
            method = f"from {self._n:,} sessions; ± a standard error, (95% interval)"
            short += f" ({percent(self.p_short.low)} to {percent(self.p_short.high)})"
            mean = with_error(self.mean)
        needed = self._asked.session.bankroll
        quantiles = [
            f"{share:.0%}:{render.NO_BREAK_SPACE}{amount_text(money)}"
            for share, money in self._quantiles().items()
        ]
        rows = [
            *session_report.question_rows(self._asked),
            ("Trip", f"{days}, bankroll {self.bankroll:f}"),
            ("Method", method),
            ("Chance short", f"{short} that she lacks {needed:f} before some day"),
            ("Final, mean", f"{mean} (net {self.mean - self._money(0):+z,.2f})"),
            ("Final, quantiles", "  ".join(quantiles)),
        ]
        return [rows + [("Warning", warning) for warning in self.warnings]]


def sampled_trip(
    asked: Question, sample: Aggregate, days: int, bankroll: Amount | None, warnings: Iterable[str]
) -> Trip:
    """The trip whose days are drawn from the sessions of a run."""
    histogram = sample.histograms["final"]
    if histogram.digits is not None:
        rounded = (
            "The sessions ended with so many different amounts that each was rounded down to "
            f"{histogram.digits} significant digits. The errors do not allow for that."
        )
        warnings = [*warnings, rounded]
    chances = histogram.counts / sample.n
    finals = dict(zip(histogram.values.tolist(), chances.tolist(), strict=True))
    return Trip(asked, finals, days, bankroll, warnings=warnings, n=sample.n)


def _plain(figure: float) -> float | dict[str, Any]:
    if isinstance(figure, Estimate):
        return figure.to_dict()
    return figure
