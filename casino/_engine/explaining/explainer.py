"""The text of ``Replay.explain``: one session, with the strategy's play before each event."""

from collections.abc import Iterator, Sequence

from casino._engine.explaining.attributes import (
    AttributeReader,
    Snapshot,
    differences,
    values_unlike,
)
from casino._engine.explaining.narrator import NarratedPlayer, Narrator
from casino._engine.session_run import SessionRun
from casino._report.render import escape_controls
from casino.core import Report
from casino.core._dealer.layout import Layout
from casino.core.game import coin_of

#: Of a longer session, half this many events are told from the start, and half from the end.
MOST_EVENTS = 10_000


class Explainer:
    """Plays a session that has not begun, and writes down what happens.

    :param reports: The session's reports, from when it was played before.
    """

    def __init__(self, session_run: SessionRun, reports: Sequence[Report]) -> None:
        self._run = session_run
        self._reports = reports
        self._player_state = session_run.player_state
        self._game = session_run.table_state.game
        self._noun = self._game.event_noun
        self._show = coin_of(self._game).show
        self._narrator = Narrator(self._player_state)
        session_run.player = NarratedPlayer(self._player_state, self._narrator)
        session_run.trace = []
        self._trace = session_run.trace
        self._players_own_names = set(vars(session_run.player))
        self._reader = AttributeReader(self._player_state.strategy)
        self._attributes = self._snapshot()
        self._attributes_at_start = self._attributes
        self._lines = [f"Starting equity: {self._show(session_run.equity)}"]
        self._layout_shown = ""
        self._has_told_stop = False
        # What was up just before the stop, if the stop has only now come.
        self._wagers: Layout = {}

    def text(self) -> str | None:
        """The whole account, or ``None`` if the session does not go as it did before."""
        half = MOST_EVENTS // 2
        left_out = max(len(self._reports) - MOST_EVENTS, 0)
        number = 0
        while number < len(self._reports):
            if number == half and left_out:
                self._skip(left_out)
                number += left_out
            if not self._tell_event(self._reports[number]):
                return None
            number += 1

        if self._play_one():
            return None
        self._tell_stop(self._player_state.wagers)
        self._lines.append(f"Final equity: {self._show(self._run.equity)}")
        return "\n".join(map(escape_controls, self._lines))

    def _play_one(self) -> bool:
        """Let the strategy play if it still does, and deal one event if there is one."""
        self._trace.clear()
        self._wagers = self._player_state.wagers
        was_playing = self._run.stop is None
        dealt = self._run.play_on(1)
        if was_playing and self._run.stopped_at_play:
            self._wagers = self._run.last_layout
            self._add("Last play", self._play_lines())
        return bool(dealt)

    def _tell_event(self, report: Report) -> bool:
        """Play one event. Returns whether it went as its report says."""
        equity_before = self._run.equity
        is_new_shooter = self._game.has_shooter and self._run.table_state.hand_ended
        if not self._play_one() or self._player_state.settlements() != report.settlements:
            return False
        (step,) = self._trace
        heading = f"{self._noun.capitalize()} {report.number}"
        lines = []
        if report.number > self._run.events:
            self._tell_stop(step.layout)
            heading += " (run-out)"
        else:
            lines += self._play_lines()
            if is_new_shooter:
                heading += " (new shooter)"
                # A count that was not reset makes no change, so it would not show otherwise.
                kept = values_unlike(self._attributes_at_start, self._attributes)
                lines += [f"starts the hand with {each}" for each in kept]
        lines += self._layout_lines(report, step.layout)
        lines.append(f"comes {self._game.announce(report.before, report.event)}")
        for settlement in report.settlements:
            lines.append(str(settlement).removeprefix(f"{settlement.player}: "))
        lines.append(self._equity_line(equity_before))
        self._add(heading, lines)
        return True

    def _play_lines(self) -> list[str]:
        """What the strategy did in its last play, and what that changed in its memory."""
        before = self._attributes
        self._attributes = self._snapshot()
        return [*self._narrator.take_lines(), *differences(before, self._attributes)]

    def _layout_lines(self, report: Report, layout: Layout) -> Iterator[str]:
        """The bets that the event finds, unless they are the same as for the event before."""
        bets = []
        for name, wager in layout.items():
            text = f"{self._show(wager.stake)} on {name}"
            if not wager.is_working(report.before):
                text += " (off)"
            bets.append(text)
        shown = ", ".join(bets) or "nothing"
        if shown != self._layout_shown:
            self._layout_shown = shown
            yield f"has up {shown}"

    def _equity_line(self, before: int) -> str:
        net = self._run.equity - before
        line = f"equity {self._show(self._run.equity)}"
        if net > 0:
            return f"{line} (+{self._show(net)})"
        if net < 0:
            return f"{line} ({self._show(net)})"
        return line

    def _tell_stop(self, staying_up: Layout) -> None:
        """Tell of the stop, once, with the bets that came down at it."""
        if not self._has_told_stop:
            self._has_told_stop = True
            coming_down = {name: self._wagers[name] for name in self._wagers.keys() - staying_up}
            taken_down = self._narrator.changes(coming_down, {})
            self._add(f"The session stops: {self._run.stop}", list(taken_down))

    def _skip(self, count: int) -> None:
        """Play some events without telling them."""
        for _ in range(count):
            self._run.play_on(1)
            self._trace.clear()
            self._narrator.take_lines()
        self._attributes = self._snapshot()
        self._layout_shown = ""
        self._lines.append(f"({count:,} {self._noun}s are left out here)")

    def _snapshot(self) -> Snapshot:
        on_player = {
            name: value
            for name, value in vars(self._run.player).items()
            if name not in self._players_own_names
        }
        return self._reader.snapshot(self._player_state.strategy, on_player)

    def _add(self, heading: str, lines: list[str]) -> None:
        self._lines.append(heading)
        self._lines += [f"  {line}" for line in lines]
