"""Drawing a game's events at random, by their weights."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from random import Random, SystemRandom
from typing import Any, Generic

from casino.core._compat import pickles
from casino.core._rules.event_weights import EventWeights
from casino.core.errors import BadValue, quote
from casino.core.event import EventT, RandomEvent
from casino.core.game import Game, require_game, rulebook
from casino.core.money import whole


class Randomizer(Generic[EventT]):
    """What makes events at random: dice, a wheel, a cage. It is not thread-safe.

    :param game: The house whose events and weights it has. With none, call :meth:`load`.
    :param seed: Starts a private stream, which gives the same events every time.
    :param rng: A source to use instead, such as ``random.SystemRandom()``.
    :raises BadValue: If both ``seed`` and ``rng`` are given.
    """

    # Whether a table deals from it. See put_at_table.
    _at_table = False

    def __init__(
        self,
        game: Game[Any, EventT] | None = None,
        *,
        seed: int | None = None,
        rng: Random | None = None,
    ) -> None:
        if seed is not None and rng is not None:
            raise BadValue("give seed= or rng=, not both")
        if not isinstance(rng, Random | None):
            raise BadValue(f"rng must be a random.Random, not {quote(rng)}")
        if seed is not None:
            seed = whole(seed, "seed")
        self._rng = rng or Random(seed)
        self._ways: tuple[Any, ...] = ()
        # A way's weight is the one that make_events gave it, times the house's for its name.
        self._as_made = EventWeights((), {})
        self._weights: Mapping[str, int] = {}
        if game is not None:
            require_game(game)
            book = rulebook(game)
            self._as_made = book.ways
            self._weights = book.weights
            self.load(self._as_made.events)  # type: ignore[arg-type]

    @property
    def rng(self) -> Random:
        """Its random source."""
        return self._rng

    @property
    def ways(self) -> tuple[EventT, ...]:
        """The ways that it can fall: equally likely, unless its game has weights."""
        return self._ways

    def load(self, ways: Iterable[EventT]) -> None:
        """Make these the ``ways`` that it can fall.

        :raises BadValue: If it is a table's, and a way differs from the game's event of that name.
        """
        ways = tuple(ways)
        if self._at_table:
            _check_ways_match(ways, self._as_made.events)
        self._ways = ways
        weights = [self._as_made.weight(way, self._weights) for way in self._ways]
        # Running totals: each way owns the numbers from the total before it up to its own.
        self._bounds = list(accumulate(weights))

    def draw(self) -> EventT:
        """An event at random.

        :raises BadValue: If it has not been loaded.
        """
        if not self._ways:
            raise BadValue("there is nothing to draw: give a game, or call load")
        number = self._rng.randrange(self._bounds[-1])
        return self.ways[bisect_right(self._bounds, number)]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self._ways)} ways to fall>"

    def __getstate__(self) -> dict[str, Any]:
        state = dict(vars(self))
        # A copy belongs to no table, unless its table is copied with it.
        state.pop("_at_table", None)
        # A SystemRandom has no state to save, and a new one is as good.
        if type(self._rng) is SystemRandom:
            state["_rng"] = None
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickles.randomizer(state))
        self._rng = state["_rng"] or SystemRandom()


def put_at_table(randomizer: Randomizer) -> None:
    """From now on, refuse ways that the table would not pay as they show."""
    vars(randomizer)["_at_table"] = True


def _check_ways_match(ways: Iterable[RandomEvent], events: Iterable[RandomEvent]) -> None:
    """Refuse a way that has the name of one of a game's events, but other outcomes or rules."""
    events_named: dict[str, list[RandomEvent]] = {}
    for event in events:
        events_named.setdefault(event.name, []).append(event)

    for way in ways:
        namesakes = events_named.get(way.name)
        if namesakes and not any(_pays_like(way, event) for event in namesakes):
            raise BadValue(
                f"this {way.name} differs from the game's, and a table pays by its game; "
                "make a table with the new rules, such as Table(Game(builder=...))"
            )


def _pays_like(way: RandomEvent, event: RandomEvent) -> bool:
    return isinstance(way, type(event)) and frozenset(way) == frozenset(event)


def prepare_copy(randomizer: Randomizer, memo: dict[int, Any]) -> None:
    """Enter in a memo of ``deepcopy`` the parts of a randomizer that need no deep copy."""
    # Events never change, and the game's caches know them by identity.
    ways = randomizer.ways
    memo.update(zip(map(id, ways), ways, strict=True))
    for name, value in vars(randomizer).items():
        if name in ("_ways", "_as_made", "_weights", "_bounds"):
            # These are replaced, never changed.
            memo[id(value)] = value
        elif type(value) is dict and _are_all(value.values(), RandomEvent):
            memo[id(value)] = value.copy()
        elif type(value) is tuple and _are_all(value, str):
            memo[id(value)] = value


def set_rng(randomizer: Randomizer, rng: Random) -> None:
    """Give a copied randomizer its source. It is no method, so no subclass's name can clash."""
    randomizer._rng = rng  # noqa: SLF001


def _are_all(values: Iterable[object], kind: type) -> bool:
    return all(issubclass(each, kind) for each in set(map(type, values)))
