"""All that one player has: chips in hand, and chips on the felt. A frozen value."""

from typing import NamedTuple

from casino.core._dealer.layout import Layout, worth
from casino.core.frozen import FrozenDict


class Account(NamedTuple):
    """In whole chips. The dealer leaves ``cash`` below 0 to show what she could not pay for."""

    cash: int
    layout: Layout = FrozenDict()
    #: What the layout is worth. It is kept here because it is asked for so often.
    held: int = 0

    @classmethod
    def of(cls, equity: int, layout: Layout) -> "Account":
        """The account of someone worth ``equity``, part of which is on the layout."""
        held = worth(layout)
        return cls(equity - held, layout, held)

    @property
    def equity(self) -> int:
        return self.cash + self.held

    def with_layout(self, layout: Layout) -> "Account":
        """The same equity, with other chips on the felt."""
        return Account.of(self.cash + self.held, layout)
