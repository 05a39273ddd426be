"""Reading the values of a game's options, and writing them as plain data."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import partial
from inspect import isfunction, signature
from typing import Any, TypeVar

from casino.core.bet import Bet
from casino.core.errors import BadValue, no_such, quote
from casino.core.frozen import FrozenDict
from casino.core.money import Amount, positive, ratio, show_odds, whole

T = TypeVar("T")


def named(cls: type, fields: list[Any]) -> list[Any]:
    """For attrs: tell each converter that takes a ``what`` the name of its field, so that its
    errors name the option."""
    return [
        field.evolve(converter=partial(field.converter, what=field.name))
        if isfunction(field.converter) and "what" in signature(field.converter).parameters
        else field
        for field in fields
    ]


def words(name: str) -> str:
    """A name without its case, its apostrophes, or the choice of space, hyphen or underscore."""
    plain = name.casefold().replace("'", "").replace("\N{RIGHT SINGLE QUOTATION MARK}", "")
    return " ".join(plain.replace("-", " ").replace("_", " ").split())


def choice(value: object, what: str, known: Iterable[str]) -> str:
    """One of a few names, however it was spelt."""
    spellings = {words(name): name for name in known}
    if not isinstance(value, str) or words(value) not in spellings:
        raise BadValue(no_such(what, value, spellings.values()))
    return spellings[words(value)]


def flag(value: bool, what: str = "a flag") -> bool:
    if not isinstance(value, bool):
        raise BadValue(f"{what} must be true or false, not {quote(value)}")
    return value


def limit(value: Amount | None, what: str = "a limit") -> Decimal | None:
    return None if value is None else positive(value, what)


def chip(value: Amount) -> Decimal:
    return positive(value, "chip")


def count(value: int, what: str = "a count") -> int:
    return whole(value, what, 1)


def count_or_none(value: int | None, what: str = "a count") -> int | None:
    return None if value is None else count(value, what)


def names(values: Iterable[str], what: str = "names") -> frozenset[str]:
    return frozenset(several(values, what, str))


def bets(values: Iterable[Bet], what: str = "bets") -> tuple[Bet, ...]:
    return several(values, what, Bet)


def several(values: object, what: str, kind: type[T] | Any) -> tuple[T, ...]:
    """A list of things of one kind."""
    if isinstance(values, Iterable) and not isinstance(values, str | Mapping):
        found = tuple(values)
        if all(isinstance(each, kind) for each in found):
            return found
    raise BadValue(f"{what} must be a list of {kind.__name__}, not {quote(values)}")


def table(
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
        if not ratio(odds, what):
            raise BadValue(f"{what} must be more than 0")
        return ratio(odds)

    return table(value, "payouts", lambda line: words(str(line)), payout)


def event_weights(value: Mapping[Any, int] | None) -> FrozenDict[str, int]:
    return table(value, "weights", event_name, whole)


def event_name(key: object) -> str:
    """``"17"`` for 17, and ``"3-4"`` for ``(3, 4)``."""
    return "-".join(map(str, key)) if isinstance(key, tuple) else str(key)


def plain(value: object) -> Any:
    """An option's value as JSON and TOML can hold it, and as the option reads it back."""
    match value:
        case Decimal():
            return int(value) if value == int(value) else f"{value:f}"
        case Fraction():
            return value.numerator if value.denominator == 1 else show_odds(value)
        case Mapping():
            return {key: plain(each) for key, each in sorted(value.items())}
        case tuple():
            return [plain(each) for each in value]
        case frozenset():
            return sorted(plain(each) for each in value)
        case _:
            return value
