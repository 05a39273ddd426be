"""What can be wrong with a strategy's use of memory: the errors, and the words of each warning."""

from typing import Self

from casino.core import CasinoError

_IT_IN_SELF = "Keep its memory in self, and gamble with player.random."
_SORT_IT = "It keeps a set, whose order Python does not promise: loop over sorted(the_set)."


class NeedsTable(CasinoError):
    """The strategy is sound, but only the table can play it."""

    #: Why, without the advice.
    cause: str

    @classmethod
    def because(cls, cause: str) -> Self:
        error = cls(
            f'{cause}: it cannot be tabulated or solved, so simulate it with engine="table"'
        )
        error.cause = cause
        return error


class PlaysDiffer(CasinoError):
    """A play came out otherwise when it was made again, or at the table."""

    def __init__(self, strategy: str, changed: str | None, has_sets: bool) -> None:
        super().__init__(strategy, changed, has_sets)
        self.strategy = strategy
        self._changed = changed
        self._has_sets = has_sets

    def __str__(self) -> str:
        cause = f"changes {self._changed}, and has" if self._changed else "has"
        return (
            f"{self.strategy} {cause} played differently in the same situation. {self._advice()} "
            'Or simulate it with engine="table"'
        )

    def as_warning(self) -> str:
        """For a run that went to the table instead."""
        if self._changed:
            return changed_late(self.strategy, self._changed)
        return (
            f"{self.strategy} played differently in the same situation, so it was played at the "
            f"table. {self._advice()}"
        )

    def _advice(self) -> str:
        if self._has_sets and not self._changed:
            return _SORT_IT
        return (
            "A strategy that is tabulated must depend only on its own attributes and the player: "
            f"not on a global, a counter, random or the clock. {_IT_IN_SELF}"
        )


def changed_at_table(strategy: str, where: str) -> str:
    return (
        f"{strategy} changes {where}, which is not reset between sessions, so only the table can "
        f"play it, in one process. {_IT_IN_SELF}"
    )


def changed_late(strategy: str, where: str) -> str:
    return (
        f"{strategy} changes {where}, which is not reset between sessions. That showed only late, "
        "so the run was played again at the table, and it may hold trial plays as well. "
        f"{_IT_IN_SELF}"
    )


def changed_by_trials(strategy: str, where: str) -> str:
    return (
        f"{strategy} changes {where}, which now holds trial plays rather than the sessions. If "
        f"the strategy reads it, this answer is wrong. {_IT_IN_SELF}"
    )


def changed_in_replay(strategy: str, where: str) -> str:
    return (
        f"{strategy} changes {where}, which now holds this replay too. If the strategy reads it, "
        f"the replay does not match its run. {_IT_IN_SELF}"
    )


def kept_on_player(strategy: str, name: str) -> str:
    return f"{strategy} keeps memory in player.{name}, so only the table can play it: use self."


def own_random_source(strategy: str) -> str:
    return (
        f"{strategy} keeps a random source of its own, which starts again with every session, "
        "so they all draw the same numbers: gamble with player.random."
    )


def not_copied_whole(strategy: str, attribute: str) -> str:
    return (
        f"{strategy} cannot be copied whole for each session: its attribute {attribute} is a view "
        "of other data, and the copy's does not follow that data. Make the view inside play, "
        "and do not keep it."
    )
