"""The one-roll outcomes whose odds depend on the throw."""

from fractions import Fraction

import attrs

from casino.core import Outcome, RandomEvent
from casino.core.money import ratio, show_odds


@attrs.frozen(cache_hash=True)
class OutcomeField(Outcome):
    """The field: even money, but more on a 2 or a 12."""

    name: str = "Field"
    odds: Fraction = attrs.field(default=Fraction(1), converter=ratio)
    #: The odds on a 2.
    two: Fraction = attrs.field(default=Fraction(2), converter=ratio, kw_only=True)
    #: The odds on a 12.
    twelve: Fraction = attrs.field(default=Fraction(2), converter=ratio, kw_only=True)

    def odds_on(self, event: RandomEvent) -> Fraction:
        return {2: self.two, 12: self.twelve}.get(event.event_id, self.odds)

    def __str__(self) -> str:
        usual, two, twelve = map(show_odds, (self.odds, self.two, self.twelve))
        ends = f"2 and 12 {two}" if two == twelve else f"2 {two}, 12 {twelve}"
        return f"{self.name} ({usual}, {ends})"


@attrs.frozen(cache_hash=True)
class FieldByNumber(OutcomeField):
    """A field in which some ``others`` of its numbers have odds of their own."""

    others: tuple[tuple[int, Fraction], ...] = attrs.field(kw_only=True)

    def odds_on(self, event: RandomEvent) -> Fraction:
        return dict(self.others).get(event.event_id) or super().odds_on(event)

    def __str__(self) -> str:
        others = ", ".join(f"{total} {show_odds(odds)}" for total, odds in self.others)
        return f"{super().__str__().removesuffix(')')}, {others})"


@attrs.frozen(cache_hash=True)
class OutcomeHorn(Outcome):
    """The horn: a quarter each on 2, 3, 11 and 12, made from the odds on those numbers."""

    name: str = "Horn"
    #: The odds on a 2.
    two: Fraction = attrs.field(default=Fraction(30), converter=ratio, kw_only=True)
    #: The odds on a 3.
    three: Fraction = attrs.field(default=Fraction(15), converter=ratio, kw_only=True)
    #: The odds on an 11.
    eleven: Fraction = attrs.field(default=Fraction(15), converter=ratio, kw_only=True)
    #: The odds on a 12.
    twelve: Fraction = attrs.field(default=Fraction(30), converter=ratio, kw_only=True)
    odds: Fraction = attrs.field(init=False)

    @odds.default
    def _least_odds(self) -> Fraction:
        return min(self._nets().values())

    def _nets(self) -> dict[int, Fraction]:
        numbers = {2: self.two, 3: self.three, 11: self.eleven, 12: self.twelve}
        # One quarter wins, and the other three lose.
        return {total: (odds - 3) / 4 for total, odds in numbers.items()}

    def odds_on(self, event: RandomEvent) -> Fraction:
        return self._nets().get(event.event_id, self.odds)

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(dict.fromkeys(map(show_odds, self._nets().values())))})"
