"""The strategy that carries out the best choices at a table."""

import attrs

from casino.core import Player, Strategy
from casino.core.game import coin_of
from casino.search._best.policy_table import Policy, Stakes


@attrs.frozen(repr=False)
class BestPlay(Strategy):
    """Plays a policy. If the policy counts events, this strategy counts them down."""

    policy: Policy
    events_left: int | None

    def play(self, player: Player) -> "BestPlay | None":
        current = self.policy.current_stakes(player)
        wanted = self.policy.wanted_stakes(player, current, self.events_left)
        _change_layout(player, current, wanted or ())
        if wanted is None:
            player.leave()
        if self.events_left:
            return BestPlay(self.policy, self.events_left - 1)
        return None

    def __repr__(self) -> str:
        return "best play"


def _change_layout(player: Player, current: Stakes, wanted: Stakes) -> None:
    """Change the player's bets from ``current`` to ``wanted``, as far as the dealer allows."""
    coin = coin_of(player.game)
    wanted_stakes = {(name, progress): stake for name, stake, progress in wanted}

    # Lower bets first, to free the money for raising others. In reverse, odds precede their base.
    for name, stake, progress in reversed(current):
        new_stake = wanted_stakes.get((name, progress), 0)
        if new_stake == stake or not player.can_take_down(name):
            continue
        if new_stake < stake:
            player.take_down(name, coin.money(stake - new_stake))
        elif player.game.bets[name].refusal(player.state, stake):
            # This bet may not be raised, but it may be made afresh.
            player.take_down(name)

    for name, stake, _ in wanted:
        more = stake - coin.chips(player.bets.get(name, 0))
        # Outside the session that was solved, the player may lack the money.
        if more > 0 and not player.refusal(name, coin.money(more)):
            player.bet(name, coin.money(more))
        is_off = name in player.bets and not player.is_working(name)
        if is_off and player.game.bets[name].can_be_called:
            player.set_working(name, True)
