"""The rules of a player's scorecard: how one event changes each count. Pure functions.

Every count starts at 0. A count may be capped after each event, or only when it is read: the
result is the same. So a fast engine need store only the capped count.
"""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import Any, NamedTuple

from casino.core._dealer.caches import EventCache
from casino.core._dealer.layout import Ruling
from casino.core._rules.spread import Spread
from casino.core.bet import Result
from casino.core.errors import CasinoError


class Member(StrEnum):
    """A member of ``Player`` that gives a count."""

    NET = auto()
    BEHIND = auto()
    HAND_NET = auto()
    HITS = auto()
    MISSES = auto()
    STREAK = auto()


class Count(NamedTuple):
    """One count that a strategy may ask for. Those with no name are counts of chips."""

    member: Member
    #: The canonical name of the bet or the spread, if the member takes one.
    name: str | None = None
    up_to: int | None = None


NET = Count(Member.NET)
BEHIND = Count(Member.BEHIND)
HAND_NET = Count(Member.HAND_NET)


class NoHands(CasinoError, AttributeError):
    """A count for this hand, in a game whose hands are single events.

    It is an ``AttributeError`` so that ``hasattr`` and debuggers pass over ``player.hand_net``.
    """


def verdict(cache: EventCache, state: Any, spread: Spread) -> Result | None:
    """What an event does to a new, working bet: ``WIN``, ``LOSE``, or ``None`` for neither.

    A spread wins if any of its bets does, and else loses if any does.
    """
    found = None
    for bet, _ in spread.shares:
        result = cache.result_if_new(state, bet)
        if result is Result.WIN:
            return result
        if result is Result.LOSE:
            found = result
    return found


def is_hit(rulings: Iterable[Ruling], spread: Spread) -> bool:
    """Whether an event with these rulings paid the player on any bet of a spread."""
    return any(name in spread.members for ruling in rulings for name in ruling.won_as)


def next_behind(behind: int, net: int) -> int:
    """How far the player is below her highest, after an event that won her ``net``."""
    return max(behind - net, 0)


def next_hand_net(hand_net: int, net: int, hand_ended: bool) -> int:
    """What the player has won in this hand, after an event that won her ``net``."""
    if hand_ended:
        return 0
    return hand_net + net


def next_hits(hits: int, hit: bool, hand_ended: bool) -> int:
    """The player's wins on a bet in this hand, after an event. :func:`is_hit` gives ``hit``."""
    if hand_ended:
        return 0
    return hits + hit


def next_misses(misses: int, result: Result | None, times: int = 1) -> int:
    """The events since a bet would have won, after so many with this :func:`verdict`."""
    if result is Result.WIN:
        return 0
    return misses + times


def next_streak(streak: int, result: Result | None, times: int = 1) -> int:
    """A bet's run of wins, or of losses if below 0, after so many with this :func:`verdict`."""
    if result is Result.WIN:
        return max(streak, 0) + times
    if result is Result.LOSE:
        return min(streak, 0) - times
    return streak


#: The rules of the counts that follow from the events alone, whatever the player has bet.
EVENT_RULES = {Member.MISSES: next_misses, Member.STREAK: next_streak}


def capped(count: int, up_to: int | None) -> int:
    """A count, held to a size of ``up_to``. It keeps its sign."""
    if up_to is None or -up_to <= count <= up_to:
        return count
    if count < 0:
        return -up_to
    return up_to
