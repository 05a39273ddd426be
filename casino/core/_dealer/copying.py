"""Copying a table's state quickly, by sharing whatever never changes.

Games, events, wagers, layouts and reports never change. A user's objects may, so they are left to
``copy.deepcopy``. Its *memo* maps the ``id`` of an original to the copy. Each part that is copied
here is entered in the memo, so a user's object that refers to the part gets the copy of it.
"""

from copy import deepcopy
from random import Random, SystemRandom
from typing import Any, TypeAlias, TypeVar

import attrs

from casino.core._dealer.seats import Seats
from casino.core._dealer.state import PlayerState, TableState
from casino.core.errors import CasinoError

Memo: TypeAlias = dict[int, Any]
T = TypeVar("T")

_CONTAINERS = frozenset({list, dict, set})


def deep_copy(value: T, memo: Memo, what: str) -> T:
    """A copy of something that may hold a user's objects. ``what`` names it in an error."""
    try:
        return deepcopy(value, memo)
    except TypeError as error:
        raise CasinoError(
            f"{what} cannot be copied ({error}): leave that part out in __getstate__, or share it "
            "in __deepcopy__"
        ) from error


def copy_rng(rng: Random, memo: Memo) -> Random:
    """A random source that will give the same numbers, unless it is the system's."""
    if isinstance(rng, SystemRandom):
        return rng
    if hasattr(rng, "__deepcopy__"):
        return deepcopy(rng, memo)
    # deepcopy would visit all 625 numbers of the state, and would lose a subclass's attributes.
    twin = Random.__new__(type(rng))
    memo[id(rng)] = twin
    # A subclass that makes its own numbers may never have run Random.__init__.
    if hasattr(rng, "gauss_next"):
        Random.setstate(twin, Random.getstate(rng))
    if type(rng) is not Random:
        vars(twin).update(deep_copy(vars(rng), memo, "the table's rng"))
    return twin


def copy_table_state(original: TableState, memo: Memo) -> TableState:
    """A copy with empty seats. Its ``luck`` is still the original's."""
    twin = _copy_fields(original, memo)
    twin.recent = original.recent.copy()
    twin.log = original.log.copy()
    twin.seats = Seats(shooter=original.seats.shooter, numbers=original.seats.numbers.copy())
    return twin


def copy_player_state(original: PlayerState, memo: Memo) -> PlayerState:
    """A copy at the copied table. Its ``strategy`` is still the original's."""
    twin = _copy_fields(original, memo)
    twin.table_state = memo[id(original.table_state)]
    # A strategy may copy its table to look ahead, and no strategy is running at the copy.
    twin.in_strategy = False
    if original.own_random is not None:
        twin.own_random = copy_rng(original.own_random, memo)
    return twin


def copy_own_parts(player_state: PlayerState, player: object, memo: Memo) -> None:
    """Give a copied player the strategy, and any attributes that a user has set on the player."""
    name = player_state.name
    if player_state.strategy is not None:
        strategy = deep_copy(player_state.strategy, memo, f"the strategy of {name}")
        memo[id(player_state)].strategy = strategy
    copied: dict[str, Any] = memo[id(player)].__dict__
    for attribute, value in vars(player).items():
        if attribute not in copied:
            copied[attribute] = deep_copy(value, memo, f"the {attribute} of {name}")


def _copy_fields(original: T, memo: Memo) -> T:
    """A copy of an attrs object, with lists, dicts and sets of its own that share their items."""
    kind: Any = type(original)
    twin: T = object.__new__(kind)
    for field in attrs.fields(kind):
        value = getattr(original, field.name)
        if type(value) in _CONTAINERS:
            value = value.copy()
        setattr(twin, field.name, value)
    memo[id(original)] = twin
    return twin
