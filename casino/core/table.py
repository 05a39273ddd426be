"""The table: a random source, the game's state, and the players."""

from bisect import bisect_right
from collections.abc import Mapping
from copy import deepcopy
from decimal import Decimal
from itertools import accumulate
from random import Random
from typing import Any, ClassVar, Self

from casino.core import snapshot
from casino.core.chance import Chance
from casino.core.errors import BadValue, quote
from casino.core.event import RandomEvent
from casino.core.frozen import FrozenDict
from casino.core.game import Game
from casino.core.layout import Ruling, settle
from casino.core.money import Amount
from casino.core.player import Player
from casino.core.report import Report, Settlement, jsonable
from casino.core.strategy import AnyStrategy

LONGEST_NAME = 100


class Table(Chance):
    """A live table for any game. It takes no locks.

    A table with a ``seed`` is predictable, and its snapshot tells every event to come.
    Where that matters, pass ``rng=random.SystemRandom()``.
    """

    # The game that a table of this class deals, where it deals only one.
    _kind: ClassVar[type[Game] | None] = None

    def __init__(
        self, game: Game | None = None, seed: int | None = None, *, rng: Random | None = None
    ) -> None:
        if game is None and self._kind is not None:
            game = self._kind()
        if not isinstance(game, self._kind or Game):
            wanted = f"{self._kind.name}.Game" if self._kind else "Game"
            raise BadValue(f"this table needs a {wanted}, not {quote(game)}")
        self._game = game
        super().__init__(seed, rng)
        self._bounds = list(accumulate(game.weights.get(way.name, 1) for way in game._ways))
        self._state = game.first_state
        self._report: Report | None = None
        self._players: dict[str, Player] = {}
        self._house = 0

    @property
    def game(self) -> Game:
        """The house rules."""
        return self._game

    @property
    def state(self) -> Any:
        """The game's state, before the next event."""
        return self._state

    @property
    def report(self) -> Report | None:
        """The report of the last event. The table keeps no earlier ones."""
        return self._report

    @property
    def players(self) -> Mapping[str, Player]:
        """The players by name, in the order that they came. Read-only."""
        return FrozenDict(self._players)

    @property
    def house(self) -> Decimal:
        """What the house has won so far; below 0 if it is losing."""
        return self._game._coin.money(self._house)

    def add_player(
        self, name: str, bankroll: Amount, strategy: AnyStrategy | None = None
    ) -> Player:
        """Seat a player. With a ``strategy`` she bets by herself, just before each event."""
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise BadValue(f"a player's name must be printable text, not {quote(name)}")
        if len(name) > LONGEST_NAME:
            raise BadValue(f"a player's name may have at most {LONGEST_NAME} characters")
        if name in self._players:
            raise BadValue(f"{name} is already at the table")
        cash = self._game._coin.chips(bankroll, "a bankroll")
        if cash < 0:
            raise BadValue(f"a bankroll must be 0 or more, not {bankroll}")
        player = Player(self, name, cash)
        player.strategy = strategy
        self._players[name] = player
        return player

    def play(self, event: RandomEvent | str | int | None = None) -> Report:
        """Let the strategies bet, then settle one event: this one, or one at random.

        If a strategy or a bet raises, the players are left as they were.
        """
        given = None if event is None else self._game.event(event)
        before = [(player, vars(player).copy()) for player in self._players.values()]
        try:
            for player in self._players.values():
                if player._strategy is not None and not player._left:
                    player._play()
                    if player._left:
                        player._clear()
            return self._deal(self._draw() if given is None else given)[0]
        except BaseException:
            for player, values in before:
                vars(player).update(values)
            raise

    def to_dict(self) -> dict[str, Any]:
        """What a spectator may see, ready for ``json.dumps``. Never the stream or the weights."""
        rules = snapshot.rules_of(self._game)
        rules.pop("weights", None)
        return {
            "game": self._game.name,
            "rules": rules,
            "state": jsonable(self.state),
            "report": None if self._report is None else self._report.to_dict(),
            "players": [player.to_dict() for player in self._players.values()],
        }

    def dumps(self) -> str:
        """A snapshot, as JSON. It holds the random stream: keep it from the players."""
        return snapshot.dumps(self)

    @classmethod
    def loads(
        cls,
        text: str | bytes,
        *,
        game: Game | None = None,
        strategies: Mapping[str, AnyStrategy | None] | None = None,
        rng: Random | None = None,
    ) -> Self:
        """The table in a snapshot, which plays on identically.

        A snapshot holds no code. Give the ``game`` again if it has a builder or bets of your
        own, and ``strategies`` by player's name (``None`` to drop one). ``rng`` replaces the
        saved stream.
        """
        return snapshot.loads(cls, text, game, strategies or {}, rng)

    def _draw(self) -> RandomEvent:
        ticket = self._rng.randrange(self._bounds[-1])
        return self._game._ways[bisect_right(self._bounds, ticket)]

    def _deal(self, event: RandomEvent) -> tuple[Report, list[Ruling]]:
        game, state = self._game, self._state
        after, hand_ended = game.next_state(state, event), game.ends_hand(state, event)
        settlements: tuple[Settlement, ...] = ()
        all_rulings, won = [], 0
        for player in self._players.values():
            layout, rulings = settle(game, state, player._layout, event)
            won += player._collect(layout, rulings)
            settlements += player._settlements
            all_rulings += rulings
        self._state, self._house = after, self._house - won
        number = 1 if self._report is None else self._report.number + 1
        self._report = Report(number, event, state, after, hand_ended, settlements, game)
        return self._report, all_rulings

    def _unseat(self, player: Player) -> None:
        if self._players.get(player.name) is player:
            del self._players[player.name]

    def __copy__(self) -> Self:
        # Two tables cannot share their players.
        return deepcopy(self)

    def _heading(self) -> str:
        played = 0 if self._report is None else self._report.number
        state = "" if self.state is None else f", {self.state}"
        return f"{self._game} after {played} {self._game.event_noun}{'s' * (played != 1)}{state}"

    def __str__(self) -> str:
        return "\n  ".join([self._heading(), *map(str, self._players.values())])

    def __repr__(self) -> str:
        return f"<Table: {self._heading()}; players: {', '.join(self._players) or 'none'}>"
