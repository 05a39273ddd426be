"""Doing what a player has said. :mod:`casino.core._talk.phrases` has read it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from casino.core._dealer import dealer, pressing
from casino.core._dealer.layout import DECIDED, Layout
from casino.core._dealer.state import PlayerState
from casino.core._rules.nicknames import one_of
from casino.core._talk.phrases import Instruction, Mention, read
from casino.core.bet import Bet, Result
from casino.core.errors import BetRefused, Reason, quote
from casino.core.game import coin_of, rulebook
from casino.core.money import as_decimal, exact


def say(player: Any, player_state: PlayerState, phrase: str) -> None:
    """Carry out all of a phrase as one action, or none of it."""
    orders = read(rulebook(player.game), phrase)
    before, actions = player_state.account, len(player_state.undo_stack)
    try:
        for order in orders:
            _ACTIONS[order.action](_Errand(player, player_state, order))
        after = player_state.account
    finally:
        player_state.account = before
        del player_state.undo_stack[actions:]
    player_state.put(after)


def looks_back(order: Instruction) -> bool:
    """Whether what an order does depends on the last event."""
    of_winners = "press" in order.action and not order.mentions
    return of_winners or order.action in ("same bet", "power press")


class _Errand:
    """One order, carried out by the player's own methods, and so under all their checks."""

    def __init__(self, player: Any, player_state: PlayerState, order: Instruction) -> None:
        self.player, self.player_state, self.order = player, player_state, order
        self.game, self.state = player.game, player.state
        self.book, self.coin = rulebook(self.game), coin_of(self.game)

    @property
    def layout(self) -> Layout:
        return self.player_state.account.layout

    def how_much(self) -> None:
        (name,) = self._to_make()
        if name in self.book.bets:
            message = f"how much? {name} takes {self.player.limits(name)}"
        else:
            message = f"how much on {name}? {self.game.describe(name)}"
        raise BetRefused(Reason.BAD_AMOUNT, message)

    def bet(self) -> None:
        self.player.bet(self._only(self._to_make()), self.order.amount)

    def bet_each(self) -> None:
        for bet in self._bets(self._to_make()):
            self.player.bet(bet.name, as_decimal(exact(self.order.amount) * bet.parts))

    def max(self) -> None:
        for name in self._to_make(several=True):
            if not self.player.keep(name, "max"):
                raise self._why_not(name)

    def take_to(self) -> None:
        for name in self._to_change():
            for bet, stake in self.book.spread(name).split(self.coin, self.order.amount, 0):
                self._bring(bet, stake)

    def press_to(self) -> None:
        for name in self._to_change() or self._winners():
            self._check_up(name)
            for bet, stake in self.book.spread(name).split(self.coin, self.order.amount):
                self._raise(bet, stake)

    def press(self, by: str | None = None) -> None:
        for name in self._to_change() or self._winners():
            self._check_up(name)
            spread, by = self.book.spread(name), by or self.order.amount
            wins = pressing.wins_for(by, self.layout, spread, self.player_state.settlements)
            stakes = pressing.pressed(self.game, self.state, self.layout, spread, by, None, wins)
            # One bet of a spread may be at its limit, or may not have won.
            rising = [(bet, stake) for bet, stake in stakes if stake > self._stake(bet)]
            for bet, stake in rising or stakes:
                self._raise(bet, stake)

    def take_down(self) -> None:
        def loose(name: str) -> bool:
            return dealer.may_come_down(self.state, self.layout, name)

        names = self._to_change() or self._all(loose, "can come down")
        for name in names:
            self._check_up(name)
        # Odds come down before the bet that they stand behind.
        for bet in reversed(self._bets(names)):
            self._bring(bet, 0)

    def take_off(self) -> None:
        self.player.take_down(self._only(self._to_change()), self.order.amount)

    def call(self, working: bool) -> None:
        def callable_(name: str) -> bool:
            return self.book.bets[name].can_be_called

        for name in self._to_change() or self._all(callable_, "can be called on or off"):
            self.player.set_working(name, working)

    def same_bet(self) -> None:
        stakes: dict[str, int] = {}
        for done in self.player_state.settlements():
            if done.result in DECIDED:
                stakes.setdefault(done.placed_as, self.coin.chips(done.stake))
        if not stakes:
            raise self._nothing(f"the last {self.game.event_noun} decided")
        too_soon = []
        for bet in self._bets([*stakes]):
            if self._stake(bet) < stakes[bet.name]:
                if refusal := dealer.too_soon(self.state, self.layout, bet):
                    too_soon.append(refusal)
                else:
                    self._bring(bet, stakes[bet.name])
        if len(too_soon) == len(stakes):
            raise too_soon[0]

    # Which bets she means.

    def _to_make(self, *, several: bool = False) -> list[str]:
        """For new chips, only the bet that odds would stand behind can settle a doubt."""
        names: list[str] = []
        for mention in self.order.mentions:
            bets = [self.book.bets[name] for name in mention.names if name in self.book.bets]
            backed = [bet for bet in bets if bet.base in self.layout]
            ready = [bet for bet in backed if not dealer.too_soon(self.state, self.layout, bet)]
            if not (mention.sure or backed) and bets and all(bet.base for bet in bets):
                message = f"{quote(mention.said)} needs a bet to stand behind"
                choices = f"did you mean {one_of(mention.names)}?"
                raise BetRefused(Reason.NEEDS_BASE_BET, f"{message}; {choices}")
            names += _choose(mention, [bet.name for bet in ready or backed], several=several)
        return [*dict.fromkeys(names)]

    def _to_change(self) -> list[str]:
        """For chips that are there, what she has up settles a doubt."""
        names: list[str] = []
        for mention in self.order.mentions:
            up = [*filter(self._is_up, mention.names)]
            if not (mention.sure or up):
                message = f"{self.player.name} has nothing on {one_of(mention.names)}"
                raise BetRefused(Reason.NO_SUCH_BET, message)
            names += _choose(mention, up, several=True)
        return [*dict.fromkeys(names)]

    def _only(self, names: list[str]) -> str:
        if len(names) > 1:
            amount, both = self.order.amount, " and ".join(names)
            way_out = f"say '{amount} each on {both}', or " * (self.order.action == "bet")
            message = f"is {amount} for each of {both}, or for all? {way_out}give each its amount"
            raise BetRefused(Reason.BAD_AMOUNT, message)
        return names[0]

    def _all(self, fits: Callable[[str], bool], that: str) -> list[str]:
        if names := [*filter(fits, self.layout)]:
            return names
        raise self._nothing(that)

    def _winners(self) -> list[str]:
        won = {done.bet for done in self.player_state.settlements() if done.result is Result.WIN}
        return self._all(won.__contains__, f"the last {self.game.event_noun} paid and left up")

    def _bets(self, names: list[str]) -> list[Bet]:
        members = {member for name in names for member in self.book.members(name)}
        return [self.book.bets[name] for name in sorted(members, key=self.book.order.__getitem__)]

    def _is_up(self, name: str) -> bool:
        return any(member in self.layout for member in self.book.members(name))

    def _check_up(self, name: str) -> None:
        # It is refused if she has no such bet.
        self.player.is_working(name)

    # Stakes, in chips.

    def _stake(self, bet: Bet) -> int:
        return dealer.stake_on(self.layout, bet.name)

    def _bring(self, bet: Bet, stake: int) -> None:
        if (more := stake - self._stake(bet)) > 0:
            self.player.bet(bet.name, self.coin.money(more))
        elif more < 0:
            self.player.take_down(bet.name, self.coin.money(-more))

    def _raise(self, bet: Bet, stake: int) -> None:
        if stake <= self._stake(bet):
            limits, has = self.player.limits(bet.name), self.coin.show(self._stake(bet))
            message = f"that press would not raise {bet.name}, which holds {has} and takes {limits}"
            raise BetRefused(Reason.BAD_AMOUNT, message)
        self._bring(bet, stake)

    def _nothing(self, that: str) -> BetRefused:
        return BetRefused(Reason.NO_SUCH_BET, f"{self.player.name} has no bet that {that}")

    def _why_not(self, name: str) -> BetRefused:
        """Why ``keep`` could not bring this to its maximum."""
        for bet in self._bets([name]):
            refusal: BetRefused | None = self.player.refusal(bet.name, self.coin.money(bet.parts))
            if refusal and refusal.reason in (Reason.WRONG_TIME, Reason.NEEDS_BASE_BET):
                return refusal
            if not dealer.may_keep(self.state, self.layout, bet, self._stake(bet)):
                return BetRefused(Reason.WRONG_TIME, f"{bet.name} is under way: give an amount")
        return BetRefused(Reason.INSUFFICIENT_FUNDS, f"{self.player.name} cannot pay for {name}")


def _choose(mention: Mention, likely: list[str], *, several: bool) -> list[str]:
    if mention.sure:
        return [*mention.names]
    if len(likely) == 1 or (likely and several and mention.plural):
        return likely
    message = f"{quote(mention.said)} is not clear; did you mean {one_of(likely or mention.names)}?"
    raise BetRefused(Reason.UNKNOWN_BET, message)


_ACTIONS: dict[str, Callable[[_Errand], None]] = {
    "how much": _Errand.how_much,
    "bet": _Errand.bet,
    "bet each": _Errand.bet_each,
    "max": _Errand.max,
    "same bet": _Errand.same_bet,
    "take to": _Errand.take_to,
    "take down": _Errand.take_down,
    "take off": _Errand.take_off,
    "call on": partial(_Errand.call, working=True),
    "call off": partial(_Errand.call, working=False),
    "press by": _Errand.press,
    "press to": _Errand.press_to,
    **{f"{word} press": partial(_Errand.press, by=word) for word in pressing.WORDS},
}
