"""A spread is a name for several bets, which then stand and settle on their own."""

from math import gcd, lcm

import attrs

from casino.core.bet import Bet
from casino.core.errors import BadValue, BetRefused, Reason
from casino.core.money import Coin


@attrs.frozen
class Spread:
    """What a name stands for. A bet's own name is a spread of one."""

    name: str
    #: Each bet, in canonical order, with its share of the total.
    shares: tuple[tuple[Bet, int], ...]
    #: The bets whose wagers bear on what the dealer says of these: they, their bases and odds.
    depends_on: tuple[str, ...] = ()
    #: Whether what he says comes from the library's code alone.
    may_be_remembered: bool = False
    #: Their names, and the number of chips that a total must be a multiple of.
    members: tuple[str, ...] = attrs.field(init=False)
    parts: int = attrs.field(init=False)
    _all_shares: int = attrs.field(init=False)

    @members.default
    def _members(self) -> tuple[str, ...]:
        return tuple(bet.name for bet, _ in self.shares)

    @parts.default
    def _parts(self) -> int:
        least_share = lcm(*(bet.parts // gcd(bet.parts, share) for bet, share in self.shares))
        return least_share * self._add_up()

    @_all_shares.default
    def _add_up(self) -> int:
        return sum(share for _, share in self.shares)

    def at(self, chips: int) -> list[tuple[Bet, int]]:
        """The stake on each bet, when one share is so many chips."""
        return [(bet, chips * share) for bet, share in self.shares]

    def split(self, coin: Coin, amount: object, least: int = 1) -> list[tuple[Bet, int]]:
        """A total in money, as the chips on each bet."""
        try:
            chips = coin.chips(amount)
        except BadValue as error:
            raise BetRefused(Reason.BAD_AMOUNT, f"{self.name}: {error}") from None
        show = coin.show
        if chips < least:
            message = f"{self.name}: an amount must be at least {show(least)}, not {show(chips)}"
            raise BetRefused(Reason.BAD_AMOUNT, message)
        if chips % self.parts:
            raise BetRefused(
                Reason.BAD_AMOUNT,
                f"{self.name} has {self.parts} parts, so it takes a multiple of "
                f"{show(self.parts)}; you asked for {show(chips)}",
            )
        return self.at(chips // self._all_shares)

    def in_words(self) -> str:
        each = ", ".join(f"{share} on {bet.name}" for bet, share in self.shares)
        return f"A spread, whose bets stand and settle on their own. Of {self._all_shares}: {each}."
