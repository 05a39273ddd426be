"""Craps: the throws, the dice, a house's rules and a table.

The files, in reading order:

- ``rounds``: the pass line alone, as a small program.
- ``state``: what the table remembers between rolls.
- ``throws``: a throw of two dice, and what it does to the line.
- ``outcomes``: the field and the horn, whose odds depend on the throw.
- ``dice``: the dice, and the builder of their 36 throws.
- ``house_rules``: what a bet may ask about the game that offers it.
- ``pay_table``: the standard odds of the bets.
- ``bets/``: the rule of every bet.
- ``game``: one house's rules, which bring all of those together.
- ``options``: checking the options of a game.
- ``one_roll_odds``: reading and changing the odds that the throws hold.
- ``table``: a live table.
- ``spreads`` and ``nicknames``: what players call the bets.
- ``calls``: what the stickman says.
- ``felt``: where each bet is printed on the cloth.
- ``strategies/``: well-known ways of betting.
"""

from casino.core import BetRefused, Outcome
from casino.craps import strategies
from casino.craps.bets.side import SideBet
from casino.craps.dice import Dice, ThrowBuilder
from casino.craps.game import Game
from casino.craps.outcomes import OutcomeField, OutcomeHorn
from casino.craps.state import State
from casino.craps.table import Player, Table
from casino.craps.throws import CrapsThrow, ElevenThrow, NaturalThrow, PointThrow, Throw

__all__ = [
    "BetRefused",
    "CrapsThrow",
    "Dice",
    "ElevenThrow",
    "Game",
    "NaturalThrow",
    "Outcome",
    "OutcomeField",
    "OutcomeHorn",
    "Player",
    "PointThrow",
    "SideBet",
    "State",
    "Table",
    "Throw",
    "ThrowBuilder",
    "strategies",
]
