"""Playing a strategy through a log of real rolls or spins.

A log of craps may give only the total of each roll, but the table needs the faces of the dice. The
replay then guesses the faces, and refuses to go on if the guess could change the result.
"""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import chain, islice, repeat
from random import Random
from typing import Any, NamedTuple

from casino import craps
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.session_run import SessionRun, unpaid_bets
from casino.core import Game, RandomEvent, Session, Stop
from casino.core._dealer import scorecard
from casino.core._dealer.caches import event_cache
from casino.core._dealer.scorecard import Member
from casino.core._notices import notify
from casino.core.errors import BadValue, quote
from casino.core.game import coin_of, require_game, rulebook
from casino.core.money import Amount
from casino.core.strategy import AnyStrategy, describe
from casino.history._inputs import checked_batches, counts_in
from casino.history._reading.events import FileLog
from casino.history.basis import basis_of
from casino.history.ledger import Entry, Ledger
from casino.history.rolls import Roll

#: The most events that a ledger holds.
MOST_EVENTS = 1_000_000

# By default the random logs have about this many events in all, within these numbers of logs.
_RANDOM_EVENTS = 4_000_000
_MIN_RANDOM_LOGS = 100
_MAX_RANDOM_LOGS = 10_000

# A total can be thrown in 1 to 6 ways. 60 is divisible by each of those numbers, so a random
# guess below 60 picks evenly among the ways.
_MAX_WAYS = 6
_GUESS_RANGE = 60
_RANDOM_GUESS_RUNS = 4


class LoggedEvent(NamedTuple):
    """One event of a log."""

    #: What the ledger calls it.
    label: str
    #: The game's events that it could have been. Only a total of dice has more than one.
    candidates: tuple[RandomEvent, ...]


def replay(
    game: Game,
    strategy: AnyStrategy,
    events: Iterable[Roll | int | str],
    bankroll: Amount,
    *,
    target: Amount | None = None,
    floor: Amount | None = None,
    hard_floor: bool = False,
    trailing: Amount | None = None,
    n: int | None = None,
    seed: int = 0,
    engine: str = "auto",
) -> Ledger:
    """Play a strategy through a log, and compare the result with random logs of that length.

    Bets that are still up when the log ends count at face value.

    >>> from casino import history, roulette
    >>> def on_red(player):
    ...     player.keep("red", 10)
    >>> print(history.replay(roulette.Game(), on_red, ["1", "3", "2"], 100, n=100).final)
    110

    :param game: The house's rules.
    :param strategy: What the player does before each event.
    :param events: Rolls, totals or pockets' names, as :func:`read_rolls` and :func:`read_spins`
        give; or an array or a pandas column of them.
    :param bankroll: The money brought.
    :param target: Stop with this much or more.
    :param floor: Stop with this much or less.
    :param hard_floor: Whether the money below the floor cannot be staked.
    :param trailing: Stop this far below the peak, or further.
    :param n: How many random logs: by default 10,000, or fewer for a long log.
    :param seed: Fixes the random logs.
    :param engine: Plays the random logs, as in :func:`casino.sim.simulate`.
    :returns: An entry for each event, and how lucky the log was.
    :raises BadValue: If the log is empty, has over a million events or an impossible one, or has
        only totals where a bet or the strategy needs the faces; if it is a tally; or if its
        counter or clock runs backwards, and it was read without ``newest_first``.
    """
    # The simulator imports NumPy, which reading a log does not need, so import it late.
    from casino import sim

    require_game(game)
    log = _read_all(game, events)
    session = Session(
        bankroll=bankroll,
        events=len(log),
        target=target,
        floor=floor,
        hard_floor=hard_floor,
        trailing=trailing,
        run_out=False,
    )
    run, entries = _play(game, strategy, session, log, seed, guesses=repeat(0))
    assert run.stop is not None

    # A strategy that looked at an event may have acted on faces that were only guessed.
    if run.player_state.saw_event and any(len(logged.candidates) > 1 for logged in log):
        for guesses in _other_guesses():
            _, other_entries = _play(game, strategy, session, log, seed, guesses)
            if other_entries != entries:
                raise BadValue(
                    f"{describe(strategy)} plays by the faces of the dice, or by something other "
                    "than the player, and this log has only totals"
                )

    if n is None:
        n = _default_number_of_logs(len(log))
    random = sim.simulate(game, strategy, session, n, seed, engine=engine, per_session=False)

    stopped_by_hard_floor = hard_floor and run.stop is Stop.FLOOR and run.equity > run.stops.reserve
    unpaid = {}
    if run.stop is Stop.SHORT or stopped_by_hard_floor:
        unpaid = _unpaid(run)
    final = run.player.equity
    return Ledger(tuple(entries), run.stop, final, unpaid, random.summary(), *basis_of(events))


def _default_number_of_logs(length: int) -> int:
    """How many random logs to play. Long logs get fewer, to limit the time taken."""
    wanted = _RANDOM_EVENTS // length
    return min(max(wanted, _MIN_RANDOM_LOGS), _MAX_RANDOM_LOGS)


def _other_guesses() -> Iterator[Iterator[int]]:
    """Streams of guesses at the faces, to compare with always guessing the first candidate."""
    # Each of the other ways to throw each total.
    for way in range(1, _MAX_WAYS):
        yield repeat(way)
    # Then some random mixtures of the ways.
    for seed in range(_RANDOM_GUESS_RUNS):
        yield map(Random(seed).randrange, repeat(_GUESS_RANGE))


def _read_all(game: Game, events: Iterable[Roll | int | str]) -> list[LoggedEvent]:
    """Check the events, and hold them in a list, which can be played more than once."""
    check = partial(_logged_event, game)
    if counts_in(events, check) is not None:
        raise BadValue("this is a tally, and a replay needs the events in the order they came")
    if isinstance(events, FileLog):
        events.check_order()
        if events.order_warning:
            notify(events.order_warning)
    # Read one event over the limit, to learn whether the log is too long.
    checked = chain.from_iterable(checked_batches(events, check))
    log = list(islice(checked, MOST_EVENTS + 1))
    if not 0 < len(log) <= MOST_EVENTS:
        raise BadValue(f"a log to replay must have from 1 to {MOST_EVENTS:,} events")
    return log


def _logged_event(game: Game, written: object) -> LoggedEvent:
    """Match one item of a log with the game's events."""
    if isinstance(game, craps.Game):
        if type(written) is int:
            return _logged_roll(game, Roll(written, None))
        if isinstance(written, Roll):
            return _logged_roll(game, written)
    event = game.event(written)
    return LoggedEvent(event.name, (event,))


def _logged_roll(game: Game, roll: Roll) -> LoggedEvent:
    """Match a roll with its one throw or, if it has no faces, with every throw of its total."""
    if roll.faces is None:
        throws = [throw for throw, _ in rulebook(game).weighted_events]
    else:
        throws = [game.event(roll.faces)]
    candidates = tuple(throw for throw in throws if throw.event_id == roll.total)
    if not candidates:
        raise BadValue(f"{quote(roll)} is not a roll of two dice")
    if roll.faces is None:
        return LoggedEvent(str(roll.total), candidates)
    return LoggedEvent(candidates[0].name, candidates)


def _play(
    game: Game,
    strategy: AnyStrategy,
    session: Session,
    log: Sequence[LoggedEvent],
    seed: int,
    guesses: Iterator[int],
) -> tuple[SessionRun, list[Entry]]:
    """Play the log once, with a fresh copy of the strategy.

    :param guesses: One number for each event, which picks among the event's candidates.
    :returns: The finished session, and an entry for each event that was played.
    """
    # The game's state before each event, and how far each count has been checked.
    states: list[Any] = []
    rolls_checked: dict[tuple[Member, str | None], int] = {}

    def refuse_bets_on_faces(number: int, candidates: Sequence[RandomEvent]) -> None:
        """Raise if the candidates for the next roll would settle a working bet differently."""
        for name, wager in run.player_state.account.layout.items():
            decisions = {wager.bet.settle(event, player.state) for event in candidates}
            if len(decisions) > 1 and player.is_working(name):
                raise BadValue(
                    f"{name} needs the faces of the dice, and roll {number:,} has only a total"
                )

    def refuse_questions_on_faces(run: SessionRun) -> None:
        """Raise if the strategy asked whether a bet would have won, and only the faces can say."""
        number = run.table_state.number
        before = run.table_state.before
        asked_about = run.player_state.asked_about
        while asked_about:
            bet = game.bets[asked_about.pop()]
            if number == 0:
                continue  # Nothing has been rolled yet.
            candidates = log[number - 1].candidates
            answers = {event_cache(game, before, way).would_win(before, bet) for way in candidates}
            if len(answers) > 1:
                raise BadValue(
                    f"{describe(strategy)} asks whether {bet.name} would have won roll "
                    f"{number:,}: that needs the faces of the dice, and this log has only totals"
                )

    def refuse_counts_on_faces(run: SessionRun) -> None:
        """Raise if the strategy asked for misses or a streak, and only the faces can give it."""
        for (member, name), (rolls, _) in run.player_state.counted.items():
            spread = rulebook(game).spread(name)
            rule = scorecard.EVENT_RULES[member]
            for index in range(rolls_checked.get((member, name), 0), rolls):
                state = states[index]
                caches = [event_cache(game, state, way) for way in log[index].candidates]
                # From a count of 1, each verdict that matters leads to a different count.
                counts = {rule(1, scorecard.verdict(cache, state, spread)) for cache in caches}
                if len(counts) > 1:
                    raise BadValue(
                        f"{describe(strategy)} asks for the {member} of {name}: that needs the "
                        f"faces of the dice, and roll {index + 1:,} has only a total"
                    )
            rolls_checked[member, name] = rolls

    def after_play(run: SessionRun) -> None:
        refuse_questions_on_faces(run)
        refuse_counts_on_faces(run)

    def deal() -> Iterator[RandomEvent]:
        for number, (_, candidates) in enumerate(log, 1):
            if len(candidates) > 1:
                refuse_bets_on_faces(number, candidates)
            states.append(player.state)
            yield candidates[next(guesses) % len(candidates)]

    copy = StrategyFreezer(strategy).fresh()
    run = SessionRun(game, copy, session, deal(), after_play, f"log {seed}")
    player = run.player
    entries = []
    # The session may stop before the log ends.
    for report, logged in zip(run, log, strict=False):
        entry = Entry(report.number, logged.label, report.settlements, _unpaid(run), player.equity)
        entries.append(entry)
    return run, entries


def _unpaid(run: SessionRun) -> dict[str, Decimal]:
    """The bets that the strategy last asked for and could not pay for, with their costs."""
    money = coin_of(run.table_state.game).money
    return {name: money(cost) for name, cost in unpaid_bets(run.player_state).items()}
