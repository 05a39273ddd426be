"""Tables and players that were pickled before they had a scene and a rail.

A table and its players refer to each other, so either may be unpickled first. Whichever comes
first makes the object that they share, and its owner fills it in.
"""

from collections.abc import Callable
from random import SystemRandom
from typing import Any, TypeVar

from casino.core._dealer.account import Account, undo_stack
from casino.core._dealer.state import PlayerState, TableState

T = TypeVar("T")

_RENAMED = {"_scene": "_table_state", "_rail": "_player_state"}


def renamed(state: dict[str, Any]) -> dict[str, Any]:
    """The pickled attributes of a table or a player, under today's names."""
    return {_RENAMED.get(name, name): value for name, value in state.items()}


def table(owner: object, state: dict[str, Any], randomizer: Callable[..., Any]) -> dict[str, Any]:
    """The attributes that a table has today, from those that it was pickled with."""
    state = renamed(state)
    if "_table_state" in state:
        return state
    game, players = state.pop("_game"), state.pop("_players")
    del state["_bounds"], state["_state"]
    table_state = TableState.after(game, state["_report"], state.pop("_house"))
    state["_randomizer"] = randomizer(game=game, rng=state.pop("_rng") or SystemRandom())
    table_state.luck = state["_randomizer"]
    for name, each in players.items():
        table_state.seats.places[name] = _shared(each, "_player_state", PlayerState), each
    _shared(owner, "_table_state", TableState).__setstate__(table_state.__getstate__())
    return state


def player(owner: object, state: dict[str, Any]) -> dict[str, Any]:
    """The attributes that a player has today, from those that she was pickled with."""
    state = renamed(state)
    if "_player_state" in state:
        return state
    state["_table_state"] = _shared(state.pop("_table"), "_table_state", TableState)
    account = Account(state.pop("_cash"), state.pop("_layout"), state.pop("_held"))
    player_state = PlayerState(
        state["_table_state"],
        state.pop("_name"),
        *account,
        undo_stack=undo_stack(account, state.pop("_slips")),
        written_up=state.pop("_settlements"),
        **{name: state.pop(f"_{name}") for name in ("strategy", "last_bets", "left")},
    )
    del state["_unpaid"], state["_in_strategy"]
    _shared(owner, "_player_state", PlayerState).take_over(player_state)
    return state


def _shared(owner: object, name: str, kind: type[T]) -> T:
    found: T = vars(owner).setdefault(name, object.__new__(kind))
    return found
