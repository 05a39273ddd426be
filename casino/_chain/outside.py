"""Memory that a strategy keeps outside itself, where it cannot be copied or reset.

Everything that the strategy's code can read is found once, and compared after each play with
what it was. So a change is seen when it happens, however rare.
"""

import random
import sys
import sysconfig
from array import array
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from copy import copy
from enum import Enum
from functools import lru_cache, partial
from types import (
    FunctionType,
    MemberDescriptorType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

from casino._chain.bytecode import imports_of, uses_of
from casino.core import Bet, Game, RandomEvent

#: The most variables and containers that are watched. The nearest to the code come first.
MOST_WATCHED = 20_000
# Past this many items in them all, not every play is followed by a look.
_ITEMS_A_LOOK = 20_000
_CLOSE_LOOKS = 20

_CONTAINERS = (list, dict, set, deque, bytearray, array)
_UNCHANGING = (type(None), int, float, str, bytes, Enum, Game, Bet, RandomEvent)
# These run before the strategy is given, and what they put in it is its own.
_MAKERS = frozenset({"__init__", "__new__", "__post_init__", "__attrs_post_init__"})
# Where a wrapper keeps what it wraps.
_WRAPPED = "__func__", "__self__", "__wrapped__", "fget", "func", "args", "keywords"
_MISSING = object()


class Watch(NamedTuple):
    name: str
    read: Callable[[], object]
    was: object


class Outside:
    """``found`` names the first outside memory that was seen."""

    def __init__(self, strategies: Iterable[object]) -> None:
        self.found: str | None = None
        #: All that the code can reach without going through ``self``, by id.
        self.reached: dict[int, object] = {}
        self._watches: list[Watch] = []
        self._queue: deque[tuple[object, str]] = deque()
        self._plain: dict[type, bool] = {}
        self.settle()
        code = [each.func if isinstance(each, partial) else each for each in strategies]
        self._own = {str(getattr(each, "__module__", "")).partition(".")[0] for each in code}
        self._own -= {"casino", *sys.stdlib_module_names}
        for each in code:
            if isinstance(each, FunctionType):
                self.look_at(each)

    def look_at(self, value: object, name: str = "") -> None:
        """Watch this, and all that it leads to."""
        self._queue.append((value, name or getattr(value, "__name__", "")))
        self._drain()

    def look_at_globals(self, function: FunctionType) -> None:
        self._variables(function, closure=False)
        self._drain()

    def settle(self) -> None:
        """Stop looking for things to watch, and begin to watch them."""
        self._reads = [watch.read for watch in self._watches]
        self._were = [watch.was for watch in self._watches]
        items = sum(len(each) for each in self._were if isinstance(each, (*_CONTAINERS, bytes)))
        self._stride, self._plays = 1 + (items + 20 * len(self._were)) // _ITEMS_A_LOOK, 0

    def after_play(self, added: Collection[str] = ()) -> str | None:
        """What has changed, if anything has. ``added`` are attributes set on the player."""
        if added and self.found is None:
            self.found = f"player.{min(added)}"
        self._plays += 1
        if self._plays <= _CLOSE_LOOKS and self._stride == 1:
            return self.changed_at_all()
        return self.found if self._plays % self._stride or not self._reads else self.changed()

    def changed(self) -> str | None:
        if self.found is None and not _same([read() for read in self._reads], self._were):
            self.found = next(filter(None, map(_difference, self._watches)), None)
        return self.found

    def changed_at_all(self) -> str | None:
        """A slower look, which tells 1 from True, and one order of a dict from another."""
        self.found = self.changed() or next(
            filter(None, (_difference(watch, _just_the_same) for watch in self._watches)), None
        )
        return self.found

    def is_users(self, thing: Any) -> bool:
        """Whether a function, a class or a module is the user's code, rather than a library's."""
        if isinstance(thing, FunctionType):
            name = thing.__globals__.get("__name__") or ""
        else:
            name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
        package = name.partition(".")[0]
        return package in self._own or not _is_library(package)

    def is_plain(self, kind: type) -> bool:
        """Whether an instance is no more than its attributes."""
        if kind not in self._plain:
            bases = kind.__mro__[:-1]
            ours = ("casino", "abc", "typing")
            self._plain[kind] = not issubclass(kind, (*_CONTAINERS, frozenset)) and all(
                self.is_users(base) or base.__module__.partition(".")[0] in ours for base in bases
            )
        return self._plain[kind]

    def _drain(self) -> None:
        while self._queue and len(self._watches) < MOST_WATCHED:
            value, name = self._queue.popleft()
            if not isinstance(value, _UNCHANGING) and id(value) not in self.reached:
                self.reached[id(value)] = value
                self._visit(value, name)
        self._queue.clear()

    def _visit(self, value: Any, name: str) -> None:
        kind = type(value)
        if isinstance(value, FunctionType):
            self._function(value)
        elif isinstance(value, type):
            self._class(value)
        elif isinstance(value, random.SystemRandom) or (
            isinstance(value, Iterator) and kind.__module__ in ("builtins", "itertools")
        ):
            # It cannot be looked into, and is of no use unless it changes.
            self.found = self.found or name
        elif is_random_source(value):
            self._watch(name, partial(_state_of, value))
        elif kind.__module__ == "numpy" and kind.__name__ == "ndarray":
            self._watch(name, value.tobytes)
        elif isinstance(value, (*_CONTAINERS, tuple, frozenset)):
            if isinstance(value, _CONTAINERS):
                self._watches.append(Watch(name, lambda: value, copy(value)))
            items = value.values() if isinstance(value, dict) else value
            self._queue.extend((each, name) for each in items if type(each) not in _UNCHANGING)
        elif kind is SimpleNamespace or self.is_users(kind):
            read = partial(attributes_of, value)
            self._watch(f"{name}.", read)
            self._queue.extend((each, f"{name}.{key}") for key, each in read().items())
            self._queue.append((kind, kind.__name__))
        elif callable(value) or isinstance(value, property | classmethod):
            self._queue.extend((getattr(value, inner, None), name) for inner in _WRAPPED)

    def _function(self, function: FunctionType) -> None:
        name = function.__name__
        if self.is_users(function):
            self._variables(function, closure=True)
            self._watch(f"{name}.", lambda: vars(function), copied=True)
            code, defaults = function.__code__, function.__defaults__ or ()
            with_defaults = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
            by_name = dict(zip(with_defaults, defaults, strict=False)) | (
                function.__kwdefaults__ or {}
            )
            self._queue.extend((v, f"the default argument {key}") for key, v in by_name.items())
        self._queue.extend((each, f"{name}.{key}") for key, each in vars(function).items())

    def _class(self, kind: type) -> None:
        for base in filter(self.is_users, kind.__mro__):
            self._watch(f"the class attribute {base.__name__}.", partial(vars, base), copied=True)
            for key, each in vars(base).items():
                if key not in _MAKERS and (not key.startswith("__") or callable(each)):
                    self._queue.append((each, f"the class attribute {base.__name__}.{key}"))

    def _variables(self, function: FunctionType, *, closure: bool) -> None:
        code = function.__code__
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        uses, attributes = uses_of(code)
        for (name, is_global), written_only in uses.items():
            if is_global:
                read = partial(function.__globals__.get, name, _MISSING)
            # From Python 3.14, annotations close over their class's dict, which Python adds to.
            elif closure and name in cells and name != "__classdict__":
                self.reached[id(cells[name])] = cells[name]
                read = partial(_in_cell, cells[name])
            else:
                continue
            if not (written_only and type(read()) in (list, set, deque, int)):
                where = f"the {'global' if is_global else 'closure variable'} {name}"
                self._watch(where, read)
                self._follow(read(), where, attributes)
        for name in imports_of(code) & sys.modules.keys():
            self._follow(sys.modules[name], name, attributes)

    def _follow(self, value: object, name: str, attributes: frozenset[str]) -> None:
        """Of a module, only the names that the code mentions."""
        if not isinstance(value, ModuleType):
            self._queue.append((value, name))
            return
        users = self.is_users(value)
        for key in sorted(attributes):
            inner, where = vars(value).get(key), f"{value.__name__}.{key}"
            if users:
                self._watch(where, partial(vars(value).get, key))
            if users or callable(inner) or isinstance(inner, ModuleType):
                self._follow(inner, where, attributes - {key})

    def _watch(self, name: str, read: Callable[[], Any], *, copied: bool = False) -> None:
        self._watches.append(Watch(name, read, dict(read()) if copied else read()))


def _same(one: object, other: object) -> bool:
    try:
        # In a list, a thing is equal to itself without being asked.
        return [one] == [other]
    except Exception:
        return False


def _just_the_same(one: object, other: object) -> bool:
    return _same(one, other) and (one is other or repr(one) == repr(other))


def _difference(watch: Watch, same: Callable[[object, object], bool] = _same) -> str | None:
    """The name of what has changed. A name that ends in a dot is that of some attributes."""
    now: Any = watch.read()
    was: Any = watch.was
    if not watch.name.endswith("."):
        return None if same(now, was) else watch.name
    for key in map(str, [*now, *was]):
        # Python itself adds some special names to a class as it is used.
        if not key.startswith("__") and not same(now.get(key, _MISSING), was.get(key, _MISSING)):
            return watch.name + key
    return None


def _is_library(package: str) -> bool:
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    installed = file.startswith(_site_folders()) and package != "__main__"
    return installed or package == "casino" or package in sys.stdlib_module_names


@lru_cache(1)
def _site_folders() -> tuple[str, ...]:
    folders = [each for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
    return sysconfig.get_path("purelib"), *folders


def is_random_source(value: object) -> bool:
    numpy = type(value).__module__.startswith("numpy.random")
    return isinstance(value, random.Random) or (numpy and hasattr(value, "random"))


def _state_of(source: Any) -> object:
    if isinstance(source, random.Random):
        return source.getstate()
    if hasattr(source, "bit_generator"):
        return repr(source.bit_generator.state)
    _, words, *rest = source.get_state()
    return words.tobytes(), rest


def _in_cell(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return _MISSING


@lru_cache(1024)
def _slots(kind: type) -> tuple[MemberDescriptorType, ...]:
    members = (
        each for base in kind.__mro__ if "__slots__" in vars(base) for each in vars(base).values()
    )
    return tuple(each for each in members if isinstance(each, MemberDescriptorType))


def slots_of(value: object) -> dict[Any, Any]:
    """What an object has in each slot that is filled."""
    found = {}
    for slot in _slots(type(value)):  # type: ignore[arg-type]
        with suppress(AttributeError):
            found[slot] = slot.__get__(value)
    return found


def attributes_of(value: object) -> dict[str, Any]:
    slots = {slot.__name__: each for slot, each in slots_of(value).items()}
    return dict(getattr(value, "__dict__", ())) | slots
