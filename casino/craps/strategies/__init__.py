"""The craps strategies that people ask about. Add them with ``+``.

``odds`` is a multiple of the flat bet, as in :class:`casino.craps.Game`: a number, or three for
4/10, 5/9 and 6/8, or ``"max"``. On the don't side it is the multiple to win. 0 is no odds, and
odds above the house's limit are held to it. Short of money, a multiple is taken in full or not at
all, while ``"max"`` takes what it can afford in whole units: amounts that are paid without
rounding, and are whole dollars if the flat bet is.

A strategy never changes. One that must remember something returns a changed copy from ``play``.

The files, in reading order:

- ``line``: pass and come bets, and their don't sides, with odds.
- ``numbers``: place bets, the field and any 7.
- ``press``: pressing place bets by a schedule.
- ``systems``: named systems, which combine those.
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
