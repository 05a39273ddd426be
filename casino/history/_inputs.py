"""Checking the events that a caller passes in: a log, a list, an array, a Series or a mapping.

NumPy and pandas objects are recognised by their attributes, so that neither library is imported.

Several functions take a ``check``. It converts one item to the game's event, or raises
``BadValue`` if the item is not one.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from numbers import Real
from os import PathLike
from typing import Any

from casino.core.errors import BadValue, quote
from casino.craps.throws import face
from casino.history._reading.events import FileLog, TallyLog, in_batches
from casino.history._reading.notation import is_count_name
from casino.history.log import Event
from casino.history.rolls import Roll

# How many labels of a Series are examined to see whether they run 0, 1, 2 and so on.
_LABELS_EXAMINED = 40


def counts_in(events: Any, check: Callable[[Any], object]) -> Mapping[Any, Any] | None:
    """The count of each event, if ``events`` holds counts. ``None`` if it lists events one by one.

    :raises BadValue: If it is a data frame of counts, or a Series that could be read either way.
    """
    if isinstance(events, TallyLog):
        return events.counts
    if isinstance(events, Mapping):
        return events
    column_names = getattr(events, "columns", ())
    if any(is_count_name(str(name)) for name in column_names):
        raise BadValue("this table is a tally; give its counts as a dict, by event")
    is_series = getattr(events, "ndim", 0) == 1 and hasattr(events, "to_dict")
    if is_series:
        return _counts_in_series(events, check)
    return None


def _counts_in_series(series: Any, check: Callable[[Any], object]) -> Mapping[Any, Any] | None:
    """The index of a pandas Series may be row numbers, or the events that the Series counts."""
    labels = series.index
    if not labels.is_unique:
        return None
    # value_counts() calls its result "count", or "proportion" if it is normalised.
    if series.name == "proportion" or is_count_name(str(series.name)):
        return dict(series.items())

    first_labels = list(labels[:_LABELS_EXAMINED])
    are_row_numbers = labels.name is None and first_labels == list(range(len(first_labels)))
    if not are_row_numbers and _are_events(labels, check):
        raise BadValue(
            "this Series could be a tally by its index, or events one by one; give its "
            ".to_dict() or its .to_list()"
        )
    return None


def _are_events(labels: Iterable[Any], check: Callable[[Any], object]) -> bool:
    try:
        for label in labels:
            check(plain_value(label))
    except BadValue:
        return False
    return True


def checked_batches(events: Any, check: Callable[[Any], Event]) -> Iterator[list[Event]]:
    """Yield ``check(event)`` for each event, in order, many to a list.

    :raises BadValue: If a check fails. The message gives the event's number, or its line in a file.
    """
    if isinstance(events, FileLog):
        return events.batches(check)
    return in_batches(_each_checked(events, check))


def _each_checked(events: Any, check: Callable[[Any], Event]) -> Iterator[Event]:
    # A likely mistake is to pass the path of a log in place of its events.
    is_path = isinstance(events, str | bytes | PathLike)
    is_scalar = getattr(events, "ndim", 1) == 0
    if is_path or is_scalar or not isinstance(events, Iterable):
        raise BadValue(f"give the events, as read_rolls or read_spins does, not {quote(events)}")

    # A log repeats a few events many times, so each distinct event is checked only once.
    cache: dict[tuple[type, object], Event] = {}
    for number, event in enumerate(_items_of(events), 1):
        # The key includes the type, because True equals 1 but is not an event.
        key = (type(event), event)
        try:
            checked = cache[key]
        except (KeyError, TypeError):
            try:
                checked = check(plain_value(event))
            except BadValue as problem:
                raise BadValue(f"event {number:,}: {problem}") from None
            # An unhashable event, such as an array of two faces, cannot be cached.
            with suppress(TypeError):
                cache[key] = checked
        yield checked


def roll_of(event: object) -> Roll:
    """The check for craps: convert a total, a pair of faces or a ``Roll`` to a valid ``Roll``."""
    roll = event
    if type(event) is int:
        roll = Roll(event, None)
    elif type(event) is tuple and len(event) == 2:
        roll = Roll(face(event[0]) + face(event[1]), event)

    match roll:
        case Roll(total, None) if total in range(2, 13):
            return Roll(int(total), None)
        case Roll(total, (first, second)) if face(first) + face(second) == total:
            return Roll(int(total), (int(first), int(second)))
    raise BadValue(f"{quote(event)} is not a Roll that two dice can make")


def plain_value(value: Any) -> Any:
    """Convert a NumPy value to a built-in one, a pair to a tuple, and a whole float to an int."""
    shape = getattr(value, "shape", None)
    if type(value) is tuple or shape == (2,):
        return tuple(map(plain_value, value))
    if shape == ():
        value = value.item()
    is_whole = isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0
    return int(value) if is_whole else value


def _items_of(events: Any) -> Any:
    """The rows of a two-dimensional array or a data frame. Anything else is returned as it is.

    A row of one cell becomes that cell, and a wider row becomes a tuple.
    """
    if getattr(events, "ndim", 1) != 2:
        return events
    if hasattr(events, "to_numpy"):
        events = events.to_numpy()
    return (row[0] if len(row) == 1 else tuple(row) for row in events.tolist())
