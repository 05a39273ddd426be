"""Where the money goes: counting how often each wager stood, and pricing the count.

A wager is charged its expected loss when it first stands, and is given back what is left of that
if it comes down undecided. Event by event, that is its result less its luck: see ``theory``.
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

#: A wager in a state: the state, its bet's name and progress, its stake and its call. The bet
#: itself would not do, since a user's may hold a list, and have no hash.
Standing: TypeAlias = tuple[Any, str, Hashable, int, bool | None]
#: How often each wager stood for each event. The event's name is there because 1-2 equals 2-1,
#: and yet a user's bet may tell them apart. The solver's counts are means, and so not whole.
Census: TypeAlias = Counter[tuple[Standing, RandomEvent, str]]

# The error of an estimated price comes from so many sessions, or so many events.
_SAMPLED_SESSIONS = 2000
_SAMPLED_EVENTS = 200_000


class Price(NamedTuple):
    """What a session wagers on a bet, and expects to lose by it, in currency."""

    wagered: float
    loss: float
    #: Whether the bet is too large to price, so that some luck is left in the loss.
    is_estimate: bool


def _standing(state: Any, wager: Wager) -> Standing:
    return state, *wager.key


def count(
    census: Census, state: Any, wagers: Iterable[Wager], event: RandomEvent, times: Any = 1
) -> None:
    """The event may stand for others that do the same to these wagers, and to the state."""
    for wager in wagers:
        census[_standing(state, wager), event, event.name] += times


def count_steps(census: Census, steps: Iterable[Step]) -> None:
    for state, layout, event in steps:
        count(census, state, layout.values(), event)


def priced(
    game: Game, census: Census, sessions: int = 1, limit: int = DEFAULT_LIMIT
) -> dict[str, Price]:
    """The price of each bet that is made."""
    theory = theory_of(game, limit)
    estimated = set()
    stood: dict[Standing, Floats] = defaultdict(lambda: np.zeros(len(theory.events)))
    for (standing, event, _), times in census.items():
        stood[standing][theory.place_of(event)] += times
    wagered, lost = defaultdict(list), defaultdict(list)
    for (state, name, progress, stake, call), counts in stood.items():
        wager = Wager(rulebook(game).advanced(name, progress), stake, call)
        prospect = theory.prospect(state, wager)
        wagered[wager.bet.placed_as].append(counts @ prospect.decides * wager.cost)
        lost[wager.bet.placed_as].append(counts @ prospect.loss)
        if not prospect.is_exact:
            estimated.add(wager.bet.placed_as)
    # The order of an fsum does not matter, so neither does the engine or the number of workers.
    chip = float(game.chip)
    return {
        name: Price(
            fsum(wagered[name]) / sessions * chip,
            fsum(lost[name]) / sessions * chip,
            name in estimated,
        )
        for name in game.bets
        if name in lost
    }


def pricing_errors(
    game: Game, traces: Iterable[list[Step]], names: list[str], n: int, limit: int
) -> dict[str, float]:
    """The standard error of each of these bets' losses in a run of ``n`` sessions, for the amount
    wagered. It comes from how the prices of the first sessions vary."""
    sample = []
    events = 0
    for trace in traces:
        census = Census()
        count_steps(census, trace)
        sample.append(priced(game, census, 1, limit))
        events += len(trace)
        if len(sample) == _SAMPLED_SESSIONS or (events > _SAMPLED_EVENTS and len(sample) > 30):
            break
    errors = {}
    for name in names:
        wagered, lost = np.array([prices.get(name, (0, 0))[:2] for prices in sample]).T
        edge = lost.sum() / wagered.sum() if wagered.any() else 0
        spread = np.std(lost - edge * wagered, ddof=1) if len(sample) > 1 and wagered.any() else nan
        errors[name] = float(spread) / sqrt(n)
    return errors


def expected(game: Game, visits: Iterable[tuple[Any, Layout, float]]) -> Census:
    """From the mean number of events that each layout stands for in each state."""
    pairs = rulebook(game).in_full
    chances = np.array([weight for _, weight in pairs]) / sum(game.events.values())
    rows = ((state, layout, events * chances) for state, layout, events in visits)
    return from_rows([event for event, _ in pairs], rows)


def from_rows(events: list[RandomEvent], rows: Iterable[tuple[Any, Layout, Floats]]) -> Census:
    """Each row has a state, a layout, and how often each of the ``events`` then came."""
    stood: dict[Standing, Any] = defaultdict(int)
    for state, layout, counts in rows:
        for wager in layout.values():
            stood[_standing(state, wager)] += counts
    census = Census()
    for standing, counts in stood.items():
        for event, times in zip(events, counts.tolist(), strict=True):
            if times:
                census[standing, event, event.name] += times
    return census
