"""Converts the attributes in old pickles of tables, players and randomizers to today's.

In the first release, a table and its players held their state directly. Today it is in a
``TableState`` and in ``PlayerState`` objects, which a table and its players share.

A table and its players refer to each other, so either may be unpickled first. Whichever comes
first makes an empty shared object, and that object's owner fills it in.
"""

from collections.abc import Callable
from random import SystemRandom
from typing import Any, TypeVar

from casino.core._dealer.account import Account, undo_stack
from casino.core._dealer.seats import numbered_in_order
from casino.core._dealer.state import PlayerState, TableState
from casino.core._rules.event_weights import EventWeights

T = TypeVar("T")

_RENAMED = {"_scene": "_table_state", "_rail": "_player_state"}


def renamed(state: dict[str, Any]) -> dict[str, Any]:
    """The pickled attributes of a table or a player, under today's names."""
    return {_RENAMED.get(name, name): value for name, value in state.items()}


def table(
    owner: object, state: dict[str, Any], randomizer_class: Callable[..., Any]
) -> dict[str, Any]:
    """The attributes that a table has today, from those that it was pickled with."""
    state = renamed(state)
    if "_table_state" in state:
        return state
    game = state.pop("_game")
    players = state.pop("_players")
    del state["_bounds"], state["_state"]
    table_state = TableState.after(game, state["_report"], state.pop("_house"))
    rng = state.pop("_rng") or SystemRandom()
    state["_randomizer"] = randomizer_class(game=game, rng=rng)
    table_state.luck = state["_randomizer"]
    for name, each in players.items():
        table_state.seats.places[name] = _shared(each, "_player_state", PlayerState), each
    table_state.seats.numbers = numbered_in_order(players)
    _shared(owner, "_table_state", TableState).__setstate__(table_state.__getstate__())
    return state


def player(owner: object, state: dict[str, Any]) -> dict[str, Any]:
    """The attributes that a player has today, from those that it was pickled with."""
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
        strategy=state.pop("_strategy"),
        last_bets=state.pop("_last_bets"),
        left=state.pop("_left"),
    )
    del state["_unpaid"], state["_in_strategy"]
    _shared(owner, "_player_state", PlayerState).take_over(player_state)
    return state


def randomizer(state: dict[str, Any]) -> dict[str, Any]:
    """The attributes that a randomizer has today. One that was pickled with no weights is fair."""
    unweighted = {"_weights": {}, "_as_made": EventWeights((), {})}
    return unweighted | state


def _shared(owner: object, name: str, kind: type[T]) -> T:
    """The owner's attribute of this name, which is made empty if the owner lacks it so far."""
    found: T = vars(owner).setdefault(name, object.__new__(kind))
    return found
