"""JSON and JSON Lines as rows of cells. Row 0 is the header, where there is one."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice, zip_longest
from os import PathLike
from typing import Any

from casino.core._saving.files import open_text, read_text
from casino.core.errors import BadValue, quote

LONGEST = 50_000_000
DEEPEST = 20
WIDEST = 200
_TOO_DEEP = f"the JSON is nested deeper than the limit of {DEEPEST}"
# Keys that plainly hold the log, and not something beside it.
_LOGS = {"rolls", "throws", "spins", "results", "outcomes", "events", "history", "counts", "data"}

Row = tuple[int, list[str]]


class BadRecord(BadValue):
    """A line of JSON Lines that cannot be parsed."""


def is_json_lines(start: str) -> bool:
    first, _, rest = start.partition("\n")
    return first.startswith("{") and first.rstrip().endswith("}") and '"' in first and "{" in rest


class JsonLines:
    """A record to a line, read as it goes."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self._path = path
        self._names = _names(record for _, record in self._records())

    def __iter__(self) -> Iterator[Row]:
        return _table(self._names, self._records())

    def _records(self) -> Iterator[tuple[int, dict[str, str]]]:
        with open_text(self._path) as file:
            for number, text in enumerate(iter(partial(file.readline, LONGEST), ""), 1):
                if not text.strip():
                    continue
                try:
                    records = list(_flattened(_parse(text.strip().removesuffix(","))))
                except json.JSONDecodeError:
                    # It spoils every column, so it is refused or skipped like any other slip.
                    records = [{"": text[:200]}]
                except BadValue as problem:
                    raise BadRecord(f"line {number}: {problem}") from None
                yield from ((number, record) for record in records)


def lists(path: str | PathLike[str]) -> dict[str, list[Row]]:
    """The lists in a document, by their keys; or none, if it is only text in brackets."""
    text = read_text(path, LONGEST).strip()
    if "{" not in text and "\n" not in text and text.count("[") == 1:
        return {}
    try:
        document = _parse(text)
    except json.JSONDecodeError as error:
        if '":' not in text and '" :' not in text:
            return {}
        raise BadValue(f"line {error.lineno} is not valid JSON: {error.msg}") from None
    found = {key: rows for key, rows in _search(document, "") if _has_numbers(rows)}
    plain = {key: rows for key, rows in found.items() if key.rpartition(".")[2].lower() in _LOGS}
    return plain or found or {"": []}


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
    if isinstance(value, list):
        yield path, _rows(value, path.rpartition(".")[2])
    elif not isinstance(value, dict) or not value:
        return
    elif _is_numbered(value):
        yield path, _numbered_rows(value)
    elif isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        yield path, _rows([value["columns"], *value["data"]], "", first=0)
    elif columns := _columns(value):
        rows = zip_longest(*columns.values())
        yield path, _rows([dict(zip(columns, row, strict=True)) for row in rows], "")
    elif inner := [(key, each) for key, each in value.items() if isinstance(each, list | dict)]:
        for key, each in inner:
            yield from _search(each, f"{path}.{key}" if path else key)
    elif not path:
        pairs = all(isinstance(each, str) and each.isdigit() for each in value.values())
        named = pairs and len(value) > 3
        yield path, _rows([list(pair) for pair in value.items()] if named else [value], "")


def _is_numbered(value: Any) -> bool:
    """Whether it is an object whose keys are mostly events or row numbers."""
    if not isinstance(value, dict):
        return False
    return 2 * sum(key.lstrip("([-")[:1].isdigit() for key in value) > len(value)


def _numbered_rows(value: dict[str, Any]) -> list[Row]:
    first = next(iter(value.values()))
    if _is_numbered(first):  # counts by first die and second
        inner = sorted({key for each in value.values() if isinstance(each, dict) for key in each})
        rows = [[k, *(v.get(i, "0") for i in inner)] for k, v in value.items() if type(v) is dict]
        return _rows([["", *inner], *rows], "", first=0)
    if isinstance(first, dict):
        return _rows([{"key": key, "item": each} for key, each in value.items()], "")
    # Keys that run 0, 1, 2 number the rows, unless they go just round a wheel.
    runs = any(list(value) == [str(n + one) for n in range(len(value))] for one in (0, 1))
    tally = not isinstance(first, list) and (not runs or list(value)[-1] == "36")
    rows = [list(pair) for pair in value.items()]
    return _rows([["Outcome", "Count"], *rows], "", first=0) if tally else _rows(rows, "")


def _columns(value: dict[str, Any]) -> dict[str, list[Any]]:
    """Lists that stand side by side, as a data frame is saved."""
    columns = {k: list(v.values()) if _is_numbered(v) else v for k, v in value.items()}
    columns = {key: each for key, each in columns.items() if isinstance(each, list)}
    indexes = {tuple(value[key]) for key in columns if isinstance(value[key], dict)}
    by_row = all(index[0] == "0" for index in indexes) and not _LOGS & value.keys()
    flat = not any(isinstance(item, dict) for each in columns.values() for item in each)
    even = len(columns) > 1 and len(set(map(len, columns.values()))) == 1
    return columns if even and flat and (by_row or not indexes) else {}


def _rows(items: list[Any], key: str, first: int = 1) -> list[Row]:
    if key and not any(isinstance(item, list | dict) for item in items):
        items = [{key: item} for item in items]
    if any(isinstance(item, dict) for item in items):
        records = [(n, flat) for n, item in enumerate(items, 1) for flat in _flattened(item)]
        return list(_table(_names(record for _, record in records), records))
    return [
        (number, list(map(_cell, item)) if isinstance(item, list) else [_cell(item) or "null"])
        for number, item in enumerate(items, first)
    ]


def _flattened(item: Any) -> Iterator[dict[str, str]]:
    """A record's cells by name. A session gives those of each record in it."""
    if not isinstance(item, dict):
        yield {"": _cell(item) or "null"}
        return
    for key, value in item.items():
        if key.lower() in _LOGS and isinstance(value, list) and value and type(value[0]) is dict:
            for each in value:
                yield from _flattened(each)
            return
    cells: dict[str, str] = {}
    for path, cell in sorted(_leaves(item, ()), key=lambda leaf: len(leaf[0])):
        short = path[-1] not in cells and not path[-1].isdigit()
        cells[path[-1] if short else ".".join(path)] = cell
    yield cells


def _leaves(item: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    for key, value in item.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*path, key))
        else:
            yield (*path, key), _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return f"({', '.join(_cell(each) or 'null' for each in value)})" if value else ""
    return "" if value is None else str(value)


def _names(records: Iterable[dict[str, str]]) -> list[str]:
    names: dict[str, str] = {}
    for record in records:
        names |= record
        if len(names) > WIDEST:
            raise BadValue(f"the records have more than the limit of {WIDEST} different keys")
    return list(filter(None, names))


def _table(names: list[str], records: Iterable[tuple[int, dict[str, str]]]) -> Iterator[Row]:
    # The last column keeps an empty record from vanishing, and a lone name from being a title.
    yield 0, [*(f"_{name}" if name[0].isdigit() else name for name in names), "record"]
    for number, record in records:
        spoilt = f"?{record['']}" if "" in record else ""
        yield number, [*(record.get(name, spoilt) for name in names), "-"]


def _has_numbers(rows: list[Row]) -> bool:
    cells = (cell for number, row in islice(rows, 200) if number for cell in row)
    return any(cell.lstrip("(")[:1].isdigit() or cell[1:].isdigit() for cell in cells)
