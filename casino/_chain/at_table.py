"""The table engine: it calls the real strategy before every event, so it is right for any code."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from casino._chain import faults, guards, hindrances, purity
from casino._chain.arrays import NEVER, STOPS
from casino._chain.census import Census, count_steps
from casino._chain.job import Contender, Job, Record, blamed_on
from casino._chain.memory import Mind
from casino._chain.probe import added_to
from casino._chain.seen import StakesSeen
from casino._chain.stream import sessions
from casino._chain.tally import Batch
from casino.core import RandomEvent
from casino.core.notices import gathering
from casino.core.session import RUIN
from casino.core.sitting import Sitting, Step

_STRETCH = 10_000


class AtTable:
    name = "table"
    width = 256

    def __init__(self, job: Job, contender: Contender, mind: Mind | None = None) -> None:
        self.job = job
        self.contender = contender
        self.mind = mind or Mind(contender.strategy)
        self.seen = StakesSeen()
        self.census = Census()
        self.traces: list[list[Step]] = []
        #: How many events it has played before their stops.
        self.misses = 0
        self._room_for_traces = purity.SAMPLE
        self._idle: dict[int, int] = {}
        self._warnings: set[str] = set()
        # The sessions that look_ahead has started.
        self._begun: deque[Sitting] = deque()

    def look_ahead(self, n: int) -> str | None:
        """Play the first events of a run, and name anything outside the strategy that changes.

        If this engine goes on to play the run, it takes up where this leaves off.
        """
        with gathering() as notices:
            for played, _ in enumerate(islice(self._begin(n), purity.SAMPLE), 1):
                # Look often at first: a flag that flips may be back as it was by the end.
                if played.bit_count() == 1 and self.mind.outside.changed():
                    break
        self._warnings.update(notices)
        return self.mind.outside.changed()

    def _begin(self, n: int) -> Iterator[None]:
        """Play the sessions of a run, and pause after each event."""
        with blamed_on(self.job.seed, lambda: len(self._begun) - 1):
            for k, events in enumerate(sessions(self.job.game, self.job.seed, 0, n)):
                sitting = self._sit(k, events)
                self._begun.append(sitting)
                while not sitting.is_over:
                    sitting.play_on(1)
                    yield

    def play(self, first: int, count: int) -> Batch:
        rows = []
        k = first
        with blamed_on(self.job.seed, lambda: k):
            for events in sessions(self.job.game, self.job.seed, first, count):
                sitting = self._begun.popleft() if self._begun else self._sit(k, events)
                self._finish(sitting)
                self._note(k, sitting)
                rows.append((*sitting.figures(), STOPS.index(sitting.stop)))
                k += 1
        columns = zip(*rows, strict=True)
        return Batch(
            *(np.array(each, np.int64 if max(each) < NEVER else object) for each in columns)
        )

    def wind_up(self, record: Record) -> None:
        """Complete the record of a run."""
        record.traces = self.traces
        record.census = self.census
        record.idle = self._idle
        record.warnings |= self._warnings
        record.hindrance = self.job.why_table or hindrances.ASKED_FOR

    def _sit(self, k: int, events: Iterable[RandomEvent]) -> Sitting:
        luck = str((self.job.seed, k))
        strategy = self.mind.fresh()
        sitting = Sitting(self.job.game, strategy, self.contender.session, events, luck=luck)
        if self._room_for_traces > 0 or self.job.census:
            sitting.trace = []
        return sitting

    def _finish(self, sitting: Sitting) -> None:
        while True:
            # A stretch at a time, so that the wagers of a long session do not pile up.
            sitting.play_on(_STRETCH)
            self.seen.note(sitting.staked)
            sitting.staked.clear()
            if sitting.is_over:
                return

    def _note(self, k: int, sitting: Sitting) -> None:
        """Keep what the report needs of a session that is over."""
        self.misses += sitting.events
        if sitting.stopped_at_play and sitting.stop in RUIN:
            self.seen.note_unpaid(sitting.rail)
        if k < guards.MOST_SESSIONS and (last := guards.last_play_if_idle(sitting)) is not None:
            self._idle[k] = last
        if name := added_to(sitting.player):
            self._warnings.add(faults.kept_on_player(self.mind.name, name))
        if sitting.trace is None:
            return
        if self.job.census:
            count_steps(self.census, sitting.trace)
        if self._room_for_traces > 0:
            self.traces.append(sitting.trace[: self._room_for_traces])
            self._room_for_traces -= len(sitting.trace) + purity.SETTING_UP
