"""What is public, and what its source says of it. The manual and its test both ask here.

The source is read because a running class has lost its ``#:`` comments and its aliases' names.
"""

import ast
import inspect
import pkgutil
from functools import cache
from importlib import import_module
from itertools import takewhile
from types import ModuleType
from typing import NamedTuple

import casino

#: Aliases that no package exports, but that signatures show by name.
NAMED_ALIASES = ["casino.core.strategy.AnyStrategy"]

#: Exported classes that the library makes and users never do. Their constructors are private.
HANDED_OUT = {
    "casino.core": ["Decision", "Limits", "Player", "Report", "Settlement"],
    "casino.exact": ["Answer", "BetOdds", "LongRun", "OddsTable"],
    "casino.history": ["Fairness", "Ledger", "Log"],
    "casino.search": ["Plan", "Sweep"],
    "casino.sim": ["Comparison", "Cost", "Costs", "Estimate", "Replay", "Results", "Summary"],
}


class Definition(NamedTuple):
    """The statement that defines a name: in a module, or in the class ``owner``."""

    module: ModuleType
    name: str
    node: ast.stmt
    owner: type | None = None

    @property
    def value(self):
        return vars(self.owner or self.module).get(self.name)

    @property
    def is_class(self):
        return isinstance(self.node, ast.ClassDef)

    @property
    def is_function(self):
        """Whether it is called. A property, or any other descriptor, is only read."""
        if not isinstance(self.node, ast.FunctionDef):
            return False
        return callable(self.value) or isinstance(self.value, classmethod)

    @property
    def annotation(self):
        """Its type, or the type that it returns."""
        return getattr(self.node, "returns", None) or getattr(self.node, "annotation", None)

    @property
    def doc(self):
        if isinstance(self.node, ast.ClassDef | ast.FunctionDef):
            return ast.get_docstring(self.node) or ""
        lines, _ = inspect.getsourcelines(self.module)
        above = (line.strip() for line in reversed(lines[: self.node.lineno - 1]))
        comment = [line[3:] for line in takewhile(lambda line: line.startswith("#:"), above)]
        if not comment and hasattr(self.value, "__get__"):
            return inspect.cleandoc(getattr(self.value, "__dict__", {}).get("__doc__") or "")
        return "\n".join(reversed(comment))


def is_ours(module_name):
    return module_name.partition(".")[0] == "casino"


def statements(body):
    for node in body:
        yield from statements(node.orelse + node.body) if isinstance(node, ast.If) else [node]


def targets(node):
    """What a statement assigns to."""
    for target in getattr(node, "targets", None) or [getattr(node, "target", None)]:
        yield from target.elts if isinstance(target, ast.Tuple) else [target]


def defined_by(node):
    if isinstance(node, ast.ClassDef | ast.FunctionDef):
        return [node.name]
    return [target.id for target in targets(node) if isinstance(target, ast.Name)]


@cache
def top_level(module):
    return list(statements(ast.parse(inspect.getsource(module)).body))


def find(module, name):
    """The definition of a name that a module uses, or ``None`` if it is not ours."""
    if not is_ours(module.__name__) or inspect.ismodule(vars(module).get(name)):
        return None
    for node in reversed(top_level(module)):
        if name in defined_by(node):
            return Definition(module, name, node)
        if isinstance(node, ast.ImportFrom) and is_ours(node.module):
            for each in node.names:
                if name == (each.asname or each.name):
                    return find(import_module(node.module), each.name)
    return None


def meaning(module, node):
    """The definition of the ``Report`` or ``core.Report`` in an annotation."""
    if isinstance(node, ast.Name):
        return find(module, node.id)
    if isinstance(node, ast.Attribute):
        parent = vars(module).get(ast.unparse(node.value))
        return find(parent, node.attr) if inspect.ismodule(parent) else None
    return None


def of_object(value):
    """The definition of a class or a function."""
    return find(inspect.getmodule(value), value.__name__)


@cache
def declared(cls):
    """All that one class's body and its ``__init__`` define, by name."""
    home = of_object(cls)
    found = {}
    for node in statements(home.node.body) if home else []:
        for name in defined_by(node):
            # The first is the one with the docstring, where a property has a setter.
            if name not in found or not found[name].doc:
                found[name] = Definition(home.module, name, node, cls)
    for node in ast.walk(found["__init__"].node) if "__init__" in found else []:
        for target in targets(node):
            if isinstance(target, ast.Attribute) and ast.unparse(target.value) == "self":
                found.setdefault(target.attr, Definition(home.module, target.attr, node, cls))
    return found


def lineage(cls, name):
    """A member's definitions, from the class's own to its furthest base's."""
    return [declared(base)[name] for base in cls.__mro__ if name in declared(base)]


def doc_of(cls, name):
    return next((each.doc for each in lineage(cls, name) if each.doc), "")


def members(cls, public):
    """A class's public members: its own, and those of bases that are not in ``public``."""
    bases = [cls, *takewhile(lambda base: of_object(base) not in public, cls.__mro__[1:])]
    names = (name for base in reversed(bases) for name in declared(base))
    found = {name: lineage(cls, name)[0] for name in names if not name.startswith("_")}
    # Python's own manual has what a class merely overrides, such as a dict's pop.
    python = {name for base in cls.__mro__ if not of_object(base) for name in vars(base)}
    return {
        name: each
        for name, each in found.items()
        if name not in python or each.doc or isinstance(each.node, ast.AnnAssign)
    }


@cache
def modules():
    """The modules that have an ``__all__``, and no underscore at the start of any part."""
    names = (each.name for each in pkgutil.walk_packages(casino.__path__, "casino."))
    found = [casino, *(import_module(name) for name in names if "._" not in name)]
    return [module for module in found if hasattr(module, "__all__")]


@cache
def exported():
    """Each exported definition, with its shortest public path."""
    paths = {}
    for module in sorted(modules(), key=lambda module: module.__name__.count(".")):
        for name in module.__all__:
            if found := find(module, name):
                paths.setdefault(found, f"{module.__name__}.{name}")
    return paths


def unquoted(annotation):
    """A copy of an annotation, with its forward references as names."""

    class Unquote(ast.NodeTransformer):
        def visit_Subscript(self, node):
            return node if ast.unparse(node.value) == "Literal" else self.generic_visit(node)

        def visit_Constant(self, node):
            return ast.parse(node.value, mode="eval").body if isinstance(node.value, str) else node

    return Unquote().visit(ast.parse(ast.unparse(annotation), mode="eval").body)


def is_alias(definition):
    value = getattr(definition.node, "value", None)
    if definition.annotation and ast.unparse(definition.annotation) == "TypeAlias":
        return True
    return isinstance(value, ast.Subscript | ast.BinOp) and not definition.name.isupper()


def classes_in(module, annotation):
    for node in ast.walk(unquoted(annotation)) if annotation else []:
        found = meaning(module, node)
        if found and found.is_class:
            yield found
        elif found and is_alias(found):
            yield from classes_in(found.module, found.node.value)


@cache
def everything():
    """What is exported, and the classes that it returns or holds, each with its path."""
    paths = dict(exported())
    for path in NAMED_ALIASES:
        module, _, name = path.rpartition(".")
        paths.setdefault(find(import_module(module), name), path)
    queue = list(paths)
    for each in queue:
        for part in members(each.value, paths).values() if each.is_class else [each]:
            for found in classes_in(part.module, part.annotation):
                if found not in paths and not found.name.startswith("_"):
                    paths[found] = f"{found.module.__name__}.{found.name}"
                    queue.append(found)
    return paths


def constructor(definition):
    """The signature that users call a class with, or ``None`` if they do not."""
    module, _, name = exported().get(definition, "").rpartition(".")
    if not name or name in HANDED_OUT.get(module, ()):
        return None
    cls = definition.value
    for base in filter(of_object, cls.__mro__):
        if "__init__" in vars(base) or "__new__" in declared(base) or "_fields" in vars(base):
            return inspect.signature(cls)
    return None
