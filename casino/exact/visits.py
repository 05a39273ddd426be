"""How often a random walk visits each node before it leaves: ``v = start + v P``."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from casino.exact import limits

#: For each node, the weight of each way on. What the weights lack of their total leaves.
Links: TypeAlias = Sequence[Mapping[int, int]]


class Endless(Exception):
    """The walk can reach nodes that it never leaves."""


def exactly(links: Links, total: int, start: Mapping[int, Fraction]) -> list[Fraction]:
    """In fractions, by cutting out one node at a time and joining its ways in to its ways on."""
    onward = [{to: Fraction(weight, total) for to, weight in ways.items()} for ways in links]
    inward: list[set[int]] = [set() for _ in links]
    for node, ways in enumerate(onward):
        for to in ways:
            inward[to].add(node)
    arriving = [Fraction(start.get(node, 0)) for node in range(len(links))]

    cuts, work = [], 0
    for node in _upstream_first(links):
        ways = onward[node]
        if (leaves := 1 - ways.pop(node, Fraction(0))) == 0:
            raise Endless
        sources = {each: onward[each].pop(node) / leaves for each in inward[node] - {node}}
        arriving[node] /= leaves
        for to, chance in ways.items():
            arriving[to] += arriving[node] * chance
            inward[to].remove(node)
            inward[to].update(sources)
            for source, share in sources.items():
                onward[source][to] = onward[source].get(to, 0) + share * chance
        cuts.append((node, sources))
        size = max(leaves.denominator, arriving[node].denominator).bit_length()
        work += len(ways) * (len(sources) + 1) * (1 + size // 256)
        limits.within(work, limits.MOST_ARITHMETIC, "operations on fractions")

    for node, sources in reversed(cuts):
        arriving[node] += sum(arriving[source] * share for source, share in sources.items())
    return arriving


def _upstream_first(links: Links) -> list[int]:
    """An order in which a node comes before those that it leads to, loops aside."""
    seen, finished = set(), []
    path = [(-1, iter(range(len(links))))]
    while path:
        _, ways = path[-1]
        to = next((each for each in ways if each not in seen), None)
        if to is None:
            finished.append(path.pop()[0])
        else:
            seen.add(to)
            path.append((to, iter(links[to])))
    return finished[-2::-1]


def in_floats(chances: Any, start: NDArray[np.float64]) -> NDArray[np.float64]:
    """In floats, for a square sparse matrix of the chances from each node to each."""
    from scipy import sparse
    from scipy.sparse.linalg import splu

    system = (sparse.eye_array(len(start)) - chances.T).tocsc()
    # No pivoting: this matrix needs none, and without it small chances keep their digits.
    factors = splu(system, "COLAMD", diag_pivot_thresh=0)
    visits: NDArray[np.float64] = factors.solve(start)
    return visits
