"""Who is at a table, and who has the dice."""

from typing import Any, Generic, Protocol, TypeVar

import attrs

from casino.core.errors import BadValue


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


@attrs.define(eq=False)
class Seats(Generic[OccupantT]):
    """The players at a table, in the order that the dice go round."""

    #: Each player's state and public ``Player`` object, by name.
    places: dict[str, tuple[OccupantT, Any]] = attrs.Factory(dict)
    #: The name of the player who has the dice.
    shooter: str | None = None

    def player_states(self) -> list[OccupantT]:
        """Free the seats of players who have gone, and return the states of the others."""
        # Move the dice first, while it is still known who stood next to a shooter who has gone.
        self._find_shooter()
        for occupant, _ in list(self.places.values()):
            paid_off = occupant.left and occupant.cashed_out and occupant.cash + occupant.held == 0
            if occupant.gone or paid_off:
                occupant.lose_seat()
                del self.places[occupant.name]
        return [occupant for occupant, _ in self.places.values()]

    def seat(self, occupant: OccupantT, player: Any) -> None:
        """Give the last seat to a player whose name is free."""
        self.places[occupant.name] = occupant, player

    def pass_dice(self) -> None:
        """Give the dice to the next player who has not left."""
        self._find_shooter()
        self.shooter = self._next_playing()

    def check_free(self, name: str) -> None:
        """Refuse a name that is taken, so that a namesake cannot get another player's chips."""
        # This frees the names of players who have gone.
        self.player_states()
        if name not in self.places:
            return
        occupant, _ = self.places[name]
        message = f"{name} is already at the table"
        if occupant.left:
            message += ", though she has left: let her rejoin(), or cash_out() once she is paid"
        raise BadValue(message)

    def take_back(self, occupant: OccupantT, player: Any) -> None:
        """Seat a player who had left: in the same seat, or last if that seat has been freed."""
        if occupant not in self.player_states():
            self.check_free(occupant.name)
            self.places[occupant.name] = occupant, player
            occupant.regain_seat()
        occupant.left = False
        occupant.gone = False
        occupant.cashed_out = False

    def in_strategy(self) -> bool:
        """Whether any player's strategy is running. If it fails, the whole turn is undone."""
        return any(occupant.in_strategy for occupant, _ in self.places.values())

    def _find_shooter(self) -> None:
        """Pass the dice on if nobody has them, or if the shooter has left."""
        if self.shooter is None or self.places[self.shooter][0].left:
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
