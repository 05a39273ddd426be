"""A house's rules as TOML: one key an option.

A game is any attrs class with a ``name``, ``code_options`` and a ``preset`` method.
"""

import re
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from os import PathLike
from typing import Any

import attrs

from casino.core import options
from casino.core._saving import files
from casino.core.errors import BadValue, no_such, quote
from casino.core.frozen import FrozenDict

MOST_CHARACTERS = 100_000
MOST_DEPTH = 100
_TOO_DEEP = f"rules may be nested at most {MOST_DEPTH} deep"
# The time that tomllib takes over a key grows as the square of its dots.
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*(?:[\w-]+|"(?:\\.|[^"\\\n])*"|'[^'\n]*')[ \t]*){{{MOST_DEPTH}}}"""
)


def build(
    kind: Any,
    given: Mapping[str, Any],
    changes: Mapping[str, Any],
    base: Mapping[str, Any] = FrozenDict(),
) -> Any:
    """A game from options as a file gives them, where ``game`` and ``preset`` are keys too.
    ``changes`` override them, and they override ``base``."""
    known = [field.alias for field in attrs.fields(kind) if field.alias not in kind.code_options]
    settings = dict(given)
    if options.words(str(game := settings.pop("game", kind.name))) != options.words(kind.name):
        raise BadValue(f"these are rules for {quote(game)}, not for {kind.name}")
    found: dict[str, Any] = {}
    for key, value in settings.items():
        name = options.choice(key, f"{kind.name} option", [*known, "preset"])
        if name in found:
            raise BadValue(f"the option {name} is given twice")
        found[name] = value
    if unknown := sorted(changes.keys() - {*known, *kind.code_options}):
        raise BadValue(no_such(f"{kind.name} option", unknown[0], known))
    if base and "preset" in found:
        base = {**base, **kind.presets[options.choice(found["preset"], "preset", kind.presets)]}
    found = {**base, **found, **changes}
    return kind.preset(found.pop("preset"), **found) if "preset" in found else kind(**found)


def rules_of(game: Any) -> dict[str, Any]:
    """The options that differ from their defaults, as far as TOML and JSON can hold them."""
    rules = options.changed(game).items()
    return {name: options.as_data(value) for name, value in rules if name not in game.code_options}


def parse(text: str) -> dict[str, Any]:
    if len(text) > MOST_CHARACTERS:
        raise BadValue(f"rules are limited to {MOST_CHARACTERS:,} characters")
    if _DEEP_KEY.search(text):
        raise BadValue(_TOO_DEEP)
    try:
        settings = tomllib.loads(
            text.removeprefix("\ufeff").replace("\N{NO-BREAK SPACE}", " "), parse_float=Decimal
        )
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise BadValue(f"not a TOML rules file: {error}") from None
    for key, value in settings.items():
        _check_size(key, value)
    return settings


def _check_size(key: str, value: object, depth: int = 1) -> None:
    if depth > MOST_DEPTH:
        raise BadValue(_TOO_DEEP)
    # Python would refuse even to print such a number, which TOML can spell in hexadecimal.
    if isinstance(value, int) and value.bit_length() > 14_000:
        raise BadValue(f"{quote(key)} holds a number of thousands of digits")
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            _check_size(key, each, depth + 1)


def read(
    kind: Any,
    source: str | PathLike[str],
    changes: Mapping[str, Any],
    base: Mapping[str, Any] = FrozenDict(),
) -> Any:
    if isinstance(source, str) and ("\n" in source or _is_one_setting(source)):
        return build(kind, parse(source), changes, base)
    text = files.read_text(source, MOST_CHARACTERS)
    try:
        # Unlike empty text, an empty file is most likely a save or a download that failed.
        if not (settings := parse(text)):
            raise BadValue(
                "the rules file is empty, or holds only comments; "
                f'for standard rules, write game = "{kind.name}" in it'
            )
        return build(kind, settings, changes, base)
    except BadValue as error:
        raise BadValue(f"{source}: {error}") from None


def _is_one_setting(source: str) -> bool:
    return not source or ("=" in source and not source.lower().endswith(".toml"))


def write(game: Any, path: str | PathLike[str] | None) -> str:
    import tomli_w

    settings = options.changed(game)
    if code := sorted(settings.keys() & game.code_options):
        raise BadValue(f"a rules file holds no code, so it cannot hold this game's {code[0]}")
    text = tomli_w.dumps({"game": game.name, **options.as_data(settings)})
    if path is not None:
        files.write_text(path, text)
    return text
