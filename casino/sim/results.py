"""The results of simulating one strategy: the figures of each session, and their summary."""

from collections.abc import Iterator
from itertools import chain
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._engine.adaptive import likely_length
from casino._engine.job import Job, RunRecord, StrategyEntry
from casino._engine.memory import problems
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.ranges import Progress
from casino._engine.workers.sharing import play_all
from casino._report.costs import Costs
from casino._report.printable import Block, Printable
from casino._stats.aggregate import Batch, stop_names
from casino._stats.census import DEFAULT_LIMIT, Census, priced, pricing_errors
from casino._stats.estimate import Estimate
from casino._stats.trace import Step
from casino._trip import Trip, sampled_trip
from casino.core import CasinoError, Game, Session, options
from casino.core._notices import gathering, notify, notify_all
from casino.core._saving import files
from casino.core.errors import BadValue
from casino.core.game import coin_of
from casino.core.money import Amount, whole
from casino.core.session import Stops
from casino.core.strategy import AnyStrategy
from casino.sim import _recording
from casino.sim.replaying import Replay, play_again, session_runs, unrepeatable
from casino.sim.replaying import replay as replay  # earlier releases define it in this module
from casino.sim.study import Study
from casino.sim.summary import Summary, aggregate_of, report_rows, summarise

# A run is called slow if it worked out this many events one by one, which takes some seconds.
_SLOW = 100_000
# But it is not called slow if those events were less than this share of all its events.
_SLOW_SHARE = 0.002
# If two runs agree on these sums of their aggregates, they are taken to have played alike.
_IDENTIFYING_SUMS = "final", "peak", "wagered", "events", ("final", "final"), ("final", "wagered")


class Results(Printable):
    """A run of :func:`simulate`. Its arrays have an entry for each session, with money as
    ``float64`` in currency; they are there unless ``per_session`` was ``False``.
    """

    #: If the run was slow: why, and what would help, in a sentence or two. It is printed too.
    why_slow: str | None = None
    # A copy of the strategy as it was for the run, since the caller may go on using the original.
    _as_given: AnyStrategy | None = None
    _workers: int | None = None
    # The last answer of by_bet, and the limit that it was worked out with.
    _costs: Costs | None = None
    _limit = DEFAULT_LIMIT

    def __init__(
        self, job: Job, entry: StrategyEntry, record: RunRecord, workers: int | None = None
    ) -> None:
        #: The house's rules.
        self.game: Game = job.game
        #: The strategy that was played.
        self.strategy: AnyStrategy = entry.strategy
        #: The bankroll, and when to stop.
        self.session: Session = entry.session
        #: The number of sessions.
        self.n: int = record.aggregate.n
        #: The seed that repeats this run.
        self.seed: int = job.seed
        #: The engine that ran: ``"numba"``, ``"numpy"`` or ``"table"``.
        self.engine: str = job.engine
        #: The share of the events that were looked up, rather than worked out.
        self.chain_share: float = max(1 - _share_worked_out(record), 0)
        self.why_slow = _why_slow(record)
        self._summary = summarise(job, entry, record)
        self._as_given = StrategyFreezer(entry.strategy).fresh()
        self._batches = record.batches
        self._workers = workers
        self._columns: dict[str, NDArray[Any]] = {}

    @property
    def final(self) -> NDArray[np.float64]:
        """Equity at the end, after any run-out."""
        return self._column("final")

    @property
    def peak(self) -> NDArray[np.float64]:
        """The highest equity before the stop, the bankroll included."""
        return self._column("peak")

    @property
    def drawdown(self) -> NDArray[np.float64]:
        """The largest fall from a peak before the stop."""
        return self._column("drawdown")

    @property
    def wagered(self) -> NDArray[np.float64]:
        """Each stake, with any commission paid in advance, each time it won, lost or pushed."""
        return self._column("wagered")

    @property
    def events(self) -> NDArray[np.int64]:
        """The number of events before the stop."""
        return self._column("events")

    @property
    def stop(self) -> NDArray[np.str_]:
        """Why it ended: the value of a :class:`~casino.core.Stop`."""
        return self._column("stop")

    def columns(self) -> dict[str, NDArray[Any]]:
        """All the arrays by name, as ``pandas.DataFrame`` takes them.

        :returns: ``final``, ``peak``, ``drawdown``, ``wagered``, ``events`` and ``stop``.
        :raises CasinoError: If the run had ``per_session=False``.
        """
        names = "final", "peak", "drawdown", "wagered", "events", "stop"
        return {name: self._column(name) for name in names}

    def summary(self) -> Summary:
        """The figures of the whole run.

        :returns: Means, chances and quantiles, which are there whatever ``per_session`` was.
        """
        return self._summary

    def p_touch(self, amount: Amount) -> Estimate:
        """The chance that equity was at least this much at some time before the stop.

        :param amount: In currency, the bankroll included.
        :returns: The share of the sessions, with its error.
        :raises BadValue: If ``amount`` is not an amount.
        :raises CasinoError: If the sessions took so many values that only rounder amounts were
            counted.
        """
        return self._summary.p_touch(amount)

    def p_final_at_least(self, amount: Amount) -> Estimate:
        """The chance of ending with at least this much.

        :param amount: In currency, the bankroll included.
        :returns: The share of the sessions, with its error.
        :raises BadValue: If ``amount`` is not an amount.
        :raises CasinoError: If the sessions took so many values that only rounder amounts were
            counted.
        """
        return self._summary.p_final_at_least(amount)

    def by_bet(self, *, progress: Progress | None = None, limit: int = DEFAULT_LIMIT) -> Costs:
        """What each bet costs in a session, by the rules rather than by the luck of this run.

        The first call plays the run again, with as many workers, to count its wagers.

        >>> from casino import craps, sim
        >>> from casino.core import Session
        >>> line, session = craps.strategies.PassLine(10, odds=2), Session(bankroll=500, events=20)
        >>> costs = sim.simulate(craps.Game(), line, session, n=100).by_bet()
        >>> round(costs["pass"].edge * 495, 9), costs["pass odds"].loss
        (7.0, 0.0)

        :param progress: Called with the number of sessions just finished, now and then.
        :param limit: The most situations through which one bet is followed. The loss on a side
            bet that has more is an estimate, and has a ``stderr``.
        :returns: The amount wagered, the expected loss and the edge of each bet that was made.
        :raises BadValue: If ``limit`` is not a whole number above 0.
        :raises CasinoError: If the strategy does not play again as it did in the run.
        """
        limit = whole(limit, "limit", 1)
        if self._costs is None or limit != self._limit:
            self._costs = self._price_bets(progress, limit)
            self._limit = limit
        return self._costs

    def trip(self, days: int, bankroll: Amount | None = None) -> Trip:
        """Play this session once a day, for as long as the money for it lasts.

        Each day is like one of the run's sessions, drawn at random. Nothing is played again.

        :param days: How many days, from 1 to 1,000.
        :param bankroll: The money for the whole trip; by default, the session's for each day.
        :returns: The chance of running short, and how much she takes home, each with its error.
        :raises BadValue: If ``days`` is not a whole number above 0, or ``bankroll`` is below 0
            or not in whole chips.
        :raises CasinoError: If there are too many days, or too many amounts to follow.
        """
        summary = self._summary
        return sampled_trip(summary, aggregate_of(summary), days, bankroll, summary.warnings)

    def study(self, sessions: int = 1000) -> Study:
        """Play the first sessions again at the table, and keep a row for each event and note.

        A study holds at most 2,000,000 such rows. It stops before the first session that would
        pass that, and warns.

        :param sessions: How many; a run that has fewer gives them all.
        :returns: Its tables. It prints as a report.
        :raises BadValue: If ``sessions`` is not a whole number above 0.
        :raises CasinoError: If the first session alone is too long, or the strategy does not play
            again as it did in the run.
        """
        wanted = min(whole(sessions, "sessions", 1), self.n)
        with gathering() as notices:
            recorder = self._record(wanted)
        notify_all(notices)
        if recorder.is_full:
            limit = f"a study holds at most {_recording.MOST_ROWS:,} events and notes"
            if not recorder.session_count:
                raise CasinoError(f"{limit}, and the first session has more: give it fewer events")
            notify(f"This study rests on {recorder.session_count:,} sessions, since {limit}.")
        return Study(recorder, self.n)

    def pick(self, which: str) -> int:
        """The number of a session that is worth a look, for :meth:`replay`.

        :param which: ``"worst"`` or ``"best"``, by final equity; or ``"typical"``, whose final
            equity is the lower median.
        :returns: The first session that ended with that much.
        :raises BadValue: For any other word.
        :raises CasinoError: If the run had ``per_session=False``.
        """
        ranks = {"worst": 0, "typical": (self.n - 1) // 2, "best": self.n - 1}
        rank = ranks[options.choice(which, "kind of session", tuple(ranks))]
        # These are in chips, so that no two amounts are rounded into one.
        finals = np.concatenate([batch.final for batch in self._kept_batches()])
        wanted = np.partition(finals, rank)[rank]
        return int(np.argmax(finals == wanted))

    def replay(self, k: int) -> Replay:
        """Play one of the sessions again, at a real table.

        :param k: The session's number, from 0.
        :returns: A report for each event.
        :raises BadValue: If the run had no such session.
        :raises CasinoError: If the replay would not match the run.
        """
        if whole(k, "a session's number") >= self.n:
            raise BadValue(f"the sessions are numbered 0 to {self.n - 1}, so there is no {k}")
        freezer = self._freezer()
        kept_figures = self._figures_of(k)
        replayed, session_run = play_again(self.game, freezer, self.session, self.seed, k)
        if kept_figures and session_run.figures() != kept_figures:
            raise unrepeatable(freezer)
        return replayed

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write a row for each session, with exact amounts.

        :param path: The file, which is replaced if it exists.
        :raises CasinoError: If it cannot be written, or the run had ``per_session=False``.
        """
        with files.writing_csv(path) as table:
            table.writerow(["session", *Batch._fields])
            table.writerows(csv_rows(self))

    def _blocks(self) -> list[Block]:
        rows = report_rows(self._summary, None)
        if self.why_slow:
            rows.append(("Slow", self.why_slow))
        return [rows]

    # Reading the sessions that were kept.

    def _kept_batches(self) -> list[Batch]:
        if not self._batches:
            raise CasinoError("with per_session=False only the summary is kept: use .summary()")
        return self._batches

    def _column(self, name: str) -> NDArray[Any]:
        """One figure for every session. The array is built on first use."""
        if name not in self._columns:
            self._columns[name] = self._build_column(name)
        return self._columns[name]

    def _build_column(self, name: str) -> NDArray[Any]:
        stored = np.concatenate([getattr(batch, name) for batch in self._kept_batches()])
        if name == "stop":
            return stop_names(stored)
        if name == "events":
            return stored.astype(np.int64)
        # The other columns are money, which is stored in chips.
        coin = coin_of(self.game)
        return stored.astype(np.float64) * coin.digits / coin.scale

    def _figures_of(self, k: int) -> tuple[int, ...]:
        """The stored figures of session ``k``, without its stop. Empty if none were kept."""
        for batch in self._batches:
            if k < len(batch.final):
                columns = batch.final, batch.peak, batch.drawdown, batch.wagered, batch.events
                return tuple(int(column[k]) for column in columns)
            k -= len(batch.final)
        return ()

    # Playing the run again, for what was not kept.

    def _freezer(self) -> StrategyFreezer:
        # Results from an old pickle have no copy of the strategy.
        if self._as_given is None:
            return StrategyFreezer(self.strategy)
        return StrategyFreezer(self._as_given)

    def _record(self, count: int) -> _recording.Recorder:
        """Play the first ``count`` sessions again, or as many as a study has room for."""
        freezer = self._freezer()
        recorder = _recording.Recorder(self.game, self.session)
        runs = session_runs(self.game, freezer, self.session, self.seed, range(count))
        for k, session_run in enumerate(runs):
            kept_figures = self._figures_of(k)
            known_length = kept_figures[-1] if kept_figures else 0
            recorder.play(session_run, known_length)
            if recorder.is_full:
                break
            if kept_figures and session_run.figures() != kept_figures:
                raise unrepeatable(freezer)
        where = freezer.outside.changed()
        if where:
            notify(problems.changed_in_replay(freezer.name, where))
        return recorder

    def _price_bets(self, progress: Progress | None, limit: int) -> Costs:
        prices = priced(self.game, self._census(progress), self.n, limit)
        estimated = [name for name, price in prices.items() if price.is_estimate]
        errors = {}
        if estimated:
            with gathering():
                errors = pricing_errors(self.game, self._traces(), estimated, self.n, limit)
        return Costs(self.game, prices, errors)

    def _census(self, progress: Progress | None) -> Census:
        """Play the whole run again, and count its wagers."""
        freezer = self._freezer()
        entries = (StrategyEntry(freezer.fresh(), self.session),)
        # Every engine gives the same results, so another may take over if numba is unusable here.
        job = Job(
            self.game,
            entries,
            self.seed,
            self.engine,
            automatic=True,
            per_session=False,
            census=True,
        )
        length = likely_length(Stops.of(self.game, self.session))
        (record,) = play_all(job, self.n, length, self._workers, progress).records
        if record.outside_change:
            notify_all([problems.changed_in_replay(freezer.name, record.outside_change)])
        first_sums = aggregate_of(self._summary).sums
        second_sums = record.aggregate.sums
        if any(first_sums[key] != second_sums[key] for key in _IDENTIFYING_SUMS):
            raise unrepeatable(freezer)
        return record.census

    def _traces(self) -> Iterator[list[Step]]:
        """Play each session again at a table, and yield its steps."""
        freezer = self._freezer()
        for session_run in session_runs(self.game, freezer, self.session, self.seed, range(self.n)):
            session_run.trace = []
            session_run.play_on()
            yield session_run.trace


def csv_rows(results: Results) -> Iterator[list[object]]:
    """A row for each session, with exact amounts."""
    show = coin_of(results.game).show
    # The public arrays hold floats, which are not exact.
    batches = results._kept_batches()  # noqa: SLF001
    rows = chain.from_iterable(batch.sessions() for batch in batches)
    for k, (*money, events, stop) in enumerate(rows):
        yield [k, *map(show, money), events, stop]


def _share_worked_out(record: RunRecord) -> float:
    """How many events were worked out one by one, for each event played. It can be above 1."""
    events_played = max(record.aggregate.sums["events"], 1)
    return record.misses / events_played


def _why_slow(record: RunRecord) -> str | None:
    share = min(_share_worked_out(record), 1)
    if record.misses < _SLOW or share < _SLOW_SHARE:
        return None
    return f"{share:.1%} of the events were worked out one by one, since {record.slow_reason}"
