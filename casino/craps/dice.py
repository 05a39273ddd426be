"""The dice, and the builder that makes their throws."""

import warnings
from inspect import signature
from itertools import product
from random import Random
from typing import Any, cast

from casino.core import BadValue, Game, Outcome, Randomizer, quote
from casino.craps.house_rules import HouseRules
from casino.craps.outcomes import OutcomeField, OutcomeHorn
from casino.craps.throws import FACES, TOTALS, Throw, class_of, face, warn_of_wrong_class

#: The name of each outcome that the bets need, and the builder's method that makes it.
OUTCOME_METHODS = {
    "Number 2": "number_2",
    "Number 3": "number_3",
    "Any 7": "any_7",
    "Number 11": "number_11",
    "Number 12": "number_12",
    "Any Craps": "any_craps",
    "Horn": "horn",
    "Field": "field",
}


class ThrowBuilder:
    """Makes the eight one-roll outcomes and the 36 throws.

    To change a house rule, override the method for its outcome, and keep the outcome's name.
    Give the builder to a :class:`Game`, which refuses any other name.

    >>> from casino.craps import Outcome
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

    def horn(self) -> Outcome:
        """The outcome of a bet that is split four ways, over 2, 3, 11 and 12.

        It pays as this builder's four numbers do, and must be named ``Horn``. For other odds,
        return an :class:`OutcomeHorn`, such as ``OutcomeHorn(two=33, twelve=33)``. That changes
        the horn alone: the world and the horn high bets are paid by their numbers.
        """
        return _horn_from_numbers(self)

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
        :raises BadValue: If one of the other methods does not return an outcome, or the dice are
            a table's and would no longer match its game.
        """
        winning_totals = [
            (_outcome_from(self, "number_2"), {2}),
            (_outcome_from(self, "number_3"), {3}),
            (_outcome_from(self, "any_7"), {7}),
            (_outcome_from(self, "number_11"), {11}),
            (_outcome_from(self, "number_12"), {12}),
            (_outcome_from(self, "any_craps"), {2, 3, 12}),
            (_horn_from(self), {2, 3, 11, 12}),
            (_outcome_from(self, "field"), {2, 3, 4, 9, 10, 11, 12}),
        ]
        for d1, d2 in product(FACES, FACES):
            total = d1 + d2
            outcomes = [outcome for outcome, totals in winning_totals if total in totals]
            throw_class = class_of(total, dice.crapless)
            dice.add_throw(throw_class(d1, d2, outcomes))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def _outcome_from(builder: ThrowBuilder, method: str) -> Outcome:
    """Call one of a builder's methods, and check that it returns an outcome."""
    outcome = getattr(builder, method)()
    if not isinstance(outcome, Outcome):
        raise BadValue(f"a builder's {method}() must return an Outcome, not {quote(outcome)}")
    return outcome


def _horn_from(builder: ThrowBuilder) -> Outcome:
    """The builder's horn.

    Earlier releases had no such method, so a subclass may use the name for something else: a
    value, a method with arguments, or one that gives no outcome. Its horn is then the usual one.
    """
    try:
        signature(builder.horn).bind()
    except TypeError:
        return _horn_from_numbers(builder)
    horn: object = builder.horn()
    if isinstance(horn, Outcome):
        return horn
    message = f"a builder's horn() must return an Outcome, not {quote(horn)}, so it is ignored"
    warnings.warn(message, RuntimeWarning, stacklevel=2)
    return _horn_from_numbers(builder)


def _horn_from_numbers(builder: ThrowBuilder) -> OutcomeHorn:
    return horn_of(builder.number_2(), builder.number_3(), builder.number_11(), builder.number_12())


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

        It gives a ``RuntimeWarning`` if the throw's class is for crapless dice and these are not,
        or the reverse.

        :raises BadValue: If it is not a :class:`Throw`, or these dice are a table's and the throw
            does not match its game's.
        """
        if not isinstance(throw, Throw):
            raise BadValue(f"dice hold throws, not {quote(throw)}")
        given = type(throw)
        right = class_of(throw.total, self.crapless)
        # A class that fits this total on no dice has had its warning, when the throw was made.
        if given is not right and throw.total in TOTALS.get(given, ()):
            warn_of_wrong_class(given, throw.d1, throw.d2, right)

        # Load first, so that a refusal leaves the dice as they were.
        throws = self._throws | {(throw.d1, throw.d2): throw}
        self.load([throws[faces] for faces in sorted(throws)])
        self._throws = throws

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
