"""Logs of real rolls and spins: reading them, and testing them for fairness."""

from casino.history.bias import fairness
from casino.history.log import Log
from casino.history.report import Fairness
from casino.history.rolls import Roll, read_rolls
from casino.history.spins import read_spins

__all__ = ["Fairness", "Log", "Roll", "fairness", "read_rolls", "read_spins"]
