"""What a player can see, ask and do.

``Player`` is the public face of a ``PlayerState``, which holds the chips and the bets. The rules
are applied in the ``_dealer`` package, which counts in chips. This module converts between those
chips and the money that users give and see.
"""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar, overload

from casino.core._compat import pickles
from casino.core._compat.own_names import yielding_property
from casino.core._dealer import dealer, orders, pressing, scorecard
from casino.core._dealer.caches import cache_key
from casino.core._dealer.layout import Layout, Wager
from casino.core._dealer.scorecard import Count, Member
from casino.core._dealer.stakes import stakes_of
from casino.core._dealer.state import SOME_BET, PlayerState
from casino.core._rules.spread import Spread
from casino.core._saving.values import jsonable
from casino.core._talk import talk
from casino.core.bet import Bet, Result
from casino.core.errors import BadValue, BetRefused, CasinoError, Reason, quote
from casino.core.event import EventT, StateT
from casino.core.frozen import listed
from casino.core.game import ByBet, GameT, coin_of, has_hands, rulebook
from casino.core.money import Amount, exact, largest, positive, whole
from casino.core.report import Limits, Settlement
from casino.core.strategy import AnyStrategy, checked

T = TypeVar("T")
# A member of an enum is slow to look up, and strategies call won and lost at every event.
_WIN = Result.WIN
_LOSE = Result.LOSE
# A phrase that this many more chips would not pay for is taken to be beyond any buy-in.
_LARGEST_SHORTFALL = 10**15


class _Opening(NamedTuple):
    """What the rules let a player add to a wager, whatever the cash. Amounts are in chips."""

    wager: Wager
    least: int
    most: int | None
    unit: int


class Player(Generic[StateT, EventT, GameT]):
    """Someone at a table. Get one from :meth:`Table.add_player`.

    An action that is refused raises :class:`BetRefused`, and changes nothing.

    A ``name`` is that of a bet, or of a spread: a group of bets, such as ``inside``. An action on
    a spread is all or nothing.
    """

    def __init__(self, player_state: PlayerState) -> None:
        self._player_state = player_state
        self._table_state = player_state.table_state
        self._game = player_state.table_state.game
        # A cache for the bets property: the layout that it last read, and those stakes in money.
        self._shown: tuple[Layout | None, Mapping[str, Decimal]] = None, {}

    # What a player can see.

    @property
    def name(self) -> str:
        """The player's name, which is unique at the table."""
        return self._player_state.name

    @property
    def game(self) -> GameT:
        """The house rules."""
        return self._game  # type: ignore[return-value]

    @property
    def state(self) -> StateT:
        """The game's state. In craps, ``state.point`` is the point."""
        return self._table_state.state  # type: ignore[no-any-return]

    @property
    def event(self) -> EventT | None:
        """The last event, or ``None`` before the first."""
        # A simulator must know whether the strategy depends on the event itself.
        self._player_state.saw_event = True
        return self._table_state.event  # type: ignore[return-value]

    @property
    def new_hand(self) -> bool:
        """Whether the last event ended a hand, or there was none."""
        return self._table_state.hand_ended

    @property
    def settlements(self) -> tuple[Settlement, ...]:
        """What the last event did to the player's bets."""
        return self._player_state.settlements()

    @property
    def left(self) -> bool:
        """Whether the player has left or is sitting out, and so makes no bets."""
        return self._player_state.left

    @property
    def bankroll(self) -> Decimal:
        """Chips in hand."""
        return self._table_state.cache.book.money(self._player_state.count_cash())

    @yielding_property
    def spendable(self) -> Decimal:
        """Chips in hand that may be staked: the :attr:`bankroll`, less a session's hard floor."""
        return self._table_state.cache.book.money(self._player_state.spendable())

    @property
    def equity(self) -> Decimal:
        """Chips in hand, stakes, and commission paid in advance."""
        player_state = self._player_state
        chips = player_state.count_cash() + player_state.held
        return self._table_state.cache.book.money(chips)

    @property
    def bets(self) -> Mapping[str, Decimal]:
        """The player's stakes, by canonical name; a look-up takes any spelling. Read-only."""
        wagers = self._player_state.wagers
        # A layout is replaced, never changed, so the same object means the same stakes.
        if self._shown[0] is not wagers:
            self._shown = wagers, stakes_of(self._table_state.cache.book, wagers)
        return self._shown[1]

    @property
    def strategy(self) -> AnyStrategy | None:
        """What bets for the player, with its current memory. It can be set."""
        return self._player_state.strategy  # type: ignore[no-any-return]

    @strategy.setter
    def strategy(self, strategy: AnyStrategy | None) -> None:
        self._forbid_in_strategy("set player.strategy")
        if strategy is not None:
            strategy = checked(strategy)
        self._player_state.strategy = strategy

    @property
    def random(self) -> Random:
        """A random source, for a strategy that makes random choices.

        It is fixed by the seed and the session, and does not affect the dice. A strategy that
        uses it is simulated at the table, and cannot be solved.
        """
        return self._player_state.random()

    # The player's scorecard.

    @yielding_property
    def net(self) -> Decimal:
        """What the player has won since sitting down. Buy-ins and cash-outs are no part of it."""
        return self._table_state.cache.book.money(self._player_state.count_net())

    @yielding_property
    def hand_net(self) -> Decimal:
        """What the player has won in this hand: 0 when :attr:`new_hand` is true.

        :raises CasinoError: In a game such as roulette, where each event is a hand.
        """
        self._require_hands("hand_net")
        return self._table_state.cache.book.money(self._player_state.score(scorecard.HAND_NET))

    @yielding_property
    def behind(self) -> Decimal:
        """How far :attr:`net` is below its highest, which starts at 0."""
        return self._table_state.cache.book.money(self._player_state.score(scorecard.BEHIND))

    def hits(self, name: str, *, up_to: int | None = None) -> int:
        """After how many events of this hand :meth:`won` was true: 0 when :attr:`new_hand` is.

        :param name: The bet or the spread.
        :param up_to: The most to count. A strategy that gives it is simulated faster.
        :raises CasinoError: In a game such as roulette, where each event is a hand.
        """
        self._require_hands("hits")
        return self._score(Member.HITS, name, up_to)

    def misses(self, name: str, *, up_to: int | None = None) -> int:
        """The events since a bet would have won, or else since the player sat down.

        Each event is judged as by :meth:`would_have_won`, whether or not the player had the bet.

        :param name: The bet or the spread.
        :param up_to: The most to count. A strategy that gives it is simulated faster.
        """
        return self._score(Member.MISSES, name, up_to)

    def streak(self, name: str, *, up_to: int | None = None) -> int:
        """A bet's run: 3 if it would have won its last three decisions, -4 if lost its last four.

        Each event since the player sat down is judged as by :meth:`would_have_won`. Pushes and
        undecided events are skipped, and a half loss loses. A spread wins if any of its bets does,
        and else loses if any does.

        :param name: The bet or the spread.
        :param up_to: The most to count, either way. A strategy that gives it is simulated faster.
        """
        return self._score(Member.STREAK, name, up_to)

    def note(self, label: str, value: object = None) -> None:
        """Mark this moment, for a study of the run. It never changes play.

        >>> ann.note("regressed")

        :param label: What has happened.
        :param value: Anything to keep with it.
        :raises BadValue: If the label is blank, or is not text.
        """
        if not (isinstance(label, str) and label.strip()):
            raise BadValue(f"a note's label must be some text, not {quote(label)}")

    # What a player may ask.

    def has(self, amount: Amount) -> bool:
        """Whether the player has this ``amount`` in hand, above any hard floor.

        A strategy is simulated far faster if it asks this rather than reading :attr:`bankroll`.

        :raises BadValue: If the amount is below 0.
        """
        return self._player_state.has(self._chips_for(amount))

    def can_afford(self, amount: Amount) -> bool:
        """Like :meth:`has`, for an ``amount`` that the player needs in order to go on.

        If it is false, and the player then has no bet up, the session ends as ``short``.

        :raises BadValue: If the amount is below 0.
        """
        return self._player_state.can_pay(self._chips_for(amount), SOME_BET)

    def won(self, name: str) -> bool:
        """Whether the last event paid the player's bet of this ``name``, or any of a spread's.

        A bet also counts under the name that it was placed as: ``come 6`` counts as ``come``.
        """
        return self._player_state.had(_WIN, self._table_state.cache.book.spread(name).members)

    def lost(self, name: str) -> bool:
        """Like :meth:`won`: whether the last event took all or part of the bet of this ``name``."""
        return self._player_state.had(_LOSE, self._table_state.cache.book.spread(name).members)

    def would_have_won(self, name: str) -> bool:
        """Whether a new, working bet of this ``name`` would have won the last event."""
        shares = self._spread(name).shares
        return any(self._player_state.would_have_won(bet) for bet, _ in shares)

    def is_working(self, name: str) -> bool:
        """Whether the next event can win or lose the player's bet of this ``name``.

        :raises BetRefused: If the player has no such bet.
        """
        return any(wager.is_working(self._table_state.state) for wager in self._wagers(name))

    def can_take_down(self, name: str) -> bool:
        """Whether the player has a bet of this ``name``, and may take it down now."""
        state = self._table_state.state
        layout = self._player_state.wagers
        names_up = [member for member in self._spread(name).members if member in layout]
        if not names_up:
            return False
        return all(dealer.may_come_down(state, layout, member) for member in names_up)

    def can_change(self, name: str) -> bool:
        """Whether :meth:`keep` could change the bet of this ``name`` now, given the money."""
        return self._remembered(Player._can_change, name)

    def limits(self, name: str) -> Limits:
        """The limits of the whole stake on a bet, by the rules alone.

        :param name: One bet. If it is up but may not be raised, the most is its present stake.
        :raises BetRefused: As :meth:`bet` would, if it is not up and may not be made now.
        """
        return self._remembered(Player._limits, name)

    def fit(self, name: str, amount: Amount) -> Decimal:
        """Make an amount into a stake that suits a bet, whether or not the player can pay it.

        It is rounded down to the bet's unit, as by :meth:`press`. If that is outside the limits,
        it goes to the nearest multiple of the unit within them.

        >>> ann.fit("place 6", 31.5)
        Decimal('30')

        :param name: The bet; or a spread, for a total that suits each of its bets.
        :param amount: The whole stake that is wanted.
        :returns: The stake. If the limits hold no multiple of the unit, it is the nearest that they
            allow. If they allow none, as for odds with no bet to stand behind, it is 0.
        """
        book = self._table_state.cache.book
        sizes = self._remembered(Player._fitting_sizes, name)
        return book.money(sizes.fit(book.coin.chips_in(amount)))

    def legal_bets(self, names: str | Iterable[str] | None = None) -> Mapping[str, Limits]:
        """The bets that :meth:`bet` would now accept, and that the player can pay for.

        >>> list(ann.legal_bets(["Pass Line", "come", "field"]))
        ['pass', 'field']

        :param names: Look at only these, which is much quicker: one name or several, in any
            spelling. A spread stands for each of its bets. By default, every bet.
        :returns: For each such bet, by canonical name, the amounts that the player may *add*.
        :raises BetRefused: For an unknown name. A bet that this house does not offer is left out.
        """
        book = self._table_state.cache.book
        asked_about = book.bets if names is None else self._bets_named(names)
        cash = self._player_state.spendable()
        legal = {}
        for name in asked_about:
            opening = self._remembered(Player._opening, name)
            if opening:
                wager, least, most_allowed, unit = opening
                most = dealer.most_addable(wager, cash, most_allowed)
                if least <= most:
                    legal[name] = Limits(book.money(least), book.money(most), book.money(unit))
        return ByBet(legal, self._game)

    def refusal(
        self, name: str | Mapping[str, Amount], amount: Amount | None = None
    ) -> BetRefused | None:
        """The refusal that :meth:`bet` would raise for this ``name`` and ``amount``, if any."""
        try:
            self._checked_bet(name, amount)
        except BetRefused as refusal:
            return refusal.with_traceback(None)
        return None

    # What a player may do.

    @overload
    def bet(self, name: str, amount: Amount) -> None: ...
    @overload
    def bet(self, name: Mapping[str, Amount]) -> None: ...
    def bet(self, name: str | Mapping[str, Amount], amount: Amount | None = None) -> None:
        """Make a bet, or add to it. Several are made all or nothing, and undone as one.

        >>> ann.bet("place 6", 12)
        >>> ann.bet({"field": 5, "hardways": 4})

        :param name: The bet or the spread, or a mapping of several to their amounts.
        :param amount: What to put on it. A commission due in advance is charged on top.
        :raises BetRefused: If it is not the time, the stake would be outside the limits, or the
            player cannot pay.
        """
        self._player_state.carry_out(self._checked_bet(name, amount))

    def take_down(self, name: str, amount: Amount | None = None) -> None:
        """Take back a bet, with any odds that it no longer carries.

        >>> ann.bet("place 5", 10)
        >>> ann.take_down("place 5")

        :param name: The bet; or a spread, for those of its bets that are up.
        :param amount: How much of it; by default, all.
        :raises BetRefused: If the player has no such bet, it is a contract, or what is left is
            below the minimum.
        """
        account = self._player_state.account
        wagers = self._wagers(name)
        if amount is None:
            new_stakes = [(wager.bet, 0) for wager in reversed(wagers)]
        else:
            new_stakes = orders.to_leave(self._game, account.layout, name, amount)
        for bet, stake in new_stakes:
            account = dealer.restake(self._game, self._table_state.state, account, bet, stake)
        self._player_state.put(account)

    def set_working(self, name: str, working: bool | None) -> None:
        """Call a bet on or off, until it is called again.

        :param name: The bet; or a spread, for those of its bets that are up.
        :param working: ``True`` for on, ``False`` for off, or ``None`` to leave it to the house.
        :raises BetRefused: If the player has no such bet, or it always works.
        """
        account = self._player_state.account
        wagers = self._wagers(name)
        if not isinstance(working, bool | None):
            raise BadValue(f"working must be True, False or None, not {quote(working)}")
        for wager in wagers:
            account = dealer.set_working(self._game, account, wager, working)
        self._player_state.put(account)

    @overload
    def keep(self, name: str, amount: Amount) -> bool: ...
    @overload
    def keep(self, name: Mapping[str, Amount]) -> bool: ...
    def keep(self, name: str | Mapping[str, Amount], amount: Amount | None = None) -> bool:
        """Bring a bet to an amount: up, down, or off the layout with 0. It is all or nothing.

        >>> ann.keep({"place 6": 12, "place 8": 12}), ann.keep("come", 10)
        (True, False)

        :param name: The bet or the spread, or a mapping of several to their amounts.
        :param amount: The whole stake, or a spread's total. ``"max"`` is the most that the limits
            allow, or what the player can afford in whole units if that is less.
        :returns: Whether the layout is now as asked. It is not when it is not the time, a base
            bet is missing, a bet is under way, or the player cannot pay.
        :raises BetRefused: For an unknown bet, a bad amount, or one outside :meth:`limits`.
        """
        book = self._table_state.cache.book
        order = None
        if type(amount) is int and type(name) is str:
            # The commonest order of all is looked up here, to save a call.
            order = book.memo.orders.get((orders.Keep, name, amount, int))
        if not order:
            order = orders.read(book, orders.Keep, name, amount)
        player_state = self._player_state
        wagers = player_state.wagers
        # Nearly always, every stake is as asked already, and there is nothing to carry out.
        for bet, wanted_stake in order.wanted:
            stake = wagers[bet].stake if bet in wagers else 0
            if stake != wanted_stake:
                if player_state.left:
                    return False
                return player_state.carry_out(order)
        return True

    def press(self, name: str, by: Amount = "full", *, up_to: Amount | None = None) -> bool:
        """Raise a bet that is up. Its stake never falls.

        The new stake is held to ``up_to`` and the limits, then rounded down to the bet's unit.
        The unit is the least stake that is paid in whole money, such as 6 on the 6.

        >>> ann.keep("place 6", 18), ann.press("place 6", "half"), ann.bets["place 6"]
        (True, True, Decimal('24'))

        :param name: The bet; or a spread, for each of its bets that is up.
        :param by: What to add: an amount (for a spread, the total), ``"unit"``, ``"half"`` of the
            stake, ``"full"`` (the stake again), or ``"power"`` (what the last event won on it).
        :param up_to: The most for each bet.
        :returns: As :meth:`keep` does for the new stake; ``False`` if the bet is not up.
        :raises BetRefused: For an unknown bet, or a press that is none of those.
        """
        player_state = self._player_state
        spread = self._spread(name)
        wins = pressing.wins_for(by, player_state.wagers, spread, player_state.settlements)
        # The terms are a cache key. They include the types, since True == 1 but is no amount.
        terms = by, up_to, wins, (type(by), type(up_to))
        order = orders.read(self._table_state.cache.book, orders.Press, name, terms)
        return player_state.carry_out(order)

    def say(self, phrase: str) -> None:
        """Do what a player would ask a dealer for: see :doc:`/reference/talk`. It is all or
        nothing, and one :meth:`undo` takes it back.

        >>> ann.say("$25 on the field and 5 each on the hardways")

        :param phrase: Up to 200 characters.
        :raises BetRefused: If any of it cannot be done, or is not clear. The refusal of an
            unclear phrase lists the choices.
        """
        try:
            talk.say(self, self._player_state, phrase)
        except BetRefused as refusal:
            if refusal.reason is Reason.INSUFFICIENT_FUNDS:
                # The refusal is of one step, and later steps may need money too.
                refusal.shortfall = self._shortfall_for(phrase) or refusal.shortfall
            raise

    def undo(self) -> None:
        """Take back the player's last action since the last event, even a contract bet.

        :raises BetRefused: If there is none, or the player has left.
        """
        self._check_present()
        if not self._player_state.undo_stack:
            message = f"{self.name} has done nothing since the last {self._game.event_noun}"
            raise BetRefused(Reason.NO_SUCH_BET, f"{message} that can be undone")
        self._player_state.account = self._player_state.undo_stack.pop()

    def buy_chips(self, amount: Amount, *, final: bool = False) -> None:
        """Add this ``amount`` to the bankroll.

        >>> ann.buy_chips(100, final=True)

        :param final: Whether the chips are paid for, so that :meth:`undo` must not take them back.
            An undo then passes over this buy-in, to the action before it.
        :raises CasinoError: If it is not whole chips above 0, the player has left or is sitting
            out, or a strategy calls this.
        """
        self._forbid_in_strategy("buy chips", any_players=final)
        buy_in = positive(amount, "a buy-in")
        chips = coin_of(self._game).chips(buy_in, "a buy-in")
        self._check_present()
        if final:
            self._player_state.add_chips_for_good(chips)
        else:
            account = self._player_state.account
            self._player_state.put(account._replace(cash=account.cash + chips))

    def cash_out(self, amount: Amount | None = None) -> Decimal:
        """Take chips in hand off the table, even after leaving.

        The player's bets stay up. Neither this nor any earlier action can be undone.

        >>> ann.cash_out(25)
        Decimal('25')

        :param amount: By default, all that is in hand.
        :returns: What was taken.
        :raises CasinoError: If it is not whole chips above 0, the player lacks it, or a strategy
            calls this.
        """
        self._forbid_in_strategy("cash out", any_players=True)
        coin = coin_of(self._game)
        chips = self._player_state.cash
        if amount is not None:
            chips = coin.chips(positive(amount, "a cash-out"), "a cash-out")
        self._player_state.cash_out(chips)
        return coin.money(chips)

    def repeat_bets(self) -> dict[str, BetRefused]:
        """Repeat the player's most recently decided bets, at the same stakes.

        They are the bets that came off the layout at the last event that took any off.

        :returns: Those that the rules do not allow now (odds, on a come-out), with their
            refusals. Call again later to make them.
        :raises BetRefused: If none can be made, or the player cannot pay for all that can.
        """
        self._forbid_in_strategy("repeat bets")
        game = self._game
        player_state = self._player_state
        if not player_state.last_bets:
            raise BetRefused(Reason.NO_SUCH_BET, f"{self.name} has no bets to repeat")
        self._check_present()

        before = player_state.account
        account = before
        refusals = {}
        # In canonical order, a line bet is made before its odds.
        place_in_order = rulebook(game).order
        for name in sorted(player_state.last_bets, key=place_in_order.__getitem__):
            bet = game.bets[name]
            stake = player_state.last_bets[name]
            try:
                if stake > dealer.stake_on(account.layout, name):
                    account = dealer.restake(game, self._table_state.state, account, bet, stake)
            except BetRefused as refusal:
                refusals[name] = refusal

        if account is not before:
            self._check_cost(before.cash - account.cash, "repeating the last bets")
            player_state.put(account)
        elif refusals:
            first_refusal = next(iter(refusals.values()))
            raise first_refusal
        return refusals

    def sit_out(self) -> tuple[Settlement, ...]:
        """Stop betting, and take down what can come down, but keep the seat and the chips.

        Contract bets play on. The player's strategy rests, the dice pass her by, :attr:`left` is
        true, and nothing earlier can be undone. She stays in ``table.players``, and in snapshots,
        until she calls :meth:`rejoin`, or has called :meth:`cash_out` and has nothing left.

        After :meth:`leave`, this takes a seat again. In a strategy, it ends the session.

        :returns: What came down.
        :raises CasinoError: If she had left and another player has since taken the name, or
            another player's strategy calls this.
        """
        player_state = self._player_state
        if player_state.in_strategy:
            # Only a cash-out from now on may free the seat, which leave keeps during a strategy.
            player_state.cashed_out = False
            return self.leave()
        self._forbid_in_strategy("make another player sit out", any_players=True)
        self._table_state.seats.take_back(player_state, self)
        player_state.left = True
        return player_state.clear()

    def leave(self, *, forfeit: bool = False) -> tuple[Settlement, ...]:
        """Stop betting, take down what can come down, and go with the chips in hand.

        **With no contract bet up, the player is dropped at once** from ``table.players``, and so
        from the next snapshot, with her whole bankroll. Only this object still has those chips:
        pay her what :meth:`cash_out` returns. To keep her at the table, use :meth:`sit_out`.

        Contract bets play on, and the player stays in ``table.players`` to be paid. Once those
        bets are decided, the player goes on taking everything with :meth:`cash_out`, or on calling
        this again.

        In a strategy, this ends the session. At a table, the player then keeps her seat.

        :param forfeit: Lose those bets instead, and go at once.
        :returns: What came down, or was lost.
        """
        player_state = self._player_state
        if forfeit:
            self._forbid_in_strategy("forfeit bets")
        player_state.left = True
        if player_state.in_strategy:
            # The bets come down when the strategy's turn is over.
            return ()
        settlements = player_state.clear(forfeit=forfeit)
        player_state.gone = not player_state.wagers
        return settlements

    def rejoin(self) -> None:
        """Play again after :meth:`sit_out` or :meth:`leave`, with the same chips and strategy.

        Any undecided bets are still up. If the player is playing already, nothing changes.

        :raises CasinoError: If another player has since taken the name, or a strategy calls this.
        """
        self._forbid_in_strategy("rejoin", any_players=True)
        self._table_state.seats.take_back(self._player_state, self)

    def to_dict(self) -> dict[str, Any]:
        """The player's money and bets, ready for ``json.dumps``."""
        bets = {
            name: {
                "stake": self.bets[name],
                "working": self.is_working(name),
                "can_take_down": self.can_take_down(name),
                "progress": wager.bet.progress,
            }
            for name, wager in self._player_state.account.layout.items()
        }
        record = {
            "name": self.name,
            "bankroll": self.bankroll,
            "equity": self.equity,
            "left": self.left,
            "bets": bets,
        }
        return dict(jsonable(record))

    def __str__(self) -> str:
        bets = []
        for name, stake in self.bets.items():
            text = f"{name} {stake:f}"
            if not self.is_working(name):
                text += " (off)"
            bets.append(text)
        layout = ", ".join(bets) or "no bets"
        who = f"{self.name} (has left)" if self.left else self.name
        return f"{who}: {self.bankroll:f} in hand; {layout}"

    def __repr__(self) -> str:
        parts = str(self).split(", ")
        return f"<Player {listed(parts)}>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_shown"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickles.player(self, state))
        self._shown = None, {}

    def _chips_for(self, amount: Amount) -> int:
        """The fewest chips that cover an amount."""
        coin = self._table_state.cache.book.coin
        number = exact(amount)
        if number < 0:
            raise BadValue(f"an amount must be 0 or more, not {amount}")
        # Floor division rounds down, so negating before and after it rounds up.
        return -(-number * coin.scale // coin.digits)

    def _spread(self, name: str) -> Spread:
        """The bets that a name stands for. A single bet is a spread of one."""
        return self._table_state.cache.book.spread(name)

    def _remembered(self, work_out: Callable[["Player", str], T], name: str) -> T:
        """Call ``work_out(self, name)`` through a cache.

        The answer must depend only on the game's state, and on the bets that the name involves.
        """
        cache = self._table_state.cache
        spread = cache.book.spread(name)
        if self._player_state.left or not spread.may_be_cached:
            return work_out(self, name)
        key = cache_key((work_out, name), spread.depends_on, self._player_state.wagers)
        answer: T | None = cache.answers.get(key)
        if answer is None:
            answer = work_out(self, name)
            cache.book.memo.store(cache.answers, key, answer)
        return answer

    def _score(self, member: Member, name: str, up_to: int | None) -> int:
        if up_to is not None:
            up_to = whole(up_to, "up_to")
        return self._player_state.score(Count(member, self._spread(name).name, up_to))

    def _require_hands(self, member: str) -> None:
        game = self._game
        if not has_hands(game):
            raise scorecard.NoHands(
                f"in {game.name} each {game.event_noun} is a hand, so player.{member} would always "
                "be 0: use player.net, or player.streak(bet)"
            )

    def _fitting_sizes(self, name: str) -> pressing.Sizes:
        state = self._table_state.state
        layout = self._player_state.wagers
        return pressing.fitting_sizes(self._game, state, layout, self._spread(name))

    def _can_change(self, name: str) -> bool:
        state = self._table_state.state
        layout = self._player_state.wagers
        for bet, _ in self._spread(name).shares:
            if bet.name in layout:
                if not dealer.may_keep(state, layout, bet, 0):
                    return False
            elif self._why_not_now(bet):
                return False
        return True

    def _limits(self, name: str) -> Limits:
        layout = self._player_state.wagers
        wager = dealer.wager_on(layout, self._game.bet(name))
        refusal = self._why_not_now(wager.bet)
        if refusal and not wager.stake:
            raise refusal
        least, most = dealer.limits(self._game, self._table_state.state, layout, wager.bet)
        if refusal:
            # The bet is up, but may not be raised.
            most = wager.stake
        return self._in_money(wager.bet, least, most)

    def _bets_named(self, names: str | Iterable[str]) -> list[str]:
        """The canonical names of the bets on offer that some names stand for."""
        book = self._table_state.cache.book
        bets: list[str] = []
        for name in orders.as_names(names):
            try:
                bets += book.members(name)
            except BetRefused:
                is_known = isinstance(book.meaning(name), str)
                if not is_known:
                    raise
        return bets

    def _opening(self, name: str) -> _Opening | tuple[()]:
        """What may be added to a bet now. If it is closed, ``()``: the cache cannot hold None."""
        state = self._table_state.state
        layout = self._player_state.wagers
        bet = self._game.bets[name]
        if self._why_not_now(bet):
            return ()
        wager = dealer.wager_on(layout, bet)
        least, most = dealer.addable_range(self._game, state, layout, wager)
        return _Opening(wager, least, most, rulebook(self._game).unit(name, state))

    def _shortfall_for(self, phrase: str) -> Decimal | None:
        """How much more cash would pay for all of a phrase; ``None`` if no amount would."""
        player_state = self._player_state
        # The engines must know that the answer depends on the exact cash.
        player_state.count_cash()

        def is_short_with(extra_chips: int) -> bool:
            stand_in = player_state.with_more_cash(extra_chips)
            try:
                talk.say(Player(stand_in), stand_in, phrase)
            except BetRefused as refusal:
                return refusal.reason is Reason.INSUFFICIENT_FUNDS
            finally:
                player_state.saw_settlements |= stand_in.saw_settlements
            return False

        if is_short_with(_LARGEST_SHORTFALL):
            return None
        return coin_of(self._game).money(largest(is_short_with, None) + 1)

    def _checked_bet(self, name: str | Mapping[str, Amount], amount: Amount | None) -> orders.Add:
        """The order to make a bet. Raises unless the rules allow it and the player can pay."""
        book = self._table_state.cache.book
        order = orders.read_bet(book, self._player_state.wagers, name, amount)
        self._check_present()
        change = self._player_state.change_for(order)
        self._check_cost(change.cost, change.what)
        return order

    def _check_cost(self, cost: int, what: str) -> None:
        """Refuse a ``cost``, in chips, that the player cannot pay. ``what`` names the purchase."""
        player_state = self._player_state
        if player_state.can_pay(cost, what):
            return
        show = coin_of(self._game).show
        cash = player_state.spendable()
        message = f"{what} would cost {show(cost)}, and {self.name} has {show(cash)}"
        if player_state.reserve:
            message += f" above the hard floor of {show(player_state.reserve)}"
        shortfall = coin_of(self._game).money(cost - cash)
        raise BetRefused(Reason.INSUFFICIENT_FUNDS, message, shortfall=shortfall)

    def _forbid_in_strategy(self, action: str, *, any_players: bool = False) -> None:
        """Refuse an action during this player's strategy, or if asked, during any player's."""
        in_strategy = self._player_state.in_strategy
        if any_players and not in_strategy:
            in_strategy = self._table_state.seats.in_strategy()
        if in_strategy:
            raise CasinoError(f"a strategy cannot {action}")

    def _check_present(self) -> None:
        if self._player_state.left:
            raise self._has_left()

    def _has_left(self) -> BetRefused:
        return BetRefused(Reason.WRONG_TIME, f"{self.name} has left the table")

    def _why_not_now(self, bet: Bet) -> BetRefused | None:
        """Why no chips may go on a bet now, whatever the amount; or ``None`` if some may."""
        if self._player_state.left:
            return self._has_left()
        return dealer.too_soon(self._table_state.state, self._player_state.wagers, bet)

    def _wagers(self, name: str) -> list[Wager]:
        """The player's wagers on a bet or a spread. Raises if there are none."""
        spread = self._spread(name)
        layout = self._player_state.account.layout
        wagers = [layout[member] for member in spread.members if member in layout]
        if wagers:
            return wagers
        bets_up = ", ".join(layout) or "no bets"
        message = f"{self.name} has nothing on {spread.name} (on the layout: {bets_up})"
        raise BetRefused(Reason.NO_SUCH_BET, message)

    def _in_money(self, bet: Bet, least: int, most: int | None) -> Limits:
        """A bet's limits, converted from chips, with its unit."""
        money = coin_of(self._game).money
        unit = rulebook(self._game).unit(bet.name, self._table_state.state)
        most_money = None if most is None else money(most)
        return Limits(money(least), most_money, money(unit))
