"""The dealer's answer to a player's order, in a form that can be cached.

An answer depends on the game's state, on the order, and on the wagers on the bets that the order
names. It stays true whatever else is on the layout. Only "can the player pay?" is left to ask.
"""

from typing import Any

import attrs

from casino.core._dealer.account import Account
from casino.core._dealer.dealer import Covers
from casino.core._dealer.layout import Layout, Wager, worth
from casino.core._dealer.orders import Order
from casino.core.game import Game


@attrs.define
class Change:
    """What an order does to a layout. Amounts are in chips."""

    #: The bets that change, for a message: ``"pass + field"``. Empty if none does.
    what: str
    #: What the player pays. Below 0, chips come back.
    cost: int
    #: The wagers that are added or replaced.
    wagers: dict[str, Wager]
    #: The names of the wagers that are taken away.
    removed: tuple[str, ...]
    #: For an order of "max": with less cash than this, the answer would be different.
    needs: int = 0


#: The answer when it is not the time for an order.
NOT_NOW = Change("", 0, {}, ())


def work_out(
    game: Game, state: Any, layout: Layout, order: Order, covers: Covers
) -> tuple[Change, bool]:
    """What an order does, and whether that answer may be cached.

    :param covers: Says whether the player can spend so many chips.
    :raises BetRefused: If the order breaks a rule.
    """
    amounts_met = [0]
    amounts_missed: list[int] = []

    def recording_covers(chips: int) -> bool:
        enough = covers(chips)
        if enough:
            amounts_met.append(chips)
        else:
            amounts_missed.append(chips)
        return enough

    # Start from no cash, so that the cash afterwards is minus the cost.
    before = {name: layout[name] for name in order.depends_on if name in layout}
    kept = order.carry_out(game, state, Account(0, before, worth(before)), recording_covers)
    # An answer that was cut down to this player's cash would be wrong for a richer player.
    may_be_cached = order.may_be_cached and not amounts_missed
    if kept is None:
        return NOT_NOW, may_be_cached

    account, changed = kept
    cash, after, _ = account
    new_wagers = {name: wager for name, wager in after.items() if wager is not before.get(name)}
    removed = tuple(before.keys() - after.keys())
    change = Change(" + ".join(changed), -cash, new_wagers, removed, max(amounts_met))
    return change, may_be_cached
