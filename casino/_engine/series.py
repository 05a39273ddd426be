"""One run after another, keeping what has been learnt for as long as it holds."""

import gc
from functools import partial

from casino._engine.adaptive import AdaptiveEngine
from casino._engine.fallback import with_fallback
from casino._engine.job import Contender, Job
from casino._engine.ranges import Played, play_range
from casino._engine.tree.engine import TreeEngine
from casino._engine.workers.parcel import fingerprint
from casino.core import Game
from casino.core.session import Stops


def kind_of(game: Game, contender: Contender) -> object:
    """Equal for the runs that one engine can serve: those that differ only in when they stop."""
    pair = fingerprint(game), fingerprint(contender.strategy)
    return object() if None in pair else (*pair, Stops.of(game, contender.session).terms)


class Series:
    """Each run's figures are those that it would have had alone, but for the bets seen."""

    def __init__(self) -> None:
        self._kept: AdaptiveEngine | None = None
        self._kind: object = None

    def play(self, job: Job, n: int, runs: int) -> Played:
        """Play a job of one contender. ``runs`` is how many of its kind are expected in all."""
        (contender,) = job.contenders
        kind = kind_of(job.game, contender)
        # A global that the strategy reads may have been set for this run.
        if self._kept is not None and (kind != self._kind or self._kept.freezer.outside.changed()):
            self.forget()
        self._kind = kind

        def quickest(job: Job, contender: Contender, sessions: int) -> AdaptiveEngine:
            if self._kept is None:
                self._kept = AdaptiveEngine(job, contender, sessions * runs)
            else:
                self._kept.turn_to(job, contender)
            return self._kept

        play = partial(play_range, first=0, last=n, quickest=quickest)
        try:
            played = with_fallback(job, n, play, is_known=self._kept is not None)
        except Exception:
            self.forget()
            raise
        if played.engine == "table" and self._kept is not None and self._kept.fast is not None:
            # Its engine has failed, perhaps in the middle of a step.
            self.forget()
        return played

    def forget(self) -> None:
        """An engine refers to itself, so its memory would not be given back for a long time."""
        if self._kept is not None:
            on_tree = isinstance(self._kept.fast, TreeEngine)
            self._kept.fast = None
            self._kept = None
            if on_tree:
                gc.collect()
