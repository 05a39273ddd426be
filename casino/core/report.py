"""Frozen records for players to read: a bet's limits, and what an event did to each bet."""

from collections.abc import Callable, Iterable
from copy import copy
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Generic

import attrs

from casino.core._dealer.layout import Ruling
from casino.core._saving.values import jsonable
from casino.core.bet import Result
from casino.core.event import EventT, StateT
from casino.core.frozen import listed
from casino.core.game import Game, rulebook

_VERBS = {
    Result.WIN: "wins {net}",
    Result.LOSE: "loses {net}",
    Result.PUSH: "pushes",
    Result.TRAVEL: "travels to {becomes}",
    Result.RETURNED: "is returned",
    Result.IMPRISONED: "is imprisoned",
}


@attrs.frozen
class Limits:
    """What a bet may hold, or what may be added to it."""

    #: The smallest amount.
    least: Decimal
    #: The largest amount. ``None`` is no limit.
    most: Decimal | None
    #: The smallest stake that is paid without rounding.
    unit: Decimal

    def to_dict(self) -> dict[str, Any]:
        """The limits, ready for ``json.dumps``."""
        return dict(jsonable(self))

    def __str__(self) -> str:
        upper_end = "or more" if self.most is None else f"to {self.most:f}"
        return f"{self.least:f} {upper_end}, best in units of {self.unit:f}"


class _AmountsOnDemand:
    """A base class that lets a settlement fetch its stake and its net only when they are read.

    A fast engine uses this to learn whether a strategy depends on the amounts: see ``watched``.
    """

    __slots__ = ("_read_amounts",)

    if not TYPE_CHECKING:
        # Python calls this only for a slot that is empty.
        def __getattr__(self, name):
            if name in ("stake", "net"):
                return self._read_amounts()[name]
            message = f"{type(self).__name__!r} object has no attribute {name!r}"
            raise AttributeError(message, name=name, obj=self)


@attrs.frozen(repr=False)
class Settlement(_AmountsOnDemand):
    """What an event did to one bet of one player."""

    #: The player's name.
    player: str
    #: The bet's name before the event.
    bet: str
    #: The name that it was made under: ``come``, for a ``come 6``.
    placed_as: str
    #: What happened to it.
    result: Result
    #: What was on it.
    stake: Decimal
    #: The change in the player's equity.
    net: Decimal
    #: The name under which the stake is still on the layout, or ``None`` if it came down.
    becomes: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The settlement, ready for ``json.dumps``."""
        return dict(jsonable(self))

    def __str__(self) -> str:
        net = self.net.copy_abs() if self.result is Result.LOSE else self.net
        verb = _VERBS[self.result].format(net=f"{net:f}", becomes=self.becomes)
        text = f"{self.player}: {self.bet} for {self.stake:f} {verb}"
        if self.becomes == self.bet:
            text += " and stays up"
        return text

    def __repr__(self) -> str:
        return f"<{self}>"


def write_up(game: Game, player: str, rulings: Iterable[Ruling]) -> tuple[Settlement, ...]:
    """Turn the dealer's rulings, which are in chips, into a player's settlements, in money."""
    settlements = []
    for ruling in rulings:
        # Rulings are reused, and each caches the last settlement that was made from it.
        settlement = ruling.settlement
        if settlement is None or settlement.player != player:
            settlement = _in_money(game, player, ruling)
            ruling.settlement = settlement
        settlements.append(settlement)
    return tuple(settlements)


def _in_money(game: Game, player: str, ruling: Ruling) -> Settlement:
    money = rulebook(game).money
    stake = money(ruling.wager.stake)
    net = money(ruling.net)
    return Settlement(
        player, ruling.bet, ruling.placed_as, ruling.result, stake, net, ruling.becomes
    )


def watched(settlement: Settlement, on_read: Callable[[], object]) -> Settlement:
    """An equal settlement, which calls ``on_read`` whenever its stake or its net is read."""

    def read_amounts() -> dict[str, Decimal]:
        on_read()
        return {"stake": settlement.stake, "net": settlement.net}

    # With these two slots empty, each read of them goes through __getattr__.
    twin = copy(settlement)
    object.__delattr__(twin, "stake")
    object.__delattr__(twin, "net")
    object.__setattr__(twin, "_read_amounts", read_amounts)
    return twin


@attrs.frozen
class Report(Generic[StateT, EventT]):
    """One roll or spin, and what it settled."""

    #: Its place among the table's events, from 1.
    number: int
    #: What came.
    event: EventT
    #: The game's state before it.
    before: StateT
    #: The game's state after it.
    after: StateT
    #: Whether it ended a hand.
    hand_ended: bool
    #: Each bet that it decided or moved, player by player.
    settlements: tuple[Settlement, ...]
    _game: Game = attrs.field(eq=False, repr=False)

    @property
    def call(self) -> str:
        """What the dealer calls out, such as ``yo eleven, front line winner``. It is for players
        to hear: a program should read :attr:`event` and :attr:`after`."""
        game = self._game
        # A user's game may have an option called call_out, which hides the method.
        if callable(game.call_out):
            return game.call_out(self.before, self.event)
        return game.announce(self.before, self.event)

    def to_dict(self) -> dict[str, Any]:
        """The report, ready for ``json.dumps``.

        Its ``"call"`` is not :attr:`call`. It is the plain text that :meth:`Game.announce` gives,
        which an audit can compare.
        """
        return {
            "number": self.number,
            "event": self.event.to_dict(),
            "call": self._game.announce(self.before, self.event),
            "before": jsonable(self.before),
            "after": jsonable(self.after),
            "hand_ended": self.hand_ended,
            "settlements": jsonable(self.settlements),
        }

    def __str__(self) -> str:
        call = self._game.announce(self.before, self.event)
        heading = f"{self._game.event_noun.capitalize()} {self.number}: {call}"
        return "\n  ".join([heading, *map(str, self.settlements)])

    def __repr__(self) -> str:
        lines = [line.strip() for line in str(self).splitlines()]
        return f"<{listed(lines, '; ')}>"
