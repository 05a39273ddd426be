"""A random event: one roll or spin, seen as the set of outcomes that it makes win."""

from collections.abc import Hashable, Iterable
from numbers import Integral
from typing import Any, ClassVar, NoReturn, Self

from typing_extensions import TypeVar

from casino.core._notices import notify
from casino.core.errors import BadValue, quote
from casino.core.money import whole
from casino.core.outcome import Outcome


class RandomEvent(frozenset[Outcome]):
    """One roll or spin: the set of outcomes that win together. Immutable, and equal by value.

    >>> heads = Outcome("Heads", 1)
    >>> heads in RandomEvent([heads], name="heads")
    True

    :param outcomes: The outcomes that win when this event comes.
    :raises BadValue: If one is not an :class:`Outcome`, or ``event_id`` is no whole number from 0.
    """

    #: A number that outcomes may pay by, such as the total of the dice.
    event_id: int
    #: What tells events apart in reports. By default, the ``event_id``.
    name: str

    # The advice that ends a warning. A subclass names its own attributes here.
    _how_to_ask: ClassVar[str] = "use its .name, or player.would_have_won(bet)"

    def __new__(
        cls, outcomes: Iterable[Outcome] = (), event_id: int = 0, name: str | None = None
    ) -> Self:
        event = super().__new__(cls, outcomes)
        for outcome in event:
            if not isinstance(outcome, Outcome):
                raise BadValue(f"an event holds outcomes, not {quote(outcome)}")
        # __setattr__ refuses every change, so write to the instance's dict.
        vars(event).update(event_id=whole(event_id, "event_id"), name=name or str(event_id))
        return event

    def to_dict(self) -> dict[str, Any]:
        """The event, ready for ``json.dumps``."""
        return {"name": self.name, "event_id": self.event_id}

    def equality_key(self) -> Hashable:
        """What tells this event from another with the same outcomes: its id and its name."""
        return self.event_id, self.name

    def __eq__(self, other: object) -> bool:
        if type(other) is type(self):
            return self.equality_key() == other.equality_key() and frozenset.__eq__(self, other)
        if _could_name_an_event(other):
            notify(f"An event is never equal to a number or to text: {self._how_to_ask}.")
        return False

    def __contains__(self, outcome: object) -> bool:
        if _could_name_an_event(outcome):
            notify(
                "An event holds outcomes, so a name or a number is never in it: "
                f"{self._how_to_ask}."
            )
        return frozenset.__contains__(self, outcome)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.equality_key(), frozenset.__hash__(self)))

    def __bool__(self) -> bool:
        # An empty set is false, but an event with no outcomes, such as a 6, still happened.
        return True

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("an event cannot be changed")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (type(self), tuple(self)), vars(self)

    def __repr__(self) -> str:
        outcome_names = sorted(outcome.name for outcome in self)
        return f"<{type(self).__name__} {self.name}: {outcome_names}>"

    def __str__(self) -> str:
        return self.name


# The types of a game's state and of its events. Each is Any unless an annotation says otherwise.
StateT = TypeVar("StateT", default=Any)
EventT = TypeVar("EventT", bound=RandomEvent, default=Any)


def _could_name_an_event(value: object) -> bool:
    """Whether a value is like 17, "17" or (3, 4), which a user may mistake for an event.

    The values -1, "" and None do not count, since strategies use them for "no event yet".
    """
    if isinstance(value, Outcome | bool | None):
        return False
    if isinstance(value, tuple | list):
        return bool(value) and all(isinstance(each, Integral) for each in value)
    if isinstance(value, str):
        return bool(value)
    return isinstance(value, Integral) and int(value) >= 0


def _rebuild(kind: type[RandomEvent], outcomes: Iterable[Outcome]) -> RandomEvent:
    """Make an event for pickle and copy. It skips the constructor, whose arguments vary."""
    return frozenset.__new__(kind, outcomes)
