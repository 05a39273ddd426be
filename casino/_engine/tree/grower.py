"""Playing sessions along a tree: run the compiled loop, and add each record that it lacks."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain import chain
from casino._engine.chain.arrays import NEVER, Bounds, Ints
from casino._engine.chain.walk import Review
from casino._engine.compiled import compiled, require_numba
from casino._engine.memory.freezer import Memory, StrategyFreezer
from casino._engine.memory.problems import NeedsTable
from casino._engine.probe import Probe, attribute_added_to, should_repeat_play
from casino._engine.scorekeeper import NewCount, restarting
from casino._engine.stake_ranges import StakeRanges
from casino._engine.stream import Columns, Stream
from casino._engine.tree import cells
from casino._engine.tree.cells import CellArray
from casino._engine.tree.counts import Counts
from casino._engine.tree.play import Inconsistent, OffTheTree, Play
from casino._engine.tree.questions import Questions
from casino._engine.tree.recorder import Recorder
from casino._engine.tree.stacks import Catalog
from casino.core import Game
from casino.core._dealer.scorecard import Count
from casino.core.session import Stops
from casino.core.strategy import take_turn

#: The most sessions in one walk. Their events are drawn together.
WIDTH = 1024
# The fewest and the most events to draw at once, for each session.
_SMALLEST_DRAW = 32
_LARGEST_DRAW = 1024

#: Gives the loop a command, and returns the code of what the loop needs.
_RunLoop: TypeAlias = Callable[[int], int]


def load_loop() -> Callable[..., int]:
    """The compiled loop.

    :raises NoNumba: If it cannot be compiled.
    """
    require_numba()
    # This module imports numba, which is slow to load and may be missing.
    from casino._engine.tree import loop

    return compiled(loop.walk, loop.SIGNATURE)


class Tree:
    """All that has been learnt of one game and one strategy. It grows as sessions are played.

    :param seen: Where to note the bets that the player could not pay for.
    :param share: How many trees are in memory together, and so share the room.
    :param counting: Whether to take a census of the wagers.
    """

    def __init__(
        self,
        game: Game,
        freezer: StrategyFreezer,
        stops: Stops,
        seen: StakeRanges,
        share: int,
        counting: bool,
    ) -> None:
        self.freezer = freezer
        # In one step, the loop adds a few hash entries for each bet and for each failure to pay.
        margin = 10 * cells.ENTRY_SIZE * (len(game.bets) + cells.MOST_UNPAID)
        self.cells = CellArray(chain.ROOM // share, margin)
        self.columns = Columns(game)
        #: About how many bytes of the strategy's memory have been frozen and kept.
        self.memory_size = 0
        #: How many plays have needed the strategy's own code.
        self.plays = 0
        #: Why a session last had to be left for a table; empty if none has.
        self.fault = ""
        #: The session that last needed anything, and so the one to blame for an exception.
        self.current_session = 0
        #: The memory that each root node stands for.
        self.memories: dict[int, Memory] = {}
        self._roots: dict[Memory, int] = {}
        self._loop = load_loop()

        parts = freezer.parts()
        spots_start = cells.ROOTS + len(parts)
        cell = self.cells.cell
        cell[cells.COLUMN_COUNT] = len(self.columns.event_of)
        cell[cells.PART_COUNT] = len(parts)
        cell[cells.TAKES_CENSUS] = counting
        cell[cells.SPOTS_START] = spots_start
        cell[cells.SPOTS_END] = spots_start

        self.catalog = Catalog(game, stops, self.cells)
        self.probe = Probe(game, freezer, stops)
        self.questions = Questions(self.catalog, self.probe, seen)
        cell[cells.STOP_QUESTION] = self.questions.stop_question

        # A lane has room for a spot for every bet of the game.
        registers = spots_start + cells.SPOT_SIZE * len(game.bets)
        self.counts = Counts(self.questions, first_register=registers)
        self._lanes = np.zeros((WIDTH, registers), np.int64)
        self._starting_lane = np.zeros(registers, np.int64)
        self._starting_lane[cells.STATE] = self.catalog.state(game.first_state)
        self._starting_lane[cells.HAND_ENDED] = True
        self._starting_lane[cells.ROOTS : spots_start] = [self._root(part) for part in parts]
        self.reuse_for(stops)

    def reuse_for(self, stops: Stops) -> None:
        """Serve sessions with these stops. Their ``terms`` must be those of the first stops."""
        self.stops = stops
        cell = self.cells.cell
        for address, bound in enumerate(Bounds.of(stops), cells.TARGET):
            cell[address] = bound
        cell[cells.MOST_EVENTS] = min(stops.room_after(0, stopped=False), NEVER)
        cell[cells.MOST_EVENTS_WITH_RUN_OUT] = min(stops.room_after(0, stopped=True), NEVER)
        cell[cells.BANKROLL] = stops.bankroll
        self._starting_lane[[cells.EQUITY, cells.CASH, cells.PEAK]] = stops.bankroll

    def walk(self, seed: int, first: int, count: int, review: Review) -> Ints:
        """Play ``count`` sessions, from session ``first`` on.

        :returns: A row for each session, with its final registers up to ``STOP``. A session whose
            ``STOP`` is 0 could not be finished, and must be played at a table.
        """
        return restarting(lambda: self._walk_once(seed, first, count, review))

    def _walk_once(self, seed: int, first: int, count: int, review: Review) -> Ints:
        """Like :meth:`walk`, but it raises ``NewCount`` if the sessions must start again."""
        cell_array = self.cells
        stream = Stream(self.columns, seed, first, count)
        lanes = self._lanes[:count]
        in_use = cell_array.cell[cells.SPOTS_END]
        lanes[:, :in_use] = self._starting_lane[:in_use]
        # The registers after those of the starting lane are the counts.
        lanes[:, len(self._starting_lane) :] = 0
        # Which session each lane holds: lanes are dropped as their sessions end.
        sessions = np.arange(count)
        final_registers = np.empty((count, cells.STOP + 1), np.int64)
        drawn = 0
        while len(sessions):
            columns = self._draw(stream, drawn, sessions)
            events_each = columns.shape[1]
            run = partial(self._run_loop, lanes, columns)
            cell_array.cell[cells.DRAWN_BEFORE] = drawn
            cell_array.cell[cells.CURRENT_LANE] = 0
            while need := run(cells.RUN):
                lane_index = cell_array.cell[cells.CURRENT_LANE]
                self.current_session = first + int(sessions[lane_index])
                cell_array.make_room()
                if need != cells.NEEDS_ROOM:
                    self._supply(need, lanes[lane_index].data, run)
                review(count * drawn + lane_index * events_each)
            final_registers[sessions] = lanes[:, : cells.STOP + 1]
            unfinished = lanes[:, cells.PHASE] != cells.OVER
            lanes = lanes[unfinished]
            sessions = sessions[unfinished]
            drawn += events_each
        return final_registers

    def _draw(self, stream: Stream, drawn: int, sessions: Ints) -> NDArray[Any]:
        """The next events of these sessions, as ``columns[lane, event]``."""
        if drawn:
            # Double the number of events that the unfinished sessions have had.
            wanted = max(drawn, _SMALLEST_DRAW)
        else:
            # Enough for a whole session, if its length is known, and for a run-out.
            wanted = (self.stops.events or _SMALLEST_DRAW) + _SMALLEST_DRAW
        words = ceil(min(wanted, _LARGEST_DRAW) / self.columns.per_word)
        columns = stream.draw(words, sessions if drawn else None)
        return columns.T.astype(np.uint16, order="C")

    def _run_loop(self, lanes: Ints, columns: NDArray[Any], command: int) -> int:
        # The array is looked up each time, since it is replaced when it grows.
        return self._loop(self.cells.array, lanes, columns, command)

    def _supply(self, need: int, lane: memoryview, run: _RunLoop) -> None:
        """Give the loop what it needs. If that fails, end the lane and leave it for a table."""
        if need == cells.TOO_LONG:
            # This raises the error that a table would.
            self.stops.room_after(lane[cells.DEALT], stopped=bool(lane[cells.STOP]))
        try:
            if need == cells.NEEDS_PLAY:
                self._record_play(lane, run)
                if should_repeat_play(self.plays):
                    self._record_play(lane, run)
            else:
                self._learn(need, lane)
        except Inconsistent:
            raise self.freezer.plays_differ() from None
        except OffTheTree as fault:
            self._abandon(lane, str(fault))
        except Exception as error:
            # If the error is the strategy's own, it will be raised again at the table.
            self._abandon(lane, f"it raises {error!r}")

    def _abandon(self, lane: memoryview, why: str) -> None:
        """End a lane with no stop, which marks its session as one for a table."""
        self.fault = why
        lane[cells.PHASE] = cells.OVER
        lane[cells.STOP] = 0
        self.cells.cell[cells.CURRENT_NODE] = 0
        self.cells.cell[cells.COUNT_DUE] = 0

    def _learn(self, need: int, lane: memoryview) -> None:
        """Add a record that comes from the rules, and not from the strategy's code."""
        if need in (cells.TOO_MUCH, cells.NEEDS_ROOM) or self.cells.used > 1:
            raise OffTheTree("one session makes too many bets, or too large ones, to tabulate")
        catalog = self.catalog
        cell = self.cells.cell
        to_fill = cell[cells.CELL_TO_FILL]
        if need == cells.NEEDS_TRANSITIONS:
            catalog.learn_transitions(lane[cells.STATE])
        elif need == cells.NEEDS_COUNT:
            cell[to_fill] = self.counts.learn_next_value(cell[cells.COUNT_DUE], lane)
        elif need == cells.NEEDS_RESULT:
            node = cell[cells.CURRENT_NODE]
            if node:
                question = cell[node + cells.NODE_QUESTION]
                cell[to_fill] = self.questions.learn_result(question, lane)
            else:
                cell[to_fill] = self.questions.learn_stop(lane)
        else:
            # The cell to fill is the value of a hash entry, whose keys say what is needed.
            entry = to_fill - cells.ENTRY_VALUE
            stack = cell[entry + cells.ENTRY_KEY_2]
            if need == cells.NEEDS_ROW:
                state = cell[entry + cells.ENTRY_KEY_1]
                cell[to_fill] = catalog.learn_row(state, stack)
            else:
                traveller = cell[entry + cells.ENTRY_KEY_1]
                cell[to_fill] = catalog.learn_arrival(traveller, stack)

    def _record_play(self, lane: memoryview, run: _RunLoop) -> None:
        """Run a copy of the current part of the strategy from its start, and record its play."""

        def step() -> None:
            while need := run(cells.STEP):
                self._learn(need, lane)

        if self.cells.used > 1:
            raise OffTheTree("its plays fill the memory allowed for them")
        run(cells.REWIND)
        self.plays += 1
        root = self.cells.cell[cells.CURRENT_NODE]
        memory_before = self.memories[root]
        play = Play(self.questions, self.counts, lane, step)
        player = Recorder(play)
        try:
            strategy_after = take_turn(self.freezer.thaw(memory_before), player)
            # Freezing reads any bets or settlements that the strategy has kept. So it must be done
            # before the play ends, for those readings to be recorded.
            memory_after = self.freezer.freeze(strategy_after, memory_before)
            attribute = attribute_added_to(player)
            if attribute:
                play.give_up(f"it keeps memory in player.{attribute}")
            if memory_after is memory_before:
                play.end(root)
            else:
                play.end(self._root(memory_after))
        except NeedsTable as error:
            play.give_up(error.cause)
        finally:
            play.over = True
            # This is done last, whatever the strategy has caught or raised in the meantime.
            if play.new_count is not None:
                self._keep_count(play.new_count)
                raise NewCount

    def _keep_count(self, count: Count) -> None:
        """Add a count to the lanes, and forget the walk that lacked it. The nodes still hold."""
        self.counts.add(count)
        self._lanes = np.zeros((WIDTH, self.counts.lane_size), np.int64)
        self.cells.cell[cells.CURRENT_NODE] = 0
        self.catalog.forget_census()

    def _root(self, memory: Memory) -> int:
        """The root node for a part with this memory. A new memory gets a blank one."""
        root = self._roots.get(memory)
        if root is None:
            size = chain.size_of(memory)
            self.memory_size += size
            root = self.cells.add(zeros=cells.NODE_SIZE, python_bytes=200 + size)
            self._roots[memory] = root
            self.memories[root] = memory
        return root
