"""A strategy's memory is its attributes. Here they are frozen into a value, and thawed again.

A frozen value is text, a whole number or ``None``; or else a tuple of the method that thaws it
and that method's arguments. It keeps types, order, and which names share one object.
"""

import gc
import sys
import warnings
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, ModuleType
from typing import Any, TypeAlias
from weakref import ReferenceType

from casino._engine.memory import faults
from casino._engine.memory.faults import NeedsTable, PlaysDiffer
from casino._engine.memory.outside import Outside, attributes_of, is_random_source, slots_of
from casino.core import Bet, Game, Player, RandomEvent, Settlement, Strategy
from casino.core.progressions import Triggered
from casino.core.strategy import AnyStrategy, checked, describe, parts_of

Frozen: TypeAlias = Any

_AS_THEY_ARE = frozenset({type(None), int, str})
_FLAT = _AS_THEY_ARE | {bool}
_SHARED = (type, ModuleType, Enum, Game, Bet, RandomEvent, Player)


class Memory:
    """All that a strategy remembers at one moment."""

    __slots__ = ("_hash", "frozen")

    def __init__(self, frozen: Frozen) -> None:
        self.frozen, self._hash = frozen, hash(frozen)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Memory) and self.frozen == other.frozen


class StrategyFreezer:
    """Freezes and thaws one strategy, which it never changes. ``start`` is how it was given."""

    def __init__(self, strategy: AnyStrategy) -> None:
        self.name = describe(checked(strategy))
        #: Watches whatever else the strategy's code can reach. That is shared, never copied.
        self.outside = Outside(parts_of(strategy))
        #: Whether it has been seen to keep a random source among its attributes, or a set.
        self.has_dice = False
        self.has_sets = False
        self.shared: dict[int, object] = {}
        # Freezing it once shows what code it holds, and so what lies outside it.
        _Encoder(self, scouting=True).freeze(strategy)
        encoder = _Encoder(self)
        self.start = Memory(encoder.freeze(strategy))
        self._views = encoder.views()

    def warnings(self) -> list[str]:
        """What is amiss with any copy of the strategy, whichever engine plays it."""
        found = [faults.not_copied_whole(self.name, name) for name in self._views]
        return [*found, faults.own_random_source(self.name)] if self.has_dice else found

    def warnings_after_trials(self) -> list[str]:
        """The same, once a fast engine or a solver has made its trial plays."""
        where = self.outside.changed()
        return self.warnings() + ([faults.changed_by_trials(self.name, where)] if where else [])

    def plays_differ(self) -> PlaysDiffer:
        return PlaysDiffer(self.name, self.outside.changed(), self.has_sets)

    def freeze(self, strategy: AnyStrategy, was: Memory | None = None) -> Memory:
        """The strategy after a play. If it is as it ``was``, that same object.

        :raises NeedsTable: If a copy would not play on as the strategy itself does.
        """
        encoder = _Encoder(self)
        try:
            frozen = encoder.freeze(strategy)
        except RecursionError:
            raise NeedsTable.because(f"{self.name} nests its memory too deeply") from None
        if self.has_dice:
            raise NeedsTable.because(f"{self.name} keeps a random source of its own")
        if encoder.uncopied or encoder.arrays:
            new = [each for each in encoder.uncopied if id(each) not in self.outside.reached]
            if names := encoder.names_of(new) + sorted({*encoder.views()} - {*self._views}):
                raise NeedsTable.because(f"{self.name} keeps {names[0]}, which cannot be copied")
        return was if was is not None and was.frozen == frozen else Memory(frozen)

    def thaw(self, memory: Memory) -> AnyStrategy:
        strategy: AnyStrategy = _Decoder(self.shared).thaw(memory.frozen)
        return strategy

    def parts(self) -> list[Memory]:
        """Each independent part as it was given; or the whole, if two of them share an object."""
        whole = self.fresh()
        parts = whole.independent_parts() if isinstance(whole, Strategy) else (whole,)
        encoders = [_Encoder(self) for _ in parts]
        memories = [Memory(each.freeze(part)) for each, part in zip(encoders, parts, strict=True)]
        held = [identity for each in encoders for identity in each.met]
        return memories if parts and len(held) == len(set(held)) else [self.start]

    def fresh(self) -> AnyStrategy:
        """A copy of the strategy as it was given."""
        return self.thaw(self.start)


class _Decoder:
    def __init__(self, shared: dict[int, object]) -> None:
        self._shared = shared
        self._made: dict[int, Any] = {}

    def thaw(self, frozen: Frozen) -> Any:
        return frozen[0](self, *frozen[1:]) if type(frozen) is tuple else frozen

    def each(self, frozen: tuple[Frozen, ...]) -> list[Any]:
        return [one[0](self, *one[1:]) if type(one) is tuple else one for one in frozen]

    def value(self, value: object, kinds: object) -> object:
        return value

    def number(self, kind: type, text: str) -> object:
        return kind(text)

    def shared(self, identity: int) -> object:
        return self._shared[identity]

    def again(self, place: int) -> object:
        return self._made[place]

    def tuple_(self, *items: Frozen) -> object:
        return tuple(self.each(items))

    def method(self, function: Frozen, owner: Frozen) -> object:
        return MethodType(self.thaw(function), self.thaw(owner))

    def list_(self, place: int, items: Frozen) -> object:
        made = self._made[place] = []
        made += self.thaw(items)
        return made

    def dict_(self, place: int, keys: Frozen, values: Frozen) -> object:
        made = self._made[place] = {}
        made.update(zip(self.thaw(keys), self.thaw(values), strict=True))
        return made

    def instance(self, place: int, kind: type, slots: tuple[Any, ...], *values: Frozen) -> object:
        made: object = object.__new__(kind)
        self._made[place] = made
        for slot, value in zip(slots, self.each(values), strict=True):
            if type(slot) is str:
                vars(made)[slot] = value
            else:
                slot.__set__(made, value)
        return made

    def cell(self, place: int, *contents: Frozen) -> object:
        made = self._made[place] = CellType()
        if contents:
            made.cell_contents = self.thaw(contents[0])
        return made

    def closure(self, identity: int, defaults: Frozen, *cells: Frozen) -> object:
        like: Any = self._shared[identity]
        made = FunctionType(like.__code__, like.__globals__, closure=tuple(self.each(cells)))
        made.__defaults__, made.__kwdefaults__, made.__dict__ = self.thaw(defaults)
        return made

    def rebuilt(self, place: int, maker: Frozen, *contents: Frozen) -> object:
        """As pickle would rebuild it."""
        make, arguments = self.thaw(maker)
        made = self._made[place] = make(*arguments)
        state, items, pairs = self.each(contents)
        if state is not None and hasattr(made, "__setstate__"):
            made.__setstate__(state)
        elif state is not None:
            attributes, slots = state if type(state) is tuple else (state, {})
            for name, value in {**(attributes or {}), **slots}.items():
                object.__setattr__(made, name, value)
        for item in items:
            made.append(item)
        for key, value in pairs:
            made[key] = value
        return made


class _Encoder:
    def __init__(self, freezer: StrategyFreezer, *, scouting: bool = False) -> None:
        self._freezer, self._scouting = freezer, scouting
        self._outside = freezer.outside.reached
        self._is_plain = freezer.outside.is_plain
        # The objects are held too, so that no id is used twice.
        self.met: dict[int, tuple[int, object]] = {}
        #: What could not be copied, and so is shared; and NumPy's arrays, which may be views.
        self.uncopied: list[object] = []
        self.arrays: list[Any] = []

    def views(self) -> list[str]:
        """The attributes that look into other attributes, and that a copy cuts off from them."""
        views = [each for each in self.uncopied if not self.met.keys().isdisjoint(_seen_by(each))]
        for array in self.arrays:
            others = (other for other in self.arrays if other is not array)
            overlaps = partial(sys.modules["numpy"].may_share_memory, array)
            if array.base is not None and any(map(overlaps, others)):
                views.append(array)
        return self.names_of(views)

    def names_of(self, values: list[object]) -> list[str]:
        """The attribute that holds each; or its type, if it lies in some container."""
        if not values:
            return []
        owners = (owner for _, owner in self.met.values() if self._is_plain(type(owner)))
        names = {id(each): name for owner in owners for name, each in attributes_of(owner).items()}
        return [names.get(id(each), f"of type {type(each).__name__}") for each in values]

    def freeze(self, value: Any) -> Frozen:
        kind = type(value)
        if kind in _AS_THEY_ARE:
            return value
        if kind is tuple:
            # The types go with it, since 1 == True.
            if _FLAT.issuperset(kinds := tuple(map(type, value))):
                return _Decoder.value, value, kinds
            return _Decoder.tuple_, *self._each(value)
        if kind is Decimal or kind is float:
            return _Decoder.number, kind, str(value)
        if kind in (bool, bytes, Fraction) or _is_built_in(value):
            return _Decoder.value, value, kind
        identity = id(value)
        if identity in self.met:
            return _Decoder.again, self.met[identity][0]
        if identity in self._outside or isinstance(value, _SHARED):
            return self._share(value)
        if kind is MethodType:
            return _Decoder.method, self._share(value.__func__), self.freeze(value.__self__)
        if kind is FunctionType:
            return self._function(value)
        place = len(self.met)
        self.met[identity] = place, value
        if kind is list:
            return _Decoder.list_, place, self.freeze(tuple(value))
        if kind is dict:
            return _Decoder.dict_, place, self.freeze((*value,)), self.freeze((*value.values(),))
        if kind is CellType:
            return _Decoder.cell, place, *self._each(_contents(value))
        if self._scouting:
            self._freezer.outside.look_at(kind)
        # A settlement may keep its amounts out of its slots until they are read.
        if self._is_plain(kind) and kind is not Settlement:
            attributes = dict(getattr(value, "__dict__", ())) | slots_of(value)
            return (
                _Decoder.instance,
                place,
                kind,
                tuple(attributes),
                *self._each(attributes.values()),
            )
        return self._as_pickled(value, place)

    def _each(self, values: Any) -> list[Frozen]:
        return [each if type(each) in _AS_THEY_ARE else self.freeze(each) for each in values]

    def _share(self, value: object) -> Frozen:
        if self._scouting:
            self._freezer.outside.look_at(value)
        self._freezer.shared[id(value)] = value
        return _Decoder.shared, id(value)

    def _function(self, function: FunctionType) -> Frozen:
        """A function that is kept in an attribute may have closed over ``self``."""
        outside = self._freezer.outside
        if "<locals>" not in function.__qualname__ or not outside.is_users(function):
            return self._share(function)
        if self._scouting:
            outside.look_at_globals(function)
        identity = id(function.__code__)
        self._freezer.shared.setdefault(identity, function)
        extras = function.__defaults__, function.__kwdefaults__, vars(function)
        cells = function.__closure__ or ()
        return _Decoder.closure, identity, self.freeze(extras), *self._each(cells)

    def _as_pickled(self, value: Any, place: int) -> Frozen:
        if type(value) is BuiltinFunctionType and (
            isinstance(value.__self__, ModuleType | type | None)
            or id(value.__self__) in self._outside
        ):
            del self.met[id(value)]
            return self._share(value)
        try:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                recipe = value.__reduce_ex__(4)
        except Exception:
            recipe = None
        if not isinstance(recipe, tuple):
            # A lock holds no memory. A file or a generator does, and the watch will say so.
            del self.met[id(value)]
            self.uncopied.append(value)
            if self._scouting:
                self._freezer.outside.look_at(value, f"its attribute {self.names_of([value])[0]}")
            return self._share(value)
        self._freezer.has_dice |= is_random_source(value)
        self._freezer.has_sets |= isinstance(value, set | frozenset)
        if _is_array(value):
            self.arrays.append(value)
        make, arguments, state, items, pairs = (*recipe, None, None, None)[:5]
        contents = (make, arguments), state, tuple(items or ()), tuple(pairs or ())
        return _Decoder.rebuilt, place, *self._each(contents)


def _is_built_in(value: object) -> bool:
    """Our own strategies are values already, but for those that hold a user's."""
    kind = type(value.progression if type(value) is Triggered else value)
    ours = kind.__module__.startswith("casino.") and kind.__module__ != Strategy.__module__
    return ours and issubclass(kind, Strategy)


def _is_array(value: object) -> bool:
    # NumPy is slow to import, and nobody can hold an array without it.
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray)


def _seen_by(view: object) -> list[int]:
    """The ids of the objects that it refers to."""
    return [id(view())] if isinstance(view, ReferenceType) else [*map(id, gc.get_referents(view))]


def _contents(cell: CellType) -> list[object]:
    try:
        return [cell.cell_contents]
    except ValueError:
        return []
