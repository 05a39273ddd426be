"""Signatures as text, with types as the source wrote them and defaults as values."""

import ast
import inspect
import re
from enum import Enum

import attrs
import public

EXACT = re.compile(r"\b(int \| )?(Decimal|Fraction)\b")


class Text(str):
    """Stands in a signature without quotes."""

    __repr__ = str.__str__


def type_text(module, annotation):
    """Public names get their paths, which become links. A private alias is spelt out."""

    class Link(ast.NodeTransformer):
        def visit_Name(self, node):
            found = public.meaning(module, node)
            if found in public.everything():
                return ast.Name(public.everything()[found])
            if found and public.is_alias(found):
                return ast.Name(type_text(found.module, found.node.value))
            return node

        visit_Attribute = visit_Name

        def visit_BinOp(self, node):
            # Two aliases in one union may share members.
            union = ast.parse(ast.unparse(self.generic_visit(node)), mode="eval").body
            return ast.Name(" | ".join(dict.fromkeys(alternatives(union))))

    return Text(ast.unparse(Link().visit(public.unquoted(annotation))))


def alternatives(union):
    if isinstance(union, ast.BinOp):
        return alternatives(union.left) + alternatives(union.right)
    return [ast.unparse(union)]


def default_text(value):
    if isinstance(value, Enum):
        return Text(f"{type(value).__name__}.{value.name}")
    if isinstance(value, dict):
        return dict(value)
    return Text(getattr(value, "__name__", "...")) if "<" in repr(value) else value


def argument_types(function):
    arguments = (node for node in ast.walk(function.node.args) if isinstance(node, ast.arg))
    return {
        each.arg: type_text(function.module, each.annotation)
        for each in arguments
        if each.annotation
    }


def accepted_type(cls, field):
    """What a field's converter takes, if it says; or else what the field holds."""
    converter = getattr(field.converter, "func", field.converter)
    if inspect.isfunction(converter) and (function := public.of_object(converter)):
        taken = argument_types(function).get(next(iter(inspect.signature(converter).parameters)))
        if taken not in (None, "object", "Any"):
            return taken
    held = next(each for each in public.lineage(cls, field.name) if each.annotation)
    text = type_text(held.module, held.annotation)
    # An exact number is read from any amount.
    return Text(EXACT.sub("casino.core.Amount", text)) if converter else text


def written(signature, types, defaults):
    def rewritten(each):
        default = defaults.get(each.name, each.default)
        return each.replace(
            annotation=types.get(each.name, each.empty),
            default=default if default is each.empty else default_text(default),
        )

    parameters = signature.parameters.values()
    shown = [rewritten(each) for each in parameters if each.name not in ("self", "cls")]
    return str(inspect.Signature(shown))


def of_function(function):
    signature = inspect.signature(getattr(function.value, "__func__", function.value))
    text = written(signature, argument_types(function), {})
    if function.annotation:
        text += f" -> {type_text(function.module, function.annotation)}"
    return text


def of_class(definition):
    cls, signature = definition.value, public.constructor(definition)
    if signature is None:
        return "()"
    by_hand = public.lineage(cls, "__init__") or public.lineage(cls, "__new__")
    if by_hand and (not attrs.has(cls) or by_hand[0].owner is cls):
        return written(signature, argument_types(by_hand[0]), {})
    if not attrs.has(cls):
        fields = [public.declared(cls)[name] for name in signature.parameters]
        types = {each.name: type_text(each.module, each.annotation) for each in fields}
        return written(signature, types, {})
    types = {field.alias: accepted_type(cls, field) for field in attrs.fields(cls)}
    made = {
        field.alias: Text("...") if field.default.takes_self else field.default.factory()
        for field in attrs.fields(cls)
        if isinstance(field.default, attrs.Factory)
    }
    return written(signature, types, made)
