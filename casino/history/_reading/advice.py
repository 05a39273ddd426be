"""Ways out of a refusal. An option is named only after it has been tried on the file."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from casino.core.errors import BadValue

Change = dict[str, Any]

_MOST_NAMED = 4
# What people write where a 00 would be lost. Any other word is more likely a slip.
_DOUBLE_ZERO = ("-1", "37", "38", "99", "100", "-0", "0-0", "0/0", "oo", "dz", "zz", "d0", "dbl0")


class Refusal(BadValue):
    """``ways`` are the options that might help, and ``word`` is one that might stand for 00."""

    def __init__(self, message: str, *ways: str, word: str = "") -> None:
        super().__init__(message)
        self.ways = ways
        self.word = word


def advised(
    refusal: Refusal, sheets: Sequence[str], width: int, works: Callable[[Change], bool]
) -> BadValue:
    """The refusal as the user sees it, with each change of options that ``works``.

    ``sheets`` and the first ``width`` columns are there to be tried.
    """
    found: list[Change] = []
    for way in dict.fromkeys(refusal.ways):
        changes = list(_changes(way, refusal.word, sheets, width))
        # A file may have two faults, and need a second option beside the first.
        for extra in _SECOND_OPTIONS.get(way, [{}]):
            if way == "column" and "skip_bad" in extra and "skip_bad" in refusal.ways:
                continue
            tried = (change | extra for change in changes)
            if working := list(islice(filter(works, tried), _MOST_NAMED)):
                found += working
                break
    named = [" with ".join(map(_spelt, each, each.values())) for each in found]
    advice = f"; give {', or '.join(named)}" if named else ""
    if works({"form": "counts"}):
        advice += "; as a tally, history.read_counts reads it"
    return BadValue(f"{refusal}{advice}")


_SECOND_OPTIONS: dict[str, list[Change]] = {
    "column": [{}, {"form": "totals"}, {"skip_bad": True}],
    "form": [{}, {"skip_bad": True}],
    "totals": [{}, {"skip_bad": True}],
    "rename": [{}, {"skip_bad": True}],
    "events": [{}, {"form": "totals"}, *({"column": n} for n in ("1,2", "2,3", "2", "1"))],
    "sheet": [{}, {"skip_bad": True}, *({"column": str(n)} for n in (1, 2, 3))],
}


def _changes(way: str, word: str, sheets: Sequence[str], width: int) -> Iterator[Change]:
    match way:
        case "column":
            yield from ({"column": f"{n},{n + 1}"} for n in range(1, width))
            yield from ({"column": str(n)} for n in range(1, width + 1))
        case "all":
            yield {"column": "all"}
        case "form":
            yield from ({"form": "totals"}, {"form": "faces"})
        case "totals" | "events":
            yield {"form": way}
        case "sheet":
            yield from ({"sheet": name} for name in sheets[:20])
        case "rename" if word.lower() in _DOUBLE_ZERO:
            yield {"rename": {word: "00"}}
        case "skip_bad":
            yield {"skip_bad": True}


def _spelt(option: str, value: object) -> str:
    return f"{option}={value if value is True else json.dumps(value, ensure_ascii=False)}"
