"""The numbers behind the pictures, from a simulation or from the solver alike."""

from math import ceil, gcd, inf
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from casino.core.errors import BadValue, quote
from casino.core.game import coin_of
from casino.exact import Answer
from casino.sim import Results, Summary
from casino.sim.summary import aggregate_of

#: What ``simulate`` or ``solve`` found.
Findings: TypeAlias = Results | Summary | Answer
Floats = NDArray[Any]


class Bars(NamedTuple):
    """The chance of a final equity from each of ``lows`` to its place in ``highs``."""

    lows: Floats
    highs: Floats
    chances: Floats


def figures_of(findings: Findings) -> Summary | Answer:
    if not isinstance(findings, Results | Summary | Answer):
        raise BadValue(f"give what simulate or solve returned, not {quote(findings)}")
    return findings.summary() if isinstance(findings, Results) else findings


def final_bars(findings: Summary | Answer, most: int) -> Bars:
    """A bar for each amount; or if there are over ``most``, about so many bars, with an edge just
    above the bankroll, and the outermost thousandths counted with the first and the last."""
    coin = coin_of(findings.game)
    if isinstance(findings, Answer):
        chips = np.array([*map(coin.chips, findings.pmf)])
        chances = np.array([*findings.pmf.values()])
    else:
        histogram = aggregate_of(findings).histograms["final"]
        chips, chances = histogram.values, histogram.counts / findings.n
    chip, bankroll = float(findings.game.chip), float(findings.session.bankroll)
    if len(chips) <= most:
        return Bars(chips.astype(float) * chip, chips.astype(float) * chip, chances)

    ends = chances.cumsum().searchsorted([0.001, 0.999]).clip(max=len(chips) - 1)
    low, high = (int(chips[end]) for end in ends)
    nets = chips.clip(low, high) - coin.chips(findings.session.bankroll)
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


def still_playing(findings: Summary | Answer) -> tuple[Floats, Floats]:
    """Numbers of events, and the chance that a session has at least so many."""
    session = findings.session
    most = None if session.finish_hand else session.events
    if isinstance(findings, Answer):
        last = most or ceil(5 * findings.mean_events)
        events = np.unique(
            np.linspace(0, min(last, 20 * findings.mean_events + 1), 400).astype(int)
        )
        chances = np.array([findings.p_lasts(k) for k in events.tolist()])
        shown = np.count_nonzero(chances > 0.002) + 1
        return events[:shown], chances[:shown]
    lengths = aggregate_of(findings).histograms["events"]
    longest = min(lengths.quantile(0.995) + 1, most or inf)
    events = np.unique(np.linspace(0, longest, 400).astype(int))
    ended = np.concatenate([[0], lengths.counts.cumsum()])[lengths.values.searchsorted(events)]
    return events, 1 - ended / findings.n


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
