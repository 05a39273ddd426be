"""A player who puts each of a strategy's actions into words, with the reason if one is not done."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from casino._engine.explaining.attributes import shown
from casino.core import Bet, BetRefused, Player
from casino.core._dealer import dealer, orders, pressing
from casino.core._dealer.changes import NOT_NOW
from casino.core._dealer.layout import Layout
from casino.core._dealer.state import PlayerState
from casino.core.game import coin_of, rulebook
from casino.core.money import Amount, exact
from casino.core.report import Settlement

T = TypeVar("T")

_CALLS = {True: "calls {} on", False: "calls {} off", None: "leaves {} on or off as the house does"}
_HAS_LEFT = "the player has left the table"


class NarratedPlayer(Player):
    """Plays exactly as a ``Player`` does, and reports each action to a :class:`Narrator`."""

    def __init__(self, player_state: PlayerState, narrator: "Narrator") -> None:
        super().__init__(player_state)
        # A strategy may set attributes on its player, so this one has a name that cannot clash.
        self.__narrator = narrator

    def bet(self, name: Any, amount: Amount | None = None) -> None:
        self.__narrator.perform(super().bet, name, amount)

    def take_down(self, name: str, amount: Amount | None = None) -> None:
        self.__narrator.perform(super().take_down, name, amount)

    def set_working(self, name: str, working: bool | None) -> None:
        self.__narrator.perform(super().set_working, name, working)

    def say(self, phrase: str) -> None:
        self.__narrator.perform(super().say, phrase)

    def undo(self) -> None:
        self.__narrator.perform(super().undo)

    def keep(self, name: Any, amount: Amount | None = None) -> bool:
        done: bool = self.__narrator.perform(super().keep, name, amount)
        if not done:
            self.__narrator.keep_skipped(name, amount)
        return done

    def press(self, name: str, by: Amount = "full", *, up_to: Amount | None = None) -> bool:
        before = self._player_state.wagers
        done = self.__narrator.perform(super().press, name, by, up_to=up_to)
        if self._player_state.wagers is before:
            self.__narrator.press_skipped(name, by, up_to)
        return done

    def can_afford(self, amount: Amount) -> bool:
        enough = super().can_afford(amount)
        if not enough:
            self.__narrator.cannot_afford(amount)
        return enough

    def leave(self, *, forfeit: bool = False) -> tuple[Settlement, ...]:
        settlements = super().leave(forfeit=forfeit)
        self.__narrator.tell("leaves the table")
        return settlements

    def note(self, label: str, value: object = None) -> None:
        super().note(label, value)
        if value is None:
            self.__narrator.tell(f"note: {label}")
        else:
            self.__narrator.tell(f"note: {label} = {shown(value)}")


class Narrator:
    """Writes a line for each thing that one player does or is refused."""

    def __init__(self, player_state: PlayerState) -> None:
        self._player_state = player_state
        self._game = player_state.table_state.game
        self._book = rulebook(self._game)
        self._show = coin_of(self._game).show
        self._lines: list[str] = []
        # player.say works through other actions, which must not be told a second time.
        self._is_in_action = False

    def take_lines(self) -> list[str]:
        """The lines since the last call."""
        lines = self._lines
        self._lines = []
        return lines

    def tell(self, line: str) -> None:
        """Add a line, unless it is about a step inside another action."""
        if not self._is_in_action:
            self._lines.append(line)

    def perform(self, action: Callable[..., T], *arguments: object, **options: object) -> T:
        """Call one of the player's methods, and tell what it changed or why it was refused."""
        if self._is_in_action:
            return action(*arguments, **options)
        before = self._player_state.wagers
        self._is_in_action = True
        try:
            answer = action(*arguments, **options)
        except BetRefused as refusal:
            call = _call_text(action.__name__, *arguments, **options)
            self._lines.append(f"refused {call}: {refusal}")
            raise
        finally:
            self._is_in_action = False
        raising = "presses" if action.__name__ == "press" else "raises"
        self._lines += self.changes(before, self._player_state.wagers, raising)
        return answer

    def changes(self, before: Layout, after: Layout, raising: str = "raises") -> Iterator[str]:
        """A line for each difference between two layouts. ``raising`` is the verb for a rise."""
        for name in sorted({*before, *after}, key=self._book.order.__getitem__):
            old = dealer.stake_on(before, name)
            new = dealer.stake_on(after, name)
            if not old:
                yield f"bets {self._show(new)} on {name}"
            elif not new:
                yield f"takes down {self._show(old)} from {name}"
            elif new != old:
                verb = raising if new > old else "lowers"
                yield f"{verb} {name} from {self._show(old)} to {self._show(new)}"
            if old and new and before[name].call != after[name].call:
                yield _CALLS[after[name].call].format(name)

    # Why something was not done. Each asks the dealer again, which changes nothing.

    def keep_skipped(self, name: object, amount: object) -> None:
        """Tell why ``player.keep`` has just returned ``False``."""
        order = orders.read(self._book, orders.Keep, name, amount)
        stakes = [(self._game.bets[bet], stake) for bet, stake in order.wanted]
        reason = self._why_not(order, stakes)
        self.tell(f"skipped {_call_text('keep', name, amount)}: {reason}")

    def press_skipped(self, name: str, by: Amount, up_to: Amount | None) -> None:
        """Tell why ``player.press`` has just left every stake as it was."""
        player_state = self._player_state
        layout = player_state.wagers
        spread = self._book.spread(name)
        wins = pressing.wins_for(by, layout, spread, player_state.settlements)
        stakes = pressing.pressed(self._game, self._state, layout, spread, by, up_to, wins)
        if not stakes:
            reason = f"{spread.name} is not up"
        elif all(stake == layout[bet.name].stake for bet, stake in stakes):
            reason = "; ".join(self._why_no_higher(bet, up_to) for bet, _ in stakes)
        else:
            terms = by, up_to, wins, (type(by), type(up_to))
            order = orders.read(self._book, orders.Press, name, terms)
            reason = self._why_not(order, list(stakes))
        self.tell(f"skipped {_call_text('press', name, by, up_to=up_to)}: {reason}")

    def cannot_afford(self, amount: Amount) -> None:
        """Tell that ``player.can_afford`` has just returned ``False``."""
        self.tell(f"cannot afford {amount}, with {self._cash_text()}")

    @property
    def _state(self) -> Any:
        return self._player_state.table_state.state

    def _why_not(self, order: orders.Order, stakes: list[tuple[Bet, int | None]]) -> str:
        """Why an order for these stakes was not carried out. A stake of ``None`` is "max"."""
        if self._player_state.left:
            return _HAS_LEFT
        change = self._player_state.change_for(order)
        if change is NOT_NOW:
            reason = self._first_obstacle(stakes)
        else:
            reason = f"cannot pay {self._show(change.cost)}, with {self._cash_text()}"
        if len(stakes) > 1:
            reason += " (so none of these bets changes)"
        return reason

    def _first_obstacle(self, stakes: list[tuple[Bet, int | None]]) -> str:
        """Why the first bet that may not change now may not."""
        account = self._player_state.account
        for bet, stake in stakes:
            if stake is None:
                wager = dealer.wager_on(account.layout, bet)
                if not dealer.may_keep(self._state, account.layout, wager.bet, wager.stake + 1):
                    return self._why_fixed(account.layout, bet)
                continue
            kept = dealer.keep(self._game, self._state, account, [(bet, stake)])
            if kept is None:
                return self._why_fixed(account.layout, bet)
            # Odds may stand behind a bet that this same order makes.
            account, _ = kept
        return "it is not the time"

    def _why_fixed(self, layout: Layout, bet: Bet) -> str:
        """Why ``keep`` may not change a bet now."""
        wager = layout.get(bet.name)
        if wager:
            is_under_way = wager.bet.under_way(self._state) and bet.base is None
            if is_under_way or wager.bet.is_contract(self._state):
                return f"{bet.name} is under way, and stays at {self._show(wager.stake)}"
        refusal = dealer.too_soon(self._state, layout, bet)
        if refusal:
            return str(refusal)
        return f"a bet that stands behind {bet.name} is under way"

    def _why_no_higher(self, bet: Bet, up_to: Amount | None) -> str:
        """Why a press comes to the stake that is already on a bet."""
        coin = coin_of(self._game)
        layout = self._player_state.wagers
        stake = layout[bet.name].stake
        unit = self._book.unit(bet.name, self._state) * coin.least_whole
        next_stake = stake - stake % unit + unit
        _, most = dealer.limits(self._game, self._state, layout, bet)
        stays = f"{bet.name} stays at {self._show(stake)}"
        if up_to is not None and exact(coin.money(next_stake)) > exact(up_to):
            return f"{stays}, held by up_to"
        if most is not None and next_stake > most:
            return f"{stays}, held by its maximum of {self._show(most)}"
        return f"{stays}, since a press is rounded down to units of {self._show(unit)}"

    def _cash_text(self) -> str:
        player_state = self._player_state
        text = f"{self._show(player_state.spendable())} in hand"
        if player_state.reserve:
            text += f" above the hard floor of {self._show(player_state.reserve)}"
        return text


def _call_text(method: str, *arguments: object, **options: object) -> str:
    """A call as the strategy might have written it, without the arguments that are ``None``."""
    texts = []
    for argument in arguments:
        if isinstance(argument, Mapping):
            texts.append(shown(dict(argument)))
        elif argument is not None:
            texts.append(shown(argument))
    texts += [f"{name}={shown(value)}" for name, value in options.items() if value is not None]
    return f"{method}({', '.join(texts)})"
