"""Warnings about a user's code.

A simulation may meet the same mistake a million times, and in several processes. So it gathers
the warnings while it runs, and gives each one once at the end.
"""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

# The dict is used as a set that keeps its order. None means that nothing is gathering.
_gathered: ContextVar[dict[str, None] | None] = ContextVar("gathered", default=None)

_LIBRARY_MODULES = ("casino.", "attr.", "contextlib")


def notify(sentence: str) -> None:
    """Give a ``RuntimeWarning`` that points at the user's code, or gather it for later."""
    gathered = _gathered.get()
    if gathered is None:
        warnings.warn(sentence, RuntimeWarning, stacklevel=_depth_of_users_code())
    else:
        gathered[sentence] = None


def notify_all(sentences: Iterable[str]) -> None:
    """Give each different warning once, in order."""
    for sentence in dict.fromkeys(sentences):
        notify(sentence)


@contextmanager
def gathering() -> Iterator[dict[str, None]]:
    """Hold warnings back. They become the keys of the dict that this yields, in order."""
    gathered: dict[str, None] = {}
    token = _gathered.set(gathered)
    try:
        yield gathered
    finally:
        _gathered.reset(token)


def _depth_of_users_code() -> int:
    """The ``stacklevel`` at which a warning points to the first line outside this library."""
    depth = 1
    frame = sys._getframe(1)  # noqa: SLF001 - a documented function
    while frame.f_back and _is_library_frame(frame):
        depth += 1
        frame = frame.f_back
    return depth


def _is_library_frame(frame: FrameType) -> bool:
    # An __init__ that attrs wrote for a user's class claims to be in the user's module.
    if frame.f_code.co_filename.startswith("<attrs generated"):
        return True
    module: str = frame.f_globals.get("__name__", "")
    return module.startswith(_LIBRARY_MODULES)
