"""Who is at a table, and who has the dice."""

from collections.abc import Iterable
from typing import Any, Generic, Protocol, TypeVar

import attrs

from casino.core._names import appearance
from casino.core.errors import BadValue

#: How many seats have a number. Nobody could tell more colours of chips apart, and with a limit
#: it takes no longer to seat a player at a crowded table.
NUMBERED_SEATS = 32


class Occupant(Protocol):
    """What the seats need to know about a player. ``PlayerState`` explains each member."""

    name: str
    cash: int
    held: int
    left: bool
    gone: bool
    cashed_out: bool
    in_strategy: bool

    def lose_seat(self) -> None: ...
    def regain_seat(self) -> None: ...


OccupantT = TypeVar("OccupantT", bound=Occupant)


@attrs.define(eq=False, getstate_setstate=False)
class Seats(Generic[OccupantT]):
    """The players at a table, in the order that the dice go round."""

    #: Each player's state and public ``Player`` object, by name.
    places: dict[str, tuple[OccupantT, Any]] = attrs.Factory(dict)
    #: The name of the player who has the dice.
    shooter: str | None = None
    #: The players' seat numbers, by name. They decide the colours of chips, and nothing else.
    numbers: dict[str, int] = attrs.Factory(dict)
    #: The player whose strategy was the last to start.
    last_to_play: OccupantT | None = attrs.field(default=None, init=False)
    #: The names in ``places``, by how they look. It is ``None`` until it is first needed.
    _by_appearance: dict[str, list[str]] | None = attrs.field(default=None, init=False)

    def player_states(self) -> list[OccupantT]:
        """Free the seats of players who have gone, and return the states of the others."""
        # Move the dice first, while it is still known who stood next to a shooter who has gone.
        self._find_shooter()
        for occupant, _ in list(self.places.values()):
            self._free_if_gone(occupant)
        return [occupant for occupant, _ in self.places.values()]

    def seat(self, occupant: OccupantT, player: Any) -> None:
        """Give the last seat to a player whose name is free."""
        self.places[occupant.name] = occupant, player
        if self._by_appearance is not None:
            self._by_appearance.setdefault(appearance(occupant.name), []).append(occupant.name)

    def give_number(self, name: str) -> None:
        """Give a player who has just sat down the lowest seat number that is free, if any is."""
        # The seat of a player who has gone is freed only when next looked at, so test each holder.
        self.numbers = {
            holder: number
            for holder, number in self.numbers.items()
            if not _has_gone(self.places[holder][0])
        }
        free = set(range(NUMBERED_SEATS)) - set(self.numbers.values())
        if free:
            self.numbers[name] = min(free)

    def lookalike(self, name: str) -> str | None:
        """The name of a seated player that a reader could not tell from this one, if any."""
        if self._by_appearance is None:
            self._by_appearance = {}
            for seated in self.places:
                self._by_appearance.setdefault(appearance(seated), []).append(seated)
        for seated in self._by_appearance.get(appearance(name), ()):
            occupant, _ = self.places[seated]
            if not _has_gone(occupant):
                return seated
        return None

    def pass_dice(self) -> None:
        """Give the dice to the next player who has not left."""
        self._find_shooter()
        self.shooter = self._next_playing()

    def check_free(self, name: str) -> None:
        """Refuse a name that is taken, so that a namesake cannot get another player's chips."""
        self._bring_up_to_date(name)
        if name not in self.places:
            return
        occupant, _ = self.places[name]
        message = f"{name} is already at the table"
        if occupant.left:
            message += ", though she has left: let her rejoin(), or cash_out() once she is paid"
        raise BadValue(message)

    def take_back(self, occupant: OccupantT, player: Any) -> None:
        """Seat a player who had left: in the same seat, or last if that seat has been freed."""
        self._bring_up_to_date(occupant.name)
        seated, _ = self.places.get(occupant.name, (None, None))
        if seated is not occupant:
            self.check_free(occupant.name)
            self.seat(occupant, player)
            self.give_number(occupant.name)
            occupant.regain_seat()
        occupant.left = False
        occupant.gone = False
        occupant.cashed_out = False

    def in_strategy(self) -> bool:
        """Whether any player's strategy is running. If it fails, the whole turn is undone."""
        return self.last_to_play is not None and self.last_to_play.in_strategy

    def __getstate__(self) -> dict[str, Any]:
        return {"places": self.places, "shooter": self.shooter, "numbers": self.numbers}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        Seats.__init__(self, **fields)
        if "numbers" not in fields:
            self.numbers = numbered_in_order(self.places)

    def _bring_up_to_date(self, name: str) -> None:
        """Free this name if its player has gone. Other seats are visited only to move the dice."""
        if self._needs_shooter():
            self.player_states()
        elif name in self.places:
            occupant, _ = self.places[name]
            self._free_if_gone(occupant)

    def _free_if_gone(self, occupant: OccupantT) -> None:
        if _has_gone(occupant):
            occupant.lose_seat()
            del self.places[occupant.name]
            self.numbers.pop(occupant.name, None)
            if self._by_appearance is not None:
                looks = appearance(occupant.name)
                self._by_appearance[looks].remove(occupant.name)
                if not self._by_appearance[looks]:
                    del self._by_appearance[looks]

    def _needs_shooter(self) -> bool:
        """Whether nobody has the dice, or the shooter has left."""
        return self.shooter is None or self.places[self.shooter][0].left

    def _find_shooter(self) -> None:
        if self._needs_shooter():
            self.shooter = self._next_playing()

    def _next_playing(self) -> str | None:
        """The first player after the shooter who has not left. A lone shooter keeps the dice."""
        names = list(self.places)
        start = 0 if self.shooter is None else names.index(self.shooter) + 1
        for name in names[start:] + names[:start]:
            occupant, _ = self.places[name]
            if not occupant.left:
                return name
        return None


def numbered_in_order(names: Iterable[str]) -> dict[str, int]:
    """Seat numbers for the players in an earlier release's pickle, which has none."""
    return dict(zip(names, range(NUMBERED_SEATS), strict=False))


def _has_gone(occupant: Occupant) -> bool:
    """Whether a player has no more need of a seat."""
    paid_off = occupant.left and occupant.cashed_out and occupant.cash + occupant.held == 0
    return occupant.gone or paid_off
