"""The sentences that tell a user why a run was slow, and what would help.

Each completes "... of the events were worked out one by one, since".
"""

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
_LAYOUT = (
    "it reads several stakes or wins in one play, and each combination is a situation of its own. "
    "Read only those that it acts on, or write independent bets as a + b."
)
_MANY_MEMORIES = 500


def likeliest(reads_bankroll: bool, memories: int) -> str:
    """The likeliest cause, given how many different memories the strategy has had."""
    if reads_bankroll:
        return _BANKROLL
    if memories > _MANY_MEMORIES:
        return _MEMORY
    return _LAYOUT
