"""The figures that runs can be ranked by, such as the mean net result or the chance of ruin.

A run is either a sample (simulated sessions) or a solution (worked out exactly). ``FIGURES`` says
how to read each figure from both kinds, and how to print it.
"""

from collections.abc import Callable
from math import nan
from operator import attrgetter
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from casino._stats.estimate import Estimate, normal
from casino.core import Game, Session, Stop
from casino.core.game import coin_of, rulebook
from casino.core.session import RUIN

# Format specifications, as ``format`` takes them.
MONEY = "z,.2f"
CHANCE = ".2%"


class Sample(Protocol):
    """What ranking needs of a simulated run.

    Each array has an entry for each session. Reading one raises ``CasinoError`` if the run kept
    only its summary.
    """

    game: Game
    session: Session
    n: int

    @property
    def final(self) -> NDArray[np.float64]: ...
    @property
    def wagered(self) -> NDArray[np.float64]: ...
    @property
    def events(self) -> NDArray[np.int64]: ...
    @property
    def stop(self) -> NDArray[np.str_]: ...
    def summary(self) -> object: ...


class Figure(NamedTuple):
    """One figure: how to print it, and how to read it from a run."""

    #: Its heading in a table.
    title: str
    #: Its format specification.
    form: str
    #: Reads the figure from a sample's summary.
    of_summary: Callable[[Any], float]
    #: Reads the figure from a solution. ``None`` if the solver does not give it.
    of_solution: Callable[[Any], float] | None
    #: If the figure is a mean or a ratio of sums: what each session adds to the top.
    numerators: Callable[[Sample], NDArray[Any]] | None = None
    #: If the figure is a ratio of sums: what each session adds to the bottom.
    denominators: Callable[[Sample], NDArray[Any]] | None = None
    #: Whether the least is the best, by default.
    lowest: bool = False

    @property
    def solvable(self) -> bool:
        """Whether the solver gives this figure."""
        return self.of_solution is not None

    def read(self, found: Any, *, sampled: bool) -> float:
        """The figure of a run: ``found`` is a :class:`Sample` if ``sampled``, else a solution."""
        if sampled:
            return self.of_summary(found.summary())
        assert self.of_solution is not None
        return self.of_solution(found)


# Figures of a whole run. Each function takes a summary, a solution, or (as ``totals``) either.


def _net(totals: Any) -> float:
    net: float = totals.mean - float(totals.session.bankroll)
    return net


def _net_of_summary(summary: Any) -> Estimate:
    return normal(_net(summary), summary.mean.stderr)


def _median(totals: Any) -> float:
    median: float = totals.quantile(0.5)
    return median


def _edge_of_solution(solution: Any) -> float:
    wagered: float = solution.wagered
    if not wagered:
        return nan
    return -_net(solution) / wagered


def _loss_per_hour(totals: Any, mean_events: float) -> float:
    """At the game's usual pace."""
    if not mean_events:
        return nan
    loss: float = float(totals.session.bankroll) - totals.mean
    pace: float = totals.game.events_per_hour
    return loss * pace / mean_events


# Figures of each session in a sample.


def _losses(sample: Sample) -> NDArray[Any]:
    return float(sample.session.bankroll) - sample.final


def _nets(sample: Sample) -> NDArray[Any]:
    return -_losses(sample)


def _hours(sample: Sample) -> NDArray[Any]:
    return sample.events / sample.game.events_per_hour


def _made_a_profit(sample: Sample) -> NDArray[Any]:
    return _losses(sample) < 0


def _was_ruined(sample: Sample) -> NDArray[Any]:
    cheapest_bet = coin_of(sample.game).money(rulebook(sample.game).cheapest)
    return np.isin(sample.stop, RUIN) | (sample.final < float(cheapest_bet))


def _reached_target(sample: Sample) -> NDArray[Any]:
    return np.asarray(sample.stop == Stop.TARGET)


def _kept_target(sample: Sample) -> NDArray[Any]:
    return sample.final >= float(sample.session.target or "inf")


#: Each figure, by the name that a user gives as ``by``.
FIGURES = {
    "net": Figure(
        "Mean net", MONEY, of_summary=_net_of_summary, of_solution=_net, numerators=_nets
    ),
    "mean": Figure(
        "Mean final",
        MONEY,
        of_summary=attrgetter("mean"),
        of_solution=attrgetter("mean"),
        numerators=attrgetter("final"),
    ),
    "median": Figure("Median final", MONEY, of_summary=_median, of_solution=_median),
    "stdev": Figure(
        "Stdev",
        MONEY,
        of_summary=attrgetter("stdev"),
        of_solution=attrgetter("stdev"),
        lowest=True,
    ),
    "p_profit": Figure(
        "Profit",
        CHANCE,
        of_summary=attrgetter("p_profit"),
        of_solution=attrgetter("p_profit"),
        numerators=_made_a_profit,
    ),
    "p_ruin": Figure(
        "Ruin",
        CHANCE,
        of_summary=attrgetter("p_ruin"),
        of_solution=attrgetter("p_ruin"),
        numerators=_was_ruined,
        lowest=True,
    ),
    "p_target": Figure(
        "Target",
        CHANCE,
        of_summary=attrgetter("p_target"),
        of_solution=attrgetter("p_target"),
        numerators=_reached_target,
    ),
    "p_kept_target": Figure(
        "Kept",
        CHANCE,
        of_summary=attrgetter("p_kept_target"),
        of_solution=attrgetter("p_kept_target"),
        numerators=_kept_target,
    ),
    "edge": Figure(
        "Edge",
        ".3%",
        of_summary=attrgetter("edge"),
        of_solution=_edge_of_solution,
        numerators=_losses,
        denominators=attrgetter("wagered"),
        lowest=True,
    ),
    "loss_per_hour": Figure(
        "Loss/hour",
        MONEY,
        of_summary=lambda summary: _loss_per_hour(summary, summary.events),
        of_solution=lambda solution: _loss_per_hour(solution, solution.mean_events),
        numerators=_losses,
        denominators=_hours,
        lowest=True,
    ),
    "wagered": Figure(
        "Wagered",
        MONEY,
        of_summary=attrgetter("wagered"),
        of_solution=attrgetter("wagered"),
        numerators=attrgetter("wagered"),
    ),
    "mean_events": Figure(
        "Events",
        ",.1f",
        of_summary=attrgetter("events"),
        of_solution=attrgetter("mean_events"),
        numerators=attrgetter("events"),
    ),
    "peak": Figure(
        "Peak",
        MONEY,
        of_summary=attrgetter("peak"),
        of_solution=None,
        numerators=attrgetter("peak"),
    ),
    "drawdown": Figure(
        "Drawdown",
        MONEY,
        of_summary=attrgetter("drawdown"),
        of_solution=None,
        numerators=attrgetter("drawdown"),
        lowest=True,
    ),
    "worst_drawdown": Figure(
        "Worst drawdown",
        MONEY,
        of_summary=attrgetter("worst_drawdown"),
        of_solution=None,
        lowest=True,
    ),
}
