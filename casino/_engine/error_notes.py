"""Telling the user in which session an error arose, and how to replay that session."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from casino._engine.chain.arrays import TooRich
from casino._engine.memory.problems import NeedsTable, PlaysDiffer
from casino._engine.protocol import ChangeEngine


@contextmanager
def note_session_on_error(seed: int, current_session: Callable[[], int]) -> Iterator[None]:
    """Add a note to any error in the block. ``current_session`` gives the session's number."""
    try:
        yield
    except (TooRich, NeedsTable, PlaysDiffer, ChangeEngine):
        # These are about the choice of engine, so replaying one session would show nothing.
        raise
    except Exception as error:
        number = current_session()
        error.add_note(
            f"This was in session {number} with seed {seed}. To see it again: "
            f"sim.replay(game, strategy, session, seed={seed}, k={number})"
        )
        raise
