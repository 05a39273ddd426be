"""The table engine: it calls the real strategy before every event, so it is right for any code."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._engine import checks, guards, slow_reasons
from casino._engine.chain.arrays import NEVER
from casino._engine.error_notes import note_session_on_error
from casino._engine.job import Job, RunRecord, StrategyEntry
from casino._engine.memory import problems
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.probe import attribute_added_to
from casino._engine.protocol import Findings, RunCosts
from casino._engine.session_run import SessionRun
from casino._engine.stake_ranges import StakeRanges
from casino._engine.stream import sessions
from casino._stats.aggregate import STOPS, Batch
from casino._stats.census import Census, count_steps
from casino._stats.trace import Step
from casino.core import RandomEvent
from casino.core._dealer.layout import Wager
from casino.core._notices import gathering
from casino.core.session import RUIN

# A session is played this many events at a time, so that the set of its wagers stays small.
_EVENTS_AT_A_TIME = 10_000
# The sessions share one set of wagers, which is emptied once it holds this many.
_MOST_WAGERS = 10_000


class TableEngine:
    """An :class:`~casino._engine.protocol.Engine` that plays one session after another.

    Every run has one, even if a fast engine plays. It holds what the engines of a run share: the
    frozen strategy, the stakes seen and the census.
    """

    name = "table"
    width = 256

    def __init__(self, job: Job, entry: StrategyEntry) -> None:
        self.job = job
        self.entry = entry
        self.freezer = StrategyFreezer(entry.strategy)
        self.seen = StakeRanges()
        self.census = Census()
        #: The table looks nothing up, so every event before a stop is a miss.
        self.misses = 0
        self._traces: list[list[Step]] = []
        self._room_for_traces = checks.SAMPLE
        self._idle: dict[int, int] = {}
        self._warnings: set[str] = set()
        # The sessions that look_ahead has started, in order.
        self._started: deque[SessionRun] = deque()
        # The wagers that have been staked since self.seen was last brought up to date.
        self._staked: set[Wager] = set()

    @property
    def effort(self) -> float:
        return self.misses

    def play(self, first: int, count: int) -> Batch:
        rows = []
        number = first
        with note_session_on_error(self.job.seed, lambda: number):
            for events in sessions(self.job.game, self.job.seed, first, count):
                if self._started:
                    session_run = self._started.popleft()
                else:
                    session_run = self._start_session(number, events)
                self._play_to_the_end(session_run)
                self._record_session(number, session_run)
                rows.append((*session_run.figures(), STOPS.index(session_run.stop)))
                number += 1
        self._note_stakes()
        columns = zip(*rows, strict=True)
        return Batch(*map(_as_array, columns))

    def review(self, costs: RunCosts) -> None:
        """The table is the last resort, so it always carries on."""

    def conclude(self, first: int, sample: list[Batch]) -> Findings:
        # The table is the standard, so it needs no check. It also records every idle session.
        slow_reason = self.job.why_table or slow_reasons.ASKED_FOR
        return Findings(self._traces, slow_reason, may_hide_ruin=False)

    def reuse_for(self, job: Job, entry: StrategyEntry) -> None:
        self.job = job
        self.entry = entry

    def release(self) -> None:
        """The table stores no steps, so there is nothing to free."""

    def complete_record(self, record: RunRecord) -> None:
        """Add all that is known at the end of a run, apart from the figures of its sessions."""
        findings = self.conclude(first=0, sample=[])
        record.traces = findings.traces
        record.slow_reason = findings.slow_reason
        record.census = self.census
        record.idle = self._idle
        record.warnings |= self._warnings

    def look_ahead(self, n: int) -> str | None:
        """Play the first events of a run of ``n`` sessions, and watch for outside state.

        If this engine goes on to play the run, :meth:`play` continues the same sessions.

        :returns: The name of something outside the strategy that has changed, if anything has.
        """
        outside = self.freezer.outside
        first_events = islice(self._play_event_by_event(n), checks.SAMPLE)
        with gathering() as notices:
            for events_played, _ in enumerate(first_events, 1):
                # Look often at first, since a flag that flips may be back as it was by the end.
                is_power_of_two = events_played.bit_count() == 1
                if is_power_of_two and outside.changed():
                    break
        self._warnings.update(notices)
        return outside.changed()

    def _play_event_by_event(self, n: int) -> Iterator[None]:
        """Play the sessions of a run, and yield after each event."""
        with note_session_on_error(self.job.seed, lambda: len(self._started) - 1):
            for number, events in enumerate(sessions(self.job.game, self.job.seed, 0, n)):
                session_run = self._start_session(number, events)
                self._started.append(session_run)
                while not session_run.is_over:
                    session_run.play_on(1)
                    yield

    def _start_session(self, number: int, events: Iterable[RandomEvent]) -> SessionRun:
        luck = str((self.job.seed, number))
        strategy = self.freezer.fresh()
        session_run = SessionRun(self.job.game, strategy, self.entry.session, events, luck=luck)
        session_run.staked = self._staked
        if self._room_for_traces > 0 or self.job.census:
            session_run.trace = []
        return session_run

    def _play_to_the_end(self, session_run: SessionRun) -> None:
        while True:
            session_run.play_on(_EVENTS_AT_A_TIME)
            if len(self._staked) >= _MOST_WAGERS:
                self._note_stakes()
            if session_run.is_over:
                return

    def _note_stakes(self) -> None:
        self.seen.note(self._staked)
        self._staked.clear()

    def _record_session(self, number: int, session_run: SessionRun) -> None:
        """Keep what the report needs from a session that is over."""
        self.misses += session_run.events
        if session_run.stopped_at_play and session_run.stop in RUIN:
            self.seen.note_unpaid(session_run.player_state)

        if number < guards.MOST_SESSIONS:
            last_play = guards.last_play_if_idle(session_run)
            if last_play is not None:
                self._idle[number] = last_play

        attribute = attribute_added_to(session_run.player)
        if attribute:
            self._warnings.add(problems.kept_on_player(self.freezer.name, attribute))

        trace = session_run.trace
        if trace is None:
            return
        if self.job.census:
            count_steps(self.census, trace)
        if self._room_for_traces > 0:
            self._traces.append(trace[: self._room_for_traces])
            self._room_for_traces -= len(trace) + checks.SESSION_OVERHEAD


def _as_array(figures: Sequence[int]) -> NDArray[Any]:
    """An array of 64-bit integers, or of Python integers if any figure is too large for those."""
    if max(figures) < NEVER:
        return np.array(figures, np.int64)
    return np.array(figures, object)
