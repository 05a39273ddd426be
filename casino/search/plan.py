"""What ``best_play`` finds."""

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
from casino.search._best.card import Card
from casino.search._best.lookahead import Lookahead
from casino.search._best.policy import BestPlay, Policy
from casino.search._best.solving import Solution
from casino.search._best.yardsticks import yardsticks

_MOST_LINES = 30
_WARNING = (
    "The best play loses least; it does not win. No way of betting changes a bet's house edge."
)


class Plan:
    """The best play for one game and session. Printed, it is a card to carry."""

    #: The house's rules.
    game: Game
    #: The bankroll, and when to stop.
    session: Session
    #: The names of the bets that she may choose from.
    bets: tuple[str, ...]
    #: What every stake is a multiple of.
    unit: Decimal
    #: The most bets that she may have up, odds aside.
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
        look: Lookahead,
        solution: Solution,
        goal: Callable[[int], float],
        *,
        is_chance: bool,
    ) -> None:
        menu = look.positions.menu
        stops = Stops.of(menu.game, session)
        self.game, self.session, self.at_once = menu.game, session, menu.at_once
        self.bets = tuple(bet.name for bet in bets if bet.placed_as == bet.name)
        self.unit = coin_of(self.game).money(menu.unit)
        self._policy = Policy(look, solution.choices)
        self._card = Card(look, self._policy, stops)
        self._values = solution.values[self._card.opening_row, : len(self._card.lines)].copy()
        if is_chance:
            self._values = self._values.clip(0, 1)
        self.value = float(self._values[look.amounts.index(stops.bankroll)])
        self.error, self.is_chance = solution.error, is_chance
        self.strategy = BestPlay(self._policy, session.events)
        self.yardsticks = FrozenDict(yardsticks(menu, session, goal))

    def advice(self, player: Player, events_left: int | None = None) -> Mapping[str, Decimal]:
        """What to have on the layout now, all working. Whatever is not named should come down.

        Away from the plan, the advice is for the nearest place on it: an amount is rounded down,
        and a bet under way that the plan does not know is left up, and not counted on.

        >>> from casino import roulette, search
        >>> from casino.core import Session
        >>> plan = search.best_play(roulette.Game(), Session(bankroll=90, target=100), "red", 10)
        >>> plan.advice(roulette.Table().add_player("Bo", 70))
        {'red': Decimal('30')}

        :param player: Someone at a table with the plan's rules. She is not changed.
        :param events_left: Needed if the session counts events. It includes the next.
        :returns: The whole stake on each bet, by name.
        :raises BadValue: If she plays another game, or ``events_left`` does not suit the session.
        """
        if not isinstance(player, Player):
            raise BadValue(f"advice is for a player at a table, not {quote(player)}")
        if player.game is not self.game and player.game != self.game:
            raise BadValue(f"this plan is for {self.game}, and she is playing {player.game}")
        events = self.session.events
        if events is None and events_left is not None:
            raise BadValue("this plan does not count events: leave out events_left")
        if events is not None and (
            events_left is None or whole(events_left, "events_left") > events
        ):
            raise BadValue(f"this plan counts events: give events_left, from 0 to {events}")
        wants = self._policy.wants(player, self._policy.has(player), events_left) or ()
        money, order = coin_of(self.game).money, rulebook(self.game).order
        in_order = sorted(wants, key=lambda chips: order[chips.bet])
        return ByBet({name: money(stake) for name, stake, _ in in_order}, self.game)

    def columns(self) -> dict[str, NDArray[Any]]:
        """A row for each bankroll that she could start with, as ``pandas.DataFrame`` takes them.

        :returns: ``bankroll``; its ``value``; and the opening ``bet``, with its ``stake``. Several
            bets are joined by ``+``, and their stakes added.
        """
        money, amounts = coin_of(self.game).money, self._card.lines
        openings = [self._card.opening(equity) for equity in amounts]
        return {
            "bankroll": np.array([*map(money, amounts)], float),
            "value": self._values.copy(),
            "bet": np.array([" + ".join(x.bet for x in each) for each in openings]),
            "stake": np.array([money(sum(x.stake for x in each)) for each in openings], float),
        }

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write the :meth:`columns`.

        :param path: The file, which is replaced if it exists.
        :raises CasinoError: If it cannot be written.
        """
        columns = self.columns()
        columns["bet"] = np.array([*map(files.text_cell, columns["bet"])])
        with files.writing_csv(path) as table:
            table.writerow(columns)
            table.writerows(zip(*(each.tolist() for each in columns.values()), strict=True))

    def to_dict(self) -> dict[str, Any]:
        """The question, the figures and the :meth:`columns`, ready for ``json.dumps``."""
        return {
            "game": self.game.name,
            "rules": as_data(changed(self.game)),
            "session": as_data(changed(self.session)),
            "bets": [*self.bets],
            "unit": as_data(self.unit),
            "at_once": self.at_once,
            "value": self.value,
            "error": self.error,
            "yardsticks": dict(self.yardsticks),
            "columns": {name: each.tolist() for name, each in self.columns().items()},
        }

    def card(self, *, full: bool = False) -> str:
        """The figures, and what to bet with each amount. Like amounts share a line.

        :param full: Give every amount. Otherwise a long card gives some, evenly spaced.
        """
        rows, apart = self._card.table(None if full else _MOST_LINES)
        widths = [max(len(render.printable(x)) for x in each) for each in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.ljust, map(render.printable, row), widths)) for row in rows)
        notes = [_WARNING]
        if self.session.events:
            noun = self.game.event_noun
            notes.insert(0, f"This is for the first {noun}: the play changes as time runs out.")
        if apart:
            shown = coin_of(self.game).show(apart)
            notes.insert(0, f"These amounts are {shown} apart; the full card has those between.")
        table = "\n".join(line.rstrip() for line in lines)
        return "\n\n".join([render.as_text(self._rows()), table, "\n".join(notes)])

    def _rows(self) -> render.Rows:
        show = "{:.4%}".format if self.is_chance else "{:.6g}".format
        families: dict[str, list[str]] = {}
        for name in self.bets:
            families.setdefault(self.game.bets[name].family, []).append(name)
        names = (
            ", ".join(each) if len(each) <= 3 else f"{family} ({len(each)})"
            for family, each in families.items()
        )
        settings = changed(self.session).items()
        others = "; ".join(f"{show(value)} from {name}" for name, value in self.yardsticks.items())
        bankroll = coin_of(self.game).chips(self.session.bankroll)
        rows = [
            ("Game", str(self.game)),
            ("Session", ", ".join(f"{name} {as_data(value)}" for name, value in settings)),
            ("Bets", f"{', '.join(names)}; {self.at_once} at once, in units of {self.unit:f}"),
            (
                "Best chance" if self.is_chance else "Best mean goal",
                f"{show(self.value)}, with an error below {2 * self.error:.0e}",
            ),
            ("Beside it", others),
            ("To begin", self._card.in_words(bankroll)),
        ]
        return [(label, text) for label, text in rows if text]

    def __str__(self) -> str:
        return self.card()

    def __repr__(self) -> str:
        return f"<Plan for {self.game.name}, {self.session!r}: value {self.value:.6g}>"
