"""The player that a strategy is given in the tree engine. It records all that the strategy asks.

The strategy gets the same values as at a table, with real ``Decimal`` amounts. An amount counts as
read when the strategy takes it from ``player.bets`` or from a settlement.
"""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import partial
from typing import Any

from casino._engine.session_run import PLAYER
from casino._engine.tree import cells
from casino._engine.tree.play import Play
from casino.core import Player, Settlement
from casino.core._compat.own_names import yielding_property
from casino.core._dealer import scorecard
from casino.core._dealer.orders import as_names
from casino.core._dealer.scorecard import Count, Member
from casino.core._dealer.stakes import Stakes
from casino.core.game import coin_of, rulebook
from casino.core.money import whole
from casino.core.report import watched, write_up


def _query(name: str) -> Callable[..., Any]:
    """A recorded version of a method of ``Player`` that changes no bet."""

    def method(self: "Recorder", *args: object, **kwargs: object) -> Any:
        return self.play.call_method(name, args, kwargs)

    return method


def _action(name: str) -> Callable[..., Any]:
    """A recorded version of a method of ``Player`` that may change the bets."""

    def method(self: "Recorder", *args: object, **kwargs: object) -> Any:
        self.play.actions_made += 1
        return self.play.call_method(name, args, kwargs)

    return method


class Recorder(Player):
    """A player for one play, which turns each reading and each method call into a question.

    It has no ``PlayerState`` or ``TableState``. An inherited member that needs one, such as
    ``undo``, abandons the play, and the session is then played at a real table.
    """

    __slots__ = ("_bets", "_settlements", "play")

    def __init__(self, play: Play) -> None:
        self.play = play
        # Each ``bets`` that was handed out, by the number of method calls made before it.
        self._bets: dict[int, Stakes] = {}
        # The last event's settlements, once the strategy has asked for them.
        self._settlements: tuple[Settlement, ...] | None = None

    @property
    def _player_state(self) -> Any:  # type: ignore[override]
        self.play.give_up("it uses a part of the player that cannot be tabulated")

    _table_state = _player_state

    # ---- What needs no question: it is the same whenever a play reaches this node ----

    @property
    def name(self) -> str:
        return PLAYER

    @property
    def game(self) -> Any:
        return self.play.catalog.game

    _game = game

    @property
    def left(self) -> bool:
        return self.play.left

    def leave(self, *, forfeit: bool = False) -> tuple[Settlement, ...]:
        if forfeit:
            # Only a table can forfeit bets. The inherited method abandons the play.
            return super().leave(forfeit=True)
        self.play.left = True
        return ()

    def sit_out(self) -> tuple[Settlement, ...]:
        return self.leave()

    # ---- Readings ----

    @property
    def state(self) -> Any:
        address = self.play.read_register(cells.STATE)
        return self.play.catalog.states[address]

    @property
    def event(self) -> Any:
        last_column = self.play.read_register(cells.LAST_COLUMN)
        if not last_column:
            return None
        return self.play.catalog.events[last_column - 1]

    @property
    def new_hand(self) -> bool:
        return bool(self.play.read_register(cells.HAND_ENDED))

    @property
    def bankroll(self) -> Decimal:
        return coin_of(self.game).money(self.play.read_register(cells.CASH))

    @property
    def spendable(self) -> Decimal:
        above_reserve = self.play.read_register(cells.CASH) - self.play.catalog.stops.reserve
        return coin_of(self.game).money(max(above_reserve, 0))

    @property
    def equity(self) -> Decimal:
        return coin_of(self.game).money(self.play.read_register(cells.EQUITY))

    @property
    def bets(self) -> Mapping[str, Decimal]:
        play = self.play
        if play.calls_made not in self._bets:
            # Code written in C, such as json's, can see that a dict is empty without calling any
            # of its methods. So whether there are any bets always counts as read.
            play.read_register(cells.HAS_BETS)
            book = rulebook(self.game)
            spots = play.catalog.spots
            stacks = play.lane[spots.start + cells.SPOT_STACK : spots.stop : cells.SPOT_SIZE]
            layout = play.catalog.layout(stacks)
            stakes = {name: book.money(wager.stake) for name, wager in layout.items()}
            self._bets[play.calls_made] = Stakes(stakes, book, _StakesReader(play))
        return self._bets[play.calls_made]

    @property
    def settlements(self) -> tuple[Settlement, ...]:
        if self._settlements is None:
            play = self.play
            catalog = play.catalog
            # Which bets were decided, and how, counts as read at once.
            play.read_spot(cells.SPOT_MOVE, cells.WITHOUT_AMOUNTS, every_spot=True)
            spots = catalog.spots
            moves = play.lane[spots.start + cells.SPOT_MOVE : spots.stop : cells.SPOT_SIZE]
            settlements = []
            for settlement in write_up(self.game, PLAYER, catalog.rulings_of(moves)):
                # A settlement's amounts count as read only if the strategy takes one of them.
                register = catalog.spot_of(settlement.bet) + cells.SPOT_MOVE
                on_read = partial(play.read_spot, register, cells.WITH_AMOUNTS)
                settlements.append(watched(settlement, on_read))
            self._settlements = tuple(settlements)
        return self._settlements

    # ---- The scorecard. The inherited ``note`` asks nothing, and so it is not recorded. ----

    @yielding_property
    def net(self) -> Decimal:
        return coin_of(self.game).money(self.play.read_count(scorecard.NET))

    @yielding_property
    def hand_net(self) -> Decimal:
        self._require_hands("hand_net")
        return coin_of(self.game).money(self.play.read_count(scorecard.HAND_NET))

    @yielding_property
    def behind(self) -> Decimal:
        return coin_of(self.game).money(self.play.read_count(scorecard.BEHIND))

    def _score(self, member: Member, name: str, up_to: int | None) -> int:
        if up_to is not None:
            up_to = whole(up_to, "up_to")
        spread = rulebook(self.game).spread(name)
        return self.play.read_count(Count(member, spread.name, up_to))

    # ---- Method calls ----

    has = _query("has")
    can_afford = _query("can_afford")
    would_have_won = _query("would_have_won")
    won = _query("won")
    lost = _query("lost")
    is_working = _query("is_working")
    can_take_down = _query("can_take_down")
    can_change = _query("can_change")
    limits = _query("limits")
    fit = _query("fit")
    refusal = _query("refusal")

    bet = _action("bet")
    keep = _action("keep")
    press = _action("press")
    say = _action("say")
    take_down = _action("take_down")
    set_working = _action("set_working")

    def legal_bets(self, names: str | Iterable[str] | None = None) -> Any:
        if names is None:
            return self.play.call_method("legal_bets", (), {})
        # A question is looked up by its arguments, so a list or a generator will not do.
        return self.play.call_method("legal_bets", (as_names(names),), {})


class _StakesReader:
    """Records what a strategy reads from one ``player.bets``. A name of ``None`` means all bets.

    That mapping shows the layout as it was when the mapping was made, whatever is bet afterwards.
    """

    def __init__(self, play: Play) -> None:
        self._play = play
        self._as_of = play.calls_made

    def read_name(self, name: str | None) -> None:
        """The strategy has seen whether the player has this bet."""
        self._record(name, cells.WITHOUT_AMOUNTS)

    def read_stake(self, name: str | None) -> None:
        """The strategy has seen how much is on this bet."""
        self._record(name, cells.WITH_AMOUNTS)

    def _record(self, name: str | None, view: int) -> None:
        play = self._play
        if name is None:
            play.read_spot(cells.SPOT_STACK, view, self._as_of, every_spot=True)
        else:
            play.read_spot(play.catalog.spot_of(name) + cells.SPOT_STACK, view, self._as_of)
