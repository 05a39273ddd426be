"""The table of best choices, and the strategy that plays from it."""

from collections.abc import Hashable
from typing import NamedTuple, TypeAlias

import attrs

from casino.core import Game, Player, Strategy
from casino.core._dealer.layout import Layout
from casino.core._saving.values import jsonable
from casino.core.game import coin_of
from casino.search._best.lookahead import LEAVE, Ints, Lookahead


class Chips(NamedTuple):
    """A wager, as a player is shown it."""

    bet: str
    stake: int
    progress: str = "None"


Stakes: TypeAlias = tuple[Chips, ...]


def _stakes_of(layout: Layout) -> Stakes:
    return tuple(
        Chips(name, wager.stake, repr(jsonable(wager.bet.progress)))
        for name, wager in layout.items()
    )


class Policy:
    """It is large, and never changes: so it is compared and hashed by identity."""

    def __init__(self, look: Lookahead, choices: Ints) -> None:
        positions = look.positions.all[: len(look.first)]
        self.game: Game = look.positions.game
        self.unit, self.amounts, self.choices = look.positions.menu.unit, look.amounts, choices
        self.layouts = [_stakes_of(position.layout) for position in positions]
        self.rows: dict[tuple[Hashable, Stakes], int] = {
            (position.state, stakes): row
            for position, stakes, row in zip(
                positions, self.layouts, look.group_of.tolist(), strict=True
            )
        }
        self._has_progress = any(x.progress != "None" for each in self.layouts for x in each)

    def __deepcopy__(self, memo: object) -> "Policy":
        return self

    def __repr__(self) -> str:
        return f"<Policy for {len(self.layouts):,} positions and {len(self.amounts):,} amounts>"

    def choice(self, row: int, equity: int, events_left: int | None) -> int:
        """An amount between two of the table's is played as the lesser."""
        column = (equity - self.amounts.start) // self.amounts.step
        if events_left == 0 or not 0 <= column < len(self.amounts):
            return LEAVE
        return int(self.choices[(events_left or 1) - 1, row, column])

    def has(self, player: Player) -> Stakes:
        chips = coin_of(self.game).chips
        if not self._has_progress:
            return tuple(Chips(name, chips(stake)) for name, stake in player.bets.items())
        shown = player.to_dict()["bets"]
        return tuple(
            Chips(name, chips(stake), repr(shown[name]["progress"]))
            for name, stake in player.bets.items()
        )

    def wants(self, player: Player, has: Stakes, events_left: int | None) -> Stakes | None:
        """What she should have up. ``None`` is nothing, now or later."""
        state, equity = player.state, coin_of(self.game).chips(player.equity)
        known, aside = has, dict[str, Chips]()
        if (state, has) not in self.rows:
            known, aside = self._nearest(player, has)
        # What the plan does not know of is left to its fate, and not counted on.
        counted = equity - sum(chips.stake for chips in aside.values())
        row = self.rows.get((state, known))
        over = equity >= self.amounts.stop
        choice = LEAVE if row is None or over else self.choice(row, counted, events_left)
        if choice == LEAVE:
            playing_on = not over and events_left != 0
            stays = (x for x in has if not player.can_take_down(x.bet) or (playing_on and aside))
            return tuple(stays) or None
        wanted = {chips.bet: chips for chips in self.layouts[choice]}
        for name, extra in aside.items():
            planned = wanted.get(name, extra._replace(stake=0))
            wanted[name] = planned._replace(stake=planned.stake + extra.stake)
        return tuple(wanted.values())

    def _nearest(self, player: Player, has: Stakes) -> tuple[Stakes, dict[str, Chips]]:
        """The part of her layout that the plan knows, and the rest of what is under way."""
        known: Stakes = ()
        aside = {}
        for chips in has:
            part = chips._replace(stake=chips.stake - chips.stake % self.unit)
            if (player.state, (*known, part)) in self.rows:
                known = *known, part
                chips = chips._replace(stake=chips.stake - part.stake)
            if chips.stake and not player.can_change(chips.bet):
                aside[chips.bet] = chips
        return known, aside


@attrs.frozen(repr=False)
class BestPlay(Strategy):
    """Plays a plan. It counts the events down, if the plan does."""

    policy: Policy
    events_left: int | None

    def play(self, player: Player) -> "BestPlay | None":
        has = self.policy.has(player)
        wants = self.policy.wants(player, has, self.events_left)
        _arrange(player, has, wants or ())
        if wants is None:
            player.leave()
        return BestPlay(self.policy, self.events_left - 1) if self.events_left else None

    def __repr__(self) -> str:
        return "best play"


def _arrange(player: Player, has: Stakes, wants: Stakes) -> None:
    """Lower first, odds before their base, so that she has the money to raise with."""
    coin = coin_of(player.game)
    wanted = {(name, progress): stake for name, stake, progress in wants}
    for name, stake, progress in reversed(has):
        to = wanted.get((name, progress), 0)
        if to != stake and player.can_take_down(name):
            if to < stake:
                player.take_down(name, coin.money(stake - to))
            elif player.game.bets[name].refusal(player.state, stake):
                # It may not be raised, but it may be made afresh.
                player.take_down(name)
    for name, stake, _ in wants:
        more = stake - coin.chips(player.bets.get(name, 0))
        # Away from the plan's own session, she may lack the money.
        if more > 0 and not player.refusal(name, coin.money(more)):
            player.bet(name, coin.money(more))
        is_off = name in player.bets and not player.is_working(name)
        if is_off and player.game.bets[name].can_be_called:
            player.set_working(name, True)
