"""The dealer's answer to an order, kept so that the same order costs one look-up the next time.

An answer depends on the game's state, the order, and the wagers on the bets that the order names.
It holds whatever else is on the layout. Only "can she pay?" is left for the caller to ask.
"""

from collections.abc import Callable
from typing import Any

import attrs

from casino.core._dealer.account import Account
from casino.core._dealer.layout import Layout, Wager, worth
from casino.core._dealer.orders import Order
from casino.core.game import Game


@attrs.define
class Change:
    """What an order does to a layout. Amounts are in chips."""

    #: The bets that it changes, for a message: ``"pass + field"``. Empty if there are none.
    what: str
    #: Below 0, chips come back.
    cost: int
    #: The wagers that it sets down or replaces, and the names of those that it takes away.
    wagers: dict[str, Wager]
    removed: tuple[str, ...]
    #: For an order of "max": with less cash than this, the answer would be another.
    needs: int = 0


#: The answer when it is not the time for an order.
NOT_NOW = Change("", 0, {}, ())


def work_out(
    game: Game, state: Any, layout: Layout, order: Order, covers: Callable[[int], bool]
) -> tuple[Change, bool]:
    """What an order does, and whether that answer may be kept. The dealer may also refuse it.

    ``covers`` says whether she has so many chips.
    """
    amounts_met = [0]
    amounts_missed: list[int] = []

    def noting(chips: int) -> bool:
        enough = covers(chips)
        (amounts_met if enough else amounts_missed).append(chips)
        return enough

    before = {name: layout[name] for name in order.depends_on if name in layout}
    change = NOT_NOW
    if done := order.carry_out(game, state, Account(0, before, worth(before)), noting):
        (cash, after, _), changed = done
        wagers = {name: wager for name, wager in after.items() if wager is not before.get(name)}
        removed = tuple(before.keys() - after.keys())
        change = Change(" + ".join(changed), -cash, wagers, removed, max(amounts_met))
    return change, order.may_be_remembered and not amounts_missed
