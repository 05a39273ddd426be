"""A session's states, each packed in one integer, and where one event takes many at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino._engine import checks
from casino._engine.chain import arrays as a
from casino._engine.chain.arrays import Ints
from casino._engine.chain.chain import Chain
from casino._engine.chain.numpy_loop import look_up
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.probe import Reads
from casino._engine.stream import sessions
from casino._stats.aggregate import STOPS
from casino.core import CasinoError, Game, Session
from casino.core._dealer.layout import worth
from casino.exact import limits

Floats = NDArray[Any]

_NODE_BITS = 20
_MOST_HANDS = 4000
_MOST_FALL = 1 << 20
# A state's tag is its stop's code once it has stopped. Before that it is this or more, and holds
# the count of hands and the fall from the peak, each if the session has a stop that needs it.
PLAYING = len(STOPS)


class EventWeights(NamedTuple):
    """The ways on from some states, in order of ``source``, which is an index into them."""

    source: Ints
    target: Ints
    chance: Floats
    wagered: Ints
    #: For each state, the mean number of events that a step from it stands for.
    events: Floats | float = 1.0

    def without_waiting(self, states: Ints) -> "EventWeights":
        """A run-out counts no time, so an event that changes nothing need not be followed."""
        moves = (self.target != states[self.source]) | (self.wagered > 0)
        source, target, chance, wagered = (each[moves] for each in self[:4])
        leaving = np.bincount(source, chance, len(states))
        if not leaving.all():
            raise CasinoError("a run-out may never end: use run_out=False")
        return EventWeights(source, target, chance / leaving[source], wagered, 1 / leaving)


class States:
    """A state is a tag, a node of the chain, and an equity."""

    # For each node met, the chance of each event's move.
    _chances: Floats

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self._falls = min(chain.stops.trailing or 1, _MOST_FALL)
        tags = PLAYING + (min(chain.stops.hands or 0, _MOST_HANDS) + 1) * self._falls
        self._bits = 63 - _NODE_BITS - tags.bit_length()
        self._columns = np.array([each[0] if each else 0 for each in chain.columns.of_event])
        self._forget()

    def first(self, bankrolls: Sequence[int]) -> Ints:
        """The state after the first play, from each of these bankrolls."""
        limits.within(max(bankrolls), (1 << self._bits) - 1, "chips")
        starts = []
        for bankroll in bankrolls:
            place, stop = self.chain.begin(bankroll)
            starts.append((STOPS.index(stop) or PLAYING, limits.on_chain(place), bankroll))
            self._check_steps()
        self._forget()
        return self._pack(*np.array(starts).T)

    def tag(self, states: Ints) -> Ints:
        return states >> self._bits + _NODE_BITS

    def stopped(self, states: Ints) -> NDArray[np.bool_]:
        return self.tag(states) < PLAYING

    def hands_and_fall(self, states: Ints) -> tuple[Ints, Ints]:
        """Both are 0 once she has stopped."""
        return np.divmod((self.tag(states) - PLAYING).clip(0), self._falls)

    def node(self, states: Ints) -> Ints:
        return (states >> self._bits & (1 << _NODE_BITS) - 1) * self.chain.width

    def equity(self, states: Ints) -> Ints:
        return states & (1 << self._bits) - 1

    def cash(self, states: Ints) -> Ints:
        held = np.array([worth(position.layout) for position in self.chain.positions])
        return self.equity(states) - held[self.node(states) // self.chain.width]  # type: ignore[no-any-return]

    def ways(self, states: Ints, *, last: bool = False) -> EventWeights:
        """What the next event can do. It is the ``last`` of the count, or it is not.

        In a session that finishes its hand, every event from then on is taken for the last.
        """
        chain = self.chain
        tag, node = self.tag(states), self.node(states)
        self._meet(np.flatnonzero(np.bincount(node // chain.width)) * chain.width)
        chances = self._chances[node // chain.width]
        source, event = (chances > 0).nonzero()
        tag, node = tag[source], node[source]
        move = chain.arrays.slots[node + self._columns[event]]
        before, moves = self.equity(states)[source], chain.arrays.moves
        equity, over = before + moves[a.NET][move], tag < PLAYING
        hand = moves[a.HAND][move] * (chain.stops.hands is not None)
        hands, fall = (each[source] for each in self.hands_and_fall(states))
        peak, played = before + fall, chain.arrays.bounds.events - 1 if last else -1

        then, why = moves[a.NEXT][move], np.zeros_like(move)
        rare = (equity < moves[a.LOW][move]) | (equity >= moves[a.HIGH][move])
        if chain.stops.trailing:
            fall = (peak - equity).clip(0)
            rare |= fall >= chain.arrays.bounds.trailing
        (unknown,) = (rare | last | (hands + hand == chain.arrays.bounds.hands)).nonzero()
        for thorough in (False, True):
            these = move[unknown], equity[unknown], peak[unknown], hands[unknown] + hand[unknown]
            then[unknown], why[unknown] = look_up(chain.arrays, *these, played + 1, over[unknown])
            unknown = unknown[then[unknown] == a.UNKNOWN]
            # One answer for each move settles most of the others.
            asked = unknown if thorough else unknown[np.unique(move[unknown], return_index=True)[1]]
            for index in asked.tolist():
                at = int(node[index]), int(event[index]), int(before[index])
                *_, place, stop = chain.step(*at, played, int(hands[index]), int(peak[index]))
                then[index], why[index] = limits.on_chain(place), STOPS.index(stop)
                self._check_steps()
                if chain.reads != self._reads:
                    self._forget()
                    return self.ways(states, last=last)
            chain.arrays.sort_in_choices()

        limits.within(int(equity.max()), (1 << self._bits) - 1, "chips")
        limits.within(int(hands.max()) + 1, _MOST_HANDS, "hands")
        if chain.stops.trailing:
            fall[over | (why > 0)] = 0
            limits.within(int(fall.max()), _MOST_FALL - 1, "chips of fall from a peak")
        tag = np.where(over, tag, PLAYING + (hands + hand) * self._falls + fall)
        target = self._pack(np.where(why > 0, why, tag), then, equity)
        ways = EventWeights(source, target, chances[source, event], moves[a.WAGER][move])
        return ways.without_waiting(states) if over.all() else ways

    def _pack(self, tag: Ints, node: Ints, equity: Ints) -> Ints:
        return (tag << _NODE_BITS | node // self.chain.width) << self._bits | equity

    def _meet(self, nodes: Ints) -> None:
        """Find the moves of new nodes. Events with one move pool their chance under the first."""
        chain, columns = self.chain, self.chain.columns
        if len(self._chances) < len(chain.positions):
            spare = np.zeros((len(chain.positions), len(columns.events)))
            self._chances = np.concatenate([self._chances, spare])
        for node in nodes[~self._chances[nodes // chain.width].any(axis=1)].tolist():
            firsts: dict[int, int] = {}
            weights = [0] * len(columns.events)
            for event, weight in enumerate(columns.weights):
                if weight:
                    chain.move(node, event)
                    move = limits.on_chain(chain.stored_move(node, event))
                    weights[firsts.setdefault(move, event)] += weight
            self._chances[node // chain.width] = np.divide(weights, columns.total)
            self._steps += len(chain.game.events)
            self._check_steps()

    def _check_steps(self) -> None:
        chain = self.chain
        # A strategy that reads the event is asked about 1-2 and 2-1 apart: count one.
        apart = len(self._columns) / len(chain.game.events) if chain.reads is Reads.EVENT else 1
        limits.within(self._steps + int(2 * chain.plays / apart), limits.MOST_STEPS, "steps")

    def _forget(self) -> None:
        self._reads, self._steps = self.chain.reads, 0
        self._chances = np.zeros((0, len(self._columns)))


@contextmanager
def explored(game: Game, freezer: StrategyFreezer, session: Session) -> Iterator[States]:
    """The states of a session. Afterwards, what was learnt is checked against a real table."""
    chain = Chain(game, freezer, session)
    try:
        try:
            yield States(chain)
        except limits.TooLarge:
            # A strategy that bets at random looks large, and this is the better thing to say.
            checks.check(chain, sessions(game, 0, 0, 256))
            raise
        checks.check(chain, sessions(game, 0, 0, 256))
    except a.TooRich:
        raise limits.TooLarge("its stakes do not fit 64-bit integers") from None
