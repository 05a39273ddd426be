"""Tables and players that were pickled before they had a scene and a rail.

A table and its players refer to each other, so either may be unpickled first. Whichever comes
first makes the object that they share, and its owner fills it in.
"""

from collections.abc import Callable, Iterable
from random import SystemRandom
from typing import Any, TypeVar

from casino.core.account import Account
from casino.core.layout import Layout, worth
from casino.core.rail import Holdings, Rail, Scene

T = TypeVar("T")


def table(owner: object, state: dict[str, Any], randomizer: Callable[..., Any]) -> dict[str, Any]:
    """The attributes that a table has today, from those that it was pickled with."""
    if "_scene" in state:
        return state
    state = dict(state)
    game, players = state.pop("_game"), state.pop("_players")
    del state["_bounds"], state["_state"]
    scene = Scene.after(game, state["_report"], state.pop("_house"))
    state["_randomizer"] = randomizer(game=game, rng=state.pop("_rng") or SystemRandom())
    scene.luck = state["_randomizer"]
    for name, each in players.items():
        scene.seats.places[name] = _shared(each, "_rail", Rail), each
    _shared(owner, "_scene", Scene).__setstate__(scene.__getstate__())
    return state


def player(owner: object, state: dict[str, Any]) -> dict[str, Any]:
    """The attributes that a player has today, from those that she was pickled with."""
    if "_rail" in state:
        return state
    state = dict(state)
    state["_scene"] = _shared(state.pop("_table"), "_scene", Scene)
    account = Account(state.pop("_cash"), state.pop("_layout"), state.pop("_held"))
    rail = Rail(
        state["_scene"],
        state.pop("_name"),
        *account,
        undo_stack=undo_stack(account, state.pop("_slips")),
        written_up=state.pop("_settlements"),
        **{name: state.pop(f"_{name}") for name in ("strategy", "last_bets", "left")},
    )
    del state["_unpaid"], state["_in_strategy"]
    _shared(owner, "_rail", Rail).take_over(rail)
    return state


def undo_stack(now: Account, actions: Iterable[tuple[Layout, int]]) -> list[Holdings]:
    """The accounts before some actions, from the layout before each and what each cost."""
    stack: list[Holdings] = []
    cash = now.cash
    for layout, cost in reversed(list(actions)):
        cash += cost
        stack.append((cash, layout, worth(layout)))
    return stack[::-1]


def _shared(owner: object, name: str, kind: type[T]) -> T:
    found: T = vars(owner).setdefault(name, object.__new__(kind))
    return found
