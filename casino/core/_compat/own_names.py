"""Name clashes between a user's subclass and what a later release added to the library.

A subclass that was written for an early release may use a name, such as ``limits``, that the
library has since taken. One rule covers every clash: **the subclass keeps its own meaning.**

- A later property is a :class:`yielding_property`, so a subclass can store a value under its
  name. The user loses nothing, so there is no warning.
- A later option of a game has ``metadata={"later": True}``, and the library reads it with
  :func:`built_in`. In a subclass that uses the name, the option cannot be set. That may be a
  mistake, so :func:`shield` warns.

An option of the first release has always overwritten a plain attribute of its name. That gets a
warning too.

A game's class goes through three steps:

1. :func:`remember` runs when the class is defined, and saves the attributes that clash.
2. :func:`shield` runs before a game is made. It puts those attributes back, and warns.
3. :func:`built_in` gives the library the option's default in place of the subclass's value.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

import attrs

from casino.core._notices import notify

# Roulette reads its builder directly, so a field of that name does override the option.
_CAN_BE_REDECLARED = {"builder"}

_shielded_classes: WeakSet[type] = WeakSet()


class OwnName:
    """A descriptor that holds a subclass's attribute, and stops ``__init__`` overwriting it."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __get__(self, game: object, kind: type | None = None) -> Any:
        # A method or a property is a descriptor too, and must be bound to the game.
        bind = getattr(type(self.value), "__get__", None)
        if bind is None:
            return self.value
        return bind(self.value, game, kind)

    def __set__(self, game: object, option: object) -> None:
        """Discard the option."""


if TYPE_CHECKING:
    yielding_property = property
else:

    class yielding_property:
        """A read-only property, unless a subclass stores a value under the same name.

        It has no ``__set__``, so Python looks at the instance's own attributes first.
        """

        def __init__(self, getter: Callable[[Any], Any]) -> None:
            self.fget = getter
            self.__doc__ = getter.__doc__

        def __get__(self, instance: object, owner: type | None = None) -> Any:
            if instance is None:
                return self
            return self.fget(instance)


def remember(game_class: type) -> None:
    """Save the attributes of a new class that have the names of options.

    This must happen at once: attrs builds a decorated class a second time, and leaves out each
    attribute that has a field's name.
    """
    namespace = vars(game_class)
    if "_own_names" in namespace:
        # This is the second build.
        return
    option_names = attrs.fields_dict(game_class)
    clashes = {name: namespace[name] for name in option_names if name in namespace}
    type.__setattr__(game_class, "_own_names", clashes)


def shield(game_class: type) -> None:
    """Protect the clashing attributes of a class and its bases, and warn once about each clash.

    This waits until a game is made, because only then has attrs said which names are fields.
    """
    for kind in game_class.__mro__:
        if "_own_names" in vars(kind) and kind not in _shielded_classes:
            _shield_one_class(kind)
            _shielded_classes.add(kind)


def _shield_one_class(kind: type) -> None:
    fields = _declared_fields(kind).keys()
    attributes = vars(kind)["_own_names"]
    plain_names = attributes.keys() - fields
    later_options = set().union(*map(_later_options, kind.__mro__[1:]))
    for name in plain_names & later_options:
        setattr(kind, name, OwnName(attributes[name]))

    for name in sorted(plain_names - later_options):
        notify(
            f"{kind.__name__}.{name} is ignored: an attribute of the class does not set the "
            f"game's option. Pass it when you make the game: {kind.__name__}({name}=...)."
        )
    hiding_names = (plain_names | (fields - _CAN_BE_REDECLARED)) & later_options
    for name in sorted(hiding_names):
        notify(
            f"{kind.__name__}.{name} hides the game's option of that name, so the library "
            f"ignores {name}=. To set the option, remove {name} from the class and pass it when "
            f"you make the game: {kind.__name__}({name}=...). If it means something else, "
            "rename it."
        )


def built_in(game: Any, name: str) -> Any:
    """Read an option as the class that first declared it means it.

    A subclass may declare a field, a method or an attribute of the same name. The name then has
    the subclass's own meaning, so the option counts as not given.

    :param game: The game whose option to read.
    :param name: The option's name.
    :returns: The option's value; or its first default, if a subclass has taken the name.
    """
    is_taken, first_default = _look_up_option(type(game), name)  # type: ignore[arg-type]
    if is_taken:
        return first_default
    return getattr(game, name)


def is_hidden(kind: type, field: "attrs.Attribute[Any]") -> bool:
    """Whether a field's value is discarded, because a subclass has an attribute of its name."""
    return "later" in field.metadata and _has_own_attribute(kind, field.name)


@lru_cache(256)
def _look_up_option(game_class: type, name: str) -> tuple[bool, Any]:
    """Whether a subclass has taken an option's name, and the option's first default."""
    declarations = []
    for kind in game_class.__mro__:
        fields = _declared_fields(kind)
        if name in fields:
            declarations.append(fields[name])
    is_taken = len(declarations) > 1 or _has_own_attribute(game_class, name)
    return is_taken, declarations[-1].default


def _has_own_attribute(kind: type, name: str) -> bool:
    return any(type(vars(base).get(name)) is OwnName for base in kind.__mro__)


def _declared_fields(kind: type) -> dict[str, "attrs.Attribute[Any]"]:
    """The attrs fields that a class declares itself, by name."""
    fields = vars(kind).get("__attrs_attrs__", ())
    return {field.name: field for field in fields if not field.inherited}


def _later_options(kind: type) -> set[str]:
    """The names of a class's options, inherited or not, that the first release lacked."""
    fields = getattr(kind, "__attrs_attrs__", ())
    return {field.name for field in fields if "later" in field.metadata}
