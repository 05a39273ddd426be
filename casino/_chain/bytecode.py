"""What a function can reach, as its bytecode shows."""

import dis
from functools import lru_cache
from types import CodeType


@lru_cache(1024)
def uses_of(code: CodeType) -> tuple[dict[tuple[str, bool], bool], frozenset[str]]:
    """The variables that some code loads, each with whether it is a global; whether each is only
    written to, as a log or a count of calls is; and the attributes that it mentions."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    uses: dict[tuple[str, bool], bool] = {}
    attributes = set(code.co_names)
    for place, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF"):
            after = steps[place + 1 : place + 4]
            logged = after[0].argval in ("append", "extend", "add") and "LOAD_" in after[0].opname
            counted = [each.argrepr for each in after] == ["1", "+=", step.argval]
            key = step.argval, step.opname != "LOAD_DEREF"
            uses[key] = uses.get(key, True) and (logged or counted)
    for inner in _nested(code):
        inner_uses, inner_attributes = uses_of(inner)
        uses |= {key: each and uses.get(key, True) for key, each in inner_uses.items()}
        attributes |= inner_attributes
    return uses, frozenset(attributes)


def imports_of(code: CodeType) -> set[str]:
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME"}
    return names.union(*map(imports_of, _nested(code)))


def _nested(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]
