"""The errors and the warnings about how a strategy keeps its memory.

In the warnings, ``strategy`` is the strategy's name, and ``where`` names the outside state that it
changed, such as "the global losses". A **trial play** is one that a fast engine or a solver makes
to learn what the strategy does. It belongs to no session.
"""

from typing import Self

from casino.core import CasinoError, Player

_USE_SELF = (
    "Keep its memory in self, and gamble with player.random. "
    "To log, call player.note(label, value), and read results.study().notes."
)
_SORT_THE_SET = "It keeps a set, whose order Python does not promise: loop over sorted(the_set)."


class NeedsTable(CasinoError):
    """The strategy is sound, but only the table can play it."""

    #: The reason alone, without the advice that the message adds.
    cause: str

    @classmethod
    def because(cls, cause: str) -> Self:
        """Make the error from its reason, which is a clause about the strategy."""
        error = cls(
            f'{cause}: it cannot be tabulated or solved, so simulate it with engine="table"'
        )
        error.cause = cause
        return error


class PlaysDiffer(CasinoError):
    """A strategy played one situation in two ways, so it cannot be tabulated.

    :param strategy: The strategy's name.
    :param changed: The name of some outside state that it changed, if it changed any.
    :param has_sets: Whether it keeps a set, whose order may be the cause.
    """

    def __init__(self, strategy: str, changed: str | None, has_sets: bool) -> None:
        # Pickle rebuilds an exception from these arguments, as it must to leave a worker.
        super().__init__(strategy, changed, has_sets)
        self.strategy = strategy
        self._changed = changed
        self._has_sets = has_sets

    def __str__(self) -> str:
        subject = self.strategy
        if self._changed:
            subject += f" changes {self._changed}, and"
        return (
            f"{subject} has played differently in the same situation. {self._advice()} "
            'Or simulate it with engine="table"'
        )

    def as_warning(self) -> str:
        """The warning to give in place of this error, if the run goes to the table."""
        if self._changed:
            return changed_late(self.strategy, self._changed)
        return (
            f"{self.strategy} played differently in the same situation, so it was played at the "
            f"table. {self._advice()}"
        )

    def _advice(self) -> str:
        if self._has_sets and not self._changed:
            return _SORT_THE_SET
        return (
            "A strategy that is tabulated must depend only on its own attributes and the player: "
            f"not on a global, a counter, random or the clock. {_USE_SELF}"
        )


def changed_at_table(strategy: str, where: str) -> str:
    """For a change that was seen before any fast engine played."""
    return (
        f"{strategy} changes {where}, which is not reset between sessions, so only the table can "
        f"play it, in one process. {_USE_SELF}"
    )


def changed_late(strategy: str, where: str) -> str:
    """For a change that was seen only once the run had been tried."""
    return (
        f"{strategy} changes {where}, which is not reset between sessions. That showed only late, "
        "so the run was played again at the table, and it may hold trial plays as well. "
        f"{_USE_SELF}"
    )


def changed_by_trials(strategy: str, where: str) -> str:
    """For a change by a fast engine that the user named, or by a solver."""
    return (
        f"{strategy} changes {where}, which now holds trial plays rather than the sessions. If "
        f"the strategy reads it, this answer is wrong. {_USE_SELF}"
    )


def changed_in_replay(strategy: str, where: str) -> str:
    """For a change that was made while sessions were played a second time."""
    return (
        f"{strategy} changes {where}, which now holds this replay too. If the strategy reads it, "
        f"the replay does not match its run. {_USE_SELF}"
    )


def kept_on_player(strategy: str, name: str) -> str:
    """For a strategy that sets an attribute on its player."""
    warning = f"{strategy} keeps memory in player.{name}, so only the table can play it: use self."
    if hasattr(Player, name):
        warning += f" Until it sets that, hasattr and getattr find the library's own player.{name}."
    return warning


def own_random_source(strategy: str) -> str:
    """For a strategy that has a generator of random numbers among its attributes."""
    return (
        f"{strategy} keeps a random source of its own, which starts again with every session, "
        "so they all draw the same numbers: gamble with player.random."
    )


def not_copied_whole(strategy: str, attribute: str) -> str:
    """For a strategy that keeps a view of its own data, such as a dict's keys."""
    return (
        f"{strategy} cannot be copied whole for each session: its attribute {attribute} is a view "
        "of other data, and the copy's does not follow that data. Make the view inside play, "
        "and do not keep it."
    )
