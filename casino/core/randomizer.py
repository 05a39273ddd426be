"""Where a game's events come from."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from random import Random, SystemRandom
from typing import Any, Generic

from casino.core._rules.event_weights import EventWeights
from casino.core.errors import BadValue, quote
from casino.core.event import EventT
from casino.core.game import Game, require_game, rulebook
from casino.core.money import whole


class Randomizer(Generic[EventT]):
    """What makes events at random: dice, a wheel, a cage. It takes no locks.

    :param game: The house whose events and weights it has. With none, call :meth:`load`.
    :param seed: Starts a private stream, which gives the same events every time.
    :param rng: A source to use instead, such as ``random.SystemRandom()``.
    :raises BadValue: If both ``seed`` and ``rng`` are given.
    """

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
        self._rng = rng or Random(None if seed is None else whole(seed, "seed"))
        self._ways: tuple[Any, ...] = ()
        self._weights: Mapping[str, int] = {}
        self._as_made = EventWeights((), {})
        if game is not None:
            require_game(game)
            self._as_made, self._weights = rulebook(game).ways, rulebook(game).weights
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
        """Make these the ``ways`` that it can fall."""
        self._ways = tuple(ways)
        self._bounds = list(
            accumulate(self._as_made.weight(way, self._weights) for way in self._ways)
        )

    def draw(self) -> EventT:
        """An event at random.

        :raises BadValue: If it has not been loaded.
        """
        if not self._ways:
            raise BadValue("there is nothing to draw: give a game, or call load")
        return self.ways[bisect_right(self._bounds, self._rng.randrange(self._bounds[-1]))]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self._ways)} ways to fall>"

    def __getstate__(self) -> dict[str, Any]:
        # The system's source has no state to save; any other of its kind is as good.
        return vars(self) | ({"_rng": None} if type(self._rng) is SystemRandom else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        unweighted = {"_weights": {}, "_as_made": EventWeights((), {})}
        vars(self).update(unweighted | state, _rng=state["_rng"] or SystemRandom())
