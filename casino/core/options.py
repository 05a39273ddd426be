"""Reading what users give as the options of a game or a strategy.

Each reader can be an attrs converter. It takes the ``value`` and ``what`` to call it in an error,
and raises :class:`~casino.core.BadValue`.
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
    return [
        field.evolve(converter=partial(field.converter, what=field.name))
        if isfunction(field.converter) and "what" in signature(field.converter).parameters
        else field
        for field in fields
    ]


def changed(value: Any) -> dict[str, Any]:
    """The options of a game, a session or a strategy that differ from their defaults."""
    return {
        field.alias: getattr(value, field.name)
        for field in attrs.fields(type(value))
        if field.init
        and not is_hidden(type(value), field)
        and getattr(value, field.name) != field.metadata.get("stands_for", field.default)
    }


def words(name: str) -> str:
    """A name without its case, its apostrophes, or the choice of space, hyphen or underscore."""
    bare = name.casefold().replace("'", "").replace("\N{RIGHT SINGLE QUOTATION MARK}", "")
    return " ".join(bare.replace("-", " ").replace("_", " ").split())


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
    return positive(value, "chip")


def count(value: int, what: str = "a count") -> int:
    """The ``value``, which must be a whole number from 1. ``what`` names it in an error."""
    return whole(value, what, 1)


def count_or_none(value: int | None, what: str = "a count") -> int | None:
    return None if value is None else count(value, what)


def names(values: Iterable[str], what: str = "names") -> frozenset[str]:
    return frozenset(list_of(values, what, str))


def stake(amount: object) -> Stake:
    """An ``amount`` above 0, as an ``int`` where it is whole."""
    number = exact(amount, "a stake")
    return number if isinstance(number, int) and number > 0 else positive(number, "a stake")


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
    raise BadValue(f"{what} must be a list of {kind.__name__}, not {quote(values)}")


def mapping_of(
    value: object, what: str, key: Callable[[Any], Any], entry: Callable[[Any, str], T]
) -> FrozenDict[Any, T]:
    """A mapping, with its keys and entries read. Two spellings of one key are refused."""
    if not isinstance(value, Mapping | None):
        raise BadValue(f"{what} must be a mapping, not {quote(value)}")
    found = {}
    for name, each in (value or {}).items():
        if key(name) in found:
            raise BadValue(f"{what} names {quote(name)} twice")
        found[key(name)] = entry(each, f"{what}[{quote(name)}]")
    return FrozenDict(found)


def pay_table(value: Mapping[str, Any] | None) -> FrozenDict[str, Fraction]:
    def payout(odds: object, what: str) -> Fraction:
        if isinstance(odds, str) and " for " in odds.lower():
            # What is paid "for" a stake includes that stake.
            with suppress(BadValue):
                odds = max(ratio(odds.lower().replace(" for ", ":")) - 1, 0)
        if not ratio(odds, what):
            raise BadValue(f"{what} must be more than 0")
        return ratio(odds)

    return mapping_of(value, "payouts", lambda line: words(str(line)), payout)


class Bounds(NamedTuple):
    """The least and the most of a bet, in money. ``None`` keeps the usual limit."""

    least: Decimal | None = None
    most: Decimal | None = None


# TOML has no None.
_USUAL = "usual"


def bet_limits(value: Mapping[str, Any] | None) -> FrozenDict[str, Bounds]:
    def bounds(pair: object, what: str) -> Bounds:
        ends = [each.strip() for each in pair.split("-")] if isinstance(pair, str) else pair
        if not (isinstance(ends, list | tuple) and len(ends) == 2):
            raise BadValue(
                f"{what} must be a least and a most, as in (5, 500) or '5-500', not {quote(pair)}"
            )
        return Bounds(*(None if end in ("", _USUAL) else limit(end, what) for end in ends))

    return mapping_of(value, "limits", lambda name: words(str(name)), bounds)


def win_rounding(name: str) -> str:
    return choice(name, "win_rounding", ("down", "up"))


def event_weights(value: Mapping[Any, int] | None) -> FrozenDict[str, int]:
    return mapping_of(value, "weights", event_name, whole)


def weighted(events: object) -> list[tuple[Any, int]]:
    """The ``events`` that ``make_events`` gives, as pairs. A bare event has a weight of 1."""
    if isinstance(events, str | RandomEvent) or not isinstance(events, Iterable):
        raise BadValue(f"make_events() must be a list of RandomEvent, not {quote(events)}")
    pairs = []
    for each in events.items() if isinstance(events, Mapping) else events:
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
    """``"17"`` for 17, and ``"3-4"`` for ``(3, 4)``."""
    return "-".join(map(str, key)) if isinstance(key, tuple) else str(key)


def as_data(value: object) -> Any:
    """An option's value as JSON and TOML can hold it, and as the option reads it back."""
    match value:
        case Decimal():
            return int(value) if value == int(value) else f"{value:f}"
        case Fraction():
            return value.numerator if value.denominator == 1 else show_odds(value)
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
