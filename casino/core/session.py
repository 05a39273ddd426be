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
    #: The player had nothing up, and could not pay for the next bet, or for any bet.
    SHORT = auto()
    #: The player's equity reached the target.
    TARGET = auto()
    #: The player's equity fell to the floor; or a hard floor kept the player from the next bet.
    FLOOR = auto()
    #: All the rolls or spins were played.
    EVENTS = auto()
    #: All the hands were played.
    HANDS = auto()
    #: The player's equity fell ``trailing`` or more from its peak.
    TRAILING = auto()


#: The stops that count as ruin, however much money is left.
RUIN = (Stop.SHORT, Stop.FLOOR)


def _floor(value: Amount | None) -> Decimal | None:
    return None if value is None else as_decimal(value, "floor")


@attrs.frozen(kw_only=True, repr=False, field_transformer=options.name_in_errors)
class Session:
    """One visit to a table: a bankroll, and when to stop.

    Give at least one of ``events``, ``hands``, ``target``, ``floor`` and ``trailing``. Equity is
    all that the player has, in hand and on the layout.

    >>> Session(bankroll=200, events=100, target=300)
    Session(bankroll=200, events=100, target=300)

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
    #: With no ``events``, it is an error for a simulated session to last longer than this.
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
        stops = (self.events, self.hands, self.target, self.floor, self.trailing)
        if all(stop is None for stop in stops):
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
        settings = options.changed(self)
        shown = [f"{name}={options.as_data(value)!r}" for name, value in settings.items()]
        return f"Session({', '.join(shown)})"


class Stops(NamedTuple):
    """A :class:`Session` with its amounts in one game's chips, as the engines use it."""

    bankroll: int
    target: int | None
    floor: int | None
    events: int | None
    hands: int | None
    run_out: bool
    max_events: int
    #: The cost of the cheapest bet. To end with less is ruin.
    broke: int
    trailing: int | None
    finish_hand: bool
    #: What the player may not stake: the floor, if it is hard.
    reserve: int

    @classmethod
    def of(cls, game: Game, session: Session) -> "Stops":
        """Convert a session to a game's chips, checking both."""
        require_game(game)
        if not isinstance(session, Session):
            raise BadValue(f"session must be a Session, not {quote(session)}")
        coin = coin_of(game)

        def chips_or_none(amount: Decimal | None, what: str) -> int | None:
            return None if amount is None else coin.chips(amount, what)

        return cls(
            bankroll=coin.chips(session.bankroll, "bankroll"),
            target=chips_or_none(session.target, "target"),
            floor=chips_or_none(session.floor, "floor"),
            events=session.events,
            hands=session.hands,
            run_out=session.run_out,
            max_events=session.max_events,
            broke=rulebook(game).cheapest,
            trailing=chips_or_none(session.trailing, "trailing"),
            finish_hand=session.finish_hand,
            reserve=coin.chips(session.floor, "floor") if session.hard_floor else 0,
        )

    @property
    def least_to_play(self) -> int:
        """A player who has less than this, and nothing up, is short.

        A player who brought nothing came to watch, and so is never short.
        """
        return self.broke if self.bankroll else 0

    @property
    def only_counts_events(self) -> bool:
        """Whether the count of events is the only stop."""
        other_stops = (self.target, self.floor, self.trailing, self.hands)
        return other_stops == (None, None, None, None)

    @property
    def terms(self) -> tuple[bool, int, int]:
        """The settings that can affect how an event is played. The rest only say when to stop."""
        return self.run_out, self.reserve, self.least_to_play

    def reached(
        self, equity: int, peak: int, events: int, hands: int, hand_ended: bool
    ) -> Stop | None:
        """The first stop that holds after an event, or ``None`` if play goes on."""
        if self.target is not None and equity >= self.target:
            return Stop.TARGET
        if self.floor is not None and equity <= self.floor:
            return Stop.FLOOR
        if self.trailing is not None and peak - equity >= self.trailing:
            return Stop.TRAILING
        if self.events and events >= self.events and (hand_ended or not self.finish_hand):
            return Stop.EVENTS
        if hands == self.hands:
            return Stop.HANDS
        return None

    def room_after(self, events: int, *, stopped: bool) -> int:
        """How many more events a session may have before it counts as endless.

        :param events: How many it has had.
        :param stopped: Whether it has stopped, and only its last bets are playing on.
        :raises CasinoError: If it may have no more.
        """
        most = self.events or self.max_events
        # The last hand and the run-out may each take this long.
        allowance = max(self.max_events, 10_000)
        if self.finish_hand:
            most += allowance
        if stopped:
            most += allowance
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
