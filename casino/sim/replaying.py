"""Playing one simulated session again, with a report for each event."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple, overload

import attrs

from casino._engine.explaining.explainer import Explainer
from casino._engine.memory import problems
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.session_run import SessionRun
from casino._engine.stream import sessions
from casino.core import (
    CasinoError,
    Game,
    RandomEvent,
    Report,
    Session,
    Stop,
    Table,
    default_if_unset,
)
from casino.core._notices import gathering, notify_all
from casino.core.game import events_that_matter
from casino.core.money import whole
from casino.core.strategy import AnyStrategy


class Origin(NamedTuple):
    """What it takes to play a replay's session once more, besides its game."""

    #: A copy of the strategy that has never played.
    strategy: AnyStrategy
    session: Session
    seed: int
    k: int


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
    _origin: Origin | None = attrs.field(default=None, eq=False, kw_only=True)

    if not TYPE_CHECKING:
        __getattr__ = default_if_unset

    def explain(self) -> str:
        """The session in words, with the strategy's play before each event.

        For each event it gives what the player bet, pressed and took down; what was refused or
        skipped, and why; her notes; the attributes that changed; what came; what it paid; and her
        equity. A ``keep`` that finds its bet as asked says nothing. See :doc:`/howto/inspect`.

        :returns: The lines, with no newline at the end. Of a session of more than 10,000 events,
            they give the first 5,000 and the last 5,000.
        :raises CasinoError: If the strategy does not play again as it did, or an earlier release
            saved this replay.
        """
        if self._origin is None:
            raise CasinoError(
                "this replay does not hold its strategy's starting state, so it cannot be "
                "explained: make it again with results.replay(k) or sim.replay(...)"
            )
        strategy, session, seed, k = self._origin
        freezer = StrategyFreezer(strategy)
        session_run = _start(self.table.game, freezer, session, seed, k)
        # Making the replay has given any warnings already.
        with gathering():
            text = Explainer(session_run, self.reports).text()
        if text is None:
            raise unrepeatable(freezer)
        return text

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
    session_run = _start(game, freezer, session, seed, k)
    with gathering() as notices:
        reports = tuple(session_run)
    notify_all(notices)
    where = freezer.outside.changed()
    if where:
        notify_all([problems.changed_in_replay(freezer.name, where)])

    assert session_run.stop is not None
    final = session_run.player.equity
    shown = events_as_shown(session_run)
    if shown and reports:
        reports = tuple(attrs.evolve(report, event=shown[report.event]) for report in reports)
        session_run.table_state.event = reports[-1].event
    origin = Origin(freezer.fresh(), session, seed, k)
    table = session_run.table()
    replayed = Replay(reports, table, session_run.events, session_run.stop, final, origin=origin)
    return replayed, session_run


def session_runs(
    game: Game, freezer: StrategyFreezer, session: Session, seed: int, numbers: range
) -> Iterator[SessionRun]:
    """The sessions of a run that have these consecutive ``numbers``, each ready to play."""
    for k, events in zip(numbers, sessions(game, seed, numbers.start, len(numbers)), strict=True):
        yield SessionRun(game, freezer.fresh(), session, events, luck=str((seed, k)))


def unrepeatable(freezer: StrategyFreezer) -> CasinoError:
    """The error for a strategy that does not play again as it did in the run."""
    cause = "depends on something that has changed"
    where = freezer.outside.changed()
    if where:
        cause = f"changes {where}"
    return CasinoError(
        f"{freezer.name} {cause}, so a replay would not match its run: "
        "keep its memory in self, and gamble with player.random"
    )


def _start(game: Game, freezer: StrategyFreezer, session: Session, seed: int, k: int) -> SessionRun:
    return next(session_runs(game, freezer, session, seed, range(k, k + 1)))


def events_as_shown(session_run: SessionRun) -> dict[RandomEvent, RandomEvent]:
    """How to write a finished session's events, so that a throw of 4-3 reads 3-4.

    Replays that users have published read this way. The change is safe only if the strategy never
    looked at an event, and the game has no code of the user's that could tell the orders apart.
    Otherwise the mapping is empty.
    """
    game = session_run.table_state.game
    # Both orders of a throw are equal as keys, so a look-up finds the order that is listed.
    as_listed = {event: event for event in game.events}
    if session_run.player_state.saw_event or len(events_that_matter(game)) != len(as_listed):
        return {}
    return as_listed
