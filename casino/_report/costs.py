"""What each bet costs in a session, as a table."""

from collections.abc import Iterator, Mapping, Sequence
from math import fsum, hypot, nan
from typing import Any

import attrs

from casino._report import render
from casino._report.printable import Block, Columns, Printable
from casino._report.session_report import finite_or_none
from casino.core.frozen import FrozenDict, default_if_unset
from casino.core.game import ByBet, Game


@attrs.frozen
class Cost:
    """What a bet costs in a session, on average and in currency."""

    #: Its stake, with any commission paid in advance, each time it won, lost or pushed.
    wagered: float
    #: Its expected loss, by the rules. Below 0, it is a gain.
    loss: float
    #: The standard error of the loss, if the bet is too large to price and the loss is an
    #: estimate. Otherwise 0.
    stderr: float = 0.0

    __getattr__ = default_if_unset

    @property
    def edge(self) -> float:
        """The loss for each unit wagered: ``nan`` if nothing was."""
        if not self.wagered:
            return nan
        return self.loss / self.wagered

    def to_dict(self) -> dict[str, Any]:
        """The figures, ready for ``json.dumps``.

        :returns: ``wagered``, ``loss`` and ``edge``, which is ``None`` if nothing was wagered.
            An estimate has its ``stderr`` too.
        """
        figures = {"wagered": self.wagered, "loss": self.loss, "edge": finite_or_none(self.edge)}
        if self.stderr:
            figures["stderr"] = finite_or_none(self.stderr)
        return figures

    def __repr__(self) -> str:
        figures = f"wagered={self.wagered:.6g}, loss={self.loss:.6g}, edge={self.edge:.6g}"
        if self.stderr:
            figures += f", stderr={self.stderr:.2g}"
        return f"Cost({figures})"


class Costs(Printable, Mapping[str, Cost]):
    """A mapping of each bet that was made to its :class:`Cost`, the costliest first. Print it for
    a table.

    A bet counts under the name that it was made by: ``come 6`` is part of ``come``. A look-up
    takes any spelling that the game does.
    """

    def __init__(
        self,
        game: Game,
        priced: Mapping[str, Sequence[float]],
        errors: Mapping[str, float] = FrozenDict(),
    ) -> None:
        costs = {}
        for name, (wagered, loss, *_) in priced.items():
            costs[name] = Cost(wagered, loss, stderr=errors.get(name, 0.0))
        # Rounding lets equal losses keep the game's order, whatever their last digits.
        names = sorted(costs, key=lambda name: -_to_ten_digits(costs[name].loss))
        self._costs = ByBet({name: costs[name] for name in names}, game)

    @property
    def total(self) -> Cost:
        """All the bets together."""
        costs = self.values()
        wagered = fsum(each.wagered for each in costs)
        loss = fsum(each.loss for each in costs)
        stderr = hypot(*(each.stderr for each in costs))
        return Cost(wagered, loss, stderr)

    def to_dict(self) -> dict[str, Any]:
        """The figures, ready for ``json.dumps``.

        :returns: Each bet's :meth:`Cost.to_dict`, by name.
        """
        return {name: cost.to_dict() for name, cost in self.items()}

    def __getitem__(self, name: str) -> Cost:
        return self._costs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._costs)

    def __len__(self) -> int:
        return len(self._costs)

    def __repr__(self) -> str:
        # In plain text the notes follow the table directly, with no label and no wrapping.
        return "\n".join([render.as_columns(self._table()), *self._notes()])

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = [Columns(self._table())]
        notes = self._notes()
        if notes:
            blocks.append([("Note", note) for note in notes])
        return blocks

    def _table(self) -> list[list[str]]:
        rows = [["Bet", "Wagered", "Expected loss", "Edge"]]
        for name, cost in self.items():
            rows.append(_row(name, cost))
        rows.append(_row("A session", self.total))
        return rows

    def _notes(self) -> list[str]:
        """A note for each bet whose loss is an estimate."""
        return [
            f"{name} is too large to price, so its loss is an estimate (± a standard error). "
            "Raise the limit, as in by_bet(limit=200_000), or play more sessions."
            for name, cost in self.items()
            if cost.stderr
        ]


def _row(label: str, cost: Cost) -> list[str]:
    edge = ""
    if cost.wagered:
        edge = f"{cost.edge:z.3%}"
        if cost.stderr:
            edge += f" ± {cost.stderr / cost.wagered:.3%}"
    return [label, f"{cost.wagered:,.2f}", f"{cost.loss:z,.2f}", edge]


def _to_ten_digits(number: float) -> float:
    return float(f"{number:.10g}")
