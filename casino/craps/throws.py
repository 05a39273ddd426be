"""A throw of two dice. Its class says what it does to the line, and so to the game."""

import warnings
from collections.abc import Hashable, Iterable
from numbers import Integral
from typing import Any, ClassVar, Self

from casino.core import BadValue, Outcome, RandomEvent, quote
from casino.craps.state import State

FACES = range(1, 7)
HARD_WAYS = (4, 6, 8, 10)


def face(die: object) -> int:
    """Check that a value is the face of a die, and return it as an ``int``."""
    if isinstance(die, bool) or not isinstance(die, Integral) or int(die) not in FACES:
        raise BadValue(f"a die shows a whole number from 1 to 6, not {quote(die)}")
    return int(die)


class Throw(RandomEvent):
    """Two faces, and the one-roll ``outcomes`` that they win.

    1-2 and 2-1 are equal, though ``d1`` and ``d2`` tell them apart.

    Each of the four subclasses gives a ``RuntimeWarning`` for a total that it never stands for,
    as in ``CrapsThrow(3, 4)``. A subclass of your own may have any total.

    :raises BadValue: If a face is not from 1 to 6.
    """

    #: The first die's face.
    d1: int
    #: The second die's face.
    d2: int
    #: Their sum.
    total: int
    #: Whether it is a paired 4, 6, 8 or 10.
    hard: bool

    #: What the dealer calls it on a come-out.
    come_out_call: ClassVar[str] = ""

    _how_to_ask = "use its .total, or its faces .d1 and .d2, or player.would_have_won(bet)"

    def __new__(cls, d1: int, d2: int, outcomes: Iterable[Outcome] = ()) -> Self:
        d1 = face(d1)
        d2 = face(d2)
        total = d1 + d2
        if cls in TOTALS and total not in TOTALS[cls]:
            warn_of_wrong_class(cls, d1, d2, class_of(total, crapless=False))
        hard = d1 == d2 and total in HARD_WAYS
        throw = super().__new__(cls, outcomes, total, f"{d1}-{d2}")
        # An event refuses assignment, so write to its dictionary of attributes.
        vars(throw).update(d1=d1, d2=d2, total=total, hard=hard)
        return throw

    def passes(self, point: int | None) -> bool | None:
        """What this throw does to a pass or come bet.

        :param point: The bet's point, or ``None`` if it is coming out.
        :returns: ``True`` if the bet wins, ``False`` if it loses, and ``None`` if it waits.
        """
        return None

    def next_state(self, state: State) -> State:
        """The game's state after this throw, given the ``state`` before it."""
        return State(state.point, after_seven=False, point_was_set=state.point_was_set)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"faces": [self.d1, self.d2], "total": self.total}

    def equality_key(self) -> Hashable:
        if self.d1 < self.d2:
            return self.d1, self.d2
        return self.d2, self.d1


class CrapsThrow(Throw):
    """A 2, 3 or 12: the line loses on a come-out."""

    come_out_call = "craps"

    def passes(self, point: int | None) -> bool | None:
        return False if point is None else None


class ElevenThrow(Throw):
    """An 11: the line wins on a come-out."""

    come_out_call = "yo eleven, the line wins"

    def passes(self, point: int | None) -> bool | None:
        return True if point is None else None


class NaturalThrow(Throw):
    """A 7: the line wins on a come-out. With a point on, it loses and the dice pass."""

    come_out_call = "natural, the line wins"

    def passes(self, point: int | None) -> bool | None:
        return point is None

    def next_state(self, state: State) -> State:
        if state.point is None:
            return State(None, after_seven=True, point_was_set=state.point_was_set)
        # A seven-out: the next shooter has set no point yet.
        return State(None, after_seven=True, point_was_set=False)


class PointThrow(Throw):
    """A number that can be a point: it sets the point, or makes it."""

    come_out_call = "the point is set"

    def passes(self, point: int | None) -> bool | None:
        return True if point == self.total else None

    def next_state(self, state: State) -> State:
        if self.passes(state.point):
            point = None
        elif state.point is None:
            point = self.total
        else:
            point = state.point
        return State(point, after_seven=False, point_was_set=True)


#: The totals that each class may stand for. At a crapless table, every total but 7 is a point.
TOTALS: dict[type[Throw], tuple[int, ...]] = {
    NaturalThrow: (7,),
    CrapsThrow: (2, 3, 12),
    ElevenThrow: (11,),
    PointThrow: (2, 3, 4, 5, 6, 8, 9, 10, 11, 12),
}


def class_of(total: int, crapless: bool) -> type[Throw]:
    """The class that says what this total does to the line."""
    if total in TOTALS[NaturalThrow]:
        return NaturalThrow
    if crapless:
        return PointThrow
    if total in TOTALS[CrapsThrow]:
        return CrapsThrow
    if total in TOTALS[ElevenThrow]:
        return ElevenThrow
    return PointThrow


def warn_of_wrong_class(given: type[Throw], d1: int, d2: int, right: type[Throw]) -> None:
    """Warn the caller's caller that a throw will do the wrong thing to the line."""
    warnings.warn(
        f"{given.__name__}({d1}, {d2}) does not settle the line as a total of {d1 + d2} should: "
        f"use {right.__name__}, or a subclass of your own for a house rule.",
        RuntimeWarning,
        stacklevel=3,
    )
