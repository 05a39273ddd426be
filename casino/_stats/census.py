"""What each bet costs: counting how often each wager stood for each event, and pricing the counts.

Such a count is a **census**. A wager is charged its expected loss when it first stands. If it comes
down undecided, it is given back what is left of that charge. Event by event, this equals its result
less its luck, where luck is the part of a result that the rules did not expect.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from math import fsum, nan, sqrt
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from casino._stats.theory import DEFAULT_LIMIT as DEFAULT_LIMIT
from casino._stats.theory import Floats, theory_of
from casino._stats.trace import Step
from casino.core import Game, RandomEvent
from casino.core._dealer.layout import Layout, Wager
from casino.core.game import rulebook

#: A wager in a state: the state, the bet's name and progress, the stake, and whether the player has
#: called it on or off. The bet itself would not do: a user's bet may hold a list, and have no hash.
Standing: TypeAlias = tuple[Any, str, Hashable, int, bool | None]
#: How often each wager stood for each event. The event's name is there because 1-2 equals 2-1,
#: and yet a user's bet may tell them apart. The solver's counts are means, and so not whole.
Census: TypeAlias = Counter[tuple[Standing, RandomEvent, str]]

# The error of an estimated price comes from this many sessions...
_SAMPLED_SESSIONS = 2000
# ...or from fewer, once they have more than this many events and are more than a few.
_SAMPLED_EVENTS = 200_000
_FEW_SESSIONS = 30


class Price(NamedTuple):
    """What a session wagers on a bet, and expects to lose by it, in currency."""

    wagered: float
    loss: float
    #: Whether the bet is too large to price, so that some luck is left in the loss.
    is_estimate: bool


_NEVER_MADE = Price(0, 0, is_estimate=False)


# ---- Counting ----


def _standing(state: Any, wager: Wager) -> Standing:
    return state, *wager.key


def count(
    census: Census, state: Any, wagers: Iterable[Wager], event: RandomEvent, times: Any = 1
) -> None:
    """Note that these wagers stood for an event, so many times.

    The event may represent others that do the same to these wagers, and to the state.
    """
    for wager in wagers:
        census[_standing(state, wager), event, event.name] += times


def count_steps(census: Census, steps: Iterable[Step]) -> None:
    """Count the wagers of each step."""
    for state, layout, event in steps:
        count(census, state, layout.values(), event)


def from_rows(events: list[RandomEvent], rows: Iterable[tuple[Any, Layout, Floats]]) -> Census:
    """A census from rows of a state, a layout, and how often each of the ``events`` then came."""
    counts_of: dict[Standing, Any] = defaultdict(int)
    for state, layout, counts in rows:
        for wager in layout.values():
            counts_of[_standing(state, wager)] += counts
    census = Census()
    for standing, counts in counts_of.items():
        for event, times in zip(events, counts.tolist(), strict=True):
            if times:
                census[standing, event, event.name] += times
    return census


def expected(game: Game, visits: Iterable[tuple[Any, Layout, float]]) -> Census:
    """The census of an average session.

    :param visits: Each has a state, a layout, and the mean number of events that find them so.
    """
    weighted_events = rulebook(game).weighted_events
    events = [event for event, _ in weighted_events]
    weights = np.array([weight for _, weight in weighted_events])
    chances = weights / sum(game.events.values())
    rows = ((state, layout, mean_events * chances) for state, layout, mean_events in visits)
    return from_rows(events, rows)


# ---- Pricing ----


def priced(
    game: Game, census: Census, sessions: int = 1, limit: int = DEFAULT_LIMIT
) -> dict[str, Price]:
    """The price of each bet that was made, by the name that it was placed as, in the game's order.

    :param sessions: How many sessions the census counted. A price is the mean for one of them.
    :param limit: Through how many situations a bet may be followed, to price it.
    """
    theory = theory_of(game, limit)
    counts_of: dict[Standing, Floats] = defaultdict(lambda: np.zeros(len(theory.events)))
    for (standing, event, _), times in census.items():
        counts_of[standing][theory.index_of(event)] += times

    # For each bet, a term in chips for each of its standings.
    wagered = defaultdict(list)
    lost = defaultdict(list)
    estimated = set()
    for (state, name, progress, stake, called_on), counts in counts_of.items():
        wager = Wager(rulebook(game).advanced(name, progress), stake, called_on)
        prospect = theory.prospect(state, wager)
        placed_as = wager.bet.placed_as
        decisions = counts @ prospect.decides
        wagered[placed_as].append(decisions * wager.cost)
        lost[placed_as].append(counts @ prospect.loss)
        if not prospect.is_exact:
            estimated.add(placed_as)

    # The order of an fsum does not matter, so neither does the engine or the number of workers.
    chip = float(game.chip)
    prices = {}
    for name in game.bets:
        if name in lost:
            prices[name] = Price(
                wagered=fsum(wagered[name]) / sessions * chip,
                loss=fsum(lost[name]) / sessions * chip,
                is_estimate=name in estimated,
            )
    return prices


def pricing_errors(
    game: Game, traces: Iterable[list[Step]], names: list[str], n: int, limit: int
) -> dict[str, float]:
    """The standard error of each named bet's loss in a run of ``n`` sessions.

    It is the error given the amount wagered, and comes from how the first sessions' prices vary.
    It is NaN if fewer than two sessions were sampled, or if they wagered nothing on the bet.
    """
    sample = _prices_of_first_sessions(game, traces, limit)
    errors = {}
    for name in names:
        prices = [session.get(name, _NEVER_MADE) for session in sample]
        wagered = np.array([price.wagered for price in prices])
        lost = np.array([price.loss for price in prices])
        if len(sample) > 1 and wagered.any():
            edge = lost.sum() / wagered.sum()
            residuals = lost - edge * wagered
            errors[name] = float(np.std(residuals, ddof=1)) / sqrt(n)
        else:
            errors[name] = nan
    return errors


def _prices_of_first_sessions(
    game: Game, traces: Iterable[list[Step]], limit: int
) -> list[dict[str, Price]]:
    """Price sessions one at a time, until there are enough for an estimate of the error."""
    sample = []
    events = 0
    for trace in traces:
        census = Census()
        count_steps(census, trace)
        sample.append(priced(game, census, 1, limit))
        events += len(trace)
        if len(sample) == _SAMPLED_SESSIONS:
            break
        if events > _SAMPLED_EVENTS and len(sample) > _FEW_SESSIONS:
            break
    return sample
