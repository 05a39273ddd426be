"""The bets that a strategy was seen to make, since strategies of one name differ between books."""

from decimal import Decimal

from casino.core import Game
from casino.core.game import coin_of
from casino.core.layout import Layout


class StakesSeen:
    """The smallest and largest stake on each bet, in chips."""

    def __init__(self) -> None:
        self.ranges: dict[str, tuple[int, int]] = {}

    def note(self, layout: Layout) -> None:
        for name, (_, stake, _) in layout.items():
            least, most = self.ranges.get(name) or (stake + 1, 0)
            if not least <= stake <= most:
                self.ranges[name] = min(least, stake), max(most, stake)

    def merge(self, other: "StakesSeen") -> None:
        for name, (least, most) in other.ranges.items():
            mine = self.ranges.get(name, (least, most))
            self.ranges[name] = min(mine[0], least), max(mine[1], most)

    def in_money(self, game: Game) -> dict[str, tuple[Decimal, Decimal]]:
        """In canonical order, without the bets that only follow from another."""
        money = coin_of(game).money
        return {
            name: (money(self.ranges[name][0]), money(self.ranges[name][1]))
            for name, bet in game.bets.items()
            if name in self.ranges and bet.placed_as == name
        }
