"""An outcome: something that can be bet on, and what it pays."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

import attrs

from casino.core.errors import quote
from casino.core.money import Amount, exact, ratio, show_odds

if TYPE_CHECKING:
    from casino.core.event import RandomEvent


@attrs.frozen(cache_hash=True)
class Outcome:
    """A name on the layout, with its odds "to one".

    >>> print(Outcome("Red", 1))
    Red (1:1)
    """

    #: What it is called in an event.
    name: str
    #: What a stake of 1 wins. Give a number, or text such as ``"7:6"``.
    odds: Fraction = attrs.field(converter=ratio)

    def odds_on(self, event: Any, /) -> int | Fraction:
        """The odds when this ``event`` comes. Override it where they depend on the event."""
        return self.odds

    def win_amount(self, event: "RandomEvent | None" = None, amount: Amount = 1) -> Fraction:
        """What a stake wins.

        :param event: What came. With none, the outcome's own odds are paid.
        :param amount: The stake.
        :returns: The winnings alone, unrounded.
        :raises TypeError: If the first argument is not an event.
        """
        if event is not None and not isinstance(event, frozenset):
            raise TypeError(
                f"win_amount takes an event first; for a stake, write amount={quote(event)}"
            )
        odds = self.odds if event is None else self.odds_on(event)
        if not isinstance(odds, Fraction):
            odds = ratio(odds)
        return odds * exact(amount)

    def __str__(self) -> str:
        return f"{self.name} ({show_odds(self.odds)})"
