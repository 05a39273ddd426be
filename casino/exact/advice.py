"""What a refusal says would bring the question in range."""

from casino.core.session import Stops
from casino.exact import limits
from casino.exact.flow import Flow

CLOSER = "a target and a floor closer to the bankroll"
SIMPLER = "a larger chip, a lower table maximum, or fewer bets at once"
NARROWER = f"{CLOSER}, a larger stake, a count of events, {SIMPLER}"
ENDLESS = (
    "a table maximum (or a lower one), a strategy that starts again after so many losses, "
    "or exact.solve with a Session"
)


def nearer_trailing(stops: Stops) -> str:
    """To go before other advice: each fall from the peak is a state of its own."""
    return "a smaller trailing stop, " if stops.trailing else ""


def shorter(flow: Flow, counted: str, share: float = 1) -> str:
    """A length in ``counted`` units that a flow which was refused could be followed for."""
    count, stops = share * flow.events_in_range(), flow.space.chain.stops
    if stops.hands and not stops.events:
        # The longest sessions take far more events than the usual ones.
        count, counted = count * flow.hands_per_event() / 1.5, "hands"
    count = min(count, (stops.events or stops.hands or 0) * 0.9)
    return f"about {limits.rounded(count)} {counted} or fewer"
