"""How often a random walk visits each node before it leaves: ``v = start + v P``."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from casino.exact import limits

#: For each node, the weight of each way on. What the weights lack of their total leaves.
Links: TypeAlias = Sequence[Mapping[int, int]]

_MOST_LUMPS = 50_000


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


def in_floats(
    chances: Any, start: NDArray[Any], work: limits.Work, levels: NDArray[Any] | None = None
) -> NDArray[Any]:
    """In floats, for a square sparse matrix of the chances from each node to each.

    Factoring the matrix can take any amount of time and memory. So this iterates instead, and
    corrects the result until all that is left unaccounted for is rounding.
    """
    from scipy.sparse.linalg import LinearOperator, bicgstab

    onward = chances.T.tocsr()
    coarse = _by_level(onward, np.zeros(len(start)) if levels is None else levels)

    def balance(visits: NDArray[Any]) -> Any:
        work.spend(10 * onward.nnz)
        return visits - onward @ visits

    def guess(arrivals: NDArray[Any]) -> Any:
        visits = coarse(arrivals)
        for _ in range(2):
            visits = arrivals + onward @ visits
        return visits

    system, hint = (LinearOperator(onward.shape, each, dtype=float) for each in (balance, guess))
    visits, left, error = np.zeros(len(start)), start, float(start.sum())
    while error > 1e-15 * np.abs(visits).sum():
        better = visits + error * bicgstab(system, left / error, rtol=1e-10, maxiter=300, M=hint)[0]
        # The method can break down; plain steps of the walk then get it going again.
        visits = better if np.isfinite(better).all() else visits + left
        left = start - balance(visits)
        error = float(np.abs(left).sum())
    return visits.clip(0)


def _by_level(onward: Any, levels: NDArray[Any]) -> Callable[[NDArray[Any]], Any]:
    """A rough solver, which lumps together the nodes of like level (in a session, of like equity).

    It supplies the slow drift from level to level, which iteration alone takes longest to find.
    """
    from scipy import sparse
    from scipy.sparse.linalg import spilu

    _, ranks = np.unique(levels, return_inverse=True)
    lump = ranks // (ranks.max() // _MOST_LUMPS + 1)
    usual = np.ones(len(levels))
    for _ in range(20):
        usual = (usual + onward @ usual) / 2
    gather = sparse.csr_array((np.ones(len(lump)), (lump, np.arange(len(lump)))))
    scatter = gather.multiply(usual / np.bincount(lump, usual)[lump]).T.tocsr()
    lumped = (gather @ (scatter - onward @ scatter)).tocsc()
    rough = spilu(lumped, drop_tol=1e-12, fill_factor=20, diag_pivot_thresh=0)
    return lambda arrivals: scatter @ rough.solve(gather @ arrivals)


def closed_groups(chances: Any) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Group the nodes that can all reach each other: each node's group, and for each group,
    whether no link leads out of it to another."""
    from scipy.sparse.csgraph import connected_components

    count, groups = connected_components(chances, connection="strong")
    sources, targets = (groups[ends] for ends in chances.nonzero())
    closed = np.ones(count, bool)
    closed[sources[sources != targets]] = False
    return groups, closed
