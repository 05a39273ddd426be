"""The numbers behind the pictures, from a simulation or from the solver alike."""

from math import ceil, gcd, inf
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from casino.core.errors import BadValue, quote
from casino.exact import Answer
from casino.sim import Results, Summary

Outcome: TypeAlias = Results | Summary | Answer
Floats = NDArray[Any]


class Bars(NamedTuple):
    """The chance of a final equity from each of ``lows`` to its place in ``highs``."""

    lows: Floats
    highs: Floats
    chances: Floats


def figures(outcome: Outcome) -> Summary | Answer:
    if not isinstance(outcome, Results | Summary | Answer):
        raise BadValue(f"give what simulate or solve returned, not {quote(outcome)}")
    return outcome.summary() if isinstance(outcome, Results) else outcome


def final_bars(outcome: Summary | Answer, most: int) -> Bars:
    """A bar for each amount; or if there are over ``most``, about so many bars, with an edge just
    above the bankroll, and the outermost thousandths counted with the first and the last."""
    coin = outcome.game._coin
    if isinstance(outcome, Answer):
        chips, chances = (
            np.array([*map(coin.chips, outcome.pmf)]),
            np.array([*outcome.pmf.values()]),
        )
    else:
        histogram = outcome._tally.histograms["final"]
        chips, chances = histogram.values, histogram.counts / outcome.n
    chip, bankroll = float(outcome.game.chip), float(outcome.session.bankroll)
    if len(chips) <= most:
        return Bars(chips.astype(float) * chip, chips.astype(float) * chip, chances)

    ends = chances.cumsum().searchsorted([0.001, 0.999]).clip(max=len(chips) - 1)
    low, high = (int(chips[end]) for end in ends)
    nets = chips.clip(low, high) - coin.chips(outcome.session.bankroll)
    # A width that is no multiple of the usual step in the results would draw a comb.
    usual = np.sort(chances.argsort()[-most:])
    grain = gcd(*nets.tolist()) or 1
    step = gcd(*np.diff(nets[usual]).tolist()) or grain
    width = step * max(ceil((high - low) / (most * step)), 1)
    bars = (-(-nets // width)).astype(np.int64)
    highs = bankroll + np.arange(bars.min(), bars.max() + 1) * float(width) * chip
    lows = np.maximum(highs - (width - grain) * chip, int(chips[0]) * chip)
    return Bars(
        lows, np.minimum(highs, int(chips[-1]) * chip), np.bincount(bars - bars.min(), chances)
    )


def still_playing(outcome: Summary | Answer) -> tuple[Floats, Floats]:
    """Numbers of events, and the chance that a session has at least so many."""
    if isinstance(outcome, Answer):
        last = outcome.session.events or ceil(5 * outcome.mean_events)
        events = np.unique(np.linspace(0, min(last, 20 * outcome.mean_events + 1), 400).astype(int))
        chances = np.array([outcome.p_lasts(k) for k in events.tolist()])
        shown = np.count_nonzero(chances > 0.002) + 1
        return events[:shown], chances[:shown]
    lengths = outcome._tally.histograms["events"]
    events = np.unique(
        np.linspace(0, min(lengths.quantile(0.995) + 1, outcome.session.events or inf), 400).astype(
            int
        )
    )
    ended = np.concatenate([[0], lengths.counts.cumsum()])[lengths.values.searchsorted(events)]
    return events, 1 - ended / outcome.n


def equity_paths(results: Results, count: int) -> Floats:
    """A row of equities for each of the first sessions, held level after its stop."""
    paths: list[Floats] = []
    while len(paths) < min(count, results.n) and (
        len(paths) < 20 or sum(map(len, paths)) < 200_000
    ):
        replay = results.replay(len(paths))
        nets = [sum(float(each.net) for each in report.settlements) for report in replay]
        paths.append(np.cumsum([float(results.session.bankroll), *nets[: replay.events]]))
    longest = max(map(len, paths))
    return np.array([np.pad(path, (0, longest - len(path)), "edge") for path in paths])
