"""Reading the ``--vary NAME=VALUES`` of ``casino sweep``.

The name is an option of the game, of the session, or of one part of the strategy.
"""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import attrs

from casino.cli import catalogue, house, run_options
from casino.cli.games import GAMES, family_of
from casino.cli.values import value_of
from casino.core import Game
from casino.core.errors import MOST_CHOICES_LISTED, BadValue, no_such, quote, similar_names
from casino.core.options import words

_NUMBER = r"\d{1,30}(?:\.\d{1,30})?|\.\d{1,30}"
_RANGE = re.compile(rf"(?P<first>{_NUMBER}):(?P<last>{_NUMBER})(?::(?P<step>{_NUMBER}))?")
# The game's options that are tables. A name such as "payout.field 12" varies one line of a table.
_TABLES = {"payout": "payouts", "weight": "weights", "limit": "limits"}


class Option(NamedTuple):
    """Something that can be varied."""

    #: ``"game"``, ``"session"``, or the index of one of the strategy's parts.
    owner: str | int
    name: str


def read_vary(
    typed: tuple[str, ...], kind: type[Game], parts: list[str]
) -> tuple[dict[str, Option], dict[str, list[Any]]]:
    """Read each ``--vary``, for this kind of game and these parts of a strategy.

    Return two mappings from each name as it was typed: to its option, and to its values.
    """
    known = _known_options(kind, parts)
    options: dict[str, Option] = {}
    values = {}
    for argument in typed:
        name, equals, text = map(str.strip, argument.partition("="))
        if not equals:
            raise BadValue(f"write --vary stake=10,25 or target=400:800:50, not {quote(argument)}")
        option = _option_named(name, known)
        if option in options.values():
            raise BadValue(f"{name} is varied twice: give all of its values at once")
        options[name] = option
        values[name] = _values(text, are_odds=option.name.startswith("payouts."))
    return options, values


# The name.


def _known_options(kind: type[Game], parts: list[str]) -> dict[str, Option]:
    """Every option by its full name, such as ``session.target`` or ``pass-line.stake``."""
    known = {}
    for name in _rule_names(kind):
        known[f"game.{name}"] = Option("game", name)
    for name in run_options.SETTINGS:
        known[f"session.{name}"] = Option("session", name)
    for index, (part, label) in enumerate(zip(parts, _part_labels(parts), strict=True)):
        for name in catalogue.option_names(part):
            known[f"{label}.{name}"] = Option(index, name)
    return known


def _rule_names(kind: type[Game]) -> list[str]:
    """The options of this kind of game that can be varied."""
    fields = attrs.fields_dict(kind)
    names = ["rules"]
    names += [name for name, field_name in house.LISTS.items() if field_name in fields]
    names += [name for name in house.PLAIN if name in fields]

    # The options that a user's game adds have no flags, but can be varied.
    built_in_game = GAMES.get(family_of(kind), Game)
    not_added = {*attrs.fields_dict(built_in_game), *kind.code_options}
    names += [name for name, field in fields.items() if field.init and name not in not_added]
    return names


def _part_labels(parts: list[str]) -> list[str]:
    """What each part is called: its name, or its number from 1 if another has the same name."""
    names = [catalogue.name_of(part) for part in parts]
    if len(parts) == 1:
        return ["strategy"]
    labels = []
    for position, name in enumerate(names, start=1):
        is_unique = names.count(name) == 1
        labels.append(name if is_unique else str(position))
    return labels


def _option_named(typed: str, known: Mapping[str, Option]) -> Option:
    """The option that a name means. The owner may be left out where that is not ambiguous."""
    table, dot, line = typed.removeprefix("game.").partition(".")
    if dot and table in _TABLES:
        return Option("game", f"{_TABLES[table]}.{line}")

    # The leading dots make a name match only from the start of one of the dotted parts.
    ending = f".{words(typed)}"
    matches = [full_name for full_name in known if f".{words(full_name)}".endswith(ending)]
    if len(matches) > 1:
        raise BadValue(f"{quote(typed)} is ambiguous: write {' or '.join(matches)}")
    if not matches:
        raise BadValue(_no_such_option(typed, known))
    return known[matches[0]]


def _no_such_option(typed: str, known: Mapping[str, Option]) -> str:
    """The message for an unknown name. It always offers something, however long the list is."""
    if "." in typed:
        names = list(known)
    else:
        # Leave out the owners, as the user did. Two owners may have the same option.
        names = list(dict.fromkeys(option.name for option in known.values()))
    message = no_such("option of this game, strategy or session", typed, names)
    if len(names) > MOST_CHOICES_LISTED and not similar_names(typed, names):
        message += f"; choose from {', '.join(names)}"
    return message


# The values.


def _values(text: str, *, are_odds: bool) -> list[Any]:
    """Read a list such as ``10,25,50``, a range such as ``400:800:50``, or a mixture.

    If the values ``are_odds``, then ``7:6`` is one value, and a range must have its step.
    """
    values: list[Any] = []
    for item in map(str.strip, text.split(",")):
        if not item:
            raise BadValue(f"--vary has an empty value in {quote(text)}")
        match = _RANGE.fullmatch(item)
        if match and (match["step"] or not are_odds):
            values += _range(match)
        else:
            values.append(_single_value(item))
    return values


def _single_value(text: str) -> object:
    if text.lower() == "none":
        return None
    # In roulette, 00 is not the number 0.
    if text == "00":
        return text
    if "." in text and re.fullmatch(_NUMBER, text):
        return Decimal(text)
    return value_of(text)


def _range(match: re.Match[str]) -> list[Decimal] | list[int]:
    """The values of ``FIRST:LAST:STEP``, which include the last. The step is 1 by default."""
    from casino.search.points import MOST_POINTS

    text = match[0]
    first = Decimal(match["first"])
    last = Decimal(match["last"])
    step = Decimal(match["step"] or 1)
    if not step or last < first:
        raise BadValue(f"a range is FIRST:LAST:STEP, upwards, as in 400:800:50, not {quote(text)}")
    count = int((last - first) / step) + 1
    if count > MOST_POINTS:
        raise BadValue(f"{text} has {count:,} values, and a sweep takes at most {MOST_POINTS:,}")
    values = [first + index * step for index in range(count)]
    if "." in text:
        return values
    return [int(value) for value in values]
