"""What a strategy's code can reach outside ``self``: globals, closures, class attributes.

Those cannot be copied or reset for each session. They are found once, and can then be compared
with what they were. No change is taken to be harmless.
"""

import gc
import pickle
import random
import sys
import sysconfig
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum, EnumType
from functools import lru_cache, partial
from hashlib import sha256
from io import IOBase
from numbers import Number
from operator import is_
from types import (
    CellType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

import cloudpickle

from casino.core import Bet, Game, Player, RandomEvent

#: The most variables and containers that are watched for one class or function of a strategy.
#: The nearest to the code come first.
MOST_WATCHED = 20_000

_CONTAINERS = (list, dict, set, deque, bytearray, array)
_VALUES = (type(None), Number, str, bytes)
_UNCHANGING = (*_VALUES, Enum, EnumType, Game, Bet, RandomEvent, Player, ModuleType)
# These run before the strategy is given, and what they put in it is its own.
_MAKERS = frozenset({"__init__", "__new__", "__post_init__", "__attrs_post_init__"})
# Where a wrapper keeps what it wraps.
_WRAPPED = "__func__", "__self__", "__wrapped__", "fget", "func", "args", "keywords"
_MISSING = object()


class Watch(NamedTuple):
    """A variable, or the contents of a container."""

    name: str
    read: Callable[[], list[Any]]
    was: list[Any]

    def change(self) -> str | None:
        now = self.read()
        same = len(now) == len(self.was) and (
            all(map(is_, now, self.was)) or all(map(_same, now, self.was))
        )
        return None if same else self.name


class AttributeWatch(NamedTuple):
    """The attributes of an object, a class or a function."""

    name: str
    read: Callable[[], Mapping[str, Any]]
    was: dict[str, Any]

    def change(self) -> str | None:
        now = self.read()
        for key in [*now, *self.was]:
            # Python itself adds some special names to a class as it is used.
            is_special = str(key).startswith("__")
            if not is_special and not _same(now.get(key, _MISSING), self.was.get(key, _MISSING)):
                return f"{self.name}.{key}"
        return None


class Outside:
    def __init__(self, strategies: Iterable[object]) -> None:
        #: All that the code can reach without going through ``self``, by id.
        self.reached: dict[int, object] = {}
        self._changed: str | None = None
        self._watches: list[Watch | AttributeWatch] = []
        self._queue: deque[tuple[object, str]] = deque()
        self._plain: dict[type, bool] = {}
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
        self._globals(function)
        self._drain()

    def changed(self) -> str | None:
        """The name of the first thing that has been seen to change, if any has."""
        if self._changed is None:
            self._changed = next(filter(None, (watch.change() for watch in self._watches)), None)
        return self._changed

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
        most = len(self._watches) + MOST_WATCHED
        while self._queue and len(self._watches) < most:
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
        elif isinstance(value, (*_CONTAINERS, tuple, frozenset)):
            if isinstance(value, _CONTAINERS):
                self._watch(name, partial(_contents, value))
            self._queue.extend((each, name) for each in _contents(value))
        elif kind is SimpleNamespace or (self.is_users(kind) and not is_random_source(value)):
            self._watch_attributes(name, partial(attributes_of, value))
            self._queue.extend(
                (each, f"{name}.{key}") for key, each in attributes_of(value).items()
            )
            self._queue.append((kind, kind.__name__))
        elif callable(value) or hasattr(value, "__get__"):
            self._queue.extend((getattr(value, inner, None), name) for inner in _WRAPPED)
        else:
            self._library_object(value, name)

    def _library_object(self, value: Any, name: str) -> None:
        """An array, a data frame, a random source, a file, a queue."""
        if isinstance(value, IOBase):
            self._watch(name, partial(_position_in, value))
        elif isinstance(value, Iterator | random.SystemRandom):
            # It cannot be looked into, and is of no use unless it changes.
            self._changed = self._changed or name
        elif _digest_of(value):
            self._watch(name, partial(_digest_of, value))
        else:
            self._queue.extend((each, name) for each in gc.get_referents(value))

    def _function(self, function: FunctionType) -> None:
        name = function.__name__
        if self.is_users(function):
            self._globals(function)
            self._closure(function)
            self._watch_attributes(name, partial(vars, function))
            code, defaults = function.__code__, function.__defaults__ or ()
            with_defaults = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
            by_name = dict(zip(with_defaults, defaults, strict=False)) | (
                function.__kwdefaults__ or {}
            )
            self._queue.extend((v, f"the default argument {key}") for key, v in by_name.items())
        self._queue.extend((each, f"{name}.{key}") for key, each in vars(function).items())

    def _class(self, kind: type) -> None:
        for base in filter(self.is_users, kind.__mro__):
            name = f"the class attribute {base.__name__}"
            self._watch_attributes(name, partial(vars, base))
            for key, each in vars(base).items():
                is_special = key.startswith(("__", "_abc_")) and not callable(each)
                if key not in _MAKERS and not is_special:
                    self._queue.append((each, f"{name}.{key}"))

    def _globals(self, function: FunctionType) -> None:
        names = _names_in(function.__code__)
        for name in _globals_of(function.__code__):
            self._variable(f"the global {name}", partial(function.__globals__.get, name), names)
        # These may be imported inside the function.
        for name in sorted(names & sys.modules.keys()):
            self._follow(sys.modules[name], name, names)

    def _closure(self, function: FunctionType) -> None:
        code = function.__code__
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            # From Python 3.14, annotations close over their class's dict, which Python adds to.
            if name != "__classdict__":
                self.reached[id(cell)] = cell
                read = partial(_in_cell, cell)
                self._variable(f"the closure variable {name}", read, _names_in(code))

    def _variable(self, name: str, read: Callable[[], object], names: frozenset[str]) -> None:
        self._watch(name, lambda: [read()])
        self._follow(read(), name, names)

    def _follow(self, value: object, name: str, names: frozenset[str]) -> None:
        """Of a module, follow only the ``names`` that the code mentions."""
        if not isinstance(value, ModuleType):
            self._queue.append((value, name))
            return
        for key in sorted(names):
            inner = vars(value).get(key)
            where = f"{value.__name__}.{key}"
            if self.is_users(value):
                self._variable(where, partial(vars(value).get, key), names - {key})
            elif callable(inner) or isinstance(inner, ModuleType):
                self._follow(inner, where, names - {key})

    def _watch(self, name: str, read: Callable[[], list[Any]]) -> None:
        self._watches.append(Watch(name, read, read()))

    def _watch_attributes(self, name: str, read: Callable[[], Mapping[str, Any]]) -> None:
        self._watches.append(AttributeWatch(name, read, dict(read())))


@lru_cache(1024)
def _names_in(code: CodeType) -> frozenset[str]:
    """The globals, attributes and modules that some code mentions, all mixed together."""
    nested = (each for each in code.co_consts if isinstance(each, CodeType))
    return frozenset(code.co_names).union(*map(_names_in, nested))


@lru_cache(1024)
def _globals_of(code: CodeType) -> list[str]:
    """Which of those names are globals. cloudpickle knows, since it sends no others.

    ``inspect.getclosurevars`` would take ``self.line`` for a global called ``line``.
    """
    candidates = dict.fromkeys(_names_in(code)) | {"__name__": "__main__"}
    empty_cells = tuple(CellType() for _ in code.co_freevars)
    sent = pickle.loads(cloudpickle.dumps(FunctionType(code, candidates, closure=empty_cells)))
    return sorted(name for name in sent.__globals__ if not name.startswith("__"))


def _same(one: object, other: object) -> bool:
    """A container that was replaced has changed, even if by an equal one that is not watched."""
    if one is other:
        return True
    if type(one) is not type(other):
        return False
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    return isinstance(one, _VALUES) and str(one) == str(other)


def _contents(container: Any) -> list[Any]:
    return [*container, *container.values()] if isinstance(container, dict) else list(container)


def _position_in(file: IOBase) -> list[int]:
    try:
        return [file.tell()]
    except (OSError, ValueError):
        return []


def _digest_of(value: object) -> list[str]:
    """What it pickles to, if it can be pickled."""
    try:
        return [sha256(pickle.dumps(value)).hexdigest()]
    except Exception:
        return []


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
