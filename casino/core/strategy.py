"""A strategy is what a player does before each roll or spin."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from inspect import iscoroutinefunction, isgeneratorfunction
from typing import TYPE_CHECKING, TypeAlias

import attrs

from casino.core.errors import BadValue, BetRefused, Reason, quote
from casino.core.rail import Rail

if TYPE_CHECKING:
    from casino.core.player import Player


class Strategy(ABC):
    """A way of betting that remembers something. Subclass it with ``@attrs.frozen``.

    Memory lives in the fields. Strategies add: ``a + b`` plays ``a``, then ``b``, and either
    may be a plain function of the player.
    """

    __slots__ = ()

    @abstractmethod
    def play(self, player: "Player") -> "Strategy | None":
        """Make the bets of this ``player`` for the next event.

        :returns: The next self, or ``None`` if it is unchanged.
        """

    def __add__(self, other: "AnyStrategy") -> "Strategy":
        return Together((*_parts(self), *_parts(checked(other))))

    def __radd__(self, other: "AnyStrategy") -> "Strategy":
        return Together((*_parts(checked(other)), *_parts(self)))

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


#: What can bet for a player: a :class:`Strategy`, or a function of the player.
AnyStrategy: TypeAlias = Strategy | Callable[["Player"], object]


@attrs.frozen(repr=False)
class Together(Strategy):
    """Several strategies, played left to right."""

    parts: tuple[AnyStrategy, ...]

    def play(self, player: "Player") -> Strategy | None:
        parts = tuple([part if player.left else take_turn(part, player) for part in self.parts])
        return None if parts == self.parts else Together(parts)

    def __repr__(self) -> str:
        return " + ".join(map(describe, self.parts))


def _parts(strategy: AnyStrategy) -> tuple[AnyStrategy, ...]:
    return strategy.parts if isinstance(strategy, Together) else (strategy,)


def checked(strategy: AnyStrategy) -> AnyStrategy:
    """The same strategy, once it is known to be one and to be hashable."""
    if isinstance(strategy, type):
        raise BadValue(f"{strategy.__name__} is a class; make one: {strategy.__name__}(...)")
    if not (isinstance(strategy, Strategy) or callable(strategy)):
        raise BadValue(
            f"a strategy is a function or a Strategy (subclass it), not {quote(strategy)}"
        )
    if callable(strategy) and (isgeneratorfunction(strategy) or iscoroutinefunction(strategy)):
        raise BadValue(f"{describe(strategy)} must be a plain function, with no yield or async")
    try:
        hash(strategy)
    except TypeError as error:
        raise BadValue(
            f"a strategy must be hashable, and {type(strategy).__name__} is not ({error}): "
            "use @attrs.frozen, with tuples in place of lists and dicts"
        ) from None
    return strategy


def unshared(strategy: AnyStrategy) -> AnyStrategy:
    """A strategy that is not a value may change itself, so each session gets a copy."""
    parts = _parts(strategy)
    changeable = (
        isinstance(each, Strategy) and type(each).__eq__ is object.__eq__ for each in parts
    )
    return deepcopy(strategy) if any(changeable) else strategy


def take_turn(strategy: AnyStrategy, player: "Player") -> AnyStrategy:
    """Let a strategy play, and give back what it has become."""
    if not isinstance(strategy, Strategy):
        strategy(player)
        return strategy
    after = strategy.play(player)
    if after is None or after is strategy:
        return strategy
    if not isinstance(after, Strategy):
        name = type(strategy).__name__
        raise BadValue(f"{name}.play must return a Strategy or None, not {quote(after)}")
    return checked(after)


def let_play(rail: Rail, player: "Player") -> None:
    """Let her strategy act. It can undo its own actions, but not those that came before."""
    earlier, rail.undo_stack, rail.unpaid, rail.in_strategy = rail.undo_stack, [], {}, True
    try:
        rail.strategy = take_turn(rail.strategy, player)
    except BetRefused as refusal:
        if refusal.reason is Reason.INSUFFICIENT_FUNDS:
            refusal.add_note("In a strategy, player.keep returns False where player.bet raises")
        raise
    finally:
        rail.undo_stack, rail.in_strategy = earlier + rail.undo_stack, False


def describe(strategy: AnyStrategy) -> str:
    """A function's name, or a strategy's repr."""
    function = strategy.func if isinstance(strategy, partial) else strategy
    text = getattr(function, "__name__", None) or repr(strategy)
    return type(strategy).__name__ if " at 0x" in text else text
