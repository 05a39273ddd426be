"""The table: a random source, the game's state, and the players."""

from collections.abc import Mapping
from copy import deepcopy
from decimal import Decimal
from random import Random
from typing import Any, ClassVar, Generic, Self, TypeVar

from casino.core._compat import pickles
from casino.core._compat.own_names import yielding_property
from casino.core._dealer.seats import Seats
from casino.core._dealer.state import PlayerState, TableState
from casino.core._saving import snapshot
from casino.core._saving.rules_file import rules_of
from casino.core._saving.values import jsonable
from casino.core.errors import BadValue, CasinoError, quote
from casino.core.event import EventT, RandomEvent, StateT
from casino.core.frozen import FrozenDict
from casino.core.game import Game, GameT, coin_of
from casino.core.money import Amount
from casino.core.player import Player
from casino.core.randomizer import Randomizer
from casino.core.report import Report
from casino.core.strategy import AnyStrategy, checked, let_play_after_her

LONGEST_NAME = 100

TableT = TypeVar("TableT", bound="Table")


class Table(Generic[StateT, EventT, GameT]):
    """A live table for any game. It takes no locks.

    :param game: The house rules.
    :param seed: Makes the table predictable. Seeded or not, its snapshot tells what is to come.
    :param rng: A source to use instead. Where secrecy matters, pass ``random.SystemRandom()``.
    :raises BadValue: If the game is not of this table's kind.
    """

    #: The game that a table of this class deals, where it deals only one.
    game_class: ClassVar[type[Game] | None] = None
    #: What makes its events. It is given ``game=``, ``seed=`` and ``rng=``.
    randomizer_class: ClassVar[type[Randomizer]] = Randomizer

    def __init__(
        self, game: GameT | None = None, seed: int | None = None, *, rng: Random | None = None
    ) -> None:
        kind = self.game_class
        house = kind() if game is None and kind is not None else game
        if not isinstance(house, kind or Game):
            wanted = f"{kind.name}.Game" if kind else "Game"
            raise BadValue(f"this table needs a {wanted}, not {quote(house)}")
        self._randomizer = self.randomizer_class(game=house, seed=seed, rng=rng)
        self._table_state = TableState(house, house.first_state, luck=self._randomizer)
        self._report: Report | None = None

    @property
    def game(self) -> GameT:
        """The house rules."""
        return self._table_state.game  # type: ignore[return-value]

    @property
    def randomizer(self) -> Randomizer[EventT]:
        """The dice, the wheel, or whatever else makes this table's events."""
        return self._randomizer

    @property
    def state(self) -> StateT:
        """The game's state, before the next event."""
        return self._table_state.state  # type: ignore[no-any-return]

    @property
    def report(self) -> Report[StateT, EventT] | None:
        """The report of the last event. The table keeps no earlier ones."""
        return self._report

    @yielding_property
    def recent(self) -> tuple[EventT, ...]:
        """The last 20 events, or as many as there have been, oldest first."""
        return tuple(self._table_state.recent)  # type: ignore[arg-type]

    @property
    def players(self) -> Mapping[str, Player[StateT, EventT, GameT]]:
        """The players by name, in the order that they came. Read-only."""
        places = self._table_state.seats.places
        return FrozenDict(
            {
                player_state.name: places[player_state.name][1]
                for player_state in self._player_states()
            }
        )

    @yielding_property
    def shooter(self) -> Player[StateT, EventT, GameT] | None:
        """Who has the dice: ``None`` if nobody is playing, or the game has no shooter.

        The first to sit takes them. When a hand ends, or she leaves, they go to the next in
        :attr:`players` who has not left. She needs no bet: :meth:`pass_dice` declines them.
        """
        players, name = self.players, self._table_state.seats.shooter
        return players[name] if name is not None and self._table_state.game.has_shooter else None

    def pass_dice(self) -> None:
        """Give the dice to the next player who has not left. One who is alone keeps them.

        The hand goes on: the point and every bet stay as they are.

        :raises CasinoError: If the game has no shooter.
        """
        if not self._table_state.game.has_shooter:
            raise CasinoError(f"{self._table_state.game.name} has no shooter, so no dice to pass")
        self._table_state.seats.pass_dice()

    @property
    def house(self) -> Decimal:
        """What the house has won so far; below 0 if it is losing."""
        return coin_of(self._table_state.game).money(self._table_state.house)

    def add_player(
        self, name: str, bankroll: Amount, strategy: AnyStrategy | None = None
    ) -> Player[StateT, EventT, GameT]:
        """Seat a player.

        >>> bob = table.add_player("Bob", 100)

        :param name: Printable text, of at most 100 characters.
        :param bankroll: Her chips in hand.
        :param strategy: With one, she bets by herself just before each event.
        :raises BadValue: If the name is taken, or the bankroll is not whole chips from 0 up. One
            who has left keeps her name while she is in :attr:`players`: see :meth:`Player.rejoin`.
        """
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise BadValue(f"a player's name must be printable text, not {quote(name)}")
        if len(name) > LONGEST_NAME:
            raise BadValue(f"a player's name may have at most {LONGEST_NAME} characters")
        self._table_state.seats.check_free(name)
        cash = coin_of(self._table_state.game).chips(bankroll, "a bankroll")
        if cash < 0:
            raise BadValue(f"a bankroll must be 0 or more, not {bankroll}")
        strategy = None if strategy is None else checked(strategy)
        player_state = PlayerState(self._table_state, name, cash, strategy=strategy)
        player: Player[StateT, EventT, GameT] = Player(player_state)
        self._table_state.seats.places[name] = player_state, player
        return player

    def draw_event(self) -> EventT:
        """An event at random, for :meth:`play` to settle. By itself it settles nothing."""
        return self.randomizer.draw()

    def play(self, event: RandomEvent | str | int | None = None) -> Report[StateT, EventT]:
        """Let the strategies bet, then settle one event.

        If a strategy or a bet raises, the chips, the bets and the shooter are left as they were.

        :param event: The event or its name; by default, one at random.
        :returns: What came, and what it did to every bet.
        :raises BadValue: If the game has no such event.
        """
        table_state, player_states = self._table_state, self._player_states()
        given = None if event is None else table_state.game.event(event)
        before = [(player_state, player_state.bookmark()) for player_state in player_states]
        seats, shooter = table_state.seats, table_state.seats.shooter
        try:
            for player_state in player_states:
                if player_state.strategy is not None and not player_state.left:
                    let_play_after_her(player_state, seats.places[player_state.name][1])
                    if player_state.left:
                        player_state.clear()
            table_state.deal(self.draw_event() if given is None else given, player_states)
        except BaseException:
            for player_state, bookmark in before:
                player_state.go_back(bookmark)
            seats.shooter = shooter if shooter in seats.places else seats.shooter
            raise
        finally:
            for player_state in player_states:
                # Made anew for each event, a player's own source need not be saved.
                player_state.own_random = None
        self._report = table_state.report(player_states)
        if table_state.hand_ended and table_state.game.has_shooter:
            seats.pass_dice()
        return self._report

    def to_dict(self) -> dict[str, Any]:
        """What a spectator may see, ready for ``json.dumps``. Never the stream or the weights."""
        rules = rules_of(self.game)
        for name in self.game.weight_options:
            rules.pop(name, None)
        return {
            "game": self.game.name,
            "rules": rules,
            "state": jsonable(self.state),
            "report": None if self._report is None else self._report.to_dict(),
            "players": [player.to_dict() for player in self.players.values()],
        }

    def dumps(self) -> str:
        """Save the table.

        :returns: A snapshot, as JSON. It holds the random stream: keep it from the players.
        :raises CasinoError: If a state or a bet's progress is of a type that it cannot hold.
        """
        saved = snapshot.Saved(
            self._table_state, self._report, self._player_states(), self._randomizer.rng
        )
        return snapshot.dumps(saved)

    @classmethod
    def loads(
        cls,
        text: str | bytes,
        *,
        game: Game | None = None,
        strategies: Mapping[str, AnyStrategy | None] | None = None,
        rng: Random | None = None,
    ) -> Self:
        """The table in a snapshot, which plays on identically. A snapshot holds no code.

        >>> craps.Table.loads(table.dumps()).to_dict() == table.to_dict()
        True

        :param text: What :meth:`dumps` returned.
        :param game: The game again, if it has a builder, bets or a class of your own.
        :param strategies: Each player's strategy again, by her name; ``None`` drops one.
        :param rng: A source to replace the saved stream.
        :raises BadValue: If the snapshot is damaged or too new, or what it needs is not given.
        """
        return table_from(cls, snapshot.loads(cls.game_class, text, game, strategies or {}, rng))

    def _restore(self, saved: snapshot.Saved) -> None:
        self._table_state, self._report = saved.table_state, saved.report
        shooter = saved.table_state.seats.shooter
        self._table_state.luck, self._table_state.seats = self._randomizer, Seats()
        for player_state in saved.player_states:
            # Come in by the door, where the name is checked and a subclass may be watching.
            self.add_player(
                player_state.name, coin_of(self._table_state.game).money(player_state.cash)
            )
            self._table_state.seats.places[player_state.name][0].take_over(player_state)
        self._table_state.seats.shooter = shooter

    def _player_states(self) -> list[PlayerState]:
        return self._table_state.seats.player_states()

    def __copy__(self) -> Self:
        # Two tables cannot share their players.
        return deepcopy(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickles.table(self, state, self.randomizer_class))

    def _heading(self) -> str:
        game, played = self._table_state.game, self._table_state.number
        state = "" if self.state is None else f", {self.state}"
        return f"{game} after {played} {game.event_noun}{'s' * (played != 1)}{state}"

    def __str__(self) -> str:
        return "\n  ".join([self._heading(), *map(str, self.players.values())])

    def __repr__(self) -> str:
        return f"<Table: {self._heading()}; players: {', '.join(self.players) or 'none'}>"


def table_from(kind: type[TableT], saved: snapshot.Saved) -> TableT:
    """A table of this class, as it stands in a snapshot or at the end of a session."""
    table = kind(saved.table_state.game, rng=saved.rng)
    table._restore(saved)  # noqa: SLF001 - a second constructor, which users have no need of
    return table
