"""The caches of one game's answers, with a limit on their total size."""

from collections.abc import Hashable
from typing import Any, TypeVar

T = TypeVar("T")

# This many entries take up to about 40 MB. With far fewer, a strategy with many layouts, such as
# Three Point Molly, loses entries that it soon needs again.
_MOST_REMEMBERED = 150_000


class Memo:
    """One game's caches. They are plain dicts, so that a look-up costs no call.

    Every answer goes in through :meth:`store`. At the limit, all the caches are emptied together.
    """

    def __init__(self) -> None:
        #: The shared object for each wager.
        self.wagers: dict[Hashable, Any] = {}
        #: What becomes of a wager, by the wager and its bet's decision.
        self.fates: dict[Hashable, Any] = {}
        #: The cache for each state of the game.
        self.state_caches: dict[Hashable, Any] = {}
        #: The canonical name for each spelling of a bet's name.
        self.names: dict[Hashable, Any] = {}
        #: The bets that each name stands for.
        self.spreads: dict[Hashable, Any] = {}
        #: The order for each request to bet, keep or press.
        self.orders: dict[Hashable, Any] = {}
        #: The instructions in each phrase of table talk.
        self.phrases: dict[Hashable, Any] = {}
        #: The warning, if any, for each unknown name that was looked up in ``player.bets``.
        self.name_warnings: dict[Hashable, Any] = {}
        #: The limits of a bet, by its name, the state and the stake on its base.
        self.ranges: dict[Hashable, Any] = {}
        #: What ``player.bets`` shows for some wagers.
        self.stakes: dict[Hashable, Any] = {}
        #: Money, by its number of chips.
        self.amounts: dict[int, Any] = {}
        # The caches that hold something, and how many entries they have been given in all.
        self._in_use: list[dict[Any, Any]] = []
        self._count = 0

    def store(self, cache: dict[Any, Any], question: Hashable, answer: T) -> T:
        """Put an answer in a cache, which may be one of those above or any other. Returns it."""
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
