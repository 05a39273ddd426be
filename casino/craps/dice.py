"""The dice, and the builder that makes their throws."""

from itertools import product
from random import Random
from typing import Any, cast

from casino.core import BadValue, Game, Outcome, Randomizer, quote
from casino.core.options import list_of
from casino.craps.house_rules import HouseRules
from casino.craps.outcomes import OutcomeField, OutcomeHorn
from casino.craps.throws import (
    FACES,
    CrapsThrow,
    ElevenThrow,
    NaturalThrow,
    PointThrow,
    Throw,
    face,
)

_CLASSES = {2: CrapsThrow, 3: CrapsThrow, 7: NaturalThrow, 11: ElevenThrow, 12: CrapsThrow}


class ThrowBuilder:
    """Makes the eight one-roll outcomes and the 36 throws.

    To change a house rule, override the method for its outcome, and keep the outcome's name.
    """

    def number_2(self) -> Outcome:
        """Aces."""
        return Outcome("Number 2", 30)

    def number_3(self) -> Outcome:
        """Ace deuce."""
        return Outcome("Number 3", 15)

    def any_7(self) -> Outcome:
        """Big red."""
        return Outcome("Any 7", 4)

    def number_11(self) -> Outcome:
        """Yo."""
        return Outcome("Number 11", 15)

    def number_12(self) -> Outcome:
        """Boxcars."""
        return Outcome("Number 12", 30)

    def any_craps(self) -> Outcome:
        """A 2, 3 or 12."""
        return Outcome("Any Craps", 7)

    def field(self) -> Outcome:
        """A 2, 3, 4, 9, 10, 11 or 12."""
        return OutcomeField()

    def build_throws(self, dice: "Dice") -> None:
        """Fill the ``dice`` with all 36 throws."""
        hooks = self.number_2, self.number_3, self.number_11, self.number_12
        numbers: tuple[Outcome, ...] = list_of(
            [hook() for hook in hooks], "what a builder's methods return", Outcome
        )
        two, three, eleven, twelve = numbers
        winners = [
            (two, {2}),
            (three, {3}),
            (self.any_7(), {7}),
            (eleven, {11}),
            (twelve, {12}),
            (self.any_craps(), {2, 3, 12}),
            (horn_of(*numbers), {2, 3, 11, 12}),
            (self.field(), {2, 3, 4, 9, 10, 11, 12}),
        ]
        classes = {7: NaturalThrow} if dice.crapless else _CLASSES
        for d1, d2 in product(FACES, FACES):
            outcomes = [outcome for outcome, totals in winners if d1 + d2 in totals]
            dice.add_throw(classes.get(d1 + d2, PointThrow)(d1, d2, outcomes))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def horn_of(two: Outcome, three: Outcome, eleven: Outcome, twelve: Outcome) -> OutcomeHorn:
    return OutcomeHorn(two=two.odds, three=three.odds, eleven=eleven.odds, twelve=twelve.odds)


class Dice(Randomizer[Throw]):
    """A pair of dice, ready to roll. They have their own random source, and take no locks.

    >>> Dice(seed=1).roll().total
    5

    :param seed: Starts a private stream, which gives the same rolls every time.
    :param rng: A source to use instead, such as ``random.SystemRandom()``.
    :param builder: What makes the throws.
    :param crapless: Whether 2, 3, 11 and 12 are to be built as points.
    :param game: A house whose throws and weights to take, in place of those two.
    """

    def __init__(
        self,
        seed: int | None = None,
        *,
        rng: Random | None = None,
        builder: ThrowBuilder | None = None,
        crapless: bool = False,
        game: HouseRules | None = None,
    ) -> None:
        if not isinstance(builder, ThrowBuilder | None):
            raise BadValue(f"builder must be an instance of ThrowBuilder, not {quote(builder)}")
        if game is not None and (builder is not None or crapless):
            raise BadValue("give game=, or builder= and crapless=, not both")
        super().__init__(cast(Game | None, game), seed=seed, rng=rng)
        #: Whether 2, 3, 11 and 12 are points.
        self.crapless: bool = crapless if game is None else game.crapless
        self._throws = {(throw.d1, throw.d2): throw for throw in self.ways}
        if game is None:
            (builder or ThrowBuilder()).build_throws(self)
            if len(self._throws) != 36:
                raise BadValue(f"{builder!r} made {len(self._throws)} throws, not all 36")

    @property
    def throws(self) -> tuple[Throw, ...]:
        """All 36, from 1-1, 1-2 to 6-6."""
        return tuple(self._throws[faces] for faces in sorted(self._throws))

    def add_throw(self, throw: Throw) -> None:
        """Make this the ``throw`` for its pair of faces."""
        if not isinstance(throw, Throw):
            raise BadValue(f"dice hold throws, not {quote(throw)}")
        self._throws[throw.d1, throw.d2] = throw
        self.load(self.throws)

    def get_throw(self, d1: int, d2: int) -> Throw:
        """The throw with the faces ``d1`` and ``d2``.

        :raises BadValue: If either is not from 1 to 6.
        """
        return self._throws[face(d1), face(d2)]

    def roll(self) -> Throw:
        """A throw at random."""
        return self.draw()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_ways" not in state:
            self.load(self.throws)
