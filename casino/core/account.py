"""All that one player has: chips in hand, and chips on the felt. A frozen value."""

from typing import Any, NamedTuple

from casino.core.bet import Result
from casino.core.event import RandomEvent
from casino.core.frozen import FrozenDict
from casino.core.game import Game, rulebook
from casino.core.layout import Layout, Ruling, settle, short_of, without, worth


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

    def settled(self, game: Game, state: Any, event: RandomEvent) -> tuple["Account", list[Ruling]]:
        """The account after an event, and the rulings that made it so."""
        standing = self.layout
        for total in rulebook(game).totals:
            standing = without(standing, short_of(total, state, standing))
        layout, rulings = settle(game, state, standing, event)
        if standing is not self.layout:
            short = (wager for name, wager in self.layout.items() if name not in standing)
            rulings = [*(Ruling(wager, Result.RETURNED) for wager in short), *rulings]
        if not rulings:
            return self if layout is self.layout else self._replace(layout=layout), rulings
        equity = self.cash + self.held
        for ruling in rulings:
            equity += ruling.net
        if layout is self.layout:
            return Account(equity - self.held, layout, self.held), rulings
        return Account.of(equity, layout), rulings
