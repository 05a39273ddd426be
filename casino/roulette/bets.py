"""The bets on the layout, and what a zero does to the even-money ones."""

from collections.abc import Iterator
from fractions import Fraction

import attrs

from casino.core import BadValue, Bet, BetRefused, CompoundBet, Decision, OutcomeBet, Range, Result
from casino.core.money import show_odds
from casino.core.options import built_in
from casino.roulette.house_rules import HouseRules
from casino.roulette.layout import EVEN_MONEY, OUTSIDE, Spot, spots
from casino.roulette.pockets import EVENT_IDS, colour
from casino.roulette.wheel import Bin


@attrs.frozen(eq=False)
class LayoutBet(OutcomeBet[None, Bin]):
    """A bet on some pockets."""

    # Stored snapshots identify this very class by its fields, as a plain outcome bet.
    _digest_as = "OutcomeBet"

    @property
    def numbers(self) -> tuple[str, ...]:
        return OUTSIDE[self.outcome.name.lower()].pockets

    def in_words(self, game: HouseRules) -> str:
        pockets, odds = ", ".join(self.numbers), show_odds(self.outcome.odds)
        text = f"Made at any time, for one spin. Wins on {pockets} at {odds}. {self._on_a_zero()}"
        return text.rstrip()

    def _on_a_zero(self) -> str:
        return ""

    def _falls_to_a_zero(self, bin: Bin) -> bool:
        if bin.name in EVENT_IDS:
            return colour(bin.name) == "green"
        # A house's own event, such as two balls, is known only by what it wins.
        return self.outcome not in bin and any(each.name.startswith("Straight 0") for each in bin)

    def __eq__(self, other: object) -> bool:
        # In pickles of the first release, a dozen is a plain outcome bet.
        if not isinstance(other, OutcomeBet) or type(other) not in (OutcomeBet, LayoutBet):
            return NotImplemented
        return attrs.astuple(self, recurse=False) == attrs.astuple(other, recurse=False)

    __hash__ = OutcomeBet.__hash__


@attrs.frozen
class Inside(LayoutBet):
    """A bet on the numbers themselves. Its maximum grows with the numbers that it covers."""

    spot: Spot

    def limits(self, game: HouseRules, state: None, base: int) -> Range:
        least, most = game.chip_range(game.inside_minimum, game.inside_maximum)
        return least, None if most is None else most * len(self.numbers)

    @property
    def numbers(self) -> tuple[str, ...]:
        return self.spot.pockets

    @property
    def aliases(self) -> tuple[str, ...]:
        _, kind, pockets = self.spot
        if kind == "straight":
            return pockets
        return (f"{kind} {pockets[0]}-{pockets[-1]}",) if kind in ("street", "line") else ()


@attrs.frozen
class LaPartage(LayoutBet):
    """An even-money bet that loses only half to a zero."""

    def settle(self, bin: Bin, state: None) -> Decision:
        if self._falls_to_a_zero(bin):
            return self.lose(Fraction(1, 2))
        return super().settle(bin, state)

    def _on_a_zero(self) -> str:
        return "A zero takes only half."


@attrs.frozen
class EnPrison(LayoutBet):
    """An even-money bet that a zero puts in prison."""

    def settle(self, bin: Bin, state: None) -> Decision:
        if self._falls_to_a_zero(bin):
            return Decision(Result.IMPRISONED, becomes=f"prison {self.name}")
        return super().settle(bin, state)

    def _on_a_zero(self) -> str:
        return "A zero holds it in prison for another spin."


@attrs.frozen
class Prisoner(LayoutBet):
    """Held for one spin: freed, with no winnings, if it wins."""

    def settle(self, bin: Bin, state: None) -> Decision:
        return self.push() if self.outcome in bin else self.lose()

    def refusal(self, state: None, stake: int) -> BetRefused:
        return self.allowed_only(f"by way of {self.placed_as} and a zero")

    def under_way(self, state: None) -> bool:
        return True

    @property
    def placed_as(self) -> str:
        return self.outcome.name.lower()

    def in_words(self, game: HouseRules) -> str:
        return (
            f"What a zero makes of {self.placed_as}. It comes back, with no winnings, "
            f"if {self.placed_as} wins the next spin; {self._on_a_zero()}otherwise it is lost."
        )


@attrs.frozen
class HeldPrisoner(Prisoner):
    """Another zero keeps it in prison."""

    def settle(self, bin: Bin, state: None) -> Decision | None:  # type: ignore[override]
        return None if colour(bin.name) == "green" else super().settle(bin, state)

    def _on_a_zero(self) -> str:
        return "another zero holds it again; "


@attrs.frozen
class FreedPrisoner(Prisoner):
    """Another zero frees it."""

    def settle(self, bin: Bin, state: None) -> Decision:
        return self.push() if colour(bin.name) == "green" else super().settle(bin, state)

    def _on_a_zero(self) -> str:
        return "another zero frees it too; "


ZERO_RULES = {"la partage": LaPartage, "surrender": LaPartage, "en prison": EnPrison}
SECOND_ZEROS = {"lose": Prisoner, "hold": HeldPrisoner, "win": FreedPrisoner}


def is_inside(bet: Bet) -> bool:
    """Whether all of its chips lie on the numbers themselves, as an announced bet's do."""
    if isinstance(bet, CompoundBet):
        return all(map(is_inside, bet.pieces))
    return isinstance(bet, Inside)


def layout_bets(game: HouseRules) -> Iterator[Bet]:
    outcomes = {outcome.name.lower(): outcome for bin in game.events for outcome in bin}
    even_money = LayoutBet if game.zero_rule is None else ZERO_RULES[game.zero_rule]
    for spot in spots(game.wheel):
        if (outcome := outcomes.get(spot.name)) is None:
            raise BadValue(f"no spin holds an outcome called {spot.name.capitalize()!r}")
        if spot.inside:
            yield Inside(spot.name, outcome, spot)
        else:
            yield (even_money if spot.name in EVEN_MONEY else LayoutBet)(spot.name, outcome)
    if even_money is EnPrison:
        prisoner = SECOND_ZEROS[built_in(game, "second_zero")]
        yield from (prisoner(f"prison {name}", outcomes[name]) for name in EVEN_MONEY)
