"""A live craps table."""

from casino import core
from casino.core.errors import BadValue
from casino.craps.game import Game
from casino.craps.throws import face


class Table(core.Table):
    """A :class:`casino.core.Table` with dice and a puck. The ``game`` defaults to ``Game()``."""

    _kind = Game
    _game: Game

    @property
    def game(self) -> Game:
        return self._game

    @property
    def point(self) -> int | None:
        """The point, or ``None`` on a come-out."""
        point: int | None = self.state.point
        return point

    def roll(self, d1: int | None = None, d2: int | None = None) -> core.Report:
        """Throw the dice, or play the two faces given."""
        if d1 is None and d2 is None:
            return self.play()
        if d1 is None or d2 is None:
            raise BadValue("give both dice, as in roll(3, 4), or neither")
        return self.play(f"{face(d1)}-{face(d2)}")
