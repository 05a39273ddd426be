"""One play of one part of a strategy, written into the tree as it is made."""

from collections.abc import Callable
from copy import copy
from typing import Any, NoReturn

from casino._engine.chain.arrays import NEVER
from casino._engine.tree import cells as c
from casino._engine.tree.questions import Questions, Raised
from casino.core import BetRefused, Reason


class OffTheTree(BaseException):
    """Only a real table can play this session. No strategy is meant to catch it."""


class Inconsistent(OffTheTree):
    """The same answers have led to another question."""


class Play:
    """``step`` has the loop answer the question at the present node, and move to its branch."""

    def __init__(self, questions: Questions, lane: memoryview, step: Callable[[], None]) -> None:
        self.felt, self.lane, self._questions = questions.felt, lane, questions
        self._at, self._step = questions.felt.cells.at, step
        self.calls, self.left, self.over = 0, False, False
        #: How many of the calls may have changed her bets.
        self.actions = 0
        self._read: set[tuple[int, int]] = set()
        #: Why it must not be kept, in case the strategy has caught the exception.
        self.fault: OffTheTree | None = None
        self._noted: set[tuple[int, int, int, bool]] = set()

    def read(self, register: int) -> int:
        """One of the session's own registers. Only an action can change one during a play."""
        actions = self.actions if register in (c.CASH, c.ANY_UP) else 0
        if (register, actions) not in self._read and not self.over:
            self._read.add((register, actions))
            self._ask(self._questions.reading, register, c.RAW, NEVER, False)
        return self.lane[register]

    def note(self, register: int, view: int, as_of: int = NEVER, every: bool = False) -> None:
        """The strategy has seen this, as it stood after so many calls."""
        if (seen := (register, view, as_of, every)) not in self._noted and not self.over:
            self._noted.add(seen)
            now = as_of == self.calls
            self._ask(self._questions.reading, register, view, NEVER if now else as_of, every)

    def call(self, method: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        """What the real player's method does."""
        answer = self._answer(method, arguments, named, False)
        if type(answer) is Raised:
            if isinstance(answer.error, BetRefused) and answer.error.reason is Reason.NO_SUCH_BET:
                # That refusal lists the bets that she does have.
                answer = self._answer(method, arguments, named, True)
            raise copy(answer.error)
        return answer

    def end(self, memory: int) -> None:
        at, node = self._at, self._at[c.NODE]
        if self.fault is not None:
            raise self.fault
        # Memories that differ may still play alike: one may hold the time of day.
        if at[node + c.QUESTION] and (at[node], at[node + c.LAST_ANSWER]) != (c.LEAF, self.left):
            raise Inconsistent
        at[node + c.QUESTION], at[node + c.LAST_ANSWER] = c.LEAF, self.left
        at[node + c.LAST_BRANCH] = memory

    def give_up(self, why: str) -> NoReturn:
        self.fault = OffTheTree(why)
        raise self.fault

    def _answer(self, method: str, arguments: Any, named: dict[str, Any], every: bool) -> Any:
        self._ask(self._questions.call, method, arguments, named, self.left, every)
        self.calls += 1
        return self._questions.answers[self._at[c.ANSWER]]

    def _ask(self, question_for: Callable[..., int], *details: object) -> None:
        if self.fault is not None:
            raise self.fault
        try:
            question = question_for(*details)
            node = self._at[c.NODE]
            if self._at[node + c.QUESTION] not in (0, question):
                raise Inconsistent
            self._at[node + c.QUESTION] = question
            self._step()
        except OffTheTree as fault:
            self.fault = fault
            raise
        except Exception as error:
            # The error is the tree's, so the strategy must not be able to handle it.
            self.give_up(str(error))
