"""Logs of real rolls and spins: reading them, replaying them, and testing them for fairness."""

from casino.history.bias import fairness
from casino.history.counts import read_counts
from casino.history.ledger import Ledger
from casino.history.log import Log
from casino.history.replaying import replay
from casino.history.report import Fairness
from casino.history.rolls import Roll, read_rolls
from casino.history.spins import read_spins

__all__ = [
    "Fairness",
    "Ledger",
    "Log",
    "Roll",
    "fairness",
    "read_counts",
    "read_rolls",
    "read_spins",
    "replay",
]
