"""``simulate`` and ``compare``: checking the question, and sharing out the work."""

import secrets
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from importlib.util import find_spec
from itertools import pairwise

from casino._chain.arrays import TooRich
from casino._chain.walk import NothingRepeats
from casino.core import CasinoError, Game, Session
from casino.core.errors import BadValue, quote
from casino.core.money import whole
from casino.core.options import choice, flag
from casino.core.session import Stops
from casino.core.strategy import AnyStrategy, checked
from casino.sim.comparison import Comparison
from casino.sim.engines import Entry, Job, Record, play_elsewhere, play_range
from casino.sim.results import Results

ENGINES = ("auto", "numba", "numpy", "table")
#: The most sessions whose own figures are kept, over all the strategies of a run.
MOST_KEPT = 20_000_000

Progress = Callable[[int], object]


def simulate(
    game: Game,
    strategy: AnyStrategy,
    session: Session,
    n: int = 10_000,
    seed: int | None = None,
    *,
    workers: int | None = None,
    engine: str = "auto",
    per_session: bool = True,
    progress: Progress | None = None,
) -> Results:
    """Play ``n`` sessions. The results depend on the seed, never on the engine or the workers.

    :param seed: With none, one is drawn, and reported as ``results.seed``.
    :param workers: How many processes, or -1 for one a core. By default one, or what
        ``joblib.parallel_config`` says.
    :param engine: ``"table"`` plays every event at a real table. ``"numpy"`` and ``"numba"``
        call the strategy once for each situation, so it must be a pure function. ``"auto"`` is
        numba where that is installed and the run is long enough to repay loading it, else
        NumPy; and the table if the amounts outgrow 64 bits, or no situation ever comes twice.
    :param per_session: ``False`` keeps the summary alone, in constant memory.
    :param progress: Called with the number of sessions just finished, now and then.
    """
    run = _run(game, [Entry(strategy, session)], n, seed, workers, engine, per_session, progress)
    return run[0][0]


def compare(
    game: Game,
    strategies: Mapping[str, AnyStrategy | tuple[AnyStrategy, Session]],
    session: Session | None = None,
    n: int = 10_000,
    seed: int | None = None,
    *,
    workers: int | None = None,
    engine: str = "auto",
    per_session: bool = True,
    progress: Progress | None = None,
) -> Comparison:
    """Play several strategies, by name, on the same events. One may bring its own session.

    The other arguments are those of :func:`simulate`.
    """
    if not (
        isinstance(strategies, Mapping)
        and strategies
        and all(isinstance(name, str) for name in strategies)
    ):
        raise BadValue(f"give strategies by name, as in {{'a': one}}, not {quote(strategies)}")
    entries = []
    for name, given in strategies.items():
        pair = given if isinstance(given, tuple) else (given, session)
        if len(pair) != 2 or pair[1] is None:
            raise BadValue(
                f"{quote(name)} needs a session: give one for all, or (strategy, session)"
            )
        entries.append(Entry(pair[0], pair[1]))
    results, products = _run(game, entries, n, seed, workers, engine, per_session, progress)
    return Comparison(dict(zip(strategies, results, strict=True)), products)


def _run(
    game: Game,
    entries: list[Entry],
    n: int,
    seed: int | None,
    workers: int | None,
    engine: str,
    per_session: bool,
    progress: Progress | None,
) -> tuple[list[Results], Counter[tuple[int, int]]]:
    n = whole(n, "the number of sessions", 1)
    seed = secrets.randbits(48) if seed is None else whole(seed, "seed")
    engine = choice(engine, "engine", ENGINES)
    if flag(per_session, "per_session") and n * len(entries) > MOST_KEPT:
        raise BadValue(
            f"at most {MOST_KEPT:,} sessions can be kept, and this would keep "
            f"{n * len(entries):,}: pass per_session=False for the summary alone"
        )
    length = 0
    for strategy, session in entries:
        checked(strategy)
        length += _likely_length(Stops.of(game, session))

    job = Job(game, tuple(entries), seed, _engine(engine, n, length), engine == "auto", per_session)
    try:
        records, products = _gather(job, n, length, workers, progress)
    except (TooRich, NothingRepeats):
        if not job.automatic:
            raise
        job = job._replace(engine="table")
        records, products = _gather(job, n, length, workers, progress)
    return [Results(job, *each) for each in zip(entries, records, strict=True)], products


def _likely_length(stops: Stops) -> int:
    """A guess, for choosing an engine and for sizing tasks."""
    by_money = None if stops.target is None and stops.floor is None else 10_000
    return min(filter(None, (stops.events, stops.hands and 10 * stops.hands, by_money)))


def _engine(engine: str, n: int, length: int) -> str:
    installed = find_spec("numba") is not None
    if engine == "numba" and not installed:
        raise CasinoError(
            "the numba engine needs numba: install casino-games with its 'fast' extra"
        )
    if engine != "auto":
        return engine
    # Loading numba takes about as long as this many of NumPy's steps, each of which costs as
    # much again as a few thousand sessions.
    return "numba" if installed and (n + 4000) * length > 100_000_000 else "numpy"


def _gather(
    job: Job, n: int, length: int, workers: int | None, progress: Progress | None
) -> tuple[list[Record], Counter[tuple[int, int]]]:
    parts = _share_out(job, n, length, workers, progress)
    records, products = next(parts)
    for others, more in parts:
        products.update(more)
        for record, other in zip(records, others, strict=True):
            record.merge(other)
    return records, products


def _share_out(
    job: Job, n: int, length: int, workers: int | None, progress: Progress | None
) -> Iterator[tuple[list[Record], Counter[tuple[int, int]]]]:
    if workers not in (None, -1):
        workers = whole(workers, "workers, if not -1,", 1)
    # Nobody can have configured joblib without importing it.
    if workers == 1 or (workers is None and "joblib" not in sys.modules):
        yield play_range(job, 0, n, progress)
        return

    import joblib

    with joblib.Parallel(n_jobs=workers, batch_size=1, return_as="generator") as parallel:
        count = joblib.effective_n_jobs(workers)
        if count == 1:
            yield play_range(job, 0, n, progress)
            return
        # Each task fills a chain of its own, so tasks are few: some seconds of work each.
        per_task = 1_000_000 if job.engine == "table" else 2_000_000_000
        # Only a finished task moves a progress bar.
        per_task //= 1 if progress is None else 5
        tasks = min(count * -(-n * length // (count * per_task)), n)
        ranges = pairwise(n * task // tasks for task in range(tasks + 1))
        for part in parallel(joblib.delayed(play_elsewhere)(job, *each) for each in ranges):
            if progress is not None:
                progress(part[0][0].tally.n)
            yield part
