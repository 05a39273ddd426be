"""The craps strategies that people ask about. Add them with ``+``.

``odds`` is a multiple of the flat bet, as in :class:`casino.craps.Game`: a number, or three for
4/10, 5/9 and 6/8, or ``"max"``. On the don't side it is the multiple to win. 0 is no odds, and
odds above the house's limit are held to it. Short of money, a multiple is taken in full or not at
all, while ``"max"`` takes what it can afford in whole units: amounts that are paid without
rounding, and are whole dollars if the flat bet is.
"""

from casino.craps.strategies.line import Come, DontCome, DontPass, PassLine
from casino.craps.strategies.numbers import Field, Place, PlaceLadder, SevenCounter
from casino.craps.strategies.press import Press
from casino.craps.strategies.systems import Hammerlock, IronCross, ThreePointDolly, ThreePointMolly

__all__ = [
    "Come",
    "DontCome",
    "DontPass",
    "Field",
    "Hammerlock",
    "IronCross",
    "PassLine",
    "Place",
    "PlaceLadder",
    "Press",
    "SevenCounter",
    "ThreePointDolly",
    "ThreePointMolly",
]
