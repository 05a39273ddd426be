"""The mapping that a player sees as ``player.bets``: the stake on each bet, by name.

A live table and the simulation engines use the same class. An engine also gives it a reader,
to learn which stakes a strategy depends on.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, Protocol

from casino.core import options
from casino.core._dealer.layout import Layout
from casino.core._notices import notify
from casino.core._rules.rulebook import Rulebook
from casino.core.errors import quote
from casino.core.game import ByBet

# What an f-string puts in a bet's name from the game's state: "place 7", or "place None".
_FILLED_IN = re.compile(r"\b(\d+|None)\b")


class Reader(Protocol):
    """An observer that is told what a strategy reads. A name of ``None`` means every bet."""

    def read_name(self, name: str | None) -> None:
        """The strategy has asked whether this bet is up."""

    def read_stake(self, name: str | None) -> None:
        """The strategy has asked how much is on this bet."""


def _reading_names(method: Callable[..., Any]) -> Any:
    """Wrap a method of ``dict`` that reveals which bets are up, so that it tells the reader."""

    def read(stakes: "Stakes", *arguments: object) -> Any:
        if stakes.reader is not None:
            stakes.reader.read_name(None)
        return method(stakes, *arguments)

    return read


def _reading_everything(method: Callable[..., Any]) -> Any:
    """Wrap a method of ``dict`` that reveals every stake, so that it tells the reader."""

    def read(stakes: "Stakes", *arguments: object) -> Any:
        # Another Stakes may be among the arguments, as in bets == earlier_bets.
        for each in (stakes, *arguments):
            if isinstance(each, Stakes) and each.reader is not None:
                each.reader.read_stake(None)
        return method(stakes, *arguments)

    return read


class Stakes(ByBet[Decimal]):
    """A real dict of amounts of money. It tells its ``reader``, if it has one, what is read."""

    __slots__ = ("_book", "_plain", "_quick_names", "reader")

    def __init__(
        self, stakes: Any, book: Rulebook | None = None, reader: Reader | None = None
    ) -> None:
        dict.__init__(self, stakes)
        self.reader = reader
        self._book = book
        # A look-up in a plain dict is several times quicker than one through super().
        self._plain = dict(stakes)
        # The names that need no translating, and that no reader has to be told about.
        self._quick_names = book.bets if book is not None and reader is None else ()

    def __contains__(self, name: Any) -> bool:
        if name not in self._quick_names:
            name = self._canonical(name)
            if self.reader is not None and name is not None:
                self.reader.read_name(name)
        return name in self._plain

    def get(self, name: Any, default: Any = None) -> Any:
        if name not in self._quick_names:
            name = self._canonical(name)
            if self.reader is not None and name is not None:
                self.reader.read_stake(name)
        return self._plain.get(name, default)

    def __getitem__(self, name: str) -> Decimal:
        stake: Decimal | None = self.get(name)
        if stake is None:
            raise KeyError(name)
        return stake

    __iter__ = _reading_names(dict.__iter__)
    __reversed__ = _reading_names(dict.__reversed__)
    __len__ = _reading_names(dict.__len__)
    keys = _reading_names(dict.keys)

    values = _reading_everything(dict.values)
    items = _reading_everything(dict.items)
    copy = _reading_everything(dict.copy)
    __eq__ = _reading_everything(dict.__eq__)
    __ne__ = _reading_everything(dict.__ne__)
    __or__ = _reading_everything(dict.__or__)
    __ror__ = _reading_everything(dict.__ror__)
    # Defining __eq__ would otherwise make the class unhashable.
    __hash__ = ByBet.__hash__  # type: ignore[assignment]

    def _canonical(self, name: object) -> Any:
        if self._book is None:
            return name
        return _offered_name(self._book, name)

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy or a pickle is a plain ByBet, with no reader.
        game = None if self._book is None else self._book.game
        return ByBet, (dict(self.items()), game)


def stakes_of(book: Rulebook, wagers: Layout) -> Stakes:
    """The stakes of these wagers, in canonical order. The result is cached."""
    key = tuple(wagers.values())
    known: Stakes | None = book.memo.stakes.get(key)
    if known is not None:
        return known
    names = sorted(wagers, key=book.order.__getitem__)
    stakes = Stakes({name: book.money(wagers[name].stake) for name in names}, book)
    return book.memo.store(book.memo.stakes, key, stakes)


def _offered_name(book: Rulebook, name: object) -> str | None:
    """The canonical name of the bet on offer that ``name`` means, or ``None``.

    A name that looks like a mistake also gets a warning.
    """
    canonical = book.canonical(name)
    if canonical is not None:
        return canonical if canonical in book.bets else None
    # None and "" are what a strategy holds before it has chosen a bet.
    if name is not None and name != "":
        warnings = book.memo.name_warnings
        if name not in warnings:
            book.memo.store(warnings, name, _warning_for(book, name))
        warning = warnings.get(name)
        if warning:
            notify(warning)
    return None


def _warning_for(book: Rulebook, name: object) -> str | None:
    """Why an unknown name can never be in ``player.bets``; ``None`` if it is fair to ask."""
    if not isinstance(name, str):
        example = next(iter(book.bets))
        return f"A number is never in player.bets: give the bet's name, such as {example!r}."

    never = f"{quote(name)} is never in player.bets"
    spread = book.spread_named(name)
    if spread:
        example = next(iter(book.shares[spread]))
        return (
            f"{never}, since it is a spread: ask for one of its bets, such as "
            f"{example!r}, or let player.keep({spread!r}, amount) do it."
        )

    # A real family with another number is an ordinary test, as in f"place {total}".
    if _FILLED_IN.search(name):
        words = options.words(_FILLED_IN.sub("", name))
        if not words or any(words == options.words(family) for family in book.families):
            return None
    return f"{never}: {book.unknown(name)}"
