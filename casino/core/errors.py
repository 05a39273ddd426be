"""What can go wrong, and why."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import StrEnum, auto
from typing import Any


class CasinoError(Exception):
    """The base of every error that this library raises on purpose."""


class BadValue(CasinoError, ValueError):
    """A die of 7, a negative bankroll, an impossible option. It is also a ``ValueError``."""


class Reason(StrEnum):
    """Why an action was refused. Where several apply, the first is given."""

    #: This house has no bet of that name.
    UNKNOWN_BET = auto()
    #: She has nothing on that bet, or nothing to undo or repeat.
    NO_SUCH_BET = auto()
    #: It is no amount, is not in whole chips, or does not divide into the bet's parts.
    BAD_AMOUNT = auto()
    #: The bet cannot be made or raised now, or she has left.
    WRONG_TIME = auto()
    #: Odds need a flat bet to stand behind.
    NEEDS_BASE_BET = auto()
    #: The whole stake would be too small.
    BELOW_MINIMUM = auto()
    #: The whole stake would be too large.
    ABOVE_MAXIMUM = auto()
    #: She cannot pay for it.
    INSUFFICIENT_FUNDS = auto()
    #: The bet must stay until it is decided.
    CONTRACT_BET = auto()
    #: The bet cannot be called on or off.
    ALWAYS_WORKING = auto()


class BetRefused(CasinoError):
    """The dealer said no, and nothing has changed. Its text is the ``message``."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        #: Why, for a program to act on.
        self.reason = Reason(reason)

    def __str__(self) -> str:
        return str(self.args[1])

    def to_dict(self) -> dict[str, Any]:
        """The reason and the message, ready for ``json.dumps``."""
        return {"reason": self.reason.value, "message": str(self)}


def quote(value: object) -> str:
    """A user's ``value`` as it may stand in an error message: escaped, and short."""
    if isinstance(value, int) and value.bit_length() > 1000:
        return "a number of hundreds of digits"
    try:
        text = repr(value)
    except (RecursionError, ValueError):
        return f"a {type(value).__name__} that is too large to show"
    if "\n" in text or " at 0x" in text:
        return f"<{getattr(value, '__name__', type(value).__name__)}>"
    return text if len(text) <= 60 else text[:57] + "..."


def similar_names(name: object, known: list[str]) -> list[str]:
    """Up to three ``known`` names that are spelt like ``name``, or else contain it as a word."""
    word = quote(name).strip("'\"").lower()
    with_word = [each for each in known if word in each.split()]
    return get_close_matches(word, known, cutoff=0.65) or with_word[:3]


def no_such(thing: str, name: object, known: Iterable[str]) -> str:
    """Say that nothing has this name, and offer the nearest that do."""
    known = list(known)
    message = f"no {thing} is called {quote(name)}"
    if near := similar_names(name, known):
        return f"{message}; did you mean {' or '.join(map(repr, near))}?"
    if 0 < len(known) <= 25:
        return f"{message}; choose from {', '.join(map(repr, known))}"
    return message
