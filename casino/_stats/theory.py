"""What the rules say that a wager is worth, up to its decision: the casino's theoretical loss.

At each event a wager's worth moves. The part of that move that the rules did not expect is
**luck**, and its mean is 0. So a result less its luck is an unbiased estimate of the mean result,
with far less noise.

To find a wager's worth, its bet is followed through every event until it ends. Each situation on
the way is a **node**.
"""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache, lru_cache
from math import fsum
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from casino._stats import absorbing
from casino._stats.absorbing import Floats as Floats
from casino.core import Decision, Game, RandomEvent
from casino.core._dealer.layout import DECIDED, Wager, pay
from casino.core._rules.rulebook import Rulebook
from casino.core.game import events_that_matter, rulebook

#: The number of the game's state, the bet's name, and the bet's progress.
Node: TypeAlias = tuple[int, str, Hashable]
#: A way for a bet to end: the name that it then has, and the decision.
End: TypeAlias = tuple[str, Decision]

#: A bet is followed through at most this many nodes, and the solver limits the number of events.
#: Past either limit, the bet's luck has more noise, but no bias.
DEFAULT_LIMIT = 30_000
# A price is exact if the ends that were not followed are less likely than this.
_NEGLIGIBLE = 1e-6
# A mean that is a smaller share than this of its own terms is only the rounding of floats.
_ROUNDING = 1e-14


class Prospect(NamedTuple):
    """What the next event can do to a wager. The arrays have an entry for each event, in chips."""

    #: What the event wins or loses at once.
    net: Floats
    #: The net plus the change in the wager's worth. Its mean is 0.
    luck: Floats
    #: The variance of the wager's result, up to its decision.
    variance: float
    #: The luck less the net: what the rules expected the wager to lose. For a fair bet, exactly 0.
    loss: Floats
    #: 1 for an event that makes the wager win, lose or push, and otherwise 0.
    decides: Floats
    #: Whether the bet was followed to all of its ends.
    is_exact: bool


def theory_of(game: Game, limit: int = DEFAULT_LIMIT) -> "Theory":
    """The prices of a game's bets. The last few are cached, since a side bet takes a second."""
    return _cached_theory(rulebook(game), limit)


@lru_cache(4)
def _cached_theory(book: Rulebook, limit: int) -> "Theory":
    return Theory(book.game, limit)


class Theory:
    """Prices the wagers of one game on demand, following each bet for at most ``limit`` nodes."""

    def __init__(self, game: Game, limit: int) -> None:
        self.game = game
        self._limit = limit
        self._bet_with_progress = rulebook(game).advanced

        weighted_events = events_that_matter(game)
        #: The events, in the order of every array here.
        self.events = [event for event, _ in weighted_events]
        #: The chance of each event.
        self.chances = np.array([weight for _, weight in weighted_events], float)
        self.chances /= self.chances.sum()
        # Events can be equal and yet have different names, so each is also listed with its name.
        self._event_indexes: dict[Any, int] = {}
        for index, event in enumerate(self.events):
            self._event_indexes[event] = index
            self._event_indexes[event, event.name] = index

        self._states: list[Any] = []
        # For each node that has been explored, the chance of each end.
        self._ends: dict[Node, dict[End, float]] = {}

        self._state_number = cache(self._add_state)
        self._next_states = cache(self._find_next_states)
        self._mean_and_variance = lru_cache(100_000)(self._find_mean_and_variance)
        self._prospect = lru_cache(20_000)(self._find_prospect)

    def index_of(self, event: RandomEvent) -> int:
        """The index of an event in ``events``."""
        return self._event_indexes.get((event, event.name), self._event_indexes[event])

    def prospect(self, state: Any, wager: Wager) -> Prospect:
        """What the next event can do to a wager, in this state of the game."""
        node = self._state_number(state), wager.bet.name, wager.bet.progress
        return self._prospect(node, wager.stake, wager.is_working(state))

    def _add_state(self, state: Any) -> int:
        self._states.append(state)
        return len(self._states) - 1

    def _find_next_states(self, state_number: int) -> list[int]:
        """For each event, the number of the state that follows it."""
        state = self._states[state_number]
        return [self._state_number(self.game.next_state(state, event)) for event in self.events]

    def _transitions(self, node: Node, working: bool = True) -> list[tuple[Any, Node | None]]:
        """For each event: its decision if it makes one, and the next node unless the bet ends."""
        state_number, name, progress = node
        state = self._states[state_number]
        bet = self._bet_with_progress(name, progress)
        transitions: list[tuple[Any, Node | None]] = []
        for event, next_state in zip(self.events, self._next_states(state_number), strict=True):
            decision = bet.settle(event, state) if working else None
            if decision is None:
                transitions.append((None, (next_state, name, progress)))
            elif decision.result in DECIDED or decision.becomes is None:
                transitions.append((decision, None))
            else:
                transitions.append((decision, (next_state, decision.becomes, decision.progress)))
        return transitions

    def _find_prospect(self, node: Node, stake: int, working: bool) -> Prospect:
        _, name, _ = node
        net = np.zeros(len(self.events))
        worth_after = np.zeros(len(self.events))
        decides = np.zeros(len(self.events))
        for index, (decision, next_node) in enumerate(self._transitions(node, working)):
            if decision is not None and decision.result is not None:
                net[index] = self._net((name, decision), stake)
                decides[index] = decision.result in DECIDED
            if next_node is not None:
                worth_after[index], _ = self._mean_and_variance(next_node, stake)

        total = net + worth_after
        worth_now = _clean_sum((total * self.chances).tolist())
        change = worth_after - worth_now
        loss = np.where(abs(change) > _ROUNDING * abs(worth_now), change, 0)
        _, variance = self._mean_and_variance(node, stake)
        is_exact = sum(self._ends[node].values()) > 1 - _NEGLIGIBLE
        return Prospect(net, total - worth_now, variance, loss, decides, is_exact)

    def _net(self, end: End, stake: int) -> float:
        name, decision = end
        wager = Wager(self.game.bets[name], stake)
        return float(pay(self.game, wager, decision).net)

    def _find_mean_and_variance(self, node: Node, stake: int) -> tuple[float, float]:
        """The mean and the variance of a stake's result, from this node to the bet's end."""
        if node not in self._ends:
            self._explore(node)
        nets = [(self._net(end, stake), chance) for end, chance in self._ends[node].items()]
        mean = _clean_sum([net * chance for net, chance in nets])
        variance = sum((net - mean) ** 2 * chance for net, chance in nets)
        return mean, variance

    def _explore(self, start: Node) -> None:
        """Find how the bet ends from ``start`` and from each node after it, working throughout."""
        nodes = [start]
        node_numbers = {start: 0}
        end_numbers: dict[End, int] = {}
        # The chance of going from a node to a node, and from a node to an end.
        links: dict[tuple[int, int], float] = defaultdict(float)
        exits: dict[tuple[int, int], float] = defaultdict(float)
        chances = self.chances.tolist()

        # A breadth-first search: the list grows while the loop runs.
        for number, node in enumerate(nodes):
            _, name, _ = node
            for (decision, next_node), chance in zip(self._transitions(node), chances, strict=True):
                if next_node is None:
                    end_number = end_numbers.setdefault((name, decision), len(end_numbers))
                    exits[number, end_number] += chance
                elif next_node in self._ends:
                    for end, share in self._ends[next_node].items():
                        end_number = end_numbers.setdefault(end, len(end_numbers))
                        exits[number, end_number] += chance * share
                elif next_node in node_numbers:
                    links[number, node_numbers[next_node]] += chance
                elif len(nodes) < self._limit:
                    links[number, len(nodes)] += chance
                    node_numbers[next_node] = len(nodes)
                    nodes.append(next_node)

        ends_at_once = np.zeros((len(nodes), len(end_numbers)))
        for node_and_end, chance in exits.items():
            ends_at_once[node_and_end] = chance
        ends_in_time = absorbing.values_by_series(links, ends_at_once).tolist()
        for node, shares in zip(nodes, ends_in_time, strict=True):
            self._ends[node] = dict(zip(end_numbers, shares, strict=True))


def _clean_sum(terms: list[float]) -> float:
    """The sum; but exactly 0 where the terms cancel, as those of a fair bet do."""
    total = fsum(terms)
    if abs(total) > _ROUNDING * fsum(map(abs, terms)):
        return total
    return 0.0
