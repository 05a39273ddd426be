"""Making the strategy that a command's argument names.

The argument has one or more parts, joined by ``+``. Each part is a built-in strategy, as in
``pass-line:odds=max``, or one in the user's file, as in ``my_file.py:name``.
"""

from collections.abc import Mapping
from functools import partial
from inspect import Parameter, signature
from pathlib import Path
from typing import Any, NamedTuple

from casino.cli.built_ins import BUILT_IN, STAKE, check_options
from casino.cli.games import House, family_of, game_in
from casino.cli.own_code import file_argument, from_file
from casino.cli.values import BET_OPTIONS, options_in
from casino.core import Game, Strategy
from casino.core.errors import BadValue
from casino.core.options import choice
from casino.core.strategy import AnyStrategy, Together, checked

_USUAL_BETS = {"craps": "pass", "roulette": "red"}


class _Part(NamedTuple):
    """One part of the argument, once it has been read."""

    #: The user's file, or ``None`` for a built-in strategy.
    path: Path | None
    name: str
    options: dict[str, Any]


def strategy(argument: str, game: Game) -> AnyStrategy:
    """The strategy that a command's argument names."""
    parts = parts_of(argument)
    return joined(parts, game, varied=[{} for _ in parts])


def parts_of(argument: str) -> list[str]:
    """Split the argument at each ``+``, unless a ``+`` is in the path of a real file."""
    path, dot_py, _ = argument.partition(".py:")
    if dot_py and "+" in path and Path(f"{path}.py").is_file():
        return [argument]
    return [part.strip() for part in argument.split("+")]


def joined(parts: list[str], game: Game, varied: list[dict[str, Any]]) -> AnyStrategy:
    """These parts as one strategy. ``varied`` has the options that a sweep sets for each part."""
    made = [_make(part, game, options) for part, options in zip(parts, varied, strict=True)]
    if len(made) == 1:
        return made[0]
    return Together(tuple(made))


def name_of(part: str) -> str:
    """The name of the strategy in one part, without its file or its options."""
    return _read(part).name


def option_names(part: str) -> list[str]:
    """The options that one part takes, and any others that it was given, such as bets."""
    path, name, given = _read(part)
    if path is None:
        return list(BUILT_IN[name].options() | given)

    found = from_file(path, name, Strategy)
    names = []
    if callable(found):
        for parameter in signature(found).parameters.values():
            if parameter.kind is not Parameter.VAR_KEYWORD:
                names.append(parameter.name)
    names += [option for option in given if option not in names]
    return [option for option in names if option != "player"]


def usual_bet(house: House) -> str:
    """What a progression bets on by default. In a game of the user's, that is the first bet."""
    family = family_of(house)
    if family in _USUAL_BETS:
        return _USUAL_BETS[family]
    return next(iter(game_in(house).bets), "")


def _read(part: str) -> _Part:
    in_file = file_argument(part)
    if in_file is not None:
        return _Part(in_file.path, in_file.name, in_file.options)
    name, _, options = part.partition(":")
    return _Part(None, choice(name, "strategy", BUILT_IN), options_in(options))


def _make(part: str, game: Game, varied: Mapping[str, Any]) -> AnyStrategy:
    """The strategy of one part. The ``varied`` options override those in its text."""
    path, name, options = _read(part)
    for option, value in varied.items():
        options[option] = str(value) if option in BET_OPTIONS else value
    if path is None:
        return _make_built_in(name, options, game)
    found = from_file(path, name, Strategy)
    return checked(_with_options(found, name, options))


def _make_built_in(name: str, options: dict[str, Any], game: Game) -> Strategy:
    built_in = BUILT_IN[name]
    if built_in.game not in (None, family_of(game)):
        raise BadValue(f"{name} is a strategy for {built_in.game}, not for {game.name}")
    stake = max(STAKE, game.minimum or 0)
    defaults = built_in.options(usual_bet(game), stake)
    if not built_in.takes_any_option:
        check_options(name, options, defaults)
    return built_in.make(**(defaults | options))


def _with_options(found: Any, name: str, options: Mapping[str, Any]) -> Any:
    """Turn what the user's file holds into a strategy, by giving it the options.

    It may be a finished strategy, a class, a function that makes a strategy, or a function that
    is a strategy.
    """
    if not callable(found):
        if options:
            raise BadValue(f"{name} is already made, so it takes no options")
        return found

    parameters = signature(found).parameters
    takes_any_option = any(each.kind is Parameter.VAR_KEYWORD for each in parameters.values())
    if not takes_any_option:
        check_options(name, options, parameters)
    try:
        signature(found).bind(**options)
    except TypeError as error:
        if isinstance(found, type):
            raise BadValue(f"{name}: {error}; give options as in {name}:stake=10") from None
        # The function wants another argument. That is the player, so it is a strategy itself.
        if options:
            return partial(found, **options)
        return found
    return found(**options)
