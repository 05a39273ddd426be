"""Playing one run after another, and reusing an engine while what it has learnt still holds."""

from functools import partial

from casino._engine.adaptive import AdaptiveEngine
from casino._engine.fallback import with_fallback
from casino._engine.job import Job, StrategyEntry
from casino._engine.ranges import RangeResult, play_range
from casino._engine.workers.pickling import fingerprint
from casino.core import Game
from casino.core.session import Stops


def engine_key(game: Game, entry: StrategyEntry) -> object:
    """A key that is equal for runs that can share an engine: they differ only in when they stop."""
    game_fingerprint = fingerprint(game)
    strategy_fingerprint = fingerprint(entry.strategy)
    if game_fingerprint is None or strategy_fingerprint is None:
        # A key that equals no other.
        return object()
    terms = Stops.of(game, entry.session).terms
    return game_fingerprint, strategy_fingerprint, terms


class EngineCache:
    """Plays runs in turn, and keeps the last run's engine in case the next can use it.

    Each run has the figures that it would have had alone. Only the stakes seen may include those
    of earlier runs.
    """

    def __init__(self) -> None:
        self._engine: AdaptiveEngine | None = None
        self._key: object = None

    def play(self, job: Job, n: int, runs: int) -> RangeResult:
        """Play ``n`` sessions of a job that has one entry.

        :param runs: How many runs with the same :func:`engine_key` are expected in all.
        """
        (entry,) = job.entries
        key = engine_key(job.game, entry)
        if not self._can_reuse_engine(key):
            self.forget()
        self._key = key

        def make_engine(job: Job, entry: StrategyEntry, sessions: int) -> AdaptiveEngine:
            if self._engine is None:
                self._engine = AdaptiveEngine(job, entry, sessions * runs)
            else:
                self._engine.reuse_for(job, entry)
            return self._engine

        play = partial(play_range, first=0, last=n, make_adaptive=make_engine)
        try:
            result = with_fallback(job, n, play, skip_look_ahead=self._engine is not None)
        except Exception:
            self.forget()
            raise
        if self._engine is not None and self._engine.name != result.engine:
            # The run fell back to the table. The engine may have failed in the middle of a step.
            self.forget()
        return result

    def forget(self) -> None:
        """Drop the engine, and free its memory."""
        if self._engine is not None:
            self._engine.release()
            self._engine = None

    def _can_reuse_engine(self, key: object) -> bool:
        if self._engine is None or key != self._key:
            return False
        # A global that the strategy reads may have been set for the new run.
        return not self._engine.freezer.outside.changed()
