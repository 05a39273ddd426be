"""The numbers that the pictures draw, from a simulation or from an exact answer.

Nothing here needs matplotlib.
"""

from math import ceil, gcd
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
Array: TypeAlias = NDArray[Any]

# The most points on a curve of the chance of still playing.
_CURVE_POINTS = 400
# Replaying is slow. Once this many sessions are replayed, it stops at this many events in all.
_LEAST_PATHS = 20
_MOST_PATH_EVENTS = 200_000


class Bars(NamedTuple):
    """A histogram of final equities. Each array has one entry for each bar."""

    #: The least amount that the bar counts.
    lows: Array
    #: The most that it counts.
    highs: Array
    #: The chance of ending with an amount in that range.
    chances: Array


def figures_of(findings: Findings) -> Summary | Answer:
    """The object that holds the mean, the chances and so on. For results, it is their summary."""
    if isinstance(findings, Results):
        return findings.summary()
    if isinstance(findings, Summary | Answer):
        return findings
    raise BadValue(f"give what simulate or solve returned, not {quote(findings)}")


def final_bars(findings: Summary | Answer, most: int) -> Bars:
    """A bar for each final equity, or about ``most`` wider bars if that would make too many."""
    chips, chances = _final_distribution(findings)
    if len(chips) > most:
        return _grouped_bars(findings, chips, chances, most)
    amounts = chips.astype(float) * float(findings.game.chip)
    return Bars(amounts, amounts, chances)


def _final_distribution(findings: Summary | Answer) -> tuple[Array, Array]:
    """Each final equity in chips, in ascending order, and the chance of each."""
    if isinstance(findings, Answer):
        coin = coin_of(findings.game)
        chips = [coin.chips(amount) for amount in findings.pmf]
        return np.array(chips), np.array(list(findings.pmf.values()))
    histogram = aggregate_of(findings).histograms["final"]
    return histogram.values, histogram.counts / findings.n


def _grouped_bars(findings: Summary | Answer, chips: Array, chances: Array, most: int) -> Bars:
    """Bars of equal width. One ends at the bankroll, so no bar mixes a profit with a loss."""
    # The outermost thousandth at each end is counted with the first or the last bar.
    first, last = chances.cumsum().searchsorted([0.001, 0.999]).clip(max=len(chips) - 1)
    low = int(chips[first])
    high = int(chips[last])
    bankroll = findings.session.bankroll
    nets = chips.clip(low, high) - coin_of(findings.game).chips(bankroll)

    # Every net result is a multiple of the grain, and the likeliest ones are whole steps apart.
    # The width must be a multiple of the step, or some bars would hold more of those than others.
    grain = gcd(*nets.tolist()) or 1
    likeliest = np.sort(chances.argsort()[-most:])
    step = gcd(*np.diff(nets[likeliest]).tolist()) or grain
    steps_per_bar = max(ceil((high - low) / (most * step)), 1)
    width = step * steps_per_bar

    # Bar k holds the nets above (k - 1) * width, up to k * width. Negating twice rounds up.
    bar_of_net = (-(-nets // width)).astype(np.int64)
    bar_numbers = np.arange(bar_of_net.min(), bar_of_net.max() + 1)
    bar_chances = np.bincount(bar_of_net - bar_of_net.min(), weights=chances)

    # Turn chips into money, and keep the end bars within the amounts that can occur.
    chip = float(findings.game.chip)
    highs = float(bankroll) + bar_numbers * float(width) * chip
    lows = highs - (width - grain) * chip
    lows = np.maximum(lows, int(chips[0]) * chip)
    highs = np.minimum(highs, int(chips[-1]) * chip)
    return Bars(lows, highs, bar_chances)


def still_playing(findings: Summary | Answer) -> tuple[Array, Array]:
    """Numbers of events, and for each the chance that a session has at least so many."""
    session = findings.session
    # A session that finishes its hand may run past its number of events.
    limit = None if session.finish_hand else session.events
    if isinstance(findings, Answer):
        return _still_playing_exactly(findings, limit)
    return _still_playing_in_sample(findings, limit)


def _still_playing_exactly(answer: Answer, limit: int | None) -> tuple[Array, Array]:
    last = limit or ceil(5 * answer.mean_events)
    events = _whole_numbers_up_to(min(last, 20 * answer.mean_events + 1))
    chances = np.array([answer.p_lasts(count) for count in events.tolist()])
    # End the curve at the first point that is too low to see.
    shown = np.count_nonzero(chances > 0.002) + 1
    return events[:shown], chances[:shown]


def _still_playing_in_sample(summary: Summary, limit: int | None) -> tuple[Array, Array]:
    lengths = aggregate_of(summary).histograms["events"]
    # Leave out the few longest sessions, which would squash the rest of the curve.
    last = lengths.quantile(0.995) + 1
    if limit:
        last = min(last, limit)
    events = _whole_numbers_up_to(last)

    # Entry i is the number of sessions that were shorter than ``lengths.values[i]``.
    shorter_sessions = np.concatenate([[0], lengths.counts.cumsum()])
    ended = shorter_sessions[lengths.values.searchsorted(events)]
    return events, 1 - ended / summary.n


def _whole_numbers_up_to(last: float) -> Array:
    """Evenly spaced whole numbers from 0, enough for a smooth curve."""
    return np.unique(np.linspace(0, last, _CURVE_POINTS).astype(int))


def equity_paths(results: Results, count: int) -> Array:
    """A row of equities for each of the first ``count`` sessions, or for fewer if they are long.

    A session that has stopped keeps its last equity, so that all rows have one length.
    """
    paths: list[Array] = []
    total_length = 0
    for index in range(min(count, results.n)):
        if index >= _LEAST_PATHS and total_length >= _MOST_PATH_EVENTS:
            break
        path = _equity_path(results, index)
        paths.append(path)
        total_length += len(path)

    longest = max(len(path) for path in paths)
    return np.array([np.pad(path, (0, longest - len(path)), mode="edge") for path in paths])


def _equity_path(results: Results, index: int) -> Array:
    """The equity at the start of one session, and after each of its events."""
    replay = results.replay(index)
    nets = []
    for report in replay:
        nets.append(sum(float(settlement.net) for settlement in report.settlements))
    return np.cumsum([float(results.session.bankroll), *nets[: replay.events]])
