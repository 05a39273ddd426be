"""A spread: one name for several bets, such as ``inside`` for four place bets.

An amount is divided among the bets by their shares. Each bet then stands and settles on its own.
"""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, gcd, lcm
from typing import TypeAlias

import attrs

from casino.core.bet import Bet, Range
from casino.core.errors import BadValue, BetRefused, Reason
from casino.core.money import Coin

#: Gives the least and the most chips that an amount may bring to a bet.
Room: TypeAlias = Callable[[Bet], Range]


def any_stake(bet: Bet) -> Range:
    """The room where there are no limits."""
    return 1, None


@attrs.frozen
class Spread:
    """The bets that a name stands for. A bet's own name is a spread of one."""

    name: str
    #: Each bet, in canonical order, with its share of the total.
    shares: tuple[tuple[Bet, int], ...]
    #: The bets whose wagers can affect the dealer's answer: these, their bases and their odds.
    depends_on: tuple[str, ...] = ()
    #: Whether that answer comes from the library's code alone, and so may be cached.
    may_be_cached: bool = False
    #: The names of the bets.
    members: tuple[str, ...] = attrs.field(init=False)
    #: The number of chips that a total must be a multiple of.
    parts: int = attrs.field(init=False)
    _all_shares: int = attrs.field(init=False)

    @members.default
    def _members(self) -> tuple[str, ...]:
        return tuple(bet.name for bet, _ in self.shares)

    @parts.default
    def _parts(self) -> int:
        # The fewest chips in a share at which every stake divides into its own bet's parts.
        least_share = lcm(*(bet.parts // gcd(bet.parts, share) for bet, share in self.shares))
        return least_share * self._sum_of_shares()

    @_all_shares.default
    def _sum_of_shares(self) -> int:
        return sum(share for _, share in self.shares)

    def at(self, chips: int) -> list[tuple[Bet, int]]:
        """The stake on each bet, when one share is so many chips."""
        return [(bet, chips * share) for bet, share in self.shares]

    def split(
        self, coin: Coin, amount: object, least: int = 1, room: Room = any_stake
    ) -> list[tuple[Bet, int]]:
        """Divide a total in money into the chips on each bet.

        :param room: The limits within which a refusal suggests other totals.
        :raises BetRefused: If it is no amount, is under ``least`` chips, or does not divide evenly.
        """
        try:
            chips = coin.chips(amount)
        except BadValue as error:
            raise BetRefused(Reason.BAD_AMOUNT, f"{self.name}: {error}") from None
        show = coin.show
        if chips < least:
            message = f"{self.name}: an amount must be at least {show(least)}, not {show(chips)}"
            raise BetRefused(Reason.BAD_AMOUNT, message)
        if chips % self.parts:
            problem = f"{self.name} has {self.parts} parts, and {show(chips)} does not divide"
            raise BetRefused(Reason.BAD_AMOUNT, f"{problem}; {self.advice(coin, chips, room)}")
        return self.at(chips // self._all_shares)

    def fits(self, chips: int, room: Room) -> bool:
        """Whether a total divides, and is within the limits."""
        return chips in self._nearest_totals(chips, self.parts, room)

    def advice(self, coin: Coin, chips: int, room: Room) -> str:
        """The nearest totals that divide and are within the limits, in words for a refusal."""
        # Offer whole money on every bet, unless the limits hold no such total.
        for step in (self.parts * coin.least_whole, self.parts):
            totals = self._nearest_totals(chips, step, room)
            if totals:
                offered = " or ".join(map(coin.show, totals))
                return f"try a multiple of {coin.show(step)}, such as {offered}"
        return "no total is within the limits"

    def _nearest_totals(self, chips: int, step: int, room: Room) -> list[int]:
        """The multiples of ``step`` on each side of a total, each moved to within the limits."""
        fewest_steps = 1
        maximums = []
        for bet, share in self.shares:
            stake_per_step = Fraction(step * share, self._all_shares)
            least, most = room(bet)
            fewest_steps = max(fewest_steps, ceil(least / stake_per_step))
            if most is not None:
                maximums.append(most // stake_per_step)

        below = chips // step
        counts = {min([max(count, fewest_steps), *maximums]) for count in (below, below + 1)}
        return [count * step for count in sorted(counts) if count >= fewest_steps]

    def in_words(self) -> str:
        """A description for a player."""
        each = ", ".join(f"{share} on {bet.name}" for bet, share in self.shares)
        return f"A spread, whose bets stand and settle on their own. Of {self._all_shares}: {each}."
