"""Craps: the throws, the dice, a house's rules and a table."""

from casino.craps import strategies
from casino.craps.bets.side import SideBet
from casino.craps.dice import Dice, ThrowBuilder
from casino.craps.game import Game
from casino.craps.outcomes import OutcomeField, OutcomeHorn
from casino.craps.state import State
from casino.craps.table import Player, Table
from casino.craps.throws import CrapsThrow, ElevenThrow, NaturalThrow, PointThrow, Throw

__all__ = [
    "CrapsThrow",
    "Dice",
    "ElevenThrow",
    "Game",
    "NaturalThrow",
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
