"""The errors that the library raises, and tools for wording their messages."""

from collections.abc import Iterable
from decimal import Decimal
from difflib import get_close_matches
from enum import StrEnum, auto
from typing import Any

_LONGEST_QUOTE = 60
MOST_CHOICES_LISTED = 25


class CasinoError(Exception):
    """The base of every error that this library raises on purpose."""


class BadValue(CasinoError, ValueError):
    """An impossible value, such as a die of 7 or a negative bankroll. It is a ``ValueError``."""


class Reason(StrEnum):
    """Why an action was refused. Where several apply, the first is given."""

    #: This house has no bet of that name.
    UNKNOWN_BET = auto()
    #: The player has nothing on that bet, or nothing to undo or repeat.
    NO_SUCH_BET = auto()
    #: The amount is no number, is not in whole chips, or does not divide into the bet's parts.
    BAD_AMOUNT = auto()
    #: The bet cannot be made or raised now, or the player has left.
    WRONG_TIME = auto()
    #: Odds need a flat bet to stand behind.
    NEEDS_BASE_BET = auto()
    #: The whole stake would be too small.
    BELOW_MINIMUM = auto()
    #: The whole stake would be too large.
    ABOVE_MAXIMUM = auto()
    #: The player cannot pay for it.
    INSUFFICIENT_FUNDS = auto()
    #: The bet must stay until it is decided.
    CONTRACT_BET = auto()
    #: The bet cannot be called on or off.
    ALWAYS_WORKING = auto()


class BetRefused(CasinoError):
    """The dealer refused an action, and nothing has changed.

    :param reason: Why, for a program to act on.
    :param message: Why, for a person to read. It is the error's text.
    :param shortfall: The money that is lacking, if that is the reason.
    """

    #: For :attr:`Reason.INSUFFICIENT_FUNDS`, how much more the player needs in hand to pay for the
    #: whole action. For any other reason it is ``None``.
    shortfall: Decimal | None = None

    def __init__(self, reason: Reason, message: str, *, shortfall: Decimal | None = None) -> None:
        super().__init__(reason, message)
        #: Why, for a program to act on.
        self.reason = Reason(reason)
        if shortfall is not None:
            self.shortfall = shortfall

    def __str__(self) -> str:
        return str(self.args[1])

    def to_dict(self) -> dict[str, Any]:
        """The reason, the message and any :attr:`shortfall`, ready for ``json.dumps``."""
        record = {"reason": self.reason.value, "message": str(self)}
        # A subclass may have its own use for the name.
        if isinstance(self.shortfall, Decimal):
            record["shortfall"] = f"{self.shortfall:f}"
        return record


def quote(value: object) -> str:
    """A user's ``value`` as it may stand in an error message: escaped, and short."""
    if isinstance(value, int) and value.bit_length() > 1000:
        return "a number of hundreds of digits"
    type_name = type(value).__name__
    try:
        text = repr(value)
    except (RecursionError, ValueError):
        return f"a {type_name} that is too large to show"
    # Several lines, or a memory address, would only be noise in a message.
    if "\n" in text or " at 0x" in text:
        name = getattr(value, "__name__", type_name)
        return f"<{name}>"
    if len(text) > _LONGEST_QUOTE:
        return text[: _LONGEST_QUOTE - len("...")] + "..."
    return text


def no_such(thing: str, name: object, known: Iterable[str]) -> str:
    """A message that no ``thing`` has this ``name``, which offers the nearest ``known`` names."""
    known = list(known)
    message = f"no {thing} is called {quote(name)}"
    suggestions = similar_names(name, known)
    if suggestions:
        return f"{message}; did you mean {' or '.join(map(repr, suggestions))}?"
    if 0 < len(known) <= MOST_CHOICES_LISTED:
        return f"{message}; choose from {', '.join(map(repr, known))}"
    return message


def similar_names(name: object, known: list[str]) -> list[str]:
    """Up to three ``known`` names that are spelt like ``name``, or else have it as a word."""
    word = quote(name).strip("'\"").lower()
    similar = get_close_matches(word, known, cutoff=0.65)
    if similar:
        return similar
    containing_it = [each for each in known if word in each.split()]
    return containing_it[:3]
