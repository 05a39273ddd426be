"""The wheel, its bins, and the builder that fills them."""

import warnings
from collections.abc import Iterable, Mapping
from random import Random
from typing import TYPE_CHECKING, Any, Self, cast

from casino.core import BadValue, Game, Outcome, RandomEvent, Randomizer, quote
from casino.core.options import choice
from casino.roulette.house_rules import HouseRules
from casino.roulette.layout import Spot, spots
from casino.roulette.pockets import EVENT_IDS, WHEELS, Place, colour, place_of

_POCKETS = {event_id: pocket for pocket, event_id in EVENT_IDS.items()}


class Bin(RandomEvent):
    """One ``pocket``, and the ``outcomes`` that win when the ball lands in it.

    Its ``name`` is the pocket's. Its ``event_id`` is the number, or 37 and 38 for 00 and 000.

    :raises BadValue: If no wheel has such a pocket.
    """

    #: The pocket's number, from 0 to 36; or ``None`` for 00 and 000.
    number: int | None
    #: 1 for the numbers up to 12, 2 up to 24, and 3 up to 36; or ``None`` for any zero.
    dozen: int | None
    #: 1, 2 or 3, for the column that starts with that number; or ``None`` for any zero.
    column: int | None

    _how_to_ask = 'use its .name, such as "17", or its .colour, or player.would_have_won(bet)'

    def __new__(cls, pocket: str | int, outcomes: Iterable[Outcome] = ()) -> Self:
        name = str(pocket)
        if name not in EVENT_IDS:
            raise BadValue(f"no wheel has a pocket {quote(pocket)}")
        return super().__new__(cls, outcomes, EVENT_IDS[name], name)

    @property
    def colour(self) -> str:
        """``"red"``, ``"black"`` or ``"green"``."""
        # Go by the id where possible, since a subclass may have more in its name than the pocket.
        return colour(_POCKETS.get(self.event_id, self.name))

    # A property would override a value that a subclass stores under the same name. This does not.
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name in Place._fields:
                return getattr(place_of(self.event_id), name)
            return super().__getattribute__(name)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"colour": self.colour}


class BinBuilder:
    """Puts each layout bet's outcome in the bins that it covers.

    >>> from casino.roulette import BinBuilder, Wheel
    >>> wheel = Wheel(builder=BinBuilder({"straight": 34}))
    >>> print(wheel.get_outcome("straight 17"))
    Straight 17 (34:1)

    :param payouts: Other odds for whole kinds of bet, such as ``{"straight": 34}``. For any other
        rule, override :meth:`make_outcome`. A kind that no wheel has gives a ``RuntimeWarning``.
    """

    def __init__(self, payouts: Mapping[str, Any] | None = None) -> None:
        self._payouts = dict(payouts or {})
        for kind in self._payouts:
            if kind not in _kinds_of_bet():
                kinds = ", ".join(sorted(_kinds_of_bet()))
                message = f"BinBuilder ignores the payout for {quote(kind)}. The kinds are {kinds}."
                warnings.warn(message, RuntimeWarning, stacklevel=2)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        if not self._payouts:
            return f"{type(self).__name__}()"
        return f"{type(self).__name__}({self._payouts})"

    def make_outcome(self, name: str, odds: Any) -> Outcome:
        """Make the outcome of one bet on the layout. Override this to change what a bet pays.

        >>> from casino.roulette import BinBuilder, Wheel
        >>> class LuckySeven(BinBuilder):
        ...     def make_outcome(self, name, odds):
        ...         if name == "Straight 7":
        ...             odds = 36
        ...         return super().make_outcome(name, odds)
        >>> print(Wheel(builder=LuckySeven()).get_outcome("straight 7"))
        Straight 7 (36:1)

        :param name: The bet's name with a capital, such as ``"Straight 17"``, ``"Split 17-20"``,
            ``"Dozen 1"`` or ``"Red"``.
        :param odds: What the bet pays to one: the usual odds, or those in ``payouts``.
        :returns: An outcome, which must have that name. A :class:`Game` refuses any other.
        """
        return Outcome(name, odds)

    def build_bins(self, wheel: "Wheel") -> None:
        """Make a bin for each pocket, holding the outcome of every bet that covers the pocket.

        It calls :meth:`make_outcome` once for each bet, so the bins share their outcomes.

        :param wheel: The wheel to add the bins to. Its kind decides the pockets and the bets.
        :raises BadValue: If :meth:`make_outcome` does not return an outcome, or the wheel is a
            table's and would no longer match its game.
        """
        outcomes = {spot: self._outcome(spot) for spot in spots(wheel.kind)}
        for pocket in wheel.pockets:
            winners = [outcome for spot, outcome in outcomes.items() if pocket in spot.pockets]
            wheel.add_bin(Bin(pocket, winners))

    def _outcome(self, spot: Spot) -> Outcome:
        odds = self._payouts.get(spot.kind, spot.odds)
        name = spot.name.capitalize()
        outcome = self.make_outcome(name, odds)
        if not isinstance(outcome, Outcome):
            raise BadValue(
                f"a builder's make_outcome() must return an Outcome for {name!r}, "
                f"not {quote(outcome)}"
            )
        return outcome


def _kinds_of_bet() -> set[str]:
    """The lines of the pay table, on any wheel."""
    return {spot.kind for wheel in WHEELS for spot in spots(wheel)}


class Wheel(Randomizer[Bin]):
    """A wheel, ready to spin. It has its own random source, and takes no locks.

    :param kind: ``"american"``, ``"european"`` or ``"triple zero"``.
    :param seed: Starts a private stream, which gives the same spins every time.
    :param rng: A source to use instead, such as ``random.SystemRandom()``.
    :param builder: What fills the bins.
    :param game: A :class:`Game` whose wheel, bins and weights to take, in place of ``kind`` and
        ``builder``.
    :raises BadValue: If arguments conflict, or there is no such kind of wheel.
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
        if builder and not _can_build_bins(builder):
            raise BadValue(f"builder must be an instance of BinBuilder, not {quote(builder)}")
        if game is not None and builder is not None:
            raise BadValue("give game= or builder=, not both")
        super().__init__(cast(Game | None, game), seed=seed, rng=rng)
        #: ``"american"``, ``"european"`` or ``"triple zero"``.
        self.kind: str = choice(kind, "wheel", WHEELS) if game is None else game.wheel
        #: The names of the pockets, clockwise from 0.
        self.pockets: tuple[str, ...] = WHEELS[self.kind]
        if game is not None:
            self._bins = {bin.name: bin for bin in self.ways}
        else:
            # Start with empty bins, so that they stay in the wheel's order as they are filled.
            self._bins = {pocket: Bin(pocket) for pocket in self.pockets}
            self.load(self.bins)
            (builder or BinBuilder()).build_bins(self)

    @property
    def bins(self) -> tuple[Bin, ...]:
        """The bins, clockwise from 0."""
        return tuple(self._bins.values())

    def add_bin(self, bin: Bin) -> None:
        """Add a ``bin``, in place of the one that its pocket has.

        :raises BadValue: If this wheel has no such pocket, or is a table's and the bin does not
            match its game's.
        """
        # Load first, so that a refusal leaves the wheel as it was.
        bins = self._bins | {pocket_of(self.kind, bin.name): bin}
        self.load(tuple(bins.values()))
        self._bins = bins

    def get_bin(self, pocket: str | int) -> Bin:
        """The bin of this ``pocket``: ``17``, ``"17"`` or ``"00"``.

        :raises BadValue: If this wheel has no such pocket.
        """
        if str(pocket) not in self._bins:
            # This raises if the wheel lacks the pocket. If not, the game has left the pocket out.
            name = pocket_of(self.kind, pocket)
            raise BadValue(f"no spin of this game is called {name!r}")
        return self._bins[str(pocket)]

    def get_outcome(self, name: str) -> Outcome:
        """The outcome of this ``name``, in any case, as the bins hold it.

        >>> print(Wheel().get_outcome("black"))
        Black (1:1)

        :raises BadValue: If no bin holds one.
        """
        outcomes = {outcome.name: outcome for bin in self.bins for outcome in bin}
        return outcomes[choice(name, "outcome", sorted(outcomes))]

    def spin(self) -> Bin:
        """A bin at random."""
        return self.draw()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        # A pickle from the first release holds the bins, but not the ways to draw them.
        if "_ways" not in state:
            self.load(self.bins)


def _can_build_bins(builder: object) -> bool:
    """Any object with the method will do, but a class given in place of an instance will not."""
    return hasattr(builder, "build_bins") and not isinstance(builder, type)


def pocket_of(wheel: str, pocket: object) -> str:
    """Check that a kind of wheel has this pocket, and return the pocket's name."""
    if str(pocket) not in WHEELS[wheel]:
        raise BadValue(f"the {wheel} wheel has no pocket {quote(pocket)}")
    return str(pocket)
