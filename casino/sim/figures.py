"""The figures that a run can be ranked by, from a sample or from the solver alike."""

from collections.abc import Callable
from math import nan
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from casino._report import report
from casino._stats.estimate import Estimate, normal
from casino.core import Stop
from casino.core.game import coin_of, rulebook
from casino.core.session import RUIN
from casino.sim.results import Results
from casino.sim.summary import Summary

MONEY, CHANCE = "z,.2f", ".2%"


class Figure(NamedTuple):
    title: str
    form: str
    #: Takes a ``Summary``, or the solver's ``Answer``.
    read: Callable[[Any], float]
    #: Each session's part in it, if it is a mean; and if it is a ratio, in what that is over.
    part: Callable[[Results], Any] | None = None
    over: Callable[[Results], Any] | None = None
    #: Whether the least is the best, as a rule.
    lowest: bool = False
    solvable: bool = True


def _net(figures: Any) -> float:
    net = figures.mean - float(figures.session.bankroll)
    return normal(net, figures.mean.stderr) if isinstance(figures.mean, Estimate) else net


def _edge(figures: Any) -> float:
    if isinstance(figures, Summary):
        return figures.edge
    return -_net(figures) / figures.wagered if figures.wagered else nan


def _events(figures: Any) -> float:
    return figures.events if isinstance(figures, Summary) else figures.mean_events


def _hourly(figures: Any) -> float:
    return report.loss_per_hour(figures, _events(figures), None)


def _losses(results: Results) -> Any:
    return float(results.session.bankroll) - results.final


def _hours(results: Results) -> Any:
    return results.events / results.game.events_per_hour


def _ruined(results: Results) -> Any:
    cheapest = coin_of(results.game).money(rulebook(results.game).cheapest)
    return np.isin(results.stop, RUIN) | (results.final < float(cheapest))


def _kept(results: Results) -> Any:
    return results.final >= float(results.session.target or "inf")


_get = attrgetter
FIGURES = {
    "net": Figure("Mean net", MONEY, _net, lambda run: -_losses(run)),
    "mean": Figure("Mean final", MONEY, _get("mean"), _get("final")),
    "median": Figure("Median final", MONEY, lambda figures: figures.quantile(0.5)),
    "stdev": Figure("Stdev", MONEY, _get("stdev"), lowest=True),
    "p_profit": Figure("Profit", CHANCE, _get("p_profit"), lambda run: _losses(run) < 0),
    "p_ruin": Figure("Ruin", CHANCE, _get("p_ruin"), _ruined, lowest=True),
    "p_target": Figure("Target", CHANCE, _get("p_target"), lambda run: run.stop == Stop.TARGET),
    "p_kept_target": Figure("Kept", CHANCE, _get("p_kept_target"), _kept),
    "edge": Figure("Edge", ".3%", _edge, _losses, _get("wagered"), lowest=True),
    "loss_per_hour": Figure("Loss/hour", MONEY, _hourly, _losses, _hours, lowest=True),
    "wagered": Figure("Wagered", MONEY, _get("wagered"), _get("wagered")),
    "mean_events": Figure("Events", ",.1f", _events, _get("events")),
    "peak": Figure("Peak", MONEY, _get("peak"), _get("peak"), solvable=False),
    "drawdown": Figure(
        "Drawdown", MONEY, _get("drawdown"), _get("drawdown"), lowest=True, solvable=False
    ),
    "worst_drawdown": Figure(
        "Worst drawdown", MONEY, _get("worst_drawdown"), lowest=True, solvable=False
    ),
}
