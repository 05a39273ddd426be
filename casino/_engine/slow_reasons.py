"""Why a run had to work out so many of its steps, and what would help."""

ASKED_FOR = 'engine="table" was asked for. Leave the engine to be chosen, if it can be tabulated.'
TOO_RICH = "its amounts outgrow 64 bits. A table maximum or a larger chip would help."
GAMBLES = "{}, so no play can be looked up. Only more workers would help."
OUTSIDE = "it changes something outside itself. Keep its memory in self."
PLAYS_DIFFER = "it does not always play alike in the same situation."
NO_TREE = (
    'several of its bets vary at once, and the "numpy" engine keeps each combination. '
    "Install the 'fast' extra, and leave the engine to be chosen."
)
OFF_THE_TREE = "some sessions were played at a table, because {}."
_BANKROLL = (
    "it reads its bankroll or equity, so each amount is a situation of its own. Ask "
    "player.has(amount) instead, or use a larger chip."
)
MEMORY = (
    "its memory takes very many values. Cap its counters, keep no running totals, and write "
    "independent bets as a + b, each with its own memory."
)
_LAYOUT = (
    "it reads several stakes or wins in one play, and each combination is a situation of its own. "
    "Read only those that it acts on, or write independent bets as a + b."
)
_MANY_MEMORIES = 500


def of(reads_bankroll: bool, memories: int) -> str:
    """The likeliest cause, from what was seen of a strategy."""
    if reads_bankroll:
        return _BANKROLL
    return MEMORY if memories > _MANY_MEMORIES else _LAYOUT
