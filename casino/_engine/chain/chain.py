"""The chain: every situation that sessions have met so far, and what came of it.

- A **node** is a position just before an event: the game's state, the bets on the layout, the
  strategy's memory, and any counts of the scorecard that it asks for. The cash is not part of it.
- A **move** is what one event does to a node's money.
- A **landing** is where a move leads: the settled position, at which the strategy plays.
- A **choice** is what the strategy does there. It holds for an interval of equity, and leads to
  the next node.

The chain starts empty. Each step that it lacks is worked out by the table's own code, and kept.
"""

import gc
import sys
from bisect import bisect_right, insort
from functools import cached_property
from operator import itemgetter
from types import ModuleType, NoneType
from typing import Any, NamedTuple, TypeAlias

import attrs

from casino._engine.chain import arrays
from casino._engine.chain.arrays import DONE, Arrays, Bounds, TooRich
from casino._engine.event_classes import EventClasses
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.probe import Position, Probe, Reads, Settled, should_repeat_play
from casino._engine.scorekeeper import NewCount
from casino._engine.stake_ranges import StakeRanges
from casino._engine.stream import Columns
from casino._stats.aggregate import STOPS
from casino.core import Game, RandomEvent, Session, Stop
from casino.core._dealer.caches import event_cache
from casino.core._dealer.layout import run_out
from casino.core._dealer.scorecard import Member
from casino.core.session import RUIN, Stops

#: About how many bytes a chain may take. When it is full it stores no more, and a step that it
#: lacks is taken by the table's code each time.
ROOM = 450_000_000

# About how many bytes each thing takes.
_NODE_BYTES = 500
_SLOT_BYTES = 8
_WAGER_BYTES = 80
_LANDING_BYTES = 500
_KEY_ITEM_BYTES = 12
_MOVE_BYTES = 250
_CHOICE_BYTES = 280

# ``size_of`` follows references to this depth, and never into objects of these types.
_DEEPEST_REFERENCE = 8
_SHARED_TYPES = (NoneType, ModuleType, Game, RandomEvent)

#: Where a session is: a node's number, or the position itself if a full chain had no room for it.
Place: TypeAlias = int | Position


class Choice(NamedTuple):
    """What follows the strategy's play, for any equity with ``low <= equity < high``."""

    low: int
    high: int | float
    place: Place
    stop: Stop | None


_LOW_OF_CHOICE = itemgetter(0)


@attrs.define
class Landing:
    """A settled position, and the choices that the strategy has made there."""

    #: Landings are numbered from 1. One that a full chain had no room for has 0.
    number: int
    #: Whether it is part of a run-out, where the strategy no longer plays.
    runs_out: bool
    #: The moves that lead here.
    moves: list[int] = attrs.Factory(list)
    #: The choices that hold for a range of equity, sorted by ``low``.
    ranges: list[Choice] = attrs.Factory(list)
    #: The choices that hold for one equity only, as those do that read the bankroll.
    amounts: dict[int, Choice] | None = None
    #: The moves' usual case: of the ranges with no stop, the one for the most equity.
    usual: Choice | None = None
    #: The next node for a session that has stopped, once that is known.
    run_out_node: int | None = None

    def choice(self, equity: int) -> Choice | None:
        """The known choice for this equity, if there is one."""
        if self.amounts and equity in self.amounts:
            return self.amounts[equity]
        index = bisect_right(self.ranges, equity, key=_LOW_OF_CHOICE)
        if not index:
            return None
        candidate = self.ranges[index - 1]
        return candidate if equity < candidate.high else None


class Chain:
    """The nodes, moves, landings and choices of one strategy at one game.

    An ``event`` argument is an index into ``columns.events``. Money is in chips.

    Any play may raise ``NewCount``. The places of sessions in progress are then out of date, and
    those sessions must start again.

    :param seen: Where to note the stakes that the strategy makes.
    :param share: How many chains are in memory together, and so share the room.
    """

    def __init__(
        self,
        game: Game,
        freezer: StrategyFreezer,
        session: Session,
        seen: StakeRanges | None = None,
        share: int = 1,
    ) -> None:
        self.game = game
        self.freezer = freezer
        self.session = session
        self.stops = Stops.of(game, session)
        self.columns = Columns(game)
        #: How many columns the game has, and so how many slots a node has.
        self.width = len(self.columns.event_of)
        #: About how many more bytes the chain may take.
        self.room = ROOM // share
        self.arrays = Arrays(self.width, Bounds.of(self.stops))
        self.probe = Probe(game, self.freezer, self.stops)
        self.seen = seen or StakeRanges()
        self._event_classes = EventClasses(game, self.columns.events)
        #: How many steps, before their stops, have needed the table's code.
        self.misses = 0
        #: How many plays have needed the strategy's own code.
        self.plays = 0
        #: About how many bytes of the strategy's memory have been frozen and kept.
        self.memory_size = 0
        #: The position of each node. A node's number is its index here, times the width.
        #: The first two are placeholders, for ``DONE`` and for ``off_chain_node``.
        self.positions: list[Position] = [Position(None, {}, None)] * 2
        #: What a lane holds while its session is at a position that has no node.
        self.off_chain_node = self.width
        self._nodes: dict[tuple[Any, ...], int] = {}
        self._forget_moves()

    @cached_property
    def start(self) -> tuple[Place, Stop | None]:
        """Where every session is after its first play, and any stop that already holds."""
        return self.begin(self.stops.bankroll)

    def begin(self, bankroll: int) -> tuple[Place, Stop | None]:
        """Like :attr:`start`, for a session with this bankroll."""
        probe = self.probe
        if probe.bankroll not in (None, bankroll):
            # From now on, one equity can stand for different nets.
            probe.bankroll = None
            if Member.NET in probe.uncapped:
                self._start_again()
        scores = probe.scorekeeper.opening()
        opening = Position(self.game.first_state, {}, self.freezer.start, scores)
        choice = self._play(Settled(opening), bankroll)
        if self.probe.reads > self.reads:
            self._forget_moves()
        return choice.place, choice.stop

    def reuse_for(self, session: Session) -> None:
        """Serve another session with the same ``terms``, keeping all that has been learnt."""
        self.session = session
        self.stops = Stops.of(self.game, session)
        # Clear the cached start, since the bankroll may be another.
        vars(self).pop("start", None)
        # Each move's usual case is cut off at the target and the floor, so write them all again.
        self.arrays.bounds = Bounds.of(self.stops)
        self.arrays.has_highs = False
        for landing in self._landings.values():
            self._copy_to_moves(landing, landing.moves)

    def position(self, place: Place) -> Position:
        """The position at a place."""
        if isinstance(place, int):
            return self.positions[place // self.width]
        return place

    def step(
        self, place: Place, event: int, equity: int, events: int, hands: int, peak: int = 0
    ) -> tuple[int, int, bool, Place, Stop | None]:
        """Take one event of one session, and the play after it. Whatever is new is kept.

        ``equity``, ``events``, ``hands`` and ``peak`` are the session's figures before the event.

        :returns: The net, the amount wagered, whether a hand ended, the next place, and any stop.
        """
        landing, net, wagered, hand_ended, settled = self.move(place, event)
        equity += net
        stop = None
        if not landing.runs_out:
            stop = self.stops.reached(equity, peak, events + 1, hands + hand_ended, hand_ended)

        if stop or landing.runs_out:
            # The session has stopped, so the strategy does not play.
            next_place: Place | None = landing.run_out_node
            if next_place is None:
                next_place = self._stop_at(landing, settled or self._settle(place, event))
            return net, wagered, hand_ended, next_place, stop

        choice = landing.choice(equity)
        if choice is None:
            choice = self._play(settled or self._settle(place, event), equity)
            if self.probe.reads > self.reads:
                # The strategy has asked more about the last event than ever before, so landings
                # that looked alike no longer do. This happens twice at most.
                self._forget_moves()
            else:
                self._remember(landing, choice)
        _, _, next_place, stop = choice
        return net, wagered, hand_ended, next_place, stop

    def stored_move(self, node: int, event: int) -> int | None:
        """The move for an event at a node, if the arrays have it."""
        column = self.columns.of_event[event][0]
        return self.arrays.slot[node + column] or None

    def move(self, place: Place, event: int) -> tuple[Landing, int, int, bool, Settled | None]:
        """What an event does before the strategy plays. A new move is kept, if there is room.

        :returns: The landing, the net, the amount wagered, whether a hand ended, and the settled
            position. The last is ``None`` if the move was known, and so nothing had to be settled.
        """
        slot = self.arrays.slot
        cell = self.arrays.cell
        move = self.stored_move(place, event) if isinstance(place, int) else None
        if move:
            landing = self._landing_of_move[move // arrays.FIELDS]
            hand_ended = bool(cell[move + arrays.MOVE_HAND_ENDED])
            return (
                landing,
                cell[move + arrays.NET],
                cell[move + arrays.MOVE_WAGERED],
                hand_ended,
                None,
            )

        settled = self._settle(place, event)
        net = 0
        wagered = 0
        for ruling in settled.rulings:
            net += ruling.net
            wagered += ruling.wagered
        if max(net, wagered, -net) > arrays.MOST_PER_STEP:
            raise TooRich
        landing = self._landing(settled)

        if isinstance(place, int) and landing.number:
            key = (landing.number, net, wagered)
            move = self._moves.get(key) or self._new_move(landing, key, settled.hand_ended)
            if move:
                # The move serves all events that decide these bets alike, unless the strategy
                # looks at the event itself.
                if self.reads is Reads.EVENT:
                    equivalent_events = [event]
                else:
                    equivalent_events = self._event_classes.equivalent_to(
                        self.position(place), event, self.probe.scorekeeper
                    )
                for equivalent in equivalent_events:
                    for column in self.columns.of_event[equivalent]:
                        slot[place + column] = move
        return landing, net, wagered, settled.hand_ended, settled

    def _settle(self, place: Place, event_index: int) -> Settled:
        """Have the table's code deal one event."""
        event = self.columns.events[event_index]
        state, layout, memory, scores = self.position(place)
        cache = event_cache(self.game, state, event)
        layout, rulings = cache.settle(state, layout)
        next_state, _, hand_ended = cache.turn(state)
        if memory is None:
            # The hands of a run-out are not counted.
            hand_ended = False
        else:
            self.misses += 1
        if scores:
            scores = self.probe.scorekeeper.after(scores, state, event, rulings, hand_ended)
        position = Position(next_state, layout, memory, scores)
        return Settled(position, hand_ended, rulings, event, state)

    def _play(self, settled: Settled, equity: int) -> Choice:
        """Have the strategy's own code play."""
        self.plays += 1
        position, stop = self._try_play(settled, equity)
        if should_repeat_play(self.plays):
            position_again, stop_again = self._try_play(settled, equity)
            if position_again.visible_key() != position.visible_key() or stop_again != stop:
                raise self.freezer.plays_differ()
        if position.layout is not settled.position.layout:
            self.seen.note(position.layout.values())
        if stop in RUIN:
            self.seen.note_unpaid(self.probe)
        if stop:
            place = self._run_out(position)
        else:
            place = self._node(position, new_memory=position.memory is not settled.position.memory)
        return Choice(self.probe.low, self.probe.high, place, stop)

    def _try_play(self, settled: Settled, equity: int) -> tuple[Position, Stop | None]:
        try:
            return self.probe.try_play(settled, equity)
        except NewCount:
            self._start_again()
            raise

    def _run_out(self, position: Position) -> Place:
        """The place for a session that has stopped and is at this position."""
        state, layout, memory, _ = position
        if memory is not None:
            # It has only just stopped, so the bets that do not run out come down.
            layout = run_out(self.game, state, layout) if self.stops.run_out else {}
        if not layout:
            return DONE
        return self._node(Position(state, layout, None))

    def _node(self, position: Position, *, new_memory: bool = False) -> Place:
        """The node for a position. If a new one does not fit, the position itself.

        :param new_memory: Whether the play made a new memory, which then takes room too.
        """
        key = position.key()
        node = self._nodes.get(key)
        if node is None:
            size = _NODE_BYTES + _SLOT_BYTES * self.width + _WAGER_BYTES * len(position.layout)
            if new_memory and self.room >= 0:
                memory_size = size_of(position.memory)
                self.memory_size += memory_size
                size += memory_size
            if not self._take_room(size):
                return position
            node = len(self.positions) * self.width
            self._nodes[key] = node
            self.positions.append(position)
            self.arrays.make_room_for_slots(node + self.width)
        return node

    def _landing(self, settled: Settled) -> Landing:
        """Settled positions share a landing, unless they differ in what the strategy asks about."""
        key = (*settled.position.key(), settled.hand_ended)
        runs_out = settled.position.memory is None
        if self.reads and not runs_out:
            for ruling in settled.rulings:
                wager = ruling.wager
                key += (wager.bet.name, wager.stake, ruling.result, ruling.net, ruling.becomes)
            if self.reads is Reads.EVENT:
                # The name tells apart events that are equal, such as 1-2 and 2-1.
                event = settled.event
                event_name = None if event is None else event.name
                key += (event, event_name, settled.before)
        landing = self._landings.get(key)
        if landing is None:
            if not self._take_room(_LANDING_BYTES + _KEY_ITEM_BYTES * len(key)):
                return Landing(0, runs_out)
            landing = Landing(len(self._landings) + 1, runs_out)
            self._landings[key] = landing
        return landing

    def _new_move(self, landing: Landing, key: tuple[int, int, int], hand_ended: bool) -> int:
        """Add a move to a landing. If it does not fit, returns ``MISSING``."""
        if not self._take_room(_MOVE_BYTES):
            return arrays.MISSING
        _, net, wagered = key
        move = len(self._landing_of_move) * arrays.FIELDS
        self._moves[key] = move
        self._landing_of_move.append(landing)
        landing.moves.append(move)
        self.arrays.add_move(move, net, wagered, hand_ended, landing.number)
        self._copy_to_moves(landing, [move])
        return move

    def _stop_at(self, landing: Landing, settled: Settled) -> Place:
        """Work out, and keep, where a session that has stopped goes from this landing."""
        place = self._run_out(settled.position)
        if isinstance(place, int):
            landing.run_out_node = place
            self._copy_to_moves(landing, landing.moves)
        return place

    def _remember(self, landing: Landing, choice: Choice) -> None:
        """Keep a choice, if both of its ends are on the chain and there is room."""
        low, high, place, stop = choice
        if not landing.number or not isinstance(place, int):
            return
        if not self._take_room(_CHOICE_BYTES):
            return
        self.arrays.add_choice(landing.number, low, high, place, STOPS.index(stop))
        if high == low + 1:
            if landing.amounts is None:
                landing.amounts = {}
            landing.amounts[low] = choice
            return
        insort(landing.ranges, choice, key=_LOW_OF_CHOICE)
        if stop is None and (landing.usual is None or low > landing.usual.low):
            landing.usual = choice
            self._copy_to_moves(landing, landing.moves)

    def _copy_to_moves(self, landing: Landing, moves: list[int]) -> None:
        """Copy what is known of a landing into the fields of moves that lead to it."""
        for move in moves:
            if landing.run_out_node is not None:
                self.arrays.cell[move + arrays.RUN_OUT] = landing.run_out_node
                if landing.runs_out:
                    self.arrays.set_run_out(move, landing.run_out_node)
            if landing.usual is not None:
                low, high, node, _ = landing.usual
                assert isinstance(node, int)
                self.arrays.set_usual(move, low, high, node)

    def _take_room(self, size: int) -> bool:
        """Whether this many more bytes fit. Once something has not fitted, nothing does."""
        self.room -= size
        return self.room >= 0

    def _start_again(self) -> None:
        """Drop every step, since the scores that the positions need have changed."""
        vars(self).pop("start", None)
        self._forget_moves()

    def _forget_moves(self) -> None:
        """Drop all landings, moves and choices. The nodes stay."""
        #: How much of the last event the landings tell apart.
        self.reads = self.probe.reads
        self._landings: dict[tuple[Any, ...], Landing] = {}
        # Each move, by its landing's number, its net and its amount wagered.
        self._moves: dict[tuple[int, int, int], int] = {}
        self._landing_of_move = [
            Landing(0, runs_out=True),  # MISSING
            Landing(0, runs_out=True, run_out_node=DONE),  # IDLE
        ]
        self.arrays.forget_moves(self.width, len(self.positions) * self.width)


def size_of(memory: object) -> int:
    """Roughly the bytes in a strategy's memory, which may grow without bound."""
    size = 0
    layer = [memory]
    for _ in range(_DEEPEST_REFERENCE):
        size += sum(map(sys.getsizeof, layer))
        # Code, games and events are shared, and their references lead to everything else.
        layer = [
            referent
            for referent in gc.get_referents(*layer)
            if not (callable(referent) or isinstance(referent, _SHARED_TYPES))
        ]
    return size
