"""A subclass of a game keeps its own method or attribute, where a later option has that name.

Such an option, which the first release lacked, says so: ``metadata={"later": True}``.
"""

from typing import Any

import attrs


class OwnName:
    """The subclass's own, which ``__init__`` would otherwise overwrite with the option."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __get__(self, game: object, kind: type | None = None) -> Any:
        bind = getattr(type(self.value), "__get__", None)
        return self.value if bind is None else bind(self.value, game, kind)

    def __set__(self, game: object, option: object) -> None:
        pass


def note(kind: type) -> None:
    """As a class is made. attrs then makes it again, and drops what it takes for a field."""
    if "_own_names" not in vars(kind):
        later = {each.name for each in attrs.fields(kind) if "later" in each.metadata}
        own = {name: vars(kind)[name] for name in later & vars(kind).keys()}
        type.__setattr__(kind, "_own_names", own)


def protect(game_class: type) -> None:
    """Before a game is made: by then it is known which of the names are fields."""
    for kind in game_class.__mro__:
        fields = {each.name for each in vars(kind).get("__attrs_attrs__", ()) if not each.inherited}
        for name, value in vars(kind).get("_own_names", {}).items():
            if name not in fields and not is_own(kind, name):
                setattr(kind, name, OwnName(value))


def is_own(kind: type, name: str) -> bool:
    return any(type(vars(each).get(name)) is OwnName for each in kind.__mro__)
