"""The sentences that tell a user why a run was slow, and what would help.

Each completes "... of the events were worked out one by one, since".
"""

from collections.abc import Collection
from typing import NamedTuple

from casino.core import Game
from casino.core._dealer.scorecard import Count
from casino.core.game import has_hands

ASKED_FOR = 'engine="table" was asked for. Leave the engine to be chosen, if it can be tabulated.'
TOO_RICH = "its amounts outgrow 64 bits. A table maximum or a larger chip would help."
#: The blank is the cause of a ``NeedsTable``.
NEEDS_TABLE = "{}, so no play can be looked up. Only more workers would help."
OUTSIDE = "it changes something outside itself. Keep its memory in self."
PLAYS_DIFFER = "it does not always play alike in the same situation."
NO_TREE = (
    'several of its bets vary at once, and the "numpy" engine keeps each combination. '
    "Install the 'fast' extra, and leave the engine to be chosen."
)
#: The blank is why the tree could not finish a session.
OFF_THE_TREE = "some sessions were played at a table, because {}."

_BANKROLL = (
    "it reads its bankroll or equity, so each amount is a situation of its own. Ask "
    "player.has(amount) instead, or use a larger chip."
)
_MEMORY = (
    "its memory takes very many values. Cap its counters, keep no running totals, and write "
    "independent bets as a + b, each with its own memory."
)
_UNCAPPED = (
    "it asks for player.{0.member}({0.name!r}) with no limit, so each value is a situation of its "
    "own. Add up_to=, with the largest value that it acts on."
)
_AMOUNT = (
    "it reads player.{}, so each amount is a situation of its own. Read it last, and only in the "
    "plays that act on it, such as after a win."
)
_COUNTS = (
    "it reads several counts, and each combination is a situation of its own. Read only those that "
    "it acts on, lower their up_to=, or write independent bets as a + b."
)
_LAYOUT = (
    "it reads several stakes or wins in one play, and each combination is a situation of its own. "
    "Read only those that it acts on, or write independent bets as a + b."
)

# An engine sees what a strategy reads, but not what for. So each of these hints is conditional.
_IF_IT_STORES_MONEY = (
    "If it stores its starting amount or its highest, ask player.net or player.behind instead."
)
_IF_IT_ADDS_UP_A_HAND = (
    "If it adds up wins, ask player.hand_net or player.hits(bet, up_to=) for this hand, or "
    "player.net for the session."
)
_IF_IT_ADDS_UP = "If it adds up wins, ask player.net or player.behind instead."
_IF_IT_FOLLOWS_EVENTS = (
    "If it counts from past events, ask player.misses(bet, up_to=) or player.streak(bet, up_to=) "
    "instead."
)

_MANY_MEMORIES = 30


class Observed(NamedTuple):
    """What a fast engine has seen a strategy do."""

    #: How many different memories it has had.
    memories: int
    #: Whether it has read the exact amount of its cash or its equity.
    reads_bankroll: bool
    #: Whether it has asked what an event did to its bets.
    reads_settlements: bool
    #: Whether it has asked what the last event was.
    reads_events: bool
    #: All that it has asked of the scorecard.
    scorecard: Collection[Count]


def likeliest(game: Game, observed: Observed) -> str:
    """The likeliest cause of a fast engine's misses."""
    has_many_memories = observed.memories > _MANY_MEMORIES
    counts = [count for count in observed.scorecard if count.name is not None]
    amounts = {count.member for count in observed.scorecard if count.name is None}

    if observed.reads_bankroll:
        if has_many_memories:
            return f"{_BANKROLL} {_IF_IT_STORES_MONEY}"
        return _BANKROLL
    for count in counts:
        if count.up_to is None:
            return _UNCAPPED.format(count)
    if amounts:
        reason = _AMOUNT.format(" and player.".join(sorted(amounts)))
        if has_many_memories:
            return f"{reason} Also, {_MEMORY}"
        return reason
    if has_many_memories:
        return " ".join([_MEMORY, *_hints_for_memory(game, observed)])
    if len(counts) > 1:
        return _COUNTS
    return _LAYOUT


def _hints_for_memory(game: Game, observed: Observed) -> list[str]:
    """The members of the scorecard that could replace a memory, given what the strategy reads."""
    hints = []
    if observed.reads_events:
        hints.append(_IF_IT_FOLLOWS_EVENTS)
    if observed.reads_settlements:
        if has_hands(game):
            hints.append(_IF_IT_ADDS_UP_A_HAND)
        else:
            hints.append(_IF_IT_ADDS_UP)
    return hints
