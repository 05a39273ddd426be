"""A player who puts each thing that a strategy asks or does to a tree, as one question."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any

from casino._engine.session_run import PLAYER
from casino._engine.tree import cells as c
from casino.core import Player, Settlement
from casino.core._dealer.stakes import Stakes
from casino.core.game import coin_of, rulebook
from casino.core.report import watched, write_up

if TYPE_CHECKING:
    from casino._engine.tree.play import Play


def _call(name: str) -> Callable[..., Any]:
    def method(self: "Recorder", *arguments: object, **named: object) -> Any:
        return self.play.call(name, arguments, named)

    return method


def _action(name: str) -> Callable[..., Any]:
    def method(self: "Recorder", *arguments: object, **named: object) -> Any:
        self.play.actions += 1
        return self.play.call(name, arguments, named)

    return method


class Recorder(Player):
    """What is not written here finds no rail, and so sends its session to a real table."""

    __slots__ = ("_bets", "_settlements", "play")

    def __init__(self, play: "Play") -> None:
        self.play = play
        # Her bets, by the number of calls that she had made when she looked.
        self._bets: dict[int, Stakes] = {}
        self._settlements: tuple[Settlement, ...] | None = None

    @property
    def _player_state(self) -> Any:  # type: ignore[override]
        self.play.give_up("it uses a part of the player that cannot be tabulated")

    _table_state = _player_state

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
        play = self.play
        if play.calls not in self._bets:
            # Code written in C, such as json's, can see that a dict is empty without asking it.
            play.read(c.ANY_UP)
            book = rulebook(self.game)
            spots = play.felt.spots
            layout = play.felt.layout(play.lane[spots.start + c.STACK : spots.stop : c.SPOT])
            stakes = {name: book.money(wager.stake) for name, wager in layout.items()}
            self._bets[play.calls] = Stakes(stakes, book, _StakesReader(play))
        return self._bets[play.calls]

    @property
    def settlements(self) -> tuple[Settlement, ...]:
        if self._settlements is None:
            play = self.play
            felt = play.felt
            play.note(c.MOVE, c.OUTLINE, every=True)
            moves = play.lane[felt.spots.start + c.MOVE : felt.spots.stop : c.SPOT]
            self._settlements = tuple(
                watched(each, partial(play.note, felt.spot_of(each.bet) + c.MOVE, c.IN_FULL))
                for each in write_up(self.game, PLAYER, felt.rulings_of(moves))
            )
        return self._settlements

    def leave(self, *, forfeit: bool = False) -> tuple[Settlement, ...]:
        if forfeit:
            return super().leave(forfeit=True)
        self.play.left = True
        return ()

    has, can_afford, would_have_won = _call("has"), _call("can_afford"), _call("would_have_won")
    won, lost, is_working = _call("won"), _call("lost"), _call("is_working")
    can_take_down, can_change = _call("can_take_down"), _call("can_change")
    limits, legal_bets, refusal = _call("limits"), _call("legal_bets"), _call("refusal")
    bet, keep, press, say = _action("bet"), _action("keep"), _action("press"), _action("say")
    take_down, set_working = _action("take_down"), _action("set_working")


class _StakesReader:
    """Tells a play what is read of ``player.bets``, which shows the layout as it was when made."""

    def __init__(self, play: "Play") -> None:
        self._play = play
        self._as_of = play.calls

    def read_name(self, name: str | None) -> None:
        self._note(name, c.OUTLINE)

    def read_stake(self, name: str | None) -> None:
        self._note(name, c.IN_FULL)

    def _note(self, name: str | None, view: int) -> None:
        play = self._play
        if name is None:
            play.note(c.STACK, view, self._as_of, every=True)
        else:
            play.note(play.felt.spot_of(name) + c.STACK, view, self._as_of)
