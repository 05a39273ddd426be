"""The bets that a strategy was seen to make, since strategies of one name differ between books."""

from collections.abc import Iterable
from decimal import Decimal

from casino._engine.session_run import unpaid_bets
from casino.core import Game
from casino.core._dealer.layout import Wager
from casino.core._dealer.state import PlayerState
from casino.core.game import ByBet, coin_of

Ranges = dict[str, tuple[int, int]]


class StakesSeen:
    """The least and the most on each bet, and of each cost that ended a session. In chips."""

    def __init__(self) -> None:
        self.ranges: Ranges = {}
        self.unpaid: Ranges = {}

    def note(self, wagers: Iterable[Wager]) -> None:
        for wager in wagers:
            name = wager.bet.name
            stake = wager.stake
            least, most = self.ranges.get(name) or (stake + 1, 0)
            if not least <= stake <= most:
                _widen(self.ranges, name, stake, stake)

    def note_unpaid(self, player_state: PlayerState) -> None:
        for name, cost in unpaid_bets(player_state).items():
            _widen(self.unpaid, name, cost, cost)

    def merge(self, other: "StakesSeen") -> None:
        for mine, theirs in (self.ranges, other.ranges), (self.unpaid, other.unpaid):
            for name, ends in theirs.items():
                _widen(mine, name, *ends)

    def in_money(self, game: Game) -> dict[str, tuple[Decimal, Decimal]]:
        """In canonical order, without the bets that only follow from another."""
        names = [name for name, bet in game.bets.items() if bet.placed_as == name]
        return ByBet(_in_money(game, self.ranges, names), game)

    def unpaid_in_money(self, game: Game) -> dict[str, tuple[Decimal, Decimal]]:
        return _in_money(game, self.unpaid, sorted(self.unpaid))


def _widen(ranges: Ranges, name: str, least: int, most: int) -> None:
    low, high = ranges.get(name, (least, most))
    ranges[name] = min(low, least), max(high, most)


def _in_money(game: Game, ranges: Ranges, names: list[str]) -> dict[str, tuple[Decimal, Decimal]]:
    money = coin_of(game).money
    return {
        name: (money(ranges[name][0]), money(ranges[name][1])) for name in names if name in ranges
    }
