"""Starting a simulation: check the arguments, choose an engine, and play the sessions."""

import secrets
import warnings
from collections import Counter
from collections.abc import Mapping

from casino._engine.adaptive import likely_length
from casino._engine.guards import hidden_ruin
from casino._engine.job import Job, RunRecord, StrategyEntry
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.ranges import Progress
from casino._engine.workers.sharing import play_all
from casino._stats.ranking import By, Scorer
from casino.core import Game, Session
from casino.core._notices import gathering, notify_all
from casino.core.errors import BadValue, quote
from casino.core.money import whole
from casino.core.options import choice, flag
from casino.core.session import Stops
from casino.core.strategy import AnyStrategy, checked
from casino.sim.comparison import Comparison
from casino.sim.results import Results

ENGINES = ("auto", "numba", "numpy", "table")
#: The most sessions whose own figures are kept, over all the strategies of a run.
MOST_SESSIONS_KEPT = 20_000_000
# One step of the NumPy engine has a fixed cost, about equal to that of this many more sessions.
_STEP_COST_IN_SESSIONS = 4000
# Loading numba takes about as long as the NumPy engine takes to play this many events.
_NUMBA_LOAD_IN_EVENTS = 100_000_000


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

    >>> from casino import sim, roulette
    >>> from casino.core import Session
    >>> def on_red(player):
    ...     player.keep("red", 10)
    >>> results = sim.simulate(roulette.Game(), on_red, Session(bankroll=100, events=5), n=200)
    >>> results.n, results.summary().wagered.value
    (200, 50.0)

    :param game: The house's rules.
    :param strategy: What the player does before each event.
    :param session: The bankroll, and when to stop.
    :param n: How many sessions.
    :param seed: With none, one is drawn, and reported in the results.
    :param workers: How many processes, or -1 for one a core. By default one, or what
        ``joblib.parallel_config`` says.
    :param engine: ``"table"`` plays every event at a real table. ``"numpy"`` and ``"numba"`` call
        the strategy once for each situation, so its memory must be in its attributes. ``"auto"`` is
        numba where that is installed and the run is long or varied enough to repay loading it, else
        NumPy (with a ``RuntimeWarning`` if numba is installed but does not work). It goes to the
        table if situations seldom repeat, the amounts outgrow 64 bits, or the strategy uses
        ``player.random``; and, with a warning, if the strategy changes something outside itself.
        Only numba is quick for a strategy that presses several bets.
    :param per_session: ``False`` keeps the summary alone, in constant memory.
    :param progress: Called with the number of sessions just finished, now and then.
    :returns: Each session's figures, and their summary.
    :raises BadValue: If an argument is out of range, or over 20 million sessions would be kept.
    :raises CasinoError: If a fast engine is asked for and cannot tabulate the strategy, a session
        passes its ``max_events``, or numba is asked for and unusable. A strategy's own error is
        passed on, with a note of its session.
    """
    entries = [StrategyEntry(strategy, session)]
    (results,), _ = _run(game, entries, n, seed, workers, engine, per_session, progress)
    return results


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
    by: By = "net",
    lowest: bool | None = None,
) -> Comparison:
    """Play several strategies on the same events.

    >>> from casino import sim, roulette
    >>> from casino.core import Session
    >>> def on_red(player):
    ...     player.keep("red", 10)
    >>> both = {"red": on_red, "watch": lambda player: None}
    >>> sim.compare(roulette.Game(), both, Session(bankroll=100, events=5), seed=1).ranking
    ('watch', 'red')

    :param game: The house's rules.
    :param strategies: By name: each a strategy, or ``(strategy, session)``.
    :param session: For the strategies that bring none.
    :param n: How many sessions.
    :param seed: With none, one is drawn, and reported in the results.
    :param workers: How many processes, or -1 for one a core. By default one, or what
        ``joblib.parallel_config`` says.
    :param engine: As for :func:`simulate`.
    :param per_session: ``False`` keeps the summary alone, in constant memory.
    :param progress: Called with the number of sessions just finished, now and then.
    :param by: What to rank by: the name of a figure, or a function of a strategy's results, as
        for :func:`casino.search.sweep`.
    :param lowest: Whether the least is the best. By default it is so for a loss or a risk.
    :returns: Each strategy's results, and their ranking.
    :raises BadValue: If a strategy has no name or no session, there is no such figure, and as
        :func:`simulate` does.
    :raises CasinoError: As :func:`simulate` does.
    """
    entries = _entries(strategies, session)
    scorer = Scorer.of(by, lowest)
    scorer.check(Stops.of(game, entry.session) for entry in entries)
    results, products = _run(game, entries, n, seed, workers, engine, per_session, progress)
    results_by_name = dict(zip(strategies, results, strict=True))
    return Comparison(results_by_name, products, scorer)


def _entries(
    strategies: Mapping[str, AnyStrategy | tuple[AnyStrategy, Session]],
    shared_session: Session | None,
) -> list[StrategyEntry]:
    """Pair each strategy with its own session, or else with the shared one."""
    is_by_name = isinstance(strategies, Mapping) and all(isinstance(key, str) for key in strategies)
    if not is_by_name or not strategies:
        raise BadValue(f"give strategies by name, as in {{'a': one}}, not {quote(strategies)}")
    entries = []
    for name, given in strategies.items():
        pair = given if isinstance(given, tuple) else (given, shared_session)
        if len(pair) != 2 or pair[1] is None:
            raise BadValue(
                f"{quote(name)} needs a session: give one for all, or (strategy, session)"
            )
        entries.append(StrategyEntry(pair[0], pair[1]))
    return entries


def checked_sample(n: int, seed: int | None, engine: str) -> tuple[int, int, str]:
    """Check the three arguments and return them. If there is no seed, draw one."""
    n = whole(n, "the number of sessions", 1)
    if seed is None:
        seed = secrets.randbits(48)
    return n, whole(seed, "seed"), choice(engine, "engine", ENGINES)


def _run(
    game: Game,
    entries: list[StrategyEntry],
    n: int,
    seed: int | None,
    workers: int | None,
    engine: str,
    per_session: bool,
    progress: Progress | None,
) -> tuple[list[Results], Counter[tuple[int, int]]]:
    """Play every entry on the same events.

    Besides each entry's results, return a sum for each pair of entries: that of the product
    of their final equities in each session. A comparison needs it for the error of a difference.
    """
    n, seed, engine = checked_sample(n, seed, engine)
    sessions_in_all = n * len(entries)
    if flag(per_session, "per_session") and sessions_in_all > MOST_SESSIONS_KEPT:
        raise BadValue(
            f"at most {MOST_SESSIONS_KEPT:,} sessions can be kept, and this would keep "
            f"{sessions_in_all:,}: pass per_session=False for the summary alone"
        )
    length = 0
    for strategy, session in entries:
        checked(strategy)
        length += likely_length(Stops.of(game, session))

    job = Job(
        game,
        tuple(entries),
        seed,
        choose_engine(engine, n, length),
        automatic=engine == "auto",
        per_session=per_session,
    )
    records, products, engine_that_ran, numba_error = play_all(job, n, length, workers, progress)
    job = job._replace(engine=engine_that_ran)

    if numba_error:
        warnings.warn(f"{numba_error}, so the numpy engine ran", RuntimeWarning, stacklevel=3)
    played = list(zip(entries, records, strict=True))
    for entry, record in played:
        check_guards(job, entry, record)
    notify_all(sentence for record in records for sentence in sorted(record.warnings))
    results = [Results(job, entry, record, workers) for entry, record in played]
    return results, products


def check_guards(job: Job, entry: StrategyEntry, record: RunRecord) -> None:
    """Add a warning to the record if the strategy hides ruin, by not betting when money is low."""
    # The check calls the strategy again, which would add to any state that it keeps outside itself.
    if record.outside_change:
        return
    # Empty means that no sampled session ended idle. None means that this is not known yet.
    if record.idle == {}:
        return
    n = record.aggregate.n
    mean_events = record.aggregate.sums["events"] / n
    freezer = StrategyFreezer(entry.strategy)
    with gathering():
        warning = hidden_ruin(
            job.game, freezer, entry.session, job.seed, n, mean_events, record.idle
        )
    if warning:
        record.warnings.add(warning)


def choose_engine(engine: str, n: int, length: int) -> str:
    """The engine to start with, for ``n`` sessions of about ``length`` events each."""
    if engine != "auto":
        return engine
    numpy_work = (n + _STEP_COST_IN_SESSIONS) * length
    if numpy_work > _NUMBA_LOAD_IN_EVENTS:
        # A process that lacks numba will fall back to NumPy.
        return "numba"
    return "numpy"
