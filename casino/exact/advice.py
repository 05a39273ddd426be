"""The advice in a refusal: what would make a problem small enough to solve."""

from casino.core.session import Stops
from casino.exact import limits
from casino.exact.propagation import Propagator

CLOSER = "a target and a floor closer to the bankroll"
SIMPLER = "a larger chip, a lower table maximum, or fewer bets at once"
NARROWER = f"{CLOSER}, a larger stake, a count of events, {SIMPLER}"
ENDLESS = (
    "a table maximum (or a lower one), a strategy that starts again after so many losses, "
    "or exact.solve with a Session"
)


def nearer_trailing(stops: Stops) -> str:
    """Text to go before other advice, if the session has a trailing stop.

    Such a stop is costly, because each size of fall from the peak is a state of its own.
    """
    return "a smaller trailing stop, " if stops.trailing else ""


def shorter(propagator: Propagator, units: str, share: float = 1) -> str:
    """Suggest a length of session that could be solved, after ``propagator`` was refused.

    :param units: What the user counted: ``"events"`` or ``"hands"``.
    :param share: The part of the work that may go on this propagator.
    """
    stops = propagator.space.chain.stops
    length = share * propagator.affordable_events()
    if stops.hands and not stops.events:
        units = "hands"
        # The longest sessions take far more events than the usual ones.
        length = length * propagator.hands_per_event() / 1.5
    refused_length = stops.events or stops.hands or 0
    length = min(length, refused_length * 0.9)
    return f"about {limits.rounded(length)} {units} or fewer"
