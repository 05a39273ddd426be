"""The games that a command can name: ``craps``, ``roulette`` or ``my_game.py:DoubleBall``."""

from collections.abc import Callable, Mapping
from inspect import signature
from pathlib import Path
from typing import Any

import click

from casino import craps, roulette
from casino.cli.own_code import file_argument, from_file
from casino.core import Game
from casino.core.errors import BadValue, no_such, quote

#: What the GAME argument names: a class of games, or a game that the user has made.
House = type[Game] | Game

GAMES: dict[str, type[Game]] = {"craps": craps.Game, "roulette": roulette.Game}


class GameName(click.Choice):  # type: ignore[type-arg]
    """The type of the GAME argument: a built-in game or one in a file, read as a :data:`House`."""

    def __init__(self) -> None:
        super().__init__(list(GAMES), case_sensitive=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        in_file = file_argument(value)
        if in_file is not None:
            return _own_game(in_file.path, in_file.name, in_file.options)
        if value.lower() not in GAMES:
            self.fail(f"{quote(value)} is not one of {', '.join(GAMES)}, FILE.py:NAME.", param, ctx)
        return GAMES[value.lower()]


def _own_game(path: Path, name: str, options: Mapping[str, Any]) -> House:
    """The game in the user's file. A class or a function is called with the ``options``."""
    found = from_file(path, name, Game)
    if isinstance(found, Game):
        if options:
            raise BadValue(f"{name} is already made, so it takes no options")
        return found

    not_a_game = f"{name} in {path} is not a Game, a class of one, or a function giving one"
    is_other_class = isinstance(found, type) and not issubclass(found, Game)
    if is_other_class or not callable(found):
        raise BadValue(not_a_game)
    _check_arguments(found, name, options)
    made = found(**options)
    if not isinstance(made, Game):
        raise BadValue(not_a_game)
    return made


def _check_arguments(make: Callable[..., object], name: str, options: Mapping[str, Any]) -> None:
    """Raise ``BadValue`` if ``make`` cannot be called with these options."""
    try:
        signature(make).bind(**options)
    except TypeError as error:
        parameters = signature(make).parameters
        unknown = sorted(options.keys() - parameters.keys())
        if unknown:
            raise BadValue(no_such(f"option of {name}", unknown[0], parameters)) from None
        raise BadValue(f"{name}: {error}; give options as in {name}:minimum=5") from None


def kind_of(house: House) -> type[Game]:
    """The class of the game."""
    return house if isinstance(house, type) else type(house)


def game_in(house: House) -> Game:
    """The game itself, or for a class, a game with its default rules."""
    return house() if isinstance(house, type) else house


def family_of(house: House) -> str:
    """The name of the built-in game that this game is a kind of, or ``""`` if there is none."""
    for name, kind in GAMES.items():
        if issubclass(kind_of(house), kind):
            return name
    return ""
