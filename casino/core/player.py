"""What a player can do."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, overload

from casino.core import dealer
from casino.core.bet import Bet, Result
from casino.core.errors import BadValue, BetRefused, CasinoError, Reason, quote
from casino.core.layout import Layout, Ruling, Wager, worth
from casino.core.money import Amount, positive
from casino.core.report import Settlement, jsonable, write_up
from casino.core.seat import Seat
from casino.core.strategy import AnyStrategy, checked, take_turn

if TYPE_CHECKING:
    from casino.core.table import Table


class Player(Seat):
    """Someone at a table. Get one from :meth:`Table.add_player`.

    An action that is refused raises :class:`BetRefused`, and changes nothing.
    """

    def __init__(self, table: "Table", name: str, cash: int) -> None:
        super().__init__(table, name, cash)
        self._strategy: AnyStrategy | None = None
        self._in_strategy = False
        # For each action since the last event: the layout before it, and what it cost.
        self._slips: list[tuple[Layout, int]] = []
        self._last_bets: dict[str, int] = {}

    @property
    def strategy(self) -> AnyStrategy | None:
        """What bets for her, with what it now remembers. It can be set."""
        return self._strategy

    @strategy.setter
    def strategy(self, strategy: AnyStrategy | None) -> None:
        self._by_hand("set player.strategy")
        self._strategy = None if strategy is None else checked(strategy)

    def bet(self, name: str, amount: Amount) -> None:
        """Make a bet, or add to it."""
        self._put(self._with_bet(name, amount))

    def take_down(self, name: str, amount: Amount | None = None) -> None:
        """Take back a bet, or ``amount`` of it, with any odds that it no longer carries."""
        bet, stake, _ = self._wager(name)
        chips = stake if amount is None else dealer.count(self._game, bet, amount)
        if chips > stake:
            show = self._game._coin.show
            message = f"{bet.name} holds {show(stake)}, so {show(chips)} cannot come down"
            raise BetRefused(Reason.BAD_AMOUNT, message)
        self._put(dealer.restake(self._game, self.state, self._layout, bet, stake - chips))

    def set_working(self, name: str, working: bool | None) -> None:
        """Call a bet on (``True``) or off (``False``), or leave it to the house (``None``)."""
        wager = self._wager(name)
        if not isinstance(working, bool | None):
            raise BadValue(f"working must be True, False or None, not {quote(working)}")
        if not wager.bet.can_be_called:
            message = f"{wager.bet.name} always works: it cannot be called on or off"
            raise BetRefused(Reason.ALWAYS_WORKING, message)
        self._put({**self._layout, wager.bet.name: wager._replace(call=working)})

    @overload
    def keep(self, name: str, amount: Amount) -> bool: ...
    @overload
    def keep(self, name: Mapping[str, Amount]) -> bool: ...
    def keep(self, name: str | Mapping[str, Amount], amount: Amount | None = None) -> bool:
        """Bring a bet, or a mapping of bets, to an amount: up, down, or off the layout with 0.

        It is all or nothing, and returns whether the layout is now as asked. It is ``False``
        when it is not the time, a base bet is missing, a bet is under way, or she cannot pay.
        An unknown bet, a bad amount or one outside :meth:`limits` raises.
        """
        game, state, layout = self._game, self._table._state, self._layout
        allowed, changed = True, []
        for bet, stake in self._spread(name, amount):
            wager = layout.get(bet.name)
            if stake == (wager.stake if wager else 0):
                continue
            if self._left or not dealer.may_keep(state, layout, bet, stake):
                allowed = False
            else:
                layout = dealer.resize(game, state, layout, wager or Wager(bet, 0), stake)
                changed.append(bet.name)
        if not (allowed and changed):
            return allowed
        cost = worth(layout) - self._held
        if not self._covers(cost):
            self._unpaid[" + ".join(changed)] = cost
            return False
        self._put(layout, cost)
        return True

    def undo(self) -> None:
        """Take back her last action since the last event, even a contract bet."""
        self._check_present()
        if not self._slips:
            message = f"{self.name} has done nothing since the last {self._game.event_noun}"
            raise BetRefused(Reason.NO_SUCH_BET, message)
        self._layout, cost = self._slips.pop()
        self._held = worth(self._layout)
        self._cash += cost

    def buy_chips(self, amount: Amount) -> None:
        """Add to her bankroll."""
        self._by_hand("buy chips")
        chips = self._game._coin.chips(positive(amount, "a buy-in"), "a buy-in")
        self._check_present()
        self._slips.append((self._layout, -chips))
        self._cash += chips

    def repeat_bets(self) -> dict[str, BetRefused]:
        """Make again the bets that the last event to clear any took off the layout.

        Bets that the rules do not allow now (odds, on a come-out) are returned with their
        refusals; call again later to make them. If none can be made, or she cannot pay for all
        that can, this raises.
        """
        self._by_hand("repeat bets")
        if not self._last_bets:
            raise BetRefused(Reason.NO_SUCH_BET, f"{self.name} has no bets to repeat")
        self._check_present()
        game, layout, waiting = self._game, self._layout, {}
        for name in sorted(self._last_bets, key=game._order.__getitem__):
            bet, stake = game.bets[name], self._last_bets[name]
            try:
                if stake > dealer.wager_on(layout, bet).stake:
                    layout = dealer.restake(game, self.state, layout, bet, stake)
            except BetRefused as refusal:
                waiting[name] = refusal
        if layout is not self._layout:
            self._check_funds(layout, "repeating the last bets")
            self._put(layout)
        elif waiting:
            raise next(iter(waiting.values()))
        return waiting

    def leave(self, *, forfeit: bool = False) -> tuple[Settlement, ...]:
        """Stop betting, and take down what can come down. Returns what did.

        Contract bets play on, and she stays in ``table.players`` to be paid: call this again
        when they are decided. With ``forfeit=True`` they are lost, and she goes at once.
        In a strategy, this ends the session.
        """
        if forfeit:
            self._by_hand("forfeit bets")
        self._left = True
        if self._in_strategy:
            return ()
        settlements = self._clear(forfeit=forfeit)
        if not self._layout:
            self._table._unseat(self)
        return settlements

    def to_dict(self) -> dict[str, Any]:
        """Her money and her bets, ready for ``json.dumps``."""
        bets = {
            name: {
                "stake": stake,
                "working": self.is_working(name),
                "can_take_down": self.can_take_down(name),
                "progress": self._layout[name].bet.progress,
            }
            for name, stake in self.bets.items()
        }
        money = {"bankroll": self.bankroll, "equity": self.equity}
        return dict(jsonable({"name": self.name, **money, "left": self.left, "bets": bets}))

    def __str__(self) -> str:
        bets = (
            f"{name} {stake:f}{'' if self.is_working(name) else ' (off)'}"
            for name, stake in self.bets.items()
        )
        name = f"{self.name} (has left)" if self.left else self.name
        return f"{name}: {self.bankroll:f} in hand; {', '.join(bets) or 'no bets'}"

    def __repr__(self) -> str:
        return f"<Player {self}>"

    def _spread(self, bets: str | Mapping[str, Amount], amount: object) -> list[tuple[Bet, int]]:
        """What :meth:`keep` was asked for, in chips, and with base bets before their odds."""
        game = self._game
        if isinstance(bets, str) or not isinstance(bets, Mapping):
            bet = game.bet(bets)
            return [(bet, dealer.count(game, bet, amount, 0))]
        if amount is not None:
            raise BadValue("keep takes a name and an amount, or a mapping alone")
        stakes = [pair for each in bets.items() for pair in self._spread(*each)]
        if len(stakes) > 1:
            if len({bet.name for bet, _ in stakes}) < len(stakes):
                raise BadValue(f"{quote(list(bets))} names one bet twice")
            stakes.sort(key=lambda pair: game._order[pair[0].name])
        return stakes

    def _put(self, layout: Layout, cost: int | None = None) -> None:
        cost = worth(layout) - self._held if cost is None else cost
        self._slips.append((self._layout, cost))
        self._layout = layout
        self._held += cost
        self._cash -= cost

    def _by_hand(self, action: str) -> None:
        if self._in_strategy:
            raise CasinoError(f"a strategy cannot {action}")

    def _clear(self, *, forfeit: bool = False) -> tuple[Settlement, ...]:
        """Hand back what may come down, and take the rest if it is forfeited."""
        before = layout = self._layout
        for wager in before.values():
            if wager.bet.name in layout and dealer.may_come_down(
                self.state, layout, wager.bet.name
            ):
                layout = dealer.restake(self._game, self.state, layout, wager.bet, 0)
        self._put(layout)
        self._slips.clear()
        rulings = [
            Ruling(wager, Result.LOSE, -wager.cost)
            if name in layout
            else Ruling(wager, Result.RETURNED)
            for name, wager in before.items()
            if forfeit or name not in layout
        ]
        if forfeit:
            self._table._house += self._held
            self._layout, self._held = {}, 0
        return write_up(self._game, self.name, rulings)

    def _play(self) -> None:
        """Let her strategy act. It can undo its own actions, but not those that came before."""
        assert self._strategy is not None
        slips, self._slips, self._unpaid, self._in_strategy = self._slips, [], {}, True
        try:
            self._strategy = take_turn(self._strategy, self)
        except BetRefused as refusal:
            if refusal.reason is Reason.INSUFFICIENT_FUNDS:
                refusal.add_note("In a strategy, player.keep returns False where player.bet raises")
            raise
        finally:
            self._slips, self._in_strategy = slips + self._slips, False

    def _collect(self, layout: Layout, rulings: list[Ruling]) -> int:
        """Take the dealer's rulings. Returns the change in her equity."""
        self._layout, self._settlements, self._slips = layout, (), []
        if not rulings:
            return 0
        net, cleared = 0, dict[str, int]()
        for (bet, stake, _), _, gain, becomes in rulings:
            net += gain
            if becomes != bet.name:
                cleared.setdefault(bet.placed_as, stake)
        held, self._held = self._held, worth(layout)
        self._cash += net + held - self._held
        self._settlements = write_up(self._game, self._name, rulings)
        self._last_bets = cleared or self._last_bets
        return net
