"""One run after another, keeping what has been learnt for as long as it holds."""

import gc
from functools import partial

from casino._chain.changeover import Quickest
from casino._chain.engines import Contender, Job, OnChain
from casino._chain.parcel import likeness
from casino._chain.ranges import Played, play_range
from casino._chain.workers import with_fallback
from casino.core import Game
from casino.core.session import Stops


def kind_of(game: Game, contender: Contender) -> object:
    """Equal for the runs that one engine can serve: those that differ only in when they stop."""
    pair = likeness(game), likeness(contender.strategy)
    return object() if None in pair else (*pair, Stops.of(game, contender.session).terms)


class Series:
    """Each run's figures are those that it would have had alone, but for the bets seen."""

    def __init__(self) -> None:
        self._kept: Quickest | None = None
        self._kind: object = None

    def play(self, job: Job, n: int, runs: int) -> Played:
        """Play a job of one contender. ``runs`` is how many of its kind are expected in all."""

        def quickest(job: Job, contender: Contender, sessions: int) -> Quickest:
            return self._engine(job, contender, sessions * runs)

        try:
            played = with_fallback(job, partial(play_range, first=0, last=n, quickest=quickest))
        except Exception:
            self.forget()
            raise
        if played.engine == "table":
            self.forget()
        return played

    def forget(self) -> None:
        """An engine refers to itself, so its memory would not be given back for a long time."""
        if self._kept is not None:
            on_chain = isinstance(self._kept.engine, OnChain)
            del self._kept.engine
            self._kept = None
            if not on_chain:
                gc.collect()

    def _engine(self, job: Job, contender: Contender, sessions: int) -> Quickest:
        kind = kind_of(job.game, contender)
        # A global that the strategy reads may have been set for this run.
        if self._kept and kind == self._kind and not self._kept.engine.mind.outside.changed():
            self._kept.turn_to(job, contender)
        else:
            self.forget()
            self._kept, self._kind = Quickest(job, contender, sessions), kind
        return self._kept
