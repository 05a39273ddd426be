"""Checking and converting the options that users give to a game or a strategy.

Most functions here can be attrs converters. Each takes the ``value``, and ``what`` to call that
value in an error. Each raises :class:`~casino.core.BadValue` for a bad value.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from inspect import isfunction, signature
from typing import Any, NamedTuple, TypeVar

import attrs

from casino.core._compat.own_names import built_in, is_hidden
from casino.core.errors import BadValue, no_such, quote
from casino.core.event import RandomEvent
from casino.core.frozen import FrozenDict
from casino.core.money import Amount, Stake, exact, positive, ratio, show_odds, whole

__all__ = [
    "built_in",
    "choice",
    "count",
    "flag",
    "limit",
    "list_of",
    "name_in_errors",
    "stake",
    "stakes_by_bet",
    "weighted",
]

T = TypeVar("T")


def name_in_errors(kind: type, fields: list[Any]) -> list[Any]:
    """An attrs ``field_transformer``, which makes each error name the option at fault.

    :param kind: The class that is being made.
    :param fields: Its fields. A converter that takes a ``what`` is given its field's name.
    """
    transformed = []
    for field in fields:
        converter = field.converter
        if isfunction(converter) and "what" in signature(converter).parameters:
            field = field.evolve(converter=partial(converter, what=field.name))
        transformed.append(field)
    return transformed


def changed(value: Any) -> dict[str, Any]:
    """The options of a game, a session or a strategy that differ from their defaults."""
    kind = type(value)
    found = {}
    for field in attrs.fields(kind):
        if not field.init or is_hidden(kind, field):
            continue
        # A converter may replace a default, such as None, with the value that it stands for.
        default = field.metadata.get("stands_for", field.default)
        option = getattr(value, field.name)
        if option != default:
            found[field.alias] = option
    return found


def words(name: str) -> str:
    """A name in the form used for comparing: ``"Don't-Pass"`` becomes ``"dont pass"``."""
    bare = name.casefold().replace("'", "").replace("\N{RIGHT SINGLE QUOTATION MARK}", "")
    spaced = bare.replace("-", " ").replace("_", " ")
    return " ".join(spaced.split())


def choice(value: object, what: str, known: Iterable[str]) -> str:
    """The ``known`` name that ``value`` spells, in any case. ``what`` names it in an error."""
    known = tuple(known)
    if type(value) is str and value in known:
        return value
    spellings = {words(name): name for name in known}
    if not isinstance(value, str) or words(value) not in spellings:
        raise BadValue(no_such(what, value, spellings.values()))
    return spellings[words(value)]


def flag(value: bool, what: str = "a flag") -> bool:
    """The ``value``, which must be ``True`` or ``False``. ``what`` names it in an error."""
    if not isinstance(value, bool):
        raise BadValue(f"{what} must be true or false, not {quote(value)}")
    return value


def limit(value: Amount | None, what: str = "a limit") -> Decimal | None:
    """The ``value`` as money above 0, or ``None``. ``what`` names it in an error."""
    return None if value is None else positive(value, what)


def chip(value: Amount) -> Decimal:
    """The value of a house's smallest chip, which must be above 0."""
    return positive(value, "chip")


def count(value: int, what: str = "a count") -> int:
    """The ``value``, which must be a whole number from 1. ``what`` names it in an error."""
    return whole(value, what, 1)


def count_or_none(value: int | None, what: str = "a count") -> int | None:
    """Like :func:`count`, but ``None`` is allowed."""
    return None if value is None else count(value, what)


def names(values: Iterable[str], what: str = "names") -> frozenset[str]:
    """A list of names, as a set."""
    return frozenset(list_of(values, what, str))


def stake(amount: object) -> Stake:
    """An ``amount`` above 0, as an ``int`` where it is whole."""
    number = exact(amount, "a stake")
    if isinstance(number, int) and number > 0:
        return number
    return positive(number, "a stake")


def stakes_by_bet(bets: object) -> FrozenDict[str, Stake]:
    """A mapping of some ``bets``, by name, to their stakes: ``{"red": 5}``."""
    if not (isinstance(bets, Mapping) and bets and all(isinstance(name, str) for name in bets)):
        raise BadValue(f"give stakes by name, as in {{'red': 5}}, not {quote(bets)}")
    return FrozenDict({name: stake(amount) for name, amount in bets.items()})


def list_of(values: object, what: str, kind: type[T] | Any) -> tuple[T, ...]:
    """The ``values`` as a tuple, each of this ``kind``. ``what`` names them in an error."""
    if isinstance(values, Iterable) and not isinstance(values, str | Mapping):
        found = tuple(values)
        if all(isinstance(each, kind) for each in found):
            return found
        for each in found:
            if isinstance(each, type):
                raise BadValue(f"{what} has the class {each.__name__}: give an instance of it")
    raise BadValue(f"{what} must be a list of {kind.__name__}, not {quote(values)}")


def mapping_of(
    value: object, what: str, key: Callable[[Any], Any], entry: Callable[[Any, str], T]
) -> FrozenDict[Any, T]:
    """Convert a mapping's keys and entries. ``None`` counts as an empty mapping.

    :param key: Converts a key. Two keys that convert to the same one are refused.
    :param entry: Converts an entry. It is also given what to call the entry in an error.
    """
    if not isinstance(value, Mapping | None):
        raise BadValue(f"{what} must be a mapping, not {quote(value)}")
    found = {}
    for name, given in (value or {}).items():
        converted_key = key(name)
        if converted_key in found:
            raise BadValue(f"{what} names {quote(name)} twice")
        found[converted_key] = entry(given, f"{what}[{quote(name)}]")
    return FrozenDict(found)


def _name_key(name: object) -> str:
    """A key that is a name, such as ``"Field 12"`` or ``17``, in the form used for comparing."""
    return words(str(name))


def pay_table(value: Mapping[str, Any] | None) -> FrozenDict[str, Fraction]:
    """The ``payouts`` option: the odds on each line of a pay table."""
    return mapping_of(value, "payouts", _name_key, _payout)


def _payout(odds: object, what: str) -> Fraction:
    """Odds "to one", from such as ``3``, ``"7:6"`` or ``"30 for 1"``."""
    if isinstance(odds, str) and " for " in odds.lower():
        # Text that cannot be read is left as it is, so that the error below quotes it.
        with suppress(BadValue):
            # What is paid "for" a stake includes that stake.
            with_stake = ratio(odds.lower().replace(" for ", ":"))
            odds = max(with_stake - 1, 0)
    payout = ratio(odds, what)
    if payout == 0:
        raise BadValue(f"{what} must be more than 0")
    return payout


class Bounds(NamedTuple):
    """The least and the most of a bet, in money. ``None`` keeps the usual limit."""

    least: Decimal | None = None
    most: Decimal | None = None


# A rules file writes this word for None, which TOML lacks.
_USUAL = "usual"


def bet_limits(value: Mapping[str, Any] | None) -> FrozenDict[str, Bounds]:
    """The ``limits`` option: the least and the most of each bet, or family of bets."""
    return mapping_of(value, "limits", _name_key, _bounds)


def _bounds(pair: object, what: str) -> Bounds:
    """A least and a most, from ``(5, 500)`` or ``"5-500"``."""
    ends = pair
    if isinstance(pair, str):
        ends = [end.strip() for end in pair.split("-")]
    if not (isinstance(ends, list | tuple) and len(ends) == 2):
        raise BadValue(
            f"{what} must be a least and a most, as in (5, 500) or '5-500', not {quote(pair)}"
        )
    least, most = ends
    return Bounds(_bound(least, what), _bound(most, what))


def _bound(end: Amount | None, what: str) -> Decimal | None:
    if end in ("", _USUAL):
        return None
    return limit(end, what)


def win_rounding(name: str) -> str:
    """The ``win_rounding`` option."""
    return choice(name, "win_rounding", ("down", "up"))


def event_weights(value: Mapping[Any, int] | None) -> FrozenDict[str, int]:
    """The ``weights`` option: a whole number for each event, by name."""
    return mapping_of(value, "weights", event_name, whole)


def weighted(events: object) -> list[tuple[Any, int]]:
    """The ``events`` that ``make_events`` gives, as pairs. A bare event has a weight of 1."""
    if isinstance(events, str | RandomEvent) or not isinstance(events, Iterable):
        raise BadValue(f"make_events() must be a list of RandomEvent, not {quote(events)}")
    entries = events.items() if isinstance(events, Mapping) else events
    pairs = []
    for each in entries:
        match each:
            case RandomEvent():
                pairs.append((each, 1))
            case (RandomEvent() as event, weight):
                pairs.append((event, whole(weight, f"the weight of {event.name}", 0)))
            case _:
                raise BadValue(
                    "make_events() must be a list of RandomEvent, or of (event, weight), "
                    f"and it holds {quote(each)}"
                )
    return pairs


def event_name(key: object) -> str:
    """The name of the event that a key stands for: ``"17"`` for 17, ``"3-4"`` for ``(3, 4)``."""
    if isinstance(key, tuple):
        return "-".join(map(str, key))
    return str(key)


def as_data(value: object) -> Any:
    """An option's value as JSON and TOML can hold it, and as the option reads it back."""
    match value:
        case Decimal():
            if value == int(value):
                return int(value)
            return f"{value:f}"
        case Fraction():
            if value.denominator == 1:
                return value.numerator
            return show_odds(value)
        case Mapping():
            return {key: as_data(each) for key, each in sorted(value.items())}
        case Bounds():
            return [_USUAL if end is None else as_data(end) for end in value]
        case tuple():
            return [as_data(each) for each in value]
        case frozenset():
            return sorted(as_data(each) for each in value)
        case _:
            return value
