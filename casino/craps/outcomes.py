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
        if event.event_id == 2:
            return self.two
        if event.event_id == 12:
            return self.twelve
        return self.odds

    def __str__(self) -> str:
        usual = show_odds(self.odds)
        two = show_odds(self.two)
        twelve = show_odds(self.twelve)
        if two == twelve:
            return f"{self.name} ({usual}, 2 and 12 {two})"
        return f"{self.name} ({usual}, 2 {two}, 12 {twelve})"


@attrs.frozen(cache_hash=True)
class FieldByNumber(OutcomeField):
    """A field in which numbers other than 2 and 12 have odds of their own."""

    #: Pairs of a total and its odds.
    others: tuple[tuple[int, Fraction], ...] = attrs.field(kw_only=True)

    def odds_on(self, event: RandomEvent) -> Fraction:
        for total, odds in self.others:
            if total == event.event_id:
                return odds
        return super().odds_on(event)

    def __str__(self) -> str:
        others = ", ".join(f"{total} {show_odds(odds)}" for total, odds in self.others)
        opening = super().__str__().removesuffix(")")
        return f"{opening}, {others})"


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
        """The net odds on the whole stake, by total."""
        numbers = {2: self.two, 3: self.three, 11: self.eleven, 12: self.twelve}
        # One quarter wins, and the other three lose.
        return {total: (odds - 3) / 4 for total, odds in numbers.items()}

    def odds_on(self, event: RandomEvent) -> Fraction:
        return self._nets().get(event.event_id, self.odds)

    def __str__(self) -> str:
        prices = [show_odds(net) for net in self._nets().values()]
        # A dict drops the repeats, and keeps the order.
        different_prices = dict.fromkeys(prices)
        return f"{self.name} ({', '.join(different_prices)})"
