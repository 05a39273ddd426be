"""Well-known craps systems, each of which combines several bets."""

from typing import Self

import attrs

from casino.core import Player
from casino.core.money import Stake, exact
from casino.craps.spreads import INSIDE
from casino.craps.strategies.line import Multiple, WithOdds, keep_coming, keep_line, multiple
from casino.craps.strategies.numbers import climb, place, sized


@attrs.frozen(repr=False)
class IronCross(WithOdds):
    """The pass line with ``odds``, and with a point on, the field and place 5, 6 and 8, so that
    every roll but a 7 wins something. ``stake`` goes on each, and a fifth more on 6 and 8.

    Short of money, it makes those that it can pay for, in that order.
    """

    def play(self, player: Player) -> None:
        keep_line(player, "pass", self.stake, self.odds)
        if player.state.point is not None:
            player.keep("field", self.stake)
            place(player, sized(self.stake, (5, 6, 8)))


@attrs.frozen(repr=False)
class ThreePointMolly(WithOdds):
    """The pass line and two come bets, each with ``odds``.

    Short of money, it backs the bets that it has before it makes another.
    """

    odds: Multiple = attrs.field(default="max", converter=multiple)

    def play(self, player: Player) -> None:
        keep_line(player, "pass", self.stake, self.odds)
        keep_coming(player, "come", self.stake, self.odds, 2)


@attrs.frozen(repr=False)
class ThreePointDolly(WithOdds):
    """Don't pass and two don't come bets, each laying ``odds``.

    Short of money, it backs the bets that it has before it makes another.
    """

    odds: Multiple = attrs.field(default="max", converter=multiple)

    def play(self, player: Player) -> None:
        keep_line(player, "dont pass", self.stake, self.odds)
        keep_coming(player, "dont come", self.stake, self.odds, 2)


@attrs.frozen(repr=False)
class Hammerlock(WithOdds):
    """Pass and don't pass together, laying ``odds``, with two units each on place 6 and 8.
    After a hit, one unit on each inside number; after a second, no place bets for this shooter.

    Short of money, it makes the line bets first, and the place bets all together or not at all.
    """

    odds: Multiple = attrs.field(default="max", converter=multiple)
    #: Its memory: how many of this shooter's place bets have won.
    hits: int = attrs.field(default=0, kw_only=True)

    def play(self, player: Player) -> Self | None:
        if player.state.point is None:
            player.keep("pass", self.stake)
        keep_line(player, "dont pass", self.stake, self.odds)

        at_first = sized(2 * exact(self.stake), (6, 8))
        after_one_hit = sized(self.stake, INSIDE)
        after_two_hits: dict[int, Stake] = {}
        hits = climb(player, (at_first, after_one_hit, after_two_hits), self.hits, repeat=False)
        if hits == self.hits:
            return None
        return attrs.evolve(self, hits=hits)
