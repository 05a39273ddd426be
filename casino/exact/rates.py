"""What the solver says of the long run."""

from fractions import Fraction
from typing import Any

import attrs

from casino._report import render, report
from casino._report.printable import Block, PrintableAtAPace
from casino.core import Game
from casino.core._saving.rules_file import rules_of
from casino.core.frozen import default_if_unset


@attrs.frozen(kw_only=True, repr=False)
class LongRun(PrintableAtAPace):
    """A strategy's averages, with money in currency. Print it for a report."""

    #: Loss for each unit wagered.
    edge: float
    #: The same as a fraction, or ``None`` where the chain is too large for that.
    exact_edge: Fraction | None
    #: The loss for each event.
    per_event: float
    #: The loss for each hand; ``None`` if hands never end.
    per_hand: float | None
    #: The amount wagered for each event.
    wagered_per_event: float
    # What was asked, which the pickles of the first release do not say.
    _game: Game | None = attrs.field(default=None, eq=False)
    _strategy: str | None = attrs.field(default=None, eq=False)
    #: Why these figures may mislead, in plain sentences. As a rule there are none.
    warnings: tuple[str, ...] = attrs.field(default=(), eq=False)

    __getattr__ = default_if_unset

    def to_dict(self, pace: float | None = None) -> dict[str, Any]:
        """The figures, ready for ``json.dumps``.

        :param pace: Events an hour; by default, the game's usual pace.
        :returns: Plain values by name, with ``exact_edge`` as a fraction in text.
        :raises BadValue: If ``pace`` is not above 0.
        """
        game, pace = self._game, self._pace(pace)
        return {
            "game": None if game is None else game.name,
            "rules": None if game is None else rules_of(game),
            "strategy": self._strategy,
            "edge": self.edge,
            "exact_edge": None if self.exact_edge is None else str(self.exact_edge),
            "per_event": self.per_event,
            "per_hand": self.per_hand,
            "wagered_per_event": self.wagered_per_event,
            "warnings": list(self.warnings),
            "pace": pace,
            "loss_per_hour": self.per_event * pace,
        }

    def _pace(self, pace: float | None) -> float:
        return report.pace_of(self._game or Game, pace)

    def _rows(self, pace: float | None) -> render.Rows:
        noun, pace = (self._game or Game).event_noun, self._pace(pace)
        edge = f"{self.edge:z.3%} of the amount wagered"
        if self.exact_edge is not None and self.exact_edge.denominator < 10**9:
            edge += f" (exactly {self.exact_edge})"
        rows = [("Game", str(self._game)), ("Strategy", str(self._strategy))] if self._game else []
        rows += [
            ("House edge", edge),
            (f"Wagered per {noun}", f"{self.wagered_per_event:,.2f}"),
            (f"Loss per {noun}", f"{self.per_event:z,.4f}"),
        ]
        if self.per_hand is not None and self.per_hand != self.per_event:
            rows.append(("Loss per hand", f"{self.per_hand:z,.4f}"))
        hourly = f"{self.per_event * pace:z,.2f} at {pace:g} {noun}s an hour"
        return [*rows, ("Loss per hour", hourly), *(("Warning", each) for each in self.warnings)]

    def _blocks(self, pace: float | None = None) -> list[Block]:
        return [self._rows(pace)]
