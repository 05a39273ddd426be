"""The games that a command can name: ``craps``, ``roulette`` or ``my_game.py:DoubleBall``."""

from collections.abc import Mapping
from inspect import signature
from pathlib import Path
from typing import Any

import click

from casino import craps, roulette
from casino.cli.own_code import from_file, in_file
from casino.core import Game
from casino.core.errors import BadValue, no_such, quote

#: What GAME names: a class, or a game that the user has made.
House = type[Game] | Game

GAMES: dict[str, type[Game]] = {"craps": craps.Game, "roulette": roulette.Game}


class GameName(click.Choice):  # type: ignore[type-arg]
    """One of our games, or one in a file. It is read as a :data:`House`."""

    def __init__(self) -> None:
        super().__init__(list(GAMES), case_sensitive=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if found := in_file(value):
            return _own_game(*found)
        if value.lower() not in GAMES:
            self.fail(f"{quote(value)} is not one of {', '.join(GAMES)}, FILE.py:NAME.", param, ctx)
        return GAMES[value.lower()]


def _own_game(path: Path, name: str, options: Mapping[str, Any]) -> House:
    found = from_file(path, name, Game)
    if isinstance(found, Game):
        if options:
            raise BadValue(f"{name} is already made, so it takes no options")
        return found
    refusal = BadValue(f"{name} in {path} is not a Game, a class of one, or a function giving one")
    if not callable(found) or (isinstance(found, type) and not issubclass(found, Game)):
        raise refusal
    try:
        signature(found).bind(**options)
    except TypeError as error:
        takes = signature(found).parameters
        if unknown := sorted(options.keys() - takes.keys()):
            raise BadValue(no_such(f"option of {name}", unknown[0], takes)) from None
        raise BadValue(f"{name}: {error}; give options as in {name}:minimum=5") from None
    if not isinstance(made := found(**options), Game):
        raise refusal
    return made


def kind_of(house: House) -> type[Game]:
    return house if isinstance(house, type) else type(house)


def game_in(house: House) -> Game:
    return house() if isinstance(house, type) else house


def family_of(house: House) -> str:
    """The name of our game that this one is a kind of, or ``""``."""
    return next((name for name, kind in GAMES.items() if issubclass(kind_of(house), kind)), "")
