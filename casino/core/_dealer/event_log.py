"""A table's past events, from which ``misses`` and ``streak`` can be counted for any bet.

Both count what has come since some last win or last loss. Whatever the bet, that was the last
occurrence of some kind of event. So between one last occurrence and the next, the order does not
matter, and it is enough to know how often each kind came. Compacting the log in that way keeps it
short, however long the table runs.
"""

from collections.abc import Collection, Iterator
from itertools import chain, repeat
from typing import Any, TypeAlias

import attrs

from casino.core.event import RandomEvent

#: The log is compacted after this many events.
COMPACT_EVERY = 10_000
#: The most runs that a log keeps. Craps needs a few thousand. A game whose states never repeat
#: needs one for each event.
MOST_RUNS = 20_000


@attrs.frozen(eq=False)
class Entry:
    """A kind of event: an event, in a state. Entries are shared, and hashed by identity."""

    state: Any
    #: It is ``None`` if a snapshot could not hold it. It then decides no bet.
    event: RandomEvent | None

    def key(self, names_matter: bool) -> tuple[Any, ...]:
        """The entry as a value. Only the name tells apart equal events, such as 1-2 and 2-1."""
        if names_matter and self.event is not None:
            return self.state, self.event, self.event.name
        return self.state, self.event


#: An entry, and how many times it came.
Run: TypeAlias = tuple[Entry, int]


@attrs.define(eq=False)
class EventLog:
    """A table's events. A *mark* is a moment in the log: the number of events before it."""

    #: The compacted events, oldest first.
    runs: tuple[Run, ...] = ()
    #: The mark at which the runs end.
    compacted_at: int = 0
    #: The events since then. This list is never replaced, so a loop may keep it in a variable.
    latest: list[Entry] = attrs.Factory(list)

    def mark(self) -> int:
        """The present moment."""
        return self.compacted_at + len(self.latest)

    def since(self, mark: int) -> list[Run]:
        """The events after a mark, which must be recent or have been given to :meth:`compact`."""
        if mark >= self.compacted_at:
            return [(entry, 1) for entry in self.latest[mark - self.compacted_at :]]
        runs = []
        position = self.mark()
        for entry, times in self._backwards():
            if position <= mark:
                break
            runs.append((entry, times))
            position -= times
        runs.reverse()
        return runs

    def compact(self, marks: Collection[int], *, names_matter: bool) -> None:
        """Shorten the log, so that it serves only for counts that start at one of these marks.

        :param names_matter: Whether a user's code might tell equal events apart.
        """
        # Of the entries that have one key, the latest stands for all.
        by_key: dict[tuple[Any, ...], Entry] = {}
        shared: dict[Entry, Entry] = {}

        # Go back in time. A new stretch starts at each last occurrence, and at each mark.
        position = self.mark()
        earliest = min(marks, default=position)
        stretches: list[dict[Entry, int]] = []
        seen = set()
        for logged, times in self._backwards():
            if position <= earliest:
                break
            entry = shared.get(logged)
            if entry is None:
                entry = by_key.setdefault(logged.key(names_matter), logged)
                shared[logged] = entry
            if entry not in seen or position in marks:
                seen.add(entry)
                stretch: dict[Entry, int] = {}
                stretches.append(stretch)
            stretch[entry] = stretch.get(entry, 0) + times
            position -= times

        latest_first = [run for stretch in stretches for run in stretch.items()]
        self.runs = tuple(reversed(latest_first[:MOST_RUNS]))
        self.compacted_at = self.mark()
        self.latest.clear()

    def copy(self) -> "EventLog":
        """An independent log. Entries never change, so it shares them."""
        return EventLog(self.runs, self.compacted_at, list(self.latest))

    def _backwards(self) -> Iterator[Run]:
        return chain(zip(reversed(self.latest), repeat(1)), reversed(self.runs))

    def __deepcopy__(self, memo: dict[int, Any]) -> "EventLog":
        return self.copy()
