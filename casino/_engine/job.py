"""What a run of many sessions asks for, and what it records."""

from typing import NamedTuple

import attrs

from casino._engine import checks
from casino._engine.stake_ranges import StakeRanges
from casino._stats.aggregate import Aggregate, Batch
from casino._stats.census import Census
from casino._stats.trace import Step
from casino.core import Game, Session
from casino.core.strategy import AnyStrategy


class StrategyEntry(NamedTuple):
    """One of the strategies in a run, with its bankroll and its stops."""

    strategy: AnyStrategy
    session: Session


class Job(NamedTuple):
    """A run to be played. All of its entries meet the same events."""

    game: Game
    entries: tuple[StrategyEntry, ...]
    seed: int
    #: ``"table"``, ``"numpy"`` or ``"numba"``.
    engine: str
    #: Whether the user left the engine to be chosen, so that another may take over.
    automatic: bool
    #: Whether to keep the figures of each session, as well as their totals.
    per_session: bool
    #: Whether to take a census: a count of the events that each wager met.
    census: bool = False
    #: Why the fast engines could not be used, if the engine was left to be chosen.
    why_table: str | None = None


@attrs.define
class RunRecord:
    """What one entry did in some of the sessions of a run."""

    aggregate: Aggregate
    seen: StakeRanges = attrs.Factory(StakeRanges)
    #: The figures of each session, if the job keeps them.
    batches: list[Batch] = attrs.Factory(list)
    #: How many steps before a stop were worked out, rather than looked up.
    misses: int = 0
    #: The steps of the first few sessions.
    traces: list[list[Step]] = attrs.Factory(list)
    #: What the user should know about the strategy, in sentences.
    warnings: set[str] = attrs.Factory(set)
    #: The name of something outside the strategy that changed during the run.
    outside_change: str | None = None
    #: For each sampled session that ended idle, the number of events before its last play.
    #: It is ``None`` if some may have ended idle, but the engine did not record which.
    idle: dict[int, int] | None = attrs.Factory(dict)
    census: Census = attrs.Factory(Census)
    #: Why there were many misses, if there were, and what would help.
    slow_reason: str | None = None

    def merge(self, other: "RunRecord") -> None:
        """Add the record of the sessions that come next."""
        self.aggregate.merge(other.aggregate)
        self.seen.merge(other.seen)
        self.batches += other.batches
        self.misses += other.misses
        self.traces = _first_steps(self.traces + other.traces)
        self.warnings |= other.warnings
        self.outside_change = self.outside_change or other.outside_change
        if self.idle is None or other.idle is None:
            self.idle = None
        else:
            self.idle = self.idle | other.idle
        self.census.update(other.census)
        self.slow_reason = self.slow_reason or other.slow_reason


def _first_steps(traces: list[list[Step]]) -> list[list[Step]]:
    """Keep as many steps as a check plays.

    The same steps are then kept by every engine, however the run is divided among workers.
    """
    kept = []
    room = checks.SAMPLE
    for trace in traces:
        if room > 0:
            kept.append(trace[:room])
            room -= len(trace) + checks.SESSION_OVERHEAD
    return kept
