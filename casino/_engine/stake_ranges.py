"""The range of stakes that a strategy was seen to put on each bet.

A report shows these, because books describe different strategies under the same name.
"""

from collections.abc import Iterable
from decimal import Decimal
from typing import TypeAlias

from casino._engine.session_run import unpaid_bets
from casino.core import Game
from casino.core._dealer.layout import Wager
from casino.core._dealer.state import PlayerState
from casino.core.game import ByBet, coin_of

#: For the name of each bet, the least and the most, in chips.
Ranges: TypeAlias = dict[str, tuple[int, int]]


class StakeRanges:
    """The least and the most that was staked on each bet, over some sessions."""

    def __init__(self) -> None:
        #: The stakes that were on the layout.
        self.ranges: Ranges = {}
        #: The costs that ended a session, because the player could not pay them.
        self.unpaid: Ranges = {}

    def note(self, wagers: Iterable[Wager]) -> None:
        """Include the stakes of these wagers."""
        for wager in wagers:
            name = wager.bet.name
            stake = wager.stake
            known = self.ranges.get(name)
            if known is None or not known[0] <= stake <= known[1]:
                _widen(self.ranges, name, stake, stake)

    def note_unpaid(self, player_state: PlayerState) -> None:
        """Include what the player could not pay for in the last play."""
        for name, cost in unpaid_bets(player_state).items():
            _widen(self.unpaid, name, cost, cost)

    def merge(self, other: "StakeRanges") -> None:
        """Include all that was seen in other sessions."""
        for name, (least, most) in other.ranges.items():
            _widen(self.ranges, name, least, most)
        for name, (least, most) in other.unpaid.items():
            _widen(self.unpaid, name, least, most)

    def in_money(self, game: Game) -> dict[str, tuple[Decimal, Decimal]]:
        """The stakes as money, in the game's order of bets.

        A bet that only follows from another, as come 6 does from come, is left out.
        """
        names = [name for name, bet in game.bets.items() if bet.placed_as == name]
        return ByBet(_in_money(game, self.ranges, names), game)

    def unpaid_in_money(self, game: Game) -> dict[str, tuple[Decimal, Decimal]]:
        """The unpaid costs as money, in alphabetical order."""
        return _in_money(game, self.unpaid, sorted(self.unpaid))


def _widen(ranges: Ranges, name: str, least: int, most: int) -> None:
    """Make a bet's range include ``least`` and ``most``."""
    low, high = ranges.get(name, (least, most))
    ranges[name] = min(low, least), max(high, most)


def _in_money(game: Game, ranges: Ranges, names: list[str]) -> dict[str, tuple[Decimal, Decimal]]:
    to_money = coin_of(game).money
    converted = {}
    for name in names:
        if name in ranges:
            least, most = ranges[name]
            converted[name] = to_money(least), to_money(most)
    return converted
