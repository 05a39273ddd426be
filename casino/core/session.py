"""A visit to the casino: the money brought, and when to stop."""

from decimal import Decimal
from enum import StrEnum, auto
from typing import TYPE_CHECKING, NamedTuple

import attrs

from casino.core import options
from casino.core._compat.missing_fields import default_if_unset
from casino.core.errors import BadValue, CasinoError, quote
from casino.core.game import Game, coin_of, require_game, rulebook
from casino.core.money import Amount, as_decimal


class Stop(StrEnum):
    """Why a session ended."""

    #: The strategy left the table.
    LEFT = auto()
    #: She had nothing up, and could not pay for her next bet, or for any.
    SHORT = auto()
    #: Her equity reached the target.
    TARGET = auto()
    #: Her equity fell to the floor; or the floor is hard, and kept her from her next bet.
    FLOOR = auto()
    #: All the rolls or spins were played.
    EVENTS = auto()
    #: All the hands were played.
    HANDS = auto()
    #: Her equity fell ``trailing`` or more from its peak.
    TRAILING = auto()


#: The stops that are ruin, whatever is left.
RUIN = (Stop.SHORT, Stop.FLOOR)


def _floor(value: Amount | None) -> Decimal | None:
    return None if value is None else as_decimal(value, "floor")


@attrs.frozen(kw_only=True, repr=False, field_transformer=options.name_in_errors)
class Session:
    """A bankroll, and at least one of ``events``, ``hands``, ``target``, ``floor`` and
    ``trailing``.

    :raises BadValue: If there is no stop, the bankroll already meets one, ``hard_floor`` has no
        ``floor``, or ``finish_hand`` has no ``events``.
    """

    #: The money brought.
    bankroll: Decimal = attrs.field(converter=as_decimal)
    #: Stop after this many rolls or spins.
    events: int | None = attrs.field(default=None, converter=options.count_or_none)
    #: Stop after this many hands: shooters in craps, spins in roulette.
    hands: int | None = attrs.field(default=None, converter=options.count_or_none)
    #: Stop when equity is at or above this.
    target: Decimal | None = attrs.field(default=None, converter=options.limit)
    #: Stop when equity is at or below this.
    floor: Decimal | None = attrs.field(default=None, converter=_floor)
    #: Whether the money below the ``floor`` cannot be staked, so that no session ends below it.
    hard_floor: bool = attrs.field(default=False, converter=options.flag)
    #: Stop when equity is this far below its peak, or further.
    trailing: Decimal | None = attrs.field(default=None, converter=options.limit)
    #: Whether play goes on after ``events``, to the end of the hand.
    finish_hand: bool = attrs.field(default=False, converter=options.flag)
    #: Whether bets that are part-way play to their decision after the stop.
    run_out: bool = attrs.field(default=True, converter=options.flag)
    #: With no ``events``, a simulated session that would pass this many raises.
    max_events: int = attrs.field(default=1_000_000, converter=options.count)

    if not TYPE_CHECKING:
        __getattr__ = default_if_unset

    def __attrs_post_init__(self) -> None:
        if self.bankroll < 0:
            raise BadValue(f"bankroll must be 0 or more, not {self.bankroll:f}")
        if self.hard_floor and self.floor is None:
            raise BadValue("hard_floor needs a floor: the money that is not to be staked")
        if self.finish_hand and self.events is None:
            raise BadValue("finish_hand needs events: the count that runs on to the end of a hand")
        if (self.events, self.hands, self.target, self.floor, self.trailing) == (None,) * 5:
            raise BadValue(
                "a session needs at least one of events, hands, target and floor, or trailing"
            )
        if self.target is not None and self.target <= self.bankroll:
            raise BadValue(
                f"target ({self.target:f}) is a total, so it must be above "
                f"the bankroll ({self.bankroll:f})"
            )
        if self.floor is not None and not 0 <= self.floor < self.bankroll:
            raise BadValue(
                f"floor ({self.floor:f}) must be 0 or more, and below "
                f"the bankroll ({self.bankroll:f})"
            )

    def __repr__(self) -> str:
        settings = options.changed(self).items()
        return f"Session({', '.join(f'{name}={options.as_data(x)!r}' for name, x in settings)})"


class Stops(NamedTuple):
    """A session in one game's chips."""

    bankroll: int
    target: int | None
    floor: int | None
    events: int | None
    hands: int | None
    run_out: bool
    max_events: int
    #: To end with less than this, the cheapest bet, is ruin.
    broke: int
    trailing: int | None
    finish_hand: bool
    #: What she may not stake: the floor, if it is hard.
    reserve: int

    @classmethod
    def of(cls, game: Game, session: Session) -> "Stops":
        require_game(game)
        if not isinstance(session, Session):
            raise BadValue(f"session must be a Session, not {quote(session)}")
        chips = coin_of(game).chips
        return cls(
            chips(session.bankroll, "bankroll"),
            None if session.target is None else chips(session.target, "target"),
            None if session.floor is None else chips(session.floor, "floor"),
            session.events,
            session.hands,
            session.run_out,
            session.max_events,
            rulebook(game).cheapest,
            None if session.trailing is None else chips(session.trailing, "trailing"),
            session.finish_hand,
            chips(session.floor, "floor") if session.hard_floor else 0,
        )

    @property
    def least_to_play(self) -> int:
        """With less, and nothing up, she is short. One who brought nothing came to watch."""
        return self.broke if self.bankroll else 0

    @property
    def only_counts_events(self) -> bool:
        return (self.target, self.floor, self.trailing, self.hands) == (None,) * 4

    @property
    def terms(self) -> tuple[bool, int, int]:
        """All of the session that bears on a play. The rest only says when to stop."""
        return self.run_out, self.reserve, self.least_to_play

    def reached(
        self, equity: int, peak: int, events: int, hands: int, hand_ended: bool
    ) -> Stop | None:
        """The first stop that holds after an event."""
        if self.target is not None and equity >= self.target:
            return Stop.TARGET
        if self.floor is not None and equity <= self.floor:
            return Stop.FLOOR
        if self.trailing is not None and peak - equity >= self.trailing:
            return Stop.TRAILING
        if self.events and events >= self.events and (hand_ended or not self.finish_hand):
            return Stop.EVENTS
        return Stop.HANDS if hands == self.hands else None

    def room_after(self, events: int, *, stopped: bool) -> int:
        """How many more events there may be. If none, the session should be over long ago."""
        # The last hand and the run-out may each take this long.
        grace = max(self.max_events, 10_000)
        most = (self.events or self.max_events) + grace * (self.finish_hand + stopped)
        if events < most:
            return most - events
        if stopped:
            raise CasinoError(f"a run-out has not ended after {events:,} events: use run_out=False")
        if self.finish_hand:
            raise CasinoError(
                f"the last hand has not ended after {events:,} events: use finish_hand=False"
            )
        raise CasinoError(
            f"a session has not ended after {events:,} events: "
            "give it events=, or a larger max_events="
        )
