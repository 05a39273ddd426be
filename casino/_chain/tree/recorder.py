"""A player who puts each thing that a strategy asks or does to a tree, as one question."""

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any

from casino._chain.lazy import Lazy, LazyAmount
from casino._chain.tree import cells as c
from casino.core import Player, Settlement
from casino.core.game import ByBet, coin_of, rulebook
from casino.core.sitting import PLAYER

if TYPE_CHECKING:
    from casino._chain.tree.play import Play


def _call(name: str) -> Callable[..., Any]:
    def method(self: "Recorder", *arguments: object, **named: object) -> Any:
        return self.play.call(name, arguments, named)

    return method


class Recorder(Player):
    """What is not written here finds no rail, and so sends its session to a real table."""

    __slots__ = ("play",)
    play: "Play"

    def __init__(self) -> None:
        pass

    @property
    def _rail(self) -> Any:  # type: ignore[override]
        self.play.give_up("it uses a part of the player that cannot be tabulated")

    _scene = _rail

    @property
    def name(self) -> str:
        return PLAYER

    @property
    def game(self) -> Any:
        return self.play.felt.game

    _game = game

    @property
    def left(self) -> bool:
        return self.play.left

    @property
    def state(self) -> Any:
        return self.play.felt.states[self.play.read(c.STATE)]

    @property
    def event(self) -> Any:
        column = self.play.read(c.COLUMN)
        return self.play.felt.events[column - 1] if column else None

    @property
    def new_hand(self) -> bool:
        return bool(self.play.read(c.HAND_ENDED))

    @property
    def bankroll(self) -> Decimal:
        return coin_of(self.game).money(self.play.read(c.CASH))

    @property
    def spendable(self) -> Decimal:
        cash = self.play.read(c.CASH) - self.play.felt.stops.reserve
        return coin_of(self.game).money(max(cash, 0))

    @property
    def equity(self) -> Decimal:
        return coin_of(self.game).money(self.play.read(c.EQUITY))

    @property
    def bets(self) -> Mapping[str, Decimal]:
        return LazyBets(self.play)

    @property
    def settlements(self) -> tuple[Settlement, ...]:
        play, settlements = self.play, []
        felt, money = play.felt, coin_of(play.felt.game).money
        play.note(c.MOVE, c.OUTLINE, every=True)
        moves = play.lane[felt.spots.start + c.MOVE : felt.spots.stop : c.SPOT]
        for (bet, stake, _), result, net, becomes in felt.rulings_of(moves):
            tell = partial(play.note, felt.spot_of(bet.name) + c.MOVE, c.IN_FULL)
            amounts = play.amount(money(stake), tell), play.amount(money(net), tell)
            settlements.append(
                Settlement(PLAYER, bet.name, bet.placed_as, result, *amounts, becomes)
            )
        return tuple(settlements)

    def keep(self, name: Any, amount: Any = None) -> Any:
        # To keep a bet as it is does nothing, whatever is on it, so that need not be read.
        stands, bets = self.play.still_stands, self.game.bets
        if type(name) is dict and amount is None and name.keys() <= bets.keys():
            name = {n: each for n, each in name.items() if bets[n].base or not stands(n, each)}
        elif stands(name, amount):
            return True
        return self.play.call("keep", (name, amount), {})

    def leave(self, *, forfeit: bool = False) -> tuple[Settlement, ...]:
        if forfeit:
            return super().leave(forfeit=True)
        self.play.left = True
        return ()

    has, can_afford, would_have_won = _call("has"), _call("can_afford"), _call("would_have_won")
    won, lost, is_working = _call("won"), _call("lost"), _call("is_working")
    can_take_down, can_change = _call("can_take_down"), _call("can_change")
    limits, legal_bets, refusal = _call("limits"), _call("legal_bets"), _call("refusal")
    bet, press, say = _call("bet"), _call("press"), _call("say")
    take_down, set_working = _call("take_down"), _call("set_working")


class LazyBets(Lazy, Mapping[str, Decimal]):
    """Her bets as they were when it was made."""

    __slots__ = ("_as_of", "_play", "_registers")
    stands_for = ByBet

    def __init__(self, play: "Play") -> None:
        self._play, self._as_of = play, play.calls
        self._registers = play.lane[: play.felt.spots.stop].tolist()

    def in_full(self) -> ByBet[Decimal]:
        play, money = self._play, coin_of(self._play.felt.game).money
        play.note(c.STACK, c.IN_FULL, self._as_of, every=True)
        stakes = {name: money(wager.stake) for name, wager in self._layout().items()}
        return ByBet(stakes, play.felt.game)

    def _layout(self) -> Mapping[str, Any]:
        felt = self._play.felt
        return felt.layout(self._registers[felt.spots.start + c.STACK :: c.SPOT])

    def _wager(self, name: object) -> Any:
        play, felt = self._play, self._play.felt
        known = rulebook(felt.game).canonical(name)
        if known is None or known not in felt.game.bets:
            return None
        register = felt.spot_of(known) + c.STACK
        play.note(register, c.OUTLINE, self._as_of)
        stack = self._registers[register] if register < len(self._registers) else 0
        return felt.stacks[stack].get(known)

    def __contains__(self, name: object) -> bool:
        return self._wager(name) is not None

    def get(self, name: str, default: Any = None) -> Any:
        if (wager := self._wager(name)) is None:
            return default
        play = self._play
        register = play.felt.spot_of(wager.bet.name) + c.STACK
        tell = partial(play.note, register, c.IN_FULL, self._as_of)
        stake = play.amount(coin_of(play.felt.game).money(wager.stake), tell)
        if type(stake) is LazyAmount:
            stake.stake_of = wager.bet.name, self._as_of
        return stake

    def __getitem__(self, name: str) -> Any:
        if (stake := self.get(name)) is None:
            raise KeyError(name)
        return stake

    def __iter__(self) -> Iterator[str]:
        self._play.note(c.STACK, c.OUTLINE, self._as_of, every=True)
        return iter(self._layout())

    def __len__(self) -> int:
        return sum(1 for _ in self)
