"""Noticing that a sample of sessions has missed its rare, large results.

Such a sample looks precise, since its own variance is small. So that variance is compared with what
the rules say that it should be. They say so in two ways: for the first few sessions, step by step,
and for the largest stake in any session.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from math import sqrt
from statistics import median_low
from typing import NamedTuple

import numpy as np

from casino._stats.aggregate import Aggregate
from casino._stats.theory import Floats, Theory, theory_of
from casino._stats.trace import Step
from casino.core import Game
from casino.core.game import coin_of

# A sample's variance is suspect only below this share of the variance that the rules give.
_FAR_SHORT = 1 / 3
# A gain is suspect if it is this many standard errors, in a sample of at least so many sessions.
_FAR_OFF = 4
_ENOUGH_SESSIONS = 30
# A bet is a long shot if its variance is this many times its stake squared.
_LONG_SHOT = 5
# A shortfall in variance that is smaller than this is only the rounding of floats.
_ROUNDING = 1e-6
_ADVICE = "Trust neither the mean nor its error: play more sessions, or solve it exactly."


class Expected(NamedTuple):
    """What the rules expect of one session, in chips."""

    net: float
    variance: float
    #: The share of its wagers' own variance that is left, after any hedging between them.
    unhedged: float
    events: int


class SampleWarnings:
    """The warnings for one run. They are worked out on demand: pricing a side bet takes a second.

    :param traces: The steps of the first few sessions.
    :param stakes: The least and the most that was staked on each bet, in chips.
    :param warnings: Those that the run has already given about the strategy.
    """

    # Defaults for the pickles of earlier releases. Those have no ``_warnings``, but may have a
    # single warning about the strategy in ``_amiss``.
    _warnings: tuple[str, ...] = ()
    _amiss: str | None = None

    def __init__(
        self,
        game: Game,
        aggregate: Aggregate,
        traces: list[list[Step]],
        stakes: Mapping[str, tuple[int, int]],
        warnings: Iterable[str],
    ) -> None:
        self._game = game
        self._traces = traces
        self._warnings = tuple(sorted(warnings))
        self._stakes = stakes
        n = aggregate.n
        sums = aggregate.sums
        self._n = n
        # The mean and the variance of a session's net, and the standard deviation of its length.
        self._net = (sums["final"] - n * aggregate.bankroll) / n
        self._variance = (n * sums["final", "final"] - sums["final"] ** 2) / (n * max(n - 1, 1))
        self._length_stdev = sqrt(n * sums["events", "events"] - sums["events"] ** 2) / n

    @cached_property
    def sentences(self) -> tuple[str, ...]:
        """The warnings about the strategy, and then any about the sample."""
        candidates = [*self._warnings, self._amiss, self._about_the_sample()]
        return tuple(sentence for sentence in candidates if sentence)

    def _about_the_sample(self) -> str | None:
        """The warning that the sample has missed rare results, if it has."""
        theory = theory_of(self._game)
        sample = [_expected(theory, trace) for trace in self._traces if trace]
        if self._n < 2 or not sample:
            return None
        # Take the median, since one session with a freak stake would dominate a mean. Then allow
        # for the sessions that had no events, and so no variance.
        median_variance = median_low(session.variance for session in sample)
        typical_variance = median_variance * len(sample) / len(self._traces)
        warning = self._too_little_variance(theory, sample, typical_variance)
        if warning is None:
            warning = self._unlikely_gain(sample, typical_variance)
        return warning

    def _too_little_variance(
        self, theory: Theory, sample: list[Expected], typical_variance: float
    ) -> str | None:
        """A warning, if the sessions vary far less than the rules say that they should."""
        # The largest stake was made at least once, so its variance is shared among the n sessions.
        unhedged = median_low(session.unhedged for session in sample)
        from_largest_stake = self._variance_of_largest_stake(theory) * unhedged / self._n
        by_the_rules = max(typical_variance, from_largest_stake)

        # Where a stop fixes the result, luck shows in how long the house's edge is paid instead.
        edge_per_event = median_low(abs(session.net) / session.events for session in sample)
        stdev = sqrt(self._variance)
        observed = (stdev + edge_per_event * self._length_stdev) ** 2

        if observed < by_the_rules * _least_plausible_share(self._n) - _ROUNDING:
            return (
                "This sample has missed rare, large results: its sessions have a standard "
                f"deviation of {self._in_currency(stdev)}, where the rules give "
                f"{self._in_currency(sqrt(by_the_rules))} or more. {_ADVICE}"
            )
        return None

    def _unlikely_gain(self, sample: list[Expected], typical_variance: float) -> str | None:
        """A warning, if the sample shows a clear gain where the rules expect a loss."""
        standard_error = sqrt(max(self._variance, typical_variance) / self._n)
        shows_a_gain = self._n >= _ENOUGH_SESSIONS and self._net > _FAR_OFF * standard_error
        expected_nets = [session.net for session in sample]
        mean_net = float(np.mean(expected_nets))
        should_lose = max(expected_nets) <= 0 and mean_net < 0
        if shows_a_gain and should_lose:
            return (
                "This sample has missed rare, large losses: it shows a gain, where the rules give "
                f"a mean loss of about {self._in_currency(-mean_net)}. {_ADVICE}"
            )
        return None

    def _variance_of_largest_stake(self, theory: Theory) -> float:
        """The most variance that one event gives any traced bet, at that bet's largest stake."""
        largest = 0.0
        for trace in self._traces:
            for state, layout, _ in trace:
                for name, wager in layout.items():
                    if name in self._stakes and wager.is_working(state):
                        _, largest_stake = self._stakes[name]
                        scale = largest_stake / wager.stake
                        variance = _variance(theory, theory.prospect(state, wager).luck)
                        largest = max(largest, variance * scale**2)
        return largest

    def _in_currency(self, chips: float) -> str:
        chip = float(coin_of(self._game).money(1))
        return f"{chips * chip:,.2f}"


def _variance(theory: Theory, luck: Floats) -> float:
    """The variance of one event's luck, which is given for each event and has a mean of 0."""
    return float(luck**2 @ theory.chances)


def _least_plausible_share(n: int) -> float:
    """A share of the true variance that an ordinary sample of ``n`` seldom falls below."""
    # Wilson and Hilferty's approximation to the chi-square distribution: the cube root of the
    # share is nearly normal. Go three standard deviations below its mean.
    variance = 2 / (9 * (n - 1))
    cube_root = max(1 - variance - 3 * sqrt(variance), 0)
    return min(cube_root**3, _FAR_SHORT)


def _expected(theory: Theory, trace: list[Step]) -> Expected:
    """What the rules expect of a session that makes the bets of this trace."""
    net = 0.0
    # Three sums of variances: of each whole layout, of each wager alone, and of the long shots.
    joint_variance = 0.0
    separate_variance = 0.0
    long_shot_variance = 0.0
    # The bets that have had their chance to be counted as long shots, and are still undecided.
    counted: set[str] = set()
    for state, layout, event in trace:
        event_index = theory.index_of(event)
        layout_luck = np.zeros(len(theory.events))
        still_counted = set()
        for name, wager in layout.items():
            prospect = theory.prospect(state, wager)
            net += prospect.net[event_index] - prospect.luck[event_index]
            layout_luck += prospect.luck
            next_event_variance = _variance(theory, prospect.luck)
            separate_variance += next_event_variance

            # The next event cannot show a jackpot that is many events away. So a long shot adds
            # its whole variance once, when it first works.
            is_working = wager.is_working(state)
            threshold = max(2 * next_event_variance, _LONG_SHOT * wager.stake**2)
            if is_working and name not in counted and prospect.variance > threshold:
                long_shot_variance += prospect.variance
            is_undecided = not prospect.net[event_index]
            if is_undecided and (is_working or name in counted):
                still_counted.add(name)
        joint_variance += _variance(theory, layout_luck)
        counted = still_counted

    unhedged = 0.0
    if separate_variance:
        unhedged = min(joint_variance / separate_variance, 1)
    return Expected(net, max(joint_variance, long_shot_variance), unhedged, len(trace))
