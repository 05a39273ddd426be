"""Storage for what the rules have answered so far, with a limit on its size."""

from collections.abc import Hashable
from typing import Any, TypeVar

T = TypeVar("T")

# Up to some forty megabytes. With much less, Three Point Molly forgets what it soon needs again.
_MOST_REMEMBERED = 150_000


class Memo:
    """One game's caches. They are plain dicts, so that a look-up costs no call.

    Every answer goes in through :meth:`store`. At the limit, all the caches are emptied together.
    """

    def __init__(self) -> None:
        #: The shared object for each wager and for each state.
        self.wagers: dict[Hashable, Any] = {}
        self.phases: dict[Hashable, Any] = {}
        #: What each name, order and phrase of a player means.
        self.names: dict[Hashable, Any] = {}
        self.spreads: dict[Hashable, Any] = {}
        self.orders: dict[Hashable, Any] = {}
        self.phrases: dict[Hashable, Any] = {}
        #: What to say of a name that no bet answers to.
        self.misnomers: dict[Hashable, Any] = {}
        #: The limits of a bet, by its name, the state and the stake on its base.
        self.ranges: dict[Hashable, Any] = {}
        #: What ``player.bets`` shows for some wagers.
        self.stakes: dict[Hashable, Any] = {}
        #: Money, by its number of chips.
        self.amounts: dict[int, Any] = {}
        self._in_use: list[dict[Any, Any]] = []
        self._count = 0

    def store(self, cache: dict[Any, Any], question: Hashable, answer: T) -> T:
        """Put an answer in a cache, which may be one of those above or any other."""
        self._count += 1
        if self._count > _MOST_REMEMBERED:
            self._empty()
        if not cache:
            self._in_use.append(cache)
        cache[question] = answer
        return answer

    def _empty(self) -> None:
        in_use = self._in_use
        self._in_use = []
        self._count = 0
        for cache in in_use:
            cache.clear()
