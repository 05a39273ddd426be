"""What an argument names in the user's own file: ``mine.py:name:option=value``.

Only the command line names a file to run. A save, a log or a rules file never does.
"""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import click

from casino.core import Game
from casino.core.errors import BadValue, no_such, quote

#: A bet on a roulette number is a name, and 00 is not 0.
BET_NAMES = "bet", "watch"
# The user's file runs under a name that cannot be imported, so its code is sent whole to workers.
_MODULE = "<strategy>"


def in_file(spec: str) -> tuple[Path, str, dict[str, Any]] | None:
    """The file, the name and the options, if the argument names a file."""
    if found := re.fullmatch(r"(.+\.py)(?::([^:]*)(?::(.*))?)?", spec):
        return Path(found[1]), found[2] or "", options_in(found[3] or "")
    return None


def number(text: str) -> int | str:
    """A whole number as one; other text is left for the library to read, or to refuse."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 100 else text


def options_in(text: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for pair in filter(None, text.split(",")):
        name, equals, value = (each.strip() for each in pair.partition("="))
        if not equals or name.replace("-", "_") in options:
            raise BadValue(f"write each option once, as in stake=10, not {quote(pair)}")
        answers = {"true": True, "yes": True, "false": False, "no": False}
        read = answers.get(value.lower(), number(value))
        options[name.replace("-", "_")] = value if name in BET_NAMES else read
    return options


def from_file(path: Path, name: str, kind: type) -> Any:
    """Run the user's file, as Python would, and take one thing from it: a strategy or a game."""
    if not path.is_file():
        raise BadValue(f"there is no file {path}")
    _look_beside(path)
    module = game_files().get(path.resolve()) or _run(path)
    if kind is Game:
        _share(path.resolve(), module)
    names, noun = vars(module), kind.__name__.lower()
    if name in names:
        return names[name]
    own = [
        key
        for key, each in names.items()
        if isinstance(each, kind) or getattr(each, "__module__", "") == _MODULE
    ]
    if not name:
        raise BadValue(f"say which {noun}, as in {path}:{own[-1] if own else 'name'}")
    raise BadValue(no_such(f"{noun} in {path}", name, own))


def game_files() -> dict[Path, ModuleType]:
    """The file that this command's game came from, if any, with what it defined."""
    context = click.get_current_context(silent=True)
    return {} if context is None else context.meta.setdefault(__name__, {})


@contextmanager
def sharing(files: Mapping[Path, ModuleType]) -> Iterator[None]:
    """For a worker, which has no command of its own: make these its :func:`game_files`."""
    with click.Context(click.Command(None)):
        for path, module in files.items():
            _look_beside(path)
            _share(path, module)
        yield


def _look_beside(path: Path) -> None:
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)


def _share(path: Path, module: ModuleType) -> None:
    """Let a strategy in the game's file, or one that imports it, see the game's own classes."""
    game_files()[path] = module
    if path.stem.isidentifier() and path.stem not in sys.modules:
        spec = find_spec(path.stem)
        if spec is not None and Path(spec.origin or "").resolve() == path:
            sys.modules[path.stem] = module
            whole_run = click.get_current_context().find_root()
            whole_run.call_on_close(lambda: sys.modules.pop(path.stem, None))


def _run(path: Path) -> ModuleType:
    """The module that a file defines. Unlike runpy, this gives it the spec that tracebacks want."""
    loader = SourceFileLoader(_MODULE, str(path))
    module = module_from_spec(ModuleSpec(_MODULE, loader))
    module.__file__ = str(path)
    # A dataclass looks its module up while it is being defined.
    sys.modules[_MODULE] = module
    try:
        # Always from the source: cached bytecode can miss an edit made in the same second.
        exec(loader.source_to_code(path.read_bytes(), str(path)), vars(module))
    finally:
        del sys.modules[_MODULE]
    return module
