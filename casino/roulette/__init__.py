"""Roulette: the bins, the wheel, a house's rules and a table.

The files, in reading order:

- ``pockets``: the pockets of each wheel, and their colours.
- ``layout``: every spot that takes a chip, and the pockets that it covers.
- ``wheel``: the bins, their builder, and the wheel that holds them.
- ``house_rules``: what a bet may ask about the game that offers it.
- ``bets``: the rule of each bet on the layout.
- ``announced``: the bets that stand for several others, such as voisins.
- ``game``: one house's rules, which bring all of those together.
- ``pay_table``: reading and changing the odds that the bins hold.
- ``table``: a live table.
- ``spreads`` and ``nicknames``: what players call the bets.
- ``felt``: where each bet is printed on the cloth.
- ``strategies``: well-known ways of betting.
"""

from casino.core import BetRefused, Outcome
from casino.roulette import strategies
from casino.roulette.game import Game
from casino.roulette.table import Player, Table
from casino.roulette.wheel import Bin, BinBuilder, Wheel

__all__ = [
    "BetRefused",
    "Bin",
    "BinBuilder",
    "Game",
    "Outcome",
    "Player",
    "Table",
    "Wheel",
    "strategies",
]
