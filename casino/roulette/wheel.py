"""The wheel, its bins, and the builder that fills them."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any, Self, cast

from casino.core import BadValue, Game, Outcome, RandomEvent, Randomizer, quote
from casino.core.options import choice
from casino.roulette.house_rules import HouseRules
from casino.roulette.layout import Spot, spots
from casino.roulette.pockets import EVENT_IDS, WHEELS, colour

_POCKETS = {event_id: pocket for pocket, event_id in EVENT_IDS.items()}


class Bin(RandomEvent):
    """One ``pocket``, and the ``outcomes`` that win when the ball lands in it.

    Its ``name`` is the pocket's. Its ``event_id`` is the number, or 37 and 38 for 00 and 000.
    """

    _how_to_ask = 'use its .name, such as "17", or its .colour, or player.would_have_won(bet)'

    def __new__(cls, pocket: str | int, outcomes: Iterable[Outcome] = ()) -> Self:
        if str(pocket) not in EVENT_IDS:
            raise BadValue(f"no wheel has a pocket {quote(pocket)}")
        return super().__new__(cls, outcomes, EVENT_IDS[str(pocket)], str(pocket))

    @property
    def colour(self) -> str:
        """``"red"``, ``"black"`` or ``"green"``."""
        # A subclass may have more in its name than the pocket.
        return colour(_POCKETS.get(self.event_id, self.name))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"colour": self.colour}


class BinBuilder:
    """Puts each layout bet's outcome in the bins that it covers.

    ``payouts`` changes the odds of whole kinds of bet, such as ``{"straight": 34}``.
    For any other rule, override :meth:`make_outcome`.
    """

    def __init__(self, payouts: Mapping[str, Any] | None = None) -> None:
        self._payouts = dict(payouts or {})

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._payouts or ''})"

    def make_outcome(self, name: str, odds: Any) -> Outcome:
        """The outcome of one bet on the layout.

        :param name: Such as ``"Straight 17"`` or ``"Red"``. The outcome must keep it.
        :param odds: What the bet usually pays.
        """
        return Outcome(name, odds)

    def build_bins(self, wheel: "Wheel") -> None:
        """Fill every bin of the ``wheel``."""
        outcomes = {spot: self._outcome(spot) for spot in spots(wheel.kind)}
        for pocket in wheel.pockets:
            winners = (outcome for spot, outcome in outcomes.items() if pocket in spot.pockets)
            wheel.add_bin(Bin(pocket, winners))

    def _outcome(self, spot: Spot) -> Outcome:
        return self.make_outcome(spot.name.capitalize(), self._payouts.get(spot.kind, spot.odds))


class Wheel(Randomizer[Bin]):
    """A wheel, ready to spin. It has its own random source, and takes no locks.

    :param kind: ``"american"``, ``"european"`` or ``"triple zero"``.
    :param seed: Starts a private stream, which gives the same spins every time.
    :param rng: A source to use instead, such as ``random.SystemRandom()``.
    :param builder: What fills the bins.
    :param game: A house whose wheel, bins and weights to take, in place of a kind and a builder.
    """

    def __init__(
        self,
        kind: str = "american",
        *,
        seed: int | None = None,
        rng: Random | None = None,
        builder: BinBuilder | None = None,
        game: HouseRules | None = None,
    ) -> None:
        if not hasattr(builder or BinBuilder, "build_bins") or isinstance(builder, type):
            raise BadValue(f"builder must be an instance of BinBuilder, not {quote(builder)}")
        if game is not None and builder is not None:
            raise BadValue("give game= or builder=, not both")
        super().__init__(cast(Game | None, game), seed=seed, rng=rng)
        #: ``"american"``, ``"european"`` or ``"triple zero"``.
        self.kind: str = choice(kind, "wheel", WHEELS) if game is None else game.wheel
        #: The names of the pockets, clockwise from 0.
        self.pockets: tuple[str, ...] = WHEELS[self.kind]
        self._bins = {bin.name: bin for bin in self.ways or map(Bin, self.pockets)}
        if game is None:
            self.load(self.bins)
            (builder or BinBuilder()).build_bins(self)

    @property
    def bins(self) -> tuple[Bin, ...]:
        """The bins, clockwise from 0."""
        return tuple(self._bins.values())

    def add_bin(self, bin: Bin) -> None:
        """Make this the ``bin`` for its pocket."""
        self._bins[pocket_of(self.kind, bin.name)] = bin
        self.load(self.bins)

    def get_bin(self, pocket: str | int) -> Bin:
        """The bin of this ``pocket``: ``17``, ``"17"`` or ``"00"``.

        :raises BadValue: If this wheel has no such pocket.
        """
        if str(pocket) not in self._bins:
            raise BadValue(f"no spin of this game is called {pocket_of(self.kind, pocket)!r}")
        return self._bins[str(pocket)]

    def get_outcome(self, name: str) -> Outcome:
        """The outcome of this ``name``, in any case, as the bins hold it.

        >>> print(Wheel().get_outcome("black"))
        Black (1:1)

        :raises BadValue: If no bin holds one.
        """
        outcomes = {each.name: each for bin in self.bins for each in bin}
        return outcomes[choice(name, "outcome", sorted(outcomes))]

    def spin(self) -> Bin:
        """A bin at random."""
        return self.draw()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_ways" not in state:
            self.load(self.bins)


def pocket_of(wheel: str, pocket: object) -> str:
    if str(pocket) not in WHEELS[wheel]:
        raise BadValue(f"the {wheel} wheel has no pocket {quote(pocket)}")
    return str(pocket)
