"""What a run asks for and what it records; and playing it at a real table, or along a chain."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import attrs
import numpy as np

from casino._chain import arrays as a
from casino._chain import hindrances, numba_loop, numpy_loop, purity
from casino._chain.census import Census, Footfall, count_steps
from casino._chain.chain import Chain
from casino._chain.memory import Mind
from casino._chain.probe import NeedsTable, added_to
from casino._chain.seen import StakesSeen
from casino._chain.stream import Columns, sessions
from casino._chain.tally import Batch, Tally
from casino._chain.walk import WIDTH, Loop, Review, Walk
from casino.core import Game, RandomEvent, Session
from casino.core.session import RUIN
from casino.core.sitting import Sitting, Step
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
class Record:
    """What one contender did in some sessions."""

    tally: Tally
    seen: StakesSeen = attrs.Factory(StakesSeen)
    batches: list[Batch] = attrs.Factory(list)
    #: Steps before a stop that the chain did not have.
    misses: int = 0
    #: The steps of the first few sessions.
    traces: list[list[Step]] = attrs.Factory(list)
    #: What the table found amiss in the strategy's memory, in a sentence.
    amiss: str | None = None
    census: Census = attrs.Factory(Census)
    #: If it had many misses: why, and what would help.
    hindrance: str | None = None

    def merge(self, other: "Record") -> None:
        self.tally.merge(other.tally)
        self.seen.merge(other.seen)
        self.batches += other.batches
        self.misses += other.misses
        self.traces = _first_steps(self.traces + other.traces)
        self.amiss = self.amiss or other.amiss
        self.census.update(other.census)
        self.hindrance = self.hindrance or other.hindrance


def _first_steps(traces: list[list[Step]]) -> list[list[Step]]:
    """As many as a check plays, so that every engine and any split keep the same."""
    kept, room = [], purity.SAMPLE
    for trace in traces:
        if room > 0:
            kept.append(trace[:room])
            room -= len(trace) + purity.SETTING_UP
    return kept


def sit(
    game: Game,
    mind: Mind,
    session: Session,
    events: Iterable[RandomEvent],
    luck: object,
    seen: StakesSeen | None = None,
) -> Sitting:
    """A session of a fresh copy of the strategy, watched for memory that it keeps elsewhere."""

    def watch(sitting: Sitting) -> None:
        mind.outside.after_play(added_to(sitting.player))
        if seen is not None:
            if sitting.rail.undo_stack:
                seen.note(sitting.rail.account.layout)
            if sitting.stop in RUIN:
                seen.note_unpaid(sitting.rail)

    return Sitting(game, mind.fresh(), session, events, watch, str(luck))


def what_is_amiss(mind: Mind) -> str | None:
    """Why the sessions that were played at the table may not be what the user meant."""
    where = mind.outside.changed()
    if where is not None and where.startswith("player."):
        return f"{mind.name} keeps memory in {where}, so only the table can play it: use self."
    if where is not None:
        return (
            f"{mind.name} changes {where}, which is not reset between sessions: "
            "keep its memory in self, and gamble with player.random."
        )
    if mind.has_dice:
        return (
            f"{mind.name} keeps a random source of its own, which starts again with every "
            "session, so they all draw the same numbers: gamble with player.random."
        )
    return None


class AtTable:
    width = 64

    def __init__(self, job: Job, contender: Contender) -> None:
        self.job, self.contender, self.seen = job, contender, StakesSeen()
        self.mind, self.misses = Mind(contender.strategy), 0
        self._traces: list[list[Step]] = []
        self._room = purity.SAMPLE
        self.census = Census()

    def play(self, first: int, count: int) -> Batch:
        rows = []
        for k, events in enumerate(sessions(self.job.game, self.job.seed, first, count), first):
            with blamed_on(self.job.seed, lambda k=k: k):  # type: ignore[misc]
                session, luck = self.contender.session, (self.job.seed, k)
                sitting = sit(self.job.game, self.mind, session, events, luck, self.seen)
                sitting.trace = [] if self._room > 0 or self.job.census else None
                sitting.finish()
            if sitting.trace and self.job.census:
                count_steps(self.census, sitting.trace)
            if sitting.trace is not None and self._room > 0:
                self._traces.append(sitting.trace[: self._room])
                self._room -= len(sitting.trace) + purity.SETTING_UP
            rows.append((*sitting.figures(), a.STOPS.index(sitting.stop)))
            self.misses += sitting.events
        columns = zip(*rows, strict=True)
        return Batch(
            *(np.array(each, np.int64 if max(each) < a.NEVER else object) for each in columns)
        )

    def wind_up(self, record: Record, first: int, last: int) -> None:
        record.traces, record.amiss = self._traces, what_is_amiss(self.mind)
        record.census, record.hindrance = self.census, self.job.why_table or hindrances.ASKED_FOR


class OnChain:
    width = WIDTH

    def __init__(self, job: Job, contender: Contender, review: Review) -> None:
        self.review = review
        self.job, self.chain = job, Chain(job.game, *contender, share=len(job.contenders))
        self.seen, self.mind = self.chain.seen, self.chain.mind
        self.advance = loop_for(job)
        self.footfall = Footfall(self.chain) if job.census else None

    @property
    def misses(self) -> int:
        return self.chain.misses

    def turn_to(self, job: Job, contender: Contender) -> None:
        self.job, self.advance = job, loop_for(job)
        self.chain.turn_to(contender.session)

    def play(self, first: int, count: int) -> Batch:
        new_walk = Walk if self.footfall is None else self.footfall.walk
        walk = new_walk(self.chain, self.job.seed, first, count, self.job.automatic, self.review)
        with blamed_on(self.job.seed, lambda: walk.current):
            walk.run(self.advance)
        rows = a.EQUITY, a.PEAK, a.DRAWDOWN, a.WAGERED, a.EVENTS, a.STOP
        return Batch(*(walk.ended[row] for row in rows))

    def wind_up(self, record: Record, first: int, last: int) -> None:
        """Check the first sessions against the table."""
        sample = sessions(self.job.game, self.job.seed, first, last - first)
        record.traces = purity.check(self.chain, sample)
        record.census = self.census()
        memories = {position.memory for position in self.chain.positions}
        record.hindrance = hindrances.of(self.chain.probe.counted, len(memories))

    def census(self) -> Census:
        return Census() if self.footfall is None else self.footfall.census()


def loop_for(job: Job) -> Loop:
    if job.engine == "numpy":
        return numpy_loop.advance
    return numba_loop.load(Columns(job.game).from_words(np.zeros((1, 1), np.uint64)).dtype)


@contextmanager
def blamed_on(seed: int, session: Callable[[], int]) -> Iterator[None]:
    try:
        yield
    except (a.TooRich, NeedsTable):
        raise
    except Exception as error:
        error.add_note(
            f"This was in session {session()} with seed {seed}. To see it again: "
            f"sim.replay(game, strategy, session, seed={seed}, k={session()})"
        )
        raise
