"""Roulette: the bins, the wheel, a house's rules and a table."""

from casino.roulette import strategies
from casino.roulette.game import Game
from casino.roulette.table import Player, Table
from casino.roulette.wheel import Bin, BinBuilder, Wheel

__all__ = ["Bin", "BinBuilder", "Game", "Player", "Table", "Wheel", "strategies"]
