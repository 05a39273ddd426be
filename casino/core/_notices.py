"""Warnings about a user's code, which a run gathers so that it can give each of them once."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_gathered: ContextVar[dict[str, None] | None] = ContextVar("gathered", default=None)


def notify(sentence: str) -> None:
    """Give a warning: to the run that is gathering them, or else through Python's warnings."""
    gathered = _gathered.get()
    if gathered is None:
        warnings.warn(sentence, RuntimeWarning, stacklevel=_depth_of_users_code())
    else:
        gathered[sentence] = None


def notify_all(sentences: Iterable[str]) -> None:
    for sentence in dict.fromkeys(sentences):
        notify(sentence)


@contextmanager
def gathering() -> Iterator[dict[str, None]]:
    """Keep warnings back. They become the keys of the dict that this gives, in order."""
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
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(
        ("casino.", "contextlib")
    ):
        depth += 1
        frame = frame.f_back
    return depth
