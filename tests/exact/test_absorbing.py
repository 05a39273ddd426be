"""The methods for an absorbing chain agree with each other, and with the gambler's ruin."""

from fractions import Fraction

import numpy as np
import pytest

from casino._stats import absorbing

# A fair game from 1, 2, 3 or 4 units, which ends at 0 or 5. Half of the events decide nothing.
TOTAL = 4
LINKS = [{0: 2, 1: 1}, {0: 1, 1: 2, 2: 1}, {1: 1, 2: 2, 3: 1}, {2: 1, 3: 2}]
CHANCES = {(at, to): weight / TOTAL for at, row in enumerate(LINKS) for to, weight in row.items()}
# From k units it takes k * (5 - k) decisions on average, and so twice as many events.
LENGTHS = [8, 12, 12, 8]


def no_limit(work):
    pass


def test_every_method_finds_the_same_visits():
    exact = absorbing.visits_in_fractions(LINKS, TOTAL, {0: Fraction(1)}, no_limit)
    assert exact == [Fraction(16, 5), Fraction(12, 5), Fraction(8, 5), Fraction(4, 5)]
    matrix = absorbing.as_sparse(LINKS, TOTAL)
    iterated = absorbing.visits_by_iteration(matrix, np.array([1.0, 0, 0, 0]), no_limit)
    dense = absorbing.visits_by_dense_factoring(4, [(*link, p) for link, p in CHANCES.items()])
    for visits in iterated, dense:
        assert visits == pytest.approx([float(each) for each in exact], rel=1e-13)


def test_every_method_finds_the_same_values():
    one_for_each_event = np.ones((4, 1))
    factored = absorbing.values_by_factoring(absorbing.as_sparse(LINKS, TOTAL), one_for_each_event)
    summed = absorbing.values_by_series(CHANCES, one_for_each_event)
    for values in factored, summed:
        assert values[:, 0] == pytest.approx(LENGTHS, rel=1e-13)


def test_a_chain_that_may_never_end_is_found_out():
    # Node 0 either ends, or joins nodes 1 and 2, which lead only to each other.
    links = [{1: 1}, {2: 2}, {1: 2}]
    matrix = absorbing.as_sparse(links, 2)
    assert absorbing.closed_classes(links) == [[1, 2]]
    assert absorbing.can_end(matrix).tolist() == [True, False, False]
    assert not absorbing.always_ends(matrix)
    with pytest.raises(absorbing.NeverEnds):
        absorbing.visits_in_fractions(links, 2, {0: Fraction(1)}, no_limit)
    with pytest.raises(absorbing.NeverEnds):
        absorbing.values_by_factoring(matrix, np.ones((3, 1)))
    ends_at_once = np.array([[0.5], [0], [0]])
    chances = {(0, 1): 0.5, (1, 2): 1.0, (2, 1): 1.0}
    assert absorbing.values_by_series(chances, ends_at_once)[0, 0] == 0.5
