"""The results of a run, session by session, and any one session again."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain
from os import PathLike
from typing import Any, overload

import attrs
import numpy as np
from numpy.typing import NDArray

from casino._engine.adaptive import likely_length
from casino._engine.job import Contender, Job, RunRecord
from casino._engine.memory import faults
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.ranges import Progress
from casino._engine.session_run import SessionRun
from casino._engine.stream import sessions
from casino._engine.workers.sharing import play_all
from casino._report import render
from casino._report.costs import Costs
from casino._report.printable import Block, Printable
from casino._stats.aggregate import Batch, stop_names
from casino._stats.census import DEFAULT_LIMIT, Census, priced, pricing_errors
from casino._stats.estimate import Estimate
from casino._stats.trace import Step
from casino.core import CasinoError, Game, Report, Session, Stop, Table
from casino.core._notices import gathering, notify_all
from casino.core._saving import files
from casino.core.errors import BadValue
from casino.core.game import coin_of, events_that_matter
from casino.core.money import Amount, whole
from casino.core.session import Stops
from casino.core.strategy import AnyStrategy
from casino.sim.summary import Summary, aggregate_of, report_rows, summarise

# Working out this many events takes some seconds.
_SLOW = 100_000
_NO_REPLAY = (
    "a replay would not match its run: keep its memory in self, and gamble with player.random"
)
# The sums of a tally that tell one run from another.
_FINGERPRINT = "final", "peak", "wagered", "events", ("final", "final"), ("final", "wagered")


@attrs.frozen(repr=False)
class Replay(Sequence[Report]):
    """One session as a sequence of reports. Those past ``events`` are its run-out."""

    #: A report for each event, the run-out included.
    reports: tuple[Report, ...]
    #: The table, as the session left it.
    table: Table = attrs.field(eq=False)
    #: The number of events before the stop.
    events: int
    #: Why it ended.
    stop: Stop
    #: Equity at the end, after any run-out.
    final: Decimal

    @overload
    def __getitem__(self, index: int) -> Report: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Report]: ...
    def __getitem__(self, index: int | slice) -> Report | Sequence[Report]:
        return self.reports[index]

    def __iter__(self) -> Iterator[Report]:
        return iter(self.reports)

    def __len__(self) -> int:
        return len(self.reports)

    def __str__(self) -> str:
        lines = [*map(str, self.reports), f"Final equity: {self.final:f}"]
        lines.insert(self.events, f"The session stops: {self.stop}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<Replay of {self.events} events: {self.stop}, with {self.final:f}>"


def replay(game: Game, strategy: AnyStrategy, session: Session, *, seed: int, k: int) -> Replay:
    """Play one session of a run again, at a real table. It warns if the strategy changes
    something outside itself, since the replay may then differ from the run.

    >>> from casino import sim, roulette
    >>> from casino.core import Session
    >>> def on_red(player):
    ...     player.keep("red", 10)
    >>> len(sim.replay(roulette.Game(), on_red, Session(bankroll=100, events=5), seed=1, k=0))
    5

    :param game: The house's rules.
    :param strategy: What the player does before each event.
    :param session: The bankroll, and when to stop.
    :param seed: The run's seed.
    :param k: The session's number, from 0.
    :returns: A report for each event.
    :raises BadValue: If ``seed`` or ``k`` is not a whole number from 0.
    """
    return _replay(game, StrategyFreezer(strategy), session, seed, k)[0]


def _replay(
    game: Game, freezer: StrategyFreezer, session: Session, seed: int, k: int
) -> tuple[Replay, SessionRun]:
    seed, k = whole(seed, "seed"), whole(k, "a session's number")
    (events,) = sessions(game, seed, k, 1)
    session_run = SessionRun(game, freezer.fresh(), session, events, luck=str((seed, k)))
    with gathering() as notices:
        reports = tuple(session_run)
    notify_all(notices)
    if where := freezer.outside.changed():
        notify_all([faults.changed_in_replay(freezer.name, where)])
    assert session_run.stop is not None
    final = session_run.player.equity
    if not session_run.player_state.saw_event:
        # Published replays name the lower face first. That stands where nothing could tell.
        shown = {event: event for event in game.events}
        if len(events_that_matter(game)) == len(shown):
            reports = tuple(attrs.evolve(each, event=shown[each.event]) for each in reports)
            session_run.table_state.event = reports[-1].event if reports else None
    return Replay(
        reports, session_run.table(), session_run.events, session_run.stop, final
    ), session_run


def _unrepeatable(freezer: StrategyFreezer) -> CasinoError:
    where = freezer.outside.changed()
    cause = f"changes {where}" if where else "depends on something that has changed"
    return CasinoError(f"{freezer.name} {cause}, so {_NO_REPLAY}")


class Results(Printable):
    """A run of :func:`simulate`. Its arrays have an entry for each session, with money as
    ``float64`` in currency; they are there unless ``per_session`` was ``False``.
    """

    #: If the run was slow: why, and what would help, in a sentence or two. It is printed too.
    why_slow: str | None = None
    # The strategy as it was for the run: the caller may go on to play her own object.
    _as_given: AnyStrategy | None = None
    _workers: int | None = None
    _costs: Costs | None = None
    _limit = DEFAULT_LIMIT

    def __init__(
        self, job: Job, contender: Contender, record: RunRecord, workers: int | None = None
    ) -> None:
        #: The house's rules.
        self.game: Game = job.game
        #: The strategy that was played.
        self.strategy: AnyStrategy = contender.strategy
        #: The bankroll, and when to stop.
        self.session: Session = contender.session
        #: The number of sessions.
        self.n: int = record.aggregate.n
        #: The seed that repeats this run.
        self.seed: int = job.seed
        #: The engine that ran: ``"numba"``, ``"numpy"`` or ``"table"``.
        self.engine: str = job.engine
        #: The share of the events that were looked up, rather than worked out.
        self.chain_share: float = max(1 - record.misses / (record.aggregate.sums["events"] or 1), 0)
        self.why_slow = _why_slow(record)
        self._summary = summarise(job, contender, record)
        self._as_given = StrategyFreezer(contender.strategy).fresh()
        self._batches, self._workers = record.batches, workers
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
            prices = priced(self.game, self._census(progress), self.n, limit)
            errors = {}
            if estimated := [name for name, price in prices.items() if price.is_estimate]:
                with gathering():
                    errors = pricing_errors(self.game, self._traces(), estimated, self.n, limit)
            self._costs = Costs(self.game, prices, errors)
            self._limit = limit
        return self._costs

    def _traces(self) -> Iterator[list[Step]]:
        """The steps of each session in turn."""
        freezer = self._freezer()
        for k, events in enumerate(sessions(self.game, self.seed, 0, self.n)):
            session_run = SessionRun(
                self.game, freezer.fresh(), self.session, events, luck=str((self.seed, k))
            )
            session_run.trace = []
            session_run.play_on()
            yield session_run.trace

    def _census(self, progress: Progress | None) -> Census:
        freezer = self._freezer()
        contenders = (Contender(freezer.fresh(), self.session),)
        # Every engine gives the same results, so another may take over: numba may have gone.
        job = Job(
            self.game,
            contenders,
            self.seed,
            self.engine,
            automatic=True,
            per_session=False,
            census=True,
        )
        length = likely_length(Stops.of(self.game, self.session))
        (record,) = play_all(job, self.n, length, self._workers, progress).records
        if record.changed:
            notify_all([faults.changed_in_replay(freezer.name, record.changed)])
        first, again = aggregate_of(self._summary).sums, record.aggregate.sums
        if any(first[key] != again[key] for key in _FINGERPRINT):
            raise _unrepeatable(freezer)
        return record.census

    def _freezer(self) -> StrategyFreezer:
        return StrategyFreezer(self.strategy if self._as_given is None else self._as_given)

    def replay(self, k: int) -> Replay:
        """Play one of the sessions again, at a real table.

        :param k: The session's number, from 0.
        :returns: A report for each event.
        :raises BadValue: If the run had no such session.
        :raises CasinoError: If the replay would not match the run.
        """
        if whole(k, "a session's number") >= self.n:
            raise BadValue(f"the sessions are numbered 0 to {self.n - 1}, so there is no {k}")
        freezer, kept = self._freezer(), self._figures_of(k)
        again, session_run = _replay(self.game, freezer, self.session, self.seed, k)
        if kept and session_run.figures() != kept:
            raise _unrepeatable(freezer)
        return again

    def _figures_of(self, k: int) -> tuple[int, ...]:
        for batch in self._batches:
            if k < len(batch.final):
                return tuple(int(column[k]) for column in batch[:-1])
            k -= len(batch.final)
        return ()

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write a row for each session, with exact amounts.

        :param path: The file, which is replaced if it exists.
        :raises CasinoError: If it cannot be written, or the run had ``per_session=False``.
        """
        with files.writing_csv(path) as table:
            table.writerow(["session", *Batch._fields])
            table.writerows(csv_rows(self))

    def _kept(self) -> list[Batch]:
        if not self._batches:
            raise CasinoError("with per_session=False only the summary is kept: use .summary()")
        return self._batches

    def _column(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            column = np.concatenate([getattr(batch, name) for batch in self._kept()])
            if name == "stop":
                column = stop_names(column)
            elif name == "events":
                column = column.astype(np.int64)
            else:
                column = (
                    column.astype(np.float64) * coin_of(self.game).digits / coin_of(self.game).scale
                )
            self._columns[name] = column
        return self._columns[name]

    def _blocks(self) -> list[Block]:
        return [self._rows()]

    def _rows(self) -> render.Rows:
        speed = [("Slow", self.why_slow)] if self.why_slow else []
        return [*report_rows(self._summary, None), *speed]


def _why_slow(record: RunRecord) -> str | None:
    share = min(record.misses / (record.aggregate.sums["events"] or 1), 1)
    if record.misses < _SLOW or share < 0.002:
        return None
    return f"{share:.1%} of the events were worked out one by one, since {record.slow_reason}"


def csv_rows(results: Results) -> Iterator[list[object]]:
    """A row for each session, with exact amounts."""
    show = coin_of(results.game).show
    batches = results._kept()  # noqa: SLF001 - a comparison writes them too, and floats won't do
    rows = chain.from_iterable(batch.sessions() for batch in batches)
    for k, (*money, events, stop) in enumerate(rows):
        yield [k, *map(show, money), events, stop]
