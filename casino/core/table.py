"""A live table, which seats players, draws events, and settles every bet on each event."""

from collections.abc import Mapping
from copy import deepcopy
from decimal import Decimal
from random import Random
from typing import Any, ClassVar, Generic, Self, TypeVar

from casino.core._compat import pickles
from casino.core._compat.own_names import yielding_property
from casino.core._dealer import copying
from casino.core._dealer.seats import Seats
from casino.core._dealer.state import PlayerState, TableState
from casino.core._names import check_name
from casino.core._notices import gathering, notify
from casino.core._saving import own_state, snapshot
from casino.core._saving.rules_file import rules_of
from casino.core._saving.values import jsonable
from casino.core.errors import BadValue, CasinoError, quote
from casino.core.event import EventT, RandomEvent, StateT
from casino.core.frozen import FrozenDict
from casino.core.game import Game, GameT, coin_of
from casino.core.money import Amount, whole
from casino.core.player import Player
from casino.core.randomizer import Randomizer, prepare_copy, put_at_table, set_rng
from casino.core.report import Report
from casino.core.strategy import AnyStrategy, checked, let_play_at_live_table

TableT = TypeVar("TableT", bound="Table")


class Table(Generic[StateT, EventT, GameT]):
    """A live table for any game. It is not thread-safe.

    :param game: The house rules.
    :param seed: Makes the table give the same events every time. With or without a seed, a
        snapshot of the table reveals the events to come.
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
        house: Game | None = game
        if house is None and kind is not None:
            house = kind()
        if not isinstance(house, kind or Game):
            wanted = f"{kind.name}.Game" if kind else "Game"
            raise BadValue(f"this table needs a {wanted}, not {quote(house)}")
        self._randomizer = self.randomizer_class(game=house, seed=seed, rng=rng)
        put_at_table(self._randomizer)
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
        players = {}
        for player_state in self._player_states():
            _, player = places[player_state.name]
            players[player_state.name] = player
        return FrozenDict(players)

    @yielding_property
    def shooter(self) -> Player[StateT, EventT, GameT] | None:
        """Who has the dice: ``None`` if nobody is playing, or the game has no shooter.

        The first player to sit takes them. When a hand ends, or the shooter leaves, they go to the
        next in :attr:`players` who has not left. A shooter needs no bet. To decline the dice, call
        :meth:`pass_dice`.
        """
        players = self.players
        name = self._table_state.seats.shooter
        if name is None or not self._table_state.game.has_shooter:
            return None
        return players[name]

    def pass_dice(self) -> None:
        """Give the dice to the next player who has not left. A lone player keeps them.

        The hand goes on: the point and every bet stay as they are.

        :raises CasinoError: If the game has no shooter.
        """
        game = self._table_state.game
        if not game.has_shooter:
            raise CasinoError(f"{game.name} has no shooter, so no dice to pass")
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

        :param name: At most 100 characters, in any script, with no control characters or overrides
            of direction. One that looks like a seated player's, as ``"Ann "`` looks like
            ``"Ann"``, is another player's, and gives a ``RuntimeWarning``.
        :param bankroll: The player's chips in hand.
        :param strategy: What bets for the player just before each event, if anything does.
        :raises BadValue: If the name is taken, or the bankroll is not whole chips from 0 up. A
            player who has left keeps the name while in :attr:`players`: see :meth:`Player.rejoin`.
        """
        check_name(name)
        self._table_state.seats.check_free(name)
        cash = coin_of(self._table_state.game).chips(bankroll, "a bankroll")
        if cash < 0:
            raise BadValue(f"a bankroll must be 0 or more, not {bankroll}")
        if strategy is not None:
            strategy = checked(strategy)
        lookalike = self._table_state.seats.lookalike(name)
        if lookalike is not None:
            notify(
                f"{name!a} looks like {lookalike!a}, who is already at the table, "
                "but is seated as another player"
            )
        player_state = PlayerState(self._table_state, name, cash, strategy=strategy)
        player_state.sit_down()
        player: Player[StateT, EventT, GameT] = Player(player_state)
        self._table_state.seats.seat(player_state, player)
        self._table_state.seats.give_number(name)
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
        table_state = self._table_state
        player_states = self._player_states()
        if event is not None:
            event = table_state.game.event(event)

        # Note how things stand, so that an error can be rolled back.
        bookmarks = [(player_state, player_state.bookmark()) for player_state in player_states]
        seats = table_state.seats
        shooter = seats.shooter
        try:
            for player_state in player_states:
                if player_state.strategy is not None and not player_state.left:
                    _, player = seats.places[player_state.name]
                    seats.last_to_play = player_state
                    let_play_at_live_table(player_state, player)
                    if player_state.left:
                        player_state.clear()
            if event is None:
                event = self.draw_event()
            table_state.deal(event, player_states)
        except BaseException:
            for player_state, bookmark in bookmarks:
                player_state.go_back(bookmark)
            if shooter in seats.places:
                seats.shooter = shooter
            raise
        finally:
            # A player's own random source is made anew for each event, so no snapshot needs it.
            for player_state in player_states:
                player_state.own_random = None

        self._report = table_state.report(player_states)
        if table_state.hand_ended and table_state.game.has_shooter:
            seats.pass_dice()
        return self._report

    def copy(self, seed: int | None = None) -> Self:
        """An independent table, as this one stands. Nothing done at either affects the other.

        Strategies, and a subclass's own attributes, are copied as by ``copy.deepcopy``. The game
        is shared, and so is whatever a function keeps in a closure or a global.

        >>> branch = table.copy()
        >>> branch.roll() == table.roll()
        True

        :param seed: Gives the copy the stream of a new table with this seed. With none, it throws
            what this table would; but a ``SystemRandom`` cannot be repeated, so the two differ.
        :raises CasinoError: If something of your own, such as a lock, cannot be copied.
        """
        game = self._table_state.game
        memo: copying.Memo = {id(game): game, id(self._report): self._report}
        if seed is None:
            rng = copying.copy_rng(self._randomizer.rng, memo)
        else:
            rng = Random(whole(seed, "seed"))
        memo[id(self._randomizer.rng)] = rng
        prepare_copy(self._randomizer, memo)

        # The library's parts come first, since a user's objects may refer to any of them.
        seated = self._table_state.seats.places.values()
        table_state = copying.copy_table_state(self._table_state, memo)
        for player_state, player in seated:
            copied_state = copying.copy_player_state(player_state, memo)
            memo[id(player)] = Player(copied_state)
            table_state.seats.seat(copied_state, memo[id(player)])

        twin = copying.deep_copy(self, memo, "an attribute of the table or its randomizer")
        table_state.luck = twin.randomizer
        set_rng(twin.randomizer, rng)
        for player_state, player in seated:
            copying.copy_own_parts(player_state, player, memo)
        return twin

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
        :raises CasinoError: If it cannot hold a state, a bet's progress, or what a randomizer of
            your own keeps: see :doc:`/reference/files`.
        """
        saved = snapshot.Saved(
            self._table_state,
            self._report,
            self._player_states(),
            self._randomizer.rng,
            own_state.save(self._randomizer, self.game, self.randomizer_class),
            self._table_state.seats.numbers,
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
        :param strategies: Each player's strategy again, by the player's name; ``None`` drops one.
        :param rng: A source to replace the saved stream.
        :raises BadValue: If the snapshot is damaged or too new, or what it needs is not given.
        """
        saved = snapshot.loads(cls.game_class, text, game, strategies or {}, rng)
        return table_from(cls, saved)

    def _restore(self, saved: snapshot.Saved) -> None:
        """Take on a saved table's state, and seat its players afresh."""
        table_state = saved.table_state
        shooter = table_state.seats.shooter
        table_state.luck = self._randomizer
        table_state.seats = Seats()
        self._table_state = table_state
        self._report = saved.report

        if saved.own_state is not None:
            with snapshot.reporting_damage():
                own_state.restore(self._randomizer, table_state.game, saved.own_state)

        coin = coin_of(table_state.game)
        # Names that look alike were warned of when they first sat down.
        with gathering():
            for saved_player in saved.player_states:
                # Use add_player, so that the name is validated and overrides run.
                self.add_player(saved_player.name, coin.money(saved_player.cash))
        # Only now may players have left. Until one has, seating the next visits no other seat.
        for saved_player in saved.player_states:
            player_state, _ = table_state.seats.places[saved_player.name]
            player_state.take_over(saved_player)
        table_state.seats.shooter = shooter
        if saved.seat_numbers is not None:
            table_state.seats.numbers = saved.seat_numbers

    def _player_states(self) -> list[PlayerState]:
        return self._table_state.seats.player_states()

    def __copy__(self) -> Self:
        # Two tables cannot share their players.
        return deepcopy(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickles.table(self, state, self.randomizer_class))
        put_at_table(self._randomizer)

    def _heading(self) -> str:
        """Such as ``craps (standard rules) after 3 rolls``, and then the game's state."""
        game = self._table_state.game
        played = self._table_state.number
        noun = game.event_noun if played == 1 else f"{game.event_noun}s"
        heading = f"{game} after {played} {noun}"
        if self.state is not None:
            heading += f", {self.state}"
        return heading

    def _repr_svg_(self) -> str:
        """The felt, which a notebook shows for a table."""
        # svg is built on core, and only a notebook needs it, so it is imported here.
        from casino.svg import felt

        return felt(self)

    def __str__(self) -> str:
        return "\n  ".join([self._heading(), *map(str, self.players.values())])

    def __repr__(self) -> str:
        names = ", ".join(self.players) or "none"
        return f"<Table: {self._heading()}; players: {names}>"


def seat_numbers(table: Table) -> Mapping[str, int]:
    """The players' seat numbers, by name. A player who came to a crowded table may have none."""
    return table._table_state.seats.numbers  # noqa: SLF001 - only pictures need it


def table_from(kind: type[TableT], saved: snapshot.Saved) -> TableT:
    """A table of this class, as it stands in a snapshot or at the end of a session."""
    table = kind(saved.table_state.game, rng=saved.rng)
    table._restore(saved)  # noqa: SLF001 - a second constructor, which users have no need of
    return table
