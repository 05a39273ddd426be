"""The table engine: it calls the real strategy before every event, so it is right for any code."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from casino._engine import checks, guards, slow_reasons
from casino._engine.chain.arrays import NEVER
from casino._engine.job import Contender, Job, RunRecord, blamed_on
from casino._engine.memory import faults
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.probe import added_to
from casino._engine.seen import StakesSeen
from casino._engine.session_run import SessionRun
from casino._engine.stream import sessions
from casino._stats.aggregate import STOPS, Batch
from casino._stats.census import Census, count_steps
from casino._stats.trace import Step
from casino.core import RandomEvent
from casino.core._notices import gathering
from casino.core.session import RUIN

_STRETCH = 10_000


class TableEngine:
    name = "table"
    width = 256

    def __init__(
        self, job: Job, contender: Contender, freezer: StrategyFreezer | None = None
    ) -> None:
        self.job = job
        self.contender = contender
        self.freezer = freezer or StrategyFreezer(contender.strategy)
        self.seen = StakesSeen()
        self.census = Census()
        self.traces: list[list[Step]] = []
        #: How many events it has played before their stops.
        self.misses = 0
        self._room_for_traces = checks.SAMPLE
        self._idle: dict[int, int] = {}
        self._warnings: set[str] = set()
        # The sessions that look_ahead has started.
        self._begun: deque[SessionRun] = deque()

    def look_ahead(self, n: int) -> str | None:
        """Play the first events of a run, and name anything outside the strategy that changes.

        If this engine goes on to play the run, it takes up where this leaves off.
        """
        with gathering() as notices:
            for played, _ in enumerate(islice(self._begin(n), checks.SAMPLE), 1):
                # Look often at first: a flag that flips may be back as it was by the end.
                if played.bit_count() == 1 and self.freezer.outside.changed():
                    break
        self._warnings.update(notices)
        return self.freezer.outside.changed()

    def _begin(self, n: int) -> Iterator[None]:
        """Play the sessions of a run, and pause after each event."""
        with blamed_on(self.job.seed, lambda: len(self._begun) - 1):
            for k, events in enumerate(sessions(self.job.game, self.job.seed, 0, n)):
                session_run = self._sit(k, events)
                self._begun.append(session_run)
                while not session_run.is_over:
                    session_run.play_on(1)
                    yield

    def play(self, first: int, count: int) -> Batch:
        rows = []
        k = first
        with blamed_on(self.job.seed, lambda: k):
            for events in sessions(self.job.game, self.job.seed, first, count):
                session_run = self._begun.popleft() if self._begun else self._sit(k, events)
                self._finish(session_run)
                self._note(k, session_run)
                rows.append((*session_run.figures(), STOPS.index(session_run.stop)))
                k += 1
        columns = zip(*rows, strict=True)
        return Batch(
            *(np.array(each, np.int64 if max(each) < NEVER else object) for each in columns)
        )

    def wind_up(self, record: RunRecord) -> None:
        """Complete the record of a run."""
        record.traces = self.traces
        record.census = self.census
        record.idle = self._idle
        record.warnings |= self._warnings
        record.slow_reason = self.job.why_table or slow_reasons.ASKED_FOR

    def _sit(self, k: int, events: Iterable[RandomEvent]) -> SessionRun:
        luck = str((self.job.seed, k))
        strategy = self.freezer.fresh()
        session_run = SessionRun(self.job.game, strategy, self.contender.session, events, luck=luck)
        if self._room_for_traces > 0 or self.job.census:
            session_run.trace = []
        return session_run

    def _finish(self, session_run: SessionRun) -> None:
        while True:
            # A stretch at a time, so that the wagers of a long session do not pile up.
            session_run.play_on(_STRETCH)
            self.seen.note(session_run.staked)
            session_run.staked.clear()
            if session_run.is_over:
                return

    def _note(self, k: int, session_run: SessionRun) -> None:
        """Keep what the report needs of a session that is over."""
        self.misses += session_run.events
        if session_run.stopped_at_play and session_run.stop in RUIN:
            self.seen.note_unpaid(session_run.player_state)
        if k < guards.MOST_SESSIONS and (last := guards.last_play_if_idle(session_run)) is not None:
            self._idle[k] = last
        if name := added_to(session_run.player):
            self._warnings.add(faults.kept_on_player(self.freezer.name, name))
        if session_run.trace is None:
            return
        if self.job.census:
            count_steps(self.census, session_run.trace)
        if self._room_for_traces > 0:
            self.traces.append(session_run.trace[: self._room_for_traces])
            self._room_for_traces -= len(session_run.trace) + checks.SETTING_UP
