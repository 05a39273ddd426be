"""Loading a strategy or a game from the user's own Python file: ``mine.py:name:option=value``.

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
from typing import Any, NamedTuple

import click

from casino.cli.values import options_in
from casino.core import Game
from casino.core.errors import BadValue, no_such

# The user's file runs under a name that cannot be imported, so its code is sent whole to workers.
_MODULE = "<strategy>"
# FILE.py, FILE.py:NAME or FILE.py:NAME:OPTIONS
_FILE_ARGUMENT = re.compile(r"(?P<path>.+\.py)(?::(?P<name>[^:]*)(?::(?P<options>.*))?)?")


class FileArgument(NamedTuple):
    """An argument that names something in the user's file."""

    path: Path
    #: Empty if only the file was named.
    name: str
    options: dict[str, Any]


def file_argument(text: str) -> FileArgument | None:
    """The parts of an argument, or ``None`` if it does not name a Python file."""
    match = _FILE_ARGUMENT.fullmatch(text)
    if match is None:
        return None
    parts = match.groupdict(default="")
    return FileArgument(Path(parts["path"]), parts["name"], options_in(parts["options"]))


def from_file(path: Path, name: str, kind: type) -> Any:
    """Run the user's file, as Python would, and return what it calls ``name``.

    ``kind`` is ``Strategy`` or ``Game``. A game's file is run once for the whole command.
    """
    if not path.is_file():
        raise BadValue(f"there is no file {path}")
    _allow_imports_beside(path)
    module = game_files().get(path.resolve()) or _run(path)
    if kind is Game:
        _share(path.resolve(), module)
    if name in vars(module):
        return vars(module)[name]

    noun = kind.__name__.lower()
    candidates = _candidates(module, kind)
    if name:
        raise BadValue(no_such(f"{noun} in {path}", name, candidates))
    example = candidates[-1] if candidates else "name"
    raise BadValue(f"say which {noun}, as in {path}:{example}")


def _candidates(module: ModuleType, kind: type) -> list[str]:
    """The names worth suggesting: instances of ``kind``, and whatever the file itself defines."""
    return [
        name
        for name, value in vars(module).items()
        if isinstance(value, kind) or getattr(value, "__module__", "") == _MODULE
    ]


def game_files() -> dict[Path, ModuleType]:
    """The file that this command's game came from, if any, with the module that it defined."""
    context = click.get_current_context(silent=True)
    if context is None:
        return {}
    files: dict[Path, ModuleType] = context.meta.setdefault(__name__, {})
    return files


@contextmanager
def sharing(files: Mapping[Path, ModuleType]) -> Iterator[None]:
    """Make these the :func:`game_files` of a worker process, which runs no command of its own."""
    with click.Context(click.Command(None)):
        for path, module in files.items():
            _allow_imports_beside(path)
            _share(path, module)
        yield


def _allow_imports_beside(path: Path) -> None:
    """Let the user's file import the other files in its folder."""
    folder = str(path.resolve().parent)
    if folder not in sys.path:
        sys.path.append(folder)


def _share(path: Path, module: ModuleType) -> None:
    """Let a strategy in the game's file, or one that imports it, see the game's own classes."""
    game_files()[path] = module
    import_name = path.stem
    if not import_name.isidentifier() or import_name in sys.modules:
        return
    # Take the name only if importing it would find this very file.
    spec = find_spec(import_name)
    if spec is None or Path(spec.origin or "").resolve() != path:
        return
    sys.modules[import_name] = module
    whole_command = click.get_current_context().find_root()
    whole_command.call_on_close(lambda: sys.modules.pop(import_name, None))


def _run(path: Path) -> ModuleType:
    """The module that a file defines. Unlike runpy, this gives it the spec that tracebacks want."""
    loader = SourceFileLoader(_MODULE, str(path))
    module = module_from_spec(ModuleSpec(_MODULE, loader))
    module.__file__ = str(path)
    # A dataclass looks its module up while it is being defined.
    sys.modules[_MODULE] = module
    try:
        # Compile the source each time: cached bytecode can miss an edit made in the same second.
        exec(loader.source_to_code(path.read_bytes(), str(path)), vars(module))
    finally:
        del sys.modules[_MODULE]
    return module
