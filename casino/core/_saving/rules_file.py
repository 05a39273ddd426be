"""Reading and writing a house's rules as TOML, with one key for each option of the game.

Here a game is any attrs class with a ``name``, ``code_options``, ``presets`` and a ``preset``
method. The ``code_options`` hold a user's code, so a file cannot hold them.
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
# Python refuses even to print a longer number, which TOML can spell in hexadecimal.
_MOST_BITS = 14_000
_TOO_DEEP = f"rules may be nested at most {MOST_DEPTH} deep"
# A dotted key with too many parts, each bare or quoted. It is refused before parsing, since the
# time that tomllib takes over a key grows as the square of its parts.
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*(?:[\w-]+|"(?:\\.|[^"\\\n])*"|'[^'\n]*')[ \t]*){{{MOST_DEPTH}}}"""
)


def build(
    kind: Any,
    given: Mapping[str, Any],
    changes: Mapping[str, Any],
    base: Mapping[str, Any] = FrozenDict(),
) -> Any:
    """A game of the class ``kind``, from three layers of options.

    :param given: The options as a file gives them. ``game`` and ``preset`` are keys too.
    :param changes: Options that override those given.
    :param base: Options that apply where neither those given nor their preset say otherwise.
    """
    known = [field.alias for field in attrs.fields(kind) if field.alias not in kind.code_options]
    from_file = _by_option_name(kind, given, known)
    unknown = sorted(changes.keys() - {*known, *kind.code_options})
    if unknown:
        raise BadValue(no_such(f"{kind.name} option", unknown[0], known))

    if base and "preset" in from_file:
        preset = options.choice(from_file["preset"], "preset", kind.presets)
        base = {**base, **kind.presets[preset]}
    settings = {**base, **from_file, **changes}
    if "preset" in settings:
        preset = settings.pop("preset")
        return kind.preset(preset, **settings)
    return kind(**settings)


def _by_option_name(kind: Any, given: Mapping[str, Any], known: list[str]) -> dict[str, Any]:
    """A file's settings under the exact names of the options. The key ``game`` is only checked."""
    settings = dict(given)
    game_name = settings.pop("game", kind.name)
    if options.words(str(game_name)) != options.words(kind.name):
        raise BadValue(f"these are rules for {quote(game_name)}, not for {kind.name}")
    by_name: dict[str, Any] = {}
    for key, value in settings.items():
        name = options.choice(key, f"{kind.name} option", [*known, "preset"])
        if name in by_name:
            raise BadValue(f"the option {name} is given twice")
        by_name[name] = value
    return by_name


def rules_of(game: Any) -> dict[str, Any]:
    """The options that differ from their defaults, as plain data. Those with code are left out."""
    rules = {}
    for name, value in options.changed(game).items():
        if name not in game.code_options:
            rules[name] = options.as_data(value)
    return rules


def parse(text: str) -> dict[str, Any]:
    """The settings in some TOML. A float is read as a ``Decimal``, so that money is exact."""
    if len(text) > MOST_CHARACTERS:
        raise BadValue(f"rules are limited to {MOST_CHARACTERS:,} characters")
    if _DEEP_KEY.search(text):
        raise BadValue(_TOO_DEEP)
    # Editors and web pages add these two characters, and TOML allows neither.
    text = text.removeprefix("\N{BYTE ORDER MARK}").replace("\N{NO-BREAK SPACE}", " ")
    try:
        settings = tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise BadValue(f"not a TOML rules file: {error}") from None
    for key, value in settings.items():
        _check_size(key, value)
    return settings


def _check_size(key: str, value: object, depth: int = 1) -> None:
    """Refuse a value that is nested too deep, or that holds a huge number."""
    if depth > MOST_DEPTH:
        raise BadValue(_TOO_DEEP)
    if isinstance(value, int) and value.bit_length() > _MOST_BITS:
        raise BadValue(f"{quote(key)} holds a number of thousands of digits")
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            _check_size(key, item, depth + 1)


def read(
    kind: Any,
    source: str | PathLike[str],
    changes: Mapping[str, Any],
    base: Mapping[str, Any] = FrozenDict(),
) -> Any:
    """Like :func:`build`, from a ``source`` that is either TOML text or the path of a file."""
    if isinstance(source, str) and _is_toml_text(source):
        return build(kind, parse(source), changes, base)
    text = files.read_text(source, MOST_CHARACTERS)
    try:
        settings = parse(text)
        # Unlike empty text, an empty file is most likely a save or a download that failed.
        if not settings:
            raise BadValue(
                "the rules file is empty, or holds only comments; "
                f'for standard rules, write game = "{kind.name}" in it'
            )
        return build(kind, settings, changes, base)
    except BadValue as error:
        raise BadValue(f"{source}: {error}") from None


def _is_toml_text(source: str) -> bool:
    """Whether a string is the rules themselves, rather than the path of a file."""
    if not source or "\n" in source:
        return True
    return "=" in source and not source.lower().endswith(".toml")


def write(game: Any, path: str | PathLike[str] | None) -> str:
    """A game's rules as TOML. They are also written to ``path``, if one is given."""
    import tomli_w

    settings = options.changed(game)
    code = sorted(settings.keys() & game.code_options)
    if code:
        raise BadValue(f"a rules file holds no code, so it cannot hold this game's {code[0]}")
    text = tomli_w.dumps({"game": game.name, **options.as_data(settings)})
    if path is not None:
        files.write_text(path, text)
    return text
