"""Noticing that a sample has missed its rare, large results.

Such a sample looks precise, since its own spread is small. The rules say what the spread should
be: for the first few sessions, step by step, and for the largest stake in any session.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from math import sqrt
from statistics import median_low
from typing import NamedTuple

import numpy as np

from casino._stats.aggregate import Aggregate
from casino._stats.theory import Theory, theory_of
from casino._stats.trace import Step
from casino.core import Game
from casino.core.game import coin_of

# A variance is far short at this share of the rules'; a mean is far off at so many errors.
_FAR_SHORT, _FAR_OFF = 1 / 3, 4
# A bet is a long shot if its variance is this many times its stake squared.
_LONG_SHOT = 5
_ADVICE = "Trust neither the mean nor its error: play more sessions, or solve it exactly."


class Expected(NamedTuple):
    """What the rules expect of one session, in chips."""

    net: float
    variance: float
    #: The share of its wagers' own variance that is left, after any hedging between them.
    unhedged: float
    events: int


class SampleWarnings:
    """It is worked out on demand: pricing a side bet can take a second."""

    # The warnings about the strategy. A pickle of an earlier release has one at most.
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
        """``stakes`` has the least and the most that was staked on each bet."""
        self._game = game
        self._traces = traces
        self._warnings = tuple(sorted(warnings))
        self._stakes = stakes
        n, sums = aggregate.n, aggregate.sums
        self._n, self._net = n, (sums["final"] - n * aggregate.bankroll) / n
        self._variance = (n * sums["final", "final"] - sums["final"] ** 2) / (n * max(n - 1, 1))
        self._length_stdev = sqrt(n * sums["events", "events"] - sums["events"] ** 2) / n

    @cached_property
    def sentences(self) -> tuple[str, ...]:
        return tuple(filter(None, (*self._warnings, self._amiss, self._missed())))

    def _missed(self) -> str | None:
        n, theory = self._n, theory_of(self._game)
        sample = [_expected(theory, trace) for trace in self._traces if trace]
        if n < 2 or not sample:
            return None
        chip = float(coin_of(self._game).money(1))
        # The middle session, since one with a freak stake would speak for the rest.
        usual = median_low(each.variance for each in sample) * len(sample) / len(self._traces)
        largest = self._largest(theory) * median_low(each.unhedged for each in sample) / n
        # Where a stop fixes the result, luck shows in how long the house's edge is paid instead.
        drift = median_low(abs(each.net) / each.events for each in sample)
        shown = (sqrt(self._variance) + drift * self._length_stdev) ** 2
        if shown < max(usual, largest) * _short_by_chance(n) - 1e-6:
            return (
                "This sample has missed rare, large results: its sessions have a standard "
                f"deviation of {sqrt(self._variance) * chip:,.2f}, where the rules give "
                f"{sqrt(max(usual, largest)) * chip:,.2f} or more. {_ADVICE}"
            )
        expected = float(np.mean([each.net for each in sample]))
        if (
            self._net > _FAR_OFF * sqrt(max(self._variance, usual) / n)
            and n >= 30
            and (max(each.net for each in sample) <= 0 and expected < 0)
        ):
            return (
                "This sample has missed rare, large losses: it shows a gain, where the rules give "
                f"a mean loss of about {-expected * chip:,.2f}. {_ADVICE}"
            )
        return None

    def _largest(self, theory: Theory) -> float:
        """The variance of the largest stake that was made, which the run as a whole must have."""
        largest = 0.0
        for trace in self._traces:
            for state, layout, _ in trace:
                for name, wager in layout.items():
                    if name in self._stakes and wager.is_working(state):
                        luck = theory.prospect(state, wager).luck
                        scale = self._stakes[name][1] / wager.stake
                        largest = max(largest, float(luck**2 @ theory.chances) * scale**2)
        return largest


def _short_by_chance(n: int) -> float:
    """A share of the true variance that an ordinary sample of ``n`` seldom falls below."""
    spread = 2 / (9 * (n - 1))
    # Wilson and Hilferty's approximation to the chi-square distribution, three errors down.
    return min(max(1 - spread - 3 * sqrt(spread), 0) ** 3, _FAR_SHORT)


def _expected(theory: Theory, trace: list[Step]) -> Expected:
    net = together = apart = long_shots = 0.0
    charged: set[str] = set()
    for state, layout, event in trace:
        place, luck, undecided = theory.place_of(event), np.zeros(len(theory.events)), set()
        for name, wager in layout.items():
            prospect = theory.prospect(state, wager)
            net += prospect.net[place] - prospect.luck[place]
            luck += prospect.luck
            soon = float(prospect.luck**2 @ theory.chances)
            apart += soon
            # The next event cannot show a jackpot that is many events away, so charge it now.
            if name not in charged and prospect.variance > max(
                2 * soon, _LONG_SHOT * wager.stake**2
            ):
                long_shots += prospect.variance * wager.is_working(state)
            if not prospect.net[place] and (name in charged or wager.is_working(state)):
                undecided.add(name)
        together += float(luck**2 @ theory.chances)
        charged = undecided
    return Expected(
        net, max(together, long_shots), min(together / apart, 1) if apart else 0, len(trace)
    )
