"""Place, buy, lay, big and hard bets: on whether a number or a 7 comes first.

A winning bet is paid, and stays up.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil, floor, lcm
from typing import Any, ClassVar

import attrs

from casino.core import Bet, Decision, Range
from casino.core.money import show_odds
from casino.core.options import built_in
from casino.craps.bets.base import CrapsBet, prop_limits
from casino.craps.house_rules import HouseRules
from casino.craps.pay_table import POINTS, TRUE_ODDS
from casino.craps.state import State
from casino.craps.throws import HARD_WAYS, Throw


def _round_half_up(chips: Fraction) -> int:
    return floor(chips + Fraction(1, 2))


#: The ways to round a commission to whole chips.
ROUNDINGS: dict[str, Callable[[Fraction], int]] = {
    "down": floor,
    "nearest": _round_half_up,
    "up": ceil,
}


@attrs.frozen
class NumberBet(CrapsBet):
    """A race between a ``number`` and the 7, which the player may call on and off."""

    number: int
    odds: Fraction
    works_coming_out: bool = attrs.field(default=False, kw_only=True)

    can_be_called: ClassVar[bool] = True

    def works(self, state: State) -> bool:
        return state.point is not None or self.works_coming_out

    def in_words(self, game: HouseRules) -> str:
        made = "Made at any time"
        if not self.works(State(point=None)):
            made += ", but off on a come-out unless called on"
        return f"{made}. Wins if {self._race()}, at {self._price()}, and stays up."

    def _race(self) -> str:
        """What must happen for it to win, in words."""
        return f"{self.number} comes before 7"

    def _price(self) -> str:
        """What it pays, in words."""
        return show_odds(self.odds)


@attrs.frozen
class Place(NumberBet):
    """The number before a 7. Big 6 and big 8 are this too, at even money."""

    def settle(self, throw: Throw, state: State) -> Decision | None:
        if throw.total == self.number:
            return self.win(self.odds, stays_up=True)
        if throw.total == 7:
            return self.lose()
        return None


@attrs.frozen
class PlaceToLose(NumberBet):
    """A 7 before the number."""

    def settle(self, throw: Throw, state: State) -> Decision | None:
        if throw.total == 7:
            return self.win(self.odds, stays_up=True)
        if throw.total == self.number:
            return self.lose()
        return None

    def works(self, state: State) -> bool:
        return True

    def _race(self) -> str:
        return f"7 comes before {self.number}"


@attrs.frozen
class Hard(NumberBet):
    """The number as a pair, before a 7 or the number any other way."""

    def settle(self, throw: Throw, state: State) -> Decision | None:
        if throw.total == self.number and throw.hard:
            return self.win(self.odds, stays_up=True)
        if throw.total in (self.number, 7):
            return self.lose()
        return None

    def limits(self, game: HouseRules, state: State, base: int) -> Range:
        return prop_limits(game)

    def _race(self) -> str:
        return f"{self.number} comes as a pair before 7 or an easy {self.number}"


@attrs.frozen
class Vigorish:
    """A house's commission on one number."""

    #: The share that is charged.
    rate: Fraction
    #: A key of ``ROUNDINGS``.
    rounding: str
    #: Whether it is paid when the bet is made, rather than out of a win.
    in_advance: bool

    def on(self, chips: int) -> int:
        """The charge on so many chips. It is at least one chip, unless the rate is 0."""
        if not self.rate:
            return 0
        round_to_chips = ROUNDINGS[self.rounding]
        return max(1, round_to_chips(chips * self.rate))

    def in_words(self, charged_on: str) -> str:
        """The words that follow a bet's odds: " less 5% of the win (paid in advance)"."""
        if not self.rate:
            return ""
        percent = float(100 * self.rate)
        when = "paid in advance" if self.in_advance else "paid only on a win"
        return f" less {percent:g}% of {charged_on} ({when})"


@attrs.frozen
class Buy(Place):
    """A place bet at true odds, for a commission on the stake."""

    vigorish: Vigorish

    def commission(self, stake: int) -> int:
        if stake == 0:
            return 0
        return self.vigorish.on(stake)

    @property
    def prepaid(self) -> bool:
        return self.vigorish.in_advance

    def unit(self, game: Any, state: State) -> int:
        # Both the win and the commission must come to whole chips.
        return lcm(self.odds.denominator, self.vigorish.rate.denominator)

    def _price(self) -> str:
        return show_odds(self.odds) + self.vigorish.in_words("the stake")


@attrs.frozen
class Lay(PlaceToLose):
    """A place bet to lose at true odds, for a commission on the win."""

    vigorish: Vigorish

    def commission(self, stake: int) -> int:
        if stake == 0:
            return 0
        win = floor(stake * self.odds)
        return self.vigorish.on(win)

    @property
    def prepaid(self) -> bool:
        return self.vigorish.in_advance

    def unit(self, game: Any, state: State) -> int:
        commission_per_chip = self.odds * self.vigorish.rate
        return lcm(self.odds.denominator, commission_per_chip.denominator)

    def limits(self, game: HouseRules, state: State, base: int) -> Range:
        # The table's maximum limits what a lay bet wins, rather than its stake.
        least, most_won = super().limits(game, state, base)
        if most_won is None:
            return least, None
        return least, floor(most_won / self.odds)

    def _price(self) -> str:
        return show_odds(self.odds) + self.vigorish.in_words("the win")


def number_bets(game: HouseRules) -> Iterator[Bet]:
    """The bets on numbers that a house offers. A crapless table has none against a number."""
    pays = game.pay_table
    # Not game.place_working, since a user's subclass may have that name for something else.
    working = built_in(game, "place_working")
    numbers_to_lay = () if game.crapless else POINTS

    for number in game.points:
        name = f"place {number}"
        yield Place(name, number, pays[name], works_coming_out=working)
    for number in numbers_to_lay:
        name = f"place to lose {number}"
        yield PlaceToLose(name, number, pays[name])
    for number in game.points:
        vigorish = _vigorish(game, number)
        yield Buy(f"buy {number}", number, TRUE_ODDS[number], vigorish, works_coming_out=working)
    for number in numbers_to_lay:
        yield Lay(f"lay {number}", number, 1 / TRUE_ODDS[number], _vigorish(game, number))
    for number in (6, 8):
        yield Place(f"big {number}", number, Fraction(1), works_coming_out=True)
    for number in HARD_WAYS:
        name = f"hard {number}"
        yield Hard(name, number, pays[name], works_coming_out=game.hardways_working)


def _vigorish(game: HouseRules, number: int) -> Vigorish:
    """The commission that a house charges for buying or laying this number."""
    if isinstance(game.commission_on_win, bool):
        paid_on_win = game.commission_on_win
    else:
        paid_on_win = number in game.commission_on_win
    return Vigorish(game.commission, game.commission_rounding, in_advance=not paid_on_win)
