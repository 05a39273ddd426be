"""A player's money and bets, and every question that can be asked about them."""

from collections.abc import Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from casino.core import dealer
from casino.core.bet import Bet, Result
from casino.core.errors import BadValue, BetRefused, Reason
from casino.core.frozen import FrozenDict
from casino.core.game import Game
from casino.core.layout import Layout, Wager, worth
from casino.core.money import Amount, exact
from casino.core.report import Limits, Settlement

if TYPE_CHECKING:
    from casino.core.table import Table

#: What a player could not pay for, when she only asked about an amount.
SOME_BET = "a bet"


class Seat:
    """The half of :class:`Player` that changes nothing."""

    def __init__(self, table: "Table", name: str, cash: int) -> None:
        self._table = table
        self._game: Game = table.game
        self._name = name
        self._cash = cash
        self._layout: Layout = {}
        # What the layout is worth.
        self._held = 0
        self._shown: tuple[Layout | None, Mapping[str, Decimal]] = None, {}
        self._settlements: tuple[Settlement, ...] = ()
        self._left = False
        # What she could not pay for since her strategy last began to play.
        self._unpaid: dict[str, int] = {}

    @property
    def name(self) -> str:
        """Unique at the table."""
        return self._name

    @property
    def game(self) -> Any:
        """The house rules."""
        return self._game

    @property
    def state(self) -> Any:
        """The game's state. In craps, ``state.point`` is the point."""
        return self._table._state

    @property
    def event(self) -> Any:
        """The last event, or ``None`` before the first."""
        report = self._table._report
        return None if report is None else report.event

    @property
    def new_hand(self) -> bool:
        """Whether the last event ended a hand, or there was none."""
        report = self._table._report
        return report is None or report.hand_ended

    @property
    def settlements(self) -> tuple[Settlement, ...]:
        """What the last event did to her bets."""
        return self._settlements

    @property
    def left(self) -> bool:
        """Whether she has left, and so makes no more bets."""
        return self._left

    @property
    def bankroll(self) -> Decimal:
        """Chips in hand."""
        return self._game._coin.money(self._count_cash())

    @property
    def equity(self) -> Decimal:
        """Chips in hand, stakes, and commission paid in advance."""
        return self._game._coin.money(self._count_cash() + self._held)

    @property
    def bets(self) -> Mapping[str, Decimal]:
        """Her stakes, by canonical name. Read-only."""
        layout, bets = self._shown
        if layout is not self._layout:
            money = self._game._coin.money
            bets = FrozenDict({name: money(wager.stake) for name, wager in self._layout.items()})
            self._shown = self._layout, bets
        return bets

    def can_afford(self, amount: Amount) -> bool:
        """Whether she has this much in hand. A strategy is simulated far faster if it asks
        this rather than reading :attr:`bankroll`."""
        coin = self._game._coin
        chips = -(-exact(amount) * coin.scale // coin.digits)
        if chips < 0:
            raise BadValue(f"an amount must be 0 or more, not {amount}")
        if not (enough := self._covers(chips)):
            self._unpaid[SOME_BET] = chips
        return enough

    def would_have_won(self, name: str) -> bool:
        """Whether a new, working bet of this name would have won the last event."""
        bet = self._game.bet(name)
        last = self._last_event()
        if last is None:
            return False
        event, before = last
        if bet.base is not None and bet.refusal(before, 0):
            return False
        decision = bet.settle(event, before)
        return decision is not None and decision.result is Result.WIN

    def is_working(self, name: str) -> bool:
        """Whether the next event can win or lose this bet of hers."""
        return self._wager(name).is_working(self.state)

    def can_take_down(self, name: str) -> bool:
        """Whether she has this bet, and may take it down now."""
        name = self._game.bet(name).name
        return name in self._layout and dealer.may_come_down(self.state, self._layout, name)

    def limits(self, name: str) -> Limits:
        """The limits of the whole stake, by the rules alone.

        For a bet that she has but may not raise, the most is what she has. For one that she
        neither has nor may make now, this raises the :class:`BetRefused` that :meth:`bet` would.
        """
        bet, stake, _ = dealer.wager_on(self._layout, self._game.bet(name))
        refusal = self._too_soon(bet)
        if refusal and not stake:
            raise refusal
        least, most = dealer.limits(self._game, self.state, self._layout, bet)
        return self._in_money(bet, least, stake if refusal else most)

    def legal_bets(self) -> Mapping[str, Limits]:
        """What :meth:`bet` would now accept and she can pay for: the amounts she may *add*."""
        cash, legal = self._count_cash(), {}
        for name, offered in self._game.bets.items():
            if self._too_soon(offered):
                continue
            bet, stake, _ = dealer.wager_on(self._layout, offered)
            least, most = dealer.limits(self._game, self.state, self._layout, bet)
            least = max(least - stake, 1)
            room = dealer.affordable(bet, stake, cash)
            most = room if most is None else min(most - stake, room)
            least, most = least + -least % bet.parts, most - most % bet.parts
            if least <= most:
                legal[name] = self._in_money(bet, least, most)
        return FrozenDict(legal)

    def refusal(self, name: str, amount: Amount) -> BetRefused | None:
        """The refusal that :meth:`bet` would raise, or ``None``."""
        try:
            self._with_bet(name, amount)
        except BetRefused as refusal:
            return refusal.with_traceback(None)
        return None

    def _with_bet(self, name: str, amount: Amount) -> Layout:
        bet = self._game.bet(name)
        chips = dealer.count(self._game, bet, amount)
        self._check_present()
        stake = dealer.wager_on(self._layout, bet).stake + chips
        layout = dealer.restake(self._game, self.state, self._layout, bet, stake)
        self._check_funds(layout, bet.name)
        return layout

    def _check_funds(self, layout: Layout, what: str) -> None:
        cost = worth(layout) - self._held
        if not self._covers(cost):
            self._unpaid[what] = cost
            show = self._game._coin.show
            raise BetRefused(
                Reason.INSUFFICIENT_FUNDS,
                f"{what} would cost {show(cost)}, and {self.name} has {show(self._count_cash())}",
            )

    def _check_present(self) -> None:
        if self._left:
            raise self._gone()

    def _gone(self) -> BetRefused:
        return BetRefused(Reason.WRONG_TIME, f"{self.name} has left the table")

    def _too_soon(self, bet: Bet) -> BetRefused | None:
        return self._gone() if self._left else dealer.too_soon(self.state, self._layout, bet)

    def _wager(self, name: str) -> Wager:
        bet = self._game.bet(name)
        if bet.name not in self._layout:
            has = ", ".join(self._layout) or "no bets"
            raise BetRefused(
                Reason.NO_SUCH_BET, f"{self.name} has nothing on {bet.name} (on the layout: {has})"
            )
        return self._layout[bet.name]

    def _in_money(self, bet: Bet, least: int, most: int | None) -> Limits:
        money = self._game._coin.money
        unit = self._game._unit(bet, self.state)
        return Limits(money(least), None if most is None else money(most), money(unit))

    # All that a strategy can learn of its cash and of the last event passes through these.

    def _covers(self, chips: int) -> bool:
        return self._cash >= chips

    def _count_cash(self) -> int:
        return self._cash

    def _last_event(self) -> tuple[Any, Any] | None:
        report = self._table._report
        return None if report is None else (report.event, report.before)
