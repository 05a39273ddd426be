"""Two plain ways to play, to set beside the best: flat bets of the least stake, and bold play."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, fsum

import attrs

from casino import exact
from casino.core import Bet, CasinoError, Player, Result, Session, Strategy
from casino.core._dealer.layout import Wager
from casino.core.game import coin_of
from casino.search._best.menu import Menu


@attrs.frozen(repr=False)
class Plain(Strategy):
    """One bet at a time: the least stake, or with a ``target``, what would win her that."""

    menu: Menu = attrs.field(eq=False)
    bet: Bet
    target: int | None

    def play(self, player: Player) -> None:
        bet, coin = self.bet, coin_of(player.game)
        if player.bets or bet.refusal(player.state, 0):
            return
        purse = coin.chips(player.spendable)
        stakes = self.menu.stakes(player.state, bet, 0, purse)
        while stakes and Wager(bet, stakes[-1]).cost > purse:
            stakes = stakes[:-1]
        if not stakes:
            player.leave()
            return
        needed = 0
        if self.target is not None:
            needed = ceil((self.target - coin.chips(player.equity)) / self._odds(player))
        steps = max(ceil(Fraction(needed - stakes.start, stakes.step)), 0)
        player.bet(bet.name, coin.money(stakes[min(steps, len(stakes) - 1)]))

    def _odds(self, player: Player) -> Fraction:
        """The least that the next event can pay; even money, if it cannot win so soon."""
        decisions = (self.bet.settle(event, player.state) for event in player.game.events)
        wins = (each.odds for each in decisions if each and each.result is Result.WIN)
        return Fraction(min(filter(None, wins), default=1))

    def __repr__(self) -> str:
        return "flat bets" if self.target is None else "bold play"


def yardsticks(menu: Menu, session: Session, goal: Callable[[int], float]) -> dict[str, float]:
    """What each is worth, by name, on the bet with the least edge. One that is too large for the
    solver is left out."""
    game, coin = menu.game, coin_of(menu.game)
    purse = coin.chips(session.bankroll)
    bets = [
        bet
        for bet in menu.bets
        if bet.base is None
        and bet.placed_as == bet.name
        and menu.stakes(game.first_state, bet, 0, purse)
    ]
    found: dict[str, float] = {}
    if not bets:
        return found
    bet = min(bets, key=lambda each: _edge_and_swing(menu, each))
    least = coin.show(menu.stakes(game.first_state, bet, 0, purse)[0])
    ways = {f"flat bets of {least} on {bet.label.lower()}": Plain(menu, bet, None)}
    if session.target is not None:
        ways[f"bold play on {bet.label.lower()}"] = Plain(menu, bet, coin.chips(session.target))
    for name, strategy in ways.items():
        try:
            finals = exact.solve(game, strategy, session).pmf
        except exact.TooLarge:
            continue
        found[name] = fsum(chance * goal(coin.chips(final)) for final, chance in finals.items())
    return found


def _edge_and_swing(menu: Menu, bet: Bet) -> tuple[float, float]:
    try:
        odds = exact.bet_odds(menu.game, bet.name)
    except CasinoError:
        return 1, 0
    return float(odds.edge), odds.stdev
