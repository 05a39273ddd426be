"""Suggesting options for a file that was refused. Each is tried on the file first."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from casino.core.errors import BadValue
from casino.history._reading.notation import are_row_numbers
from casino.history._reading.options import Options
from casino.history._reading.refusal import Refusal
from casino.history._reading.source import Source
from casino.history._reading.tally_log import TallyLog
from casino.history._reading.tally_tables import Sure
from casino.history.log import Log

Change = dict[str, Any]
#: Opens the file again, with some options changed.
Attempt = Callable[[Change], Log[Any]]

#: How many events an option must read before it is advised.
_EVENTS_TO_TRY = 5000
_MOST_CANDIDATES = 20
_MOST_SUGGESTIONS = 4
# What people write for 00 where it would be turned into 0. Any other word is probably a typo.
_DOUBLE_ZERO = ("-1", "37", "38", "99", "100", "-0", "0-0", "0/0", "oo", "dz", "zz", "d0", "dbl0")
# A file may have two faults, and need a second option beside the first.
_SECOND_OPTIONS: dict[str, list[Change]] = {
    "column": [{"form": "totals"}, {"skip_bad": True}],
    "one column": [{"skip_bad": True}],
    "form": [{"skip_bad": True}],
    "totals": [{"skip_bad": True}],
    "rename": [{"skip_bad": True}],
    "events": [{"form": "totals"}, *({"column": n} for n in ("1,2", "2,3", "2", "1"))],
    "sheet": [{"skip_bad": True}, *({"column": str(n)} for n in (1, 2, 3))],
}


def suggest_options(refusal: Refusal, source: Source, options: Options, attempt: Attempt) -> str:
    """The text to append to a refusal: the changes of options with which the file can be read."""
    works = partial(_works, attempt)
    found: list[Change] = []
    for remedy in refusal.remedies:
        changes = list(_changes(remedy, refusal.word, source, options))
        for extra in [{}, *_SECOND_OPTIONS.get(remedy, [])]:
            if remedy == "column" and "skip_bad" in extra and "skip_bad" in refusal.remedies:
                continue
            tried = (change | extra for change in changes)
            if working := list(islice(filter(works, tried), _MOST_SUGGESTIONS)):
                found += working
                break
    named = [" with ".join(map(_as_argument, each, each.values())) for each in found]
    advice = f"; give {', or '.join(named)}" if named else ""
    if options.form != "counts" and works({"form": "counts"}):
        advice += "; as a tally, history.read_counts reads it"
    return advice


def _changes(remedy: str, word: str, source: Source, options: Options) -> Iterator[Change]:
    """The changes of options to try for one remedy. ``word`` is the text that was not read."""
    match remedy:
        case "column" | "one column":
            sheet = source.sheets[source.choose(options.sheet)]
            widest = max(
                row.width
                for delimited in sheet.by_delimiter
                for row in delimited.head[:_MOST_CANDIDATES]
            )
            # One line, or very long ones, are a list and have no columns.
            last = min(widest, _MOST_CANDIDATES) if widest < 200 and len(sheet.head) > 1 else 0
            if remedy == "column":
                yield from ({"column": f"{n},{n + 1}"} for n in range(1, last))
            yield from ({"column": str(n)} for n in range(1, last + 1))
        case "all":
            yield {"column": "all"}
        case "form":
            yield from ({"form": "totals"}, {"form": "faces"})
        case "totals" | "events":
            yield {"form": remedy}
        case "sheet":
            yield from ({"sheet": name} for name in islice(source.sheets, _MOST_CANDIDATES))
        case "rename" if word.lower() in _DOUBLE_ZERO:
            yield {"rename": {**(options.rename or {}), word: "00"}}
        case "skip_bad":
            yield {"skip_bad": True}
        case _ if remedy.startswith("column "):
            yield {"column": remedy.removeprefix("column ")}


def _works(attempt: Attempt, change: Change) -> bool:
    """Whether the file can be read with this change, and mostly without skipping."""
    try:
        log = attempt(change)
        events = list(islice(log, _EVENTS_TO_TRY))
    except BadValue:
        return False
    if isinstance(log, TallyLog):
        # Nearly any few rows of numbers would pass for a tally, if that were asked for.
        return change != {"form": "counts"} or len(log.counts) > 4 or log.sure > Sure.IF_TOLD
    if len(events) > 2 and any(are_row_numbers([*map(str, each)]) for each in (events, events[:4])):
        return False  # Row numbers were read as events.
    return len(log.skipped) <= log.count


def _as_argument(option: str, value: object) -> str:
    """An option as a caller would type it: ``column="2"``."""
    return f"{option}={value if value is True else json.dumps(value, ensure_ascii=False)}"
