"""What the rules say that a wager is worth, up to its decision: the casino's theoretical loss.

At each event a wager's worth moves. The part of that move that the rules did not expect is
**luck**, and its mean is 0. So a result less its luck is an unbiased estimate of the mean result,
with far less noise.
"""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache, lru_cache
from math import fsum
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from casino.core import Decision, Game, RandomEvent
from casino.core._dealer.layout import DECIDED, Wager, pay
from casino.core._rules.rulebook import Rulebook
from casino.core.game import events_that_matter, rulebook

Floats: TypeAlias = NDArray[Any]
#: A state's number, a bet's name, and its progress.
Node: TypeAlias = tuple[int, str, Hashable]
#: A way for a bet to end: the name that it then has, and the decision.
End: TypeAlias = tuple[str, Decision]

#: A bet is followed through so many nodes, and so many events. Past either, its luck has more
#: noise, but no bias.
DEFAULT_LIMIT = 30_000
_MOST_EVENTS = 3000
# A price is exact if the ends that were not followed are less likely than this.
_NEGLIGIBLE = 1e-6
# A mean that is a smaller share than this of its own terms is only the rounding of floats.
_ROUNDING = 1e-14


class Prospect(NamedTuple):
    """What the next event can do to a wager. The arrays have an entry for each event, in chips."""

    net: Floats
    luck: Floats
    #: The variance of its result, up to its decision.
    variance: float
    #: Its luck less its net: what the rules expected it to lose. For a fair bet, exactly 0.
    loss: Floats
    #: 1 for an event that makes it win, lose or push, and otherwise 0.
    decides: Floats
    #: Whether the bet was followed to all of its ends.
    is_exact: bool


def theory_of(game: Game, limit: int = DEFAULT_LIMIT) -> "Theory":
    """Pricing a side bet takes a second, so the last few games' prices are kept."""
    return _theory(rulebook(game), limit)


@lru_cache(4)
def _theory(book: Rulebook, limit: int) -> "Theory":
    return Theory(book.game, limit)


class Theory:
    def __init__(self, game: Game, limit: int) -> None:
        self._limit = limit
        self.game, self._bet = game, rulebook(game).advanced
        pairs = events_that_matter(game)
        self.events = [event for event, _ in pairs]
        self.chances = np.array([weight for _, weight in pairs], float)
        self.chances /= self.chances.sum()
        self._places: dict[Any, int] = {event: place for place, event in enumerate(self.events)}
        self._places |= {(event, event.name): place for place, event in enumerate(self.events)}
        self._states: list[Any] = []
        self._ends: dict[Node, dict[End, float]] = {}
        self._number, self._following = cache(self._new_state), cache(self._states_after)
        self._worth = lru_cache(100_000)(self._price)
        self._prospect = lru_cache(20_000)(self._foresee)

    def place_of(self, event: RandomEvent) -> int:
        return self._places.get((event, event.name), self._places[event])

    def prospect(self, state: Any, wager: Wager) -> Prospect:
        node = self._number(state), wager.bet.name, wager.bet.progress
        return self._prospect(node, wager.stake, wager.is_working(state))

    def _new_state(self, state: Any) -> int:
        self._states.append(state)
        return len(self._states) - 1

    def _states_after(self, number: int) -> list[int]:
        state = self._states[number]
        return [self._number(self.game.next_state(state, event)) for event in self.events]

    def _ways(self, node: Node, working: bool = True) -> list[tuple[Any, Node | None]]:
        """For each event: its decision, and where it leaves the bet, unless that is decided."""
        number, name, progress = node
        state, bet = self._states[number], self._bet(name, progress)
        ways: list[tuple[Any, Node | None]] = []
        for event, after in zip(self.events, self._following(number), strict=True):
            decision = bet.settle(event, state) if working else None
            if decision is None:
                ways.append((None, (after, name, progress)))
            elif decision.result in DECIDED or decision.becomes is None:
                ways.append((decision, None))
            else:
                ways.append((decision, (after, decision.becomes, decision.progress)))
        return ways

    def _foresee(self, node: Node, stake: int, working: bool) -> Prospect:
        net, worth, decides = np.zeros((3, len(self.events)))
        for place, (decision, after) in enumerate(self._ways(node, working)):
            if decision is not None and decision.result is not None:
                net[place] = self._net((node[1], decision), stake)
                decides[place] = decision.result in DECIDED
            if after is not None:
                worth[place] = self._worth(after, stake)[0]
        move = net + worth
        mean = _sum((move * self.chances).tolist())
        loss = np.where(abs(worth - mean) > _ROUNDING * abs(mean), worth - mean, 0)
        variance = self._worth(node, stake)[1]
        is_exact = sum(self._ends[node].values()) > 1 - _NEGLIGIBLE
        return Prospect(net, move - mean, variance, loss, decides, is_exact)

    def _net(self, end: End, stake: int) -> float:
        return float(pay(self.game, Wager(self.game.bets[end[0]], stake), end[1]).net)

    def _price(self, node: Node, stake: int) -> tuple[float, float]:
        """The mean and the variance of a stake's result."""
        if node not in self._ends:
            self._explore(node)
        nets = [(self._net(end, stake), chance) for end, chance in self._ends[node].items()]
        mean = _sum([net * chance for net, chance in nets])
        return mean, sum((net - mean) ** 2 * chance for net, chance in nets)

    def _explore(self, start: Node) -> None:
        """Find how the bet ends from here, and from all that this leads to, working throughout."""
        nodes, numbers = [start], {start: 0}
        ends: dict[End, int] = {}
        links: dict[tuple[int, int], float] = defaultdict(float)
        exits: dict[tuple[int, int], float] = defaultdict(float)
        chances = self.chances.tolist()
        for number, node in enumerate(nodes):
            for (decision, after), chance in zip(self._ways(node), chances, strict=True):
                if after is None or after in self._ends:
                    known = {(node[1], decision): 1.0} if after is None else self._ends[after]
                    for end, share in known.items():
                        exits[number, ends.setdefault(end, len(ends))] += chance * share
                elif after in numbers or len(nodes) < self._limit:
                    if numbers.setdefault(after, len(nodes)) == len(nodes):
                        nodes.append(after)
                    links[number, numbers[after]] += chance
        solved = _absorbed(len(nodes), len(ends), links, exits).tolist()
        for node, shares in zip(nodes, solved, strict=True):
            self._ends[node] = dict(zip(ends, shares, strict=True))


def _sum(terms: list[float]) -> float:
    """Exactly 0 where the terms cancel, as a fair bet's do."""
    total = fsum(terms)
    return total if abs(total) > _ROUNDING * fsum(map(abs, terms)) else 0.0


def _absorbed(
    nodes: int, ends: int, links: dict[tuple[int, int], float], exits: dict[tuple[int, int], float]
) -> Floats:
    """The chance of each end from each node: at the next event, or the one after, and so on."""
    later = np.zeros((nodes, ends))
    for way, chance in exits.items():
        later[way] = chance
    total = later.copy()
    if links and ends:
        sources, targets = np.array(list(links)).T
        chances = np.array(list(links.values()))
        for _ in range(_MOST_EVENTS):
            later = np.stack(
                [np.bincount(sources, chances * end[targets], nodes) for end in later.T], 1
            )
            total += later
            if later.max() < 1e-17:
                break
    return total
