"""The results of testing a log for fairness: a record for each test, and the overall verdict.

A p-value is the chance that a fair game would give a result at least as extreme as the log's. When
many results are examined, one is likely to look extreme by luck. The Bonferroni correction allows
for that: it multiplies the p-value by the number of results examined.
"""

from textwrap import fill
from typing import TYPE_CHECKING, Any

import attrs

from casino.core.frozen import default_if_unset
from casino.history.significance import LEVEL, POWER, bonferroni
from casino.history.wording import (
    WIDTH,
    fit_table,
    once_in,
    order_table,
    p_text,
    pocket_table,
    sector_table,
    sevens_text,
)

# A pocket that is expected 3 times is absent from only one fair log in twenty.
_EXPECTED_ENOUGH_TO_MISS = 3

# Wording for the caveat, by what was counted: the bias looked for, and its most extreme case.
_BIAS_WORDS = {
    "total": ("sevens that come", "dice that never make a seven"),
    "colour": ("a colour that comes", "a wheel that gives one colour"),
    "pocket": ("a pocket that comes", "a wheel that is stuck"),
}
_OTHER_BIAS_WORDS = ("a result that comes", "a result that always comes")

# What one event is called, by what was counted.
_EVENT_NOUNS = {"total": "roll", "pocket": "spin", "colour": "spin"}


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

    #: ``"total"``, ``"faces"``, ``"pocket"`` or ``"colour"``; for another game, what it calls an
    #: event.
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
    #: The chance that a fair log would be as far from the expected share, in either direction.
    p_value: float

    @property
    def ratio(self) -> float | None:
        """Rolls for each seven: 6 for fair dice. ``None`` if there was no seven."""
        if not self.share:
            return None
        return 1 / self.share


@attrs.frozen
class HotPocket:
    """A pocket, or a total of the dice, that came often."""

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
    """A pocket, or a total of the dice, that came seldom."""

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
    """The smallest bias that a log of this length can detect.

    Each chance is that of a seven for dice, or of one typical pocket for a wheel.
    """

    #: The chance by the game's weights.
    fair: float
    #: The chance nearest to ``fair`` that the tests detect 80% of the time. ``None`` if the log is
    #: too short to detect any.
    detectable: float | None
    #: A chance that differs from ``fair`` by a tenth.
    small_bias: float
    #: About how many events would detect that small bias 80% of the time.
    events_needed: int


@attrs.frozen
class OrderTest:
    """One test of the order of a log's events."""

    #: ``"dependence by total"`` (or by pocket, or colour), ``"signature"``, ``"echo"`` or
    #: ``"repeated run"``.
    name: str
    #: What was found, in plain words. Events are numbered from 1.
    finding: str
    #: The chance of a finding as extreme, were the same events in random order.
    p_value: float


@attrs.frozen(repr=False)
class Order:
    """The tests of the order of a log's events. Print it for their findings."""

    #: Each test.
    tests: tuple[OrderTest, ...]
    #: How many events, from the start of the log, were searched for repeats.
    searched: int

    @property
    def p_value(self) -> float:
        """The smallest p-value of the tests, corrected for their number (Bonferroni)."""
        return bonferroni(min(test.p_value for test in self.tests), len(self.tests))

    @property
    def suspect(self) -> bool:
        """Whether :attr:`p_value` is 0.05 or less."""
        return self.p_value <= LEVEL

    @property
    def verdict(self) -> str:
        """The finding in plain words."""
        together = f"{p_text(self.p_value)} for the {len(self.tests)} tests of order together"
        if self.suspect:
            return (
                f"The order does not look random ({together}). Check that the log was not sorted, "
                "or partly written twice, and then confirm it on a fresh log."
            )
        return f"No evidence of a pattern in the order ({together})."

    def __repr__(self) -> str:
        return f"{order_table(self.tests)}\n\n{fill(self.verdict, WIDTH)}"


@attrs.frozen(kw_only=True, repr=False)
class Fairness:
    """The result of :func:`fairness`. Print it for the whole report.

    :attr:`suspect` is the short answer about the counts, and :attr:`order` has its own.
    :attr:`caveat` says what the log cannot show.
    """

    #: The game's name.
    game: str
    #: The number of events in the log.
    count: int
    #: The tests of all the counts at once. Dice have one by total, and one by faces if every roll
    #: has them. A wheel has one by pocket, or by colour for a tally of colours.
    fits: tuple[Fit, ...]
    #: The test of the sevens; ``None`` for roulette.
    sevens: Sevens | None = None
    #: Up to three pockets or totals that came most surprisingly often.
    hottest: tuple[HotPocket, ...] = ()
    #: The smallest bias that a log of this length can detect.
    power: Power
    #: Up to three pockets or totals that came most surprisingly seldom.
    coldest: tuple[ColdPocket, ...] = ()
    #: The hottest sector of each width, hottest first; none unless the game is a whole wheel.
    sectors: tuple[Sector, ...] = ()
    # A log and its tally give equal results, so the fields from here on are not compared.
    #: The tests of the events' order; ``None`` for a tally.
    order: Order | None = attrs.field(default=None, eq=False)
    #: How much of a file was left out, and how the rest was read, where that needs saying.
    basis: str = attrs.field(default="", eq=False)
    #: Reasons to distrust the figures: much of the file was left out, or its times are in no order.
    warnings: tuple[str, ...] = attrs.field(default=(), eq=False)

    if not TYPE_CHECKING:
        # A pickle from an earlier release lacks the newer fields, which then take their defaults.
        __getattr__ = default_if_unset

    @property
    def p_value(self) -> float:
        """The smallest p-value of the tests of counts, corrected for their number (Bonferroni)."""
        p_values = self._p_values
        return bonferroni(min(p_values), len(p_values))

    @property
    def suspect(self) -> bool:
        """Whether :attr:`p_value` is 0.05 or less."""
        return self.p_value <= LEVEL

    @property
    def verdict(self) -> str:
        """What the counts show, in plain words, after what it rests on."""
        together = f"{p_text(self.p_value)} for the {len(self._p_values)} tests together"
        if self.suspect and self.order and self.order.suspect:
            finding = (
                f"These {self._noun}s do not fit the game's chances ({together}), but their order "
                "is not random either. If some were written twice, that alone could be the cause."
            )
        elif self.suspect:
            finding = (
                f"These {self._noun}s do not fit the game's chances ({together}). Check the log "
                f"for slips, then confirm it on fresh {self._noun}s."
            )
        else:
            finding = f"No evidence of bias ({together}). {self._total_that_stands_out}"
        return f"{self.basis} {finding}".strip()

    @property
    def caveat(self) -> str:
        """What this many events can and cannot show."""
        power = self.power
        noun = self._noun
        bias, extreme_bias = _BIAS_WORDS.get(self.fits[0].by, _OTHER_BIAS_WORDS)

        if power.detectable is None:
            can_show = f"is too short to catch even {extreme_bias}"
            cannot_rule_out = "any bias"
        else:
            can_show = (
                f"would catch, {POWER:.0%} of the time, {bias} once in "
                f"{once_in(power.detectable)} {noun}s instead of {once_in(power.fair)}"
            )
            cannot_rule_out = "a smaller bias"

        if power.events_needed > self.count:
            cannot_rule_out += (
                f": catching once in {once_in(power.small_bias)} takes about "
                f"{power.events_needed:,} {noun}s"
            )
        else:
            cannot_rule_out += ", or one that comes and goes"
        return f"A log of {self._length_text} {can_show}. It cannot rule out {cannot_rule_out}."

    @property
    def notes(self) -> tuple[str, ...]:
        """Signs that the log belongs to another game, or has been damaged."""
        notes = []
        for count in self.fits[0].counts:
            is_missing = count.observed == 0 and count.expected >= _EXPECTED_ENOUGH_TO_MISS
            if is_missing and count.name in ("00", "000"):
                notes.append(
                    f"{count.name} never came, though {count.expected:,.0f} were expected. Either "
                    f"the wheel has no {count.name}, or a spreadsheet has turned it into 0."
                )
        return tuple(notes)

    def to_dict(self) -> dict[str, Any]:
        """The whole report, ready for ``json.dumps``.

        :returns: Its fields and properties, as plain values by name.
        """
        parts = attrs.asdict(self, value_serializer=_tuple_to_list)
        if self.sevens:
            parts["sevens"]["ratio"] = self.sevens.ratio
        if self.order:
            parts["order"]["p_value"] = self.order.p_value
            parts["order"]["suspect"] = self.order.suspect
            parts["order"]["verdict"] = self.order.verdict
        parts["p_value"] = self.p_value
        parts["suspect"] = self.suspect
        parts["verdict"] = self.verdict
        parts["caveat"] = self.caveat
        parts["notes"] = list(self.notes)
        return parts

    def __repr__(self) -> str:
        paragraphs = [f"{self.game.capitalize()}: {self._length_text}"]
        for warning in self.warnings:
            paragraphs.append(fill(f"Warning: {warning}", WIDTH))
        for fit in self.fits:
            paragraphs.append(fit_table(fit))
        if self.sevens:
            paragraphs.append(fill(sevens_text(self.sevens), WIDTH))

        number_of_pockets = len(self.fits[0].counts)
        if self.hottest:
            paragraphs.append(pocket_table("Hottest", self.hottest, number_of_pockets))
        if self.coldest:
            paragraphs.append(pocket_table("Coldest", self.coldest, number_of_pockets))
        if self.sectors:
            paragraphs.append(sector_table(self.sectors))

        for text in (self.verdict, *self.notes, self.caveat):
            paragraphs.append(fill(text, WIDTH))
        if self.order:
            paragraphs.append(repr(self.order))
            if self.order.searched < self.count:
                paragraphs.append(
                    f"Only the first {self.order.searched:,} were searched for repeats."
                )
        return "\n\n".join(paragraphs)

    @property
    def _p_values(self) -> list[float]:
        """The p-value of each test that the verdict rests on."""
        p_values = [fit.p_value for fit in self.fits]
        if self.sevens:
            # The one total that dice are tested by is the seven, which a shooter would avoid.
            return [*p_values, self.sevens.p_value]
        # Each of these has its most extreme result first.
        for ranked in (self.hottest, self.coldest, self.sectors):
            if ranked:
                p_values.append(ranked[0].p_value)
        return p_values

    @property
    def _total_that_stands_out(self) -> str:
        """A sentence about a hot or cold total, which is not one of the verdict's tests."""
        if not (self.sevens and self.hottest):
            return ""
        extremes: list[HotPocket | ColdPocket] = [self.hottest[0], self.coldest[0]]
        total = min(extremes, key=lambda total: total.p_value)
        if bonferroni(total.p_value, len(extremes)) > LEVEL:
            return ""
        return (
            f"But the total {total.name} stands out, at {total.observed:,} against "
            f"{total.expected:,.1f} expected ({p_text(total.p_value)} as one of "
            f"{len(self.fits[0].counts)}). Test it on fresh rolls."
        )

    @property
    def _noun(self) -> str:
        """What one event is called."""
        counted_by = self.fits[0].by
        return _EVENT_NOUNS.get(counted_by, counted_by)

    @property
    def _length_text(self) -> str:
        """The length of the log, such as ``360 rolls``."""
        if self.count == 1:
            return f"1 {self._noun}"
        return f"{self.count:,} {self._noun}s"


def _tuple_to_list(owner: object, field: object, value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
