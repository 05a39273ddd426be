"""A strategy is what a player does before each roll or spin.

This module says what counts as a strategy and how two are added. It also gives a strategy its
turn, and checks the bets that the strategy leaves.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from inspect import iscoroutinefunction, isgeneratorfunction
from operator import is_
from types import FunctionType
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import attrs

from casino.core._dealer.layout import Layout, short_of, wager_keys, without
from casino.core._dealer.state import PlayerState
from casino.core.errors import BadValue, BetRefused, Reason, quote
from casino.core.frozen import FrozenDict
from casino.core.game import coin_of, rulebook

if TYPE_CHECKING:
    from casino.core.player import Player

_NO_BETS: Layout = FrozenDict()
_DECIMAL_WITH_FLOAT = (
    "A player's amounts are Decimals, which do not mix with floats: in place of amount * 0.05, "
    'write amount // 20, or amount * Decimal("0.05")'
)
_METHOD_AS_NUMBER = (
    'player.hits, misses and streak are methods, as in player.streak("red"), so hasattr and '
    "getattr always find them. Keep a count of your own in self"
)


class Strategy(ABC):
    """A way of betting, which can be added to another: ``a + b`` plays ``a``, then ``b``.

    Any object with a ``play`` method is a strategy. Subclass this to get the ``+``, whose other
    side may be any strategy.

    A strategy's memory is its attributes, which :meth:`play` may change. A frozen class cannot
    change, so its :meth:`play` returns a changed copy instead.
    """

    __slots__ = ()

    @abstractmethod
    def play(self, player: "Player") -> "Strategy | None":
        """Make the bets of this ``player`` for the next event.

        :returns: The strategy to use from now on, or ``None`` to go on with this one.
        """

    def independent_parts(self) -> tuple["AnyStrategy", ...]:
        """Split this strategy into parts that share no memory. By default, it is the one part.

        Played left to right, the parts must do exactly what this strategy does. The simulator may
        then learn each part by itself. Parts with 10 and 20 situations need 30 in place of 200.
        """
        return (self,)

    def __add__(self, other: "AnyStrategy") -> "Strategy":
        return Together((*parts_of(self), *parts_of(checked(other))))

    def __radd__(self, other: "AnyStrategy") -> "Strategy":
        return Together((*parts_of(checked(other)), *parts_of(self)))

    def __repr__(self) -> str:
        # A subclass made with @attrs.frozen(repr=False) is shown as the call that makes it.
        kind = type(self)
        if not attrs.has(kind):
            return super().__repr__()
        arguments = []
        for field in attrs.fields(kind):
            if not field.repr:
                continue
            value = getattr(self, field.name)
            if field.default is attrs.NOTHING:
                arguments.append(repr(value))
            elif value != field.default:
                arguments.append(f"{field.name}={value!r}")
        return f"{kind.__name__}({', '.join(arguments)})"


class Plays(Protocol):
    """Any object with a ``play`` method."""

    def play(self, player: "Player", /) -> object:
        """Make the bets of this ``player`` for the next event."""


#: What can bet for a player: a function of the player, or an object with a ``play`` method.
AnyStrategy: TypeAlias = Strategy | Plays | Callable[["Player"], object]


@attrs.frozen(repr=False)
class Together(Strategy):
    """Several strategies, played left to right."""

    parts: tuple[AnyStrategy, ...]

    def play(self, player: "Player") -> Strategy | None:
        # Once a part has left the table, the later parts do not play.
        parts = tuple([part if player.left else take_turn(part, player) for part in self.parts])
        # Compare by identity, because a part's == may ignore its memory.
        if all(map(is_, parts, self.parts)):
            return None
        return Together(parts)

    def independent_parts(self) -> tuple[AnyStrategy, ...]:
        found: list[AnyStrategy] = []
        for part in self.parts:
            if isinstance(part, Strategy):
                found.extend(part.independent_parts())
            else:
                found.append(part)
        return tuple(found)

    def __repr__(self) -> str:
        return " + ".join(map(describe, self.parts))


def parts_of(strategy: AnyStrategy) -> tuple[AnyStrategy, ...]:
    """The strategies that were added to make this one; or else this one alone."""
    if isinstance(strategy, Together):
        return strategy.parts
    return (strategy,)


def checked(strategy: AnyStrategy) -> AnyStrategy:
    """Return the strategy as it is, or raise :class:`BadValue` if it could never play."""
    if isinstance(strategy, type):
        raise BadValue(f"{strategy.__name__} is a class; make one: {strategy.__name__}(...)")
    play = getattr(strategy, "play", None) if _uses_play_method(strategy) else strategy
    if not callable(play):
        raise BadValue(
            "a strategy is a function or a Strategy, or any object with a play(player) method, "
            f"not {quote(strategy)}"
        )
    if _is_deferred(play) or _is_deferred(type(play).__call__):
        raise BadValue(f"{describe(strategy)} must be a plain function, with no yield or async")
    return strategy


def _uses_play_method(strategy: object) -> bool:
    """Whether to call the strategy's ``play`` method, rather than the strategy itself."""
    return not callable(strategy) or isinstance(strategy, Strategy)


def _is_deferred(function: object) -> bool:
    """Whether a call to the function returns without running its body."""
    return isgeneratorfunction(function) or iscoroutinefunction(function)


def take_turn(strategy: Any, player: "Player") -> AnyStrategy:
    """Let a strategy play, and return the strategy to use for the next event."""
    # Test for a plain function first, because isinstance with an abstract class is slow.
    if callable(strategy) and (type(strategy) is FunctionType or not _uses_play_method(strategy)):
        strategy(player)
        return strategy  # type: ignore[no-any-return]
    after = strategy.play(player)
    if after is None:
        return strategy  # type: ignore[no-any-return]
    if type(after) is type(strategy):
        return after  # type: ignore[no-any-return]
    if hasattr(after, "play"):
        return checked(after)
    if isinstance(strategy, Strategy):
        name = type(strategy).__name__
        raise BadValue(f"{name}.play must return a Strategy or None, not {quote(after)}")
    # Any other kind of object may return what it likes from play.
    return strategy  # type: ignore[no-any-return]


def let_play(player_state: PlayerState, player: "Player", by_hand: Layout = _NO_BETS) -> None:
    """Give a player's strategy its turn, and check the bets that it leaves.

    :param by_hand: The player's layout, if the player has just made bets without the strategy.
    """
    player_state.unpaid = {}
    player_state.in_strategy = True
    try:
        player_state.strategy = take_turn(player_state.strategy, player)
        check_totals(player_state, by_hand)
    except Exception as error:
        add_advice(error)
        raise
    finally:
        player_state.in_strategy = False


def add_advice(error: Exception) -> None:
    """Add a note to an error from a strategy, if it is one of the usual mistakes."""
    if isinstance(error, BetRefused) and error.reason is Reason.INSUFFICIENT_FUNDS:
        error.add_note("In a strategy, player.keep returns False where player.bet raises")
    if isinstance(error, TypeError):
        # Python gives the types of the operands only in its message.
        message = str(error)
        if "'decimal.Decimal'" in message and "'float'" in message:
            error.add_note(_DECIMAL_WITH_FLOAT)
        if "'method'" in message:
            error.add_note(_METHOD_AS_NUMBER)


def let_play_at_live_table(player_state: PlayerState, player: "Player") -> None:
    """Like :func:`let_play`, where the player may also have acted by hand.

    Those actions are hidden during the turn, so that the strategy cannot undo them.
    """
    earlier_actions = player_state.undo_stack
    player_state.undo_stack = []
    by_hand = player_state.wagers if earlier_actions else {}
    try:
        let_play(player_state, player, by_hand)
    finally:
        player_state.undo_stack = earlier_actions + player_state.undo_stack


def check_totals(player_state: PlayerState, by_hand: Layout = _NO_BETS) -> None:
    """Refuse a strategy's bets if they fall short of a minimum for several bets together.

    Bets that were made ``by_hand`` are not refused, nor are those of a player who is leaving.
    """
    game = player_state.table_state.game
    totals = rulebook(game).totals
    if not totals or player_state.left:
        return
    layout = player_state.account.layout
    for total in totals:
        short = short_of(total, player_state.table_state.state, layout)
        if not set(wager_keys(by_hand)).issuperset(wager_keys(short)):
            # As after any refusal, the chips go back to the player.
            player_state.account = player_state.account.with_layout(without(layout, short))
            show = coin_of(game).show
            staked = sum(wager.stake for wager in short.values())
            raise BetRefused(
                Reason.BELOW_MINIMUM,
                f"{total.name} must add up to at least {show(total.least)}; "
                f"the strategy left {show(staked)}",
            )


def describe(strategy: AnyStrategy) -> str:
    """A function's name, or a strategy's repr on one line."""
    function = strategy.func if isinstance(strategy, partial) else strategy
    text = getattr(function, "__name__", None)
    if not text:
        text = repr(strategy).replace(",\n ", ", ")
    # The default repr holds a memory address, which differs from run to run.
    if " at 0x" in text:
        return type(strategy).__name__
    return text
