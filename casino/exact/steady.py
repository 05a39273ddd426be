"""The long run: what a strategy loses once its start is forgotten, with a bottomless bankroll."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from casino._engine import checks
from casino._engine.chain.arrays import TooRich
from casino._engine.chain.chain import Chain, Place
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.stream import sessions
from casino.core import CasinoError, Game, Session, Stop
from casino.core._notices import gathering, notify_all
from casino.core.game import require_game
from casino.core.money import exact
from casino.core.strategy import AnyStrategy, describe
from casino.exact import limits, visits
from casino.exact.advice import ENDLESS
from casino.exact.forecast import has_no_end
from casino.exact.rates import LongRun
from casino.exact.visits import Links

#: The most nodes for which fractions are tried.
MOST_EXACT = 400
# Past this many nodes, the rest are left out if fewer events than this share ever lead to them.
_FIRST_CUT, _NEGLIGIBLE = 1000, 1e-14

Visits: TypeAlias = Callable[[Links, int, Mapping[int, Fraction]], Any]


def long_run(game: Game, strategy: AnyStrategy) -> LongRun:
    """What a strategy loses in the long run, with a bottomless bankroll.

    >>> from casino import craps, exact
    >>> exact.long_run(craps.Game(), craps.strategies.PassLine(10)).exact_edge
    Fraction(7, 495)

    :param game: The house's rules.
    :param strategy: One that neither reads its bankroll nor leaves.
    :returns: Its edge, and its loss for each event and hand. Print it for a report.
    :raises TooLarge: If its stakes or its memory grow without end.
    :raises CasinoError: If it reads its bankroll, leaves, or has no bet decided.
    """
    require_game(game)
    chain = Chain(
        game, StrategyFreezer(strategy), Session(bankroll=exact(game.chip) * 10**40, events=10**9)
    )
    try:
        with gathering() as notices:
            with limits.advising(lambda: ENDLESS):
                links, gains = _explore(chain)
            checks.check(chain, sessions(game, 0, 0, 1), checks.SAMPLE // 4)
    except TooRich:
        raise limits.TooLarge("its stakes grow without end", ENDLESS) from None
    warnings = tuple(sorted([*notices, *chain.freezer.warnings_after_trials()]))
    notify_all(warnings)

    total, exact_edge = chain.columns.total, None
    with limits.advising(lambda: ENDLESS):
        loss, wagered, hands = _rates(links, gains, total, _visits_in_floats)
    if not wagered:
        raise CasinoError("in the long run this strategy has no bet decided, so it has no edge")
    if len(links) <= MOST_EXACT:
        with suppress(limits.TooLarge):
            loss, wagered, hands = _rates(links, gains, total, visits.exactly)
            exact_edge = Fraction(loss, wagered)
    chip = exact(game.chip)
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


def _explore(chain: Chain) -> tuple[Links, list[tuple[int, int, int]]]:
    """Every node's links, and its weighted sums of the loss, the amount wagered and hands."""
    nodes: list[int] = []
    numbers: dict[int, int] = {}

    def number(place: Place, stop: Stop | None) -> int:
        if stop or chain.probe.counted:
            cause = "reads its bankroll" if chain.probe.counted else "leaves the table"
            raise CasinoError(
                f"a strategy that {cause} has no long run: give it a Session, "
                "and use exact.solve or sim.simulate"
            )
        if (node := limits.on_chain(place)) not in numbers:
            numbers[node] = len(nodes)
            nodes.append(node)
        return numbers[node]

    number(*chain.start)
    links: list[Counter[int]] = []
    gains: list[tuple[int, int, int]] = []
    cut, earlier = _FIRST_CUT, 1.0
    for node in nodes:
        if len(links) == cut:
            closed, tail = _without_tail(links, chain.columns.total)
            if tail < _NEGLIGIBLE:
                return closed, gains
            # A tail that shrinks little faster than the nodes grow will never be negligible.
            if tail > earlier / 6 and has_no_end(chain, nodes, cut):
                raise limits.TooLarge("its stakes or its memory grow without end")
            cut, earlier = 4 * cut, tail
        limits.within(chain.misses + chain.plays, limits.MOST_STEPS, "steps")
        ways, loss, staked, hands = Counter[int](), 0, 0, 0
        for event, weight in enumerate(chain.columns.weights):
            if weight:
                net, wagered, hand, place, stop = chain.step(
                    node, event, chain.stops.bankroll, 0, 0
                )
                ways[number(place, stop)] += weight
                loss, staked = loss - net * weight, staked + wagered * weight
                hands += hand * weight
        links.append(ways)
        gains.append((loss, staked, hands))
    return links, gains


def _without_tail(links: list[Counter[int]], total: int) -> tuple[Links, float]:
    """The links, with those to unexplored nodes sent back to the start; and how often that is.

    A system that counts its losses has no last node, but each is less likely than the one before.
    """
    closed, beyond = [], []
    for ways in links:
        known = Counter({to: weight for to, weight in ways.items() if to < len(links)})
        beyond.append((total - known.total(), 0, 0))
        closed.append(known + Counter({0: beyond[-1][0]}))
    # Iteration alone crawls along a ladder, and a small matrix is quick to factor.
    count = partial(_visits_in_floats, factored=len(links) <= 4 * _FIRST_CUT)
    return closed, _rates(closed, beyond, total, count)[0]


def _rates(links: Links, gains: list[tuple[int, int, int]], total: int, count: Visits) -> list[Any]:
    """The three gains for each event.

    Sooner or later the walk is caught in a set of nodes that it never leaves. There it makes
    laps from one node back to the same, and the rate is a lap's gain over a lap's length.
    """
    traps = _traps(links)
    caught = {node for trap in traps for node in trap}
    shares = [1]
    if len(traps) > 1:
        on_the_way = [{} if node in caught else ways for node, ways in enumerate(links)]
        arrivals = count(on_the_way, total, {0: Fraction(1)})
        shares = [sum(arrivals[node] for node in trap) for trap in traps]

    rates: list[Any] = [0, 0, 0]
    for trap, share in zip(traps, shares, strict=True):
        # The busiest node makes the shortest laps, and so the smallest rounding errors.
        inward = Counter[int]()
        for node in trap:
            inward.update(links[node])
        home = max(trap, key=inward.__getitem__)
        place = {node: index for index, node in enumerate(trap)}
        lap = [{place[to]: w for to, w in links[node].items() if to != home} for node in trap]
        counts = count(lap, total, {place[home]: Fraction(1)})
        for which in range(3):
            gain = sum(each * gains[node][which] for each, node in zip(counts, trap, strict=True))
            rates[which] += share * gain / (total * sum(counts))
    return rates


def _traps(links: Links) -> list[list[int]]:
    groups, closed = visits.closed_groups(_matrix(links, 1))
    traps: dict[int, list[int]] = {}
    for node, group in enumerate(groups.tolist()):
        if closed[group]:
            traps.setdefault(group, []).append(node)
    return list(traps.values())


def _matrix(links: Links, total: int) -> Any:
    from scipy.sparse import csr_array

    starts = np.cumsum([0, *map(len, links)], dtype=np.int32)
    targets = np.array([to for ways in links for to in ways], np.int32)
    weights = np.array([weight for ways in links for weight in ways.values()], float)
    return csr_array((weights / total, targets, starts), shape=(len(links), len(links)))


def _visits_in_floats(
    links: Links, total: int, start: Mapping[int, Fraction], *, factored: bool = False
) -> Any:
    levels = np.arange(len(links)) if factored else None
    first = np.array([float(start.get(node, 0)) for node in range(len(links))])
    return visits.in_floats(_matrix(links, total), first, limits.Work(), levels).tolist()
