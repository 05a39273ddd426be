"""The result of replaying a log: the player's money after each event, and how lucky the log was."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from casino._report import render, session_report
from casino._report.printable import Block, Printable
from casino.core import Settlement, Stop
from casino.core._saving import files
from casino.core._saving.values import jsonable
from casino.core.frozen import default_if_unset
from casino.core.game import coin_of
from casino.core.money import as_decimal, exact

if TYPE_CHECKING:
    from casino.sim import Summary

# The width of the columns for the number, the event and the equity.
_NOTE_INDENT = " " * 26


class Entry(NamedTuple):
    """One event of a replay, and its effect on the player."""

    #: The event's place in the log, from 1.
    number: int
    #: The roll or spin, as the log gave it.
    event: str
    #: What the event did to the player's bets.
    settlements: tuple[Settlement, ...]
    #: What the strategy could not pay for before this event, with what each would have cost.
    unpaid: Mapping[str, Decimal]
    #: The player's equity after the event.
    equity: Decimal


@attrs.frozen(repr=False)
class Ledger(Printable):
    """The result of :func:`replay`. Print it to see every event, followed by a summary."""

    #: An entry for each event that was played.
    entries: tuple[Entry, ...]
    #: Why the replay ended.
    stop: Stop
    #: Equity at the end, with bets that are still up at face value.
    final: Decimal
    #: The bets that the player could not pay for, if lack of money or a hard floor ended the
    #: replay.
    unpaid: Mapping[str, Decimal]
    #: The results of the same strategy and session on random logs of the same length.
    random: "Summary"
    #: How much of a file was left out, and how the rest was read, where that needs saying.
    basis: str = attrs.field(default="", eq=False)
    #: Reasons to distrust the replay: much of the file was left out, or its times are in no order.
    warnings: tuple[str, ...] = attrs.field(default=(), eq=False)

    if not TYPE_CHECKING:
        # A pickle from an earlier release lacks the newer fields, which then take their defaults.
        __getattr__ = default_if_unset

    @property
    def luck(self) -> tuple[float, float, float]:
        """The shares of the random logs that ended worse, the same, and better."""
        # The simulator imports NumPy, which reading a log does not need, so import it late.
        from casino.sim.summary import aggregate_of

        finals = aggregate_of(self.random).histograms["final"]
        final_chips = coin_of(self.random.game).chips(self.final)
        worse, same, better = finals.around(final_chips)
        n = self.random.n
        return worse / n, same / n, better / n

    def to_dict(self, pace: float | None = None) -> dict[str, Any]:
        """The ledger, ready for ``json.dumps``.

        :param pace: Events an hour; by default, the game's usual pace.
        :returns: Plain values, by name.
        :raises BadValue: If ``pace`` is not above 0.
        """
        worse, same, better = self.luck
        return {
            **session_report.question_dict(self.random),
            **jsonable({"final": self.final, "stop": self.stop, "unpaid": self.unpaid}),
            "events": len(self.entries),
            "hours": len(self.entries) / session_report.pace_of(self.random.game, pace),
            "luck": {"worse": worse, "same": same, "better": better},
            "random_logs": {
                "n": self.random.n,
                "seed": self.random.seed,
                "mean": self.random.mean.to_dict(),
            },
            "basis": self.basis,
            "warnings": list(self.warnings),
            "ledger": [jsonable(entry._asdict()) for entry in self.entries],
        }

    def to_text(self, pace: float | None = None, *, entries: bool = True) -> str:
        """The report that ``print`` gives.

        :param pace: Events an hour; by default, the game's usual pace.
        :param entries: ``False`` leaves only the closing lines.
        :returns: Its lines, with no newline at the end.
        :raises BadValue: If ``pace`` is not above 0.
        """
        summary = render.as_text(self._summary_rows(pace))
        if not entries:
            return summary
        return "\n".join([*self._entry_lines(), "", summary])

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write a row for each event.

        :param path: The file, which is replaced if it exists.
        :raises CasinoError: If it cannot be written.
        """
        with files.writing_csv(path) as table:
            table.writerow(["number", "event", "equity", "settlements", "could not pay for"])
            for entry in self.entries:
                # A spreadsheet would take the faces 3-4 for a date, so write them as 3 4.
                event = entry.event.replace("-", " ")
                settlements = "; ".join(map(_settlement_text, entry.settlements))
                table.writerow(
                    [
                        entry.number,
                        files.text_cell(event),
                        f"{entry.equity:f}",
                        files.text_cell(settlements),
                        files.text_cell(_unpaid_text(entry.unpaid)),
                    ]
                )

    def __str__(self) -> str:
        return self.to_text()

    def _blocks(self) -> list[Block]:
        return [self._summary_rows(None)]

    def _entry_lines(self) -> Iterator[str]:
        """A heading, and then each event with its notes, one note to a line."""
        noun = self.random.game.event_noun.capitalize()
        yield f"{'#':>6}  {noun:<5} {'Equity':>10}"
        for entry in self.entries:
            notes = []
            if entry.unpaid:
                notes.append(f"could not pay for {_unpaid_text(entry.unpaid)}")
            notes.extend(map(_settlement_text, entry.settlements))

            first_note = notes[0] if notes else ""
            line = f"{entry.number:>6}  {entry.event:<5} {entry.equity:>10f}  {first_note}"
            yield render.escape_controls(line).rstrip()
            for note in notes[1:]:
                yield _NOTE_INDENT + render.escape_controls(note)

    def _summary_rows(self, pace: float | None) -> render.Rows:
        """The closing lines of the report, as labels and values."""
        game = self.random.game
        session = self.random.session
        game_row, strategy_row, *_ = session_report.question_rows(self.random)

        played = f"{len(self.entries):,} of the log's {session.events:,} {game.event_noun}s"
        hours = session_report.hours_text(game, len(self.entries), pace)

        why_it_ended = session_report.stop_text(self.random, self.stop)
        if self.unpaid:
            why_it_ended += f": {_unpaid_text(self.unpaid)}"

        net = as_decimal(exact(self.final) - exact(session.bankroll))

        worse, same, better = self.luck
        luck = (
            f"of {self.random.n:,} random logs as long, {worse:.1%} ended worse, "
            f"{same:.1%} the same and {better:.1%} better; their mean was {self.random.mean:,.2f}"
        )
        rows = [
            game_row,
            strategy_row,
            ("Played", f"{played} ({hours})"),
            ("Why it ended", why_it_ended),
            ("Final", f"{self.final:f} from {session.bankroll:f} (net {net:+f})"),
            ("Luck", luck),
        ]
        if self.basis:
            rows.append(("The log", self.basis))
        return rows + [("Warning", warning) for warning in self.warnings]


def _settlement_text(settlement: Settlement) -> str:
    """A settlement in words, without the name of the player: a replay has only one."""
    return str(settlement).removeprefix(f"{settlement.player}: ")


def _unpaid_text(unpaid: Mapping[str, Decimal]) -> str:
    return ", ".join(f"{name} ({cost:f})" for name, cost in unpaid.items())
