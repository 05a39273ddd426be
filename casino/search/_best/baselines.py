"""Two simple strategies to compare with the best play: flat bets, and bold play."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, fsum

import attrs

from casino import exact
from casino.core import Bet, CasinoError, Game, Player, Result, Session, Strategy
from casino.core._dealer.layout import Wager
from casino.core.game import coin_of
from casino.search._best.allowed_bets import AllowedBets, is_starting_bet


@attrs.frozen(repr=False)
class Baseline(Strategy):
    """Makes one bet at a time: the least stake; or, with a ``target``, enough to reach it."""

    allowed: AllowedBets = attrs.field(eq=False)
    bet: Bet
    target: int | None

    def play(self, player: Player) -> None:
        bet = self.bet
        if player.bets or bet.refusal(player.state, 0):
            return
        coin = coin_of(player.game)
        purse = coin.chips(player.spendable)
        stakes = self.allowed.stakes(player.state, bet, 0, purse)
        # A commission can make a bet cost more than its stake.
        while stakes and Wager(bet, stakes[-1]).cost > purse:
            stakes = stakes[:-1]
        if not stakes:
            player.leave()
            return

        needed = 0
        if self.target is not None:
            shortfall = self.target - coin.chips(player.equity)
            needed = ceil(shortfall / self._least_odds(player))
        # Take the first stake that is enough, or else the largest.
        index = ceil(Fraction(needed - stakes.start, stakes.step))
        index = min(max(index, 0), len(stakes) - 1)
        player.bet(bet.name, coin.money(stakes[index]))

    def _least_odds(self, player: Player) -> Fraction:
        """The least that a win at the next event pays; even money, if it cannot win so soon."""
        winning_odds = []
        for event in player.game.events:
            decision = self.bet.settle(event, player.state)
            if decision and decision.result is Result.WIN and decision.odds:
                winning_odds.append(decision.odds)
        return Fraction(min(winning_odds, default=1))

    def __repr__(self) -> str:
        return "flat bets" if self.target is None else "bold play"


def baseline_values(
    allowed: AllowedBets, session: Session, goal: Callable[[int], float]
) -> dict[str, float]:
    """The mean goal of each baseline, by its description, on the bet with the least edge.

    A baseline that is too large for the solver is left out.
    """
    game = allowed.game
    coin = coin_of(game)
    purse = coin.chips(session.bankroll)

    def stakes_on(bet: Bet) -> range:
        return allowed.stakes(game.first_state, bet, 0, purse)

    bets = [bet for bet in allowed.bets if is_starting_bet(bet) and stakes_on(bet)]
    if not bets:
        return {}
    bet = min(bets, key=lambda each: _edge_and_stdev(game, each))
    label = bet.label.lower()
    least_stake = coin.show(stakes_on(bet)[0])
    baselines = {f"flat bets of {least_stake} on {label}": Baseline(allowed, bet, None)}
    if session.target is not None:
        baselines[f"bold play on {label}"] = Baseline(allowed, bet, coin.chips(session.target))

    values = {}
    for description, strategy in baselines.items():
        try:
            pmf = exact.solve(game, strategy, session).pmf
        except exact.TooLarge:
            continue
        terms = [chance * goal(coin.chips(final)) for final, chance in pmf.items()]
        values[description] = fsum(terms)
    return values


def _edge_and_stdev(game: Game, bet: Bet) -> tuple[float, float]:
    """A key that sorts the best bet first. A bet that cannot be priced counts as a sure loss."""
    try:
        odds = exact.bet_odds(game, bet.name)
    except CasinoError:
        return 1, 0
    return float(odds.edge), odds.stdev
