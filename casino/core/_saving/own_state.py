"""What a user's randomizer keeps for itself, such as the cards left in a shoe, as JSON.

Plain data is saved. Anything else must be made again by the randomizer's constructor, since a
snapshot holds no code, and loading one never looks up a class by its name.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from functools import cache
from inspect import isroutine
from io import IOBase
from random import Random, SystemRandom
from typing import Any, NamedTuple

from casino.core._notices import notify
from casino.core._rules.own_code import is_library_class
from casino.core._saving import values
from casino.core.errors import BadValue, CasinoError, quote
from casino.core.event import RandomEvent
from casino.core.game import Game, rulebook
from casino.core.randomizer import Randomizer

_COLLECTIONS: dict[str, type] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_MAPPINGS: dict[str, type] = {"dict": dict, "counter": Counter}
# The form of a value that is left as the constructor makes it.
_AS_MADE = {"as made": True}
# Stands for an attribute that the constructor does not make.
_MISSING = object()


class _Shared(NamedTuple):
    """The parts of a table that a randomizer's own state may refer to."""

    game: Game
    rng: Random


def save(
    randomizer: Randomizer, game: Game, constructor: Callable[..., Randomizer]
) -> dict[str, Any] | None:
    """A randomizer's own state, or ``None`` if it has only the library's.

    :param constructor: What makes the table's randomizer.
    :raises BadValue: If it keeps its place in an iterator, which cannot be saved.
    """
    ways = _save_ways(randomizer, game)
    own = _own_attributes(randomizer, game)
    if ways is None and not own:
        return None

    # A constructor may have effects, such as opening a file, so it is run only if need be.
    @cache
    def make() -> Randomizer:
        return constructor(game=game, seed=None, rng=Random(0))

    kind = type(randomizer).__name__
    saved = _encode_attributes(own, make, _Shared(game, randomizer.rng), kind, {id(randomizer)})
    is_subclass = not is_library_class(type(randomizer))
    return {"class": kind if is_subclass else None, "ways": ways, "attributes": saved}


def restore(randomizer: Randomizer, game: Game, saved: dict[str, Any]) -> None:
    """Give a new randomizer the state that :func:`save` returned."""
    if saved["class"] is not None and is_library_class(type(randomizer)):
        notify(
            f"the snapshot holds the state of a {quote(saved['class'])}, which this table does not "
            "use, so its events may differ: call loads on the class of table that was saved"
        )
        return
    if saved["ways"] is not None:
        randomizer.load(load_event(game, way) for way in saved["ways"])
    if saved["attributes"].keys() & _library_names(randomizer, game):
        raise ValueError("the randomizer's own attributes have the library's names")
    _set_attributes(randomizer, saved["attributes"], _Shared(game, randomizer.rng))


def save_event(game: Game, event: RandomEvent) -> list[str | int]:
    """An event's name, and its index among the events that have that name."""
    namesakes = rulebook(game).events_named[event.name]
    return [event.name, namesakes.index(event)]


def load_event(game: Game, saved: list[Any]) -> RandomEvent:
    name, index = saved
    event: RandomEvent = rulebook(game).events_named[name][index]
    return event


def _save_ways(randomizer: Randomizer, game: Game) -> list[Any] | None:
    """The ways that ``load`` was given, unless they are the game's own or strange to the game."""
    names = [way.name for way in randomizer.ways]
    if names != [event.name for event in rulebook(game).ways.events]:
        with suppress(KeyError, ValueError):
            return [save_event(game, way) for way in randomizer.ways]
    return None


def _library_names(randomizer: Randomizer, game: Game) -> set[str]:
    """The attributes that the library's own dice or wheel would have at a table."""
    base = next(kind for kind in type(randomizer).__mro__ if is_library_class(kind))
    return {"_at_table", *vars(base(game=game, rng=randomizer.rng))}


def _own_attributes(randomizer: Randomizer, game: Game) -> dict[str, Any]:
    """The attributes that the library did not set, less any that ``__getstate__`` leaves out."""
    left_out = _library_names(randomizer, game)
    state = randomizer.__getstate__()
    if isinstance(state, dict):
        left_out |= vars(randomizer).keys() - state.keys()
    attributes = _attributes(randomizer)
    return {name: value for name, value in attributes.items() if name not in left_out}


def _attributes(owner: object) -> dict[str, Any]:
    """An object's attributes, with those in slots."""
    state: Any = object.__getstate__(owner)
    if isinstance(state, tuple):
        in_dict, in_slots = state
        return {**(in_dict or {}), **in_slots}
    return dict(state or {})


def _encode(value: Any, shared: _Shared) -> Any:
    """Plain data as JSON that keeps its types. Raises ``CasinoError`` for anything else."""
    kind = type(value)
    if kind in _COLLECTIONS.values():
        return {"collection": kind.__name__, "items": [_encode(each, shared) for each in value]}
    if kind in _MAPPINGS.values():
        return {"mapping": kind.__name__.lower(), "items": _encode(list(value.items()), shared)}
    if kind is defaultdict and value.default_factory in (int, list):
        factory = value.default_factory.__name__
        return {"defaultdict": factory, "items": _encode(list(value.items()), shared)}
    if kind is deque:
        return {"deque": _encode(list(value), shared), "maxlen": value.maxlen}
    if kind is float:
        return {"float": value.hex()}
    if value is shared.rng:
        return {"random": "the table's"}
    if kind is Random:
        return {"random": _encode(value.getstate(), shared)}
    if isinstance(value, RandomEvent):
        with suppress(KeyError, ValueError):
            return {"event": save_event(shared.game, value)}
    encoded = values.encode(value)
    # This raises for what could be written but not read, such as an infinite Decimal.
    values.decode(encoded)
    return encoded


def _encode_attributes(
    attributes: dict[str, Any],
    make: Callable[[], object],
    shared: _Shared,
    path: str,
    inside: set[int],
) -> dict[str, Any]:
    """An object's attributes. ``make`` gives the same object as the constructor leaves it."""
    saved = {}
    for name, value in attributes.items():
        try:
            saved[name] = _encode(value, shared)
        except (CasinoError, RecursionError):
            if _is_equipment(value):
                saved[name] = _AS_MADE
            else:
                made = _attributes(make()).get(name, _MISSING)
                saved[name] = _encode_beside(value, made, shared, f"{path}.{name}", inside)
    return saved


def _encode_beside(value: Any, made: Any, shared: _Shared, path: str, inside: set[int]) -> Any:
    """A value that is not plain data, beside the one that the constructor has ``made``.

    :param path: Where the value is, for a message.
    :param inside: The ids of the objects that hold it, since it may refer back to one.
    """
    kind: Any = type(value)
    if value is made or id(value) in inside:
        return _AS_MADE
    is_plain_object = kind.__new__ is object.__new__ and not isinstance(value, Iterator)
    if is_plain_object and kind is type(made):
        within = inside | {id(value)}
        saved = _encode_attributes(_attributes(value), lambda: made, shared, path, within)
        return {"object": saved}
    if kind in (list, tuple, dict) and kind is type(made) and value == made:
        return _AS_MADE

    advice = (
        "Keep it as plain data, such as a list of numbers; or, if it has no bearing on what is "
        "drawn, leave it out in __getstate__; or pickle the table"
    )
    if isinstance(value, Iterator):
        raise BadValue(f"a snapshot cannot hold {path}, which is an iterator. {advice}")
    notify(f"a snapshot cannot hold {path}, so the loaded table may draw other events. {advice}")
    return _AS_MADE


def _is_equipment(value: object) -> bool:
    """Whether a value is code, a file, a lock or the like, and so has no data to save."""
    if isroutine(value) or isinstance(value, type | IOBase | SystemRandom | Game):
        return True
    return type(value).__module__ in ("_thread", "threading", "logging", "pathlib", "datetime")


def _set_attributes(owner: object, saved: dict[str, Any], shared: _Shared) -> None:
    made = _attributes(owner)
    for name, data in saved.items():
        if name.startswith("__"):
            raise ValueError(f"{quote(name)} is no saved attribute")
        if data == _AS_MADE:
            continue
        if isinstance(data, dict) and "object" in data:
            if name not in made:
                notify(f"the snapshot's {quote(name)} is left out: the randomizer no longer has it")
                continue
            # Change a copy, in case the constructor shares the object with another table.
            value = copy(made[name])
            _set_attributes(value, data["object"], shared)
        else:
            value = _decode(data, shared)
            if type(value) is list and type(made.get(name)) is list and made[name] == value:
                # Keep the constructor's own, which other code may also hold.
                continue
        object.__setattr__(owner, name, value)


def _decode(data: Any, shared: _Shared) -> Any:
    """The value that :func:`_encode` was given."""
    match data:
        case {"collection": kind, "items": items}:
            return _COLLECTIONS[kind](_decode(each, shared) for each in items)
        case {"mapping": kind, "items": items}:
            return _MAPPINGS[kind](dict(_decode(items, shared)))
        case {"defaultdict": factory, "items": items}:
            return defaultdict({"int": int, "list": list}[factory], _decode(items, shared))
        case {"deque": items, "maxlen": maxlen}:
            return deque(_decode(items, shared), maxlen)
        case {"float": digits}:
            return float.fromhex(digits)
        case {"random": "the table's"}:
            return shared.rng
        case {"random": state}:
            rng = Random()
            rng.setstate(_decode(state, shared))
            return rng
        case {"event": event}:
            return load_event(shared.game, event)
    return values.decode(data)
