"""What a run asks for, and what it records."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import attrs

from casino._engine import checks
from casino._engine.chain.arrays import TooRich
from casino._engine.memory.faults import NeedsTable, PlaysDiffer
from casino._engine.seen import StakesSeen
from casino._stats.aggregate import Aggregate, Batch
from casino._stats.census import Census
from casino._stats.trace import Step
from casino.core import Game, Session
from casino.core.strategy import AnyStrategy


class Contender(NamedTuple):
    """One of the strategies in a run."""

    strategy: AnyStrategy
    session: Session


class Job(NamedTuple):
    game: Game
    contenders: tuple[Contender, ...]
    seed: int
    engine: str
    #: Whether the engine was left to us, so that another may take over.
    automatic: bool
    per_session: bool
    #: Whether each record is to have a census.
    census: bool = False
    #: What kept the run from the fast engines, if it was left to us.
    why_table: str | None = None


@attrs.define
class RunRecord:
    """What one contender did in some sessions."""

    aggregate: Aggregate
    seen: StakesSeen = attrs.Factory(StakesSeen)
    batches: list[Batch] = attrs.Factory(list)
    #: Steps before a stop that the chain did not have.
    misses: int = 0
    #: The steps of the first few sessions.
    traces: list[list[Step]] = attrs.Factory(list)
    #: What the user should know of the strategy, in sentences.
    warnings: set[str] = attrs.Factory(set)
    #: The name of something outside the strategy that changed as it played.
    changed: str | None = None
    #: The last play of each sampled session that ended idle; ``None`` if nobody has looked.
    idle: dict[int, int] | None = attrs.Factory(dict)
    census: Census = attrs.Factory(Census)
    #: If it had many misses: why, and what would help.
    slow_reason: str | None = None

    def merge(self, other: "RunRecord") -> None:
        self.aggregate.merge(other.aggregate)
        self.seen.merge(other.seen)
        self.batches += other.batches
        self.misses += other.misses
        self.traces = _first_steps(self.traces + other.traces)
        self.warnings |= other.warnings
        self.changed = self.changed or other.changed
        self.idle = None if self.idle is None or other.idle is None else self.idle | other.idle
        self.census.update(other.census)
        self.slow_reason = self.slow_reason or other.slow_reason


class ChangeEngine(Exception):
    """Another engine would be quicker from here on: a tree, or else the table."""

    def __init__(self, *, to_a_tree: bool) -> None:
        self.to_a_tree = to_a_tree


def _first_steps(traces: list[list[Step]]) -> list[list[Step]]:
    """As many as a check plays, so that every engine and any split keep the same."""
    kept, room = [], checks.SAMPLE
    for trace in traces:
        if room > 0:
            kept.append(trace[:room])
            room -= len(trace) + checks.SETTING_UP
    return kept


@contextmanager
def blamed_on(seed: int, session: Callable[[], int]) -> Iterator[None]:
    try:
        yield
    except (TooRich, NeedsTable, PlaysDiffer, ChangeEngine):
        raise
    except Exception as error:
        error.add_note(
            f"This was in session {session()} with seed {seed}. To see it again: "
            f"sim.replay(game, strategy, session, seed={seed}, k={session()})"
        )
        raise
