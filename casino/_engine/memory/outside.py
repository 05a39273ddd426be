"""Watching what a strategy's code can reach outside ``self``: globals, closures, class attributes.

That state cannot be copied or reset for each session. So it is found once, by a breadth-first
search from the strategy's code, and can then be compared with what it was. Every change counts,
however harmless it may look.
"""

import gc
import pickle
import random
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, EnumType
from functools import partial
from hashlib import sha256
from io import IOBase
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from casino._engine.memory.introspection import (
    MUTABLE_CONTAINERS,
    UserCode,
    attributes_of,
    cell_contents,
    default_arguments,
    globals_in,
    is_random_source,
    names_in,
)
from casino._engine.memory.watches import MISSING, VALUE_TYPES, AttributeWatch, ContentsWatch
from casino.core import Bet, Game, Player, RandomEvent

#: The most variables and containers that are watched for one class or function of a strategy.
#: Those nearest to the code come first.
MOST_WATCHED = 20_000

# The search does not look inside these.
_NOT_SEARCHED = (*VALUE_TYPES, Enum, EnumType, Game, Bet, RandomEvent, Player, ModuleType)
# These methods have finished before a run starts, and what they put in a strategy is its own.
_CONSTRUCTORS = frozenset({"__init__", "__new__", "__post_init__", "__attrs_post_init__"})
# The attributes in which a method, a decorator, a property or a partial keeps what it wraps.
_WRAPPER_ATTRIBUTES = ("__func__", "__self__", "__wrapped__", "fget", "func", "args", "keywords")


class OutsideWatcher:
    """Finds the outside state of a strategy, and says whether any of it has changed.

    :param strategies: The parts of the strategy. Those that are functions are watched at once.
        The class of any other part must be given to :meth:`watch`.
    """

    def __init__(self, strategies: Iterable[object]) -> None:
        #: All that the code can reach without going through ``self``, by id.
        self.reached: dict[int, object] = {}
        self._changed: str | None = None
        self._watches: list[ContentsWatch | AttributeWatch] = []
        # The values that are still to be visited, each with the name that a warning would use.
        self._queue: deque[tuple[object, str]] = deque()

        unwrapped = [each.func if isinstance(each, partial) else each for each in strategies]
        self.user_code = UserCode(unwrapped)
        for strategy in unwrapped:
            if isinstance(strategy, FunctionType):
                self.watch(strategy)

    def watch(self, value: object, name: str = "") -> None:
        """Watch a value, and all that it leads to."""
        self._enqueue(value, name or getattr(value, "__name__", ""))
        self._search()

    def watch_globals(self, function: FunctionType) -> None:
        """Watch the globals that a function uses, but not its closure or its defaults."""
        self._visit_globals(function)
        self._search()

    def changed(self) -> str | None:
        """The name of the first thing that was seen to change, or ``None`` if nothing has.

        A change is remembered, even if it is later undone.
        """
        if self._changed is None:
            for watch in self._watches:
                name = watch.changed()
                if name:
                    self._changed = name
                    break
        return self._changed

    def _enqueue(self, value: object, name: str) -> None:
        self._queue.append((value, name))

    def _search(self) -> None:
        """Visit the queued values and all that they lead to, up to the limit on watches."""
        limit = len(self._watches) + MOST_WATCHED
        while self._queue and len(self._watches) < limit:
            value, name = self._queue.popleft()
            if not isinstance(value, _NOT_SEARCHED) and id(value) not in self.reached:
                self.reached[id(value)] = value
                self._visit(value, name)
        self._queue.clear()

    def _visit(self, value: Any, name: str) -> None:
        """Watch one value if it can change, and queue the values that it holds."""
        if isinstance(value, FunctionType):
            self._visit_function(value)
        elif isinstance(value, type):
            self._visit_class(value)
        elif isinstance(value, (*MUTABLE_CONTAINERS, tuple, frozenset)):
            self._visit_container(value, name)
        elif self._is_users_object(value):
            self._visit_users_object(value, name)
        elif callable(value) or hasattr(value, "__get__"):
            for attribute in _WRAPPER_ATTRIBUTES:
                self._enqueue(getattr(value, attribute, None), name)
        else:
            self._visit_library_object(value, name)

    def _is_users_object(self, value: object) -> bool:
        if type(value) is SimpleNamespace:
            return True
        # A user's subclass of Random keeps its state where no attribute shows it.
        return self.user_code.includes(type(value)) and not is_random_source(value)

    def _visit_container(self, container: Any, name: str) -> None:
        if isinstance(container, MUTABLE_CONTAINERS):
            self._watch_contents(name, partial(_items_in, container))
        for item in _items_in(container):
            self._enqueue(item, name)

    def _visit_users_object(self, value: object, name: str) -> None:
        self._watch_attributes(name, partial(attributes_of, value))
        for key, attribute in attributes_of(value).items():
            self._enqueue(attribute, f"{name}.{key}")
        self._enqueue(type(value), type(value).__name__)

    def _visit_library_object(self, value: Any, name: str) -> None:
        """Visit something such as an array, a data frame, a random source, a file or a queue."""
        if isinstance(value, IOBase):
            self._watch_contents(name, partial(_file_position, value))
        elif isinstance(value, Iterator | random.SystemRandom):
            # Its state cannot be read, and any use of it is a change. So assume a change.
            self._changed = self._changed or name
        elif _pickle_digest(value):
            self._watch_contents(name, partial(_pickle_digest, value))
        else:
            for referent in gc.get_referents(value):
                self._enqueue(referent, name)

    def _visit_function(self, function: FunctionType) -> None:
        name = function.__name__
        if self.user_code.includes(function):
            self._visit_globals(function)
            self._visit_closure(function)
            self._watch_attributes(name, partial(vars, function))
            for parameter, default in default_arguments(function).items():
                self._enqueue(default, f"the default argument {parameter}")
        # Even a library's function may lead to the user's code, as a decorator's wrapper does.
        for key, attribute in vars(function).items():
            self._enqueue(attribute, f"{name}.{key}")

    def _visit_class(self, kind: type) -> None:
        for base in filter(self.user_code.includes, kind.__mro__):
            name = f"the class attribute {base.__name__}"
            self._watch_attributes(name, partial(vars, base))
            for key, member in vars(base).items():
                is_pythons_own_data = key.startswith(("__", "_abc_")) and not callable(member)
                if key not in _CONSTRUCTORS and not is_pythons_own_data:
                    self._enqueue(member, f"{name}.{key}")

    def _visit_globals(self, function: FunctionType) -> None:
        mentioned = names_in(function.__code__)
        for name in globals_in(function.__code__):
            read = partial(function.__globals__.get, name)
            self._watch_variable(f"the global {name}", read, mentioned)
        # A module that is imported inside the function is not among its globals.
        for name in sorted(mentioned & sys.modules.keys()):
            self._follow(sys.modules[name], name, mentioned)

    def _visit_closure(self, function: FunctionType) -> None:
        code = function.__code__
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            # From Python 3.14, annotations close over their class's dict, which Python adds to.
            if name == "__classdict__":
                continue
            self.reached[id(cell)] = cell
            read = partial(_value_in_cell, cell)
            self._watch_variable(f"the closure variable {name}", read, names_in(code))

    def _watch_variable(
        self, name: str, read: Callable[[], object], mentioned: frozenset[str]
    ) -> None:
        """Watch for the variable to be assigned, and follow its present value."""
        self._watch_contents(name, lambda: [read()])
        self._follow(read(), name, mentioned)

    def _follow(self, value: object, name: str, mentioned: frozenset[str]) -> None:
        """Queue a value. If it is a module, follow only the names in it that the code mentions."""
        if not isinstance(value, ModuleType):
            self._enqueue(value, name)
            return
        for key in sorted(mentioned):
            member = vars(value).get(key)
            full_name = f"{value.__name__}.{key}"
            # Each name is used once on a path, so the search ends if modules import each other.
            other_names = mentioned - {key}
            if self.user_code.includes(value):
                self._watch_variable(full_name, partial(vars(value).get, key), other_names)
            elif callable(member) or isinstance(member, ModuleType):
                self._follow(member, full_name, other_names)

    def _watch_contents(self, name: str, read: Callable[[], list[Any]]) -> None:
        self._watches.append(ContentsWatch(name, read))

    def _watch_attributes(self, name: str, read: Callable[[], Mapping[str, Any]]) -> None:
        self._watches.append(AttributeWatch(name, read))


def _items_in(container: Any) -> list[Any]:
    if isinstance(container, dict):
        return [*container, *container.values()]
    return list(container)


def _value_in_cell(cell: CellType) -> object:
    contents = cell_contents(cell)
    return contents[0] if contents else MISSING


def _file_position(file: IOBase) -> list[int]:
    """The position in a file, as a list of one. The list is empty if it cannot be told."""
    try:
        return [file.tell()]
    except (OSError, ValueError):
        return []


def _pickle_digest(value: object) -> list[str]:
    """The digest of a value's pickle, as a list of one. The list is empty if there is no pickle."""
    try:
        return [sha256(pickle.dumps(value)).hexdigest()]
    except Exception:
        return []
