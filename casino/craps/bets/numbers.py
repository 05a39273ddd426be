"""A race between one number and the 7. A winner is paid, and stays up."""

from collections.abc import Iterator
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

ROUNDINGS = {"down": floor, "nearest": lambda chips: floor(chips + Fraction(1, 2)), "up": ceil}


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
        off = "" if self.works(State()) else ", but off on a come-out unless called on"
        return f"Made at any time{off}. Wins if {self._race()}, at {self._price()}, and stays up."

    def _race(self) -> str:
        return f"{self.number} comes before 7"

    def _price(self) -> str:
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

    rate: Fraction
    rounding: str
    in_advance: bool

    def on(self, chips: int) -> int:
        return max(1, int(ROUNDINGS[self.rounding](chips * self.rate))) if self.rate else 0

    def in_words(self, base: str) -> str:
        when = "paid in advance" if self.in_advance else "paid only on a win"
        return f" less {float(100 * self.rate):g}% of {base} ({when})" if self.rate else ""


@attrs.frozen
class Buy(Place):
    """A place bet at true odds, for a commission on the stake."""

    vigorish: Vigorish

    def commission(self, stake: int) -> int:
        return self.vigorish.on(stake) if stake else 0

    @property
    def prepaid(self) -> bool:
        return self.vigorish.in_advance

    def unit(self, game: Any, state: State) -> int:
        return lcm(self.odds.denominator, self.vigorish.rate.denominator)

    def _price(self) -> str:
        return show_odds(self.odds) + self.vigorish.in_words("the stake")


@attrs.frozen
class Lay(PlaceToLose):
    """A place bet to lose at true odds, for a commission on the win."""

    vigorish: Vigorish

    def commission(self, stake: int) -> int:
        return self.vigorish.on(floor(stake * self.odds)) if stake else 0

    @property
    def prepaid(self) -> bool:
        return self.vigorish.in_advance

    def unit(self, game: Any, state: State) -> int:
        return lcm(self.odds.denominator, (self.odds * self.vigorish.rate).denominator)

    def limits(self, game: HouseRules, state: State, base: int) -> Range:
        least, most_won = super().limits(game, state, base)
        return least, None if most_won is None else floor(most_won / self.odds)

    def _price(self) -> str:
        return show_odds(self.odds) + self.vigorish.in_words("the win")


def number_bets(game: HouseRules) -> Iterator[Bet]:
    def vigorish(number: int) -> Vigorish:
        on_win = game.commission_on_win
        later = on_win if isinstance(on_win, bool) else number in on_win
        return Vigorish(game.commission, game.commission_rounding, in_advance=not later)

    pays, against = game.pay_table, () if game.crapless else POINTS
    working = built_in(game, "place_working")
    for n in game.points:
        yield Place(f"place {n}", n, pays[f"place {n}"], works_coming_out=working)
    yield from (PlaceToLose(f"place to lose {n}", n, pays[f"place to lose {n}"]) for n in against)
    for n in game.points:
        yield Buy(f"buy {n}", n, TRUE_ODDS[n], vigorish(n), works_coming_out=working)
    yield from (Lay(f"lay {n}", n, 1 / TRUE_ODDS[n], vigorish(n)) for n in against)
    yield from (Place(f"big {n}", n, Fraction(1), works_coming_out=True) for n in (6, 8))
    for n in HARD_WAYS:
        yield Hard(f"hard {n}", n, pays[f"hard {n}"], works_coming_out=game.hardways_working)
