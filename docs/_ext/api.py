"""The ``api`` directive, which documents a module from its ``__all__``, and the checks on it."""

import inspect
import re
from abc import ABC
from enum import Enum
from importlib import import_module
from textwrap import indent
from typing import ClassVar, Generic

import public
import signatures
from sphinx import addnodes
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

logger = logging.getLogger(__name__)


def block(heading, *paragraphs, **options):
    settings = "".join(f"\n   :{key}: {value}" for key, value in options.items() if value)
    return f".. {heading}{settings}\n\n" + indent("\n\n".join(paragraphs), "   ") + "\n\n"


def type_of(definition):
    if definition.annotation is None:
        return None
    return signatures.type_text(definition.module, definition.annotation)


def member_entries(cls):
    """Attributes, then methods. An override that adds nothing is left to its base's entry."""
    members = public.members(cls, public.everything())
    for name, member in sorted(members.items(), key=lambda pair: pair[1].is_function):
        *_, first = public.lineage(cls, name)
        base = public.of_object(first.owner)
        if not member.doc and first.owner is not cls and base in public.everything():
            continue
        doc = public.doc_of(cls, name)
        if member.is_function:
            flags = {
                "classmethod": isinstance(member.value, classmethod),
                "staticmethod": isinstance(member.value, staticmethod),
                "abstractmethod": getattr(member.value, "__isabstractmethod__", False),
            }
            heading = f"py:method:: {name}{signatures.of_function(member)}"
            yield block(heading, doc, **{flag: " " for flag in flags if flags[flag]})
        else:
            value = repr(cls[name].value) if issubclass(cls, Enum) and not type_of(member) else None
            yield block(f"py:attribute:: {name}", doc, type=type_of(member), value=value)


def bases(cls):
    """The nearest bases that a reader can look up."""
    for base in cls.__bases__:
        if path := public.everything().get(public.of_object(base)):
            yield f":class:`{path}`"
        elif public.is_ours(base.__module__):
            yield from bases(base)
        elif base is Generic:
            yield f"``Generic[{', '.join(each.__name__ for each in cls.__parameters__)}]``"
        elif base not in (object, ABC):
            yield f"``{base.__name__}``"


def entry(definition):
    module, _, name = public.everything()[definition].rpartition(".")
    if definition.is_class:
        cls = definition.value
        kind = "exception" if issubclass(cls, Exception) else "class"
        heading = f"py:{kind}:: {name}{signatures.of_class(definition)}".removesuffix("()")
        kinds = ", ".join(bases(cls))
        text = block(heading, kinds and f"Bases: {kinds}", definition.doc, *member_entries(cls))
    elif definition.is_function:
        text = block(f"py:function:: {name}{signatures.of_function(definition)}", definition.doc)
    elif public.is_alias(definition):
        meaning = signatures.type_text(definition.module, definition.node.value)
        text = block(f"py:type:: {name}", definition.doc, canonical=meaning)
    else:
        text = block(f"py:data:: {name}", definition.doc, type=type_of(definition))
    return block(f"py:currentmodule:: {module}") + text


def whole(module, first, without):
    """A module's docstring, its exports with functions first, and the results that they reach."""
    paths = public.everything()
    own = [each for each in paths if paths[each] == f"{module.__name__}.{each.name}"]
    own.sort(key=lambda each: ([*first, each.name].index(each.name), not each.is_function))
    reached = [
        each
        for each in paths
        if each not in public.exported()
        and each not in own
        and paths[each].split(".")[:2] == module.__name__.split(".")
    ]
    parts = [block(f"py:module:: {module.__name__}"), inspect.getdoc(module) or ""]
    parts += [entry(each) for each in own if each.name not in without]
    if reached:
        parts += [block("rubric:: Types that you meet, but need not import")]
    return parts + [entry(each) for each in reached]


class Api(SphinxDirective):
    """``.. api:: casino.core Game Bet`` documents those names.

    With no names it documents the whole module: ``:first:`` leads, and ``:without:`` is what
    other pages have.
    """

    required_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar = {"first": str.split, "without": str.split}

    def run(self):
        path, *names = self.arguments[0].split()
        module = import_module(path)
        found = {name: public.find(module, name) for name in names}
        if unknown := [name for name in names if found[name] not in public.exported()]:
            logger.warning("%s does not export %s", path, unknown, location=self.get_location())
        if names:
            parts = [entry(found[name]) for name in names if name not in unknown]
        else:
            parts = whole(module, self.options.get("first", []), self.options.get("without", []))
        self.env.note_reread()
        return self.parse_text_to_nodes("\n\n".join(parts))


def link_by_last_name(app, env, node, text):
    """Let a docstring say ``Report`` for a name in another package, if only one is so called."""
    if node.get("refdomain") != "py":
        return None
    objects, name = env.domains["py"].objects, node["reftarget"]
    paths = [path for path in objects if path.endswith(f".{name}")]
    paths = [f"casino.core.{name}"] if f"casino.core.{name}" in paths else paths
    if len(paths) != 1:
        return None
    target = objects[paths[0]]
    return make_refnode(app.builder, node["refdoc"], target.docname, target.node_id, text, paths[0])


def check_signatures(app, doctree):
    for signature in doctree.findall(addnodes.desc_signature):
        if found := re.search(r"attr_dict|NOTHING|Factory\(", signature.astext()):
            logger.warning("a signature shows %s: %s", found[0], signature.astext())


def check_nothing_is_missing(app, env):
    wanted = [*(module.__name__ for module in public.modules()), *public.everything().values()]
    for path in wanted:
        if path not in env.domains["py"].objects:
            logger.warning("%s is public, but is on no page", path)


def setup(app):
    app.add_directive("api", Api)
    app.connect("missing-reference", link_by_last_name)
    app.connect("doctree-read", check_signatures)
    app.connect("env-check-consistency", check_nothing_is_missing)
    return {"parallel_read_safe": True}
