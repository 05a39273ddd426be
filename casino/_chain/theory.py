"""What the rules say that a wager is worth, up to its decision: the casino's theoretical loss.

At each event a wager's worth moves. The part of that move that the rules did not expect is
**luck**, and its mean is 0. So a result less its luck is an unbiased estimate of the mean result,
with far less noise.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from casino.core import Bet, Decision, Game, RandomEvent
from casino.core.game import events_that_matter, rulebook
from casino.core.layout import DECIDED, Wager, pay

Floats: TypeAlias = NDArray[Any]
#: A state, and a bet as it stands in it.
Node: TypeAlias = tuple[Any, Bet]
#: The ways in which a bet can end, and the chance of each.
Ends: TypeAlias = tuple[list[tuple[Bet, Decision]], Floats]

# Past these a bet is followed no further. Its luck then has more noise, but no bias.
_MOST_NODES, _MOST_EVENTS = 30_000, 3000


class Prospect(NamedTuple):
    """What the next event can do to a wager. The arrays have an entry for each event, in chips."""

    net: Floats
    luck: Floats
    #: The variance of its result, up to its decision.
    variance: float


class Theory:
    def __init__(self, game: Game) -> None:
        self.game = game
        pairs = events_that_matter(game)
        self.events = [event for event, _ in pairs]
        self.chances = np.array([weight for _, weight in pairs], float)
        self.chances /= self.chances.sum()
        self._places: dict[Any, int] = {event: place for place, event in enumerate(self.events)}
        self._places |= {(event, event.name): place for place, event in enumerate(self.events)}
        self._ends: dict[Node, Ends] = {}
        self._worths: dict[tuple[Node, int], tuple[float, float]] = {}
        self._prospects: dict[tuple[Any, Wager], Prospect] = {}

    def place_of(self, event: RandomEvent) -> int:
        return self._places.get((event, event.name), self._places[event])

    def prospect(self, state: Any, wager: Wager) -> Prospect:
        if (state, wager) not in self._prospects:
            net, worth = np.zeros((2, len(self.events)))
            for place, event in enumerate(self.events):
                decision = wager.bet.settle(event, state) if wager.is_working(state) else None
                if decision is not None and decision.result is not None:
                    net[place] = pay(wager, decision).net
                if (after := self._after(state, wager.bet, event, decision)) is not None:
                    worth[place] = self._worth(after, wager.stake)[0]
            move = net + worth
            variance = self._worth((state, wager.bet), wager.stake)[1]
            self._prospects[state, wager] = Prospect(net, move - move @ self.chances, variance)
        return self._prospects[state, wager]

    def _after(
        self, state: Any, bet: Bet, event: RandomEvent, decision: Decision | None
    ) -> Node | None:
        """Where an event leaves a bet; ``None`` if it is decided."""
        if decision is not None:
            if decision.result in DECIDED or decision.becomes is None:
                return None
            bet = rulebook(self.game).advanced(decision.becomes, decision.progress)
        return self.game.next_state(state, event), bet

    def _worth(self, node: Node, stake: int) -> tuple[float, float]:
        """The mean and the variance of a stake's result."""
        if (node, stake) not in self._worths:
            if node not in self._ends:
                self._explore(node)
            ends, chances = self._ends[node]
            nets = np.array([pay(Wager(bet, stake), each).net for bet, each in ends], float)
            mean = float(nets @ chances)
            self._worths[node, stake] = mean, float(nets**2 @ chances) - mean**2
        return self._worths[node, stake]

    def _explore(self, start: Node) -> None:
        """Find how the bet ends from here, and from all that this leads to, working throughout."""
        nodes, numbers = [start], {start: 0}
        ends: dict[tuple[Bet, Decision], int] = {}
        links: dict[tuple[int, int], float] = {}
        exits: dict[tuple[int, int], float] = {}
        for number, (state, bet) in enumerate(nodes):
            for event, chance in zip(self.events, self.chances.tolist(), strict=True):
                decision = bet.settle(event, state)
                after = self._after(state, bet, event, decision)
                if after is None and decision is not None:
                    way = number, ends.setdefault((self.game.bets[bet.name], decision), len(ends))
                    exits[way] = exits.get(way, 0) + chance
                elif after is not None and (after in numbers or len(nodes) < _MOST_NODES):
                    if numbers.setdefault(after, len(nodes)) == len(nodes):
                        nodes.append(after)
                    links[number, numbers[after]] = links.get((number, numbers[after]), 0) + chance
        for node, chances in zip(
            nodes, _absorbed(len(nodes), len(ends), links, exits), strict=True
        ):
            self._ends[node] = list(ends), chances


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
