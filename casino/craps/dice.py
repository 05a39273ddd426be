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


class ThrowBuilder:
    """Makes the eight one-roll outcomes and the 36 throws.

    To change a house rule, override the method for its outcome, and keep the outcome's name.
    The horn has no method: it is made from the outcomes of 2, 3, 11 and 12.

    >>> from casino.core import Outcome
    >>> class Generous(craps.ThrowBuilder):
    ...     def any_7(self):
    ...         return Outcome("Any 7", 5)
    >>> print(craps.Game(builder=Generous()).describe("any 7"))
    Made at any time, for one roll. Wins on 7 at 5:1.
    """

    def number_2(self) -> Outcome:
        """The outcome of a bet on 2 ("aces").

        It pays 30:1, and must be named ``Number 2``.
        """
        return Outcome("Number 2", 30)

    def number_3(self) -> Outcome:
        """The outcome of a bet on 3 ("ace deuce").

        It pays 15:1, and must be named ``Number 3``.
        """
        return Outcome("Number 3", 15)

    def any_7(self) -> Outcome:
        """The outcome of a bet on 7 ("big red").

        It pays 4:1, and must be named ``Any 7``.
        """
        return Outcome("Any 7", 4)

    def number_11(self) -> Outcome:
        """The outcome of a bet on 11 ("yo").

        It pays 15:1, and must be named ``Number 11``.
        """
        return Outcome("Number 11", 15)

    def number_12(self) -> Outcome:
        """The outcome of a bet on 12 ("boxcars").

        It pays 30:1, and must be named ``Number 12``.
        """
        return Outcome("Number 12", 30)

    def any_craps(self) -> Outcome:
        """The outcome of a bet that 2, 3 or 12 comes next.

        It pays 7:1, and must be named ``Any Craps``.
        """
        return Outcome("Any Craps", 7)

    def field(self) -> Outcome:
        """The outcome of a bet that 2, 3, 4, 9, 10, 11 or 12 comes next.

        It pays 1:1, or 2:1 on a 2 or a 12, and must be named ``Field``. For other odds on those
        two, return an :class:`OutcomeField`, such as ``OutcomeField(twelve=3)``.
        """
        return OutcomeField()

    def build_throws(self, dice: "Dice") -> None:
        """Make all 36 throws, each holding the outcomes that it wins.

        :param dice: The dice to add them to. If they are crapless, every total but 7 is built as
            a :class:`PointThrow`.
        :raises BadValue: If one of the other methods does not return an outcome.
        """
        made = [self.number_2(), self.number_3(), self.number_11(), self.number_12()]
        checked: tuple[Outcome, ...] = list_of(made, "what a builder's methods return", Outcome)
        two, three, eleven, twelve = checked
        winning_totals = [
            (two, {2}),
            (three, {3}),
            (self.any_7(), {7}),
            (eleven, {11}),
            (twelve, {12}),
            (self.any_craps(), {2, 3, 12}),
            (horn_of(two, three, eleven, twelve), {2, 3, 11, 12}),
            (self.field(), {2, 3, 4, 9, 10, 11, 12}),
        ]
        for d1, d2 in product(FACES, FACES):
            total = d1 + d2
            outcomes = [outcome for outcome, totals in winning_totals if total in totals]
            throw_class = _throw_class(total, dice.crapless)
            dice.add_throw(throw_class(d1, d2, outcomes))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def _throw_class(total: int, crapless: bool) -> type[Throw]:
    """The class that says what this total does to the line."""
    if total == 7:
        return NaturalThrow
    if crapless:
        return PointThrow
    if total in (2, 3, 12):
        return CrapsThrow
    if total == 11:
        return ElevenThrow
    return PointThrow


def horn_of(two: Outcome, three: Outcome, eleven: Outcome, twelve: Outcome) -> OutcomeHorn:
    """The horn that pays the same as a quarter of the stake on each of these outcomes."""
    return OutcomeHorn(two=two.odds, three=three.odds, eleven=eleven.odds, twelve=twelve.odds)


class Dice(Randomizer[Throw]):
    """A pair of dice, ready to roll. They have their own random source, and take no locks.

    >>> Dice(seed=1).roll().total
    5

    :param seed: Starts a private stream, which gives the same rolls every time.
    :param rng: A source to use instead, such as ``random.SystemRandom()``.
    :param builder: What makes the throws.
    :param crapless: Whether 2, 3, 11 and 12 are to be built as points.
    :param game: A :class:`Game` whose throws and weights to take, in place of ``builder`` and
        ``crapless``.
    :raises BadValue: If arguments conflict, or the builder does not make all 36 throws.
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
        """All 36 throws, in order: 1-1, 1-2, and so on to 6-6."""
        return tuple(self._throws[faces] for faces in sorted(self._throws))

    def add_throw(self, throw: Throw) -> None:
        """Add a ``throw``, in place of any that has the same ``d1`` and ``d2``.

        :raises BadValue: If it is not a :class:`Throw`.
        """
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
        # A pickle from the first release holds the throws, but not the ways to draw them.
        if "_ways" not in state:
            self.load(self.throws)
