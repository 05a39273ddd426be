"""What a test of fairness found, as values and in plain words."""

from textwrap import fill
from typing import TYPE_CHECKING, Any

import attrs

from casino.core.frozen import default_if_unset
from casino.history.significance import LEVEL, POWER
from casino.history.wording import (
    WIDTH,
    fit_lines,
    once_in,
    p_text,
    pocket_lines,
    sector_lines,
    sevens_text,
)

# A pocket that is expected this often fails to come in one log of twenty.
_MISSED = 3
# What a test looks for, and the worst case of it.
_BIASES = {
    "total": ("sevens that come", "dice that never make a seven"),
    "pocket": ("a pocket that comes", "a wheel that is stuck"),
}
_ANY_BIAS = "a result that comes", "a result that always comes"


@attrs.frozen
class Count:
    """How often a total, a pair of faces or a pocket came, and how often it should."""

    #: Such as ``"7"``, ``"3-4"`` or ``"00"``.
    name: str
    #: How often it came.
    observed: int
    #: How often it would on average, by the game's weights.
    expected: float


@attrs.frozen
class Fit:
    """Pearson's test of all the counts at once."""

    #: ``"total"``, ``"faces"`` or ``"pocket"``; for another game, what it calls an event.
    by: str
    #: One for each total, pair of faces or pocket that the game allows.
    counts: tuple[Count, ...] = attrs.field(repr=lambda counts: f"<{len(counts)} counts>")
    #: Pearson's statistic: the larger, the worse the fit.
    statistic: float
    #: The chance that a fair log would fit as badly.
    p_value: float
    #: ``"chi-square"``, or ``"Monte Carlo"`` where the counts are too small for that.
    method: str


@attrs.frozen
class Sevens:
    """The share of rolls that were sevens: its exact 95% interval and two-sided test."""

    #: How many sevens came.
    observed: int
    #: The chance of a seven, by the game's weights.
    chance: float
    #: The share of the rolls that were sevens.
    share: float
    #: The lower end of that share's 95% interval.
    low: float
    #: The upper end of that interval.
    high: float
    #: The chance that a fair log would be as far out, either way.
    p_value: float

    @property
    def ratio(self) -> float | None:
        """Rolls for each seven: 6 for fair dice. ``None`` if there was no seven."""
        return 1 / self.share if self.share else None


@attrs.frozen
class HotPocket:
    """A pocket that came often."""

    #: The pocket's name.
    name: str
    #: How often it came.
    observed: int
    #: How often it would on average, by the game's weights.
    expected: float
    #: The chance of this many or more, had the pocket been named beforehand.
    p_alone: float
    #: The same, corrected for having looked at every pocket (Bonferroni).
    p_value: float


@attrs.frozen
class ColdPocket:
    """A pocket that came seldom."""

    #: The pocket's name.
    name: str
    #: How often it came.
    observed: int
    #: How often it would on average, by the game's weights.
    expected: float
    #: The chance of this many or fewer, had the pocket been named beforehand.
    p_alone: float
    #: The same, corrected for having looked at every pocket (Bonferroni).
    p_value: float


@attrs.frozen
class Sector:
    """Pockets that lie side by side on the wheel, and came often."""

    #: Their names, clockwise.
    pockets: tuple[str, ...]
    #: How often any of them came.
    observed: int
    #: How often one would on average, by the game's weights.
    expected: float
    #: The chance of this many or more, had the sector been named beforehand.
    p_alone: float
    #: The same, corrected for having looked at every sector of every width (Bonferroni).
    p_value: float


@attrs.frozen
class Power:
    """What a log this long can show, as chances of a seven or of one pocket."""

    #: The chance by the game's weights.
    fair: float
    #: The nearest chance that is caught 80% of the time. ``None`` if none is.
    detectable: float | None
    #: A chance that is a tenth off.
    small_bias: float
    #: About how many events would catch that small bias 80% of the time.
    events_needed: int


@attrs.frozen(kw_only=True, repr=False)
class Fairness:
    """A log against a game's weights. Print it, or read its parts."""

    #: The game's name.
    game: str
    #: The number of events in the log.
    count: int
    #: By total, and by faces if every roll has them; or by pocket.
    fits: tuple[Fit, ...]
    #: The test of the sevens; ``None`` for roulette.
    sevens: Sevens | None = None
    #: Up to three pockets that came most surprisingly often; none for craps.
    hottest: tuple[HotPocket, ...] = ()
    #: What a log this long can show.
    power: Power
    #: Up to three pockets that came most surprisingly seldom; none for craps.
    coldest: tuple[ColdPocket, ...] = ()
    #: The hottest sector of each width, hottest first; none unless the game is a whole wheel.
    sectors: tuple[Sector, ...] = ()

    if not TYPE_CHECKING:
        __getattr__ = default_if_unset

    @property
    def p_value(self) -> float:
        """The smallest p-value of the tests, corrected for their number (Bonferroni)."""
        return min(1.0, min(self._p_values) * len(self._p_values))

    @property
    def suspect(self) -> bool:
        """Whether :attr:`p_value` is 0.05 or less."""
        return self.p_value <= LEVEL

    @property
    def verdict(self) -> str:
        """The finding in plain words."""
        together = f"{p_text(self.p_value)} for the {len(self._p_values)} tests together"
        if self.suspect:
            return (
                f"These {self._noun}s do not fit the game's chances ({together}). Check the log "
                f"for slips, then confirm it on fresh {self._noun}s."
            )
        return f"No evidence of bias ({together})."

    @property
    def caveat(self) -> str:
        """What this many events can and cannot show."""
        power, noun = self.power, self._noun
        what, extreme = _BIASES.get(self.fits[0].by, _ANY_BIAS)
        if power.detectable is None:
            can = f"is too short to catch even {extreme}"
        else:
            can = (
                f"would catch, {POWER:.0%} of the time, {what} once in "
                f"{once_in(power.detectable)} {noun}s instead of {once_in(power.fair)}"
            )
        cannot = ", or one that comes and goes"
        if power.events_needed > self.count:
            cannot = (
                f": catching once in {once_in(power.small_bias)} takes about "
                f"{power.events_needed:,} {noun}s"
            )
        bias = "any bias" if power.detectable is None else "a smaller bias"
        return f"A log of {self._events} {can}. It cannot rule out {bias}{cannot}."

    @property
    def notes(self) -> tuple[str, ...]:
        """Signs that the log belongs to another game, or has been damaged."""
        return tuple(
            f"{each.name} never came, though {each.expected:,.0f} were expected. Either the wheel "
            f"has no {each.name}, or a spreadsheet has turned it into 0."
            for each in self.fits[0].counts
            if each.name in ("00", "000") and not each.observed and each.expected >= _MISSED
        )

    def to_dict(self) -> dict[str, Any]:
        """The whole report, ready for ``json.dumps``.

        :returns: Its fields and properties, as plain values by name.
        """
        parts = attrs.asdict(self, value_serializer=_listed)
        if self.sevens:
            parts["sevens"]["ratio"] = self.sevens.ratio
        derived = ("p_value", "suspect", "verdict", "caveat")
        return parts | {name: getattr(self, name) for name in derived} | {"notes": [*self.notes]}

    def __repr__(self) -> str:
        blocks = [f"{self.game.capitalize()}: {self._events}"]
        blocks += ["\n".join(fit_lines(fit)) for fit in self.fits]
        if self.sevens:
            blocks.append(fill(sevens_text(self.sevens), WIDTH))
        for title, pockets in ("Hottest", self.hottest), ("Coldest", self.coldest):
            if pockets:
                blocks.append("\n".join(pocket_lines(title, pockets, len(self.fits[0].counts))))
        if self.sectors:
            blocks.append("\n".join(sector_lines(self.sectors)))
        blocks += [fill(text, WIDTH) for text in (self.verdict, *self.notes, self.caveat)]
        return "\n\n".join(blocks)

    @property
    def _p_values(self) -> list[float]:
        tests = (*self.fits, self.sevens, *self.hottest[:1], *self.coldest[:1], *self.sectors[:1])
        return [test.p_value for test in tests if test]

    @property
    def _noun(self) -> str:
        by = self.fits[0].by
        return {"total": "roll", "pocket": "spin"}.get(by, by)

    @property
    def _events(self) -> str:
        return f"{self.count:,} {self._noun}{'s' * (self.count != 1)}"


def _listed(owner: object, field: object, value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
