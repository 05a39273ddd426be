"""The public names with their signatures, and which changes to them would break a program."""

import inspect
import pkgutil
from collections.abc import Mapping, Sequence, Set
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from importlib import import_module

import casino

from .records import public_values

MODULES = [
    *("core.money", "core.options", "core.progressions"),
    *("craps.rounds", "craps.strategies", "roulette.strategies"),
]
# Users are handed these and never make them, so their constructors are free to change.
HANDED_OUT = {
    *("Answer", "BetOdds", "Comparison", "Fairness", "Ledger", "Log", "LongRun", "OddsTable"),
    *("Player", "Replay", "Report", "Results", "Summary"),
    *("Cost", "Costs", "Plan", "Sweep"),
}
BY_POSITION = "positional_only", "positional_or_keyword"
BY_NAME = "positional_or_keyword", "keyword_only"


def find(address):
    """The object at ``module:name``."""
    return pkgutil.resolve_name(address)


def exported():
    packages = [
        each.name for each in pkgutil.walk_packages(casino.__path__, "casino.") if each.ispkg
    ]
    for module in sorted({*packages, *(f"casino.{each}" for each in MODULES)}):
        if "._" not in module:
            yield from (f"{module}:{name}" for name in import_module(module).__all__)


def _default(value):
    """A default as text that is the same for equal values, such as 2 and ``Fraction(2)``."""
    if type(value) in (int, Decimal, Fraction):
        return str(Fraction(value))
    if isinstance(value, Mapping | Set | tuple) and not value:
        return "empty"
    if isinstance(value, tuple):
        return f"({', '.join(map(_default, value))})"
    return repr(value)


def parameters(function):
    """``[name, kind]`` for each, and then the default if there is one."""
    return [
        [
            name,
            each.kind.name.lower(),
            *([] if each.default is each.empty else [_default(each.default)]),
        ]
        for name, each in inspect.signature(function).parameters.items()
        if name != "self"
    ]


def _members(kind, samples):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("casino.")]
    names = {name for base in ours for name in vars(base) if not name.startswith("_")}
    for sample in samples:
        if type(sample) is kind:
            names.update(name for name in public_values(sample) if not hasattr(kind, name))
    return sorted(names)


def describe(address, samples):
    """The record of a name. ``samples`` show the attributes that only an instance has."""
    thing = find(address)
    if inspect.isfunction(thing):
        return {"parameters": parameters(thing)}
    if not inspect.isclass(thing):
        return {}
    members = _members(thing, samples)
    methods = [
        name
        for name in members
        if inspect.isroutine(getattr(thing, name, None)) and callable(getattr(thing, name))
    ]
    kinds = [each for each in exported() if each.startswith("casino.core:")]
    kinds = [each for each in kinds if inspect.isclass(find(each))]
    kinds += ["builtins:Exception", "builtins:ValueError", "builtins:float", "builtins:str"]
    kinds += [f"collections.abc:{each.__name__}" for each in (Mapping, Sequence, Set)]
    found = {
        "home": f"{thing.__module__}:{thing.__qualname__}",
        "is a": [
            each for each in kinds if find(each) is not thing and issubclass(thing, find(each))
        ],
        "attributes": [name for name in members if name not in methods],
        "methods": {name: parameters(getattr(thing, name)) for name in methods},
    }
    if issubclass(thing, Enum):
        found["values"] = {each.name: each.value for each in thing}
    elif thing.__name__ not in HANDED_OUT and not (
        issubclass(thing, Exception | dict) and "__init__" not in vars(thing)
    ):
        found["parameters"] = parameters(thing)
    return found


def broken_calls(old, new):
    """How a call that fitted the ``old`` parameters could fail, or mean more, with the ``new``."""
    positions = [each for each in new if each[1] in BY_POSITION]
    keywords = {each[0]: each for each in new if each[1] in BY_NAME}
    kept = []
    for index, (name, kind, *default) in enumerate(old):
        if kind in BY_POSITION:
            now = positions[index] if index < len(positions) else None
        elif kind in BY_NAME:
            now = keywords.get(name)
        else:
            now = next((each for each in new if each[1] == kind), None)
        kept.append(now)
        if now is None or (kind in BY_NAME and now is not keywords.get(name)):
            yield f"{name} is gone, renamed or moved"
        elif default and now[2:] != default:
            yield f"the default of {name} was {default}, and is {now[2:]}"
    for each in new:
        if each not in kept and each[1] in BY_POSITION + BY_NAME and not each[2:]:
            yield f"{each[0]} is new, and has no default"
