"""Turning an object and all that it holds into a hashable value, from which it can be rebuilt.

The form of that value is described in :mod:`casino._engine.memory.decoder`.
"""

import gc
import sys
import warnings
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, ModuleType, NoneType
from typing import Any
from weakref import ReferenceType

from casino._engine.memory.decoder import Decoder, Frozen
from casino._engine.memory.introspection import (
    attributes_of,
    cell_contents,
    is_random_source,
    slots_of,
)
from casino._engine.memory.outside import OutsideWatcher
from casino.core import Bet, Game, Player, RandomEvent, Settlement, Strategy
from casino.core.progressions import Triggered
from casino.core.strategy import Together

_FROZEN_AS_THEMSELVES = frozenset({NoneType, int, str})
# A tuple that holds only these types is frozen whole, without a visit to each item.
_SIMPLE_ITEMS = _FROZEN_AS_THEMSELVES | {bool}
_NEVER_COPIED = (type, ModuleType, Enum, Game, Bet, RandomEvent, Player)


class EncoderContext:
    """What all the encoders of one strategy have in common."""

    def __init__(self, outside: OutsideWatcher) -> None:
        self.outside = outside
        self.user_code = outside.user_code
        #: The objects that every copy of the strategy shares, by id.
        self.shared: dict[int, object] = {}
        #: Whether an encoder has met a generator of random numbers.
        self.has_random_source = False
        #: Whether an encoder has met a set. A copy of a set may iterate in another order.
        self.has_sets = False


class Encoder:
    """Freezes one value. Afterwards, its attributes say what it met on the way.

    :param add_watches: Whether to have the outside state of all the code that it meets watched.
    """

    def __init__(self, context: EncoderContext, *, add_watches: bool = False) -> None:
        self._context = context
        self._add_watches = add_watches
        self._outside_objects = context.outside.reached
        self._is_plain = context.user_code.is_plain
        #: For the id of each mutable object that was copied: its serial number, and the object.
        #: Holding the object keeps Python from giving its id to another.
        self.copied: dict[int, tuple[int, object]] = {}
        #: The objects that could not be copied, and so are shared.
        self.uncopied: list[object] = []
        #: NumPy's arrays, which may be views of each other.
        self.arrays: list[Any] = []

    def freeze(self, value: Any) -> Frozen:
        """Freeze any value. This runs after every trial play, so the common cases are inline."""
        kind = type(value)

        # Immutable values.
        if kind in _FROZEN_AS_THEMSELVES:
            return value
        if kind is tuple:
            item_types = tuple(map(type, value))
            if _SIMPLE_ITEMS.issuperset(item_types):
                return Decoder.get_constant, value, item_types
            return Decoder.make_tuple, *self._freeze_each(value)
        if kind is Decimal or kind is float:
            return Decoder.make_number, kind, str(value)
        if kind in (bool, bytes, Fraction) or _is_immutable_strategy(value):
            return Decoder.get_constant, value, kind

        # Objects that need no serial number of their own.
        identity = id(value)
        if identity in self.copied:
            return Decoder.get_earlier, self.copied[identity][0]
        if identity in self._outside_objects or isinstance(value, _NEVER_COPIED):
            return self._share(value)
        if kind is MethodType:
            return Decoder.make_method, self._share(value.__func__), self.freeze(value.__self__)
        if kind is FunctionType:
            return self._freeze_function(value)

        # Mutable objects.
        serial = len(self.copied)
        self.copied[identity] = serial, value
        if kind is list:
            return Decoder.make_list, serial, self.freeze(tuple(value))
        if kind is dict:
            keys = self.freeze((*value,))
            values = self.freeze((*value.values(),))
            return Decoder.make_dict, serial, keys, values
        if kind is CellType:
            return Decoder.make_cell, serial, *self._freeze_each(cell_contents(value))
        if self._add_watches:
            self._context.outside.watch(kind)
        # A settlement may keep its amounts out of its slots until they are read.
        if self._is_plain(kind) and kind is not Settlement:
            attributes = dict(getattr(value, "__dict__", ())) | slots_of(value)
            contents = self._freeze_each(attributes.values())
            return Decoder.make_instance, serial, kind, tuple(attributes), *contents
        return self._freeze_as_pickle_would(value, serial)

    def view_names(self) -> list[str]:
        """The attributes that are views of other attributes. In a copy, that link is broken."""
        views = []
        for value in self.uncopied:
            if any(identity in self.copied for identity in _ids_referred_to(value)):
                views.append(value)
        for array in self.arrays:
            if array.base is not None and self._overlaps_another(array):
                views.append(array)
        return self.names_of(views)

    def names_of(self, values: list[object]) -> list[str]:
        """For each value, the attribute that holds it. If a container holds it, its type."""
        if not values:
            return []
        names_by_id = {}
        for _, owner in self.copied.values():
            if self._is_plain(type(owner)):
                for name, attribute in attributes_of(owner).items():
                    names_by_id[id(attribute)] = name
        return [names_by_id.get(id(value), f"of type {type(value).__name__}") for value in values]

    def _overlaps_another(self, array: Any) -> bool:
        numpy = sys.modules["numpy"]
        others = (other for other in self.arrays if other is not array)
        return any(numpy.may_share_memory(array, other) for other in others)

    def _freeze_each(self, values: Any) -> list[Frozen]:
        # Testing the type here saves a call for most items.
        return [
            value if type(value) in _FROZEN_AS_THEMSELVES else self.freeze(value)
            for value in values
        ]

    def _share(self, value: object) -> Frozen:
        """Freeze a reference to the object itself, so that every copy shares it."""
        if self._add_watches:
            self._context.outside.watch(value)
        self._context.shared[id(value)] = value
        return Decoder.get_shared, id(value)

    def _freeze_function(self, function: FunctionType) -> Frozen:
        """Copy a user's nested function, which may have closed over ``self``. Share any other."""
        context = self._context
        is_nested = "<locals>" in function.__qualname__
        if not is_nested or not context.user_code.includes(function):
            return self._share(function)
        if self._add_watches:
            context.outside.watch_globals(function)
        # Each copy is a new function with the same code, so the code is what identifies it.
        identity = id(function.__code__)
        context.shared.setdefault(identity, function)
        extras = function.__defaults__, function.__kwdefaults__, vars(function)
        cells = function.__closure__ or ()
        return Decoder.make_closure, identity, self.freeze(extras), *self._freeze_each(cells)

    def _freeze_as_pickle_would(self, value: Any, serial: int) -> Frozen:
        """Freeze an object by way of its ``__reduce_ex__``, or share it if that is not possible."""
        if type(value) is BuiltinFunctionType and not self._is_bound_to_memory(value):
            del self.copied[id(value)]
            return self._share(value)
        try:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                recipe = value.__reduce_ex__(4)
        except Exception:
            recipe = None
        if not isinstance(recipe, tuple):
            return self._share_uncopyable(value)

        self._context.has_random_source |= is_random_source(value)
        self._context.has_sets |= isinstance(value, set | frozenset)
        if _is_array(value):
            self.arrays.append(value)
        # The last three parts of a recipe are optional.
        make, arguments, state, items, pairs = (*recipe, None, None, None)[:5]
        contents = (make, arguments), state, tuple(items or ()), tuple(pairs or ())
        return Decoder.make_reduced, serial, *self._freeze_each(contents)

    def _is_bound_to_memory(self, function: BuiltinFunctionType) -> bool:
        """Whether a built-in is a method of something to be copied, as ``self.wins.append`` is."""
        owner = function.__self__
        if isinstance(owner, ModuleType | type | None):
            return False
        return id(owner) not in self._outside_objects

    def _share_uncopyable(self, value: object) -> Frozen:
        """Share something that cannot be pickled.

        That is harmless for a lock. A file or a generator has state, which its watch will report.
        """
        del self.copied[id(value)]
        self.uncopied.append(value)
        if self._add_watches:
            (name,) = self.names_of([value])
            self._context.outside.watch(value, f"its attribute {name}")
        return self._share(value)


def _is_immutable_strategy(value: object) -> bool:
    """Whether it is one of the library's strategies, and cannot hold one of the user's."""
    kind = type(value)
    if kind is Triggered:
        kind = type(value.progression)  # type: ignore[attr-defined]
    # This is is_library_class, written out to save a call for every object that is frozen.
    is_ours = kind.__module__.startswith("casino.")
    return is_ours and kind is not Together and issubclass(kind, Strategy)


def _is_array(value: object) -> bool:
    # NumPy is slow to import, and nobody can hold an array without having imported it.
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray)


def _ids_referred_to(value: object) -> list[int]:
    """The ids of the objects that a value refers to, even weakly."""
    if isinstance(value, ReferenceType):
        return [id(value())]
    return [id(referent) for referent in gc.get_referents(value)]
