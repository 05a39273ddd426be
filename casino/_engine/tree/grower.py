"""Walking sessions along a tree, and growing it wherever the loop finds a gap."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain import arrays as a
from casino._engine.chain import chain
from casino._engine.chain.arrays import Bounds, Ints
from casino._engine.chain.walk import Review
from casino._engine.compiled import compiled, require_numba
from casino._engine.memory.faults import NeedsTable
from casino._engine.memory.freezer import Memory, StrategyFreezer
from casino._engine.probe import Probe, added_to, is_asked_twice
from casino._engine.seen import StakesSeen
from casino._engine.stream import Columns, Stream
from casino._engine.tree import cells as c
from casino._engine.tree.cells import Cells
from casino._engine.tree.play import Inconsistent, OffTheTree, Play
from casino._engine.tree.questions import Questions
from casino._engine.tree.recorder import Recorder
from casino._engine.tree.stacks import Felt
from casino.core import Game
from casino.core.session import Stops
from casino.core.strategy import take_turn

#: How many sessions are drawn for at once.
WIDTH = 1024


def load_loop() -> Callable[..., int]:
    """Raises ``NoNumba`` if it cannot be compiled."""
    require_numba()
    from casino._engine.tree import loop

    return compiled(loop.walk, loop.SIGNATURE)


class Tree:
    def __init__(
        self,
        game: Game,
        freezer: StrategyFreezer,
        stops: Stops,
        seen: StakesSeen,
        share: int,
        counting: bool,
    ) -> None:
        self.freezer = freezer
        # In one step, the loop adds a few entries for each bet and for each failure to pay.
        margin = 10 * c.ENTRY * (len(game.bets) + c.MOST_FAILURES)
        self.cells = Cells(chain.ROOM // share, margin)
        self.columns = Columns(game)
        #: About how many bytes of the strategy's memory have been frozen and kept.
        self.memory_size = 0
        #: How many plays have needed the strategy's own code; and why any session left the tree.
        self.plays, self.fault = 0, ""
        #: The session that last needed anything, and so the one to blame for an exception.
        self.current = 0
        self._loop = load_loop()
        self._roots: dict[Memory, int] = {}
        self.memories: dict[int, Memory] = {}
        parts, at = freezer.parts(), self.cells.at
        at[c.WIDTH], at[c.PARTS], at[c.COUNTING] = len(self.columns.event_of), len(parts), counting
        at[c.FIRST_SPOT] = at[c.LAST_SPOT] = c.MEMORIES + len(parts)
        self.felt = Felt(game, stops, self.cells)
        self.probe = Probe(game, freezer, stops)
        self.questions = Questions(self.felt, self.probe, seen)
        at[c.VERDICT] = self.questions.verdict

        self._lanes = np.zeros((WIDTH, at[c.FIRST_SPOT] + c.SPOT * len(game.bets)), np.int64)
        self._start = np.zeros(self._lanes.shape[1], np.int64)
        self._start[[c.STATE, c.HAND_ENDED]] = self.felt.state(game.first_state), True
        self._start[c.MEMORIES : at[c.FIRST_SPOT]] = [self._root(part) for part in parts]
        self.turn_to(stops)

    def turn_to(self, stops: Stops) -> None:
        """Serve sessions with these stops. Their ``terms`` must be those that it was grown for."""
        self.stops, at = stops, self.cells.at
        for place, bound in enumerate(Bounds.of(stops), c.TARGET):
            at[place] = bound
        for stopped in False, True:
            at[c.LONGEST + stopped] = min(stops.room_after(0, stopped=stopped), a.NEVER)
        self._start[[c.EQUITY, c.CASH, c.PEAK]] = stops.bankroll

    def walk(self, seed: int, first: int, count: int, review: Review) -> Ints:
        """The registers of these sessions at their ends. One that has no stop needs a table."""
        cells = self.cells
        stream = Stream(self.columns, seed, first, count)
        lanes = self._lanes[:count]
        lanes[:, : cells.at[c.LAST_SPOT]] = self._start[: cells.at[c.LAST_SPOT]]
        sessions = np.arange(count)
        ended = np.empty((count, c.DEALT), np.int64)
        drawn = 0
        while len(sessions):
            wanted = max(drawn, 32) + (0 if drawn else self.stops.events or 32)
            rows = -(-min(wanted, 1024) // self.columns.per_word)
            columns = stream.draw(rows, sessions if drawn else None)
            columns = columns.T.astype(np.uint16, order="C")
            run = partial(self._run, lanes, columns)
            cells.at[c.DRAWN] = drawn
            cells.at[c.LANE] = 0
            while lack := run(c.RUN):
                lane = cells.at[c.LANE]
                self.current = first + int(sessions[lane])
                cells.make_room()
                if lack != c.ROOM:
                    self._fill(lack, lanes[lane].data, run)
                review(count * drawn + lane * columns.shape[1])
            ended[sessions], going = lanes[:, : c.DEALT], lanes[:, c.PHASE] != c.OVER
            lanes, sessions = lanes[going], sessions[going]
            drawn += columns.shape[1]
        return ended

    def _run(self, lanes: Ints, columns: NDArray[Any], order: int) -> int:
        return self._loop(self.cells.array, lanes, columns, order)

    def _fill(self, lack: int, lane: memoryview, run: Callable[[int], int]) -> None:
        if lack == c.TOO_LONG:
            self.stops.room_after(lane[c.DEALT], stopped=bool(lane[c.STOP]))
        try:
            if lack == c.PLAY:
                self._play(lane, run)
                if is_asked_twice(self.plays):
                    self._play(lane, run)
            else:
                self._learn(lack, lane)
        except Inconsistent:
            raise self.freezer.plays_differ() from None
        except (OffTheTree, Exception) as error:
            # If the error is the strategy's own, it will be raised again at the table.
            self.fault = str(error) if isinstance(error, OffTheTree) else f"it raises {error!r}"
            lane[c.PHASE], lane[c.STOP], self.cells.at[c.NODE] = c.OVER, 0, 0

    def _learn(self, lack: int, lane: memoryview) -> None:
        felt, at = self.felt, self.cells.at
        wanted = at[c.WANTED]
        if lack in (c.TOO_MUCH, c.ROOM) or self.cells.used > 1:
            raise OffTheTree("one session makes too many bets, or too large ones, to tabulate")
        if lack == c.STATE_ROW:
            felt.learn_state(lane[c.STATE])
        elif lack != c.RESULT:
            learn = felt.learn_row if lack == c.STACK_ROW else felt.learn_arrival
            at[wanted] = learn(at[wanted - c.VALUE], at[wanted - c.VALUE + 1])
        elif at[c.NODE]:
            at[wanted] = self.questions.learn(at[at[c.NODE] + c.QUESTION], lane)
        else:
            at[wanted] = self.questions.learn_verdict(lane)

    def _play(self, lane: memoryview, run: Callable[[int], int]) -> None:
        """Let a copy of one part of the strategy play, from the start of its turn."""

        def step() -> None:
            while lack := run(c.STEP):
                self._learn(lack, lane)

        if self.cells.used > 1:
            raise OffTheTree("its plays fill the memory allowed for them")
        run(c.REWIND)
        self.plays += 1
        root = self.cells.at[c.NODE]
        was = self.memories[root]
        play = Play(self.questions, lane, step)
        player = Recorder(play)
        try:
            after = take_turn(self.freezer.thaw(was), player)
            # Whatever it keeps of its bets is read now, and so becomes part of the play.
            memory = self.freezer.freeze(after, was)
            if name := added_to(player):
                play.give_up(f"it keeps memory in player.{name}")
            play.end(root if memory is was else self._root(memory))
        except NeedsTable as error:
            play.give_up(error.cause)
        finally:
            play.over = True

    def _root(self, memory: Memory) -> int:
        if (root := self._roots.get(memory)) is None:
            size = chain.size_of(memory)
            self.memory_size += size
            root = self.cells.add(spare=c.NODE_SIZE, beside=200 + size)
            self._roots[memory], self.memories[root] = root, memory
        return root
