"""The wheel, its bins, and the builder that fills them."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any, Self

from casino.core import Outcome, RandomEvent
from casino.core.chance import Chance
from casino.core.errors import BadValue, quote
from casino.core.options import choice
from casino.roulette.layout import Spot, spots
from casino.roulette.pockets import EVENT_IDS, WHEELS, colour


class Bin(RandomEvent):
    """One pocket, and the outcomes that win when the ball lands in it.

    Its ``name`` is the pocket's. Its ``event_id`` is the number, or 37 and 38 for 00 and 000.
    """

    def __new__(cls, pocket: str | int, outcomes: Iterable[Outcome] = ()) -> Self:
        if str(pocket) not in EVENT_IDS:
            raise BadValue(f"no wheel has a pocket {quote(pocket)}")
        return super().__new__(cls, outcomes, EVENT_IDS[str(pocket)], str(pocket))

    @property
    def colour(self) -> str:
        """``"red"``, ``"black"`` or ``"green"``."""
        return colour(self.name)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"colour": self.colour}


class BinBuilder:
    """Puts each layout bet's outcome in the bins that it covers.

    ``payouts`` changes the odds of whole kinds of bet, such as ``{"straight": 34}``.
    """

    def __init__(self, payouts: Mapping[str, Any] | None = None) -> None:
        self._payouts = dict(payouts or {})

    def build_bins(self, wheel: "Wheel") -> None:
        """Fill every bin of the wheel."""
        outcomes = {spot: self._outcome(spot) for spot in spots(wheel.kind)}
        for pocket in wheel.pockets:
            winners = (outcome for spot, outcome in outcomes.items() if pocket in spot.pockets)
            wheel.add_bin(Bin(pocket, winners))

    def _outcome(self, spot: Spot) -> Outcome:
        return Outcome(spot.name.capitalize(), self._payouts.get(spot.kind, spot.odds))


class Wheel(Chance):
    """A fair wheel, ready to spin. It has its own random source, and takes no locks."""

    def __init__(
        self,
        kind: str = "american",
        *,
        seed: int | None = None,
        rng: Random | None = None,
        builder: BinBuilder | None = None,
    ) -> None:
        #: ``"american"``, ``"european"`` or ``"triple zero"``.
        self.kind = choice(kind, "wheel", WHEELS)
        #: The names of the pockets, clockwise from 0.
        self.pockets = WHEELS[self.kind]
        super().__init__(seed, rng)
        self._bins = {pocket: Bin(pocket) for pocket in self.pockets}
        (builder or BinBuilder()).build_bins(self)

    @property
    def bins(self) -> tuple[Bin, ...]:
        """The bins, clockwise from 0."""
        return tuple(self._bins.values())

    def add_bin(self, bin: Bin) -> None:
        """Set the bin for its pocket."""
        self._bins[pocket_of(self.kind, bin.name)] = bin

    def get_bin(self, pocket: str | int) -> Bin:
        """The bin of this pocket: ``17``, ``"17"`` or ``"00"``."""
        return self._bins[pocket_of(self.kind, pocket)]

    def spin(self) -> Bin:
        """A bin at random."""
        return self._bins[self.pockets[self._rng.randrange(len(self.pockets))]]


def pocket_of(wheel: str, pocket: object) -> str:
    if str(pocket) not in WHEELS[wheel]:
        raise BadValue(f"the {wheel} wheel has no pocket {quote(pocket)}")
    return str(pocket)
