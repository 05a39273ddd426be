"""What a strategy made of a log."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from casino._report import render, report
from casino._report.printable import Block, Printable
from casino.core import Settlement, Stop
from casino.core._saving import files
from casino.core._saving.values import jsonable
from casino.core.game import coin_of
from casino.core.money import as_decimal, exact

if TYPE_CHECKING:
    from casino.sim import Summary


class Entry(NamedTuple):
    """One line of a ledger."""

    #: The event's place in the log, from 1.
    number: int
    #: The roll or spin, as the log gave it.
    event: str
    #: What it did to the player's bets.
    settlements: tuple[Settlement, ...]
    #: What the strategy could not pay for before this event, with what each would have cost.
    unpaid: Mapping[str, Decimal]
    #: The player's equity after it.
    equity: Decimal


@attrs.frozen(repr=False)
class Ledger(Printable):
    """A replay of a log. Print it for the whole ledger."""

    #: A line for each event that was played.
    entries: tuple[Entry, ...]
    #: Why it ended.
    stop: Stop
    #: Equity at the end, with bets that are still up at face value.
    final: Decimal
    #: What it could not pay for, if it stopped short, or a hard floor stopped it.
    unpaid: Mapping[str, Decimal]
    #: The same strategy and session, on random logs of the same length.
    random: "Summary"

    @property
    def luck(self) -> tuple[float, float, float]:
        """The shares of the random logs that ended worse, the same, and better."""
        # Reading a log needs no NumPy, so the simulator is imported on use.
        from casino.sim.summary import aggregate_of

        finals = aggregate_of(self.random).histograms["final"]
        worse, same, better = finals.around(coin_of(self.random.game).chips(self.final))
        return worse / self.random.n, same / self.random.n, better / self.random.n

    def to_dict(self, pace: float | None = None) -> dict[str, Any]:
        """The ledger, ready for ``json.dumps``.

        :param pace: Events an hour; by default, the game's usual pace.
        :returns: Plain values, by name.
        :raises BadValue: If ``pace`` is not above 0.
        """
        return {
            **report.question_dict(self.random),
            **jsonable({"final": self.final, "stop": self.stop, "unpaid": self.unpaid}),
            "events": len(self.entries),
            "hours": len(self.entries) / report.pace_of(self.random.game, pace),
            "luck": dict(zip(("worse", "same", "better"), self.luck, strict=True)),
            "random_logs": {
                "n": self.random.n,
                "seed": self.random.seed,
                "mean": self.random.mean.to_dict(),
            },
            "ledger": [jsonable(entry._asdict()) for entry in self.entries],
        }

    def to_text(self, pace: float | None = None, *, entries: bool = True) -> str:
        """The report that ``print`` gives.

        :param pace: Events an hour; by default, the game's usual pace.
        :param entries: ``False`` leaves only the closing lines.
        :returns: Its lines, with no newline at the end.
        :raises BadValue: If ``pace`` is not above 0.
        """
        lines = [*self._lines(), ""] if entries else []
        return "\n".join([*lines, render.as_text(self._closing(pace))])

    def _closing(self, pace: float | None) -> render.Rows:
        game, session = self.random.game, self.random.session
        net = as_decimal(exact(self.final) - exact(session.bankroll))
        played = f"{len(self.entries):,} of the log's {session.events:,} {game.event_noun}s"
        worse, same, better = (f"{share:.1%}" for share in self.luck)
        return [
            *report.question_rows(self.random)[:2],
            ("Played", f"{played} ({report.hours_text(game, len(self.entries), pace)})"),
            (
                "Why it ended",
                report.stop_text(self.random, self.stop)
                + (f": {_unpaid(self.unpaid)}" if self.unpaid else ""),
            ),
            ("Final", f"{self.final:f} from {session.bankroll:f} (net {net:+f})"),
            (
                "Luck",
                f"of {self.random.n:,} random logs as long, {worse} ended worse, {same} the same "
                f"and {better} better; their mean was {self.random.mean:,.2f}",
            ),
        ]

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write a row for each event.

        :param path: The file, which is replaced if it exists.
        :raises CasinoError: If it cannot be written.
        """
        with files.writing_csv(path) as table:
            table.writerow(["number", "event", "equity", "settlements", "could not pay for"])
            for number, event, settlements, unpaid, equity in self.entries:
                texts = "; ".join(map(_settled, settlements)), _unpaid(unpaid)
                # With a hyphen, a spreadsheet would take the faces 3-4 for a date.
                faces = files.text_cell(event.replace("-", " "))
                table.writerow([number, faces, f"{equity:f}", *map(files.text_cell, texts)])

    def _lines(self) -> Iterator[str]:
        yield f"{'#':>6}  {self.random.game.event_noun.capitalize():<5} {'Equity':>10}"
        for number, event, settlements, unpaid, equity in self.entries:
            notes = [f"could not pay for {_unpaid(unpaid)}"] if unpaid else []
            first, *more = [*notes, *map(_settled, settlements)] or [""]
            yield render.printable(f"{number:>6}  {event:<5} {equity:>10f}  {first}").rstrip()
            yield from (" " * 26 + render.printable(note) for note in more)

    def __str__(self) -> str:
        return self.to_text()

    def _blocks(self) -> list[Block]:
        return [self._closing(None)]


def _settled(settlement: Settlement) -> str:
    return str(settlement).removeprefix(f"{settlement.player}: ")


def _unpaid(unpaid: Mapping[str, Decimal]) -> str:
    return ", ".join(f"{name} ({cost:f})" for name, cost in unpaid.items())
