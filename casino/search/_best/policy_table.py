"""The table of best choices, and looking up a real player's situation in it."""

from collections.abc import Hashable
from typing import NamedTuple, TypeAlias

from casino.core import Game, Player
from casino.core._dealer.layout import Layout
from casino.core._saving.values import jsonable
from casino.core.game import coin_of
from casino.search._best.lookahead import LEAVE, Ints, Lookahead

_NO_PROGRESS = repr(None)


class BetStake(NamedTuple):
    """A wager, in terms that a player's public methods also give."""

    bet: str
    #: In chips.
    stake: int
    #: The bet's progress as JSON data, turned into text so that it can be hashed.
    progress: str = _NO_PROGRESS


#: A layout, in those terms.
Stakes: TypeAlias = tuple[BetStake, ...]


def _stakes_of(layout: Layout) -> Stakes:
    return tuple(
        BetStake(name, wager.stake, repr(jsonable(wager.bet.progress)))
        for name, wager in layout.items()
    )


class Policy:
    """The best choice for each count of events left, each position and each amount of money.

    A policy is large and never changes, so it is compared, hashed and copied by identity.
    """

    def __init__(self, lookahead: Lookahead, choices: Ints) -> None:
        self.game: Game = lookahead.graph.game
        self.unit = lookahead.graph.allowed.unit
        #: The equity of each column.
        self.amounts = lookahead.amounts
        #: ``choices[events_left - 1, row, column]`` is ``LEAVE``, or an index into ``layouts``.
        self.choices = choices
        self.layouts = [_stakes_of(position.layout) for position in lookahead.positions]
        #: The row for each pair of a state of the game and a layout.
        self.rows: dict[tuple[Hashable, Stakes], int] = {}
        rows = lookahead.row_of.tolist()
        for position, stakes, row in zip(lookahead.positions, self.layouts, rows, strict=True):
            self.rows[position.state, stakes] = row
        self._has_progress = any(
            wager.progress != _NO_PROGRESS for stakes in self.layouts for wager in stakes
        )

    def __deepcopy__(self, memo: object) -> "Policy":
        return self

    def __repr__(self) -> str:
        return f"<Policy for {len(self.layouts):,} positions and {len(self.amounts):,} amounts>"

    def choice(self, row: int, equity: int, events_left: int | None) -> int:
        """The best choice. An amount between two of the table's is played as the lesser."""
        column = (equity - self.amounts.start) // self.amounts.step
        if events_left == 0 or not 0 <= column < len(self.amounts):
            return LEAVE
        table = 0 if events_left is None else events_left - 1
        return int(self.choices[table, row, column])

    def layout_of(self, choice: int) -> Stakes:
        """What a choice has up."""
        return () if choice == LEAVE else self.layouts[choice]

    def current_stakes(self, player: Player) -> Stakes:
        """What the player has up."""
        chips = coin_of(self.game).chips
        if not self._has_progress:
            return tuple(BetStake(name, chips(stake)) for name, stake in player.bets.items())
        details = player.to_dict()["bets"]
        return tuple(
            BetStake(name, chips(stake), repr(details[name]["progress"]))
            for name, stake in player.bets.items()
        )

    def wanted_stakes(
        self, player: Player, current: Stakes, events_left: int | None
    ) -> Stakes | None:
        """What the player should have up. ``None`` means that the player should leave."""
        state = player.state
        equity = coin_of(self.game).chips(player.equity)
        known = current
        unplanned: dict[str, BetStake] = {}
        if (state, current) not in self.rows:
            known, unplanned = self._split_off_unplanned(player, current)

        row = self.rows.get((state, known))
        is_above_table = equity >= self.amounts.stop
        if row is None or is_above_table:
            choice = LEAVE
        else:
            # Unplanned bets stay up, and their money is not counted on.
            unplanned_money = sum(wager.stake for wager in unplanned.values())
            choice = self.choice(row, equity - unplanned_money, events_left)

        if choice == LEAVE:
            if unplanned and not is_above_table and events_left != 0:
                # Wait, since the unplanned bets may yet win.
                return current
            contracts = tuple(wager for wager in current if not player.can_take_down(wager.bet))
            return contracts or None

        wanted = {wager.bet: wager for wager in self.layouts[choice]}
        for name, extra in unplanned.items():
            if name in wanted:
                wanted[name] = wanted[name]._replace(stake=wanted[name].stake + extra.stake)
            else:
                wanted[name] = extra
        return tuple(wanted.values())

    def _split_off_unplanned(
        self, player: Player, current: Stakes
    ) -> tuple[Stakes, dict[str, BetStake]]:
        """The part of a layout that the policy knows, and the rest of what is under way."""
        known: Stakes = ()
        unplanned = {}
        for wager in current:
            remainder = wager.stake % self.unit
            with_wager = (*known, wager._replace(stake=wager.stake - remainder))
            extra = wager.stake
            if (player.state, with_wager) in self.rows:
                known = with_wager
                extra = remainder
            if extra and not player.can_change(wager.bet):
                unplanned[wager.bet] = wager._replace(stake=extra)
        return known, unplanned
