"""Playing a strategy through real rolls or spins."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import islice, repeat
from random import Random
from typing import NamedTuple

from casino import craps
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.session_run import SessionRun, unpaid_bets
from casino.core import Game, RandomEvent, Session, Stop
from casino.core._dealer.phase import occasion_of
from casino.core.errors import BadValue, quote
from casino.core.game import coin_of, require_game, rulebook
from casino.core.money import Amount
from casino.core.strategy import AnyStrategy, describe
from casino.history._reading.file_log import FileLog
from casino.history.counts import counts_in, each_checked
from casino.history.ledger import Entry, Ledger
from casino.history.rolls import Roll

#: The most events that a ledger holds.
MOST_EVENTS = 1_000_000


class Logged(NamedTuple):
    """An event as it was written down, and each of the game's events that it could have been."""

    label: str
    events: tuple[RandomEvent, ...]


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
    """Play a log, and set the result beside those of random logs of the same length.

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
    :returns: A line for each event, and how lucky the log was.
    :raises BadValue: If the log is empty, has over a million events or an impossible one, or has
        only totals where a bet or the strategy needs the faces; if it is a tally; or if its
        counter or clock runs backwards, and it was read without ``newest_first``.
    """
    from casino import sim

    require_game(game)
    log = _read(game, events)
    session = Session(
        bankroll=bankroll,
        events=len(log),
        target=target,
        floor=floor,
        hard_floor=hard_floor,
        trailing=trailing,
        run_out=False,
    )
    session_run, entries = _play(game, strategy, session, log, seed, repeat(0))
    if session_run.player_state.saw_event and any(len(each.events) > 1 for each in log):
        # Each way to throw each total, and then some mixtures of them.
        mixed = [iter(partial(Random(mix).randrange, 60), None) for mix in range(4)]
        for guesses in [*map(repeat, range(1, 6)), *mixed]:
            if _play(game, strategy, session, log, seed, guesses)[1] != entries:
                raise BadValue(
                    f"{describe(strategy)} plays by the faces of the dice, or by something other "
                    "than the player, and this log has only totals"
                )
    n = min(max(4_000_000 // len(log), 100), 10_000) if n is None else n
    random = sim.simulate(game, strategy, session, n, seed, engine=engine, per_session=False)
    assert session_run.stop is not None
    held_back = (
        session_run.stop is Stop.FLOOR
        and hard_floor
        and session_run.equity > session_run.stops.reserve
    )
    unpaid = _unpaid(session_run) if session_run.stop is Stop.SHORT or held_back else {}
    final = session_run.player.equity
    return Ledger(tuple(entries), session_run.stop, final, unpaid, random.summary())


def _read(game: Game, events: Iterable[Roll | int | str]) -> list[Logged]:
    check = partial(_logged, game)
    if counts_in(events, check) is not None:
        raise BadValue("this is a tally, and a replay needs the events in the order they came")
    if isinstance(events, FileLog):
        events.check_order()
    log = list(islice(each_checked(events, check), MOST_EVENTS + 1))
    if not 0 < len(log) <= MOST_EVENTS:
        raise BadValue(f"a log to replay must have from 1 to {MOST_EVENTS:,} events")
    return log


def _logged(game: Game, written: object) -> Logged:
    if isinstance(game, craps.Game) and type(written) is int:
        written = Roll(written, None)
    if not (isinstance(game, craps.Game) and isinstance(written, Roll)):
        event = game.event(written)
        return Logged(event.name, (event,))
    every = [throw for throw, _ in rulebook(game).in_full]
    ways = every if written.faces is None else [game.event(written.faces)]
    if not (throws := tuple(throw for throw in ways if throw.event_id == written.total)):
        raise BadValue(f"{quote(written)} is not a roll of two dice")
    return Logged(str(written.total) if written.faces is None else throws[0].name, throws)


def _play(
    game: Game,
    strategy: AnyStrategy,
    session: Session,
    log: Sequence[Logged],
    seed: int,
    guesses: Iterator[int],
) -> tuple[SessionRun, list[Entry]]:
    """Each of the ``guesses`` picks among the events that a total could have been."""

    def refuse_bets_on_faces(number: int, events: Sequence[RandomEvent]) -> None:
        for name, wager in session_run.player_state.account.layout.items():
            decisions = {wager.bet.settle(event, player.state) for event in events}
            if len(decisions) > 1 and player.is_working(name):
                raise BadValue(
                    f"{name} needs the faces of the dice, and roll {number:,} has only a total"
                )

    def refuse_questions_on_faces(session_run: SessionRun) -> None:
        number, before = session_run.table_state.number, session_run.table_state.before
        while session_run.player_state.asked_about:
            bet = game.bets[session_run.player_state.asked_about.pop()]
            ways = log[number - 1].events if number else ()
            if len({occasion_of(game, before, way).would_win(before, bet) for way in ways}) > 1:
                raise BadValue(
                    f"{describe(strategy)} asks whether {bet.name} would have won roll "
                    f"{number:,}: that needs the faces of the dice, and this log has only totals"
                )

    def deal() -> Iterator[RandomEvent]:
        for number, (_, events) in enumerate(log, 1):
            if len(events) > 1:
                refuse_bets_on_faces(number, events)
            yield events[next(guesses) % len(events)]

    copy = StrategyFreezer(strategy).fresh()
    session_run = SessionRun(game, copy, session, deal(), refuse_questions_on_faces, f"log {seed}")
    player = session_run.player
    return session_run, [
        Entry(report.number, logged.label, report.settlements, _unpaid(session_run), player.equity)
        for report, logged in zip(session_run, log, strict=False)
    ]


def _unpaid(session_run: SessionRun) -> dict[str, Decimal]:
    money = coin_of(session_run.table_state.game).money
    return {name: money(cost) for name, cost in unpaid_bets(session_run.player_state).items()}
