"""The result of ``long_run``: a strategy's average loss for each event, hand and hour."""

from fractions import Fraction
from typing import Any

import attrs

from casino._report import session_report
from casino._report.printable import Block, PrintableAtAPace
from casino.core import Game
from casino.core._saving.rules_file import rules_of
from casino.core.frozen import default_if_unset

# The report shows an exact edge only if its denominator is below this.
_LONG_DENOMINATOR = 10**9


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
    # What was asked. Both are None only in a pickle from the first release, which lacks them.
    _game: Game | None = attrs.field(default=None, eq=False)
    _strategy: str | None = attrs.field(default=None, eq=False)
    #: Why these figures may mislead, in plain sentences. As a rule there are none.
    warnings: tuple[str, ...] = attrs.field(default=(), eq=False)

    # For pickles from earlier releases: a field that they lack takes its default.
    __getattr__ = default_if_unset

    def to_dict(self, pace: float | None = None) -> dict[str, Any]:
        """The figures, ready for ``json.dumps``.

        :param pace: Events an hour; by default, the game's usual pace.
        :returns: Plain values by name, with ``exact_edge`` as a fraction in text.
        :raises BadValue: If ``pace`` is not above 0.
        """
        game = self._game
        pace = self._pace(pace)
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
        return session_report.pace_of(self._game or Game, pace)

    def _blocks(self, pace: float | None = None) -> list[Block]:
        pace = self._pace(pace)
        noun = Game.event_noun
        rows = []
        if self._game is not None:
            noun = self._game.event_noun
            rows.append(("Game", str(self._game)))
            rows.append(("Strategy", str(self._strategy)))

        edge = f"{self.edge:z.3%} of the amount wagered"
        if self.exact_edge is not None and self.exact_edge.denominator < _LONG_DENOMINATOR:
            edge += f" (exactly {self.exact_edge})"
        rows.append(("House edge", edge))
        rows.append((f"Wagered per {noun}", f"{self.wagered_per_event:,.2f}"))
        rows.append((f"Loss per {noun}", f"{self.per_event:z,.4f}"))
        if self.per_hand is not None and self.per_hand != self.per_event:
            rows.append(("Loss per hand", f"{self.per_hand:z,.4f}"))
        per_hour = self.per_event * pace
        rows.append(("Loss per hour", f"{per_hour:z,.2f} at {pace:g} {noun}s an hour"))
        for warning in self.warnings:
            rows.append(("Warning", warning))
        return [rows]
