"""Counting how often each event came, and reading a file that holds such counts (a tally)."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from os import PathLike
from pprint import pformat
from typing import Any

from casino import craps
from casino.core import Game
from casino.core.errors import BadValue, quote
from casino.core.game import require_game
from casino.core.money import whole
from casino.history._inputs import checked_batches, counts_in, plain_value, roll_of
from casino.history._reading.notation import Renames
from casino.history._reading.reader import Options, Reader
from casino.history.log import Log
from casino.history.named import events_are_pockets, name_of, names_reader
from casino.history.order import OrderRecord
from casino.history.rolls import ROLLS, Roll
from casino.history.spins import SPINS

_MAX_COUNT = 10**15
_COLOURS = {"red", "black", "green"}


class Counts(Counter[Any]):
    """The result of :func:`read_counts`: a ``Counter`` of events.

    For craps the keys are rolls, but ``counts[7]`` also works. It adds up the rolls of that total.
    """

    #: How the file was read, and what in it was passed over or skipped.
    log: Log[Any]

    def __repr__(self) -> str:
        return f"Counts({pformat(dict(self), indent=1, width=72, sort_dicts=False)})"

    def __missing__(self, total: object) -> int:
        return sum(n for roll, n in self.items() if isinstance(roll, Roll) and roll.total == total)


def read_counts(
    path: str | PathLike[str],
    game: Game,
    *,
    column: str | int | None = None,
    sheet: str | None = None,
    rename: Renames | None = None,
    skip_bad: bool = False,
) -> Counts:
    """Read a tally: a file that says how often each event came. :func:`fairness` can test it.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from casino import craps, history
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "tally.csv")
    ...     _ = path.write_text("Total,Count\\n6,52\\n7,35")
    ...     counts = history.read_counts(path, craps.Game())
    >>> counts[7], counts.total()
    (35, 87)

    :param path: A text, CSV, JSON or .xlsx file, or a pipe; ``"-"`` is standard input.
    :param game: The game whose events were counted.
    :param column: The name or number of the counts' column, where several could hold them.
    :param sheet: The sheet of a workbook, or the key of a JSON list, where there are several.
    :param rename: What the file says, and what that stands for: ``{"37": "00"}``.
    :param skip_bad: Leave out the lines that cannot be read. ``counts.log.skipped`` lists them.
    :returns: A ``Counter``, by :class:`Roll` for craps and otherwise by name. A total may be
        looked up as a number. Its ``log`` is a :class:`Log` that tells how the file was read.
    :raises BadValue: If the file is no tally, a count is not whole, an event is impossible, or the
        counts do not add up to the total that the file gives.
    :raises CasinoError: If the file cannot be opened.
    """
    options = Options(column=column, form="counts", sheet=sheet, rename=rename, skip_bad=skip_bad)
    log = reader_for(game).open(path, options, tallies=True)
    counts = Counts(tally(game, log))
    counts.log = log
    return counts


def reader_for(game: Game) -> Reader:
    """The reader that understands how this game's events are written."""
    require_game(game)
    if isinstance(game, craps.Game):
        return ROLLS
    if events_are_pockets(game):
        return SPINS
    return names_reader(game)


def tally(game: Game, events: Iterable[Any], record: OrderRecord | None = None) -> Counter[Any]:
    """Count how often each event came: by :class:`Roll` for craps, and otherwise by name.

    :param events: The events one by one, or a mapping of events, or of colours, to their counts.
    :param record: Is given the events in order. A tally has no order, and leaves it empty.
    :raises BadValue: If there are no events, or an event or a count is impossible.
    """
    require_game(game)
    check: Callable[[Any], object]
    if isinstance(game, craps.Game):
        check = roll_of
    else:
        check = partial(name_of, game)

    given_counts = counts_in(events, check)
    if given_counts is None:
        record = record or OrderRecord()
        for batch in checked_batches(events, check):
            record.add(batch)
        counts = record.counts()
    elif are_colours(game, given_counts):
        # A count of 0 is kept: no green is not the same as green not written down.
        counts = Counter()
        for name, times in given_counts.items():
            counts[name.lower()] += _count(name, times)
    else:
        counts = _checked_counts(game, given_counts, check)
    if not counts.total():
        raise BadValue("there are no events to test")
    return counts


def are_colours(game: Game, counts: Mapping[Any, Any]) -> bool:
    """Whether these are counts of a wheel's colours, and not of its pockets."""
    return events_are_pockets(game) and all(str(name).lower() in _COLOURS for name in counts)


def _checked_counts(
    game: Game, given: Mapping[Any, Any], check: Callable[[Any], object]
) -> Counter[Any]:
    """Validate a caller's mapping of events to counts. A key whose count is 0 is ignored."""
    counts: Counter[Any] = Counter()
    for key, times in given.items():
        count = _count(key, times)
        if count == 0:
            continue
        event = plain_value(key)
        if isinstance(game, craps.Game) and isinstance(key, str):
            # A roll may be written as in a file: "7" or "3-4". The check refuses other text.
            event = ROLLS.notation.event(key) or event
        counts[check(event)] += count
    return counts


def _count(key: object, times: object) -> int:
    count = whole(plain_value(times), f"the count of {quote(key)}")
    if count > _MAX_COUNT:
        raise BadValue(f"the count of {quote(key)} is over {_MAX_COUNT:,}")
    return count
