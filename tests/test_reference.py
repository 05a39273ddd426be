"""Every public name is documented, and so is every argument that it takes."""

import inspect
import re
import sys
from importlib import import_module
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "docs/_ext"))
public = import_module("public")

PARAM = re.compile(r"^\s*:param (?:[^:]* )?[\\*]*(\w+):", re.M)
LITERAL = re.compile(r"``\**(\w+)(?:=[^`]*)?``")


def arguments(function):
    signature = inspect.signature(getattr(function.value, "__func__", function.value))
    return [name for name in signature.parameters if name not in ("self", "cls")]


def entries():
    """Each public name: its path, its text, its arguments, and those explained elsewhere."""
    for module in public.modules():
        yield module.__name__, module.__doc__, [], []
    for each, path in public.everything().items():
        if not each.is_class:
            yield path, each.doc, arguments(each) if each.is_function else [], []
            continue
        cls, signature = each.value, public.constructor(each)
        taken = list(signature.parameters) if signature else []
        # A field has its own comment, and an inherited constructor is its base's to explain.
        explained = [name for name in taken if public.lineage(cls, name)]
        if "__init__" not in vars(cls) and "__new__" not in vars(cls):
            bases = " ".join(base.doc for base in map(public.of_object, cls.__mro__) if base)
            explained += mentioned(bases)
        yield path, each.doc, taken, explained
        for name, member in public.members(cls, public.everything()).items():
            taken = arguments(member) if member.is_function else []
            if member.doc or not public.doc_of(cls, name):
                yield f"{path}.{name}", member.doc, taken, []


def mentioned(doc):
    return PARAM.findall(doc) + LITERAL.findall(doc)


def listing(offenders):
    return "\n".join([f"{len(offenders)} to mend:", *offenders])


def test_every_public_name_has_a_docstring_or_a_comment():
    offenders = [path for path, doc, _, _ in entries() if not doc]
    assert not offenders, listing(offenders)


def test_every_argument_is_mentioned():
    offenders = [
        f"{path}({', '.join(missing)})"
        for path, doc, taken, explained in entries()
        if (missing := [name for name in taken if name not in [*mentioned(doc), *explained]])
    ]
    assert not offenders, listing(offenders)


def test_every_param_names_an_argument():
    offenders = [
        f"{path}: {name}"
        for path, doc, taken, _ in entries()
        for name in PARAM.findall(doc or "")
        if name not in taken
    ]
    assert not offenders, listing(offenders)


def test_the_search_finds_every_kind_of_public_name():
    assert {path for path, *_ in entries()} >= {
        "casino.sim.simulate",
        "casino.core.Report.event",
        "casino.core.Game.events",
        "casino.core.Stop.TARGET",
        "casino.core.BetRefused.reason",
        "casino.core.Player.bankroll",
        "casino.craps.Throw.total",
        "casino.core.progressions.Martingale.factor",
    }
