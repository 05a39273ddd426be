"""What a release did, as plain data, and how to hold today's code to it."""

import gzip
import json
from collections.abc import Mapping, Set
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from math import isclose
from pathlib import Path

import numpy as np
import pytest

from casino import core

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/names.json"))
FIRST_RELEASE = Path(__file__).parent / "c3333a7"
# Keys and attributes that hold sentences. A later release may reword them, so none is recorded.
SENTENCES = {
    *("call", "caveat", "come_out_call", "error", "message"),
    *("notes", "verdict", "warnings", "why_slow"),
}


class Keys(dict):
    """A mapping that may gain keys, as ``to_dict()`` may. Any other mapping must stay the same."""


class Wording(list):
    """Lines of text that the first release pinned. They are left out of new records."""


def growing(data):
    return json.loads(json.dumps(data), object_hook=Keys)


def public_values(thing):
    names = [name for name in dir(thing) if not name.startswith("_")]
    return [name for name in names if not callable(getattr(thing, name))]


def _simplify(value):
    """One level of a value as JSON has it. An object that has no such form comes back as it is."""
    match value:
        case Keys():
            return value
        case Enum():
            return value.value
        case Decimal() | Fraction():
            return str(value)
        case np.ndarray() | np.generic():
            return value.tolist()
        case core.Game() if value.extra_bets:
            # Its repr would show every field of those bets, and bets may gain fields.
            return [value.name, *(bet.name for bet in value.extra_bets)]
        case core.Game() | core.Strategy() | core.Session():
            return repr(value)
        case core.RandomEvent():
            return value.name
        case core.Table():
            return growing(value.to_dict())
        case Mapping() if value and all(isinstance(key, core.Stop) for key in value):
            # There may come to be more reasons to stop.
            return Keys(value)
        case Mapping():
            return [list(pair) for pair in value.items()]
        case Set():
            return sorted(value, key=str)
        case tuple() if not hasattr(value, "_fields"):
            return list(value)
    return value


def record(value):
    """A value as JSON. An object is written as its public attributes, each with a leading dot."""
    value = _simplify(value)
    if isinstance(value, Keys):
        return {
            key: record(each)
            for key, each in value.items()
            if key not in SENTENCES and not isinstance(each, Wording)
        }
    if isinstance(value, list):
        return [record(each) for each in value]
    if value is None or type(value) in (bool, int, float, str):
        return value
    names = ["value", "stderr", "low", "high"] if isinstance(value, float) else public_values(value)
    return {f".{name}": record(getattr(value, name)) for name in names if name not in SENTENCES}


def differences(pinned, value, where=""):
    """Where a value departs from its record. New keys and attributes are not looked at."""
    value = _simplify(value)
    if isinstance(pinned, dict):
        for key, each in pinned.items():
            if key == "as_dict" and each is None:
                # It had no to_dict, and may have gained one.
                continue
            if key.startswith("."):
                yield from differences(each, getattr(value, key[1:]), where + key)
            elif key in value:
                yield from differences(each, value[key], f"{where}[{key!r}]")
            else:
                yield f"{where}[{key!r}] is gone"
    elif isinstance(pinned, list) and isinstance(value, list) and len(pinned) == len(value):
        for index, pair in enumerate(zip(pinned, value, strict=True)):
            yield from differences(*pair, f"{where}[{index}]")
    elif isinstance(pinned, float) and isinstance(value, int | float):
        # Sums may be taken in another order, or by another SciPy.
        if not isclose(pinned, value, rel_tol=1e-9, abs_tol=1e-12):
            yield f"{where} was {pinned!r}, and is {value!r}"
    elif pinned != value:
        yield f"{where} was {pinned!r}, and is {value!r}"


def write(path, entries):
    lines = [f"{json.dumps(name)}: {json.dumps(each)}" for name, each in entries.items()]
    data = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def each_pinned(file, only=lambda name: True):
    """Run a test with the ``release``, ``name`` and ``pinned`` record of each entry in a file."""
    cases = []
    for release in RELEASES:
        if release == FIRST_RELEASE and not (release / file).exists():
            # Some kinds of file were first pinned with the second release.
            continue
        data = (release / file).read_bytes()
        entries = json.loads(gzip.decompress(data) if file.endswith(".gz") else data)
        for name in filter(only, entries):
            cases.append(pytest.param(release, name, entries[name], id=f"{release.name} {name}"))
    assert cases, f"no release has pinned {file}"
    return pytest.mark.parametrize(("release", "name", "pinned"), cases)
