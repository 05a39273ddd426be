"""The states of a session, and the transitions that one event can make between them.

A session's **state** is all that decides its future. It is packed into one 64-bit integer, so that
NumPy can work on many states at once::

    | tag | node | equity |

The *equity* is the player's money in chips, with the bets on the layout. The *node* stands for a
position: the game's state, the layout and the strategy's memory. Once the session has stopped, the
*tag* is the code of its reason. Before then, the tag is ``PLAYING`` or more, and holds the count of
hands and the fall from the peak, each only if the session has a stop that needs it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino._engine import checks
from casino._engine.chain import arrays
from casino._engine.chain.arrays import Ints
from casino._engine.chain.chain import Chain
from casino._engine.chain.numpy_loop import look_up
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.probe import Reads
from casino._engine.stream import sessions
from casino._stats.absorbing import Floats
from casino._stats.aggregate import STOPS
from casino.core import CasinoError, Game, Session, Stop
from casino.core._dealer.layout import worth
from casino.exact import limits

#: The least tag of a session that has not stopped.
PLAYING = len(STOPS)

_NODE_BITS = 20
_NODE_MASK = (1 << _NODE_BITS) - 1
_MOST_HANDS = 4000
_MOST_FALL = 1 << 20
# The number of sessions that are replayed at a real table, to check the chain.
_CHECKED_SESSIONS = 256


class Transitions(NamedTuple):
    """What one event can do to some states. The arrays have an entry for each transition."""

    #: The index of the state that it starts from. These are in rising order.
    source: Ints
    #: The state that it leads to.
    target: Ints
    chance: Floats
    wagered: Ints
    #: For each source state, the mean number of events that one step stands for.
    events: Floats | float = 1.0

    def without_waiting(self, states: Ints) -> "Transitions":
        """Leave out the events that change nothing. A run-out may, since it counts no time."""
        kept = (self.target != states[self.source]) | (self.wagered > 0)
        source = self.source[kept]
        chance = self.chance[kept]
        p_change = np.bincount(source, chance, len(states))
        if not p_change.all():
            raise CasinoError("a run-out may never end: use run_out=False")
        return Transitions(
            source=source,
            target=self.target[kept],
            chance=chance / p_change[source],
            wagered=self.wagered[kept],
            events=1 / p_change,
        )


class _Batch(NamedTuple):
    """Transitions that are being worked out. The arrays have an entry for each."""

    node: Ints
    event: Ints
    #: Where the chain's arrays keep what this event does at this node.
    move: Ints
    equity_before: Ints
    equity_after: Ints
    hands_before: Ints
    hands_after: Ints
    #: The highest equity before the event.
    peak: Ints
    #: Whether the session had already stopped, and so is in its run-out.
    has_stopped: NDArray[np.bool_]


class StateSpace:
    """Packs and unpacks the states of one session, and finds their transitions from a chain."""

    # A row for each node, with the chance of each event. It is all 0 until the node is explored.
    _chances: Floats

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        # How many values the fall from the peak can take, and the count of hands.
        self._falls = min(chain.stops.trailing or 1, _MOST_FALL)
        hand_counts = min(chain.stops.hands or 0, _MOST_HANDS) + 1
        tag_bits = (PLAYING + hand_counts * self._falls).bit_length()
        self._equity_bits = 63 - _NODE_BITS - tag_bits
        self._most_equity = (1 << self._equity_bits) - 1
        # For each event, the first of its columns in the chain's arrays.
        self._columns = np.array([each[0] if each else 0 for each in chain.columns.of_event])
        self._forget_nodes()

    def first_states(self, bankrolls: Sequence[int]) -> Ints:
        """The state after the first play, from each of these bankrolls."""
        limits.check(max(bankrolls), self._most_equity, "chips")
        tags = []
        nodes = []
        for bankroll in bankrolls:
            place, stop = self.chain.begin(bankroll)
            tags.append(PLAYING if stop is None else STOPS.index(stop))
            nodes.append(limits.require_stored(place))
            self._check_steps()
        self._forget_nodes()
        return self._pack(np.array(tags), np.array(nodes), np.array(bankrolls))

    def _pack(self, tag: Ints, node: Ints, equity: Ints) -> Ints:
        # The chain's nodes are multiples of its width, so dividing saves bits.
        tag_and_node = (tag << _NODE_BITS) | (node // self.chain.width)
        return (tag_and_node << self._equity_bits) | equity

    def _tag(self, states: Ints) -> Ints:
        return states >> (self._equity_bits + _NODE_BITS)

    def node(self, states: Ints) -> Ints:
        return ((states >> self._equity_bits) & _NODE_MASK) * self.chain.width

    def equity(self, states: Ints) -> Ints:
        return states & self._most_equity

    def cash(self, states: Ints) -> Ints:
        """The equity, less what is on the layout."""
        by_position = np.array([worth(position.layout) for position in self.chain.positions])
        on_layout: Ints = by_position[self.node(states) // self.chain.width]
        return self.equity(states) - on_layout

    def hands_and_fall(self, states: Ints) -> tuple[Ints, Ints]:
        """The count of hands, and the fall from the peak. Both are 0 once the session stops."""
        return np.divmod((self._tag(states) - PLAYING).clip(0), self._falls)

    def stopped(self, states: Ints) -> NDArray[np.bool_]:
        """Whether the session has stopped. Its bets may still be running out."""
        return self._tag(states) < PLAYING

    def stopped_by(self, stop: Stop, states: Ints) -> NDArray[np.bool_]:
        """Whether the session has stopped for this reason."""
        return np.equal(self._tag(states), STOPS.index(stop))

    def is_done(self, states: Ints) -> NDArray[np.bool_]:
        """Whether the session has stopped, and its run-out is over too."""
        return np.equal(self.node(states), arrays.DONE)

    def transitions(self, states: Ints, *, last: bool = False) -> Transitions:
        """What the next event can do to each of these states.

        :param last: Whether this is the last event of the session's count. In a session that
            finishes its hand, every event from then on is also taken for the last.
        """
        chain = self.chain
        nodes = self.node(states)
        rows = nodes // chain.width
        distinct_rows = np.flatnonzero(np.bincount(rows))
        self._explore(distinct_rows * chain.width)
        chances = self._chances[rows]
        source, event = (chances > 0).nonzero()

        node = nodes[source]
        move = chain.arrays.slots[node + self._columns[event]]
        moves = chain.arrays.moves
        tag = self._tag(states)[source]
        equity = self.equity(states)[source]
        state_hands, state_fall = self.hands_and_fall(states)
        hands = state_hands[source]
        batch = _Batch(
            node=node,
            event=event,
            move=move,
            equity_before=equity,
            equity_after=equity + moves[arrays.NET][move],
            hands_before=hands,
            hands_after=hands + moves[arrays.MOVE_HAND_ENDED][move] if chain.stops.hands else hands,
            peak=equity + state_fall[source],
            has_stopped=tag < PLAYING,
        )

        found = self._next_nodes_and_stops(batch, last=last)
        if found is None:
            self._forget_nodes()
            return self.transitions(states, last=last)
        next_node, stop_code = found
        limits.check(int(batch.equity_after.max()), self._most_equity, "chips")
        target = self._pack(self._next_tags(batch, tag, stop_code), next_node, batch.equity_after)
        transitions = Transitions(
            source, target, chances[source, event], moves[arrays.MOVE_WAGERED][move]
        )
        if batch.has_stopped.all():
            return transitions.without_waiting(states)
        return transitions

    def _next_nodes_and_stops(self, batch: _Batch, *, last: bool) -> tuple[Ints, Ints] | None:
        """For each transition, the next node, and the code of the stop that it reaches or 0.

        The result is ``None`` if the strategy is found to read more about the last event than the
        chain knew. The chain has then forgotten its moves, and the batch is out of date.
        """
        chain = self.chain
        moves = chain.arrays.moves
        bounds = chain.arrays.bounds
        events_before = bounds.events - 1 if last else -1

        # Most transitions are their move's usual case, whose next node is stored with the move.
        next_node = moves[arrays.NEXT][batch.move]
        stop_code = np.zeros_like(batch.move)
        unusual = batch.equity_after < moves[arrays.LOW][batch.move]
        unusual |= batch.equity_after >= moves[arrays.HIGH][batch.move]
        unusual |= batch.hands_after == bounds.hands
        unusual |= last
        if chain.stops.trailing:
            unusual |= batch.peak - batch.equity_after >= bounds.trailing
        (unknown,) = unusual.nonzero()

        # Look up the rest, and have the chain play any that it has not met. One play for each
        # move settles most of the others, so the first round asks for no more than that.
        for one_per_move in (True, False):
            next_node[unknown], stop_code[unknown] = look_up(
                chain.arrays,
                batch.move[unknown],
                batch.equity_after[unknown],
                batch.peak[unknown],
                batch.hands_after[unknown],
                events_before + 1,
                batch.has_stopped[unknown],
            )
            unknown = unknown[next_node[unknown] == arrays.UNKNOWN]
            to_play = unknown
            if one_per_move:
                _, first_of_each = np.unique(batch.move[unknown], return_index=True)
                to_play = unknown[first_of_each]
            for index in to_play.tolist():
                _, _, _, place, stop = chain.step(
                    int(batch.node[index]),
                    int(batch.event[index]),
                    int(batch.equity_before[index]),
                    events_before,
                    int(batch.hands_before[index]),
                    int(batch.peak[index]),
                )
                next_node[index] = limits.require_stored(place)
                stop_code[index] = STOPS.index(stop)
                self._check_steps()
                if chain.reads != self._reads:
                    return None
            chain.arrays.sort_in_choices()
        return next_node, stop_code

    def _next_tags(self, batch: _Batch, tag: Ints, stop_code: Ints) -> Ints:
        """The tag after each transition."""
        limits.check(int(batch.hands_before.max()) + 1, _MOST_HANDS, "hands")
        stops_now = stop_code > 0
        playing_tag = PLAYING + batch.hands_after * self._falls
        if self.chain.stops.trailing:
            fall = (batch.peak - batch.equity_after).clip(0)
            fall[batch.has_stopped | stops_now] = 0
            limits.check(int(fall.max()), _MOST_FALL - 1, "chips of fall from a peak")
            playing_tag += fall
        next_tag = np.where(batch.has_stopped, tag, playing_tag)
        return np.where(stops_now, stop_code, next_tag)

    def _explore(self, nodes: Ints) -> None:
        """Find the moves of any of these nodes that are new.

        Events that make the same move are merged: the first of them gets all of their chance.
        """
        chain = self.chain
        columns = chain.columns
        if len(self._chances) < len(chain.positions):
            more_rows = np.zeros((len(chain.positions), len(columns.events)))
            self._chances = np.concatenate([self._chances, more_rows])
        is_explored = self._chances[nodes // chain.width].any(axis=1)
        for node in nodes[~is_explored].tolist():
            first_event_of: dict[int, int] = {}
            weights = [0] * len(columns.events)
            for event, weight in enumerate(columns.weights):
                if weight:
                    chain.move(node, event)
                    move = limits.require_stored(chain.stored_move(node, event))
                    first_event = first_event_of.setdefault(move, event)
                    weights[first_event] += weight
            self._chances[node // chain.width] = np.divide(weights, columns.total)
            self._settlements += len(chain.game.events)
            self._check_steps()

    def _check_steps(self) -> None:
        """Refuse the problem if it has needed too many settlements and plays."""
        chain = self.chain
        plays: float = chain.plays
        if chain.reads is Reads.EVENT:
            # A strategy that reads the event plays once for 1-2 and once for 2-1. Count one.
            plays /= len(self._columns) / len(chain.game.events)
        limits.check(self._settlements + int(2 * plays), limits.MOST_STEPS, "steps")

    def _forget_nodes(self) -> None:
        self._reads = self.chain.reads
        self._settlements = 0
        self._chances = np.zeros((0, len(self._columns)))


@contextmanager
def checked_space(game: Game, freezer: StrategyFreezer, session: Session) -> Iterator[StateSpace]:
    """The states of a session. On leaving the block, the chain is checked against a real table.

    Follow the states through ``restarting``, since the strategy may ask for a new count.
    """
    chain = Chain(game, freezer, session)

    def check_chain() -> None:
        checks.check(chain, sessions(game, 0, 0, _CHECKED_SESSIONS))

    try:
        try:
            yield StateSpace(chain)
        except limits.TooLarge as refusal:
            limits.advise_caps(refusal, chain.probe.uncapped)
            # A strategy that bets at random also looks too large. The check gives the real cause.
            check_chain()
            raise
        check_chain()
    except arrays.TooRich:
        raise limits.TooLarge("its stakes do not fit 64-bit integers") from None
