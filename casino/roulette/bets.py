"""The bets on a roulette layout, and what a zero does to the even-money ones."""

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
    """A bet on some pockets, for one spin. An outside bet with no zero rule is just this."""

    # Stored snapshots identify this very class by its fields, as a plain outcome bet.
    _digest_as = "OutcomeBet"

    @property
    def numbers(self) -> tuple[str, ...]:
        return OUTSIDE[self.outcome.name.lower()].pockets

    def in_words(self, game: HouseRules) -> str:
        pockets = ", ".join(self.numbers)
        odds = show_odds(self.outcome.odds)
        text = f"Made at any time, for one spin. Wins on {pockets} at {odds}. {self._on_a_zero()}"
        return text.rstrip()

    def _on_a_zero(self) -> str:
        """What a zero does to it, in words, if that is anything but a plain loss."""
        return ""

    def _falls_to_a_zero(self, bin: Bin) -> bool:
        """Whether a zero has come, and this bet has not won."""
        if bin.name in EVENT_IDS:
            return colour(bin.name) == "green"
        # A house's own event, such as two balls, is known only by the outcomes that it wins.
        if self.outcome in bin:
            return False
        return any(outcome.name.startswith("Straight 0") for outcome in bin)

    def __eq__(self, other: object) -> bool:
        # In a pickle from the first release a dozen is an OutcomeBet, which must equal this bet.
        if not isinstance(other, OutcomeBet) or type(other) not in (OutcomeBet, LayoutBet):
            return NotImplemented
        return attrs.astuple(self, recurse=False) == attrs.astuple(other, recurse=False)

    __hash__ = OutcomeBet.__hash__


@attrs.frozen
class Inside(LayoutBet):
    """A bet on the numbers themselves. Its maximum grows with the numbers that it covers."""

    spot: Spot

    def limits(self, game: HouseRules, state: None, base: int) -> Range:
        least, most_per_number = game.chip_range(game.inside_minimum, game.inside_maximum)
        if most_per_number is None:
            return least, None
        return least, most_per_number * len(self.numbers)

    @property
    def numbers(self) -> tuple[str, ...]:
        return self.spot.pockets

    @property
    def aliases(self) -> tuple[str, ...]:
        kind = self.spot.kind
        pockets = self.spot.pockets
        if kind == "straight":
            # The bare number: "17".
            return pockets
        if kind in ("street", "line"):
            # The first and last numbers: "line 13-18".
            return (f"{kind} {pockets[0]}-{pockets[-1]}",)
        return ()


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
    """An even-money bet in prison. If it wins the next spin, it comes back with no winnings."""

    def settle(self, bin: Bin, state: None) -> Decision:
        if self.outcome in bin:
            return self.push()
        return self.lose()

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
    """A bet in prison, which another zero keeps there."""

    def settle(self, bin: Bin, state: None) -> Decision | None:  # type: ignore[override]
        if colour(bin.name) == "green":
            return None
        return super().settle(bin, state)

    def _on_a_zero(self) -> str:
        return "another zero holds it again; "


@attrs.frozen
class FreedPrisoner(Prisoner):
    """A bet in prison, which another zero frees."""

    def settle(self, bin: Bin, state: None) -> Decision:
        if colour(bin.name) == "green":
            return self.push()
        return super().settle(bin, state)

    def _on_a_zero(self) -> str:
        return "another zero frees it too; "


#: The class of the even-money bets, for each value of the ``zero_rule`` option.
ZERO_RULES = {"la partage": LaPartage, "surrender": LaPartage, "en prison": EnPrison}
#: The class of the bets in prison, for each value of the ``second_zero`` option.
SECOND_ZEROS = {"lose": Prisoner, "hold": HeldPrisoner, "win": FreedPrisoner}


def is_inside(bet: Bet) -> bool:
    """Whether all of a bet's chips lie on the numbers themselves, as an announced bet's do."""
    if isinstance(bet, CompoundBet):
        return all(is_inside(piece) for piece in bet.pieces)
    return isinstance(bet, Inside)


def layout_bets(game: HouseRules) -> Iterator[Bet]:
    """A bet for each spot of a house's layout, and then any bets in prison."""
    outcomes = {outcome.name.lower(): outcome for bin in game.events for outcome in bin}
    for spot in spots(game.wheel):
        if spot.name not in outcomes:
            raise BadValue(f"no spin holds an outcome called {spot.name.capitalize()!r}")
        outcome = outcomes[spot.name]
        if spot.inside:
            yield Inside(spot.name, outcome, spot)
        elif spot.name in EVEN_MONEY and game.zero_rule is not None:
            even_money_class = ZERO_RULES[game.zero_rule]
            yield even_money_class(spot.name, outcome)
        else:
            yield LayoutBet(spot.name, outcome)

    if game.zero_rule == "en prison":
        prisoner_class = SECOND_ZEROS[built_in(game, "second_zero")]
        for name in EVEN_MONEY:
            yield prisoner_class(f"prison {name}", outcomes[name])
