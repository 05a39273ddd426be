"""A program written against a release still finds its names, and its calls still fit."""

import inspect
from importlib import import_module

import pytest

from . import samples
from .names import broken_calls, find, parameters
from .records import each_pinned


@pytest.fixture(scope="module")
def instances(logs):
    return samples.instances(logs)


@each_pinned("names.json")
def test_a_public_name_keeps_its_shape(release, name, pinned, instances):
    module, short_name = name.split(":")
    assert short_name in import_module(module).__all__
    thing = find(name)
    if "parameters" in pinned:
        assert not list(broken_calls(pinned["parameters"], parameters(thing)))
    if "home" not in pinned:
        return
    assert find(pinned["home"]) is thing
    assert not [kind for kind in pinned["is a"] if not issubclass(thing, find(kind))]
    for method, old in pinned["methods"].items():
        assert not list(broken_calls(old, parameters(getattr(thing, method)))), method
    holders = [thing, *(each for each in instances if isinstance(each, thing))]
    fields = {field.name for field in getattr(thing, "__attrs_attrs__", ())}
    for attribute in set(pinned["attributes"]) - fields:
        assert any(hasattr(each, attribute) for each in holders), attribute
        assert not inspect.isfunction(getattr(thing, attribute, None)), attribute
    for member, value in pinned.get("values", {}).items():
        assert thing[member].value == value


@each_pinned("pickled-names.json")
def test_what_a_pickle_names_is_where_it_was(release, name, pinned):
    for each in pinned:
        assert callable(find(f"{name}:{each}"))


@pytest.mark.parametrize(
    ("new", "fits"),
    [
        (lambda renamed, /, b, c=1, *, d=2: 0, True),
        (lambda a, b=0, c=1, more=3, *, other=4, d=2: 0, True),
        (lambda a, b, c=1, d=2: 0, True),
        (lambda a, /, b, c=1: 0, False),
        (lambda a, /, renamed, c=1, *, d=2: 0, False),
        (lambda a, /, b, more=3, c=1, *, d=2: 0, False),
        (lambda a, /, b, *, c=1, d=2: 0, False),
        (lambda a, b, /, c=1, *, d=2: 0, False),
        (lambda a, /, b, c=5, *, d=2: 0, False),
        (lambda a, /, b, c, *, d=2: 0, False),
        (lambda a, /, b, c=1, *, d=2, needed: 0, False),
    ],
)
def test_a_signature_may_only_grow(new, fits):
    old = parameters(lambda a, /, b, c=1, *, d=2: 0)
    assert (not list(broken_calls(old, parameters(new)))) == fits
