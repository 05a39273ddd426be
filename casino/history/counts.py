"""How often each event came: from a tally in a file, a log, an array or a mapping."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from numbers import Real
from os import PathLike
from pprint import pformat
from typing import Any

from casino import craps
from casino.core import Game
from casino.core.errors import BadValue, quote
from casino.core.game import require_game
from casino.core.money import whole
from casino.craps.throws import face
from casino.history._reading.file_log import FileLog
from casino.history._reading.names import is_count_name
from casino.history._reading.options import Options, Renames
from casino.history._reading.reader import Reader
from casino.history._reading.tally_log import TallyLog
from casino.history.log import Event, Log
from casino.history.named import name_of, names_reader, spins_pockets
from casino.history.rolls import ROLLS, Roll
from casino.history.spins import SPINS

_MOST_COUNTED = 10**15


class Counts(Counter[Any]):
    """A tally from a file: a ``Counter`` in which a total may be looked up as a number."""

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
    """The counts in a tally, for :func:`fairness`.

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
    require_game(game)
    if isinstance(game, craps.Game):
        return ROLLS
    return SPINS if spins_pockets(game) else names_reader(game)


def tally(game: Game, events: Iterable[Any]) -> Counter[Any]:
    """How often each event came: by :class:`Roll` for craps, and otherwise by name."""
    require_game(game)
    check = roll_of if isinstance(game, craps.Game) else partial(name_of, game)
    counts: Counter[Any] = Counter()
    if isinstance(events, FileLog):
        events.count_plain_blocks(check, counts)
    if (given := counts_in(events, check)) is None:
        counts.update(each_checked(events, check))
    else:
        for key, times in given.items():
            count = whole(_plain(times), f"the count of {quote(key)}")
            if count > _MOST_COUNTED:
                raise BadValue(f"the count of {quote(key)} is over {_MOST_COUNTED:,}")
            if count:
                written = isinstance(key, str) and check is roll_of
                counts[check((written and ROLLS.notation.event(key)) or _plain(key))] += count
    if not counts:
        raise BadValue("there are no events to test")
    return counts


def counts_in(events: Any, check: Callable[[Any], object]) -> Mapping[Any, Any] | None:
    """The counts, if these are counts and not events."""
    if isinstance(events, TallyLog):
        return events.counts
    if isinstance(events, Mapping):
        return events
    if any(is_count_name(str(name)) for name in getattr(events, "columns", ())):
        raise BadValue("this table is a tally; give its counts as a dict, by event")
    if getattr(events, "ndim", 0) != 1 or not hasattr(events, "to_dict"):
        return None
    # It is a pandas Series, whose index may be row numbers or the events that it counts.
    labels = events.index
    if not labels.is_unique:
        return None
    if events.name == "proportion" or is_count_name(str(events.name)):
        return dict(events.items())
    numbered = labels.name is None and list(labels[:40]) == list(range(min(len(labels), 40)))
    if not numbered and _are_events(labels, check):
        raise BadValue(
            "this Series could be a tally by its index, or events one by one; give its "
            ".to_dict() or its .to_list()"
        )
    return None


def _are_events(labels: Iterable[Any], check: Callable[[Any], object]) -> bool:
    try:
        for label in labels:
            check(_plain(label))
    except BadValue:
        return False
    return True


def each_checked(events: Any, check: Callable[[Any], Event]) -> Iterator[Event]:
    """What ``check`` makes of each event. A fault is placed by its line, if it is in a file."""
    # A path is the likely slip.
    no_list = isinstance(events, str | bytes | PathLike) or getattr(events, "ndim", 1) == 0
    if no_list or not isinstance(events, Iterable):
        raise BadValue(f"give the events, as read_rolls or read_spins does, not {quote(events)}")
    known: dict[tuple[type, object], Event] = {}
    for number, event in enumerate(_unpacked(events), 1):
        key = type(event), event
        try:
            checked = known[key]
        except (KeyError, TypeError):
            try:
                checked = check(_plain(event))
            except BadValue as problem:
                if isinstance(events, FileLog):
                    raise events.fault(problem) from None
                raise BadValue(f"event {number:,}: {problem}") from None
            with suppress(TypeError):
                known[key] = checked
        yield checked


def roll_of(event: object) -> Roll:
    """The roll that a total, a pair of faces or a ``Roll`` stands for."""
    if type(event) is tuple and len(event) == 2:
        event = Roll(face(event[0]) + face(event[1]), event)
    match Roll(event, None) if type(event) is int else event:
        case Roll(total, None) if total in range(2, 13):
            return Roll(int(total), None)
        case Roll(total, (first, second)) if face(first) + face(second) == total:
            return Roll(int(total), (int(first), int(second)))
    raise BadValue(f"{quote(event)} is not a Roll that two dice can make")


def _unpacked(events: Any) -> Any:
    """The rows of an array or a data frame as tuples; anything else as it is."""
    if getattr(events, "ndim", 1) != 2:
        return events
    rows = (events.to_numpy() if hasattr(events, "to_numpy") else events).tolist()
    return (row[0] if len(row) == 1 else tuple(row) for row in rows)


def _plain(value: Any) -> Any:
    """Python's own for one of NumPy's values, and an integer for a float that is whole."""
    if type(value) is tuple or getattr(value, "shape", None) == (2,):
        return tuple(map(_plain, value))
    if getattr(value, "shape", None) == ():
        value = value.item()
    is_whole = isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0
    return int(value) if is_whole else value
