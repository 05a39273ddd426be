"""Stand-ins for a player's bets and amounts, which tell what a strategy really reads of them.

They are no subclasses: code written in C would read a subclass without telling. It refuses a
stand-in with a ``TypeError``, and the play is then done without them.
"""

import operator
from collections.abc import Callable
from decimal import Decimal
from typing import Any

_NOT_PASSED_ON = frozenset(
    {"__class__", "__class_getitem__", "__delattr__", "__getattribute__", "__init__", "__new__"}
    | {"__init_subclass__", "__setattr__", "__subclasshook__"}
)


class Lazy:
    """It passes for the value that :meth:`in_full` gives, and reads that only when it must."""

    __slots__ = ()
    stands_for: type

    def in_full(self) -> Any:
        raise NotImplementedError

    def __init_subclass__(cls) -> None:
        # Python looks for special methods on the class, without asking __getattr__.
        for name in set(dir(cls.stands_for)) - vars(cls).keys() - _NOT_PASSED_ON:
            if name.startswith("__") and callable(getattr(cls.stands_for, name)):
                setattr(cls, name, _passed_on(name))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self.stands_for

    def __getattr__(self, name: str) -> Any:
        return getattr(self.in_full(), name)


def in_full(value: Any) -> Any:
    return value.in_full() if Lazy in type(value).__mro__ else value


def _passed_on(name: str) -> Callable[..., Any]:
    def method(self: Lazy, *arguments: object) -> Any:
        return getattr(self.in_full(), name)(*map(in_full, arguments))

    return method


def _by_sign(compare: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    def method(self: "LazyAmount", other: Any) -> Any:
        is_zero = type(other) in (int, Decimal, float) and not other
        return compare(self._amount if is_zero else self.in_full(), in_full(other))

    return method


class LazyAmount(Lazy):
    """An amount whose sign has been told already. ``tell`` is called if more is read of it."""

    __slots__ = ("_amount", "_tell", "stake_of")
    stands_for = Decimal

    def __init__(self, amount: Decimal, tell: Callable[[], object]) -> None:
        self._amount, self._tell = amount, tell
        #: If it came from her bets: which bet, and after how many calls.
        self.stake_of: tuple[str, int] | None = None

    def in_full(self) -> Decimal:
        self._tell()
        return self._amount

    def __bool__(self) -> bool:
        return bool(self._amount)

    def __hash__(self) -> int:
        return hash(self.in_full())

    def __add__(self, other: Any) -> Any:
        # As in stake + unit * won.
        return self if type(other) in (int, bool) and not other else self.in_full() + in_full(other)

    __eq__, __ne__ = _by_sign(operator.eq), _by_sign(operator.ne)
    __lt__, __le__ = _by_sign(operator.lt), _by_sign(operator.le)
    __gt__, __ge__ = _by_sign(operator.gt), _by_sign(operator.ge)
