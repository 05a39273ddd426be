"""The equations of an absorbing Markov chain, and the methods that solve them.

A chain is a set of numbered **nodes**. A **link** gives the chance of a step from one node to
another. Whatever a node's links lack of 1 is the chance that the chain ends there.

With the links in a matrix ``P``, there is one equation, which can be read in two directions::

    visits = start + visits P      how often each node is visited, on average
    values = rewards + P values    how much is collected from each node on, on average

No one method suits every caller, because each is slow or unusable on another's chains:

``visits_in_fractions``
    The only exact method. Its fractions grow long, so it is for chains of modest size.
``visits_by_iteration``
    For a session, with up to millions of links. Factoring such a matrix can take any amount of
    time and memory, whereas iteration can be counted and stopped.
``values_by_factoring``
    For policy iteration, which compares values that differ only by rounding. Its chains are
    large, but few of their nodes need an equation.
``visits_by_dense_factoring``
    For thousands of tiny chains in a row. To build a sparse matrix takes longer than to solve one.
``values_by_series``
    For pricing the bets of a simulation, which should not wait for SciPy to load. It is also the
    only method that accepts a chain that may never end.

SciPy is slow to import, so each function that needs SciPy imports it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[Any]
#: A SciPy sparse array. Unless a function says otherwise, ``[i, j]`` is the link from i to j.
Sparse: TypeAlias = Any
#: For each node, the whole-number weight of its link to each other node.
Links: TypeAlias = Sequence[Mapping[int, int]]

# A sum of chances that is above this is 1, but for rounding.
_CERTAIN = 1 - 1e-13
# The preconditioner has at most this many unknowns.
_MOST_LUMPS = 50_000
# The series is cut off after this many steps, or at a term below this size.
_MOST_TERMS = 3000
_LEAST_TERM = 1e-17


class NeverEnds(Exception):
    """The chain can reach nodes that it never leaves."""


def visits_in_fractions(
    links: Links, total: int, start: Mapping[int, Fraction], check_work: Callable[[int], None]
) -> list[Fraction]:
    """The mean number of visits to each node, exactly, by Gaussian elimination.

    Each node is removed in turn, and the links into it are joined to the links out of it.

    :param total: The weight that stands for a chance of 1.
    :param start: The chance of starting at each node.
    :param check_work: Is told the work so far, in machine words. It may raise an error to stop.
    :raises NeverEnds: If some node would be visited for ever.
    """
    outgoing = []
    incoming: list[set[int]] = [set() for _ in links]
    for node, weights in enumerate(links):
        outgoing.append({target: Fraction(weight, total) for target, weight in weights.items()})
        for target in weights:
            incoming[target].add(node)
    visits = [Fraction(start.get(node, 0)) for node in range(len(links))]

    removed = []
    work = 0
    for node in _reverse_postorder(links):
        targets = outgoing[node]
        # A node that links to itself is visited 1 / leaving times for each arrival.
        leaving = 1 - targets.pop(node, Fraction(0))
        if leaving == 0:
            raise NeverEnds
        visits[node] /= leaving
        sources = {each: outgoing[each].pop(node) / leaving for each in incoming[node] - {node}}
        for target, chance in targets.items():
            visits[target] += visits[node] * chance
            incoming[target].remove(node)
            incoming[target].update(sources)
            for source, share in sources.items():
                outgoing[source][target] = outgoing[source].get(target, 0) + share * chance
        removed.append((node, sources))

        bits = max(leaving.denominator, visits[node].denominator).bit_length()
        work += len(targets) * (len(sources) + 1) * (1 + bits // 256)
        check_work(work)

    # Back substitution: add the visits that come by way of the nodes that were removed later.
    for node, sources in reversed(removed):
        visits[node] += sum(visits[source] * share for source, share in sources.items())
    return visits


def _reverse_postorder(links: Links) -> list[int]:
    """An order in which each node comes before those that it leads to, loops aside."""
    seen = set()
    finished = []
    # The depth-first search starts from an extra node, which leads to all the real ones.
    stack = [(-1, iter(range(len(links))))]
    while stack:
        node, targets = stack[-1]
        unseen = next((target for target in targets if target not in seen), None)
        if unseen is None:
            stack.pop()
            finished.append(node)
        else:
            seen.add(unseen)
            stack.append((unseen, iter(links[unseen])))
    finished.pop()  # The extra node.
    return finished[::-1]


def visits_by_iteration(
    chances: Sparse, start: Floats, spend: Callable[[int], None], levels: Floats | None = None
) -> Floats:
    """The mean number of visits to each node, by BiCGSTAB with iterative refinement.

    The result is corrected until all that is left unaccounted for is rounding.

    :param start: The chance of starting at each node.
    :param spend: Is told each piece of work, in links followed. It may raise an error to stop.
    :param levels: A number for each node, such as an equity, along which the chain drifts slowly.
    """
    from scipy.sparse.linalg import LinearOperator, bicgstab

    forward = chances.T.tocsr()
    if levels is None:
        levels = np.zeros(len(start))
    solve_roughly = _lumped_solver(forward, levels)

    def start_implied_by(visits: Floats) -> Any:
        spend(10 * forward.nnz)
        return visits - forward @ visits

    def rough_visits(arrivals: Floats) -> Any:
        visits = solve_roughly(arrivals)
        for _ in range(2):
            visits = arrivals + forward @ visits
        return visits

    system = LinearOperator(forward.shape, start_implied_by, dtype=float)
    preconditioner = LinearOperator(forward.shape, rough_visits, dtype=float)
    visits = np.zeros(len(start))
    residual = start
    error = float(start.sum())
    while error > 1e-15 * np.abs(visits).sum():
        correction, _ = bicgstab(
            system, residual / error, rtol=1e-10, maxiter=300, M=preconditioner
        )
        corrected = visits + error * correction
        # BiCGSTAB can break down. One plain step of the chain then lets it start again.
        visits = corrected if np.isfinite(corrected).all() else visits + residual
        residual = start - start_implied_by(visits)
        error = float(np.abs(residual).sum())
    return visits.clip(0)


def _lumped_solver(forward: Sparse, levels: Floats) -> Callable[[Floats], Any]:
    """A rough solver, which treats the nodes of like level as one node: a *lump*.

    It supplies the slow drift from level to level, which iteration alone takes longest to find.
    """
    from scipy import sparse
    from scipy.sparse.linalg import spilu

    _, ranks = np.unique(levels, return_inverse=True)
    levels_per_lump = ranks.max() // _MOST_LUMPS + 1
    lump_of = ranks // levels_per_lump

    # A few steps of the chain show how a lump's visits are shared among its nodes.
    weights = np.ones(len(levels))
    for _ in range(20):
        weights = (weights + forward @ weights) / 2
    shares = weights / np.bincount(lump_of, weights)[lump_of]

    to_lumps = sparse.csr_array((np.ones(len(lump_of)), (lump_of, np.arange(len(lump_of)))))
    to_nodes = to_lumps.multiply(shares).T.tocsr()
    equations = (to_lumps @ (to_nodes - forward @ to_nodes)).tocsc()
    factors = spilu(equations, drop_tol=1e-12, fill_factor=20, diag_pivot_thresh=0)
    return lambda arrivals: to_nodes @ factors.solve(to_lumps @ arrivals)


def values_by_factoring(chances: Sparse, rewards: Floats) -> Floats:
    """The mean total of the rewards from each node on, by sparse LU factorization.

    :param rewards: A row for each node, and a column for each kind of reward.
    :raises NeverEnds: If some node would be visited for ever.
    """
    from scipy.sparse import diags_array, eye_array
    from scipy.sparse.linalg import splu

    # Remove each link from a node to itself, and count the repeated visits in the node's reward.
    staying = chances.diagonal()
    if (staying > _CERTAIN).any():
        raise NeverEnds
    chances = (diags_array(1 / (1 - staying)) @ (chances - diags_array(staying))).tocsr()
    chances.eliminate_zeros()
    rewards = rewards / (1 - staying)[:, None]

    # Only the nodes that others lead to need equations. The rest follow from those.
    inner, outer_layers = _peel(chances)
    values: Floats = np.zeros_like(rewards)
    if len(inner):
        equations = (eye_array(len(inner)) - chances[inner][:, inner]).tocsc()
        try:
            values[inner] = splu(equations).solve(rewards[inner])
        except RuntimeError:
            raise NeverEnds from None
    for layer in reversed(outer_layers):
        values[layer] = rewards[layer] + chances[layer] @ values
    return values


def _peel(chances: Sparse) -> tuple[NDArray[Any], list[NDArray[Any]]]:
    """Remove the nodes that nothing leads to, again and again, while they are a tenth or more.

    :returns: The nodes that remain, and each layer that was removed.
    """
    size = chances.shape[0]
    inner = np.arange(size)
    layers = []
    while len(inner):
        is_target = np.zeros(size, bool)
        is_target[chances[inner].indices] = True
        is_kept = is_target[inner]
        if is_kept.mean() > 0.9:
            break
        layers.append(inner[~is_kept])
        inner = inner[is_kept]
    return inner, layers


def visits_by_dense_factoring(size: int, links: Iterable[tuple[int, int, float]]) -> Floats:
    """The mean number of visits to each node of a small chain that starts at node 0.

    :param links: The source, the target and the chance of each link.
    """
    equations = np.eye(size)
    for source, target, chance in links:
        equations[target, source] -= chance
    start = np.eye(1, size)[0]
    return np.linalg.solve(equations, start)


def values_by_series(links: Mapping[tuple[int, int], float], rewards: Floats) -> Floats:
    """The mean total of the rewards from each node on: now, plus after one step, and so on.

    What would be collected after ``_MOST_TERMS`` steps is left out.

    :param links: The chance of each link, by its source and its target.
    :param rewards: A row for each node, and a column for each kind of reward. None is negative.
    """
    size, kinds = rewards.shape
    values = rewards.copy()
    if not links or not kinds:
        return values
    sources, targets = np.array(list(links)).T
    chances = np.array(list(links.values()))
    term = rewards
    for _ in range(_MOST_TERMS):
        columns = [np.bincount(sources, chances * column[targets], size) for column in term.T]
        term = np.stack(columns, axis=1)
        values += term
        if term.max() < _LEAST_TERM:
            break
    return values


def as_sparse(links: Links, total: int) -> Sparse:
    """The links as a matrix of chances. ``total`` is the weight that stands for 1."""
    from scipy.sparse import csr_array

    row_starts = np.cumsum([0, *map(len, links)], dtype=np.int32)
    targets = np.array([target for row in links for target in row], np.int32)
    weights = np.array([weight for row in links for weight in row.values()], float)
    return csr_array((weights / total, targets, row_starts), shape=(len(links), len(links)))


def closed_classes(links: Links) -> list[list[int]]:
    """Each set of nodes that can all reach each other, and that no link leads out of."""
    component_of, is_closed = _components(as_sparse(links, 1))
    classes: dict[int, list[int]] = {}
    for node, component in enumerate(component_of.tolist()):
        if is_closed[component]:
            classes.setdefault(component, []).append(node)
    return list(classes.values())


def always_ends(chances: Sparse) -> bool:
    """Whether the chain is sure to end, wherever it starts."""
    component_of, is_closed = _components(chances)
    is_closed[component_of[_ends_here(chances)]] = False
    return not is_closed.any()


def can_end(chances: Sparse) -> NDArray[np.bool_]:
    """For each node, whether some path leads from it to an end."""
    from scipy.sparse.csgraph import dijkstra

    last_nodes = np.flatnonzero(_ends_here(chances))
    steps = dijkstra(chances.T, indices=last_nodes, unweighted=True, min_only=True)
    return np.isfinite(steps)


def _ends_here(chances: Sparse) -> Any:
    """For each node, whether the chain may end at the very next step."""
    return chances.sum(axis=1) < _CERTAIN


def _components(chances: Sparse) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Each node's strongly connected component; and for each component, whether it is closed."""
    from scipy.sparse.csgraph import connected_components

    count, component_of = connected_components(chances, connection="strong")
    source_nodes, target_nodes = chances.nonzero()
    sources = component_of[source_nodes]
    targets = component_of[target_nodes]
    is_closed = np.ones(count, bool)
    is_closed[sources[sources != targets]] = False
    return component_of, is_closed
