"""A live roulette table."""

from casino import core
from casino.roulette.game import Game


class Table(core.Table):
    """A :class:`casino.core.Table` with a wheel. The ``game`` defaults to ``Game()``."""

    _kind = Game
    _game: Game

    @property
    def game(self) -> Game:
        return self._game

    def spin(self, pocket: str | int | None = None) -> core.Report:
        """Spin the wheel, or play the pocket given: ``17``, ``"17"`` or ``"00"``."""
        return self.play(None if pocket is None else self.game.event(pocket))
