"""All that one player has at a table: chips in hand, and chips on the layout."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from casino.core._dealer.layout import Layout, worth
from casino.core.frozen import FrozenDict

#: The three fields of an :class:`Account` in a plain tuple, which is quicker to make.
Holdings: TypeAlias = tuple[int, Layout, int]


class Account(NamedTuple):
    """A player's money, in whole chips. An account never changes: an action makes a new one."""

    #: The chips in hand. The dealer leaves this below 0 to show what the player cannot pay for.
    cash: int
    layout: Layout = FrozenDict()
    #: What the layout is worth. It is stored because it is needed so often.
    held: int = 0

    @classmethod
    def of(cls, equity: int, layout: Layout) -> "Account":
        """The account of a player who is worth ``equity``, part of which is on the layout."""
        held = worth(layout)
        return cls(equity - held, layout, held)

    @property
    def equity(self) -> int:
        """The chips in hand and on the layout together."""
        return self.cash + self.held

    def with_layout(self, layout: Layout) -> "Account":
        """An account with the same equity and another layout."""
        return Account.of(self.cash + self.held, layout)


def undo_stack(now: Account, actions: Iterable[tuple[Layout, int]]) -> list[Holdings]:
    """Work back from an account to what the player had before each action, the earliest first.

    :param actions: For each action in turn, the layout before it and what it cost.
    """
    stack: list[Holdings] = []
    cash = now.cash
    for layout, cost in reversed(list(actions)):
        cash += cost
        stack.append((cash, layout, worth(layout)))
    stack.reverse()
    return stack
