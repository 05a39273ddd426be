"""Every public name is documented, and so is every argument that it takes."""

import inspect
import re
import sys
from importlib import import_module
from pathlib import Path

import attrs
from sphinx.pycode import ModuleAnalyzer

from casino import core

DOCS = Path(__file__).parents[1] / "docs"
sys.path.append(str(DOCS / "_ext"))
api_checks = import_module("api_checks")

PARAM = re.compile(r"^\s*:param (?:[^:]* )?[\\*]*(\w+):", re.M)
LITERAL = re.compile(r"``\**(\w+)(?:=[^`]*)?``")


def mentioned(doc):
    return PARAM.findall(doc) + LITERAL.findall(doc)


def our_bases(cls):
    return [base for base in cls.__mro__ if base.__module__.startswith("casino.")]


def commented(cls):
    """The attributes of a class that have a ``#:`` comment."""
    return {
        name
        for base in our_bases(cls)
        for owner, name in ModuleAnalyzer.for_module(base.__module__).find_attr_docs()
        if owner == base.__name__
    }


def exported(is_wanted):
    for module in api_checks.public_modules():
        for name in module.__all__:
            if is_wanted(getattr(module, name)):
                yield f"{module.__name__}.{name}", getattr(module, name)


def members(cls):
    """Its public methods and properties. Python's own manual has those that it only overrides."""
    pythons = {name for base in cls.__mro__ if base not in our_bases(cls) for name in vars(base)}
    for name in {name for base in our_bases(cls) for name in vars(base)} - pythons:
        member = inspect.getattr_static(cls, name)
        is_code = inspect.isroutine(member) or isinstance(member, property)
        if is_code and not name.startswith("_") and name not in commented(cls):
            yield name, getattr(cls, name)


def everything():
    """The path of each public function, method and property, with the thing itself."""
    yield from exported(inspect.isfunction)
    for path, cls in exported(inspect.isclass):
        for name, member in members(cls):
            yield f"{path}.{name}", member


def test_every_public_name_has_a_docstring():
    assert all(module.__doc__ for module in api_checks.public_modules())
    assert [path for path, cls in exported(inspect.isclass) if not cls.__doc__] == []
    assert [path for path, thing in everything() if not inspect.getdoc(thing)] == []


def test_every_field_and_every_argument_of_a_class_is_explained():
    unexplained = []
    for path, cls in exported(inspect.isclass):
        names = set()
        if attrs.has(cls):
            names.update(field.name for field in attrs.fields(cls))
        if "__init__" in vars(cls) and cls.__name__ not in api_checks.HANDED_OUT:
            names.update(inspect.signature(cls).parameters)
        docs = " ".join(f"\n{base.__doc__}" for base in our_bases(cls))
        names -= {*mentioned(docs), *commented(cls), *dict(members(cls))}
        unexplained += [f"{path}.{name}" for name in names if not name.startswith("_")]
    assert unexplained == []


def test_a_docstring_mentions_each_argument_and_no_other():
    wrong = []
    for path, function in everything():
        if (inspect.isfunction(function) or inspect.ismethod(function)) and function.__doc__:
            arguments = set(inspect.signature(function).parameters) - {"self"}
            unmentioned = arguments - set(mentioned(function.__doc__))
            unknown = set(PARAM.findall(function.__doc__)) - arguments
            wrong += [f"{path}: {name}" for name in unmentioned | unknown]
    assert wrong == []


def test_the_search_finds_every_kind_of_public_name():
    assert dict(everything()).keys() >= {
        "casino.sim.simulate",
        "casino.core.Player.keep",
        "casino.core.Player.bankroll",
        "casino.craps.Game.preset",
    }


def descendants(cls):
    for child in cls.__subclasses__():
        yield child
        yield from descendants(child)


def test_the_class_diagram_shows_real_subclasses():
    roots = core.RandomEvent, core.Outcome, core.Bet
    classes = [each for root in roots for each in (root, *descendants(root)) if our_bases(each)]
    real = {(each.__name__, base.__name__) for each in classes for base in each.__bases__}
    text = (DOCS / "background/classes.rst").read_text(encoding="utf-8")
    drawn = set()
    ancestors = []
    for branches, name in re.findall(r"^   ([│├└─ ]*)([A-Z]\w+)", text, re.M):
        depth = len(branches) // 4
        ancestors[depth:] = [name]
        if depth:
            drawn.add((name, ancestors[depth - 1]))
    assert len(drawn) > 20
    assert drawn - real == set()
