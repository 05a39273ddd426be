"""A strategy is what a player does before each roll or spin."""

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


class Strategy(ABC):
    """A way of betting, which can be added to another: ``a + b`` plays ``a``, then ``b``.

    Any object with a ``play`` method is a strategy; subclass this for the ``+``, whose other side
    may be any strategy. Memory lives in the attributes: change them in :meth:`play`, or in a
    frozen class, return the next self.
    """

    __slots__ = ()

    @abstractmethod
    def play(self, player: "Player") -> "Strategy | None":
        """Make the bets of this ``player`` for the next event.

        :returns: The next self, or ``None`` if it is unchanged.
        """

    def independent_parts(self) -> tuple["AnyStrategy", ...]:
        """Strategies which, played left to right and each with its own memory, do exactly what
        this one does. By default, itself alone.

        The simulator may learn each part by itself, so that their situations add up where
        they would multiply.
        """
        return (self,)

    def __add__(self, other: "AnyStrategy") -> "Strategy":
        return Together((*parts_of(self), *parts_of(checked(other))))

    def __radd__(self, other: "AnyStrategy") -> "Strategy":
        return Together((*parts_of(checked(other)), *parts_of(self)))

    def __repr__(self) -> str:
        # With @attrs.frozen(repr=False): the call that makes it, without the defaults.
        if not attrs.has(kind := type(self)):
            return super().__repr__()
        shown = (
            ("" if field.default is attrs.NOTHING else f"{field.name}=") + repr(value)
            for field in attrs.fields(kind)
            if field.repr and (value := getattr(self, field.name)) != field.default
        )
        return f"{kind.__name__}({', '.join(shown)})"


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
        parts = tuple([part if player.left else take_turn(part, player) for part in self.parts])
        # Not ==, which may leave a part's memory out.
        return None if all(map(is_, parts, self.parts)) else Together(parts)

    def independent_parts(self) -> tuple[AnyStrategy, ...]:
        return tuple(
            each
            for part in self.parts
            for each in (part.independent_parts() if isinstance(part, Strategy) else (part,))
        )

    def __repr__(self) -> str:
        return " + ".join(map(describe, self.parts))


def parts_of(strategy: AnyStrategy) -> tuple[AnyStrategy, ...]:
    return strategy.parts if isinstance(strategy, Together) else (strategy,)


def checked(strategy: AnyStrategy) -> AnyStrategy:
    """The same strategy, once it is known to be one."""
    if isinstance(strategy, type):
        raise BadValue(f"{strategy.__name__} is a class; make one: {strategy.__name__}(...)")
    play = getattr(strategy, "play", None) if _by_play(strategy) else strategy
    if not callable(play):
        raise BadValue(
            "a strategy is a function or a Strategy, or any object with a play(player) method, "
            f"not {quote(strategy)}"
        )
    if any(map(_never_runs, (play, type(play).__call__))):
        raise BadValue(f"{describe(strategy)} must be a plain function, with no yield or async")
    return strategy


def _by_play(strategy: object) -> bool:
    return not callable(strategy) or isinstance(strategy, Strategy)


def _never_runs(function: object) -> bool:
    return isgeneratorfunction(function) or iscoroutinefunction(function)


def take_turn(strategy: Any, player: "Player") -> AnyStrategy:
    """Let a strategy play, and give back what it has become."""
    # The test for a function comes first, since that for an abstract class is slow.
    if callable(strategy) and (type(strategy) is FunctionType or not _by_play(strategy)):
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
    return strategy  # type: ignore[no-any-return]


def let_play(player_state: PlayerState, player: "Player", by_hand: Layout = _NO_BETS) -> None:
    """Let her strategy act. ``by_hand`` is the layout, if she has just made bets herself."""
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
    # Python gives the types of the operands only in its message.
    if (
        isinstance(error, TypeError)
        and "'decimal.Decimal'" in str(error)
        and "'float'" in str(error)
    ):
        error.add_note(_DECIMAL_WITH_FLOAT)


def let_play_after_her(player_state: PlayerState, player: "Player") -> None:
    """As :func:`let_play`, at a live table. A strategy cannot undo what she did by hand."""
    earlier = player_state.undo_stack
    player_state.undo_stack = []
    try:
        let_play(player_state, player, player_state.wagers if earlier else {})
    finally:
        player_state.undo_stack = earlier + player_state.undo_stack


def check_totals(player_state: PlayerState, by_hand: Layout = _NO_BETS) -> None:
    """Refuse bets that fall short of a total, unless she made them herself or is leaving."""
    game = player_state.table_state.game
    totals = rulebook(game).totals
    if not totals or player_state.left:
        return
    layout = player_state.account.layout
    for total in totals:
        short = short_of(total, player_state.table_state.state, layout)
        if not set(wager_keys(by_hand)).issuperset(wager_keys(short)):
            # As after any refusal, the chips are hers again.
            player_state.account = player_state.account.with_layout(without(layout, short))
            show, staked = coin_of(game).show, sum(wager.stake for wager in short.values())
            raise BetRefused(
                Reason.BELOW_MINIMUM,
                f"{total.name} must add up to at least {show(total.least)}; "
                f"the strategy left {show(staked)}",
            )


def describe(strategy: AnyStrategy) -> str:
    """A function's name, or a strategy's repr on one line."""
    function = strategy.func if isinstance(strategy, partial) else strategy
    text = getattr(function, "__name__", None) or repr(strategy).replace(",\n ", ", ")
    return type(strategy).__name__ if " at 0x" in text else text
