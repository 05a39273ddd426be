"""A live craps table."""

from typing import TypeAlias, cast

from casino import core
from casino.core import BadValue
from casino.craps.dice import Dice
from casino.craps.game import Game
from casino.craps.state import State
from casino.craps.throws import Throw, face

#: A :class:`casino.core.Player` at a craps table, for annotating a strategy.
Player: TypeAlias = core.Player[State, Throw, Game]


class Table(core.Table[State, Throw, Game]):
    """A :class:`casino.core.Table` with dice and a puck. The ``game`` defaults to ``Game()``."""

    game_class = Game
    randomizer_class = Dice

    @property
    def dice(self) -> Dice:
        """What this table throws: the game's throws, with its weights."""
        return cast(Dice, self.randomizer)

    @property
    def point(self) -> int | None:
        """The point, or ``None`` on a come-out."""
        return self.state.point

    def draw_event(self) -> Throw:
        return self.dice.roll()

    def roll(self, d1: int | None = None, d2: int | None = None) -> core.Report[State, Throw]:
        """Let the strategies bet, then throw the dice and settle the roll.

        >>> report = table.roll(2, 4)
        >>> table.point
        6

        :param d1: A face to play, rather than throwing.
        :param d2: The other face.
        :returns: What came, and what it did to every bet.
        :raises BadValue: Unless both faces are from 1 to 6, or neither is given.
        """
        if d1 is None and d2 is None:
            return self.play()
        if d1 is None or d2 is None:
            raise BadValue("give both dice, as in roll(3, 4), or neither")
        return self.play(f"{face(d1)}-{face(d2)}")
