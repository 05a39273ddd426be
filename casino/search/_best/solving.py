"""Finding the best choice for every group of positions and every amount of money.

With a count of events, the method is backward induction. With no count, it is policy iteration.
A **policy** is a table of choices, and a **cell** is one entry of such a table.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino._stats import absorbing
from casino._stats.absorbing import Sparse
from casino.core import CasinoError
from casino.search._best.lookahead import LEAVE, Floats, Ints, Lookahead

# As shares of the largest value: what one look ahead may lose to rounding, and what is a tie.
_ROUNDING = 4e-15
_TIE = 2e-14


class Solution(NamedTuple):
    """The best play, as tables."""

    #: The value of each cell, at the start of the session.
    values: Floats
    #: A policy for each count of events left, from 1; or just one, if events are not counted.
    choices: Ints
    #: A bound on the error in the values.
    error: float


def by_backward_induction(lookahead: Lookahead, events: int) -> Solution:
    """Solve the last event, then the one before it, and so on."""
    choices = np.empty((events, *lookahead.shape), np.int32)
    stopping = lookahead.stopping_values(last_event=True)
    scale = _largest_value(lookahead, stopping)
    tie = _TIE * scale
    values, choices[0] = lookahead.best(np.zeros(lookahead.shape), stopping, tie)

    # The array is large, so free it before making the next.
    del stopping
    stopping = lookahead.stopping_values()
    for later_events in range(1, events):
        values, choices[later_events] = lookahead.best(values, stopping, tie)
    error = events * (2 * _TIE + _ROUNDING) * scale
    return Solution(values, choices, error)


def by_policy_iteration(lookahead: Lookahead) -> Solution:
    """Find a policy's values, improve the policy by them, and repeat until nothing improves.

    Every policy on the way ends the session. The first one does, and a choice is changed only for
    a better one, which sitting out for ever never is.
    """
    stopping = lookahead.stopping_values()
    scale = _largest_value(lookahead, stopping)
    # Starting from a policy that bets, the target's value reaches every amount in the first round.
    choices = _boldest_policy(lookahead)
    choices = np.where(_can_end(lookahead, choices), choices, _going_home_policy(lookahead))
    while True:
        values, longest = _evaluate(lookahead, stopping, choices)
        best_values, best_choices = lookahead.best(values, stopping, _TIE * scale)
        # A gain must be larger than the rounding in the values, which grows with a policy's length.
        margin = (4 * _TIE + longest * np.finfo(float).eps) * scale
        improves = (best_values > values + margin) & (best_choices != choices)
        if not improves.any():
            break
        choices = np.where(improves, best_choices, choices)

    # For a tidy card, break ties in the same way everywhere, wherever the session then still ends.
    choices = np.where(_can_end(lookahead, best_choices), best_choices, choices)
    values, longest = _evaluate(lookahead, stopping, choices)
    error_per_event = _bellman_residual(lookahead, stopping, choices, values) + _ROUNDING * scale
    return Solution(values, choices[np.newaxis], float(error_per_event * longest))


def _largest_value(lookahead: Lookahead, stopping: Floats) -> float:
    """The size of the largest value, of either sign; or 1, if all are 0."""
    lowest = stopping.min(initial=0, where=stopping > -np.inf)
    largest = max(np.abs(lookahead.leaving).max(), stopping.max(), -lowest)
    return float(largest) or 1.0


def _boldest_policy(lookahead: Lookahead) -> Ints:
    """The policy of staking as much as possible."""
    choices = np.full(lookahead.shape, LEAVE, np.int32)
    for group in lookahead.groups:
        cheapest_first = np.concatenate(group.blocks)[::-1]
        for number in cheapest_first:
            choices[group.row, lookahead.first_column[number] :] = number
    return choices


def _going_home_policy(lookahead: Lookahead) -> Ints:
    """A policy that is sure to end: take down what may come down, wait for the rest, and leave."""
    choices = np.full(lookahead.shape, LEAVE, np.int32)
    # For each row, the cheapest position that the player can move to.
    cheapest_from: dict[int, int] = {}
    for group in lookahead.groups:
        candidates = [group.blocks[-1][-1]]
        candidates += [cheapest_from[row] for row in group.exits]
        cheapest = min(candidates, key=lambda number: lookahead.held[number])
        cheapest_from[group.row] = cheapest
        if lookahead.held[cheapest]:
            choices[group.row, lookahead.first_column[cheapest] :] = cheapest
    return choices


def _chain(lookahead: Lookahead, choices: Ints) -> Sparse:
    """Under a policy, the chance that an event leads from each cell to each other cell."""
    from scipy.sparse import csr_array

    width = lookahead.width
    # The cells are numbered row by row.
    cells = np.flatnonzero(choices != LEAVE).astype(np.int32)
    positions = choices.ravel()[cells]
    chances = []
    sources = []
    targets = []
    for index in range(len(lookahead.chance[0])):
        chance = lookahead.chance[positions, index]
        row = lookahead.next_row[positions, index]
        column = cells % width + lookahead.shift[positions, index]
        plays_on = (chance > 0) & (column >= 0) & (column < width)
        chances.append(chance[plays_on])
        sources.append(cells[plays_on])
        targets.append((row * width + column)[plays_on])
    coordinates = np.concatenate(sources), np.concatenate(targets)
    return csr_array((np.concatenate(chances), coordinates), shape=(choices.size, choices.size))


def _rewards(lookahead: Lookahead, stopping: Floats, choices: Ints) -> Floats:
    """Under a policy, what each cell gets from the session's ending now or at the next event."""
    from_stopping = stopping[choices, np.arange(lookahead.width)]
    return np.where(choices == LEAVE, lookahead.leaving, from_stopping).ravel()


def _can_end(lookahead: Lookahead, choices: Ints) -> NDArray[np.bool_]:
    """The cells from which a policy can bring the session to an end."""
    return absorbing.can_end(_chain(lookahead, choices)).reshape(lookahead.shape)


def _evaluate(lookahead: Lookahead, stopping: Floats, choices: Ints) -> tuple[Floats, float]:
    """A policy's values, and the longest mean number of events that it lasts from any cell."""
    # A second reward, of 1 in every cell, counts the events.
    rewards = np.column_stack([_rewards(lookahead, stopping, choices), np.ones(choices.size)])
    try:
        values, lengths = absorbing.values_by_factoring(_chain(lookahead, choices), rewards).T
    except absorbing.NeverEnds:
        raise CasinoError(
            "one of these bets may never be decided, and cannot be taken down"
        ) from None
    return values.reshape(lookahead.shape), float(lengths.max())


def _bellman_residual(
    lookahead: Lookahead, stopping: Floats, choices: Ints, values: Floats
) -> float:
    """The most by which any value is beaten by another choice, or fails its own equation."""
    best_values, _ = lookahead.best(values, stopping, tie=0)
    beaten_by = (best_values - values).max()
    recomputed = _chain(lookahead, choices) @ values.ravel()
    recomputed += _rewards(lookahead, stopping, choices)
    wrong_by = np.abs(recomputed - values.ravel()).max()
    return float(max(beaten_by, wrong_by))
