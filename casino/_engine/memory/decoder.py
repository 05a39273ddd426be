"""The form of a frozen value, and how objects are rebuilt from it.

A frozen value is hashable. Text, a whole number and ``None`` are frozen as themselves. Anything
else is a tuple: the method of :class:`Decoder` that rebuilds it, and then that method's arguments.
For example, the list ``[5, Decimal("1.5")]`` is frozen as::

    (Decoder.make_list, 0, (Decoder.make_tuple, 5, (Decoder.make_number, Decimal, "1.5")))

The 0 is the list's **serial number**. Each mutable object gets one. Any later reference to the same
object is frozen as ``(Decoder.get_earlier, 0)``. So a copy keeps not only types and order, but also
which names share one object.
"""

from types import CellType, FunctionType, MethodType
from typing import Any, TypeAlias

Frozen: TypeAlias = Any


class Decoder:
    """Rebuilds one frozen value.

    A mutable object is stored under its serial number before its contents are rebuilt, since the
    contents may refer back to it.

    :param shared: The objects that are never copied, by id.
    """

    def __init__(self, shared: dict[int, object]) -> None:
        self._shared = shared
        self._made: dict[int, Any] = {}

    def thaw(self, frozen: Frozen) -> Any:
        """Rebuild a value."""
        if type(frozen) is tuple:
            return frozen[0](self, *frozen[1:])
        return frozen

    def _thaw_each(self, frozen: tuple[Frozen, ...]) -> list[Any]:
        # This repeats thaw, to save a call for each item.
        return [item[0](self, *item[1:]) if type(item) is tuple else item for item in frozen]

    def get_constant(self, value: object, types: object) -> object:
        """An immutable value. ``types`` is there only so that 1 and True are frozen differently."""
        return value

    def get_shared(self, identity: int) -> object:
        """An object that every copy of the strategy shares."""
        return self._shared[identity]

    def get_earlier(self, serial: int) -> object:
        """An object that has already been rebuilt."""
        return self._made[serial]

    def make_number(self, kind: type, text: str) -> object:
        """A float or a Decimal. Its text keeps the sign of a zero, and any trailing zeros."""
        return kind(text)

    def make_tuple(self, *items: Frozen) -> object:
        return tuple(self._thaw_each(items))

    def make_method(self, function: Frozen, owner: Frozen) -> object:
        return MethodType(self.thaw(function), self.thaw(owner))

    def make_list(self, serial: int, items: Frozen) -> object:
        made: list[Any] = []
        self._made[serial] = made
        made += self.thaw(items)
        return made

    def make_dict(self, serial: int, keys: Frozen, values: Frozen) -> object:
        made: dict[Any, Any] = {}
        self._made[serial] = made
        made.update(zip(self.thaw(keys), self.thaw(values), strict=True))
        return made

    def make_instance(
        self, serial: int, kind: type, keys: tuple[Any, ...], *values: Frozen
    ) -> object:
        """An object that has no state but its attributes. None of its class's code is run.

        Each key is a name in the object's ``__dict__``, or else the descriptor of a slot.
        """
        made: object = object.__new__(kind)
        self._made[serial] = made
        for key, value in zip(keys, self._thaw_each(values), strict=True):
            if type(key) is str:
                vars(made)[key] = value
            else:
                key.__set__(made, value)
        return made

    def make_cell(self, serial: int, *contents: Frozen) -> object:
        """A closure variable. It has no contents if it is unset."""
        made = CellType()
        self._made[serial] = made
        if contents:
            made.cell_contents = self.thaw(contents[0])
        return made

    def make_closure(self, identity: int, extras: Frozen, *cells: Frozen) -> object:
        """A function with shared code, but with its own closure, defaults and attributes."""
        original: Any = self._shared[identity]
        closure = tuple(self._thaw_each(cells))
        made = FunctionType(original.__code__, original.__globals__, closure=closure)
        made.__defaults__, made.__kwdefaults__, made.__dict__ = self.thaw(extras)
        return made

    def make_reduced(self, serial: int, constructor: Frozen, *contents: Frozen) -> object:
        """Any other object, rebuilt from the result of its ``__reduce_ex__`` as pickle would."""
        make, arguments = self.thaw(constructor)
        made = make(*arguments)
        self._made[serial] = made
        state, items, pairs = self._thaw_each(contents)
        if state is not None:
            if hasattr(made, "__setstate__"):
                made.__setstate__(state)
            else:
                _set_attributes(made, state)
        for item in items:
            made.append(item)
        for key, value in pairs:
            made[key] = value
        return made


def _set_attributes(target: object, state: Any) -> None:
    """Apply pickle's default form of state: a dict of attributes, or that and a dict of slots."""
    if type(state) is tuple:
        attributes, slots = state
    else:
        attributes = state
        slots = {}
    for name, value in {**(attributes or {}), **slots}.items():
        object.__setattr__(target, name, value)
