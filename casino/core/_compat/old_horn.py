"""Recognising a snapshot from when a builder's own ``horn()`` was never called.

The digest in such a snapshot prices the horn by its four numbers, whatever that method says.
"""

from fractions import Fraction

from casino.core.event import RandomEvent
from casino.core.outcome import Outcome


def payout(outcome: Outcome, event: RandomEvent) -> Fraction:
    """What an outcome paid on an event, in those releases."""
    if outcome.name == "Horn":
        for number in event:
            if number.name == f"Number {event.event_id}":
                # One quarter wins, and the other three lose.
                return (number.odds - 3) / 4
    return outcome.win_amount(event)
