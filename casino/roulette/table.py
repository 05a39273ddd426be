"""A live roulette table."""

from typing import TypeAlias, cast

from casino import core
from casino.roulette.game import Game
from casino.roulette.wheel import Bin, Wheel

#: A :class:`casino.core.Player` at a roulette table, for annotating a strategy.
Player: TypeAlias = core.Player[None, Bin, Game]


class Table(core.Table[None, Bin, Game]):
    """A :class:`casino.core.Table` with a wheel. The ``game`` defaults to ``Game()``."""

    game_class = Game
    randomizer_class = Wheel

    @property
    def wheel(self) -> Wheel:
        """What this table spins: the game's bins, with its weights."""
        return cast(Wheel, self.randomizer)

    def draw_event(self) -> Bin:
        return self.wheel.spin()

    def spin(self, pocket: str | int | None = None) -> core.Report[None, Bin]:
        """Let the strategies bet, then spin the wheel and settle the spin.

        >>> from casino import roulette
        >>> roulette.Table().spin(17).event.colour
        'black'

        :param pocket: A pocket to play, rather than spinning: ``17``, ``"17"`` or ``"00"``. Where
            the game has events of its own, the name of one.
        :returns: What came, and what it did to every bet.
        :raises BadValue: If this wheel has no such pocket.
        """
        if pocket is None:
            return self.play(None)
        return self.play(self.game.event(pocket))
