"""The chain: every situation met so far, and what came of it. It is filled as it is walked.

A **node** is a position just before an event. A **move** is what one event does to a node's
money; it leads to a **landing**, the settled position. At a landing the strategy plays, and each
**choice** that it makes holds for an interval of equity and leads to the next node.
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
from casino._engine.probe import Position, Probe, Reads, Settled, is_asked_twice
from casino._engine.seen import StakesSeen
from casino._engine.stream import Columns
from casino._stats.aggregate import STOPS
from casino.core import Game, RandomEvent, Session, Stop
from casino.core._dealer.layout import run_out
from casino.core._dealer.phase import occasion_of
from casino.core.session import RUIN, Stops

#: About how many bytes a chain may take. When it is full it stores no more, and a step that it
#: lacks is taken by the table's code each time.
ROOM = 450_000_000
_NODE_BYTES, _LANDING_BYTES, _MOVE_BYTES, _CHOICE_BYTES, _WAGER_BYTES = 500, 500, 250, 280, 80
_SHARED = (NoneType, ModuleType, Game, RandomEvent)

#: A node's number; or, off the end of a full chain, the position itself.
Place: TypeAlias = int | Position


class Choice(NamedTuple):
    low: int
    high: int | float
    place: Place
    stop: Stop | None


@attrs.define
class Landing:
    number: int
    runs_out: bool
    moves: list[int] = attrs.Factory(list)
    ranges: list[Choice] = attrs.Factory(list)
    # A strategy that reads its bankroll makes a choice for each amount.
    amounts: dict[int, Choice] | None = None
    usual: Choice | None = None
    out: int | None = None

    def choice(self, equity: int) -> Choice | None:
        if self.amounts and equity in self.amounts:
            return self.amounts[equity]
        index = bisect_right(self.ranges, equity, key=itemgetter(0))
        return self.ranges[index - 1] if index and equity < self.ranges[index - 1].high else None


class Chain:
    def __init__(
        self,
        game: Game,
        freezer: StrategyFreezer,
        session: Session,
        seen: StakesSeen | None = None,
        share: int = 1,
    ) -> None:
        """``share`` is the number of chains that are in memory together."""
        self.game, self.freezer, self.session = game, freezer, session
        self.stops = Stops.of(game, session)
        self.columns = Columns(game)
        self.width = len(self.columns.event_of)
        self.room = ROOM // share
        self.arrays = Arrays(self.width, Bounds.of(self.stops))
        self.probe = Probe(game, self.freezer, self.stops)
        self.seen = seen or StakesSeen()
        self._event_classes = EventClasses(game, self.columns.events)
        #: How many steps, before their stops, have needed the table's code.
        self.misses = 0
        self.plays = 0
        #: About how many bytes of the strategy's memory have been frozen and kept.
        self.memory_size = 0
        #: A node is its place here, times the width. The second stands for "off the chain".
        self.positions: list[Position] = [Position(None, {}, None)] * 2
        self.off = self.width
        self._nodes: dict[tuple[Any, ...], int] = {}
        self._forget_moves()

    @cached_property
    def start(self) -> tuple[Place, Stop | None]:
        """Where every session is after its first play."""
        return self.begin(self.stops.bankroll)

    def begin(self, bankroll: int) -> tuple[Place, Stop | None]:
        choice = self._play(
            Settled(Position(self.game.first_state, {}, self.freezer.start)), bankroll
        )
        if self.probe.reads > self.reads:
            self._forget_moves()
        return choice.place, choice.stop

    def turn_to(self, session: Session) -> None:
        """Serve another session with the same ``terms``, keeping all that has been learnt."""
        self.session, self.stops = session, Stops.of(self.game, session)
        vars(self).pop("start", None)
        self.arrays.bounds, self.arrays.has_highs = Bounds.of(self.stops), False
        # Each move's common case is cut off at the target and the floor.
        for landing in self._landings.values():
            self._mirror(landing, landing.moves)

    def position(self, place: Place) -> Position:
        return self.positions[place // self.width] if isinstance(place, int) else place

    def step(
        self, place: Place, event: int, equity: int, events: int, hands: int, peak: int = 0
    ) -> tuple[int, int, bool, Place, Stop | None]:
        """One event of one session, and the play after it, from the session's counts before it.

        Returns the net, the amount wagered, whether a hand ended, the next place, and any stop.
        """
        landing, net, wagered, hand_ended, settled = self.move(place, event)
        after = equity + net
        stop = None
        if not landing.runs_out:
            stop = self.stops.reached(after, peak, events + 1, hands + hand_ended, hand_ended)
        if stop or landing.runs_out:
            following: Place | None = landing.out
            if following is None:
                following = self._stop_at(landing, settled or self._settle(place, event))
        elif choice := landing.choice(after):
            _, _, following, stop = choice
        else:
            choice = self._play(settled or self._settle(place, event), after)
            if self.probe.reads > self.reads:
                # Landings that looked alike no longer do. This happens twice at most.
                self._forget_moves()
            else:
                self._remember(landing, choice)
            _, _, following, stop = choice
        return net, wagered, hand_ended, following, stop

    def stored_move(self, node: int, event: int) -> int | None:
        return self.arrays.slot[node + self.columns.of_event[event][0]] or None

    def move(self, place: Place, event: int) -> tuple[Landing, int, int, bool, Settled | None]:
        """What an event does before the strategy plays; with the working, if it was new."""
        slot, cell = self.arrays.slot, self.arrays.cell
        if isinstance(place, int) and (move := self.stored_move(place, event)):
            landing, hand_ended = (
                self._landing_of[move // arrays.FIELDS],
                bool(cell[move + arrays.HAND]),
            )
            return landing, cell[move + arrays.NET], cell[move + arrays.WAGER], hand_ended, None

        settled = self._settle(place, event)
        net = wagered = 0
        for ruling in settled.rulings:
            net += ruling.net
            wagered += ruling.wagered
        if max(net, wagered, -net) > arrays.MOST_PER_STEP:
            raise TooRich
        landing = self._landing(settled)
        if isinstance(place, int) and landing.number:
            key = landing.number, net, wagered
            if move := self._moves.get(key) or self._new_move(landing, key, settled.hand_ended):
                asks = self.reads is Reads.EVENT
                for alike in (
                    [event] if asks else self._event_classes.to(self.position(place), event)
                ):
                    for column in self.columns.of_event[alike]:
                        slot[place + column] = move
        return landing, net, wagered, settled.hand_ended, settled

    def _settle(self, place: Place, index: int) -> Settled:
        game, event = self.game, self.columns.events[index]
        state, layout, memory = self.position(place)
        occasion = occasion_of(game, state, event)
        layout, rulings = occasion.settle(state, layout)
        after, _, hand_ended = occasion.turn(state)
        playing = memory is not None
        self.misses += playing
        position = Position(after, layout, memory)
        return Settled(position, playing and hand_ended, rulings, event, state)

    def _play(self, settled: Settled, equity: int) -> Choice:
        self.plays += 1
        position, stop = self.probe.answer(settled, equity)
        if is_asked_twice(self.plays):
            again, stop_again = self.probe.answer(settled, equity)
            if (again.shown(), stop_again) != (position.shown(), stop):
                raise self.freezer.plays_differ()
        if position.layout is not settled.position.layout:
            self.seen.note(position.layout.values())
        if stop in RUIN:
            self.seen.note_unpaid(self.probe)
        changed = position.memory is not settled.position.memory
        place = self._run_out(position) if stop else self._node(position, new_memory=changed)
        return Choice(self.probe.low, self.probe.high, place, stop)

    def _run_out(self, position: Position) -> Place:
        state, layout, memory = position
        if memory is not None:
            layout = run_out(self.game, state, layout) if self.stops.run_out else {}
        return self._node(Position(state, layout, None)) if layout else DONE

    def _node(self, position: Position, *, new_memory: bool = False) -> Place:
        key = position.key()
        node = self._nodes.get(key)
        if node is None:
            size = _NODE_BYTES + 8 * self.width + _WAGER_BYTES * len(position.layout)
            if new_memory and self.room >= 0:
                memory_size = size_of(position.memory)
                self.memory_size += memory_size
                size += memory_size
            if not self._spend(size):
                return position
            node = self._nodes[key] = len(self.positions) * self.width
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
                key += wager.bet.name, wager.stake, ruling.result, ruling.net, ruling.becomes
            if self.reads is Reads.EVENT:
                key += settled.event, settled.event and settled.event.name, settled.before
        landing = self._landings.get(key)
        if landing is None:
            if not self._spend(_LANDING_BYTES + 12 * len(key)):
                return Landing(0, runs_out)
            landing = self._landings[key] = Landing(len(self._landings) + 1, runs_out)
        return landing

    def _new_move(self, landing: Landing, key: tuple[int, int, int], hand_ended: bool) -> int:
        if not self._spend(_MOVE_BYTES):
            return arrays.MISSING
        move = self._moves[key] = len(self._landing_of) * arrays.FIELDS
        self._landing_of.append(landing)
        landing.moves.append(move)
        self.arrays.add_move(move, key[1], key[2], hand_ended, landing.number)
        self._mirror(landing, [move])
        return move

    def _stop_at(self, landing: Landing, settled: Settled) -> Place:
        place = self._run_out(settled.position)
        if isinstance(place, int):
            landing.out = place
            self._mirror(landing, landing.moves)
        return place

    def _remember(self, landing: Landing, choice: Choice) -> None:
        low, high, place, stop = choice
        if not (landing.number and isinstance(place, int) and self._spend(_CHOICE_BYTES)):
            return
        self.arrays.add_choice(landing.number, low, high, place, STOPS.index(stop))
        if high == low + 1:
            landing.amounts = landing.amounts or {}
            landing.amounts[low] = choice
            return
        insort(landing.ranges, choice, key=itemgetter(0))
        if stop is None and (landing.usual is None or low > landing.usual.low):
            landing.usual = choice
            self._mirror(landing, landing.moves)

    def _mirror(self, landing: Landing, moves: list[int]) -> None:
        """Copy what is known of a landing into the rows of moves that lead to it."""
        for move in moves:
            if landing.out is not None:
                self.arrays.cell[move + arrays.OUT] = landing.out
                if landing.runs_out:
                    self.arrays.set_run_out(move, landing.out)
            if landing.usual is not None:
                low, high, node, _ = landing.usual
                assert isinstance(node, int)
                self.arrays.set_usual(move, low, high, node)

    def _spend(self, size: int) -> bool:
        self.room -= size
        return self.room >= 0

    def _forget_moves(self) -> None:
        self.reads = self.probe.reads
        self._landings: dict[tuple[Any, ...], Landing] = {}
        self._moves: dict[tuple[int, int, int], int] = {}
        self._landing_of = [Landing(0, True), Landing(0, True, out=DONE)]
        self.arrays.forget_moves(self.width, len(self.positions) * self.width)


def size_of(memory: object) -> int:
    """Roughly the bytes in a strategy's memory, which may grow without bound."""
    size, layer = 0, [memory]
    for _ in range(8):
        size += sum(map(sys.getsizeof, layer))
        # Code, games and events are shared, and lead to everything else.
        inner = gc.get_referents(*layer)
        layer = [each for each in inner if not (callable(each) or isinstance(each, _SHARED))]
    return size
