"""Small adjustments to autodoc, and a check that every public name is on some page."""

import inspect
import pkgutil
from importlib import import_module

import attrs
from sphinx.util import logging
from sphinx.util.nodes import make_refnode

import casino

logger = logging.getLogger(__name__)

#: Classes that the library makes and users never do. Their constructors are private.
HANDED_OUT = {
    *("Decision", "Limits", "Player", "Report", "Settlement"),
    *("Answer", "BetOdds", "LongRun", "OddsTable", "Trip"),
    *("Counts", "Fairness", "Ledger", "Log", "Plan", "Sweep"),
    *("Comparison", "Cost", "Costs", "Estimate", "Replay", "Results", "Study", "Summary"),
}


def public_modules():
    """The modules that have an ``__all__``, and no underscore at the start of any part."""
    names = [each.name for each in pkgutil.walk_packages(casino.__path__, "casino.")]
    modules = [casino, *(import_module(name) for name in names if "._" not in name)]
    return [module for module in modules if hasattr(module, "__all__")]


def tidy_signature(app, what, name, value, options, signature, returns):
    if what == "class" and name.rpartition(".")[2] in HANDED_OUT:
        return "", None
    if what == "class" and attrs.has(value):
        return _without_types(inspect.signature(value)), None
    return None


def _without_types(signature):
    """attrs gives an argument the type that its converter takes, which is mostly ``object``."""
    parameters = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    # attrs shows a default that is made afresh each time as NOTHING.
    return str(inspect.Signature(parameters)).replace("NOTHING", "...")


def link_by_last_name(app, env, node, text):
    """Let a docstring say ``Report`` for a name in another package, if only one is so called."""
    if node.get("refdomain") != "py":
        return None
    objects = env.domains["py"].objects
    name = node["reftarget"]
    paths = [path for path in objects if path.endswith(f".{name}") and not objects[path].aliased]
    if f"casino.core.{name}" in paths:
        paths = [f"casino.core.{name}"]
    if len(paths) != 1:
        return None
    target = objects[paths[0]]
    return make_refnode(app.builder, node["refdoc"], target.docname, target.node_id, text, paths[0])


def check_nothing_is_missing(app, env):
    for module in public_modules():
        for name in module.__all__:
            path = f"{module.__name__}.{name}"
            is_module = inspect.ismodule(getattr(module, name))
            if path not in env.domains["py"].objects and not is_module:
                logger.warning("%s is public, but is on no page", path)


def setup(app):
    app.connect("autodoc-process-signature", tidy_signature)
    app.connect("missing-reference", link_by_last_name)
    app.connect("env-check-consistency", check_nothing_is_missing)
    return {"parallel_read_safe": True}
