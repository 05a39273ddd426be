"""Recording one play of a strategy as a path in its decision tree, from a root to a leaf."""

from collections.abc import Callable
from copy import copy
from typing import Any, NoReturn

from casino._engine.chain.arrays import NEVER
from casino._engine.tree import cells
from casino._engine.tree.counts import Counts
from casino._engine.tree.questions import Questions, Raised
from casino.core import BetRefused, Reason
from casino.core._dealer.scorecard import Count


class OffTheTree(BaseException):
    """Only a real table can play this session.

    It is not an ``Exception``, so that a strategy's ``except Exception`` does not catch it.
    """


class Inconsistent(OffTheTree):
    """The strategy got the same answers as in an earlier play, but then did something else."""


class Play:
    """One play of one part of a strategy.

    Each question is written into the current node. The compiled loop then answers the question,
    just as it will when it later plays alone.

    :param step: Has the loop answer the question at the current node, and move to its branch.
    """

    def __init__(
        self, questions: Questions, counts: Counts, lane: memoryview, step: Callable[[], None]
    ) -> None:
        self.catalog = questions.catalog
        self.lane = lane
        self._questions = questions
        self._counts = counts
        self._cell = questions.catalog.cells.cell
        self._step = step
        #: How many method calls the strategy has made.
        self.calls_made = 0
        #: How many of those calls may have changed the player's bets.
        self.actions_made = 0
        #: Whether the player has left the table.
        self.left = False
        #: Whether the play has ended. Readings after that are not recorded.
        self.over = False
        #: A count that the strategy has asked for, but that the lanes do not keep yet.
        self.new_count: Count | None = None
        # Why the play must not be kept. It is stored, in case the strategy catches the exception.
        self._fault: OffTheTree | None = None
        # The readings so far. To repeat one tells the strategy nothing new, so it gets no node.
        self._registers_read: set[tuple[int, int]] = set()
        self._spots_read: set[tuple[int, int, int, bool]] = set()

    def read_register(self, register: int) -> int:
        """Record that the strategy reads a register that is not a spot's, and return its value."""
        # An action can change these two registers, so after one they count as unread.
        version = self.actions_made if register in (cells.CASH, cells.HAS_BETS) else 0
        reading = (register, version)
        if reading not in self._registers_read and not self.over:
            self._registers_read.add(reading)
            self._ask(self._questions.reading, register, cells.RAW, NEVER, False)
        return self.lane[register]

    def read_count(self, count: Count) -> int:
        """Record that the strategy reads a count of its scorecard, and return the value."""
        registers = self._counts.registers
        if count in registers:
            return self.read_register(registers[count])
        if len(registers) == cells.MOST_COUNTS:
            self.give_up(f"it asks for more than {cells.MOST_COUNTS} different counts")
        self.new_count = count
        self.give_up("it asks for a new count")

    def read_spot(
        self, register: int, view: int, as_of: int = NEVER, every_spot: bool = False
    ) -> None:
        """Record that the strategy has seen a spot's stack or move.

        :param as_of: It saw the layout after so many method calls; ``NEVER`` for as it is now.
        :param every_spot: Whether it saw all spots. If so, ``register`` is an offset in a spot.
        """
        reading = (register, view, as_of, every_spot)
        if reading not in self._spots_read and not self.over:
            self._spots_read.add(reading)
            if as_of == self.calls_made:
                # Nothing has changed since then, so the loop need not search its undo log.
                as_of = NEVER
            self._ask(self._questions.reading, register, view, as_of, every_spot)

    def call_method(self, method: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Record a method call. Returns or raises whatever the real player's method does."""
        answer = self._answer(method, args, kwargs, every_spot=False)
        if type(answer) is Raised:
            if isinstance(answer.error, BetRefused) and answer.error.reason is Reason.NO_SUCH_BET:
                # The message of that refusal lists all the player's bets, so it depends on them.
                answer = self._answer(method, args, kwargs, every_spot=True)
            raise copy(answer.error)
        return answer

    def end(self, next_root: int) -> None:
        """Make the current node a leaf. ``next_root`` stands for the memory after this play."""
        if self._fault is not None:
            raise self._fault
        cell = self._cell
        node = cell[cells.CURRENT_NODE]
        question = cell[node + cells.NODE_QUESTION]
        # A node that is not blank must be this same leaf. The next roots are not compared, since
        # memories that differ may still play alike: one may hold the time of day.
        if question and (
            question != cells.LEAF or cell[node + cells.LEAF_PLAYER_LEFT] != self.left
        ):
            raise Inconsistent
        cell[node + cells.NODE_QUESTION] = cells.LEAF
        cell[node + cells.LEAF_PLAYER_LEFT] = self.left
        cell[node + cells.LEAF_NEXT_ROOT] = next_root

    def give_up(self, why: str) -> NoReturn:
        """Abandon the play, so that its session is played at a table."""
        self._fault = OffTheTree(why)
        raise self._fault

    def _answer(self, method: str, args: Any, kwargs: dict[str, Any], every_spot: bool) -> Any:
        self._ask(self._questions.method_call, method, args, kwargs, self.left, every_spot)
        self.calls_made += 1
        return self._questions.answers[self._cell[cells.STEP_ANSWER]]

    def _ask(self, make_question: Callable[..., int], *details: object) -> None:
        """Write ``make_question(*details)`` into the current node, and move to its branch."""
        if self._fault is not None:
            raise self._fault
        try:
            question = make_question(*details)
            cell = self._cell
            node = cell[cells.CURRENT_NODE]
            # The node must be blank, or hold the same question from an earlier play.
            if cell[node + cells.NODE_QUESTION] not in (0, question):
                raise Inconsistent
            cell[node + cells.NODE_QUESTION] = question
            self._step()
        except OffTheTree as fault:
            self._fault = fault
            raise
        except Exception as error:
            # The error is the engine's, so the strategy must not be able to handle it.
            self.give_up(str(error))
