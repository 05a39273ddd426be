"""The chain: every situation met so far, and what came of it. It is filled as it is walked.

A **node** is a position just before an event. A **move** is what one event does to a node's
money; it leads to a **spot**, the settled position. At a spot the strategy plays, and each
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

from casino._chain import arrays
from casino._chain.alike import Alike
from casino._chain.arrays import DONE, STOPS, Arrays, Bounds, TooRich
from casino._chain.probe import Curiosity, Position, Probe, Settled, impure
from casino._chain.seen import StakesSeen
from casino._chain.stream import Columns
from casino.core import Game, RandomEvent, Session, Stop
from casino.core.layout import run_out, settle
from casino.core.session import Stops
from casino.core.strategy import AnyStrategy, checked, unshared

#: About how many bytes a chain may take. When it is full it stores no more, and a step that it
#: lacks is taken by the table's code each time.
ROOM = 450_000_000
_NODE_BYTES, _SPOT_BYTES, _MOVE_BYTES, _CHOICE_BYTES, _WAGER_BYTES = 500, 500, 250, 280, 80
_ASKED_TWICE = 200
_SHARED = (NoneType, ModuleType, Game, RandomEvent)

#: A node's number; or, off the end of a full chain, the position itself.
Place: TypeAlias = int | Position


class Choice(NamedTuple):
    low: int
    high: int | float
    place: Place
    stop: Stop | None


@attrs.define
class Spot:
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
    def __init__(self, game: Game, strategy: AnyStrategy, session: Session, share: int = 1) -> None:
        """``share`` is the number of chains that are in memory together."""
        self.game, self.strategy, self.session = game, unshared(checked(strategy)), session
        self.stops = Stops.of(game, session)
        self.columns = Columns(game)
        self.width = len(self.columns.event_of)
        self.room = ROOM // share
        self.arrays = Arrays(self.width, Bounds.of(self.stops), self.room)
        self.probe = Probe(game)
        self.seen = StakesSeen()
        self._alike = Alike(game)
        #: How many steps, before their stops, have needed the table's code.
        self.misses = 0
        self.plays = 0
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
        choice = self._play(Settled(Position(self.game.first_state, {}, self.strategy)), bankroll)
        if self.probe.curiosity > self.curiosity:
            self._forget_moves()
        return choice.place, choice.stop

    def position(self, place: Place) -> Position:
        return self.positions[place // self.width] if isinstance(place, int) else place

    def step(
        self, place: Place, event: int, equity: int, events: int, hands: int
    ) -> tuple[int, int, bool, Place, Stop | None]:
        """One event of one session, and the play after it, from the session's counts before it.

        Returns the net, the amount wagered, whether a hand ended, the next place, and any stop.
        """
        spot, net, wagered, hand_ended, settled = self.move(place, event)
        after = equity + net
        stop = None if spot.runs_out else self.stops.reached(after, events + 1, hands + hand_ended)
        if stop or spot.runs_out:
            following: Place | None = spot.out
            if following is None:
                following = self._stop_at(spot, settled or self._settle(place, event))
        elif choice := spot.choice(after):
            _, _, following, stop = choice
        else:
            choice = self._play(settled or self._settle(place, event), after)
            if self.probe.curiosity > self.curiosity:
                # Spots that looked alike no longer do. This happens twice at most.
                self._forget_moves()
            else:
                self._remember(spot, choice)
            _, _, following, stop = choice
        return net, wagered, hand_ended, following, stop

    def stored_move(self, node: int, event: int) -> int | None:
        return self.arrays.slot[node + self.columns.of_event[event][0]] or None

    def move(self, place: Place, event: int) -> tuple[Spot, int, int, bool, Settled | None]:
        """What an event does before the strategy plays; with the working, if it was new."""
        slot, cell = self.arrays.slot, self.arrays.cell
        if isinstance(place, int) and (move := self.stored_move(place, event)):
            spot, hand_ended = self._spot_of[move // arrays.FIELDS], bool(cell[move + arrays.HAND])
            return spot, cell[move + arrays.NET], cell[move + arrays.WAGER], hand_ended, None

        settled = self._settle(place, event)
        net = wagered = 0
        for ruling in settled.rulings:
            net += ruling.net
            wagered += ruling.wagered
        if max(net, wagered, -net) > arrays.MOST_PER_STEP:
            raise TooRich
        spot = self._spot(settled)
        if isinstance(place, int) and spot.number:
            key = spot.number, net, wagered
            if move := self._moves.get(key) or self._new_move(spot, key, settled.hand_ended):
                asks = self.curiosity is Curiosity.EVENT
                for twin in [event] if asks else self._alike.to(self.position(place), event):
                    for column in self.columns.of_event[twin]:
                        slot[place + column] = move
        return spot, net, wagered, settled.hand_ended, settled

    def _settle(self, place: Place, index: int) -> Settled:
        game, event = self.game, self.columns.events[index]
        state, layout, strategy = self.position(place)
        layout, rulings = settle(game, state, layout, event)
        position = Position(game.next_state(state, event), layout, strategy)
        self.misses += strategy is not None
        hand_ended = strategy is not None and game.ends_hand(state, event)
        return Settled(position, hand_ended, rulings, event, state)

    def _play(self, settled: Settled, equity: int) -> Choice:
        self.plays += 1
        position, stop = self.probe.answer(settled, equity)
        # Sampled sessions seldom reach a rare situation, so some questions are asked twice.
        if self.plays <= _ASKED_TWICE or not self.plays % 50:
            again, stop_again = self.probe.answer(settled, equity)
            if (again.shown(), stop_again) != (position.shown(), stop):
                raise impure(self.strategy)
        if position.layout is not settled.position.layout:
            self.seen.note(position.layout)
        changed = position.strategy is not settled.position.strategy
        place = self._run_out(position) if stop else self._node(position, new_strategy=changed)
        return Choice(self.probe.low, self.probe.high, place, stop)

    def _run_out(self, position: Position) -> Place:
        state, layout, strategy = position
        if strategy is not None:
            layout = run_out(state, layout) if self.stops.run_out else {}
        return self._node(Position(state, layout, None)) if layout else DONE

    def _node(self, position: Position, *, new_strategy: bool = False) -> Place:
        key = position.key()
        node = self._nodes.get(key)
        if node is None:
            size = _NODE_BYTES + 8 * self.width + _WAGER_BYTES * len(position.layout)
            if new_strategy and self.room >= 0:
                size += _size(position.strategy)
            if not self._spend(size):
                return position
            node = self._nodes[key] = len(self.positions) * self.width
            self.positions.append(position)
        return node

    def _spot(self, settled: Settled) -> Spot:
        """Settled positions share a spot, unless they differ in what the strategy asks about."""
        key = (*settled.position.key(), settled.hand_ended)
        runs_out = settled.position.strategy is None
        if self.curiosity and not runs_out:
            for (bet, stake, _), result, net, becomes in settled.rulings:
                key += bet.name, stake, result, net, becomes
            if self.curiosity is Curiosity.EVENT:
                key += settled.event, settled.before
        spot = self._spots.get(key)
        if spot is None:
            if not self._spend(_SPOT_BYTES + 12 * len(key)):
                return Spot(0, runs_out)
            spot = self._spots[key] = Spot(len(self._spots) + 1, runs_out)
        return spot

    def _new_move(self, spot: Spot, key: tuple[int, int, int], hand_ended: bool) -> int:
        if not self._spend(_MOVE_BYTES):
            return arrays.MISSING
        move = self._moves[key] = len(self._spot_of) * arrays.FIELDS
        self._spot_of.append(spot)
        spot.moves.append(move)
        self.arrays.add_move(move, key[1], key[2], hand_ended, spot.number)
        self._mirror(spot, [move])
        return move

    def _stop_at(self, spot: Spot, settled: Settled) -> Place:
        place = self._run_out(settled.position)
        if isinstance(place, int):
            spot.out = place
            self._mirror(spot, spot.moves)
        return place

    def _remember(self, spot: Spot, choice: Choice) -> None:
        low, high, place, stop = choice
        if not (spot.number and isinstance(place, int) and self._spend(_CHOICE_BYTES)):
            return
        self.arrays.add_choice(spot.number, low, high, place, STOPS.index(stop))
        if high == low + 1:
            spot.amounts = spot.amounts or {}
            spot.amounts[low] = choice
            return
        insort(spot.ranges, choice, key=itemgetter(0))
        if stop is None and (spot.usual is None or low > spot.usual.low):
            spot.usual = choice
            self._mirror(spot, spot.moves)

    def _mirror(self, spot: Spot, moves: list[int]) -> None:
        """Copy what is known of a spot into the rows of moves that lead to it."""
        for move in moves:
            if spot.out is not None:
                self.arrays.cell[move + arrays.OUT] = spot.out
                if spot.runs_out:
                    self.arrays.set_run_out(move, spot.out)
            if spot.usual is not None:
                low, high, node, _ = spot.usual
                assert isinstance(node, int)
                self.arrays.set_usual(move, low, high, node)

    def _spend(self, size: int) -> bool:
        self.room -= size
        return self.room >= 0

    def _forget_moves(self) -> None:
        self.curiosity = self.probe.curiosity
        self._spots: dict[tuple[Any, ...], Spot] = {}
        self._moves: dict[tuple[int, int, int], int] = {}
        self._spot_of = [Spot(0, True), Spot(0, True, out=DONE)]
        self.arrays.forget_moves(self.width, len(self.positions) * self.width)


def _size(strategy: object) -> int:
    """Roughly the bytes in a strategy, whose memory may grow without bound."""
    size, layer = 0, [strategy]
    for _ in range(5):
        size += sum(map(sys.getsizeof, layer))
        # Code, games and events are shared, and lead to everything else.
        inner = gc.get_referents(*layer)
        layer = [each for each in inner if not (callable(each) or isinstance(each, _SHARED))]
    return size
