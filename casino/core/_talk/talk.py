"""Carrying out a phrase of table talk, such as "press the six", for one player.

Each instruction is carried out through the player's public methods, so all their checks apply.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from casino.core._dealer import dealer, pressing
from casino.core._dealer.layout import DECIDED, Layout
from casino.core._dealer.state import PlayerState
from casino.core._rules.nicknames import one_of
from casino.core._rules.spread import Spread
from casino.core._talk.phrases import Instruction, Mention, read
from casino.core.bet import Bet, Result
from casino.core.errors import BetRefused, Reason, quote
from casino.core.game import coin_of, rulebook
from casino.core.money import as_decimal, exact

# The action of each kind of press, such as "half press", with its word.
_PRESS_WORDS = {f"{word} press": word for word in pressing.WORDS}
_PRESSES = frozenset({"press by", "press to", *_PRESS_WORDS})


def say(player: Any, player_state: PlayerState, phrase: str) -> None:
    """Carry out all of a phrase as one action, or none of it."""
    instructions = read(rulebook(player.game), phrase)
    before = player_state.account
    earlier_actions = len(player_state.undo_stack)
    try:
        for instruction in instructions:
            action = _ACTIONS[instruction.action]
            action(_Interpreter(player, player_state, instruction))
        after = player_state.account
    finally:
        # Take back the separate steps even if all went well, so that one undo reverses them all.
        player_state.account = before
        del player_state.undo_stack[earlier_actions:]
    player_state.put(after)


def looks_back(instruction: Instruction) -> bool:
    """Whether what an instruction does depends on the last event."""
    if instruction.action in ("same bet", "power press"):
        return True
    # A press that names no bet is a press of the bets that have just won.
    return instruction.action in _PRESSES and not instruction.mentions


class _Interpreter:
    """Carries out one instruction. There is a public method for each action."""

    def __init__(self, player: Any, player_state: PlayerState, instruction: Instruction) -> None:
        self._player = player
        self._player_state = player_state
        self._instruction = instruction
        self._game = player.game
        self._state = player.state
        self._book = rulebook(self._game)
        self._coin = coin_of(self._game)

    @property
    def _layout(self) -> Layout:
        return self._player_state.account.layout

    # The actions.

    def how_much(self) -> None:
        """Answer a name with no amount, such as "field", by asking for one."""
        (name,) = self._names_to_make()
        if name in self._book.bets:
            message = f"how much? {name} takes {self._player.limits(name)}"
        else:
            message = f"how much on {name}? {self._game.describe(name)}"
        raise BetRefused(Reason.BAD_AMOUNT, message)

    def bet(self) -> None:
        """As in "10 on the field"."""
        name = self._only(self._names_to_make())
        self._player.bet(name, self._instruction.amount)

    def bet_each(self) -> None:
        """As in "6 each on the 6 and 8". A bet with several parts gets the amount on each part."""
        for bet in self._bets_in(self._names_to_make()):
            amount = exact(self._instruction.amount) * bet.parts
            self._player.bet(bet.name, as_decimal(amount))

    def bet_maximum(self) -> None:
        """As in "max odds"."""
        for name in self._names_to_make(several=True):
            self._keep_maximum(name)

    def bet_odds(self, side: str) -> None:
        """As in "take 20 odds"; or "lay odds", which is the most that the player can."""
        amount = self._instruction.amount
        names = self._odds_to_make(side, several=not amount)
        if amount:
            self._player.bet(self._only(names), amount)
        else:
            for name in names:
                self._keep_maximum(name)

    def bet_multiple(self, side: str | None = None) -> None:
        """As in "double odds". Odds that are laid are brought to what wins that multiple."""
        multiple = exact(self._instruction.amount)
        if multiple <= 0:
            raise BetRefused(Reason.BAD_AMOUNT, "a multiple of odds must be more than 0")
        for bet in self._bets_in(self._odds_to_make(side, several=True)):
            assert bet.base is not None
            stake = multiple * dealer.stake_on(self._layout, bet.base)
            if self._side(bet) == "lay":
                stake /= self._price(bet)
            self._set_stake(bet, max(int(stake), 1))

    def take_to(self) -> None:
        """As in "take the 6 to 30", which may raise the stake or lower it."""
        for name in self._names_to_change():
            spread = self._book.spread(name)
            for bet, stake in self._split(spread, least=0):
                self._set_stake(bet, stake)

    def press_to(self) -> None:
        """As in "press the 6 to 30", which must raise the stake."""
        for name in self._names_to_change() or self._winners():
            self._check_is_up(name)
            spread = self._book.spread(name)
            for bet, stake in self._split(spread, least=1):
                self._raise_stake(bet, stake)

    def press(self, word: str | None = None) -> None:
        """As in "half press the 6"; or, with no ``word``, "press the 6 by 12"."""
        by = word or self._instruction.amount
        for name in self._names_to_change() or self._winners():
            self._check_is_up(name)
            spread = self._book.spread(name)
            layout = self._layout
            wins = pressing.wins_for(by, layout, spread, self._player_state.settlements)
            stakes = pressing.pressed(self._game, self._state, layout, spread, by, None, wins)
            # One bet of a spread may be at its limit, or may not have won.
            # The press is refused only if no bet rises.
            rising = [(bet, stake) for bet, stake in stakes if stake > self._stake(bet)]
            for bet, stake in rising or stakes:
                self._raise_stake(bet, stake)

    def take_down(self) -> None:
        """As in "take down the 6", or "take everything down"."""

        def may_come_down(name: str) -> bool:
            return dealer.may_come_down(self._state, self._layout, name)

        names = self._names_to_change() or self._all_up(may_come_down, "can come down")
        for name in names:
            self._check_is_up(name)
        # Odds come down before the bet that they stand behind.
        for bet in reversed(self._bets_in(names)):
            self._set_stake(bet, 0)

    def take_off(self) -> None:
        """As in "take 6 off the 8"."""
        name = self._only(self._names_to_change())
        self._player.take_down(name, self._instruction.amount)

    def set_working(self, working: bool) -> None:
        """As in "odds working", or "all bets off"."""

        def can_be_called(name: str) -> bool:
            return self._book.bets[name].can_be_called

        names = self._names_to_change() or self._all_up(can_be_called, "can be called on or off")
        for name in names:
            self._player.set_working(name, working)

    def same_bet(self) -> None:
        """Make again the bets that were last decided, skipping any that must wait."""
        stakes: dict[str, int] = {}
        for settlement in self._player_state.settlements():
            if settlement.result in DECIDED:
                stakes.setdefault(settlement.placed_as, self._coin.chips(settlement.stake))
        # The simulators and the solver give a strategy no memory of earlier events' bets.
        if not stakes and not self._player_state.in_strategy:
            stakes = self._player_state.last_bets
        if not stakes:
            raise self._no_bet_that(f"the last {self._game.event_noun} decided")

        refusals = []
        for bet in self._bets_in(list(stakes)):
            if self._stake(bet) >= stakes[bet.name]:
                continue
            refusal = dealer.too_soon(self._state, self._layout, bet)
            if refusal:
                refusals.append(refusal)
            else:
                self._set_stake(bet, stakes[bet.name])
        if len(refusals) == len(stakes):
            raise refusals[0]

    # Which bets the player means.

    def _names_to_make(self, *, several: bool = False) -> list[str]:
        """The names meant by an instruction that puts down new chips."""
        names: list[str] = []
        for mention in self._instruction.mentions:
            names += _choose(mention, self._likely_odds(mention), several=several)
        return _without_repeats(names)

    def _odds_to_make(self, side: str | None, *, several: bool) -> list[str]:
        """The odds that an instruction means. Each is open now.

        :param side: "take" or "lay", if the player said which.
        """
        names: list[str] = []
        for mention in self._instruction.mentions:
            likely = self._likely_odds(mention) or list(mention.names)
            bets = self._bets_in(likely)
            for bet in bets:
                refusal = dealer.too_soon(self._state, self._layout, bet)
                if refusal:
                    raise refusal
            if side and not mention.sure:
                likely = [bet.name for bet in bets if self._side(bet) == side]
            if not likely:
                problem = f"{self._player.name} has no bet to {side} odds on"
                advice = f"say '{self._side(bets[0])} odds' for {bets[0].name}"
                raise BetRefused(Reason.NEEDS_BASE_BET, f"{problem}; {advice}")
            names += _choose(mention, likely, several=several)
        return _without_repeats(names)

    def _side(self, odds: Bet) -> str:
        """A player lays odds that pay less than even money, and takes any others."""
        return "lay" if self._price(odds) < 1 else "take"

    def _price(self, odds: Bet) -> Fraction:
        """What odds pay if the next event wins them. If none can, it is even money."""
        for event in self._game.events:
            decision = odds.settle(event, self._state)
            if decision and decision.result is Result.WIN and decision.odds:
                return Fraction(decision.odds)
        return Fraction(1)

    def _likely_odds(self, mention: Mention) -> list[str]:
        """The odds among a mention's bets that have a base bet up, and are open if any are.

        For new chips, nothing else on the layout can make an ambiguous name clear.
        """
        layout = self._layout
        bets = [self._book.bets[name] for name in mention.names if name in self._book.bets]
        with_base = [bet for bet in bets if bet.base in layout]
        are_all_odds = bool(bets) and all(bet.base for bet in bets)
        if are_all_odds and not with_base and not mention.sure:
            problem = f"{quote(mention.said)} needs a bet to stand behind"
            message = f"{problem}; did you mean {one_of(mention.names)}?"
            raise BetRefused(Reason.NEEDS_BASE_BET, message)
        open_now = [bet for bet in with_base if not dealer.too_soon(self._state, layout, bet)]
        return [bet.name for bet in open_now or with_base]

    def _names_to_change(self) -> list[str]:
        """The names meant by an instruction about chips that are up. It may name none."""
        names: list[str] = []
        for mention in self._instruction.mentions:
            up = [name for name in mention.names if self._is_up(name)]
            if not up and not mention.sure:
                message = f"{self._player.name} has nothing on {one_of(mention.names)}"
                raise BetRefused(Reason.NO_SUCH_BET, message)
            names += _choose(mention, up, several=True)
        return _without_repeats(names)

    def _only(self, names: list[str]) -> str:
        """The one name that an amount is for. One amount for several names is ambiguous."""
        if len(names) <= 1:
            return names[0]
        amount = self._instruction.amount
        listed = " and ".join(names)
        advice = "give each its amount"
        if self._instruction.action == "bet":
            advice = f"say '{amount} each on {listed}', or {advice}"
        message = f"is {amount} for each of {listed}, or for all? {advice}"
        raise BetRefused(Reason.BAD_AMOUNT, message)

    def _all_up(self, test: Callable[[str], bool], description: str) -> list[str]:
        """The bets on the layout that pass a test. There must be at least one."""
        names = [name for name in self._layout if test(name)]
        if not names:
            raise self._no_bet_that(description)
        return names

    def _winners(self) -> list[str]:
        """The bets that won the last event, and are still up."""
        settlements = self._player_state.settlements()
        won = {settlement.bet for settlement in settlements if settlement.result is Result.WIN}
        description = f"the last {self._game.event_noun} paid and left up"
        return self._all_up(lambda name: name in won, description)

    def _bets_in(self, names: list[str]) -> list[Bet]:
        """The bets that some names of bets and spreads stand for, in canonical order."""
        book = self._book
        members = {member for name in names for member in book.members(name)}
        return [book.bets[name] for name in sorted(members, key=book.order.__getitem__)]

    def _is_up(self, name: str) -> bool:
        return any(member in self._layout for member in self._book.members(name))

    def _check_is_up(self, name: str) -> None:
        # The answer is not needed: is_working raises the usual refusal if there is no such wager.
        self._player.is_working(name)

    # Stakes, in chips.

    def _stake(self, bet: Bet) -> int:
        return dealer.stake_on(self._layout, bet.name)

    def _split(self, spread: Spread, least: int) -> dealer.BetStakes:
        """The instruction's amount, as the whole stake on each of a spread's bets."""
        return spread.split(self._coin, self._instruction.amount, least, self._book.opening_range)

    def _set_stake(self, bet: Bet, stake: int) -> None:
        extra = stake - self._stake(bet)
        if extra > 0:
            self._player.bet(bet.name, self._coin.money(extra))
        elif extra < 0:
            self._player.take_down(bet.name, self._coin.money(-extra))

    def _keep_maximum(self, name: str) -> None:
        if not self._player.keep(name, "max"):
            raise self._why_no_maximum(name)

    def _raise_stake(self, bet: Bet, stake: int) -> None:
        if stake <= self._stake(bet):
            limits = self._player.limits(bet.name)
            has = self._coin.show(self._stake(bet))
            message = f"that press would not raise {bet.name}, which holds {has} and takes {limits}"
            raise BetRefused(Reason.BAD_AMOUNT, message)
        self._set_stake(bet, stake)

    # Refusals.

    def _no_bet_that(self, description: str) -> BetRefused:
        return BetRefused(Reason.NO_SUCH_BET, f"{self._player.name} has no bet that {description}")

    def _why_no_maximum(self, name: str) -> BetRefused:
        """Why ``player.keep`` could not bring this name to its maximum."""
        for bet in self._bets_in([name]):
            smallest_amount = self._coin.money(bet.parts)
            refusal: BetRefused | None = self._player.refusal(bet.name, smallest_amount)
            if refusal and refusal.reason in (Reason.WRONG_TIME, Reason.NEEDS_BASE_BET):
                return refusal
            if not dealer.may_keep(self._state, self._layout, bet, self._stake(bet)):
                return BetRefused(Reason.WRONG_TIME, f"{bet.name} is under way: give an amount")
        return BetRefused(Reason.INSUFFICIENT_FUNDS, f"{self._player.name} cannot pay for {name}")


def _choose(mention: Mention, likely: list[str], *, several: bool) -> list[str]:
    """What a mention means, given the names that the layout makes ``likely``.

    :param several: Whether the action can apply to more than one name.
    """
    if mention.sure:
        return list(mention.names)
    if len(likely) == 1:
        return likely
    if likely and several and mention.plural:
        return likely
    choices = one_of(likely or mention.names)
    message = f"{quote(mention.said)} is not clear; did you mean {choices}?"
    raise BetRefused(Reason.UNKNOWN_BET, message)


def _without_repeats(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))


_ACTIONS: dict[str, Callable[[_Interpreter], None]] = {
    "how much": _Interpreter.how_much,
    "bet": _Interpreter.bet,
    "bet each": _Interpreter.bet_each,
    "max": _Interpreter.bet_maximum,
    "take odds": partial(_Interpreter.bet_odds, side="take"),
    "lay odds": partial(_Interpreter.bet_odds, side="lay"),
    "take times": partial(_Interpreter.bet_multiple, side="take"),
    "lay times": partial(_Interpreter.bet_multiple, side="lay"),
    "times": _Interpreter.bet_multiple,
    "same bet": _Interpreter.same_bet,
    "take to": _Interpreter.take_to,
    "take down": _Interpreter.take_down,
    "take off": _Interpreter.take_off,
    "call on": partial(_Interpreter.set_working, working=True),
    "call off": partial(_Interpreter.set_working, working=False),
    "press by": _Interpreter.press,
    "press to": _Interpreter.press_to,
    **{action: partial(_Interpreter.press, word=word) for action, word in _PRESS_WORDS.items()},
}
