"""Ranking runs by one figure, and judging whether the best run's lead is more than luck.

A :class:`Scorer` gives each run a :class:`Score`. An :class:`Ordering` sorts the scores.
"""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from math import hypot, inf, isfinite, isnan, nan, sqrt
from numbers import Real
from statistics import NormalDist
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from casino._stats.estimate import Estimate, normal
from casino._stats.figures import FIGURES, Figure, Sample
from casino.core.errors import BadValue, CasinoError, quote
from casino.core.options import choice, flag
from casino.core.session import Stops

#: The name of a figure, or a function of what ``simulate`` or ``solve`` returned.
By: TypeAlias = str | Callable[[Any], Any]
Key = TypeVar("Key")

# A run's sessions are split into this many groups. That is enough to measure the luck that two
# runs share, and few enough to store for thousands of runs.
_GROUPS = 100
# A lead below this share of the best value is only floating-point rounding.
_ROUNDING = 1e-12


class Score(NamedTuple):
    """One run's value of the figure that is ranked."""

    value: float
    #: ``nan`` if it is not known, and 0 for a solution.
    stderr: float
    #: How far each group of sessions moved the value. ``None`` if the sessions were not grouped.
    luck: NDArray[Any] | None = None


class Ordering(NamedTuple):
    """Which figure is ranked, and in which direction.

    It holds no function, so that a result that stores it can be pickled.
    """

    name: str
    title: str
    #: The format specification of a value.
    form: str
    #: Whether the least is the best.
    lowest: bool

    def ranked(self, scores: Mapping[Key, Score]) -> list[Key]:
        """The keys, from the best score to the worst. An undefined score comes last."""

        def badness(key: Key) -> float:
            value = scores[key].value
            if isnan(value):
                return inf
            return value if self.lowest else -value

        return sorted(scores, key=badness)

    def lead(self, one: Score, other: Score) -> Estimate:
        """How much better ``one`` is than ``other``.

        If both runs' sessions were grouped, the luck that they share drops out of the error.
        """
        if one.luck is not None and other.luck is not None:
            stderr = _stderr_of(one.luck - other.luck)
        else:
            stderr = hypot(one.stderr, other.stderr)
        if self.lowest:
            return normal(other.value - one.value, stderr)
        return normal(one.value - other.value, stderr)

    def tied(self, best: Score, other: Score, rivals: int) -> bool:
        """Whether luck could explain the lead of ``best`` over ``other``.

        The best of many runs leads by more luck than the better of two. So the 5% chance of a
        false lead is shared among the ``rivals`` (Bonferroni's correction).
        """
        lead = self.lead(best, other)
        stderrs_needed = -NormalDist().inv_cdf(0.025 / max(rivals, 1))
        margin = stderrs_needed * lead.stderr + _ROUNDING * abs(best.value)
        # Not ``lead <= margin``: an unknown error makes the margin nan, and that is a tie.
        return not lead > margin

    def show(self, value: float) -> str:
        """A value as text, which is empty if the value is undefined."""
        if isnan(value):
            return ""
        return format(value, self.form)

    def __str__(self) -> str:
        figure = self.name
        if self.name == "loss_per_hour":
            figure += " at the game's usual pace"
        direction = "lowest" if self.lowest else "highest"
        return f"{figure}, {direction} first"


class Scorer(NamedTuple):
    """How to score a run, with the ordering of those scores."""

    order: Ordering
    by: By

    @classmethod
    def of(cls, by: By, lowest: bool | None) -> "Scorer":
        """The scorer for a user's ``by`` and ``lowest``, which are checked here."""
        if callable(by):
            order = Ordering(_name_of(by), _name_of(by), "z,.6g", lowest=False)
        else:
            # A summary and a solution have different names for this figure.
            if by == "events":
                by = "mean_events"
            by = choice(by, "figure", FIGURES)
            figure = FIGURES[by]
            order = Ordering(by, figure.title, figure.form, figure.lowest)
        if lowest is not None:
            order = order._replace(lowest=flag(lowest, "lowest"))
        return cls(order, by)

    def check(self, stops: Iterable[Stops]) -> None:
        """Refuse a ranking in which every run would score 0."""
        needs_target = self.by in ("p_target", "p_kept_target")
        if needs_target and not any(each.target for each in stops):
            raise BadValue(f"to rank by {self.by}, give the session a target")

    def score(self, found: Any, *, sampled: bool) -> Score:
        """Score a run: ``found`` is what ``simulate`` returned if ``sampled``, else ``solve``."""
        luck = None
        if callable(self.by):
            value = self.by(found)
            if not isinstance(value, Real | Decimal | np.bool_):
                raise BadValue(f"the function to rank by must return a number, not {quote(value)}")
        else:
            figure = FIGURES[self.by]
            value = figure.read(found, sampled=sampled)
            if sampled and isfinite(value):
                luck = _luck_by_group(figure, found, value)

        if isinstance(value, Estimate):
            return Score(value.value, value.stderr, luck)
        if luck is not None:
            return Score(float(value), _stderr_of(luck), luck)
        return Score(float(value), nan if sampled else 0.0)


def _name_of(function: Callable[[Any], Any]) -> str:
    """The function's name, unless it has none or the name is that of a built-in figure."""
    name = getattr(function, "__name__", "")
    if name.isidentifier() and name not in FIGURES:
        return name
    return "value"


def _luck_by_group(figure: Figure, sample: Sample, value: float) -> NDArray[Any] | None:
    """How far each group of sessions moved the figure, or ``None`` if that cannot be told."""
    if figure.numerators is None or sample.n < _GROUPS or not _kept_its_sessions(sample):
        return None
    denominators = np.ones(sample.n)
    if figure.denominators is not None:
        denominators = figure.denominators(sample)
    residuals = figure.numerators(sample) - value * denominators
    group_starts = np.arange(_GROUPS) * sample.n // _GROUPS
    return np.asarray(np.add.reduceat(residuals, group_starts) / denominators.sum())


def _kept_its_sessions(sample: Sample) -> bool:
    try:
        return len(sample.final) > 0
    except CasinoError:
        return False


def _stderr_of(luck: NDArray[Any]) -> float:
    """The standard error that the groups' deviations imply."""
    return sqrt(luck @ luck * _GROUPS / (_GROUPS - 1))
