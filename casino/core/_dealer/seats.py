"""Who is at a table, and who has the dice."""

from typing import TYPE_CHECKING, Any

import attrs

from casino.core.errors import BadValue

if TYPE_CHECKING:
    from casino.core._dealer.state import PlayerState


@attrs.define(eq=False)
class Seats:
    """The players, in the order that the dice go round."""

    #: Each one's rail and her ``Player``, by name.
    places: dict[str, tuple["PlayerState", Any]] = attrs.Factory(dict)
    #: The name of the one who has the dice.
    shooter: str | None = None

    def player_states(self) -> list["PlayerState"]:
        """The rails of those who are still here, once those who have gone are forgotten."""
        # The dice go first, while it is still known who stood next to her.
        self._find_shooter()
        for player_state, _ in list(self.places.values()):
            if player_state.gone or (
                player_state.left
                and player_state.cashed_out
                and not player_state.cash + player_state.held
            ):
                player_state.gone_at = player_state.table_state.number
                del self.places[player_state.name]
        return [player_state for player_state, _ in self.places.values()]

    def pass_dice(self) -> None:
        self._find_shooter()
        self.shooter = self._next_playing()

    def check_free(self, name: str) -> None:
        """Refuse a name that is taken. A namesake must not come by another's chips."""
        self.player_states()
        if name in self.places:
            message = f"{name} is already at the table"
            if self.places[name][0].left:
                message += ", though she has left: let her rejoin(), or cash_out() once she is paid"
            raise BadValue(message)

    def take_back(self, player_state: "PlayerState", player: Any) -> None:
        """Seat one who has left: where she was, or last if she had gone."""
        if player_state not in self.player_states():
            self.check_free(player_state.name)
            self.places[player_state.name] = player_state, player
            if player_state.gone_at != player_state.table_state.number:
                # What she remembers is no longer the last event.
                player_state.collect(player_state.wagers, [], [])
        player_state.left = player_state.gone = player_state.cashed_out = False

    def in_strategy(self) -> bool:
        """Whether anyone's strategy is playing, so that a failed roll may yet put all back."""
        return any(player_state.in_strategy for player_state, _ in self.places.values())

    def _find_shooter(self) -> None:
        if self.shooter is None or self.places[self.shooter][0].left:
            self.shooter = self._next_playing()

    def _next_playing(self) -> str | None:
        """The first after the shooter who has not left: the shooter herself, if she is alone."""
        names = list(self.places)
        start = 0 if self.shooter is None else names.index(self.shooter) + 1
        playing = (name for name in names[start:] + names[:start] if not self.places[name][0].left)
        return next(playing, None)
