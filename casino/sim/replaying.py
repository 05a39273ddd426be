"""Playing one simulated session again, with a report for each event."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import overload

import attrs

from casino._engine.memory import problems
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.session_run import SessionRun
from casino._engine.stream import sessions
from casino.core import Game, Report, Session, Stop, Table
from casino.core._notices import gathering, notify_all
from casino.core.game import events_that_matter
from casino.core.money import whole
from casino.core.strategy import AnyStrategy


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
        lines = [str(report) for report in self.reports]
        lines.append(f"Final equity: {self.final:f}")
        # The reports of the run-out come after the stop.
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
    replayed, _ = play_again(game, StrategyFreezer(strategy), session, seed, k)
    return replayed


def play_again(
    game: Game, freezer: StrategyFreezer, session: Session, seed: int, k: int
) -> tuple[Replay, SessionRun]:
    """Play session ``k``. The finished ``SessionRun`` lets the caller check it against the run."""
    seed = whole(seed, "seed")
    k = whole(k, "a session's number")
    (events,) = sessions(game, seed, k, 1)
    session_run = SessionRun(game, freezer.fresh(), session, events, luck=str((seed, k)))
    with gathering() as notices:
        reports = tuple(session_run)
    notify_all(notices)
    where = freezer.outside.changed()
    if where:
        notify_all([problems.changed_in_replay(freezer.name, where)])

    assert session_run.stop is not None
    final = session_run.player.equity
    if not session_run.player_state.saw_event:
        reports = _with_lower_face_first(game, reports, session_run)
    replayed = Replay(reports, session_run.table(), session_run.events, session_run.stop, final)
    return replayed, session_run


def _with_lower_face_first(
    game: Game, reports: tuple[Report, ...], session_run: SessionRun
) -> tuple[Report, ...]:
    """Write each event as the game lists it, so that a throw of 4-3 reads 3-4.

    Replays that users have published read this way. The change is safe only if the strategy never
    looked at an event, and the game has no code of the user's that could tell the orders apart.
    """
    # Both orders of a throw are equal as keys, so a look-up finds the order that is listed.
    as_listed = {event: event for event in game.events}
    if len(events_that_matter(game)) != len(as_listed):
        return reports
    reports = tuple(attrs.evolve(report, event=as_listed[report.event]) for report in reports)
    session_run.table_state.event = reports[-1].event if reports else None
    return reports
