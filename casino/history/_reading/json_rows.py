"""Step 1 for a JSON or JSON Lines file. The keys of its records become row 0."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count, zip_longest
from os import PathLike
from typing import Any, NamedTuple

from casino.core._saving.files import open_text, read_text
from casino.core.errors import BadValue, quote
from casino.history._reading.cells import Row, Sheet, row_of
from casino.history._reading.notation import made_of
from casino.history.lines import Line, Record

MOST_CHARACTERS = 50_000_000
MOST_LEVELS = 20
MOST_KEYS = 200
_TOO_DEEP = f"the JSON is nested deeper than the limit of {MOST_LEVELS}"
_COMMENT = re.compile(r"^[^\S\n]*(?:#|//|```).*", re.MULTILINE)
# Keys that plainly hold the log, and not something beside it.
_LOG_KEYS = made_of("rolls throws spins results outcomes events history counts data")


class _Record(NamedTuple):
    """One JSON object, flattened."""

    line: Line
    #: The text of each value, by key.
    cells: dict[str, str]
    #: Why there are no cells, if the item is not a valid record.
    fault: str = ""


def sheets(path: str | PathLike[str], start: str) -> dict[str, Sheet]:
    """The lists in a JSON file, by the keys that lead to them. Empty if the file is not JSON.

    :param start: The first characters of the file.
    """
    bare = _uncommented(start).lstrip()
    # Text may have brackets too, so under a comment only keys show that it is JSON.
    if not bare.startswith(("[", "{")) or (start[0] != bare[0] and '":' not in bare):
        return {}
    first, _, rest = bare.partition("\n")
    if first.startswith("{") and first.rstrip().endswith("}") and '"' in first and "{" in rest:
        return {"": Sheet(_Records(partial(_json_lines, path)))}
    text = _uncommented(read_text(path, MOST_CHARACTERS)).rstrip()
    if "{" not in text and "\n" not in text.lstrip() and text.count("[") == 1:
        return {}  # One flat list on one line can be read as text.
    try:
        document = _parse(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and first.startswith("{"):  # a very long first line
            return {"": Sheet(_Records(partial(_json_lines, path)))}
        if '":' not in text and '" :' not in text:
            return {}
        raise BadValue(f"line {error.lineno} is not valid JSON: {error.msg}") from None
    found = {key: Sheet(rows) for key, rows in _find_tables(document, "")}
    if not found and document:
        raise BadValue("no list of events was found in this JSON")
    logs = {key: each for key, each in found.items() if key.rpartition(".")[2].lower() in _LOG_KEYS}
    if any(sheet.has_numbers for sheet in logs.values()):
        return logs
    return found or {"": Sheet([])}


class _Records:
    """The rows of a list of records, under their keys as row 0. They are made when asked for."""

    def __init__(self, records: Callable[[], Iterable[_Record]]) -> None:
        self._records = records
        # Every key, in order of first appearance.
        self._names: dict[str, str] = {}
        for record in records():
            self._names |= record.cells
            if len(self._names) > MOST_KEYS:
                raise BadValue(
                    f"the records have more than the limit of {MOST_KEYS} different keys"
                )

    def __iter__(self) -> Iterator[Row]:
        yield row_of(Line(0, ""), self._names)
        for line, cells, fault in self._records():
            if fault:
                yield Row(line, [], fault)
            else:
                yield row_of(line, (cells.get(name, "") for name in self._names))


def _json_lines(path: str | PathLike[str]) -> Iterator[_Record]:
    """Yield the records of a file that has one on each line."""
    with open_text(path) as file:
        for number, text in enumerate(iter(partial(file.readline, MOST_CHARACTERS), ""), 1):
            text = _uncommented(text).strip().removesuffix(",")
            line = Line(number, text[:200])
            try:
                if text:
                    yield from _flattened(line, _parse(text))
            except json.JSONDecodeError as error:
                yield _Record(line, {}, f"not valid JSON: {error.msg}")
            except BadValue as problem:
                raise BadValue(f"line {number}: {problem}") from None


def _uncommented(text: str) -> str:
    """The text with its comments and Markdown code fences blanked, so line numbers are kept."""
    return _COMMENT.sub("", text)


def _parse(text: str) -> Any:
    """Parse JSON, keeping numbers as text. Deep nesting and repeated keys are refused."""
    try:
        value = json.loads(
            text,
            parse_int=str,
            parse_float=str,
            parse_constant=str,
            object_pairs_hook=_object_without_repeats,
        )
    except RecursionError:
        raise BadValue(_TOO_DEEP) from None
    level = [value]
    for _ in range(MOST_LEVELS + 1):
        nested = [each for each in level if isinstance(each, list | dict)]
        if not nested:
            return value
        contents = (each.values() if isinstance(each, dict) else each for each in nested)
        level = list(chain.from_iterable(contents))
    raise BadValue(_TOO_DEEP)


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object, refusing a repeated key, which ``json`` would silently overwrite."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise BadValue(f"the key {quote(key)} stands twice in one object")
        found[key] = value
    return found


def _find_tables(value: Any, path: str) -> Iterator[tuple[str, list[Row]]]:
    """Yield each table in a JSON value, as its dotted path of keys and its rows."""
    if isinstance(value, list):
        key = path.rpartition(".")[2]
        flat = not any(isinstance(item, list | dict) for item in value)
        names = [key] if key and flat else []
        yield path, _rows(value, names)
    elif not isinstance(value, dict) or not value:
        return
    elif _is_numbered(value):
        yield path, _numbered_rows(value)
    elif isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(_cell, value["columns"]))
        # pandas numbers the columns that have no name.
        if names[:1] == ["0"]:
            names = []
        yield path, _rows(value["data"], names)
    elif columns := _columns(value):
        rows = [list(cells) for cells in zip(*columns.values(), strict=True)]
        yield path, _rows(rows, list(columns))
    elif inner := [(key, each) for key, each in value.items() if isinstance(each, list | dict)]:
        for key, each in inner:
            yield from _find_tables(each, f"{path}.{key}" if path else key)
    elif not path:
        # A flat object is either a count for each name, or a single record.
        if len(value) > 3 and all(str(each).isdigit() for each in value.values()):
            yield path, _rows([list(pair) for pair in value.items()], [])
        else:
            yield path, _rows([value], [])


def _is_numbered(value: Any) -> bool:
    """Whether it is an object whose keys are mostly events or row numbers."""
    if not isinstance(value, dict):
        return False
    numeric_keys = sum(key.lstrip("([-")[:1].isdigit() for key in value)
    return 2 * numeric_keys > len(value)


def _numbered_rows(value: dict[str, Any]) -> list[Row]:
    """The rows of an object whose keys are events or row numbers."""
    first = next(iter(value.values()))
    if _is_numbered(first):
        inner = {key: each for key, each in value.items() if isinstance(each, dict)}
        if "0" in value:
            # A data frame without column names. Take its longer side for the rows.
            rows = [list(each.values()) for each in inner.values()]
            if len(first) > len(rows):
                rows = [list(cells) for cells in zip_longest(*rows)]
            return _rows(rows, [])
        # Counts, by the first die and then the second.
        second_dice = sorted(set().union(*inner.values()))
        rows = []
        for first_die, counts in inner.items():
            rows.append([first_die, *(counts.get(die, "0") for die in second_dice)])
        return _rows(rows, ["", *second_dice])
    if isinstance(first, dict):
        return _rows([{"key": key, "item": each} for key, each in value.items()], [])
    # Consecutive keys from 0 or 1 are row numbers, unless they end at 36, as pockets do.
    keys = list(value)
    consecutive = any(keys == [str(start + n) for n in range(len(keys))] for start in (0, 1))
    row_numbers = consecutive and keys[-1] != "36"
    pairs = [list(pair) for pair in value.items()]
    if row_numbers or isinstance(first, list):
        return _rows(pairs, [])
    return _rows(pairs, ["Outcome", "Count"])


def _columns(value: dict[str, Any]) -> dict[str, list[Any]]:
    """The columns of a saved data frame, by name. Empty if the object is not one."""
    columns = {}
    for key, column in value.items():
        if _is_numbered(column):
            columns[key] = list(column.values())
        elif isinstance(column, list):
            columns[key] = column
    indexes = {tuple(value[key]) for key in columns if isinstance(value[key], dict)}
    by_row = all(index[0] == "0" for index in indexes) and not _LOG_KEYS & value.keys()
    flat = not any(isinstance(item, dict) for each in columns.values() for item in each)
    same_length = len(columns) > 1 and len(set(map(len, columns.values()))) == 1
    if same_length and flat and (by_row or not indexes):
        return columns
    return {}


def _rows(items: list[Any], names: list[str]) -> list[Row]:
    """The rows of a JSON list. Records are headed by their keys, and other items by ``names``."""
    if any(isinstance(item, dict) for item in items):
        lines = (Record(number, "") for number in count(1))
        records = list(chain.from_iterable(map(_flattened, lines, items)))
        return list(_Records(lambda: records))
    rows = [row_of(Record(0, ""), names)] if names else []
    for number, item in enumerate(items, 1):
        if isinstance(item, list):
            cells = item
        elif item is None and not names:
            cells = ["null"]  # With no header, an empty cell would be taken for a blank line.
        else:
            cells = [item]
        rows.append(row_of(Record(number, ""), map(_cell, cells)))
    return rows


def _flattened(line: Line, item: Any) -> Iterator[_Record]:
    """Yield an item as a flat record. If it holds a list of records, yield each of those."""
    if not isinstance(item, dict):
        text = _cell(item) or "null"
        yield _Record(line._replace(text=text), {}, f"{quote(text)} is not a record")
        return
    for key, value in item.items():
        holds_records = isinstance(value, list) and value and type(value[0]) is dict
        if holds_records and key.lower() in _LOG_KEYS:
            for each in value:
                yield from _flattened(line, each)
            return
    cells: dict[str, str] = {}
    for path, cell in sorted(_leaves(item, ()), key=lambda leaf: len(leaf[0])):
        name = path[-1]
        if name in cells or name.isdigit():
            name = ".".join(path)
        cells[name] = cell
    yield _Record(line, cells)


def _leaves(item: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield the keys that lead to each value in nested objects, with the value's text."""
    for key, value in item.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*path, key))
        elif isinstance(value, list):
            # Drop the brackets, which would mean two faces: these may be two totals.
            yield (*path, key), _cell(value)[1:-1]
        else:
            yield (*path, key), _cell(value)


def _cell(value: Any) -> str:
    """A JSON value as the text of one cell. A list or an object becomes ``(3, 4)``."""
    if value is None or value in ([], {}):
        return ""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        items = ", ".join(_cell(each) or "null" for each in value)
        return f"({items})"
    return str(value)
