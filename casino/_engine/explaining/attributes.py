"""A strategy's attributes as text, and how they differ from one play to the next.

Text is taken at once, so a list that the strategy changes later cannot change it.
"""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterator, Mapping
from enum import Enum
from functools import partial
from types import MethodType, SimpleNamespace

from casino._engine.memory.introspection import UserCode, attributes_of
from casino.core import Strategy
from casino.core.money import largest
from casino.core.strategy import AnyStrategy, parts_of

#: The text of each attribute, by its path: ``{"self.hits": "2"}``.
Snapshot = dict[str, str]

_LONGEST_TEXT = 100
# A long value is shown from this many characters before its first change.
_CONTEXT = 20
_MOST_DEPTH = 10
_UNSET = "(unset)"
_CONTAINERS = (list, tuple, dict, deque)
_DECIMAL = re.compile(r"Decimal\('([^']*)'\)")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class AttributeReader:
    """Takes snapshots of one strategy, as it changes or is replaced by its next self."""

    def __init__(self, strategy: AnyStrategy) -> None:
        self._user_code = UserCode(parts_of(strategy))

    def snapshot(self, strategy: AnyStrategy, on_player: Mapping[str, object]) -> Snapshot:
        """The attributes of a strategy, and those that it has set on its player."""
        found: Snapshot = {}
        for name, part in _named_parts(strategy):
            found.update(self._read(name, part, ()))
        for name, value in on_player.items():
            found.update(self._read(f"player.{name}", value, ()))
        return found

    def _read(self, path: str, value: object, owners: tuple[int, ...]) -> Iterator[tuple[str, str]]:
        """The texts in one value. ``owners`` has the ids of the objects that led to it."""
        if id(value) in owners:
            return
        members = None
        if len(owners) < _MOST_DEPTH:
            members = self._members(value)
        if members is None:
            yield path, _text(value)
            return
        yield path, type(value).__name__
        for suffix, member in members.items():
            yield from self._read(path + suffix, member, (*owners, id(value)))

    def _members(self, value: object) -> Mapping[str, object] | None:
        """What a value holds, by the end of its path; or ``None`` if its repr shows all of it."""
        if isinstance(value, MethodType):
            return self._members(value.__self__)
        if isinstance(value, partial):
            return {".args": value.args, ".keywords": value.keywords}
        if isinstance(value, dict) and self._holds_objects(value.values()):
            return {f"[{_text(key)}]": item for key, item in value.items()}
        if isinstance(value, list | tuple | deque) and self._holds_objects(value):
            return {f"[{index}]": item for index, item in enumerate(value)}
        if self._is_object(type(value)):
            return {f".{name}": member for name, member in attributes_of(value).items()}
        return None

    def _holds_objects(self, items: Collection[object], depth: int = 0) -> bool:
        """Whether any of these items is an object with attributes, or a container of one."""
        kinds = set(map(type, items))
        if any(map(self._is_object, kinds)):
            return True
        if kinds.isdisjoint(_CONTAINERS) or depth == 2:
            return False
        inner: list[object] = []
        for item in items:
            if isinstance(item, _CONTAINERS):
                inner += item.values() if isinstance(item, dict) else item
        return self._holds_objects(inner, depth + 1)

    def _is_object(self, kind: type) -> bool:
        """Whether to read a class's attributes, since its repr may leave some of them out."""
        if issubclass(kind, Strategy | SimpleNamespace):
            return True
        if issubclass(kind, Enum):
            return False
        return self._user_code.includes(kind) and self._user_code.is_plain(kind)


def _named_parts(strategy: AnyStrategy) -> Iterator[tuple[str, AnyStrategy]]:
    """A lone strategy is ``self``. Each part of ``a + b`` goes by its class: ``Flat#2``."""
    parts = parts_of(strategy)
    if len(parts) == 1:
        yield "self", parts[0]
        return
    seen: Counter[str] = Counter()
    for part in parts:
        name = type(part).__name__
        seen[name] += 1
        if seen[name] > 1:
            name += f"#{seen[name]}"
        yield name, part


def differences(before: Snapshot, after: Snapshot) -> Iterator[str]:
    """A line for each attribute that has changed: ``self.hits: 1 -> 2``."""
    for path in before | after:
        old = before.get(path, _UNSET)
        new = after.get(path, _UNSET)
        if old == new:
            continue
        old = _tidy(old)
        new = _tidy(new)
        start = _first_difference(old, new) - _CONTEXT
        if max(len(old), len(new)) > _LONGEST_TEXT and start > 0:
            old = "..." + old[start:]
            new = "..." + new[start:]
        yield f"{path}: {_shortened(old)} -> {_shortened(new)}"


def values_unlike(start: Snapshot, now: Snapshot) -> Iterator[str]:
    """A line for each attribute that is not as it was at the start: ``self.hits = 2``."""
    for path, text in now.items():
        if start.get(path, text) != text:
            yield f"{path} = {_shortened(_tidy(text))}"


def _first_difference(old: str, new: str) -> int:
    """The index at which two different texts part."""
    return largest(lambda length: old[:length] == new[:length], min(len(old), len(new)))


def shown(value: object) -> str:
    """A user's value, in a form that is short enough to read."""
    return _shortened(_tidy(_text(value)))


def _text(value: object) -> str:
    try:
        text = repr(value)
    except Exception:
        # A faulty repr did not stop the run, and must not stop its explanation.
        return f"<{type(value).__name__}>"
    # An address differs from run to run.
    return _ADDRESS.sub("", text)


def _tidy(text: str) -> str:
    return _DECIMAL.sub(r"\1", text)


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_TEXT:
        return text
    half = _LONGEST_TEXT // 2
    return f"{text[:half]}...{text[-half:]}"
