"""A house's rules as TOML: one key an option."""

import tomllib
from collections.abc import Mapping
from decimal import Decimal
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar

import attrs

from casino.core import files, options
from casino.core.errors import BadValue, no_such, quote

if TYPE_CHECKING:
    from casino.core.game import Game

G = TypeVar("G", bound="Game")

MOST_CHARACTERS = 100_000


def build(kind: type[G], given: Mapping[str, Any], changes: Mapping[str, Any]) -> G:
    """A game from options as a file gives them, where ``game`` and ``preset`` are keys too."""
    known = [field.alias for field in attrs.fields(kind) if field.alias not in kind._code_options]
    settings = dict(given)
    if options.words(str(game := settings.pop("game", kind.name))) != options.words(kind.name):
        raise BadValue(f"these are rules for {quote(game)}, not for {kind.name}")
    found: dict[str, Any] = {}
    for key, value in settings.items():
        name = options.choice(key, f"{kind.name} option", [*known, "preset"])
        if name in found:
            raise BadValue(f"the option {name} is given twice")
        found[name] = value
    for name in changes.keys() - {*known, *kind._code_options}:
        raise BadValue(no_such(f"{kind.name} option", name, known))
    found |= changes
    return kind.preset(found.pop("preset"), **found) if "preset" in found else kind(**found)


def parse(text: str) -> dict[str, Any]:
    if len(text) > MOST_CHARACTERS:
        raise BadValue(f"rules are limited to {MOST_CHARACTERS:,} characters")
    try:
        return tomllib.loads(
            text.removeprefix("\ufeff").replace("\N{NO-BREAK SPACE}", " "), parse_float=Decimal
        )
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise BadValue(f"not a TOML rules file: {error}") from None


def read(kind: type[G], source: str | PathLike[str], changes: Mapping[str, Any]) -> G:
    if isinstance(source, str) and ("\n" in source or _is_one_setting(source)):
        return build(kind, parse(source), changes)
    text = files.read_text(source, MOST_CHARACTERS)
    try:
        return build(kind, parse(text), changes)
    except BadValue as error:
        raise BadValue(f"{source}: {error}") from None


def _is_one_setting(source: str) -> bool:
    return not source or ("=" in source and not source.lower().endswith(".toml"))


def write(game: "Game", path: str | PathLike[str] | None) -> str:
    import tomli_w

    settings = game._options()
    for name in settings.keys() & game._code_options:
        raise BadValue(f"a rules file holds no code, so it cannot hold this game's {name}")
    text = tomli_w.dumps({"game": game.name, **options.plain(settings)})
    if path is not None:
        files.write_text(path, text)
    return text
