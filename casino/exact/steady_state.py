"""The long run: what a strategy loses on average, with unlimited money and time.

The strategy makes the game a Markov chain that never ends. Sooner or later the chain enters a
**closed class**: a set of nodes that it never leaves. There it makes **cycles** from one node back
to the same node, and a long-run rate is the mean total of a cycle over a cycle's mean length.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from casino._engine import checks
from casino._engine.chain.arrays import TooRich
from casino._engine.chain.chain import Chain, Place
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.scorekeeper import restarting
from casino._engine.stream import sessions
from casino._stats import absorbing
from casino._stats.absorbing import Links
from casino.core import CasinoError, Game, Session, Stop
from casino.core._dealer.scorecard import Member
from casino.core._notices import gathering, notify_all
from casino.core.game import require_game
from casino.core.money import exact
from casino.core.strategy import AnyStrategy, describe
from casino.exact import limits
from casino.exact.advice import ENDLESS
from casino.exact.forecast import has_no_end
from casino.exact.rates import LongRun

#: The most nodes for which fractions are tried.
MOST_EXACT = 400
# After this many nodes, the search first asks whether it may leave out the rest: the *tail*.
_FIRST_CUT = 1000
# The tail is left out if a smaller share of the events than this leads to it.
_NEGLIGIBLE = 1e-14

# For each node, the things to be averaged. Each is a sum over the events, times their weights.
_Rewards: TypeAlias = Sequence[tuple[int, ...]]
# From the links, their total weight and the start, it finds the mean visits to each node.
_Solver: TypeAlias = Callable[[Links, int, Mapping[int, Fraction]], Any]


def long_run(game: Game, strategy: AnyStrategy) -> LongRun:
    """What a strategy loses in the long run, with a bottomless bankroll.

    >>> from casino import craps, exact
    >>> exact.long_run(craps.Game(), craps.strategies.PassLine(10)).exact_edge
    Fraction(7, 495)

    :param game: The house's rules.
    :param strategy: One that neither reads its bankroll or its net, nor leaves.
    :returns: Its edge, and its loss for each event and hand. Print it for a report.
    :raises TooLarge: If its stakes or its memory grow without end.
    :raises CasinoError: If it reads its bankroll or its net, leaves, or has no bet decided.
    """
    require_game(game)
    chip = exact(game.chip)
    bottomless = Session(bankroll=chip * 10**40, events=10**9)
    chain = Chain(game, StrategyFreezer(strategy), bottomless)
    try:
        with gathering() as notices:
            with limits.advising(lambda: ENDLESS):
                links, rewards = restarting(lambda: _explore(chain))
            checks.check(chain, sessions(game, 0, 0, 1), checks.SAMPLE // 4)
    except limits.TooLarge as refusal:
        limits.advise_caps(refusal, chain.probe.uncapped)
        raise
    except TooRich:
        raise limits.TooLarge("its stakes grow without end", ENDLESS) from None
    warnings = tuple(sorted([*notices, *chain.freezer.warnings_after_trials()]))
    notify_all(warnings)

    total = chain.columns.total
    with limits.advising(lambda: ENDLESS):
        loss, wagered, hands = _rates(links, rewards, total, _visits_in_floats)
    if not wagered:
        raise CasinoError("in the long run this strategy has no bet decided, so it has no edge")
    exact_edge = None
    if len(links) <= MOST_EXACT:
        with suppress(limits.TooLarge):
            loss, wagered, hands = _rates(links, rewards, total, _visits_in_fractions)
            exact_edge = Fraction(loss, wagered)
    return LongRun(
        edge=float(loss / wagered),
        exact_edge=exact_edge,
        per_event=float(loss * chip),
        per_hand=float(loss * chip / hands) if hands else None,
        wagered_per_event=float(wagered * chip),
        game=game,
        strategy=describe(strategy),
        warnings=warnings,
    )


def _explore(chain: Chain) -> tuple[Links, _Rewards]:
    """Find each node's links, and its rewards: the loss, the amount wagered and the hands ended."""
    nodes: list[int] = []
    numbers: dict[int, int] = {}

    def number_of(place: Place, stop: Stop | None) -> int:
        if stop or chain.probe.read_exact_cash:
            cause = "leaves the table"
            if Member.NET in chain.probe.uncapped:
                cause = "reads its net"
            elif chain.probe.read_exact_cash:
                cause = "reads its bankroll"
            raise CasinoError(
                f"a strategy that {cause} has no long run: give it a Session, "
                "and use exact.solve or sim.simulate"
            )
        node = limits.require_stored(place)
        if node not in numbers:
            numbers[node] = len(nodes)
            nodes.append(node)
        return numbers[node]

    number_of(*chain.start)
    links: list[Counter[int]] = []
    rewards: list[tuple[int, int, int]] = []
    next_cut = _FIRST_CUT
    previous_tail = 1.0
    # A breadth-first search: the list grows while the loop runs.
    for node in nodes:
        if len(links) == next_cut:
            cut_links, tail = _without_tail(links, chain.columns.total)
            if tail < _NEGLIGIBLE:
                return cut_links, rewards
            # A tail that shrinks little faster than the nodes grow will never be negligible.
            if tail > previous_tail / 6 and has_no_end(chain, nodes, next_cut):
                raise limits.TooLarge("its stakes or its memory grow without end")
            next_cut *= 4
            previous_tail = tail
        limits.check(chain.misses + chain.plays, limits.MOST_STEPS, "steps")

        targets: Counter[int] = Counter()
        loss = wagered = hands = 0
        for event, weight in enumerate(chain.columns.weights):
            if not weight:
                continue
            net, stakes, hand_ended, place, stop = chain.step(
                node, event, chain.stops.bankroll, 0, 0
            )
            targets[number_of(place, stop)] += weight
            loss -= net * weight
            wagered += stakes * weight
            hands += hand_ended * weight
        links.append(targets)
        rewards.append((loss, wagered, hands))
    return links, rewards


def _without_tail(links: list[Counter[int]], total: int) -> tuple[Links, float]:
    """Redirect each link that leads to an unexplored node, so that it leads to the start.

    A system that counts its losses has no last node, but each is less likely than the one before.

    :returns: The new links, and the share of the events that take a redirected link.
    """
    cut_links = []
    redirected = []
    for targets in links:
        explored = Counter({node: weight for node, weight in targets.items() if node < len(links)})
        unexplored_weight = total - explored.total()
        cut_links.append(explored + Counter({0: unexplored_weight}))
        redirected.append((unexplored_weight,))
    # Iteration alone is slow on a long line of nodes, and a small matrix is quick to factor.
    solver = partial(_visits_in_floats, factored=len(links) <= 4 * _FIRST_CUT)
    [tail] = _rates(cut_links, redirected, total, solver)
    return cut_links, tail


def _rates(links: Links, rewards: _Rewards, total: int, solver: _Solver) -> list[Any]:
    """The long-run mean of each kind of reward, for each event."""
    classes = absorbing.closed_classes(links)
    class_chances = _chances_of_entering(classes, links, total, solver)
    rates: list[Any] = [0] * len(rewards[0])
    for nodes, chance in zip(classes, class_chances, strict=True):
        visits = _visits_in_a_cycle(nodes, links, total, solver)
        cycle_length = sum(visits)
        for kind in range(len(rates)):
            reward = sum(
                times * rewards[node][kind] for times, node in zip(visits, nodes, strict=True)
            )
            rates[kind] += chance * reward / (total * cycle_length)
    return rates


def _chances_of_entering(
    classes: list[list[int]], links: Links, total: int, solver: _Solver
) -> list[Any]:
    """The chance that the chain ends up in each closed class."""
    if len(classes) == 1:
        return [1]
    # With no links out of them, these nodes are visited only on first entering a class.
    in_a_class = {node for nodes in classes for node in nodes}
    until_entry = [{} if node in in_a_class else targets for node, targets in enumerate(links)]
    visits = solver(until_entry, total, {0: Fraction(1)})
    return [sum(visits[node] for node in nodes) for nodes in classes]


def _visits_in_a_cycle(nodes: list[int], links: Links, total: int, solver: _Solver) -> Any:
    """The mean visits to each node of a closed class, in one cycle."""
    # The busiest node makes the shortest cycles, and so the smallest rounding errors.
    incoming_weight: Counter[int] = Counter()
    for node in nodes:
        incoming_weight.update(links[node])
    home = max(nodes, key=lambda node: incoming_weight[node])

    # Without the links back to that node, the chain ends after one cycle.
    index_of = {node: index for index, node in enumerate(nodes)}
    cycle = [
        {index_of[target]: weight for target, weight in links[node].items() if target != home}
        for node in nodes
    ]
    return solver(cycle, total, {index_of[home]: Fraction(1)})


def _visits_in_fractions(links: Links, total: int, start: Mapping[int, Fraction]) -> Any:
    return absorbing.visits_in_fractions(links, total, start, limits.check_arithmetic)


def _visits_in_floats(
    links: Links, total: int, start: Mapping[int, Fraction], *, factored: bool = False
) -> Any:
    # Given a level of its own for each node, the preconditioner factors the whole matrix.
    levels = np.arange(len(links)) if factored else None
    start_chances = np.array([float(start.get(node, 0)) for node in range(len(links))])
    chances = absorbing.as_sparse(links, total)
    budget = limits.WorkBudget()
    return absorbing.visits_by_iteration(chances, start_chances, budget.spend, levels).tolist()
