"""Which run is the best, and whether its lead is more than luck: for comparisons and sweeps."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from math import hypot, inf, isfinite, isnan, nan, sqrt
from numbers import Real
from statistics import NormalDist
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from casino._stats.estimate import Estimate, normal
from casino.core.errors import BadValue, quote
from casino.core.options import choice, flag
from casino.core.session import Stops
from casino.sim.figures import FIGURES, Figure
from casino.sim.results import Results, has_sessions

#: The name of a figure, or a function of what ``simulate`` or ``solve`` returned.
By: TypeAlias = str | Callable[[Any], Any]
Key = TypeVar("Key")

# The sessions are dealt into this many groups. That is enough to see the luck that two runs
# share, and little enough to keep for thousands of runs.
_GROUPS = 100
_ROUNDING = 1e-12


class Score(NamedTuple):
    """One run's figure."""

    value: float
    #: ``nan`` if it is not known, and 0 for a solution.
    stderr: float
    #: Each group's part in the error, where the sessions were there to be grouped.
    luck: NDArray[Any] | None = None


class Order(NamedTuple):
    """What is ranked, and which way. It holds no code, so that a result can be pickled."""

    name: str
    title: str
    form: str
    lowest: bool

    def ranked(self, scores: Mapping[Key, Score]) -> list[Key]:
        """From the best to the worst. An undefined figure comes last."""

        def badness(key: Key) -> float:
            value = scores[key].value
            return inf if isnan(value) else value if self.lowest else -value

        return sorted(scores, key=badness)

    def lead(self, one: Score, other: Score) -> Estimate:
        """How much better ``one`` is. Luck that both had drops out of the error, if it can."""
        error = hypot(one.stderr, other.stderr)
        if one.luck is not None and other.luck is not None:
            error = _error(one.luck - other.luck)
        return normal(other.value - one.value if self.lowest else one.value - other.value, error)

    def tied(self, best: Score, other: Score, rivals: int) -> bool:
        """Whether luck could explain the lead. The best of many leads by more luck than the
        better of two, so the 5% of doubt is shared among the ``rivals``."""
        lead, errors = self.lead(best, other), -NormalDist().inv_cdf(0.025 / max(rivals, 1))
        return not lead > errors * lead.stderr + _ROUNDING * abs(best.value)

    def show(self, value: float) -> str:
        return format(value, self.form) if not isnan(value) else ""

    def __str__(self) -> str:
        pace = " at the game's usual pace" * (self.name == "loss_per_hour")
        return f"{self.name}{pace}, {'lowest' if self.lowest else 'highest'} first"


class Rule(NamedTuple):
    """How to score a run, and how to order the scores."""

    order: Order
    by: By

    @classmethod
    def of(cls, by: By, lowest: bool | None) -> "Rule":
        if callable(by):
            name = getattr(by, "__name__", "")
            name = name if name.isidentifier() and name not in FIGURES else "value"
            figure = Figure(name, "z,.6g", by)
        else:
            # A summary and a solution have different names for this one.
            by = name = choice("mean_events" if by == "events" else by, "figure", FIGURES)
            figure = FIGURES[name]
        lowest = figure.lowest if lowest is None else flag(lowest, "lowest")
        return cls(Order(name, figure.title, figure.form, lowest), by)

    def check(self, stops: Iterable[Stops]) -> None:
        """Refuse a ranking in which every run would score 0."""
        if self.by in ("p_target", "p_kept_target") and not any(each.target for each in stops):
            raise BadValue(f"to rank by {self.by}, give the session a target")

    def score(self, found: Any) -> Score:
        """``found`` is what ``simulate`` or ``solve`` returned."""
        sampled, luck = isinstance(found, Results), None
        if callable(self.by):
            value = self.by(found)
            if not isinstance(value, Real | Decimal | np.bool_):
                raise BadValue(f"the function to rank by must return a number, not {quote(value)}")
        else:
            figure = FIGURES[self.by]
            value = figure.read(found.summary() if sampled else found)
            if sampled and isfinite(value):
                luck = _luck(figure, found, value)
        if isinstance(value, Estimate):
            return Score(value.value, value.stderr, luck)
        if luck is not None:
            return Score(float(value), _error(luck), luck)
        return Score(float(value), nan if sampled else 0.0)


def _luck(figure: Figure, results: Results, value: float) -> NDArray[Any] | None:
    if figure.part is None or results.n < _GROUPS or not has_sessions(results):
        return None
    over = np.ones(results.n) if figure.over is None else figure.over(results)
    starts = np.arange(_GROUPS) * results.n // _GROUPS
    return np.asarray(np.add.reduceat(figure.part(results) - value * over, starts) / over.sum())


def _error(luck: NDArray[Any]) -> float:
    return sqrt(luck @ luck * _GROUPS / (_GROUPS - 1))
