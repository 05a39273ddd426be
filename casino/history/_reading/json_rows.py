"""JSON and JSON Lines as rows of cells. The keys of records are their row 0."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count, zip_longest
from os import PathLike
from typing import Any, NamedTuple

from casino.core._saving.files import open_text, read_text
from casino.core.errors import BadValue, quote
from casino.history._reading.sheet import Row, Sheet, row_of
from casino.history.lines import Line, Record

LONGEST = 50_000_000
DEEPEST = 20
WIDEST = 200
_TOO_DEEP = f"the JSON is nested deeper than the limit of {DEEPEST}"
# Keys that plainly hold the log, and not something beside it.
_LOGS = {"rolls", "throws", "spins", "results", "outcomes", "events", "history", "counts", "data"}


class _Record(NamedTuple):
    line: Line
    #: By name.
    cells: dict[str, str]
    #: Why it has none, if it is no record.
    fault: str = ""


def sheets(path: str | PathLike[str], start: str) -> dict[str, Sheet]:
    """The lists in a file that begins with ``start``; or none, if it is no JSON."""
    bare = _uncommented(start).lstrip()
    # Text may have brackets too, so under a comment only keys show that it is JSON.
    if not bare.startswith(("[", "{")) or (start[0] != bare[0] and '":' not in bare):
        return {}
    first, _, rest = bare.partition("\n")
    if first.startswith("{") and first.rstrip().endswith("}") and '"' in first and "{" in rest:
        return {"": Sheet(_JsonLines(path))}
    text = _uncommented(read_text(path, LONGEST)).rstrip()
    if "{" not in text and "\n" not in text.lstrip() and text.count("[") == 1:
        return {}
    try:
        document = _parse(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and first.startswith("{"):  # a very long first line
            return {"": Sheet(_JsonLines(path))}
        if '":' not in text and '" :' not in text:
            return {}
        raise BadValue(f"line {error.lineno} is not valid JSON: {error.msg}") from None
    found = {key: Sheet(rows) for key, rows in _search(document, "")}
    if not found and document:
        raise BadValue("no list of events was found in this JSON")
    logs = {key: each for key, each in found.items() if key.rpartition(".")[2].lower() in _LOGS}
    return logs if any(each.has_numbers for each in logs.values()) else found or {"": Sheet([])}


class _JsonLines:
    """A record to a line, read as it goes."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self._path = path
        self._names = _names(self._records())

    def __iter__(self) -> Iterator[Row]:
        return _table(self._names, self._records())

    def _records(self) -> Iterator[_Record]:
        with open_text(self._path) as file:
            for number, text in enumerate(iter(partial(file.readline, LONGEST), ""), 1):
                if not (text := _uncommented(text).strip().removesuffix(",")):
                    continue
                line = Line(number, text[:200])
                try:
                    yield from _flattened(line, _parse(text))
                except json.JSONDecodeError as error:
                    yield _Record(line, {}, f"not valid JSON: {error.msg}")
                except BadValue as problem:
                    raise BadValue(f"line {number}: {problem}") from None


def _uncommented(text: str) -> str:
    """The text with blank lines for comments, and for the fence of a block pasted from a chat."""
    lines = text.split("\n")
    return "\n".join("" if line.lstrip().startswith(("#", "//", "```")) else line for line in lines)


def _parse(text: str) -> Any:
    try:
        value = json.loads(
            text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_object
        )
    except RecursionError:
        raise BadValue(_TOO_DEEP) from None
    level = [value]
    for _ in range(DEEPEST + 1):
        if not (nested := [each for each in level if isinstance(each, list | dict)]):
            return value
        level = [x for each in nested for x in (each.values() if isinstance(each, dict) else each)]
    raise BadValue(_TOO_DEEP)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise BadValue(f"the key {quote(key)} stands twice in one object")
        found[key] = value
    return found


def _search(value: Any, path: str) -> Iterator[tuple[str, list[Row]]]:
    """Each thing in a value that can be written as a table, and the keys that lead to it."""
    if isinstance(value, list):
        key, bare = path.rpartition(".")[2], not any(isinstance(x, list | dict) for x in value)
        yield path, _rows(value, [key] if key and bare else [])
    elif not isinstance(value, dict) or not value:
        return
    elif _is_numbered(value):
        yield path, _numbered_rows(value)
    elif isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(_cell, value["columns"]))
        # pandas numbers the columns that have no name.
        yield path, _rows(value["data"], [] if names[:1] == ["0"] else names)
    elif columns := _columns(value):
        yield path, _rows(list(map(list, zip(*columns.values(), strict=True))), list(columns))
    elif inner := [(key, each) for key, each in value.items() if isinstance(each, list | dict)]:
        for key, each in inner:
            yield from _search(each, f"{path}.{key}" if path else key)
    elif not path:
        counts = len(value) > 3 and all(str(each).isdigit() for each in value.values())
        yield path, _rows(list(map(list, value.items())) if counts else [value], [])


def _is_numbered(value: Any) -> bool:
    """Whether it is an object whose keys are mostly events or row numbers."""
    if not isinstance(value, dict):
        return False
    return 2 * sum(key.lstrip("([-")[:1].isdigit() for key in value) > len(value)


def _numbered_rows(value: dict[str, Any]) -> list[Row]:
    first = next(iter(value.values()))
    if _is_numbered(first):
        inner = {key: each for key, each in value.items() if isinstance(each, dict)}
        if "0" in value:  # a data frame without names, which is longer than it is wide
            rows = [list(each.values()) for each in inner.values()]
            by_column = len(first) > len(rows)
            return _rows(list(map(list, zip_longest(*rows))) if by_column else rows, [])
        seconds = sorted(set().union(*inner.values()))  # counts by first die and second
        rows = [[die, *(each.get(other, "0") for other in seconds)] for die, each in inner.items()]
        return _rows(rows, ["", *seconds])
    if isinstance(first, dict):
        return _rows([{"key": key, "item": each} for key, each in value.items()], [])
    # Keys that run 0, 1, 2 number the rows, unless they go just round a wheel.
    runs = any(list(value) == [str(n + one) for n in range(len(value))] for one in (0, 1))
    tally = not isinstance(first, list) and (not runs or list(value)[-1] == "36")
    return _rows(list(map(list, value.items())), ["Outcome", "Count"] if tally else [])


def _columns(value: dict[str, Any]) -> dict[str, list[Any]]:
    """Lists that stand side by side, as a data frame is saved."""
    columns = {k: list(v.values()) if _is_numbered(v) else v for k, v in value.items()}
    columns = {key: each for key, each in columns.items() if isinstance(each, list)}
    indexes = {tuple(value[key]) for key in columns if isinstance(value[key], dict)}
    by_row = all(index[0] == "0" for index in indexes) and not _LOGS & value.keys()
    flat = not any(isinstance(item, dict) for each in columns.values() for item in each)
    even = len(columns) > 1 and len(set(map(len, columns.values()))) == 1
    return columns if even and flat and (by_row or not indexes) else {}


def _rows(items: list[Any], names: list[str]) -> list[Row]:
    """Records under their keys; or lists and bare values, under ``names`` if there are any."""
    if any(isinstance(item, dict) for item in items):
        lines = (Record(number, "") for number in count(1))
        records = list(chain.from_iterable(map(_flattened, lines, items)))
        return list(_table(_names(records), records))
    rows = [row_of(Record(0, ""), names)] if names else []
    for number, item in enumerate(items, 1):
        # With no name above it, a missing value would pass for a blank line.
        cells = item if isinstance(item, list) else ["null" if item is None and not names else item]
        rows.append(row_of(Record(number, ""), map(_cell, cells)))
    return rows


def _flattened(line: Line, item: Any) -> Iterator[_Record]:
    """The record at this line. A session gives each record in it."""
    if not isinstance(item, dict):
        text = _cell(item) or "null"
        yield _Record(line._replace(text=text), {}, f"{quote(text)} is not a record")
        return
    for key, value in item.items():
        if key.lower() in _LOGS and isinstance(value, list) and value and type(value[0]) is dict:
            for each in value:
                yield from _flattened(line, each)
            return
    cells: dict[str, str] = {}
    for path, cell in sorted(_leaves(item, ()), key=lambda leaf: len(leaf[0])):
        short = path[-1] not in cells and not path[-1].isdigit()
        cells[path[-1] if short else ".".join(path)] = cell
    yield _Record(line, cells)


def _leaves(item: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    for key, value in item.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*path, key))
        elif isinstance(value, list):
            yield (*path, key), _cell(value)[1:-1]  # two faces, or as well two totals
        else:
            yield (*path, key), _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return f"({', '.join(_cell(each) or 'null' for each in value)})" if value else ""
    return "" if value is None else str(value)


def _names(records: Iterable[_Record]) -> list[str]:
    names: dict[str, str] = {}
    for record in records:
        names |= record.cells
        if len(names) > WIDEST:
            raise BadValue(f"the records have more than the limit of {WIDEST} different keys")
    return list(names)


def _table(names: list[str], records: Iterable[_Record]) -> Iterator[Row]:
    yield row_of(Line(0, ""), names)
    for line, cells, fault in records:
        yield Row(line, [], fault) if fault else row_of(line, (cells.get(n, "") for n in names))
