"""Logs of real rolls and spins: reading them, replaying them, and testing them for fairness.

A *log* lists events in the order they came. A *tally* says only how often each event came.

The files, in reading order:

- Reading a file: ``log`` and ``lines`` (what a reader returns); ``rolls``, ``spins`` and ``named``
  (how the events of craps, roulette and other games are written); ``counts`` (tallies).
- Replaying a log: ``replaying`` (playing a strategy) and ``ledger`` (the result).
- Testing for fairness: ``bias`` (choosing the tests), ``report`` (the result), ``significance``
  (the statistics), ``standouts`` (hot and cold), ``order`` (patterns and repeats), ``wording`` (the
  printed report) and ``which_wheel`` (choosing a wheel when none is named).
- For both: ``basis`` says how much of a file a result rests on.
- Private: ``_inputs`` checks lists and arrays of events, and ``_reading`` parses files.
"""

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
