"""Playing one sample of sessions from many bankrolls.

Every session is first played with **deep pockets**: far more money than any stake. That shows how
much money the session asks for. Unless the strategy counts its money, it plays the same way from
any bankroll that has that much. So a **trial** of a bankroll needs to play only the other sessions.

All the amounts here are in chips.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf
from typing import NamedTuple

import attrs

from casino._engine import guards
from casino._engine.error_notes import note_session_on_error
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.ranges import Progress
from casino._engine.session_run import SessionRun
from casino._engine.stream import sessions
from casino._engine.workers.sharing import worker_pool
from casino.core import Game, Player, Session, Stop
from casino.core._dealer.state import PlayerState
from casino.core._notices import gathering, notify_all
from casino.core.errors import BetRefused, Reason
from casino.core.game import coin_of, rulebook
from casino.core.session import RUIN
from casino.core.strategy import AnyStrategy

#: The bankroll that stands for deep pockets.
DEEP = 10**12
# Sessions are played this many at a time: in this process, and by a worker.
_LOCAL_BATCH = 16
_WORKER_BATCH = 128
# A session is likely to be ruined if its outlay is at least this share of the bankroll.
_NEARLY = 0.9


class Played(NamedTuple):
    """How one session went from one bankroll."""

    #: The bankroll less the lowest cash. It is ``inf`` if the player was short of some bet.
    outlay: float
    #: From this bankroll up, the session is sure to play the same way, and not to be ruined.
    same_from: float
    wagered: int
    #: Why it ended. It is ``None`` if the strategy raised an error.
    stop: Stop | None
    is_ruined: bool
    #: Whether it was ruined behind the strategy's own guard, so that no stop says so.
    is_hidden: bool = False
    #: The text of the error, if the strategy raised one.
    error: str | None = None


@attrs.define(eq=False)
class _Pockets(PlayerState):
    """A player's state that records how low the cash goes."""

    lowest_cash: float = inf
    #: The lowest that the cash would be, had the player paid each amount that was asked about.
    lowest_asked: float = inf
    was_short: bool = False
    #: Whether the player has ever read the exact cash.
    counted_cash: bool = False

    def count_cash(self) -> int:
        self.counted_cash = True
        return super().count_cash()

    def covers(self, chips: int) -> bool:
        self.note_cash()
        if self.cash - chips < self.lowest_asked:
            self.lowest_asked = self.cash - chips
        return super().covers(chips)

    def note_cash(self, _: object = None) -> None:
        if self.cash < self.lowest_cash:
            self.lowest_cash = self.cash
        if self.unpaid:
            self.was_short = True


class _Sessions(NamedTuple):
    """The sessions of a sample. Any of them can be played from any bankroll, in any process."""

    game: Game
    strategy: AnyStrategy
    events: int
    seed: int

    def play(self, bankroll: int, numbers: Sequence[int]) -> tuple[list[Played], list[str]]:
        """Play the sessions with these numbers. The warnings about the strategy come back too."""
        freezer = StrategyFreezer(self.strategy)
        with gathering() as notices:
            played = [self._play_one(freezer, bankroll, number) for number in numbers]
        return played, [*notices, *freezer.warnings_after_trials()]

    def _play_one(self, freezer: StrategyFreezer, bankroll: int, number: int) -> Played:
        run, pockets = self._start(freezer, bankroll, number)
        try:
            with note_session_on_error(self.seed, lambda: number):
                run.play_on()
        except Exception as error:
            if not _may_be_due_to_the_bankroll(error, pockets, bankroll):
                error.add_note(f"The bankroll was {coin_of(self.game).money(bankroll):f}.")
                raise
            return Played(inf, inf, pockets.wagered, None, is_ruined=True, error=str(error))

        pockets.note_cash()
        outlay = inf if pockets.was_short else bankroll - pockets.lowest_cash
        same_from = inf
        if not pockets.counted_cash:
            same_from = max(outlay, bankroll - pockets.lowest_asked) + run.stops.broke
        is_plain_ruin = run.stop in RUIN or run.equity < run.stops.broke
        is_hidden = not is_plain_ruin and self._hides_ruin(freezer, run, number)
        is_ruined = is_plain_ruin or is_hidden
        return Played(outlay, same_from, pockets.wagered, run.stop, is_ruined, is_hidden)

    def _start(
        self, freezer: StrategyFreezer, bankroll: int, number: int
    ) -> tuple[SessionRun, _Pockets]:
        session = Session(bankroll=coin_of(self.game).money(bankroll), events=self.events)
        (events,) = sessions(self.game, self.seed, number, 1)
        run = SessionRun(self.game, freezer.fresh(), session, events, luck=str((self.seed, number)))
        pockets = _Pockets(**attrs.asdict(run.player_state, recurse=False))
        run.player_state = pockets
        run.player = Player(pockets)
        run.watch = pockets.note_cash
        return run, pockets

    def _hides_ruin(self, freezer: StrategyFreezer, run: SessionRun, number: int) -> bool:
        """Whether a finished session stopped betting because the next stake could not be paid."""
        bankroll = run.stops.bankroll
        last_play = guards.last_play_if_idle(run)
        if last_play is None or bankroll == DEEP:
            return False
        if run.player_state.own_random is not None:
            # One play cannot be tried again with more money, but the whole session can.
            return self._play_one(freezer, DEEP, number).outlay > bankroll
        again, _ = self._start(freezer, bankroll, number)
        again.play_on(last_play)
        return guards.lacked_the_money(freezer, again)


def _may_be_due_to_the_bankroll(error: Exception, pockets: _Pockets, bankroll: int) -> bool:
    """Whether a strategy's error may show only that it was not written for this much money."""
    if bankroll == DEEP:
        # A share of deep pockets passes the table's maximum, and so does a long progression.
        return pockets.looked_at_money or pockets.wagered > 0
    if not isinstance(error, BetRefused):
        return False
    if error.reason is Reason.ABOVE_MAXIMUM:
        # With enough money, a progression lasts until the table will not take its next stake.
        return pockets.wagered > 0 or pockets.counted_cash
    if not pockets.counted_cash:
        return False
    # A share of a small bankroll is below the table's minimum.
    if error.reason is Reason.BAD_AMOUNT:
        # A share of very little money is rounded to nothing.
        return pockets.cash < 100 * rulebook(pockets.table_state.game).cheapest
    return error.reason is Reason.BELOW_MINIMUM


class Sample:
    """A fixed sample of sessions, on which bankrolls are tried. Making it plays them all once.

    The warnings about the strategy are given as they arise, so a caller should gather them.
    """

    def __init__(
        self,
        game: Game,
        strategy: AnyStrategy,
        events: int,
        n: int,
        seed: int,
        workers: int | None,
        progress: Progress | None,
    ) -> None:
        self.n = n
        self._sessions = _Sessions(game, strategy, events, seed)
        self._progress = progress
        self._pool = None
        # For each bankroll that has been tried, the sessions played so far, by their numbers.
        self._trials: dict[int, dict[int, Played]] = {}

        pool = worker_pool(workers)
        outside = StrategyFreezer(strategy).outside
        first = min(n, _LOCAL_BATCH)
        #: Each session, played with deep pockets.
        self.deep = list(self._play(DEEP, range(first)))
        # State outside the strategy would not be shared between processes.
        if not outside.changed():
            self._pool = pool
        self.deep += self._play(DEEP, range(first, n))
        #: Whether the strategy has changed something outside itself.
        self.has_outside_state = bool(outside.changed())
        # The costliest sessions are tried first, so that a bankroll that is too small fails soon.
        self._order = sorted(range(n), key=lambda number: self.deep[number].outlay, reverse=True)

    def is_enough(self, bankroll: int, most_ruined: int) -> bool:
        """Whether no more than this many of the sessions are ruined from a bankroll."""
        return self._passes(bankroll, self._in_doubt(bankroll), most_ruined)

    def may_be_enough(self, bankroll: int, most_ruined: int) -> bool:
        """Like :meth:`is_enough`, but quicker, and sure only if the answer is no.

        It plays only the sessions whose outlay with deep pockets was nearly the bankroll, or more.
        """
        likeliest = [
            number
            for number in self._in_doubt(bankroll)
            if self.deep[number].outlay >= _NEARLY * bankroll
        ]
        return self._passes(bankroll, likeliest, most_ruined)

    def bets_from(self, bankroll: int) -> bool:
        """Whether the player makes a bet from this bankroll, or tries to, in a few sessions."""
        return any(played.outlay for played in self._play(bankroll, self._order[:_LOCAL_BATCH]))

    def against_deep(self, bankroll: int) -> list[tuple[Played, Played]]:
        """For every session, how it goes from this bankroll, and how it goes with deep pockets."""
        self.is_enough(bankroll, most_ruined=self.n)
        trial = self._trials[bankroll]
        return [(trial.get(number, deep), deep) for number, deep in enumerate(self.deep)]

    def _in_doubt(self, bankroll: int) -> list[int]:
        """The sessions that may go differently from this bankroll than with deep pockets."""
        return [number for number in self._order if bankroll < self.deep[number].same_from]

    def _passes(self, bankroll: int, numbers: list[int], most_ruined: int) -> bool:
        """Play these sessions until too many are ruined, going on from any earlier trial."""
        trial = self._trials.setdefault(bankroll, {})
        at_once = _LOCAL_BATCH
        if self._pool is not None:
            at_once = _WORKER_BATCH * self._pool.count
        ruined = sum(trial[number].is_ruined for number in numbers if number in trial)
        unplayed = [number for number in numbers if number not in trial]
        for batch in _batches(unplayed, at_once):
            if ruined > most_ruined:
                break
            for number, played in zip(batch, self._play(bankroll, batch), strict=True):
                trial[number] = played
                ruined += played.is_ruined
        return ruined <= most_ruined

    def _play(self, bankroll: int, numbers: Sequence[int]) -> Iterator[Played]:
        work = partial(self._sessions.play, bankroll)
        size = _LOCAL_BATCH if self._pool is None else _WORKER_BATCH
        batches = _batches(numbers, size)
        results: Iterator[tuple[list[Played], list[str]]] = map(work, batches)
        if self._pool is not None:
            results = self._pool.share(work, zip(batches, strict=True))
        for played, warnings in results:
            notify_all(warnings)
            if self._progress is not None:
                self._progress(len(played))
            yield from played


def _batches(numbers: Sequence[int], size: int) -> list[Sequence[int]]:
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]
