"""The best choice everywhere: backwards from the last event, or else by improving a plan."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino._stats import absorbing
from casino.core import CasinoError
from casino.search._best.lookahead import LEAVE, Floats, Ints, Lookahead

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# As shares of the largest value: what one look ahead may lose to rounding, and what is a tie.
_ROUNDING = 4e-15
_TIE = 2e-14


class Solution(NamedTuple):
    values: Floats
    #: A table for each count of events left, from 1; or just one, if they are not counted.
    choices: Ints
    error: float


def _scale(look: Lookahead, stopping: Floats) -> float:
    lowest = stopping.min(initial=0, where=stopping > -np.inf)
    return float(max(np.abs(look.leaving).max(), stopping.max(), -lowest)) or 1.0


def backwards(look: Lookahead, events: int) -> Solution:
    choices = np.empty((events, *look.shape), np.int32)
    stopping = look.stopping(last_event=True)
    scale = _scale(look, stopping)
    values, choices[0] = look.best(np.zeros(look.shape), stopping, _TIE * scale)
    del stopping
    stopping = look.stopping()
    for left in range(1, events):
        values, choices[left] = look.best(values, stopping, _TIE * scale)
    return Solution(values, choices, events * (2 * _TIE + _ROUNDING) * scale)


def by_improving(look: Lookahead) -> Solution:
    """Policy iteration. The first plan ends, and a choice is changed only for one that is
    better, which sitting out for ever never is; so every plan ends."""
    stopping = look.stopping()
    scale = _scale(look, stopping)
    # From a plan that bets, news of the target reaches every amount in the first round.
    choices = _boldest(look)
    choices = np.where(_ends(look, choices), choices, _going_home(look))
    while True:
        values, longest = _worth(look, stopping, choices)
        best, better = look.best(values, stopping, _TIE * scale)
        # A gain must stand clear of the rounding in a long plan's values.
        gains = best > values + (4 * _TIE + longest * np.finfo(float).eps) * scale
        if not (gains & (better != choices)).any():
            break
        choices = np.where(gains, better, choices)
    # Settle ties in one way everywhere, for a tidy card, wherever the plan then still ends.
    choices = np.where(_ends(look, better), better, choices)
    values, longest = _worth(look, stopping, choices)
    best, _ = look.best(values, stopping, 0)
    links, at_once = _chain(look, choices), _at_once(look, stopping, choices)
    slip = np.abs(links @ values.ravel() + at_once - values.ravel()).max()
    gap = max((best - values).max(), slip) + _ROUNDING * scale
    return Solution(values, choices[None], float(gap * longest))


def _boldest(look: Lookahead) -> Ints:
    """The plan of staking all that she can."""
    choices = np.full(look.shape, LEAVE, np.int32)
    for row, blocks, _, _ in look.groups:
        for number in np.concatenate(blocks)[::-1]:
            choices[row, look.first[number] :] = number
    return choices


def _going_home(look: Lookahead) -> Ints:
    """A plan that is sure to end: take down what she can, wait for the rest, and leave."""
    choices = np.full(look.shape, LEAVE, np.int32)
    least: dict[int, int] = {}
    for row, blocks, onward, _ in look.groups:
        number = min([blocks[-1][-1], *map(least.__getitem__, onward)], key=look.held.__getitem__)
        least[row] = number
        if look.held[number]:
            choices[row, look.first[number] :] = number
    return choices


def _chain(look: Lookahead, choices: Ints) -> "csr_array":
    """The chance that an event takes her from each cell of the table to each other."""
    from scipy.sparse import csr_array

    playing = np.flatnonzero(choices != LEAVE).astype(np.int32)
    chosen, parts = choices.ravel()[playing], []
    for k in range(len(look.chance[0])):
        chance, column = look.chance[chosen, k], playing % look.width + look.shift[chosen, k]
        on = (chance > 0) & (column >= 0) & (column < look.width)
        parts.append((chance[on], playing[on], (look.row[chosen, k] * look.width + column)[on]))
    chances, start, end = map(np.concatenate, zip(*parts, strict=True))
    return csr_array((chances, (start, end)), shape=(choices.size,) * 2)


def _at_once(look: Lookahead, stopping: Floats, choices: Ints) -> Floats:
    """What each cell gets from the session's ending now, or at the next event."""
    worth = stopping[choices, np.arange(look.width)]
    return np.where(choices == LEAVE, look.leaving, worth).ravel()


def _ends(look: Lookahead, choices: Ints) -> NDArray[np.bool_]:
    """The cells from which a plan can come to an end."""
    return absorbing.can_end(_chain(look, choices)).reshape(look.shape)


def _worth(look: Lookahead, stopping: Floats, choices: Ints) -> tuple[Floats, float]:
    """A plan's values, and the most events that it lasts on average, from any cell."""
    rewards = np.column_stack([_at_once(look, stopping, choices), np.ones(choices.size)])
    try:
        found = absorbing.values_by_factoring(_chain(look, choices), rewards)
    except absorbing.NeverEnds:
        raise CasinoError(
            "one of these bets may never be decided, and cannot be taken down"
        ) from None
    return found[:, 0].reshape(look.shape), float(found[:, 1].max())
