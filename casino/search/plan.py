"""The result of ``best_play``: its value, its strategy, its advice and its printed card."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._report import render
from casino.core import BadValue, Bet, FrozenDict, Game, Player, Session, Strategy, quote
from casino.core._saving import files
from casino.core.game import ByBet, coin_of, rulebook
from casino.core.money import whole
from casino.core.options import as_data, changed
from casino.core.session import Stops
from casino.search._best.baselines import baseline_values
from casino.search._best.lookahead import Lookahead
from casino.search._best.playing import BestPlay
from casino.search._best.policy_table import Policy
from casino.search._best.solving import Solution
from casino.search._best.strategy_card import Card

# The most rows of a card that is not full.
_MOST_ROWS = 30
_WARNING = (
    "The best play loses least; it does not win. No way of betting changes a bet's house edge."
)


class Plan:
    """The best play for one game and session. Printed, it is a card to carry."""

    #: The house's rules.
    game: Game
    #: The bankroll, and when to stop.
    session: Session
    #: The names of the bets that the player may choose from.
    bets: tuple[str, ...]
    #: What every stake is a multiple of.
    unit: Decimal
    #: The most bets that the player may have up, odds aside.
    at_once: int
    #: The best chance of ending with the target; or, with a goal, its best mean.
    value: float
    #: A bound on the error in ``value``: see :doc:`/background/best-play`.
    error: float
    #: Whether ``value`` is a chance, since no goal was given.
    is_chance: bool
    #: Plays the plan, at a table or in a session. It leaves when there is no more to play for.
    strategy: Strategy
    #: The value of flat bets of the least stake, and of bold play, each under a description.
    #: Both play the one of the ``bets`` that has the least house edge, with no odds.
    yardsticks: Mapping[str, float]

    def __init__(
        self,
        session: Session,
        bets: tuple[Bet, ...],
        lookahead: Lookahead,
        solution: Solution,
        goal: Callable[[int], float],
        *,
        is_chance: bool,
    ) -> None:
        allowed = lookahead.graph.allowed
        stops = Stops.of(allowed.game, session)
        self.game = allowed.game
        self.session = session
        self.bets = tuple(bet.name for bet in bets if bet.placed_as == bet.name)
        self.unit = coin_of(self.game).money(allowed.unit)
        self.at_once = allowed.at_once
        self.error = solution.error
        self.is_chance = is_chance

        self._policy = Policy(lookahead, solution.choices)
        self._card = Card(lookahead, self._policy, stops)
        # The value of each amount on the card. It is a copy, so that the whole table can be freed.
        self._values = solution.values[self._card.opening_row, : len(self._card.lines)].copy()
        if is_chance:
            # Rounding can take a chance just outside its range.
            self._values = self._values.clip(0, 1)
        self.value = float(self._values[lookahead.amounts.index(stops.bankroll)])
        self.strategy = BestPlay(self._policy, session.events)
        self.yardsticks = FrozenDict(baseline_values(allowed, session, goal))

    def advice(self, player: Player, events_left: int | None = None) -> Mapping[str, Decimal]:
        """What to have on the layout now, all working. Whatever is not named should come down.

        Away from the plan, the advice is for the nearest place on it: an amount is rounded down,
        and a bet under way that the plan does not know is left up, and not counted on.

        >>> from casino import roulette, search
        >>> from casino.core import Session
        >>> plan = search.best_play(roulette.Game(), Session(bankroll=90, target=100), "red", 10)
        >>> plan.advice(roulette.Table().add_player("Bo", 70))
        {'red': Decimal('30')}

        :param player: Someone at a table with the plan's rules. The player is not changed.
        :param events_left: Needed if the session counts events. It includes the next.
        :returns: The whole stake on each bet, by name.
        :raises BadValue: If the player is at another game, or ``events_left`` does not suit the
            session.
        """
        if not isinstance(player, Player):
            raise BadValue(f"advice is for a player at a table, not {quote(player)}")
        if player.game is not self.game and player.game != self.game:
            raise BadValue(f"this plan is for {self.game}, and she is playing {player.game}")
        self._check_events_left(events_left)

        current = self._policy.current_stakes(player)
        wanted = self._policy.wanted_stakes(player, current, events_left) or ()
        order = rulebook(self.game).order
        in_order = sorted(wanted, key=lambda wager: order[wager.bet])
        money = coin_of(self.game).money
        return ByBet({wager.bet: money(wager.stake) for wager in in_order}, self.game)

    def _check_events_left(self, events_left: int | None) -> None:
        events = self.session.events
        if events is None:
            if events_left is not None:
                raise BadValue("this plan does not count events: leave out events_left")
        elif events_left is None or whole(events_left, "events_left") > events:
            raise BadValue(f"this plan counts events: give events_left, from 0 to {events}")

    def columns(self) -> dict[str, NDArray[Any]]:
        """A row for each possible starting bankroll, as ``pandas.DataFrame`` takes them.

        :returns: ``bankroll``; its ``value``; and the opening ``bet``, with its ``stake``. Several
            bets are joined by ``+``, and their stakes added.
        """
        money = coin_of(self.game).money
        bankrolls = []
        bets = []
        stakes = []
        for equity in self._card.lines:
            opening = self._card.opening(equity)
            bankrolls.append(money(equity))
            bets.append(" + ".join(wager.bet for wager in opening))
            stakes.append(money(sum(wager.stake for wager in opening)))
        return {
            "bankroll": np.array(bankrolls, float),
            "value": self._values.copy(),
            "bet": np.array(bets),
            "stake": np.array(stakes, float),
        }

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write the :meth:`columns`.

        :param path: The file, which is replaced if it exists.
        :raises CasinoError: If it cannot be written.
        """
        columns = {name: column.tolist() for name, column in self.columns().items()}
        columns["bet"] = [files.text_cell(bet) for bet in columns["bet"]]
        rows = zip(*columns.values(), strict=True)
        with files.writing_csv(path) as table:
            table.writerow(columns)
            table.writerows(rows)

    def to_dict(self) -> dict[str, Any]:
        """The question, the figures and the :meth:`columns`, ready for ``json.dumps``."""
        return {
            "game": self.game.name,
            "rules": as_data(changed(self.game)),
            "session": as_data(changed(self.session)),
            "bets": list(self.bets),
            "unit": as_data(self.unit),
            "at_once": self.at_once,
            "value": self.value,
            "error": self.error,
            "yardsticks": dict(self.yardsticks),
            "columns": {name: column.tolist() for name, column in self.columns().items()},
        }

    def card(self, *, full: bool = False) -> str:
        """The figures, and what to bet with each amount. Like amounts share a line.

        :param full: Give every amount. Otherwise a long card gives some, evenly spaced.
        """
        rows, gap = self._card.table(None if full else _MOST_ROWS)
        notes = []
        if gap:
            shown = coin_of(self.game).show(gap)
            notes.append(f"These amounts are {shown} apart; the full card has those between.")
        if self.session.events:
            noun = self.game.event_noun
            notes.append(f"This is for the first {noun}: the play changes as time runs out.")
        notes.append(_WARNING)
        sections = [render.as_text(self._heading()), _left_aligned(rows), "\n".join(notes)]
        return "\n\n".join(sections)

    def _heading(self) -> render.Rows:
        """The question and its figures, which go above the card."""
        settings = [f"{name} {as_data(value)}" for name, value in changed(self.session).items()]
        bets = f"{self._bets_in_words()}; {self.at_once} at once, in units of {self.unit:f}"
        value_label = "Best chance" if self.is_chance else "Best mean goal"
        value = f"{self._show(self.value)}, with an error below {2 * self.error:.0e}"
        baselines = [f"{self._show(each)} from {name}" for name, each in self.yardsticks.items()]
        bankroll = coin_of(self.game).chips(self.session.bankroll)
        rows = [
            ("Game", str(self.game)),
            ("Session", ", ".join(settings)),
            ("Bets", bets),
            (value_label, value),
            ("Beside it", "; ".join(baselines)),
            ("To begin", self._card.in_words(bankroll)),
        ]
        return [(label, text) for label, text in rows if text]

    def _show(self, value: float) -> str:
        return f"{value:.4%}" if self.is_chance else f"{value:.6g}"

    def _bets_in_words(self) -> str:
        """The names of the bets. More than three of one family are given as ``straight (38)``."""
        families: dict[str, list[str]] = {}
        for name in self.bets:
            families.setdefault(self.game.bets[name].family, []).append(name)
        parts = []
        for family, names in families.items():
            if len(names) <= 3:
                parts += names
            else:
                parts.append(f"{family} ({len(names)})")
        return ", ".join(parts)

    def __str__(self) -> str:
        return self.card()

    def __repr__(self) -> str:
        return f"<Plan for {self.game.name}, {self.session!r}: value {self.value:.6g}>"


def _left_aligned(rows: list[list[str]]) -> str:
    """A table as text, with every column aligned on the left."""
    rows = [[render.escape_controls(cell) for cell in row] for row in rows]
    widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)
