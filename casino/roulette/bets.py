"""The bets on the layout, and what a zero does to the even-money ones."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

import attrs

from casino.core import Bet, BetRefused, Decision, OutcomeBet, RandomEvent, Result
from casino.core.bet import Range
from casino.roulette.layout import EVEN_MONEY, Spot, spots
from casino.roulette.pockets import colour

if TYPE_CHECKING:
    from casino.roulette.game import Game


@attrs.frozen
class Inside(OutcomeBet):
    """A bet on the numbers themselves. Its maximum grows with the numbers that it covers."""

    spot: Spot

    def limits(self, game: "Game", state: None, base: int) -> Range:
        least, most = game.chip_range(game.inside_minimum, game.inside_maximum)
        return least, None if most is None else most * len(self.spot.pockets)

    @property
    def aliases(self) -> tuple[str, ...]:
        _, kind, pockets = self.spot
        if kind == "straight":
            return pockets
        return (f"{kind} {pockets[0]}-{pockets[-1]}",) if kind in ("street", "line") else ()


@attrs.frozen
class LaPartage(OutcomeBet):
    """An even-money bet that loses only half to a zero."""

    def settle(self, bin: RandomEvent, state: None) -> Decision:
        if colour(bin.name) == "green":
            return self.lose(Fraction(1, 2))
        return super().settle(bin, state)


@attrs.frozen
class EnPrison(OutcomeBet):
    """An even-money bet that a zero puts in prison."""

    def settle(self, bin: RandomEvent, state: None) -> Decision:
        if colour(bin.name) == "green":
            return Decision(Result.IMPRISONED, becomes=f"prison {self.name}")
        return super().settle(bin, state)


@attrs.frozen
class Prisoner(OutcomeBet):
    """Held for one spin: freed, with no winnings, if it wins."""

    def settle(self, bin: RandomEvent, state: None) -> Decision:
        return self.push() if self.outcome in bin else self.lose()

    def refusal(self, state: None, stake: int) -> BetRefused:
        return self.only(f"by way of {self.placed_as} and a zero")

    def under_way(self, state: None) -> bool:
        return True

    @property
    def placed_as(self) -> str:
        return self.name.removeprefix("prison ")


ZERO_RULES = {"la partage": LaPartage, "surrender": LaPartage, "en prison": EnPrison}


def layout_bets(game: "Game") -> Iterator[Bet]:
    outcomes = {outcome.name.lower(): outcome for bin in game.events for outcome in bin}
    even_money = OutcomeBet if game.zero_rule is None else ZERO_RULES[game.zero_rule]
    for spot in spots(game.wheel):
        outcome = outcomes[spot.name]
        if spot.inside:
            yield Inside(spot.name, outcome, spot)
        else:
            yield (even_money if spot.name in EVEN_MONEY else OutcomeBet)(spot.name, outcome)
    if even_money is EnPrison:
        yield from (Prisoner(f"prison {name}", outcomes[name]) for name in EVEN_MONEY)
